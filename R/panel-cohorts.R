# Training across cohorts: the design, and folds that leave one out.

check_cohorts <- function(study) {
  cohort <- study[["cohort"]]
  if (is.null(cohort)) {
    return(invisible())
  }
  if (nlevels(cohort) < 2L) abort("{.arg cohort} must have at least two cohorts, but has one.")
  codes <- indicators(as.integer(cohort), nlevels(cohort))
  if (qr(cbind(codes, class_indicators(study$y)))$rank < nlevels(cohort) + nlevels(study$y) - 1L) {
    abort(c(
      "{.arg cohort} coincides with the outcome.",
      x = "Outcomes that share no cohort cannot be told from their cohorts."
    ))
  }
}

cohort_splits <- function(study) {
  rows <- seq_along(study$y)
  blocks <- fold_blocks(study) %||% rows
  # A cohort is left out together with its subjects' samples elsewhere.
  left_out <- lapply(split(blocks, study$cohort, drop = TRUE), function(own) which(blocks %in% own))
  needed <- names(left_out)[!vapply(left_out, leaves_two_subjects, TRUE, study$y, study$subject)]
  if (length(needed) > 0L) {
    abort(c(
      "Without the cohort {quote_some(needed)}, a class has fewer than 2 subjects to train on.",
      i = "Use {.code folds = 0} to skip the estimate, or {.arg adjust} in place of {.arg cohort}."
    ))
  }
  lapply(seq_along(left_out), function(fold) {
    list(
      train = rows[-left_out[[fold]]], test = which(as.integer(study$cohort) == fold),
      round = 1L, fold = fold
    )
  })
}

# A row for each cohort, from the folds that left it out.
cohort_performance <- function(study, tested) {
  rows <- lapply(unname(split(seq_along(tested$row), tested$fold)), function(own) {
    own <- lapply(tested[c("row", "round", "fold", "scores", "called")], take_rows, own)
    list2DF(c(list(n = length(own$row)), outcome_of(study)$brief(study, own)))
  })
  cbind(cohort = levels(study$cohort), do.call(rbind, rows))
}
