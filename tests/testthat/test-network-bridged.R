test_that("the kernel equals the paper's equations around the vector widths", {
  withr::local_seed(1)
  pairs <- all_pairs(3)
  for (n in c(3, 15, 16, 17, 37)) {
    x <- min_max(random_genes(n, 3))
    found <- train_bridged(x, pairs$first, pairs$second, seed = 123456, threads = 1)
    for (k in 1:3) {
      uniforms <- oracle_pair_uniforms(123456, pairs$first[k], pairs$second[k], n)
      expected <- oracle_bridged(x[, pairs$first[k]], x[, pairs$second[k]], uniforms)
      expect_identical(found$epochs[k], expected$epochs)
      expect_equal(found$weights[k, ], expected$weights, tolerance = 1e-5)
    }
  }
})

test_that("a pair that runs out of epochs has no weights", {
  withr::local_seed(1)
  x <- min_max(random_genes(17, 8))
  pairs <- all_pairs(8)
  full <- train_bridged(x, pairs$first, pairs$second, 1, 1)
  rules <- utils::modifyList(bridged_rules, list(max_epochs = sort(full$epochs)[14]))
  cut <- train_bridged(x, pairs$first, pairs$second, 1, 1, rules)
  late <- full$epochs > rules$max_epochs
  expect_true(any(late))
  expect_identical(cut$epochs, ifelse(late, 0L, full$epochs))
  expect_identical(cut$weights, replace(full$weights, c(late, late), NaN))
})

test_that("every pair is either kept or counted", {
  withr::local_seed(1)
  found <- bridged_rbm_pairs(random_genes(3, 40), 40, 1e4, run_inside(1))
  expect_gt(found$counts[["n_inactive"]], 0)
  expect_equal(length(found$pairs$score) + sum(found$counts[1:2]), choose(40, 2))
  expect_false(anyNA(unlist(found$pairs)))
})

test_that("a pair's weights do not depend on which other pairs are trained", {
  x <- withr::with_seed(1, random_genes(17, 9))
  train <- function(n_regulators, limit = 100) {
    withr::with_seed(2, bridged_rbm_pairs(x, n_regulators, limit, run_inside(1))$pairs)
  }
  everything <- train(9)
  touched <- everything$first <= 2
  expect_identical(train(2), take_pairs(everything, touched))
  expect_identical(train(9, limit = 5), take_pairs(everything, 1:5))
})

test_that("the weights are the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    bridged_rbm_pairs(random_genes(37, 8), 8, 100, run_inside(threads))
  })
})
