# With gaps, each measured value stands for an equal slice of the whole class's scores.
oracle_mid_scores <- function(x) {
  n <- length(x)
  measured <- x[!is.na(x)]
  running <- c(0, cumsum(stats::qnorm((seq_len(n) - 3 / 8) / (n + 1 / 4))))
  edges <- seq(0, n, length.out = length(measured) + 1)
  slices <- diff(stats::approx(0:n, running, edges)$y) / diff(edges)
  untied <- slices[rank(measured, ties.method = "first")]
  replace(x, !is.na(x), round(stats::ave(untied, match(measured, measured)), 12))
}

oracle_standardise <- function(x) {
  lowest <- which(x == min(x, na.rm = TRUE))
  replace(oracle_mid_scores(x), lowest[length(lowest) > 1], -Inf)
}

# One row a pair, in the order of combn(): its statistic, its correlation in each class, and the
# strength with which it counts for its genes.
oracle_rewiring <- function(values, y) {
  classes <- split(seq_along(y), y)
  damping <- 1 - 1 / (2 * min(lengths(classes)))
  in_class <- lapply(classes, function(rows) {
    scores <- apply(values[rows, ], 2, oracle_mid_scores)
    untied <- apply(0 * scores + row(scores), 2, oracle_mid_scores)
    kept <- colSums(scores^2, na.rm = TRUE) / colSums(untied^2, na.rm = TRUE)
    r <- suppressWarnings(stats::cor(scores, use = "pairwise.complete.obs"))
    n_shared <- crossprod(!is.na(scores))
    unusable <- is.na(r) | (anyNA(values) & n_shared < 5)
    weight <- replace((n_shared - 3) * outer(kept, kept), unusable, 0)
    list(r = replace(r, unusable, 0)[lower.tri(r)], weight = weight[lower.tri(r)])
  })
  r <- do.call(cbind, lapply(in_class, `[[`, "r"))
  weight <- do.call(cbind, lapply(in_class, `[[`, "weight"))
  z <- atanh(damping * r)
  average <- function(x) rowSums(weight * x) / pmax(rowSums(weight), 1e-300)
  pairs <- utils::combn(ncol(values), 2)
  list(
    first = pairs[1, ], second = pairs[2, ],
    statistic = sqrt(rowSums(weight * (z - average(z))^2)), correlation = r,
    strength = average((damping * r)^2)^2
  )
}

# Normal noise in classes of the given sizes. Row k of `correlations` holds, for each class, the
# correlation of markers 2k - 1 and 2k.
rewired_data <- function(sizes, n_markers, correlations = NULL) {
  labels <- names(sizes) %||% letters[seq_along(sizes)]
  y <- factor(rep(labels, sizes), labels)
  values <- matrix(stats::rnorm(length(y) * n_markers), length(y))
  colnames(values) <- paste0("g", seq_len(n_markers))
  for (k in seq_len(NROW(correlations))) {
    rho <- correlations[k, as.integer(y)]
    values[, 2 * k] <- rho * values[, 2 * k - 1] + sqrt(1 - rho^2) * values[, 2 * k]
  }
  list(values = values, y = y)
}

# Each pair's p- and q-value against one null, from the statistics of the true labels (`observed`)
# and a pairs-by-shuffles matrix of the others.
oracle_pooled_test <- function(observed, shuffled) {
  all <- floor(64 * cbind(observed, shuffled))
  p_values <- matrix(vapply(all, function(statistic) mean(all >= statistic), 1), nrow(all))
  q_values <- apply(p_values, 2, stats::p.adjust, method = "BH")
  best <- apply(q_values, 2, min)
  list(p_value = p_values[, 1], q_value = pmax(q_values[, 1], mean(best <= best[[1]] + 1e-12)))
}

oracle_comparison <- function(values, y, shuffles) {
  observed <- oracle_rewiring(values, y)
  against <- function(data) {
    shuffled <- apply(shuffles, 2, function(labels) oracle_rewiring(data, labels)$statistic)
    oracle_pooled_test(observed$statistic, shuffled)
  }
  scores <- apply(values, 2, function(gene) stats::ave(gene, y, FUN = oracle_standardise))
  c(observed, Map(pmax, against(values), against(scores)))
}

# The test of each gene, over the pairs that have one of the first `n_first` genes.
oracle_gene_test <- function(values, y, shuffles, n_first = ncol(values)) {
  evidence <- function(labels, data) {
    pairs <- oracle_rewiring(data, labels)
    vapply(seq_len(ncol(data)), function(gene) {
      own <- (pairs$first == gene | pairs$second == gene) & pairs$first <= n_first
      stats::weighted.mean(pairs$statistic[own]^2, pairs$strength[own])
    }, 1)
  }
  against <- function(data) {
    all <- cbind(evidence(y, values), apply(shuffles, 2, evidence, data))
    z <- (all - rowMeans(all)) / sqrt(rowMeans((all - rowMeans(all))^2))
    c(list(statistic = z[, 1]), oracle_pooled_test(z[, 1], z[, -1]))
  }
  one <- against(values)
  other <- against(apply(values, 2, function(gene) stats::ave(gene, y, FUN = oracle_standardise)))
  c(list(statistic = pmin(one$statistic, other$statistic)), Map(pmax, one[-1], other[-1]))
}
