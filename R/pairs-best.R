# Pairs are a list of equally long vectors, among them `first`, `second` and `score`.

take_pairs <- function(pairs, rows) {
  lapply(pairs, `[`, rows)
}

# The best `limit` of `pairs` and `more`, best first, with ties broken as the C code breaks them.
# `pairs` may be NULL, so that this can merge shards.
best_pairs <- function(pairs, more = NULL, limit = Inf) {
  if (!is.null(more)) pairs <- if (is.null(pairs)) more else Map(c, pairs, more)
  ranking <- order(-pairs$score, pairs$first, pairs$second, method = "radix")
  take_pairs(pairs, ranking[seq_len(min(limit, length(ranking)))])
}

# The least score that can still join `pairs`, which best_pairs() has sorted.
pair_floor <- function(pairs, limit) {
  if (length(pairs$score) < limit) -Inf else pairs$score[[limit]]
}

# One number for each unordered pair of genes.
pair_key <- function(one, other, n_genes) {
  quick_key(pmin(one, other), pmax(one, other), n_genes)
}
