# The shrunk networks in literal R: for each class `A`, `B` and the energies of the rows of `new`.
oracle_shrunk_fit <- function(x, y, new, beta = 1, d = 50, k = 50) {
  activate <- function(rows) 1 / (1 + exp(-beta * scale(rows, colMeans(x), apply(x, 2, sd))))
  v <- activate(x)
  scatter <- function(class) (sum(y == class) - 1) * cov(v[y == class, , drop = FALSE])
  df <- nrow(x) - nlevels(y)
  pooled <- Reduce(`+`, lapply(levels(y), scatter)) / df
  l <- d / (d + df)
  target <- (1 - l) * pooled + l * diag(diag(pooled), ncol(x))
  sapply(levels(y), simplify = FALSE, function(class) {
    covariance <- (scatter(class) + k * target) / (sum(y == class) - 1 + k)
    precision <- solve(covariance)
    mean <- colMeans(v[y == class, , drop = FALSE])
    effect <- diag(ncol(x)) - precision / diag(precision)
    list(
      A = effect, B = drop((diag(ncol(x)) - effect) %*% mean),
      energy = mahalanobis(activate(new), mean, covariance) / 2 - log(det(precision)) / 2
    )
  })
}

# Four widths beyond the middle 80% of eight or more values, if any value lies further out.
oracle_fences <- function(x) {
  x <- sort(x)
  tail <- ceiling(length(x) / 10)
  if (length(x) < 8) {
    return(c(-Inf, Inf))
  }
  middle <- x[c(1 + tail, length(x) - tail)]
  fences <- middle + c(-6, 6) * diff(middle)
  n_beyond <- c(sum(x < fences[1]), sum(x > fences[2]))
  fences <- ifelse(n_beyond %in% 1:2, x[c(1, length(x)) + c(1, -1) * n_beyond], fences)
  if (diff(middle) > 0 && any(n_beyond > 0)) fences else c(-Inf, Inf)
}

oracle_fenced <- function(x) {
  fences <- oracle_fences(x)
  pmin(pmax(x, fences[1]), fences[2])
}

oracle_robust_activations <- function(x, new = apply(x, 2L, oracle_fenced)) {
  sapply(seq_len(ncol(x)), function(j) {
    centre <- mean(x[abs(rank(x[, j], ties.method = "first") - (nrow(x) + 1) / 2) <= 1, j])
    up <- mean(pmax(oracle_fenced(x[, j]) - centre, 0))
    down <- mean(pmax(centre - oracle_fenced(x[, j]), 0))
    offset <- new[, j] - centre
    plogis(offset / (sqrt(2 * pi) * ifelse(offset > 0, 7 * up + down, up + 7 * down) / 8))
  })
}

oracle_adaptive_moments <- function(x, y) {
  v <- oracle_robust_activations(x)
  rows <- split(seq_along(y), y)
  covariances <- lapply(rows, function(class) cov(v[class, ]))
  pooled <- Reduce(`+`, covariances) / nlevels(y)
  top <- eigen(cov2cor(pooled))
  factor <- top$vectors[, 1] * sqrt(diag(pooled) * (top$values[1] - 1) * ncol(x) / (ncol(x) - 1))
  unique <- pmax(diag(pooled) - factor^2, 1e-4 * diag(pooled))
  target <- (pooled + factor %o% factor) / 2
  diag(target) <- diag(pooled)
  list(
    n = lengths(rows), mean = lapply(rows, function(class) colMeans(v[class, ])), pooled = pooled,
    scatter = Map(`*`, covariances, lengths(rows) - 1), target = target, unique = unique,
    ridged = target + diag(unique * (0.6 + 0.4 * apply(v, 2, var) / diag(pooled)))
  )
}

oracle_separation <- function(moments, panel, rewired = list()) {
  p <- length(panel)
  log_det <- function(matrix) log(det(matrix[panel, panel, drop = FALSE]))
  own <- Map(function(scatter, n) {
    (scatter + 5 * moments$target) / (n + 4) + 0.05 * diag(moments$unique)
  }, moments$scatter, moments$n)
  rowMeans(apply(combn(length(own), 2), 2, function(pair) {
    n <- unname(moments$n[pair])
    means <- lapply(moments$mean[pair], `[`, panel)
    level <- mahalanobis(means[[1]], means[[2]], moments$ridged[panel, panel, drop = FALSE])
    both <- own[pair]
    distance <- 4 * log_det((both[[1]] + both[[2]]) / 2) - 2 * sum(sapply(both, log_det))
    wiring <- 0.3 * max(0, distance - 0.7 * p * (p + 1) * sum(1 / (n + 4)))
    significant <- vapply(Filter(function(ends) all(ends %in% panel), rewired), function(ends) {
      if (length(ends) == 1) {
        spreads <- sapply(both, `[`, ends, ends)
        return(log(mean(spreads)^2 / prod(spreads)))
      }
      r <- sapply(both, function(covariance) cov2cor(covariance)[ends[1], ends[2]])
      2 * log(1 - mean(r)^2) - sum(log(1 - r^2))
    }, 0)
    c(
      overlap = 1 / (4 + level + max(wiring, sum(significant)) - min(3, sum(p / n))),
      by_level = 1 / (4 + level), share = wiring / (level + wiring)
    )
  }))
}

oracle_adaptive_energies <- function(x, y, new) {
  moments <- oracle_adaptive_moments(x, y)
  share <- oracle_separation(moments, seq_len(ncol(x)))[["share"]]
  k <- 40 / (1 + 20 * share)
  ridge <- (1 - share)^2 * sqrt(ncol(x)) / 5 * diag(moments$unique)
  scale <- mean(diag(solve(moments$target + ridge, moments$pooled)))
  mapply(function(mean, scatter, n) {
    blend <- (scatter + k * moments$target) / (n - 1 + k)
    covariance <- scale * (blend + ridge * diag(blend) / diag(moments$pooled))
    distance <- mahalanobis(oracle_robust_activations(x, new), mean, covariance)
    (distance + log(det(covariance))) / 2 - ncol(x) / n
  }, moments$mean, moments$scatter, moments$n)
}
