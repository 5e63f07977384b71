# What the rewiring screen and the comparison of networks share: how far the correlation of each
# pair of markers differs between classes. compare_networks() documents the statistic.

# Below this, even a perfect correlation is unremarkable.
min_samples_to_correlate <- 5L

# The mean of each subject's samples in each class, since replicates are not independent.
average_replicates <- function(values, y, subject) {
  unit <- subject_codes(y, subject) + length(y) * (as.integer(y) - 1)
  leads <- !duplicated(unit)
  means <- measured_means(values, match(unit, unit[leads]))
  list(values = means, y = y[leads], subject = subject[leads])
}

# Running sums of Blom's normal scores, made exactly symmetric so that a constant scores zero.
cumulative_normal_scores <- function(n) {
  sums <- c(0, cumsum(stats::qnorm((seq_len(n - 1L) - 3 / 8) / (n + 1 / 4))), 0)
  (sums + rev(sums)) / 2
}

# The input of every kernel. `labels` has a class code for each of `rows`, and uses each code. A
# missing value has the rank 0.
rank_in_classes <- function(values, labels, threads, rows = seq_len(nrow(values)),
                            columns = seq_len(ncol(values)), ranks = NULL) {
  ranks <- ranks %||%
    .Call(ffi_column_ranks, values, as.integer(rows), as.integer(columns), engine(threads))
  sizes <- tabulate(labels)
  list(
    ranks = ranks,
    labels = as.integer(labels),
    sizes = sizes,
    cumulative = unlist(lapply(sizes, cumulative_normal_scores)),
    damping = correlation_damping(sizes)
  )
}

# Ranks often agree perfectly in a small class. This gives such a pair about the z that its chance,
# 1 / n!, deserves.
correlation_damping <- function(sizes) {
  1 - 0.5 / min(sizes)
}

# Pairs by classes: each `correlation`, its Fisher transform `z`, and the `weight` of that.
class_correlations <- function(ranked, first, second, threads = 1L) {
  used <- tabulate(first, ncol(ranked$ranks)) > 0L | tabulate(second, ncol(ranked$ranks)) > 0L
  ranked$ranks <- ranked$ranks[, used, drop = FALSE]
  column <- cumsum(used)
  .Call(ffi_class_correlations, ranked, column[first], column[second], engine(threads))
}

# A measure says how a method of infer_network() finds a difference between classes:
#   by, work     for pair_scan(); `work(sizes)` is the cost of a pair in classes of these sizes
#   prepare      from rank_in_classes() to the `data` of the shards
#   best_shard   for scan_best_pairs(), with the statistic as `score`
#   count_shard  for scan_labellings(), with what rewiring_histograms() gives
#   degree_shard for scan_pairs(): how many of each marker's pairs reach the statistic `data$least`
#   profile      some pairs in each class: class_correlations(), and whether each `is_edge`
correlation_measure <- function() {
  list(
    # The statistic costs as much as 16 more samples a class.
    by = "row", work = function(sizes) sum(sizes + 16),
    prepare = function(ranked) list(ranked = ranked), best_shard = rewired_pairs_shard,
    count_shard = rewiring_histograms_shard, degree_shard = rewired_degree_shard,
    profile = correlation_profile
  )
}

# A pair_scan() with its `measure` and `data`.
rewiring_scan <- function(ranked, n_first = ncol(ranked$ranks), measure = correlation_measure()) {
  scan <- pair_scan(ncol(ranked$ranks), n_first, measure$work(ranked$sizes), measure$by)
  c(scan, list(measure = measure, data = measure$prepare(ranked)))
}

# The best `limit` pairs whose statistic (`score`) reaches `least`, best first.
most_rewired_pairs <- function(scan, limit, least, run) {
  scan_best_pairs(
    "Comparing pairs", scan, c(scan$data, least = least), scan$measure$best_shard,
    min(limit, scan$n_pairs), run
  )$pairs
}

rewired_pairs_shard <- function(range, data, threads, so_far) {
  least <- max(data$least, pair_floor(so_far$pairs, data$limit))
  found <- .Call(ffi_rewired_pairs, data$ranked, range, data$limit, least, engine(threads))
  list(pairs = found[c("first", "second", "score")])
}

correlation_profile <- function(data, first, second, threads) {
  with_edge_flags(class_correlations(data$ranked, first, second, threads))
}

with_edge_flags <- function(profile) {
  profile$is_edge <- profile$z^2 * profile$weight >= stats::qnorm(edge_p_value / 2)^2
  profile
}

rewired_degree_shard <- function(range, data, threads, so_far) {
  .Call(ffi_count_rewired_partners, data$ranked, range, data$least, engine(threads))
}

# Statistics are counted in bins, so that no pair's statistic has to be kept.
statistic_bins_per_unit <- 64

# The last bin is open, and starts far beyond what chance gives.
count_statistic_bins <- function(n_classes) {
  statistic_bins_per_unit * (16 + ceiling(sqrt(n_classes)))
}

statistic_bin <- function(statistic, n_bins) {
  pmin(floor(statistic * statistic_bins_per_unit) + 1, n_bins)
}

# Under each column of `labels`: the `counts` of pairs in each bin (bins by labellings), and the
# `evidence` and `strength` of each marker's pairs (markers by labellings).
rewiring_histograms <- function(scan, labels, name, run) {
  scan_labellings(name, scan, scan$data, scan$measure$count_shard, labels, run)
}

rewiring_histograms_shard <- function(shard, data, threads, so_far) {
  .Call(
    ffi_rewiring_histograms, data$ranked, shard$range, data$labels[, shard$times, drop = FALSE],
    statistic_bins_per_unit, count_statistic_bins(length(data$ranked$sizes)), engine(threads)
  )
}

# Picking the pairs that differ most exaggerates their gap, so 0.05 would call too many gained
# edges flipped.
edge_p_value <- 0.01
