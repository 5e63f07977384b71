# What a classifier keeps of its training samples. It is shared in panel files, so it holds only
# means over many samples, never a patient's value.
#
# `training` has these matrices of classes by markers, on the values that the networks saw:
#   mean, sd   of the values that were measured
#   missing    the share that were not
# and `is_logged`, which is FALSE for raw intensities, counts and proportions.
add_training_summary <- function(networks, study, positive) {
  values <- observed_values(networks, study)
  by_class <- function(summarise) {
    rows <- split(seq_along(study$y), study$y)
    do.call(rbind, lapply(rows, function(rows) summarise(values[rows, , drop = FALSE])))
  }
  # The mean and spread of fewer than three values give those values away.
  too_few <- by_class(function(x) colSums(!is.na(x))) < 3L
  networks$positive <- positive
  networks$assay <- study$assay
  networks$training <- list(
    mean = replace(by_class(function(x) colMeans(x, na.rm = TRUE)), too_few, NA),
    sd = replace(by_class(function(x) apply(x, 2L, stats::sd, na.rm = TRUE)), too_few, NA),
    missing = by_class(function(x) colMeans(is.na(x))),
    is_logged = !is_raw_scale(values)
  )
  networks
}

training_matrices <- c("mean", "sd", "missing")

# The markers of every panel in use.
panel_markers <- function(networks) {
  unique(unlist(lapply(networks$panels, `[[`, "markers")))
}

# The markers as the networks take them, but with the gaps still open.
observed_values <- function(networks, samples) {
  values <- apply_steps(networks$preparation, samples$values, sample_frame(samples))
  replace(values, is.na(samples$values[, colnames(values), drop = FALSE]), NA)
}

# No log of a measurement passes 50, and logs do not keep between 0 and 1.
is_raw_scale <- function(values) {
  ends <- range(values, 0, na.rm = TRUE)
  ends[[2L]] > 50 || (ends[[1L]] == 0 && ends[[2L]] <= 1)
}

# A fit of format 1 kept its samples and held-out predictions, from which the rest follows.
add_evidence <- function(fit) {
  positive <- usual_positive(fit$networks$classes)
  fit$networks <- add_training_summary(fit$networks, fit$study, positive)
  fit$markers <- cbind(fit$markers, marker_effects(fit$networks))
  if (!is.null(fit$performance)) fit$performance <- remeasure(fit)
  fit
}
