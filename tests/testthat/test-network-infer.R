planted_genes <- function(n_samples = 60, n_genes = 12) {
  x <- random_genes(n_samples, n_genes)
  x[, 2] <- x[, 1] + 0.5 * x[, 2]
  x[, 4] <- -x[, 3] + 0.5 * x[, 4]
  x
}

pair_names <- function(edges) {
  paste(pmin(edges$regulator, edges$target), pmax(edges$regulator, edges$target))
}

test_that("every method works with every direction rule", {
  set.seed(1)
  x <- planted_genes(30, 6)
  for (method in names(network_methods())) {
    for (direction in direction_rules) {
      edges <- infer_network(x, method, direction)$edges
      expect_identical(
        names(edges)[1:6], c("regulator", "target", "weight", "score", "p_value", "q_value")
      )
      expect_identical(nrow(edges), if (direction == "naive_bayes") 15L else 30L)
      expect_identical(edges$stronger, !duplicated(pair_names(edges)))
      expect_false(is.unsorted(rev(edges$score)))
      if (method != "bridged_rbm") {
        expect_setequal(pair_names(edges[edges$stronger, ])[1:2], c("g1 g2", "g3 g4"))
        expect_true(all(edges$weight[pair_names(edges) == "g3 g4"] < 0))
      }
    }
  }
})

test_that("the direction rules give what they say", {
  set.seed(2)
  x <- planted_genes() * rep(1:12, each = 60)
  edges <- infer_network(x, direction = "naive_bayes")$edges
  decide <- function(a, b) naive_bayes_direction(x[, a], x[, b])$regulator
  expect_setequal(mapply(decide, edges$regulator, edges$target), "a")

  edges <- infer_network(x, direction = "none")$edges
  expect_true(all(tapply(edges$score, pair_names(edges), sd) == 0))

  x[, 5] <- x[, 6]^2 + rnorm(60)
  edges <- infer_network(x, "rbm")$edges
  expect_identical(edges$regulator[pair_names(edges) == "g5 g6"], c("g6", "g5"))
})

test_that("only regulators are sources, and the matches are counted", {
  set.seed(3)
  x <- planted_genes(20, 6)
  expect_message(net <- infer_network(x, regulators = c("g4", "g2 ", "absent")), "2 of 3 names")
  expect_identical(net$regulators, c("g2", "g4"))
  expect_identical(net$n_pairs, 9)
  for (method in names(network_methods())) {
    for (direction in direction_rules) {
      edges <- suppressMessages(infer_network(x, method, direction, factor("g4")))$edges
      expect_identical(edges$regulator, rep("g4", 5))
      expect_true(all(edges$stronger))
    }
  }
  expect_error(infer_network(x, regulators = "G4"), "None of", class = "regulanet_error")
})

test_that("constant genes have no edges, and may leave none", {
  set.seed(4)
  x <- planted_genes(20, 5)
  with_constant <- suppressMessages(infer_network(cbind(flat = 0.1, x)))
  expect_identical(with_constant$edges, infer_network(x)$edges)
  expect_identical(with_constant$genes, c("flat", colnames(x)))

  for (method in names(network_methods())) {
    empty <- suppressMessages(infer_network(cbind(a = 1, b = 1:9, c = 2), method, bootstrap = 2))
    expect_identical(as.data.frame(empty), infer_network(x, method, bootstrap = 1)$edges[0, ])
    expect_equal(c(igraph::vcount(as.igraph(empty)), igraph::ecount(as.igraph(empty))), c(3, 0))
    expect_output(print(empty), "No edges")
    expect_output(print(summary(empty)), "No edges")
  }
})

test_that("a gene that the covariates explain has no edges", {
  set.seed(5)
  covariates <- data.frame(age = rnorm(20), batch = gl(2, 10))
  x <- cbind(random_genes(20, 3), copy = 2 * covariates$age, flat = 3)
  edges <- suppressMessages(infer_network(x, adjust = covariates))$edges
  expect_setequal(edges$target, c("g1", "g2", "g3"))
})

test_that("missing values are allowed, and names are kept", {
  set.seed(6)
  x <- planted_genes()
  colnames(x)[1:2] <- c("1-Mar {x}", "\u03b2 actin")
  x[sample(length(x), 30)] <- NA
  net <- suppressMessages(infer_network(x))
  expect_false(anyNA(net$edges))
  expect_setequal(unlist(network_arrows(net, top = 2)[1:2]), colnames(x)[1:4])
  expect_identical(igraph::V(as.igraph(net))$name, colnames(x))
})

test_that("planted edges are stable under the bootstrap, and chance ones are not", {
  set.seed(7)
  x <- planted_genes()
  net <- infer_network(x, bootstrap = 20)
  planted <- pair_names(net$edges) %in% c("g1 g2", "g3 g4")
  expect_identical(net$edges$stability[planted], rep(1, 4))
  expect_lt(mean(net$edges$stability[!planted]), 0.05)
  expect_equal(sum(net$edges$direction_stability), net$details$n_chosen)
  expect_identical(net$edges[1:8], infer_network(x)$edges)
  expect_same_on_every_engine(function(threads) infer_network(x, bootstrap = 2, threads = threads))
})

test_that("a back end and a checkpoint change nothing", {
  skip_if_not_installed("BiocParallel")
  x <- withr::with_seed(8, planted_genes(20, 5))
  infer <- function(...) withr::with_seed(1, infer_network(x, "rbm", bootstrap = 3, ...))
  folder <- withr::local_tempdir()
  expected <- infer()
  expect_identical(infer(BPPARAM = BiocParallel::SerialParam()), expected)
  expect_identical(infer(checkpoint = folder), expected)
  expect_identical(infer(checkpoint = folder), expected)
})

