# Finds samples that no class could have produced, and cohorts that were measured differently.
# ?panel_checks has the rules, and R/outcome-use-constants.R their limits.

#' When a call is withheld
#'
#' A classifier always has a nearest class, even for a sample that is like none of them.
#' [predict()][predict.regulanet] and [validate_panel()] therefore check each sample, and give `NA`
#' and the reason where it fails. `abstain = FALSE` turns all of this off. The nested estimate
#' checks each held-out sample too, by itself.
#'
#' @section One sample:
#' A sample is withheld if
#' * no marker, or under a quarter of the reference features, has a value;
#' * its values are all the same, as the zeros of a failed run are, and training had no such sample;
#' * a value is -999 or a like code for a gap that training did not use, or a count is negative;
#' * its values are small fractions after training on whole counts, or too large for logs after
#'   training on logged counts;
#' * its values differ among themselves far less than in any training sample, as they do when
#'   logged or in a larger unit;
#' * one marker lies over 6.5 standard deviations from every class (more in a panel of over six),
#'   or the markers together lie 3 from every class, as they do in another unit or log base.
#'   Skewed markers are judged by their logarithm;
#' * the reference features of its normalisation have lost their usual proportions; or
#' * its markers are each plausible, but their squared Mahalanobis distance from every class's
#'   network passes \eqn{15 p + 30}, for \eqn{p} markers.
#'
#' @section A cohort:
#' A shift that is too small to show in one sample can still turn most calls. So five or more
#' samples are also judged together, and all are withheld if most of them fail alone, or if no mix
#' of the classes, at any severity, has their mean. With \eqn{D^2} the squared Mahalanobis distance
#' to the nearest mix, whose shares \eqn{\pi_g} add up to one but may be negative, that is when
#' \deqn{D^2 / (1 / n + \sum_g \pi_g^2 / n_g + 0.025)}
#' passes the 99.99% point of \eqn{\chi^2_p}. A cohort of one class passes, and so does one that
#' is sicker than training's. A shift that mimics those can be seen only in labelled samples.
#' [align_panel()] moves the classifier to a shifted cohort. A fit on ranks is meant to cross
#' platforms, so its calls are withheld only if eight in ten also go to one class.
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
  reasons <- sample_reasons(networks, read)
  if (length(reasons) >= fewest_cohort_samples) {
    flattened <- flattened_in_cohort(networks, read$given)
    reasons[is.na(reasons) & flattened] <- far_reasons[["contrast"]]
    passed <- is.na(reasons)
    most_are_far <- sum(reasons %in% far_reasons) > sum(passed)
    if (most_are_far || is_shifted(networks, read, passed)) reasons[passed] <- shift_reason
  }
  reasons
}

# Of each sample by itself. A later check's reason replaces an earlier one's, so the plainest come
# last.
sample_reasons <- function(networks, read) {
  training <- networks$training
  leeway <- leeway_of(networks)
  reasons <- rep(NA_character_, nrow(read$values))
  n_markers <- length(networks$panel)
  # With more markers than samples, new samples lie in directions that training never saw.
  too_far <- most_distance_a_marker * (n_markers + 2) * leeway^2 *
    max(n_markers / sum(networks$counts), 1)^2 * (training$site$excess %||% 1)
  reasons[which(network_distances(networks, read) > too_far)] <- far_reasons[["wiring"]]
  if (!is.null(training$references)) {
    reasons[out_of_proportion(read$references, training$references, leeway)] <-
      far_reasons[["references"]]
  }
  reasons <- note_outlying(reasons, read$observed, training$range, leeway)
  reasons <- note_units(reasons, read$given, training, networks$preparation$normalise, leeway)
  reasons <- note_codes(reasons, read$given, training)
  note_empty(reasons, read, training, networks$preparation$normalise$references)
}

shift_reason <- "the samples as a whole are shifted from the training data"
far_reasons <- c(
  markers = "its markers are far from every class",
  references = "its reference features are out of proportion",
  wiring = "its markers do not fit together as in any class",
  contrast = "its values differ far less than in training, as logs or a larger unit would",
  logs = "its values are small fractions, and training had whole counts",
  unlogged = "its values are too large for logs, and training had logged counts"
)

