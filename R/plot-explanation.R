#' Plot why one sample got its call
#'
#' @section Types:
#' * `"contributions"`: from the constant to the sample's log odds, a step for each marker, largest
#'   first. `sample` is the name or number of the sample, and is needed if there are several. Beyond
#'   `top = 15` markers, the rest are one step.
#'
#' @param x,object The result of [explain_prediction()].
#' @inheritParams regulanet-plots
#' @inherit plot.panel_performance return seealso
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' plot(explain_prediction(networks, iris[71, ]))
#' @export
plot.prediction_explanation <- plot_result

#' @rdname plot.prediction_explanation
#' @export
autoplot.prediction_explanation <- autoplot_result

explanation_plot <- function(x, ..., sample = NULL, top = 15) {
  top <- check_count(top, min = 1, max = most_named)
  rows <- explained_sample(x, sample)
  about <- attr(x, "outcome")
  told <- outcome_of(about)$explanation(rows, about$outcome_name)
  groups <- c(told$sides, "Sum")
  data <- explanation_steps(rows, top, attr(x, "genes"), groups, told$origin)
  colours <- unname(c(palette_colours[c("vermilion", "blue")], ink[["note"]]))
  new_plot(data, x = "end", y = "place") +
    guide_line(ggplot2::geom_vline, xintercept = data$start[[1L]]) +
    ggplot2::geom_linerange(
      mapping(ymin = "next_place", ymax = "place"),
      colour = ink[["guide"]], linewidth = 0.3
    ) +
    ggplot2::geom_rect(
      mapping(xmin = "start", xmax = "end", ymin = "low", ymax = "high", fill = "group")
    ) +
    ggplot2::geom_text(mapping(x = "right", label = "label"), hjust = -0.15, size = 3) +
    group_scales(groups, "fill", colours = colours) +
    name_axis("y", data$step, along = 330, across = 170, keys = as.character(data$place)) +
    ggplot2::scale_x_continuous(expand = c(0.04, 0, 0.16, 0)) +
    without("panel.grid.major.y") +
    ggplot2::labs(
      x = wrap_text(told$axis, 50L), y = NULL,
      subtitle = sprintf("Sample %s: %s", rows$sample[[1L]], told$verdict),
      caption = sentences(
        told$guide, "A step is what the model makes of a marker beside the others, not a cause.",
        describe_any("Left out, with no value: %s.", sum(is_left_out(rows)), "marker")
      )
    )
}

# A row a bar, from the `origin`: the constant, the `top` markers, all other markers, and the sum.
explanation_steps <- function(rows, top, genes, groups, origin) {
  rows <- rows[order(-abs(rows$contribution)), ]
  shown <- utils::head(rows, top)
  rest <- rows$contribution[-seq_len(top)]
  steps <- c(rows$constant[[1L]] - origin, shown$contribution, if (length(rest) > 0L) sum(rest))
  names <- with_gene_names(shown$marker, genes)
  values <- ifelse(is.na(shown$value), "", sprintf(" = %.3g", shown$value))
  start <- origin + c(cumsum(steps) - steps, 0)
  end <- origin + c(cumsum(steps), sum(steps))
  place <- rev(seq_along(end))
  data.frame(
    step = c(
      "Constant",
      paste0(names, values, ifelse(is_left_out(shown), " (missing)", "")),
      if (length(rest) > 0L) count_of(length(rest), "other marker"), "Sum"
    ),
    contribution = end - start, start, end, right = pmax(start, end), place,
    low = place - 0.33, high = place + 0.33, next_place = pmax(place - 1L, 1L),
    group = in_order(groups[c(1L + (steps < 0), 3L)], groups),
    label = sub("^([^-])", "+\\1", step_labels(end - start))
  )[c(abs(steps[[1L]]) > 1e-9 * max(abs(end)), rep(TRUE, length(steps))), ]
}

step_labels <- function(steps) {
  if (max(abs(steps)) < 0.1) sprintf("%.2g", steps) else two_decimals(steps)
}

# A clinical category has no number either, but it counts.
is_left_out <- function(rows) {
  is.na(rows$value) & rows$contribution == 0
}

explained_sample <- function(x, sample) {
  needed <- c("sample", "marker", "contribution", "value", "constant")
  if (!all(c(needed, outcome_of(attr(x, "outcome"))$explained) %in% names(x)) || nrow(x) == 0L) {
    abort("{.arg x} must have rows, and all the columns that {.fn explain_prediction} gave.")
  }
  samples <- unique(x$sample)
  if (is.null(sample) && length(samples) > 1L) {
    abort(c(
      "This explains {length(samples)} samples, and a plot shows one.",
      i = "Name it in {.arg sample}: {quote_some(samples)}."
    ))
  }
  if (is.numeric(sample)) sample <- samples[[check_count(sample, min = 1, max = length(samples))]]
  sample <- check_choice(sample %||% samples, samples, name = "sample")
  rows <- as.data.frame(x)[x$sample == sample, ]
  if (anyNA(rows$contribution)) abort("This sample got no call, so there is nothing to draw.")
  rows
}
