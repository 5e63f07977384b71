# How many direct edges are false in simulated networks, and how well the best edges recur between
# halves of a real study.

source("bench/common.R")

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

utils::data("ALL", package = "ALL")
x <- t(Biobase::exprs(ALL))[startsWith(as.character(ALL$BT), "B"), ]

best_by_default <- function(x) {
  edges <- suppressMessages(infer_network(x, max_edges = 2000))$edges
  edges <- utils::head(edges[edges$stronger, ], 1000)
  pair(edges$regulator, edges$target)
}

best_by_spearman <- function(x) {
  r <- abs(crossprod(scale(apply(x, 2L, rank)))) / (nrow(x) - 1)
  cells <- which(r > 0.7, arr.ind = TRUE)
  cells <- cells[cells[, 1L] < cells[, 2L], ]
  cells <- cells[order(-r[cells])[1:1000], ]
  pair(colnames(x)[cells[, 1L]], colnames(x)[cells[, 2L]])
}

cat("\nOf the best 1,000 pairs in one half of the B-cell samples of ALL, those in the other's:\n\n")
print_table(do.call(rbind, lapply(1:2, function(seed) {
  set.seed(seed)
  half <- sample(nrow(x), nrow(x) %/% 2)
  shared <- function(best) length(intersect(best(x[half, ]), best(x[-half, ])))
  data.frame(seed, regulanet = shared(best_by_default), spearman = shared(best_by_spearman))
})))
