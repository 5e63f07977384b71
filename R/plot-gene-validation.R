#' Plot a network's ranking against known edges
#'
#' @section Types:
#' * `"precision_recall"`: at each known edge, the share of the edges ranked so far that are known.
#'   The axes fit the curve, and precision is on a log scale where most of it is low.
#' * `"roc"`: the share of known edges found against the share of the others.
#'
#' Each has its area and, dashed, the curve of a random ranking.
#'
#' @param x,object The result of [validate_network()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' simulated <- simulate_network(n_samples = 100, n_genes = 30)
#' checked <- validate_network(infer_network(simulated), simulated$edges)
#' plot(checked)
#' plot(checked, "roc")
#' @export
plot.network_validation <- plot_result

#' @rdname plot.network_validation
#' @export
autoplot.network_validation <- autoplot_result

precision_recall_plot <- function(x, ...) {
  data <- data.frame(
    recall = c(0, x$curve$recall), precision = c(x$curve$precision[[1L]], x$curve$precision)
  )
  # Against real gold standards a few early hits would flatten the rest of the curve.
  logged <- max(data$precision) > 10 * stats::median(data$precision)
  new_plot(data, x = "recall", y = "precision") +
    guide_line(ggplot2::geom_hline, yintercept = x$chance$aupr) +
    ranking_curve(x, "aupr", direction = "vh") +
    (if (logged) ggplot2::scale_y_log10(labels = plain_numbers)) +
    (if (!logged) ggplot2::expand_limits(y = 0)) +
    ggplot2::theme(aspect.ratio = 1) +
    ggplot2::labs(x = "Recall", y = if (logged) "Precision (log scale)" else "Precision")
}

edge_roc_plot <- function(x, ...) {
  if (is.na(x$auroc)) abort("Every possible edge is a known one, so there is no ROC curve.")
  false <- (x$curve$rank - seq_along(x$curve$rank)) / (x$n_possible - x$n_known)
  data <- data.frame(false_positive_rate = c(0, false, 1), recall = c(0, x$curve$recall, 1))
  new_plot(data, x = "false_positive_rate", y = "recall") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    ranking_curve(x, "auroc", direction = "hv") +
    unit_square() +
    ggplot2::labs(x = "False positive rate", y = "Recall")
}

ranking_curve <- function(x, area, direction) {
  list(
    ggplot2::geom_step(direction = direction, colour = palette_colours[["blue"]], linewidth = 0.7),
    ggplot2::labs(
      subtitle = sprintf("%s %.3g; chance %.2g", toupper(area), x[[area]], x$chance[[area]]),
      caption = sprintf(
        "Against %s among %s possible (%s). The dashed line is chance.",
        count_of(x$n_known, "known edge"), format_count(x$n_possible),
        if (x$directed) "directed" else "undirected"
      )
    )
  )
}
