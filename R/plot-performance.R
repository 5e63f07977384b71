#' Plot a panel's performance
#'
#' @section Types, for classes:
#' * `"roc"`: the ROC curve of the `positive` class, with its area, a pointwise 95% band and the
#'   point at which the test calls, which [set_threshold()] moves. Without a `positive`, each of
#'   several classes has a curve against the rest.
#' * `"calibration"`: the share of cases in groups of like probability, with 95% intervals. Both are
#'   for the fit's `prior`, or else for the prevalence among the samples.
#' * `"decision"`: the net benefit of acting on the panel's probability at that prevalence, against
#'   acting on all and on none. This and `"roc"` also draw any `clinical` columns alone.
#' * `"confusion"`: true against called classes, shaded by the share of the true class.
#' * `"size"`: the nested balanced accuracy of the best panel of each size, with its 95% interval.
#'   Drawn from a fit, it also has the search's leave-one-out figure, which only ranks panels.
#' * `"frequency"`: the share of outer folds that chose each marker, for the `top = 25` most chosen.
#'   Drawn from a fit, it shows which are in the final panel.
#'
#' The first three take `class`, the classes to draw. `"calibration"` and `"decision"` also take
#' `prior`, the classes' shares among other patients, as `predict()` does.
#'
#' The last two need nested cross-validation with a search, so an independent cohort lacks them.
#'
#' @section Types, for a number or a time:
#' * `"observed"`, for a number: each sample's value against its held-out prediction.
#' * `"survival"`, for a time: Kaplan-Meier curves of the held-out risk groups, with numbers at
#'   risk.
#' * `"roc"`, `"calibration"` and `"decision"`, for a time: of an event by the `horizon`, a number.
#'   Its default is about the median time of the events.
#' * `"size"` and `"frequency"`, as for classes.
#'
#' @param x,object A [panel_performance]. A fit from [regulanet()] has the same types.
#' @inheritParams regulanet-plots
#' @return A ggplot2 object, which `plot()` draws and returns invisibly.
#' @seealso [regulanet-plots] for what all plots share.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 2:4, candidates = 8, repeats = 1)
#' plot(fit$performance)
#' plot(fit, "calibration")
#' plot(fit, "decision", prior = c(0.9, 0.1))
#' plot(fit, "confusion")
#' plot(fit, "size")
#' plot(fit, "frequency")
#' @export
plot.panel_performance <- plot_result

#' @rdname plot.panel_performance
#' @export
autoplot.panel_performance <- autoplot_result

estimate_to_draw <- function(x) {
  if (inherits(x, "panel_performance")) {
    return(x)
  }
  x$performance %||% abort(c(
    "This fit has no nested estimate to draw.",
    i = "Fit it with {.arg folds} above 0."
  ))
}

calls_to_draw <- function(x) {
  performance <- estimate_to_draw(x)
  if (!has_calls(performance)) {
    abort(c(
      "The calls of this cohort were withheld, so this cannot be drawn.",
      i = "If it was measured elsewhere, see {.fn align_panel}."
    ))
  }
  performance
}

describe_source <- function(x) {
  performance <- estimate_to_draw(x)
  sentences(
    if (performance$nested) "From nested cross-validation." else "From an independent cohort.",
    if (isTRUE(performance$candidates_given)) {
      "Valid only if the candidates were chosen without these labels."
    },
    describe_any("No call was made for %s.", performance$n_withheld, judged_noun(performance)),
    describe_filled(x)
  )
}

confusion_plot <- function(x, ...) {
  performance <- calls_to_draw(x)
  confusion <- performance$confusion
  classes <- rownames(confusion)
  data <- expand.grid(truth = classes, predicted = classes)
  data$samples <- c(confusion)
  data$share <- c(confusion / performance$n_samples)
  data <- frame_rows(data, !is.na(data$share))
  data$label <- sprintf("%g\n%.0f%%", round(data$samples, 1L), 100 * data$share)
  heat_map(data, classes, c(260, 260), x = "predicted", y = "truth", fill = "share") +
    ggplot2::scale_fill_gradient(
      low = "white", high = palette_colours[["sky"]], limits = 0:1, guide = "none"
    ) +
    ggplot2::labs(x = "Called class", y = "True class", caption = sentences(
      paste0(
        "Samples", if (max(performance$predictions$repetition) > 1L) " (the mean over repeats)",
        ", and their share of the true class."
      ),
      describe_result(performance, "%s is %s."),
      describe_source(x)
    ))
}

