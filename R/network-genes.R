# From a study to the standardised genes that every method of infer_network() starts from.

# Which of `genes` may regulate others.
match_regulators <- function(regulators, genes) {
  if (is.null(regulators)) {
    return(rep(TRUE, length(genes)))
  }
  if (!(is.character(regulators) || is.factor(regulators)) || length(regulators) == 0L) {
    abort_argument(regulators, "regulators", "NULL or the names of genes")
  }
  regulators <- unique(as.character(regulators))
  is_regulator <- trimws(genes) %in% trimws(regulators)
  absent <- regulators[!trimws(regulators) %in% trimws(genes)]
  if (!any(is_regulator)) {
    abort(c(
      "None of {.arg regulators} is a gene of {.arg x}.",
      x = "They are {quote_some(regulators, 4L)}.",
      i = "The genes are named like {quote_some(genes, 4L)}."
    ))
  }
  inform(c(
    i = "{format_count(length(regulators) - length(absent))} of
         {count_of(length(regulators), 'name')} in {.arg regulators} matched a gene.",
    " " = if (length(absent) > 0L) "Not found: {quote_some(absent)}."
  ))
  is_regulator
}

# A list of the normalised, adjusted `values`, with their gaps, and the `design` of the covariates
# or NULL. Adjusting would rank a gene's tied values, such as its zeros, by the covariates alone.
# So either the ties are broken at random first, or those genes are left for the projection in
# standardise_genes(). Only then can sparse values stay so.
prepare_genes <- function(study, threads = 1L, break_ties = TRUE) {
  values <- prepared_values(study, kinds = "normalise")
  keeps_zeros <- !break_ties && is_mostly_zero(values)
  if (!keeps_zeros) values <- as.matrix(values)
  if (!is.null(study$covariates) && !keeps_zeros) {
    values <- adjust_genes(values, study, threads, break_ties)
  }
  list(values = values, design = network_design(study, values, keeps_zeros))
}

adjust_genes <- function(values, study, threads, break_ties) {
  tied <- which(apply(values, 2L, is_heavily_tied))
  if (break_ties && length(tied) > 0L) {
    # The caller's own stream may be the one that made the data.
    values[, tied] <- with_seed(draw_seeds(1L), rbm_scores(values[, tied, drop = FALSE]))
  }
  study[c("values", "references", "threads")] <- list(values, NULL, threads)
  adjusted <- prepared_values(study, kinds = "residuals")
  if (!break_ties) adjusted[, tied] <- values[, tied]
  adjusted
}

# Orthonormal columns that span the constant and the `design`, which may be NULL.
design_basis <- function(design, n_samples) {
  decomposition <- qr(cbind(rep(1, n_samples), design))
  qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
}

is_heavily_tied <- function(gene) {
  max(tabulate(match(gene, gene, incomparables = NA))) > max(1, length(gene) / 10)
}

is_mostly_zero <- function(values) {
  half <- prod(dim(values)) / 2
  stored <- if (is_sparse(values)) values@x else values
  length(stored) < half || isTRUE(sum(stored != 0) < half)
}

# Cells that come normalised have lost their counts, but the number of genes seen shows their depth.
add_depth_from_zeros <- function(study) {
  values <- study$values
  stored <- if (is_sparse(values)) values@x else values
  if (identical(study$normalisation$method, "counts") || ncol(values) < fewest_wide_features ||
    !is_mostly_zero(values) || min(stored, 0, na.rm = TRUE) < 0) {
    return(study)
  }
  study$depth_from_zeros <- log2(1 + Matrix::rowSums(values != 0, na.rm = TRUE))
  note <- "Zeros show the samples' depth, which is allowed for; `normalise = \"none\"` does not."
  report_notes(note)
  add_notes(study, note)
}

# No size factor can remove the depth from a zero, so the depth of low counts is a covariate.
network_design <- function(study, values, keeps_zeros) {
  covariates <- study$covariates
  design <- if (!is.null(covariates)) design_matrix(covariates, covariate_levels(covariates))
  are_counts <- identical(study$normalisation$method, "counts")
  depth <- if (are_counts) study$depth else study$depth_from_zeros
  if (nrow(values) >= 20L && !is.null(depth)) {
    depth <- depth - mean(depth)
    design <- cbind(design, depth, depth^2)
    # Kinds of cell differ in depth, so a gene follows it in ways that a parabola misses.
    if (keeps_zeros && nrow(values) >= min_cells) {
      knots <- stats::quantile(depth, association_rules$depth_knots, names = FALSE)
      design <- cbind(design, pmax(outer(depth, knots, "-"), 0))
    }
  }
  if (!is.null(design)) centre_columns(design)
}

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
  values <- log_if_unlogged(values)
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

log_if_unlogged <- function(values) {
  least <- min(values, Inf, na.rm = TRUE)
  if (least < 0 || max(values, 0, na.rm = TRUE) <= largest_log) {
    return(values)
  }
  if (least > 0) log(values) else log1p(values / max(min(values[which(values > 0)]), 1))
}

# The sums of the genes' levels over `groups` of samples, which are numbered from 1 or NA.
group_sums <- function(genes, groups) {
  rows <- which(!is.na(groups))
  if (is.null(genes$cells)) {
    return(rowsum(genes$levels[rows, , drop = FALSE], groups[rows]))
  }
  cell_group_sums(genes, groups, rows)
}

check_network_samples <- function(n_samples, design) {
  lost <- ncol(design_basis(design, n_samples)) - 1L
  if (n_samples - lost < min_network_samples) {
    abort(c(
      "A network needs at least {min_network_samples} samples.",
      x = "There {?is/are} {n_samples} sample{?s}.",
      x = if (lost > 0L) "{.arg adjust} uses up {lost} of them.",
      i = "Samples are the rows of a matrix or data frame."
    ))
  }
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
