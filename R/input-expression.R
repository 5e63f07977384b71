#' Measurements with their annotation
#'
#' [read_expression()] returns a list of class `expression_data`, which every function takes as
#' `x`. Its `values` are a numeric matrix of samples by features, or a sparse `dgCMatrix`; `samples`
#' and `features` are data frames with a row for each; and `notes` is a character vector that says
#' what the reader changed or set aside. `unit` is `"counts"` for estimated counts, as salmon's,
#' until they are transformed; else `NULL`.
#' To transform the data, write `log2(x + 1)` (see
#' [expression_arithmetic]), or assign to `values`.
#'
#' @param x,object An `expression_data` object.
#' @param i,j The samples and the features to keep: names, positions or logical vectors.
#' @param drop Ignored: the result is always `expression_data`.
#' @inheritParams regulanet-arguments
#' @return `x[i, j]` gives `expression_data`. `dim()`, `dimnames()` and `as.matrix()` give those of
#'   the values. `as.data.frame()` has a row a sample, with the annotation and then the features.
#'   `tidy()` has a row a value: `sample`, `feature`, `value` and the sample annotation. `summary()`
#'   has a row a feature: `feature`, `n_missing`, and the `mean` and `sd` of the observed values.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' tumours <- colon[colon$samples$tissue == "tumour", 1:3]
#' summary(tumours)
#' head(tidy(tumours))
#' @name expression_data
NULL

# `samples` and `features` are lists of columns. `unit` is "counts" for counts that are not whole.
new_expression_data <- function(values, samples, features, notes = NULL, unit = NULL) {
  frame <- function(columns, names) {
    table <- new_frame(lapply(columns, unname), length(names))
    if (anyDuplicated(names) == 0L) structure(table, row.names = names) else table
  }
  structure(
    list(
      values = values, samples = frame(samples, rownames(values)),
      features = frame(features, colnames(values)), notes = c(character(), notes),
      unit = unit, format_version = 2L
    ),
    class = "expression_data"
  )
}

#' @rdname expression_data
#' @export
dim.expression_data <- function(x) {
  dim(x$values)
}

#' @rdname expression_data
#' @export
dimnames.expression_data <- function(x) {
  dimnames(x$values)
}

#' @rdname expression_data
#' @param value List of the samples' and the features' new names.
#' @export
`dimnames<-.expression_data` <- function(x, value) {
  if (!is.list(value) || !identical(unname(lengths(value)), dim(x))) {
    abort("There must be one name for each sample, and one for each feature.")
  }
  dimnames(x$values) <- value
  new_expression_data(x$values, x$samples, x$features, x$notes, x$unit)
}

#' @rdname expression_data
#' @export
`[.expression_data` <- function(x, i, j, ..., drop = FALSE) {
  check_dots_empty(...)
  if (nargs() == 2L) {
    # With one index it is still a list, as str() and all.equal() expect.
    return(unclass(x)[i])
  }
  rows <- if (missing(i)) seq_len(nrow(x)) else locate(i, rownames(x), "sample")
  columns <- if (missing(j)) seq_len(ncol(x)) else locate(j, colnames(x), "feature")
  new_expression_data(
    x$values[rows, columns, drop = FALSE], frame_rows(x$samples, rows),
    frame_rows(x$features, columns), x$notes, x$unit
  )
}

locate <- function(index, names, noun) {
  if (is.character(index) || is.factor(index)) {
    index <- as.character(index)
    absent <- setdiff(index, names)
    if (length(absent) > 0L) abort("There is no {noun} {quote_some(absent)}.")
    repeated <- repeated_in(names[names %in% index])
    if (length(repeated) > 0L) abort("More than one {noun} is called {quote_some(repeated)}.")
    return(match(index, names))
  }
  # As in subset(), a condition that is NA does not hold.
  if (is.logical(index) && length(index) %in% c(1L, length(names))) {
    return(which(rep_len(index, length(names))))
  }
  if (!are_positions(index, length(names))) {
    abort("Choose among the {length(names)} {noun}s by name, by position or with one logical each.")
  }
  seq_along(names)[index]
}

