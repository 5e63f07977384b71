# Columns that stand among the samples but are something else: a length, a score, a row's total.

# A column is unlike the others if it lies outside their range; or if their rank correlation is over
# `agreement`, and its own is under that share of theirs, by `z` standard errors. Under `few`
# columns that are headed by words must agree to be samples.
unlike_limits <- list(agreement = 0.6, z = 3.5, few = 8L)

# The headings of the columns to set aside. One that is named like its fellows is an unusual sample,
# so it stays, with a note. `used` are known to be samples. It takes `fewest` columns to judge.
find_unlike_columns <- function(columns, used, fewest = 2L) {
  columns <- columns[kinds_of(columns) != "other"]
  if (length(columns) < fewest || length(columns[[1L]]) < 10L) {
    return(NULL)
  }
  shape <- match(name_shape(names(columns)), name_shape(names(columns)))
  share <- tabulate(shape)[shape] / length(shape)
  from_edge <- pmin(seq_along(shape), rev(seq_along(shape)))
  chosen <- sort(utils::head(order(share > 0.25, from_edge), 200L))
  rows <- spread_over(seq_along(columns[[1L]]), 300L)
  values <- vapply(columns[chosen], function(column) as.double(column[rows]), as.double(rows))
  values[!is.finite(values)] <- NA
  is_apart <- is_outside(values)
  found <- rank_agreement(values)
  is_word <- names_word(colnames(values)) & run_name(colnames(values)) == colnames(values)
  are_numbered_alike <- max(share) >= 0.75 && mean(is_word) < 0.5
  if (!are_numbered_alike && is_report(values, is_apart, found$agree, mean(is_word) >= 0.5)) {
    return(unlisted_columns(names(columns), used))
  }
  is_blank <- vapply(columns[chosen], function(x) is.na(x[[1L]]) && all(is.na(x)), TRUE)
  is_summary <- is_row_summary(values)
  is_other <- is_summary | is_blank | is_apart
  unlike <- (is_other | found$disagrees) & !colnames(values) %in% used & ncol(values) >= 4L
  # Annotation stands at the sides of the samples, under a heading unlike theirs.
  at_side <- cumprod(unlike) | rev(cumprod(rev(unlike)))
  aside <- unlike & (is_summary | share[chosen] <= 0.25 & (is_word | at_side) | is_word & is_other)
  what <- "Unlike the other samples (name any that is none in `annotation`)"
  signal_notes(note_samples(what, colnames(values)[unlike & !aside]))
  colnames(values)[aside]
}

# In a table of many kinds of number, nothing but the user or the sheet can say which are samples.
unlisted_columns <- function(titles, used) {
  if (!any(titles %in% used)) {
    abort(c(
      "The numeric columns are too few or too unlike each other to be taken for samples:
       {quote_some(titles)}.",
      i = "Name the samples in {.arg measurements}, or give their sheet as {.arg samples}.",
      i = "If one column names each row's sample, set {.arg sample_column}, {.arg feature_column}
           and {.arg value_column}."
    ))
  }
  setdiff(titles, used)
}

# A program's report has charges, scores, times and errors side by side. Samples may differ in depth
# or barely agree, but they are all whole or not, signed or not, and bounded by one or not.
is_report <- function(values, is_apart, agree, are_words) {
  has <- function(cells) colSums(cells, na.rm = TRUE) > 0
  type <- paste(has(values %% 1 != 0), has(values < 0), has(abs(values) > 1))[has(values != 0)]
  signs <- c(max(table(type), 0) < 0.75 * length(type), !agree)
  is_few <- are_words && ncol(values) < unlike_limits$few
  (is_few || ncol(values) >= 4L) && (mean(is_apart) > 0.25 || sum(signs) + is_few >= 2L)
}

# Most of a column lies outside the usual range.
is_outside <- function(values) {
  usual <- function(x) stats::median(x, na.rm = TRUE)
  ends <- apply(values, 2L, stats::quantile, c(0, 0.1, 0.9, 1), na.rm = TRUE, names = FALSE)
  (ends[3L, ] < usual(ends[1L, ]) | ends[2L, ] > usual(ends[4L, ])) %in% TRUE
}

# Whether the columns `agree` on which features are high, and whether each one `disagrees`.
rank_agreement <- function(values) {
  ranks <- apply(values, 2L, function(x) rank(x, na.last = "keep") / sum(!is.na(x)))
  others <- (rowSums(ranks, na.rm = TRUE) - ranks) / (rowSums(!is.na(ranks)) - 1)
  correlate <- function(j) stats::cor(ranks[, j], others[, j], use = "pairwise.complete.obs")
  r <- pmin(suppressWarnings(vapply(seq_len(ncol(ranks)), correlate, 1)), 0.999)
  usual <- if (length(r) < 4L) min(r) else stats::median(r, na.rm = TRUE)
  z <- (atanh(usual) - atanh(r)) * sqrt(pmax(colSums(!is.na(others)) - 3, 0))
  agree <- isTRUE(usual > unlike_limits$agreement)
  is_low <- r < usual * unlike_limits$agreement & z > unlike_limits$z
  list(agree = agree, disagrees = agree & is_low %in% TRUE)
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
