# The null of the "rbm" score. Two independent genes are a random pairing of one set of normal
# scores, so the null depends only on the number of samples. Plain shuffling cannot reach the
# p-values that thousands of pairs need; multilevel splitting can. Each stage keeps the best eighth
# of its pairings, and random walks that stay above that level refill the next stage.

null_steps <- 8L
# Covers the sampling error of each stage's share, which compounds in the tail.
null_margin <- 1.1
# Gaps this close are tied: they are sums in single precision.
null_tolerance <- 1e-6

# A function that gives the p-values of scores up to `top_score`.
rbm_tail <- function(top_score, n_samples, n_pairs, threads) {
  # A larger job can afford a finer null, as far as memory allows.
  n_walks <- 16 * max(8, floor(min(n_pairs / 1024, 128, 2^16 / n_samples)))
  null <- rbm_null(n_samples, top_score, 1e-4 / n_pairs, n_walks, threads)
  function(score) {
    n_below <- findInterval(score - null_tolerance, null$gap, left.open = TRUE)
    pmax(null$tail[pmin(n_below + 1L, length(null$tail))], exp(-lfactorial(n_samples)))
  }
}

# Increasing `gap`s, and the chance `tail` of reaching each. Stops once it has passed `top_score`
# or `least_tail`.
rbm_null <- function(n_samples, top_score, least_tail, n_walks, threads) {
  scores <- normal_score(seq_len(n_samples), n_samples)
  design <- rbm_design(n_samples)
  walk <- function(starts, start_gaps, level, max_swaps) {
    .Call(
      ffi_rbm_walk, scores, starts, start_gaps, level, null_steps, max_swaps, draw_seeds(1L),
      design, engine(threads)
    )
  }
  size <- n_walks * null_steps
  stage <- walk(matrix(scores, n_samples, n_walks), numeric(n_walks), level = -Inf, max_swaps = 0)
  gap <- tail <- numeric()
  reached <- 1
  max_swaps <- n_samples / 4
  repeat {
    sorted <- sort(stage$gaps)
    level <- sorted[[size - n_walks]] + null_tolerance
    above <- which(stage$gaps >= level)
    last <- length(above) == 0L || level > top_score || reached / null_steps < least_tail
    settled <- last | sorted < level
    gap <- c(gap, sorted[settled])
    tail <- c(tail, reached * (size:1 + 1)[settled] / (size + 1))
    if (last) break
    reached <- reached * null_margin * length(above) / size
    starts <- rep_len(above[sample.int(length(above))], n_walks)
    stage <- walk(stage$states[, starts], stage$gaps[starts], level, ceiling(max_swaps))
    # Walks mix best when nearly half their steps are taken.
    max_swaps <- min(n_samples, max_swaps * exp(2 * (stage$n_taken / size - 0.45)))
  }
  list(gap = gap, tail = pmin(1, rev(cummax(rev(tail)))))
}
