test_that("p- and q-values equal the literal test, with ties and regulators", {
  set.seed(1)
  x <- simulate_network(40, 25)$values
  x[, 1:10] <- pmax(x[, 1:10], 0)
  literal <- oracle_association(x)
  for (regulators in list(colnames(x), colnames(x)[c(2, 20)])) {
    edges <- suppressMessages(infer_network(x, regulators = regulators))$edges
    edges <- edges[edges$stronger, ]
    expect_equal(edges$correlation, literal$correlation[edge_cells(edges, x)])
    expect_equal(edges$p_value, literal$p_value[edge_cells(edges, x)])
    expect_equal(edges$q_value, p.adjust(edges$p_value, "BH"))
  }
})

test_that("q-values count the pairs that were not kept", {
  set.seed(2)
  x <- simulate_network(60, 330)$values
  for (regulators in list(colnames(x), colnames(x)[c(5:300, 325)])) {
    infer <- function(...) suppressMessages(infer_network(x, regulators = regulators, ...))$edges
    exact <- infer(max_edges = Inf)$q_value[1:300]
    ratio <- infer(max_edges = 300)$q_value / exact
    expect_gte(min(ratio), 1 - 1e-4)
    expect_lt(max(ratio), 1.1)
    expect_lt(median(ratio), 1.001)
  }
})

test_that("covariates cost their degrees of freedom", {
  set.seed(3)
  covariates <- data.frame(batch = gl(4, 5), age = rnorm(20))
  x <- random_genes(20, 6)
  edges <- infer_network(x, adjust = covariates)$edges
  prepared <- prepare_study(as_study(x, adjust = covariates, use = "network"))
  literal <- oracle_association(prepared$values, model.matrix(~ batch + age, covariates))
  expect_equal(edges$p_value, literal$p_value[edge_cells(edges, x)])
})

test_that("the tail is never below the exact one of six samples", {
  orders <- as.matrix(expand.grid(rep(list(1:6), 6)))
  orders <- t(orders[apply(orders, 1, anyDuplicated) == 0, ])
  colnames(orders) <- paste0("g", 1:720)
  edges <- suppressMessages(infer_network(cbind(orders, a = 1:6), regulators = "a"))$edges
  size <- abs(edges$correlation)
  exact <- vapply(size, function(r) mean(size >= r - 1e-9), 0)
  expect_gte(min((edges$p_value / exact)[exact < 0.2]), 1)
})

test_that("independent genes are seldom reported, whatever their distribution", {
  set.seed(4)
  draws <- list(rnorm, rcauchy, function(n) rexp(n) * (runif(n) < 0.15))
  reported <- vapply(rep(draws, 20), function(draw) {
    x <- random_genes(sample(c(7, 15, 40), 1), 30, draw)
    any(suppressMessages(infer_network(x, threads = 1))$edges$q_value <= 0.05)
  }, TRUE)
  expect_lte(sum(reported), 6)
})

test_that("adjusting leaves no association behind, with outliers, zeros or gaps", {
  set.seed(5)
  covariates <- data.frame(batch = gl(3, 20), dose = rexp(60))
  effects <- model.matrix(~ batch + dose, covariates) %*% matrix(rnorm(4 * 100, 3), 4)
  n_reported <- function(x, ...) quiet_network(x, ...)$n_edges$pairs[[3]]
  x <- random_genes(60, 100) + effects
  expect_gt(n_reported(x, normalise = "none", subject = FALSE), 1000)
  expect_lte(n_reported(x, adjust = covariates), 1)
  expect_lte(n_reported(replace(x, sample(6000, 900), NA), adjust = covariates), 1)
  expect_lte(n_reported(random_genes(60, 100, rcauchy) + effects, adjust = covariates), 1)
  expect_lte(n_reported(pmax(random_genes(60, 100) - 1, 0), adjust = covariates), 1)

  x[, 2] <- x[, 1] + rnorm(60, sd = 0.5)
  expect_identical(n_reported(x, adjust = covariates), 1)
})

n_associated <- function(...) quiet_network(...)$n_edges$pairs[[3]]

test_that("zeros that a normalisation has untied make no edges", {
  set.seed(6)
  expected <- outer(exp(rnorm(300, 0, 0.5)), exp(rnorm(150, -1.5, 1.3)))
  counts <- random_genes(300, 150, function(n) rpois(n, expected))
  seen <- colSums(counts) > 0
  expect_identical(n_associated(((counts - expected) / sqrt(expected))[, seen]), 0)
  counts <- random_genes(300, 150, function(n) rpois(n, rep(expected[1, ], each = 300)))
  expect_identical(n_associated(residuals(lm(log1p(counts) ~ gl(4, 75)))), 0)
})

test_that("nor do depth, noisy samples, or data from the stream that breaks ties", {
  set.seed(1)
  zeros <- pmax(random_genes(60, 100, runif) - 0.7, 0)
  for (method in c("regression", "rbm")) {
    set.seed(1)
    expect_lte(n_associated(zeros, method, adjust = data.frame(batch = gl(3, 20))), 1)
  }
  means <- outer(exp(rnorm(60, 0, 0.6)), exp(rnorm(200, 3, 2)))
  expect_identical(n_associated(random_genes(60, 200, function(n) rnbinom(n, 10, mu = means))), 0)
  expect_identical(n_associated(random_genes(60, 200) * exp(rnorm(60, 0, 0.5))), 0)
})

test_that("a pair is tested on the samples that have both genes", {
  set.seed(7)
  x <- random_genes(200, 4)
  x[, 2] <- x[, 1] + 2 * x[, 2]
  x[1:60, 1] <- x[41:90, 2] <- NA
  best <- quiet_network(x)$edges[1, ]
  literal <- cor.test(x[, 1], x[, 2])
  expect_equal(best$correlation, literal$estimate[[1]], tolerance = 0.05)
  expect_equal(log(best$p_value), log(literal$p.value), tolerance = 0.15)

  x <- random_genes(40, 80) + rep(seq(8, 12, length.out = 80), each = 40)
  x[1:18, 1:40] <- x[23:40, 41:80] <- x[x < 7] <- NA
  for (method in c("regression", "rbm")) expect_identical(n_associated(x, method), 0)
})

test_that("the counts of all pairs agree with their p-values, with gaps and times too", {
  set.seed(8)
  x <- simulate_network(50, 330)$values
  x[, 1:40] <- exp(x[, 1:40] / 2)
  gappy <- replace(x, sample(length(x), 1500), NA)
  for (arguments in list(list(x), list(gappy), list(x, time = 1:50))) {
    net <- do.call(quiet_network, c(arguments, max_edges = Inf))
    q_value <- p.adjust(net$edges$p_value[net$edges$stronger], "BH")
    exact <- vapply(fdr_levels, function(fdr) sum(q_value <= fdr), 0)
    expect_gt(exact[[1]], 30)
    expect_equal(net$n_edges$pairs, exact, tolerance = 0.02)
  }
})
