#' Move a classifier to another lab, batch or platform
#'
#' Learns a shift and a scale for each marker from samples measured at the new site. The classes'
#' networks are made more alike, unless the panel rests on their differences. The markers and any
#' cut-off stay as they are. The result classifies that site's samples one at a time, and
#' [write_panel()] saves it.
#'
#' The samples may be unlabelled, and the classes' shares among them need not be those of training:
#' they are estimated too. Labels make that surer, and a few known controls are enough on their own.
#' Aim for 20 or more samples without labels, or 10 with. A warning says if there are few, or if the
#' markers no longer relate to each other, or to the labels, as they did in training.
#'
#' Unlabelled samples should be a mix of the classes. If they are all of one class, label them so.
#'
#' A fit with `adjust` or `cohort` is aligned to the levels that training did not have, each by
#' itself if it has samples enough.
#'
#' The fit's `$performance` is still that of the training site. To measure the aligned fit, use
#' [validate_panel()] on samples whose labels were not given here.
#'
#' @inheritParams validate_panel
#' @param x Samples from the new site, in any form that [predict()][predict.regulanet] takes.
#' @param y `NULL`, or their classes or numbers: a vector, or the name of a sample column. `NA` is
#'   unknown. Times are not used, since they depend on the site's follow-up.
#' @param unmeasured `NULL`, or names of required features that the site does not assay. They are
#'   left out from then on.
#' @return The fit, for the new site. Aligning it again replaces the alignment.
#' @seealso [panel_alignment] for the method.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(c(healthy = 40, ill = 40)), "class", folds = 0)
#' elsewhere <- simulate_classes(c(healthy = 80, ill = 20))
#' elsewhere$values <- 2 * elsewhere$values + 5
#' aligned <- align_panel(fit, elsewhere)
#' validate_panel(aligned, elsewhere, "class")
#' @export
align_panel <- function(fit, x, y = NULL, ..., unmeasured = NULL, adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  fit <- unaligned(fit)
  networks <- networks_of(fit)
  if (is.null(networks$training$levels)) {
    abort("These networks come from an earlier version, which kept too little: fit them again.")
  }
  site <- labelled_samples_for(networks, x, y, NULL, adjust, assay, unmeasured)
  if (!is.null(site$response)) site$y <- outcome_of(networks)$site_strata(networks, site$response)
  aligned <- align_networks(networks, new_site(networks, site))
  if (!inherits(fit, "regulanet")) {
    return(aligned)
  }
  fit$training_networks <- networks
  replace(fit, "networks", list(aligned))
}

# A regulanet() fit as it was trained, for what concerns its training samples.
unaligned <- function(fit) {
  fit <- current_fit(fit)
  if (!is.null(fit[["training_networks"]])) {
    threshold <- fit$networks$threshold
    fit$networks <- fit$training_networks
    fit$networks$threshold <- threshold
    fit$training_networks <- NULL
  }
  fit
}

