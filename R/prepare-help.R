#' Missing values, batches and covariates
#'
#' Every function fills gaps and removes the effects of `adjust` in the same way. Both steps are
#' learnt from training samples only, again inside each fold, and are applied to a sample without
#' its label.
#'
#' @section Missing values:
#' A feature is left out only if more than half of its values are missing in every class. Gaps in
#' the others are filled with the mean \eqn{m} of the feature's observed values, or, where values
#' seem to be missing because they are low, with \eqn{m - 3s}, for their standard deviation
#' \eqn{s}. A feature with no negative value is never filled below zero. The low fill is used for a
#' feature with gaps in the training samples if
#' * it is absent from a whole class, or its gaps depend on the class (chi-squared test,
#'   \eqn{p < 0.001}); or
#' * across the features, those with lower means have more gaps (correlation of the number of gaps
#'   with the rank of the mean, one-sided \eqn{p < 0.01}).
#'
#' @section Batches and covariates:
#' Each filled feature \eqn{x} becomes \eqn{x - (Z - \bar Z)\gamma}, where \eqn{Z} holds the numeric
#' covariates and an indicator for each level of the others. Numbers in a column with a name such
#' as `batch`, `plate` or `site` are levels. \eqn{\gamma} is fitted by least squares.
#'
#' The classes are in that fit for the features that differ between classes beyond the covariates
#' (F test, false discovery rate 0.05), so that an uneven batch takes none of their signal. They are
#' left out for the rest, where they would write the batch, and so a hint of the class, into noise.
#' Covariates that determine a class are an error, as is a new sample from a batch that training did
#' not have.
#'
#' @section Another scale:
#' New data are never transformed. A warning is given if most of the markers lie far from the
#' training data, as raw intensities do beside logged ones.
#' @param normalise String: what is done to each sample before anything else. `"auto"` takes counts
#'   as counts, and removes each sample's overall level from a wide table where it would pass for
#'   biology. Or `"counts"`, `"median"`, `"ranks"` or `"none"`; see [regulanet-preparation].
#' @return Nothing: this page only describes the rules.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' colon$values[colon$samples$tissue == "normal", 1] <- NA
#' head(screen_markers(colon, "tissue", method = "wilcoxon"), 3)
#' @name regulanet-preparation
NULL
