#' Gene networks: their edges and graphs
#'
#' What [infer_network()] returns, and the ways to read it.
#'
#' @section Edges:
#' `as.data.frame()` and `tidy()` give one row for each edge, best first.
#'
#' * `regulator`, `target`: the genes' names.
#' * `weight`: positive for activation and negative for repression. It is the ridge coefficient for
#'   `"regression"`, and the correlation for the RBM methods.
#' * `score`: what the edges are ranked by; higher is better.
#' * `p_value`, `q_value`: for the association of the two genes, direct or not. Both directions of
#'   a pair share them. They are `NA` for `"bridged_rbm"`, which has no test.
#' * `correlation`: of the two genes' normal scores.
#' * `stronger`: `TRUE` for the one row of each pair that a graph draws.
#' * `regulator_weight`, `target_weight`, `gap`: for `"bridged_rbm"`, each gene's weight and their
#'   absolute difference. Only edges with a `gap` of at most `theta` are given.
#' * `stability`: after a bootstrap, the share of resamples in which the pair is among the best
#'   `details$n_chosen`. That is the number of edges that `as.igraph()` draws, but at least 1 and at
#'   most twice the genes. `direction_stability` counts only resamples with this row's direction.
#'
#' @section Fields:
#' `edges` (not cut at `theta`), `genes`, `regulators`, `method`, `direction`, `directed` (`FALSE`
#' if neither a rule nor `regulators` gives directions), `theta`, `max_edges`, `bootstrap`,
#' `n_samples`, `n_pairs` (pairs tested), `details` (counts that belong to one method) and
#' `format_version`.
#'
#' @param x,object A `gene_network`.
#' @param fdr `NULL`, or a number from 0 to 1: keep pairs whose `q_value` is at most this. It is
#'   0.05 if neither it nor `top` is given. `"bridged_rbm"` has no test, and takes `theta` instead.
#' @param top `NULL`, or a whole number: keep at most this many of the best pairs.
#' @param theta `NULL` for the network's own, or a number: for `"bridged_rbm"`, the largest `gap`.
#' @param n Whole number: how many edges to print.
#' @param row.names,optional Not used.
#' @inheritParams regulanet-arguments
#' @return `as.data.frame()` and `tidy()` give the edges. `as.igraph()` gives a graph with every
#'   gene as a vertex, and one edge for each pair kept, in its stronger direction. The columns above
#'   are its edge attributes; `weight` is signed, so pass `weights = NA` or its absolute value to
#'   algorithms that need positive weights.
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

new_gene_network <- function(edges, genes, is_regulator, settings, n_samples, n_pairs, details) {
  structure(
    list(
      edges = edges, genes = genes, regulators = genes[is_regulator], method = settings$method,
      direction = settings$direction,
      directed = settings$direction != "none" || !all(is_regulator), theta = settings$theta,
      max_edges = settings$max_edges, bootstrap = settings$bootstrap, n_samples = n_samples,
      n_pairs = n_pairs, details = details, format_version = 1L
    ),
    class = "gene_network"
  )
}

network_edges <- function(net, theta = NULL) {
  theta <- check_theta(theta, net$method, default = net$theta)
  if (is.null(theta)) net$edges else frame_rows(net$edges, net$edges$gap <= theta)
}

# One row for each pair that a graph draws, best first.
network_arrows <- function(net, fdr = NULL, top = NULL, theta = NULL) {
  edges <- network_edges(net, theta)
  if (is.null(fdr) && is.null(top) && !is.null(net$direct)) {
    return(net$direct)
  }
  if (net$method == "bridged_rbm") {
    if (!is.null(fdr)) {
      abort("{.val bridged_rbm} has no test, so {.arg fdr} does not apply: use {.arg theta}.")
    }
    passes <- TRUE
  } else {
    fdr <- fdr %||% if (is.null(top)) 0.05 else 1
    passes <- edges$q_value <= check_number(fdr, min = 0, max = 1)
  }
  rows <- which(edges$stronger & passes)
  frame_rows(edges, if (is.null(top)) rows else utils::head(rows, check_count(top)))
}

#' @rdname gene_network
#' @export
as.data.frame.gene_network <- function(x, row.names = NULL, # nolint: object_name_linter.
                                       optional = FALSE, ..., theta = NULL) {
  check_frame_dots(...)
  network_edges(x, theta)
}

# data.frame() and write.csv() pass `stringsAsFactors` to every as.data.frame() method.
check_frame_dots <- function(..., stringsAsFactors = FALSE) { # nolint: object_name_linter.
  do.call(check_dots_empty, list(...), quote = TRUE, envir = parent.frame())
}

#' @rdname gene_network
#' @export
tidy.gene_network <- function(x, ..., theta = NULL) {
  check_dots_empty(...)
  network_edges(x, theta)
}

#' @rdname gene_network
#' @export
as.igraph.gene_network <- function(x, ..., fdr = NULL, top = NULL, theta = NULL) {
  check_dots_empty(...)
  arrows <- network_arrows(x, fdr, top, theta)
  edge_graph(arrows[names(arrows) != "stronger"], x$genes, x$directed)
}
