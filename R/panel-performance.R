#' How well a classifier does on samples that it has not seen
#'
#' The `$performance` of a [regulanet()] fit, from nested cross-validation, and the result of
#' [validate_panel()], from an independent cohort.
#'
#' @section Fields:
#' * `balanced_accuracy`: the mean over classes of the share of samples called right, and its 95%
#'   `interval`.
#' * `measures`: a data frame of `measure`, `class`, `estimate`, and the 95% interval `lower` and
#'   `upper`. With two classes the rows are for the `positive` one; with more, for each against the
#'   rest. The measures are:
#'     * `"auc"`, the area under the ROC curve, within folds.
#'     * `"sensitivity"` and `"specificity"`.
#'     * `"ppv"` and `"npv"`, the shares of positive and of negative calls that are right.
#'     * `"calibration_slope"`, which is 1 for honest probabilities and less for ones that are too
#'       sure; and `"calibration_intercept"`, which is 0, or below if risks are too high on average.
#'     * `"brier"`, the mean of \eqn{(p - [y = class])^2}: the usual Brier score of two classes.
#' * `prevalence`: the classes' shares that predictive values, calibration and the Brier score
#'   refer to. They are `prior` if that was given, and otherwise those of the samples.
#' * `auc`, `sensitivity`, `specificity`: the mean AUC, and the two rates of each class. `roc` holds
#'   the curves.
#' * `confusion`: true classes in rows and called ones in columns, averaged over repeats.
#' * `n_samples`, `n_subjects`: for each class, its samples, and the effective number that the
#'   intervals count.
#' * `brier`: the class-balanced mean of \eqn{\sum_g (p_g - [g = y])^2}, which runs from 0 to 2.
#'   The published methods have no probabilities, so neither Brier score nor calibration.
#' * `predictions`: a row for each held-out sample and repeat: `sample`, `repetition`, `fold`,
#'   `truth`, `predicted`, and a `prob_<class>` (or `energy_<class>`) column a class.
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

fold_overlap_widening <- 1.4

# `held_out` has the `row`, `round` and `fold` of each row of `scores`, which hold any `prior`.
new_performance <- function(study, held_out, scores, model, nested, positive, prior, called) {
  truth <- study$y[held_out$row]
  classes <- levels(truth)
  calibrated <- has_probabilities(model)
  evidence <- if (calibrated) class_probabilities(scores) else -scores
  fold <- held_out$round * (max(held_out$fold) + 1L) + held_out$fold
  curves <- roc_curves(scores, truth, fold)
  predictions <- c(
    list(
      sample = rownames(study$values)[held_out$row], repetition = held_out$round,
      fold = held_out$fold, truth = truth, predicted = as_class(called, classes)
    ),
    class_columns(evidence, if (calibrated) "prob_" else "energy_", classes)
  )
  positive <- positive %||% usual_positive(classes)
  prevalence <- prior %||% c(prop.table(table(study$y)))
  unit <- subject_codes(study$y, study$subject)[held_out$row]
  reported <- if (length(classes) == 2L) positive else classes[classes %in% truth]
  measures <- lapply(match(reported, classes), function(class) {
    tested <- list(
      is_case = as.integer(truth) == class, called = called == class,
      log_odds = class_log_odds(scores, class), fold = fold, unit = unit
    )
    class_measures(tested, prevalence[[class]], interval_widening(nested), calibrated)
  })
  structure(
    c(accuracy_estimate(study, held_out$row, called, nested), list(
      auc = curves$auc, roc = curves$roc,
      brier = if (calibrated) brier_score(evidence, truth) else NA_real_,
      measures = measure_frame(measures, reported), positive = positive, prior = prior,
      prevalence = prevalence, predictions = list2DF(predictions), nested = nested
    )),
    class = "panel_performance"
  )
}

interval_widening <- function(nested) {
  if (nested) fold_overlap_widening else 1
}