# A small study knows its markers' spread badly, and has chosen those in which it looked least.
leeway_of <- function(networks) {
  1 + (small_study_size / (sum(networks$counts) - length(networks$counts)))^2
}

note_empty <- function(reasons, read, training, references) {
  given <- read$given
  if (!training$can_be_flat) reasons[is_flat(given)] <- "all its values are the same"
  if (anyNA(given)) {
    n_references <- rowSums(!is.na(given[, references, drop = FALSE]))
    reasons[n_references < least_references_share * length(references)] <-
      "too few reference features have a value"
    n_markers <- rowSums(!is.na(given[, colnames(read$observed), drop = FALSE]))
    all_low <- training$can_be_empty & rowSums(!read$unknown) > 0L
    reasons[n_markers == 0L & !all_low] <- "no marker has a value"
  }
  reasons
}

# Rows with several values, all alike.
is_flat <- function(values) {
  n <- nrow(values)
  if (!anyNA(values)) {
    return(ncol(values) > 1L & .rowSums(values != values[, 1L], n, ncol(values)) == 0L)
  }
  measured <- !is.na(values)
  first <- values[cbind(seq_len(n), max.col(measured, "first"))]
  rowSums(measured) > 1L & rowSums(values != first, na.rm = TRUE) == 0L
}

note_codes <- function(reasons, given, training) {
  cells <- which(given %in% gap_codes | training$are_counts & given < 0)
  if (length(cells) > 0L) {
    at <- arrayInd(cells, dim(given))
    features <- colnames(given)[at[, 2L]]
    reasons[at[, 1L]] <- sprintf("\"%s\" holds a code, not a measurement", features)
  }
  reasons
}

note_outlying <- function(reasons, observed, range, leeway) {
  z <- range_scores(observed, range)
  if (min(vapply(z, max, 0, 0)) <= most_typical_z * leeway) {
    return(reasons)
  }
  z <- lapply(z, `/`, leeway)
  alone <- array(do.call(pmin.int, z), dim(observed))
  together <- do.call(pmin.int, lapply(z, function(z) {
    .rowSums(pmin.int(z, most_marker_z)^2, nrow(z), ncol(z))
  }))
  far <- together > pmax.int(most_typical_z^2 * rowSums(!is.na(observed)), most_marker_z^2)
  reasons[far] <- far_reasons[["markers"]]
  # Among many markers one is sure to stray, and counts for less.
  has_outlier <- rowSums(alone > most_marker_z * max(ncol(alone) / 6, 1)^(1 / 3)) > 0L
  by_one <- which(has_outlier & (!far | rowSums(alone > most_typical_z) == 1L))
  worst <- colnames(observed)[highest_columns(alone[by_one, , drop = FALSE])]
  replace(reasons, by_one, sprintf("\"%s\" is far outside its training range", worst))
}

# Normalisation takes out the level that would betray another platform or log base. What is left is
# that the references stray from their usual values, or that their differences are all stretched.
out_of_proportion <- function(references, usual, leeway) {
  sd <- leeway * usual$sd
  z <- (t(references) - usual$mean) / sd
  by_sample <- function(x) .colSums(x, ncol(references), nrow(references), na.rm = TRUE)
  measured <- !is.na(z)
  lever <- (usual$mean - sum(usual$mean) / length(sd)) / sd
  pull <- abs(by_sample(z * lever))
  leverage <- by_sample(measured * lever^2)
  most_stray <- by_sample(abs(z) > most_reference_z) > by_sample(measured) / 2
  which(most_stray | pull > pmax.int(most_marker_z * sqrt(leverage), most_stretch * leverage))
}

# Each sample's squared Mahalanobis distance from its nearest network; 0 if these are not Gaussian.
network_distances <- function(networks, read) {
  constant <- 0
  for (panel in networks$panels) constant <- constant + gaussian_networks(panel, networks)$constant
  if (length(constant) == 0L) {
    return(double(nrow(read$energies)))
  }
  constant <- constant / length(networks$panels)
  distance <- Inf
  for (class in seq_along(constant)) {
    distance <- pmin.int(distance, read$energies[, class] - constant[[class]])
  }
  2 * distance
}

