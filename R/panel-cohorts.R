# Training across cohorts: markers that hold in each, and folds that leave one out.

check_cohorts <- function(study) {
  cohort <- study[["cohort"]]
  if (is.null(cohort)) {
    return(invisible())
  }
  if (nlevels(cohort) < 2L) abort("{.arg cohort} must have at least two cohorts, but has one.")
  codes <- indicators(as.integer(cohort), nlevels(cohort))
  if (qr(cbind(codes, class_indicators(study$y)))$rank < nlevels(cohort) + nlevels(study$y) - 1L) {
    abort(c(
      "{.arg cohort} coincides with the classes.",
      x = "A class that shares no cohort with the others cannot be told from its cohort."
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

# The moments, with each marker's class differences cut to what its worst cohort shows. Cohorts
# count as worse only as far as they differ by more than sampling error.
discount_inconsistent <- function(moments, y, cohort) {
  means <- t(matrix(moments$mean, ncol = nlevels(y)))
  site <- as.integer(droplevels(cohort))[order(y)]
  pattern <- means[sort(y), , drop = FALSE]
  activation <- pattern + moments$residual
  pattern <- pattern - (rowsum(pattern, site) / tabulate(site))[site, , drop = FALSE]
  # Each cohort's slope on the pooled class means, and its precision.
  squares <- rowsum(pattern^2, site)
  informs <- squares > 1e-12
  slope <- ifelse(informs, rowsum(pattern * activation, site) / squares, 0)
  by_site <- function(by_marker) rep(by_marker, each = nrow(slope))
  weight <- informs * squares / by_site(moments$variance)
  total <- pmax(colSums(weight), 1e-12)
  common <- colSums(weight * slope) / total
  apart <- slope - by_site(common)
  by_chance <- stats::qchisq(cohort_agreement, pmax(colSums(informs) - 1, 1))
  excess <- colSums(weight * apart^2) - by_chance
  between <- by_site(pmax(excess, 0) / pmax(total - colSums(weight^2) / total, 1e-12))
  worst <- common + row_minima(t(apart * weight * between / (1 + weight * between)))
  centre <- colMeans(means)
  moments$mean <- centre + pmin(pmax(worst, 0), 1) * (moments$mean - centre)
  moments
}

# A row for each cohort, from the folds that left it out.
cohort_performance <- function(study, held_out, scores, called) {
  rows <- lapply(unname(split(seq_along(held_out$row), held_out$fold)), function(own) {
    truth <- study$y[held_out$row[own]]
    mixed <- any(truth != truth[[1L]])
    data.frame(
      n = length(truth), balanced_accuracy = balanced_accuracy(truth, called[own]),
      auc = if (mixed) roc_curves(scores[own, ], truth, rep(1L, length(own)))$auc else NA_real_
    )
  })
  cbind(cohort = levels(study$cohort), do.call(rbind, rows))
}

shuffle_within_cohorts <- function(y, subject, cohort) {
  labels <- as.integer(y)
  for (own in split(seq_along(y), cohort %||% 1L)) {
    labels[own] <- shuffle_labels(y[own], subject[own], 1L)
  }
  as_class(labels, levels(y))
}
