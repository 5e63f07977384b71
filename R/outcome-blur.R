# On another platform every feature's rank is off by some amount, which no training sample shows. A
# classifier that is to cross platforms therefore chooses among the features whose ranks move
# furthest, and trains on them with such noise added, so that it does not rely on their fine
# structure. The noise has no mean in any class, is the same in every call, and never touches a
# sample that is to be predicted.
blur_ranks <- function(prepared, study, rows, recipe) {
  values <- prepared$values
  if (step_normalisation(prepared$steps) != "ranks") {
    return(values)
  }
  y <- droplevels(study$y[rows])
  training <- values[rows, , drop = FALSE]
  # Ranks that vary widely, as those of log ratios do, say little of where they will lie elsewhere.
  spread <- stats::median(summarise_columns(training, NULL)$sd)
  error <- max(platform_rank_noise, rank_noise_per_spread * spread)
  if (is.numeric(recipe$candidates)) {
    n_wanted <- max(recipe$candidates, n_rank_candidates)
    far <- utils::head(order(-rank_shifts(training, y, error)), n_wanted)
    values <- values[, sort(union(far, columns_named(values, recipe$include))), drop = FALSE]
  }
  values[rows, ] <- values[rows, ] + error * unit_noise(values[rows, , drop = FALSE], y)
  values
}

# The range of the class means, in standard deviations that include the platform's error.
rank_shifts <- function(ranks, y, error) {
  means <- means_by_class(ranks, y)
  variance <- colMeans(means_by_class(ranks^2, y) - means^2)
  by_class <- asplit(means, 1L)
  (do.call(pmax, by_class) - do.call(pmin, by_class)) / sqrt(variance + error^2)
}

# With samples enough, the noise is unrelated to the values and to itself, and so adds to the
# variances and to nothing else.
unit_noise <- function(values, y) {
  n <- nrow(values)
  has_room <- n > 2L * (ncol(values) + nlevels(y))
  noise <- with_seed(271828L, matrix(stats::rnorm(length(values)), n))
  noise <- qr.resid(qr(cbind(1, class_indicators(y), if (has_room) values)), noise)
  if (has_room) noise <- qr.Q(qr(noise))
  scale <- 1 / sqrt(colMeans(noise^2))
  noise * rep(replace(scale, !is.finite(scale), 0), each = n)
}
