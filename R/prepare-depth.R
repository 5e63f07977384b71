# A size factor evens out a count's mean, but a shallow library still has more zeros and more noise.
# Where the classes differ in depth, low counts would tell them apart by that alone. This step
# leaves such features out, unless their scaled means differ too, which depth cannot cause.
depth_step <- function() {
  leaving_step(
    function(study, rows) {
      if (study$normalise %in% c("none", "ranks")) {
        return(NULL)
      }
      step <- study$learnt$normalise
      find <- if (identical(step$method, "counts")) find_depth_bound else find_limit_bound
      colnames(study$values)[find(study, rows)]
    },
    "Too low to use, as the classes differ in depth (`normalise = \"none\"` keeps them)",
    "As depth differed between the classes, low values were used only if their means differed."
  )
}

# The columns of `study$values` to leave out. The test of depth need not be sure: little is lost if
# it is wrong.
find_depth_bound <- function(study, rows) {
  level <- sample_levels(study$learnt$normalise, study$given)
  rows <- rows[!is.na(level[rows])]
  y <- droplevels(study$y[rows])
  n_units <- count_units(study$y, study$subject, rows)
  if (class_p_value(level[rows], y, n_units) > 0.1) {
    return(integer())
  }
  factors <- 2^-level[rows]
  columns <- seq_len(ncol(study$values))
  scaled <- amounts_of(study$given[rows, columns, drop = FALSE], study$scale) * factors
  means <- colMeans(scaled, na.rm = TRUE)
  fit <- class_fit(scaled, NULL, y)
  # Counting adds its mean, times the sample's factor, to the variance of a scaled count.
  variance <- (fit$explained + fit$residual) / (length(rows) * fit$measured - 1)
  share <- means * diff(range(tapply(factors, y, mean))) / variance
  share[differs_by_class(fit, n_units, fdr = 0.01)] <- 0
  beyond_share(share, most_depth_share)
}

# Values that are no longer counts, such as CPM or intensities, show depth in what was too low to be
# seen. Gives the normalised values with NA for those.
seen_values <- function(study, rows, columns) {
  given <- study$given[rows, columns, drop = FALSE]
  is_least <- given == min(given, Inf, na.rm = TRUE)
  replace(study$values[rows, columns, drop = FALSE], which(is_least), NA)
}

# As quantile() of each row's measured values, but from one sort.
row_quantiles <- function(values, probability) {
  sorted <- values[order(row(values), values, method = "radix")]
  place <- probability * pmax(rowSums(!is.na(values)) - 1, 0)
  at <- function(offset) sorted[ncol(values) * (seq_len(nrow(values)) - 1) + 1 + offset]
  unname(at(floor(place)) + (place %% 1) * (at(ceiling(place)) - at(floor(place))))
}

# A class whose limit of detection is higher also has fewer values seen. Biology may do either, but
# not both. Gives the columns that come near the limits, unless they differ even with one limit.
find_limit_bound <- function(study, rows) {
  columns <- seq_len(ncol(study$values))
  judged <- spread_over(columns, fewest_wide_features)
  some <- if (is_wide(study$values)) seen_values(study, spread_over(rows, n_judged_rows), judged)
  if (sum(is.na(some)) <= length(some) / 1000) {
    return(integer())
  }
  y <- droplevels(study$y[rows])
  n_units <- count_units(study$y, study$subject, rows)
  unseen <- rowMeans(is.na(seen_values(study, rows, judged)))
  if (class_p_value(unseen, y, n_units) > 0.01) {
    return(integer())
  }
  # A sample's limit is about the least of its normalised values.
  limit <- row_quantiles(seen_values(study, rows, spread_over(columns, level_pool_size)), 0.01)
  rise <- stats::cov(stats::ave(unseen, y), limit, use = "complete.obs")
  if (!isTRUE(rise > 0 && class_p_value(limit, y, n_units) < 0.01)) {
    return(integer())
  }
  seen <- seen_values(study, rows, columns)
  common <- stats::quantile(limit, 0.9, na.rm = TRUE, names = FALSE)
  share <- colMeans(is.na(seen) | seen < common)
  censored <- class_fit(pmax(seen, common, na.rm = TRUE), NULL, y)
  beyond_share(replace(share, differs_by_class(censored, n_units, 0.01), 0), most_hidden_share)
}
