#' Modules of a gene network
#'
#' Splits a network into groups of genes that are linked more to each other than to the rest, by the
#' Louvain method of [igraph::cluster_louvain()]. The result is the same on every call.
#'
#' The links of an inferred network are its [regulons()], and each gene's 16 closest partners where
#' they exceed chance, regulators or not: genes that move together need have no edge. In a modular
#' network only partners that move the same way count. A link counts by its squared correlation, as
#' a share of both genes' links, so that a faint module is not lost beside a strong one. A table's
#' edges count by the size of their weight.
#'
#' @param net A [gene_network], or a [table of edges][regulanet-edges].
#' @param resolution Positive number: higher values give more and smaller modules.
#' @param object The result of `gene_modules()`.
#' @inheritParams regulanet-arguments
#' @return A data frame of class `gene_modules`, with a row for each gene that has a link. The
#'   largest module comes first, and within a module the most connected genes.
#' * `gene`, `module`: the gene's name, and the number of its module.
#' * `n_edges`: its links to other genes of its module.
#' * `n_targets`: how many of those genes it regulates directly.
#' * `is_regulator`: whether it regulates any of them.
#' * `is_hub`: whether it is among the module's five most connected genes, and has more links than
#'   their average.
#' * `sign`: 1 if it moves with most of its module, and -1 if against it.
#'
#' `summary()` gives a row a module: `module`, `n_genes`, and as text its `hubs` and five leading
#' `regulators`. [regulator_activity()] scores the modules in each sample, and [write_network()]
#' writes them as gene sets, for enrichment tools.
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
  direct <- regulon_edges(net)
  links <- if (inherits(net, "gene_network")) network_links(current_network(net)) else direct
  links$weight <- links$weight %||% rep(1, length(links$target))
  links <- take_pairs(links, which(links$regulator != links$target & links$weight > 0))
  # Sorting makes the modules independent of the order of the rows.
  genes <- sort(unique(c(links$regulator, links$target)), method = "radix")
  ends <- rbind(match(links$regulator, genes), match(links$target, genes))
  graph <- igraph::make_graph(c(ends), length(genes), directed = FALSE)
  graph <- igraph::set_edge_attr(graph, "weight", value = links$weight)
  graph <- igraph::set_edge_attr(graph, "signed", value = links$weight * (links$sign %||% 1))
  graph <- igraph::simplify(graph, edge.attr.comb = list(weight = "max", signed = "sum"))
  weights <- if (inherits(net, "gene_network")) shared_weights(graph)
  found <- with_seed(1L, igraph::cluster_louvain(graph, weights, resolution))
  new_gene_modules(genes, as.integer(igraph::membership(found)), graph, direct)
}

network_links <- function(net) {
  near <- net$neighbours
  # Published networks and those of format 1 have none.
  if (is.null(near)) {
    near <- net$edges[which(net$edges$q_value <= direct_rules$fdr), ]
    near <- near[data.table::rowid(near$target) <= shortlist_size, ]
  }
  correlation <- c(net$direct$correlation, near$correlation)
  list(
    regulator = c(net$direct$regulator, near[[1L]]), target = c(net$direct$target, near[[2L]]),
    weight = correlation^2, sign = sign(correlation)
  )
}

# Each link's weight over the geometric mean of its genes' totals.
shared_weights <- function(graph) {
  total <- igraph::strength(graph)
  ends <- igraph::as_edgelist(graph)
  igraph::edge_attr(graph, "weight") / sqrt(total[ends[, 1L]] * total[ends[, 2L]])
}

# Which way each gene moves in its `module`, by the signs along a tree of the strongest links.
module_signs <- function(graph, module) {
  n <- length(module)
  ends <- igraph::as_edgelist(graph)
  graph <- igraph::delete_edges(graph, which(module[ends[, 1L]] != module[ends[, 2L]]))
  if (!any(igraph::edge_attr(graph, "signed") < 0)) {
    return(rep(1L, n))
  }
  tree <- igraph::mst(graph, 1 / igraph::edge_attr(graph, "weight"))
  # Gene i + n is gene i turned over. A negative link joins each of its genes to the other's twin.
  ends <- igraph::as_edgelist(tree)
  turn <- n * (igraph::edge_attr(tree, "signed") < 0)
  twins <- rbind(c(ends[, 1L], ends[, 1L] + n), c(ends[, 2L] + turn, ends[, 2L] + n - turn))
  side <- igraph::components(igraph::make_graph(c(twins), 2L * n, directed = FALSE))$membership
  sign <- 2L * (side[seq_len(n)] < side[n + seq_len(n)]) - 1L
  sign * (1L - 2L * (stats::ave(sign, module) < 0))
}

genes_shown_per_module <- 5L

new_gene_modules <- function(genes, community, graph, direct) {
  n <- length(genes)
  module <- match(community, order(-tabulate(community)))
  ends <- igraph::as_edgelist(graph)
  n_edges <- tabulate(ends[module[ends[, 1L]] == module[ends[, 2L]], ], n)
  from <- match(direct$regulator, genes)
  to <- match(direct$target, genes)
  inside <- module[from] == module[to] & from != to & !duplicated(edge_key(from, to, n))
  n_targets <- tabulate(from[which(inside)], n)
  columns <- list(
    gene = genes, module = module, n_edges = n_edges, n_targets = n_targets,
    is_regulator = n_targets > 0L, is_hub = n_edges > stats::ave(n_edges, module),
    sign = module_signs(graph, module)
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
    leading_names(object$gene[rows], factor(object$module[rows], modules), genes_shown_per_module)
  }
  by_targets <- order(-object$n_targets)[seq_len(sum(object$n_targets > 0L))]
  data.frame(
    module = modules, n_genes = tabulate(match(object$module, modules), length(modules)),
    hubs = leading(which(object$is_hub)), regulators = leading(by_targets)
  )
}
