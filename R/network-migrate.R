# Networks and comparisons of format 1 become today's here, as they enter.
current_network <- function(x) {
  if (!identical(x$format_version, 1L)) {
    return(x)
  }
  x$format_version <- 2L
  if (inherits(x, "gene_network")) migrate_network(x) else migrate_comparison(x)
}

# It had no direct edges, and drew the pairs that are associated.
migrate_network <- function(net) {
  edges <- network_edges(net, fdr = if (is_tested(net)) 0.05)
  net$direct <- frame_rows(edges, edges$stronger)
  if (is_tested(net)) {
    net$kept_by <- "association"
    net$description <- paste("Edges were ranked by an earlier version's", net$method, "method.")
  }
  net
}

# It kept only the correlations, so their ties and gaps are not allowed for.
migrate_comparison <- function(x) {
  x$networks <- lapply(x$networks, current_network)
  if (is_tested(x)) {
    correlation <- unname(as.matrix(x$changes[paste0("weight_", x$conditions)]))
    x$profile <- with_edge_flags(list(
      z = atanh(correlation_damping(x$n_samples) * correlation),
      weight = (correlation != 0) * rep(unname(x$n_samples) - 3, each = nrow(correlation))
    ))
  }
  x
}
