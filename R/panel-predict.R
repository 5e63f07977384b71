#' Predict the class, number or risk of new samples
#'
#' Features are matched by name, and only the [required_features()] are needed. Each sample is
#' prepared with what was learnt from the training samples. One that no class could have produced
#' gets `NA` and a warning with the reason, as does a cohort that is shifted as a whole:
#' see [panel_checks]. A modest shift cannot be seen in one sample, so begin at any new site with a
#' batch of them, and [align_panel()].
#'
#' @section Missing values:
#' Where the training samples showed that a marker's gaps stand for low values, a gap is filled with
#' one. Any other gap is integrated out of the networks, so the call rests on the markers that were
#' measured. That holds for one patient as for many. Name a marker that was not assayed in
#' `unmeasured`; the call stops if a gap would be low, and more samples all lack the marker than
#' training makes likely. A reference feature without a value is skipped.
#'
#' @param object A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
#' @param newdata The samples, in any form that `x` takes; or one sample as a named vector. After
#'   `adjust` or `clinical`, it needs those sample columns too.
#' @param type `NULL` for the first that the fit has, or a string:
#'   * For classes, `"class"`, `"prob"` or `"energy"`. Probabilities are proportional to
#'     \eqn{prior_g \, e^{-E_g / t}}, with the fit's temperature \eqn{t}; the published methods have
#'     none.
#'   * For a number, `"number"` or `"interval"`.
#'   * For a time, `"log_hazard"`, `"survival"` or `"group"`.
#' @param times Numbers, for `"survival"`: times in the unit of training.
#' @param prior `NULL` for the fit's own, or positive numbers named by class: the prevalence among
#'   these patients.
#' @param adjust `NULL`, or a data frame of the fit's covariates, where `newdata` lacks them.
#' @param unmeasured `NULL`, or names of required features that were not assayed, whose columns may
#'   then be absent. `FALSE` declares that all were, even one that is `NA` in every sample.
#' @param abstain Flag: `FALSE` forces a call for every sample.
#' @inheritParams regulanet-arguments
#' @return By `type`:
#' * `"class"`: a factor with the most probable class (the first on a tie), or the class that the
#'   cut-off of [set_threshold()] gives.
#' * `"prob"`, `"energy"`: a samples-by-classes matrix.
#' * `"number"`: the estimates. `"interval"`: a data frame of the `estimate`, and the `lower` and
#'   `upper` end of its 95% prediction interval.
#' * `"log_hazard"`: the log of each sample's hazard over the usual one, so higher is sooner.
#' * `"survival"`: a samples-by-times matrix of the chance of no event yet. It is `NA` beyond the
#'   follow-up of training.
#' * `"group"`: a factor, `"low"` or `"high"` risk, cut at the median of training.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' predict(networks, iris[c(1, 51, 101), ])
#' predict(networks, unlist(iris[71, 1:4]), type = "prob")
#' predict(networks, iris[71, 1:3], type = "prob", unmeasured = "Petal.Width")
#' @export
predict.regulanet <- function(object, newdata, type = NULL, ..., times = NULL, prior = NULL,
                              unmeasured = NULL, abstain = TRUE, adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  # Every `$` on an object with a class looks for a method, which tells on one patient.
  networks <- unclass(at_prior(networks_of(object), prior))
  kind <- outcome_of(networks)
  type <- check_choice(type %||% kind$types, kind$types, name = "type")
  if (!is.null(times) && type != "survival") {
    abort("{.arg times} goes with {.code type = \"survival\"}, of a fit for a time to an event.")
  }
  if (missing(newdata)) {
    abort(c(
      "{.arg newdata} is needed.",
      i = "Held-out predictions of the training samples are in {.code fit$performance$predictions}."
    ))
  }
  samples <- samples_for(networks, newdata, adjust, assay, unmeasured)
  kind$predict(networks, judge_samples(networks, samples, unmeasured, abstain), type, times)
}

#' @rdname predict.regulanet
#' @export
predict.class_networks <- predict.regulanet

at_prior <- function(networks, prior) {
  if (!is.null(prior)) networks$prior <- check_prior(prior, networks$classes, networks)
  networks
}

# The fit's features and sample columns in new data.
samples_for <- function(networks, newdata, adjust, assay, unmeasured = NULL) {
  if (missing(newdata)) abort("{.arg newdata} is needed: the samples to predict.")
  assay <- assay %||% assay_like(newdata, networks$assay)
  as_new_samples(newdata, needs_of(networks, unmeasured), assay, adjust)
}

