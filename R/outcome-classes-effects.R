# How far each marker's mean in a class lies from the rest's, as limma has it.

# The `table` of a screen, with the effect in the `positive` class, or else in each row's own.
add_class_effects <- function(table, study, prepared, positive, threads) {
  columns <- match(table$marker, colnames(prepared$values))
  positive <- rep_len(check_positive(positive, levels(study$y)) %||% table$class, nrow(table))
  measured <- reopen_gaps(prepared, study, except = NULL)
  effects <- list(direction = NA_character_, effect = NA_real_, lower = NA_real_, upper = NA_real_)
  effects <- lapply(effects, rep, nrow(table))
  for (class in unique(positive[!is.na(positive)])) {
    is_in <- study$y == class
    found <- effect_intervals(moderated_tests(fit_differences(study, measured, is_in, threads)))
    found$direction <- direction_of(shift_with_gaps(found$effect, measured, is_in))
    rows <- which(positive == class)
    for (name in names(effects)) effects[[name]][rows] <- found[[name]][columns[rows]]
  }
  list2DF(c(
    table, list(positive = positive), effects, list(n = count_measured(study, prepared)[columns])
  ))
}

# A marker that one side mostly has, and the other mostly lacks, is higher where it is seen.
shift_with_gaps <- function(effect, measured, is_in) {
  if (!any_gaps(measured)) {
    return(effect)
  }
  seen <- means_by_class(+!is.na(measured), !is_in)
  gain <- unname(seen[1L, ] - seen[2L, ])
  ifelse(abs(gain) > 0.5 | is.na(effect), gain, effect)
}

# Where each subject has one row on either side, their differences are fitted.
fit_differences <- function(study, values, is_in, threads) {
  merged <- merged_design(study, values, is_in + 0)
  sides <- split(seq_along(merged$rows), is_in[merged$rows])
  subjects <- lapply(sides, function(rows) merged$subject[rows])
  is_paired <- !is.null(merged$subject) && identical(sort(subjects[[1L]]), sort(subjects[[2L]])) &&
    anyDuplicated(subjects[[1L]]) == 0L
  if (is_paired) {
    partners <- sides[[1L]][match(subjects[[2L]], subjects[[1L]])]
    change <- function(x) x[sides[[2L]], , drop = FALSE] - x[partners, , drop = FALSE]
    merged <- list(values = change(merged$values), terms = change(merged$terms))
  }
  fit_slopes(merged, threads)
}

# Each marker's variance is drawn towards that of them all, as far as their spread allows (Smyth,
# 2004).
moderated_tests <- function(fit) {
  variance <- fit$squares / fit$df
  known <- which(fit$df > 0 & !is.na(variance))
  typical <- stats::median(variance[known])
  if (fit$is_robust || length(known) < 3L || typical == 0) {
    return(plain_tests(fit))
  }
  half <- fit$df[known] / 2
  distinct <- unique(half)
  place <- match(half, distinct)
  floored <- pmax(variance[known], 1e-5 * typical)
  logs <- log(floored) - (digamma(distinct) - log(distinct))[place]
  excess <- stats::var(logs) - mean(trigamma(distinct)[place])
  prior_df <- Inf
  variance[] <- mean(floored)
  if (excess > 1e-8) {
    prior_df <- 2 *
      exp(stats::uniroot(function(at) trigamma(exp(at)) - excess, c(-20, 20), tol = 1e-10)$root)
    prior <- exp(mean(logs) + digamma(prior_df / 2) - log(prior_df / 2))
    variance <- (prior_df * prior + fit$squares) / (prior_df + fit$df)
  }
  df <- pmin(fit$df + prior_df, sum(fit$df[known]))
  list(effect = fit$slope, error = sqrt(fit$unscaled * variance), df = df)
}
