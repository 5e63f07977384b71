# What alignment knows of the training samples. Values are first squashed into (0, 1), so that no
# outlier counts for much. `levels` has:
#   centre, below, above  for each marker, its median and the unit on either side
#   mean, sd              classes by markers, of the squashed values
#   correlation           within classes, of the first few markers
learn_levels <- function(values, y) {
  scale <- learn_squash(values)
  squashed <- squash(values, scale)
  # A class in which a marker is hardly ever seen is taken to be like the others.
  moments <- lapply(class_moments(squashed, y)[c("mean", "sd")], function(moment) {
    unname(ifelse(is.na(moment), colMeans(moment, na.rm = TRUE)[col(moment)], moment))
  })
  moments$sd <- pmax(moments$sd, least_squashed_sd)
  first <- seq_len(min(ncol(values), max_panel_size))
  residuals <- (squashed - moments$mean[y, , drop = FALSE])[, first, drop = FALSE]
  c(scale, moments, list(correlation = unname(crossprod(standardise(residuals)) / (length(y) - 1))))
}

learn_squash <- function(values) {
  centre <- apply(values, 2L, middle_of)
  offset <- centre_columns(values, centre)
  below <- colMeans(pmax(-offset, 0), na.rm = TRUE)
  above <- colMeans(pmax(offset, 0), na.rm = TRUE)
  # Each side borrows an eighth from the other. For normal values both are the standard deviation.
  unit <- function(own, other) unname(sqrt(2 * pi) * (7 * own + other) / 8)
  list(centre = unname(centre), below = unit(below, above), above = unit(above, below))
}

squash <- function(values, scale) {
  offset <- t(values) - scale$centre
  t(stats::plogis(offset / ifelse(offset < 0, scale$below, scale$above)))
}

# Gaps and constant columns become 0.
standardise <- function(values) {
  z <- t((t(values) - colMeans(values, na.rm = TRUE)) / column_sds(values))
  replace(z, !is.finite(z), 0)
}

take_levels <- function(levels, columns) {
  related <- columns[columns <= ncol(levels$correlation)]
  c(
    lapply(levels[c("centre", "below", "above")], `[`, columns),
    lapply(levels[c("mean", "sd")], function(moment) moment[, columns, drop = FALSE]),
    list(correlation = levels$correlation[related, related, drop = FALSE])
  )
}

# The `mean` and `sd` of the squashed markers in a mix of the classes, and the classes' `offsets`
# from that mean. `strength` scales the differences between the classes.
mix_moments <- function(levels, shares, strength = 1) {
  middle <- colMeans(levels$mean)
  offsets <- strength * centre_columns(levels$mean, middle)
  level <- c(shares %*% offsets)
  offsets <- centre_columns(offsets, level)
  list(mean = middle + level, sd = sqrt(c(shares %*% (levels$sd^2 + offsets^2))), offsets = offsets)
}
