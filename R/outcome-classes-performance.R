# How well classes were called.

# `held_out` has the `row`, `round` and `fold` of each row of `scores`, which hold any `prior`; and
# any `cut` that each was called by.
new_performance <- function(study, held_out, scores, model, nested, positive, prior, called) {
  truth <- study$y[held_out$row]
  classes <- levels(truth)
  calibrated <- has_probabilities(model)
  evidence <- if (calibrated) class_probabilities(scores) else -scores
  positive <- positive %||% usual_positive(classes)
  ranking <- class_ranking(study, held_out, scores, called, match(positive, classes))
  curves <- roc_curves(ranking$scores, truth, ranking$fold)
  predictions <- c(
    list(
      sample = rownames(study$values)[held_out$row], repetition = held_out$round,
      fold = held_out$fold, truth = truth, predicted = as_class(called, classes)
    ),
    class_columns(evidence, if (calibrated) "prob_" else "energy_", classes)
  )
  prevalence <- prior %||% c(prop.table(table(study$y)))
  risks <- if (is.null(prior)) class_scores(-scores, NULL, pmax(prevalence, 1e-300)) else scores
  unit <- subject_codes(study$y, study$subject)[held_out$row]
  reported <- if (length(classes) == 2L) positive else classes[classes %in% truth]
  measures <- lapply(match(reported, classes), function(class) {
    tested <- list(
      is_case = as.integer(truth) == class, called = called == class,
      log_odds = class_log_odds(risks, class), rank = class_log_odds(ranking$scores, class),
      fold = ranking$fold, unit = unit
    )
    class_measures(tested, prevalence[[class]], interval_widening(nested), calibrated)
  })
  structure(
    c(accuracy_estimate(study, held_out$row, called, nested), list(
      auc = curves$auc, roc = curves$roc,
      brier = if (calibrated) brier_score(evidence, truth) else NA_real_,
      measures = measure_frame(measures, reported), positive = positive, prior = prior,
      prevalence = prevalence, format_version = 2L, predictions = list2DF(predictions),
      nested = nested
    )),
    class = "panel_performance"
  )
}

# The `scores` that an ROC curve sorts, and the `fold` within which it does. Random folds are alike
# but for their panels, whose scores do not compare. Cohorts differ, and one cut-off must serve them
# all, so they are sorted together as they were called: by their distance from it, and wrongly if
# withheld.
class_ranking <- function(study, held_out, scores, called, positive) {
  if (is.null(study[["cohort"]])) {
    return(list(scores = scores, fold = fold_numbers(held_out$round, held_out$fold)))
  }
  if (!is.null(held_out$cut)) scores[, positive] <- scores[, positive] - held_out$cut
  withheld <- which(is.na(called))
  scores[cbind(withheld, as.integer(study$y[held_out$row[withheld]]))] <- min(scores) -
    diff(range(scores)) - 1
  list(scores = scores, fold = held_out$round)
}

# Of one class against all the others.
class_log_odds <- function(scores, class) {
  others <- scores[, -class, drop = FALSE]
  rival <- -row_minima(-others)
  scores[, class] - rival - log(rowSums(exp(others - rival)))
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
    score <- class_log_odds(scores, class)
    sort((1 - fold_placements(score, is_case, fold) + tie_spread(score, is_case, fold))[is_case])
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

class_performance <- function(study, tested, networks, nested) {
  measure <- function(scores, called) {
    new_performance(
      study, tested, scores, networks, nested, networks$positive, networks$prior, called
    )
  }
  scores <- with_prior(networks, tested$scores)
  performance <- measure(scores, tested$called)
  if (sum(performance$n_samples > 0L) < 2L) {
    performance[c("balanced_accuracy", "auc", "brier")] <- performance$interval[] <- NA_real_
  } else if (!is.null(tested$clinical)) {
    alone <- with_prior(networks, tested$clinical)
    performance$clinical <- measure(alone, highest_columns(alone))
    ranking <- class_ranking(study, tested, scores, tested$called)
    tested$fold <- ranking$fold
    performance$added_value <- added_value(study, tested, ranking$scores, alone, nested)
  }
  performance
}

brief_accuracy <- function(study, tested) {
  truth <- study$y[tested$row]
  is_mixed <- any(truth != truth[[1L]])
  list(
    balanced_accuracy = balanced_accuracy(truth, tested$called),
    auc = if (is_mixed) roc_curves(tested$scores, truth, tested$fold)$auc else NA_real_
  )
}

# What still holds where no call was made: the order of the samples.
without_calls <- function(performance) {
  for (field in c("balanced_accuracy", "interval", "sensitivity", "specificity", "brier")) {
    performance[[field]][] <- NA_real_
  }
  performance$confusion[] <- 0
  performance$added_value <- performance$clinical <- NULL
  performance$measures[performance$measures$measure != "auc", 3:5] <- NA_real_
  performance
}
