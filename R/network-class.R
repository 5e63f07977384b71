#' Gene networks: their edges and graphs
#'
#' What [infer_network()] returns, and the ways to read it.
#'
#' @section Edges:
#' `as.data.frame()` and `tidy()` give one row for each edge, best first.
#'
#' * `regulator`, `target`: the genes' names.
#' * `weight`: from -1 for repression to 1 for activation. It is the `correlation`, with the sign
#'   that a time course or a signed table of `known` edges gives, if there is one.
#' * `score`: what the edges are ranked by; higher is better.
#' * `p_value`, `q_value`: for the association of the two genes, direct or not. Both directions of
#'   a pair share them. They are `NA` for `"bridged_rbm"`, which has no test.
#' * `correlation`: of the two genes' normal scores, or for single cells their values.
#' * For a perturbed regulator, `weight`, `correlation` and the test describe the target's response.
#'   One of \eqn{d} standard deviations has the weight \eqn{d / \sqrt{d^2 + 4}}{d / sqrt(d^2 + 4)}.
#' * `stronger`: `TRUE` for the one row of each pair that a graph draws.
#' * `known`: with `known` edges, whether this is one of them.
#' * `same_gene`: where several features are of one gene, whether these two are.
#' * `regulator_weight`, `target_weight`, `gap`: for `"bridged_rbm"`, each gene's weight and their
#'   absolute difference. Only edges with a `gap` of at most `theta` are given.
#' * `stability`: after a bootstrap, the share of resamples in which the pair is among the best
#'   `details$n_chosen`. That is the number of edges that `as.igraph()` draws, but at least 1 and at
#'   most twice the genes. `direction_stability` counts only resamples with this row's direction.
#'
#' @section Fields:
#' * `edges` (not cut at `theta`); `direct`, the rows of [regulons()] with all the columns above;
#'   `neighbours`, the pairs of close partners that [gene_modules()] uses; and `n_edges`, as in the
#'   summary.
#' * `genes` (with any that were perturbed but not measured), `regulators`, `genes_of` (each
#'   feature's gene, if the data name it), `n_samples`, `n_missing` (values) and `n_pairs` (pairs
#'   tested).
#' * `method` (the one that was used), `direction`, `directed` (`FALSE` if neither a rule nor
#'   `regulators` gives directions), `theta`, `max_edges`, `bootstrap`, `normalise` (what was done,
#'   or `NULL`) and `given` (which of `known`, `allowed`, `perturbed` and `time` were).
#' * `knowledge`: with `known` edges, a list of `n_known`, the `weight` that they were given, the
#'   area under the precision-recall curve when they are held out (`aupr`), the same from the data
#'   alone (`aupr_without`), and its `chance` level.
#' * `notes` (what was changed or set aside), `details` (figures that belong to one method) and
#'   `format_version`.
#'
#' @param x,object A `gene_network`.
#' @param fdr `NULL`, or a number from 0 to 1: keep the ranked edges whose `q_value` is at most
#'   this, direct or not. `"bridged_rbm"` has no test, and takes `theta` instead.
#' @param top `NULL`, or a whole number: keep at most this many of the best pairs.
#' @param theta `NULL` for the network's own, or a number: for `"bridged_rbm"`, the largest `gap`.
#' @param n Whole number: how many edges to print.
#' @param row.names,optional Not used.
#' @inheritParams regulanet-arguments
#' @return `as.data.frame()` and `tidy()` give the ranked edges. `as.igraph()` gives a graph of the
#'   direct edges, or with `fdr` or `top` of those pairs, each in its stronger direction. Every gene
#'   is a vertex, with the logical attribute `regulator`. The columns above are the edges'
#'   attributes, except that `weight` is positive, as igraph's algorithms need, and `sign` is 1 or
#'   -1.
#'
#'   `summary()` gives a list: the `network`; `n_edges`, the pairs that pass each of several values
#'   of `fdr` or `theta`; and `regulators`, each regulator's number of `targets`, `activated` and
#'   `repressed` in the graph, most first.
#' @examples
#' set.seed(1)
#' net <- infer_network(simulate_network(n_samples = 100, n_genes = 30))
#' head(as.data.frame(net))
#' summary(net)
#' as.igraph(net, top = 20)
#' @name gene_network
NULL

