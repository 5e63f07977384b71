# Selection flatters a panel. Inner folds redo it, and their held-out scores show by how much.

# The whole pipeline on `rows`: select_panels(), with what calibrates its scores. The published
# methods have no calibration.
train_panels <- function(study, rows, recipe, run, n_inner = calibration_folds,
                         prepared = prepare_for_panel(study, rows, recipe)) {
  if (!has_probabilities(recipe$model)) {
    return(select_panels(study, rows, recipe, run, prepared))
  }
  tests <- utils::head(inner_test_sets(study, rows), n_inner)
  shared <- if (can_share_steps(prepared$steps)) prepared
  shares_ranks <- !is.null(shared) && length(rows) >= fewest_to_share_ranks
  selection <- select_panels(study, rows, recipe, run, prepared, if (shares_ranks) tests)
  c(selection, learn_calibration(study, selection, tests, recipe, run, shared))
}

# The search needs two subjects of each class, so a fold that would leave fewer is not used.
inner_test_sets <- function(study, rows) {
  y <- study$y[rows]
  subject <- study$subject[rows]
  tests <- split(seq_along(y), assign_folds(y, fold_blocks(study)[rows], calibration_folds))
  unname(tests[vapply(tests, leaves_two_subjects, TRUE, y, subject)])
}

leaves_two_subjects <- function(test, y, subject) {
  length(test) < length(y) && min(subjects_per_class(y[-test], subject[-test])) >= 2L
}

# `prepared` is NULL, unless the inner folds share it.
learn_calibration <- function(study, selection, tests, recipe, run, prepared) {
  rows <- selection$rows
  splits <- lapply(seq_along(tests), function(fold) {
    test <- tests[[fold]]
    list(train = rows[-test], test = rows[test], pooled = selection$inner_pools[[fold]])
  })
  markers <- selection$panels[[1L]]$markers
  # The costliest screen has no bearing on a panel that took nothing from it.
  if (all(is.na(selection$partner[match(markers, colnames(selection$values))]))) {
    recipe$rewiring <- 0L
  }
  # Only the panel is wanted here, and without a search it holds none of the later candidates.
  if (is.numeric(recipe$size) && !chooses_by_search(recipe)) recipe$most_picked <- max(recipe$size)
  # What their parent did not need, inner folds do not look for. But they may keep a feature with
  # gaps that their parent left out.
  study$needed_steps <- c(names(selection$preparation), "gaps")
  held_out <- run_shards(
    "Calibrating", splits, list(study = study, recipe = recipe, prepared = prepared), inner_fold,
    run,
    random = is.function(recipe$candidates)
  )
  stacked <- function(field) do.call(rbind, lapply(held_out, `[[`, field))
  tested <- list(
    rows = unlist(lapply(splits, `[[`, "test")), raw = stacked("raw"),
    clinical = stacked("clinical")
  )
  outcome_of(study)$calibrate(tested, study, selection)
}

inner_fold <- function(split, data, threads, so_far) {
  selection <- select_panels(
    data$study, split$train, data$recipe, run_inside(threads), data$prepared,
    pooled = split$pooled
  )
  raw_of <- held_out_raw(data$study, selection, split$test, data$recipe$model)
  list(
    raw = raw_of(selection$panels),
    clinical = held_out_clinical(data$study, selection, split$test)
  )
}
