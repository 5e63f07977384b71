# The method for systems in which each gene has a few direct effects, of either sign.
# ?network_methods has the formulas.

sparse_method <- function() {
  linear_method(
    list(score = sparse_scores, negative = 1, judge = judge_by_subsets, follows_steps = TRUE),
    paste(
      "Each target's regulators were ranked by a shrunk partial correlation, and the target was",
      "regressed on every subset of its best 12. That gave each edge a probability, which raised",
      "its score. A pair was called direct if it had a probability of at least 0.8, and was",
      "associated at a false discovery rate of 0.05."
    )
  )
}

# With more samples than genes, damping goes on towards partial correlations.
sparse_scores <- function(genes, run, rules = ranking_rules) {
  ratio <- length(genes$columns) / nrow(genes$values)
  damped <- genes$damped
  if (ratio < 1) damped <- damp_components(genes, rules$damping * ratio, run$threads)
  favour_abundant(scale_products(damped$products, 1, 1, run), genes)
}

judge_by_subsets <- function(shortlists, fit, genes, threads, rules = sparse_rules) {
  edges <- likely_edges(shortlists, fit, genes, rules$most_df, threads)
  # The regressions know the direction better than the weight of a hub does.
  size <- edge_sizes(fit, edges$first, edges$second, threads)$size
  back <- which(edges$second <= genes$n_regulators)
  size[back] <- pmax(
    size[back], edge_sizes(fit, edges$second[back], edges$first[back], threads)$size
  )
  # They see only what happens at one time.
  gain <- if (fit$is_stepwise) 0 else rules$gain / excess_correlation(genes, threads)
  new_evidence(edges, gain * size * edges$probability, support = edges$is_likely)
}

# In a sparse system the typical pair is unrelated. Where it is more correlated than chance allows,
# as in a time course that was not declared, the samples are worth fewer and the regressions too
# sure. A few genes cannot show this.
excess_correlation <- function(genes, threads) {
  if (length(genes$columns) < min_typical_genes || is.null(genes$levels)) {
    return(1)
  }
  typical <- stats::median(typical_squares(genes, genes$levels, 200L, threads))
  max(typical * genes$df / stats::qchisq(0.5, 1), 1)
}
