#' Plot gene modules
#'
#' @section Types:
#' * `"sizes"`: the number of genes in each of the `top = 20` largest modules, named by their hubs.
#'
#' @param x,object The result of [gene_modules()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' set.seed(1)
#' plot(gene_modules(infer_network(simulate_network(n_samples = 100, n_genes = 60))))
#' @export
plot.gene_modules <- plot_result

#' @rdname plot.gene_modules
#' @export
autoplot.gene_modules <- autoplot_result

module_size_plot <- function(x, ..., top = 20) {
  modules <- summary(x)
  if (!is.data.frame(modules) || nrow(modules) == 0L) {
    abort("There is no module to draw: give the whole result of {.fn gene_modules}.")
  }
  data <- utils::head(modules[order(-modules$n_genes), ], check_count(top, 1, most_named))
  data$name <- paste0(data$module, ifelse(nzchar(data$hubs), ": ", ""), data$hubs)
  row_plot(data, x = "n_genes", y = "name") +
    ggplot2::geom_col(fill = palette_colours[["blue"]], width = 0.7) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(x = "Genes", caption = sprintf(
      "The largest %d of %s, each with its hubs.", nrow(data), count_of(nrow(modules), "module")
    ))
}
