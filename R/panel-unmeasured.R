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

filled_low <- function(steps) {
  steps$gaps$features[steps$gaps$fill < step_ranges(steps)["mean", ]]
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

# The energies of the filled `values`, in which the `unknown` ones have no say.
known_energies <- function(panels, values, unknown, model) {
  energies <- panel_energies(panels, values, model)
  if (!any(unknown)) {
    return(energies)
  }
  terms <- 0 * energies
  for (panel in panels) {
    gaussian <- gaussian_networks(panel, model)
    v <- gaussian$activate(values)
    absent <- unknown[, panel$markers, drop = FALSE]
    for (rows in rows_by_pattern(absent)) {
      out <- which(absent[rows[[1L]], ])
      if (length(out) == 0L) next
      for (class in seq_len(ncol(terms))) {
        precision <- gaussian$precision[[class]]
        root <- chol(precision[out, out, drop = FALSE])
        residual <- t(v[rows, , drop = FALSE]) - gaussian$mean[, class]
        pull <- backsolve(root, precision[out, , drop = FALSE] %*% residual, transpose = TRUE)
        terms[rows, class] <- terms[rows, class] + sum(log(diag(root))) - colSums(pull^2) / 2
      }
    }
  }
  energies + terms / length(panels)
}

# The rows of a logical matrix, in groups that are alike and share a `label`.
rows_by_pattern <- function(flags, label = character(nrow(flags))) {
  varying <- lapply(which(colSums(flags) > 0L), function(column) +flags[, column])
  split(seq_len(nrow(flags)), do.call(paste, c(list(label), unname(varying))))
}

# The networks of just the `kept` markers, without their constants.
marginal_gaussian <- function(gaussian, kept) {
  list(
    mean = gaussian$mean[kept, , drop = FALSE],
    precision = lapply(gaussian$precision, function(precision) {
      if (all(kept)) precision else solve(solve(precision)[kept, kept, drop = FALSE])
    })
  )
}
