test_that("the null follows the tail that all 40,320 pairings of 8 samples have", {
  withr::local_seed(1)
  orders <- matrix(1L)
  for (k in 2:8) {
    insert <- function(at) rbind(at, orders + (orders >= at))
    orders <- do.call(cbind, lapply(seq_len(k), insert))
  }
  x <- matrix(normal_score(orders, 8), 8)
  gaps <- rbm_gaps(x, rep(1L, ncol(x)), seq_len(ncol(x)), 1)
  scores <- sort(pmax(gaps[, 1], gaps[, 2]), decreasing = TRUE)
  probes <- scores[c(2, 20, 200, 2000, 20000)]
  exact <- vapply(probes, function(probe) mean(scores >= probe - 1e-6), 0)
  ratio <- rbm_tail(max(probes), 8, n_pairs = 1e5, threads = 1)(probes) / exact
  expect_gt(min(ratio), 0.85)
  expect_lt(max(ratio), 2.5)
})

test_that("p-values are uniform on independent genes, skewed and tied ones too", {
  withr::local_seed(1)
  x <- cbind(
    random_genes(30, 60, stats::rlnorm), random_genes(30, 60, function(n) stats::rpois(n, 0.7))
  )
  net <- quiet_network(unname(x), "rbm", "naive_bayes", normalise = "none", subject = FALSE)
  p_value <- net$edges$p_value
  expect_false(is.unsorted(p_value))
  for (level in c(0.5, 0.05, 0.01)) {
    expect_equal(mean(p_value <= level) / level, 1, tolerance = 0.4)
  }
})

test_that("no p-value is smaller than so few samples allow", {
  withr::local_seed(1)
  for (n in 3:5) {
    score <- rbm_pairs(cbind(1:n, 1:n) + 0, 2, 1, run_inside(1))$pairs$score
    p_value <- rbm_tail(score, n, 1, 1)(score)
    # The same order and the reverse one score alike.
    expect_equal(p_value * factorial(n) / 2, 1, tolerance = 0.4)
  }
})
