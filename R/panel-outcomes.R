#' Panels for a number, or for a time to an event
#'
#' [regulanet()] and [screen_markers()] take three kinds of outcome in `y`:
#' * **A time**: a right-censored [survival::Surv()] object, or a formula such as
#'   `~ Surv(months, died)`. No time may be missing or negative.
#' * **A number.** Numbers that could be class labels, with enough subjects for each value, are
#'   taken as classes, and so are up to ten codes that count from 0 or 1. `outcome = "number"`
#'   settles it, and counts the levels of an ordered factor.
#' * **Classes**: anything else.
#'
#' A feature that keeps the very order of the outcome, as the follow-up does in any unit, is left
#' out. If `y` names only a time or only an event, and the table has the other, the call asks.
#'
#' @section The model:
#' The outcome is one more node in the markers' network. For a time, that node is its deviance
#' residual. With `clinical`, it is what a ridge regression on those columns leaves.
#' 1. The pool is the 200 markers with the highest rank correlation with the node (or `candidates`
#'    of them, if that is more), or the `candidates` that were given.
#' 2. Each gets the logistic transform of [panel_selection], and is standardised. \eqn{C} holds the
#'    correlations of these \eqn{m} markers, and \eqn{r} theirs with the node.
#' 3. One patient's time says little, so for a time \eqn{r} becomes \eqn{C (C + 10 m I / n)^{-1} r},
#'    for \eqn{n} subjects: the correlations with a ridge regression on the whole pool. That is
#'    skipped where the evidence is [sparse][panel_selection], which also sets the panel's size.
#' 4. Markers are added one at a time, each the one that most raises \eqn{r' (C + d I)^{-1} r} on
#'    the panel, with \eqn{d = \min(1, 100 / n)}.
#' 5. The score has the weights \eqn{(C + d I)^{-1} r}, scaled to unit variance. A marker without a
#'    value is integrated out, by solving for the others alone.
#' 6. Inner folds repeat all that. A linear or Cox regression on their held-out scores gives the
#'    slope that turns a score into the number or the log hazard. A gamma prior with shape 2 and
#'    mode 0.4 keeps it positive, so that on noise the predictions flatten.
#'
#' A prediction interval reaches as far as 95% of those held-out errors, and further where a marker
#' has no value. It covers 95% of patients on average, not at each level of the outcome.
#'
#' Survival is \eqn{e^{-H(t) e^\eta}} for the log hazard \eqn{\eta}. The baseline \eqn{H} comes from
#' the held-out scores, with Efron's rule for ties. A fit is shared, so it keeps \eqn{H} only at the
#' mean times of three or more events, and is linear in between. Hazards are taken to be
#' proportional, and censoring to say nothing of the risk; competing events count as censorings.
#' With `cohort`, each cohort has its own baseline while the markers are chosen.
#'
#' @section Strata:
#' Where folds, steps, the [checks][panel_checks] and [align_panel()] speak of classes, they use two
#' strata: the halves of a number; or the earliest events, up to half of the samples, and the rest.
#' Each needs as many subjects as there are `folds`. A fold draws its strata again from its own
#' training samples.
#'
#' @section What is for classes only:
#' The published methods and their `beta`; `prior` and `positive`; rewired pairs, [search_panels()]
#' and `$search`; [set_threshold()]; [compare_coefficients()]; and [compare_classifiers()]. All of
#' them compare one class with another.
#'
#' @return Nothing: this page describes what [regulanet()] does.
#' @seealso [panel_performance] for the measures, and [plot.regulanet] for the plots.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' set.seed(1)
#' patients <- simulate_outcome("time")
#' fit <- regulanet(Surv(months, died) ~ ., data = patients, repeats = 1)
#' fit
#' predict(fit, patients[1:2, ], type = "survival", times = c(12, 60))
#' plot(fit, "survival")
#'
#' fit <- regulanet(simulate_outcome("number"), "score", repeats = 1)
#' predict(fit, simulate_outcome("number", n = 2), type = "interval")
#' @name panel_outcomes
NULL
