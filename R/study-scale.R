# The one place that tells from the values what scale they are on, where nothing states it.

# A list of:
#   name           one of `scales`; "unknown" values are used as they are
#   base, offset   for counts that came as log(count + offset, base); `base` is 0 for any others
#   may_be_counts  whether they are whole, or logs of whole numbers, with nothing to say why
find_scale <- function(values, stated = "unknown", normalise = "auto") {
  scale <- function(name, whole = NULL, may_be_counts = FALSE) {
    c(list(name = name, may_be_counts = may_be_counts), whole %||% list(base = 0, offset = 0))
  }
  if (stated %in% c("counts", "linear", "ct") && normalise != "counts") {
    return(scale(stated))
  }
  cells <- some_cells(values)
  whole <- find_whole_numbers(cells)
  if (normalise == "counts") {
    return(scale(counts_or_shares(cells, whole), whole))
  }
  if (!is.null(whole) && are_counted(values, whole)) {
    return(scale("counts", whole))
  }
  if (stated != "unknown") {
    return(scale(stated))
  }
  is_linear <- any(identical(whole$base, 0), are_amounts(cells), are_shares(values, cells))
  scale(if (is_linear) "linear" else "unknown", may_be_counts = !is.null(whole))
}

# What the user calls counts. Estimated ones are not whole, and small fractions take no whole prior.
counts_or_shares <- function(cells, whole) {
  if (is.null(whole) && isTRUE(mean(cells < 0) > 0.01)) {
    abort(c(
      "{.code normalise = \"counts\"} needs counts, but {.arg x} has negative values.",
      i = "For values on a log scale, use {.code normalise = \"median\"}."
    ))
  }
  if (!is.null(whole) || max(cells, 0) > 10 || all(cells == round(cells))) "counts" else "linear"
}

# Whether the values themselves are amounts, of which ratios can be taken.
is_linear_scale <- function(scale) {
  scale$name %in% c("counts", "linear") && scale$base == 0
}

# The `base` and `offset` of whole numbers or their logs, or NULL. A stray value does not change the
# kind. Genotypes and scores are whole too, but never large.
find_whole_numbers <- function(cells) {
  given <- cells[cells != 0]
  are_whole <- length(given) > 0L && mean(given > 0 & given == round(given)) >= 0.99
  if (!are_whole) {
    return(find_logged_counts(cells))
  }
  if (max(cells) > if (mean(cells == 0) > 1 / 3) 2 else 10) list(base = 0, offset = 0)
}

# Each value is turned back, and must come out whole to within its own rounding.
find_logged_counts <- function(cells) {
  logs <- utils::head(unique(cells[cells < 40]), 300L)
  rounding <- rep(1e-6, length(logs))
  for (digits in 5:0) rounding[logs == round(logs, digits)] <- 0.51 * 10^-digits
  for (base in c(2, exp(1), 10)) {
    amounts <- base^logs
    allowed <- amounts * log(base) * rounding
    telling <- allowed < 0.2
    for (offset in c(1, 0.5, 0, 2, 0.25, 0.1)) {
      counts <- amounts - offset
      whole <- abs(counts - round(counts)) <= allowed & counts > -0.5
      by_chance <- sum(log10(2 * allowed[telling & whole & counts > 0.5]))
      if (by_chance < -8 && mean(whole[telling]) >= 0.98) {
        return(list(base = base, offset = offset))
      }
    }
  }
}

# Counting adds its mean to a number's variance, which rounding does not. So the squared coefficient
# of variation is one over the mean, or rises by about that much as the mean falls.
are_counted <- function(values, whole) {
  if (ncol(values) < fewest_level_features || ncol(values) >= fewest_raw_features) {
    return(ncol(values) >= fewest_raw_features)
  }
  rows <- spread_over(seq_len(nrow(values)), n_judged_rows)
  counts <- amounts_of(as.matrix(values[rows, , drop = FALSE]), whole)
  # The largest features must not make the depth, which would lower their own variation.
  depth <- colMeans(t(counts) / (colMeans(counts, na.rm = TRUE) + 5), na.rm = TRUE)
  factors <- mean(depth[which(depth > 0)]) / depth[which(depth > 0)]
  moments <- summarise_columns(counts[which(depth > 0), , drop = FALSE] * factors, NULL)
  seen <- moments$mean > 0
  variation <- (moments$sd / moments$mean)[seen]^2
  counting <- mean(factors) / moments$mean[seen]
  if (sum(seen) < fewest_level_features) {
    return(FALSE)
  }
  ratio <- stats::quantile(variation / counting, c(0.25, 0.75), names = FALSE)
  slope <- stats::cov(variation, counting) / stats::var(counting)
  z <- suppressWarnings(stats::cor(variation, counting, method = "spearman")) * sqrt(sum(seen) - 1)
  isTRUE(ratio[[1L]] > 0.6 && (ratio[[2L]] < 1.5 || z > 2.5 && slope > 0.3 && slope < 10))
}

