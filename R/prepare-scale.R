# What kind of numbers a table holds, and so what `normalise` does to them.
# The labels `y` serve only to see whether a level would pass for a class's signal.

normalise_choices <- c("auto", "counts", "median", "ranks", "none")

# The published methods keep their papers' numbers.
normalise_for <- function(normalise, published) {
  normalise <- check_choice(normalise, normalise_choices, name = "normalise")
  if (published && normalise == "auto") "none" else normalise
}

# NULL if the values stay as they are, or:
#   method        "counts", "median" or "ranks"
#   prior         added before the log is taken; 0 if the values are logs already
#   base, offset  counts that came as log(count + offset, base); `base` is 0 for any others
#   whole         whether the values are, or were, whole counts
#   n_references  how many features a new sample's level comes from
#   text          what the user is told
choose_normalisation <- function(values, normalise, unit = NULL, y = NULL) {
  if (normalise == "none") {
    return(NULL)
  }
  cells <- some_cells(values)
  if (normalise == "auto" && are_estimates(values, cells, unit)) normalise <- "counts"
  if (length(cells) == 0L) cells <- 0
  chosen <- switch(normalise,
    auto = automatic_normalisation(values, cells, y),
    counts = count_normalisation(cells) %||% estimated_counts(values, cells),
    median = level_normalisation(cells, is_unlogged(cells) || is_sparse(values)),
    ranks = new_normalisation("ranks", "Values were replaced by their ranks within each sample")
  )
  if (!is.null(chosen) && ncol(values) < 2L) {
    abort("{.code normalise = \"{normalise}\"} compares features, but there is only one.")
  }
  chosen
}

# Counts that a quantifier estimated are not whole. The user may have logged them since.
are_estimates <- function(values, cells, unit) {
  identical(unit, "counts") && ncol(values) >= fewest_count_features && all(cells >= 0) &&
    is_unlogged(cells)
}

# Fractions or percentages of each sample's whole.
are_shares <- function(values, cells) {
  if (is_sparse(values) || any(cells < 0)) {
    return(FALSE)
  }
  totals <- rowSums(utils::head(values, 5L), na.rm = TRUE)
  all(abs(totals - 1) < 0.02) || all(abs(totals - 100) < 2)
}

new_normalisation <- function(method, text, prior = 0, base = 0, offset = 0, whole = FALSE) {
  list(
    method = method, prior = prior, base = base, offset = offset, whole = whole,
    n_references = if (method == "ranks") n_rank_references else n_level_references, text = text
  )
}

automatic_normalisation <- function(values, cells, y) {
  width <- ncol(values)
  counts <- if (width >= fewest_even_counts) count_normalisation(cells)
  if (!is.null(counts)) {
    return(if (width >= fewest_count_features || has_depth(values, counts, y)) counts)
  }
  if (width >= fewest_even_features) {
    chosen <- level_normalisation(cells, is_unlogged(cells) || are_shares(values, cells))
    if (has_loading(values, cells, chosen, y)) chosen
  }
}

has_loading <- function(values, cells, normalisation, y) {
  is_wide <- ncol(values) >= fewest_wide_features
  is_settled <- if (normalisation$prior > 0) is_wide else are_scaled_logs(cells)
  if (is_settled) {
    return(normalisation$prior > 0)
  }
  level <- describe_level(sample_logs(values, normalisation), y)
  passes_for_biology <- level$gain > least_level_gain | level$shared_shift > least_shared_shift
  # A shift parts the values on a floor, so there only an even level goes.
  isTRUE(level$is_even | is_wide & !level$has_floor & passes_for_biology)
}

# Logs that run down to many zeros, as those of CPM do, have been scaled already.
are_scaled_logs <- function(cells) {
  mean(cells == 0) >= 0.1 && min(cells[cells != 0], Inf) < 5
}

