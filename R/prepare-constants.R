# The constants of preparation.

# Tuned: bench/results/constants.csv has each at a lower and a higher value ----

# The features from which a new sample's level is estimated, and those that it is ranked among.
n_level_references <- 5L
n_rank_references <- 250L
# A reference feature is measured, and among counts above zero, in this share of the samples.
least_reference_presence <- 0.9
# Sparse counts take references until they hold this many counts in a typical sample.
least_reference_total <- 500

# A count is too low to use if the classes' unequal depths move this share of its variance.
most_depth_share <- 0.1
# A feature is too near the limit of detection if the classes' unequal limits would hide this share
# of the samples' values.
most_hidden_share <- 0.02
# The p-value, in any of three tests, below which a feature is taken still to follow a batch.
batch_spread_level <- 0.02

# The least standard deviation of a feature's change in rank, from 0 to 1, between platforms; the
# same as a multiple of the typical feature's; and the fewest features to choose a panel among.
platform_rank_noise <- 0.1
rank_noise_per_spread <- 1.5
n_rank_candidates <- 20L

# The prior sd of a class's log odds, for a category or one sd of a clinical number.
clinical_prior_sd <- 1
# The samples at which a feature's own scale in a cohort counts as much as the cohort's usual one.
cohort_scale_weight <- 30

# Limits and conventions, which no benchmark chose ----

# To save time, the level is estimated from at most this many features.
level_pool_size <- 1000L
# No file holds a summary of fewer patients than this: each of two could work out the other.
fewest_shared_patients <- 3L
# No step leaves fewer than a quarter of the features, held between a panel and its candidates.
fewest_left <- c(6L, 20L)
