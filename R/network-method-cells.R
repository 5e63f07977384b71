# Many samples of mostly zeros, such as single cells. They are never centred, which would fill the
# zeros: all that a network needs are sums over blocks of cells, from which the covariates are then
# taken out.

# By the data's shape and not their storage, so that dense, sparse and on-disk copies give one
# network.
suits_cells <- function(values, n_regulators) {
  is_in_blocks(values) || fits_cells(dim(values), n_regulators) && is_mostly_zero(values)
}

fits_cells <- function(shape, n_regulators) {
  # A few genes are better served whole, as long as they can be held so.
  fewest_genes <- n_cell_components * if (prod(shape) > max_held_values) 2L else 10L
  shape[[1L]] >= min_cells && shape[[2L]] >= fewest_genes &&
    as.double(n_regulators) * shape[[2L]] <= max_cell_pairs
}

# An orthonormal basis of the `design`, and of a mean and a slope on depth for each of the `strata`.
# It is sparse: a cell's `weights` are on its own stratum's terms, and then on the shared ones.
cell_basis <- function(design, strata, n) {
  strata <- if (is.null(strata)) rep(1L, n) else match(strata, unique(strata))
  n_strata <- max(strata)
  totals <- function(x) rowsum(x, strata)[strata, , drop = FALSE]
  own <- cbind(1 / sqrt(tabulate(strata))[strata])
  without_own <- function(x) {
    for (k in seq_len(ncol(own))) x <- x - own[, k] * totals(own[, k] * x)
    x
  }
  if ("depth" %in% colnames(design)) {
    depth <- without_own(design[, "depth", drop = FALSE])
    size <- totals(depth^2)
    own <- cbind(own, ifelse(size > 1e-12, depth / sqrt(size), 0))
  }
  shared <- if (!is.null(design)) {
    left <- without_own(design)
    decomposition <- qr(left[, colSums(left^2) > 1e-12 * colSums(design^2), drop = FALSE])
    qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
  }
  weights <- t(unname(cbind(own, shared)))
  n_shared <- nrow(weights) - ncol(own)
  list(
    strata = strata, weights = weights, n_strata = n_strata, n_own = ncol(own),
    n_terms = n_strata * ncol(own) + n_shared, rank = round(sum(weights^2))
  )
}

# The term of each of the weights of the cells `at`.
basis_terms <- function(basis, at) {
  own <- outer(basis$n_strata * (seq_len(basis$n_own) - 1L), basis$strata[at], `+`)
  shared <- basis$n_strata * basis$n_own + seq_len(nrow(basis$weights) - basis$n_own)
  rbind(own, matrix(shared, length(shared), length(at)))
}

# One pass over the cells, for the genes in `columns`, of which the first `n_first` lead the pairs:
#   fitted          each gene's coefficients on the basis
#   scale           what brings the rest to length 1, or 0 for a gene that does not vary
#   correlations    the products of those levels, the first genes by all
#   n_filled        the number of cells in which a gene is in effect seen
#   inflation       see unequal_spread()
#   powered         `vectors` times the products of the unscaled levels, if any are given
cell_moments <- function(cells, columns, n_first, basis, run, vectors = NULL) {
  check_group_sums(basis$n_terms + basis$n_strata, length(columns))
  data <- list(columns = columns, n_first = n_first, basis = basis, vectors = vectors)
  sums <- run_blocks("Multiplying genes", cells, data, moments_shard, run)
  fitted <- sums$fitted
  squares <- colSums(sums$squares)
  left_over <- squares - colSums(fitted^2)
  scale <- ifelse(left_over > 1e-9 * squares, 1 / sqrt(abs(left_over)), 0)
  first <- seq_len(n_first)
  scaled <- fitted * by_column(scale, fitted)
  for (k in seq_len(basis$n_own)) {
    own <- (k - 1L) * basis$n_strata + seq_len(basis$n_strata)
    sums$squares <- sums$squares - fitted[own, , drop = FALSE]^2
  }
  list(
    fitted = fitted, scale = scale,
    correlations = if (n_first > 0L) {
      scale[first] *
        add_cross_product(sums$products, -fitted[, first, drop = FALSE], scaled, run$threads, scale)
    },
    # A gene that a few large values dominate counts as seen in only those few cells.
    n_filled = pmin(pmax(round(squares^2 / c(sums$fourths)), 1, na.rm = TRUE), nrow(cells)),
    inflation = unequal_spread(sums$squares, tabulate(basis$strata)),
    powered = if (!is.null(vectors)) {
      along <- cross_product(t(fitted), t(vectors), run$threads)
      add_cross_product(sums$powered, -along, fitted, run$threads)
    }
  )
}

moments_shard <- function(shard, data, threads, ...) {
  basis <- data$basis
  columns <- data$columns
  products <- matrix(0, data$n_first, length(columns))
  found <- sum_blocks(shard, function(at) {
    block <- prepared_block(data$cells, at, threads)
    sums <- function(...) weighted_sums(block, ..., threads = threads, columns = columns)
    if (data$n_first > 0L) .Call(ffi_add_cell_products, block, columns, products, engine(threads))
    list(
      fitted = sums(basis_terms(basis, at), basis$n_terms, weights = basis$weights[, at]),
      squares = sums(basis$strata[at], basis$n_strata, power = 2L),
      fourths = sums(rep(1L, length(at)), 1L, power = 4L),
      powered = if (!is.null(data$vectors)) {
        .Call(ffi_cell_power, block, columns, data$vectors, engine(threads))
      }
    )
  })
  c(found, list(products = products))
}

