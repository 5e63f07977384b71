#' How well a panel does on samples that it has not seen
#'
#' The `$performance` of a [regulanet()] fit, from nested cross-validation, and the result of
#' [validate_panel()], from an independent cohort.
#'
#' @section Fields, for classes:
#' * `balanced_accuracy`: the mean over classes of the share of samples called right, and its 95%
#'   `interval`.
#' * `measures`: a data frame of `measure`, `class`, `estimate`, and the 95% interval `lower` and
#'   `upper`. With two classes the rows are for the `positive` one; with more, for each against the
#'   rest. The measures are:
#'     * `"auc"`, the area under the ROC curve, within folds. Cohorts that were left out in turn
#'       share one curve, since one cut-off must serve them all; `cohorts` has each one's own AUC.
#'     * `"sensitivity"` and `"specificity"`.
#'     * `"ppv"` and `"npv"`, the shares of positive and of negative calls that are right.
#'     * `"calibration_slope"`, which is 1 for honest probabilities and less for ones that are too
#'       sure; and `"calibration_intercept"`, which is 0, or below if risks are too high on average.
#'     * `"brier"`, the mean of \eqn{(p - [y = class])^2}: the usual Brier score of two classes.
#' * `prevalence`: the classes' shares that predictive values, calibration and the Brier score
#'   refer to. They are `prior` if that was given, and otherwise those of the samples. The
#'   probabilities are first set to them, as `predict(prior = )` does.
#' * `auc`, `sensitivity`, `specificity`: the mean AUC, and the two rates of each class. `roc` holds
#'   the curves.
#' * `confusion`: true classes in rows and called ones in columns, averaged over repeats.
#' * `n_samples`, `n_subjects`: for each class, its samples, and the effective number that the
#'   intervals count.
#' * `brier`: the class-balanced mean of \eqn{\sum_g (p_g - [g = y])^2}, which runs from 0 to 2.
#'   The published methods have no probabilities, so neither Brier score nor calibration.
#' * `predictions`: a row for each held-out sample and repeat: `sample`, `repetition`, `fold`,
#'   `truth`, `predicted`, and a `prob_<class>` (or `energy_<class>`) column a class.
#' * `added_value`, `clinical`: with `clinical` columns, the gain in AUC over them, and their own
#'   performance.
#' * `n_withheld`: how many of those were [withheld][panel_checks]. The nested estimate counts them
#'   as wrong calls, with the prior as their probabilities. [validate_panel()] leaves them out of
#'   every measure, and lists each `sample` and `reason` in `withheld`.
#'
#' The nested estimate also has:
#' * `by_size`: balanced accuracy and interval of the best panel of each size.
#' * `selection_frequency`: the share of folds whose panel held each marker.
#' * `all_candidates`: balanced accuracy of the networks on all candidates, with no search. The
#'   gap to `balanced_accuracy` is what a small panel costs.
#' * `equal_prior_accuracy`: balanced accuracy had `prior` not been given, and no call withheld.
#' * `candidates_given`: `TRUE` if `candidates` was a list of names. The estimate then holds only
#'   if that list was chosen without these labels.
#'
#' @section Fields, for a number or a time:
#' The main measure is `r_squared` or `c_index`, with its `interval`. `measures` has, with no
#' `class`:
#' * For a number: `"r_squared"`, one less the mean squared error over the variance; `"rmse"`,
#'   `"mae"` and `"mean_error"`; the `"correlation"` and `"calibration_slope"`, within folds; and
#'   the `"coverage"` of the prediction intervals.
#' * For a time: Harrell's `"c_index"`, of pairs within folds; the `"hazard_ratio"` of high to low
#'   risk; and the `"calibration_slope"`. Then, at the `horizon`: the `"auc"` and `"brier"` score,
#'   with patients weighted by the inverse of their chance of being followed, and the events
#'   `"observed_expected"`. The horizon is about the median time of the events; plots and
#'   [write_report()] take another.
#'
#' `predictions` has the `truth`, or `time` and `event`; the `predicted` number with its `lower` and
#' `upper` end, or log hazard with its `group`; and what any `clinical` columns predict alone. The
#' fields of the nested estimate hold the main measure, and `forced` is that with no call withheld.
#' A withheld sample counts there as an average patient. Intervals come from each subject's
#' influence on the estimate, and are widened as below.
#'
#' @section The intervals:
#' With \eqn{G} classes, each class's sensitivity \eqn{s_g} counts \eqn{n_g} subjects, not samples
#' or repeats. Adding \eqn{2 / G} right and \eqn{2 / G} wrong subjects to each class gives
#' \eqn{\tilde s_g} and \eqn{\tilde n_g}, and the interval is
#' \deqn{\frac{1}{G} \sum_g \tilde s_g \pm
#'   \frac{1.96 w}{G} \sqrt{\sum_g \tilde s_g (1 - \tilde s_g) / \tilde n_g}.}
#' For a cohort \eqn{w = 1}. Folds share training samples, so the nested estimate varies more than
#' a binomial one, and takes \eqn{w = 1.4}.
#'
#' The `measures` count subjects and take \eqn{w} likewise. The AUC has DeLong's standard error, on
#' the logit scale; sensitivity and specificity have Wilson's interval; and predictive values that
#' of the log likelihood ratio. Calibration is the logistic regression of the class on the log odds
#' (for the intercept, with the slope held at 1), with Wald's interval, and with the offset of
#' case-control sampling if `prior` was given.
#'
#' The nested estimate is of fits on the training folds, which are smaller than the whole study. It
#' is therefore too low where accuracy still climbs steeply with the number of samples, as for a
#' rewired pair among 25 samples a class.
#'
#' @return Nothing: this page describes the class `panel_performance`.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", repeats = 1)
#' fit$performance
#' fit$performance$confusion
#' @name panel_performance
NULL

# The rows of a fit's study that its held-out predictions are of, and their scores.
held_out_of <- function(fit) {
  predictions <- fit$performance$predictions
  classes <- fit$networks$classes
  scores <- if (has_probabilities(fit$networks)) {
    log(pmax(as.matrix(predictions[paste0("prob_", classes)]), .Machine$double.xmin))
  } else {
    -as.matrix(predictions[paste0("energy_", classes)])
  }
  list(
    row = match(predictions$sample, rownames(fit$study$values)), round = predictions$repetition,
    fold = predictions$fold, scores = unname(scores)
  )
}

# The fit's nested estimate, measured again with these calls.
remeasure <- function(fit, called = as.integer(fit$performance$predictions$predicted), cut = NULL) {
  held_out <- c(held_out_of(fit), list(cut = cut))
  networks <- fit$networks
  called[is.na(fit$performance$predictions$predicted)] <- NA
  measured <- new_performance(
    fit$study, held_out, held_out$scores, networks, TRUE, networks$positive, networks$prior, called
  )
  replace(fit$performance, names(measured), measured)
}