# Among few counts, a shift of a whole class may be its signal, so depth must show within classes.
has_depth <- function(values, counts, y) {
  logs <- sample_logs(values, counts)
  if (!is.null(y)) logs <- logs - means_by_class(logs, y)[as.integer(y), , drop = FALSE]
  level <- describe_level(logs, NULL)
  # Counts vary at least as much as counting makes them, and most scores and sizes less.
  moments <- summarise_columns(as.matrix(amounts_of(values, counts)), NULL)
  is_counted <- mean(moments$sd^2 >= moments$mean) >= 0.9
  least_gain <- if (isTRUE(level$is_even)) least_level_gain else least_uneven_gain
  isTRUE(is_counted && level$gain > least_gain)
}

means_by_class <- function(values, y) {
  rowsum(values, y, na.rm = TRUE) / rowsum(+!is.na(values), y)
}

sample_logs <- function(values, normalisation) {
  columns <- spread_over(seq_len(ncol(values)), n_gain_features)
  reference_logs(values[, columns, drop = FALSE], normalisation)
}

# What the samples' overall levels do to the features:
#   gain          the share of its variance that the typical feature loses with them; negative if
#                 they are only the work of a minority of features, which is biology
#   is_even       whether they, or their classes' means, move all features alike
#   shared_shift  the largest share of features, less a margin for chance, in which a class is on
#                 one side of the mean
#   has_floor     whether many values tie with the least of their feature
describe_level <- function(logs, y) {
  on_floor <- floor_shares(logs)
  has_floor <- mean(on_floor) >= 0.1
  if (has_floor) logs <- logs[, on_floor < 0.1, drop = FALSE]
  logs[which(logs == min(logs, Inf, na.rm = TRUE))] <- NA
  logs <- logs[, which(summarise_columns(logs, NULL)$sd > 0), drop = FALSE]
  p <- ncol(logs)
  if (p < max(fewest_even_counts, length(on_floor) / 5) || nrow(logs) < 3L) {
    return(list(gain = 0, is_even = FALSE, shared_shift = 0, has_floor = has_floor))
  }
  references <- steadiest_references(logs, seq_len(p), Inf)
  level <- .Call(ffi_row_levels, logs[, references$references, drop = FALSE], references$profile)
  ratio <- summarise_columns(logs - level, NULL)$sd / summarise_columns(logs, NULL)$sd
  gain <- 1 - stats::median(ratio)^2 - 2 / p
  centred <- logs - rep(colMeans(logs, na.rm = TRUE), each = nrow(logs))
  shared <- if (!is.null(y)) shared_shift(centred, y) else 0
  moves_alike <- function(level) isTRUE(slope_spread(centred, level) < most_slope_spread)
  is_even <- gain > 0 && moves_alike(level) ||
    shared > least_shared_shift && moves_alike(means_by_class(level, y)[as.integer(y)])
  list(gain = gain, is_even = is_even, shared_shift = shared, has_floor = has_floor)
}

# For each feature, the share of its values that tie with the least.
floor_shares <- function(values) {
  ties <- apply(values, 2L, function(x) sum(x == min(x, Inf, na.rm = TRUE), na.rm = TRUE) - 1L)
  pmax(ties, 0L) / nrow(values)
}

# The standard deviation of the features' slopes on the level, beyond what their errors explain.
slope_spread <- function(centred, level) {
  level <- (level - mean(level, na.rm = TRUE)) * (centred * 0 + 1)
  squares <- colSums(level^2, na.rm = TRUE)
  slopes <- colSums(centred * level, na.rm = TRUE) / squares
  residual <- colSums(centred^2, na.rm = TRUE) - slopes^2 * squares
  errors <- residual / squares / pmax(colSums(!is.na(level)) - 2, 1)
  sqrt(max(stats::var(slopes, na.rm = TRUE) - mean(errors, na.rm = TRUE), 0))
}

shared_shift <- function(centred, y) {
  above <- rowMeans(sign(rowsum(centred, y, na.rm = TRUE)))
  (1 + max(abs(above)) - 1 / sqrt(ncol(centred))) / 2
}