test_that("bad input is refused", {
  x <- withr::with_seed(9, random_genes(6, 4))
  expect_refusal(infer_network(), "needed")
  expect_refusal(infer_network(x[1:3, ]), "at least 4 samples")
  expect_refusal(infer_network(x[, 1, drop = FALSE]), "at least 2 genes")
  expect_refusal(infer_network(x, adjust = data.frame(batch = factor(c(1:4, 1, 2)))), "uses up 3")
  expect_refusal(infer_network(x, "forest"), "method")
  expect_refusal(infer_network(x, direction = "up"), "direction")
  expect_refusal(infer_network(x, regulators = 1:2), "names of genes")
  expect_refusal(infer_network(x, max_edges = 0), "max_edges")
  expect_refusal(infer_network(x, bootstrap = TRUE), "bootstrap")
  expect_refusal(infer_network(x, theta = 0.01), "bridged_rbm")
  expect_refusal(infer_network(x, regulator_names = "g1"), "Unknown argument")
  expect_refusal(infer_network(random_genes(4, 8000), max_edges = Inf), "at most 50,000,000")
  expect_refusal(infer_network(random_genes(4, 60000), bootstrap = 1e5), "too large to finish")
  expect_refusal(infer_network(random_genes(1001, 2), "bridged_rbm"), "at most 1,000 samples")
  expect_refusal(infer_network(random_genes(20001, 2), "rbm"), "at most 20,000 samples")
  expect_refusal(infer_network(random_genes(900, 9000), "bridged_rbm"), "too large to finish")
})

test_that("odd shapes and values give a valid network or a clear error", {
  set.seed(10)
  draws <- list(
    rnorm, function(n) rbinom(n, 1, 0.2), function(n) rcauchy(n) * 1e30,
    function(n) rnorm(n) * 1e-30, function(n) replace(rnorm(n), runif(n) < 0.3, NA)
  )
  for (time in 1:40) {
    x <- random_genes(sample(3:10, 1), sample(c(1:5, 16, 33), 1), sample(draws, 1)[[1]])
    net <- tryCatch(regulanet_error = function(error) NULL, suppressMessages(infer_network(
      x, sample(names(network_methods()), 1), sample(direction_rules, 1),
      regulators = if (runif(1) < 0.3) "g1", max_edges = sample(c(1, 5, Inf), 1),
      bootstrap = sample(0:2, 1), threads = 1,
      adjust = if (runif(1) < 0.4) data.frame(batch = gl(2, 1, nrow(x)))
    )))
    if (is.null(net)) next
    untested <- c(if (net$method == "bridged_rbm") c("p_value", "q_value"), "direction_stability")
    expect_false(anyNA(net$edges[setdiff(names(net$edges), untested)]))
    expect_output(print(net), "Gene network")
    expect_output(print(summary(net)), "threshold")
    expect_equal(igraph::ecount(as.igraph(net)), nrow(network_arrows(net)))
  }
})

test_that("replicates of a subject count once", {
  withr::local_seed(11)
  noise <- simulate_classes(c(8, 8), 30, n_shifted = 0, replicates = 6)
  expect_gt(igraph::ecount(as.igraph(infer_network(noise, subject = FALSE), fdr = 0.05)), 50)
  net <- infer_network(noise, subject = "subject")
  means <- rowsum(noise$values, rep(1:16, each = 6)) / 6
  expect_equal(as.data.frame(net), as.data.frame(infer_network(means)))
  expect_equal(igraph::ecount(as.igraph(net)), 0)
  adjusted <- infer_network(noise, subject = "subject", adjust = data.frame(run = gl(2, 1, 96)))
  expect_identical(adjusted$n_samples, 16L)
  expect_equal(igraph::ecount(as.igraph(adjusted)), 0)
})

test_that("rows that are nearly alike are all ranked, and count once in tests", {
  withr::local_seed(12)
  x <- random_genes(20, 200)[rep(1:20, 3), ] + 0.2 * random_genes(60, 200)
  expect_message(net <- infer_network(x, bootstrap = 1), "20\\s+subjects")
  expect_identical(net$n_samples, 60L)
  expect_identical(net$n_edges$pairs[[3]], 0)
  expect_gt(quiet_network(x, subject = FALSE)$n_edges$pairs[[3]], 500)
})

test_that("each resample has its own seed", {
  x <- withr::with_seed(13, planted_genes())
  data <- list(values = x, is_regulator = rep(TRUE, 12))
  arrows <- function(times) {
    settings <- network_settings(bootstrap = times)
    withr::with_seed(1, resample_arrows(data, settings, 5L, run_inside(1)))
  }
  expect_identical(arrows(23)[1:10], arrows(2))
})

test_that("cells that come log-normalised get no edges from their depth", {
  withr::local_seed(31)
  depth <- exp(rnorm(1200, 0, 0.7))
  counts <- matrix(rpois(1200 * 400, outer(depth, exp(rnorm(400, -1.5, 1.2)))), 1200)
  colnames(counts) <- paste0("g", 1:400)
  shared <- rgamma(1200, 1)
  counts[, 1:2] <- rpois(2400, 2 * depth * shared)
  cells <- Matrix::Matrix(log1p(1e4 * counts / rowSums(counts)), sparse = TRUE)
  found <- function(...) {
    edges <- suppressMessages(as.data.frame(infer_network(cells, ...), fdr = 0.05))
    unique(paste(pmin(edges$regulator, edges$target), pmax(edges$regulator, edges$target)))
  }
  expect_identical(found(), "g1 g2")
  expect_gt(length(found(normalise = "none")), 100)
})
