# The range of each feature in training, as moments on a scale with short tails. A range has:
#   origin, unit  for each feature, what straighten() needs
#   floored       whether it was never negative, and is judged by its logarithm
#   mean, sd      classes by features, of the straightened values; sd is Inf where it is unknown

learn_range <- function(values, y, is_logged) {
  level <- colMeans(values, na.rm = TRUE)
  spread <- column_sds(values)
  signed <- colSums(values < 0, na.rm = TRUE) > 0L
  least_cv <- if (any(signed)) skewed_cv_among_signed else skewed_cv
  floored <- !signed & (!is_logged | spread > least_cv * level)
  # A typical amount, which is no sample's own unless there are hardly any.
  amounts <- replace(values, values <= 0, NA)
  typical <- exp(colMeans(log(amounts), na.rm = TRUE))
  typical <- ifelse(colSums(!is.na(amounts)) < fewest_shared_patients, signif(typical, 1L), typical)
  least_told <- typical / ifelse(colSums(values == 0, na.rm = TRUE) > 0L, 2, log_reach)
  unit <- ifelse(floored, least_told, if (is_logged) linear_reach * spread else spread)
  range <- list(
    origin = unname(ifelse(floored | is.na(level), 0, level)),
    unit = unname(ifelse(is.finite(unit) & unit > 0, unit, 1)), floored = floored %in% TRUE
  )
  straight <- straighten(values, range)
  moments <- class_moments(straight, y)
  # A class's own spread is a poor guess if the class is small, or rests on a floor.
  least <- pmax(sqrt(colMeans(moments$sd^2, na.rm = TRUE)), column_sds(straight) / 2, na.rm = TRUE)
  sd <- pmax(moments$sd, rep(least, each = nlevels(y)))
  known <- is.finite(sd) & sd > 0
  c(range, list(
    mean = unname(replace(moments$mean, !known, 0)), sd = unname(replace(sd, !known, Inf))
  ))
}

# Nearly linear within a unit of the origin, and logarithmic beyond it, except below a floor.
straighten <- function(values, range) {
  steps <- (values - by_column(range$origin, values)) / by_column(range$unit, values)
  below <- which(by_column(range$floored, values) & steps < 0)
  replace(asinh(steps), below, steps[below])
}

# A site's aligned values have their own tails, and no floor, so they count as one more class.
widen_range <- function(range, values, n_classes) {
  range$floored[] <- FALSE
  site <- class_moments(straighten(values, range), gl(1L, nrow(values)))
  known <- is.finite(site$sd) & site$sd > 0
  classes <- seq_len(n_classes)
  range$mean <- rbind(range$mean[classes, , drop = FALSE], c(ifelse(known, site$mean, 0)))
  range$sd <- rbind(range$sd[classes, , drop = FALSE], c(ifelse(known, site$sd, Inf)))
  range
}

# For each class, how many standard deviations each value lies from it; 0 where that is unknown.
range_scores <- function(values, range) {
  straight <- straighten(values, range)
  n <- nrow(values)
  lapply(seq_len(nrow(range$mean)), function(class) {
    z <- abs(straight - rep(range$mean[class, ], each = n)) / rep(range$sd[class, ], each = n)
    if (anyNA(z)) replace(z, is.na(z), 0) else z
  })
}

column_sds <- function(values) {
  summary <- summarise_columns(values, NULL)
  replace(summary$sd, nrow(values) - summary$n_missing < 2L, NA)
}

# Classes-by-features `mean`, `sd` and share `missing`. The moments of too few values would give
# those values away, and are NA. Those of a floor and a value or two above it are rounded.
class_moments <- function(values, y) {
  by_class <- lapply(split(seq_along(y), y), function(rows) {
    own <- values[rows, , drop = FALSE]
    summary <- summarise_columns(own, NULL)
    n <- length(rows) - summary$n_missing
    n_above <- n - 1 - floor_shares(own) * length(rows)
    is_telling <- n_above > 0.5 & n_above < pmin(fewest_shared_patients, n / 2) - 0.5
    hide <- function(moment) {
      moment[is_telling] <- signif(moment[is_telling], 2L)
      replace(moment, n < fewest_shared_patients, NA)
    }
    list(mean = hide(summary$mean), sd = hide(summary$sd), missing = 1 - n / length(rows))
  })
  lapply(c(mean = "mean", sd = "sd", missing = "missing"), function(field) {
    `colnames<-`(do.call(rbind, lapply(by_class, `[[`, field)), colnames(values))
  })
}
