# Time courses: a regulator's level foretells where its targets go next.

# A list of `time` (numbers; NA for a sample outside any course) and `series` (codes).
check_times <- function(time, series, samples) {
  if (!(is.numeric(time) || inherits(time, c("Date", "POSIXct", "difftime")))) {
    abort_argument(time, "time", "numbers or dates, in one unit")
  }
  time <- as.double(time)
  if (any(is.infinite(time))) {
    abort("{.arg time} is infinite for {quote_some(samples[is.infinite(time)])}: use NA instead.")
  }
  timed <- !is.na(time)
  check_complete(series[timed], samples[timed], "series")
  series <- if (is.null(series)) rep(1L, length(time)) else match(series, unique(series))
  points <- time_points(time, series)
  if (length(points$later) < min_network_samples - 1L) {
    abort(c(
      "{.arg time} must give at least {min_network_samples - 1L} steps from one time to the next.",
      x = "Within a series there {?is/are} {length(points$later)} in all."
    ))
  }
  list(time = time, series = series)
}

# Each sample's `point` (NA for none), numbered in order of series and time; each point's `time`;
# and the points that come `later` than another of their series.
time_points <- function(time, series) {
  rows <- order(series, time, na.last = NA)
  continues <- c(FALSE, diff(series[rows]) == 0)[seq_along(rows)]
  is_new <- !continues | c(TRUE, diff(time[rows]) != 0)[seq_along(rows)]
  list(
    point = replace(rep(NA_integer_, length(time)), rows, cumsum(is_new)),
    time = time[rows][is_new], later = which(continues[is_new])
  )
}

# Whether the samples are separate cells that time only puts in order, as a pseudotime does. In a
# system that is followed, differences build up from step to step. Along a smooth trend they hardly
# grow over a short stretch, which takes many samples to tell.
are_only_ordered <- function(genes, time, series, rules = time_rules) {
  if (is.null(genes$scores)) {
    return(TRUE)
  }
  rows <- order(series, time, na.last = NA)
  n <- length(rows) / length(unique(series[rows]))
  distance <- function(lag) {
    steps <- time_steps(rows, series, lag)
    mean((genes$scores[steps$late, ] - genes$scores[steps$early, ])^2)
  }
  n >= min_ordered_samples &&
    distance(ceiling(n * rules$stretch)) < (1 + rules$most_growth) * distance(1L)
}

# The samples that are `lag` places apart in one series, among `rows` in order.
time_steps <- function(rows, series, lag) {
  steps <- list(early = utils::head(rows, -lag), late = utils::tail(rows, -lag))
  take_pairs(steps, which(series[steps$early] == series[steps$late]))
}

# Single cells each have a time of their own, and are too noisy alone.
pool_times <- function(time, series) {
  n_times <- min(max_cell_times, length(time) %/% min_pooled_cells)
  n_times <- max(min_network_samples, n_times %/% max(series))
  share <- function(time) (rank(time, "keep", "min") - 1) / sum(!is.na(time))
  if (length(unique(time)) <= n_times) {
    return(time)
  }
  pool <- floor(n_times * stats::ave(time, series, FUN = share))
  stats::ave(time, series, pool, FUN = mean)
}

# A ridge regression of what is new in each gene on the regulators at the time before. Without
# regulation, a gene would keep the share `memory` of its level over a typical step.
lagged_products <- function(genes, knowledge, run, rules = time_rules) {
  time <- knowledge$time
  if (isTRUE(genes$is_ordered)) time <- pool_times(time, knowledge$series)
  points <- time_points(time, knowledge$series)
  later <- points$later
  if (length(later) < 2L) {
    return(NULL)
  }
  levels <- group_sums(genes, points$point, run) / tabulate(points$point)
  steps <- points$time[later] - points$time[later - 1L]
  kept <- rules$memory^(steps / stats::median(steps))
  standardise <- function(x) unit_columns(centre_columns(x))
  regulators <- seq_len(genes$n_regulators)
  before <- standardise(levels[later - 1L, regulators, drop = FALSE])
  change <- standardise(levels[later, , drop = FALSE] - kept * levels[later - 1L, , drop = FALSE])
  penalty <- max(1, rules$penalty * length(regulators) / length(later))
  is_wide <- ncol(before) >= nrow(before)
  square <- gram(before, of_rows = is_wide, run$threads)
  solve <- function(x) half_solve(square, penalty, x, run$threads)
  products <- if (is_wide) {
    new_products(solve(before), solve(change), regulators)
  } else {
    right <- cross_product(before, change, run$threads)
    new_products(solve(diag(1, ncol(before))), solve(right), regulators)
  }
  scale_products(products, 1, 1, run, name = "Weighing earlier regulators")
}

# Neighbouring times are not independent. By Bartlett's formula, the variance of a pair's
# correlation grows by at most the geometric mean of these two genes' numbers.
time_inflation <- function(scores, time, series) {
  rows <- order(series, time, na.last = NA)
  n <- nrow(scores)
  longest <- max(tabulate(series[rows])) - 1L
  lags <- unique(floor(1.3^seq(0, log(max(longest, 1), 1.3))))
  widths <- diff(c(lags, longest + 1L))
  inflation <- rep(1, ncol(scores))
  for (k in seq_along(lags)) {
    steps <- time_steps(rows, series, lags[[k]])
    shared <- colSums(scores[steps$early, , drop = FALSE] * scores[steps$late, , drop = FALSE])
    n_steps <- max(length(steps$late), 1L)
    inflation <- inflation + 2 * widths[[k]] * (shared^2 * n / n_steps - 1 / n)
  }
  inflation
}
