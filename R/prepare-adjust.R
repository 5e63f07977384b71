# The linear effect of batches and covariates; ?`regulanet-preparation` has the model. The step
# holds `levels`, `centre` (the training mean of each column of the design), `effect` (those columns
# by features), and the names of the `rare` covariates, whose effects would show a patient.
adjust_step <- function() {
  list(
    learn = function(study, rows, keep) {
      if (!is.null(study$covariates)) {
        learn_adjustment(study$values, rows, study$covariates, study$y, study$subject)
      }
    },
    apply = function(step, values, covariates) {
      design <- centred_design(step, covariates)
      prepare_columns(values, step$features, numeric(length(step$features)), design, step$effect)
    },
    subset = function(step, features) {
      step$effect <- step$effect[, match(features, step$features), drop = FALSE]
      replace(step, "features", list(features))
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
    restore = restore_adjustment,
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

# One column for each numeric covariate, and one for each level of the others. `levels` has an
# element for each covariate, which is empty for a numeric one.
design_matrix <- function(covariates, levels, rows = seq_len(nrow(covariates))) {
  blocks <- lapply(names(levels), function(title) {
    column <- covariates[[title]][rows]
    if (length(levels[[title]]) > 0L) {
      return(indicators(match_levels(column, levels[[title]], title), length(levels[[title]])))
    }
    numbers <- if (is.numeric(column)) as.double(column) else parse_numbers(as.character(column))
    if (anyNA(numbers)) abort("{.field {title}} must hold numbers, as it did in training.")
    numbers
  })
  matrix(unlist(blocks), length(rows))
}

indicators <- function(codes, n_levels) {
  outer(codes, seq_len(n_levels), "==") + 0
}

match_levels <- function(column, levels, title) {
  text <- as_text(column)
  codes <- match(text, levels)
  if (anyNA(codes)) {
    unseen <- unique(text[is.na(codes)])
    abort(c(
      "{.field {title}} has levels that training did not: {quote_some(unseen)}.",
      i = "Effects are known for {quote_some(levels)}. For a new batch or site, move the fit there
           with {.fn align_panel}."
    ))
  }
  codes
}

covariate_levels <- function(covariates) {
  lapply(covariates, function(column) {
    if (is.numeric(column)) character() else levels(column) %||% levels(as_labels(column))
  })
}

class_indicators <- function(y) {
  if (!is.null(y)) indicators(match(y, unique(y)), length(unique(y)))
}

centre_columns <- function(design, centre = colMeans(design)) {
  design - rep(centre, each = nrow(design))
}

check_separable <- function(covariates, y) {
  rows <- seq_len(nrow(covariates))
  rank_with <- function(titles, classes = NULL) {
    design <- design_matrix(covariates, covariate_levels(covariates[titles]), rows)
    qr(cbind(1, centre_columns(design), classes))$rank
  }
  hides_class <- function(titles) {
    rank_with(titles, class_indicators(y)) < rank_with(titles) + nlevels(y) - 1L
  }
  titles <- names(covariates)
  if (rank_with(titles) >= length(rows)) {
    abort(c(
      "{.arg adjust} has as many levels and covariates as there are samples.",
      i = "Nothing would be left after removing {quote_some(titles)}."
    ))
  }
  if (!is.null(y) && hides_class(titles)) {
    alone <- Filter(hides_class, titles)
    abort(c(
      "{quote_some(if (length(alone) > 0L) alone else titles)} in {.arg adjust} coincides with the
       classes.",
      x = "They are confounded: removing the batch or covariate would remove a class difference.",
      i = "No analysis can tell them apart without batches that hold several classes."
    ))
  }
}

# `values` are complete. Terms that the training rows cannot separate get no effect.
learn_adjustment <- function(values, rows, covariates, y, subject) {
  levels <- covariate_levels(covariates)
  design <- design_matrix(covariates, levels, rows)
  centre <- colMeans(design)
  effect <- matrix(0, ncol(design), ncol(values))
  decomposition <- qr(cbind(1, centre_columns(design, centre), class_indicators(y[rows])))
  kept <- seq_len(decomposition$rank)[-1L]
  term <- decomposition$pivot[kept] - 1L
  is_class <- term > ncol(design)
  if (!all(is_class)) {
    basis <- qr.Q(decomposition)[, kept, drop = FALSE]
    fit <- .Call(ffi_project_columns, values, rows, seq_len(ncol(values)), basis)
    if (any(is_class)) {
      n_units <- count_units(y, subject, rows)
      fit$products[is_class, !differs_by_class(fit, is_class, n_units)] <- 0
    }
    slopes <- backsolve(qr.R(decomposition)[kept, kept, drop = FALSE], fit$products)
    effect[term[!is_class], ] <- slopes[!is_class, ]
  }
  list(
    features = colnames(values), levels = levels, centre = centre, effect = effect,
    rare = rare_covariates(covariates, subject, rows)
  )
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

count_units <- function(y, subject, rows) {
  if (is.null(subject)) length(rows) else sum(!duplicated(cbind(subject, y)[rows, , drop = FALSE]))
}

# Protecting a class difference that is only noise would tie the error of the batch effect to it,
# and held-out samples would then be classified by their batch. Replicates count as one unit.
differs_by_class <- function(fit, is_class, n_units, fdr = 0.05) {
  df <- n_units - length(is_class) - 1L
  differs <- logical(length(fit$squares))
  if (df < 1L) {
    return(differs)
  }
  squares <- fit$products^2
  residual <- pmax(fit$squares - colSums(squares), 0)
  f <- (colSums(squares[is_class, , drop = FALSE]) / sum(is_class)) / (residual / df)
  hopeful <- which(f > stats::qf(1 - fdr, sum(is_class), df))
  p <- stats::pf(f[hopeful], sum(is_class), df, lower.tail = FALSE)
  differs[hopeful] <- stats::p.adjust(p, "BH", n = length(f)) <= fdr
  differs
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
