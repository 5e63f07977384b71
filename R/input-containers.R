# Every container becomes a table:
#   values        double matrix, samples by features; either set of names may be NULL
#   samples       data frame with a row a sample
#   features      data frame with a row a feature, or NULL
#   assay         the name of the assay that was used (its position if it has none), or NULL
#   scale         what the source states of the values, or NULL
#   notes         what the user should hear about the conversion
#   reader_notes  what read_expression() has said already

most_values <- 1e9

check_size <- function(n_rows, n_columns) {
  if (as.double(n_rows) * n_columns > most_values) {
    abort(c(
      "The data are too large: {format_count(n_rows)} by {format_count(n_columns)}.",
      i = "The limit is {format_count(most_values)} values. Keep fewer features or samples."
    ))
  }
}

check_sparse_size <- function(n_stored) {
  if (n_stored > most_values) {
    abort(c(
      "The data are too large: {format_count(n_stored)} values are not zero.",
      i = "The limit is {format_count(most_values)}. Keep fewer features or samples."
    ))
  }
}

# `reserved` names the columns of a data frame that are known to be annotation. `features`, if
# given, are the only ones wanted: others may be left out, and are not checked. With `sparse`,
# sparse values come back as a dgCMatrix, and many cells that are on disk stay there.
as_table <- function(x, assay = NULL, reserved = NULL, features = NULL, name = "x",
                     sparse = FALSE) {
  container <- find_container(x)
  if (!is.null(container)) {
    return(table_from_container(x, container, assay, features, name, sparse))
  }
  if (!is.null(assay)) {
    abort("{.arg assay} applies only to a container such as a {.cls SummarizedExperiment}.")
  }
  if (inherits(x, "expression_data")) {
    table <- table_from_matrix(x$values, x$samples, x$features, features, name, sparse)
    return(c(table, list(reader_notes = x$notes, scale = stated_scale(x))))
  }
  table <- if (is.data.frame(x) || inherits(x, "DataFrame")) {
    table_from_frame(plain_frame(x), reserved, features)
  } else {
    table_from_matrix(x, NULL, NULL, features, name, sparse, has_cells_in_columns(x))
  }
  if (is.null(features)) check_samples_in_rows(table$values, name)
  table
}

plain_frame <- function(x) {
  if (isS4(x) && !is.data.frame(x)) as.data.frame(x, optional = TRUE) else x
}

# Which way any other class lies cannot be known, even if as.matrix() takes it.
check_matrix <- function(x, name) {
  if (length(dim(x)) != 2L || !(is.atomic(x) || inherits(x, c("Matrix", "DelayedArray")))) {
    abort(c(
      "{.arg {name}} must be a matrix, a data frame, the result of {.fn read_expression}, or one of
       these containers: {toString(names(containers))}.",
      x = "It is {.obj_type_friendly {x}}.",
      i = if (rlang::is_string(x)) "To read a file, call {.fn read_expression} first.",
      i = if (is.object(x)) "Take its values out, as a matrix with a row a sample."
    ))
  }
}

is_sparse <- function(x) {
  if (is_on_disk(x)) {
    check_installed("DelayedArray", "for a DelayedArray")
    return(DelayedArray::is_sparse(x))
  }
  isS4(x) && inherits(x, "sparseMatrix")
}

# `about` describes the features, of which only `wanted` are needed. `by_feature` says that `x` has
# a row a feature.
table_from_matrix <- function(x, samples, about, wanted, name, sparse, by_feature = FALSE) {
  check_matrix(x, name)
  sides <- if (by_feature) 2:1 else 1:2
  n <- dim(x)[[sides[[1L]]]]
  if (!is.null(samples) && nrow(samples) != n) {
    abort("{.arg {name}} has values for {n} sample{?s}, but annotation for {nrow(samples)}.")
  }
  if (!all(length(about) > 0L, nrow(about) == dim(x)[[sides[[2L]]]])) about <- NULL
  kept <- if (!is.null(wanted)) dimnames(x)[[sides[[2L]]]] %in% wanted
  if (any(kept) && !all(kept)) {
    x <- if (by_feature) x[kept, , drop = FALSE] else x[, kept, drop = FALSE]
    about <- about[kept, , drop = FALSE]
  }
  values <- values_of_matrix(x, name, sparse, by_feature)
  list(values = values, samples = samples %||% new_frame(list(), n), features = about)
}

values_of_matrix <- function(x, name, sparse, by_feature) {
  if (by_feature && is_on_disk(x)) {
    return(values_of_matrix(DelayedArray::t(x), name, sparse, FALSE))
  }
  if (sparse && stays_on_disk(x)) {
    return(x)
  }
  if (sparse && is_sparse(x)) {
    return(sparse_matrix(x, by_feature))
  }
  check_size(dim(x)[[1L + by_feature]], dim(x)[[2L - by_feature]])
  plain_matrix(if (by_feature) t(as.matrix(x)) else x, name)
}

