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
#   n_terms         the dimension of the basis
#   inflation       NULL, or see unequal_spread() and shared_total()
#   has_depth       whether the design holds the samples' depth
#   n_pairs         the pairs to test, as a double
# Each of the `strata`, such as a donor's cells, has its own means and its own slopes on depth.
standardise_genes <- function(values, is_regulator, design, threads, may_be_sparse = FALSE,
                              strata = NULL, run = run_inside(threads)) {
  genes <- if (may_be_sparse && suits_cells(values, sum(is_regulator))) {
    standardise_cells(values, is_regulator, design, strata, run)
  } else {
    basis <- design_basis(cbind(design, strata_terms(strata, design)), nrow(values))
    standardise_samples(as.matrix(values), is_regulator, basis, threads, strata)
  }
  has_depth <- "depth" %in% colnames(design)
  # Only cells have an `inflation`.
  if (has_depth && !is.null(genes$inflation)) {
    genes$inflation <- genes$inflation * shared_total(genes$mean, genes$sd, nrow(values))
  }
  c(genes, list(
    values = values, df = nrow(values) - genes$n_terms, has_depth = has_depth,
    n_pairs = count_pairs(length(genes$columns), genes$n_regulators)
  ))
}

strata_terms <- function(strata, design) {
  if (!is.null(strata)) {
    check_size(10 * length(strata), length(unique(strata)))
    own <- class_indicators(strata)
    cbind(own, if ("depth" %in% colnames(design)) own * design[, "depth"])
  }
}

# Two genes that vary most in the same strata have larger chance correlations. The variance of those
# grows by at most the geometric mean of the genes' numbers here. `squares` is strata by genes.
unequal_spread <- function(squares, sizes) {
  pmax(sum(sizes) * colSums(squares^2 / sizes) / colSums(squares)^2, 1, na.rm = TRUE)
}

standardise_samples <- function(values, is_regulator, basis, threads, strata = NULL) {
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
  scored <- score(outlier_rules$ratio)
  if (has_long_tails(scored)) scored <- score(Inf)
  c(genes, scored, list(
    correlations = new_products(scored$scores, scored$scores, seq_len(genes$n_regulators)),
    mean = summary$mean[columns], sd = summary$sd[columns], basis = basis, n_terms = ncol(basis),
    inflation = if (!is.null(strata)) {
      unequal_spread(rowsum(scored$scores^2, strata), c(rowsum(rep(1, n), strata)))
    }
  ))
}

# Where many genes have extreme values, those are the nature of the data and no mistakes.
has_long_tails <- function(scored, rules = outlier_rules) {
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
group_sums <- function(genes, groups, run = run_inside(1L)) {
  if (!is.null(genes$cells)) {
    return(cell_group_sums(genes, groups, run))
  }
  rows <- which(!is.na(groups))
  rowsum(genes$levels[rows, , drop = FALSE], groups[rows])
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
