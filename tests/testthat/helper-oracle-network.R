# The methods of ?network_methods in slow, literal R.

oracle_normal_scores <- function(x) {
  n <- nrow(x)
  table <- qnorm((seq_len(n) - 3 / 8) / (n + 1 / 4))
  apply(x, 2, function(gene) {
    scores <- table[rank(gene, ties.method = "first")] / sd(table)
    if (anyDuplicated(gene)) ave(scores, gene) else scores
  })
}

# For fewer than 50 genes, without gaps or wild values.
oracle_association <- function(x, design = NULL) {
  n <- nrow(x)
  scores <- oracle_normal_scores(x)
  fit <- lm.fit(cbind(rep(1, n), design), scores)
  levels <- lm.fit(cbind(rep(1, n), design), x)$residuals
  df <- n - fit$rank
  ties <- apply(scores, 2, sd)
  skew <- sqrt(pmax(colMeans(levels^3)^2 / colMeans(levels^2)^3 - 12 / n, 0))
  correlation <- cor(fit$residuals)
  pearson <- abs(cor(levels))
  r <- pmin(
    abs(correlation) * outer(ties, ties, pmax), pearson / sqrt(1 + pearson * outer(skew, skew) / 3)
  ) * (1 - 0.3 / df)
  list(correlation = correlation, p_value = 2 * pt(-r * sqrt((df - 1) / (1 - r^2)), df - 1))
}

# The log Bayes factor of each of a target's `candidates`, given their prior log odds.
oracle_bayes_factors <- function(correlation, target, candidates, m) {
  has <- t(expand.grid(rep(list(c(FALSE, TRUE)), length(candidates))))
  correlation <- correlation + diag(1e-6, ncol(correlation))
  log_likelihood <- apply(unname(has), 2, function(set) {
    genes <- c(target, candidates[set])
    unexplained <- 1 / solve(correlation[genes, genes])[1, 1]
    (m - sum(set)) / 2 * log(11) - m / 2 * log(1 + 10 * unexplained)
  })
  function(prior) {
    log_weight <- log_likelihood + colSums(has * prior)
    weight <- exp(log_weight - max(log_weight))
    log(drop(has %*% weight) / drop((1 - has) %*% weight)) - prior
  }
}

# The damped correlations of all genes.
oracle_damped <- function(x, ratio = max(ncol(x) / nrow(x), 1)) {
  parts <- eigen(cor(x), symmetric = TRUE)
  damped <- parts$vectors %*% (parts$values / (1 + parts$values / 20 / ratio) * t(parts$vectors))
  seen <- pmin(apply(oracle_normal_scores(x), 2, sd) / 0.6, 1)
  cov2cor(damped) * outer(seen, seen)
}

oracle_scaled <- function(values, regulators, column_power, row_power) {
  diag(values) <- 0
  values[-regulators, ] <- 0
  n_others <- length(regulators) - seq_len(ncol(values)) %in% regulators
  overall <- sum(values^2) / sum(n_others)
  columns <- (colSums(values^2) / overall + 1) / (n_others + 1)
  rows <- rowSums(sweep(values^2, 2, pmax(colSums(values^2), 1e-20), "/"))
  rows <- pmax(rows / mean(rows[regulators]), 0.01)
  values / sqrt(overall) * outer(rows^(row_power / 2), columns^(-column_power / 2))
}

oracle_abundance <- function(x) {
  power <- 0.4 * min(sd(colMeans(x)) / median(apply(x, 2, sd)), 1)
  (0.5 + rank(round(colMeans(x), 8)) / ncol(x))^power
}

