#' Modules of a gene network
#'
#' Splits the network of [regulons()] into groups of genes that are linked more to each other than
#' to the rest, by the Louvain method of [igraph::cluster_louvain()]. Edges count by their weight,
#' whatever their sign and direction. The result is the same on every call.
#'
#' @param net A [gene_network], or a [table of edges][regulanet-edges].
#' @param resolution Positive number: higher values give more and smaller modules.
#' @param object The result of `gene_modules()`.
#' @inheritParams regulanet-arguments
#' @return A data frame of class `gene_modules`, with a row for each gene that has an edge. The
#'   largest module comes first, and within a module the most connected genes.
#' * `gene`, `module`: the gene's name, and the number of its module.
#' * `n_edges`: its links to other genes of its module.
#' * `n_targets`: how many of those genes it regulates.
#' * `is_regulator`: whether it regulates any of them.
#' * `is_hub`: whether it is among the module's five most connected genes, and has more links than
#'   their average.
#'
#' `summary()` gives a row a module: `module`, `n_genes`, and as text its `hubs` and five leading
#' `regulators`. [write_network()] writes the modules as gene sets, for enrichment tools.
#' @examples
#' set.seed(1)
#' modules <- gene_modules(infer_network(simulate_network(n_samples = 200, n_genes = 60)))
#' head(modules)
#' summary(modules)
#' @export
gene_modules <- function(net, ..., resolution = 1) {
  check_dots_empty(...)
  if (missing(net)) abort("{.arg net} is needed: a gene network or a table of edges.")
  resolution <- check_number(resolution, min = 0, open = TRUE)
  edges <- regulon_edges(net)
  edges$weight <- edges$weight %||% rep(1, length(edges$target))
  edges <- take_pairs(edges, which(edges$regulator != edges$target & edges$weight > 0))
  # Sorting makes the modules independent of the order of the rows.
  genes <- sort(unique(c(edges$regulator, edges$target)), method = "radix")
  from <- match(edges$regulator, genes)
  to <- match(edges$target, genes)
  graph <- igraph::make_graph(c(rbind(from, to)), length(genes), directed = FALSE)
  graph <- igraph::set_edge_attr(graph, "weight", value = edges$weight)
  graph <- igraph::simplify(graph, edge.attr.comb = "max")
  found <- with_seed(1L, igraph::cluster_louvain(graph, resolution = resolution))
  new_gene_modules(genes, as.integer(igraph::membership(found)), from, to)
}

genes_shown_per_module <- 5L

new_gene_modules <- function(genes, community, from, to) {
  n <- length(genes)
  module <- match(community, order(-tabulate(community)))
  inside <- module[from] == module[to]
  links <- inside & !duplicated(pair_key(from, to, n))
  n_edges <- tabulate(c(from[links], to[links]), n)
  n_targets <- tabulate(from[inside & !duplicated(edge_key(from, to, n))], n)
  columns <- list(
    gene = genes, module = module, n_edges = n_edges, n_targets = n_targets,
    is_regulator = n_targets > 0L, is_hub = n_edges > stats::ave(n_edges, module)
  )
  columns <- take_pairs(columns, order(module, -n_edges, -n_targets))
  columns$is_hub <- columns$is_hub & sequence(tabulate(module)) <= genes_shown_per_module
  structure(new_frame(columns, n), class = c("gene_modules", "data.frame"))
}

#' @rdname gene_modules
#' @export
summary.gene_modules <- function(object, ...) {
  if (!all(c("gene", "module", "n_targets", "is_hub") %in% names(object))) {
    return(NextMethod())
  }
  check_dots_empty(...)
  modules <- unique(object$module)
  leading <- function(rows) {
    genes <- split(object$gene[rows], factor(object$module[rows], modules))
    unname(vapply(genes, function(genes) toString(utils::head(genes, genes_shown_per_module)), ""))
  }
  by_targets <- order(-object$n_targets)[seq_len(sum(object$n_targets > 0L))]
  data.frame(
    module = modules, n_genes = tabulate(match(object$module, modules), length(modules)),
    hubs = leading(which(object$is_hub)), regulators = leading(by_targets)
  )
}
