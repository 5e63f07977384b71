# The tuned constants of preparation. docs/benchmarks.md says how much each matters.

# Under "auto", narrower tables are targeted panels, in which every marker may truly shift. The
# widest such real sets have 184 proteins; fewer than 30 whole numbers are mostly scores or titres.
fewest_count_features <- 30L
fewest_wide_features <- 200L

# Down to these widths, a level still goes if it moves all features alike, as biology does not. The
# features' slopes on the level differ by 0.17 in two unnormalised real sets, and by 0.4 or more
# in all the others.
fewest_even_counts <- 10L
fewest_even_features <- 100L
most_slope_spread <- 0.3

# Among few counts, an uneven level is depth if it makes this share of the typical one's variance.
least_uneven_gain <- 0.25

# In a wide table, any level goes if that takes this share of variance from the typical feature, or
# if this share of the features lie higher in one class than in the rest.
least_level_gain <- 0.05
least_shared_shift <- 0.75
n_gain_features <- 400L

# The level is estimated from at most this many features, and a new sample's from this many.
level_pool_size <- 1000L
n_level_references <- 20L
n_rank_references <- 250L

# A reference feature is measured, and among counts above zero, in this share of the samples.
least_reference_presence <- 0.9

# Sparse counts take references until they hold this many counts in a typical sample.
least_reference_total <- 500

# No file holds a summary of fewer patients than this.
fewest_shared_patients <- 3L

# A value is wild if it lies this many standard deviations beyond all but a few of the others.
wild_distance <- 10

# A column of codes is a copy of the labels if it gives this share of them.
least_copy_agreement <- 0.95

# Sets of rows are replicates if their silhouette is this far beyond chance. Real replicates have
# 0.45, and 30 other real sets at most 0.29. Sets of one size are seldom biology, and need less.
least_tightness <- 0.35
least_equal_tightness <- 0.18

# Or if some are this many times nearer to each other than to any other row.
copy_gap <- 10

# Or if nearly every row is this many times more like its own set than like any other.
least_likeness_ratio <- 1.5

# More rows of one subject than this are cells or visits, not to be averaged unasked.
most_averaged_replicates <- 6L

# A count is too low to use if the classes' unequal depths move this share of its variance. At least
# this many features stay.
most_depth_share <- 0.1
fewest_deep_features <- 20L

# A feature is too near the limit of detection if the classes' unequal limits would hide this share
# of the samples' values.
most_hidden_share <- 0.02

# Added to the counts of references before their logs are taken.
reference_offset <- 0.25

# The least standard deviation of a feature's change in rank, from 0 to 1, between platforms; the
# same as a multiple of the typical feature's; and the fewest features to choose a panel among.
platform_rank_noise <- 0.1
rank_noise_per_spread <- 1.5
n_rank_candidates <- 20L
