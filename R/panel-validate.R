#' Measure a panel on an independent cohort
#'
#' Predicts patients who took no part in the fit, and compares that with their true outcomes.
#' Nothing is learnt from them. The cohort may lack some of the fit's classes; one of controls alone
#' gives the specificity. A fit with `clinical` columns also gets the markers' `added_value`.
#' Samples whose call is [withheld][panel_checks] are listed, and left out of the measures; if the
#' whole cohort is shifted, only its AUC, correlation or C is given. Use [align_panel()] then.
#'
#' @param fit A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
#' @param y The samples' outcomes, in any form that [regulanet()] takes.
#' @inheritParams regulanet-arguments
#' @inheritParams predict.regulanet
#' @return A [panel_performance] object, which has the formulas.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", folds = 0)
#' validate_panel(fit, simulate_classes(n = c(100, 100)), "class")
#' @export
validate_panel <- function(fit, x, y, ..., prior = NULL, unmeasured = NULL, abstain = TRUE,
                           subject = NULL, adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- at_prior(networks_of(fit), prior)
  kind <- outcome_of(networks)
  cohort <- cohort_for(networks, x, y, subject, adjust, assay, unmeasured)
  if (!is.null(fit[["study"]])) warn_if_seen(fit$study, cohort$values)
  judged <- judge_samples(networks, cohort, unmeasured, abstain)
  called <- which(is.na(judged$reasons))
  if (kind$can_measure(cohort, called)) {
    performance <- measure_cohort(networks, cohort, judged, called)
  } else {
    called <- integer()
    forced <- suppressMessages(judge_samples(networks, cohort, unmeasured, abstain = FALSE))
    performance <- kind$without_calls(measure_cohort(networks, cohort, forced, seq_along(cohort$y)))
  }
  list_withheld(performance, cohort, called, judged$reasons)
}

measure_cohort <- function(networks, cohort, judged, rows) {
  kind <- outcome_of(networks)
  for (name in intersect(c("values", "y", "response", "subject"), names(Filter(length, cohort)))) {
    cohort[[name]] <- take_rows(cohort[[name]], rows)
  }
  judged <- lapply(Filter(length, judged[c("scores", "clinical", "unknown")]), take_rows, rows)
  once <- rep(1L, length(rows))
  called <- kind$call(networks, judged$scores, FALSE)
  tested <- c(judged, list(
    row = seq_along(rows), round = once, fold = once, called = called,
    details = held_out_details(networks, called, judged$unknown), links = list(networks[["link"]])
  ))
  kind$performance(cohort, tested, networks, nested = FALSE)
}

# Every sample has a row of predictions, which is empty unless it was `called`.
list_withheld <- function(performance, cohort, called, reasons) {
  predictions <- frame_rows(performance$predictions, match(seq_along(reasons), called))
  known <- c(
    list(sample = rownames(cohort$values), repetition = 1L, fold = 1L),
    outcome_of(performance)$truth(cohort)
  )
  predictions[names(known)] <- known
  withheld <- which(!is.na(reasons))
  performance$predictions <- predictions
  performance$n_withheld <- length(withheld)
  performance$withheld <- list2DF(list(
    sample = predictions$sample[withheld], reason = as.character(reasons[withheld])
  ))
  performance
}

# Samples on which the fit can be measured. Those with no outcome go, with a warning.
cohort_for <- function(networks, x, y, subject, adjust, assay, unmeasured = NULL) {
  if (missing(y) || is.null(y)) abort("{.arg y} is needed: each sample's outcome.")
  cohort <- labelled_samples_for(networks, x, y, subject, adjust, assay, unmeasured)
  cohort <- drop_unlabelled(cohort)
  cohort$y <- factor(cohort$y, networks$classes)
  check_complete(cohort$subject, rownames(cohort$values), "subject")
  kind <- outcome_of(networks)
  if (!kind$can_measure(cohort, seq_along(cohort$y))) abort("The cohort needs {kind$needs}.")
  if (!is.null(subject)) {
    return(cohort)
  }
  add_cohort_subjects(cohort, c(outcome_columns(y), networks$covariates))
}

# Samples whose `y` has the classifier's classes as its levels, and NA where there is no label.
labelled_samples_for <- function(networks, x, y, subject, adjust, assay, unmeasured) {
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  assay <- assay %||% assay_like(x, networks$assay)
  samples <- as_labelled_samples(
    x, y, needs_of(networks, unmeasured), subject, assay, adjust, response_reader(networks)
  )
  unknown <- setdiff(levels(samples$y), networks$classes)
  if (length(unknown) > 0L) {
    abort(c(
      "{.arg y} has labels that the fit does not know: {quote_some(unknown)}.",
      i = "Its classes are {quote_some(networks$classes)}."
    ))
  }
  samples$y <- factor(as.character(samples$y %||% rep(NA, nrow(samples$values))), networks$classes)
  samples
}

# Names repeat between studies, so samples are recognised by their values. Rounded values agree by
# chance now and then, and coarse ones so often that nothing can be told.
warn_if_seen <- function(study, values) {
  training <- as.matrix(study_inputs(study)[, colnames(values), drop = FALSE])
  seen <- duplicated(rbind(training, values))[-seq_len(nrow(training))] & !duplicated(values)
  named_alike <- any(rownames(values)[seen] %in% rownames(training))
  if ((named_alike || sum(seen) > 2L) && anyDuplicated(training) == 0L) {
    warn(c(
      "The cohort is not independent: the fit was trained on {quote_some(rownames(values)[seen])}.",
      i = "Leave those samples out, or the accuracy will be too high."
    ))
  }
}