# How the samples that a fit was aligned to lie, which is ordinary from then on: the `level` of
# their activations, and the factor by which their distances are in `excess` of training's.
describe_site <- function(networks, read) {
  gaussian <- cohort_model(networks)
  if (!is.null(gaussian)) {
    level <- colMeans(gaussian$activate(read$observed), na.rm = TRUE)
    list(
      level = unname(ifelse(is.na(level), rowMeans(gaussian$mean), level)),
      excess = max(mean(network_distances(networks, read)) / length(networks$panel), 1)
    )
  }
}

# Ranks are chosen to cross platforms, on which they always shift somewhat. For them a shift counts
# only if it has turned most calls one way.
can_bear_shift <- function(networks, energies) {
  step_normalisation(networks$preparation) == "ranks" &&
    max(tabulate(highest_columns(-energies))) < one_sided_share * nrow(energies)
}

# Whether no mix of the classes, at any severity, has the mean of the samples that have `passed`.
is_shifted <- function(networks, read, passed) {
  gaussian <- cohort_model(networks)
  is_judged <- !is.null(gaussian) && sum(passed) >= fewest_cohort_samples
  if (!is_judged || can_bear_shift(networks, read$energies[passed, , drop = FALSE])) {
    return(FALSE)
  }
  v <- gaussian$activate(read$observed[passed, , drop = FALSE])
  # Where gaps stand for low values, the measured ones are not typical of any class.
  missing <- networks$training$missing[, colnames(v), drop = FALSE] %||% matrix(0, 1L, ncol(v))
  judged <- colMeans(is.na(v)) <= most_judged_gaps & colMeans(missing) <= most_judged_gaps
  judged <- judged & cumsum(judged) <= most_judged_markers
  if (!any(judged)) {
    return(FALSE)
  }
  v <- v[, judged, drop = FALSE]
  covariance <- gaussian$covariance[judged, judged, drop = FALSE]
  diag(covariance) <- diag(covariance) * (1 + shift_ridge)
  level <- colMeans(v, na.rm = TRUE)
  site <- networks$training$site
  gaps <- cbind(gaussian$mean, site$level)[judged, , drop = FALSE] - level
  nearest <- nearest_mix(crossprod(gaps, solve(covariance, gaps)))
  # Replicates of one patient hardly vary, and say no more than one sample.
  spread <- colMeans(centre_columns(v, level)^2, na.rm = TRUE) / diag(covariance)
  n <- if (max(spread) < replicate_spread) 1 else nrow(v)
  from_training <- sum(nearest$shares[seq_along(networks$counts)]^2 / networks$counts)
  # An alignment errs in both its shift and its scale.
  chance <- 1 / n + from_training + sum(2 / networks$preparation$align$n_samples) + harmless_shift
  limit <- stats::qchisq(false_alarm_level, ncol(v), lower.tail = FALSE)
  nearest$distance / chance > limit * leeway_of(networks)^2 * (site$excess %||% 1)
}

# What a cohort is compared with: `activate`, `mean` and `covariance`, or NULL. Networks on ranks
# are trained with noise that would hide a shift, so the training samples' own moments stand in.
cohort_model <- function(networks) {
  gaussian <- gaussian_networks(networks$panels[[1L]], networks)
  if (is.null(gaussian)) {
    return(NULL)
  }
  steps <- networks$preparation
  if (step_normalisation(steps) != "ranks") {
    own <- lapply(gaussian$precision, function(precision) chol2inv(chol(precision)))
    return(c(gaussian, list(covariance = Reduce(`+`, own) / length(own))))
  }
  levels <- networks$training$levels
  kept <- which(levels$below > 0 & !is.na(colSums(levels$sd)))
  kept <- kept[kept <= ncol(levels$correlation)]
  levels <- take_levels(levels, kept)
  diag(levels$correlation) <- 1
  list(
    activate = function(values) squash(values[, kept, drop = FALSE], levels), mean = t(levels$mean),
    covariance = levels$correlation * tcrossprod(sqrt(colMeans(levels$sd^2)))
  )
}

# The `shares` that add up to one and minimise the `distance` shares' gram shares. One above 1 is a
# class beyond its training mean. The ridge bounds that where the classes hardly differ.
nearest_mix <- function(gram) {
  shares <- solve(gram + diag(severity_ridge, nrow(gram)), rep(1, nrow(gram)))
  shares <- shares / sum(shares)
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
