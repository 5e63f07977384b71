# Whether held-out probabilities can be taken at their word, and what acting on them would gain.

subjects_per_calibration_group <- 25L

# The `performance`, the `classes` to draw, the classes' `prevalence` with a `phrase` for it, and
# for each drawn class its `calls`: their `probability`, whether each `is_case`, and the `weight`
# that makes the samples stand for patients of that prevalence. The probabilities are set to it.
weighted_calls <- function(x, class, prior) {
  performance <- calls_to_draw(x)
  classes <- plotted_classes(performance, class)
  predictions <- performance$predictions
  all <- levels(predictions$truth)
  prevalence <- check_prior(prior, all) %||% performance$prevalence %||%
    prop.table(rowSums(performance$confusion))
  if (!all(paste0("prob_", all) %in% names(predictions))) {
    abort("The published methods have no probabilities, so this cannot be drawn.")
  }
  probabilities <- as.matrix(predictions[paste0("prob_", all)])
  probabilities <- prop.table(t(t(probabilities) * prevalence / (performance$prior %||% 1)), 1L)
  called <- stats::complete.cases(probabilities)
  truth <- predictions$truth[called]
  per_call <- function(totals) unname(totals / tabulate(truth, length(all)))[truth]
  calls <- lapply(classes, function(class) {
    data.frame(
      class = in_order(class, classes), probability = probabilities[called, match(class, all)],
      is_case = truth == class, weight = prop.table(per_call(prevalence)),
      subjects = per_call(performance$n_subjects), row.names = NULL
    )
  })
  phrase <- if (length(classes) > 1L) "prevalences of" else "a prevalence of"
  list(
    performance = performance, classes = classes, prevalence = prevalence, calls = calls,
    phrase = paste(phrase, toString(percent(prevalence[classes])))
  )
}

# A plot against a probability, with a panel for each class if there are several.
# `title` has a place for the name of a lone class.
probability_plot <- function(data, title, ..., scales = "fixed") {
  classes <- levels(data$class)
  alone <- length(classes) == 1L
  new_plot(data, ...) +
    (if (!alone) name_facets(data, "class", scales)) +
    ggplot2::scale_x_continuous(labels = percent_labels, breaks = share_breaks(classes)) +
    ggplot2::theme(panel.spacing.x = grid::unit(14, "pt")) +
    ggplot2::xlab(wrap_text(sprintf(title, if (alone) paste(" of", classes) else ""), 50L))
}

calibration_plot <- function(x, ..., class = NULL, prior = NULL) {
  drawn <- weighted_calls(x, class, prior)
  performance <- drawn$performance
  classes <- drawn$classes
  data <- do.call(rbind, lapply(drawn$calls, calibration_groups, performance))
  calls <- do.call(rbind, drawn$calls)
  marks <- function(is_case, side) {
    ggplot2::geom_rug(
      mapping(x = "probability"), calls[calls$is_case == is_case, ],
      sides = side, alpha = 0.3, linewidth = 0.3, colour = ink[["note"]], inherit.aes = FALSE
    )
  }
  blue <- palette_colours[["blue"]]
  probability_plot(data, "Predicted probability%s", x = "probability", y = "observed") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    list(marks(TRUE, "t"), marks(FALSE, "b")) +
    ggplot2::geom_linerange(mapping(ymin = "lower", ymax = "upper"), colour = blue) +
    ggplot2::geom_point(colour = blue, size = 2.4) +
    ggplot2::scale_y_continuous(labels = percent_labels, breaks = share_breaks(classes)) +
    (if (length(classes) > 3L) ggplot2::coord_cartesian(0:1, 0:1) else unit_square()) +
    ggplot2::labs(
      y = "Observed share",
      subtitle = if (is.null(prior)) describe_calibration(performance, classes),
      caption = sentences(
        "Groups of like probability, with 95% intervals; the dashed line is perfect. Ticks are the",
        "class's samples (above) and the others (below).",
        sprintf("Probabilities and shares are for %s.", drawn$phrase), describe_source(x)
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
  slope <- measure_of(performance, "calibration_slope", classes[[1L]])$estimate
  intercept <- measure_of(performance, "calibration_intercept", classes[[1L]])$estimate
  if (length(classes) == 1L && length(c(slope, intercept)) == 2L) {
    sprintf("Slope %s, intercept %s", two_decimals(slope), two_decimals(intercept))
  }
}

decision_plot <- function(x, ..., class = NULL, prior = NULL) {
  drawn <- weighted_calls(x, class, prior)
  clinical <- drawn$performance$clinical
  alone <- if (!is.null(clinical)) weighted_calls(clinical, drawn$classes, prior)$calls
  data <- do.call(rbind, Map(net_benefits, drawn$calls, alone %||% list(NULL)))
  decision_curves(
    data, c(sprintf("Probabilities are set for %s.", drawn$phrase), describe_source(x))
  )
}

decision_curves <- function(data, notes, title = "Probability%s at which to act") {
  # Harm grows without limit as the threshold rises, and would flatten all else.
  lowest <- -0.2 * stats::ave(data$net_benefit, data$class, FUN = max)
  data$net_benefit[data$net_benefit < lowest] <- NA
  colours <- c(
    palette_colours[["blue"]], ink[["guide"]], ink[["text"]], palette_colours[["orange"]]
  )
  probability_plot(data, title, x = "threshold", y = "net_benefit", scales = "free_y") +
    ggplot2::geom_line(mapping(colour = "strategy"), linewidth = 0.7, na.rm = TRUE) +
    group_scales(levels(data$strategy), "colour", colours = colours) +
    ggplot2::coord_cartesian(xlim = 0:1) +
    ggplot2::labs(y = "Net benefit", caption = sentences(
      "Net benefit is cases found, less false alarms times the odds of the threshold, for",
      "each patient tested. The panel helps where its line is the highest.", notes
    ))
}

# `clinical` is NULL, or the same calls by the clinical columns alone.
net_benefits <- function(calls, clinical = NULL) {
  threshold <- seq(0.01, 0.99, by = 0.01)
  benefits <- function(calls, probability = calls$probability) {
    vapply(threshold, FUN.VALUE = 0, function(cut) {
      sum((calls$weight * ifelse(calls$is_case, 1, -cut / (1 - cut)))[probability >= cut])
    })
  }
  curves <- Filter(length, list(
    "Follow the panel" = benefits(calls), "Act on all" = benefits(calls, 1),
    "Act on none" = 0 * threshold,
    "Clinical columns alone" = if (!is.null(clinical)) benefits(clinical)
  ))
  data.frame(
    class = calls$class[[1L]], strategy = in_order(rep(names(curves), each = length(threshold))),
    threshold, net_benefit = unlist(curves, use.names = FALSE)
  )
}
