#' Write a network for Cytoscape, enrichment tools or a spreadsheet
#'
#' Writes the graph that `as.igraph()` gives, in UTF-8. For a gene network that is its [regulons()],
#' unless `fdr` or `top` is given. The file's extension chooses the format:
#' * `.graphml`: every edge with all its attributes. Nodes have the genes' names as their ids, and
#'   the attribute `regulator`. Genes with no edge are left out.
#' * `.sif`: tab-separated `regulator`, relation and `target`. The relation is `activates` or
#'   `represses` (`positive` or `negative` without directions), or a comparison's `change`.
#' * `.csv`, `.tsv`: a row an edge, with `regulator`, `target` and all attributes. Text that a
#'   spreadsheet would run as a formula (it starts with `=`, `+`, `-` or `@`) gets a leading
#'   apostrophe.
#' * `.gmt`: gene sets for GSEA and its like, a line a regulator: its name, a description, and its
#'   targets.
#'
#' The result of [gene_modules()] is written as gene sets, or as a table. So is that of
#' [master_regulators()], whose sets are the leading targets.
#'
#' @param x A `gene_network`, a `network_comparison`, the result of [gene_modules()] or
#'   [master_regulators()], or a fit from [regulanet()] or [fit_class_networks()].
#' @param path String: the file, which is replaced if it exists.
#' @param ... Passed to `as.igraph()`, to choose the edges: `fdr`, `top` or `theta`; for a fit,
#'   `class`. A fit without `class` gives all its classes' edges, with a `class` attribute.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' net <- infer_network(simulate_network(n_samples = 100, n_genes = 20))
#' path <- tempfile(fileext = ".graphml")
#' write_network(net, path, top = 10)
#' igraph::read_graph(path, format = "graphml")
#' unlink(path)
#' @export
write_network <- function(x, path, ...) {
  tables <- c("gene_modules", "master_regulators")
  check_class(
    x, c("gene_network", "network_comparison", "regulanet", "class_networks", tables),
    "a gene network, its modules or master regulators, a comparison or a fitted classifier"
  )
  if (inherits(x, tables)) {
    check_dots_empty(...)
    sets <- if (inherits(x, "gene_modules")) write_module_sets else write_leading_sets
    writers <- list(gmt = sets, csv = table_writer(","), tsv = table_writer("\t"))
    content <- x
  } else {
    writers <- list(
      graphml = write_graphml, sif = write_sif, gmt = write_regulon_sets,
      csv = table_writer(",", edge_columns), tsv = table_writer("\t", edge_columns)
    )
    content <- graph_to_write(x, ...)
  }
  write <- writers[[match(tolower(tools::file_ext(check_string(path))), names(writers))]] %||%
    abort_argument(
      path, "path", paste("a file name that ends in one of", toString(paste0(".", names(writers))))
    )
  write_whole_file(path, function(file) write(content, file))
  invisible(x)
}

graph_to_write <- function(x, ...) {
  if (inherits(x, c("regulanet", "class_networks"))) {
    return(if (...length() > 0L) as.igraph(x, ...) else edge_graph(
      tidy(x), outcome_of(x)$nodes(networks_of(x))
    ))
  }
  graph <- as.igraph(x, ...)
  igraph::delete_vertices(graph, which(igraph::degree(graph) == 0))
}

# Written here since igraph numbers the nodes, which Cytoscape then shows as their names, and since
# it does not report a full disk.
write_graphml <- function(graph, file) {
  nodes <- igraph::vertex_attr(graph)
  edges <- igraph::edge_attr(graph)
  ids <- xml_text(nodes[["name"]])
  ends <- igraph::as_edgelist(graph, names = FALSE)
  direction <- if (igraph::is_directed(graph)) "directed" else "undirected"
  write_utf8(c(
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    graphml_keys(nodes, "node"), graphml_keys(edges, "edge"),
    sprintf('  <graph id="G" edgedefault="%s">', direction),
    sprintf('    <node id="%s">%s</node>', ids, graphml_data(nodes, "node")),
    sprintf(
      '    <edge source="%s" target="%s">%s</edge>', ids[ends[, 1L]], ids[ends[, 2L]],
      graphml_data(edges, "edge")
    ),
    "  </graph>", "</graphml>"
  ), file)
}

