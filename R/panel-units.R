# Signs that a sample is in another unit, or was logged, where each value by itself is plausible.

are_whole <- function(values) {
  all(values == round(values), na.rm = TRUE)
}

# The log of the standard deviation among each sample's values; NA if it has gaps or is flat.
log_contrasts <- function(given) {
  n <- nrow(given)
  p <- ncol(given)
  offsets <- given - given[, 1L]
  logs <- log(.rowMeans((offsets - .rowMeans(offsets, n, p))^2, n, p)) / 2
  replace(logs, !is.finite(logs), NA)
}

# The `mean` and `sd` of those logs. NULL where the normalisation takes out the unit, or the values
# are too few: two can be close by chance.
learn_contrast <- function(steps, given, least_sd = NULL) {
  step <- steps$normalise
  is_unit_free <- !is.null(step) &&
    (step$method == "ranks" || step$method != "log" && step$prior > 0 && step$base == 0)
  logs <- log_contrasts(given)
  logs <- logs[!is.na(logs)]
  if (!is_unit_free && ncol(given) > 2L && length(logs) >= fewest_cohort_samples) {
    list(mean = mean(logs), sd = max(stats::sd(logs), least_sd))
  }
}

note_units <- function(reasons, given, training, step, leeway) {
  usual <- training$contrast
  if (!is.null(usual)) {
    by_chance <- -log(false_alarm_level) / (ncol(given) - 1)
    far <- is_flattened(given, usual, max(most_marker_z * leeway * usual$sd, by_chance))
    reasons[far & is.na(reasons)] <- far_reasons[["contrast"]]
  }
  if (isTRUE(training$are_whole)) {
    are_small <- rowSums(given > largest_log_count, na.rm = TRUE) == 0L
    reasons[are_small & rowSums(given != round(given), na.rm = TRUE) > 1L] <- far_reasons[["logs"]]
  }
  if (isTRUE(step$base > 0)) {
    reasons[rowSums(given > largest_log, na.rm = TRUE) > 0L] <- far_reasons[["unlogged"]]
  }
  reasons
}

is_flattened <- function(given, usual, limit) {
  (usual$mean - log_contrasts(given) > max(limit, log(harmless_flattening))) %in% TRUE
}

# What would be rare in one sample is a fault in most of a cohort.
flattened_in_cohort <- function(networks, given) {
  usual <- networks$training$contrast
  limit <- most_typical_z * leeway_of(networks) * usual$sd
  rare <- if (!is.null(usual)) is_flattened(given, usual, limit)
  if (sum(rare) > nrow(given) / 2) rare else FALSE
}
