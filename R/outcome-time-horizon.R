# Measures of a time at a horizon. A patient who was censored before it has an unknown outcome, so
# the others weigh more: by one over their chance of being followed so long.

# A row for each distinct `time`: those `at_risk`, the `survival` just after it, and Greenwood's
# `variance` of its logarithm.
kaplan_meier <- function(time, event, leaves_first = FALSE) {
  distinct <- sort(unique(time))
  place <- match(time, distinct)
  count <- function(rows) tabulate(place[rows], length(distinct))
  at_risk <- rev(cumsum(rev(count(TRUE)))) - count(leaves_first)
  n_events <- count(event == 1)
  list2DF(list(
    time = distinct, at_risk = at_risk, survival = cumprod(1 - n_events / pmax(at_risk, 1)),
    variance = cumsum(n_events / pmax(as.double(at_risk) * (at_risk - n_events), 1))
  ))
}

# The `survival` at these times, and the `lower` and `upper` ends of its interval, on the log-log
# scale. `inflation` multiplies the error.
survival_at <- function(curve, times, inflation = 1) {
  place <- findInterval(times, curve$time) + 1L
  survival <- c(1, curve$survival)[place]
  reach <- stats::qnorm(0.975) * inflation * sqrt(c(0, curve$variance)[place]) / -log(survival)
  reach[!is.finite(reach)] <- 0
  list2DF(list(survival = survival, lower = survival^exp(reach), upper = survival^exp(-reach)))
}

# How much wider an interval is than if the rows `made` were as many patients.
error_inflation <- function(made, nested) {
  interval_widening(nested) * sqrt(nrow(made) / effective_count(made$subject))
}

# Unasked, about the time by which half of the events had happened.
choose_horizon <- function(performance, horizon) {
  made <- made_predictions(performance)
  events <- made$time[made$event == 1]
  trained <- max(unlist(lapply(performance$links, function(link) link$hazard$time)))
  if (is.null(horizon)) {
    middle <- stats::quantile(
      events[events <= max(trained, min(events))], 0.5, names = FALSE, type = 1L
    )
    rounded <- signif(middle, 2:3)
    return(
      performance$horizon %||%
        c(rounded[rounded >= min(events) & rounded < max(made$time)], middle)[[1L]]
    )
  }
  horizon <- check_number(horizon, min = 0)
  if (horizon < min(events) || horizon > trained || !any(outlasts(made, horizon))) {
    abort(c(
      "{.arg horizon} must have events before it, and patients followed beyond it.",
      i = "Events start at {signif(min(events), 3L)}, and follow-up ends at
           {signif(min(max(made$time), trained), 3L)}."
    ))
  }
  horizon
}

outlasts <- function(made, horizon) {
  made$time > horizon | made$time == horizon & made$event == 0
}

# The predictions, each with its `risk` of an event by the horizon, whether it `is_case`, and its
# `weight`, which is 0 where the outcome is unknown. The other arguments name a column and its
# baseline.
at_horizon <- function(performance, log_hazard = "predicted", baseline = "hazard") {
  made <- made_predictions(performance)
  horizon <- performance$horizon
  baseline <- vapply(performance$links, function(link) hazard_at(link[[baseline]], horizon), 0)
  made$risk <- -expm1(-baseline[made$fit] * exp(pmin(made[[log_hazard]], most_log_hazard)))
  made$is_case <- made$event == 1 & made$time <= horizon
  followed <- kaplan_meier(made$time, 1 - made$event, leaves_first = made$event == 1)
  before <- findInterval(pmin(made$time, horizon), followed$time, left.open = TRUE)
  made$weight <- (made$is_case | outlasts(made, horizon)) / c(1, followed$survival)[before + 1L]
  made
}

# For a case, the weighted share of its fold's other patients that it outscores; for those, the
# share of cases that outscore them. NA where the outcome is unknown, or a fold lacks either side.
horizon_placements <- function(made, score = made$predicted) {
  placed <- rep(NA_real_, nrow(made))
  for (rows in split(which(made$weight > 0), made$fit[made$weight > 0])) {
    is_case <- made$is_case[rows]
    place <- match(score[rows], sort(unique(score[rows])))
    below <- function(side) {
      weights <- c(rowsum(made$weight[rows] * side, place))
      (cumsum(weights) - weights / 2)[place] / sum(weights)
    }
    placed[rows] <- ifelse(is_case, below(!is_case), 1 - below(is_case))
  }
  placed
}

horizon_auc <- function(made, nested) {
  placed <- horizon_placements(made)
  known <- !is.na(placed)
  share <- made$weight * known / stats::ave(made$weight * known, made$is_case, FUN = sum)
  auc <- sum((share * placed)[known & made$is_case]) / any(known)
  influence <- replace(share * (placed - auc), !known, 0)
  reach <- normal_reach(nested) * influence_error(influence, made$subject)
  c(auc, share_bounds(auc, reach, effective_count(made$subject)))
}

time_measures <- function(performance) {
  made <- at_horizon(performance)
  nested <- performance$nested
  y <- follow_up(cbind(made$time, made$event), made$fit)
  cox_term <- function(term) {
    fit <- fit_cox(y, cbind(as.double(term)))
    ends <- with_interval(fit$effect, fit$influence, made$subject, nested)
    # Without overlap, or without a difference, the estimate has no finite value.
    replace(ends, c(fit$information) < 1e-3, NA)
  }
  observed <- survival_at(
    kaplan_meier(made$time, made$event), performance$horizon, error_inflation(made, nested)
  )
  rbind(
    hazard_ratio = exp(cox_term(made$group == "high")),
    calibration_slope = cox_term(made$predicted),
    auc = horizon_auc(made, nested),
    brier = mean_with_interval(made$weight * (made$is_case - made$risk)^2, made$subject, nested),
    observed_expected = (1 - unlist(observed[c(1L, 3L, 2L)], use.names = FALSE)) / mean(made$risk)
  )
}
