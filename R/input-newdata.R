# Samples to predict: `values` (the markers, in their order), `covariates` and `samples`.
# `adjust` gives the covariates when `newdata` does not hold them. `n_features` is the width of the
# training data, which data without feature names must match.
as_new_samples <- function(newdata, markers, covariate_names = NULL, assay = NULL, adjust = NULL,
                           n_features = NULL) {
  if (missing(newdata)) abort("{.arg newdata} is needed: the samples to predict.")
  table <- new_table(newdata, markers, c(covariate_names, named_columns(adjust, Inf)), assay)
  take_markers(table, markers, covariate_names, adjust, n_features)
}

# As as_new_samples(), with `y` and `subject`. Samples with no label are dropped, with a warning.
as_labelled_samples <- function(x, y, markers, subject = NULL, covariate_names = NULL, assay = NULL,
                                adjust = NULL, n_features = NULL) {
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  if (missing(y) || is.null(y)) abort("{.arg y} is needed: each sample's class.")
  named <- c(covariate_names, named_columns(adjust, Inf), named_columns(y), named_columns(subject))
  table <- new_table(x, markers, named, assay, name = "x")
  study <- label_samples(table, y, subject, adjust = NULL)
  new <- take_markers(table, markers, covariate_names, adjust, n_features)
  study[names(new)] <- new
  rownames(study$values) <- complete_names(rownames(new$values), nrow(new$values), "")
  study <- drop_unlabelled(study)
  check_complete(study$subject, rownames(study$values), "subject")
  study
}

# `named` are sample columns that will be asked for, which a matrix holds among its features.
new_table <- function(x, markers, named, assay, name = "newdata") {
  if (is.data.frame(x)) {
    table <- as_table(x, assay, features = markers, name = name)
    table$samples <- new_frame(.subset(x, !names(x) %in% markers), nrow(x))
    return(table)
  }
  if (is.atomic(x) && length(x) > 0L && length(dim(x)) < 2L && !rlang::is_string(x)) {
    x <- matrix(x, 1L, dimnames = list(NULL, names(x)))
  }
  as_table(x, assay, features = c(markers, named), name = name)
}

take_markers <- function(table, markers, covariate_names, adjust, n_features) {
  values <- select_markers(table$values, markers, n_features)
  if (anyNA(values) || any(abs(values) > largest_value)) check_new_values(values)
  covariates <- if (length(covariate_names) > 0L) new_covariates(table, covariate_names, adjust)
  list(values = values, covariates = covariates, samples = table$samples)
}

select_markers <- function(values, markers, n_features) {
  features <- colnames(values)
  if (is.null(features) && ncol(values) > 0L) check_unnamed(values, markers, n_features)
  features <- complete_names(features, ncol(values), "V")
  columns <- match(markers, features)
  if (anyNA(columns)) {
    absent <- markers[is.na(columns)]
    abort(c(
      "The new data lack {count_of(length(absent), 'marker')}: {quote_some(absent)}.",
      i = if (any(markers %in% rownames(values))) transposed_advice,
      i = "Features are matched by name. For a marker that was not measured, add a column of NA."
    ))
  }
  check_distinct_features(features[features %in% markers])
  values <- values[, columns, drop = FALSE]
  dimnames(values) <- list(rownames(values), markers)
  values
}

check_unnamed <- function(values, markers, n_features) {
  named_in_training <- !all(grepl("^V[0-9]+$", markers))
  if (named_in_training || ncol(values) != (n_features %||% ncol(values))) {
    abort(c(
      "The new data have no feature names, so the markers cannot be found.",
      i = if (any(markers %in% rownames(values))) transposed_advice,
      i = if (named_in_training) "They need {quote_some(markers)}.",
      i = if (!named_in_training) "Give all {n_features} columns, in the training order."
    ))
  }
}