graphml_keys <- function(attributes, element) {
  type_of <- function(x) if (is.logical(x)) "boolean" else if (is.numeric(x)) "double" else "string"
  sprintf(
    '  <key id="%s%d" for="%s" attr.name="%s" attr.type="%s"/>', element, seq_along(attributes),
    element, xml_text(names(attributes)), vapply(attributes, type_of, "")
  )
}

# A missing value is left out, as the format asks.
graphml_data <- function(attributes, element) {
  cells <- Map(function(values, key) {
    text <- if (is.logical(values)) tolower(values) else xml_text(values)
    replace(sprintf('<data key="%s%d">%s</data>', element, key, text), is.na(values), "")
  }, unname(attributes), seq_along(attributes))
  do.call(paste0, cells)
}

xml_text <- function(values) {
  text <- enc2utf8(as.character(values))
  if (is.numeric(values)) {
    return(text)
  }
  broken <- grep("[\001-\010\013\014\016-\037]", text, value = TRUE)
  if (length(broken) > 0L) {
    abort("GraphML cannot hold a control character, as in {quote_some(broken)}: write CSV.")
  }
  # A parser would turn a bare tab or line break in an attribute into a space.
  gsub("\t", "&#9;", htmltools::htmlEscape(text, attribute = TRUE), fixed = TRUE)
}

edge_columns <- function(graph) {
  ends <- igraph::as_edgelist(graph, names = FALSE)
  genes <- as.character(igraph::vertex_attr(graph, "name"))
  c(list(regulator = genes[ends[, 1L]], target = genes[ends[, 2L]]), igraph::edge_attr(graph))
}

write_sif <- function(graph, file) {
  edges <- edge_columns(graph)
  directed <- igraph::is_directed(graph)
  signs <- if (directed) c("activates", "represses") else c("positive", "negative")
  relation <- edges[["change"]] %||% signs[1L + ((edges[["sign"]] %||% edges[["weight"]]) < 0)]
  if (!is.null(edges[["class"]])) relation <- sprintf("%s in %s", relation, edges[["class"]])
  check_unbroken(c(edges$regulator, edges$target, relation), "SIF")
  write_utf8(paste(edges$regulator, relation, edges$target, sep = "\t"), file)
}

check_unbroken <- function(text, format) {
  broken <- grep("[\t\r\n]", unique(text), value = TRUE)
  if (length(broken) > 0L) {
    abort("{format} cannot hold a tab or line break, as in {quote_some(broken)}: write CSV.")
  }
}

write_regulon_sets <- function(graph, file) {
  edges <- both_ways(c(edge_columns(graph)[1:2], directed = igraph::is_directed(graph)))
  write_gene_sets(edges$target, edges$regulator, "targets", file)
}

write_module_sets <- function(modules, file) {
  write_gene_sets(modules$gene, module_names(modules$module), "module", file)
}

write_leading_sets <- function(found, file) {
  regulators <- rep(found$regulator, lengths(found$leading))
  write_gene_sets(as.character(unlist(found$leading)), regulators, "leading targets", file)
}

write_gene_sets <- function(genes, set, description, file) {
  check_unbroken(c(genes, set), "GMT")
  sets <- split(genes, factor(set, unique(set)))
  members <- vapply(sets, function(genes) paste(unique(genes), collapse = "\t"), "")
  write_utf8(sprintf("%s\t%s\t%s", names(sets), description, members), file)
}

# The lines are made here, since data.table::fwrite() does not report a full disk.
table_writer <- function(separator, columns_of = as.list) {
  as_cells <- function(values) {
    if (is.list(values)) values <- join_genes(values)
    cells <- enc2utf8(as.character(values))
    if (is.character(values) || is.factor(values)) {
      cells <- sub("^([ ]*[-=+@\t\r])", "'\\1", cells)
      # Many programs that read TSV know no quotes.
      quoted <- separator == "," | grepl("[\t\r\n\"]", cells)
      cells[quoted] <- sprintf('"%s"', gsub('"', '""', cells[quoted], fixed = TRUE))
    }
    replace(cells, is.na(values), "")
  }
  function(x, file) {
    columns <- columns_of(x)
    rows <- do.call(paste, c(lapply(unname(columns), as_cells), sep = separator))
    write_utf8(c(paste(as_cells(names(columns)), collapse = separator), rows), file)
  }
}
