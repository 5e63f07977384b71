test_that("only allowed edges are ranked, by the literal method, and tested among themselves", {
  set.seed(1)
  x <- simulate_network(80, 15)$values
  weight <- matrix(rexp(225) * (runif(225) < 0.4), 15) * (1 - diag(15))
  cells <- which(weight > 0, arr.ind = TRUE)
  allowed <- data.frame(
    tf = colnames(x)[cells[, 1]], target = colnames(x)[cells[, 2]], weight = weight[cells]
  )
  net <- quiet_network(x, "sparse", allowed = allowed, subject = FALSE)
  found <- edge_cells(net$edges, x)
  expect_identical(sort(found[, 1] + 15L * (found[, 2] - 1L)), which(weight > 0))
  odds <- 2 * weight / (weight + median(weight[cells]))
  expect_equal(net$edges$score, oracle_sparse(x, 1:15, odds)$score[found], tolerance = 1e-4)
  pairs <- net$edges[net$edges$stronger, ]
  expect_identical(nrow(pairs), sum((weight + t(weight))[upper.tri(weight)] > 0))
  expect_equal(pairs$q_value, p.adjust(pairs$p_value, "BH"))
})

test_that("no other edge enters a regulon, under any method, direction or knowledge", {
  set.seed(2)
  x <- module_genes(80, 4, 20)
  allowed <- data.frame(tf = paste0("g", c(9, 9, 9, 1, 2)), target = paste0("g", c(1, 5, 6, 13, 2)))
  known <- data.frame(tf = "g9", target = paste0("g", seq(13, 77, 4)))
  for (method in c("modular", "sparse")) {
    for (direction in direction_rules) {
      net <- quiet_network(x, method, direction, allowed = allowed, known = known, bootstrap = 2)
      found <- regulons(net)
      expect_setequal(paste(found$regulator, found$target), c("g9 g1", "g9 g5", "g1 g13"))
    }
  }
  net <- quiet_network(x, allowed = allowed, regulators = c("g9", "g3"))
  expect_match(net$notes, "allowed from: \"g3\"", all = FALSE)
})

test_that("a motif settles which of two alike regulators acts, and so does its weight", {
  set.seed(3)
  x <- random_genes(100, 30)
  x[, 2] <- x[, 1] + 0.02 * x[, 2]
  x[, 3:12] <- x[, 3:12] + x[, 1]
  both <- expand.grid(tf = c("g1", "g2"), target = paste0("g", 3:12), stringsAsFactors = FALSE)
  for (acting in c("g1", "g2")) {
    for (other in c(0, 0.01)) {
      both$weight <- ifelse(both$tf == acting, 1, other)
      expect_identical(regulons(quiet_network(x, allowed = both))$regulator, rep(acting, 10))
    }
  }
})

test_that("every probe of a gene has the gene's edges", {
  set.seed(4)
  x <- random_genes(40, 6)
  data <- expression_data(x, features = data.frame(symbol = c("A", "A", "B", "B", "C", NA)))
  net <- quiet_network(data, allowed = data.frame(tf = c("A", "g3"), target = c("B", "g6")))
  expect_setequal(
    paste(net$edges$regulator, net$edges$target), c("g1 g3", "g1 g4", "g2 g3", "g2 g4", "g3 g6")
  )
})
