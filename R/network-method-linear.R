# What the modular and the sparse method share: from their scores of all edges, and what else the
# user knows, to the pairs of network_methods().

# `steps` is NULL for a method that is yet to be chosen. Otherwise it has:
#   score(genes, run)                      `products`, regulators by genes, with a mean square of 1
#   negative                               what a score below zero counts for
#   judge(shortlists, fit, genes, threads) the evidence (see add_knowledge()) on which are direct
#   follows_steps                          TRUE if a time course is better evidence than one time
linear_method <- function(steps = NULL, description = NULL) {
  list(
    direction = "asymmetry", takes_knowledge = TRUE, takes_sparse = TRUE, steps = steps,
    description = description, plan = plan_linear, find_pairs = linear_pairs,
    test = correlation_test, rewiring = correlation_measure
  )
}

# Refuses data that are too large, and returns a rough time on one core.
plan_linear <- function(values, n_regulators) {
  shape <- dim(values)
  if (is_in_blocks(values)) {
    return(cell_network_seconds(values$per_row * shape[[1L]], shape[[2L]], n_regulators))
  }
  if (isS4(values) && fits_cells(shape, n_regulators)) {
    n_values <- if (is_on_disk(values)) 0 else length(values@x)
    return(cell_network_seconds(n_values, shape[[2L]], n_regulators))
  }
  too_large <- min(shape) > max_gram_size || (isS4(values) && prod(shape) > max_densified_values)
  if (too_large && !suits_cells(values, n_regulators)) {
    abort(c(
      "{format_count(shape[[1L]])} samples of {format_count(shape[[2L]])} genes, with
       {count_of(n_regulators, 'regulator')}, are too many for one network.",
      i = "For single cells, give at most {format_count(floor(max_cell_pairs / shape[[2L]]))}
           {.arg regulators}, or keep fewer genes.",
      i = "In data that are not mostly zeros, the samples or the genes must number at most
           {format_count(max_gram_size)}."
    ))
  }
  network_seconds(shape[[1L]], shape[[2L]], n_regulators)
}

linear_pairs <- function(genes, n_pairs, settings, run) {
  # Two edges can be of one pair, which matters if all pairs or one edge of each are wanted. The few
  # others to spare allow for the scan's single precision.
  by_pair <- n_pairs == genes$n_pairs || settings$direction == "naive_bayes"
  n_spare <- min(if (by_pair) n_pairs else 100, choose(genes$n_regulators, 2))
  fit <- fit_linear(genes, settings$method, n_pairs + n_spare, run)
  pairs <- distinct_pairs(
    c(fit$best$first, fit$evidence$first), c(fit$best$second, fit$evidence$second), genes
  )
  c(
    list(
      pairs = c(pairs, pair_scores(fit, pairs, run$threads)),
      score_edges = function(first, second) edge_scores(fit, first, second, run$threads)$score
    ),
    fit[c("method", "details", "knowledge", "partners")]
  )
}

# The pairs of some edges, each with whether it may run `two_way`.
distinct_pairs <- function(first, second, genes) {
  allowed <- genes$allowed
  if (!is.null(allowed)) {
    return(allowed_pairs(allowed, length(genes$columns)))
  }
  pairs <- list(first = pmin(first, second), second = pmax(first, second))
  keys <- quick_key(pairs$first, pairs$second, length(genes$columns))
  # In this order the products read memory in runs.
  distinct <- which(!duplicated(keys))
  pairs <- take_pairs(pairs, distinct[order(keys[distinct], method = "radix")])
  c(pairs, list(two_way = pairs$second <= genes$n_regulators))
}