new_gene_network <- function(tables, found, data, settings) {
  genes <- network_genes(data)
  given <- c("known", "allowed", "perturbed", "time")
  is_regulator <- data$knowledge$may_regulate %||% data$is_regulator
  is_one_way <- !all(is_regulator) || !is.null(found$responses %||% found$genes$allowed)
  readings <- list(raised = found$responses$raised, ordered = found$genes$is_ordered)
  structure(
    list(
      edges = tables$edges, direct = tables$direct, neighbours = tables$neighbours,
      n_edges = tables$n_edges, genes = genes, genes_of = data$genes_of,
      regulators = genes[is_regulator], method = settings$method, direction = settings$direction,
      directed = settings$direction != "none" || is_one_way, theta = settings$theta,
      max_edges = settings$max_edges, bootstrap = settings$bootstrap,
      n_samples = nrow(data$values), n_pairs = found$genes$n_pairs,
      details = c(found$details, Filter(length, readings)),
      given = given[lengths(data$knowledge[given]) > 0L], knowledge = found$knowledge,
      n_missing = if (anyNA(data$values)) sum(is.na(data$values)) else 0L,
      notes = NULL, normalise = NULL, format_version = 3L
    ),
    class = "gene_network"
  )
}

network_edges <- function(net, theta = NULL, fdr = NULL) {
  theta <- check_theta(theta, net$method, default = net$theta)
  if (!is.null(theta) && !is.null(fdr)) {
    abort("{.val {net$method}} has no test, so {.arg fdr} does not apply: use {.arg theta}.")
  }
  edges <- net$edges
  if (!is.null(theta)) edges <- frame_rows(edges, edges$gap <= theta)
  if (!is.null(fdr)) edges <- frame_rows(edges, edges$q_value <= check_number(fdr, 0, 1))
  edges
}

# One row for each pair that a graph draws, best first: the direct edges, unless others are asked
# for.
network_arrows <- function(net, fdr = NULL, top = NULL, theta = NULL) {
  if (is.null(fdr) && is.null(top) && (is.null(theta) || identical(theta, net$theta))) {
    return(net$direct)
  }
  edges <- network_edges(net, theta, fdr)
  rows <- which(edges$stronger)
  frame_rows(edges, if (is.null(top)) rows else utils::head(rows, check_count(top)))
}

# Whether `max_edges` has left out pairs that were scored.
is_cut_short <- function(net) {
  sum(net$edges$stronger) < net$n_pairs && nrow(net$edges) == net$max_edges
}

note_if_cut_short <- function(net, fdr) {
  if (!is.null(fdr) && is_cut_short(net)) {
    inform(c(
      i = "Only the best {count_of(net$max_edges, 'edge')} were kept, so others may pass {.arg fdr}
           too. {.fn summary} counts them all, and {.arg max_edges} keeps more."
    ))
  }
}

#' @rdname gene_network
#' @export
as.data.frame.gene_network <- function(x, row.names = NULL, # nolint: object_name_linter.
                                       optional = FALSE, ..., fdr = NULL, theta = NULL) {
  check_frame_dots(...)
  tidy(x, fdr = fdr, theta = theta)
}

#' @rdname gene_network
#' @export
tidy.gene_network <- function(x, ..., fdr = NULL, theta = NULL) {
  check_dots_empty(...)
  edges <- network_edges(x, theta, fdr)
  note_if_cut_short(x, fdr)
  edges
}

#' @rdname gene_network
#' @export
as.igraph.gene_network <- function(x, ..., fdr = NULL, top = NULL, theta = NULL) {
  check_dots_empty(...)
  arrows <- network_arrows(current_network(x), fdr, top, theta)
  if (is.null(top)) note_if_cut_short(x, fdr)
  signed <- signed_weights(arrows)
  others <- arrows[!names(arrows) %in% c(names(signed), "stronger")]
  graph <- edge_graph(c(signed, others), x$genes, x$directed)
  sources <- if (length(x$regulators) < length(x$genes)) x$regulators else arrows$regulator
  igraph::set_vertex_attr(graph, "regulator", value = x$directed & x$genes %in% sources)
}

# A graph on all `vertices`, from a table with `regulator`, `target` and the edges' attributes.
edge_graph <- function(edges, vertices, directed = TRUE) {
  graph <- igraph::make_empty_graph(length(vertices), directed = directed)
  graph <- igraph::set_vertex_attr(graph, "name", value = vertices)
  ends <- match(rbind(edges$regulator, edges$target), vertices)
  igraph::add_edges(graph, ends, attr = as.list(edges)[!names(edges) %in% c("regulator", "target")])
}
