# Least-squares fits of every feature at once, on which several steps rest.

# Fits each column's measured values on a `design`, without and then with the classes:
#   explained, residual  the sums of squares that the classes add, and that are left
#   df                   the number of terms before the classes, and of theirs
#   measured             the share of each column's values that are
#   without, with        the `products` of each fit with its terms, and the `decomposition` of those
class_fit <- function(values, design, y) {
  n <- nrow(values)
  decomposition <- qr(cbind(rep(1, n), design, class_indicators(y)))
  terms <- seq_len(decomposition$rank)
  n_before <- sum(decomposition$pivot[terms] <= 1L + length(design) / n)
  basis <- qr.Q(decomposition)[, terms, drop = FALSE]
  has_gaps <- any_gaps(values)
  project <- function(basis) {
    if (has_gaps) values <- .Call(ffi_fill_by_fit, values, seq_len(n), NULL, basis, engine())
    project_columns(values, basis[, -1L, drop = FALSE])
  }
  with <- project(basis)
  without <- if (has_gaps) project(basis[, seq_len(n_before), drop = FALSE]) else with
  without$products <- without$products[seq_len(n_before - 1L), , drop = FALSE]
  residual <- function(fit) pmax(fit$squares - colSums(fit$products^2), 0)
  list(
    explained = pmax(residual(without) - residual(with), 0), residual = residual(with),
    df = c(n_before, length(terms) - n_before),
    measured = if (has_gaps) 1 - colMeans(is.na(values)) else rep(1, ncol(values)),
    without = without$products, with = with$products, decomposition = decomposition
  )
}

# Of the centred columns: their `products` with the `terms`, and their sums of `squares`.
project_columns <- function(values, terms) {
  .Call(ffi_project_columns, values, seq_len(nrow(values)), NULL, terms, engine())
}

# The F test of a class_fit(), in which replicates count as one unit.
class_p_values <- function(fit, n_units) {
  df <- n_units * fit$measured - sum(fit$df)
  share <- fit$explained / (fit$explained + fit$residual)
  tested <- which(share > 1e-9 & df >= 1 & fit$df[[2L]] > 0L)
  tail <- stats::pbeta(share[tested], fit$df[[2L]] / 2, df[tested] / 2, lower.tail = FALSE)
  replace(rep(1, length(share)), tested, tail)
}

differs_by_class <- function(fit, n_units, fdr = 0.05) {
  stats::p.adjust(class_p_values(fit, n_units), "BH") <= fdr
}

# The columns whose share is above `most`, but never so many that few would be left.
beyond_share <- function(share, most) {
  n_left <- min(max(length(share) %/% 4L, fewest_left[[1L]]), fewest_left[[2L]])
  unname(which(share > max(most, sort(replace(share, is.na(share), 0))[n_left])))
}
