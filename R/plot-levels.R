# Features' levels by class, for a fit and for expression data.

most_level_panels <- 12L

check_plotted <- function(markers, features) {
  markers <- check_markers(markers, features, name = "markers")
  if (!length(markers) %in% seq_len(most_named)) {
    abort("{.arg markers} must name from 1 to {most_named} features, not {length(markers)}.")
  }
  markers
}

level_plot <- function(values, y, names, note) {
  data <- data.frame(
    marker = in_order(rep(names, each = nrow(values))), class = y, level = c(values)
  )
  data <- frame_rows(data, stats::complete.cases(data))
  if (nrow(data) == 0L) abort("These features have no observed values to draw.")
  if (ncol(values) > most_level_panels) level_ranges(data, note) else level_boxes(data, note)
}

level_boxes <- function(data, note) {
  classes <- levels(data$class)
  data$place <- as.integer(data$class) +
    stats::ave(data$level, data$marker, data$class, FUN = swarm_offsets)
  n_columns <- facet_columns(nlevels(data$marker))
  named <- (max(nchar(classes, "width")) + 1) * length(classes) * 5 <= 440 / n_columns - 35
  new_plot(data, x = "class", y = "level", colour = "class") +
    ggplot2::geom_blank(show.legend = FALSE) +
    sample_points(nrow(data), mapping(x = "place"), show.legend = !named) +
    ggplot2::geom_boxplot(
      colour = ink[["text"]], fill = "white", alpha = 0.35, outlier.shape = NA, width = 0.7,
      linewidth = 0.35
    ) +
    name_facets(data, "marker", scales = "free_y") +
    group_scales(classes, "colour") +
    without("panel.grid.major.x", if (!named) c("axis.text.x", "axis.ticks.x")) +
    ggplot2::labs(
      x = NULL, y = "Level", caption = sentences("Boxes are medians and quartiles.", note)
    )
}

# Steps of the golden ratio part neighbouring values evenly, with no random numbers.
swarm_offsets <- function(values) {
  0.56 * ((rank(values, ties.method = "first") * 0.618034) %% 1 - 0.5)
}

level_ranges <- function(data, note) {
  data$level <- stats::ave(data$level, data$marker, FUN = function(level) {
    (level - mean(level)) / max(stats::sd(level), .Machine$double.xmin, na.rm = TRUE)
  })
  ranges <- stats::aggregate(level ~ class + marker, data, stats::quantile, 1:3 / 4)
  ranges[c("lower", "median", "upper")] <- as.data.frame(ranges$level)
  ranges$level <- NULL
  dodge <- ggplot2::position_dodge(0.7)
  new_plot(ranges, x = "median", y = "marker", colour = "class", shape = "class") +
    ggplot2::geom_linerange(
      mapping(xmin = "lower", xmax = "upper"),
      position = dodge, linewidth = 0.3
    ) +
    ggplot2::geom_point(position = dodge, size = max(min(130 / nrow(ranges), 2), 0.9)) +
    name_axis("y", levels(data$marker)) +
    group_scales(levels(data$class)) +
    ggplot2::labs(
      x = "Level, in standard deviations from the mean", y = NULL,
      caption = sentences("Points are medians, and lines join the quartiles.", note)
    )
}
