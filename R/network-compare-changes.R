# The table of a network comparison: what happened to each pair, and between which conditions.

change_kinds <- c("gained", "lost", "reversed", "sign_flipped", "stronger", "weaker", "unchanged")

# Picking the pairs that differ most exaggerates their gap, so 0.05 would call too many gained
# edges flipped.
edge_p_value <- 0.01

# `pairs` has `regulator`, `target`, `from`, `to` (numbers of conditions), `trend` and `directed`.
change_table <- function(pairs, weights, conditions) {
  untested <- rep(NA_real_, length(pairs$trend))
  list2DF(c(
    pairs[c("regulator", "target")],
    condition_columns("weight", weights, conditions),
    list(
      change = pairs$trend,
      p_value = pairs$p_value %||% untested,
      q_value = pairs$q_value %||% untested,
      from_condition = conditions[pairs$from],
      to_condition = conditions[pairs$to],
      statistic = pairs$statistic %||% untested
    ),
    pairs[c("trend", "directed")]
  ))
}

condition_columns <- function(prefix, values, conditions) {
  columns <- lapply(seq_along(conditions), function(condition) values[, condition])
  stats::setNames(columns, paste0(prefix, "_", conditions))
}

call_changes <- function(changes, fdr) {
  changes$change <- replace(changes$trend, changes$q_value > fdr, "unchanged")
  changes
}

tested_changes <- function(test, networks, genes, is_regulator) {
  profile <- test$profile
  ends <- furthest_conditions(profile)
  arrows <- orient_changes(test$pairs, abs(profile$z), networks, genes, is_regulator)
  pairs <- c(test$pairs, ends, arrows, list(trend = describe_trend(profile, ends)))
  changes <- change_table(pairs, profile$correlation, names(networks))
  if (!is.null(profile$gap)) {
    changes <- list2DF(c(changes, condition_columns("score", profile$gap, names(networks))))
  }
  changes
}

# For each pair, the first two conditions that lie most standard errors apart.
furthest_conditions <- function(profile) {
  n <- nrow(profile$z)
  ends <- list(from = rep(1L, n), to = rep(2L, n))
  if (ncol(profile$z) == 2L) {
    return(ends)
  }
  variance <- 1 / profile$weight
  widest <- numeric(n)
  for (two in utils::combn(ncol(profile$z), 2L, simplify = FALSE)) {
    gap <- (profile$z[, two[[1L]]] - profile$z[, two[[2L]]])^2 /
      (variance[, two[[1L]]] + variance[, two[[2L]]])
    wider <- gap > widest
    widest[wider] <- gap[wider]
    ends$from[wider] <- two[[1L]]
    ends$to[wider] <- two[[2L]]
  }
  ends
}

describe_trend <- function(profile, ends) {
  from <- cbind(seq_along(ends$from), ends$from)
  to <- cbind(seq_along(ends$to), ends$to)
  grew <- abs(profile$z[to]) > abs(profile$z[from])
  in_both <- ifelse(grew, profile$p_value[from], profile$p_value[to]) <= edge_p_value
  trend <- c("lost", "gained", "weaker", "stronger")[1L + grew + 2L * in_both]
  trend[in_both & profile$z[from] * profile$z[to] < 0] <- "sign_flipped"
  untestable <- profile$weight[from] == 0 | profile$weight[to] == 0
  replace(trend, untestable | profile$z[from] == profile$z[to], "unchanged")
}

# The rows of a network's table that stand for their pairs, with column numbers and keys.
keyed_arrows <- function(edges, genes) {
  edges <- take_pairs(edges[c("regulator", "target", "weight")], edges$stronger)
  source <- match(edges$regulator, genes)
  target <- match(edges$target, genes)
  key <- pair_key(source, target, length(genes))
  list(source = source, target = target, key = key, weight = edges$weight)
}

# Each pair takes its arrow from the condition where it is strongest, of those whose networks list
# it. A pair's `first` is always a regulator.
orient_changes <- function(pairs, strength, networks, genes, is_regulator) {
  key <- pair_key(pairs$first, pairs$second, length(genes))
  source <- pairs$first
  strongest <- ifelse(is_regulator[pairs$second], -1, Inf)
  for (condition in which(vapply(networks, `[[`, "", "direction") != "none")) {
    arrows <- keyed_arrows(networks[[condition]]$edges, genes)
    row <- match(key, arrows$key)
    better <- !is.na(row) & strength[, condition] > strongest
    source[better] <- arrows$source[row[better]]
    strongest[better] <- strength[better, condition]
  }
  list(
    regulator = genes[source], target = genes[pairs$first + pairs$second - source],
    directed = strongest >= 0
  )
}

# The published comparison: every pair that is an edge at `theta` in some condition, changes first.
thresholded_changes <- function(networks, genes, theta) {
  check_edges_reach(networks, theta)
  arrows <- lapply(networks, function(net) keyed_arrows(network_edges(net, theta), genes))
  key <- sort(unique(unlist(lapply(arrows, `[[`, "key"), use.names = FALSE)))
  by_condition <- function(field) {
    column <- function(edges) replace(numeric(length(key)), match(edges$key, key), edges[[field]])
    matrix(vapply(arrows, column, key), length(key), length(networks))
  }
  # The column number of each edge's regulator, and 0 for no edge.
  sources <- by_condition("source")
  differs <- sources != sources[, 1L]
  changed <- rowSums(differs) > 0
  to <- replace(max.col(differs, "first"), !changed, length(networks))
  before <- sources[, 1L]
  after <- sources[cbind(seq_along(key), to)]
  drawn <- cbind(seq_along(key), replace(to, before > 0, 1L))
  trend <- c("reversed", "gained", "lost")[1L + (before == 0) + 2L * (after == 0)]
  pairs <- list(
    regulator = genes[sources[drawn]], target = genes[by_condition("target")[drawn]],
    from = rep(1L, length(key)), to = to, trend = replace(trend, !changed, "unchanged"),
    directed = rep(networks[[1L]]$direction != "none", length(key))
  )
  changes <- change_table(pairs, by_condition("weight"), names(networks))
  frame_rows(changes, order(match(changes$change, change_kinds)))
}

# An edge that `max_edges` cut from one network would read as lost.
check_edges_reach <- function(networks, theta) {
  is_short <- function(net) is_cut_short(net) && max(net$edges$gap) <= theta
  if (any(vapply(networks, is_short, TRUE))) {
    abort(c(
      "A network has more edges at {.code theta = {theta}} than {.arg max_edges} kept.",
      i = "Raise {.arg max_edges}, or lower {.arg theta}."
    ))
  }
}
