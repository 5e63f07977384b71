#' The direct edges of a gene network
#'
#' The sparse network of each regulator's likely direct targets: the pairs that are associated, and
#' that the target's other likely regulators do not explain. Graphs, plots, summaries and files show
#' these edges by default, and `max_edges` does not limit them.
#'
#' In simulated networks under one in ten of these pairs is false, and on noise there are next to
#' none. Their directions are less sure.
#' In real data a regulator's transcript may only mark the process that its targets follow, so
#' regulators of one cell type share targets, and most edges are indirect. `allowed`, `known` and
#' `perturbed` of [infer_network()] bring other evidence to bear. Expression alone seldom shows
#' repression in a transcriptome: a gene that goes against a regulator mostly marks another
#' process. Two probes of one gene are no edge, where the data name the features' genes.
#' [network_methods] has the rule. For `"bridged_rbm"` the edges are those within `theta`, and for a
#' network saved by version 0.1 they are the associated pairs.
#'
#' @param net A [gene_network].
#' @inheritParams regulanet-arguments
#' @return A data frame with one row an edge, best first: `regulator`, `target`, `sign` (1 for
#'   activation and -1 for repression) and `weight`, the size of the genes' correlation.
#' @seealso [regulator_activity()], [gene_modules()], [write_network()]
#' @examples
#' set.seed(1)
#' head(regulons(infer_network(simulate_network(n_samples = 100, n_genes = 30))))
#' @export
regulons <- function(net, ...) {
  check_dots_empty(...)
  if (missing(net)) abort("{.arg net} is needed: the result of {.fn infer_network}.")
  check_class(net, "gene_network", "a gene network from infer_network()")
  signed_weights(network_arrows(current_network(net)))
}

# igraph's layouts refuse a weight of zero.
signed_weights <- function(arrows) {
  data.frame(
    regulator = arrows$regulator, target = arrows$target,
    sign = 1L - 2L * (arrows$weight < 0), weight = pmax(abs(arrows$correlation), 1e-6)
  )
}

# The edges of a network's regulons, or of a table. An undirected edge runs both ways.
regulon_edges <- function(net) {
  if (!inherits(net, "gene_network")) {
    return(both_ways(read_edges(net, "net")))
  }
  both_ways(c(regulons(net), directed = net$directed))
}
