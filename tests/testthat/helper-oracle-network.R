# The "regression" method in slow, literal R.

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
oracle_damped <- function(x) {
  damping <- 20 * max(ncol(x) / nrow(x), min(1, ncol(x) / 500))
  parts <- eigen(cor(x), symmetric = TRUE)
  damped <- parts$vectors %*% (parts$values / (1 + parts$values / damping) * t(parts$vectors))
  seen <- pmin(apply(oracle_normal_scores(x), 2, sd) / 0.6, 1)
  cov2cor(damped) * outer(seen, seen)
}

oracle_scaled <- function(values, regulators, column_power, row_power) {
  diag(values) <- 0
  values[-regulators, ] <- 0
  n_others <- length(regulators) - seq_len(ncol(values)) %in% regulators
  overall <- sum(values^2) / sum(n_others)
  columns <- (colSums(values^2) / overall + 4) / (n_others + 4)
  rows <- rowSums(sweep(values^2, 2, pmax(colSums(values^2), 1e-20), "/"))
  rows <- pmax(rows / mean(rows[regulators]), 0.01)
  values / sqrt(overall) * outer(rows^(row_power / 2), columns^(-column_power / 2))
}

# Steps 1 to 4 of ?regression_method, as `values`, and their `modules`.
oracle_coexpression <- function(x, regulators) {
  damped <- oracle_damped(x)
  best_of <- function(j) head(setdiff(order(-abs(damped[, j])), j), 16)
  partners <- lapply(seq_len(ncol(x)), best_of)
  kth <- function(k) {
    mapply(function(j, genes) c(damped[genes, j], numeric(10))[k], seq_len(ncol(x)), partners)
  }
  ramp <- function(value, from) min(max((value - from) / 0.1, 0), 1)
  m <- min(
    ramp(sum(pmax(kth(1), 0)^2) / sum(kth(1)^2), 0.66),
    ramp(sum(abs(kth(1) * kth(10))) / sum(kth(1)^2), 0.52)
  )
  df <- nrow(x) - 1
  precision <- m * min((median(kth(1)[regulators]^2) - 2 * log(ncol(x)) / df - 0.08) / 0.17, 1)
  if (precision > 0) {
    penalty <- diag(0.4 * max(length(regulators) / df, 1)^1.5 / precision, length(regulators))
    fitted <- solve(damped[regulators, regulators] + penalty, damped[regulators, ])
    damped <- cov2cor(damped - damped[, regulators] %*% fitted)
    partners <- lapply(seq_len(ncol(x)), best_of)
  }
  shared <- vapply(seq_len(ncol(x)), function(j) {
    excess <- pmax(damped[partners[[j]], j], 0)^2 - 1.2 * log(ncol(x)) / df
    weights <- c(1, 2 * m * pmax(excess, 0))
    drop(damped[, c(j, partners[[j]])] %*% weights) / sum(weights)
  }, numeric(ncol(x)))
  power <- 0.3 * min(sd(colMeans(x)) / median(apply(x, 2, sd)), 1)
  abundance <- (0.5 + rank(round(colMeans(x), 8)) / ncol(x))^power
  list(values = oracle_scaled(shared, regulators, 1 - m, 1 - 1.7 * m) * abundance, modules = m)
}

# Matrices with regulators in rows and targets in columns.
oracle_regression <- function(x, regulators = seq_len(ncol(x))) {
  n <- nrow(x)
  p <- ncol(x)
  correlation <- cor(oracle_normal_scores(x))
  first <- oracle_coexpression(x, regulators)
  size <- abs(first$values) * ifelse(first$values < 0, 1 - 0.75 * first$modules, 1)
  shortlists <- lapply(seq_len(p), function(j) {
    head(intersect(order(-size[, j]), setdiff(regulators, j)), 12)
  })
  targets <- which(lengths(shortlists) > 0)
  weigh <- lapply(targets, function(j) {
    oracle_bayes_factors(correlation, j, shortlists[[j]], 1 / (1 / (n - 1) + 1 / 1000))
  })

  prior <- matrix(log(2 / length(regulators)), p, p)
  evidence <- matrix(-Inf, p, p)
  for (round in 1:3) {
    given_rival <- prior - t(log1p(exp(prior + evidence)))
    for (k in seq_along(targets)) {
      slots <- cbind(shortlists[[targets[k]]], targets[k])
      fresh <- weigh[[k]](given_rival[slots])
      evidence[slots] <- if (round == 1) fresh else (fresh + evidence[slots]) / 2
    }
    odds <- exp(prior + evidence)
    probability <- odds / (1 + odds + t(odds))
    expected <- 2 * p / length(regulators)
    others <- rowSums(probability) - probability
    prior <- log(2 / length(regulators) * (others + expected / 8) / (expected + expected / 8))
  }
  probability[probability < 0.01] <- 0
  excess <- median(cor(x)[upper.tri(size)]^2) * (n - 1) / qchisq(0.5, 1)
  gain <- (1 - first$modules) * if (p >= 50) max(excess, 1)^-0.75 else 1
  list(
    score = size + gain * (2 * pmax(size, t(size)) + 5) * (probability + 0.2 * t(probability)),
    probability = probability, modules = first$modules
  )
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
