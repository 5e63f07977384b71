# Many samples of mostly zeros, such as single cells. They are never centred, which would fill the
# zeros: the covariates are taken out of their products instead.

# By the data's shape and not their storage, so that dense and sparse copies give one network.
suits_cells <- function(values, n_regulators) {
  fits_cells(dim(values), n_regulators) && is_mostly_zero(values)
}

fits_cells <- function(shape, n_regulators) {
  # A few genes are better served whole, as long as they can be held so.
  fewest_genes <- n_cell_components * if (prod(shape) > max_densified_values) 2L else 10L
  shape[[1L]] >= min_cells && shape[[2L]] >= fewest_genes &&
    as.double(n_regulators) * shape[[2L]] <= max_cell_pairs
}

# As standardise_genes(), but without `scores` and `levels`. A gene's level is its column of
# `cells`, less the basis times its `fitted` coefficients, times its `scale`.
standardise_cells <- function(values, is_regulator, basis, threads) {
  cells <- if (is_sparse(values)) values else methods::as(Matrix::drop0(values), "generalMatrix")
  sums <- .Call(ffi_cell_sums, cells, seq_len(ncol(cells)), basis, engine(threads))
  fitted <- sums[seq_len(ncol(basis)), , drop = FALSE]
  squares <- sums[ncol(basis) + 1L, ]
  left_over <- squares - colSums(fitted^2)
  genes <- order_genes(left_over > 1e-9 * squares, is_regulator)
  columns <- genes$columns
  n <- nrow(cells)
  # A gene that a few large values dominate counts as seen in only those few cells.
  n_filled <- pmin(pmax(round(squares^2 / sums[ncol(basis) + 2L, ]), 1, na.rm = TRUE), n)[columns]
  fitted <- fitted[, columns, drop = FALSE]
  scale <- 1 / sqrt(left_over[columns])
  correlations <- .Call(
    ffi_cell_correlations, cells, columns, genes$n_regulators, t(fitted), scale, engine(threads)
  )
  c(genes, list(
    cells = cells, fitted = fitted, scale = scale,
    correlations = new_products(NULL, correlations, seq_len(genes$n_regulators)),
    tie_correction = zero_tie_correction(n, n_filled), skewness = sqrt(n / n_filled - 1),
    mean = fitted[1L, ] * basis[[1L]], sd = sqrt(left_over[columns] / (n - 1))
  ))
}

# The standard deviation of normal scores in which all but `n_filled` values tie at the bottom.
zero_tie_correction <- function(n, n_filled) {
  table <- diff(cumulative_normal_scores(n))
  table <- table / stats::sd(table)
  at <- n - n_filled + 1
  lost <- c(0, cumsum(table^2) - cumsum(table)^2 / seq_len(n))[at]
  sqrt(pmax(1 - lost / (n - 1), 0))
}

# A matrix with a column a gene, whose cross product is the leading part of the genes' correlations
# and never more than they are: a Nystrom approximation, after rounds of subspace iteration.
cell_components <- function(genes, threads, rounds = 2L) {
  scale <- rep(genes$scale, each = n_cell_components)
  times_correlations <- function(vectors) {
    vectors <- vectors * scale
    along <- cross_product(t(genes$fitted), t(vectors), threads)
    whole <- .Call(ffi_cell_power, genes$cells, genes$columns, vectors, engine(threads))
    add_cross_product(whole, -along, genes$fitted, threads) * scale
  }
  # Irregular, and the same in every run.
  vectors <- matrix(sin(seq_along(scale)^2 %% 1e6), n_cell_components)
  for (round in seq_len(rounds)) {
    square <- gram(vectors, of_rows = TRUE, threads)
    start <- half_solve(square, 1e-9 * max(square, 1), vectors, threads)
    vectors <- times_correlations(start)
  }
  inner <- cross_product(t(start), t(vectors), threads)
  half_solve(inner, 1e-4 * max(inner, 1), vectors, threads)
}