are_positions <- function(index, n) {
  is.numeric(index) && (all(index %in% 0:n) || all(-index %in% 0:n))
}

#' @rdname expression_data
#' @export
as.matrix.expression_data <- function(x, ...) {
  check_dots_empty(...)
  dense_values(x)
}

dense_values <- function(data) {
  if (is_sparse(data$values)) as_table(data)$values else data$values
}

#' @rdname expression_data
#' @param row.names,optional Ignored; the generic has them.
#' @export
as.data.frame.expression_data <- function(x, row.names = NULL, # nolint: object_name_linter.
                                          optional = FALSE, ...) {
  check_frame_dots(...)
  data.frame(x$samples, dense_values(x), check.names = FALSE)
}

#' @rdname expression_data
#' @export
tidy.expression_data <- function(x, ...) {
  check_dots_empty(...)
  value <- c(dense_values(x))
  rows <- rep(seq_len(nrow(x)), ncol(x))
  long <- list(
    sample = rownames(x)[rows], feature = rep(colnames(x), each = nrow(x)), value = value
  )
  annotation <- x$samples[setdiff(names(x$samples), names(long))]
  new_frame(c(long, lapply(annotation, `[`, rows)), length(rows))
}

#' @rdname expression_data
#' @export
summary.expression_data <- function(object, ...) {
  check_dots_empty(...)
  values <- as_table(object, name = "object", sparse = TRUE)$values
  columns <- if (is_sparse(values)) summarise_sparse(values) else summarise_columns(values, NULL)
  n_observed <- nrow(object) - columns$n_missing
  data.frame(
    feature = as.character(colnames(object)), n_missing = as.integer(columns$n_missing),
    mean = replace(columns$mean, n_observed < 1, NA), sd = replace(columns$sd, n_observed < 2, NA)
  )
}

summarise_sparse <- function(values) {
  n_stored <- diff(values@p)
  n_missing <- count_missing(values)
  n_observed <- nrow(values) - n_missing
  mean <- unname(Matrix::colSums(values, na.rm = TRUE)) / n_observed
  values@x <- (values@x - rep(mean, n_stored))^2
  squares <- unname(Matrix::colSums(values, na.rm = TRUE)) + (nrow(values) - n_stored) * mean^2
  list(n_missing = n_missing, mean = mean, sd = sqrt(squares / pmax(n_observed - 1, 1)))
}

#' @rdname expression_data
#' @export
print.expression_data <- function(x, ...) {
  n_missing <- if (anyNA(x$values)) sum(is.na(x$values)) else 0L
  described <- vapply(utils::head(as.list(x$samples), 10L), describe_column, "")
  writeLines(c(
    paste("Expression data:", count_of(nrow(x), "sample"), "by", count_of(ncol(x), "feature")),
    if (n_missing < prod(dim(x))) {
      limits <- vapply(range(x$values, na.rm = TRUE), format, "", digits = 3)
      sprintf("Values: %s to %s; %s missing", limits[[1L]], limits[[2L]], format_count(n_missing))
    },
    paste("Features:", quote_some(colnames(x), 4L)),
    if (ncol(x$features) > 1L) paste("Feature columns:", quote_some(names(x$features))),
    if (length(described) > 0L) "Sample columns:",
    cli::ansi_strtrim(sprintf("  %s  %s", format(names(described)), described)),
    if (ncol(x$samples) > 10L) sprintf("  and %d more", ncol(x$samples) - 10L)
  ))
  invisible(x)
}

describe_column <- function(column) {
  if (!is.atomic(column) || all(is.na(column))) {
    return("")
  }
  labels <- as_labels(column)
  if (nlevels(labels) <= 8L && nlevels(labels) < length(labels)) {
    return(toString(sprintf("%s (%d)", levels(labels), tabulate(labels, nlevels(labels)))))
  }
  shown <- c(utils::head(levels(labels), 3L), if (nlevels(labels) > 3L) "...")
  paste0(nlevels(labels), " values: ", toString(shown))
}
