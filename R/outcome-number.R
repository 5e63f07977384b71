# A number: the node is the number itself.

number_outcome <- function() {
  node_outcome(list(
    claims = are_no_classes, read = read_number, check = check_number_varies,
    strata = number_halves,
    site_strata = function(networks, response) {
      as_class(1L + (response[, 1L] > networks$link$middle), networks$classes)
    },
    response_columns = "truth", as_given = function(response) unname(response[, 1L]),
    node = function(response, clinical, cohort) response[, 1L] - clinical, smoothing = 0,
    clinical = clinical_for_number, link = link_to_number,
    needs_calibration = function(study, rows) TRUE,
    marker_tests = function(study, values, threads) {
      plain_tests(fit_slopes(merged_design(study, values, study$response), threads))
    },
    types = c("number", "interval"), predict = predict_number, details = prediction_interval,
    columns = function(networks, judged) {
      stats::setNames(predict_number(networks, judged, "interval"), number_columns)
    },
    explanation = function(rows, title) {
      estimate <- sprintf("%s is about %s", title, plain_numbers(signif(rows$estimate[[1L]], 3L)))
      list(
        origin = rows$constant[[1L]], guide = "The dashed line is the mean of training.",
        sides = c("Raises it", "Lowers it"), axis = title, verdict = estimate
      )
    },
    measure = "r_squared", order_measure = "correlation", measure_name = "R squared",
    measure_note = "R squared is one less the mean squared error over the outcome's variance.",
    agreement = explained_variance,
    bounds = function(estimate, reach, n) {
      1 - (1 - estimate) * exp(c(1, -1) * reach / max(1 - estimate, 1e-12))
    },
    fitted_measure = function(response, score, clinical) {
      left <- stats::.lm.fit(cbind(1, score), response[, 1L] - clinical)$residuals
      explained_variance(response, response[, 1L] - left)$estimate
    },
    measures = number_measures,
    can_measure = function(cohort, rows) {
      length(rows) > 2L && stats::sd(cohort$response[rows, ]) > 0
    },
    needs = "three or more samples, whose outcomes differ",
    chance = function(x) 0, tolerable_loss = 0.02,
    facts = function(networks) {
      list(
        Outcome = sprintf("%s, a number (%d samples)", networks$outcome_name, sum(networks$counts))
      )
    },
    effect_columns = function(markers, networks) {
      list(c("As it rises", markers$direction), c("Slope", sprintf("%+.3g", markers$effect)))
    },
    effect_title = function(table, study, scale) {
      paste("Change for one unit of", study$outcome_name)
    },
    write_ending = function(link) {
      list(text = sprintf(
        "The sum is the estimate. Its 95%% prediction interval reaches %.6g to either side.",
        link$reach
      ))
    },
    effect_note = "A slope is the marker's change for one unit of the outcome.",
    node_note = "Arrows lead to the outcome.",
    describe = describe_errors, gain_title = "R squared",
    summary = paste(
      "Inner folds repeated the selection. Their held-out samples set the slope of the outcome on",
      "the panel's score, and the width of the 95% prediction intervals."
    ),
    plots = c(
      network = "outcome_network", observed = "observed", markers = "marker_trends", size = "size",
      frequency = "frequency"
    ),
    figures = function(performance) {
      c(observed = "Observed against predicted")[!is.na(performance$r_squared)]
    },
    describe_tested = function(predictions) format_count(nrow(predictions))
  ))
}

number_columns <- c(".pred", ".pred_lower", ".pred_upper")

