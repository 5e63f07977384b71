targets_of <- function(net, regulator) {
  found <- regulons(net)
  found$target[found$regulator == regulator]
}

# `lost` in each sample. The loss of g1 lowers g3 to g12, and that of others does nothing.
knock_outs <- function(lost, n_genes = 60) {
  random_genes(length(lost), n_genes) - 3 * outer(lost %in% "g1", seq_len(n_genes) %in% 3:12)
}

test_that("knock-outs give directions and signs", {
  set.seed(4)
  x <- random_genes(60, 12)
  knocked <- c(rep(c("g1", "g2", "g3"), each = 4), rep(c(NA, "mock"), 24))
  x[1:4, c(1, 2, 5)] <- x[1:4, c(1, 2, 5)] + rep(c(-9, -5, 5), each = 4)
  x[5:8, 2] <- x[9:12, 3] <- -9
  expect_message(net <- infer_network(x, perturbed = knocked), "controls: \"mock\"")
  edges <- regulons(net)
  expect_setequal(paste(edges$regulator, edges$target, edges$sign)[1:2], c("g1 g2 1", "g1 g5 -1"))
  by_name <- quiet_network(data.frame(x, knocked), perturbed = "knocked")
  expect_identical(by_name$edges, net$edges)

  induced <- quiet_network(-x, perturbed = knocked)
  expect_equal(regulons(induced), edges)
  expect_output(print(induced), "over-expressed")
})

test_that("the test is that of a linear model against the controls, with gaps too", {
  set.seed(1)
  lost <- rep(c(NA, "g1", "g2", "other"), c(12, 5, 4, 3))
  x <- knock_outs(lost, 14)
  x[c(2, 14), 7] <- NA
  edges <- quiet_network(x, perturbed = lost, normalise = "none")$edges
  group <- relevel(factor(replace(lost, is.na(lost), "none")), "none")
  for (gene in c("g2", "g3", "g7", "g14")) {
    model <- summary(lm(x[, gene] ~ group))
    found <- edges[edges$regulator == "g1" & edges$target == gene, ]
    expect_equal(found$p_value, coef(model)["groupg1", "Pr(>|t|)"], tolerance = 0.01)
    d <- coef(model)["groupg1", "Estimate"] / model$sigma
    expect_equal(found$weight, -d / sqrt(d^2 + 4))
  }
})

test_that("a knock-out that does nothing has no targets, with controls or without", {
  set.seed(2)
  for (lost in list(rep(c(NA, "g1", "g2"), each = 100), rep(paste0("g", c(1:2, 20:22)), 40))) {
    net <- quiet_network(knock_outs(lost), perturbed = lost)
    expect_setequal(head(targets_of(net, "g1"), 10), paste0("g", 3:12))
    expect_lte(length(targets_of(net, "g1")), 11)
    expect_length(targets_of(net, "g2"), 0)
  }
})

test_that("nor has one whose gene is co-expressed with others, or whose samples are noisy", {
  set.seed(3)
  lost <- rep(c(NA, "g1", "g2"), c(60, 10, 4))
  x <- knock_outs(lost, 200)
  x[, 40:45] <- x[, 40:45] + 2 * x[, 2]
  x[lost %in% "g2", -c(2, 40:45)] <- 4 * x[lost %in% "g2", -c(2, 40:45)]
  expect_length(targets_of(quiet_network(x, perturbed = lost, normalise = "none"), "g2"), 0)
})

test_that("single samples are compared with the spread of the other perturbations", {
  set.seed(4)
  x <- random_genes(80, 80) - 8 * diag(80)
  x[1, 3:7] <- x[1, 3:7] - 8
  net <- quiet_network(x, perturbed = colnames(x))
  expect_setequal(targets_of(net, "g1"), paste0("g", 3:7))
  expect_lte(nrow(net$direct), 6)
})

test_that("a perturbed gene that was not measured is a regulator, and no control", {
  set.seed(5)
  lost <- rep(c("non-targeting", "NTC_2", "g1", "WT1"), c(5, 5, 60, 10))
  x <- knock_outs(lost)[, -1]
  expect_message(net <- infer_network(x, perturbed = lost, bootstrap = 5), "regulators.*WT1")
  expect_setequal(targets_of(net, "g1"), paste0("g", 3:12))
  expect_length(targets_of(net, "WT1"), 0)
  expect_false(any(c("g1", "WT1") %in% net$edges$target))
  expect_gt(mean(net$direct$stability[net$direct$regulator == "g1"]), 0.8)
  expect_identical(igraph::degree(as.igraph(net), "g1", "out"), c(g1 = 10))

  only <- quiet_network(x, perturbed = lost, regulators = "g1", max_edges = 3)
  expect_identical(unique(only$edges$regulator), "g1")
  expect_setequal(regulons(only)$target, paste0("g", 3:12))
  expect_output(print(summary(only)), "10 direct edges")
  motifs <- data.frame(tf = "g1", target = paste0("g", 10:15))
  pruned <- quiet_network(x, perturbed = lost, allowed = motifs)
  expect_setequal(regulons(pruned)$target, paste0("g", 10:12))
})

test_that("cells are compared with the control cells", {
  set.seed(6)
  lost <- rep(c(NA, "TF", "idle"), each = 500)
  means <- 0.5 * exp(-outer(lost %in% "TF", 1:330 <= 20))
  x <- Matrix::drop0(random_genes(1500, 330, function(n) rpois(n, means)))
  for (regulators in list(NULL, c("TF", "idle"))) {
    net <- quiet_network(x, perturbed = lost, regulators = regulators)
    expect_setequal(targets_of(net, "TF"), paste0("g", 1:20))
    expect_length(targets_of(net, "idle"), 0)
  }
})

test_that("medians of columns leave out the gaps", {
  x <- withr::with_seed(7, matrix(sample(c(rnorm(50), rep(NA, 20))), 7))
  x[, 3] <- NA
  expect_equal(column_medians(x), apply(x, 2, median, na.rm = TRUE))
})
