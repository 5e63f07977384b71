# Finds samples that no class could have produced, and cohorts that were measured differently.
# ?panel_checks has the rules, and R/panel-use-constants.R their limits.

#' When a call is withheld
#'
#' A classifier always has a nearest class, even for a sample that is like none of them.
#' [predict()][predict.regulanet] and [validate_panel()] therefore check each sample, and give `NA`
#' and the reason where it fails. `abstain = FALSE` turns all of this off.
#'
#' @section One sample:
#' A sample is withheld if
#' * no marker, or under a quarter of the reference features, has a value;
#' * its values are all the same, as the zeros of a failed run are, and training had no such sample;
#' * a value is -999 or a like code for a gap, or a count is negative;
#' * one marker lies over 6.5 standard deviations from every class, or the markers together lie 3
#'   from every class, as they do in another unit or log base. Skewed markers are judged by their
#'   logarithm;
#' * the reference features of its normalisation have lost their usual proportions; or
#' * its markers are each plausible, but their squared Mahalanobis distance from every class's
#'   network passes \eqn{15 p + 30}, for \eqn{p} markers.
#'
#' @section A cohort:
#' A shift that is too small to show in one sample can still turn most calls. So five or more
#' samples are also judged together, and all are withheld if most of them fail alone, or if no mix
#' of the classes has their mean. With \eqn{D^2} the squared Mahalanobis distance to the nearest
#' mix, of shares \eqn{\pi_g}, that is when
#' \deqn{D^2 / (1 / n + \sum_g \pi_g^2 / n_g + 0.025)}
#' passes the 99.99% point of \eqn{\chi^2_p}. A cohort of one class is such a mix, and passes. So
#' does a shift that exactly mimics a change of prevalence, which only labelled samples can reveal.
#' [align_panel()] moves the classifier to a shifted cohort.
#'
#' With \eqn{d} degrees of freedom in training, every distance is first divided by
#' \eqn{1 + (9 / d)^2}, since a small study knows little of what is ordinary.
#'
#' The published methods have no Gaussian networks, so the two distances are not taken for them.
#' @return Nothing: this page only describes the rules.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' flowers <- iris[c(1, 51, 101), ]
#' flowers[2, 1:4] <- 10 * flowers[2, 1:4]
#' predict(networks, flowers)
#' @name panel_checks
NULL

# For each sample NA, or why it gets no call. `read` is from read_samples().
withholding_reasons <- function(networks, read) {
  training <- networks$training %||% implied_training(networks)
  reasons <- rep(NA_character_, nrow(read$values))
  for (check in list(empty_samples, coded_samples, outlying_samples, miswired_samples)) {
    reasons <- ifelse(is.na(reasons), check(read, training, networks), reasons)
  }
  if (length(reasons) >= fewest_cohort_samples) {
    far <- reasons %in% far_reasons
    passed <- is.na(reasons)
    if (sum(far) > sum(passed) || is_shifted(networks, read$observed[passed, , drop = FALSE])) {
      reasons[passed] <- shift_reason
    }
  }
  reasons
}

shift_reason <- "the samples as a whole are shifted from the training data"
far_reasons <- c(
  markers = "its markers are far from every class",
  references = "its reference features are out of proportion",
  wiring = "its markers do not fit together as in any class"
)

reason_if <- function(fails, reason) {
  ifelse(fails & !is.na(fails), reason, NA_character_)
}

empty_samples <- function(read, training, networks) {
  given <- read$given
  reasons <- reason_if(is_flat(given) & !training$can_be_flat, "all its values are the same")
  if (anyNA(given)) {
    references <- given[, networks$preparation$normalise$references, drop = FALSE]
    few <- rowSums(!is.na(references)) < least_references_share * ncol(references)
    reasons[few] <- "too few reference features have a value"
    markers <- given[, colnames(read$observed), drop = FALSE]
    all_low <- training$can_be_empty & rowSums(!read$unknown) > 0L
    reasons[rowSums(!is.na(markers)) == 0L & !all_low] <- "no marker has a value"
  }
  reasons
}

# Rows with several values, all alike.
is_flat <- function(values) {
  measured <- !is.na(values)
  first <- values[cbind(seq_len(nrow(values)), max.col(measured, "first"))]
  rowSums(measured) > 1L & rowSums(values != first, na.rm = TRUE) == 0L
}

coded_samples <- function(read, training, networks) {
  given <- read$given
  wrong <- array(given %in% gap_codes, dim(given))
  if (training$are_counts) wrong <- wrong | (given < 0 & !is.na(given))
  if (!any(wrong)) {
    return(NA_character_)
  }
  feature <- colnames(given)[max.col(wrong, "first")]
  reason_if(rowSums(wrong) > 0L, sprintf("\"%s\" holds a code, not a measurement", feature))
}

# A small study knows its markers' spread badly, and has chosen those in which it looked least.
leeway_of <- function(networks) {
  1 + (small_study_size / (sum(networks$counts) - length(networks$counts)))^2
}

