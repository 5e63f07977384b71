# The test of a comparison of cells, in which subjects count. ?comparison_tests has the formulas.
# Three subjects a condition can be shuffled in only ten ways, so their contrasts are rotated.

rotation_rules <- list(
  # Added to a pair's sum of squares, in units of a subject's expected variance.
  prior = 8,
  n_bins = 4096, values_per_shard = 4e6, n_judged_pairs = 20000
)

# As test_rewiring(), from the results of unit_shard() and the cell_comparison_design().
test_units <- function(units, design, genes, n_first, settings, run, rules = rotation_rules) {
  n_genes <- length(genes)
  scan <- list(n_genes = n_genes, n_first = n_first, n_pairs = count_pairs(n_genes, n_first))
  scan$shards <- even_ranges(scan$n_pairs, ceiling(rules$values_per_shard / length(units)))
  model <- unit_model(units, design, scan)
  data <- c(model, list(units = units, directions = draw_rotations(model, settings$permutations)))
  # The units are too large to send, or to fingerprint, for the little that is left to do.
  here <- replace(run_inside(run$threads), "quiet", run$quiet)
  limit <- min(settings$max_edges, scan$n_pairs)
  found <- scan_best_pairs("Rotating subjects", scan, data, rotation_shard, limit, here, `+`)
  test <- pooled_test(found$counts)
  bin_of <- function(size) pmin(floor(size * rules$n_bins) + 1, rules$n_bins)
  pairs <- found$pairs
  bin <- bin_of(pairs$score)
  reaching <- upper_tail(found$counts[, 1L])
  steps <- which(!duplicated(test$q_value) & reaching > 0)
  evidence <- t(found$evidence)
  by_gene <- test_genes(list(evidence = evidence, strength = array(found$strength, dim(evidence))))
  data$directions <- data$directions[seq_len(model$rank), , drop = FALSE]
  data$least <- (match(TRUE, test$q_value <= settings$fdr, rules$n_bins + 2L) - 1) / rules$n_bins
  by_gene$n_changes <- count_rotated_partners(scan, data, pairs, reaching, here)
  profile <- unit_profile(data, pairs, run$threads)
  list(
    pairs = list(
      first = genes[pairs$first], second = genes[pairs$second], statistic = profile$statistic,
      p_value = test$p_value[bin], q_value = test$q_value[bin]
    ),
    profile = with_edge_flags(profile), genes = take_pairs(by_gene, order(genes)),
    n_reached = list(q_value = test$q_value[steps], n_pairs = reaching[steps]),
    permutations = settings$permutations, p_value = test$overall
  )
}

# The units' `y` and `weights`, and `contrasts`: a column for each direction among the weighted
# units that the subjects and covariates leave free. The first `rank` are the conditions'.
unit_model <- function(units, design, scan) {
  known <- cbind(pairing_terms(design$subject %||% seq_along(design$y)), covariate_design(design))
  conditions <- class_indicators(design$y)
  sampling <- 1 / pmax(vapply(units, `[[`, 0, "df") - 2, 1)
  weights <- 1 / (sampling + subject_variance(units, known, conditions, sampling, scan))
  decomposition <- qr(cbind(known, conditions) * sqrt(weights))
  n_known <- sum(decomposition$pivot[seq_len(decomposition$rank)] <= ncol(known))
  rank <- decomposition$rank - n_known
  if (rank < nlevels(design$y) - 1L || length(units) - decomposition$rank < 2L) {
    abort_too_few_beside_terms()
  }
  contrasts <- qr.Q(decomposition, complete = TRUE)[, -seq_len(n_known), drop = FALSE]
  list(y = design$y, weights = weights, contrasts = contrasts * sqrt(weights), rank = rank)
}

# How much subjects differ in a pair's z beyond chance, judged on the pairs that are linked.
subject_variance <- function(units, known, conditions, sampling, scan, rules = rotation_rules) {
  numbers <- spread_over(seq_len(scan$n_pairs), rules$n_judged_pairs)
  z <- unit_scores(units, numbered_pairs(scan, numbers))
  basis <- design_basis(cbind(known, conditions), nrow(z))
  free <- 1 - rowSums(basis^2)
  excess <- colSums((z - basis %*% crossprod(basis, z))^2) - sum(free * sampling)
  strength <- colMeans(z)^4
  max(sum(strength * excess) / sum(strength) / sum(free), 0, na.rm = TRUE)
}

