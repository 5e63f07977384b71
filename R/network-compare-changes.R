# The table of a network comparison: what happened to each pair, and between which conditions.

change_kinds <- c("gained", "lost", "reversed", "sign_flipped", "stronger", "weaker", "unchanged")

# In few samples even a strong correlation misses that. One that keeps this share of its size in the
# other condition has not been lost, or gained.
lasting_share <- 0.45

# `pairs` has `regulator`, `target`, `from`, `to` (numbers of conditions), `trend` and `directed`.
change_table <- function(pairs, weights, conditions) {
  untested <- rep(NA_real_, length(pairs$trend))
  list2DF(c(
    pairs[c("regulator", "target")],
    class_columns(weights, "weight_", conditions),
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

call_changes <- function(changes, fdr) {
  changes$change <- replace(changes$trend, changes$q_value > fdr, "unchanged")
  changes
}

tested_changes <- function(test, networks, genes, is_regulator, threads) {
  profile <- test$profile
  arrows <- orient_changes(test$pairs, profile$z, networks, genes, is_regulator)
  pairs <- c(test$pairs, describe_changes(profile, threads), arrows)
  scores <- if (!is.null(profile$gap)) class_columns(profile$gap, "score_", names(networks))
  list2DF(c(change_table(pairs, profile$correlation, names(networks)), scores))
}

# For each pair: the first two conditions that lie most standard errors apart (`from` and `to`),
# that `gap`, and the `trend` between them.
describe_changes <- function(profile, threads = 1L) {
  found <- .Call(
    ffi_describe_changes, profile$z, profile$weight, profile$is_edge, lasting_share, engine(threads)
  )
  # In the order of rn_change.
  trends <- c("lost", "gained", "weaker", "stronger", "sign_flipped", "unchanged")
  c(found[c("from", "to", "gap")], list(trend = trends[found$kind]))
}

# The changed pairs of a comparison, each once for every two conditions between which it differs.
changes_by_contrast <- function(x) {
  changed <- which(x$changes$change != "unchanged")
  table <- frame_rows(x$changes, changed)
  if (length(x$conditions) == 2L || length(changed) == 0L) {
    return(table)
  }
  profile <- lapply(x$profile, function(values) values[changed, , drop = FALSE])
  contrasts <- lapply(utils::combn(length(x$conditions), 2L, simplify = FALSE), function(two) {
    found <- if (is_tested(x)) {
      tested_contrast(x, table, profile, two)
    } else {
      cut_contrast(x, table, two)
    }
    rows <- table[found$row, ]
    rows[names(found)] <- found
    rows$trend <- rows$change
    rows$from_condition <- rep(x$conditions[[two[[1L]]]], nrow(rows))
    rows$to_condition <- rep(x$conditions[[two[[2L]]]], nrow(rows))
    rows
  })
  rows <- do.call(rbind, contrasts)
  frame_rows(rows[names(table)], order(rows$row))
}

# A pair's own test guards against chance, so each of its contrasts needs no further correction.
tested_contrast <- function(x, table, profile, two) {
  found <- describe_changes(lapply(profile, function(values) values[, two, drop = FALSE]))
  is_widest <- table$from_condition == x$conditions[[two[[1L]]]] &
    table$to_condition == x$conditions[[two[[2L]]]]
  change <- replace(found$trend, is_widest, table$change[is_widest])
  holds <- which(is_widest | found$gap >= -stats::qnorm(edge_p_value / 2))
  list(row = holds, change = change[holds], statistic = found$gap[holds])
}

cut_contrast <- function(x, table, two) {
  own <- thresholded_changes(x$networks[two], x$genes, x$theta)
  own <- own[own$change != "unchanged", ]
  key_of <- function(pairs) {
    pair_key(match(pairs$regulator, x$genes), match(pairs$target, x$genes), length(x$genes))
  }
  c(list(row = match(key_of(own), key_of(table))), own[c("regulator", "target", "change")])
}

# The rows of a network's table that stand for their pairs, with column numbers and keys.
keyed_arrows <- function(edges, genes) {
  rows <- which(edges$stronger)
  source <- data.table::chmatch(edges$regulator[rows], genes)
  target <- data.table::chmatch(edges$target[rows], genes)
  key <- pair_key(source, target, length(genes))
  list(source = source, target = target, key = key, weight = edges$weight[rows])
}

# Each pair takes its arrow from the condition where it is strongest, of those whose networks list
# it. A pair's `first` is always a regulator.
orient_changes <- function(pairs, z, networks, genes, is_regulator) {
  source <- pairs$first
  strongest <- c(Inf, -1)[1L + is_regulator[pairs$second]]
  directed <- which(vapply(networks, `[[`, "", "direction") != "none")
  arrows <- lapply(networks[directed], function(net) keyed_arrows(net$edges, genes))
  keys <- lapply(arrows, `[[`, "key")
  # One call hashes the table's keys once.
  rows <- match(unlist(keys, use.names = FALSE), pair_key(source, pairs$second, length(genes)))
  before <- cumsum(lengths(keys)) - lengths(keys)
  for (k in seq_along(directed)) {
    row <- rows[before[[k]] + seq_along(keys[[k]])]
    own <- abs(z[row, directed[[k]]])
    better <- which(own > strongest[row])
    source[row[better]] <- arrows[[k]]$source[better]
    strongest[row[better]] <- own[better]
  }
  list(
    regulator = genes[source], target = genes[pairs$first + pairs$second - source],
    directed = strongest >= 0
  )
}

# The published comparison: every pair that is an edge at `theta` in some condition, changes first.
thresholded_changes <- function(networks, genes, theta) {
  # An edge that `max_edges` cut from one network would read as lost.
  is_short <- function(net) is_cut_short(net) && max(net$edges$gap) <= theta
  if (any(vapply(networks, is_short, TRUE))) {
    abort(c(
      "A network has more edges at {.code theta = {theta}} than {.arg max_edges} kept.",
      i = "Raise {.arg max_edges}, or lower {.arg theta}."
    ))
  }
  arrows <- lapply(networks, function(net) keyed_arrows(network_edges(net, theta), genes))
  key <- sort(unique(unlist(lapply(arrows, `[[`, "key"), use.names = FALSE)))
  by_condition <- function(field) {
    column <- function(edges) replace(numeric(length(key)), match(edges$key, key), edges[[field]])
    matrix(vapply(arrows, column, as.double(key)), length(key), length(networks))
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
