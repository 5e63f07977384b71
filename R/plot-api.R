#' Plots of the results
#'
#' Every result has `plot(x, type)`. Every plot is also a ggplot2 object, from `autoplot(x, type)`,
#' to which layers, scales and themes can be added.
#'
#' | Result of | What can be drawn | Types |
#' |---|---|---|
#' | [regulanet()], [fit_class_networks()] | Networks, markers, energies | [plot.regulanet] |
#' | [regulanet()], [validate_panel()] | ROC, calibration, decisions | [plot.panel_performance] |
#' | [explain_prediction()] | One sample's call | [plot.prediction_explanation] |
#' | [screen_markers()] | A volcano plot | [plot.marker_screen] |
#' | [search_panels()] | Scores, the best panels | [plot.panel_search] |
#' | [permutation_test()] | The null distribution | [plot.permutation_test] |
#' | [compare_classifiers()] | Each method's accuracy | [plot.classifier_comparison] |
#' | [beta_stability()] | Correlations, deviations | [plot.beta_stability] |
#' | [infer_network()] | Regulators and targets, hubs | [plot.gene_network] |
#' | [compare_networks()] | Changes, rewired genes | [plot.network_comparison] |
#' | [validate_network()] | Precision and recall, ROC | [plot.network_validation] |
#' | [read_expression()] | Principal components, levels | [plot.expression_data] |
#' | [regulator_activity()] | A heat map by class | [plot.expression_data] |
#' | [master_regulators()] | Scores and leading targets | [plot.master_regulators] |
#'
#' The colours are Okabe and Ito's, which are safe for colour-blind readers, and the sign of an edge
#' is also its line type. Names are wrapped or made smaller to fit, and are never cut. A gene's
#' name stands beside an accession where the data gave one. [pdf()] has
#' only Latin letters: for names in other scripts use [cairo_pdf()] or [png()].
#'
#' `plot()` scales text and lines to the device. The object from `autoplot()` is set for a page of
#' about 7 by 6 inches, at any resolution.
#'
#' A plot leaves [par()] and the random numbers as they were, and one object always draws the same
#' picture on the same device.
#'
#' @param x,object The result to draw.
#' @param type `NULL` or a string: the kind of plot. `NULL` is the first that is listed, and for
#'   `autoplot()` the first that is not a network.
#' @param ... Arguments of that `type`, by name. Any other is an error.
#' @param main `NULL`, or a string: a title.
#' @return `autoplot()` gives a ggplot2 object, and `plot()` draws it and returns it invisibly. For
#'   a network, `plot()` returns what it drew, invisibly: a list with
#'   * `panels`: the title of each panel.
#'   * `nodes`: a data frame of each node's `panel` (a number), `name` and `role`.
#'   * `edges`: a data frame of each edge's `panel`, `regulator`, `target`, `weight`, `kind`, and
#'     whether it is `directed`, `marked` as differing, and `faint`.
#'   * `caption`: the text below.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' plot(networks, main = "Three irises")
#' autoplot(networks, "coefficients") + ggplot2::labs(caption = NULL)
#' @name regulanet-plots
NULL

# The functions that make each class's plots. Each takes the object, `...` (which is empty) and its
# own arguments, and gives a ggplot or, for the `network_types`, a network_figure().
plots_of <- function(x) {
  if (inherits(x, c("regulanet", "class_networks", "panel_performance"))) {
    return(panel_plots(x))
  }
  values <- list(pca = pca_plot, samples = sample_spread_plot, markers = feature_level_plot)
  plots <- list(
    marker_screen = list(volcano = volcano_plot),
    panel_search = list(size = search_score_plot, panels = search_panel_plot),
    permutation_test = list(null = permutation_plot),
    classifier_comparison = list(size = classifier_size_plot, classes = classifier_class_plot),
    beta_stability = list(correlations = beta_correlation_plot, deviations = beta_deviation_plot),
    gene_network = list(network = gene_figure, edge_counts = edge_count_plot, hubs = hub_plot),
    network_comparison = list(
      changes = change_figure, network = condition_figure, edge_counts = edge_count_plot,
      genes = rewired_gene_plot
    ),
    master_regulators = list(scores = master_plot),
    gene_modules = list(sizes = module_size_plot),
    network_validation = list(precision_recall = precision_recall_plot, roc = edge_roc_plot),
    prediction_explanation = list(contributions = explanation_plot),
    regulator_activity = c(list(heatmap = heatmap_plot), values),
    expression_data = c(values, list(heatmap = heatmap_plot))
  )
  plots[[intersect(class(x), names(plots))[[1L]]]]
}

