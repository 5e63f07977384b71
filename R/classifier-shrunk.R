# The default classifier: a shrunk Gaussian network for each class.

shrunk_classifier <- function() {
  list(
    is_published = FALSE, has_probabilities = TRUE, takes_bias = FALSE,
    has_beta = TRUE, default_beta = 1, tunes_beta = FALSE, smallest_panel = 1L,
    label = "Shrunk networks",
    describe = function(beta) "shrunk networks",
    summary = paste(
      "Each class was modelled as a Gaussian network on logistic transforms of the markers, with",
      "its covariance shrunk towards the other classes'."
    ),
    caption = "The fit shrinks the networks towards each other.",
    selector = function(model) if (model$adaptive) shrunk_selector(model),
    fit = function(values, y, model, wired) {
      is_apart <- model$adaptive && stand_apart(values, y, model$beta, wired)
      if (is_apart) fit_in_two_blocks(values, y, model, wired) else fit_shrunk(values, y, model)
    },
    energies = function(fitted, values, model) {
      .Call(ffi_shrunk_energies, fitted, values, model$beta, engine())
    },
    offset = function(fitted, offsets) {
      replace(fitted, "log_det", list(fitted$log_det - 2 * offsets))
    },
    pool = pool_shrunk, coefficients = shrunk_coefficients, gaussian = shrunk_gaussian,
    to_record = identity, from_record = shrunk_from_record,
    search = function(job, part, threads) .Call(ffi_search_shrunk, job, part, engine(threads)),
    search_work = shrunk_search_work
  )
}

fit_shrunk <- function(values, y, model) {
  weights <- c(model$diagonal_weight, model$pooled_weight)
  .Call(ffi_fit_shrunk, values, y, model$beta, model$adaptive, weights, engine()) %||% abort(c(
    "The markers' covariance cannot be inverted.",
    i = "Look for values near the limits of double precision, and rescale those markers."
  ))
}

shrunk_gaussian <- function(panel) {
  fitted <- panel$fitted
  list(
    activate = function(values) {
      activate(values[, panel$markers, drop = FALSE], fitted$scaling, panel$beta)
    },
    mean = fitted$mean, precision = shrunk_precisions(fitted), constant = -fitted$log_det / 2
  )
}

# `scaling` has each marker's centre, and its scales below and above that.
activate <- function(values, scaling, beta) {
  .Call(ffi_activate, values, scaling, beta)
}

shrunk_precisions <- function(fitted) {
  p <- nrow(fitted$precision)
  lapply(seq_along(fitted$log_det), function(class) {
    fitted$precision[, (class - 1L) * p + seq_len(p), drop = FALSE]
  })
}

# Small differences between the classes' covariances seldom hold at another site. Large ones are
# what a panel of wiring or spread rests on, and stay.
pool_shrunk <- function(fitted) {
  invert <- function(matrix) chol2inv(chol(matrix))
  log_det <- function(matrix) 2 * sum(log(diag(chol(matrix))))
  own <- lapply(shrunk_precisions(fitted), invert)
  pooled <- Reduce(`+`, own) / length(own)
  before <- vapply(own, log_det, 0)
  offsets <- fitted$mean - rowMeans(fitted$mean)
  by_covariance <- log_det(pooled) - mean(before)
  by_mean <- sum(offsets * (invert(pooled) %*% offsets)) / length(own)
  share <- if (by_covariance > 0) by_covariance / (by_covariance + by_mean) else 0
  weight <- 1 / (1 + (share / half_pooled_share)^2)
  blended <- lapply(own, function(covariance) (1 - weight) * covariance + weight * pooled)
  fitted$precision[] <- unlist(lapply(blended, invert))
  fitted$log_det <- fitted$log_det + before - vapply(blended, log_det, 0)
  fitted
}

shrunk_coefficients <- function(panel, classes) {
  networks <- shrunk_gaussian(panel)
  lapply(stats::setNames(seq_along(classes), classes), function(class) {
    residual <- networks$precision[[class]] / diag(networks$precision[[class]])
    dimnames(residual) <- list(panel$markers, panel$markers)
    list(A = diag(nrow(residual)) - residual, B = (residual %*% networks$mean[, class])[, 1L])
  })
}

shrunk_from_record <- function(record, markers, classes) {
  p <- length(markers)
  n_classes <- length(classes)
  list(
    scaling = record_numbers(record, "scaling", c(3L, p)),
    mean = record_numbers(record, "mean", c(p, n_classes)),
    precision = record_numbers(record, "precision", c(p, p * n_classes)),
    log_det = record_numbers(record, "log_det", n_classes)
  )
}

shrunk_search_work <- function(job) {
  # Subjects of over 64 samples get no single-precision filter.
  replicates <- max(tabulate(job$groups))
  slowdown <- if (replicates > 64L) 20 else 1 + (replicates - 1) / 10
  2.5e-10 * (length(job$classes) + 8) * job$n_classes * slowdown * length(job$model$beta)
}

# Alignment pools the classes' covariances halfway if they give this share of the separation.
half_pooled_share <- 0.3

# Markers that owe more than this share of their separation to wiring are fitted apart.
block_wiring_share <- 0.75

# The shrinkage that other markers need would erase a few pairs' wiring. Pairs that also differ in
# level do better among the others.
stand_apart <- function(values, y, beta, wired) {
  any(wired) && !all(wired) &&
    .Call(ffi_wiring_share, values[, wired, drop = FALSE], y, beta, engine()) > block_wiring_share
}

# One network a class, with no edge between the markers `in_first` and the rest.
fit_in_two_blocks <- function(values, y, model, in_first) {
  p <- ncol(values)
  fitted <- list(
    scaling = matrix(0, 3L, p), mean = matrix(0, p, nlevels(y)),
    precision = matrix(0, p, p * nlevels(y)), log_det = 0
  )
  for (block in list(in_first, !in_first)) {
    part <- fit_shrunk(values[, block, drop = FALSE], y, model)
    fitted$scaling[, block] <- part$scaling
    fitted$mean[block, ] <- part$mean
    fitted$precision[block, rep(block, nlevels(y))] <- part$precision
    fitted$log_det <- fitted$log_det + part$log_det
  }
  fitted
}

shrunk_selector <- function(model) {
  list(
    moments = function(values, rows, pool, y, threads) {
      .Call(ffi_learn_moments, values, rows, pool, y, model$beta, engine(threads))
    },
    forward = function(moments, n_included, n, threads) {
      .Call(ffi_select_forward, moments, n_included, n, engine(threads))
    },
    overlaps = function(moments, partners, panels) {
      .Call(ffi_panel_overlaps, moments, partners, unlist(panels), lengths(panels), engine())
    }
  )
}
