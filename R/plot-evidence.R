#' Plot a permutation test
#'
#' @section Types:
#' * `"null"`: a histogram of the balanced accuracy under shuffled labels, and the observed one.
#'
#' @param x,object The result of [permutation_test()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 2, candidates = 8, repeats = 1)
#' plot(permutation_test(fit, times = 19))
#' @export
plot.permutation_test <- plot_result

#' @rdname plot.permutation_test
#' @export
autoplot.permutation_test <- autoplot_result

permutation_plot <- function(x, ...) {
  width <- max(diff(range(x$null)) / (2 * x$times^(1 / 3) + 4), 0.005)
  shuffles <- count_of(x$times, "shuffle")
  kind <- outcome_of(x)
  new_plot(stats::setNames(data.frame(x$null), kind$measure), x = kind$measure) +
    ggplot2::geom_histogram(binwidth = width, fill = ink[["guide"]], colour = "white") +
    ggplot2::geom_vline(
      xintercept = x$observed, colour = palette_colours[["vermilion"]], linewidth = 0.9
    ) +
    ggplot2::scale_x_continuous(labels = measure_labels(kind)) +
    ggplot2::scale_y_continuous(breaks = whole_breaks, expand = c(0, 0, 0.05, 0)) +
    ggplot2::labs(
      x = paste("Nested", kind$measure_name), y = "Shuffles",
      subtitle = sprintf(
        "True labels (the line): %s, p = %.2g", kind$format(x$observed), x$p_value
      ),
      caption = sprintf("The whole pipeline was redone for %s of the labels.", shuffles)
    )
}

#' Plot a comparison of classifiers
#'
#' @section Types:
#' * `"size"`: each method's balanced accuracy against panel size, with 95% intervals.
#' * `"classes"`: each method's sensitivity and specificity in each class, at one `size`. The
#'   default is the largest.
#'
#' @param x,object The result of [compare_classifiers()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' compared <- compare_classifiers(simulate_classes(), "class",
#'   size = 2:3, candidates = 8, repeats = 1, methods = c("shrunk", "linear")
#' )
#' plot(compared)
#' plot(compared, "classes", size = 2)
#' @export
plot.classifier_comparison <- plot_result

#' @rdname plot.classifier_comparison
#' @export
autoplot.classifier_comparison <- autoplot_result

method_labels <- function(methods) {
  peers <- c(
    fisher = "Fisher's discriminant", knn = "3 nearest neighbours", linear_svm = "Linear SVM",
    rbf_svm = "Radial SVM", logistic = "Logistic regression", lasso = "Lasso"
  )
  unname(c(vapply(classifiers, function(classifier) classifier()$label, ""), peers)[methods])
}

classifier_size_plot <- function(x, ...) {
  data <- x$accuracy
  data$method <- in_order(data$method)
  labels <- method_labels(levels(data$method))
  accuracy_plot(data, "method", list(classes = unique(x$by_class$class)), dodge = 0.45, labels) +
    ggplot2::labs(caption = sprintf(
      "From %s, with selection inside them. Bars are 95%% intervals; the dashed line is chance.",
      describe_folds(x)
    ))
}

classifier_class_plot <- function(x, ..., size = NULL) {
  sizes <- unique(x$by_class$size)
  size <- check_count(size %||% max(sizes))
  if (!size %in% sizes) abort_argument(size, "size", paste("one of", toString(sizes)))
  rows <- x$by_class[x$by_class$size == size, ]
  measures <- c("Sensitivity", "Specificity")
  data <- data.frame(
    method = method_labels(rows$method), class = in_order(rows$class),
    measure = rep(measures, each = nrow(rows)), value = c(rows$sensitivity, rows$specificity)
  )
  new_plot(data, x = "value", y = "method", colour = "measure", shape = "measure") +
    ggplot2::geom_point(size = 2.4, position = ggplot2::position_dodge(0.4)) +
    name_facets(data, "class") +
    name_axis("y", unique(data$method), along = 300 / ceiling(nlevels(data$class) / 3)) +
    group_scales(measures) +
    ggplot2::scale_x_continuous(labels = percent_labels, limits = 0:1, breaks = 0:2 / 2) +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(16, "pt")) +
    ggplot2::labs(x = NULL, y = NULL, caption = sprintf(
      "Panels of %d markers. From %s, with selection inside them.", size, describe_folds(x)
    ))
}

#' Plot the stability of the nonlinear networks
#'
#' @section Types:
#' * `"correlations"`: a heat map of the correlations between the matrices of coefficients, for
#'   every class and `beta`. An undefined one is grey.
#' * `"deviations"`: each class's distribution of the coefficients' standard deviations over `beta`.
#'
#' @param x,object The result of [beta_stability()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' flowers <- beta_stability(iris, "Species")
#' plot(flowers)
#' plot(flowers, "deviations")
#' @export
plot.beta_stability <- plot_result

#' @rdname plot.beta_stability
#' @export
autoplot.beta_stability <- autoplot_result

beta_correlation_plot <- function(x, ...) {
  data <- x$correlations
  data[c("beta", "other_beta")] <- lapply(data[c("beta", "other_beta")], as.character)
  data$label <- two_decimals(data$correlation)
  betas <- as.character(sort(x$beta))
  side <- 310 / length(x$classes)
  strip <- 0.85 * side
  heat_map(data, betas, c(side, side), x = "beta", y = "other_beta", fill = "correlation") +
    titled_facets(ggplot2::facet_grid, other_class ~ class, titles = x$classes, width = strip) +
    sign_fill("Correlation", 1) +
    ggplot2::theme(panel.spacing = ggplot2::unit(3, "pt"), legend.position = "right") +
    ggplot2::labs(x = quote(beta), y = quote(beta), caption = sentences(
      "Pearson correlations between the networks' coefficients, on the same samples.",
      "A low one between classes is no test of a difference."
    ))
}

beta_deviation_plot <- function(x, ...) {
  data <- x$deviations
  data$share <- length(x$classes) / nrow(data)
  new_plot(data, x = "deviation", fill = "class", weight = "share") +
    ggplot2::geom_histogram(
      binwidth = max(data$deviation, 1e-6) / 20, boundary = 0, colour = "white", linewidth = 0.2,
      show.legend = FALSE
    ) +
    name_facets(data, "class", n_columns = ceiling(length(x$classes) / 4)) +
    group_scales(x$classes, "fill") +
    ggplot2::scale_y_continuous(labels = percent_labels, expand = c(0, 0, 0.05, 0)) +
    ggplot2::labs(
      x = "Standard deviation of a coefficient", y = "Share of the coefficients",
      caption = sprintf("Each coefficient was fitted at beta = %s.", toString(x$beta))
    )
}
