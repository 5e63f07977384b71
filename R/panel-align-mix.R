# What mix of the classes a new site's samples are. A site with more cases looks much like a site
# that reads high, so the answer is an average over many mixes, each weighed by how well it explains
# the samples. ?panel_alignment has the model.

# The posterior `shares`, and the `mean` and `sd` that the squashed markers should have.
estimate_mix <- function(values, y, levels) {
  labelled <- tabulate(y, nlevels(y))
  n_unlabelled <- sum(is.na(y))
  n_mixes <- if (n_unlabelled > 0L) min(25L * (nlevels(y) - 1L)^2, 300L) else 1L
  among_unlabelled <- spread_shares(nlevels(y), n_mixes)
  trials <- expand.grid(mix = seq_len(n_mixes), strength = class_strengths)
  shares <- t((labelled + n_unlabelled * t(among_unlabelled)) / length(y))
  view <- discriminant_view(values, levels)
  unmoved <- squash(values, levels)
  as_given <- list(mean = colMeans(unmoved, na.rm = TRUE), sd = column_sds(unmoved), n = length(y))
  mixes <- Map(function(mix, strength) {
    moments <- mix_moments(levels, shares[mix, ], strength)
    own <- among_unlabelled[mix, ]
    moments$weight <- mix_likelihood(view, y, moments, shares[mix, ], own) +
      likeness(as_given, moments) + share_prior / length(own) * sum(log(own)) +
      # Labelled samples of one class cannot show the strength, which is then taken as nearly whole.
      labelled_strength_power * mean(!is.na(y)) * log(strength)
    moments
  }, trials$mix, trials$strength)
  weight <- c(class_probabilities(rbind(vapply(mixes, `[[`, 0, "weight"))))
  shares <- c(weight %*% shares[trials$mix, , drop = FALSE])
  # A weak strength often reflects one poor direction, and must not squeeze the classes together.
  list(
    shares = shares, mean = c(weight %*% do.call(rbind, lapply(mixes, `[[`, "mean"))),
    sd = mix_moments(levels, shares)$sd
  )
}

# Rows of shares, spread evenly over all that are possible.
spread_shares <- function(n_classes, n) {
  left <- rep(1, n)
  shares <- matrix(0, n, n_classes)
  for (class in seq_len(n_classes - 1L)) {
    even <- if (class == 1L) (seq_len(n) - 0.5) / n else (seq_len(n) * log(class + 0.5)) %% 1
    shares[, class] <- left * stats::qbeta(even, 1, n_classes - class)
    left <- left - shares[, class]
  }
  shares[, n_classes] <- left
  shares
}

# The `scores` of the samples in the `directions` that part the training classes, uncorrelated and
# of variance 1. They are the same whatever the site's unit and offset.
discriminant_view <- function(values, levels) {
  z <- standardise(squash(values, learn_squash(values)))
  even <- mix_moments(levels, rep(1 / nrow(levels$mean), nrow(levels$mean)))
  directions <- solve(crossprod(z) / nrow(z) + diag(ncol(z)), t(even$offsets) / even$sd)
  parts <- svd(z %*% directions)
  kept <- which(parts$d > 1e-6 * parts$d[[1L]])
  directions <- directions %*% parts$v[, kept, drop = FALSE] %*%
    diag(sqrt(nrow(z)) / parts$d[kept], length(kept))
  list(directions = directions, scores = z %*% directions)
}

# The log likelihood of the scores. What the classes' offsets leave of the unit variance lies within
# classes. `own` are the shares among the unlabelled samples.
mix_likelihood <- function(view, y, moments, shares, own) {
  if (ncol(view$scores) == 0L) {
    return(0)
  }
  means <- crossprod(view$directions, t(moments$offsets) / moments$sd)
  between <- eigen(means %*% (t(means) * shares), symmetric = TRUE)
  scale <- min(1, most_between_share / max(between$values[[1L]], 1e-12))
  within <- sqrt(1 - scale * between$values)
  whiten <- t(between$vectors) / within
  scores <- tcrossprod(view$scores, whiten)
  means <- sqrt(scale) * whiten %*% means
  by_class <- centre_columns(scores %*% means, colSums(means^2) / 2)
  known <- which(!is.na(y))
  mixed <- centre_columns(by_class[is.na(y), , drop = FALSE], -log(own))
  best <- -row_minima(-mixed)
  sum(by_class[cbind(known, as.integer(y)[known])]) + sum(best + log(rowSums(exp(mixed - best)))) -
    sum(scores^2) / 2 - length(y) * sum(log(within))
}

# Many sites measure much as the training site did. So a mix gains if it explains the values as they
# were given, with no shift at all.
likeness <- function(as_given, moments) {
  misfit <- ((as_given$mean - moments$mean) / moments$sd)^2 + 2 * log(as_given$sd / moments$sd)^2
  by_chance <- harmless_shift + 1 / as_given$n
  -min(length(misfit), likeness_markers) * log(min(mean(misfit), 1) + by_chance)
}
