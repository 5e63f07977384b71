# Small operations on a matrix of samples by features, which every layer needs.

row_numbers <- function(rows, values) {
  all_rows <- seq_len(nrow(values))
  if (is.null(rows)) all_rows else all_rows[rows]
}

column_numbers <- function(values, features) {
  given <- colnames(values)
  if (identical(given, features)) seq_along(features) else match(features, given)
}

take_columns <- function(values, features) {
  if (identical(colnames(values), features)) values else values[, features, drop = FALSE]
}

# A fold may have dropped a marker that its samples mostly lack.
columns_named <- function(values, markers) {
  if (length(markers) == 0L) {
    return(integer())
  }
  columns <- match(markers, colnames(values))
  columns[!is.na(columns)]
}

spread_over <- function(items, n) {
  if (length(items) <= n) items else items[round(seq.int(1, length(items), length.out = n))]
}

# Enough of the measured values to tell their kind. The golden ratio spreads them over the rows and
# columns of any shape.
some_cells <- function(values, n = 20000L) {
  spread <- function(size, n) {
    if (size <= n) seq_len(size) else floor((seq_len(n) * 0.6180339887498949) %% 1 * size) + 1
  }
  if (is_on_disk(values)) values <- judged_values(values)
  cells <- if (is_sparse(values)) {
    stored <- values@x[spread(length(values@x), n / 4)]
    zeros_each <- min(prod(dim(values)) / max(length(values@x), 1) - 1, 19)
    c(stored, numeric(max(length(stored), 1) * zeros_each))
  } else {
    values[spread(length(values), n)]
  }
  cells[is.finite(cells)]
}

margins <- function(values) {
  if (is_sparse(values)) {
    return(.Call(ffi_stored_margins, values@x, values@i, values@p, nrow(values)))
  }
  sums <- list(rows = rowSums(values, na.rm = TRUE), columns = colSums(values, na.rm = TRUE))
  lapply(sums, unname)
}

# The fields of rn_column_summaries, with `sizes` (samples a class) and `n_missing` (a feature).
summarise_columns <- function(values, y, rows = seq_len(nrow(values)), columns = NULL) {
  classes <- if (is.null(y)) rep(1L, length(rows)) else first_seen_codes(unclass(y)[rows])
  by_class <- if (is.null(y)) seq_along(rows) else order(classes)
  sizes <- tabulate(classes)
  summary <- .Call(
    ffi_summarise_columns, values, rows[by_class], columns, classes[by_class], length(sizes)
  )
  dim(summary$observed) <- c(length(sizes), length(summary$mean))
  c(summary, list(sizes = sizes, n_missing = length(rows) - colSums(summary$observed)))
}

is_mostly_missing <- function(summary) {
  colSums(summary$observed >= summary$sizes / 2) == 0
}

# `features` of the values, with `fill` for their gaps, less `design %*% effect`.
prepare_columns <- function(values, features, fill, design = NULL, effect = NULL) {
  columns <- column_numbers(values, features)
  rows <- seq_len(nrow(values))
  prepared <- .Call(ffi_prepare_columns, values, rows, columns, fill, design, effect)
  dimnames(prepared) <- list(rownames(values), features)
  prepared
}

centre_columns <- function(design, centre = colMeans(design)) {
  design - by_column(centre, design)
}

# One number for each column, down its rows. This is three times as fast as rep(each = ).
by_column <- function(numbers, values) {
  rep.int(numbers, rep.int(nrow(values), length(numbers)))
}

unit_columns <- function(x) {
  x * by_column(1 / sqrt(pmax(colSums(x^2), 1e-20)), x)
}

# Each column's least (`low`) and greatest (`high`) value; Inf and -Inf for a column with none.
column_limits <- function(values, rows = seq_len(nrow(values)), columns = NULL) {
  .Call(ffi_column_limits, values, rows, columns)
}