# A dgCMatrix that lies the right way is returned as it is, without a copy.
sparse_matrix <- function(x, transpose = FALSE) {
  if (methods::.hasSlot(x, "x")) check_sparse_size(length(x@x))
  if (is_on_disk(x)) x <- load_cells(x)
  if (transpose) x <- Matrix::t(x)
  for (form in c("dMatrix", "generalMatrix", "CsparseMatrix")) x <- methods::as(x, form)
  if (!is.null(names(x@Dimnames))) names(x@Dimnames) <- NULL
  x
}

# A clean double matrix is returned as it is, without a copy.
plain_matrix <- function(x, name) {
  if (isS4(x)) x <- dense_matrix(x)
  load_integer64(list(x))
  if (is.character(x)) x <- numbers_from_text(x)
  if (!is.numeric(x) && !(is.logical(x) && all(is.na(x)))) {
    abort("{.arg {name}} must hold numbers, not {.cls {class(x[0L])}} values.")
  }
  plain <- all(names(attributes(x)) %in% c("dim", "dimnames")) && is.null(names(dimnames(x)))
  if (is.double(x) && plain) {
    return(x)
  }
  structure(as.double(x), dim = dim(x), dimnames = unname(dimnames(x)))
}

dense_matrix <- function(x) {
  as.matrix(if (is_on_disk(x) && is_sparse(x)) load_cells(x) else x)
}

numbers_from_text <- function(x) {
  refuse <- function(text, cell) abort_at_cell(x, cell, abort_text_among_numbers)
  cells <- read_cells(as.vector(x), refuse)
  if (length(cells$at) > 0L) refuse(NULL, cells$at[[1L]])
  array(cells$numbers, dim(x), dimnames(x))
}

# Calls `signal` with the value, feature and sample at a position in a matrix.
abort_at_cell <- function(x, cell, signal) {
  at <- arrayInd(cell, dim(x))
  signal(x[at], colnames(x)[at[[2L]]] %||% at[[2L]], rownames(x)[at[[1L]]] %||% at[[1L]])
}

# Squares of larger values, and their sums, could overflow.
largest_value <- 1e100

check_finite <- function(values) {
  stored <- if (is_sparse(values)) values@x else values
  if (max(-min(stored, 0, na.rm = TRUE), max(stored, 0, na.rm = TRUE)) <= largest_value) {
    return(invisible())
  }
  cells <- Matrix::which(abs(values) > largest_value)
  abort_at_cell(values, cells[[1L]], function(value, feature, sample) {
    abort(c(
      "Values must be finite, and within {largest_value} of zero; {length(cells)} {?is/are} not.",
      x = "Feature {quote_some(feature)} is {value} in sample {quote_some(sample)}.",
      i = "The likely cause is the log of zero, or a division by it. Add a small constant before
           taking logs, or set such values to {.code NA}."
    ))
  })
}

table_from_frame <- function(x, reserved, features) {
  n <- nrow(x)
  check_size(n, length(features %||% x))
  columns <- load_integer64(.subset(x, seq_along(x)))
  parts <- if (is.null(features)) {
    split_columns(columns, reserved)
  } else {
    pick_columns(columns, features)
  }
  # Row names that are numbers are mostly left over from taking a subset.
  has_names <- is.character(.row_names_info(x, 0L))
  id <- if (has_names) NA else find_name_column(parts$annotation)
  sample_names <- if (!is.na(id)) {
    trim_spaces(as_text(parts$annotation[[id]]))
  } else if (.row_names_info(x) > 0L) {
    rownames(x)
  }
  bound <- with_notes(
    bind_measurements(parts$measured, sample_names, n, strict = !is.null(features))
  )
  unused <- setdiff(names(parts$annotation), c(reserved, names(parts$annotation)[id]))
  list(
    values = bound$value, samples = new_frame(parts$annotation, n),
    scale = if (has_undetermined(parts$measured)) "ct",
    notes = c(
      note_names("Taken as annotation, not as features", union(parts$set_aside, unused)),
      bound$notes
    )
  )
}

# As split_columns(), when the features are known. A few other columns are kept, since they may
# name the samples.
pick_columns <- function(columns, features) {
  wanted <- names(columns) %in% features
  kinds <- replace(kinds_of(columns), wanted, NA)
  kept <- c(which(kinds %in% c("other", "running")), utils::head(which(kinds == "whole"), 1L))
  list(measured = columns[wanted], annotation = columns[kept])
}

check_not_empty <- function(values) {
  if (nrow(values) == 0L) abort("The data have no samples.")
  if (ncol(values) == 0L) abort("The data have no features: no column holds measurements.")
}
