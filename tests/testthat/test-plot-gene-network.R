test_that("the edges drawn are the graph's best, and are called associations", {
  net <- plot_examples$net
  figure <- drawn(net, fdr = 0.05, top = 30)
  graph <- igraph::as_data_frame(as.igraph(net, fdr = 0.05, top = 30))
  expect_identical(
    unname(as.list(figure$edges[c("regulator", "target")])), unname(as.list(graph[c("from", "to")]))
  )
  expect_equal(abs(figure$edges$weight), abs(graph$correlation))
  expect_setequal(figure$nodes$name, c(graph$from, graph$to))
  expect_match(figure$caption, "associated at FDR 0.05.*need not be direct")
})

test_that("the default is the leading regulators with their best targets", {
  net <- plot_examples$net
  direct <- regulons(net)
  sizes <- sort(table(direct$regulator), decreasing = TRUE)
  figure <- drawn(net, regulators = 2, targets = 2)
  leaders <- figure$nodes$name[figure$nodes$role == "regulator"]
  expect_equal(sort(c(sizes[leaders]), decreasing = TRUE), sizes[1:2], ignore_attr = TRUE)
  own <- direct[direct$regulator == leaders[[1L]], ][1:2, ]
  edges <- figure$edges[figure$edges$regulator == leaders[[1L]], ]
  expect_identical(edges$target, own$target)
  expect_equal(edges$weight, own$sign * own$weight)
  expect_setequal(figure$nodes$role, c("regulator", "target"))
  expect_setequal(drawn(net, regulators = leaders[[2L]])$edges$regulator, leaders[[2L]])
  expect_true(all(leaders %in% drawn(net)$edges$regulator))
})

test_that("gene and genes choose the edges before top does", {
  net <- plot_examples$net
  all <- network_arrows(net)
  gene <- all$target[[nrow(all)]]
  figure <- drawn(net, gene = gene)
  own <- all[all$regulator == gene | all$target == gene, ]
  expect_identical(figure$edges$target, utils::head(own$target, 20L))
  expect_identical(figure$nodes$name[figure$nodes$role == "focus"], gene)

  genes <- net$genes[1:10]
  figure <- drawn(net, genes = genes)
  expect_identical(figure$nodes$name, genes)
  among <- all$regulator %in% genes & all$target %in% genes
  expect_identical(figure$edges$target, all$target[among])
  bad <- list(
    list(gene = "absent"), list(gene = genes), list(gene = gene, genes = genes), list(top = 301),
    list(genes = character()), list(theta = 0.01), list(fdr = 2), list(fdr = "a"),
    list(regulators = "absent"), list(regulators = 0), list(regulators = 2, top = 5)
  )
  for (arguments in bad) {
    expect_error(do.call(drawn, c(list(net), arguments)), class = "regulanet_error")
  }
})

test_that("with no significant edge nothing is drawn, unless top asks", {
  noise <- with_seed(2L, infer_network(matrix(stats::rnorm(600L), 20L), direction = "none"))
  expect_identical(nrow(drawn(noise)$edges), 0L)
  expect_identical(drawn(noise, gene = "V1", fdr = 0.05)$nodes$name, "V1")
  expect_match(geom_data(drawn(noise, "hubs"), "GeomText")$label, "No pair")
  figure <- drawn(noise, top = 3)
  expect_identical(figure$edges$directed, rep(FALSE, 3L))
  expect_match(figure$caption, "0 are associated")
})

test_that("edge counts and hubs agree with the network", {
  net <- plot_examples$net
  counts <- drawn(net, "edge_counts", thresholds = c(0.01, 0.1))$data
  expect_equal(counts$n_edges, summary(net)$n_edges$pairs[c(2L, 4L)])
  expect_error(autoplot(net, thresholds = 0), "thresholds", class = "regulanet_error")
  hubs <- drawn(net, "hubs", top = 1)$data
  best <- summary(net)$regulators[1L, ]
  expect_identical(hubs$n_targets, c(best$activated, best$repressed))
})

test_that("the curves against known edges enclose the reported areas", {
  checked <- validate_network(plot_examples$net, plot_examples$simulated$edges)
  curve <- geom_data(drawn(checked), "GeomStep")
  expect_equal(sum(diff(curve$x) * curve$y[-1L]), checked$aupr)
  curve <- geom_data(drawn(checked, "roc"), "GeomStep")
  expect_equal(sum(diff(curve$x) * curve$y[-nrow(curve)]), checked$auroc, tolerance = 0.005)
})

test_that("the precision axis fits the curve", {
  checked <- validate_network(plot_examples$net, plot_examples$simulated$edges)
  checked$curve$precision <- seq(0.06, 0.02, length.out = length(checked$curve$precision))
  checked$chance$aupr <- 0.02
  expect_equal(ggplot2::layer_scales(autoplot(checked))$y$get_limits(), c(0, 0.06))
  checked$curve$precision[[1L]] <- 1
  expect_match(autoplot(checked)$labels$y, "log scale")
})

test_that("a network and a comparison say how many values were missing", {
  samples <- plot_examples$samples
  x <- replace(samples$x, c(3L, 70L), NA)
  suppressMessages(with_seed(1L, {
    results <- list(infer_network(x, threads = 1), compare_networks(x, samples$y, threads = 1))
  }))
  for (result in results) expect_match(drawn(result)$caption, "filled or skipped 2 missing values")
})

test_that("a few genes are drawn with their regulators and targets, by feature or by symbol", {
  withr::local_seed(3)
  x <- matrix(stats::rnorm(200 * 80), 200, dimnames = list(NULL, paste0("p", 1:80)))
  x[, 2:61] <- x[, 2:61] + x[, 1]
  x[, 63:65] <- x[, 63:65] + x[, 62]
  symbols <- data.frame(symbol = paste0("G", c(1:78, 78, 80)))
  x <- expression_data(x, features = symbols)
  net <- suppressMessages(infer_network(x, regulators = c("p1", "p62")))
  all <- regulons(net)
  figure <- drawn(net, genes = "G1")
  expect_identical(figure$edges$target, all$target[all$regulator == "p1"][1:30])
  expect_identical(figure$edges, drawn(net, genes = "p1")$edges)
  expect_match(figure$caption, sprintf("has %d targets", sum(all$regulator == "p1")))
  shared <- drawn(net, genes = c("G1", "G62"), top = 8)$edges
  expect_identical(c(table(shared$regulator)), c(p1 = 5L, p62 = 3L))
  expect_identical(drawn(net, genes = "G63")$edges$regulator, "p62")

  lone <- drawn(net, genes = "G78")
  expect_identical(lone$nodes$name[lone$nodes$role == "focus"], c("p78", "p79"))
  expect_identical(lone$edges$faint, rep(TRUE, 4L))
  expect_match(lone$caption, "no edge that is likely to be direct")
  expect_error(drawn(net, genes = "G800"), "nearest names are \"G80\"", class = "regulanet_error")
})

test_that("many targets do not hide a gene's regulator", {
  arrows <- data.frame(regulator = c(rep("a", 50), "b"), target = c(1:50, "a"))
  expect_identical(in_turns(arrows, "a")[1:3], c(1L, 51L, 2L))
})
