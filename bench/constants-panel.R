# The measures of R/outcome-constants.R, src/classify/constants.h and R/prepare-constants.R: how
# panels do on samples that they were not trained on.

# Classes ----

lazily("real_splits", lapply(rep(studies, 5), split_set))

# Of 500 markers of noise, `change()` makes a few tell the classes apart.
simulated_splits <- function(change, sizes = c(40, 40), times = 12) {
  draw <- function(sizes) {
    y <- factor(rep(c("a", "b"), sizes))
    x <- matrix(stats::rnorm(length(y) * 500), length(y), dimnames = list(NULL, paste0("m", 1:500)))
    list(x = change(x, y == "a"), y = y)
  }
  replicate(times, list(train = draw(sizes), test = draw(c(100, 100))), simplify = FALSE)
}

lazily("simulations", list(
  "rewired pairs" = simulated_splits(function(x, first) {
    x[, 3:4] <- ifelse(first, 0.9, -0.9) * x[, 1:2] + sqrt(1 - 0.9^2) * x[, 3:4]
    x
  }),
  "unequal spread" = simulated_splits(function(x, first) x * (1 + 2 * outer(first, 1:500 <= 3))),
  "three true markers" = simulated_splits(function(x, first) x + 1.1 * outer(first, 1:500 <= 3))
))

brier <- function(prob, y) {
  100 * mean(tapply(rowSums((prob - diag(nlevels(y))[y, ])^2), y, mean), na.rm = TRUE)
}

class_scores <- function(splits, kind, ...) {
  each(splits, function(split) {
    run <- with_fit(split, ...)
    prob <- forced(run$fit, run$test$x, "prob")
    stats::setNames(
      c(balanced(max.col(prob, "first"), as.integer(run$test$y)), brier(prob, run$test$y)),
      paste(c("accuracy, %:", "Brier score x 100:"), kind)
    )
  })
}

accuracy_on <- function(splits, kind, ...) class_scores(splits, kind, ...)[c(TRUE, FALSE)]

on_classes <- function() {
  c(
    class_scores(real_splits, "real studies"),
    each(names(simulations), function(kind) accuracy_on(simulations[[kind]], kind))
  )
}

vary(
  on_classes,
  pool_size = c(80, 800), max_rewired_pairs = c(1, 12), max_spread_markers = c(0, 24),
  sure_level = c(0, 0.05), noise_quantile = c(0.5, 1), chance_additions = c(0, 4),
  RN_OVERLAP_OFFSET = c(3.1, 16), RN_MOST_SIZE_COST = c(0, 3.9), RN_BETWEEN_RIDGE = c(0, 0.8),
  RN_FACTOR_SHARE = c(0, 0.9), RN_WIRING_POOLED_WEIGHT = c(1, 20), RN_WIRING_RIDGE = c(0.001, 0.5),
  RN_WIRING_WEIGHT = 0:1, RN_WIRING_CHANCE = c(0, 2.8), RN_SIGNIFICANT_WEIGHT = 0:1,
  RN_POOLED_WEIGHT = c(5, 160), RN_POOLING_RELIEF = c(0, 80), RN_RIDGE_PER_ROOT = c(0, 0.8)
)

lazily("noise_splits", list(
  small = simulated_splits(function(x, first) x, c(10, 10)),
  unequal = simulated_splits(function(x, first) x, c(100, 5))
))

on_calibration <- function() {
  to_larger <- function(split) {
    run <- with_fit(split)
    c(
      "calls for the larger class, %: noise, 100 + 5" = 100 * mean(
        forced(run$fit, run$test$x) == "a"
      )
    )
  }
  c(
    class_scores(real_splits[seq_len(4 * length(studies))], "real studies"),
    class_scores(noise_splits$small, "noise, 10 + 10")[c(FALSE, TRUE)],
    each(noise_splits$unequal, to_larger)
  )
}

vary(
  on_calibration,
  calibration_slope = c(0.7, 2.8), calibration_half_size = c(0, 54),
  calibration_prior_weight = c(1, 24), calibration_offset_scale = c(0, 9)
)

# Two samples of different classes change labels.
can_be_folded <- function(split) min(table(split$train$y)) >= 5
lazily("swapped_fits", lapply(Filter(can_be_folded, real_splits[seq_along(studies)]), \(split) {
  set <- split$train
  rows <- c(
    some(which(set$y == levels(set$y)[[1]]), 1), some(which(set$y == levels(set$y)[[2]]), 1)
  )
  rownames(set$x) <- paste0("s", seq_along(set$y))
  fit <- regulanet(set$x, replace(set$y, rows, set$y[rev(rows)]), subject = FALSE)
  list(performance = fit$performance, swapped = rownames(set$x)[rows], n = length(set$y))
}))

suspected <- function() {
  each(swapped_fits, function(run) {
    is_swapped <- inner$often_miscalled(run$performance)$sample %in% run$swapped
    c(
      "named as mislabelled, %: swapped" = 100 * sum(is_swapped) / 2,
      "named as mislabelled, %: others" = 100 * sum(!is_swapped) / (run$n - 2)
    )
  })
}
vary(suspected, confident_probability = c(0.6, 0.9))

# Times and numbers ----

# One row for each subject.
lazily("outcome_splits", {
  sets <- c(read_folder("survival"), read_folder("continuous"))
  sets <- lapply(
    sets, function(set) rows_of(set, !duplicated(set$subject %||% seq_len(nrow(set$x))))
  )
  lapply(rep(sets, 3), split_set, 300)
})

