# ?`regulanet-preparation`, one feature at a time.

oracle_fills <- function(values, y) {
  gaps <- colSums(is.na(values))
  level <- rank(colMeans(values, na.rm = TRUE))
  follow_level <- stats::sd(gaps) > 0 &&
    stats::pnorm(stats::cor(gaps, level) * sqrt(ncol(values) - 1)) < 0.01
  unname(apply(values, 2, function(x) {
    seen <- x[!is.na(x)]
    if (!anyNA(x)) {
      return(mean(seen))
    }
    test <- suppressWarnings(stats::chisq.test(is.na(x), y, correct = FALSE))
    if (!any(follow_level, test$p.value < 0.001, tapply(is.na(x), y, all))) {
      return(mean(seen))
    }
    max(mean(seen) - 3 * stats::sd(seen), if (all(seen >= 0)) 0)
  }))
}

oracle_adjusted <- function(values, y, covariates, train) {
  design <- scale(stats::model.matrix(~., covariates)[, -1], scale = FALSE)
  design <- sweep(design, 2, colMeans(design[train, ]))
  fits <- lapply(seq_len(ncol(values)), function(j) {
    x <- values[train, j]
    list(stats::lm(x ~ design[train, ]), stats::lm(x ~ design[train, ] + y[train]))
  })
  p <- vapply(fits, function(fit) stats::anova(fit[[1]], fit[[2]])[2, "Pr(>F)"], 0)
  protected <- stats::p.adjust(p, "BH") <= 0.05
  slopes <- mapply(
    function(fit, with_class) stats::coef(fit[[1 + with_class]])[1 + seq_len(ncol(design))],
    fits, protected
  )
  values - design %*% slopes
}

# The steps of a panel, for a study with just these fields.
steps_from <- function(values, y = NULL, covariates = NULL, rows = NULL, subject = NULL,
                       keep = NULL) {
  study <- list(
    values = values, y = y, covariates = covariates, subject = subject, normalise = "none",
    scale = find_scale(values, "log2")
  )
  prepare_study(study, rows, keep, "panel")$steps
}

oracle_levels <- function(logs, profile) {
  apply(unname(logs), 1L, function(row) {
    ratios <- sort(row - profile)
    cut <- (length(ratios) + 1) %/% 4
    if (length(ratios) == 0L) NaN else mean(ratios[seq(cut + 1, length(ratios) - cut)])
  })
}

oracle_ranks <- function(values, references) {
  t(apply(values, 1L, function(row) {
    among <- stats::na.omit(row[references])
    vapply(row, function(value) mean(among < value) + mean(among == value) / 2, 1)
  }))
}

# Independent genes, in libraries of these relative depths.
depth_counts <- function(depth, p, log_mean = 5, log_sd = 1) {
  means <- outer(depth, exp(stats::rnorm(p, log_mean, log_sd)))
  counts <- noise_matrix(length(depth), p)
  counts[] <- stats::rnbinom(length(means), mu = means, size = 20)
  counts
}

study_notes <- function(...) {
  paste(suppressMessages(prepare_and_tell(as_study(...)))$notes, collapse = " ")
}

expect_question <- function(code, pattern) {
  question <- testthat::expect_error(suppressMessages(code), class = "regulanet_error_question")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(question)), pattern)
}

quiet_fit <- function(...) {
  suppressMessages(regulanet(...))
}

nested_accuracy <- function(...) {
  quiet_fit(..., repeats = 1, size = 3)$performance$balanced_accuracy
}
