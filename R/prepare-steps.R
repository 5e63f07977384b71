# All that the rest of the package knows of a learnt preparation.

# Learns from `rows` of a study alone. `keep` names features to keep however many gaps they have.
learn_steps <- function(study, rows = NULL, keep = NULL) {
  learn_preparation(study$values, study$y, study$covariates, rows, study$subject, keep)
}

apply_steps <- function(steps, values, covariates = NULL, rows = NULL) {
  apply_preparation(steps, values, covariates, rows)
}

# The steps that give just these markers.
subset_steps <- function(steps, markers) {
  subset_preparation(steps, markers)
}

# The features that new samples must have.
step_inputs <- function(steps) {
  steps$features
}

# The sample columns that new samples must have.
step_covariates <- function(steps) {
  as.character(names(steps$adjustment$levels))
}

# Summaries of the training values as they were given, with a column for each input.
step_ranges <- function(steps) {
  `colnames<-`(steps$scale, steps$features)
}