# The first round of a subspace iteration for the genes' leading components. It runs on the judged
# cells, so that the second can share the one pass over all. The vectors apply to unscaled values.
start_components <- function(cells, columns, design, strata, threads) {
  rows <- judged_rows(nrow(cells))
  some <- new_cell_blocks(prepared_block(cells, rows, threads), cells$per_row)
  basis <- cell_basis(design[rows, , drop = FALSE], strata[rows], length(rows))
  moments <- function(...) cell_moments(some, columns, 0L, basis, run_inside(threads), ...)
  scale <- rep(moments()$scale, each = n_cell_components)
  # Irregular, and the same in every run.
  vectors <- matrix(sin(seq_along(scale)^2 %% 1e6), n_cell_components)
  vectors <- moments(vectors * scale)$powered * scale
  square <- gram(vectors, of_rows = TRUE, threads)
  half_solve(square, 1e-9 * max(square, 1), vectors, threads) * scale
}

# A matrix with a column a gene, whose cross product is the leading part of the genes' correlations
# and never more than they are: a Nystrom approximation, from `start` and what it was `powered` to.
cell_components <- function(start, powered, scale, threads) {
  inner <- cross_product(t(start), t(powered), threads)
  half_solve(inner, 1e-4 * max(inner, 1e-300), powered * rep(scale, each = nrow(start)), threads)
}

# As standardise_genes(), but with `components` in place of `scores` and `levels`. A gene's level is
# its column of `cells`, less the `basis` times its `fitted` coefficients, times its `scale`.
standardise_cells <- function(values, is_regulator, design, strata, run) {
  cells <- if (is_in_blocks(values)) values else new_cell_blocks(values)
  n <- nrow(cells)
  all <- order_genes(TRUE, is_regulator)
  basis <- cell_basis(design, strata, n)
  start <- start_components(cells, all$columns, design, strata, run$threads)
  found <- cell_moments(cells, all$columns, all$n_regulators, basis, run, start)
  components <- cell_components(start, found$powered, found$scale, run$threads)
  kept <- which(found$scale > 0)
  regulators <- kept[kept <= all$n_regulators]
  correlations <- found$correlations %||% matrix(0, 0L, ncol(cells))
  if (length(kept) < ncol(cells)) correlations <- correlations[regulators, kept, drop = FALSE]
  fitted <- found$fitted[, kept, drop = FALSE]
  scale <- found$scale[kept]
  n_filled <- found$n_filled[kept]
  sizes <- tabulate(basis$strata)
  list(
    columns = all$columns[kept], n_regulators = length(regulators), cells = cells, fitted = fitted,
    scale = scale, correlations = new_products(NULL, correlations, seq_along(regulators)),
    components = components[, kept, drop = FALSE], basis = basis, n_terms = basis$rank,
    tie_correction = zero_tie_correction(n, n_filled), skewness = sqrt(n / n_filled - 1),
    inflation = found$inflation[kept], sd = 1 / (scale * sqrt(n - 1)),
    mean = colSums(fitted[seq_along(sizes), , drop = FALSE] * sqrt(sizes)) / n
  )
}

# A cell's depth is the sum of its own counts. Given that, two unrelated genes that make the shares
# a and b of its variance have a correlation near -sqrt(a * b), however many the cells. As in
# unequal_spread(), the square of a pair's z grows by at most the geometric mean of these numbers.
shared_total <- function(mean, sd, n) {
  variance <- (2^(mean - max(mean, 0)) * sd)^2
  1 + n * (variance / sum(variance))^2
}

# The standard deviation of normal scores in which all but `n_filled` values tie at the bottom.
zero_tie_correction <- function(n, n_filled) {
  table <- diff(cumulative_normal_scores(n))
  table <- table / stats::sd(table)
  at <- n - n_filled + 1
  lost <- c(0, cumsum(table^2) - cumsum(table)^2 / seq_len(n))[at]
  sqrt(pmax(1 - lost / (n - 1), 0))
}

# As group_sums(), for cells.
cell_group_sums <- function(genes, groups, run) {
  rows <- which(!is.na(groups))
  n_groups <- max(groups[rows])
  check_group_sums(n_groups, length(genes$columns))
  data <- list(groups = groups[rows], n_groups = n_groups, columns = genes$columns)
  sums <- run_blocks("Summing groups", genes$cells[rows, ], data, level_sums_shard, run)$sums
  terms <- basis_terms(genes$basis, rows)
  along <- Matrix::sparseMatrix(
    rep(groups[rows], each = nrow(terms)), c(terms),
    x = c(genes$basis$weights[, rows]), dims = c(n_groups, genes$basis$n_terms)
  )
  (sums - as.matrix(along %*% genes$fitted)) * rep(genes$scale, each = n_groups)
}

level_sums_shard <- function(shard, data, threads, ...) {
  sum_blocks(shard, function(at) {
    block <- prepared_block(data$cells, at, threads)
    sums <- weighted_sums(block, data$groups[at], data$n_groups, threads, columns = data$columns)
    list(sums = sums)
  })
}
