# Which linear method the data call for. Both figures that decide it are free of what chance adds
# in a small study, so more samples of the same kind make them surer, and no higher or lower.

# The `method`, the `connectivity` and the `negative_share`.
choose_method <- function(genes, threads, rules = choice_rules) {
  # Counts that are mostly zero correlate weakly and hardly ever negatively, so neither figure
  # tells.
  if (!is.null(genes$cells) || is_mostly_zero(genes$values)) {
    return(list(method = "modular"))
  }
  n_genes <- length(genes$columns)
  squares <- mean(typical_squares(genes, genes$scores, 500L, threads))
  connectivity <- (n_genes - 1) * (squares * genes$df - 1) / (genes$df - 1)
  # Every sample counts in full, so that declaring a time course does not change the method.
  p_value <- partner_p_values(genes$partners$sizes[1L, ], genes$df)
  clear <- genes$partners$values[1L, p_value <= direct_rules$fdr / count_pairs(n_genes)]
  negative_share <- sum(clear < 0) / max(length(clear), 1L)
  is_modular <- connectivity >= rules$connectivity && negative_share <= rules$negative_share
  list(
    method = if (is_modular) "modular" else "sparse", connectivity = connectivity,
    negative_share = negative_share
  )
}
