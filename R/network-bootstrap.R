# How often each edge returns when the samples are drawn again.

# Adds `stability` and `direction_stability` to the tables of `net`.
add_stability <- function(net, data, settings, run) {
  n_genes <- length(net$genes)
  net$details$n_chosen <- max(1L, min(nrow(net$direct), 2L * n_genes))
  chosen <- if (nrow(net$edges) > 0L) resample_arrows(data, settings, net$details$n_chosen, run)
  share <- function(from, to) {
    keys <- edge_key(match(from, net$genes), match(to, net$genes), n_genes)
    tabulate(match(chosen, keys), length(keys)) / settings$bootstrap
  }
  net[c("edges", "direct")] <- lapply(net[c("edges", "direct")], function(edges) {
    as_drawn <- share(edges$regulator, edges$target)
    edges$stability <- pmin(as_drawn + share(edges$target, edges$regulator), 1)
    edges$direction_stability <- if (net$directed) as_drawn else rep(NA_real_, nrow(edges))
    edges
  })
  net
}

# The keys of the best `n_chosen` arrows of every resample, end to end. Each has a seed of its own.
resample_arrows <- function(data, settings, n_chosen, run) {
  seeds <- draw_seeds(settings$bootstrap)
  per_shard <- min(ceiling(1e5 / prod(dim(data$values))), 20)
  shards <- unname(split(seeds, ceiling(seq_along(seeds) / per_shard)))
  data <- c(data, list(settings = settings[c("method", "direction", "theta")], n_chosen = n_chosen))
  unlist(run_shards("Resampling", shards, data, bootstrap_shard, run))
}

bootstrap_shard <- function(shard, data, threads, so_far) {
  unlist(lapply(shard, function(seed) with_seed(seed, resample_once(data, threads))))
}

resample_once <- function(data, threads) {
  rows <- seq_len(nrow(data$values))
  groups <- split(rows, data$subject %||% data$knowledge$alike %||% rows, drop = TRUE)
  rows <- unlist(groups[sample.int(length(groups), replace = TRUE)], use.names = FALSE)
  # A file is read in runs.
  if (is_in_blocks(data$values)) rows <- sort(rows)
  data$strata <- data$strata[rows]
  data$values <- data$values[rows, , drop = FALSE]
  data$design <- data$design[rows, , drop = FALSE]
  data$knowledge <- knowledge_rows(data$knowledge, rows)
  # The best pairs are among twice as many edges.
  found <- find_pairs(data, 2L * data$n_chosen, data$settings, run_inside(threads))
  edges <- orient_pairs(
    found$pairs, seq_along(found$pairs$first), found$genes, data$settings$direction,
    2L * data$n_chosen, threads
  )
  columns <- found$genes$columns
  edges <- c(
    list(from = columns[edges$first], to = columns[edges$second]), edges[c("score", "stronger")]
  )
  edges <- with_responses(edges, found$responses, 2L * data$n_chosen)
  arrows <- take_pairs(edges, utils::head(which(edges$stronger), data$n_chosen))
  edge_key(arrows$from, arrows$to, length(network_genes(data)))
}