# The fields of rn_column_shape.
column_shapes <- function(values, threads = 1L) {
  .Call(ffi_column_shapes, values, engine(threads))
}

# As anyNA(), in a third of its time.
any_gaps <- function(values) {
  is_plain <- is.matrix(values) && is.double(values)
  if (is_plain) .Call(ffi_any_gaps, values, engine()) else anyNA(values)
}

min_max <- function(values, limits = column_limits(values)) {
  span <- limits$high - limits$low
  span[span == 0] <- 1
  (values - rep(limits$low, each = nrow(values))) / rep(span, each = nrow(values))
}

# For the published rules, which have no test and cannot take a gap.
fill_with_means <- function(values) {
  gaps <- which(is.na(values))
  replace(values, gaps, colMeans(values, na.rm = TRUE)[(gaps - 1L) %/% nrow(values) + 1L])
}

is_mostly_zero <- function(values) {
  half <- prod(dim(values)) / 2
  stored <- if (is_sparse(values)) values@x else values
  length(stored) < half || isTRUE(sum(stored != 0) < half)
}

is_heavily_tied <- function(gene) {
  max(tabulate(match(gene, gene, incomparables = NA))) > max(1, length(gene) / 10)
}

# For each row of doubles, the first column that has its maximum; NA if the row has a gap.
highest_columns <- function(x) {
  .Call(ffi_highest_columns, x)
}

row_minima <- function(x) {
  x[seq_len(nrow(x)) + nrow(x) * (highest_columns(-x) - 1)]
}

frame_rows <- function(frame, rows) {
  frame <- frame[rows, , drop = FALSE]
  rownames(frame) <- NULL
  frame
}

# The `rows` of the values, with any far outlier at its column's fence, for estimating a moment.
within_fences <- function(values, rows = seq_len(nrow(values))) {
  fences <- .Call(ffi_column_fences, values, rows, NULL, engine())
  values <- values[rows, , drop = FALSE]
  for (j in which(is.finite(fences$low))) {
    values[, j] <- pmin(pmax(values[, j], fences$low[[j]]), fences$high[[j]])
  }
  values
}

# The columns that within_fences() would change.
outlying_columns <- function(values, rows) {
  which(is.finite(.Call(ffi_column_fences, values, rows, NULL, engine())$low))
}

# For each column, the share of the rows that repeat its least value.
floor_shares <- function(values) {
  pmax.int(column_shapes(values)$n_least - 1, 0) / nrow(values)
}

class_probabilities <- function(scores) {
  odds <- exp(scores + row_minima(-scores))
  odds / .rowSums(odds, nrow(odds), ncol(odds))
}

# `rows` are distinct and in order, so all of them need no copy.
take_some_rows <- function(values, rows) {
  if (length(rows) < nrow(values)) values[rows, , drop = FALSE] else values
}

# Each gene's normal scores. Ties are broken at random, so that every gene holds the same values
# and one null serves all pairs. Missing values and constant genes stay as they are.
untied_scores <- function(values) {
  rank <- integer(length(values))
  rank[order(col(values), values, stats::runif(length(values)))] <- seq_len(nrow(values))
  limits <- column_limits(values)
  ranked <- !is.na(values) & rep(limits$low < limits$high, each = nrow(values))
  n_known <- rep(colSums(ranked), each = nrow(values))
  values[ranked] <- normal_score(rank[ranked], n_known[ranked])
  values
}

normal_score <- function(rank, n) {
  stats::qnorm((rank - 0.5) / n)
}

measured_means <- function(values, group) {
  if (is_sparse(values)) {
    return(Matrix::sparseMatrix(group, seq_along(group), x = 1 / tabulate(group)[group]) %*% values)
  }
  if (!anyNA(values)) {
    return(subject_means(values, group))
  }
  means <- rowsum(values, group, na.rm = TRUE) / rowsum(1 - is.na(values), group)
  replace(means, is.na(means), NA)
}
