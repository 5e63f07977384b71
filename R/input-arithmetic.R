#' Transform expression data
#'
#' Arithmetic and functions such as [log2()] act on the values of [expression_data], and keep its
#' annotation: `log2(data + 1)`. A vector operand has one number, or one for each sample, so
#' `data / rowSums(data$values)` divides each sample by its total. Sparse values stay sparse if
#' zeros stay zero, as under [log1p()].
#'
#' The `scale` follows: a logarithm sets it, `2^data` and scaled counts are `"linear"`, and a shift
#' of logs keeps it. After any other operation it is `"unknown"`.
#'
#' @param x An `expression_data` object.
#' @param e1,e2 An `expression_data` object, and numbers: one, one a sample, or a matrix of the same
#'   shape.
#' @param ... Passed to the function, as `base` is to [log()].
#' @return `expression_data`. A comparison gives a logical matrix, and `t()` the matrix of features
#'   by samples.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' raw <- 2^colon
#' log2(raw + 1)
#' @name expression_arithmetic
NULL

# R sets .Generic when it dispatches.
utils::globalVariables(".Generic")

#' @rdname expression_arithmetic
#' @export
Math.expression_data <- function(x, ...) {
  if (startsWith(.Generic, "cum")) abort("{.fn {(.Generic)}} would run across the features.")
  operation <- match.fun(.Generic)
  scale <- scale_after(stated_scale(x), .Generic, c(...))
  transform_values(x, scale, function(values, rows) suppressWarnings(operation(values, ...)))
}

#' @rdname expression_arithmetic
#' @export
Ops.expression_data <- function(e1, e2) {
  operands <- if (missing(e2)) list(e1) else list(e1, e2)
  is_data <- vapply(operands, inherits, TRUE, "expression_data")
  data <- operands[is_data][[1L]]
  if (sum(is_data) > 1L || !all(vapply(operands[!is_data], fits_values, TRUE, data))) {
    abort("The other operand must be numbers: one, one a sample, or a matrix of the same shape.")
  }
  operation <- match.fun(.Generic)
  if (any(vapply(operands, is.matrix, TRUE))) data$values <- dense_values(data)
  scale <- scale_after(stated_scale(data), .Generic, is_first = is_data[[1L]] && !missing(e2))
  transform_values(data, scale, function(values, rows) {
    by_sample <- !is_data & lengths(operands) > 1L & !is.null(rows)
    operands[by_sample] <- lapply(operands[by_sample], `[`, rows)
    operands[is_data] <- list(values)
    do.call(operation, operands)
  })
}

# `operation` takes the matrix, or some of its values with the row of each.
transform_values <- function(data, scale, operation) {
  if (is_on_disk(data$values)) data["values"] <- list(load_cells(data$values))
  if (is_sparse(data$values)) {
    zeros <- operation(numeric(nrow(data)), NULL)
    if (isTRUE(all(zeros == 0))) {
      values <- sparse_matrix(data$values)
      values@x <- as.double(operation(values@x, values@i + 1L))
      return(if (is.logical(zeros)) values != 0 else with_transformed(data, values, scale))
    }
    data$values <- dense_values(data)
  }
  values <- operation(data$values, NULL)
  if (is.logical(values)) values else with_transformed(data, values, scale)
}

fits_values <- function(operand, data) {
  is.numeric(operand) && if (is.null(dim(operand))) {
    length(operand) %in% c(1L, nrow(data))
  } else {
    identical(dim(operand), dim(data))
  }
}

count_missing <- function(values) {
  unname(if (is_sparse(values)) Matrix::colSums(is.na(values)) else colSums(is.na(values)))
}

# A NaN would later be filled in as a missing value, so a transform may not make one.
with_transformed <- function(data, values, scale) {
  undefined <- if (anyNA(values)) count_missing(values) > count_missing(data$values)
  if (any(undefined)) {
    features <- colnames(data)[undefined]
    abort(c(
      "The result is not a number for some values of {quote_some(features)}.",
      i = "Were they negative, or already logged?"
    ))
  }
  if (is_sparse(values)) data$values <- values else data$values[] <- values
  data$scale <- scale
  data
}

#' @rdname expression_arithmetic
#' @export
t.expression_data <- function(x) {
  if (isS4(x$values)) Matrix::t(x$values) else t(x$values)
}