outlying_samples <- function(read, training, networks) {
  leeway <- leeway_of(networks)
  z <- lapply(range_scores(read$observed, training$range), `/`, leeway)
  n_read <- rowSums(!is.na(read$observed))
  together <- do.call(pmin, lapply(z, function(z) rowSums(pmin(z, most_marker_z)^2)))
  alone <- do.call(pmin, z)
  worst <- max.col(alone, "first")
  reasons <- reason_if(
    alone[cbind(seq_along(worst), worst)] > most_marker_z,
    sprintf("\"%s\" is far outside its training range", colnames(read$observed)[worst])
  )
  if (!is.null(training$references)) {
    astray <- are_out_of_proportion(read$references, training$references, leeway)
    reasons[astray] <- far_reasons[["references"]]
  }
  far <- together > pmax(most_typical_z^2 * n_read, (most_marker_z + 0.1)^2)
  replace(reasons, far, far_reasons[["markers"]])
}

# Normalisation takes out the level that would betray another platform or log base. What is left is
# that the references stray from their usual values, or that their differences are all stretched.
are_out_of_proportion <- function(references, usual, leeway) {
  z <- (t(references) - usual$mean) / (leeway * usual$sd)
  measured <- !is.na(z)
  z[!measured] <- 0
  lever <- measured * (usual$mean - mean(usual$mean)) / (leeway * usual$sd)
  pull <- abs(colSums(z * lever))
  leverage <- colSums(lever^2)
  colSums(abs(z) > most_reference_z) > colSums(measured) / 2 |
    pull > pmax(most_marker_z * sqrt(leverage), most_stretch * leverage)
}

miswired_samples <- function(read, training, networks) {
  gaussians <- lapply(networks$panels, gaussian_networks, networks)
  if (is.null(gaussians[[1L]])) {
    return(NA_character_)
  }
  constant <- Reduce(`+`, lapply(gaussians, `[[`, "constant")) / length(gaussians)
  distance <- 2 * row_minima(centre_columns(read$energies, constant))
  limit <- most_distance_a_marker * (max(lengths(lapply(networks$panels, `[[`, "markers"))) + 2)
  reason_if(distance > limit * leeway_of(networks)^2, far_reasons[["wiring"]])
}

# Whether no mix of the classes has the mean of these samples.
is_shifted <- function(networks, observed) {
  gaussian <- gaussian_networks(networks$panels[[1L]], networks)
  if (is.null(gaussian) || nrow(observed) < fewest_cohort_samples) {
    return(FALSE)
  }
  v <- gaussian$activate(observed)
  # Where gaps stand for low values, the measured ones are not typical of any class.
  missing <- networks$training$missing[, colnames(v), drop = FALSE] %||% matrix(0, 1L, ncol(v))
  judged <- colMeans(is.na(v)) <= most_judged_gaps & colMeans(missing) <= most_judged_gaps
  if (!any(judged)) {
    return(FALSE)
  }
  v <- v[, judged, drop = FALSE]
  covariance <- pooled_covariance(gaussian)[judged, judged, drop = FALSE]
  level <- colMeans(v, na.rm = TRUE)
  gaps <- gaussian$mean[judged, , drop = FALSE] - level
  nearest <- nearest_mix(crossprod(gaps, solve(covariance, gaps)))
  # Replicates of one patient hardly vary, and say no more than one sample.
  spread <- colMeans(centre_columns(v, level)^2, na.rm = TRUE) / diag(covariance)
  n <- if (max(spread) < replicate_spread) 1 else nrow(v)
  chance <- 1 / n + sum(nearest$shares^2 / networks$counts) + harmless_shift +
    sum(1 / networks$preparation$align$n_samples)
  limit <- stats::qchisq(shift_level, ncol(v), lower.tail = FALSE)
  nearest$distance / chance > limit * leeway_of(networks)^2
}

pooled_covariance <- function(gaussian) {
  covariances <- lapply(gaussian$precision, function(precision) chol2inv(chol(precision)))
  Reduce(`+`, covariances) / length(covariances)
}

# The `shares` that minimise the `distance` shares' gram shares, by moving weight between pairs.
nearest_mix <- function(gram) {
  shares <- rep(1 / nrow(gram), nrow(gram))
  for (step in seq_len(50L * nrow(gram))) {
    slope <- c(gram %*% shares)
    to <- which.min(slope)
    from <- which.max(replace(slope, shares == 0, -Inf))
    if (slope[[from]] - slope[[to]] < 1e-6) break
    curvature <- gram[to, to] + gram[from, from] - 2 * gram[to, from]
    moved <- min(shares[[from]], (slope[[from]] - slope[[to]]) / max(curvature, 1e-12))
    shares[c(from, to)] <- shares[c(from, to)] + c(-moved, moved)
  }
  list(shares = shares, distance = c(shares %*% gram %*% shares))
}

warn_withheld <- function(reasons, samples, cohort_name) {
  withheld <- which(!is.na(reasons))
  if (length(withheld) == 0L) {
    return(invisible())
  }
  by_reason <- split(samples[withheld], factor(reasons[withheld], unique(reasons[withheld])))
  by_reason <- utils::head(by_reason[order(-lengths(by_reason))], 5L)
  lines <- sprintf("%s: %s.", vapply(by_reason, quote_some, "", most = 3L), names(by_reason))
  warn(class = "regulanet_warning_withheld", c(
    "No call was made for {length(withheld)} of {count_of(length(reasons), 'sample')}.",
    stats::setNames(sprintf("{lines[[%d]]}", seq_along(lines)), rep("x", length(lines))),
    i = "Check the unit and the log base, and give gaps as {.code NA}. For another lab, batch or
         platform, use {.fn align_panel}. {.code abstain = FALSE} forces a call.",
    i = if (!is.null(cohort_name)) {
      "Samples from a cohort of training need its name in the column {quote_some(cohort_name)}."
    }
  ))
}
