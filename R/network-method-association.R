# Tests of whether two genes are associated at all, against a null of independent genes.
# ?network_methods has the formulas.

fdr_levels <- c(0.001, 0.01, 0.05, 0.1)

# A method's test: `p_values(pairs)`, for pairs with their `correlation`, and `histogram()`, the
# pair_histogram() of all pairs.
correlation_test <- function(genes, found, run) {
  test <- association_test(genes)
  p_value_of <- function(size) stats::pbeta(size^2, 0.5, (test$df - 1) / 2, lower.tail = FALSE)
  list(
    p_values = function(pairs) p_value_of(pair_sizes(test, pairs, run$threads)),
    histogram = function() {
      counts <- count_sizes(test, run)
      pair_histogram(counts, length(counts), p_value_of)
    }
  )
}

# Ranks fail where an earlier normalisation has untied the zeros, and values fail where they have
# long tails. So a pair must pass on both.
association_test <- function(genes, rules = association_rules) {
  has_scores <- !is.null(genes$scores)
  has_gaps <- !is.null(genes$measured)
  levels <- if (has_scores) new_products(genes$levels, genes$levels, seq_len(genes$n_regulators))
  # Beyond what normal values would show by chance.
  skews <- sqrt(pmax(genes$skewness^2 - rules$chance_skew / nrow(genes$values), 0) / 3)
  list(
    correlations = c(if (has_scores) list(levels), list(genes$correlations)),
    # Ranks can agree perfectly by chance where samples are few or tied, which the t distribution
    # does not allow for. The tie correction and `small_sample` bring it to the permutation tail.
    weights = c(list(skews), if (has_scores) list(pmin(genes$tie_correction, 1))),
    overlap = if (has_gaps) overlap_products(genes),
    independence = genes$independence %||% if (has_gaps) rep(1, length(genes$columns)),
    n_samples = nrow(genes$values), n_terms = genes$n_terms,
    df = max(genes$df * genes$even_share, min(genes$df, 3)),
    small_sample = rules$small_sample
  )
}

# Samples that are noisy in all genes at once make chance correlations larger, as if there were
# only this share of the samples. A few genes cannot tell that from their own correlations.
even_share <- function(genes, rules = association_rules) {
  if (is.null(genes$scores)) {
    return(rules$cell_share[[if (genes$has_depth) "with_depth" else "without"]])
  }
  if (ncol(genes$scores) < min_typical_genes) {
    return(1)
  }
  shared <- function(squares) sum(rowSums(squares)^2) - sum(squares^2)
  even <- if (is.null(genes$measured)) {
    ncol(genes$scores) * (ncol(genes$scores) - 1) / nrow(genes$scores)
  } else {
    shared(unit_columns(genes$measured)^2)
  }
  min(even / max(shared(genes$scores^2), 1e-20), 1)
}

# The correlation on `test$df` degrees of freedom that is as unlikely as each pair's evidence.
pair_sizes <- function(test, pairs, threads) {
  first <- pairs$first
  second <- pairs$second
  values <- function(products) product_values(products, first, second, threads)
  overlap <- lapply(test$overlap, values)
  has_gaps <- length(overlap) > 0L
  size <- abs(values(test$correlations[[1L]]))
  # Bernstein's bound on the tail of a sum of skewed terms.
  size <- size / sqrt(1 + size * test$weights[[1L]][first] * test$weights[[1L]][second])
  if (has_gaps) size <- size / sqrt(pmax(overlap[[1L]] * overlap[[2L]], 1e-12))
  ties <- if (length(test$weights) > 1L) pmax(test$weights[[2L]][first], test$weights[[2L]][second])
  size <- pmin(size, abs(pairs$correlation) * (ties %||% 1))
  if (is.null(test$independence)) {
    return(size * (1 - test$small_sample / test$df))
  }
  df <- test$df * test$independence[first] * test$independence[second]
  if (has_gaps) df <- df * (overlap[[3L]] - test$n_terms) / (test$n_samples - test$n_terms)
  size <- ifelse(df < 2.5, 0, size * (1 - test$small_sample / df))
  sqrt(-expm1(log1p(-size^2) * (df - 1.5) / (test$df - 1.5)))
}

# How many of all the pairs have a pair_sizes() in each of some equal bins on 0 to 1.
count_sizes <- function(test, run) {
  data <- list(
    test = list(
      lapply(test$correlations, pack_products), test$weights, lapply(test$overlap, pack_products),
      test$independence, as.double(test[c("n_samples", "n_terms", "df", "small_sample")])
    ),
    own_rows = own_rows(test$correlations[[1L]])
  )
  scan <- product_scan(test$correlations[[1L]], length(c(test$correlations, test$overlap)))
  scan_pairs("Testing pairs", scan, data, association_shard, run, add_results)
}

association_shard <- function(shard, data, threads, so_far) {
  .Call(ffi_scan_association, data$test, data$own_rows, data$scan$n_first, shard, engine(threads))
}

# The `pairs` with their `p_value` and `q_value`; `n_edges`, how many of all pass each of the
# `fdr_levels`; and the `cutoff` on the p-value of a direct edge. Only the q-values' last digits
# depend on which pairs were kept.
test_pairs <- function(pairs, test, n_pairs, is_whole) {
  pairs$p_value <- test$p_values(pairs)
  histogram <- if (!is_whole) test$histogram()
  pairs$q_value <- pair_q_values(pairs$p_value, n_pairs, histogram)
  steps <- histogram %||% list(p_value = sort(pairs$p_value), reaching = seq_len(n_pairs))
  q_value <- steps$p_value * n_pairs / steps$reaching
  counts <- vapply(fdr_levels, function(fdr) max(steps$reaching[q_value <= fdr], 0), 0)
  list(
    pairs = pairs, n_edges = data.frame(fdr = fdr_levels, pairs = counts),
    cutoff = max(steps$p_value[q_value <= direct_rules$fdr], -1)
  )
}
