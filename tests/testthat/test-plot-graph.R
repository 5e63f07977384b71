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
