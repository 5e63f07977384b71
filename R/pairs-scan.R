# The one scan over pairs of genes. The `n_first` genes that may lead a pair, such as regulators,
# come first, so the pairs are those with `first < second` and `first <= n_first`.

# Multiply-adds in a shard: enough to repay its setting up, and little to lose to an interrupt.
work_per_shard <- 5e10
# A shard of rows prepares every gene anew, so it must hold many rows.
min_rows_per_shard <- 2000
# A shard of listed pairs must fill the vector lanes of several threads.
min_pairs_per_shard <- 16
# Each labelling prepares the genes anew and has a result of its own, however few the pairs.
max_labellings_per_shard <- 250
# Strips of columns start at a tile's edge.
columns_per_tile <- 256

# A double, since it can pass 2^31.
count_pairs <- function(n_genes, n_first = n_genes) {
  n_first * (n_genes - (n_first + 1) / 2)
}

# `work` is the cost of one pair, in multiply-adds. Each of the `shards` is a lowest and a highest
# number, of what `by` says:
#   "row"     first genes, each with all later genes
#   "column"  genes, each with all the `n_first`
#   "pair"    pairs, as listed_pairs() numbers them
pair_scan <- function(n_genes, n_first, work, by) {
  n_pairs <- count_pairs(n_genes, n_first)
  share <- work_per_shard / work
  shards <- switch(by,
    row = row_ranges(n_genes, n_first, max(share, min_rows_per_shard * n_genes)),
    column = lapply(
      even_ranges(n_genes, columns_per_tile * ceiling(share / n_first / columns_per_tile)),
      as.integer
    ),
    pair = even_ranges(n_pairs, max(ceiling(share), min_pairs_per_shard))
  )
  list(n_genes = n_genes, n_first = n_first, n_pairs = n_pairs, work = work, shards = shards)
}

even_ranges <- function(n, size) {
  starts <- seq(1, by = size, length.out = ceiling(n / size))
  lapply(starts, function(start) c(start, min(start + size - 1, n)))
}

row_ranges <- function(n_genes, n_first, n_pairs) {
  part <- ceiling(count_pairs(n_genes, seq_len(n_first)) / n_pairs)
  ends <- c(which(diff(part) > 0), as.integer(n_first))
  Map(c, c(1L, utils::head(ends, -1L) + 1L), ends)
}

# The `first` and `second` genes of the pairs numbered `shard[1]` to `shard[2]`, row by row.
listed_pairs <- function(scan, shard) {
  numbered_pairs(scan, seq(shard[[1L]], shard[[2L]]))[c("first", "second")]
}

numbered_pairs <- function(scan, number) {
  before_row <- count_pairs(scan$n_genes, seq_len(scan$n_first) - 1)
  first <- findInterval(number - 1, before_row)
  list(first = first, second = as.integer(first + number - before_row[first]), number = number)
}

# As run_shards(). `work` finds the scan in `data$scan`.
scan_pairs <- function(name, scan, data, work, run, merge = append_result) {
  data <- c(data, list(scan = scan[c("n_genes", "n_first")]))
  run_shards(name, scan$shards, data, work, run, merge)
}

add_results <- function(so_far, result) {
  result + (so_far %||% 0)
}

# The best `limit` pairs, best first, as `pairs`. `work` returns a list with its shard's `pairs`,
# and may leave out those under `pair_floor(so_far$pairs, data$limit)`. Its other fields are folded
# by `merge_rest(so_far, more)`.
scan_best_pairs <- function(name, scan, data, work, limit, run, merge_rest = NULL) {
  merge <- function(so_far, result) {
    contends <- result$pairs$score >= pair_floor(so_far$pairs, limit)
    if (!isTRUE(all(contends))) result$pairs <- take_pairs(result$pairs, which(contends))
    result$pairs <- best_pairs(so_far$pairs, result$pairs, limit)
    for (field in setdiff(names(so_far), "pairs")) {
      result[[field]] <- merge_rest(so_far[[field]], result[[field]])
    }
    result
  }
  scan_pairs(name, scan, c(data, list(limit = limit)), work, run, merge)
}

# The scan under each column of `labels`. `work` gets a shard's `range` and `times` (columns of
# `data$labels`), and returns a list of matrices with a column a time, which add up over ranges.
scan_labellings <- function(name, scan, data, work, labels, run) {
  per_shard <- min(ceiling(work_per_shard / (scan$n_pairs * scan$work)), max_labellings_per_shard)
  batches <- lapply(even_ranges(ncol(labels), per_shard), function(ends) ends[[1L]]:ends[[2L]])
  n_ranges <- length(scan$shards)
  scan$shards <- Map(list, times = rep(batches, each = n_ranges), range = scan$shards)
  merge <- function(so_far, result) {
    n_merged <- so_far$n_merged %||% 0L
    batch <- n_merged %/% n_ranges + 1L
    if (n_merged %% n_ranges > 0L) result <- Map(`+`, so_far$sums[[batch]], result)
    list(n_merged = n_merged + 1L, sums = replace(so_far$sums, batch, list(result)))
  }
  found <- scan_pairs(name, scan, c(data, list(labels = labels)), work, run, merge)$sums
  if (length(found) == 1L) found[[1L]] else do.call(Map, c(cbind, found))
}