# Intensities and abundances lie above zero, and are too large or too skewed to be logs.
are_amounts <- function(cells) {
  sizes <- stats::quantile(cells[cells > 0], c(0.5, 0.9, 0.99), names = FALSE)
  lowest <- stats::quantile(cells, 0.01, names = FALSE)
  is_large <- sizes[[2L]] > largest_log && sizes[[3L]] > -10 * lowest
  isTRUE(is_large || lowest >= 0 && sizes[[3L]] > 8 * sizes[[1L]])
}

# Fractions or percentages of each sample's whole, or some columns of those.
are_shares <- function(values, cells) {
  if (is_sparse(values) || any(cells < 0)) {
    return(FALSE)
  }
  totals <- rowSums(utils::head(values, 20L), na.rm = TRUE)
  all(abs(totals - 1) < 0.02) || all(abs(totals - 100) < 2) ||
    mean(cells == 0) > 0.1 && all(totals < 1) && !all(cells %in% 0:1)
}

# How values of this scale become logs: the `base` and `offset` of the scale, and the `prior` that
# is added to an amount first, which is 0 for values that are used as they are.
logging_of <- function(scale, values, rows = seq_len(nrow(values))) {
  prior <- switch(scale$name,
    counts = 1,
    linear = smallest_amount(some_cells(take_some_rows(values, rows))),
    0
  )
  c(scale[c("base", "offset")], prior = prior)
}

# About the least that can be told from nothing. A power of two is no sample's own value, and is
# the same with or without any one of them.
smallest_amount <- function(cells) {
  noise <- if (mean(cells < 0) > 0.01) stats::median(-cells[cells < 0]) else 0
  low <- stats::quantile(cells[cells > 0], if (mean(cells == 0) > 0.01) 0.05 else 0.001)
  2^floor(log2(max(noise, low, 1e-300, na.rm = TRUE)))
}

# The counts behind values that may have come logged.
amounts_of <- function(values, step) {
  if (step$base == 0) {
    return(values)
  }
  unlog <- function(logs) round(step$base^logs - step$offset)
  if (!is_sparse(values)) {
    return(unlog(values))
  }
  values@x <- unlog(values@x)
  values
}

# log2(amount / 2^level + prior), for the amounts behind `columns` of the values.
log_amounts <- function(values, columns, step, level, prior = step$prior) {
  .Call(ffi_log_amounts, values, columns, 2^-level, prior, step$base, step$offset)
}

# With this part of a count added, the middle logs centre on the log of the mean at any depth.
reference_logs <- function(references, step) {
  references <- as.matrix(references)
  if (step$prior == 0) {
    return(references)
  }
  level <- numeric(nrow(references))
  log_amounts(references, seq_len(ncol(references)), step, level, step$prior * reference_offset)
}

# The logs of some features, as a dense matrix. Of sparse values, those that are seen most often.
some_logs <- function(values, logging, n = n_judged_features, rows = seq_len(nrow(values))) {
  columns <- if (is_sparse(values)) {
    sort(utils::head(order(-diff(values@p)), n))
  } else {
    spread_over(seq_len(ncol(values)), n)
  }
  reference_logs(values[rows, columns, drop = FALSE], logging)
}

gap_codes <- c(-999, -9999, -99999)

# Numbers such as -999 or 9999 stand for gaps if they lie far from the other values in most of the
# columns that hold them. One alone must be far from those of the whole table.
find_gap_codes <- function(values, shapes) {
  is_code <- function(code) {
    holds <- shapes$least == code | shapes$most == code
    own <- values[, holds, drop = FALSE]
    if (sum(own == code, na.rm = TRUE) < 3L) own <- matrix(values)
    others <- column_limits(replace(own, own %in% codes, NA))
    isTRUE(mean(abs(code) > 3 * if (code > 0) others$high else -others$low) > 0.5) &&
      any(is.finite(others$low))
  }
  codes <- intersect(c(-99, 99, gap_codes, -gap_codes), c(shapes$least, shapes$most))
  Filter(is_code, codes)
}
