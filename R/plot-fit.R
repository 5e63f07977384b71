#' Plot a fit: its networks, markers and energies
#'
#' @section Types, for classes:
#' * `"network"`: one network a class, on one layout. An arrow from \eqn{j} to \eqn{i} is the
#'   coefficient \eqn{A_{ij}}{A[i, j]}, which is not a cause. Its sign is the colour and line type,
#'   and its size the width, on one scale for all classes. Only the strongest links get arrows: at
#'   most one for each marker, and none under 40% of the largest. The others are grey hairlines. A
#'   link that differs between classes at FDR 0.05, by the fit's screen or by
#'   [compare_coefficients()], always has arrows and a yellow band. A marker whose coefficients sum
#'   to over 1.25 times the class's mean is dominant, and under 0.75 times minor. `top = 21` is the
#'   most links to draw. Of over 20 markers, only those with a drawn link are shown.
#' * `"markers"`: each marker's levels by class, as boxes and samples. Over 12 markers are
#'   standardised, and drawn as medians and quartiles. `markers` names up to 60 features instead of
#'   the panel.
#' * `"pair"`: one marker against another in each class, for the best rewired pair that the fit
#'   found. `markers` names any two features instead.
#' * `"energy"`: the training samples' energies under the two classes' networks. With more classes,
#'   the energy under a sample's own against the lowest under another.
#' * `"coefficients"`: each class's matrix \eqn{A} as a heat map, of the `top = 20` strongest
#'   markers.
#' * `"roc"`, `"calibration"`, `"decision"`, `"confusion"`, `"size"` and `"frequency"`: the nested
#'   estimate, as in [plot.panel_performance].
#'
#' Levels are those that the model saw, after `normalise` and `adjust`. Values that it filled are
#' counted in the caption, and not drawn. The result of
#' [fit_class_networks()] holds no samples, so it has only `"network"`, with no test, and
#' `"coefficients"`.
#'
#' @section Types, for a number or a time:
#' * `"network"`: the markers and the outcome, joined by their partial correlations.
#' * `"markers"`: each marker against the number, or Kaplan-Meier curves above and below its median.
#' * `"forest"`, for a time: the hazard ratio of each marker, alone and beside the others, and of
#'   the held-out risk groups. `top = 20` is the most markers to draw.
#' * `"observed"`, `"survival"`, `"roc"`, `"calibration"`, `"decision"`, `"size"` and `"frequency"`:
#'   the nested estimate, as in [plot.panel_performance].
#'
#' @param x,object A fit from [regulanet()] or [fit_class_networks()].
#' @inheritParams regulanet-plots
#' @inherit regulanet-plots return
#' @seealso [regulanet-plots] for what all plots share.
#' @examples
#' set.seed(1)
#' patients <- simulate_classes(n = c(50, 50), n_shifted = 2, n_rewired = 1)
#' fit <- regulanet(patients, "class", size = 2:4, candidates = 6, repeats = 1)
#' plot(fit)
#' plot(fit, "markers")
#' plot(fit, "pair")
#' plot(fit, "energy")
#' plot(fit, "coefficients")
#' plot(fit, "size")
#' @export
plot.regulanet <- plot_result

#' @rdname plot.regulanet
#' @export
autoplot.regulanet <- autoplot_result

#' @rdname plot.regulanet
#' @export
plot.class_networks <- plot_result

#' @rdname plot.regulanet
#' @export
autoplot.class_networks <- autoplot_result

fit_level_plot <- function(x, ..., markers = NULL) {
  panel <- networks_of(x)$panel
  shown <- check_plotted(markers %||% utils::head(panel, most_named), colnames(x$study$values))
  level_plot(training_levels(x, shown), x$study$y, shown_names(x, shown), sentences(
    if (is.null(markers)) {
      describe_shown("The first %s of %s markers are shown.", most_named, length(panel))
    },
    describe_adjustment(x), describe_filled(x, shown, drawn = FALSE)
  ))
}

# The levels that the model saw, with gaps where it filled them. The fit keeps no steps for other
# features, so only theirs are learnt, on the whole study as the fit's were.
training_levels <- function(fit, markers) {
  levels <- replay_steps(fit$networks$preparation, fit$study)
  others <- setdiff(markers, colnames(levels))
  if (length(others) > 0L) {
    levels <- cbind(levels, prepare_study(fit$study, keep = others)$values[, others, drop = FALSE])
  }
  replace(levels[, markers, drop = FALSE], is.na(fit$study$values[, markers]), NA)
}

describe_adjustment <- function(fit) {
  covariates <- fit$networks$covariates
  changes <- c(
    if (!is.null(fit$networks$preparation$normalise)) "normalised",
    if (!is.null(fit$study$cohort)) "on one scale for all cohorts",
    if (length(covariates) > 0L) paste("adjusted for", toString(covariates))
  )
  if (length(changes) > 0L) sprintf("Levels are %s.", paste(changes, collapse = ", and "))
}

