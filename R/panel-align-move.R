#' How a classifier is aligned
#'
#' [align_panel()] gives each marker \eqn{x} of the new site a map \eqn{a + b x}, after the fit's
#' normalisation, whose reference features are first set to their usual values at that site. Raw
#' intensities are logged if training had logs.
#'
#' @section The map:
#' Markers are squashed by a logistic curve around their training median, so that outliers have
#' little say. \eqn{a} and \eqn{b} give the site's squashed values the mean and standard deviation
#' that training would have had with the site's mix of classes. The \eqn{\log b} are shrunk towards
#' their mean, and that towards 0, as far as chance can explain them.
#'
#' @section The mix:
#' It has shares \eqn{\pi}, and a strength \eqn{f} from 0.15 to 1.05 that scales the differences
#' between the classes, which are often weaker at a new site. Its samples are projected on the
#' training discriminants, where each \eqn{(\pi, f)} implies a Gaussian mixture. The target mean
#' is averaged over \eqn{(\pi, f)}, weighted by that likelihood, by a weak Dirichlet prior, and by
#' how nearly the values would fit with no map at all. Labelled samples count in their own class.
#'
#' So where the classes stand clearly apart, the data decide the shares. Where they overlap, the
#' site is centred between the classes, and a wrong share then costs little.
#'
#' @section The networks:
#' Small differences between the classes' covariances seldom hold at another site. Each moves
#' towards their mean by \eqn{1 / (1 + (s / 0.3)^2)}, where \eqn{s} is the covariances' share in
#' the classes' mean divergence from a common network. So a panel of wiring or spread keeps them.
#'
#' @section The warnings:
#' The markers' correlations are compared with those that training implies for the mix, on Fisher's
#' scale; and labelled classes must not differ in the opposite direction.
#' @return Nothing: this page only describes the method.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' inches <- iris[1:4] / 2.54
#' table(predict(align_panel(networks, inches), inches), iris$Species)
#' @name panel_alignment
NULL

# The `stretch` and `shift` of each column, the `shares` of the classes, and the names of any
# `estranged` markers. `effects` are what later steps will add to the values.
learn_move <- function(values, effects, y, movable, networks) {
  move <- list(
    stretch = rep(1, ncol(values)), shift = double(ncol(values)),
    shares = prop.table(tabulate(y, nlevels(y)) + 1)
  )
  if (length(movable) == 0L) {
    return(move)
  }
  levels <- take_levels(networks$training$levels, movable)
  values <- values[, movable, drop = FALSE]
  effects <- t(effects[, movable, drop = FALSE])
  own <- learn_squash(values)
  centred <- t(values) - own$centre
  moved <- function(map) squash(t(centred * map$stretch + map$centre + effects), levels)

  width <- function(scale) scale$below + scale$above
  map <- list(centre = levels$centre, stretch = width(levels) / width(own))
  mix <- estimate_mix(values + t(effects / map$stretch), y, levels)
  map <- match_moments(map, moved, mix, levels, rescale = TRUE)
  map$stretch <- shrink_stretches(map$stretch, colSums(!is.na(values)), sum(networks$counts))
  map <- match_moments(map, moved, mix, levels, rescale = FALSE)
  move$stretch[movable] <- map$stretch
  move$shift[movable] <- map$centre - own$centre * map$stretch
  move$shares <- mix$shares
  move$estranged <- estranged_markers(moved(map), y, levels, mix$shares, sum(networks$counts))
  move
}

# Damped Newton steps, until the `moved` values have the moments of the mix.
match_moments <- function(map, moved, mix, levels, rescale) {
  least <- map$stretch / most_rescaling
  most <- map$stretch * most_rescaling
  for (step in seq_len(100L)) {
    squashed <- moved(map)
    gap <- mix$mean - colMeans(squashed, na.rm = TRUE)
    ratio <- if (rescale) pmin(pmax(mix$sd / column_sds(squashed), 0.8), 1.25) else 1
    if (max(abs(gap), abs(ratio - 1)) < 1e-5) break
    slope <- pmax(colMeans(squashed * (1 - squashed), na.rm = TRUE), 0.1)
    map$centre <- map$centre + pmin(levels$below, levels$above) * gap / slope
    map$stretch <- pmin(pmax(map$stretch * ratio, least), most)
  }
  map
}

# A few samples say little of one marker's scale, and more of the scale that the markers share.
shrink_stretches <- function(stretch, n, n_training) {
  logs <- log(stretch)
  error <- 0.6 / (n - 1) + 0.6 / n_training
  shared <- mean(logs)
  shared <- shared * max(1 - mean(error) / length(logs) / shared^2, 0)
  real <- max(mean((logs - shared)^2 - error), 0.01)
  exp(shared + (logs - shared) * real / (real + error))
}

# The markers that no longer relate to the others, or to the labels, as they did in training.
estranged_markers <- function(squashed, y, levels, shares, n_training) {
  mix <- mix_moments(levels, shares)
  colnames(squashed)[sort(union(
    miscorrelated_markers(squashed, levels, mix, shares, n_training),
    reversed_markers(squashed, y, mix)
  ))]
}

miscorrelated_markers <- function(squashed, levels, mix, shares, n_training) {
  first <- seq_len(ncol(levels$correlation))
  if (length(first) < 2L) {
    return(integer())
  }
  within <- sqrt(c(shares %*% levels$sd^2))[first]
  offsets <- mix$offsets[, first, drop = FALSE]
  correlation <- levels$correlation
  diag(correlation) <- 1
  between <- crossprod(offsets, offsets * shares)
  expected <- stats::cov2cor(correlation * outer(within, within) + between)
  found <- crossprod(standardise(squashed[, first])) / (nrow(squashed) - 1)
  fisher <- function(r) atanh(pmin(pmax(r, -0.9), 0.9))
  error <- sqrt(1 / max(nrow(squashed) - 3, 0.5) + 1 / (n_training - 3) + harmless_correlation^2)
  z <- (fisher(found) - fisher(expected)) / error
  limit <- stats::qnorm(relation_level / length(z), lower.tail = FALSE)
  # The commonest change is that ties loosen, which adds up over a marker's partners and the panel.
  tie <- replace(expected, row(z) == col(z), 0)
  loosened <- -rowSums(z * tie) / sqrt(rowSums(tie^2))
  as_a_whole <- -sum(z * tie) / sqrt(2 * sum(tie^2)) > limit
  has_changed <- any(abs(z) > limit, loosened > limit, as_a_whole, na.rm = TRUE)
  # A changed marker shows a little in each of its partners, which are not to blame.
  change <- rowSums(replace(z, row(z) == col(z), 0)^2)
  which(has_changed & change > max(change) / 2)
}

reversed_markers <- function(squashed, y, mix) {
  known <- which(!is.na(y))
  found <- standardise(squashed[known, , drop = FALSE])
  expected <- standardise(mix$offsets[y[known], , drop = FALSE])
  is_telling <- apply(mix$offsets, 2L, function(offset) diff(range(offset))) > mix$sd / 2
  z <- colSums(found * expected) / sqrt(max(length(known) - 1, 1))
  which(is_telling & z < stats::qnorm(relation_level))
}
