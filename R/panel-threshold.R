#' Lock a test at a sensitivity or specificity
#'
#' Sets the cut-off above which a sample is called `positive`, from the fit's held-out predictions.
#' [predict()][predict.regulanet], [validate_panel()] and [write_panel()] then use it, whatever
#' their `prior`. Probabilities do not change.
#'
#' A cut-off that just reaches the target among the held-out samples would miss it in half of all
#' studies. So it is placed where the target is met with the given `confidence`: among \eqn{n}
#' subjects, at the order statistic \eqn{k} for which \eqn{Beta(k, n + 1 - k)} passes the target
#' with that probability. `$performance` is measured again, each fold with a cut-off from the
#' other folds. The figures of other panels, in `$smallest` and `by_size`, stay without it.
#'
#' @param fit A fit from [regulanet()], with `folds` above 0. With more than two classes it needs
#'   `positive`, and a sample under the cut-off gets the most probable of the other classes.
#' @param sensitivity,specificity One of them: a number between 0 and 1 to reach on new patients.
#'   With neither, the cut-off is removed.
#' @param confidence Number from 0.5 to 0.99: how sure it must be that the target is reached. More
#'   costs some of the other rate, and needs more subjects.
#' @inheritParams regulanet-arguments
#' @return The fit. `$networks$threshold` has the `measure`, its `target`, and the cut-off in
#'   `log_odds` under equal priors.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(c(healthy = 60, ill = 60), shift = 1), "class", repeats = 1)
#' set_threshold(fit, specificity = 0.9)
#' @export
set_threshold <- function(fit, sensitivity = NULL, specificity = NULL, ..., confidence = 0.7) {
  check_dots_empty(...)
  fit <- check_lockable(fit)
  confidence <- check_number(confidence, min = 0.5, max = 0.99)
  goal <- check_goal(sensitivity, specificity)
  held_out <- held_out_of(fit)
  networks <- fit$networks
  if (is.null(goal)) {
    fit$networks$threshold <- NULL
    fit$performance <- remeasure(fit, highest_columns(held_out$scores))
    fit$performance$threshold <- NULL
    return(fit)
  }
  log_odds <- evidence_for_positive(networks, held_out$scores, networks$prior)
  is_case <- fit$study$y[held_out$row] == networks$positive
  counted <- is_case == (goal$measure == "sensitivity")
  unit <- subject_codes(fit$study$y, fit$study$subject)[held_out$row]
  n <- effective_count(unit[counted])
  check_enough_to_lock(goal, n, confidence)
  level <- tolerance_level(goal$target, n, confidence)
  cut_from <- function(rows) {
    side <- if (goal$measure == "sensitivity") -1 else 1
    side * stats::quantile(side * log_odds[rows & counted], level, names = FALSE, type = 6L)
  }
  fit$networks$threshold <- c(goal, list(log_odds = cut_from(TRUE)))
  cut <- double(length(unit))
  for (fold in split(seq_along(unit), held_out[c("round", "fold")], drop = TRUE)) {
    cut[fold] <- cut_from(!unit %in% unit[fold])
  }
  fit$performance <- remeasure(
    fit, call_classes(networks, held_out$scores, networks$prior, cut), cut
  )
  fit$performance$threshold <- goal
  fit
}

check_lockable <- function(fit) {
  fit <- current_fit(check_class(fit, "regulanet", "the result of regulanet()"))
  check_for_classes(fit, "A cut-off for sensitivity or specificity")
  check_has_probabilities(fit$networks, "cut-off")
  if (is.null(fit$performance)) {
    abort(c(
      "A cut-off is set from held-out predictions, and this fit has none.",
      i = "Fit it with {.arg folds} above 0."
    ))
  }
  if (is.null(fit$networks$positive)) {
    abort(c(
      "A cut-off needs one class to detect.",
      i = "Fit with {.arg positive} set to one of {quote_some(fit$networks$classes)}."
    ))
  }
  fit
}

check_goal <- function(sensitivity, specificity) {
  given <- Filter(Negate(is.null), list(sensitivity = sensitivity, specificity = specificity))
  if (length(given) == 2L) {
    abort("Give {.arg sensitivity} or {.arg specificity}, not both: one cut-off sets the two.")
  }
  if (length(given) == 1L) {
    target <- given[[1L]]
    if (!are_numbers(target, several = FALSE) || target <= 0 || target >= 1) {
      abort_argument(target, names(given), "a number above 0 and below 1")
    }
    list(measure = names(given), target = as.double(target))
  }
}

# Even the most extreme of n subjects bounds only so large a share of the population.
check_enough_to_lock <- function(goal, n, confidence) {
  needed <- ceiling(log1p(-confidence) / log(goal$target))
  if (n < needed) {
    who <- if (goal$measure == "sensitivity") "of" else "outside"
    abort(c(
      "A {goal$measure} of {goal$target} needs at least {needed} subjects {who} the positive
       class.",
      i = "With these {floor(n)}, {.arg {goal$measure}} can be at most
           {floor(100 * (1 - confidence)^(1 / n)) / 100}."
    ))
  }
}

# The quantile of n subjects that has `target` of the population below it, with this confidence.
tolerance_level <- function(target, n, confidence) {
  shortfall <- function(k) stats::pbeta(target, k, n + 1 - k) - (1 - confidence)
  stats::uniroot(shortfall, c(1e-9, n + 1 - 1e-9), tol = 1e-9)$root / (n + 1)
}
