# ROC curves: one for the class to detect, or one for each of several classes.

roc_plot <- function(x, ..., class = NULL) {
  performance <- estimate_to_draw(x)
  classes <- plotted_classes(performance, class)
  data <- do.call(rbind, lapply(classes, roc_steps, performance = performance))
  points <- data.frame(
    class = classes, false_positive_rate = 1 - performance$specificity[classes],
    sensitivity = performance$sensitivity[classes]
  )
  areas <- tapply(performance$roc$specificity, performance$roc$class, mean)
  alone <- length(classes) == 1L
  # One curve needs no colour of its own.
  keyed <- if (alone) classes else levels(data$class)
  new_plot(data, x = "false_positive_rate", y = "sensitivity", colour = "class") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    (if (alone) roc_band(data, classes, performance)) +
    ggplot2::geom_step(linewidth = 0.7, show.legend = !alone) +
    (if (alone) clinical_roc(classes, performance$clinical)) +
    ggplot2::geom_point(
      data = points,
      shape = 21L, fill = "white", size = 2.6, stroke = 1, show.legend = FALSE, na.rm = TRUE
    ) +
    group_scales(keyed, "colour", sprintf("%s (AUC %.2f)", keyed, areas[keyed])) +
    unit_square() +
    ggplot2::labs(
      x = "1 - specificity", y = "Sensitivity",
      subtitle = if (alone) describe_area(areas[[classes]], classes, performance),
      caption = sentences(
        if (length(performance$sensitivity) > 2L) "Each class is against the rest.",
        if (alone) "The band is a pointwise 95% interval.",
        if (alone && !is.null(performance$clinical)) {
          area <- measure_of(performance$clinical, "auc", classes)$estimate
          sprintf("The orange curve is the clinical columns alone (AUC %.2f).", area)
        },
        if (has_calls(performance)) describe_points(points),
        "The dashed line is chance.", describe_source(x)
      )
    )
}

# The class to detect if there is one, and otherwise all that have samples.
plotted_classes <- function(performance, class) {
  present <- levels(droplevels(performance$roc$class))
  if (length(present) == 0L) abort("This needs samples of two classes, and the cohort has one.")
  if (is.null(class)) {
    return(if (isTRUE(performance$positive %in% present)) performance$positive else present)
  }
  if (!is.atomic(class) || length(class) == 0L || !all(class %in% present)) {
    abort_argument(class, "class", paste("among", quote_some(present)))
  }
  intersect(present, class)
}

roc_steps <- function(class, performance) {
  curve <- performance$roc[performance$roc$class == class, ]
  data.frame(
    class = curve$class[[1L]], false_positive_rate = c(0, 1 - curve$specificity, 1),
    sensitivity = c(0, curve$sensitivity, 1)
  )
}

clinical_roc <- function(class, clinical) {
  if (!is.null(clinical)) {
    ggplot2::geom_step(
      data = roc_steps(class, clinical), colour = palette_colours[["orange"]], linewidth = 0.6
    )
  }
}

describe_points <- function(points) {
  if (nrow(points) > 1L) {
    return("Circles are the test as it calls.")
  }
  sprintf(
    "The circle is the test as it calls: sensitivity %s, specificity %s.",
    percent(points$sensitivity), percent(1 - points$false_positive_rate)
  )
}

describe_area <- function(area, class, performance) {
  auc <- measure_of(performance, "auc", class)
  interval <- sprintf("(95%% interval %.2f to %.2f)", auc$lower, auc$upper)
  sentences(sprintf("%s: AUC %.2f", class, area), interval[!is.na(auc$lower)])
}

# The sensitivity at a specificity errs through the cases that were drawn, and through the others,
# which place the cut. Each has Wilson's interval, and the two errors add in squares.
roc_band <- function(steps, class, performance) {
  curve <- function(rate) steps$sensitivity[findInterval(rate, steps$false_positive_rate)]
  n <- performance$n_subjects
  cases <- names(n) == class
  rate <- seq(0, 1, by = 0.005)
  found <- curve(rate)
  by_cases <- share_ends(found, sum(n[cases]), performance)
  by_cut <- matrix(curve(share_ends(rate, sum(n[!cases]), performance)), ncol = 2L)
  reach <- sqrt((by_cases - found)^2 + (by_cut - found)^2)
  band <- data.frame(
    false_positive_rate = rate, sensitivity = found,
    lower = rev(cummin(rev(pmax(found - reach[, 1L], 0)))),
    upper = cummax(pmin(found + reach[, 2L], 1))
  )
  ggplot2::geom_ribbon(
    mapping(ymin = "lower", ymax = "upper"), band,
    fill = palette_colours[["blue"]], alpha = 0.15, colour = NA
  )
}

# The lower and upper ends of each share's 95% interval, as two columns.
share_ends <- function(shares, n, performance) {
  z <- stats::qnorm(0.975) * interval_widening(performance$nested)
  t(mapply(share_interval, shares, n, z)[2:3, , drop = FALSE])
}
