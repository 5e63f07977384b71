#' Compare a network with known edges
#'
#' Measures how well a network's ranking finds edges that are known to be true, and gives the chance
#' level of each measure.
#'
#' Every edge that the network could have held counts: each of its regulators with each other gene.
#' For a table these are the regulators and the targets that it names. Edges that are not listed are
#' tied for last place. Known edges that could not have been found are left out and counted. True
#' edges are taken to be evenly spread within a group of tied scores, so the order of tied rows does
#' not matter.
#'
#' With \eqn{T} true edges, of which the \eqn{k}-th has rank \eqn{r_k}{r[k]}, the area under the
#' precision-recall curve is \eqn{\sum_k (k / r_k) / T}{sum(k / r[k]) / T}. The area under the ROC
#' curve is the chance that a true edge outscores a false one, with ties counted as half.
#'
#' @param net A [gene_network], or another program's [table of edges][regulanet-edges]. A table is
#'   ranked by its score, or else by the size of its weight; with neither, its edges are tied.
#' @param known The true edges: a [table of edges][regulanet-edges] or an igraph graph.
#' @param regulators,targets For a table: `NULL`, or character vectors of all the genes that its
#'   program considered in each role. Give them when the table is only the top of a longer ranking.
#' @param k `NULL`, or whole numbers: the ranks at which to give the precision. `NULL` means 10, 100
#'   and the number of known edges.
#' @param directed `TRUE` or `FALSE`: whether an edge must have the right direction. `NULL` means
#'   `TRUE`, unless `known` is an undirected graph. Without directions a pair has its better score.
#' @param x,object A `network_validation`.
#' @inheritParams regulanet-arguments
#' @return A list of class `network_validation`:
#' * `auroc`, `aupr`: the areas under the ROC and precision-recall curves.
#' * `precision_at_k`: the share of true edges among the best `k`, named by `k`.
#' * `direction_accuracy`: of the `n_directed` known one-way edges whose pair is listed and could
#'   run either way, the share that score higher than their reverse. `NA` if there are none.
#' * `chance`: a list of the same four for a random ranking.
#' * `curve`: a data frame of `rank`, `score`, `recall` and `precision` at each true edge.
#' * `n_known`, `n_found` (known edges that are listed), `n_left_out`, `n_possible`, `directed`.
#'
#' `tidy()` and `summary()` give a data frame of `measure`, `value` and `chance`.
#' @examples
#' set.seed(1)
#' simulated <- simulate_network(n_samples = 100, n_genes = 30)
#' validate_network(infer_network(simulated), simulated$edges)
#' @export
validate_network <- function(net, known, ..., k = NULL, directed = NULL, regulators = NULL,
                             targets = NULL) {
  check_dots_empty(...)
  if (missing(net) || missing(known)) abort("Both {.arg net} and {.arg known} are needed.")
  known <- read_edges(known)
  directed <- directed %||% known$directed
  check_flag(directed)
  if (!is.null(k)) k <- check_count(k, min = 1, several = TRUE)
  space <- edge_space(net, regulators, targets, directed)
  truth <- possible_edges(known, space)
  listed <- listed_edges(space)
  is_true <- listed$key %in% truth$key
  groups <- score_groups(listed$score, is_true, space$n_possible, length(truth$key))
  k <- k %||% sort(unique(c(10L, 100L, length(truth$key))))
  new_network_validation(
    groups, k[k <= space$n_possible], direction_accuracy(truth, listed, space),
    list(
      n_known = length(truth$key), n_found = sum(is_true), n_left_out = truth$n_left_out,
      n_possible = space$n_possible, directed = directed
    )
  )
}

# The network's `edges`, and its `genes` with the flags `is_regulator` and `is_target`, which say
# which edges were possible.
edge_space <- function(net, regulators, targets, directed) {
  space <- if (inherits(net, "gene_network")) {
    if (!is.null(regulators %||% targets)) {
      abort("{.arg regulators} and {.arg targets} apply only to a table: a network knows its own.")
    }
    list(
      edges = network_edges(net), genes = net$genes, is_regulator = net$genes %in% net$regulators,
      is_target = rep(TRUE, length(net$genes))
    )
  } else {
    table_space(read_edges(net, "net", ranked = TRUE), regulators, targets)
  }
  n_both <- sum(space$is_regulator & space$is_target)
  n_possible <- as.double(sum(space$is_regulator)) * sum(space$is_target) - n_both
  c(space, list(directed = directed, n_possible = n_possible - (!directed) * choose(n_both, 2)))
}

