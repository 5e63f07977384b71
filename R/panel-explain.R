#' Why a sample got its call
#'
#' Splits each sample's log odds among the markers. A marker's contribution is its Shapley value:
#' what it adds, on average over the orders in which the markers could be read, to a sample that
#' lies midway between the two classes. Two markers that speak only together, as a rewired pair
#' does, share their evidence equally.
#'
#' @inheritParams validate_panel
#' @inheritParams predict.regulanet
#' @return A data frame with a row for each sample and marker:
#' * `sample`, `marker`, and the marker's `value` as the networks took it.
#' * `contribution`: to the log odds of `class` `against` another. These are the `positive` class
#'   and its strongest rival; with no `positive`, the sample's two most probable classes. A marker
#'   that is `unmeasured` contributes 0, and a withheld sample has `NA`. Each `clinical` column
#'   has a row too, measured from its training mean.
#' * `constant`: the log odds of the midway sample, with any prior.
#' * `log_odds`: the `constant` plus the sample's contributions.
#'
#' For a number or a time, the contributions add up to the `estimate` of
#' [predict()][predict.regulanet], from the `constant` of an average training sample. There is no
#' `class`.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 3, folds = 0)
#' explain_prediction(fit, simulate_classes()[1, ])
#' @export
explain_prediction <- function(fit, newdata, ..., prior = NULL, unmeasured = NULL, abstain = TRUE,
                               adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(fit)
  check_has_probabilities(networks, "log odds to explain")
  networks <- at_prior(networks, prior)
  samples <- samples_for(networks, newdata, adjust, assay, unmeasured)
  judged <- judge_samples(networks, samples, unmeasured, abstain)
  terms <- if (!is.null(judged$clinical)) clinical_terms(networks$preparation, samples$covariates)
  found <- outcome_of(networks)$explain(networks, judged, terms)
  numbers <- lapply(samples$covariates[names(terms)], function(column) {
    if (is.numeric(column)) column else rep(NA, length(column))
  })
  values <- do.call(cbind, c(list(replace(judged$values, judged$unknown, NA)), numbers))
  each <- function(by_sample) rep(unname(by_sample), each = ncol(values))
  constant <- found$total[[1L]] - rowSums(found$contributions)
  explanation <- list2DF(c(
    list(
      sample = each(complete_names(rownames(values), nrow(values), "")),
      marker = rep(colnames(values), nrow(values)),
      contribution = c(t(found$contributions)), value = c(t(values))
    ),
    lapply(c(found$about, list(constant = constant), found$total), each)
  ))
  class(explanation) <- c("prediction_explanation", "data.frame")
  about <- outcome_fields(networks)
  structure(explanation, genes = networks$genes_of, outcome = if (length(about) > 0L) about)
}
