small_network <- function(...) {
  withr::with_seed(1, infer_network(simulate_network(40, 12), ...))
}

test_that("a graph has each significant pair once, in its stronger direction", {
  net <- small_network()
  expected <- net$edges[net$edges$stronger & net$edges$q_value <= 0.05, ]
  graph <- as.igraph(net, fdr = 0.05)
  drawn <- igraph::as_data_frame(graph)
  expect_gt(nrow(expected), 5)
  expect_true(igraph::is_directed(graph))
  expect_identical(drawn$from, expected$regulator)
  expect_identical(drawn$to, expected$target)
  expect_identical(drawn$weight * drawn$sign, expected$weight)
  expect_identical(as.data.frame(net, fdr = 0.05), frame_rows(net$edges, net$edges$q_value <= 0.05))
  expect_equal(igraph::ecount(as.igraph(net, fdr = 1)), 66)
  expect_equal(igraph::ecount(as.igraph(net, top = 60)), 60)
  expect_equal(igraph::ecount(as.igraph(net, top = 60, fdr = 0.05)), nrow(expected))
  expect_false(igraph::is_directed(as.igraph(small_network(direction = "none"))))
})

test_that("theta can be changed without training again", {
  net <- small_network("bridged_rbm", theta = 0.004)
  wider <- as.data.frame(net, theta = 0.016)
  expect_identical(wider, as.data.frame(small_network("bridged_rbm", theta = 0.016)))
  expect_identical(tidy(net, theta = 0.016), wider)
  expect_identical(nrow(as.data.frame(net)), sum(wider$gap <= 0.004))
  expect_gt(nrow(wider), nrow(as.data.frame(net)))
  expect_equal(igraph::ecount(as.igraph(net, theta = 0.016)), nrow(wider))
  expect_output(print(net), "no\\s+better\\s+than\\s+chance")
  expect_error(as.igraph(net, fdr = 0.05), "theta", class = "regulanet_error")
})

test_that("print and summary say what was tested and found", {
  net <- small_network()
  arrows <- network_arrows(net)
  overview <- summary(net)
  expect_snapshot(net)
  expect_snapshot(overview)
  expect_equal(overview$n_edges$pairs[[3]], nrow(network_arrows(net, fdr = 0.05)))
  expect_identical(overview$regulators$targets[[1]], max(table(arrows$regulator)))
  expect_identical(sum(overview$regulators$repressed), sum(arrows$weight < 0))
  expect_output(print(overview), "most targets")
})

test_that("a network is plain data, and its methods check their arguments", {
  net <- small_network()
  expect_identical(unserialize(serialize(net, NULL)), net)
  expect_identical(data.frame(net), as.data.frame(net))
  for (method in list(as.igraph, as.data.frame, tidy, summary)) {
    expect_error(method(net, fdrs = 0.1), "Unknown", class = "regulanet_error")
  }
  expect_error(as.data.frame(net, thetas = 1), "`theta`", class = "regulanet_error")
  expect_error(as.igraph(net, fdr = 2), "fdr", class = "regulanet_error")
  expect_error(as.igraph(net, top = -1), "top", class = "regulanet_error")
  expect_error(tidy(net, theta = 0.1), "bridged_rbm", class = "regulanet_error")
})

test_that("the default graph is the regulons, and igraph can lay it out and cluster it", {
  net <- small_network()
  graph <- as.igraph(net)
  drawn <- igraph::as_data_frame(graph)
  expect_identical(unname(drawn[1:4]), unname(regulons(net)))
  expect_true(any(drawn$sign < 0))
  expect_identical(igraph::V(graph)$regulator, net$genes %in% drawn$from)
  expect_true(all(is.finite(igraph::layout_with_fr(graph))))
  expect_length(igraph::membership(igraph::cluster_walktrap(graph)), 12)
  expect_error(regulons(drawn), "gene network", class = "regulanet_error")
})

test_that("direct edges, hubs and counts do not depend on max_edges", {
  x <- withr::with_seed(2, simulate_network(40, 330)$values)
  for (method in names(network_methods())) {
    genes <- if (method == "regression") 1:330 else 1:30
    infer <- function(n) withr::with_seed(1, quiet_network(x[, genes], method, max_edges = n))
    few <- infer(2)
    all <- infer(Inf)
    expect_gt(nrow(regulons(few)), 2)
    expect_identical(regulons(few), regulons(all))
    expect_identical(few$neighbours, all$neighbours)
    expect_identical(summary(few)[-1], summary(all)[-1])
  }
  expect_message(as.data.frame(small_network(max_edges = 3), fdr = 0.05), "Only the best 3")
})

test_that("most direct edges are true, and noise has none", {
  set.seed(3)
  simulated <- simulate_network(150, 80)
  key <- function(edges) paste(edges$regulator, edges$target, sign(edges$sign %||% edges$weight))
  found <- key(regulons(quiet_network(simulated)))
  expect_gt(mean(found %in% key(simulated$edges)), 0.85)
  expect_gt(mean(key(simulated$edges) %in% found), 0.7)
  expect_identical(nrow(regulons(quiet_network(random_genes(150, 80)))), 0L)
})

test_that("two probes of one gene are marked, and are no direct edge", {
  set.seed(4)
  x <- random_genes(60, 6)
  x[, c(2, 4)] <- x[, c(1, 3)] + 0.3 * x[, c(2, 4)]
  rownames(x) <- 1:60
  genes <- list(gene_symbol = c("TP53", "TP53", "MYC", "MAX", NA, NA))
  net <- quiet_network(new_expression_data(x, samples = list(), features = genes))
  expect_setequal(net$edges$regulator[net$edges$same_gene], c("g1", "g2"))
  expect_setequal(unlist(regulons(net)[1:2]), c("g3", "g4"))
})

test_that("a network of format 1 prints, and gives the graph that it always did", {
  net <- readRDS(test_path("saved", "format-1.rds"))$net
  expected <- net$edges[net$edges$stronger & net$edges$q_value <= 0.05, ]
  expect_identical(regulons(net)$target, expected$target)
  expect_equal(igraph::ecount(as.igraph(net)), nrow(expected))
  expect_output(print(summary(net)), paste(nrow(expected), "associated"))
  expect_match(describe_inference(current_network(net))[[1]], "earlier version")
})
