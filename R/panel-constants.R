# The panel pipeline's limits and tuned values. Those of the classifier itself are in
# src/classify/constants.h, and docs/benchmarks.md shows how much each matters.

# Limits.
max_panel_size <- 16L
most_fitted_markers <- 2000L
# Panels are counted in doubles, which must stay exact.
max_panels <- 1e15

# The best markers by level, among which candidates are picked for what they add to each other.
pool_size <- 200L
# The most variable markers, among which rewired pairs are sought.
rewiring_markers <- 2000L
# On real data many pairs are rewired for dull reasons, such as batch, so few are taken.
max_rewired_pairs <- 3L
screen_fdr <- 0.05
# The panels of each size that a search hands on.
shortlist_length <- 100L

calibration_folds <- 5L
# An outer fold's calibration serves only its share of the estimate, so fewer folds will do.
nested_calibration_folds <- 3L
