test_that("nodes stay inside their panel and apart, and every one is named", {
  ring <- fit_class_networks(with_seed(1L, matrix(stats::rnorm(600L), 60L)), rep(1:2, 30L))
  for (figure in list(class_network_figure(ring), gene_figure(plot_examples$net))) {
    scene <- with_seed(1L, arrange_nodes(figure, c(4, 5)))
    expect_lt(max(abs(scene$nodes$x)), 2)
    expect_lt(max(abs(scene$nodes$y)), 2.5)
    expect_gt(min(stats::dist(scene$nodes[c("x", "y")])), 2 * scene$radius)
    expect_identical(scene$nodes$label, figure$names)
  }
})

# The places that a free layout gives an igraph's nodes, with their radius.
graph_scene <- function(graph) {
  names <- paste0("gene", seq_len(igraph::vcount(graph)))
  ends <- igraph::as_edgelist(graph)
  edges <- figure_edges(1L, names[ends[, 1L]], names[ends[, 2L]], rep(1, nrow(ends)))
  with_seed(1L, arrange_nodes(network_figure(names, "", edges, "free", "", "weight"), c(6, 5)))
}

test_that("nodes stay apart in hubs, chains, shared targets and graphs without edges", {
  graphs <- list(
    igraph::make_star(41L), igraph::make_ring(30L, circular = FALSE), igraph::make_full_graph(8L),
    igraph::make_full_bipartite_graph(4L, 15L), igraph::make_empty_graph(5L),
    with_seed(1L, igraph::sample_pa(70L)), with_seed(1L, igraph::sample_gnm(60L, 40L))
  )
  for (graph in graphs) {
    scene <- graph_scene(graph)
    expect_gt(min(stats::dist(scene$nodes[c("x", "y")])), 2.6 * scene$radius)
    expect_true(all(abs(scene$nodes$x) < 3 & abs(scene$nodes$y) < 2.5))
  }
  expect_equal(unlist(graph_scene(igraph::make_empty_graph(1L))$nodes[1:2]), c(x = 0, y = 0))
})

test_that("a pair is level with its names above, and a hub's targets face outwards", {
  nodes <- graph_scene(igraph::make_graph(c(1L, 7L, rbind(2L, 3:6))))$nodes
  expect_equal(nodes$y[[1L]], nodes$y[[7L]])
  expect_equal(nodes$faces[c(1L, 7L)], rep(pi / 2, 2L))
  at <- complex(real = nodes$x, imaginary = nodes$y)
  spokes <- at[3:6] - at[[2L]]
  expect_equal(exp(1i * nodes$faces[3:6]), spokes / Mod(spokes))
})

test_that("ggrepel places a ring's names, until they are so many that they become spokes", {
  ring <- function(n) autoplot(plot_examples$net, "network", genes = plot_examples$net$genes[1:n])
  level <- geom_data(ring(most_level_labels), "GeomTextRepel")
  expect_identical(level$label, plot_examples$net$genes[1:most_level_labels])
  spokes <- geom_data(ring(30L), "GeomText")
  expect_identical(spokes$label, plot_examples$net$genes[1:30])
  expect_lte(max(abs(spokes$angle)), 90)
})

test_that("widths follow the weights on one scale, and signs differ in colour and line", {
  edges <- figure_edges(1:3, rep("a", 3L), rep("b", 3L), c(-4, 2, 1), directed = FALSE)
  figure <- network_figure(c("a", "b"), c("x", "y", "z"), edges, "ring", "", "weight")
  lines <- geom_data(as_ggplot(figure), "GeomSegment")
  widths <- lines$linewidth[order(lines$PANEL)]
  expect_equal(widths[[1L]] - widths[[2L]], 2 * (widths[[2L]] - widths[[3L]]))
  expect_identical(lines$linetype == "solid", lines$PANEL != 1L)
  styles <- edge_styles()
  for (kinds in list(c("positive", "negative"), setdiff(change_kinds, "unchanged"))) {
    expect_false(anyNA(styles[kinds, ]))
    expect_identical(vapply(styles[kinds, ], anyDuplicated, 1L), c(colour = 0L, line = 0L))
  }
})

test_that("an arrow runs from its regulator to its target, and the legend holds what is drawn", {
  edges <- figure_edges(1L, "b", "a", -0.5)
  plot <- as_ggplot(network_figure(c("a", "b"), "", edges, "ring", "", "weight"))
  nodes <- geom_data(plot, "GeomPoint")
  line <- geom_data(plot, "GeomSegment")
  expect_identical(order(c(nodes$x[[1L]], line$xend, line$x, nodes$x[[2L]])), 1:4)
  colours <- ggplot2::ggplot_build(plot)$plot$scales$get_scales("colour")
  expect_identical(c(colours$get_labels()), "negative")
})

test_that("networks draw on tiny, wide and huge devices", {
  for (inches in list(c(1, 1), c(12, 2), c(40, 30))) {
    withr::with_pdf(NULL, width = inches[[1L]], height = inches[[2L]], {
      expect_no_warning(plot(plot_examples$fit, main = "A title"))
      expect_no_warning(plot(plot_examples$net, top = 8))
    })
  }
})
