two_stars <- function() {
  data.frame(
    tf = c(rep("B", 4), rep("A", 6), "a1", "A", "a1"),
    target = c(paste0("b", 1:4), paste0("a", 1:6), "a2", "A", "b1"),
    weight = c(rep(-1, 4), rep(1, 8), 0.1)
  )
}

test_that("modules come with their hubs and regulators", {
  modules <- gene_modules(two_stars())
  expect_identical(modules$gene, c("A", paste0("a", 1:6), "B", paste0("b", 1:4)))
  expect_identical(modules$module, rep(1:2, c(7, 5)))
  expect_identical(modules$n_edges, c(6L, 2L, 2L, rep(1L, 4), 4L, rep(1L, 4)))
  expect_identical(modules$gene[modules$is_hub], c("A", "B"))
  expect_snapshot(summary(modules))
  expect_s3_class(summary(modules[1:2]), "table")
})

test_that("modules depend on neither the rows' order nor the random state, and leave it alone", {
  withr::local_seed(1)
  edges <- data.frame(from = sample(60, 150, TRUE), to = sample(60, 150, TRUE))
  shuffled <- edges[sample(150), ]
  state <- random_state()
  modules <- gene_modules(edges)
  expect_identical(random_state(), state)
  expect_identical(withr::with_seed(2, gene_modules(shuffled)), modules)
  expect_gt(max(gene_modules(edges, resolution = 3)$module), max(modules$module))
})

test_that("genes that move together form a module, though none regulates the others", {
  withr::local_seed(2)
  module <- rep(1:4, each = 25)
  x <- matrix(stats::rnorm(60 * 4), 60)[, module] + stats::rnorm(60 * 100)
  colnames(x) <- paste0("g", 1:100)
  modules <- gene_modules(quiet_network(x))
  expect_identical(gene_modules(quiet_network(x, max_edges = 20)), modules)
  found <- modules$module[match(colnames(x), modules$gene)]
  expect_gt(igraph::compare(module, replace(found, is.na(found), 99), "adjusted.rand"), 0.9)
})

test_that("a network with no edge has no module", {
  modules <- gene_modules(two_stars()[0, ])
  expect_identical(nrow(modules), 0L)
  expect_identical(nrow(summary(modules)), 0L)
  expect_error(gene_modules(1:3), "gene network", class = "regulanet_error")
  expect_error(gene_modules(two_stars(), resolution = 0), "resolution", class = "regulanet_error")
})

test_that("modules that share a regulator, or have none, stay apart", {
  withr::local_seed(3)
  x <- module_genes(100, 4, 30)
  x <- cbind(x, tf = x[, 1] + x[, 2])
  modules <- gene_modules(quiet_network(x, regulators = "tf"))
  found <- modules$module[match(paste0("g", 1:120), modules$gene)]
  expect_identical(igraph::compare(rep(1:4, 30), found, "adjusted.rand"), 1)
  noise <- gene_modules(quiet_network(random_genes(100, 300), regulators = "g1"))
  expect_lte(nrow(noise), 2)
})

test_that("a gene's sign says whether it moves with most of its module", {
  modules <- gene_modules(two_stars())
  expect_identical(modules$gene[modules$sign < 0], "B")
  withr::local_seed(4)
  turned <- rep(c(1L, 1L, -1L), 20)
  x <- module_genes(100, 4, 15) * rep(turned, each = 100)
  modules <- gene_modules(quiet_network(x, "sparse"))
  expect_identical(modules$sign[match(colnames(x), modules$gene)], turned)
})
