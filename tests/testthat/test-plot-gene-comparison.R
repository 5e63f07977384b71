test_that("changes are the tested ones, with their kind and size", {
  comparison <- plot_examples$comparison
  figure <- drawn(comparison)
  changed <- comparison$changes[1L, ]
  expect_identical(figure$panels, "From well to ill")
  expect_identical(figure$edges$kind, "sign_flipped")
  expect_identical(figure$edges$weight, changed$weight_ill - changed$weight_well)
  none <- drawn(comparison, fdr = 1e-6)
  expect_identical(nrow(none$edges), 0L)
  expect_match(none$caption, "does not prove")
})

test_that("side by side, only a tested change is marked", {
  comparison <- plot_examples$comparison
  edges <- drawn(comparison, "network")$edges
  expect_identical(edges$kind[edges$marked], c("positive", "negative"))
  expect_setequal(unlist(edges[edges$marked, c("regulator", "target")]), c("A", "B"))
  strict <- drawn(comparison, "network", fdr = 1e-6)
  expect_identical(strict$edges$marked, c(FALSE, FALSE))
  expect_match(strict$caption, "may differ by chance")
})

test_that("with three conditions a change stands in every contrast where it holds", {
  samples <- rewired_samples(classes = c("a", "b", "c"))
  comparison <- with_seed(1L, compare_networks(samples$x, samples$y, threads = 1))
  figure <- drawn(comparison, top = 1)
  expect_identical(figure$panels, c("From a to b", "From a to c"))
  expect_identical(figure$edges$kind, rep("sign_flipped", 2L))
  expect_identical(drawn(comparison, "network", top = 1)$edges$marked, rep(TRUE, 3L))
})

test_that("rewired genes are drawn in the order of their test", {
  genes <- as.data.frame(plot_examples$comparison, by = "gene")
  genes[1:3, ] <- genes[order(-genes$statistic[1:3]), ]
  plot <- drawn(plot_examples$comparison, "genes", top = 3)
  expect_identical(geom_data(plot, "GeomPoint")$x, genes$statistic[1:3])
  expect_identical(plot$data$group == "Rewired at FDR 0.05", genes$q_value[1:3] <= 0.05)
  expect_match(caption_of(plot), sprintf("^%d of 4 genes", sum(genes$q_value <= 0.05)))
})

test_that("the published comparison follows theta, and claims no test", {
  samples <- rewired_samples(letters[1:8])
  published <- with_seed(1L, compare_networks(samples$x, samples$y, method = "bridged_rbm"))
  counts <- drawn(published, "edge_counts")$data
  expect_identical(counts$n_edges, summary(published)$edge_counts$n_edges)
  figure <- drawn(published, "network", theta = 0.016)
  expect_identical(tabulate(figure$edges$panel, 2L), counts$n_edges[counts$threshold == 0.016])
  expect_false(any(figure$edges$marked))
  expect_match(figure$caption, "no test")
  kinds <- setdiff(as.data.frame(published, theta = 0.1)$change, "unchanged")
  expect_setequal(drawn(published, theta = 0.1, top = length(kinds))$edges$kind, kinds)
  expect_error(drawn(published, fdr = 0.1), "theta", class = "regulanet_error")
})
