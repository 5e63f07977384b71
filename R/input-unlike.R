# Columns that stand among the samples but are something else: a length, a score, a row's total.

# The comparison is made on this many rows and columns at most, and needs this many at least.
unlike_sizes <- c(most_rows = 300L, most_columns = 200L, fewest_rows = 10L, fewest_columns = 4L)

# A column is unlike the others if its values differ in size by `fold`, more than the depth of real
# samples does; or if their rank correlation is over `agreement`, and its own is under that share of
# theirs, by `z` standard errors.
# Where the columns neither agree nor hold one kind of number, `mixed_fold` is enough.
unlike_limits <- c(fold = 30, agreement = 0.6, z = 3.5, mixed_fold = 5)

# The headings of the columns to set aside. One that is named like its fellows may be a failed or an
# unusual sample, so it stays, with a note. `used` are known to be samples.
find_unlike_columns <- function(columns, used) {
  columns <- columns[kinds_of(columns) != "other"]
  n <- length(columns[1L][[1L]])
  if (length(columns) < unlike_sizes[["fewest_columns"]] || n < unlike_sizes[["fewest_rows"]]) {
    return(NULL)
  }
  shape <- match(name_shape(names(columns)), name_shape(names(columns)))
  share <- tabulate(shape)[shape] / length(shape)
  from_edge <- pmin(seq_along(shape), rev(seq_along(shape)))
  chosen <- sort(utils::head(order(share > 0.25, from_edge), unlike_sizes[["most_columns"]]))
  rows <- spread_over(seq_len(n), unlike_sizes[["most_rows"]])
  values <- vapply(columns[chosen], function(column) as.double(column[rows]), as.double(rows))
  values[!is.finite(values)] <- NA

  gap <- size_gap(values)
  is_far <- (gap > log(unlike_limits[["fold"]])) %in% TRUE
  agreement <- rank_agreement(values)
  if (max(share) < 0.75 && mean(is_far) > 0.25 || is_mixed(values, gap, agreement$usual)) {
    return(unlisted_columns(names(columns), used))
  }
  is_summary <- is_row_summary(values)
  is_blank <- colSums(!is.na(values)) == 0L
  is_blank[is_blank] <- vapply(columns[chosen][is_blank], function(x) all(is.na(x)), TRUE)
  unlike <- (is_summary | is_blank | is_far | is_outside(values) | has_other_order(agreement)) &
    !colnames(values) %in% used
  is_word <- !grepl("[0-9]", colnames(values), useBytes = TRUE) & length(shape) <= 100L
  aside <- unlike & (is_summary | share[chosen] <= 0.25 | is_word)
  # Most columns cannot be unlike the rest.
  if (mean(aside & !is_blank) > 0.5) {
    return(unlisted_columns(names(columns), used))
  }
  signal_notes(note_samples(
    "Unlike the other samples (name any that is none in `annotation`)",
    colnames(values)[unlike & !aside]
  ))
  colnames(values)[aside]
}

# In a table of many kinds of number, nothing but the user or the sheet can say which are samples.
unlisted_columns <- function(titles, used) {
  if (!any(titles %in% used)) {
    abort(c(
      "The numeric columns are too unlike each other to be all samples: {quote_some(titles)}.",
      i = "Name the samples in {.arg measurements}, or give their sheet as {.arg samples}.",
      i = "If one column names each row's sample, set {.arg sample_column}, {.arg feature_column}
           and {.arg value_column}."
    ))
  }
  setdiff(titles, used)
}

# A program's report has charges, scores, times and errors side by side. Samples may differ in depth
# or barely agree, but they are all whole or not, signed or not, and bounded by one or not.
is_mixed <- function(values, gap, agreement) {
  has <- function(cells) colSums(cells, na.rm = TRUE) > 0
  type <- paste(has(values %% 1 != 0), has(values < 0), has(abs(values) > 1))[!is.na(gap)]
  !isTRUE(agreement > unlike_limits[["agreement"]]) && max(table(type), 0) < 0.75 * length(type) &&
    mean(gap > log(unlike_limits[["mixed_fold"]]), na.rm = TRUE) > 0.25
}

# How far each column's typical size is from that of the others, as a log.
size_gap <- function(values) {
  size <- log(apply(replace(abs(values), values == 0, NA), 2L, stats::median, na.rm = TRUE))
  abs(size - stats::median(size, na.rm = TRUE))
}

# The sum or the mean of all the other columns.
is_row_summary <- function(values) {
  others <- rowSums(values, na.rm = TRUE) - values
  n_others <- rowSums(!is.na(values)) - 1
  # The bound allows for rounding, and is far below the difference between two replicates.
  bound <- stats::median(abs(values - others / n_others), na.rm = TRUE) / 20
  equals <- function(summary) colMeans(abs(values - summary) < bound, na.rm = TRUE) > 0.95
  (equals(others) | equals(others / n_others)) %in% TRUE
}

# Most of a column lies outside the usual range.
is_outside <- function(values) {
  usual <- function(x) stats::median(x, na.rm = TRUE)
  ends <- apply(values, 2L, stats::quantile, c(0, 0.1, 0.9, 1), na.rm = TRUE, names = FALSE)
  outside <- ends[3L, ] < usual(ends[1L, ]) | ends[2L, ] > usual(ends[4L, ])
  outside %in% TRUE
}

# Each column's correlation `r` with the others' mean rank, on `n` rows, and the `usual` one.
rank_agreement <- function(values) {
  ranks <- apply(values, 2L, function(x) rank(x, na.last = "keep") / sum(!is.na(x)))
  others <- (rowSums(ranks, na.rm = TRUE) - ranks) / (rowSums(!is.na(ranks)) - 1)
  n <- colSums(!is.na(others))
  centre <- function(x) x - rep(colMeans(x, na.rm = TRUE), each = nrow(x))
  a <- centre(replace(ranks, is.na(others), NA))
  b <- centre(others)
  r <- colSums(a * b, na.rm = TRUE) / sqrt(colSums(a^2, na.rm = TRUE) * colSums(b^2, na.rm = TRUE))
  list(r = r, n = n, usual = stats::median(r, na.rm = TRUE))
}

# The samples agree on which features are high, and this column does not.
has_other_order <- function(agreement) {
  fisher <- function(r) atanh(pmax(pmin(r, 0.999), -0.999))
  z <- (fisher(agreement$usual) - fisher(agreement$r)) * sqrt(pmax(agreement$n - 3, 0))
  least <- unlike_limits[["agreement"]]
  (agreement$usual > least & agreement$r < agreement$usual * least & z > unlike_limits[["z"]]) %in%
    TRUE
}
