#' Scale each feature from 0 to 1
#'
#' The first step of the published gene network (see [rbm_methods]): each feature \eqn{g} becomes
#' \deqn{\frac{g - \min g}{\max g - \min g}.}{(g - min g) / (max g - min g).}
#' A constant feature becomes 0, and is named in a message. Missing values stay missing.
#'
#' @inheritParams regulanet-arguments
#' @param x A numeric matrix or data frame with samples in rows; a `SummarizedExperiment` or
#'   `ExpressionSet` (features in rows); the result of [read_expression()]; or a numeric vector
#'   with the values of one feature.
#' @return A matrix of samples by features, or a vector if `x` is one.
#' @examples
#' scale_min_max(cbind(AKT2 = c(5.27, 5.07, 5.38), FOS = c(7.42, 8.54, 7.12)))
#' @export
scale_min_max <- function(x, ..., assay = NULL) {
  check_dots_empty(...)
  if (missing(x)) abort("{.arg x} is needed: the values to scale.")
  if (is.numeric(x) && is.null(dim(x))) {
    scaled <- scale_min_max(matrix(x, dimnames = list(NULL, "x")), assay = assay)
    return(stats::setNames(scaled[, 1L], names(x)))
  }
  values <- as_values(x, assay)
  limits <- column_limits(values)
  features <- colnames(values)
  report_notes(c(
    if (is.data.frame(x)) note_names("Left out, as annotation", setdiff(names(x), features)),
    note_names("Constant, and so set to 0", features[limits$low == limits$high])
  ))
  scaled <- min_max(values, limits)
  if (is.matrix(x) && identical(dim(x), dim(scaled))) dimnames(scaled) <- dimnames(x)
  scaled
}
