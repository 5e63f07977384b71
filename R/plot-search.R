#' Plot a search of panels
#'
#' @section Types:
#' * `"size"`: the scores of the kept panels of each size, with the best joined by a line.
#' * `"panels"`: which markers make up the `top = 5` best panels of each size.
#'
#' The score only ranks panels. For accuracy against size, see [plot.panel_performance].
#'
#' @param x,object The result of [search_panels()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' found <- search_panels(iris, "Species", size = 1:3)
#' plot(found)
#' plot(found, "panels", top = 3)
#' @export
plot.panel_search <- plot_result

#' @rdname plot.panel_search
#' @export
autoplot.panel_search <- autoplot_result

ranking_caution <- "The score is a ranking only, not an accuracy: chance flatters the best of many."

best_panels <- function(search, top) {
  panels <- as.data.frame(search)
  panels$rank <- sequence(tabulate(panels$size))
  frame_rows(panels, panels$rank <= top)
}

search_score_plot <- function(x, ...) {
  data <- best_panels(x, 500L)[c("size", "rank", "score")]
  data$place <- data$size + stats::ave(data$score, data$size, FUN = swarm_offsets) / 2
  best <- data[data$rank == 1L, ]
  others <- data[data$rank > 1L, ]
  blue <- palette_colours[["blue"]]
  new_plot(data, x = "size", y = "score") +
    sample_points(nrow(data), mapping(x = "place"), others, colour = ink[["guide"]]) +
    (if (nrow(best) > 1L) ggplot2::geom_line(data = best, colour = blue, linewidth = 0.6)) +
    ggplot2::geom_point(data = best, colour = blue, size = 2.8) +
    ggplot2::scale_x_continuous(breaks = best$size, limits = range(best$size) + c(-0.3, 0.3)) +
    ggplot2::labs(
      x = "Markers in the panel", y = "Leave-one-out score (lower is better)",
      caption = sentences(
        sprintf(
          "%s of %s; the best of each size is blue.",
          format_count(nrow(data)), count_of(x$n_panels, "panel")
        ),
        ranking_caution
      )
    )
}

search_panel_plot <- function(x, ..., top = 5) {
  panels <- best_panels(x, check_count(top, min = 1, max = 20))
  rows <- rep(seq_len(nrow(panels)), panels$size)
  data <- data.frame(
    size = in_order(sprintf("Size %d", panels$size[rows])), rank = panels$rank[rows],
    marker = unlist(panels$markers)
  )
  markers <- unique(data$marker)
  markers <- markers[order(-tabulate(match(data$marker, markers)))]
  new_plot(data, x = "rank", y = "marker") +
    ggplot2::geom_tile(fill = palette_colours[["blue"]], width = 0.85, height = 0.85) +
    name_facets(data, "size", n_columns = nlevels(data$size)) +
    name_axis("y", markers, across = 120) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    without("panel.grid.major.x") +
    ggplot2::labs(
      x = "Rank among the panels of that size", y = NULL,
      caption = sentences("Each column is a panel.", ranking_caution)
    )
}
