#' Measure a classifier on an independent cohort
#'
#' Classifies patients who took no part in the fit, and compares the calls with their true classes.
#' Nothing is learnt from them. The cohort may lack some of the fit's classes, but needs two.
#' Samples whose call is [withheld][panel_checks] are listed, and left out of the measures; if the
#' whole cohort is shifted, only its AUC is given. Use [align_panel()] then.
#'
#' @param fit A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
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
  networks <- networks_of(fit)
  prior <- check_prior(prior, networks$classes, networks) %||% networks$prior
  cohort <- cohort_for(networks, x, y, subject, adjust, assay, unmeasured)
  if (!is.null(fit[["study"]])) warn_if_seen(fit$study, cohort$values)
  judged <- judge_samples(networks, cohort, unmeasured, abstain)
  measure <- function(energies, rows) {
    scores <- class_scores(energies[rows, , drop = FALSE], networks$temperature, prior)
    once <- rep(1L, length(rows))
    tested <- list(
      values = cohort$values[rows, , drop = FALSE], y = cohort$y[rows],
      subject = cohort$subject[rows]
    )
    new_performance(
      tested, list(row = seq_along(rows), round = once, fold = once), scores, networks,
      nested = FALSE, networks$positive, prior, call_classes(networks, scores, prior)
    )
  }
  called <- which(is.na(judged$reasons))
  if (length(unique(cohort$y[called])) < 2L) {
    called <- integer()
    forced <- suppressMessages(judge_samples(networks, cohort, unmeasured, abstain = FALSE))
    performance <- without_calls(measure(forced$energies, seq_along(cohort$y)))
  } else {
    performance <- measure(judged$energies, called)
  }
  list_withheld(performance, cohort, called, judged$reasons)
}

# What still holds where no call was made: the order of the samples.
without_calls <- function(performance) {
  for (field in c("balanced_accuracy", "interval", "sensitivity", "specificity", "brier")) {
    performance[[field]][] <- NA_real_
  }
  performance$confusion[] <- 0
  performance$measures[performance$measures$measure != "auc", 3:5] <- NA_real_
  performance
}

# Every sample has a row of predictions, which is empty unless it was `called`.
list_withheld <- function(performance, cohort, called, reasons) {
  predictions <- frame_rows(performance$predictions, match(seq_along(reasons), called))
  predictions[c("sample", "repetition", "fold", "truth")] <-
    list(rownames(cohort$values), 1L, 1L, cohort$y)
  withheld <- which(!is.na(reasons))
  performance$predictions <- predictions
  performance$n_withheld <- length(withheld)
  performance$withheld <- list2DF(list(
    sample = predictions$sample[withheld], reason = as.character(reasons[withheld])
  ))
  performance
}

# Samples of two or more of the classifier's classes. Those with no label go, with a warning.
cohort_for <- function(networks, x, y, subject, adjust, assay, unmeasured = NULL) {
  if (missing(y) || is.null(y)) abort("{.arg y} is needed: each sample's class.")
  cohort <- labelled_samples_for(networks, x, y, subject, adjust, assay, unmeasured)
  cohort <- drop_unlabelled(cohort)
  cohort$y <- factor(cohort$y, networks$classes)
  check_complete(cohort$subject, rownames(cohort$values), "subject")
  if (length(unique(cohort$y)) < 2L) abort("The cohort needs samples of at least two classes.")
  if (!is.null(subject)) {
    return(cohort)
  }
  add_cohort_subjects(cohort, c(named_columns(y), networks$covariates))
}

# Samples whose `y` has the classifier's classes as its levels, and NA where there is no label.
labelled_samples_for <- function(networks, x, y, subject, adjust, assay, unmeasured) {
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  assay <- assay %||% assay_like(x, networks$assay)
  samples <- as_labelled_samples(x, y, needs_of(networks, unmeasured), subject, assay, adjust)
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