size_plot <- function(x, ...) {
  is_fit <- inherits(x, "regulanet")
  performance <- if (is_fit) x$performance else x
  searched <- if (is_fit && !is.null(search_at_hand(x))) size_table(x)
  nested <- performance$by_size
  if (is.null(searched) && is.null(nested)) abort_without_search(x)
  figures <- c("Nested, for new samples", "Search: a ranking only")
  data <- rbind(
    if (!is.null(nested)) cbind(figure = figures[[1L]], nested),
    if (!is.null(searched)) {
      data.frame(
        figure = figures[[2L]], size = searched$size, balanced_accuracy = searched$search_accuracy,
        lower = NA_real_, upper = NA_real_
      )
    }
  )
  data$figure <- in_order(data$figure, figures[c(TRUE, !is.null(searched))])
  accuracy_plot(data, "figure", x[["networks"]] %||% x, dodge = 0) +
    ggplot2::labs(caption = sentences(
      if (is.null(nested)) "There is no nested estimate." else "Bars are 95% intervals.",
      "The dashed line is chance.",
      if (!is.null(x[["networks"]]$threshold)) "These calls are without the locked cut-off.",
      if (!is.null(searched)) {
        "The search's leave-one-out figure is that of the best of many panels, which flatters it."
      },
      if (isTRUE(performance$candidates_given)) describe_source(performance)
    ))
}

abort_without_search <- function(x) {
  if (is.numeric(x[["recipe"]]$size)) estimate_to_draw(x)
  if (isFALSE(x[["nested"]])) {
    abort(c(
      "An independent cohort tests one panel, so there is no search to draw.",
      i = "Draw this type from the result of {.fn regulanet}."
    ))
  }
  abort(c(
    "This fit used all its candidates, so there is no search to draw.",
    i = "Fit it with numbers in {.arg size}, not {.val all}."
  ))
}

# The main measure of `x` against panel size, with a line for each level of `data[[group]]`.
accuracy_plot <- function(data, group, x, dodge, labels = levels(data[[group]])) {
  kind <- outcome_of(x)
  sizes <- sort(unique(data$size))
  position <- if (dodge > 0) ggplot2::position_dodge(dodge) else "identity"
  new_plot(data, x = "size", y = kind$measure, colour = group, shape = group) +
    guide_line(ggplot2::geom_hline, yintercept = kind$chance(x)) +
    ggplot2::geom_linerange(
      mapping(ymin = "lower", ymax = "upper"),
      data = data[!is.na(data$lower), ], position = position, linewidth = 0.4, alpha = 0.6
    ) +
    (if (length(sizes) > 1L) ggplot2::geom_line(position = position, linewidth = 0.6)) +
    ggplot2::geom_point(position = position, size = 2.4) +
    group_scales(
      levels(data[[group]]), labels = labels, colours = c(unname(palette_colours), "#8C510A")
    ) +
    ggplot2::scale_x_continuous(breaks = sizes) +
    ggplot2::scale_y_continuous(labels = measure_labels(kind)) +
    ggplot2::labs(x = "Markers in the panel", y = measure_title(x))
}

measure_labels <- function(kind) {
  function(breaks) sub(".0%", "%", kind$format(breaks), fixed = TRUE)
}

frequency_plot <- function(x, ..., top = 25) {
  top <- check_count(top, min = 1, max = most_named)
  performance <- estimate_to_draw(x)
  chosen <- performance$selection_frequency %||% abort_without_search(x)
  panel <- x[["panel"]]
  unchosen <- setdiff(panel, chosen$marker)
  chosen <- rbind(chosen, data.frame(marker = unchosen, frequency = numeric(length(unchosen))))
  # The final panel is shown even if the folds seldom chose it.
  data <- frame_rows(chosen, sort(utils::head(order(!chosen$marker %in% panel), top)))
  groups <- c("In the final panel", "Not in it")
  data$group <- in_order(groups[1L + (!is.null(panel) & !data$marker %in% panel)], groups)
  data$marker <- shown_names(x, data$marker)
  colours <- c(palette_colours[["blue"]], ink[["guide"]])
  # The outline shows a marker that no fold chose.
  row_plot(data, x = "frequency", y = "marker", fill = "group", colour = "group") +
    ggplot2::geom_col(width = 0.7, linewidth = 0.8, show.legend = !is.null(panel)) +
    group_scales(groups, c("fill", "colour"), colours = colours) +
    ggplot2::scale_x_continuous(labels = percent_labels, limits = 0:1, expand = c(0.015, 0)) +
    ggplot2::labs(x = "Outer folds that chose the marker", caption = sentences(
      "Each fold chose its panel afresh, from its own training samples.",
      describe_shown("%s of %s markers are shown.", top, nrow(chosen))
    ))
}

# Each repeat of a cross-validation predicts every sample again.
judged_noun <- function(performance) {
  if (performance$nested) "prediction" else "sample"
}
