# The standardised genes that every method of infer_network() starts from.

# The genes that vary, with the regulators first, so that a pair `first < second` is tested if
# `first <= n_regulators`:
#   columns         their columns in `values`, which are there too, as given
#   scores, levels  their normal scores and their values, free of the `basis` of the design, of
#                   length 1, and zero in the gaps. See standardise_cells() for sparse data.
#   correlations    the products of the `scores`
#   measured        1 for a value and 0 for a gap, or NULL without gaps
#   tie_correction  the share of the scores' standard deviation that their ties leave
#   skewness        of the levels
#   mean, sd        of the values, on a log scale
#   df              the dimension in which the scores lie
#   has_depth       whether the design holds the samples' depth
#   n_pairs         the pairs to test, as a double
standardise_genes <- function(values, is_regulator, design, threads, may_be_sparse = FALSE) {
  basis <- design_basis(design, nrow(values))
  genes <- if (may_be_sparse && suits_cells(values, sum(is_regulator))) {
    standardise_cells(values, is_regulator, basis, threads)
  } else {
    standardise_samples(as.matrix(values), is_regulator, basis, threads)
  }
  c(genes, list(
    values = values, basis = basis, df = nrow(values) - ncol(basis),
    has_depth = "depth" %in% colnames(design),
    n_pairs = count_pairs(length(genes$columns), genes$n_regulators)
  ))
}

standardise_samples <- function(values, is_regulator, basis, threads) {
  n <- nrow(values)
  summary <- summarise_columns(values, NULL)
  n_measured <- as.integer(n - summary$n_missing)
  is_measured <- n_measured >= min_network_samples & !is_mostly_missing(summary)
  genes <- order_genes(summary$sd > 0 & is_measured, is_regulator)
  columns <- genes$columns
  if (any(n_measured[columns] < n)) {
    genes$measured <- 1 - is.na(values[, columns, drop = FALSE])
    values[is.na(values)] <- 2 * largest_value
  }
  table <- diff(cumulative_normal_scores(n))
  score <- function(ratio) {
    .Call(
      ffi_gene_scores, values, columns, n_measured[columns], table / stats::sd(table), basis,
      ratio, engine(threads)
    )
  }
  scored <- score(wild_rules$ratio)
  if (has_long_tails(scored)) scored <- score(Inf)
  c(genes, scored, list(
    correlations = new_products(scored$scores, scored$scores, seq_len(genes$n_regulators)),
    mean = summary$mean[columns], sd = summary$sd[columns]
  ))
}

# Where many genes have extreme values, those are the nature of the data and no mistakes.
has_long_tails <- function(scored, rules = wild_rules) {
  many <- max(rules$share * length(scored$is_wild), 3)
  any(scored$is_wild == 1L) &&
    (sum(scored$is_wild) > many || sum(scored$skewness > rules$skewness) > 2 * many)
}

order_genes <- function(varies, is_regulator) {
  list(
    columns = c(which(varies & is_regulator), which(varies & !is_regulator)),
    n_regulators = sum(varies & is_regulator)
  )
}

# The sums of the genes' levels over `groups` of samples, which are numbered from 1 or NA.
group_sums <- function(genes, groups) {
  rows <- which(!is.na(groups))
  if (is.null(genes$cells)) {
    return(rowsum(genes$levels[rows, , drop = FALSE], groups[rows]))
  }
  members <- Matrix::sparseMatrix(
    i = groups[rows], j = rows, x = 1, dims = c(max(groups[rows]), length(groups))
  )
  sums <- as.matrix(members %*% genes$cells)[, genes$columns, drop = FALSE] -
    as.matrix(members %*% genes$basis) %*% genes$fitted
  sums * rep(genes$scale, each = nrow(sums))
}

pair_correlations <- function(genes, pairs, threads) {
  values <- function(products) product_values(products, pairs$first, pairs$second, threads)
  correlations <- values(genes$correlations)
  if (!is.null(genes$measured)) {
    shares <- lapply(overlap_products(genes)[1:2], values)
    correlations <- correlations / sqrt(pmax(shares[[1L]] * shares[[2L]], 1e-12))
  }
  pmin(pmax(correlations, -1), 1)
}

# For two genes with gaps: the share of each one's squares that lies in the samples that have
# both, and the number of those samples.
overlap_products <- function(genes) {
  rows <- seq_len(genes$n_regulators)
  squares <- genes$scores^2
  list(
    new_products(squares, genes$measured, rows), new_products(genes$measured, squares, rows),
    new_products(genes$measured, genes$measured, rows)
  )
}
