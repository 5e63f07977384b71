# Rough times on one core, in seconds. They feed only messages and refusals: no shard, seed or
# fingerprint depends on them, so they can be measured again at any time.

# One selection of a panel from `n` samples of `p` features. Only outer folds scan pairs, unless the
# panel holds one. Where values are prepared, every fold learns that again, and ranks them again.
screening_seconds <- function(n, p, n_candidates, n_pairs, is_prepared) {
  n_pooled <- min(max(200, 4 * n_candidates), p)
  n * ((if (is_prepared) 3e-8 else 5e-9) * p + 2e-8 * n_pooled + 1.5e-11 * n_pairs) +
    1e-10 * n_candidates * n_pooled * (n + n_candidates)
}

search_seconds <- function(job) {
  seconds_a_shard <- 1
  seconds_a_shard * job$work
}

network_seconds <- function(n_samples, n_genes, n_regulators) {
  depth <- as.double(min(n_samples, n_genes))
  n_genes * (4e-5 + n_samples * (3e-8 + 6e-11 * depth) + 5e-11 * n_regulators * (depth + 50))
}

cell_network_seconds <- function(n_values, n_genes, n_regulators) {
  n_values * (2e-8 + 5e-11 * n_regulators) + n_genes * (6e-5 + 4e-8 * n_regulators)
}

rbm_pair_seconds <- function(n_samples) {
  1e-6 + 3.2e-8 * n_samples
}

bridged_pair_seconds <- function(n_samples) {
  8e-6 + 1.1e-8 * n_samples^2
}

rewiring_seconds <- function(work) {
  2e-11 * work
}

unit_test_seconds <- function(n_pairs, n_units, n_rotations) {
  n_pairs * (n_units * (1e-7 + 1e-10 * (n_units + n_rotations)) + 4e-9 * n_rotations)
}
