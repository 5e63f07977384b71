# Plots of a time to an event.

risk_colours <- function() {
  unname(palette_colours[c("blue", "vermilion")])
}

# The Kaplan-Meier curve from time 0, with its interval and whether anyone `is_censored` there.
survival_steps <- function(time, event, inflation = 1) {
  curve <- kaplan_meier(time, event)
  times <- c(0, curve$time)
  steps <- survival_at(curve, replace(times, 1L, -1), inflation)
  cbind(
    steps, time = times, until = c(curve$time, max(time)),
    is_censored = c(FALSE, curve$time %in% time[event == 0])
  )
}

# `steps_of(rows)` for each combination of the columns `by`, with those columns.
steps_by <- function(data, by, steps_of) {
  parts <- lapply(split(data, data[by], drop = TRUE), function(own) {
    cbind(steps_of(own), own[1L, by, drop = FALSE], row.names = NULL)
  })
  do.call(rbind, unname(parts))
}

survival_curves <- function(steps, title) {
  new_plot(steps, x = "time", y = "survival", colour = "group") +
    ggplot2::geom_step(linewidth = 0.6) +
    ggplot2::labs(x = wrap_text(title, 60L), y = "Share without the event")
}

risk_group_plot <- function(x, ...) {
  performance <- calls_to_draw(x)
  made <- first_predictions(performance)
  # A patient's replicates are one patient at risk.
  made <- frame_rows(made, !duplicated(made[c("subject", "time", "event")]))
  groups <- c("Low risk", "High risk")
  made$group <- in_order(groups[made$group], groups)
  steps <- steps_by(made, "group", function(own) {
    survival_steps(own$time, own$event, error_inflation(own, nested = FALSE))
  })
  times <- Filter(function(time) time <= max(made$time), pretty(c(0, made$time)))
  at_risk <- expand.grid(time = times, group = in_order(groups))
  at_risk$n <- mapply(at_risk$time, at_risk$group, FUN = function(time, group) {
    sum(made$time >= time & made$group == group)
  })
  rows <- c(-0.14, -0.22)
  at_risk$survival <- rows[at_risk$group]
  survival_curves(steps, performance$outcome_name) +
    ggplot2::geom_rect(
      mapping(xmin = "time", xmax = "until", ymin = "lower", ymax = "upper", fill = "group"),
      colour = NA, alpha = 0.15
    ) +
    ggplot2::geom_point(data = steps[steps$is_censored, ], shape = 3L, size = 1.2) +
    ggplot2::annotate(
      "rect", xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = -0.04, fill = "white",
      colour = ink[["guide"]], linewidth = 0.3
    ) +
    ggplot2::geom_text(mapping(label = "n"), at_risk, size = 3.2) +
    group_scales(groups, c("colour", "fill"), colours = risk_colours()) +
    ggplot2::scale_x_continuous(breaks = times, labels = plain_numbers) +
    ggplot2::scale_y_continuous(
      breaks = c(rows, 0:4 / 4), labels = c(groups, percent_labels(0:4 / 4)), limits = c(-0.22, 1)
    ) +
    ggplot2::theme(legend.position = "none") +
    ggplot2::labs(subtitle = describe_ratio(performance), caption = sentences(
      "Kaplan-Meier curves with 95% intervals, and below them the numbers at risk. Crosses are",
      "censorings. The cut between the groups was locked in training.", describe_source(x),
      describe_repeats(performance)
    ))
}

describe_ratio <- function(performance) {
  ratio <- measure_of(performance, "hazard_ratio")
  if (nrow(ratio) > 0L) {
    sprintf(
      "Hazard ratio %.2f (95%% interval %.2f to %.2f)", ratio$estimate, ratio$lower, ratio$upper
    )
  }
}

