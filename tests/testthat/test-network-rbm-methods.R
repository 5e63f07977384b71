unordered <- function(edges) {
  sort(unique(paste(pmin(edges$regulator, edges$target), pmax(edges$regulator, edges$target))))
}

test_that("the weights of the paper's Table 4 give its three edges", {
  table_4 <- rbind(
    c(NA, 0.765, 0.772, 0.698),
    c(0.779, NA, 0.73, 0.721),
    c(0.77, 0.733, NA, 0.6843),
    c(0.6695, 0.736, 0.682, NA)
  )
  local_internal("train_bridged", function(values, first, second, ...) {
    weights <- cbind(table_4[cbind(first, second)], table_4[cbind(second, first)])
    list(epochs = rep(1L, length(first)), weights = weights)
  })
  withr::local_seed(1)
  net <- infer_network(random_genes(9, 4), method = "bridged_rbm", theta = 0.004)
  edges <- as.data.frame(net)
  expect_identical(unordered(edges), c("g1 g3", "g2 g3", "g3 g4"))
  cells <- cbind(match(edges$regulator, net$genes), match(edges$target, net$genes))
  expect_identical(edges$regulator_weight, table_4[cells])
  expect_length(unordered(as.data.frame(net, theta = 0.016)), 5)
})

test_that("pairs that do not converge are counted, and have no edge", {
  withr::local_seed(1)
  for (max_epochs in c(2, 45)) {
    local_internal("bridged_rules", utils::modifyList(bridged_rules, list(max_epochs = max_epochs)))
    net <- infer_network(random_genes(17, 10), method = "bridged_rbm", theta = 1)
    expect_gt(net$details$n_unconverged, 0)
    expect_equal(nrow(as.data.frame(net)) + net$details$n_unconverged, choose(10, 2))
  }
})

test_that("a bridged edge points the way that the naive Bayes rule says", {
  withr::local_seed(1)
  x <- random_genes(12, 6) * rep(1:6, each = 12) + rep(c(3, 0, 5), each = 12)
  edges <- as.data.frame(infer_network(x, method = "bridged_rbm", theta = 1))
  rule <- function(a, b) naive_bayes_direction(x[, a], x[, b])$regulator
  expect_identical(unname(mapply(rule, edges$regulator, edges$target)), rep("a", 15))
})

test_that("straight and U-shaped edges are found at FDR 0.05, with sign and direction", {
  withr::local_seed(1)
  x <- random_genes(100, 50)
  x[, 1] <- x[, 2]^2 + x[, 1]
  x[, 4] <- x[, 4] - x[, 3]
  edges <- as.data.frame(infer_network(x, method = "rbm"))
  edges <- edges[edges$q_value <= 0.05 & edges$stronger, ]
  expect_identical(unordered(edges), c("g1 g2", "g3 g4"))
  expect_identical(edges$regulator[edges$target == "g1"], "g2")
  expect_lt(edges$weight[edges$target != "g1"], -0.5)
})

test_that("independent genes seldom give any edge", {
  withr::local_seed(1)
  reports <- replicate(40, {
    tied <- random_genes(17, 10, function(n) stats::rpois(n, 1))
    x <- unname(cbind(tied, random_genes(17, 10, stats::rlnorm)))
    any(as.data.frame(quiet_network(x, "rbm"))$q_value <= 0.05)
  })
  expect_lte(sum(reports), 5)
})

test_that("adjusting skewed genes for a batch does not make them look dependent", {
  withr::local_seed(1)
  x <- random_genes(60, 60, function(n) stats::rlnorm(n, sdlog = 1.5))
  net <- quiet_network(x, "rbm", adjust = data.frame(batch = gl(4, 15)))
  expect_lt(mean(as.data.frame(net)$p_value < 0.01), 0.02)
})

test_that("zeros that an earlier normalisation has untied bring a request for the counts", {
  set.seed(1)
  n_edges <- function(x, ...) quiet_network(x, "rbm", ...)$n_edges$pairs[[3]]
  means <- 0.3 * exp(rnorm(200, 0, 0.5))
  counts <- random_genes(200, 20, function(n) rpois(n, means))
  by_batch <- residuals(lm(log1p(random_genes(200, 20, function(n) rpois(n, 0.3))) ~ gl(4, 50)))
  for (x in list((counts - means) / sqrt(means), by_batch)) {
    expect_error(n_edges(x), "Give the counts", class = "regulanet_error_question")
    expect_gt(n_edges(x, normalise = "none"), 20)
  }
  expect_identical(n_edges(counts), 0)
  expect_false(has_untied_zeros(exp(simulate_network(300, 20)$values)))
})
