# Counts in which each of the first four genes drives every fortieth gene after it.
cell_counts <- function(n_cells, n_genes = 330, effect = 1) {
  driven <- (seq_len(n_genes) - 1) %% 40 + 1
  drive <- cbind(random_genes(n_cells, 4), 0)[, pmin(driven, 5)]
  means <- exp(effect * drive + rnorm(n_cells, -1, 0.4))
  random_genes(n_cells, n_genes, function(n) rpois(n, means))
}

as_sparse <- function(x) Matrix::drop0(x)

test_that("products, sums and components equal those of the dense residuals", {
  set.seed(1)
  x <- cbind(log1p(cell_counts(4200)), empty = 0)
  design <- cbind(rnorm(4200))
  genes <- standardise_genes(as_sparse(x), 1:331 %in% c(3, 50:60, 331), design, 2, TRUE)
  levels <- unname(unit_columns(residuals(lm(x[, genes$columns] ~ design))))
  correlations <- crossprod(levels)
  expect_identical(genes$columns, c(3L, 50:60, setdiff(1:330, c(3L, 50:60))))
  expect_equal(genes$correlations$right, correlations[1:12, ], tolerance = 1e-4)
  groups <- rep(c(1:3, NA), 1050)
  expect_equal(group_sums(genes, groups), rowsum(levels, rep(1:4, 1050))[1:3, ], ignore_attr = TRUE)
  leading <- function(square) eigen(square, TRUE, only.values = TRUE)$values[1:4]
  components <- genes$components
  expect_equal(leading(tcrossprod(components)), leading(correlations), tolerance = 0.05)
  tied <- oracle_normal_scores(cbind(c(numeric(90), 1:10)))
  expect_equal(zero_tie_correction(100, c(10, 100)), c(sd(tied), 1))
})

test_that("planted regulons are found, alike from sparse and dense counts", {
  set.seed(2)
  x <- cell_counts(1500)
  net <- quiet_network(as_sparse(x), regulators = paste0("g", 1:20))
  found <- edge_cells(regulons(net), x)
  is_planted <- (found[, 2] - found[, 1]) %% 40 == 0
  expect_identical(sum(is_planted), 32L)
  expect_lte(mean(!is_planted), 0.05)
  expect_equal(quiet_network(x, regulators = paste0("g", 1:20))$edges, net$edges)
  expect_equal(quiet_network(as_sparse(x[1:99, ]))$edges, quiet_network(x[1:99, ])$edges)
})

test_that("depth and batches make no edges among independent cells", {
  set.seed(3)
  x <- rbind(cell_counts(700, effect = 0), cell_counts(700, effect = 0))
  x[1:700, 1:100] <- x[1:700, 1:100] + rpois(70000, 1.5)
  expect_gt(quiet_network(as_sparse(x), normalise = "none")$n_edges$pairs[[3]], 20)
  adjusted <- quiet_network(as_sparse(x), adjust = data.frame(batch = gl(2, 700)))
  expect_identical(adjusted$n_edges$pairs[[3]], 0)
})

test_that("cells take all knowledge, and give one result on every engine", {
  x <- withr::with_seed(4, as_sparse(cell_counts(1000)))
  expect_same_on_every_engine(function(threads) {
    quiet_network(
      x,
      regulators = paste0("g", 1:9), time = runif(1000), perturbed = rep(c("g5", NA), 500),
      known = data.frame(regulator = "g1", target = c("g41", "g81")), threads = threads
    )
  })
})

test_that("work that is too large is refused", {
  x <- Matrix::sparseMatrix(1:20000, 1:20000, x = 1)
  expect_error(quiet_network(x), "at most 5,000\\s+`regulators`", class = "regulanet_error")
})

test_that("a seldom detected regulator's target is found", {
  set.seed(5)
  depth <- rnorm(2000, 0, 0.6)
  means <- matrix(0.3 * exp(depth), 2000, 330)
  means[, c(1, 330)] <- rep(c(0.004, 0.05), each = 2000)
  means[1:60, c(1, 330)] <- rep(c(0.5, 2.5), each = 60)
  x <- random_genes(2000, 330, function(n) rpois(n, means))
  edges <- as.data.frame(quiet_network(as_sparse(x), regulators = "g1"), fdr = 0.05)
  expect_identical(edges$target, "g330")
})

test_that("a faint regulator keeps its targets, and marking another cell type is no repression", {
  set.seed(6)
  type <- rep(1:2, 3000)
  drive <- rnorm(6000)
  means <- matrix(0.4, 6000, 330)
  means[, c(1, 11:60)] <- 0.1 + 2 * (type == 1)
  means[, c(2, 61:110)] <- 0.1 + 2 * (type == 2)
  means[, c(3, 111:120)] <- outer(exp(0.6 * drive), c(0.05, rep(0.6, 10)))
  x <- random_genes(6000, 330, function(n) rpois(n, means))
  found <- regulons(quiet_network(as_sparse(x), regulators = paste0("g", 1:10)))
  expect_setequal(found$target[found$regulator == "g3"], paste0("g", 111:120))
  expect_false(any(found$sign < 0 & found$target %in% paste0("g", 11:110)))
})
