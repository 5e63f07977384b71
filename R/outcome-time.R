# A right-censored time: the node is its deviance residual, and a Cox model links the score to it.

time_outcome <- function() {
  node_outcome(list(
    claims = function(given, subject, fewest) inherits(given, "Surv"),
    read = read_time, check = check_events, strata = early_events,
    site_strata = function(networks, response) {
      inform("{.arg y} is not used: times at another site depend on its follow-up.")
      as_class(rep(NA_integer_, nrow(response)), networks$classes)
    },
    response_columns = c("time", "event"),
    as_given = function(response) {
      structure(
        response, dimnames = list(NULL, c("time", "status")), type = "right", class = "Surv"
      )
    },
    node = deviance_residuals, smoothing = time_smoothing,
    clinical = function(design, study, rows) {
      ridge <- length(rows) / count_subjects(study$subject, rows)
      y <- follow_up(study$response[rows, , drop = FALSE], study[["cohort"]][rows])
      cbind(fit_cox(y, design, ridge = ridge)$effect)
    },
    link = link_to_time, marker_tests = cox_tests,
    needs_calibration = function(study, rows) !is.null(study$clinical),
    types = c("log_hazard", "survival", "group"), predict = predict_time,
    details = function(networks, called, unknown) list(group = risk_groups(networks, called)),
    columns = function(networks, judged) {
      called <- node_calls(networks, judged)
      list(.pred_log_hazard = called, .pred_group = risk_groups(networks, called))
    },
    explanation = function(rows, title) {
      hazard <- plain_numbers(signif(exp(rows$estimate[[1L]]), 2L))
      list(
        origin = 0, guide = "The dashed line is the usual hazard.", sides = c("Sooner", "Later"),
        axis = "Log relative hazard",
        verdict = paste(hazard, "times the usual hazard")
      )
    },
    measure = "c_index", order_measure = "c_index", measure_name = "Harrell's C",
    measure_note = "Harrell's C is the share of comparable pairs that were ranked right.",
    agreement = concordance, bounds = share_bounds,
    fitted_measure = function(response, score, clinical) {
      slope <- fit_cox(follow_up(response), cbind(score), clinical, weak_ridge)$effect
      concordance(response, clinical + slope * score)$estimate
    },
    measures = time_measures, horizon = choose_horizon,
    can_measure = function(cohort, rows) {
      response <- cohort$response[rows, , drop = FALSE]
      length(rows) > 2L && !is.nan(concordance(response, double(length(rows)))$estimate)
    },
    needs = "three or more samples, and an event that another sample outlasts",
    chance = function(x) 0.5, tolerable_loss = 0.01,
    facts = function(networks) {
      list(Outcome = sprintf(
        "%s, a time (%d samples, %s)", networks$outcome_name, sum(networks$counts),
        count_of(networks$link$n_events, "event")
      ))
    },
    effect_columns = function(markers, networks) {
      list(
        c("At high risk", markers$direction), c("Hazard ratio", two_decimals(exp(markers$effect)))
      )
    },
    effect_title = function(table, study, scale) "Log hazard ratio for one standard deviation",
    write_ending = write_out_survival,
    effect_note = "A hazard ratio is for one standard deviation of that marker alone.",
    node_note = "Arrows lead to the outcome, and a positive one means a sooner event.",
    describe = describe_risk_groups, gain_title = "C",
    summary = paste(
      "The outcome's node was its deviance residual, smoothed by a ridge regression on the kept",
      "markers. Inner folds repeated the selection, and a Cox regression on their held-out scores,",
      "with Efron's rule for ties, gave the log hazard and the baseline. Risk groups were cut at",
      "the training median. Measures at a horizon weigh patients by the inverse of their chance of",
      "being followed."
    ),
    plots = c(
      network = "outcome_network", survival = "risk_groups", forest = "forest",
      markers = "marker_survival", roc = "horizon_roc", calibration = "horizon_calibration",
      decision = "horizon_decision", size = "size", frequency = "frequency"
    ),
    figures = function(performance) {
      c(
        survival = "Risk groups", roc = "ROC curve", calibration = "Calibration",
        decision = "Decision curve"
      )[!is.na(performance$c_index)]
    },
    describe_tested = function(predictions) {
      paste0(format_count(nrow(predictions)), ", with ", count_of(sum(predictions$event), "event"))
    }
  ))
}

# A time or an event by itself would be read as if nobody were censored.
doubt_censoring <- function(given, titles, study) {
  is_named <- length(titles) == 1L && !inherits(given, "Surv") && names_follow_up(titles)
  is_event <- is_named && count_distinct(given) <= 2L
  partner <- if (is_event || is_named && is.numeric(given)) find_partner(study, titles, is_event)
  if (!is.null(partner)) {
    pair <- rlang::syms(if (is_event) c(partner, titles) else c(titles, partner))
    ask(c(
      "{quote_some(titles)} and {quote_some(partner)} look like follow-up, and {.arg y} names one.",
      i = "For a time to an event, give {.code y = ~ {deparse1(rlang::call2('Surv', !!!pair))}}.",
      i = paste0(
        "If nobody was censored, set {.code outcome = \"", if (is_event) "classes" else "number",
        "\"}."
      )
    ))
  }
}

count_distinct <- function(column) {
  length(unique(column[!is.na(column)]))
}

# The title of a column of times that goes with an event, or of events that goes with a time.
find_partner <- function(study, title, is_event) {
  others <- setdiff(c(names(study$samples), colnames(study$values)), title)
  # Most genes end in a digit.
  others <- others[!has_pattern(others, "[0-9]$")]
  Find(x = others[names_follow_up(others) | tolower(others) == "status"], function(other) {
    column <- sample_column(study, other, "y")
    if (is_event) {
      is.numeric(column) && count_distinct(column) > 10L
    } else {
      count_distinct(column) == 2L
    }
  })
}