# Each edge's probability, from regressions on the 12 regulators of the greatest `size`.
oracle_probabilities <- function(x, regulators, size, df, odds = 1 + 0 * size) {
  p <- ncol(x)
  correlation <- cor(oracle_normal_scores(x))
  shortlists <- lapply(seq_len(p), function(j) {
    head(intersect(order(-size[, j]), setdiff(regulators[odds[regulators, j] > 0], j)), 12)
  })
  targets <- which(lengths(shortlists) > 0)
  weigh <- lapply(targets, function(j) oracle_bayes_factors(correlation, j, shortlists[[j]], df))
  prior <- log(odds / length(regulators))
  evidence <- matrix(-Inf, p, p)
  for (round in 1:3) {
    given_rival <- prior - t(log1p(exp(prior + evidence)))
    for (k in seq_along(targets)) {
      slots <- cbind(shortlists[[targets[k]]], targets[k])
      fresh <- weigh[[k]](given_rival[slots])
      evidence[slots] <- if (round == 1) fresh else (fresh + evidence[slots]) / 2
    }
    posterior <- exp(prior + evidence)
    probability <- posterior / (1 + posterior + t(posterior))
    prior <- log(odds * (rowSums(probability) - probability + 1) / (p + length(regulators)))
  }
  probability * (probability >= 0.01)
}

# Each method gives the `score` of each edge and whether its pair `is_supported`, in matrices with
# regulators in rows and targets in columns.
oracle_sparse <- function(x, regulators, odds = matrix(1, ncol(x), ncol(x))) {
  n <- nrow(x)
  scaled <- oracle_scaled(oracle_damped(x, ncol(x) / n), regulators, 1, 1)
  size <- abs(scaled) * oracle_abundance(x) * odds
  probability <- oracle_probabilities(x, regulators, size, 1 / (1 / (n - 1) + 1 / 1000), odds)
  excess <- median(cor(x)[upper.tri(size)]^2) * (n - 1) / qchisq(0.5, 1)
  gain <- 4 / if (ncol(x) >= 50) max(excess, 1) else 1
  list(
    score = size + gain * pmax(size, t(size)) * probability,
    is_supported = probability + t(probability) >= 0.8
  )
}

oracle_modular <- function(x, regulators) {
  p <- ncol(x)
  df <- nrow(x) - 1
  damped <- oracle_damped(x)
  partners_of <- function(j) head(setdiff(order(-abs(damped[, j])), j), 16)
  closest <- vapply(regulators, function(j) damped[partners_of(j)[[1]], j], 0)
  penalty <- 0.04 * max(length(regulators) / df, 1) / (median(closest^2) - 2 * log(p) / df)^2
  square <- damped[regulators, regulators] + diag(penalty, length(regulators))
  damped <- cov2cor(damped - damped[, regulators] %*% solve(square, damped[regulators, ]))
  average <- vapply(seq_len(p), function(j) {
    weights <- pmax(damped[, j], 0)^2 * seq_len(p) %in% c(j, partners_of(j))
    weights / sum(weights)
  }, numeric(p))
  shared <- t(0.8 * diag(p) + 0.2 * average) %*% damped %*% average
  value <- oracle_scaled(shared, regulators, 0, -0.8) * oracle_abundance(x)
  size <- pmax(value, -value / 4)
  probability <- oracle_probabilities(x, regulators, size, df)
  enough <- pmin(apply(abs(value) * (probability > 0), 1, max) / 2, 2.5)
  is_supported <- probability > 0 & probability + t(probability) >= 0.8 & abs(value) >= enough &
    size >= rep(apply(size, 2, max), each = p) / 2
  list(score = size, is_supported = is_supported | t(is_supported))
}

# Genes that follow a few hidden programmes, all upwards; the first of each is its regulator.
module_genes <- function(n_samples, n_modules, size, noise = 1) {
  programmes <- random_genes(n_samples, n_modules)[, rep(seq_len(n_modules), size)]
  random_genes(n_samples, n_modules * size) * noise + programmes
}

quiet_network <- function(x, ..., threads = 1) {
  suppressMessages(infer_network(x, ..., threads = threads))
}

random_genes <- function(n_samples, n_genes, draw = rnorm) {
  values <- as.double(draw(n_samples * n_genes))
  matrix(values, n_samples, dimnames = list(NULL, paste0("g", seq_len(n_genes))))
}

# The place of each edge in a regulators-by-targets matrix of the genes of `x`.
edge_cells <- function(edges, x) {
  cbind(match(edges$regulator, colnames(x)), match(edges$target, colnames(x)))
}