needs_of <- function(networks, unmeasured) {
  steps <- networks$preparation
  clinical <- clinical_columns(steps)
  sample_needs(
    networks$inputs, networks$covariates,
    with_gaps = clinical[!clinical %in% names(step_levels(steps))],
    optional = c(cohort_column(steps), steps$align$column),
    n_features = networks$n_features, units = networks$training[["units"]],
    are_cycles = !is.null(steps$ct),
    unmeasured = c(check_unmeasured(unmeasured, networks), steps$align$unmeasured)
  )
}

clinical_columns <- function(steps) {
  names(steps$clinical$levels)
}

# The samples at each stage of a preparation:
#   given       its inputs
#   references  NULL, or the reference features, normalised like the markers
#   values      the markers, as the networks take them
#   observed    the same, with the gaps still open
prepare_samples <- function(steps, given, covariates) {
  markers <- step_markers(steps)
  normalised <- given
  references <- NULL
  if (!is.null(steps$normalise)) {
    if (step_normalisation(steps) != "ranks") steps$normalise$features <- colnames(given)
    normalised <- apply_steps(steps["normalise"], given)
    is_marker <- colnames(normalised) %in% markers
    if (!all(is_marker)) references <- normalised[, !is_marker, drop = FALSE]
    steps$normalise <- NULL
  }
  normalised <- take_columns(normalised, markers)
  values <- apply_steps(steps, normalised, covariates)
  observed <- if (anyNA(normalised)) replace(values, is.na(normalised), NA) else values
  list(given = given, references = references, values = values, observed = observed)
}

# As prepare_samples(), with the values that are `unknown`, and the markers' `energies`.
read_samples <- function(networks, samples, unmeasured = NULL) {
  given <- as.matrix(samples$values)
  if (length(networks$training$codes) > 0L) given[given %in% networks$training$codes] <- NA
  read <- prepare_samples(networks$preparation, given, samples$covariates)
  read$unknown <- unknown_values(networks, is.na(read$observed), unmeasured)
  read$energies <- known_energies(networks$panels, read$values, read$unknown, networks)
  read
}

# As read_samples(), with the `reasons` for which any are withheld. Their `scores` are NA, and the
# others' take in those of any `clinical` columns.
judge_samples <- function(networks, samples, unmeasured = NULL, abstain = TRUE) {
  abstain <- check_flag(abstain)
  read <- read_samples(networks, samples, unmeasured)
  n <- nrow(read$values)
  name_samples <- function() complete_names(rownames(samples$values), n, "")
  read$reasons <- if (abstain) withholding_reasons(networks, read) else rep(NA_character_, n)
  overflowed <- !is.finite(.rowSums(read$energies, n, ncol(read$energies))) & is.na(read$reasons)
  if (any(overflowed)) {
    abort("The values of sample {quote_some(name_samples()[overflowed])} are too large to give an
           energy.")
  }
  warn_withheld(read$reasons, name_samples(), cohort_column(networks$preparation))
  if (!is.null(networks$preparation$clinical)) {
    read$clinical <- clinical_scores(networks$preparation, samples$covariates)
  }
  dimnames(read$energies) <- list(rownames(samples$values), NULL)
  read <- outcome_of(networks)$conclude(networks, read, read$clinical)
  rownames(read$scores) <- rownames(samples$values)
  withheld <- which(!is.na(read$reasons))
  if (length(withheld) > 0L) read$energies[withheld, ] <- read$scores[withheld, ] <- NA
  read
}

# Of samples that need no checking, such as those of training.
judge_training <- function(networks, samples) {
  judge_samples(networks, samples, unmeasured = FALSE, abstain = FALSE)
}

#' The features that new samples must have
#'
#' A classifier reads its markers and, if it normalises, a few reference features from which each
#' sample's depth or level is found. Nothing else need be measured.
#'
#' @param fit A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
#' @return A character vector: the markers, and then any reference features.
#' @seealso [regulanet-preparation]
#' @examples
#' set.seed(1)
#' counts <- matrix(rpois(20 * 300, runif(20, 50, 150)), 20)
#' fit <- regulanet(counts, rep(c("healthy", "ill"), 10), size = 2, folds = 0)
#' required_features(fit)
#' @export
required_features <- function(fit) {
  steps <- networks_of(fit)$preparation
  setdiff(step_inputs(steps), steps$align$unmeasured)
}