# The samples that can teach the alignment, with the `steps` that lead up to it, the `column` that
# names their batch, and the `batch` of each.
new_site <- function(networks, site) {
  steps <- networks$preparation
  site$values[site$values %in% networks$training$codes] <- NA
  is_new <- new_levels(steps, site$covariates)
  keep <- Reduce(`|`, is_new, length(is_new) == 0L) & usable_rows(networks, site$values)
  if (!all(keep)) {
    inform("Left out of the alignment, as empty, faulty or from a batch of training:
            {quote_some(rownames(site$values)[!keep])}.")
  }
  check_site_size(site$y[keep])
  site <- list(
    values = site$values[keep, , drop = FALSE], y = site$y[keep],
    scale = find_scale(site$values[keep, , drop = FALSE], site$scale),
    covariates = if (!is.null(site$covariates)) frame_rows(site$covariates, keep)
  )
  steps[c("cohort", "align")] <- NULL
  if (!is.null(steps$adjust)) steps <- drop_covariates(steps, names(is_new))
  batches <- lapply(site$covariates[names(is_new)], as_text)
  coarsest <- which.min(lengths(lapply(batches, unique)))
  c(site, list(
    steps = renormalise(steps, site), column = as.character(names(coarsest)),
    batch = unlist(batches[coarsest], use.names = FALSE)
  ))
}

# For each column that has levels which training did not, the samples that have those.
new_levels <- function(steps, covariates) {
  known <- Filter(length, step_levels(steps))
  known[cohort_column(steps)] <- list(steps[["cohort"]]$levels)
  known[steps$align$column] <- list(character())
  titles <- stats::setNames(nm = intersect(names(known), names(covariates)))
  is_new <- function(title) !as_text(covariates[[title]]) %in% c(known[[title]], NA)
  Filter(any, lapply(titles, is_new))
}

usable_rows <- function(networks, values) {
  rowSums(!is.na(values)) > 0L & rowSums(array(values %in% gap_codes, dim(values))) == 0L &
    (networks$training$can_be_flat | !is_flat(values))
}

is_enough_to_align <- function(y) {
  length(y) >= fewest_cohort_samples || sum(!is.na(y)) >= fewest_shared_patients
}

check_site_size <- function(y) {
  advice <- "Give {enough_to_align} or more samples, or {enough_to_align / 2} with labels."
  if (!is_enough_to_align(y)) abort(c("Too few samples to align to: {length(y)}.", i = advice))
  if (length(y) + sum(!is.na(y)) < enough_to_align) {
    warn(c("{length(y)} samples are too few for a sure alignment.", i = advice))
  }
}

# The same reference features, at their usual values in this site's kind of numbers.
renormalise <- function(steps, site) {
  step <- steps$normalise
  if (is.null(step) || step$method == "ranks") {
    return(steps)
  }
  logging <- list(base = 0, offset = 0, prior = 0)
  if (is_linear_scale(site$scale)) logging$prior <- smallest_amount(some_cells(site$values))
  if (!is_same_kind(step, logging, some_cells(site$values))) {
    step[names(logging)] <- logging
    step$method <- sub("counts", "median", step$method)
    step[c("by_total", "text")] <- list(step$by_total && step$prior > 0, describe_normalising(step))
    steps$normalise <- step
  }
  rebase_steps(steps, site$values)
}

is_same_kind <- function(step, kind, cells) {
  if (all(cells == 0)) {
    return(TRUE)
  }
  if (step$base > 0) {
    return(isTRUE(all.equal(find_whole_numbers(cells), step[c("base", "offset")])))
  }
  if (step$prior == 0 || kind$prior == 0) {
    return(step$prior == kind$prior)
  }
  # The least amount that can be told from zero is poorly known from a few features, so training's
  # stands unless the unit is plainly another.
  step$method == "counts" || abs(log(kind$prior / step$prior)) < log(most_unit_change)
}

align_networks <- function(networks, site) {
  steps <- site$steps
  step <- learn_alignment(networks, site)
  steps <- append(steps, list(align = step), after = sum(names(steps) %in% scaling_steps))
  networks[c("preparation", "inputs", "covariates")] <-
    list(steps, step_inputs(steps), step_covariates(steps))
  # Networks that were aligned before are pooled already.
  if (is.null(networks$training$site)) networks$panels <- pool_panels(networks$panels, networks)
  site$values <- take_columns(site$values, networks$inputs)
  read <- suppressMessages(read_samples(networks, site))
  training <- networks$training
  training$references <- reference_range(read$references)
  training$site <- describe_site(networks, read)
  training$are_counts <- training$are_counts && step_normalisation(steps) == "counts"
  training$are_whole <- training$are_counts && are_whole(read$given)
  training$contrast <- learn_contrast(steps, read$given, training$contrast$sd)
  training$range <- widen_range(training$range, read$observed, length(networks$classes))
  replace(networks, "training", list(training))
}

# The step of R/prepare-align.R.
learn_alignment <- function(networks, site) {
  values <- normalised_values(site$steps, site$values)
  needs_log <- networks$training$scale != "linear" && is.null(site$steps$normalise) &&
    is_linear_scale(site$scale) && any(column_sds(values) > 0, na.rm = TRUE)
  floor <- if (needs_log) smallest_amount(some_cells(values)) else NA_real_
  values <- log_if_needed(values, floor)
  effects <- finish_steps(site$steps, array(0, dim(values), dimnames(values)), site$covariates)

  batches <- as.character(unique(site$batch[!is.na(site$batch)]))
  groups <- lapply(batches, function(batch) which(site$batch == batch))
  enough <- vapply(groups, function(rows) is_enough_to_align(site$y[rows]), TRUE)
  apart <- length(groups) > 1L && all(enough)
  if (!apart) groups <- list(seq_along(site$y))
  markers <- sort_markers(values, groups, networks)
  moves <- lapply(groups, function(rows) {
    learn_move(
      values[rows, , drop = FALSE], effects[rows, , drop = FALSE], site$y[rows], markers$movable,
      networks
    )
  })
  by_group <- function(field) do.call(rbind, lapply(moves, `[[`, field))
  estranged <- as.character(unique(unlist(lapply(moves, `[[`, "estranged"))))
  warn_estranged(estranged, site$y)
  shares <- prop.table(c(lengths(groups) %*% by_group("shares")))
  list(
    features = colnames(values), floor = floor, column = site$column, levels = batches,
    group = if (apart) seq_along(batches) else rep(1L, length(batches)),
    stretch = by_group("stretch"), shift = by_group("shift"), unmeasured = markers$lost,
    estranged = estranged, n_samples = length(site$y), n_labelled = sum(!is.na(site$y)),
    shares = stats::setNames(shares, networks$classes)
  )
}

# The markers that can be moved need a few values that vary, both here and in training. Of the
# others, those that rest on an ordinary value, such as zero, stay as they are; the rest are `lost`.
sort_markers <- function(values, groups, networks) {
  levels <- networks$training$levels
  varies <- function(rows) {
    here <- values[rows, , drop = FALSE]
    colSums(!is.na(here)) >= fewest_shared_patients & learn_squash(here)$below > 0
  }
  varied <- levels$below > 0 & !is.na(colSums(levels$sd))
  movable <- Reduce(`&`, lapply(groups, varies), varied) %in% TRUE
  distance <- do.call(pmin, range_scores(values, networks$training$range))
  is_ordinary <- colSums(distance > most_typical_z) == 0L & colSums(!is.na(values)) > 0L
  lost <- colnames(values)[!movable & !is_ordinary]
  if (!any(movable)) {
    tell <- if (length(lost) == ncol(values)) abort else warn
    tell("No marker has values that vary in these samples, so none can be aligned.")
  }
  if (length(lost) > 0L) {
    if (!has_probabilities(networks)) check_fillable(networks, lost)
    inform("Left out of the networks at this site, as missing or constant: {quote_some(lost)}.")
  }
  list(movable = which(movable), lost = lost)
}

warn_estranged <- function(markers, y) {
  if (length(markers) > 0L) {
    warn(class = "regulanet_warning_relations", c(
      "The markers no longer relate as they did in training: {quote_some(markers)}.",
      i = "A shift and a scale may not mend that. Check the assays and their names, and test the
           aligned fit with {.fn validate_panel} before use.",
      i = if (all(is.na(y))) "If the samples are all of one class, give that class in {.arg y}."
    ))
  }
}
