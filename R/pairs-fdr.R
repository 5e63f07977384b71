# False discovery rates over all pairs of genes, of which only a few are kept. The rest are counted
# in bins of their statistic, the weakest first.

# Kernels bin a statistic in single precision.
binning_error <- 1e-5

# How many are in each bin or above it.
upper_tail <- function(counts) {
  rev(cumsum(rev(counts)))
}

# For each bin in use: the greatest `p_value` that a pair in it can have, and how many pairs are
# `reaching` it. `p_value_of` is a falling function of the statistic.
pair_histogram <- function(counts, bins_per_unit, p_value_of) {
  used <- which(counts > 0)
  list(
    p_value = cummin(p_value_of(pmax((used - 1) / bins_per_unit - binning_error, 0))),
    reaching = upper_tail(counts[used])
  )
}

# Benjamini and Hochberg's q-values for some distinct pairs among `n_pairs`. Each threshold is
# credited only with the pairs that surely pass it, so none is too small. They are exact if all
# pairs are given, and nearly so with the `histogram` of all.
pair_q_values <- function(p_value, n_pairs, histogram = NULL) {
  weakest_first <- order(p_value, decreasing = TRUE, method = "radix")
  sorted <- p_value[weakest_first]
  n_weaker_bins <- findInterval(-sorted, -as.double(histogram$p_value))
  rank <- pmax(rev(seq_along(sorted)), c(histogram$reaching, 0)[n_weaker_bins + 1L] + 1)
  at_edge <- cummin(c(1, histogram$p_value * n_pairs / histogram$reaching))
  p_value[weakest_first] <- pmin(cummin(sorted * n_pairs / rank), at_edge[n_weaker_bins + 1L])
  p_value
}

# Each bin's `p_value` and `q_value`, and the `overall` p-value, from histograms (bins by
# labellings) of which the first has the true labels and the others shuffled ones.
pooled_test <- function(counts) {
  storage.mode(counts) <- "double"
  tails <- .Call(ffi_pool_tails, counts)
  pooled <- tails$pooled
  # Correlated genes make false findings come in bursts. Ranking the true labels' best q-value
  # among the shuffles' own bounds the chance of any, whatever the dependence.
  overall <- mean(tails$best >= tails$best[[1L]])
  # The empty bins at the top have the figures of the last one in use.
  bin <- pmin(seq_along(pooled), sum(pooled > 0))
  list(
    p_value = (pooled / pooled[[1L]])[bin],
    q_value = pmax(cummin(pooled / upper_tail(counts[, 1L]) / ncol(counts)), overall)[bin],
    overall = overall
  )
}
