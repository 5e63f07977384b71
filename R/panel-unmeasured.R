# Markers without a value. Where training showed that a gap means a low value, it is filled. Any
# other is unknown, and is integrated out of the networks.

check_unmeasured <- function(unmeasured, networks) {
  if (is.null(unmeasured) || isFALSE(unmeasured)) {
    return(character())
  }
  if (!is.character(unmeasured) && !is.factor(unmeasured)) {
    abort_argument(unmeasured, "unmeasured", "names of markers, NULL or FALSE")
  }
  unmeasured <- as.character(unmeasured)
  unknown <- setdiff(unmeasured, networks$inputs)
  if (length(unknown) > 0L) {
    abort(c(
      "{.arg unmeasured} names features that the fit does not use: {quote_some(unknown)}.",
      i = "It uses {quote_some(networks$inputs)}."
    ))
  }
  if (all(step_markers(networks$preparation) %in% unmeasured)) {
    abort("{.arg unmeasured} names every marker, which leaves nothing to classify by.")
  }
  unmeasured
}

# Which of the `gaps`, a logical matrix of samples by markers, are unknown values.
unknown_values <- function(networks, gaps, unmeasured) {
  if (!any(gaps)) {
    return(gaps)
  }
  markers <- colnames(gaps)
  named <- intersect(markers, c(networks$preparation$align$unmeasured, as.character(unmeasured)))
  if (!isFALSE(unmeasured)) check_assayed(networks, gaps[, !markers %in% named, drop = FALSE])
  if (!has_probabilities(networks)) {
    check_fillable(networks, named)
    return(gaps & FALSE)
  }
  gaps & rep(markers %in% c(named, networks$training$integrated), each = nrow(gaps))
}

# A marker that was not assayed must not be read as low. The chance that all samples lack it is
# beta-binomial, in the class that lacked it most.
check_assayed <- function(networks, gaps) {
  n <- nrow(gaps)
  blank <- intersect(colnames(gaps)[colSums(gaps) == n], filled_low(networks$preparation))
  is_unlikely <- function(marker) {
    lacking <- networks$counts * (networks$training$missing[, marker] %||% 0) + 0.5
    having <- networks$counts + 1 - lacking
    max(lbeta(lacking + n, having) - lbeta(lacking, having)) < log(unassayed_chance)
  }
  blank <- if (n >= fewest_cohort_samples) Filter(is_unlikely, blank)
  if (length(blank) > 0L) {
    ask(c(
      "None of the {n} samples has {quote_some(blank)}, and a gap there stands for a low value.",
      i = "If {cli::qty(blank)}{?it was/they were} not assayed, name {?it/them} in
           {.arg unmeasured}.",
      i = "If the values were too low to detect, set {.code unmeasured = FALSE}."
    ))
  }
}

check_fillable <- function(networks, markers) {
  if (length(markers) > 0L) {
    abort(c(
      "The published {.val {networks$method}} method needs every marker, and no sample has
       {quote_some(markers)}.",
      i = "Fit again without {cli::qty(markers)}{?it/them}, or with {.code method = \"shrunk\"}. For
           values that were too low to detect, give {.code NA} and {.code unmeasured = FALSE}."
    ))
  }
}
