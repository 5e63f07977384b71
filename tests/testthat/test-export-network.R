odd_genes <- c("=SUM(A1)", "a<b>&\"c\"", "\u86cb\u767d 1", "-7", "@x,y")

odd_network <- function() {
  x <- withr::with_seed(1, matrix(stats::rnorm(300), 60) + stats::rnorm(60) %o% c(1, -1, 1, 1, 1))
  colnames(x) <- odd_genes
  infer_network(x)
}

test_that("igraph reads GraphML back, names and weights unchanged", {
  net <- odd_network()
  path <- withr::local_tempfile(fileext = ".graphml")
  write_network(net, path, top = 8)
  graph <- igraph::read_graph(path, format = "graphml")
  names <- igraph::vertex_attr(graph, "name")
  Encoding(names) <- "UTF-8"
  expected <- as.igraph(net, top = 8)
  expect_identical(names, odd_genes)
  expect_equal(igraph::as_edgelist(graph, FALSE), igraph::as_edgelist(expected, FALSE))
  expect_equal(igraph::E(graph)$weight, igraph::E(expected)$weight)
  skip_if_not_installed("xml2")
  attribute <- function(element, name) {
    elements <- sprintf("//*[local-name() = '%s']", element)
    xml2::xml_attr(xml2::xml_find_all(xml2::read_xml(path), elements), name)
  }
  expect_identical(attribute("node", "id"), odd_genes)
  expect_identical(
    cbind(attribute("edge", "source"), attribute("edge", "target")), igraph::as_edgelist(expected)
  )
})

test_that("GraphML marks regulators, and leaves out genes with no edge", {
  x <- withr::with_seed(1, matrix(stats::rnorm(600), 100, dimnames = list(NULL, letters[1:6])))
  x[, c("b", "e")] <- x[, c("b", "e")] + 2 * x[, "c"]
  net <- suppressMessages(infer_network(x, regulators = c("a", "c")))
  path <- withr::local_tempfile(fileext = ".graphml")
  write_network(net, path)
  nodes <- igraph::vertex_attr(igraph::read_graph(path, format = "graphml"))
  expect_identical(nodes$id, c("b", "c", "e"))
  expect_identical(nodes$regulator, c(FALSE, TRUE, FALSE))

  sets <- withr::local_tempfile(fileext = ".gmt")
  write_network(net, sets)
  expect_match(readLines(sets), "^c\ttargets\t(b\te|e\tb)$")
  write_network(gene_modules(net), sets)
  expect_match(readLines(sets), "^module_1\tmodule\tc\t(b\te|e\tb)$")
  table <- withr::local_tempfile(fileext = ".tsv")
  write_network(net, table)
  expect_identical(utils::read.delim(table, quote = "")[1:2], regulons(net)[1:2])
})

test_that("SIF names the sign, and CSV holds no formula", {
  net <- odd_network()
  edges <- edge_columns(as.igraph(net))
  relation <- ifelse(edges$correlation > 0, "activates", "represses")
  sif <- withr::local_tempfile(fileext = ".sif")
  write_network(net, sif)
  expect_identical(
    readLines(sif, encoding = "UTF-8"),
    paste(edges$regulator, relation, edges$target, sep = "\t")
  )
  csv <- withr::local_tempfile(fileext = ".CSV")
  write_network(net, csv)
  table <- utils::read.csv(csv, encoding = "UTF-8")
  guarded <- c("'=SUM(A1)", odd_genes[2:3], "'-7", "'@x,y")
  expect_identical(table$regulator, guarded[match(edges$regulator, odd_genes)])
  expect_equal(table$weight, edges$weight)
})

test_that("fits, comparisons and empty networks are written in every format", {
  withr::local_seed(2)
  patients <- simulate_classes(c(40, 40), 6, n_shifted = 0, n_rewired = 1)
  networks <- fit_class_networks(patients, "class")
  changes <- compare_networks(patients, "class")
  empty <- infer_network(patients$values[, 3:6])
  folder <- withr::local_tempdir()
  n_edges <- function(x, ...) {
    paths <- file.path(folder, c("a.graphml", "a.sif", "a.csv"))
    for (path in paths) write_network(x, path, ...)
    graph <- igraph::read_graph(paths[[1]], "graphml")
    c(igraph::ecount(graph), length(readLines(paths[[2]])), nrow(utils::read.csv(paths[[3]])))
  }
  expect_equal(n_edges(networks), rep(60, 3))
  expect_equal(n_edges(networks, class = "A"), rep(30, 3))
  expect_equal(n_edges(empty), rep(0, 3))
  expect_equal(n_edges(changes), rep(1, 3))
  expect_match(readLines(file.path(folder, "a.sif")), "\tsign_flipped\t")
})

test_that("a failed write leaves the old file, and a bad path is named", {
  x <- stats::setNames(iris[1:2], c("a\tb", "c"))
  path <- withr::local_tempfile(fileext = ".sif", lines = "old")
  networks <- fit_class_networks(x, iris$Species)
  expect_error(write_network(networks, path), "tab", class = "regulanet_error")
  expect_identical(readLines(path), "old")
  expect_error(write_network(networks, "net.xlsx"), "graphml", class = "regulanet_error")
  expect_error(
    write_network(networks, file.path(path, "a.csv")), "folder", class = "regulanet_error"
  )
})