table_space <- function(edges, regulators, targets) {
  edges <- both_ways(edges)
  edges$score <- edges$score %||% edges$weight %||% rep(1, length(edges$target))
  if (anyNA(c(edges$regulator, edges$target))) abort("An edge of {.arg net} has no gene's name.")
  names_in <- function(given, listed, name) {
    if (!is.null(given) && (!is.atomic(given) || anyNA(given))) {
      abort_argument(given, name, "NULL or the names of genes")
    }
    unique(trim_spaces(unique(as_text(given %||% listed))))
  }
  regulators <- names_in(regulators, edges$regulator, "regulators")
  listed <- names_in(NULL, edges$target)
  # A program that gave one regulator a regulator could have given one to any.
  targets <- names_in(targets, c(listed, if (any(regulators %in% listed)) regulators), "targets")
  genes <- union(regulators, targets)
  list(
    edges = edges, genes = genes, is_regulator = genes %in% regulators,
    is_target = genes %in% targets
  )
}

# The `key` of each edge, NA for one that is not possible, with the numbers of its two genes.
locate_edges <- function(edges, space) {
  from <- match_genes(edges$regulator, space$genes)
  to <- match_genes(edges$target, space$genes)
  possible <- from != to & (can_run(from, to, space) | (!space$directed & can_run(to, from, space)))
  key <- (if (space$directed) edge_key else pair_key)(from, to, length(space$genes))
  list(key = replace(key, !possible %in% TRUE, NA), from = from, to = to)
}

can_run <- function(from, to, space) {
  space$is_regulator[from] & space$is_target[to]
}

possible_edges <- function(known, space) {
  edges <- locate_edges(known, space)
  if (all(is.na(edges$key))) {
    abort(c(
      "{.arg known} has no edge that {.arg net} could have found.",
      x = if (length(edges$key) > 0L) "Its regulators are {quote_some(known$regulator, 4L)}.",
      i = "Those of the network are {quote_some(space$genes[space$is_regulator], 4L)}."
    ))
  }
  truth <- take_pairs(edges, which(!is.na(edges$key) & !duplicated(edges$key)))
  c(truth, list(n_left_out = sum(is.na(edges$key))))
}

# The `key` and best `score` of each distinct edge, best first.
listed_edges <- function(space) {
  edges <- list(key = locate_edges(space$edges, space)$key, score = space$edges$score)
  edges <- take_pairs(edges, order(-edges$score, method = "radix"))
  take_pairs(edges, which(!is.na(edges$key) & !duplicated(edges$key)))
}

# Groups of tied edges, best first, and last of all those not listed: each one's `score`, `size`
# and number of `hits`.
score_groups <- function(score, is_true, n_possible, n_true) {
  runs <- rle(score)
  hits <- diff(c(0, cumsum(is_true)[cumsum(runs$lengths)]))
  groups <- list(
    score = c(runs$values, NA), size = c(runs$lengths, n_possible - length(score)),
    hits = c(hits, n_true - sum(hits))
  )
  take_pairs(groups, which(groups$size > 0))
}

direction_accuracy <- function(truth, listed, space) {
  reverse <- edge_key(truth$to, truth$from, length(space$genes))
  score_of <- function(key) c(listed$score, -Inf)[match(key, listed$key, length(listed$key) + 1L)]
  open <- space$directed & can_run(truth$to, truth$from, space) & !reverse %in% truth$key &
    (truth$key %in% listed$key | reverse %in% listed$key)
  ahead <- score_of(truth$key[open])
  back <- score_of(reverse[open])
  right <- (ahead > back) + (ahead == back) / 2
  list(share = if (any(open)) mean(right) else NA_real_, n = sum(open))
}
