# Each marker's effect by itself, with its interval.

screen_for_node <- function(study, prepared, method, permutations, run) {
  if (method != "rpm") {
    abort(c(
      "{.code method = \"{method}\"} compares classes, and {.arg y} holds none.",
      i = "Leave {.arg method} out: a number or a time is screened by regression."
    ))
  }
  values <- reopen_gaps(prepared, study)
  tests <- outcome_of(study)$marker_tests(study, values, run$threads)
  statistic <- replace(tests$effect / tests$error, is.na(tests$error) | tests$effect == 0, 0)
  p_value <- 2 * stats::pt(-abs(statistic), pmax(tests$df, 1, na.rm = TRUE))
  table <- c(
    list(
      marker = colnames(values), direction = direction_of(tests$effect), statistic = statistic,
      p_value = p_value, q_value = stats::p.adjust(p_value, "BH")
    ),
    effect_intervals(tests), list(n = count_measured(study, prepared))
  )
  list2DF(lapply(table, `[`, order(p_value, -abs(statistic))))
}

# The prepared values with their gaps again, `except` in some features: those where a gap is low.
reopen_gaps <- function(prepared, study, except = filled_low(prepared$steps)) {
  values <- prepared$values
  if (!is.null(prepared$steps$gaps)) {
    open <- which(!colnames(values) %in% except)
    gaps <- is.na(take_columns(study$values, colnames(values)[open]))
    values[, open][gaps] <- NA
  }
  values
}

count_measured <- function(study, prepared) {
  features <- colnames(prepared$values)
  n_missing <- if (!is.null(prepared$steps$gaps)) {
    count_missing(take_columns(study$values, features))
  }
  rep_len(as.integer(nrow(study$values) - n_missing %||% 0L), length(features))
}

effect_intervals <- function(tests) {
  df <- replace(tests$df, which(tests$df < 1), NA)
  distinct <- unique(df)
  reach <- stats::qt(0.975, distinct)[match(df, distinct)] * tests$error
  effects <- list(effect = tests$effect, lower = tests$effect - reach, upper = tests$effect + reach)
  lapply(effects, function(numbers) replace(numbers, is.nan(numbers), NA))
}

# The `values` with one row for each subject, outcome and `design`: the mean of its replicates.
# `rows` are the first of each, and `subject` is NULL unless subjects still have several.
merge_replicates <- function(study, values, design = NULL) {
  rows <- seq_along(study$y)
  if (is.null(study$subject)) {
    return(list(values = values, rows = rows))
  }
  key <- do.call(paste, as.data.frame(cbind(study$subject, outcome_labels(study), design)))
  unit <- match(key, unique(key))
  rows <- rows[!duplicated(unit)]
  if (length(rows) < length(unit)) values <- means_by_class(values, unit)
  subject <- subject_codes(study$y, study$subject)[rows]
  list(values = values, rows = rows, subject = if (anyDuplicated(subject) > 0L) subject)
}

# As merge_replicates(), with the `terms` of a regression on the columns of `adjust` and, last,
# `term`.
merged_design <- function(study, values, term) {
  design <- covariate_design(study)
  merged <- merge_replicates(study, values, design)
  c(
    merged, list(terms = cbind(1, centre_columns(cbind(design, term)))[merged$rows, , drop = FALSE])
  )
}

# See rn_slopes.
fit_slopes <- function(merged, threads) {
  fit <- .Call(ffi_fit_slopes, merged$values, merged$terms, merged$subject, engine(threads))
  c(fit, is_robust = !is.null(merged$subject))
}

plain_tests <- function(fit) {
  if (fit$is_robust) {
    return(
      list(effect = fit$slope, error = sqrt(fit$robust), df = pmin(fit$n_subjects - 1, fit$df))
    )
  }
  list(effect = fit$slope, error = sqrt(fit$unscaled * fit$squares / fit$df), df = fit$df)
}
