# What a classifier keeps of its training samples. It is shared in panel files, so it holds only
# means over several samples, never a patient's value. `training` has:
#   mean, sd, missing  classes by markers, of the values as the networks took them
#   scale              that of those values: "linear", a log or "unknown"
#   codes              the numbers that stood for gaps
#   units              NULL, or those of counts that came with offsets: see offset_units()
#   effects            for a number or a time, each marker's, with its interval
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
add_training_summary <- function(networks, study, positive, rows = seq_along(study$y)) {
  steps <- networks$preparation
  y <- study$y[rows]
  samples <- study_samples(study, networks$inputs, rows)
  given <- samples$values
  read <- prepare_samples(steps, given, samples$covariates)
  scale <- prepared_scale(steps, study$scale)
  fenced <- read$observed
  for (own in split(seq_along(y), y)) fenced[own, ] <- within_fences(fenced, own)
  networks$training <- list(
    scale = scale, codes = study$codes, range = learn_range(fenced, y, scale != "linear"),
    are_counts = step_normalisation(steps) == "counts" && !any(given < 0, na.rm = TRUE),
    can_be_flat = can_be_flat(given), can_be_empty = sum(rowSums(!is.na(read$observed)) == 0L) > 1L,
    integrated = setdiff(step_markers(steps), filled_low(steps))
  )
  # A fold only checks its held-out samples.
  if (length(rows) == length(study$y)) {
    networks <- add_marker_summary(networks, study, positive, fenced, given)
  }
  networks$training$units <- offset_units(study, networks$inputs)
  networks$training$references <- reference_range(read$references)
  networks$training$are_whole <- networks$training$are_counts && are_whole(given)
  networks$training$contrast <- learn_contrast(steps, given)
  without_nan <- function(x) replace(x, is.nan(x), NA)
  networks$training <- rapply(networks$training, without_nan, how = "replace")
  networks
}

add_marker_summary <- function(networks, study, positive, values, given) {
  networks$positive <- positive
  networks$assay <- study$assay
  networks$genes_of <- study$genes[intersect(networks$inputs, names(study$genes))]
  moments <- class_moments(values, study$y)
  networks$training <- c(moments, networks$training, list(levels = learn_levels(values, study$y)))
  effects_of <- outcome_of(study)$effects
  if (!is.null(effects_of)) networks$training$effects <- effects_of(study, values)
  # A mean that rests on a patient or two would give their values back.
  rare <- has_few_carriers(given[, colnames(values), drop = FALSE], study)
  networks$preparation$gaps$rare <- union(networks$preparation$gaps$rare, colnames(values)[rare])
  networks
}

# For each marker, whether all but a patient or two have one value.
has_few_carriers <- function(values, study) {
  units <- subject_codes(study$y, study$subject)
  apply(values, 2L, function(column) {
    codes <- match(column, column, incomparables = NA)
    carriers <- which(codes != which.max(tabulate(codes)))
    length(unique(units[carriers])) %in% seq_len(fewest_shared_patients - 1L)
  })
}

prepared_scale <- function(steps, scale) {
  step <- steps$normalise
  if (identical(step$method, "ranks")) {
    return("unknown")
  }
  if (isTRUE(step$prior > 0) || scale$name == "ct") {
    return("log2")
  }
  if (is_linear_scale(scale)) {
    return("linear")
  }
  c(names(log_bases)[log_bases == scale$base], scale$name)[[1L]]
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
    references <- within_fences(references)
    moments <- lapply(class_moments(references, gl(1L, nrow(references))), c)
    known <- which(moments$sd > 0)
    list(
      mean = replace(moments$mean, is.na(moments$mean), 0),
      sd = replace(rep(Inf, ncol(references)), known, pmax(moments$sd[known], least_reference_sd))
    )
  }
}
