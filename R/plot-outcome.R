# Plots of a fit for a number or a time: its network, and a number's predictions.

outcome_network_figure <- function(x, ..., top = 21) {
  top <- check_count(top, min = 1, max = most_drawn_edges)
  networks <- networks_of(x)
  precision <- node_precision(networks)
  partial <- -stats::cov2cor(precision)
  outcome <- ncol(partial)
  shown <- sort(
    utils::head(order(-abs(partial[-outcome, outcome])), min(top, most_ring_markers - 1L))
  )
  # The outcome comes first, so that it stands at the top of the ring.
  partial <- partial[c(outcome, shown), c(outcome, shown)]
  links <- index_pairs(ncol(partial))
  links <- links[order(links[, 1L] > 1L, -abs(partial[links])), , drop = FALSE]
  links <- utils::head(links[partial[links] != 0, , drop = FALSE], top)
  to_outcome <- links[, 1L] == 1L
  names <- colnames(partial)
  is_weak <- abs(partial[links]) < faint_link_share * max(abs(partial[links]), 0) |
    seq_len(nrow(links)) > 2L * length(shown)
  network_figure(
    names,
    panels = "", layout = "ring", measure = "partial correlation",
    edges = figure_edges(
      1L, names[links[, 2L]], names[links[, 1L]], partial[links],
      directed = to_outcome, faint = is_weak & !to_outcome
    ),
    roles = c("focus", rep("plain", length(shown))), labels = shown_names(x, names),
    caption = sentences(
      outcome_of(networks)$node_note,
      describe_shown("The %s strongest of %s markers are shown.", length(shown), outcome - 1L),
      if (any(is_weak & !to_outcome)) "Weak links among the markers are grey.",
      "Links are of the training samples, after shrinkage, and are not causes.", describe_filled(x)
    )
  )
}

# A sample is drawn once, from the first repeat.
first_predictions <- function(performance) {
  made <- made_predictions(performance)
  frame_rows(made, made$repetition == 1L)
}

describe_repeats <- function(performance) {
  if (max(performance$predictions$repetition) > 1L) "The first repeat is drawn."
}

observed_plot <- function(x, ...) {
  performance <- calls_to_draw(x)
  data <- first_predictions(performance)
  groups <- c("Within its 95% interval", "Outside it")
  data$covered <- in_order(groups[1L + (data$truth < data$lower | data$truth > data$upper)], groups)
  limits <- range(data$truth, data$predicted)
  reach <- stats::median(data$upper - data$predicted)
  wide <- limits + c(-1, 1) * diff(limits)
  band <- data.frame(predicted = wide, lower = wide - reach, upper = wide + reach)
  title <- function(side) wrap_text(paste(side, performance$outcome_name), 50L)
  new_plot(data, x = "predicted") +
    ggplot2::geom_ribbon(
      mapping(ymin = "lower", ymax = "upper"), band, fill = ink[["guide"]], alpha = 0.15
    ) +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    sample_points(nrow(data), mapping(y = "truth", colour = "covered", shape = "covered")) +
    group_scales(groups) +
    ggplot2::coord_fixed(xlim = limits, ylim = limits) +
    ggplot2::labs(
      x = title("Predicted"), y = title("Observed"),
      subtitle = paste("R squared", describe_accuracy(performance)),
      caption = sentences(
        "The dashed line is perfect, and the band the usual prediction interval.",
        describe_source(x), describe_repeats(performance)
      )
    )
}

# The `marker` and `level` of each measured value of the panel or of `markers`, with its `row`.
marker_levels <- function(x, markers) {
  panel <- networks_of(x)$panel
  shown <- check_plotted(
    markers %||% utils::head(panel, most_level_panels), colnames(x$study$values)
  )
  values <- training_levels(x, shown)
  data <- data.frame(
    marker = in_order(shown_names(x, shown)[col(values)]), level = c(values), row = c(row(values))
  )
  if (all(is.na(data$level))) abort("These features have no observed values to draw.")
  list(data = frame_rows(data, !is.na(data$level)), note = sentences(
    if (is.null(markers)) {
      describe_shown("The first %s of %s markers are shown.", most_level_panels, length(panel))
    },
    "These are the training samples, in which the panel's markers look better than they will",
    "in new ones.", describe_adjustment(x), describe_filled(x, shown, drawn = FALSE)
  ))
}

marker_trend_plot <- function(x, ..., markers = NULL) {
  levels <- marker_levels(x, markers)
  data <- levels$data
  data$outcome <- x$study$response[data$row, 1L]
  data$fitted <- stats::ave(seq_along(data$level), data$marker, FUN = function(rows) {
    data$level[rows] - stats::.lm.fit(cbind(1, data$outcome[rows]), data$level[rows])$residuals
  })
  new_plot(data, x = "outcome", y = "level") +
    sample_points(nrow(data), colour = palette_colours[["blue"]]) +
    ggplot2::geom_line(mapping(y = "fitted"), colour = ink[["text"]], linewidth = 0.5) +
    name_facets(data, "marker", scales = "free_y") +
    ggplot2::labs(
      x = wrap_text(x$outcome_name, 60L), y = "Level",
      caption = sentences("Lines are least-squares fits.", levels$note)
    )
}
