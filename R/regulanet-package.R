#' @keywords internal
#' @aliases NULL regulanet-package
#' @useDynLib regulanet, .registration = TRUE
#' @importFrom rlang %||% .data
#' @importFrom stats coef predict
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph

#' Arguments that the functions share
#'
#' @param x A numeric or sparse matrix or a data frame, with samples in rows; a
#'   `SummarizedExperiment`, `ExpressionSet`, `DGEList`, `EList` or one of their subclasses
#'   (features in rows); or the result of [read_expression()].
#' @param y Vector with each sample's class, or the name of a sample column. Named values are
#'   matched to the samples by name.
#' @param subject A vector with each sample's subject, or the name of a sample column. Samples of
#'   one subject (replicates, pairs) are held out together, and permutations respect them. `NULL`
#'   [looks for them][regulanet-preparation]; `FALSE` declares the samples independent.
#' @param adjust `NULL`, the names of sample columns (batch, age), or a data frame with a row a
#'   sample. Their linear effect is estimated on training samples only, and removed.
#' @param assay `NULL` for the first assay of a `SummarizedExperiment` or `ExpressionSet`, or an
#'   assay's name or number. For a Seurat object, `NULL` means its RNA counts.
#' @param threads Whole number: the most threads to use. The result does not depend on it.
#' @param BPPARAM `NULL`, or a BiocParallel back end that spreads the job over processes or a
#'   cluster. The result does not depend on it.
#' @param checkpoint `NULL`, or the path of a folder. Finished parts of the job are kept there,
#'   and the same call resumes from them. A job expected to take over 12 hours needs this or
#'   `BPPARAM`, and one over 30 days is refused.
#' @param ... Must be empty, so that a mistyped argument is an error.
#' @return Nothing: this page only describes arguments.
#' @examples
#' regulanet_info(threads = 1)
#' @name regulanet-arguments
#' @keywords internal
NULL
