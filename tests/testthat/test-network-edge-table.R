test_that("the field's tables are read by their columns' names", {
  from <- c("SPI1", "SPI1", "007")
  to <- c("CD14", "PAX5", "CD14")
  mode <- c(1, -1, 1)
  tables <- list(
    dorothea = data.frame(tf = from, confidence = "A", target = to, mor = mode),
    collectri = data.frame(source = from, target = to, weight = mode, PMID = 1:3),
    omnipath = data.frame(
      source = "P1", target = "P2", source_genesymbol = from, target_genesymbol = to,
      is_stimulation = mode > 0, is_inhibition = as.integer(mode < 0)
    ),
    words = data.frame(Target.Gene = to, TF = from, Mode = c("Activation", "Repression", "?")),
    one_named = data.frame(row = 1:3, symbol = factor(to), TF = from, sign = c("+", "-", NA)),
    unnamed = data.frame(gene = from, partner = to, effect = mode),
    text = cbind(regulator = from, target = to, sign = mode),
    graph = igraph::graph_from_data_frame(data.frame(from, to, weight = 1, sign = mode))
  )
  expected <- list(
    regulator = from, target = to, sign = mode, weight = rep(1, 3), score = NULL, directed = TRUE
  )
  for (table in tables) expect_identical(read_edges(table), expected)

  viper <- data.frame(tf = from, target = to, tfmode = mode / 2, likelihood = 1:3)
  expect_identical(read_edges(viper)$weight, 1:3 / 2)
  entrez <- read_edges(cbind(c(100000, 7), c(9, 8)))
  expect_identical(unname(entrez[1:3]), list(c("100000", "7"), c("9", "8"), NULL))
})

test_that("a table that could be misread is refused", {
  expect_snapshot(read_edges(data.frame(tf = "a", probe = "b", symbol = "c")), error = TRUE)
  expect_snapshot(read_edges(data.frame(tf = "a", target = "b", weight = "high")), error = TRUE)
  expect_error(read_edges(diag(5)), "table of regulators", class = "regulanet_error")
  expect_error(read_edges(data.frame(a = 0.5, b = 0.1)), "which columns", class = "regulanet_error")
})

test_that("an undirected edge runs both ways, and padded names match", {
  edges <- regulon_edges(igraph::make_graph(c("a", "b"), directed = FALSE))
  expect_identical(edges, list(regulator = c("a", "b"), target = c("b", "a")))
  found <- match_genes(c("b ", "a", NA, " a", "z"), c(" a", "b", "a"))
  expect_identical(found, c(2L, 3L, NA, 1L, NA))
})
