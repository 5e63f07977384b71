# What a classifier keeps of its training samples. It is shared in panel files, so it holds only
# means over several samples, never a patient's value. `training` has:
#   mean, sd, missing  classes by markers, of the values as the networks took them
#   is_logged          FALSE for raw intensities, counts and proportions
#   range              of the markers: see learn_range()
#   references         NULL, or the `mean` and `sd` of each normalised reference feature
#   levels             what alignment needs: see learn_levels()
#   site               after alignment: see describe_site()
#   are_counts         whether a negative value is impossible
#   are_whole          whether they are counts, and whole
#   contrast           NULL, or how much a sample's values differ: see learn_contrast()
#   can_be_flat        whether a sample may have the same value throughout
#   can_be_empty       whether one may have no marker at all, being below every limit of detection
#   integrated         the markers whose gaps say nothing of their level, and so are not filled
add_training_summary <- function(networks, study, positive) {
  steps <- networks$preparation
  given <- as.matrix(take_columns(study_inputs(study), networks$inputs))
  read <- prepare_samples(steps, given, sample_frame(study))
  is_logged <- step_normalisation(steps) != "none" || !is_raw_scale(read$observed)
  networks$positive <- positive
  networks$assay <- study$assay
  networks$genes_of <- study$genes[intersect(networks$inputs, names(study$genes))]
  networks$training <- c(class_moments(read$observed, study$y), list(
    is_logged = is_logged, range = learn_range(read$observed, study$y, is_logged),
    levels = learn_levels(read$observed, study$y),
    are_counts = step_normalisation(steps) == "counts" && !any(given < 0, na.rm = TRUE),
    can_be_flat = can_be_flat(given), can_be_empty = sum(rowSums(!is.na(read$observed)) == 0L) > 1L,
    integrated = setdiff(step_markers(steps), filled_low(steps))
  ))
  networks$training$references <- reference_range(read$references)
  networks$training$are_whole <- networks$training$are_counts && are_whole(given)
  networks$training$contrast <- learn_contrast(steps, given)
  without_nan <- function(x) replace(x, is.nan(x), NA)
  networks$training <- rapply(networks$training, without_nan, how = "replace")
  networks
}

# Logs are small, and do not keep between 0 and 1.
is_raw_scale <- function(values) {
  ends <- range(values, 0, na.rm = TRUE)
  ends[[2L]] > largest_log || (ends[[1L]] == 0 && ends[[2L]] <= 1)
}

# Coarse or sparse values can all be alike by chance.
can_be_flat <- function(values) {
  commonest <- apply(values, 2L, function(column) {
    max(tabulate(match(column, column, incomparables = NA)))
  })
  sum(is_flat(values)) > 1L || prod((commonest - 1) / nrow(values)) > flat_chance
}

reference_range <- function(references) {
  if (!is.null(references)) {
    moments <- lapply(class_moments(references, gl(1L, nrow(references))), c)
    known <- which(moments$sd > 0)
    list(
      mean = replace(moments$mean, is.na(moments$mean), 0),
      sd = replace(rep(Inf, ncol(references)), known, pmax(moments$sd[known], least_reference_sd))
    )
  }
}

# Networks of format 1 kept only each marker's mean and spread. Samples with those stand in.
implied_training <- function(networks) {
  known <- step_ranges(networks$preparation)
  shares <- stats::ppoints(50L)
  values <- apply(known, 2L, function(marker) {
    level <- marker[["mean"]]
    spread <- marker[["sd"]]
    if (level > 0 && spread > skewed_cv * level && marker[["low_mean"]] > 0) {
      stats::qgamma(shares, shape = (level / spread)^2, scale = spread^2 / level)
    } else {
      stats::qnorm(shares, level, spread)
    }
  })
  range <- learn_range(values, gl(1L, nrow(values)), !is_raw_scale(values))
  list(range = range, are_counts = FALSE, can_be_flat = TRUE, can_be_empty = FALSE)
}

# A fit of format 1 kept its samples and held-out predictions, from which the rest follows. It fills
# its gaps, as it always did.
add_evidence <- function(fit) {
  positive <- usual_positive(fit$networks$classes)
  fit$networks <- add_training_summary(fit$networks, fit$study, positive)
  fit$networks$training$integrated <- character()
  fit$markers <- cbind(fit$markers, marker_effects(fit$networks))
  if (!is.null(fit$performance)) fit$performance <- remeasure(fit)
  fit
}