# Numbers that can be class labels are. So are a few codes such as 1 to 4, of which one is too rare.
are_no_classes <- function(given, subject, fewest) {
  if (inherits(given, "difftime")) given <- as.double(given)
  distinct <- if (is.numeric(given)) sort(unique(given))
  if (length(distinct) < 3L) {
    return(FALSE)
  }
  are_codes <- length(distinct) <= most_class_codes && distinct[[1L]] %in% 0:1 &&
    all(diff(distinct) == 1)
  is_first <- !duplicated(
    match(given, distinct) + length(distinct) * as.double(subject %||% seq_along(given))
  )
  are_classes <- min(tabulate(match(given[is_first], distinct))) >= fewest
  if (are_classes && !are_codes) {
    inform("The {length(distinct)} values of {.arg y} are taken as classes. For a number, set
            {.code outcome = \"number\"}.")
  }
  !are_classes && !are_codes
}

# An ordered factor counts its `levels`.
read_number <- function(given, samples, levels) {
  if (inherits(given, "Surv") || is.factor(given) && is.null(levels)) {
    abort_argument(given, "y", "numbers")
  }
  numbers <- if (!is.null(levels) && !is.numeric(given)) {
    match(as.character(given), levels)
  } else if (is.character(given)) {
    parse_numbers(given)
  } else {
    as.double(given)
  }
  faulty <- is.na(numbers) & !is.na(given) | abs(numbers) > sqrt(largest_value) & !is.na(numbers)
  if (any(faulty)) {
    abort(c(
      "{.arg y} must hold {if (is.null(levels)) 'finite numbers' else 'the levels of training'}.",
      x = "It has {quote_some(unique(as.character(given[faulty])))}, for
           {quote_some(samples[faulty])}."
    ))
  }
  cbind(truth = as.double(numbers))
}

number_halves <- function(response) {
  place <- rank(response[, 1L], na.last = "keep")
  as_class(1L + (place > (sum(!is.na(place)) + 1) / 2), c("lower half", "upper half"))
}

check_number_varies <- function(response, subject, fewest) {
  known <- which(!is.na(response))
  if (length(unique(response[known])) == 1L) {
    abort("{.arg y} is {response[known][[1L]]} in every sample, so there is nothing to predict.")
  }
  sizes <- if (length(known) > 0L) {
    subjects_per_class(number_halves(response)[known], subject[known])
  }
  if (length(known) > 0L && min(sizes) < fewest) {
    unit <- if (is.null(subject)) "sample" else "subject"
    abort(c(
      "A number needs {count_of(fewest, unit)} on either side of its median.",
      x = "{.arg y} has {sizes[[1L]]} below and {sizes[[2L]]} above."
    ))
  }
}

clinical_for_number <- function(design, study, rows) {
  y <- study$response[rows, 1L]
  ridge <- length(rows) / count_subjects(study$subject, rows)
  cbind(ridge_solve(crossprod(design), ridge, c(crossprod(design, y - mean(y)))))
}

# Beside the `slope` and `centre`: the `reach` of a 95% interval, and the `middle` of the outcome.
link_to_number <- function(tested, study, selection) {
  y <- selection$response[, 1L]
  unit <- max(stats::sd(y - selection$clinical), .Machine$double.xmin)
  n <- count_subjects(study$subject, tested$rows)
  score <- c(tested$raw)
  left <- (study$response[tested$rows, 1L] - mean(y) - c(tested$clinical %||% 0)) / unit
  estimate <- sum(score * left) / sum(score^2)
  slope <- positive_slope(
    estimate, n * mean(score^2) / max(mean((left - estimate * score)^2), 1e-12)
  )
  reach <- if (n > 1L) error_reach(left - slope * score, n) else stats::qt(0.975, length(y) - 1L)
  # Two from each half, so that the middle is no patient's own.
  ends <- sort(y)[sum(as.integer(selection$y) == 1L) + -1:2]
  list(
    slope = unit * slope, centre = mean(y), reach = unit * reach, middle = mean(ends, na.rm = TRUE)
  )
}

# The size that 95% of further errors will keep within, from those of `n` subjects. Under 19 cannot
# show that, and their errors are taken to be normal.
error_reach <- function(errors, n) {
  level <- 0.95 * (n + 1) / n
  by_rank <- stats::quantile(abs(errors), min(level, 1), names = FALSE, type = 4L)
  max(by_rank, if (level > 1) stats::qt(0.975, n - 1L) * sqrt(mean(errors^2)))
}

# An unknown marker's part of the score is one more error.
prediction_interval <- function(networks, called, unknown) {
  link <- networks$link
  lost <- link$slope^2 * unknown_shares(networks$panels[[1L]], unknown)
  reach <- sqrt(link$reach^2 + stats::qnorm(0.975)^2 * lost)
  list(lower = called - reach, upper = called + reach)
}

predict_number <- function(networks, judged, type, times = NULL) {
  estimate <- node_calls(networks, judged)
  if (type == "number") {
    return(estimate)
  }
  list2DF(c(list(estimate = estimate), prediction_interval(networks, estimate, judged$unknown)))
}

explained_variance <- function(response, called, fold = NULL) {
  y <- response[, 1L]
  errors <- (y - called)^2
  spread <- (y - mean(y))^2
  left <- mean(errors) / mean(spread)
  list(estimate = 1 - left, influence = (left * spread - errors) / sum(spread))
}

number_measures <- function(performance) {
  made <- made_predictions(performance)
  interval <- function(estimate, influence) {
    with_interval(estimate, influence, made$subject, performance$nested)
  }
  errors <- made$truth - made$predicted
  # Each fold has its own mean, which goes against that of its held-out samples.
  within <- lapply(made[c("predicted", "truth")], function(x) x - stats::ave(x, made$fit))
  x <- within$predicted
  y <- within$truth
  slope <- sum(x * y) / sum(x^2)
  r <- min(max(sum(x * y) / sqrt(sum(x^2) * sum(y^2)), -1 + 1e-12), 1 - 1e-12)
  on_r <- x * y / sqrt(sum(x^2) * sum(y^2)) - r / 2 * (x^2 / sum(x^2) + y^2 / sum(y^2))
  covered <- mean(made$truth >= made$lower & made$truth <= made$upper)
  rbind(
    rmse = sqrt(mean_with_interval(errors^2, made$subject, performance$nested)),
    mae = mean_with_interval(abs(errors), made$subject, performance$nested),
    correlation = tanh(interval(atanh(r), on_r / (1 - r^2))),
    calibration_slope = interval(slope, x * (y - slope * x) / sum(x^2)),
    mean_error = interval(mean(errors), (errors - mean(errors)) / length(errors)),
    coverage = share_interval(
      covered, effective_count(made$subject), normal_reach(performance$nested)
    )
  )
}

describe_errors <- function(performance, source) {
  estimates <- measure_table(performance)$estimate[match(
    c("rmse", "coverage"), performance$measures$measure
  )]
  c(paste("From", source), sprintf(
    "The root mean squared error is %s, and the 95%% prediction intervals held %s of the values.",
    estimates[[1L]], estimates[[2L]]
  ))
}