read_time <- function(given, samples, levels) {
  if (!inherits(given, "Surv")) {
    abort_argument(given, "y", "a time to an event, such as Surv(months, died)")
  }
  if (!identical(attr(given, "type"), "right")) {
    abort(c(
      "Only right-censored times can be used, and {.arg y} is of the type
       {.val {attr(given, 'type')}}.",
      i = "Give {.code Surv(time, event)}, with a 1 or {.code TRUE} for each event."
    ))
  }
  response <- matrix(
    as.double(unclass(given)), ncol = 2L, dimnames = list(NULL, c("time", "event"))
  )
  faults <- list(
    "is missing or infinite" = !is.finite(response[, 1L]), "is negative" = response[, 1L] < 0,
    "has no status, or one that is neither an event nor a censoring" = is.na(response[, 2L])
  )
  for (fault in names(Filter(function(rows) any(rows, na.rm = TRUE), faults))) {
    abort(c(
      "The time {fault} for {quote_some(samples[which(faults[[fault]])])}.",
      i = "Correct {.arg y}, or leave those samples out."
    ))
  }
  response
}

# The events, up to the time by which half of the samples have had one.
early_events <- function(response) {
  place <- rank(replace(response[, 1L], response[, 2L] == 0, Inf))
  is_early <- response[, 2L] == 1 & place <= max((length(place) + 1) / 2, min(place))
  as_class(1L + unname(is_early), c("later or no event", "early event"))
}

check_events <- function(response, subject, fewest) {
  if (!any(response[, 2L] == 1)) {
    abort(c(
      "{.arg y} has no events, so there is nothing to predict.",
      i = "In {.code Surv(time, event)}, an event is a 1 or {.code TRUE}."
    ))
  }
  if (is.nan(concordance(response, double(nrow(response)))$estimate)) {
    abort("No sample outlasts an event in {.arg y}, so there is nothing to predict.")
  }
  sizes <- subjects_per_class(early_events(response), subject)
  if (min(sizes) < fewest) {
    unit <- if (is.null(subject)) "sample" else "subject"
    abort(c(
      "A time needs {count_of(fewest, unit)} with an event, and as many with a later one or none.",
      x = "{.arg y} has {sizes[[2L]]} and {sizes[[1L]]}."
    ))
  }
}

# Beside the `slope` and `centre`: the `cut` between the risk groups, the baseline `hazard` (and
# that of any clinical columns alone), and `n_events`. Each cohort has its own baseline while the
# slope is learnt, and a new site gets theirs together.
link_to_time <- function(tested, study, selection) {
  response <- selection$response
  slope <- usual_node_slope
  if (length(tested$rows) > 0L) {
    y <- follow_up(study$response[tested$rows, , drop = FALSE], study[["cohort"]][tested$rows])
    fit <- fit_cox(y, tested$raw, c(tested$clinical %||% 0), weak_ridge)
    share <- count_subjects(study$subject, tested$rows) / length(tested$rows)
    slope <- positive_slope(fit$effect, share * c(fit$information))
  }
  own <- selection$values[selection$rows, , drop = FALSE]
  log_hazard <- slope * c(node_scores(selection$panels, own)) + selection$clinical
  cut <- middle_of(log_hazard)
  # Training samples fit the panel too well to show the baseline.
  log_hazard[match(tested$rows, selection$rows)] <- slope * c(tested$raw) +
    c(tested$clinical %||% 0)
  subject <- subject_codes(selection$y, selection$subject)
  link <- list(
    slope = slope, centre = 0, cut = cut, n_events = as.integer(sum(response[, 2L])),
    hazard = baseline_hazard(response, log_hazard, subject)
  )
  if (!is.null(study$clinical)) {
    link$clinical_hazard <- baseline_hazard(response, selection$clinical, subject)
  }
  link
}

risk_groups <- function(networks, log_hazard) {
  as_class(1L + (log_hazard > networks$link$cut), c("low", "high"))
}

predict_time <- function(networks, judged, type, times) {
  log_hazard <- node_calls(networks, judged)
  if (type != "survival") {
    return(if (type == "group") risk_groups(networks, log_hazard) else log_hazard)
  }
  if (is.null(times)) abort("{.arg times} is needed: when to give the chance of no event yet.")
  times <- check_number(times, min = 0, several = TRUE)
  hazard <- networks$link$hazard
  is_late <- times > max(hazard$time)
  if (any(is_late)) {
    warn("Training followed nobody beyond {max(hazard$time)}, so survival at
          {toString(times[is_late], 60)} is {.code NA}.")
  }
  cumulative <- replace(hazard_at(hazard, times), is_late, NA)
  survival <- exp(-outer(exp(pmin(log_hazard, most_log_hazard)), cumulative))
  array(survival, dim(survival), list(rownames(judged$scores), as_text(times)))
}

describe_risk_groups <- function(performance, source) {
  ratio <- measure_table(performance)[performance$measures$measure == "hazard_ratio", ]
  c(paste("From", source), sprintf(
    "The high-risk group has %s times the hazard of the low (%s).", ratio$estimate, ratio$interval
  )[nzchar(ratio$interval)])
}

write_out_survival <- function(link) {
  times <- pretty(c(0, link$hazard$time), 8L)
  times <- times[times > 0 & times <= max(link$hazard$time)]
  list(
    text = c(
      sprintf("The sum s is the log relative hazard, and the risk is high above %.6g.", link$cut),
      "The chance of no event by a time is exp(-H exp(s))."
    ),
    table = list(Time = times, H = hazard_at(link$hazard, times))
  )
}