marker_survival_plot <- function(x, ..., markers = NULL) {
  levels <- marker_levels(x, markers)
  data <- cbind(levels$data, x$study$response[levels$data$row, , drop = FALSE])
  groups <- c("Up to the median", "Above it")
  is_above <- data$level > stats::ave(data$level, data$marker, FUN = stats::median)
  data$group <- in_order(groups[1L + is_above], groups)
  steps <- steps_by(data, c("marker", "group"), function(own) survival_steps(own$time, own$event))
  survival_curves(steps, x$outcome_name) +
    name_facets(steps, "marker") +
    group_scales(groups, "colour", colours = risk_colours()) +
    ggplot2::scale_x_continuous(labels = plain_numbers, n.breaks = 4L) +
    ggplot2::scale_y_continuous(labels = percent_labels, limits = 0:1) +
    ggplot2::labs(caption = sentences("Kaplan-Meier curves by each marker's level.", levels$note))
}

forest_plot <- function(x, ..., top = 20) {
  top <- check_count(top, min = 1, max = most_named)
  networks <- networks_of(x)
  markers <- utils::head(networks$panel, top)
  groups <- c(
    "Alone",
    if (length(networks$covariates) > 0L) "With the others, adjusted" else "With the others",
    "Held out"
  )
  alone <- utils::head(marker_table(networks), top)
  data <- cbind(
    name = shown_names(x, markers), group = groups[[1L]], alone[c("effect", "lower", "upper")]
  )
  if (inherits(x, "regulanet") && length(markers) > 1L) {
    data <- rbind(data, cbind(data["name"], group = groups[[2L]], joint_hazards(x, markers)))
  }
  data[3:5] <- exp(data[3:5])
  ratio <- if (!is.null(x[["performance"]])) measure_of(x$performance, "hazard_ratio")
  if (NROW(ratio) > 0L) {
    data[nrow(data) + 1L, ] <- c(list("High to low risk", groups[[3L]]), ratio[3:5])
  }
  data <- frame_rows(data, stats::complete.cases(data) & is.finite(data$upper) & data$lower > 0)
  data$group <- in_order(data$group, rev(groups))
  dodge <- ggplot2::position_dodge(0.5)
  row_plot(data, x = "effect", y = "name", colour = "group", shape = "group") +
    guide_line(ggplot2::geom_vline, xintercept = 1) +
    ggplot2::geom_linerange(mapping(xmin = "lower", xmax = "upper"), position = dodge) +
    ggplot2::geom_point(position = dodge, size = 2.2) +
    group_scales(groups) +
    ggplot2::scale_x_log10(labels = plain_numbers) +
    ggplot2::labs(x = "Hazard ratio", caption = sentences(
      "Cox regressions for one standard deviation of each marker, with 95% intervals. The markers",
      "were chosen on these samples, which flatters their ratios.",
      if (NROW(ratio) > 0L) "That of the risk groups is from nested cross-validation.",
      describe_shown("The first %s of %s markers are shown.", top, length(networks$panel))
    ))
}

# The log hazard ratios of the `markers` in one regression, beside any clinical columns.
joint_hazards <- function(fit, markers) {
  study <- fit$study
  steps <- fit$networks$preparation
  values <- standardise(replay_steps(steps, study)[, markers, drop = FALSE])
  clinical <- if (!is.null(steps$clinical)) {
    standardise(centred_design(steps$clinical, filled_clinical(steps$clinical, study$clinical)))
  }
  cox <- fit_cox(
    follow_up(study$response, study[["cohort"]]), cbind(values, clinical), ridge = 1e-4
  )
  error <- if (is.null(study$subject)) {
    sqrt(diag(solve(cox$information, tol = 0)))
  } else {
    apply(cox$influence, 2L, influence_error, study$subject)
  }
  own <- seq_along(markers)
  list2DF(effect_intervals(list(effect = cox$effect[own], error = error[own], df = Inf)))
}

