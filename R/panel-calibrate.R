# Selection flatters a panel, and pushes the estimated means of a small class furthest out. Inner
# folds redo the selection, and their held-out energies show by how much.

# The whole pipeline on `rows`: select_panels(), with the `temperature` and the `offsets` of each
# class's energy. The published methods have neither.
train_panels <- function(study, rows, recipe, run, n_inner = calibration_folds,
                         prepared = prepare_study(study, rows, recipe$include)) {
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
  # What their parent did not need, inner folds do not look for.
  study$needed_steps <- names(selection$preparation)
  held_out <- run_shards(
    "Calibrating", splits, list(study = study, recipe = recipe, prepared = prepared), inner_fold,
    run,
    random = is.function(recipe$candidates)
  )
  stacked <- function(field) do.call(rbind, lapply(held_out, `[[`, field))
  tested <- unlist(lapply(splits, `[[`, "test"))
  fit_calibration(
    stacked("energies"), study$y[tested], study$subject[tested],
    subjects_per_class(selection$y, selection$subject), length(markers),
    stacked("clinical") %||% 0
  )
}

inner_fold <- function(split, data, threads, so_far) {
  selection <- select_panels(
    data$study, split$train, data$recipe, run_inside(threads), data$prepared,
    pooled = split$pooled
  )
  energies_of <- held_out_energies(data$study, selection, split$test, data$recipe$model)
  list(
    energies = energies_of(selection$panels),
    clinical = held_out_clinical(data$study, selection, split$test)
  )
}

# A function of fitted panels, which gives the energies of the rows `test` as predict() would.
held_out_energies <- function(study, selection, test, model) {
  values <- selection$values[test, , drop = FALSE]
  has_gaps <- !is.null(selection$preparation$gaps)
  unknown <- if (has_gaps) is.na(study$values[test, colnames(values), drop = FALSE]) else FALSE
  if (any(unknown)) unknown[, colnames(values) %in% filled_low(selection$preparation)] <- FALSE
  function(panels) known_energies(panels, values, unknown & has_probabilities(model), model)
}

# The scores of the rows `test` from the clinical columns alone, or NULL.
held_out_clinical <- function(study, selection, test) {
  if (!is.null(study$clinical)) {
    clinical_scores(selection$preparation, frame_rows(study$clinical, test))
  }
}

# The `temperature` and `offsets` for which exp(baseline - (energies + offsets) / temperature)
# predicts `y` best, with each class weighing the same. `class_sizes` counts the training subjects.
# The priors expect little of a small study, and offsets only of unequal classes.
fit_calibration <- function(energies, y, subject, class_sizes, n_markers, baseline = 0) {
  unit <- sqrt(n_markers)
  size <- balanced_size(class_sizes)
  usual_slope <- calibration_slope / (1 + (calibration_half_size / size)^3)
  if (length(y) == 0L) {
    return(list(temperature = unit / usual_slope, offsets = 0 * class_sizes))
  }
  offset_scale <- calibration_offset_scale * min(stats::sd(log(class_sizes)), 1) / sqrt(size)
  fitted <- fit_slope_and_intercepts(
    -energies / unit, y, class_weights(y, subject), usual_slope, offset_scale, baseline
  )
  temperature <- unit / fitted$slope
  list(temperature = temperature, offsets = -temperature * fitted$intercepts)
}

# A multinomial regression of `y` on baseline + slope * scores + intercepts, by damped Newton steps.
# The slope has a gamma prior with its mode at `usual`, the intercepts a normal one of sd `scale`.
fit_slope_and_intercepts <- function(scores, y, weight, usual, scale, baseline = 0) {
  truth <- diag(nlevels(y))[y, , drop = FALSE]
  scores <- scores - rowSums(scores * truth)
  slope <- usual
  standard <- numeric(nlevels(y))
  for (iteration in seq_len(100L)) {
    intercepts <- rep(scale * standard, each = length(y))
    chance <- class_probabilities(baseline + slope * scores + intercepts)
    expected <- rowSums(chance * scores)
    pull <- weight * chance * (scores - expected)
    gradient <- c(
      sum(weight * expected) + calibration_prior_weight * (1 / usual - 1 / slope),
      scale * colSums(weight * (chance - truth)) + standard
    )
    curvature <- diag(c(
      sum(pull * (scores - expected)) + calibration_prior_weight / slope^2,
      scale^2 * colSums(weight * chance) + 1
    ))
    curvature[-1L, -1L] <- curvature[-1L, -1L] - scale^2 * crossprod(chance, weight * chance)
    curvature[1L, -1L] <- curvature[-1L, 1L] <- scale * colSums(pull)
    step <- solve(curvature, gradient, tol = 0)
    distance <- sqrt(abs(sum(step * gradient)))
    step <- step / max(1, distance, step[[1L]] / (0.7 * slope))
    slope <- slope - step[[1L]]
    standard <- standard - step[-1L]
    if (distance < 1e-3) break
  }
  list(slope = slope, intercepts = scale * standard)
}

# Each class's log odds up to a constant; the published methods have only their energies.
class_scores <- function(energies, temperature, prior) {
  scores <- -energies / (temperature %||% 1)
  if (is.null(prior)) scores else scores + rep(log(unname(prior)), each = nrow(scores))
}

best_class <- function(scores) {
  # For one patient, max.col() spends far longer on its arguments than on the scores.
  if (nrow(scores) == 1L && !anyNA(scores)) {
    return(which.max(c(scores)))
  }
  max.col(scores, "first")
}
