# What compare_networks(method = "rbm") tests. A free-energy gap sees dependence of any shape but
# has no sign, so a pair differs by its gap or by its correlation, whichever shows more.

rbm_measure <- function() {
  list(
    by = "pair", work = function(sizes) sum(1600 * (sizes + 30)), prepare = untie_ranks,
    best_shard = rbm_rewired_pairs_shard, count_shard = rbm_histograms_shard,
    degree_shard = rbm_degree_shard, profile = rbm_profile
  )
}

# An RBM takes no ties. Breaking them once gives a pair the same gap in every shard.
untie_ranks <- function(ranked) {
  untied <- ranked$ranks + stats::runif(length(ranked$ranks), max = 0.5)
  list(ranked = ranked, untied = untied, designs = lapply(ranked$sizes, rbm_design))
}

# class_correlations() under `labels`, with each pair's `gap` in each class and its `statistic`.
# `z` is whichever of the two measures gave the statistic, and `by_gap` says which.
rbm_differences <- function(data, labels, first, second, threads) {
  ranked <- data$ranked
  ranked$labels <- labels
  found <- class_correlations(ranked, first, second)
  found$gap <- found$z
  for (class in seq_along(ranked$sizes)) {
    members <- data$untied[labels == class, , drop = FALSE]
    n <- nrow(members)
    members[order(col(members), members)] <- normal_score(seq_len(n), n)
    gaps <- rbm_gaps(members, first, second, threads, data$designs[[class]])
    found$gap[, class] <- pmax(gaps[, 1L], gaps[, 2L], 0)
  }
  # An RBM takes no missing value, so a gene that has one is compared by correlation alone.
  complete <- colSums(ranked$ranks == 0L) == 0
  found$gap[!(complete[first] & complete[second]), ] <- 0
  # This varies between samples about as much as Fisher's z does. Only power depends on that.
  strength <- 3 * sqrt(found$gap)
  by_correlation <- weighted_spread(found$z, found$weight)
  found$statistic <- pmax(by_correlation, weighted_spread(strength, found$weight))
  found$by_gap <- found$statistic > by_correlation
  found$z[found$by_gap, ] <- strength[found$by_gap, ]
  found
}

# The statistic, for each row of `z`.
weighted_spread <- function(z, weight) {
  centre <- rowSums(weight * z) / pmax(rowSums(weight), .Machine$double.xmin)
  sqrt(rowSums(weight * (z - centre)^2))
}

rbm_rewired_pairs_shard <- function(range, data, threads, so_far) {
  pairs <- listed_pairs(data$scan, range)
  found <- rbm_differences(data, data$ranked$labels, pairs$first, pairs$second, threads)
  list(pairs = c(pairs, list(score = found$statistic)))
}

rbm_histograms_shard <- function(shard, data, threads, so_far) {
  pairs <- listed_pairs(data$scan, shard$range)
  n_bins <- count_statistic_bins(length(data$ranked$sizes))
  by_time <- lapply(shard$times, function(time) {
    found <- rbm_differences(data, data$labels[, time], pairs$first, pairs$second, threads)
    total <- pmax(rowSums(found$weight), .Machine$double.xmin)
    strength <- (rowSums(found$weight * tanh(found$z)^2) / total)^2
    list(
      counts = tabulate(statistic_bin(found$statistic, n_bins), n_bins),
      evidence = sum_by_gene(strength * found$statistic^2, pairs, data$scan$n_genes),
      strength = sum_by_gene(strength, pairs, data$scan$n_genes)
    )
  })
  do.call(Map, c(cbind, by_time))
}

sum_by_gene <- function(values, pairs, n_genes) {
  c(rowsum(c(values, values, numeric(n_genes)), c(pairs$first, pairs$second, seq_len(n_genes))))
}

rbm_degree_shard <- function(range, data, threads, so_far) {
  pairs <- rbm_rewired_pairs_shard(range, data, threads)$pairs
  as.integer(sum_by_gene(pairs$score >= data$least, pairs, data$scan$n_genes))
}

rbm_profile <- function(data, first, second, threads) {
  profile <- rbm_differences(data, data$ranked$labels, first, second, threads)
  profile$is_edge <- correlation_profile(data, first, second, threads)$is_edge
  for (class in seq_along(data$ranked$sizes)) {
    gap <- profile$gap[, class]
    p_value_of <- rbm_tail(max(gap), data$ranked$sizes[[class]], 1, threads)
    profile$is_edge[profile$by_gap, class] <- p_value_of(gap[profile$by_gap]) <= edge_p_value
  }
  profile
}