# NULL for an object without samples, and for markers without gaps.
describe_filled <- function(fit, markers = fit[["panel"]], drawn = TRUE) {
  gaps <- is.na(fit[["study"]]$values[, markers])
  if (any(gaps)) {
    sprintf(
      "The model filled %s of %s (%.2g%%)%s.", count_of(sum(gaps), "missing value"),
      if (drawn) "the panel" else "these markers", 100 * mean(gaps),
      if (drawn) "" else "; filled values are not drawn"
    )
  }
}

pair_plot <- function(x, ..., markers = NULL) {
  rewired <- wiring_findings(x)$pairs
  if (is.null(markers) && nrow(rewired) == 0L) {
    abort(c(
      "This fit has no rewired pair: no two markers were found to correlate differently between
       the classes.",
      i = "To draw any two features, name them in {.arg markers}."
    ))
  }
  markers <- markers %||% c(rewired$marker_1[[1L]], rewired$marker_2[[1L]])
  markers <- check_markers(markers, colnames(x$study$values), name = "markers")
  if (length(markers) != 2L) abort_argument(markers, "markers", "two different feature names")
  values <- training_levels(x, markers)
  data <- data.frame(class = x$study$y, first = values[, 1L], second = values[, 2L])
  data <- frame_rows(data, stats::complete.cases(data))
  if (nrow(data) == 0L) abort("No sample has values of both {quote_some(markers)}.")
  data$fitted <- stats::ave(seq_along(data$first), data$class, FUN = function(rows) {
    line <- stats::.lm.fit(outer(data$first[rows], 0:1, `^`), data$second[rows])
    data$second[rows] - line$residuals
  })
  # cor() warns where a marker is constant in a class, and gives NA.
  correlations <- suppressWarnings(vapply(split(data, data$class), function(own) {
    stats::cor(own$first, own$second, method = "spearman")
  }, 0))
  classes <- levels(data$class)
  data$panel <- factor(data$class, classes, sprintf("%s\nr = %.2f", classes, correlations))
  found <- rewired[rewired$marker_1 %in% markers & rewired$marker_2 %in% markers, ]
  titles <- shown_names(x, markers)
  new_plot(data, x = "first", y = "second", colour = "class") +
    sample_points(nrow(data), show.legend = FALSE) +
    ggplot2::geom_line(mapping(y = "fitted"), colour = ink[["text"]], linewidth = 0.5) +
    name_facets(data, "panel") +
    group_scales(classes, "colour") +
    ggplot2::theme(aspect.ratio = 1) +
    ggplot2::labs(
      x = wrap_text(titles[[1L]], 60L), y = wrap_text(titles[[2L]], 30L),
      caption = sentences(
        "r is Spearman's correlation, and the lines are least-squares fits.", describe_pair(found),
        describe_adjustment(x), describe_filled(x, markers, drawn = FALSE)
      )
    )
}

describe_pair <- function(found) {
  if (nrow(found) == 0L) {
    return("The fit did not find this pair to differ between the classes.")
  }
  sprintf(
    "This pair%s differs between the classes at FDR %g%s.",
    if (found$in_panel[[1L]]) "" else ", which is not in the panel,", wiring_fdr,
    if (anyNA(found$class_1)) "" else ", given the panel's other markers"
  )
}

energy_plot <- function(x, ...) {
  networks <- networks_of(x)
  energies <- unname(judge_training(networks, training_samples(x, "newdata"))$energies)
  axes <- wrap_text(paste("Energy under the network of", networks$classes), 50L)
  if (ncol(energies) > 2L) {
    own <- cbind(seq_len(nrow(energies)), as.integer(x$study$y))
    energies <- cbind(energies[own], row_minima(replace(energies, own, Inf)))
    axes <- c("Energy under the sample's own class", "Lowest energy under another class")
  }
  data <- data.frame(class = x$study$y, first = energies[, 1L], second = energies[, 2L])
  # Sums of squares span orders of magnitude.
  logged <- !has_probabilities(networks) && min(energies) > 0
  new_plot(data, x = "first", y = "second", colour = "class", shape = "class") +
    guide_line(ggplot2::geom_abline, slope = 1, intercept = 0) +
    sample_points(nrow(data)) +
    group_scales(networks$classes) +
    (if (logged) ggplot2::scale_x_log10(labels = as.character)) +
    (if (logged) ggplot2::scale_y_log10(labels = as.character)) +
    ggplot2::coord_fixed(xlim = range(energies), ylim = range(energies)) +
    ggplot2::labs(x = axes[[1L]], y = axes[[2L]], caption = sentences(
      "A lower energy is a better fit, and on the dashed line both fit equally well.",
      "These are the training samples, which separate better than new ones will.",
      describe_filled(x)
    ))
}
