test_that("shards cover every row, column and pair once", {
  covered <- function(scan) unlist(lapply(scan$shards, function(ends) ends[[1]]:ends[[2]]))
  for (n_first in c(1, 900, 69999)) {
    expect_equal(covered(pair_scan(70000, n_first, 132, "row")), seq_len(n_first))
    strips <- pair_scan(70000, n_first, 132, "column")
    expect_equal(covered(strips), 1:70000)
    expect_true(all(vapply(strips$shards, `[[`, 1L, 1L) %% 256L == 1L))
  }
  expect_gt(length(pair_scan(70000, 69999, 132, "row")$shards), 5)
  for (n_first in c(1, 4, 11, 12)) {
    scan <- pair_scan(12, n_first, 1e12, "pair")
    pairs <- do.call(Map, c(c, lapply(scan$shards, listed_pairs, scan = scan)))
    expected <- utils::combn(12, 2)
    expect_identical(rbind(pairs$first, pairs$second), expected[, expected[1, ] <= n_first])
  }
})

test_that("pairs are numbered past 2^31", {
  scan <- pair_scan(1e5, 1e5, 1e3, "pair")
  expect_identical(
    listed_pairs(scan, scan$n_pairs - 1:0),
    list(first = c(99998L, 99999L), second = c(100000L, 100000L))
  )
})

test_that("the best pairs and other results are merged over shards", {
  work <- function(shard, data, threads, so_far) {
    pairs <- listed_pairs(data$scan, shard)
    list(pairs = c(pairs, list(score = pairs$second %% 5)), n = length(pairs$first))
  }
  found <- scan_best_pairs("", pair_scan(12, 12, 1e12, "pair"), list(), work, 5, run_inside(1), `+`)
  expect_identical(found$pairs$first, c(1L, 1L, 2L, 2L, 3L))
  expect_identical(found$pairs$second, c(4L, 9L, 4L, 9L, 4L))
  expect_identical(found$n, 66L)
})

test_that("labellings keep their order, however they are batched", {
  work <- function(shard, data, threads, so_far) {
    list(total = data$labels[, shard$times, drop = FALSE] * (diff(shard$range) + 1))
  }
  labels <- matrix(1:14, 2)
  for (cost in c(1, 3e8, 1e12)) {
    scan <- pair_scan(12, 12, cost, "pair")
    expect_equal(scan_labellings("", scan, list(), work, labels, run_inside(1))$total, 66 * labels)
  }
})

test_that("q-values of some pairs are Benjamini and Hochberg's, or a little above", {
  withr::local_seed(1)
  statistic <- abs(c(stats::rnorm(5000), stats::rnorm(300, 4)))
  p_value_of <- function(statistic) 2 * stats::pnorm(-statistic)
  p_value <- p_value_of(statistic)
  exact <- stats::p.adjust(p_value, "BH")
  expect_equal(pair_q_values(p_value, 5300), exact)
  some <- sample(5300, 400)
  expect_equal(pair_q_values(p_value[some], 5300), stats::p.adjust(p_value[some], "BH", 5300))
  histogram <- pair_histogram(tabulate(floor(256 * statistic) + 1), 256, p_value_of)
  ratio <- pair_q_values(p_value[some], 5300, histogram) / exact[some]
  expect_gte(min(ratio), 1 - 1e-12)
  expect_lt(median(ratio), 1.01)
  expect_identical(pair_q_values(double(), 10), double())
})

test_that("the overall p-value holds back a burst of findings", {
  # Bins by labellings. Forty pairs stand out, but two of the 19 shuffles each have a higher one.
  counts <- cbind(c(60, 40, 0, 0), c(0, 0, 100, 0), c(99, 0, 0, 1), matrix(c(100, 0, 0, 0), 4, 17))
  test <- pooled_test(counts)
  expect_equal(test$p_value, c(2000, 141, 101, 1) / 2000)
  expect_equal(test$overall, 3 / 20)
  counts[, 2] <- c(99, 0, 1, 0)
  expect_equal(pooled_test(counts)$q_value[[2]], 2 / 20)
})
