# The constants of infer_network(). ?network_methods has the formulas that they go into.

# Tuned: bench/results/constants.csv has each at a lower and a higher value ----

ranking_rules <- list(
  # Components with over this many times the mean variance of a sample are damped.
  damping = 20,
  n_partners = 16, abundance_power = 0.4,
  # Genes that are seldom seen agree by chance.
  rare_tie_correction = 0.6,
  # With `time`, what the weaker of two scores counts for: that at one time, or that over a step.
  lesser_evidence = 0.25
)
choice_rules <- list(connectivity = 4, negative_share = 1 / 3)
modular_rules <- list(separation = 0.04, regulator_share = 0.2, hub_power = 0.8, negative = 0.25)
# No number of samples makes a linear model certain, so degrees of freedom level off at `most_df`.
sparse_rules <- list(gain = 4, most_df = 1000)
subset_rules <- list(g = 10, rounds = 3)

# Each trades the number of direct edges against the share of them that are right.
direct_rules <- list(fdr = 0.05, probability = 0.8, share = 0.5, score = 2.5)

# A list of edges is used if it beats shuffled ones by `least_z`.
known_rules <- list(
  n_voters = 32, powers = c(3, 6), weights = c(0.1, 1, 3, 10, 30, 100),
  degree_gain = 0.2, least_z = 3
)
perturbation_rules <- list(gain = 3, noise_power = 0.5)
# The first two shape the regression over steps, and the others tell a pseudotime from a course.
time_rules <- list(memory = 0.7, penalty = 4, stretch = 0.05, most_growth = 0.1)

association_rules <- list(
  small_sample = 0.3, chance_skew = 12,
  # What a cell counts for, and the quantiles of depth at which a gene's curve on it may bend.
  cell_share = c(with_depth = 0.9, without = 0.5), depth_knots = c(0.25, 0.5, 0.75, 0.9)
)

# A value is an outlier beyond `ratio` times the reach of the third most extreme, unless a `share`
# of the genes have one or twice as many have this `skewness`.
outlier_rules <- list(ratio = 5, share = 0.1, skewness = 1.5)

# Limits and conventions, which no benchmark chose ----

# The fewest that give a test, a median or a trend any meaning.
min_network_samples <- 4L
min_typical_genes <- 50L
min_uncontrolled <- 3L
min_pooled_cells <- 5L
min_ordered_samples <- 50L

# These bound memory.
max_network_edges <- 5e7
max_gram_size <- 10000
max_densified_values <- 2e8
max_held_values <- 5e7
max_cell_pairs <- 1e8

# These bound time.
max_exact_pairs <- 5e4
max_partner_pool <- 4096
max_held_out_pairs <- 2e5
max_cell_times <- 200

# The C code is built for these.
shortlist_size <- 12L
n_cell_components <- 32L
