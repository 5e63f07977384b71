test_that("the kernel equals plain R, for full and partial blocks of pairs", {
  withr::local_seed(1)
  pairs <- all_pairs(7)
  for (n in c(4, 17, 100)) {
    x <- random_genes(n, 7)
    x[, 2:3] <- cbind(x[, 1]^2, -x[, 1])
    x <- untied_scores(x)
    gap <- function(i, j) max(0, oracle_rbm_gap(x[, i], x[, j], rbm_design(n)))
    expected <- with(pairs, cbind(mapply(gap, first, second), mapply(gap, second, first)))
    error <- abs(rbm_gaps(x, pairs$first, pairs$second, 1) - expected)
    expect_lt(max(error / (expected + 0.02)), 2e-5)
  }
})

test_that("the grid stands for every shuffled pairing", {
  withr::local_seed(1)
  x <- random_genes(60, 2)
  x <- untied_scores(cbind(x[, 1], x[, 1]^2 + x[, 2]))
  design <- rbm_design(60)
  design$source <- design$target <- cbind(node = x[, 1], mass = 1 / 60)
  expect_equal(rbm_gaps(x, 1L, 2L, 1)[1] / oracle_rbm_gap(x[, 1], x[, 2], design), 1,
    tolerance = 0.01
  )
})

test_that("normal scores break ties, and leave missing values and constant genes", {
  withr::local_seed(1)
  scores <- untied_scores(cbind(c(5, 0, 0, 0), c(3, NA, 1, 2), 7))
  expect_equal(sort(scores[, 1]), qnorm(c(1, 3, 5, 7) / 8))
  expect_equal(scores[1, 1], qnorm(7 / 8))
  expect_equal(scores[, 2:3], cbind(qnorm(c(5, NA, 1, 3) / 6), 7))
})

test_that("straight and U-shaped edges lead, and a U points to its target", {
  withr::local_seed(1)
  x <- random_genes(100, 30)
  x[, 2] <- x[, 1]^2 + x[, 2] / 2
  x[, 3] <- -x[, 4]^2 + x[, 3] / 2
  x[, 6] <- -x[, 5] + x[, 6]
  pairs <- rbm_pairs(x, 30, 3, run_inside(1))$pairs
  pairs <- take_pairs(pairs, order(pairs$first))
  expect_identical(paste(pairs$first, pairs$second), c("1 2", "3 4", "5 6"))
  p_value_of <- rbm_tail(max(pairs$score), nrow(x), choose(30, 2), 1)
  expect_lt(max(p_value_of(pairs$score)), 0.01 / choose(30, 2))
  expect_identical(round(pairs$asymmetry), c(1, -1, 0))
})

test_that("scores and p-values are the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    rbm_pairs(random_genes(19, 9), 9, 100, run_inside(threads))
  })
})
