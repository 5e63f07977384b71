# A learnt preparation is a named list of steps, applied in turn. A step is plain data, and its
# `features` are the columns that it gives. Its name finds its functions in step_kinds():
#   learn(study, rows, keep)         the step, from `rows` alone, or NULL if it has nothing to do;
#                                    `study$values` is what the steps before it, `study$learnt`,
#                                    made of `study$given`
#   apply(step, values, covariates)  a matrix of `features`, each row from that row alone
#   subset(step, features)           the step for fewer features
#   describe(step)                   a sentence for a methods paragraph
# and, where it needs them:
#   inputs(step)                     the features that it reads, if more than it gives
#   covariates(step)                 the sample columns that it reads
#   record(step), restore(record)    its form in a panel file, if not the step as it is
#   private(step)                    why the step may not be shared, or NULL
step_kinds <- function() {
  list(
    normalise = normalise_step(),
    cohort = cohort_step(),
    align = align_step(),
    residuals = residuals_step(),
    depth = depth_step(),
    gaps = gaps_step(),
    adjust = adjust_step(),
    clinical = clinical_step()
  )
}

# A classifier takes every step but the networks' own.
classifier_steps <- function() {
  setdiff(names(step_kinds()), "residuals")
}

# The `steps` that `rows` of a study teach, and the `values` that they make of all its samples.
# `keep` names features that no step may leave out. Clean data need no step, and are not copied.
prepare_study <- function(study, rows = NULL, keep = NULL, kinds = classifier_steps()) {
  if (!(study$needs_preparing %||% needs_preparing(study))) {
    return(list(steps = NULL, values = study$values))
  }
  run_steps(study, rows, keep, kinds)
}

needs_preparing <- function(study) {
  !is.null(study$normalisation) || !is.null(sample_frame(study)) || anyNA(study$values) ||
    isTRUE(study$has_unequal_limits)
}

# As prepare_study(), but always with a step for gaps, since new samples may have some.
learn_steps <- function(study, rows = NULL, keep = NULL) {
  run_steps(study, rows, keep, classifier_steps())$steps
}

run_steps <- function(study, rows, keep, kinds) {
  rows <- row_numbers(rows, study$values)
  covariates <- sample_frame(study)
  table <- step_kinds()
  study$learnt <- list()
  values <- study$given <- study_inputs(study)
  for (name in kinds) {
    step <- table[[name]]$learn(study, rows, keep)
    if (is.null(step)) next
    study$learnt[[name]] <- step
    values <- study$values <- table[[name]]$apply(step, values, covariates)
  }
  list(steps = study$learnt, values = study$values)
}

# For an analysis of just these samples. No new sample will come with only a few reference
# features, so the normalisation may use them all.
prepared_values <- function(study, keep = NULL, kinds = classifier_steps()) {
  if (!is.null(study$normalisation)) study$normalisation$n_references <- Inf
  prepare_study(study, NULL, keep, kinds)$values
}

apply_steps <- function(steps, values, covariates = NULL, rows = NULL) {
  if (!is.null(rows)) {
    values <- values[rows, , drop = FALSE]
    if (!is.null(covariates)) covariates <- frame_rows(covariates, rows)
  }
  table <- step_kinds()
  for (name in names(steps)) values <- table[[name]]$apply(steps[[name]], values, covariates)
  values
}

# apply_steps() in two halves, for those who check or move samples in between. The first leaves
# gaps as they are.
normalised_values <- function(steps, values, covariates = NULL) {
  scaled <- apply_steps(steps[names(steps) %in% scaling_steps], values, covariates)
  take_columns(scaled, step_markers(steps))
}

scaling_steps <- c("normalise", "cohort", "align")

finish_steps <- function(steps, normalised, covariates = NULL) {
  apply_steps(steps[!names(steps) %in% scaling_steps], normalised, covariates)
}

# A study's samples as the model saw them.
replay_steps <- function(steps, study) {
  apply_steps(steps, study_inputs(study), sample_frame(study))
}

# Any `markers` of a fit's study as its model saw them, or would have, with their gaps left open.
fit_levels <- function(fit, markers) {
  study <- fit$study
  levels <- prepare_study(study, keep = markers)$values[, markers, drop = FALSE]
  replace(levels, is.na(study$values[, markers, drop = FALSE]), NA)
}

# The steps that give just these markers.
subset_steps <- function(steps, markers) {
  absent <- setdiff(markers, step_markers(steps))
  if (length(absent) > 0L) abort("Missing in most samples of every class: {quote_some(absent)}.")
  Map(function(step, kind) kind$subset(step, markers), steps, step_kinds()[names(steps)])
}

# What the steps' functions called `field` return, together.
ask_steps <- function(steps, field) {
  ask <- function(step, kind) if (!is.null(kind[[field]])) kind[[field]](step)
  as.character(unique(unlist(Map(ask, steps, step_kinds()[names(steps)]), use.names = FALSE)))
}

step_markers <- function(steps) {
  steps[[length(steps)]]$features
}

# The features that new samples must have, the markers first.
step_inputs <- function(steps) {
  union(step_markers(steps), ask_steps(steps, "inputs"))
}

step_references <- function(steps) {
  setdiff(step_inputs(steps), step_markers(steps))
}

# The sample columns that new samples must have.
step_covariates <- function(steps) {
  ask_steps(steps, "covariates")
}

describe_steps <- function(steps) {
  ask_steps(steps, "describe")
}

# Summaries of the normalised training values, with a column for each marker.
step_ranges <- function(steps) {
  `colnames<-`(steps$gaps$scale, steps$gaps$features)
}

row_numbers <- function(rows, values) {
  all_rows <- seq_len(nrow(values))
  if (is.null(rows)) all_rows else all_rows[rows]
}

column_numbers <- function(values, features) {
  given <- colnames(values)
  if (identical(given, features)) seq_along(features) else match(features, given)
}

take_columns <- function(values, features) {
  if (identical(colnames(values), features)) values else values[, features, drop = FALSE]
}