# The outcome names its drawings. A fit has them all, and its parts those that they can show.
panel_plots <- function(x) {
  drawings <- list(
    class_networks = list(
      class_networks = class_network_figure, coefficients = coefficient_plot,
      outcome_network = outcome_network_figure, forest = forest_plot
    ),
    panel_performance = list(
      roc = roc_plot, calibration = calibration_plot, decision = decision_plot,
      confusion = confusion_plot, size = size_plot, frequency = frequency_plot,
      observed = observed_plot, risk_groups = risk_group_plot, horizon_roc = horizon_roc_plot,
      horizon_calibration = horizon_calibration_plot, horizon_decision = horizon_decision_plot
    ),
    samples = list(
      marker_levels = fit_level_plot, pair = pair_plot, energy = energy_plot,
      marker_trends = marker_trend_plot, marker_survival = marker_survival_plot
    )
  )
  drawings <- do.call(c, unname(drawings[inherits(x, "regulanet") | names(drawings) %in% class(x)]))
  named <- outcome_of(x)$plots
  lapply(named[named %in% names(drawings)], function(name) drawings[[name]])
}

network_types <- c("network", "changes")

plot_result <- function(x, type = NULL, ..., main = NULL) {
  types <- names(plots_of(x))
  type <- check_choice(type %||% types, types, name = "type")
  if (!is.null(main)) check_string(main)
  picture <- make_picture(x, type, ...)
  is_network <- inherits(picture, "network_figure")
  if (!is_network) grid::grid.newpage()
  region <- if (is_network) next_figure_region() else grid::viewport()
  inches <- if (is_network) graphics::par("fin") else grDevices::dev.size()
  zoom <- page_zoom(inches)
  plot <- as_ggplot(picture, inches / zoom) + if (!is.null(main)) ggplot2::labs(title = main)
  with_one_font_warning(draw_zoomed(wrap_titles(plot, inches[[1L]] / zoom), region, zoom))
  plot <- wrap_titles(plot)
  ggplot2::set_last_plot(plot)
  invisible(if (is_network) unclass(picture)[c("panels", "nodes", "edges", "caption")] else plot)
}

autoplot_result <- function(object, type = NULL, ...) {
  types <- names(plots_of(object))
  types <- union(setdiff(types, network_types), types)
  type <- check_choice(type %||% types, types, name = "type")
  wrap_titles(as_ggplot(make_picture(object, type, ...)))
}

# A fit's plots are of its training samples, which an alignment to another site must not move.
make_picture <- function(x, type, ...) {
  x <- if (inherits(x, c("regulanet", "class_networks"))) unaligned(x) else current_result(x)
  make <- plots_of(x)[[type]]
  # The check has the plot's own arguments, so that its error can list them.
  check_arguments <- rlang::new_function(formals(make), quote(check_dots_empty(...)))
  check_arguments(x, ...)
  make(x, ...)
}

# igraph's layouts draw random numbers.
as_ggplot <- function(picture, inches = c(7, 6)) {
  if (inherits(picture, "network_figure")) with_seed(1L, network_plot(picture, inches)) else picture
}

# Names are fitted to a page of about 7 inches. On a much smaller or larger one, all is scaled.
page_zoom <- function(inches) {
  side <- sqrt(prod(inches))
  least <- min(0.55, inches / 4)
  if (side > 9) side / 9 else max(min(inches[[1L]] / 6.5, side / 5.5, 1), least)
}

# grid scales all text, points and lines. The plot is built inside, where its legend is measured.
draw_zoomed <- function(plot, region, zoom) {
  region$gp <- grid::gpar(cex = zoom, lex = zoom)
  grid::pushViewport(region)
  on.exit(grid::popViewport())
  print(plot, newpage = FALSE)
}

# A network takes the next figure of a page that par(mfrow) or layout() has divided.
next_figure_region <- function() {
  old <- graphics::par(c("mar", "xlog", "ylog", "usr", "xaxp", "yaxp"))
  on.exit(graphics::par(old))
  graphics::par(mar = rep(0, 4L))
  graphics::plot.new()
  edges <- c(graphics::grconvertX(0:1, "nfc", "ndc"), graphics::grconvertY(0:1, "nfc", "ndc"))
  grid::viewport(mean(edges[1:2]), mean(edges[3:4]), diff(edges[1:2]), diff(edges[3:4]))
}

# pdf() warns for each byte of each letter that it lacks, every time that it measures a name.
with_one_font_warning <- function(code) {
  lacking <- FALSE
  withCallingHandlers(code, warning = function(condition) {
    if (grepl("mbcsToSbcs|font (metrics|width) unknown", conditionMessage(condition))) {
      lacking <<- TRUE
      invokeRestart("muffleWarning")
    }
  })
  if (lacking) {
    warn(c(
      "This graphics device lacks some letters of the names.",
      i = "Use {.fn cairo_pdf} or {.fn png}, which have them."
    ))
  }
}
