#' Measurements with their annotation
#'
#' `expression_data()` and [read_expression()] give a list of class `expression_data`, which every
#' function takes as `x`. Its `values` are a numeric matrix of samples by features, a sparse
#' `dgCMatrix`, or a `DelayedArray` on disk; `samples` and `features` are data frames with a row for
#' each; `scale` says what the values are; and `notes` is a character vector that says what a reader
#' changed or set aside. Counts that came with lengths or library factors also have `offsets`, a
#' list that follows subsetting: see [regulanet-preparation].
#'
#' To transform the data, write `log2(x + 1)`, which updates `scale` (see [expression_arithmetic]).
#' Assigning to `values` makes it `"unknown"`.
#'
#' @param values A numeric matrix, dense, sparse or on disk, or a data frame, with samples in rows.
#' @param samples,features `NULL`, or data frames with a row for each sample, and for each feature.
#'   They are matched to the values' names by their own row names, or else by a column of text that
#'   holds the names, or else by position.
#' @param scale `NULL`, or a string: `"counts"`; `"linear"`, for intensities and concentrations;
#'   `"log2"`, `"ln"` or `"log10"`; `"ct"`, for qPCR cycles, where lower means more and a gap is a
#'   non-detect; or `"unknown"`, which leaves it to the rule in [regulanet-preparation].
#' @param x,object An `expression_data` object.
#' @param i,j The samples and the features to keep: names, positions or logical vectors.
#' @param drop Ignored: the result is always `expression_data`.
#' @inheritParams regulanet-arguments
#' @return `expression_data()` and `x[i, j]` give `expression_data`. `dim()`, `dimnames()` and
#'   `as.matrix()` give those of the values.
#'   `as.data.frame()` has a row a sample, with the annotation and then the features.
#'   `tidy()` has a row a value: `sample`, `feature`, `value` and the sample annotation. `summary()`
#'   has a row a feature: `feature`, `n_missing`, and the `mean` and `sd` of the observed values.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' tumours <- colon[colon$samples$tissue == "tumour", 1:3]
#' summary(tumours)
#' head(tidy(tumours))
#'
#' expression_data(iris[1:4], samples = iris["Species"], scale = "linear")
#' @export
expression_data <- function(values, samples = NULL, features = NULL, scale = NULL) {
  if (missing(values)) abort("{.arg values} is needed: the samples' measurements.")
  if (identical(scale, "ct") && is.data.frame(values)) values <- mark_non_detects(values)
  table <- as_table(values, name = "values", sparse = TRUE)
  offsets <- offsets_of(values, table$assay)
  report_notes(table$notes)
  values <- table$values
  check_not_empty(values)
  dimnames(values) <- list(
    complete_names(rownames(values), nrow(values), ""),
    complete_names(colnames(values), ncol(values), "V")
  )
  data <- new_expression_data(
    values, annotation_for(samples, table$samples, rownames(values), "samples"),
    annotation_for(features, table[["features"]], colnames(values), "features"),
    c(table$reader_notes, table$notes),
    if (is.null(scale)) stated_scale(table) else check_scale(scale, values)
  )
  carry_offsets(data, offsets)
}

# The columns of `given` in the order of `names`, and those of `held` that it does not replace.
annotation_for <- function(given, held, names, name) {
  if (is.null(given)) {
    return(held)
  }
  given <- plain_frame(check_class(given, c("data.frame", "DataFrame"), "a data frame", name))
  rows <- if (any(own_row_names(given) %in% names) && !identical(rownames(given), names)) {
    match_names(rownames(given), names, name)
  } else {
    rows_by_column(given, names, name) %||% seq_len(nrow(given))
  }
  if (length(rows) != length(names)) {
    abort(c(
      "{.arg {name}} has {nrow(given)} row{?s}, but {.arg values} has {length(names)} {name}.",
      i = "In {.arg values}, samples are the rows and features the columns."
    ))
  }
  c(frame_rows(given, rows), as.list(held)[!names(held) %in% names(given)])
}

# The rows of `names` by a column of text that holds most of them; NULL if they are in order, or no
# column tells. Numbers may only count rows, and tell nothing.
rows_by_column <- function(given, names, name) {
  if (identical(rownames(given), names) || anyDuplicated(names) > 0L || all(is_numeral(names))) {
    return(NULL)
  }
  keys <- Filter(function(column) is.character(column) || is.factor(column), as.list(given))
  rows <- lapply(keys, function(key) match(names, key))
  rows <- Filter(function(at) mean(!is.na(at)) > 0.5, rows)
  is_in_order <- function(at) length(at) == nrow(given) && all(at == seq_along(at), na.rm = TRUE)
  if (length(rows) == 0L || any(vapply(rows, is_in_order, TRUE))) {
    return(NULL)
  }
  title <- names(which.min(vapply(rows, function(at) sum(is.na(at)), 0L)))
  key <- as.character(keys[[title]])
  repeated <- intersect(repeated_in(key), names)
  if (length(repeated) > 0L) abort("{.arg {name}} has several rows for {quote_some(repeated)}.")
  inform("The rows of {.arg {name}} were matched by its column {quote_some(title)}.")
  warn_unlisted(names, key, rows[[title]], name)
  rows[[title]]
}

