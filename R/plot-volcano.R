#' Plot a screen of markers
#'
#' @section Types:
#' * `"volcano"`: each marker's effect against its p-value. Those that pass `fdr = 0.05` are
#'   coloured, and the `top = 12` best of them are named, or else those in `markers`. Several
#'   classes, or the groups of `by`, get a panel each.
#'
#' @param x,object The result of [screen_markers()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' plot(screen_markers(simulate_classes(n_markers = 300), "class"))
#' @export
plot.marker_screen <- plot_result

#' @rdname plot.marker_screen
#' @export
autoplot.marker_screen <- autoplot_result

volcano_plot <- function(x, ..., top = 12, fdr = 0.05, markers = NULL) {
  top <- check_count(top, max = most_named)
  fdr <- check_number(fdr, min = 0, max = 1)
  data <- volcano_data(x)
  named <- if (is.null(markers)) {
    best <- data[order(data$p_value), ]
    turn <- stats::ave(best$p_value, best$panel, FUN = seq_along)
    best <- order(data$p_value)[order(turn)]
    utils::head(best[data$q_value[best] <= fdr], top)
  } else {
    which(data$marker %in% check_plotted(markers, x$marker))
  }
  groups <- c("Down", "Up", "Not significant")
  data$group <- in_order(
    groups[ifelse(data$q_value > fdr, 3L, 1L + (data$direction == "up"))], groups
  )
  data$label <- with_gene_names(data$marker, attr(x, "genes"))
  new_plot(data[order(-data$p_value), ], x = "effect", y = "evidence") +
    guide_line(ggplot2::geom_vline, xintercept = 0) +
    sample_points(nrow(data) / 4, mapping(colour = "group")) +
    repelled_names(mapping(label = "label"), data[sort(named), ], size = 3) +
    (if (nlevels(data$panel) > 1L) name_facets(data, "panel")) +
    group_scales(groups, "colour", colours = c(risk_colours(), ink[["faint"]])) +
    ggplot2::expand_limits(x = c(-1, 1) * max(abs(data$effect))) +
    ggplot2::labs(
      x = wrap_text(attr(x, "effect") %||% "Effect", 60L), y = "-log10 of the p-value",
      subtitle = sprintf(
        "%s of %s pass a false discovery rate of %g", format_count(sum(x$q_value <= fdr)),
        count_of(nrow(x), if (anyDuplicated(x$marker) > 0L) "test" else "marker"), fdr
      ),
      caption = describe_any(
        "Not drawn, for want of values to compare: %s.", nrow(x) - nrow(data), "marker"
      )
    )
}

volcano_data <- function(x) {
  if (!all(c("marker", "direction", "effect", "p_value", "q_value") %in% names(x))) {
    abort("{.arg x} must have the columns that {.fn screen_markers} gave.")
  }
  if (!is.null(x[["partner"]])) {
    abort("A screen for rewiring tests pairs, so its p-values are not those of the effects.")
  }
  data <- frame_rows(as.data.frame(x), !is.na(x$effect))
  if (nrow(data) == 0L) abort("No marker has an effect to draw.")
  varies <- function(column) length(unique(column)) > 1L
  parts <- Filter(varies, data[intersect(c(attr(x, "by"), "positive"), names(data))])
  panels <- if (length(parts) > 0L) do.call(paste, c(unname(parts), sep = ": ")) else ""
  data$panel <- in_order(panels)
  cbind(data, evidence = -log10(pmax(data$p_value, 1e-300)))
}
