max_stability_markers <- 500L

#' How much the nonlinear networks depend on beta
#'
#' Fits each class's `"nonlinear"` network on all columns of `x` at each `beta`, and compares the
#' coefficients. Wiring that belongs to the class, and not to the setting, gives high correlations
#' within a class, low ones between classes, and deviations near zero.
#'
#' @details
#' For class \eqn{g}, each marker becomes \eqn{v = 1 / (1 + \exp(-\beta z^2))}, where \eqn{z} uses
#' the class's own mean and standard deviation. Row \eqn{i} of \eqn{A_g(\beta)} is the regression of
#' \eqn{v_i} on the other markers, as in [fit_class_networks()]. The result holds
#' * the Pearson correlation of \eqn{A_g(\beta)} with \eqn{A_h(\beta')}, for all classes and values
#'   of `beta`. The diagonal is zero by definition, and is left out. A matrix whose other entries
#'   are all equal has no correlation (`NA`);
#' * the deviation of each coefficient: the standard deviation of \eqn{A_g(\beta)_{ij}} over the
#'   values of `beta`.
#'
#' This is stability against `beta` on the same samples, and no evidence that the wiring would
#' recur in other samples or differs between classes: networks of pure noise also agree better
#' within a class than between classes. [compare_networks()] tests a difference.
#'
#' `x` needs from 2 to 500 markers, usually the panel from [regulanet()], and each class 3 samples.
#' With two markers a matrix has two coefficients, so every correlation is 1 or -1.
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param beta Numeric vector of two or more different values, above 0 and at most 100.
#' @param bias `TRUE` to give each regression an intercept.
#' @return A list of class `beta_stability`:
#' * `beta`, `classes`, `markers`, `bias`: what was fitted.
#' * `coefficients`: for each class, an array whose entry `[i, j, b]` is the effect of marker `j` on
#'   marker `i` at the `b`th value of `beta`.
#' * `correlations`: a data frame with a row for each ordered pair of matrices, and the columns
#'   `class`, `beta`, `other_class`, `other_beta` and `correlation`.
#' * `deviations`: a data frame with a row for each coefficient of each class: `class`, `regulator`,
#'   `target`, and its `mean`, `deviation`, `min` and `max` over `beta`.
#'
#' `summary()` gives a data frame with a row for each pair of classes, a class with itself included:
#' the `min`, `median` and `max` of the correlations between different matrices and, for a class
#' with itself, the `median_deviation` and `max_deviation`. `tidy()` gives `deviations`, or
#' `correlations` with `type = "correlations"`.
#' @examples
#' flowers <- beta_stability(iris, "Species")
#' flowers
#' head(tidy(flowers))
#' @export
beta_stability <- function(x, y, beta = c(0.001, 0.01, 0.1, 0.5, 1), ..., bias = FALSE,
                           subject = NULL, normalise = "auto", set_aside = TRUE, adjust = NULL,
                           assay = NULL) {
  check_dots_empty(...)
  model <- network_model("nonlinear", beta, bias)
  if (length(model$beta) < 2L) abort_argument(beta, "beta", "two or more different numbers")
  study <- as_study(
    x, y, subject, adjust, assay, 3L, classifier_normalise(normalise, model),
    use = "screen", set_aside = set_aside
  )
  values <- prepare_and_tell(study)$values
  if (ncol(values) < 2L || ncol(values) > max_stability_markers) {
    abort(c(
      "{.arg x} must have from 2 to {max_stability_markers} markers.",
      x = "It has {format_count(ncol(values))}.",
      i = "Give the columns of a panel, such as the one that {.fn regulanet} finds."
    ))
  }
  coefficients <- coefficients_by_beta(values, study$y, model)
  # For each class, the coefficients off the diagonal, by betas.
  is_edge <- c(diag(ncol(values))) == 0
  effects <- lapply(coefficients, function(own) matrix(own, length(is_edge))[is_edge, ])
  structure(
    list(
      beta = model$beta, classes = levels(study$y), markers = colnames(values), bias = bias,
      coefficients = coefficients,
      correlations = correlate_effects(effects, model$beta),
      deviations = effect_deviations(effects, colnames(values)),
      format_version = 1L
    ),
    class = "beta_stability"
  )
}

