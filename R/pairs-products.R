# A matrix of regulators by genes is held as `products`: t(left[, rows]) %*% right, so that it need
# never be formed. Where `left` is NULL, `right` is the matrix itself. Its rows and columns may be
# multiplied by `row_weights` and `column_weights`.

new_products <- function(left, right, rows) {
  list(
    left = left, right = right, rows = rows, row_weights = rep(1, length(rows)),
    column_weights = rep(1, ncol(right))
  )
}

product_values <- function(products, first, second, threads) {
  values <- if (is.null(products$left)) {
    products$right[edge_key(first, second, nrow(products$right))]
  } else {
    .Call(
      ffi_pair_products, products$left, products$right, products$rows[first], second,
      engine(threads)
    )
  }
  values * products$row_weights[first] * products$column_weights[second]
}

add_products <- function(one, other, gains, threads) {
  one$row_weights <- one$row_weights * gains[[1L]]
  other$row_weights <- other$row_weights * gains[[2L]]
  weigh <- function(x, weights) x * rep(weights, each = nrow(x))
  left <- function(p) weigh(p$left[, p$rows, drop = FALSE], p$row_weights)
  right <- function(p) weigh(p$right, p$column_weights)
  rows <- seq_along(one$rows)
  if (is.null(one$left)) {
    total <- add_cross_product(right(one) * one$row_weights, left(other), right(other), threads)
    return(new_products(NULL, total, rows))
  }
  new_products(rbind(left(one), left(other)), rbind(right(one), right(other)), rows)
}

# Factors in single precision, as the scans read them. A formed matrix is too large to copy.
pack_products <- function(products) {
  if (is.null(products$left)) {
    return(products[c("left", "right", "row_weights", "column_weights")])
  }
  genes <- seq_len(ncol(products$right))
  list(
    left = .Call(ffi_pack_columns, products$left, products$rows, products$row_weights),
    right = .Call(ffi_pack_columns, products$right, genes, products$column_weights)
  )
}

product_scan <- function(products, n_passes = 1) {
  depth <- if (is.null(products$left)) 0 else nrow(products$left)
  pair_scan(ncol(products$right), length(products$rows), n_passes * (depth + 50), by = "column")
}

# The row in which each column meets itself.
own_rows <- function(products) {
  match(seq_len(ncol(products$right)), products$rows, nomatch = length(products$rows) + 1L)
}

# The sum of squares of each of the `columns`, and each of the `rows`' sum of its shares of them.
product_squares <- function(name, products, run) {
  data <- list(factors = pack_products(products), own_rows = own_rows(products))
  merge <- function(so_far, result) {
    list(columns = c(so_far$columns, result$columns), rows = add_results(so_far$rows, result$rows))
  }
  scan_pairs(name, product_scan(products), data, squares_shard, run, merge)
}

squares_shard <- function(shard, data, threads, so_far) {
  .Call(ffi_scan_squares, data$factors, data$own_rows, data$scan$n_first, shard, engine(threads))
}

# Each column's `n_slots` strongest `rows` (NA where there are too few) and their `values`, as
# matrices, and the `limit` strongest `pairs` of all. Values below zero count `negative` times.
strongest_products <- function(name, products, n_slots, negative, run, limit = 0) {
  data <- list(
    factors = pack_products(products), own_rows = own_rows(products), n_slots = n_slots,
    negative = negative, n_pairs = limit
  )
  scan <- product_scan(products)
  found <- scan_best_pairs(name, scan, data, strongest_shard, max(limit, 1), run, merge_rest = c)
  dim(found$rows) <- dim(found$values) <- c(n_slots, scan$n_genes)
  found
}

strongest_shard <- function(shard, data, threads, so_far) {
  .Call(
    ffi_scan_strongest, data$factors, data$own_rows, data$scan$n_first, shard, data$negative,
    data$n_slots, data$n_pairs, pair_floor(so_far$pairs, data$limit), engine(threads)
  )
}

# One number for each ordered pair of genes; a double, since it can pass 2^31.
edge_key <- function(from, to, n_genes) {
  from + as.double(n_genes) * (to - 1L)
}

# As edge_key(), but whole where it can be: match() and order() are several times quicker then.
quick_key <- function(from, to, n_genes) {
  key <- edge_key(from, to, n_genes)
  if (n_genes^2 <= .Machine$integer.max) as.integer(key) else key
}

# The row of each edge among the `first` and `second` genes of `edges`, or NA.
match_edges <- function(first, second, edges, n_genes) {
  match(quick_key(first, second, n_genes), quick_key(edges$first, edges$second, n_genes))
}

# These stand in for base R's, which are slow without a fast BLAS and vary in their last bits.

gram <- function(x, of_rows, threads) {
  .Call(ffi_gram, x, of_rows, engine(threads))
}

# A matrix whose cross product is t(x) %*% solve(square + ridge * I) %*% x.
half_solve <- function(square, ridge, x, threads) {
  .Call(ffi_half_solve, square + diag(ridge, nrow(square)), x, engine(threads))
}

# `start`, with its columns times `own`, plus crossprod(a, b).
add_cross_product <- function(start, a, b, threads, own = rep(1, ncol(b))) {
  .Call(ffi_mix_columns, start, own, t(a), row(b), b, engine(threads))
}

cross_product <- function(a, b, threads) {
  add_cross_product(matrix(0, ncol(a), ncol(b)), a, b, threads)
}
