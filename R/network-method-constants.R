# The tuned values of infer_network(). docs/benchmarks.md says how much each one matters.

# From `bench/network-recovery.R`, on the sets that `bench/network-sets.csv` marks as having a say.
ranking_rules <- list(
  # Programmes with over this many times the mean variance of a sample are damped.
  damping = 20,
  # With fewer genes than this, more samples make the correlations more nearly partial.
  few_genes = 500,
  # Counting neighbours at the level of chance makes the best edges differ from study to study.
  n_neighbours = 16, sharing = 2, chance_share = 0.6,
  # Single cells lie below this ramp, and compendia of arrays near its top or above.
  precision = c(0.08, 0.25), separation = 0.4,
  # Simulated systems lie below the first ramp, and real organisms above both.
  positive_share = c(0.66, 0.76), crowding = c(0.52, 0.62),
  # Without modules, then with them.
  negative = c(1, 0.25), hub_power = c(1, -0.7), lag_gain = c(5, 0.3),
  abundance_power = 0.3,
  # Genes that are seldom seen agree by chance.
  rare_tie_correction = 0.6,
  # A target's own scale counts for half with this many regulators.
  prior_regulators = 4,
  direct_gain = 2, direct_bonus = 5, opposite_share = 0.2, trust_power = 0.75
)

# The regressions on each target's shortlist; from simulated networks. No number of samples makes
# a linear model certain, so their degrees of freedom level off at `most_df`.
subset_rules <- list(g = 10, in_degree = 2, evenness = 1 / 8, rounds = 3, most_df = 1000)

# From `bench/network-regulons.R`.
direct_rules <- list(fdr = 0.05, probability = 0.8, votes = 0.5)

# From `bench/network-knowledge.R`. A list of edges is used if it beats shuffled ones by `least_z`.
known_rules <- list(
  n_voters = 32, powers = c(3, 6), weights = c(0.1, 1, 3, 10, 30, 100),
  degree_gain = 0.2, least_z = 3
)
perturbation_rules <- list(gain = 3, least_z = 1)
time_rules <- list(memory = 0.7, penalty = 4)

# From `bench/network-null.R`, and the exact distribution for six samples.
association_rules <- list(
  small_sample = 0.3, chance_skew = 12,
  # From blood cells whose genes were shuffled among cells of like depth.
  cell_share = c(with_depth = 0.9, without = 0.5), depth_knots = c(0.25, 0.5, 0.75, 0.9)
)

# A value is wild beyond `ratio` times the reach of the third most extreme, unless a `share` of the
# genes have one or twice as many have this `skewness`. From `bench/network-null.R`.
wild_rules <- list(ratio = 5, share = 0.1, skewness = 1.5)

# Limits of size and cost, which no benchmark chose.
min_network_samples <- 4L
min_typical_genes <- 50L
max_network_edges <- 5e7
max_gram_size <- 10000
max_densified_values <- 2e8
max_held_values <- 5e7
max_cell_pairs <- 1e8
max_exact_pairs <- 5e4
max_neighbour_pool <- 4096
max_held_out_pairs <- 2e5
max_cell_times <- 200

# The C code is built for these.
shortlist_size <- 12L
n_cell_components <- 32L
