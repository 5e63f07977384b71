# From a method's scored pairs to directed edges. Genes are numbered as standardise_genes() orders
# them, so `first` is always a regulator.

# What the method found in `data` (see build_network()), with the `genes`. A small network is
# tested whole, so that its q-values are exact.
find_pairs <- function(data, n_pairs, settings, run, whole_if_small = FALSE) {
  method <- network_method(settings$method)
  genes <- standardise_genes(
    data$values, data$is_regulator, data$design, run$threads, isTRUE(method$takes_sparse),
    data$strata, run
  )
  genes <- with_knowledge(genes, data$knowledge)
  if (genes$n_pairs > 0) genes$even_share <- even_share(genes)
  if (whole_if_small && genes$n_pairs <= settings$max_exact_pairs) n_pairs <- Inf
  found <- if (genes$n_pairs > 0) {
    method$find_pairs(genes, min(n_pairs, genes$n_pairs), settings, run)
  } else {
    list(pairs = list(first = integer(), second = integer(), score = numeric()), details = list())
  }
  if (!is.null(data$knowledge$perturbed)) {
    found$responses <- perturbation_responses(genes, found$score_edges, run)
  }
  c(found, list(genes = genes))
}

# The best `limit` edges of some `rows` of the pairs, best first: `first` regulates `second`, `pair`
# is the row, and `is_forward` says which of its directions this is.
orient_pairs <- function(pairs, rows, genes, direction, limit, threads) {
  needed <- names(pairs) %in% c("first", "second", "two_way", "score", "forward", "backward")
  pairs <- take_pairs(pairs[needed], rows)
  two_way <- pairs$two_way %||% (pairs$second <= genes$n_regulators)
  forward <- backward <- pairs$score
  leads <- rep(TRUE, length(two_way))
  if (direction == "asymmetry" && length(two_way) > 0L) {
    forward <- pairs$forward
    backward <- pairs$backward
    leads <- !two_way | forward >= backward
  }
  ahead <- seq_along(leads)
  back <- which(two_way)
  if (direction == "naive_bayes") {
    regulators <- genes$values[, genes$columns[seq_len(genes$n_regulators)], drop = FALSE]
    leads[back] <- naive_bayes_forward(
      fill_with_means(as.matrix(regulators)), pairs$first[back], pairs$second[back], threads
    )
    ahead <- which(leads)
    back <- which(!leads)
  }
  best_pairs(list(
    first = c(pairs$first[ahead], pairs$second[back]),
    second = c(pairs$second[ahead], pairs$first[back]),
    score = c(forward[ahead], backward[back]),
    pair = rows[c(ahead, back)],
    is_forward = rep(c(TRUE, FALSE), c(length(ahead), length(back))),
    stronger = c(leads[ahead], !leads[back])
  ), limit = limit)
}

# The tables of `edges`, `direct` ones and `neighbours`, and `n_edges`, the pairs by threshold.
tabulate_edges <- function(found, data, settings, run) {
  method <- network_method(settings$method)
  genes <- found$genes
  pairs <- found$pairs
  orient <- function(rows, limit) {
    orient_pairs(pairs, rows, genes, settings$direction, limit, run$threads)
  }
  edges <- orient(seq_along(pairs$first), settings$max_edges)
  is_whole <- genes$n_pairs <= settings$max_exact_pairs || !is.null(genes$allowed)
  is_used <- is_whole | tabulate(edges$pair, length(pairs$first)) > 0L
  used <- which(is_used | (pairs$support %||% 0) > 0)
  edges$pair <- match(edges$pair, used)
  pairs <- take_pairs(pairs, used)
  pairs$correlation <- pair_correlations(genes, pairs, run$threads)
  tested <- list(n_edges = found$n_edges)
  if (!is.null(method$test) && length(used) > 0L) {
    test <- method$test(genes, found, run)
    tested <- test_pairs(pairs, test, genes$n_pairs, is_whole)
    pairs <- tested$pairs
  }
  passes <- if (is.null(tested$cutoff)) FALSE else pairs$p_value <= tested$cutoff
  direct <- orient(which(pairs$support + passes >= 2), Inf)
  values <- function(edges) edge_values(edges, pairs, genes$columns, method)
  responses <- found$responses
  direct <- values(take_pairs(direct, which(direct$stronger)))
  direct <- with_responses(direct, responses, Inf, which(as.logical(responses$edges$is_direct)))
  # Only an experiment can show that two genes regulate each other.
  direct <- name_edges(
    take_pairs(direct, direct$stronger | direct$from %in% responses$sources), data
  )
  if (!is.null(direct$same_gene)) direct <- frame_rows(direct, !direct$same_gene)
  list(
    edges = name_edges(with_responses(values(edges), responses, settings$max_edges), data),
    direct = direct, neighbours = name_partners(found$partners, genes, data),
    n_edges = tested$n_edges
  )
}

name_partners <- function(partners, genes, data) {
  if (!is.null(partners)) {
    names <- colnames(data$values)[genes$columns]
    data.frame(
      gene = names[partners$first], partner = names[partners$second],
      correlation = partners$correlation
    )
  }
}

# The columns of the table of edges, with column numbers `from` and `to` for the genes.
edge_values <- function(edges, pairs, columns, method) {
  row <- edges$pair
  by_direction <- function(forward, backward) {
    as.double(c(backward, forward))[row + length(pairs$first) * edges$is_forward]
  }
  weight <- correlation <- pairs$correlation[row]
  sign <- by_direction(pairs$forward_sign, pairs$backward_sign)
  turned <- which(sign * correlation < 0)
  weight[turned] <- -weight[turned]
  c(
    list(
      from = columns[edges$first], to = columns[edges$second], weight = weight, score = edges$score,
      p_value = as.double(pairs$p_value)[row], q_value = as.double(pairs$q_value)[row],
      correlation = correlation, stronger = edges$stronger
    ),
    if (!is.null(method$columns)) method$columns(by_direction, pairs)
  )
}

# The features, then the perturbed genes that were not measured.
network_genes <- function(data) {
  c(colnames(data$values), data$knowledge$unmeasured)
}

name_edges <- function(edges, data) {
  from <- edges$from
  to <- edges$to
  names <- network_genes(data)
  known <- data$knowledge$known
  gene <- unname(data$genes_of[names])
  table <- c(
    list(regulator = names[from], target = names[to]), edges[-(1:2)],
    if (!is.null(known)) {
      n <- length(names)
      list(known = edge_key(from, to, n) %in% edge_key(known$from, known$to, n))
    },
    if (anyDuplicated(gene, incomparables = NA) > 0L) {
      list(same_gene = (gene[from] == gene[to]) %in% TRUE)
    }
  )
  new_frame(table, length(from))
}
