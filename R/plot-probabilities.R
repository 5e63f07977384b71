# Whether held-out probabilities can be taken at their word, and what acting on them would gain.

subjects_per_calibration_group <- 25L

# A row for each held-out call and each of `classes`: its `probability`, whether it `is_case`, and
# the `weight` that makes the samples stand for patients with these shares of the classes.
weighted_calls <- function(performance, classes, prevalence, move_to = NULL) {
  predictions <- performance$predictions
  all <- levels(predictions$truth)
  if (!all(paste0("prob_", all) %in% names(predictions))) {
    abort("The published methods have no probabilities, so this cannot be drawn.")
  }
  probabilities <- as.matrix(predictions[paste0("prob_", all)])
  if (!is.null(move_to)) {
    probabilities <- prop.table(t(t(probabilities) * move_to / (performance$prior %||% 1)), 1L)
  }
  called <- stats::complete.cases(probabilities)
  truth <- predictions$truth[called]
  weight <- unname(prevalence / tabulate(truth, length(all)))[truth]
  lapply(stats::setNames(nm = classes), function(class) {
    data.frame(
      class = in_order(class, classes), probability = probabilities[called, match(class, all)],
      is_case = truth == class, weight = weight / sum(weight),
      subjects = unname(performance$n_subjects / tabulate(truth, length(all)))[truth],
      row.names = NULL
    )
  })
}

usual_prevalence <- function(performance) {
  performance$prevalence %||% prop.table(rowSums(performance$confusion))
}

prevalence_phrase <- function(prevalence, classes) {
  paste(if (length(classes) > 1L) "prevalences of" else "a prevalence of", toString(
    percent(prevalence[classes])
  ))
}

of_class <- function(classes) {
  if (length(classes) == 1L) paste("of", classes)
}

calibration_plot <- function(x, ..., class = NULL, prior = NULL) {
  performance <- calls_to_draw(x)
  classes <- plotted_classes(performance, class)
  prior <- check_prior(prior, rownames(performance$confusion))
  prevalence <- prior %||% usual_prevalence(performance)
  calls <- weighted_calls(performance, classes, prevalence, prior)
  data <- do.call(rbind, lapply(unname(calls), calibration_groups, performance))
  calls <- do.call(rbind, unname(calls))
  marks <- function(is_case, side) {
    ggplot2::geom_rug(
      mapping(x = "probability"), calls[calls$is_case == is_case, ],
      sides = side, alpha = 0.3, linewidth = 0.3, colour = ink[["note"]], inherit.aes = FALSE
    )
  }
  blue <- palette_colours[["blue"]]
  unequal <- is.null(prior %||% performance$prior) && diff(range(prevalence)) > 0.1
  new_plot(data, x = "probability", y = "observed") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    list(marks(TRUE, "t"), marks(FALSE, "b")) +
    ggplot2::geom_linerange(mapping(ymin = "lower", ymax = "upper"), colour = blue) +
    ggplot2::geom_point(colour = blue, size = 2.4) +
    (if (length(classes) > 1L) name_facets(data, "class")) +
    ggplot2::scale_x_continuous(labels = percent_labels, breaks = share_breaks(classes)) +
    ggplot2::scale_y_continuous(labels = percent_labels, breaks = share_breaks(classes)) +
    (if (length(classes) > 3L) ggplot2::coord_cartesian(0:1, 0:1) else unit_square()) +
    ggplot2::theme(panel.spacing.x = grid::unit(14, "pt")) +
    ggplot2::labs(
      x = wrap_text(sentences("Predicted probability", of_class(classes)), 50L),
      y = "Observed share",
      subtitle = if (is.null(prior)) describe_calibration(performance, classes),
      caption = sentences(
        "Groups of like probability, with 95% intervals; the dashed line is perfect. Ticks are the",
        "class's samples (above) and the others (below).",
        sprintf("Observed shares are for %s.", prevalence_phrase(prevalence, classes)),
        if (unequal) "The probabilities assume equal classes, as no prior was given.",
        describe_source(x)
      )
    )
}

