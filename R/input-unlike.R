# Columns that stand among the samples but are something else: a length, a score, a row's total.

# The comparison is made on this many rows and columns at most, and needs this many at least.
unlike_sizes <- c(most_rows = 300L, most_columns = 200L, fewest_rows = 10L, fewest_columns = 4L)

# A column is unlike the others if its values differ in size by `fold`, more than the depth of real
# samples does; or if their rank correlation is over `agreement`, and its own is under that share of
# theirs, by `z` standard errors.
unlike_limits <- c(fold = 30, agreement = 0.6, z = 3.5)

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
  rows <- evenly_spaced(n, unlike_sizes[["most_rows"]])
  values <- vapply(columns[chosen], function(column) as.double(column[rows]), as.double(rows))
  values[!is.finite(values)] <- NA

  is_summary <- is_row_summary(values)
  is_blank <- colSums(!is.na(values)) == 0L
  is_blank[is_blank] <- vapply(columns[chosen][is_blank], function(x) all(is.na(x)), TRUE)
  unlike <- (is_summary | is_blank | has_other_level(values) | has_other_order(values)) &
    !colnames(values) %in% used
  is_word <- !grepl("[0-9]", colnames(values), useBytes = TRUE) & length(shape) <= 100L
  aside <- unlike & (is_summary | share[chosen] <= 0.25 | is_word)
  signal_notes(note_samples(
    "Unlike the other samples (name any that is none in `annotation`)",
    colnames(values)[unlike & !aside]
  ))
  colnames(values)[aside]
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

# Most of a column lies outside the usual range, or its values are of quite another size.
has_other_level <- function(values) {
  quantiles <- function(x, at) apply(x, 2L, stats::quantile, at, na.rm = TRUE, names = FALSE)
  usual <- function(x) stats::median(x, na.rm = TRUE)
  ends <- quantiles(values, c(0, 0.1, 0.9, 1))
  outside <- ends[3L, ] < usual(ends[1L, ]) | ends[2L, ] > usual(ends[4L, ])
  size <- log(quantiles(replace(abs(values), values == 0, NA), 0.5))
  far <- abs(size - usual(size)) > max(
    log(unlike_limits[["fold"]]), 5 * stats::mad(size, na.rm = TRUE)
  )
  (outside | far) %in% TRUE
}

# The samples agree on which features are high, and this column does not.
has_other_order <- function(values) {
  ranks <- apply(values, 2L, function(x) rank(x, na.last = "keep") / sum(!is.na(x)))
  others <- (rowSums(ranks, na.rm = TRUE) - ranks) / (rowSums(!is.na(ranks)) - 1)
  n <- colSums(!is.na(others))
  centre <- function(x) x - rep(colMeans(x, na.rm = TRUE), each = nrow(x))
  a <- centre(replace(ranks, is.na(others), NA))
  b <- centre(others)
  r <- colSums(a * b, na.rm = TRUE) / sqrt(colSums(a^2, na.rm = TRUE) * colSums(b^2, na.rm = TRUE))
  usual <- stats::median(r, na.rm = TRUE)
  fisher <- function(r) atanh(pmax(pmin(r, 0.999), -0.999))
  z <- (fisher(usual) - fisher(r)) * sqrt(pmax(n - 3, 0))
  (usual > unlike_limits[["agreement"]] & r < usual * unlike_limits[["agreement"]] &
    z > unlike_limits[["z"]]) %in% TRUE
}

# Words that say what a column measures, as in "S1_count" beside "S1_FPKM".
quantity_words <- paste(
  "raw|norm(ali[sz]ed)?|log2?|counts?|reads|[tcr]pm|[fr]pkm|intensity|abundance|area|height|lfq",
  "ibaq|psms?|peptides|spectral|score|signal|ratio|p.?val(ue)?|detection",
  sep = "|"
)

# Where each sample has several columns, one kind must be chosen by `intensity`. The result has the
# `samples` of that kind, named by their headings, and the headings of the `others`.
choose_kind <- function(titles, options) {
  word <- sprintf("(?i)(?<![a-z])(%s)(?![a-z])", quantity_words)
  tagged <- grepl(word, titles, perl = TRUE, useBytes = TRUE)
  kind <- rep("plain", length(titles))
  found <- regmatches(titles[tagged], gregexpr(word, titles[tagged], perl = TRUE))
  kind[tagged] <- tolower(vapply(found, paste, "", collapse = "_"))
  sample <- titles
  sample[tagged] <- trimws(gsub(word, "", titles[tagged], perl = TRUE), whitespace = "[ ._:()-]")
  # "raw_1" and "norm_1" may well be two samples.
  is_shared <- sample %in% repeated_in(sample) & !grepl("^\\d*$", sample, useBytes = TRUE)
  kinds <- repeated_in(kind[is_shared])
  if (length(kinds) < 2L) {
    if (!is.null(options$intensity)) {
      abort("{.arg intensity} applies only where each sample has several kinds of value.")
    }
    return(NULL)
  }
  if (is.null(options$intensity)) {
    example <- titles[sample == sample[is_shared][[1L]]]
    abort(c(
      "Each sample has several columns, such as {quote_some(example)}.",
      i = "Set {.arg intensity} to one of {quote_some(kinds)}."
    ))
  }
  options$intensity <- tolower(options$intensity)
  chosen <- kind == choose_intensity(kinds, options) & (is_shared | tagged) & nzchar(sample)
  list(samples = stats::setNames(sample[chosen], titles[chosen]), others = titles[!chosen])
}
