# Objects of earlier formats become today's here, as they enter. No other code knows of them.

fit_format_version <- 5L

# Any result, in today's layout.
current_result <- function(x) {
  if (inherits(x, c("regulanet", "class_networks"))) {
    return(current_fit(x))
  }
  if (inherits(x, "panel_performance")) {
    x$n_samples <- x$n_samples %||% rowSums(x$confusion)
    x$n_subjects <- x$n_subjects %||% x$n_samples
    if (is.null(x$format_version) && is.null(x[["outcome"]])) x <- calibrate_at_prevalence(x)
  }
  if (inherits(x, c("gene_network", "network_comparison"))) current_network(x) else x
}

# Calibration was once that of probabilities for equal classes. The subjects are no longer known, so
# each row stands for its share of them.
calibrate_at_prevalence <- function(x) {
  made <- frame_rows(x$predictions, stats::complete.cases(x$predictions))
  columns <- paste0("prob_", levels(made$truth))
  rows <- which(x$measures$measure %in% c("calibration_slope", "calibration_intercept", "brier"))
  if (is.null(x$prior) && length(rows) > 0L && nrow(made) > 0L) {
    risks <- log(pmax(t(t(made[columns]) * x$prevalence), 1e-300))
    unit <- match(made$sample, made$sample)
    z <- normal_reach(x$nested) * sqrt(sum(x$n_samples) / sum(x$n_subjects))
    classes <- match(unique(x$measures$class), levels(made$truth))
    x$measures[rows, 3:5] <- do.call(rbind, lapply(classes, function(class) {
      tested <- list(
        is_case = as.integer(made$truth) == class, log_odds = class_log_odds(risks, class),
        unit = unit
      )
      probability_measures(tested, x$prevalence[[class]], z)
    }))
  }
  replace(x, "format_version", 2L)
}

current_fit <- function(fit) {
  check_class(
    fit, c("regulanet", "class_networks"), "the result of regulanet() or fit_class_networks()"
  )
  check_fit_format(fit$format_version)
  if (fit$format_version == fit_format_version) {
    return(fit)
  }
  if (inherits(fit, "regulanet")) migrate_fit(fit) else migrate_networks(fit)
}

migrate_fit <- function(fit) {
  if (fit$format_version < 3L) {
    fit$study <- migrate_study(fit$study)
    fit$notes <- fit$study$notes
  }
  for (field in intersect(c("networks", "training_networks"), names(fit))) {
    fit[[field]] <- migrate_networks(fit[[field]])
  }
  if (fit$format_version == 1L) fit <- add_evidence(fit)
  fit["performance"] <- list(current_result(fit$performance))
  replace(fit, "format_version", fit_format_version)
}

# When its folds are run again, an old study is normalised as it was then, or not at all.
migrate_study <- function(study) {
  old <- study$normalisation
  name <- if (!isTRUE(old$prior > 0)) "unknown" else if (old$prior == 1) "counts" else "linear"
  study[c("normalisation", "depth", "needs_preparing", "has_unequal_limits")] <- NULL
  c(study, list(
    use = "panel", normalise = old$method %||% "none", n_references = old$n_references,
    scale = list(
      name = name, may_be_counts = FALSE, base = old$base %||% 0, offset = old$offset %||% 0
    )
  ))
}

migrate_networks <- function(networks) {
  if (networks$format_version == 1L) networks$preparation <- first_steps(networks$preparation)
  migrate_summaries(networks, networks$format_version)
}

# What saved networks and panel files both lacked.
migrate_summaries <- function(networks, version) {
  if (version == 1L && !is.null(networks$preparation$adjust)) {
    adjust <- networks$preparation$adjust
    networks$preparation$adjust$rare <- rare_levels(adjust, sum(networks$counts))
  }
  clinical <- networks$preparation$clinical
  if (!is.null(clinical)) {
    names(networks$preparation$clinical) <- sub("^log_odds$", "weights", names(clinical))
  }
  if (version < 3L) {
    training <- networks$training %||% implied_training(networks)
    training$scale <- if (training$is_logged) "log2" else "linear"
    training$is_logged <- NULL
    networks[c("panel", "training")] <- list(networks$panels[[1L]]$markers, training)
  }
  replace(networks, "format_version", fit_format_version)
}

# The guess of formats 1 and 2: logs are small, and do not keep between 0 and 1.
were_taken_for_logs <- function(values) {
  ends <- range(values, 0, na.rm = TRUE)
  ends[[2L]] <= largest_log && (ends[[1L]] < 0 || ends[[2L]] > 1)
}

first_steps <- function(old) {
  steps <- list(gaps = c(old[c("features", "fill", "scale")], list(rare = character())))
  if (!is.null(old$adjustment)) steps$adjust <- c(old["features"], old$adjustment)
  steps
}

# Without the samples, the size of a level is known from its share of them.
rare_levels <- function(adjustment, n_samples) {
  owner <- term_owners(adjustment$levels)
  small <- owner[round(adjustment$centre * n_samples) < fewest_shared_patients]
  titles <- names(adjustment$levels)
  titles[lengths(adjustment$levels) > 0L & (seq_along(titles) %in% small | names_subject(titles))]
}

# A panel file's record, in today's layout.
current_record <- function(record) {
  if (record$format_version == 1L) {
    record$steps <- list(gaps = record$inputs)
    if (!is.null(record$adjustment)) {
      record$steps$adjust <- c(record$inputs["markers"], record$adjustment)
    }
  }
  record
}

check_fit_format <- function(version) {
  if (!isTRUE(version %in% seq_len(fit_format_version))) {
    abort(c(
      "This fit has format version {version %||% 'unknown'}, which is not known here.",
      i = "Update {.pkg regulanet} to use it."
    ))
  }
}

# Networks of format 1 kept only each marker's mean and spread. Samples with those stand in.
implied_training <- function(networks) {
  known <- step_ranges(networks$preparation)
  shares <- stats::ppoints(50L)
  values <- apply(known, 2L, function(marker) {
    level <- marker[["mean"]]
    spread <- marker[["sd"]]
    if (level > 0 && spread > skewed_cv * level && marker[["low_mean"]] > 0) {
      stats::qgamma(shares, shape = (level / spread)^2, scale = spread^2 / level)
    } else {
      stats::qnorm(shares, level, spread)
    }
  })
  is_logged <- were_taken_for_logs(values)
  list(
    is_logged = is_logged, range = learn_range(values, gl(1L, nrow(values)), is_logged),
    are_counts = FALSE, can_be_flat = TRUE, can_be_empty = FALSE
  )
}

# A fit of format 1 kept its samples and held-out predictions, from which the rest follows. It fills
# its gaps, as it always did.
add_evidence <- function(fit) {
  study <- fit$study
  if (!is.null(study$covariates)) {
    fit$networks$preparation$adjust$rare <- rare_covariates(study$covariates, study$subject)
  }
  is_logged <- were_taken_for_logs(replay_steps(fit$networks$preparation, study))
  fit$study$scale$name <- if (is_logged) "log2" else "linear"
  positive <- usual_positive(fit$networks$classes)
  fit$networks <- add_training_summary(fit$networks, fit$study, positive)
  fit$networks$training$integrated <- character()
  fit$recipe$searches <- TRUE
  fit$markers <- cbind(fit$markers, class_marker_effects(fit$networks))
  if (!is.null(fit$performance)) fit$performance <- remeasure(fit)
  fit
}
