# Cox regression and Harrell's C, with Efron's rule for ties.

# A prior so weak that it only keeps an estimate finite.
weak_ridge <- 0.1
most_log_hazard <- 300

# The `rows` of a response in the order that the kernels need, and its `sorted` columns.
follow_up <- function(response, stratum = NULL) {
  stratum <- rep_len(as.double(stratum %||% 1), nrow(response))
  rows <- order(stratum, -response[, 1L])
  list(rows = rows, sorted = cbind(response, stratum)[rows, , drop = FALSE])
}

# See rn_cox_terms. The `terms`, the `log_hazard` and the results are in the response's own order.
cox_at <- function(y, log_hazard, terms = matrix(0, length(y$rows), 0L)) {
  log_hazard <- pmin.int(pmax.int(log_hazard, -most_log_hazard), most_log_hazard)
  at <- .Call(ffi_cox_at, y$sorted, terms[y$rows, , drop = FALSE], log_hazard[y$rows], engine())
  at$residuals[y$rows, ] <- at$residuals
  at$expected[y$rows] <- at$expected
  at$hazard[y$rows] <- at$hazard
  at
}

# The `effect` of each term, their `information`, and each row's `influence` on them. Newton's steps
# are halved until they gain.
fit_cox <- function(y, terms, offset = 0, ridge = 1e-8) {
  terms <- centre_columns(terms)
  evaluate <- function(effect) {
    at <- cox_at(y, offset + c(terms %*% effect), terms)
    c(at, list(effect = effect, objective = at$log_likelihood - ridge * sum(effect^2) / 2))
  }
  at <- evaluate(double(ncol(terms)))
  for (iteration in seq_len(50L)) {
    gradient <- colSums(at$residuals) - ridge * at$effect
    step <- ridge_solve(at$information, ridge, gradient)
    if (!isTRUE(sum(step * gradient) > 1e-12)) break
    for (halving in 0:20) {
      tried <- evaluate(at$effect + step / 2^halving)
      if (tried$objective >= at$objective - 1e-9) break
    }
    at <- tried
  }
  information <- at$information + diag(ridge, ncol(terms))
  influence <- at$residuals %*% solve(information, tol = 0)
  list(effect = at$effect, information = information, influence = influence)
}

deviance_residuals <- function(response, log_hazard, stratum = NULL) {
  event <- response[, 2L]
  expected <- cox_at(follow_up(response, stratum), log_hazard)$expected
  excess <- event - expected
  sign(excess) * sqrt(pmax(-2 * (excess + log(ifelse(event > 0, expected, 1))), 0))
}

# Pairs lie within a `fold`, since each fold has its own panel.
concordance <- function(response, called, fold = NULL) {
  y <- follow_up(response, fold)
  ranks <- match(called, sort(unique(called)))
  counts <- .Call(ffi_count_pairs, y$sorted, ranks[y$rows], engine())
  estimate <- sum(counts$agreements) / sum(counts$pairs)
  influence <- 2 * (counts$agreements - estimate * counts$pairs) / sum(counts$pairs)
  list(estimate = estimate, influence = replace(influence, y$rows, influence))
}

# Each column's log hazard ratio for one standard deviation. Subjects with several times get the
# error that allows for them.
cox_tests <- function(study, values, threads) {
  merged <- merge_replicates(study, values)
  response <- study$response[merged$rows, , drop = FALSE]
  y <- follow_up(response)
  tests <- .Call(ffi_cox_screen, y$sorted, merged$values, y$rows, engine(threads))
  if (is.null(merged$subject)) {
    return(c(tests, list(df = Inf)))
  }
  for (j in which(!is.na(tests$effect))) {
    known <- !is.na(merged$values[, j])
    x <- merged$values[known, j]
    x <- (x - mean(x)) / stats::sd(x)
    own <- if (all(known)) y else follow_up(response[known, , drop = FALSE])
    at <- cox_at(own, tests$effect[[j]] * x, cbind(x))
    tests$error[[j]] <- influence_error(at$residuals, merged$subject[known]) / c(at$information)
  }
  c(tests, list(df = length(unique(merged$subject)) - 1))
}

# The cumulative `hazard` at a few `time`s, between which it is linear. A fit is shared, so each
# time is the mean over several patients' events, and the last is the longest follow-up, rounded up.
baseline_hazard <- function(response, log_hazard, subject) {
  cumulative <- cox_at(follow_up(response), log_hazard)$hazard
  time <- response[, 1L]
  events <- which(response[, 2L] == 1)
  events <- events[!duplicated(subject[events] + max(subject) * match(time[events], time))]
  n_knots <- min(max(length(events) %/% fewest_shared_patients, 1L), most_hazard_knots)
  # Tied events share a knot, which takes in the next if it would be too small.
  ends <- sort(time[events])[ceiling(seq_len(n_knots) * length(events) / n_knots)]
  knot <- findInterval(time[events], unique(ends), left.open = TRUE)
  knot <- match(knot, sort(unique(knot)))
  is_small <- tabulate(knot) < fewest_shared_patients
  knot <- pmax(cumsum(!is_small), 1L)[knot]
  means <- rowsum(cbind(time, cumulative)[events, , drop = FALSE], knot) / tabulate(knot)
  step <- 10^(floor(log10(max(time, 1e-300))) - 1)
  list(
    time = unname(c(means[, 1L], signif(step * ceiling(max(time) / step), 3L))),
    hazard = unname(c(means[, 2L], max(cumulative)))
  )
}

hazard_at <- function(baseline, times) {
  stats::approx(c(0, baseline$time), c(0, baseline$hazard), times, rule = 2L, ties = max)$y
}
