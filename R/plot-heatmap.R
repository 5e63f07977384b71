# A heat map by class, of regulators' activities or of any features.

# With more samples or classes than these, a column is a class's mean.
most_heatmap_samples <- 200L
most_heatmap_classes <- 4L

heatmap_words <- list(
  module_scores = c(value = "Score", rows = "modules"),
  regulator_activity = c(value = "Activity", rows = "regulators"),
  expression_data = c(value = "Level", rows = "features")
)

heatmap_plot <- function(x, ..., y = NULL, markers = NULL, top = 30, average = NULL,
                         normalise = NULL) {
  top <- check_count(top, min = 1, max = most_named)
  samples <- plotted_samples(x, y, normalise, most = 40L)
  classes <- samples$y
  n_classes <- nlevels(classes)
  crowded <- length(classes) > most_heatmap_samples || n_classes > most_heatmap_classes
  average <- check_flag(average %||% (crowded && n_classes > 2L), name = "average")
  features <- colnames(samples$values)
  shown <- markers %||% features[class_leaders(samples$values, classes, top)]
  shown <- check_plotted(shown, features)
  values <- scale(samples$values[, shown, drop = FALSE])
  if (average) values <- means_by_class(values, classes)
  names <- shown_names(x, shown)
  data <- data.frame(
    feature = rep(names, each = nrow(values)),
    class = if (average) in_order(levels(classes)) else classes,
    place = stats::ave(seq_len(nrow(values)), if (!average) classes else 1, FUN = seq_along),
    level = c(values)
  )
  limit <- max(min(max(abs(data$level), 0, na.rm = TRUE), 3), 0.1)
  data$colour <- pmin(pmax(data$level, -limit), limit)
  words <- heatmap_words[[intersect(class(x), names(heatmap_words))[[1L]]]]
  new_plot(data, x = if (average) "class" else "place", y = "feature", fill = "colour") +
    ggplot2::geom_tile(colour = if (average) "white" else NA) +
    (if (average) name_axis("x", levels(classes), 330, 90) else sample_columns(classes)) +
    name_axis("y", names, along = if (average) 270 else 320) +
    sign_fill(paste0(words[["value"]], "\n(z-score)"), limit) +
    ggplot2::coord_cartesian(expand = FALSE) +
    without("panel.grid.major", "axis.ticks") +
    ggplot2::theme(legend.position = "right") +
    ggplot2::labs(x = NULL, y = NULL, caption = sentences(
      if (average) "A column is a class's mean." else "A column is a sample.", samples$note,
      if (is.null(markers)) describe_leaders(shown, features, n_classes, words[["rows"]]),
      if (anyNA(data$level)) sprintf("Grey is missing (%d), not filled.", sum(is.na(data$level)))
    ))
}

# A block of unnamed columns for each class.
sample_columns <- function(classes) {
  facets <- titled_facets(
    ggplot2::facet_grid, ~class, scales = "free_x", space = "free_x",
    titles = levels(classes), width = 330 * min(table(classes)) / length(classes), height = 40
  )
  list(facets, without("axis.text.x"), ggplot2::theme(panel.spacing = grid::unit(3, "pt")))
}

# The classes take turns to name the feature that is highest in them. The result is by class.
class_leaders <- function(values, classes, top) {
  if (nlevels(classes) == 1L) {
    return(most_variable(values, top))
  }
  varying <- most_variable(values, ncol(values))
  means <- means_by_class(scale(values[, varying, drop = FALSE]), classes)
  means[is.na(means)] <- -Inf
  highest <- max.col(t(means), "first")
  height <- means[cbind(highest, seq_along(varying))]
  turn <- stats::ave(-height, highest, FUN = rank)
  chosen <- utils::head(order(turn, -height), top)
  varying[chosen[order(highest[chosen], turn[chosen])]]
}

describe_leaders <- function(shown, features, n_classes, noun) {
  describe_shown(
    "These are the %s of %s %s that %s.", length(shown), length(features), noun,
    if (n_classes == 1L) "vary most" else "stand out most in a class, so the pattern is no test"
  )
}
