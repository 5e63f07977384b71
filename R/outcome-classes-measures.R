# The measures that a clinical report gives, each for one class against the rest.
#
# `tested` has a row for each held-out call: `is_case`, `called` (as a case), `log_odds` (of being
# one, at the prevalence), `rank` (what the ROC curve sorts by, within each `fold`) and `unit` (the
# subject). A subject counts once, however many rows it has.

# Names, and words in a name, that mark the class which a test is not meant to detect.
control_names <- paste0(
  "^(0|h[cv]|nc|cn|negative|neg|no|false|good|wt|wild.?type|",
  "un(treat|infect|expos)ed|non.?[a-z]+)s?$"
)
control_words <- paste0(
  "(^|[^a-z])(control|ctrl|ctl|healthy|normal|benign|unaffected|vehicle|placebo|sham|mock)s?",
  "($|[^a-z])"
)

check_positive <- function(positive, classes) {
  if (is.null(positive)) {
    return(usual_positive(classes))
  }
  if (!is.atomic(positive) || length(positive) != 1L || !as.character(positive) %in% classes) {
    abort(c("{.arg positive} must be one of the classes.", i = "They are {quote_some(classes)}."))
  }
  as.character(positive)
}

# Of two classes the second, as in glm(), unless it alone is named as the controls.
usual_positive <- function(classes) {
  if (length(classes) == 2L) classes[[2L - identical(are_controls(classes), c(FALSE, TRUE))]]
}

are_controls <- function(classes) {
  names <- tolower(classes)
  grepl(control_names, names) | grepl(control_words, names) | denies(names, rev(names))
}

# Whether each name is the absence of the `other`, as "noTB" is of "TB", and "HIV-" of "HIV+".
denies <- function(names, other) {
  stem <- sub("[ ._-]?(pos|positive|[+])$", "", other)
  before <- endsWith(names, stem) &
    grepl("^(no[nt]?|without)[ ._-]?$", substr(names, 1L, nchar(names) - nchar(stem)))
  after <- startsWith(names, stem) &
    grepl("^[ ._-]?(neg|negative|free|-)$", substring(names, nchar(stem) + 1L))
  before | after
}

# `prevalence` is the class's share among the patients to be tested, and `widening` allows for
# folds that share training samples.
class_measures <- function(tested, prevalence, widening, has_probabilities) {
  z <- stats::qnorm(0.975) * widening
  case <- tested$is_case
  n <- c(effective_count(tested$unit[case]), effective_count(tested$unit[!case]))
  # A withheld call is NA, and neither positive nor negative.
  shares <- function(is_call) c(mean(is_call[case]), mean(is_call[!case]))
  positive <- shares(tested$called %in% TRUE)
  negative <- shares(tested$called %in% FALSE)
  has_both <- any(case) && !all(case)
  measures <- rbind(
    auc = if (has_both) auc_interval(tested, n, z) else NaN,
    sensitivity = share_interval(positive[[1L]], n[[1L]], z),
    specificity = share_interval(negative[[2L]], n[[2L]], z),
    ppv = predictive_value(positive, n, prevalence, z),
    npv = predictive_value(rev(negative), rev(n), 1 - prevalence, z),
    if (has_probabilities && has_both) probability_measures(tested, prevalence, z)
  )
  if (!has_both) measures[c("ppv", "npv"), ] <- NA
  measures[is.nan(measures)] <- NA
  measures
}

# The share of right calls among the calls of a class, which is `called` in these shares of its own
# samples and of the rest. The interval is that of the log likelihood ratio, with half a subject
# added to each cell.
predictive_value <- function(called, n, prevalence, z) {
  estimate <- prevalence * called[[1L]] / sum(c(prevalence, 1 - prevalence) * called)
  adjusted <- (called * n + 0.5) / (n + 1)
  error <- sqrt(sum((1 - adjusted) / (adjusted * (n + 1))))
  ends <- stats::plogis(
    stats::qlogis(prevalence) + log(adjusted[[1L]] / adjusted[[2L]]) + c(-1, 1) * z * error
  )
  c(estimate, min(ends[[1L]], estimate), max(ends[[2L]], estimate))
}

# DeLong's placements: for a case the share of the others that it outscores, and for any other
# sample the share of cases that outscore it. Either kind has the AUC as its mean.
auc_placements <- function(score, is_case) {
  beaten <- rank(score)
  beaten[is_case] <- (beaten[is_case] - rank(score[is_case])) / sum(!is_case)
  beaten[!is_case] <- 1 - (beaten[!is_case] - rank(score[!is_case])) / sum(is_case)
  beaten
}

