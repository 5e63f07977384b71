# Selection flatters a panel, and pushes the estimated means of a small class furthest out. The
# held-out energies of inner folds show by how much.

calibrate_classes <- function(tested, study, selection) {
  fit_calibration(
    tested$raw, study$y[tested$rows], study$subject[tested$rows],
    subjects_per_class(selection$y, selection$subject), length(selection$panels[[1L]]$markers),
    tested$clinical %||% 0
  )
}

# The offsets were learnt for the chosen panel, and fewer markers lean less.
calibrated_scores <- function(energies, selection, panels) {
  share <- min(length(panels[[1L]]$markers) / length(selection$panels[[1L]]$markers), 1)
  offsets <- rep(share * selection$offsets %||% 0, each = nrow(energies))
  class_scores(energies + offsets, selection$temperature, NULL)
}

with_offsets <- function(selection, model) {
  if (is.null(selection$offsets)) {
    return(selection$panels)
  }
  lapply(selection$panels, offset_panel, selection$offsets, model)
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

# Terms by classes, each with a standard normal prior.
ridge_multinomial <- function(design, y, weight) {
  truth <- diag(nlevels(y))[y, , drop = FALSE]
  scores <- function(at) design %*% matrix(at, ncol(design))
  loss <- function(at) {
    excess <- scores(at)
    excess <- excess + row_minima(-excess)
    sum(weight * (log(rowSums(exp(excess))) - rowSums(excess * truth))) + sum(at^2) / 2
  }
  slope <- function(at) crossprod(design, weight * (class_probabilities(scores(at)) - truth)) + at
  start <- numeric(ncol(design) * nlevels(y))
  best <- stats::optim(start, loss, slope, method = "L-BFGS-B", control = list(maxit = 500L))
  matrix(best$par, ncol(design))
}
