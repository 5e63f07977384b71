# The design of a study as numbers: its classes, batches and covariates.

indicators <- function(codes, n_levels) {
  n <- length(codes)
  `dim<-`((as.integer(codes) == rep(seq_len(n_levels), each = n)) + 0, c(n, n_levels))
}

class_indicators <- function(y) {
  if (!is.null(y)) {
    codes <- first_seen_codes(y)
    indicators(codes, max(codes, 0L))
  }
}

covariate_levels <- function(covariates) {
  lapply(covariates, function(column) {
    if (is.numeric(column)) character() else levels(column) %||% levels(as_labels(column))
  })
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

# Orthonormal columns that span the constant and the `design`, which may be NULL.
design_basis <- function(design, n_samples) {
  .Call(ffi_orthonormal_basis, cbind(rep(1, n_samples), design), engine())
}

check_design <- function(study, min_class_size) {
  samples <- rownames(study$values)
  check_complete(study$subject, samples, "subject")
  check_complete(study[["cohort"]], samples, "cohort")
  if (!is.null(min_class_size)) {
    check_subject_cells(study)
    check_classes(study$y, study$subject, fewest_subjects(study, min_class_size))
  }
  for (title in names(study$covariates)) check_complete(study$covariates[[title]], samples, title)
  if (!is.null(study$covariates)) check_separable(study$covariates, study$y)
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
       outcome.",
      x = "They are confounded: removing the batch or covariate would remove what is sought.",
      i = "No analysis can tell them apart without batches that hold several outcomes."
    ))
  }
}

means_by_class <- function(values, y) {
  sizes <- if (anyNA(values)) rowsum(+!is.na(values), y) else c(rowsum(rep(1, length(y)), y))
  rowsum(values, y, na.rm = TRUE) / sizes
}

# The columns of `adjust`, or NULL.
covariate_design <- function(study) {
  if (!is.null(study$covariates)) {
    design_matrix(study$covariates, covariate_levels(study$covariates))
  }
}

# For each column, the share of its variance that lies between the classes.
class_shares <- function(values, y) {
  centred <- centre_columns(values, colMeans(values, na.rm = TRUE))
  sum_by_class <- function(x) rowsum.default(x, unclass(y), reorder = FALSE, na.rm = TRUE)
  between <- sum_by_class(centred)^2 / pmax.int(sum_by_class(+!is.na(values)), 1)
  colSums(between) / pmax(colSums(centred^2, na.rm = TRUE), 1e-300)
}

# The p-value of the F test that a number for each sample differs between the classes.
class_p_value <- function(numbers, y, n_units = length(y)) {
  n_classes <- sum(!duplicated(y))
  df <- c(n_classes - 1L, n_units - n_classes)
  share <- min(class_shares(cbind(numbers), y), 1)
  if (all(df > 0L)) stats::pbeta(share, df[[1L]] / 2, df[[2L]] / 2, lower.tail = FALSE) else 1
}

# Whether some groups hold more of a class than others do, clearly and by enough to matter.
goes_with_class <- function(groups, y) {
  counts <- rowsum(class_indicators(y), groups)
  expected <- outer(rowSums(counts), colSums(counts)) / length(y)
  chi_square <- sum((counts - expected)^2 / expected)
  chi_square > max(stats::qchisq(0.995, prod(dim(counts) - 1L)), length(y) / 100)
}
