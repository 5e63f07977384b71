test_that("modules are drawn by size, under their hubs", {
  edges <- data.frame(regulator = rep(c("A", "B"), c(3, 5)), target = paste0("g", 1:8))
  drawn <- autoplot(gene_modules(edges))$data
  expect_identical(drawn$name, c("1: B", "2: A"))
  expect_identical(drawn$n_genes, c(6L, 4L))
  expect_error(autoplot(gene_modules(edges)[1:2]), "no module", class = "regulanet_error")
})
