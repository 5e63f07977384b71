# The screen of cells from several subjects. Shuffling three subjects a class cannot give a p-value
# below 0.1, so their means are tested by regression: each is a mean of many cells, and near normal.

subject_table <- function(values, study) {
  units <- subject_units(study$subject, study$y)
  leads <- which(!duplicated(units))
  sizes <- tabulate(units)
  means <- means_by_class(values, units)
  of_units <- Filter(function(column) is_within(column, units), study$covariates)
  covariates <- if (length(of_units) > 0L) frame_rows(of_units, leads)
  known <- covariate_design(list(covariates = covariates))
  known <- cbind(pairing_terms(study$subject[leads]), known)
  classes <- indicators(as.integer(study$y[leads]), nlevels(study$y))
  within <- (colSums(values^2) - colSums(sizes * means^2)) / (length(units) - length(leads))
  root <- sqrt(mean_weights(means, sizes, within, cbind(known, classes)))
  tests <- lapply(seq_len(ncol(classes)), function(class) {
    others <- classes[, -class, drop = FALSE]
    last_term_test(means * root, cbind(known, others - others[, 1L], classes[, class]) * root)
  })
  field <- function(name) do.call(cbind, lapply(tests, `[[`, name))
  screen_table(colnames(values), levels(study$y), field("statistic"), field("p_value"))
}

# A mean's variance is that `within` subjects over its size, plus that between them. The markers
# share one ratio of the two.
mean_weights <- function(means, sizes, within, terms) {
  basis <- design_basis(terms, nrow(means))
  free <- 1 - rowSums(basis^2)
  squares <- colSums((means - basis %*% crossprod(basis, means))^2)
  ratio <- (stats::median(squares / within, na.rm = TRUE) - sum(free / sizes)) / sum(free)
  1 / (1 / sizes + if (is.finite(ratio)) max(ratio, 0) else 0)
}

# The t test of the last of the `terms`, for each column of `values`.
last_term_test <- function(values, terms) {
  decomposition <- qr(terms)
  rank <- decomposition$rank
  df <- nrow(terms) - rank
  if (decomposition$pivot[[rank]] != ncol(terms) || df < 2L) abort_too_few_beside_terms()
  effects <- qr.qty(decomposition, values)
  error <- sqrt(colSums(effects[-seq_len(rank), , drop = FALSE]^2) / df)
  is_constant <- error <= 1e-12 * sqrt(colSums(values^2))
  statistic <- effects[rank, ] * sign(decomposition$qr[rank, rank]) / error
  statistic <- replace(unname(statistic), is_constant, 0)
  list(statistic = statistic, p_value = 2 * stats::pt(-abs(statistic), df))
}

# A test by ranks is no surer than the number of ways to relabel the subjects allows.
note_few_orders <- function(study) {
  counts <- subject_class_counts(study$y, subject_codes(study$y, study$subject)) > 0L
  spans <- rowSums(counts) > 1L
  within <- colSums(counts[!spans, , drop = FALSE])
  n_orders <- sum(lfactorial(rowSums(counts)), lfactorial(sum(within)), -lfactorial(within))
  least <- exp(-n_orders) * if (diff(range(within)) == 0) 2 else 1
  if (least > 0.05) {
    report_notes(sprintf(
      "There are too few subjects for a test by ranks, whose p-value cannot fall below %.2g.", least
    ))
  }
}
