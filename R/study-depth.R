# Zeros carry a sample's depth whatever was done to the values, and only counts can be mended for
# it.

# Above this share of zeros, that matters.
depth_shows_in_zeros <- 0.1

# For tests that rank each gene, or that compare conditions.
ask_for_counts <- function(study) {
  is_large <- nrow(study$values) >= 20L && ncol(study$values) >= fewest_level_features
  if (study$scale$name == "counts" || study$normalise == "none" || !is_large) {
    return(invisible())
  }
  rows <- spread_over(seq_len(nrow(study$values)), 5000L)
  columns <- spread_over(seq_len(ncol(study$values)), n_judged_features)
  values <- as.matrix(study$values[rows, columns, drop = FALSE])
  # Among replicates, any gene is a function of any other.
  is_first <- !duplicated(study$subject[rows] %||% rows)
  cause <- if (has_untied_zeros(values[is_first, , drop = FALSE])) {
    "The lowest values look like zeros that residuals or a batch correction have parted."
  } else if (!is.null(study$y) && differs_in_zeros(values, study$y[rows])) {
    "The conditions differ in how many of their values are zero, as they do in depth."
  }
  if (!is.null(cause)) {
    ask(c(
      cause,
      x = "That would pass for wiring, and only the counts can tell the two apart.",
      i = "Give the counts, with any batch in {.arg adjust}; or set {.code normalise = \"none\"} to
           test these values as they are."
    ))
  }
}

# Counts that were scaled keep their zeros, and their ones tie at a value of each sample's own.
differs_in_zeros <- function(values, y) {
  is_zero <- values == column_limits(t(values))$low
  if (!isTRUE(mean(is_zero, na.rm = TRUE) > depth_shows_in_zeros)) {
    return(FALSE)
  }
  seen <- t(replace(values, which(is_zero), NA))
  ones <- column_limits(seen)$low
  mean(floor_shares(seen) > 0) > 0.5 && length(unique(ones)) >= min(length(y) / 2, 20) &&
    differs_in_depth(rowMeans(is_zero, na.rm = TRUE), y, 0.01)
}

# In level, or in spread.
differs_in_depth <- function(depth, y, p_value) {
  distance <- abs(depth - tapply(depth, y, stats::median, na.rm = TRUE)[y])
  differs <- function(x) isTRUE(stats::kruskal.test(x, y)$p.value < p_value)
  differs(depth) || differs(distance)
}

# Former zeros are a function of depth or batch, and so of each other, which high values are not.
has_untied_zeros <- function(values) {
  genes <- spread_over(seq_len(ncol(values) - 1L), 40L)
  # Whole numbers in the order of the values are quick to rank again.
  ranks <- .Call(ffi_column_ranks, values, seq_len(nrow(values)), c(genes, genes + 1L), engine())
  ranks[ranks == 0L] <- NA
  among_low <- function(ranks, share) {
    is_low <- function(gene) count_below(ranks[, gene]) + 1L <= share * nrow(ranks)
    mean(vapply(seq_along(genes), FUN.VALUE = TRUE, function(gene) {
      partner <- gene + length(genes)
      both <- which(is_low(gene) & is_low(partner))
      chatterjee_xi(ranks[both, gene], ranks[both, partner]) > 0.6
    }))
  }
  is_clear <- function(share) {
    found <- among_low(ranks, share)
    found > 0.25 && found > 0.25 + among_low(nrow(ranks) + 1L - ranks, share)
  }
  # The lowest values of a very sparse gene may all be one batch's.
  is_clear(0.4) || is_clear(0.65)
}

# For each of some positive whole numbers, how many are smaller.
count_below <- function(numbers) {
  cumsum(c(0L, tabulate(numbers)))[numbers]
}

# Near 1 if `y` is a function of `x`, and near 0 if it is independent or constant. Both are ranks.
chatterjee_xi <- function(x, y) {
  n <- as.double(length(y))
  if (n < 8L || all(y == y[[1L]])) {
    return(0)
  }
  below <- count_below(y)
  at_most <- below + tabulate(y)[y]
  1 - n * sum(abs(diff(at_most[order(x)]))) / (2 * sum(below * (n - below)))
}
