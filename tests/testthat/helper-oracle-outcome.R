# Panels for a number or a time, in slow and literal R.

oracle_standard <- function(x) {
  apply(x, 2, function(column) {
    sorted <- sort(column)
    centre <- mean(sorted[abs(seq_along(sorted) - (length(sorted) + 1) / 2) <= 1])
    up <- mean(pmax(column - centre, 0))
    down <- mean(pmax(centre - column, 0))
    scale <- sqrt(2 * pi) * ifelse(column > centre, 7 * up + down, up + 7 * down) / 8
    v <- stats::plogis((column - centre) / scale)
    (v - mean(v)) / sqrt(mean((v - mean(v))^2))
  })
}

oracle_explained <- function(panel, among, target, ridge) {
  sum(target[panel] * solve(among[panel, panel] + diag(ridge, length(panel)), target[panel]))
}

oracle_forward <- function(among, target, ridge, n, panel = integer()) {
  while (length(panel) < n) {
    open <- setdiff(seq_along(target), panel)
    gains <- vapply(open, function(j) oracle_explained(c(panel, j), among, target, ridge), 0)
    panel <- c(panel, open[which.max(gains)])
  }
  panel
}

# The markers, and their score on the training samples.
oracle_node_panel <- function(x, node, size, smoothing, n_pooled = 200) {
  n <- nrow(x)
  pool <- utils::head(order(-abs(stats::cor(apply(x, 2, rank), node))), n_pooled)
  v <- oracle_standard(x[, pool])
  among <- stats::cor(v)
  target <- c(stats::cor(v, node))
  if (smoothing > 0) {
    target <- c(among %*% solve(among + diag(smoothing * length(pool) / n, length(pool)), target))
  }
  ridge <- min(1, 100 / n)
  panel <- oracle_forward(among, target, ridge, size)
  score <- c(v[, panel] %*% solve(among[panel, panel] + diag(ridge, size), target[panel]))
  list(markers = colnames(v)[panel], score = unname(score / sqrt(mean(score^2))))
}

oracle_concordance <- function(time, event, score) {
  comparable <- event == 1 &
    (outer(time, time, "<") | outer(time, time, "==") & event[col(diag(time))] == 0)
  sum(comparable * (outer(score, score, ">") + outer(score, score, "==") / 2)) / sum(comparable)
}

# Efron's partial log likelihood.
oracle_cox_likelihood <- function(time, event, log_hazard) {
  sum(vapply(unique(time[event == 1]), FUN.VALUE = 0, function(at) {
    tied <- which(time == at & event == 1)
    gone <- (seq_along(tied) - 1) / length(tied) * sum(exp(log_hazard[tied]))
    sum(log_hazard[tied] - log(sum(exp(log_hazard[time >= at])) - gone))
  }))
}

# Times with many ties, or none.
follow_up_of <- function(log_hazard, digits = 0) {
  event <- stats::rexp(length(log_hazard), exp(log_hazard) / 5)
  lost <- stats::rexp(length(log_hazard), 1 / 10)
  survival::Surv(round(pmin(event, lost), digits), event <= lost)
}

measure_value <- function(performance, measure) {
  performance$measures$estimate[performance$measures$measure == measure]
}

# Made on first use, and shared by the tests of both outcomes.
outcome_examples <- new.env()
delayedAssign("timed", assign.env = outcome_examples, {
  with_seed(1L, as.data.frame(simulate_outcome("time", 150, 12, effect = 0.8)))
})
delayedAssign("scored", assign.env = outcome_examples, {
  with_seed(1L, as.data.frame(simulate_outcome("number", 120, 12, effect = 1)))
})
delayedAssign("time", assign.env = outcome_examples, with_seed(1L, quiet_fit(
  Surv(months, died) ~ .,
  data = outcome_examples$timed, size = 3:4, repeats = 1
)))
delayedAssign("number", assign.env = outcome_examples, {
  with_seed(1L, quiet_fit(outcome_examples$scored, "score", size = 3:4, repeats = 1))
})
