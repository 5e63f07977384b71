# What the two published classifiers share. `values` is a complete double matrix.

# `transform_work` is the share of a shard that it takes to form one input of a regression.
published_classifier <- function(transform_work) {
  list(
    is_published = TRUE, has_probabilities = FALSE, takes_bias = TRUE,
    tunes_beta = TRUE, smallest_panel = 2L, caption = NULL,
    selector = function(model) NULL, fit = fit_published, energies = published_energies,
    coefficients = function(panel, classes) lapply(panel$fitted, `[`, c("A", "B")),
    gaussian = function(panel) NULL,
    to_record = unname, from_record = published_from_record,
    search = function(job, part, threads) .Call(ffi_search_published, job, part, engine(threads)),
    search_work = function(job) published_search_work(job, transform_work)
  )
}

# The C code takes a beta of 0 for the linear method, which has none.
published_beta <- function(model) {
  replace(model$beta, is.na(model$beta), 0)
}

# For each class, `A` (`A[i, j]` is the effect of marker j on marker i), `B`, and the `centre` and
# `scale` of its z-scores: 0 and 1 for the linear method, and a scale of 0 for a constant marker.
fit_published <- function(values, y, model, wired = FALSE) {
  markers <- colnames(values)
  size <- ncol(values)
  lapply(split(seq_along(y), y), function(rows) {
    fit <- .Call(ffi_fit_published, values, rows, published_beta(model), model$bias, engine())
    list(
      A = matrix(fit$coefficients[, seq_len(size)], size, dimnames = list(markers, markers)),
      B = stats::setNames(fit$coefficients[, size + 1L], markers),
      centre = stats::setNames(fit$centre, markers),
      scale = stats::setNames(fit$scale, markers)
    )
  })
}

# Samples by classes. The columns of `values` are the networks' markers, in their order.
published_energies <- function(networks, values, model) {
  settings <- engine()
  energies <- vapply(networks, function(network) {
    .Call(
      ffi_published_energies, values, c(network$A, network$B, use.names = FALSE), network$centre,
      network$scale, published_beta(model), settings
    )
  }, numeric(nrow(values)))
  matrix(
    energies, nrow(values), length(networks),
    dimnames = list(rownames(values), names(networks))
  )
}

# The leave-one-out `score` and `accuracy` of the panel of all columns, however many, at the best
# `beta`: the first of any that tie.
refit_published_panel <- function(values, y, subject, model, threads) {
  groups <- subject_codes(y, subject)
  rows <- order(groups)
  scores <- .Call(
    ffi_refit_published, values[rows, , drop = FALSE], as.integer(y)[rows], nlevels(y),
    groups[rows], published_beta(model), model$bias, engine(threads)
  )
  best <- which.min(scores)
  list(score = scores[[best]], accuracy = 1 - scores[[best]], beta = model$beta[[best]])
}

published_from_record <- function(record, markers, classes) {
  p <- length(markers)
  lapply(stats::setNames(seq_along(classes), classes), function(class) {
    by_marker <- function(field) stats::setNames(record_numbers(record[[class]], field, p), markers)
    list(
      A = `dimnames<-`(record_numbers(record[[class]], "A", c(p, p)), list(markers, markers)),
      B = by_marker("B"), centre = by_marker("centre"), scale = by_marker("scale")
    )
  })
}

published_search_work <- function(job, transform_work) {
  n_samples <- length(job$classes)
  n_betas <- length(job$model$beta)
  lanes <- (n_samples + 8) * job$n_classes
  # With many samples, panels differ little and are abandoned late.
  lateness <- min(1 + lanes / 2000, 2)
  work <- 4e-11 * lanes * (max(job$size) + 3)^1.5 * lateness
  if (!.Call(ffi_published_tables_fit, n_samples, job$n_classes, job$n_markers, n_betas)) {
    # Each panel's inputs are then formed anew, for every left-out sample.
    work <- work + n_samples^2 * transform_work
  }
  work * n_betas
}
