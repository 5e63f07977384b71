# The constants of the panel pipeline. Those of the classifier are in src/classify/constants.h.

# Tuned: bench/results/constants.csv has each at a lower and a higher value ----

# The best markers by level, among which candidates are picked for what they add to each other.
pool_size <- 200L
# On real data many pairs are rewired for dull reasons, such as batch, so few are taken.
max_rewired_pairs <- 3L
max_spread_markers <- 6L
# The evidence is sparse if a marker passes Bonferroni's bound at this level, and no more of the
# others pass by themselves than this quantile of noise.
sure_level <- 0.003
noise_quantile <- 0.98
# Where the evidence is sparse, about this many markers of noise may pass for adding to the panel.
# Leaving out a true marker costs more than taking a false one.
chance_additions <- 0.25

# Before the inner folds are seen, a large study's log odds are expected to be this multiple of its
# energies over the root of the panel's size; those of a study of `calibration_half_size`, half of
# that. They trade the Brier score on real data against that on noise.
calibration_slope <- 1.4
calibration_half_size <- 27
calibration_prior_weight <- 6
# The prior sd of very unequal classes' offsets in log odds, times the root of the study's size.
# Inner folds overstate the lean, and on noise this takes the share of it that evens out the calls.
calibration_offset_scale <- 2.3

# A sample that is given to another class with more than this mean probability may be mislabelled.
# It is no higher because a swap's partner, among the training samples, lowers the confidence.
confident_probability <- 0.75

# For a number or a time, the markers' correlations get a ridge of 1 up to this many subjects, and
# less in proportion beyond. A time's node is smoothed with a ridge of `time_smoothing` times the
# pooled markers over the subjects.
full_ridge_subjects <- 100
time_smoothing <- 10
# Before the inner folds are seen, the outcome is expected to move by this much for one standard
# deviation of the score: in its own standard deviations, or in log hazard.
usual_node_slope <- 0.4

# Cohorts are taken to agree on a marker up to this quantile of their chi-square.
cohort_agreement <- 0.99

# Limits and conventions, which no benchmark chose ----

# Few enough for an assay that a clinic can run, and the most that the search is built for.
usual_panel_size <- 6L
max_panel_size <- 16L
# Panels are counted in doubles, which must stay exact.
max_panels <- 1e15

# These bound time: the markers of one network, the most variable ones among which rewired pairs are
# sought, the panels of each size that a search hands on, and the steps of a baseline hazard.
most_fitted_markers <- 2000L
rewiring_markers <- 2000L
shortlist_length <- 100L
alternatives_searched <- 500L
most_hazard_knots <- 50L

# The customary false discovery rate, and number of folds.
screen_fdr <- 0.05
calibration_folds <- 5L
# An outer fold's calibration serves only its share of the estimate, so fewer folds will do.
nested_calibration_folds <- 3L
# From this many samples, inner folds save time by screening on their parent's ranks, which use no
# label. Among fewer, that would favour markers on which the held-out samples lie in the middle.
fewest_to_share_ranks <- 40L

# Assays of one gene are repeats if their ranks share half of their variance.
repeat_correlation <- 0.7
# More whole numbers in a row than this are a scale, not codes for classes.
most_class_codes <- 10L
