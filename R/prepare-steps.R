# Only steps change values. A learnt preparation is a named list of steps, applied in turn. A step
# is plain data, and its `features` are the columns that it gives. Its name finds it in
# step_kinds():
#   uses                             the analyses that it serves: see as_study()
#   learn(study, rows, keep)         the step, from `rows` alone, or NULL if it is not needed;
#                                    `study$values` is what the steps before it, `study$learnt`,
#                                    made of `study$given`
#   apply(step, values, covariates)  a matrix of `features`, each row from that row alone
#   describe(step)                   a sentence for a methods paragraph
# and, where it needs them:
#   subset(step, features)           the step for fewer features, if more than `features` changes
#   note(step, study)                what the user is told
#   is_shared(step)                  TRUE if inner folds may take it over from their parent
#   inputs(step)                     the features that it reads, if more than it gives
#   covariates(step)                 the sample columns that it reads
#   record(step), restore(record)    its form in a panel file, if not the step as it is
#   write_out(step)                  its `text` and `table` of constants, for a reader to compute
#   private(step)                    why the step may not be shared, or NULL
step_kinds <- built_once(function() {
  list(
    thin = thin_step(),
    normalise = normalise_step(),
    ct = ct_step(),
    cohort = cohort_step(),
    align = align_step(),
    residuals = residuals_step(),
    depth = depth_step(),
    adjust = adjust_step(),
    batch = batch_step(),
    gaps = gaps_step(),
    clinical = clinical_step()
  )
})

marker_uses <- c("panel", "screen")
# These analyses show values in their own units, and need no zero to stay one.
unit_uses <- c(marker_uses, "plot")
# "test" is the test of a comparison.
network_uses <- c("network", "comparison", "test")

steps_for <- function(use) {
  Filter(function(kind) use %in% kind$uses, step_kinds())
}

# The `steps` that `rows` of a study teach, and the `values` that they make of all its samples.
# `keep` names features that no step may leave out. Clean data need no step, and are not copied.
prepare_study <- function(study, rows = NULL, keep = NULL, use = study$use, threads = 1L) {
  rows <- row_numbers(rows, study$values)
  covariates <- sample_frame(study)
  values <- study_inputs(study)
  study[c("use", "threads", "given", "learnt")] <- list(use, threads, values, list())
  kinds <- steps_for(use)
  for (name in intersect(names(kinds), study$needed_steps %||% names(kinds))) {
    step <- kinds[[name]]$learn(study, rows, keep)
    if (is.null(step)) next
    study$learnt[[name]] <- step
    values <- study$values <- kinds[[name]]$apply(step, values, covariates)
  }
  list(steps = study$learnt, values = study$values)
}

# As prepare_study() of all rows, with the `notes` of the study and the steps, told in one message.
prepare_and_tell <- function(study, keep = NULL, threads = 1L) {
  prepared <- prepare_study(study, keep = keep, threads = threads)
  prepared$notes <- c(study$notes, ask_steps(prepared$steps, "note", study))
  report_notes(prepared$notes[!prepared$notes %in% study$told])
  prepared
}

can_share_steps <- function(steps) {
  is_shared <- function(step, kind) !is.null(kind$is_shared) && kind$is_shared(step)
  all(unlist(Map(is_shared, steps, step_kinds()[names(steps)])))
}

# A step that only leaves out the features that `find(study, rows)` names, for this reason.
leaving_step <- function(find, why, description) {
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) {
      left_out <- setdiff(find(study, rows), keep)
      if (length(left_out) > 0L) {
        list(features = setdiff(colnames(study$values), left_out), left_out = left_out)
      }
    },
    apply = function(step, values, covariates) take_columns(values, step$features),
    subset = function(step, features) list(features = features),
    note = function(step, study) note_names(why, step$left_out),
    describe = function(step) description
  )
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

scaling_steps <- c("normalise", "ct", "cohort", "align")

finish_steps <- function(steps, normalised, covariates = NULL) {
  apply_steps(steps[!names(steps) %in% scaling_steps], normalised, covariates)
}

# A study's samples as the model saw them.
replay_steps <- function(steps, study) {
  apply_steps(steps, study_inputs(study), sample_frame(study))
}

# The steps that give just these markers. They always have one for gaps, which new samples may have.
subset_steps <- function(prepared, markers, study, rows) {
  steps <- prepared$steps
  absent <- setdiff(markers, colnames(prepared$values))
  if (length(absent) > 0L) abort("Missing in most samples of every class: {quote_some(absent)}.")
  subset <- function(step, kind) {
    if (!is.null(kind$subset)) step <- kind$subset(step, markers)
    replace(step, "features", list(markers))
  }
  steps <- Map(subset, steps, step_kinds()[names(steps)])
  if (is.null(steps$gaps)) {
    before <- steps[names(steps) != "clinical"]
    given <- take_columns(study_inputs(study), union(markers, ask_steps(before, "inputs")))
    values <- apply_steps(before, given, sample_frame(study), rows)
    gaps <- list(gaps = learn_gaps(values, study$y[rows], are_non_detects = !is.null(steps$ct)))
    steps <- append(steps, gaps, after = length(before))
  }
  steps
}

# What the steps' functions called `field` return, together.
ask_steps <- function(steps, field, ...) {
  answer <- function(step, kind) if (!is.null(kind[[field]])) kind[[field]](step, ...)
  as.character(unique(unlist(Map(answer, steps, step_kinds()[names(steps)]), use.names = FALSE)))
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
