#' Measure a classifier on an independent cohort
#'
#' Classifies patients who took no part in the fit, and compares the calls with their true classes.
#' Nothing is learnt from them. The cohort may lack some of the fit's classes, but needs two.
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
validate_panel <- function(fit, x, y, ..., prior = NULL, subject = NULL, adjust = NULL,
                           assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(fit)
  prior <- check_prior(prior, networks$classes, networks) %||% networks$prior
  cohort <- cohort_for(networks, x, y, subject, adjust, assay)
  warn_if_seen(fit[["study"]], cohort$values)
  scores <- class_scores(sample_energies(networks, cohort), networks$temperature, prior)
  rows <- seq_along(cohort$y)
  held_out <- list(row = rows, round = rep(1L, length(rows)), fold = rep(1L, length(rows)))
  new_performance(
    cohort, held_out, scores, networks, nested = FALSE, networks$positive, prior,
    call_classes(networks, scores, prior)
  )
}

# Labelled samples whose `y` has the classifier's classes as its levels.
cohort_for <- function(networks, x, y, subject, adjust, assay) {
  if (!missing(x)) assay <- assay %||% assay_like(x, networks$assay)
  cohort <- as_labelled_samples(
    x, y, networks$inputs, subject, networks$covariates, assay, adjust, networks$n_features
  )
  unknown <- setdiff(levels(cohort$y), networks$classes)
  if (length(unknown) > 0L) {
    abort(c(
      "{.arg y} has labels that the fit does not know: {quote_some(unknown)}.",
      i = "Its classes are {quote_some(networks$classes)}."
    ))
  }
  if (nlevels(cohort$y) < 2L) abort("The cohort needs samples of at least two classes.")
  cohort$y <- factor(as.character(cohort$y), networks$classes)
  rownames(cohort$values) <- complete_names(rownames(cohort$values), nrow(cohort$values), "")
  cohort
}

# Names repeat between studies, so samples are recognised by their values. Rounded values agree by
# chance now and then, and coarse ones so often that nothing can be told.
warn_if_seen <- function(study, values) {
  if (is.null(study)) {
    return(invisible())
  }
  training <- study$values[, colnames(values), drop = FALSE]
  seen <- duplicated(rbind(training, values))[-seq_len(nrow(training))] & !duplicated(values)
  named_alike <- any(rownames(values)[seen] %in% rownames(training))
  if ((named_alike || sum(seen) > 2L) && anyDuplicated(training) == 0L) {
    warn(c(
      "The cohort is not independent: the fit was trained on {quote_some(rownames(values)[seen])}.",
      i = "Leave those samples out, or the accuracy will be too high."
    ))
  }
}