horizon_roc_plot <- function(x, ..., horizon = NULL) {
  performance <- measure_node(calls_to_draw(x), horizon)
  made <- at_horizon(performance)
  scores <- list("The panel" = made$predicted, "Clinical columns alone" = made[["clinical"]])
  scores <- Filter(length, scores)
  data <- do.call(rbind, Map(scores, names(scores), f = function(score, model) {
    rate <- 1 - horizon_placements(made, score) +
      tie_spread(score, made$is_case, made$fit, made$weight)
    cases <- which(made$is_case & !is.na(rate))
    cases <- cases[order(rate[cases])]
    data.frame(
      model = in_order(model, names(scores)), false_positive_rate = c(0, rate[cases], 1),
      sensitivity = c(0, cumsum(prop.table(made$weight[cases])), 1)
    )
  }))
  auc <- measure_of(performance, "auc")
  new_plot(data, x = "false_positive_rate", y = "sensitivity", colour = "model") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    ggplot2::geom_step(linewidth = 0.7, show.legend = length(scores) > 1L) +
    group_scales(names(scores), "colour", colours = unname(palette_colours[c("blue", "orange")])) +
    unit_square() +
    ggplot2::labs(
      x = "1 - specificity", y = "Sensitivity",
      subtitle = sentences(
        sprintf("AUC %.2f (95%% interval %.2f to %.2f)", auc$estimate, auc$lower, auc$upper)
      ),
      caption = sentences(
        sprintf("Cases had the event by %s.", describe_horizon(performance)),
        "Patients are weighted to stand for those who were censored before then.",
        "The dashed line is chance.", describe_source(x)
      )
    )
}

describe_horizon <- function(performance) {
  paste(performance$outcome_name, "=", plain_numbers(performance$horizon))
}

horizon_calibration_plot <- function(x, ..., horizon = NULL) {
  performance <- measure_node(calls_to_draw(x), horizon)
  made <- at_horizon(performance)
  n_groups <- min(max(performance$n_subjects %/% (2L * subjects_per_calibration_group), 3L), 10L)
  made$part <- ceiling(n_groups * rank(made$risk) / nrow(made))
  data <- steps_by(made, "part", function(own) {
    inflation <- error_inflation(own, performance$nested)
    free <- survival_at(kaplan_meier(own$time, own$event), performance$horizon, inflation)
    # With no event the estimate has no error of its own, so the bound is that of none among so
    # many.
    if (free$survival == 1) {
      free$lower <- 0.025^(inflation^2 / sum(outlasts(own, performance$horizon)))
    }
    data.frame(
      risk = mean(own$risk), observed = 1 - free$survival, lower = 1 - free$upper,
      upper = 1 - free$lower
    )
  })
  limits <- c(0, max(data$upper, made$risk))
  blue <- palette_colours[["blue"]]
  ratio <- measure_of(performance, "observed_expected")
  new_plot(data, x = "risk", y = "observed") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    ggplot2::geom_rug(
      mapping(x = "risk"), made, alpha = 0.2, linewidth = 0.3, inherit.aes = FALSE
    ) +
    ggplot2::geom_linerange(mapping(ymin = "lower", ymax = "upper"), colour = blue) +
    ggplot2::geom_point(colour = blue, size = 2.4) +
    ggplot2::scale_x_continuous(labels = percent_labels) +
    ggplot2::scale_y_continuous(labels = percent_labels) +
    ggplot2::coord_fixed(xlim = limits, ylim = limits) +
    ggplot2::labs(
      x = wrap_text(paste("Predicted risk by", describe_horizon(performance)), 50L),
      y = "Observed risk",
      subtitle = sentences(sprintf("Observed over expected events: %.2f", ratio$estimate)),
      caption = sentences(
        "Kaplan-Meier estimates in groups of like risk, with 95% intervals; the dashed line is",
        "perfect. Ticks are the samples.", describe_source(x)
      )
    )
}

horizon_decision_plot <- function(x, ..., horizon = NULL) {
  performance <- measure_node(calls_to_draw(x), horizon)
  calls_by <- function(made) {
    data.frame(
      class = factor("the event"), probability = made$risk, is_case = made$is_case,
      weight = prop.table(made$weight)
    )
  }
  has_clinical <- !is.null(performance$predictions[["clinical"]])
  data <- net_benefits(
    calls_by(at_horizon(performance)),
    if (has_clinical) calls_by(at_horizon(performance, "clinical", "clinical_hazard"))
  )
  decision_curves(
    data,
    c(sprintf("Cases had the event by %s.", describe_horizon(performance)), describe_source(x))
  )
}