check_new_values <- function(values) {
  check_finite(values)
  empty <- complete_names(rownames(values), nrow(values), "")[rowSums(!is.na(values)) == 0]
  if (length(empty) > 0L) {
    warn("No marker was measured in sample {quote_some(empty)}: its prediction rests on no data.")
  }
}

new_covariates <- function(table, titles, adjust) {
  covariates <- if (!is.null(adjust)) {
    as_covariates(table, adjust)
  } else if (all(titles %in% c(names(table$samples), colnames(table$values)))) {
    as_covariates(table, titles)
  }
  if (!all(titles %in% names(covariates))) {
    abort("The fit was adjusted for {quote_some(titles)}, which the new samples need too.")
  }
  samples <- complete_names(rownames(table$values), nrow(table$values), "")
  for (title in titles) check_complete(covariates[[title]], samples, title)
  covariates[titles]
}

# `values` holds the features of `prep` as they were given, before apply_preparation().
warn_if_other_scale <- function(steps, values) {
  prep <- list(features = step_markers(steps), scale = step_ranges(steps))
  values <- normalised_values(steps, values)
  level <- colMeans(values, na.rm = TRUE)
  usual <- prep$scale["mean", ]
  far <- is_far_off(prep$scale, values, level)
  judged <- which(!is.na(level) & prep$scale["sd", ] > 0)
  far <- judged[which(far[judged])]
  if (length(far) > length(judged) / 2) {
    first <- far[[1L]]
    cause <- if (abs(level[[first]]) > abs(usual[[first]])) {
      "Were the training data logged or normalised, and these left raw?"
    } else {
      "Were these logged or normalised, and the training data left raw?"
    }
    warn(class = "regulanet_warning_scale", c(
      "The new data seem to be on another scale than the training data.",
      x = "{quote_some(prep$features[[first]])} averages {signif(level[[first]], 3)}, against
           {signif(usual[[first]], 3)} in training; {length(far)} of {length(judged)} marker{?s}
           {?is/are} far off.",
      i = paste(cause, "Nothing was transformed.")
    ))
  }
  invisible()
}

# Raw intensities are so spread out that their logs lie within a few sd of the mean. So positive
# features are also compared, as log-normal, with the class that has the least of them; and a
# cohort is also judged by its spread. The limits leave room for a cohort of a single class.
is_far_off <- function(scale, values, level) {
  z <- (level - scale["mean", ]) / scale["sd", ]
  lowest <- scale["low_mean", ]
  low_sd <- scale["low_sd", ]
  log_sd <- sqrt(log1p((low_sd / lowest)^2))
  log_z <- (log(pmax(level / lowest, 0)) + log_sd^2 / 2) / log_sd
  # Zeros are ordinary among counts.
  is_low <- lowest > 0 & low_sd > 0 & level != 0 & level < lowest - low_sd / 4
  far <- abs(z) > 6 | (is_low & log_z < -4)
  is_cohort <- colSums(!is.na(values)) >= 10L
  if (!any(is_cohort)) {
    return(far)
  }
  spread <- sqrt(colMeans(centre_columns(values, level)^2, na.rm = TRUE))
  narrow <- (is_low & spread < low_sd / 2.5) | (spread > 0 & spread < low_sd / 8)
  wide <- z > 1.5 & spread > 3 * scale["sd", ]
  far | (is_cohort & (narrow | wide | has_other_signs(scale, values, z, spread)))
}

# Small numbers change little but their signs: logs of values under 1 are negative, and centred logs
# turned back are all positive. `low_mean` is zero where training had negative values.
has_other_signs <- function(scale, values, z, spread) {
  negative <- colMeans(values < 0, na.rm = TRUE)
  was_centred <- scale["low_mean", ] == 0 & scale["mean", ] < scale["sd", ]
  (scale["low_mean", ] > 0 & negative >= 0.25) |
    (was_centred & negative == 0 & z > 0.75 & spread > 0.75 * scale["sd", ])
}
