#' Plot expression data
#'
#' @section Types:
#' * `"pca"`: the samples on the first two principal components of the 500 most variable features,
#'   each standardised. A missing value counts as its feature's mean.
#' * `"samples"`: each sample's median, quartiles and 5% and 95% points over the features, which
#'   shows a sample that is on another scale.
#' * `"markers"`: levels by class of the features named in `markers`, 60 at most. The default is the
#'   six most variable.
#' * `"heatmap"`: standardised levels by class, and the default for a [regulator_activity()]. The
#'   classes take turns to name the `top = 30` features that are highest in them, unless `markers`
#'   names the rows. `average = TRUE` gives a column a class, and `FALSE` a column a sample; the
#'   default averages where there are over 4 classes, or over 200 samples in 3 or 4.
#'
#' Each takes `y`: a sample column's name, or one value a sample, with at most 12 classes to colour
#' by, or 40 in a heat map. The default is the first sample column that has from 2 to 8, or failing
#' that, more.
#'
#' Each also takes `normalise`, as in [regulanet-preparation]. By default values are drawn as given,
#' except that counts and raw intensities are scaled and logged in every type but `"samples"`.
#'
#' @param x,object An [expression_data] object.
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' plot(colon, y = "tissue")
#' plot(colon, "samples")
#' plot(colon, "heatmap")
#' plot(colon, "markers", markers = colnames(colon)[1:2])
#' @export
plot.expression_data <- plot_result

#' @rdname plot.expression_data
#' @export
autoplot.expression_data <- autoplot_result

most_pca_features <- 500L
most_colour_classes <- 12L

# Complete labels to colour by, the finite or missing `values`, and a `note` of what was chosen.
plotted_samples <- function(x, y, normalise, most = most_colour_classes) {
  table <- as_table(x, NULL)
  check_not_empty(table$values)
  check_finite(table$values)
  labels <- if (!is.null(y)) label_samples(table, y, NULL, NULL)$y
  chosen <- if (is.null(labels)) first_grouping(x$samples, most)
  labels <- labels %||% chosen[[1L]]
  if (nlevels(labels) > most) {
    abort("{.arg y} must have at most {most} classes, not {nlevels(labels)}.")
  }
  if (anyNA(labels)) {
    levels(labels) <- union(levels(labels), "(no label)")
    labels[is.na(labels)] <- "(no label)"
  }
  samples <- c(plotted_values(table, normalise), list(y = labels))
  samples$note <- c(note_names("Grouped by", names(chosen)), samples$note)
  samples
}

# Values that need a log show only depth and the few largest features without it, so they alone are
# normalised unasked.
plotted_values <- function(table, normalise) {
  choice <- check_choice(normalise %||% "auto", normalise_choices, name = "normalise")
  scale <- find_scale(table$values, stated_scale(table), choice)
  study <- list(values = table$values, scale = scale, normalise = choice, use = "plot")
  prepared <- prepare_study(study)
  step <- prepared$steps$normalise
  if (is.null(step) || is.null(normalise) && step$prior == 0) {
    return(list(values = table$values))
  }
  list(values = prepared$values, note = paste0(step$text, "."))
}

# A list of one column. One with few classes is likelier to be of interest than an earlier one.
first_grouping <- function(samples, most) {
  labels <- lapply(Filter(is.atomic, samples), as_labels)
  n <- vapply(labels, nlevels, 1L)
  fitting <- c(which(n %in% 2:8 & n < nrow(samples)), which(n %in% 9:most & n <= nrow(samples) / 3))
  as_one <- list(factor(rep("All samples", nrow(samples))))
  if (length(fitting) > 0L) labels[fitting[[1L]]] else as_one
}

most_variable <- function(values, n) {
  spread <- summarise_columns(values, NULL)$sd
  utils::head(order(-spread), min(n, sum(spread > 0, na.rm = TRUE)))
}

pca_plot <- function(x, ..., y = NULL, normalise = NULL) {
  samples <- plotted_samples(x, y, normalise)
  values <- scale(samples$values[, most_variable(samples$values, most_pca_features), drop = FALSE])
  if (nrow(values) < 3L || ncol(values) < 2L) {
    abort("Principal components need at least 3 samples, and 2 features that vary.")
  }
  n_missing <- sum(is.na(values))
  values[is.na(values)] <- 0
  axes <- eigen(crossprod(values), symmetric = TRUE)
  scores <- values %*% axes$vectors[, 1:2]
  data <- data.frame(
    sample = rownames(x), class = samples$y, first = scores[, 1L], second = scores[, 2L],
    row.names = NULL
  )
  explained <- axes$values[1:2] / sum(values^2)
  titles <- sprintf("Component %d (%s of the variance)", 1:2, percent(explained))
  new_plot(data, x = "first", y = "second", colour = "class", shape = "class") +
    sample_points(nrow(data), show.legend = nlevels(data$class) > 1L) +
    group_scales(levels(data$class)) +
    ggplot2::labs(x = titles[[1L]], y = titles[[2L]], caption = sentences(
      "Principal components of the", ncol(values), "most variable features, each standardised.",
      samples$note, describe_any("Means filled %s.", n_missing, "missing value")
    ))
}

sample_spread_plot <- function(x, ..., y = NULL, normalise = "none") {
  samples <- plotted_samples(x, y, normalise)
  shares <- c(lowest = 0.05, lower = 0.25, median = 0.5, upper = 0.75, highest = 0.95)
  points <- t(apply(samples$values, 1L, stats::quantile, shares, na.rm = TRUE, names = FALSE))
  dimnames(points) <- list(NULL, names(shares))
  data <- data.frame(sample = rownames(x), place = seq_len(nrow(x)), class = samples$y, points)
  named <- nrow(data) <= most_named
  if (named) data$place <- as.character(data$place)
  width <- min(110 / nrow(data), 5)
  new_plot(data[!is.na(data$median), ], x = "place", y = "median", colour = "class") +
    ggplot2::geom_linerange(mapping(ymin = "lowest", ymax = "highest"), linewidth = width / 6) +
    ggplot2::geom_linerange(mapping(ymin = "lower", ymax = "upper"), linewidth = width) +
    ggplot2::geom_point(colour = ink[["text"]], size = min(width * 0.6, 1.5)) +
    group_scales(levels(data$class), "colour") +
    (if (named) name_axis("x", data$sample, along = 400, across = 100, keys = data$place)) +
    without("panel.grid.major.x") +
    ggplot2::labs(x = "Sample", y = "Level", caption = sentences(
      "Each sample's median, quartiles, and 5% and 95% points over the features.", samples$note
    ))
}

feature_level_plot <- function(x, ..., y = NULL, markers = NULL, normalise = NULL) {
  samples <- plotted_samples(x, y, normalise)
  features <- colnames(samples$values)
  shown <- check_plotted(markers %||% features[most_variable(samples$values, 6L)], features)
  values <- samples$values[, shown, drop = FALSE]
  level_plot(values, samples$y, shown_names(x, shown), sentences(
    if (is.null(markers)) "These are the most variable features.", samples$note,
    describe_any("Not drawn: %s.", sum(is.na(values)), "missing value")
  ))
}
