#' Missing values, batches and covariates
#'
#' Every function fills gaps and removes the effects of `adjust` in the same way. Both steps are
#' learnt from training samples only, again inside each fold, and are applied to a sample without
#' its label.
#'
#' @section Missing values:
#' A feature is left out only if more than half of its values are missing in every class. Gaps in
#' the others are filled with the mean \eqn{m} of the feature's observed values, or, where values
#' seem to be missing because they are low, with \eqn{m - 3s}, for their standard deviation
#' \eqn{s}. A feature with no negative value is never filled below zero. The low fill is used for a
#' feature with gaps in the training samples if
#' * it is absent from a whole class, or its gaps depend on the class (chi-squared test,
#'   \eqn{p < 0.001}); or
#' * across the features, those with lower means have more gaps (correlation of the number of gaps
#'   with the rank of the mean, one-sided \eqn{p < 0.01}).
#'
#' @section Batches and covariates:
#' Each filled feature \eqn{x} becomes \eqn{x - (Z - \bar Z)\gamma}, where \eqn{Z} holds the numeric
#' covariates and an indicator for each level of the others. Numbers in a column with a name such
#' as `batch`, `plate` or `site` are levels. \eqn{\gamma} is fitted by least squares.
#'
#' The classes are in that fit for the features that differ between classes beyond the covariates
#' (F test, false discovery rate 0.05), so that an uneven batch takes none of their signal. They are
#' left out for the rest, where they would write the batch, and so a hint of the class, into noise.
#' Covariates that determine a class are an error, as is a new sample from a batch that training did
#' not have.
#'
#' @section Another scale:
#' New data are never transformed. A warning is given if most of the markers lie far from the
#' training data, as raw intensities do beside logged ones.
#' @return Nothing: this page only describes the rules.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' colon$values[colon$samples$tissue == "normal", 1] <- NA
#' head(screen_markers(colon, "tissue", method = "wilcoxon"), 3)
#' @name regulanet-preparation
NULL

# `y`, `covariates` and `subject` have one value for each row of `values`, of which only `rows` are
# used. `keep` names features to keep however many gaps they have. The result is plain data:
#   features    the names of the kept features
#   fill        the value for a gap in each
#   scale       a column for each, with the summaries that warn_if_other_scale() needs
#   adjustment  NULL, or see learn_adjustment()
learn_preparation <- function(values, y = NULL, covariates = NULL, rows = NULL, subject = NULL,
                              keep = NULL) {
  rows <- row_numbers(rows, values)
  summary <- summarise_columns(values, y, rows)
  features <- complete_names(colnames(values), ncol(values), "V")
  sparse <- is_mostly_missing(summary)
  sparse[sparse] <- !features[sparse] %in% keep
  prep <- list(
    features = features, fill = choose_fills(summary),
    scale = rbind(
      mean = summary$mean, sd = summary$sd,
      low_mean = summary$low_mean * summary$nonnegative, low_sd = summary$low_sd
    ),
    adjustment = NULL
  )
  # A fold with nothing better must still give an answer.
  columns <- which(!sparse | all(sparse))
  if (length(columns) < ncol(values)) prep <- take_features(prep, columns)
  if (!is.null(covariates)) {
    prep$adjustment <- learn_adjustment(values, rows, columns, prep$fill, covariates, y, subject)
  }
  prep
}

# The complete, adjusted matrix of the kept features, for `rows`.
apply_preparation <- function(prep, values, covariates = NULL, rows = NULL) {
  rows <- row_numbers(rows, values)
  features <- complete_names(colnames(values), ncol(values), "V")
  columns <- if (identical(features, prep$features)) {
    seq_along(features)
  } else {
    match(prep$features, features)
  }
  design <- if (!is.null(prep$adjustment)) centred_design(prep$adjustment, covariates, rows)
  prepared <- .Call(
    ffi_prepare_columns, values, rows, columns, prep$fill, design, prep$adjustment$effect
  )
  dimnames(prepared) <- list(rownames(values)[rows], prep$features)
  prepared
}

needs_preparing <- function(study) {
  !is.null(study$covariates) || anyNA(study$values)
}

# A study's values, filled and adjusted from all of its samples; not a copy, if they need neither.
prepared_values <- function(study, keep = NULL) {
  if (!needs_preparing(study)) {
    return(study$values)
  }
  prep <- learn_preparation(study$values, study$y, study$covariates, NULL, study$subject, keep)
  apply_preparation(prep, study$values, study$covariates)
}

subset_preparation <- function(prep, markers) {
  columns <- if (is.character(markers)) match(markers, prep$features) else markers
  if (anyNA(columns)) {
    abort("Missing in most samples of every class: {quote_some(markers[is.na(columns)])}.")
  }
  take_features(prep, columns)
}

take_features <- function(prep, columns) {
  prep$features <- prep$features[columns]
  prep$fill <- prep$fill[columns]
  prep$scale <- prep$scale[, columns, drop = FALSE]
  if (!is.null(prep$adjustment)) {
    prep$adjustment$effect <- prep$adjustment$effect[, columns, drop = FALSE]
  }
  prep
}

row_numbers <- function(rows, values) {
  all_rows <- seq_len(nrow(values))
  if (is.null(rows)) all_rows else all_rows[rows]
}

# The fields of rn_column_summaries, with `sizes` (samples a class) and `n_missing` (a feature).
summarise_columns <- function(values, y, rows = seq_len(nrow(values))) {
  classes <- if (is.null(y)) rep(1L, length(rows)) else match(y[rows], unique(y[rows]))
  by_class <- order(classes)
  sizes <- tabulate(classes)
  summary <- .Call(
    ffi_summarise_columns, values, rows[by_class], seq_len(ncol(values)), classes[by_class],
    length(sizes)
  )
  dim(summary$observed) <- c(length(sizes), ncol(values))
  c(summary, list(sizes = sizes, n_missing = length(rows) - colSums(summary$observed)))
}

is_mostly_missing <- function(summary) {
  colSums(summary$observed >= summary$sizes / 2) == 0
}

choose_fills <- function(summary) {
  fill <- summary$mean
  low <- which(summary$n_missing > 0 & summary$n_missing < sum(summary$sizes))
  if (length(low) > 0L && !gaps_follow_level(summary)) low <- low[gaps_follow_class(summary, low)]
  # With no spread to go by, presence must still differ from absence.
  step <- ifelse(summary$sd[low] > 0, 3 * summary$sd[low], pmax(abs(fill[low]), 1))
  fill[low] <- pmax(fill[low] - step, ifelse(summary$nonnegative[low] == 1L, 0, -Inf))
  fill
}

gaps_follow_level <- function(summary) {
  measured <- which(summary$n_missing < sum(summary$sizes))
  gaps <- summary$n_missing[measured][order(summary$mean[measured])]
  any(gaps != gaps[[1L]]) &&
    stats::cor(gaps, seq_along(gaps)) * sqrt(length(gaps) - 1) < stats::qnorm(0.01)
}

gaps_follow_class <- function(summary, columns) {
  observed <- summary$observed[, columns, drop = FALSE]
  n <- sum(summary$sizes)
  share <- 1 - summary$n_missing[columns] / n
  chi_squared <- (colSums(observed^2 / summary$sizes) - n * share^2) / (share * (1 - share))
  critical <- stats::qchisq(0.999, max(nrow(observed) - 1L, 1L))
  chi_squared > critical | colSums(observed == 0L) > 0
}
