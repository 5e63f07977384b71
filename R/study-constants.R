# The constants by which a study is read.

# Tuned: bench/results/constants.csv has each at a lower and a higher value ----

# A level is loading if the features' slopes on it differ by less than this.
most_slope_spread <- 0.3
# Or, in a wide table, if it makes this share of the typical feature's variance.
least_level_gain <- 1 / 3
# It may be loading too if this share of the features lie on one side in a class.
least_shared_shift <- 0.9
# A result stands or falls with a level that is worth this much accuracy.
most_level_worth <- 0.15

# Added to the counts of references before their logs are taken.
reference_offset <- 0.25

# Groups within classes are subjects if they hold this share of the variance, or widen a test's
# variance this many times. Batches cross the classes as pairs do, so those need more.
least_nested_share <- 0.1
least_design_effect <- 2
least_crossing_share <- 0.25

# Limits and conventions, which no benchmark chose ----

# Fewer features have no overall level to speak of. From `fewest_wide_features`, a table is no
# targeted panel, in which every marker may truly shift. No such panel has `fewest_raw_features`, so
# that many whole numbers are counts, and that many amounts have a loading.
fewest_level_features <- 10L
fewest_wide_features <- 100L
fewest_raw_features <- 300L

# To save time, scale, level and groups are judged on this many features, and the first two on this
# many rows.
n_judged_features <- 400L
n_judged_rows <- 1000L
# All pairs of more rows than this take minutes to compare.
most_compared_rows <- 50000L

# The p-value below which values count as evidence of a level, a grouping or an empty sample. It is
# strict because every table is tested, unasked.
evidence_level <- 0.001

# More rows of one subject than this are cells or visits, not to be averaged unasked.
most_averaged_replicates <- 6L
# Larger groups are seldom one subject's, unless their column says so or they keep to one class.
most_unnamed_replicates <- 30L
# More columns of whole numbers than this are measurements.
most_id_columns <- 20L
