# How many direct edges are false in simulated networks and known in real ones, and how well the
# best edges recur between halves of a real study.

source("bench/common.R")
source("bench/network-data.R")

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

print_table(rbind(
  false_row("hubs", 30, 100), false_row("hubs", 100, 100), false_row("hubs", 100, 1000),
  false_row("hubs", 500, 200), false_row("hubs", 100, 100, "saturating"),
  false_row("random", 100, 100), false_row("modules", 100, 100), false_row("chain", 100, 100),
  false_row("converging", 100, 100), false_row("independent", 100, 1000)
))

real <- c(
  "ecoli_m3d", "bsubtilis", "yeast_stress", "beeline_hhep_string", "salmonella", "saureus_arrays"
)
hits <- t(vapply(Filter(has_network, real), FUN.VALUE = numeric(3), function(name) {
  set <- read_network(name)
  c(regulon_hits(infer(set, max_edges = 1), set), chance = chance_area(set))
}))
cat("\n")
print_table(data.frame(set = rownames(hits), hits, precision = hits[, "known"] / hits[, "edges"]))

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

cat("\nOf the best 1,000 pairs in one half of the B-cell samples of ALL, those in the other's:\n\n")
print_table(do.call(rbind, Map(recurrence_row, c(3:4, 3:4), rep(c(1000L, ncol(x)), each = 2))))
