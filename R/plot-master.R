#' Plot the regulators behind a signature
#'
#' @section Types:
#' * `"scores"`: the `top = 20` largest scores of either sign, or those of the `regulators` that are
#'   named, each with its leading targets. Those that pass `fdr = 0.05` are coloured.
#'
#' @param x,object The result of [master_regulators()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' edges <- data.frame(tf = rep(LETTERS[1:8], each = 10), target = paste0("gene", 1:80), sign = 1)
#' signature <- rnorm(200) + rep(c(2, -2, 0), c(10, 10, 180))
#' plot(master_regulators(edges, stats::setNames(signature, paste0("gene", 1:200))))
#' @export
plot.master_regulators <- plot_result

#' @rdname plot.master_regulators
#' @export
autoplot.master_regulators <- autoplot_result

master_plot <- function(x, ..., top = 20, fdr = 0.05, regulators = NULL) {
  top <- check_count(top, min = 1, max = most_named)
  fdr <- check_number(fdr, min = 0, max = 1)
  if (!all(c("regulator", "score", "q_value", "leading") %in% names(x)) || all(is.na(x$score))) {
    abort("{.arg x} must have a score to draw, and the columns that {.fn master_regulators} gave.")
  }
  rows <- utils::head(order(-abs(x$score), na.last = NA), top)
  if (!is.null(regulators)) {
    rows <- match(check_markers(regulators, x$regulator), x$regulator)
    check_count(length(rows), min = 1, max = most_named, name = "length(regulators)")
  }
  rows <- rows[order(-x$score[rows], na.last = NA)]
  groups <- c("Less active", "More active", "Not significant")
  score <- x$score[rows]
  data <- data.frame(
    regulator = with_gene_names(x$regulator[rows], attr(x, "genes")), score,
    group = in_order(groups[ifelse(x$q_value[rows] > fdr, 3L, 1L + (score > 0))], groups),
    leading = vapply(x$leading[rows], function(genes) {
      list_markers(genes, max(sum(cumsum(nchar(utils::head(genes, 3L)) + 2L) <= 26L), 1L))
    }, ""),
    start = -sign(score) * max(abs(score)) / 40
  )
  size <- fit_names(data$leading, 170, 330 / nrow(data), largest = 8)
  data$leading <- size$wrap(data$leading)
  row_plot(data, x = "score", y = "regulator") +
    ggplot2::geom_col(mapping(fill = "group"), width = 0.7, orientation = "y") +
    ggplot2::geom_text(
      mapping(x = "start", label = "leading"),
      hjust = 1 * (score > 0), size = size$size / ggplot2::.pt, colour = ink[["note"]],
      lineheight = 0.9
    ) +
    group_scales(groups, "fill", colours = c(risk_colours(), ink[["faint"]])) +
    ggplot2::expand_limits(x = c(-1, 1) * max(abs(score))) +
    ggplot2::labs(x = "Score", caption = sentences(
      describe_shown("These are %s of %s regulators.", nrow(data), nrow(x)),
      "Beside each bar are its leading targets.",
      sprintf("Colour marks a q-value of at most %g, which counts genes and not samples.", fdr)
    ))
}