outcome_scores <- function(split, fit = fit_to(split$train), new = split$test$x) {
  y <- split$test$y
  score <- forced(fit, new)
  if (!is.matrix(y)) {
    return(c("variance explained, %: numbers" = 100 - 100 * mean((y - score)^2) / stats::var(y)))
  }
  likelihood <- function(score) survival::coxph(y ~ offset(score))$loglik
  c(
    "concordance, %: times" = 100 * survival::concordance(y ~ score, reverse = TRUE)$concordance,
    "log likelihood gained by 100 events: times" =
      100 * (likelihood(score) - likelihood(0 * score)) / sum(y[, 2])
  )
}

vary(
  function() each(outcome_splits, outcome_scores),
  full_ridge_subjects = c(10, Inf), time_smoothing = c(1, 100), usual_node_slope = c(0.1, 1.6)
)

with_clinical <- function() {
  each(Filter(function(split) length(split$train$clinical) > 0, outcome_splits), function(split) {
    table <- function(set) data.frame(set$clinical, set$x[, 1:150], check.names = FALSE)
    train <- rows_of(split$train, seq_len(min(nrow(split$train$x), 80)))
    fit <- regulanet(
      table(train), train$y, clinical = names(train$clinical), folds = 0, subject = FALSE
    )
    tryCatch(outcome_scores(split, fit, table(split$test)), regulanet_error = function(e) NULL)
  })
}
vary(with_clinical, clinical_prior_sd = c(0.2, 100))

# Cohorts and platforms ----

# Each cohort is left out in turn, and the panel is aligned to it.
across_cohorts <- function(n) {
  each(families[names(families) != "breast_prognosis"], function(family) {
    each(rep(unique(family$cohort), 2), function(left_out) {
      others <- which(family$cohort != left_out)
      groups <- split(others, paste(family$cohort, family$y)[others])
      train <- rows_of(family, sort(each(groups, some, n)))
      split <- list(train = train, test = rows_of(family, family$cohort == left_out))
      run <- with_fit(split, cohort = train$cohort)
      found <- accuracy(align_panel(run$fit, run$test$x), run$test)
      named(sprintf("accuracy, %%: a cohort left out, up to %d a class in the others", n), found)
    })
  })
}
vary(
  function() each(c(3, 3, 50), across_cohorts),
  cohort_agreement = c(0.5, 1), cohort_scale_weight = c(0, 1e6)
)

# The families hold only variable genes, so whole arrays get an offset for each probe as well.
by_ranks <- function(...) {
  labs <- each(across_labs(families, normalise = "ranks", ...), function(run) {
    accuracy(run$fit, run$test)
  })
  arrays <- each(rep(studies[c("alon_colon", "golub", "gse32323_metabolic")], 6), function(set) {
    split <- split_set(set)
    offsets <- stats::rnorm(ncol(set$x), 0, stats::sd(colMeans(set$x)) / 2)
    split$test$x <- t(t(split$test$x) + offsets)
    with(with_fit(split, normalise = "ranks", ...), accuracy(fit, test))
  })
  c(named("accuracy, %: other labs", labs), named("accuracy, %: arrays with offsets", arrays))
}
vary(
  by_ranks,
  platform_rank_noise = c(0, 0.3), rank_noise_per_spread = c(0, 3), n_rank_references = c(25, 1000)
)
vary(function() by_ranks(candidates = 6), n_rank_candidates = c(6, 100))

# Depth, limits of detection and batches ----

lazily("level_splits", {
  sparse <- within(blood_cells, x <- thinned(x, 0.3))
  amounts <- within(studies$alzheimer_csf_dia, x <- 2^x)
  list(
    bulk = lapply(rep(c(count_sets, list(amounts)), 8), split_set),
    cells = lapply(rep(list(sparse), 8), split_set, 150)
  )
})

with_references <- function() {
  c(
    class_scores(level_splits$bulk, "counts and intensities"),
    class_scores(level_splits$cells, "sparse cells")
  )
}
vary(
  with_references,
  n_level_references = c(1, 50), least_reference_presence = c(0.3, 1),
  least_reference_total = c(0, 5000)
)

# With random labels an artefact should leave 50%, and with the true ones it should cost little.
despite <- function(sets, artefact, times = 10) {
  each(rep(sets, times), function(set) {
    each(c("random", "true"), function(labels) {
      if (labels == "random") set$y <- sample(set$y)
      split <- split_set(artefact(set))
      batch <- function(set) if (!is.null(set$batch)) data.frame(batch = set$batch)
      run <- with_fit(split, adjust = batch(split$train), normalise = set$normalise %||% "auto")
      called <- forced(run$fit, run$test$x, adjust = batch(run$test))
      named(sprintf("accuracy, %%: %s labels", labels), balanced(called, run$test$y))
    })
  })
}

shallower_class <- function(set) within(set, x <- thinned(x, c(0.1, 0.02)[y]))

# One class has a quarter of the material, so more of it falls below the limit of detection.
dimmer_class <- function(set) {
  logs <- set$x - c(0, 2)[set$y]
  set$x <- 2^replace(logs, which(logs < stats::quantile(set$x, 0.3, na.rm = TRUE)), NA)
  replace(set, "normalise", "median")
}

# Nine in ten of each class are in its own batch.
shallower_batch <- function(set) {
  set$batch <- factor(ifelse(seq_along(set$y) %% 10 == 0, 3 - as.integer(set$y), as.integer(set$y)))
  within(set, x <- thinned(x, c(0.1, 0.01)[batch]))
}

vary(function() despite(count_sets, shallower_class), most_depth_share = c(0.02, Inf))
vary(
  function() despite(studies["alzheimer_csf_dia"], dimmer_class, 20),
  most_hidden_share = c(0.005, Inf)
)
vary(function() despite(count_sets, shallower_batch), batch_spread_level = c(0, 0.2))
