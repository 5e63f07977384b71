#' Classify new samples
#'
#' Features are matched by name, and only the classifier's own markers are needed. Missing values
#' are filled, and covariates removed, with what was learnt from the training samples, so a sample
#' gets the same answer alone as in a batch. Values on another scale than the training data's give
#' a warning.
#'
#' @param object A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
#' @param newdata The samples, in any form that `x` takes; or one sample as a named vector. After
#'   `adjust`, it needs those sample columns too.
#' @param type String: `"class"`, `"prob"` or `"energy"`. Probabilities are proportional to
#'   \eqn{prior_g \, e^{-E_g / t}}, with the fit's temperature \eqn{t}; the published methods have
#'   none.
#' @param prior `NULL` for the fit's own, or positive numbers named by class: the prevalence among
#'   these patients.
#' @param adjust `NULL`, or a data frame of the fit's covariates, where `newdata` lacks them.
#' @inheritParams regulanet-arguments
#' @return A factor with the most probable class, which under equal priors has the lowest energy
#'   (the first class on a tie); or a samples-by-classes matrix.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' predict(networks, iris[c(1, 51, 101), ])
#' predict(networks, unlist(iris[71, 1:4]), type = "prob")
#' @export
predict.regulanet <- function(object, newdata, type = c("class", "prob", "energy"), ...,
                              prior = NULL, adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(object)
  type <- check_choice(type, c("class", "prob", "energy"))
  prior <- check_prior(prior, networks$classes, networks) %||% networks$prior
  if (type == "prob") check_has_probabilities(networks, "class probabilities")
  if (missing(newdata)) {
    abort(c(
      "{.arg newdata} is needed.",
      i = "Held-out predictions of the training samples are in {.code fit$performance$predictions}."
    ))
  }
  energies <- sample_energies(networks, samples_for(networks, newdata, adjust, assay))
  scores <- class_scores(energies, networks$temperature, prior)
  switch(type,
    class = as_class(call_classes(networks, scores, prior), networks$classes),
    prob = class_probabilities(scores),
    energy = energies
  )
}

#' @rdname predict.regulanet
#' @export
predict.class_networks <- predict.regulanet

check_has_probabilities <- function(networks, wanted) {
  if (!has_probabilities(networks)) {
    abort(c(
      "The published {.val {networks$method}} method has no {wanted}.",
      i = "Use {.code predict(type = \"energy\")} (lowest wins), or fit with
           {.code method = \"shrunk\"}."
    ))
  }
}

samples_for <- function(networks, newdata, adjust, assay) {
  if (!missing(newdata)) assay <- assay %||% assay_like(newdata, networks$assay)
  as_new_samples(newdata, networks$inputs, networks$covariates, assay, adjust, networks$n_features)
}

sample_energies <- function(networks, samples) {
  warn_if_other_scale(networks$preparation, samples$values)
  values <- apply_steps(networks$preparation, samples$values, samples$covariates)
  energies <- panel_energies(networks$panels, values, model_of(networks)) +
    clinical_energies(networks, samples$covariates)
  overflowed <- which(!is.finite(rowSums(energies)))
  if (length(overflowed) > 0L) {
    samples <- complete_names(rownames(samples$values), nrow(energies), "")[overflowed]
    abort("The values of sample {quote_some(samples)} are too large to give an energy.")
  }
  dimnames(energies) <- list(rownames(samples$values), networks$classes)
  energies
}