coefficients_by_beta <- function(values, y, model) {
  fits <- lapply(model$beta, function(beta) fit_published(values, y, replace(model, "beta", beta)))
  markers <- colnames(values)
  lapply(stats::setNames(seq_len(nlevels(y)), levels(y)), function(class) {
    effects <- vapply(fits, function(fit) fit[[class]]$A, diag(length(markers)))
    dimnames(effects) <- list(target = markers, regulator = markers, beta = model$beta)
    effects
  })
}

correlate_effects <- function(effects, beta) {
  all <- do.call(cbind, unname(effects))
  # Equal coefficients, as of constant markers, differ by rounding error alone.
  varies <- apply(all, 2L, function(a) stats::sd(a) > 1e-9 * max(abs(a)))
  correlation <- matrix(NA_real_, ncol(all), ncol(all))
  if (any(varies)) correlation[varies, varies] <- stats::cor(all[, varies, drop = FALSE])
  class <- factor(rep(names(effects), each = length(beta)), names(effects))
  beta <- rep(beta, length(effects))
  first <- c(col(correlation))
  second <- c(row(correlation))
  data.frame(
    class = class[first], beta = beta[first], other_class = class[second],
    other_beta = beta[second], correlation = c(correlation)
  )
}

effect_deviations <- function(effects, markers) {
  edges <- which(diag(length(markers)) == 0, arr.ind = TRUE)
  all <- do.call(rbind, unname(effects))
  mean <- rowMeans(all)
  data.frame(
    class = factor(rep(names(effects), each = nrow(edges)), names(effects)),
    regulator = markers[edges[, "col"]], target = markers[edges[, "row"]],
    mean = mean, deviation = sqrt(rowSums((all - mean)^2) / (ncol(all) - 1)),
    min = row_minima(all), max = -row_minima(-all)
  )
}

#' @rdname beta_stability
#' @param object The result of `beta_stability()`, which is also the `x` of `tidy()`.
#' @export
summary.beta_stability <- function(object, ...) {
  check_dots_empty(...)
  r <- object$correlations
  first <- as.integer(r$class)
  second <- as.integer(r$other_class)
  distinct <- first != second | r$beta < r$other_beta
  classes <- seq_along(object$classes)
  pairs <- rbind(cbind(classes, classes), t(utils::combn(classes, 2L)))
  spread <- apply(pairs, 1L, function(pair) {
    chosen <- distinct & first == pair[[1L]] & second == pair[[2L]]
    stats::quantile(r$correlation[chosen], c(0, 0.5, 1), na.rm = TRUE, names = FALSE)
  })
  deviations <- unname(split(object$deviations$deviation, object$deviations$class))
  within <- ifelse(pairs[, 1L] == pairs[, 2L], pairs[, 1L], NA)
  data.frame(
    class = object$classes[pairs[, 1L]], other_class = object$classes[pairs[, 2L]],
    min = spread[1L, ], median = spread[2L, ], max = spread[3L, ],
    median_deviation = vapply(deviations, stats::median, 0)[within],
    max_deviation = vapply(deviations, max, 0)[within]
  )
}

#' @rdname beta_stability
#' @param type String: the table to return, `"deviations"` or `"correlations"`.
#' @export
tidy.beta_stability <- function(x, ..., type = c("deviations", "correlations")) {
  check_dots_empty(...)
  x[[check_choice(type, c("deviations", "correlations"))]]
}

#' @export
print.beta_stability <- function(x, ...) {
  pairs <- summary(x)
  within <- pairs$class == pairs$other_class
  labels <- format(ifelse(within, pairs$class, paste(pairs$class, "with", pairs$other_class)))
  ranges <- sprintf("%5.2f to %5.2f", pairs$min, pairs$max)
  lines <- paste0("  ", labels, "  ", ifelse(is.na(pairs$min), "undefined", ranges))
  deviations <- sprintf("  (median deviation %.2g)", pairs$median_deviation)
  writeLines(c(
    sprintf("Nonlinear networks of %d markers at beta = %s", length(x$markers), toString(x$beta)),
    "Correlation of the coefficients across beta, within a class:",
    paste0(lines, deviations)[within],
    "Between classes:",
    lines[!within]
  ))
  invisible(x)
}
