# The linear effect of batches and covariates; ?`regulanet-preparation` has the model. The step
# holds `levels`, `centre` (the training mean of each column of the design), `effect` (those columns
# by features), the names of the `rare` covariates, whose effects would show a patient, and whether
# each feature's class difference was `protected`. Gaps stay open.
adjust_step <- function() {
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) {
      if (!is.null(study$covariates)) {
        learn_adjustment(study$values, rows, study$covariates, study$y, study$subject)
      }
    },
    apply = function(step, values, covariates) {
      design <- centred_design(step, covariates)
      open <- rep(NA_real_, length(step$features))
      prepare_columns(values, step$features, open, design, step$effect)
    },
    subset = function(step, features) {
      step$effect <- step$effect[, match(features, step$features), drop = FALSE]
      step[names(step) != "protected"]
    },
    covariates = function(step) names(step$levels),
    describe = function(step) {
      paste0("The linear effects of ", toString(names(step$levels)), " were removed.")
    },
    record = function(step) {
      list(
        markers = step$features, covariates = names(step$levels), levels = unname(step$levels),
        centre = step$centre, effect = step$effect
      )
    },
    restore = restore_adjustment, write_out = write_out_adjustment,
    private = function(step) {
      note_names("These columns of `adjust` single out a patient or two", step$rare)
    }
  )
}

restore_adjustment <- function(record) {
  features <- record_names(record$markers, "markers")
  levels <- lapply(record$levels, function(levels) as.character(unlist(levels)))
  names(levels) <- record_names(record$covariates, "covariates")
  n_terms <- length(term_owners(levels))
  list(
    features = features, levels = levels, centre = record_numbers(record, "centre", n_terms),
    effect = record_numbers(record, "effect", c(n_terms, length(features))), rare = character()
  )
}

# The covariate that each column of the design belongs to.
term_owners <- function(levels) {
  rep(seq_along(levels), pmax(lengths(levels), 1L))
}

step_levels <- function(steps) {
  steps$adjust$levels
}

# The steps with these covariates taken to be average, so that samples no longer need them.
drop_covariates <- function(steps, titles) {
  step <- steps$adjust
  kept <- !names(step$levels) %in% titles
  terms <- kept[term_owners(step$levels)]
  steps$adjust <- if (any(kept)) {
    list(
      features = step$features, levels = step$levels[kept], centre = step$centre[terms],
      effect = step$effect[terms, , drop = FALSE], rare = setdiff(step$rare, titles)
    )
  }
  steps
}

# Terms that the training rows cannot separate get no effect. Protecting a class difference that is
# only noise would tie the error of the batch effect to it, and held-out samples would then be
# classified by their batch.
learn_adjustment <- function(values, rows, covariates, y, subject) {
  levels <- covariate_levels(covariates)
  design <- design_matrix(covariates, levels, rows)
  centre <- colMeans(design)
  design <- centre_columns(design, centre)
  fit <- class_fit(without_outliers(values, rows, design, y), design, y[rows])
  protected <- differs_by_class(fit, count_units(y, subject, rows))
  products <- fit$with
  products[, !protected] <- rbind(fit$without, matrix(0, fit$df[[2L]], ncol(values)))[, !protected]
  effect <- matrix(0, ncol(design), ncol(values))
  own <- seq_len(fit$df[[1L]] - 1L)
  if (length(own) > 0L) {
    terms <- seq_len(nrow(products)) + 1L
    slopes <- backsolve(qr.R(fit$decomposition)[terms, terms, drop = FALSE], products)
    effect[fit$decomposition$pivot[own + 1L] - 1L, ] <- slopes[own, ]
  }
  list(
    features = colnames(values), levels = levels, centre = centre, effect = effect,
    rare = rare_covariates(covariates, subject, rows), protected = protected
  )
}

# The `rows`, for fitting. A far value may be a small batch's, so only its residual is fenced in.
without_outliers <- function(values, rows, design, y) {
  far <- outlying_columns(values, rows)
  values <- values[rows, , drop = FALSE]
  if (length(far) > 0L) {
    basis <- design_basis(cbind(design, class_indicators(y[rows])), length(rows))
    residuals <- .Call(ffi_huber_residuals, values[, far, drop = FALSE], basis, engine())
    values[, far] <- values[, far] - residuals + within_fences(residuals)
  }
  values
}

# A number that is the same for all but a few patients singles them out, as a small level does.
rare_covariates <- function(covariates, subject, rows = seq_len(nrow(covariates))) {
  patients <- if (is.null(subject)) rows else as.double(subject)[rows]
  fewest <- vapply(covariates, FUN.VALUE = 1L, function(column) {
    groups <- match(column[rows], unique(column[rows]))
    if (is.numeric(column)) {
      return(length(unique(patients[groups != which.max(tabulate(groups))])))
    }
    min(tabulate(groups[!duplicated(groups + max(groups) * patients)]))
  })
  titles <- names(covariates)
  titles[fewest %in% seq_len(fewest_shared_patients - 1L) | names_subject(titles)]
}

centred_design <- function(adjustment, covariates) {
  levels <- adjustment$levels
  absent <- setdiff(names(levels), names(covariates))
  if (length(absent) > 0L) abort("The samples need the covariates {quote_some(absent)}.")
  design <- design_matrix(covariates, levels)
  centred <- centre_columns(design, adjustment$centre)
  # A level that a training fold lacked is taken to be average.
  owner <- term_owners(levels)
  for (term in which(adjustment$centre == 0 & lengths(levels)[owner] > 0L)) {
    centred[design[, term] == 1, owner == owner[[term]]] <- 0
  }
  centred
}