unit_correlations <- function(units, pairs) {
  values <- unlist(lapply(units, function(unit) unit$correlations[pairs$number]))
  t(matrix(values, ncol = length(units))) * correlation_unit
}

# Units by pairs: Fisher's z of each correlation, once that is shrunk as in pair_sizes(). Two rare
# genes that meet in one cell would otherwise look perfectly linked.
unit_scores <- function(units, pairs) {
  scores <- vapply(units, FUN.VALUE = numeric(length(pairs$number)), function(unit) {
    r <- unit$correlations[pairs$number] * correlation_unit
    atanh(0.99 * r / sqrt(1 + abs(r) * unit$skews[pairs$first] * unit$skews[pairs$second]))
  })
  t(matrix(scores, ncol = length(units)))
}

# The conditions' own directions, and then `times` random sets of as many, a row each.
draw_rotations <- function(model, times) {
  depth <- ncol(model$contrasts)
  draw <- function(time) t(qr.Q(qr(matrix(stats::rnorm(depth * model$rank), depth))))
  do.call(rbind, c(list(diag(1, model$rank, depth)), lapply(seq_len(times), draw)))
}

rotation_shard <- function(shard, data, threads, so_far, rules = rotation_rules) {
  pairs <- numbered_pairs(data$scan, seq(shard[[1L]], shard[[2L]]))
  z <- unit_scores(data$units, pairs)
  contrasts <- cross_product(data$contrasts, z, threads)
  contrasts <- contrasts * by_column(1 / sqrt(colSums(contrasts^2) + rules$prior), contrasts)
  # The weighted sum of squares is the same under every rotation.
  strength <- (colSums(z^2 * data$weights) / sum(data$weights))^2
  n_genes <- data$scan$n_genes
  found <- .Call(
    ffi_count_rotated, contrasts, strength, pairs$first, pairs$second, data$directions, data$rank,
    n_genes, rules$n_bins, engine(threads)
  )
  pairs$score <- sqrt(found$shares)
  contends <- which(pairs$score >= (data$least %||% pair_floor(so_far$pairs, data$limit)))
  by_gene <- Matrix::sparseMatrix(
    c(pairs$first, pairs$second), rep(1L, 2L * length(strength)),
    x = c(strength, strength), dims = c(n_genes, 1L)
  )
  list(
    pairs = take_pairs(pairs, contends), counts = found$counts, evidence = found$evidence,
    strength = as.vector(by_gene)
  )
}

# Each gene's pairs that reach `data$least`. They are scanned again only if `pairs` lacks some.
count_rotated_partners <- function(scan, data, pairs, reaching, run) {
  count <- function(pairs) {
    changed <- pairs$score >= data$least
    tabulate(c(pairs$first[changed], pairs$second[changed]), scan$n_genes)
  }
  if (c(reaching, 0, 0)[[data$least * length(reaching) + 1]] <= length(pairs$score)) {
    return(count(pairs))
  }
  merge <- function(so_far, result) add_results(so_far, count(result$pairs))
  as.integer(scan_pairs("Counting changes", scan, data, rotation_shard, run, merge))
}

# As class_correlations(), with the `statistic` of each pair. A pair's variance among the subjects
# is moderated as in the test.
unit_profile <- function(data, pairs, threads, rules = rotation_rules) {
  shares <- class_indicators(data$y)[, order(unique(data$y)), drop = FALSE] * data$weights
  totals <- colSums(shares)
  shares <- shares / by_column(totals, shares)
  z <- unit_scores(data$units, pairs)
  squares <- cross_product(data$contrasts, z, threads)^2
  own <- seq_len(data$rank)
  variance <- (colSums(squares[-own, , drop = FALSE]) + rules$prior) /
    (nrow(squares) - data$rank + rules$prior)
  list(
    correlation = cross_product(unit_correlations(data$units, pairs), shares, threads),
    z = cross_product(z, shares, threads), weight = outer(1 / variance, totals),
    statistic = sqrt(colSums(squares[own, , drop = FALSE]) / variance)
  )
}
