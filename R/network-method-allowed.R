# Edges that other evidence allows, such as a motif near the target. No other edge is scored, so
# only allowed regulators compete for a target, and only allowed pairs are tested.

# Column numbers `from` and `to`, and a `weight`. Every feature of a gene has the gene's edges.
match_allowed <- function(allowed, genes, is_regulator, symbols) {
  given <- weighted_edges(allowed, "allowed")
  gene_of <- unname(symbols[genes]) %||% genes
  gene_of <- ifelse(is.na(gene_of), genes, gene_of)
  features <- split(seq_along(genes), match(gene_of, gene_of))
  edges <- list(from = given$regulator, to = given$target, weight = given$weight)
  for (end in c("from", "to")) {
    found <- match_symbols(edges[[end]], genes, symbols)
    columns <- as.list(found)
    of_gene <- which(!is.na(found) & !edges[[end]] %in% genes)
    columns[of_gene] <- features[as.character(match(gene_of, gene_of)[found[of_gene]])]
    edges <- take_pairs(edges, rep(seq_along(columns), lengths(columns)))
    edges[[end]] <- as.integer(unlist(columns))
  }
  usable_edges(edges, given, "allowed", genes, is_regulator)
}

# The edges among standardise_genes(), as `first`, `second` and `weight`.
place_edges <- function(edges, genes) {
  placed <- list(first = match(edges$from, genes$columns), second = match(edges$to, genes$columns))
  take_pairs(c(placed, edges[-(1:2)]), which(!is.na(placed$first + placed$second)))
}

# As distinct_pairs(). A pair that is allowed one way leads with its regulator.
allowed_pairs <- function(allowed, n_genes) {
  two_way <- !is.na(match_edges(allowed$second, allowed$first, allowed, n_genes))
  pairs <- c(allowed[c("first", "second")], list(two_way = two_way))
  take_pairs(pairs, which(!two_way | allowed$first < allowed$second))
}

allowed_weights <- function(fit, first, second) {
  weights <- fit$allowed$weight[match_edges(first, second, fit$allowed, ncol(fit$products$right))]
  replace(weights, is.na(weights), 0)
}

# As strongest_products() gives its `rows`.
allowed_shortlists <- function(fit, threads) {
  edges <- fit$allowed
  size <- edge_sizes(fit, edges$first, edges$second, threads)$size
  edges <- take_pairs(edges, order(edges$second, -size, edges$first, method = "radix"))
  edges$place <- data.table::rowid(edges$second)
  edges <- take_pairs(edges, which(edges$place <= shortlist_size))
  rows <- matrix(NA_integer_, shortlist_size, ncol(fit$products$right))
  replace(rows, cbind(edges$place, edges$second), edges$first)
}