# Enough of the measured values to tell their kind. The golden ratio spreads them over the rows and
# columns of any shape.
some_cells <- function(values, n = 20000L) {
  spread <- function(size, n) {
    if (size <= n) seq_len(size) else floor((seq_len(n) * 0.6180339887498949) %% 1 * size) + 1
  }
  cells <- if (is_sparse(values)) {
    stored <- values@x[spread(length(values@x), n / 4)]
    zeros_each <- min(prod(dim(values)) / max(length(values@x), 1) - 1, 19)
    c(stored, numeric(max(length(stored), 1) * zeros_each))
  } else {
    values[spread(length(values), n)]
  }
  cells[is.finite(cells)]
}

count_normalisation <- function(cells) {
  text <- "scaled by each sample's size factor, and logged"
  if (are_counts(cells)) {
    return(new_normalisation("counts", paste("Counts were", text), prior = 1, whole = TRUE))
  }
  logged <- find_logged_counts(cells)
  if (!is.null(logged)) {
    text <- paste("The values are logs of counts. The counts were", text, "again")
    new_normalisation("counts", text, 1, logged$base, logged$offset, whole = TRUE)
  }
}

# A stray value does not change the kind. Genotypes and scores are whole too, but never large.
are_counts <- function(cells) {
  given <- cells[cells != 0]
  length(given) > 0L && mean(given > 0 & given == round(given)) >= 0.99 &&
    max(cells) > if (mean(cells == 0) > 1 / 3) 2 else 10
}

# Each value is turned back, and must come out whole to within its own rounding.
find_logged_counts <- function(cells) {
  logs <- utils::head(unique(cells[cells < 40]), 300L)
  rounding <- rep(1e-6, length(logs))
  for (digits in 5:0) rounding[logs == round(logs, digits)] <- 0.51 * 10^-digits
  for (base in c(2, exp(1), 10)) {
    for (offset in c(1, 0.5, 0, 2, 0.25, 0.1)) {
      counts <- base^logs - offset
      allowed <- (counts + offset) * log(base) * rounding
      telling <- allowed < 0.2
      whole <- abs(counts - round(counts)) <= allowed & counts > -0.5
      by_chance <- sum(log10(2 * allowed[telling & whole & counts > 0.5]))
      if (by_chance < -8 && mean(whole[telling]) >= 0.98) {
        return(list(base = base, offset = offset))
      }
    }
  }
}

estimated_counts <- function(values, cells) {
  if (mean(cells < 0) > 0.01) {
    abort(c(
      "{.code normalise = \"counts\"} needs counts, but {.arg x} has negative values.",
      i = "For values on a log scale, use {.code normalise = \"median\"}."
    ))
  }
  text <- "Counts were scaled by each sample's size factor, and logged"
  new_normalisation("counts", text, prior = if (max(cells, 0) > 10) 1 else smallest_amount(cells))
}

# Intensities and abundances span orders of magnitude above zero, as no logs do.
is_unlogged <- function(cells) {
  sizes <- stats::quantile(cells[cells > 0], c(0.1, 0.5, 0.99, 0.999), names = FALSE)
  lowest <- stats::quantile(cells, 0.01, names = FALSE)
  has_tail <- sizes[[3L]] > 8 * sizes[[2L]] && sizes[[4L]] > 1.8 * sizes[[3L]]
  spans <- has_tail || sizes[[3L]] > max(50, 4 * sizes[[1L]])
  isTRUE(spans && sizes[[3L]] > -10 * lowest)
}

level_normalisation <- function(cells, unlogged) {
  if (!unlogged) {
    return(new_normalisation("median", "Each sample's overall level was removed"))
  }
  text <- "The values were scaled by each sample's overall level, and logged"
  new_normalisation("median", text, prior = smallest_amount(cells))
}

# About the least that can be told from nothing. A power of two is no sample's own value, and is
# the same with or without any one of them.
smallest_amount <- function(cells) {
  noise <- if (mean(cells < 0) > 0.01) stats::median(-cells[cells < 0]) else 0
  low <- stats::quantile(cells[cells > 0], if (mean(cells == 0) > 0.01) 0.05 else 0.001)
  2^floor(log2(max(noise, low, 1e-300, na.rm = TRUE)))
}

spread_over <- function(items, n) {
  if (length(items) <= n) items else items[round(seq(1, length(items), length.out = n))]
}
