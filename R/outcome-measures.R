# What the measures of all kinds of outcome share.

fold_overlap_widening <- 1.4

interval_widening <- function(nested) {
  if (nested) fold_overlap_widening else 1
}

normal_reach <- function(nested) {
  stats::qnorm(0.975) * interval_widening(nested)
}

# Kish's count: subjects with many rows weigh more, so they are fewer in effect.
effective_count <- function(unit) {
  length(unit)^2 / sum(tabulate(unit)^2)
}

# Wilson's interval.
share_interval <- function(share, n, z) {
  reach <- z * sqrt(share * (1 - share) / n + (z / (2 * n))^2)
  ends <- (share + z^2 / (2 * n) + c(-1, 1) * reach) / (1 + z^2 / n)
  c(share, max(min(ends[[1L]], share), 0), min(max(ends[[2L]], share), 1))
}

influence_error <- function(influence, subject) {
  totals <- rowsum(influence, subject)
  sqrt(sum(totals^2) * length(totals) / (length(totals) - 1))
}

# The estimate and the two ends of its interval.
with_interval <- function(estimate, influence, subject, nested) {
  estimate + c(0, -1, 1) * normal_reach(nested) * influence_error(influence, subject)
}

# The same for the mean of positive `terms`, on the log scale.
mean_with_interval <- function(terms, subject, nested) {
  mean(terms) *
    exp(with_interval(0, (terms / max(mean(terms), 1e-300) - 1) / length(terms), subject, nested))
}

fold_numbers <- function(round, fold) {
  key <- round * (max(fold) + 1L) + fold
  match(key, unique(key))
}

measure_frame <- function(by_class, classes) {
  numbers <- do.call(rbind, by_class)
  list2DF(list(
    measure = rownames(numbers), class = rep(classes, each = nrow(by_class[[1L]])),
    estimate = unname(numbers[, 1L]), lower = unname(numbers[, 2L]), upper = unname(numbers[, 3L])
  ))
}

# A row for each of the `estimates`, whose main measure comes first, after its `settings`.
accuracy_frame <- function(settings, estimates) {
  interval <- vapply(estimates, `[[`, c(0, 0), "interval")
  main <- stats::setNames(list(vapply(estimates, `[[`, 0, 1L)), names(estimates[[1L]])[[1L]])
  list2DF(c(settings, main, list(lower = unname(interval[1L, ]), upper = unname(interval[2L, ]))))
}

# The row of the `measure` for this class, or no row where it was not estimated.
measure_of <- function(performance, measure, class = NA) {
  all <- performance$measures
  all[all$measure == measure & all$class %in% class & !is.na(all$estimate), ]
}

measure_titles <- c(
  auc = "AUC", sensitivity = "Sensitivity", specificity = "Specificity",
  ppv = "Positive predictive value", npv = "Negative predictive value",
  calibration_slope = "Calibration slope", calibration_intercept = "Calibration intercept",
  brier = "Brier score", c_index = "Harrell's C", hazard_ratio = "Hazard ratio, high to low risk",
  observed_expected = "Observed over expected events", r_squared = "R squared",
  rmse = "Root mean squared error", mae = "Mean absolute error", correlation = "Correlation",
  mean_error = "Observed less predicted", coverage = "Within the 95% prediction interval"
)

# The measures of some `classes` as text: `measure`, `class`, `estimate` and `interval`.
measure_table <- function(performance, classes = performance$measures$class) {
  measures <- performance$measures[performance$measures$class %in% classes, ]
  is_among <- function(...) measures$measure %in% c(...)
  is_ratio <- startsWith(measures$measure, "calibration") |
    is_among("hazard_ratio", "observed_expected")
  text <- function(number) {
    shown <- sprintf("%.*f", 3L - is_ratio, round(number, 3L - is_ratio) + 0)
    shown <- ifelse(is_among("rmse", "mae", "mean_error"), plain_numbers(signif(number, 3L)), shown)
    ifelse(is_among("sensitivity", "specificity", "ppv", "npv", "coverage"), percent(number), shown)
  }
  titles <- unname(measure_titles[measures$measure])
  if (!is.null(performance$horizon)) {
    timed <- is_among("auc", "brier", "observed_expected")
    titles[timed] <- paste(titles[timed], "at", plain_numbers(performance$horizon))
  }
  list2DF(list(
    measure = titles, class = measures$class, estimate = text(measures$estimate),
    interval = ifelse(
      is.na(measures$lower), "", paste(text(measures$lower), "to", text(measures$upper))
    )
  ))
}

# The `rows` of a measure_table(), as they are printed.
measure_lines <- function(rows, title) {
  text_table(list(
    c(title, rows$measure), c("Estimate", rows$estimate), c("95% interval", rows$interval)
  ))
}

# An interval that reaches so far on the logit scale. The error vanishes at 0 and 1, so there it is
# Wilson's for `n` subjects.
share_bounds <- function(share, reach, n) {
  ends <- stats::plogis(stats::qlogis(share) + c(-1, 1) * reach / (share * (1 - share)))
  if (anyNA(ends) || reach == 0) share_interval(share, n, stats::qnorm(0.975))[-1L] else ends
}

# The mean of the middle three or four values, which is no patient's own.
middle_of <- function(numbers) {
  sorted <- sort.int(unname(numbers), method = "quick")
  mean.default(sorted[abs(seq_along(sorted) - (length(sorted) + 1) / 2) <= 1.5])
}

direction_of <- function(effect) {
  c("down", "none", "up")[sign(effect) + 2]
}

missing_shares <- function(networks) {
  missing <- networks$counts %*% networks$training$missing[, networks$panel, drop = FALSE]
  c(missing) / sum(networks$counts)
}

# A row for each ordered pair of a matrix of coefficients.
effect_edges <- function(effect) {
  edges <- which(row(effect) != col(effect), arr.ind = TRUE)
  names <- colnames(effect)
  list2DF(list(
    regulator = names[edges[, 2L]], target = names[edges[, 1L]], weight = as.double(effect[edges])
  ))
}

measure_title <- function(x) {
  sub("^(.)", "\\U\\1", outcome_of(x)$measure_name, perl = TRUE)
}

# What is added to each case's false-positive rate so that tied cases lie evenly along their ties
# with the others, and an ROC curve crosses those on the diagonal.
tie_spread <- function(score, is_case, fold, weight = rep(1, length(score))) {
  if (anyDuplicated(score) == 0L) {
    return(0)
  }
  tie <- match(score, score) + length(score) * as.double(fold)
  tie <- match(tie, unique(tie))
  total <- function(weights, group) {
    c(rowsum(weights, group, reorder = FALSE))[match(group, unique(group))]
  }
  own <- weight * is_case
  place <- (stats::ave(own, tie, FUN = cumsum) - own / 2) / total(own, tie)
  (place - 0.5) * total(weight - own, tie) / total(weight - own, fold)
}
