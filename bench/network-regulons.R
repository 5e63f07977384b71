# How many direct edges are false, in five simulated networks a row, and how well the best edges
# recur between halves of a real study. network-recovery.R counts the known ones in real networks.

source("bench/common.R")
need(packages = "ALL")

key <- function(edges) paste(edges$regulator, edges$target)
pair <- function(one, other) paste(pmin(one, other), pmax(one, other))

false_row <- function(shape, n_samples, n_genes, response = "linear") {
  counts <- rowSums(vapply(11:15, FUN.VALUE = numeric(4), function(seed) {
    set.seed(seed)
    truth <- simulate_network(n_samples, n_genes, shape, response = response)
    found <- regulons(infer_network(truth, max_edges = 1))
    linked <- pair(found$regulator, found$target) %in% with(truth$edges, pair(regulator, target))
    c(nrow(found), sum(linked), sum(key(found) %in% key(truth$edges)), nrow(truth$edges))
  }))
  data.frame(
    shape, response, n_samples, n_genes,
    edges = counts[[1L]] / 5, false_pairs = 1 - counts[[2L]] / counts[[1L]],
    false_or_reversed = 1 - counts[[3L]] / counts[[1L]], recall = counts[[2L]] / counts[[4L]]
  )
}

save_table(name = "network-regulons", rbind(
  false_row("hubs", 30, 100), false_row("hubs", 100, 100), false_row("hubs", 100, 1000),
  false_row("hubs", 500, 200), false_row("hubs", 100, 100, "saturating"),
  false_row("random", 100, 100), false_row("modules", 100, 100), false_row("chain", 100, 100),
  false_row("converging", 100, 100), false_row("independent", 100, 1000)
))

utils::data("ALL", package = "ALL")
x <- t(Biobase::exprs(ALL))[startsWith(as.character(ALL$BT), "B"), ]

best_by_default <- function(x, regulators) {
  edges <- suppressMessages(infer_network(x, regulators = regulators, max_edges = 2000))$edges
  edges <- utils::head(edges[edges$stronger, ], 1000)
  pair(edges$regulator, edges$target)
}

best_by_spearman <- function(x, regulators) {
  ranks <- scale(apply(x, 2L, rank))
  r <- abs(crossprod(ranks[, regulators], ranks)) / (nrow(x) - 1)
  cells <- which(r > 0.6 & r < 1 - 1e-9, arr.ind = TRUE)
  cells <- cells[utils::head(order(-r[cells]), 2000), ]
  utils::head(unique(pair(regulators[cells[, 1L]], colnames(x)[cells[, 2L]])), 1000)
}

recurrence_row <- function(seed, n_regulators) {
  set.seed(seed)
  half <- sample(nrow(x), nrow(x) %/% 2)
  regulators <- sample(colnames(x), n_regulators)
  shared <- function(best) {
    length(intersect(best(x[half, ], regulators), best(x[-half, ], regulators)))
  }
  data.frame(
    seed, n_regulators,
    regulanet = shared(best_by_default), spearman = shared(best_by_spearman)
  )
}

# Of the best 1,000 pairs in one half of the B-cell samples of ALL, those among the other half's.
save_table(rows_for(recurrence_row, 3:4, 1000L), "network-recurrence")
print_summary("regulators")
