#' The direct edges of a gene network
#'
#' The sparse network of each regulator's likely direct targets.
#'
#' @param net A [gene_network].
#' @inheritParams regulanet-arguments
#' @return A data frame with one row an edge, best first: `regulator`, `target`, `sign` (1 for
#'   activation and -1 for repression) and `weight` (positive, at most 1).
#' @examples
#' set.seed(1)
#' head(regulons(infer_network(simulate_network(n_samples = 100, n_genes = 30))))
#' @export
regulons <- function(net, ...) {
  check_dots_empty(...)
  if (missing(net)) abort("{.arg net} is needed: the result of {.fn infer_network}.")
  check_class(net, "gene_network", "a gene network from infer_network()")
  arrows <- network_arrows(net)
  data.frame(
    regulator = arrows$regulator, target = arrows$target,
    sign = 1L - 2L * (arrows$weight < 0), weight = abs(arrows$correlation)
  )
}