measure_frame <- function(by_class, classes) {
  numbers <- do.call(rbind, by_class)
  list2DF(list(
    measure = rownames(numbers), class = rep(classes, each = nrow(by_class[[1L]])),
    estimate = unname(numbers[, 1L]), lower = unname(numbers[, 2L]), upper = unname(numbers[, 3L])
  ))
}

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
remeasure <- function(fit, called = as.integer(fit$performance$predictions$predicted)) {
  held_out <- held_out_of(fit)
  networks <- fit$networks
  called[is.na(fit$performance$predictions$predicted)] <- NA
  measured <- new_performance(
    fit$study, held_out, held_out$scores, networks, TRUE, networks$positive, networks$prior, called
  )
  replace(fit$performance, names(measured), measured)
}

# Of one class against all the others.
class_log_odds <- function(scores, class) {
  others <- scores[, -class, drop = FALSE]
  rival <- -row_minima(-others)
  scores[, class] - rival - log(rowSums(exp(others - rival)))
}

as_class <- function(codes, classes) {
  structure(codes, levels = classes, class = "factor")
}

class_columns <- function(by_class, prefix, classes) {
  columns <- lapply(seq_along(classes), function(class) unname(by_class[, class]))
  stats::setNames(columns, paste0(prefix, classes))
}

class_balanced_mean <- function(values, truth) {
  mean(rowsum(as.double(values), as.integer(truth)) / tabulate(truth)[tabulate(truth) > 0L])
}

# A call that was withheld is not right.
balanced_accuracy <- function(truth, called) {
  class_balanced_mean((called == as.integer(truth)) %in% TRUE, truth)
}

brier_score <- function(probabilities, truth) {
  class_balanced_mean(rowSums((probabilities - (col(probabilities) == as.integer(truth)))^2), truth)
}

# A class with no samples, as in a cohort that lacks it, has a sensitivity of NA.
accuracy_estimate <- function(study, rows, called, nested) {
  truth <- study$y[rows]
  confusion <- table(truth = truth, predicted = as_class(called, levels(truth))) /
    (length(rows) / length(study$y))
  n <- c(table(study$y))
  n_called <- rowSums(confusion)
  false_calls <- colSums(confusion) - diag(confusion)
  sensitivity <- ifelse(n > 0, diag(confusion) / n, NA_real_)
  units <- split(subject_codes(study$y, study$subject), study$y)
  subjects <- ifelse(n > 0, vapply(units, effective_count, 0), 0)
  list(
    balanced_accuracy = balanced_accuracy(truth, called),
    interval = accuracy_interval(sensitivity[n > 0], subjects[n > 0], interval_widening(nested)),
    sensitivity = sensitivity,
    specificity = (sum(n_called) - n_called - false_calls) / (sum(n) - n),
    confusion = confusion, n_samples = n, n_subjects = subjects
  )
}

# A row for each of the `estimates`, after the columns of its `settings`.
accuracy_frame <- function(settings, estimates) {
  interval <- vapply(estimates, `[[`, c(0, 0), "interval")
  list2DF(c(settings, list(
    balanced_accuracy = vapply(estimates, `[[`, 0, "balanced_accuracy"),
    lower = unname(interval[1L, ]), upper = unname(interval[2L, ])
  )))
}

accuracy_interval <- function(sensitivity, n, widening) {
  added <- 2 / length(n)
  adjusted <- (sensitivity * n + added) / (n + 2 * added)
  error <- sqrt(sum(adjusted * (1 - adjusted) / (n + 2 * added))) / length(n)
  ends <- mean(adjusted) + c(-1, 1) * stats::qnorm(0.975) * widening * error
  c(
    lower = max(min(ends[[1L]], mean(sensitivity)), 0),
    upper = min(max(ends[[2L]], mean(sensitivity)), 1)
  )
}

# Samples are compared only within a fold, since each fold has its own panel and scale. A class's
# sample is found at the false-positive rate given by the share of others that outscore it.
roc_curves <- function(scores, truth, fold) {
  present <- which(tabulate(truth, nlevels(truth)) > 0L)
  rates <- lapply(present, function(class) {
    is_case <- as.integer(truth) == class
    sort(1 - fold_placements(class_log_odds(scores, class), is_case, fold)[is_case])
  })
  list(
    auc = 1 - mean(vapply(rates, mean, 0)),
    roc = list2DF(list(
      class = as_class(rep(present, lengths(rates)), levels(truth)),
      specificity = 1 - unlist(rates),
      sensitivity = unlist(lapply(rates, function(rate) seq_along(rate) / length(rate)))
    ))
  )
}
