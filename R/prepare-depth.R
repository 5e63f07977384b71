# A size factor evens out a count's mean, but a shallow library still has more zeros and more noise.
# Where the classes differ in depth, low counts would tell them apart by that alone. This step
# leaves such features out, unless their scaled means differ too, which depth cannot cause.
depth_step <- function() {
  list(
    learn = function(study, rows, keep) {
      features <- colnames(study$values)
      shallow <- if (has_counts_by_class(study)) {
        level <- sample_levels(study$learnt$normalise, study$given)
        features[find_depth_bound(study, study$given, level, rows)]
      } else if (isTRUE(study$has_unequal_limits)) {
        features[find_limit_bound(study, study$values, study$given, rows)]
      }
      shallow <- setdiff(shallow, keep)
      if (length(shallow) > 0L) list(features = setdiff(features, shallow))
    },
    apply = function(step, values, covariates) take_columns(values, step$features),
    subset = function(step, features) list(features = features),
    describe = function(step) {
      "As depth differed between the classes, low values were used only if their means differed."
    }
  )
}

has_counts_by_class <- function(study) {
  step <- study$normalisation
  identical(step$method, "counts") && step$prior == 1 && !is.null(study$y) &&
    !is_sparse(study$values)
}

# The columns of `study$values` to leave out. `given` begins with their counts.
find_depth_bound <- function(study, given, level, rows) {
  rows <- rows[!is.na(level[rows])]
  y <- droplevels(study$y[rows])
  n_units <- count_units(study$y, study$subject, rows)
  if (ncol(study$values) <= fewest_deep_features || !depth_follows_class(level[rows], y, n_units)) {
    return(integer())
  }
  factors <- 2^-level[rows]
  columns <- seq_len(ncol(study$values))
  scaled <- amounts_of(given[rows, columns, drop = FALSE], study$normalisation) * factors
  means <- colMeans(scaled, na.rm = TRUE)
  if (anyNA(scaled)) scaled <- prepare_columns(scaled, colnames(scaled), means)
  fit <- project_on_classes(scaled, y)
  # Counting adds its mean, times the sample's factor, to the variance of a scaled count.
  share <- means * diff(range(tapply(factors, y, mean))) / (fit$squares / (length(rows) - 1L))
  share[differs_by_class(fit, rep(TRUE, nlevels(y) - 1L), n_units, fdr = 0.01)] <- 0
  beyond_share(share, most_depth_share)
}

# By the F test, which need not be sure: little is lost if it is wrong.
depth_follows_class <- function(level, y, n_units, confidence = 0.9) {
  df <- c(nlevels(y) - 1L, n_units - nlevels(y))
  within <- sum((level - stats::ave(level, y))^2)
  between <- sum((level - mean(level))^2) - within
  all(df > 0L) && between > 0 &&
    between / df[[1L]] > stats::qf(confidence, df[[1L]], df[[2L]]) * within / df[[2L]]
}

# Values that are no longer counts, such as CPM or intensities, show depth in what was too low to be
# seen. A sample's limit of detection is about the least of its normalised values. Gives the values
# with NA for the unseen, and each sample's `limit`.
detection_limits <- function(normalised, given) {
  given <- given[, seq_len(ncol(normalised)), drop = FALSE]
  normalised[which(given == min(given, Inf, na.rm = TRUE))] <- NA
  some <- normalised[, spread_over(seq_len(ncol(normalised)), level_pool_size), drop = FALSE]
  list(values = normalised, limit = row_quantiles(some, 0.01))
}

# As quantile() of each row's measured values, but from one sort.
row_quantiles <- function(values, probability) {
  sorted <- values[order(row(values), values, method = "radix")]
  place <- probability * pmax(rowSums(!is.na(values)) - 1, 0)
  at <- function(offset) sorted[ncol(values) * (seq_len(nrow(values)) - 1) + 1 + offset]
  unname(at(floor(place)) + (place %% 1) * (at(ceiling(place)) - at(floor(place))))
}

# A class whose limit is higher also has fewer values seen. Biology may do either, but not both.
has_unequal_limits <- function(study) {
  if (is.null(study$y) || is_sparse(study$values) || ncol(study$values) < fewest_even_features) {
    return(FALSE)
  }
  cells <- some_cells(study$values)
  if (!anyNA(study$values) && mean(cells == min(cells)) < 0.01) {
    return(FALSE)
  }
  seen <- detection_limits(normalised_study(study), study$values)
  rows <- which(!is.na(seen$limit))
  unseen <- rowMeans(is.na(seen$values))[rows]
  y <- droplevels(study$y[rows])
  n_units <- count_units(study$y, study$subject, rows)
  depth_follows_class(seen$limit[rows], y, n_units, 0.99) &&
    depth_follows_class(unseen, y, n_units, 0.99) &&
    stats::cov(stats::ave(unseen, y), seen$limit[rows]) > 0
}

# The columns that come near the limits, unless they differ even with one limit for all samples.
find_limit_bound <- function(study, normalised, given, rows) {
  seen <- detection_limits(normalised[rows, , drop = FALSE], given[rows, , drop = FALSE])
  y <- droplevels(study$y[rows])
  common <- stats::quantile(seen$limit, 0.9, na.rm = TRUE, names = FALSE)
  share <- colMeans(is.na(seen$values) | seen$values < common)
  censored <- pmax(seen$values, common, na.rm = TRUE)
  differs <- differs_by_class(
    project_on_classes(censored, y), rep(TRUE, nlevels(y) - 1L),
    count_units(study$y, study$subject, rows),
    fdr = 0.01
  )
  beyond_share(replace(share, differs, 0), most_hidden_share)
}

project_on_classes <- function(values, y) {
  basis <- qr.Q(qr(cbind(1, class_indicators(y))))[, seq_len(nlevels(y))[-1L], drop = FALSE]
  .Call(ffi_project_columns, values, seq_len(nrow(values)), seq_len(ncol(values)), basis)
}

beyond_share <- function(share, most) {
  unname(which(share > max(most, sort(share, na.last = TRUE)[fewest_deep_features], na.rm = TRUE)))
}

add_depth_bound <- function(study, normalise) {
  rows <- seq_along(study$y)
  if (has_counts_by_class(study)) {
    bound <- find_depth_bound(study, study$values, study$depth, rows)
  } else if (normalise %in% c("auto", "median", "counts") && has_unequal_limits(study)) {
    study$has_unequal_limits <- TRUE
    bound <- find_limit_bound(study, normalised_study(study), study$values, rows)
  } else {
    return(study)
  }
  what <- "Too low to use, as the classes differ in depth (`normalise = \"none\"` keeps them)"
  add_notes(study, note_names(what, colnames(study$values)[bound]))
}