# Samples are compared only within a fold, since each fold has its own panel and scale. NaN in a
# fold that lacks cases or others.
fold_placements <- function(score, is_case, fold) {
  unsplit(Map(auc_placements, split(score, fold), split(is_case, fold)), fold)
}

# DeLong's error, on the logit scale. It vanishes as the classes part, so there the interval is
# Wilson's for the two classes' subjects together.
auc_interval <- function(tested, n, z) {
  placed <- fold_placements(tested$rank, tested$is_case, tested$fold)
  sides <- list(tested$is_case & !is.na(placed), !tested$is_case & !is.na(placed))
  auc <- mean(placed[sides[[1L]]])
  error <- sqrt(sum(vapply(sides, function(is) variance_of_mean(placed[is], tested$unit[is]), 0)))
  ends <- stats::plogis(stats::qlogis(auc) + c(-1, 1) * z * error / (auc * (1 - auc)))
  if (anyNA(ends) || error == 0) share_interval(auc, 4 / sum(1 / n), z) else c(auc, ends)
}

variance_of_mean <- function(values, unit) {
  totals <- rowsum(values - mean(values), unit)
  sum(totals^2) / length(values)^2 * length(totals) / (length(totals) - 1)
}

# The samples stand for a population with this prevalence: the logistic fits get the offset of
# case-control sampling, and the Brier score its weights.
probability_measures <- function(tested, prevalence, z) {
  case <- tested$is_case
  log_odds <- tested$log_odds
  sampling <- rep(stats::qlogis(mean(case)) - stats::qlogis(prevalence), length(case))
  errors <- (stats::plogis(log_odds) - case)^2
  weights <- c(prevalence, 1 - prevalence)
  brier <- sum(weights * c(mean(errors[case]), mean(errors[!case])))
  brier_error <- sqrt(sum(weights^2 * c(
    variance_of_mean(errors[case], tested$unit[case]),
    variance_of_mean(errors[!case], tested$unit[!case])
  )))
  rbind(
    calibration_slope = logistic_term(cbind(1, log_odds), sampling, tested, z),
    calibration_intercept = logistic_term(matrix(1, length(case)), sampling + log_odds, tested, z),
    brier = c(brier, stats::plogis(
      stats::qlogis(brier) + c(-1, 1) * z * brier_error / (brier * (1 - brier))
    ))
  )
}

# The last coefficient of a logistic regression, with Wald's interval. NA where it has no finite
# value, as the slope has none if the classes do not overlap.
logistic_term <- function(design, offset, tested, z) {
  case <- tested$is_case
  last <- ncol(design)
  term <- design[, last]
  parted <- min(term[case]) >= max(term[!case]) || min(term[!case]) >= max(term[case])
  if (last > 1L && parted) {
    return(rep(NA_real_, 3L))
  }
  # glm.fit() warns of any probability near 0 or 1, which a good test gives.
  fit <- suppressWarnings(stats::glm.fit(
    design, case, offset = offset, family = stats::binomial(), start = double(last)
  ))
  if (!fit$converged || fit$rank < last) {
    return(rep(NA_real_, 3L))
  }
  error <- sqrt(length(case) / effective_count(tested$unit)) / abs(fit$R[last, last])
  fit$coefficients[[last]] + c(0, -1, 1) * z * error
}

# The gain in AUC of `scores` over `baseline`, with its 95% interval: DeLong's paired comparison
# within folds, counting subjects. With more than two classes, the AUC is the mean of each against
# the rest.
added_value <- function(study, held_out, scores, baseline, nested) {
  truth <- study$y[held_out$row]
  unit <- subject_codes(study$y, study$subject)[held_out$row]
  fold <- fold_numbers(held_out$round, held_out$fold)
  gain <- 0
  influence <- numeric(length(truth))
  present <- which(tabulate(truth) > 0L)
  for (class in present) {
    is_case <- as.integer(truth) == class
    placed <- function(scores) fold_placements(class_log_odds(scores, class), is_case, fold)
    change <- placed(scores) - placed(baseline)
    gain <- gain + mean(change[is_case], na.rm = TRUE) / length(present)
    for (side in split(which(!is.na(change)), is_case[!is.na(change)])) {
      influence[side] <- influence[side] + (change[side] - mean(change[side])) / length(side)
    }
  }
  error <- sqrt(sum(rowsum(influence / length(present), unit)^2))
  reach <- normal_reach(nested) * error
  c(estimate = gain, lower = gain - reach, upper = gain + reach)
}
