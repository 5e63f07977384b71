# Panels for classes beside their peers: mean balanced accuracy on held-out samples, in percent.
#
# For seeds 1 to 20, each method trains on a stratified share min(0.67, 60 / n) of a set and is
# tested on the rest. The Brier score, calibration slope and size are the default panel's.
# accuracy-methods.R has each method's settings, and accuracy-data.R the two simulations.
#
# In `prostate_singh` many genes rest on a floor whose value differs by class, which a forest reads
# and a Gaussian network cannot. A small study that is nearly separable has an erratic slope.

source("bench/accuracy-scores.R")
need_class_sets()

# The published methods get the unused studies, and the first seven of the design.
published_on <- c(unused_tables, plain_tables[1:7])

set_row <- function(name) {
  is_real <- name %in% names(class_sets)
  default <- predict_splits(name, "default")
  score <- function(methods, is_wanted = TRUE) {
    lapply(stats::setNames(nm = methods), function(method) {
      if (is_wanted) score_set(name, method) else NA_real_
    })
  }
  data.frame(
    set = name, study = study_of(name), group = if (is_real) group_of(name) else "simulated",
    default = 100 * mean_of(default, balanced_accuracy),
    score(c("ensemble", "all_50", names(peers))),
    score(c("linear", "nonlinear"), name %in% published_on),
    brier = mean_of(default, brier_score), slope = calibration_slope(default),
    size = mean_of(default, function(prediction) prediction$size)
  )
}

save_table(rows_for(set_row, c(names(class_sets), names(simulations))), "classes")
print_summary("classes", "wide")