# `samples` and `features` are lists of columns.
new_expression_data <- function(values, samples, features, notes = NULL, scale = "unknown") {
  frame <- function(columns, names) {
    table <- new_frame(lapply(columns, unname), length(names))
    if (anyDuplicated(names) == 0L) structure(table, row.names = names) else table
  }
  structure(
    list(
      values = values, samples = frame(samples, rownames(values)),
      features = frame(features, colnames(values)), notes = c(character(), notes),
      scale = scale, format_version = 3L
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
  values <- `dimnames<-`(x$values, value)
  renamed <- new_expression_data(values, x$samples, x$features, x$notes, stated_scale(x))
  carry_offsets(renamed, x[["offsets"]])
}

# A scale that outlived its values would have logs logged again. Opening a gap or renaming a column
# changes few values, and no scale.
#' @export
`$<-.expression_data` <- function(x, name, value) { # nolint: object_name_linter.
  x[[name]] <- value
  x
}

#' @export
`[[<-.expression_data` <- function(x, i, value) {
  if (identical(i, "values") && !are_mostly_same(x$values, value)) x["scale"] <- "unknown"
  NextMethod()
}

are_mostly_same <- function(old, new) {
  if (!identical(dim(old), dim(new))) {
    return(FALSE)
  }
  corner <- function(x) as.matrix(x[spread_over(seq_len(nrow(x)), 20L), , drop = FALSE])
  old <- corner(old)
  !isTRUE(mean((old != corner(new))[old != 0], na.rm = TRUE) > 0.1)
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
  part <- new_expression_data(
    x$values[rows, columns, drop = FALSE], frame_rows(x$samples, rows),
    frame_rows(x$features, columns), x$notes, stated_scale(x)
  )
  carry_offsets(part, x[["offsets"]], rows, columns)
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
    abort(c(
      "Choose among the {length(names)} {noun}s by name, by position or with one logical each.",
      i = if (length(index) == 0L) "A {noun} column is read as {.code x${noun}s$name}."
    ))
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
  if (isS4(data$values)) as_table(data)$values else data$values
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
  columns <- if (is_on_disk(values)) {
    summarise_on_disk(values)
  } else if (is_sparse(values)) {
    summarise_sparse(values)
  } else {
    summarise_columns(values, NULL)
  }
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

summarise_on_disk <- function(values) {
  sums <- 0
  for (rows in row_blocks(seq_len(nrow(values)), values_per_row(judged_values(values)))) {
    block <- read_rows(values, rows)
    sum_of <- function(x) unname(Matrix::colSums(x, na.rm = TRUE))
    sums <- sums + cbind(sum_of(is.na(block)), sum_of(block), sum_of(block^2))
  }
  n <- nrow(values) - sums[, 1L]
  squares <- pmax(sums[, 3L] - sums[, 2L]^2 / n, 0)
  list(n_missing = sums[, 1L], mean = sums[, 2L] / n, sd = sqrt(squares / pmax(n - 1, 1)))
}

#' @rdname expression_data
#' @export
print.expression_data <- function(x, ...) {
  n_missing <- if (!is_on_disk(x$values) && anyNA(x$values)) sum(is.na(x$values)) else 0L
  # An instrument's constants give way to the columns that can be analysed.
  is_constant <- vapply(x$samples, function(column) NROW(unique(column)) < 2L, TRUE)
  is_shown <- rank(is_constant, ties.method = "first") <= 24L
  described <- vapply(as.list(x$samples)[is_shown], describe_column, "")
  writeLines(c(
    paste("Expression data:", count_of(nrow(x), "sample"), "by", count_of(ncol(x), "feature")),
    if (is_on_disk(x$values)) {
      "Values: on disk"
    } else if (n_missing < prod(dim(x))) {
      limits <- vapply(range(x$values, na.rm = TRUE), format, "", digits = 3)
      sprintf("Values: %s to %s; %s missing", limits[[1L]], limits[[2L]], format_count(n_missing))
    },
    if (stated_scale(x) != "unknown") paste("Scale:", stated_scale(x)),
    paste("Features:", quote_some(colnames(x), 4L)),
    if (ncol(x$features) > 1L) paste("Feature columns:", quote_some(names(x$features))),
    if (length(described) > 0L) "Sample columns:",
    cli::ansi_strtrim(sprintf("  %s  %s", format(names(described)), described)),
    if (!all(is_shown)) {
      strwrap(paste("and", quote_some(names(x$samples)[!is_shown], 40L)), indent = 2L, exdent = 4L)
    }
  ))
  invisible(x)
}

describe_column <- function(column) {
  if (!is.atomic(column)) {
    return("")
  }
  missing <- if (anyNA(column)) paste(format_count(sum(is.na(column))), "missing")
  paste(c(if (!all(is.na(column))) describe_range_or_labels(column), missing), collapse = "; ")
}

describe_range_or_labels <- function(column) {
  if (is.numeric(column) && length(unique(column[!is.na(column)])) > 8L) {
    return(paste(vapply(range(column, na.rm = TRUE), format, "", digits = 3), collapse = " to "))
  }
  labels <- as_labels(column)
  if (nlevels(labels) <= 8L && nlevels(labels) < length(labels)) {
    return(toString(sprintf("%s (%d)", levels(labels), tabulate(labels, nlevels(labels)))))
  }
  shown <- c(utils::head(levels(labels), 3L), if (nlevels(labels) > 3L) "...")
  paste0(nlevels(labels), " values: ", toString(shown))
}
