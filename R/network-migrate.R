# Networks and comparisons of earlier formats become today's here, as they enter.
current_network <- function(x) {
  if (!inherits(x, "gene_network")) {
    return(if (identical(x$format_version, 1L)) migrate_comparison(x) else x)
  }
  if (identical(x$format_version, 1L)) x <- add_direct_edges(x)
  if (identical(x$format_version, 2L)) x <- keep_earlier_method(x)
  x
}

# It had no direct edges, and drew the pairs that are associated.
add_direct_edges <- function(net) {
  edges <- network_edges(net, fdr = if (is_tested(net)) 0.05)
  net$direct <- frame_rows(edges, edges$stronger)
  if (is_tested(net)) {
    net$kept_by <- "association"
    net$description <- paste("Edges were ranked by an earlier version's", net$method, "method.")
  }
  replace(net, "format_version", 2L)
}

# Its one linear method was a blend, and its neighbours were each target's best regulators.
keep_earlier_method <- function(net) {
  if (!is.null(net$neighbours)) names(net$neighbours)[1:2] <- c("gene", "partner")
  if (net$method == "regression" && is.null(net[["description"]])) {
    net$description <- paste(
      "Edges were ranked by an earlier version's regression method, from damped correlations and",
      "from regressions of each target on every subset of its 12 best regulators. A pair was",
      "called direct if it had a probability of at least 0.8 in those, or further evidence bore it",
      "out, and was associated at a false discovery rate of 0.05."
    )
  }
  replace(net, "format_version", 3L)
}

# It kept only the correlations, so their ties and gaps are not allowed for.
migrate_comparison <- function(x) {
  x$format_version <- 2L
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