share_breaks <- function(classes) {
  seq(0, 1, by = if (length(classes) > 1L) 0.5 else 0.25)
}

calibration_groups <- function(calls, performance) {
  n_groups <- min(max(sum(calls$subjects) %/% subjects_per_calibration_group, 3L), 10L)
  group <- ceiling(n_groups * rank(calls$probability) / nrow(calls))
  terms <- cbind(1, calls$probability, calls$is_case, calls$weight / calls$subjects)
  sums <- rowsum(calls$weight * terms, group)
  observed <- pmin(sums[, 3L] / sums[, 1L], 1)
  # Kish's count of the subjects in each group.
  ends <- share_ends(observed, sums[, 1L]^2 / sums[, 4L], performance)
  data.frame(
    class = calls$class[[1L]], probability = sums[, 2L] / sums[, 1L], observed,
    lower = ends[, 1L], upper = ends[, 2L], row.names = NULL
  )
}

describe_calibration <- function(performance, classes) {
  terms <- vapply(c("calibration_slope", "calibration_intercept"), function(measure) {
    measure_of(performance, measure, classes[[1L]])$estimate
  }, 0)
  if (length(classes) == 1L && !anyNA(terms)) {
    sprintf("Slope %s, intercept %s", two_decimals(terms[[1L]]), two_decimals(terms[[2L]]))
  }
}

decision_plot <- function(x, ..., class = NULL, prior = NULL) {
  performance <- calls_to_draw(x)
  classes <- plotted_classes(performance, class)
  prior <- check_prior(prior, rownames(performance$confusion))
  prevalence <- prior %||% usual_prevalence(performance)
  calls <- weighted_calls(performance, classes, prevalence, move_to = prevalence)
  data <- do.call(rbind, lapply(unname(calls), net_benefits))
  # Harm grows without limit as the threshold rises, and would flatten all else.
  lowest <- -0.2 * stats::ave(data$net_benefit, data$class, FUN = max)
  data$net_benefit[data$net_benefit < lowest] <- NA
  colours <- c(palette_colours[c("blue", "orange")], ink[["note"]])
  new_plot(data, x = "threshold", y = "net_benefit", colour = "strategy") +
    ggplot2::geom_line(linewidth = 0.7, na.rm = TRUE) +
    (if (length(classes) > 1L) name_facets(data, "class", scales = "free_y")) +
    group_scales(levels(data$strategy), "colour", colours = unname(colours)) +
    ggplot2::scale_x_continuous(labels = percent_labels, breaks = share_breaks(classes)) +
    ggplot2::coord_cartesian(xlim = 0:1) +
    ggplot2::theme(panel.spacing.x = grid::unit(14, "pt")) +
    ggplot2::labs(
      x = wrap_text(sentences("Probability", of_class(classes), "at which to act"), 50L),
      y = "Net benefit",
      caption = sentences(
        "Net benefit is cases found, less false alarms times the odds of the threshold, for",
        "each patient tested. The panel helps where its line is the highest.",
        sprintf("Probabilities are set for %s.", prevalence_phrase(prevalence, classes)),
        describe_source(x)
      )
    )
}

net_benefits <- function(calls) {
  threshold <- seq(0.01, 0.99, by = 0.01)
  benefit <- function(cut, acted) {
    sum((calls$weight * ifelse(calls$is_case, 1, -cut / (1 - cut)))[acted])
  }
  strategies <- c("Follow the panel", "Act on all", "Act on none")
  data.frame(
    class = calls$class[[1L]], strategy = in_order(rep(strategies, each = length(threshold))),
    threshold, net_benefit = c(
      vapply(threshold, function(cut) benefit(cut, calls$probability >= cut), 0),
      vapply(threshold, benefit, 0, TRUE), 0 * threshold
    )
  )
}