# What scores every edge, with the `best` edges before those with other `evidence` are raised. So
# the best `n_edges` of all are among those two. `leading` is the size of each target's best edge,
# allowed or not.
fit_linear <- function(genes, name, n_edges, run) {
  genes <- with_partners(genes, run)
  chosen <- if (is.null(network_method(name)$steps)) choose_method(genes, run$threads)
  method <- chosen$method %||% name
  steps <- network_method(method)$steps
  fit <- list(
    method = method, details = c(chosen[-1L], list(chosen = !is.null(chosen))),
    products = steps$score(genes, run),
    negative = steps$negative, allowed = genes$allowed, knowledge = NULL,
    partners = close_partners(genes, keeps_negative = steps$negative == 1)
  )
  fit <- add_knowledge(fit, genes, steps, run)
  found <- strongest_products(
    "Shortlisting regulators", fit$products, shortlist_size, fit$negative, run, n_edges
  )
  fit$best <- found$pairs
  fit$leading <- pmax(found$values[1L, ], -fit$negative * found$values[1L, ])
  shortlists <- if (is.null(fit$allowed)) found$rows else allowed_shortlists(fit, run$threads)
  judged <- steps$judge(shortlists, fit, genes, run$threads)
  fit$evidence <- join_edge_evidence(fit$evidence, judged, length(genes$columns))
  fit
}

# The edges of a matrix that has each target's regulators in a column, with their `slot` in it.
shortlisted_edges <- function(shortlists, slots = which(!is.na(shortlists))) {
  list(first = shortlists[slots], second = (slots - 1L) %/% nrow(shortlists) + 1L, slot = slots)
}

# The signed `value` of each edge in the data, and its `size`.
edge_sizes <- function(fit, first, second, threads) {
  value <- product_values(fit$products, first, second, threads)
  if (!is.null(fit$allowed)) value <- value * allowed_weights(fit, first, second)
  list(value = value, size = pmax(value, -fit$negative * value))
}

# Each edge's `score`, its `support` and its `sign`: see network_methods().
edge_scores <- function(fit, first, second, threads) {
  found <- edge_sizes(fit, first, second, threads)
  evidence <- fit$evidence
  at <- match_edges(first, second, evidence, ncol(fit$products$right))
  of_edge <- function(values) c(values, 0)[replace(at, is.na(at), length(values) + 1L)]
  sign <- of_edge(evidence$sign)
  if (fit$is_lagged) sign <- ifelse(sign == 0, sign(found$value), sign)
  list(
    score = found$size + of_edge(evidence$value), sign = sign, support = of_edge(evidence$support)
  )
}

# The fields that a method gives each pair, besides its genes: see network_methods().
pair_scores <- function(fit, pairs, threads) {
  two_way <- which(pairs$two_way)
  ahead <- edge_scores(fit, pairs$first, pairs$second, threads)
  back <- edge_scores(fit, pairs$second[two_way], pairs$first[two_way], threads)
  back <- lapply(back, function(values) replace(numeric(length(pairs$first)), two_way, values))
  list(
    forward = ahead$score, backward = back$score, score = pmax(ahead$score, back$score),
    forward_sign = ahead$sign, backward_sign = back$sign,
    support = pmax(ahead$support, back$support)
  )
}

# What a method without directions of its own has `found`, with those of the default. The stronger
# direction keeps the pair's score, and the weaker gets the share that the default gives it. A
# curved dependence shows its own direction, which the default cannot see.
borrow_directions <- function(found, genes, run) {
  pairs <- found$pairs
  pairs$two_way <- pairs$second <= genes$n_regulators
  fit <- fit_linear(genes, "auto", 0, run)
  scores <- pair_scores(fit, pairs, run$threads)
  lean <- (scores$forward - scores$backward) /
    pmax(scores$forward + scores$backward, .Machine$double.xmin)
  curved <- which(abs(pairs$asymmetry %||% 0) > 0.25)
  lean[curved] <- pairs$asymmetry[curved]
  lean[!pairs$two_way] <- 1
  weaker <- pairs$score - abs(pairs$score) * 2 * abs(lean) / (1 + abs(lean))
  pairs$forward <- ifelse(lean >= 0, pairs$score, weaker)
  pairs$backward <- ifelse(lean >= 0, weaker, pairs$score)
  pairs$support <- replace(scores$support, curved, 1)
  replace(found, c("pairs", "partners"), list(pairs, fit$partners))
}
