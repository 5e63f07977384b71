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

signs_of <- function(...) read_edges(data.frame(..., check.names = FALSE))$sign

test_that("a column of signs is known by what it holds, under any heading", {
  spellings <- list(
    c("Activation", "Repression", "Unknown"), c("activator", "repressor", "dual"),
    c("+", "-", "+-"), c("+", "-", "-+"), c(" +", "\u2212", "?"), c(1, -1, NA), c("1", "-1", ""),
    factor(c("up", "down", NA)), c("up-regulates activity", "down-regulates", "form complex"),
    c("Stimulation", "INHIBITION", "repressor/activator"), c(0.3, -0.8, 0.1)
  )
  others <- list(
    PMID = c("12;345", "6", "78"), level = c("A", "B", "C"), p = c(0.01, 0.2, 1), flag = c(1, 0, 1),
    strand = c("-", "+", "-"), distance = c(-500, 20, -3), log_p = c(-3.2, -0.1, -8),
    site = c("downstream", "upstream", "promoter"), gap = c("-", "ChIP", "EMSA"),
    alias = c("NEGR1", "UPF1", "POSTN")
  )
  withr::local_seed(1)
  for (signs in spellings) {
    table <- data.frame(a = "R", b = c("x", "y", "z"), sample(c(others, list(what = signs))))
    expect_identical(read_edges(table)$sign, c(1, -1, 1))
    expect_null(read_edges(table[names(table) != "what"])$sign)
  }
  expect_identical(signs_of(V1 = "Activator", V2 = c("induced1", "induced2"), V3 = -1), c(-1, -1))
  sif <- read_edges(data.frame(a = "R", b = c("represses", "activates"), c = c("x", "y")))
  expect_identical(sif[c("target", "sign")], list(target = c("x", "y"), sign = c(-1, 1)))
})

test_that("weights and flags of true edges are not signs", {
  genie <- read_edges(data.frame(regulatoryGene = "R", targetGene = c("x", "y"), weight = 1:2 / 4))
  expect_identical(genie[c("sign", "weight")], list(sign = NULL, weight = 1:2 / 4))
  signed <- read_edges(data.frame(from = "R", to = c("x", "y"), weight = c(-2.5, 0.5)))
  expect_identical(signed[c("sign", "weight")], list(sign = c(-1, 1), weight = c(2.5, 0.5)))
  expect_message(dream <- read_edges(data.frame("R", c("x", "y"), 0:1)), "not edges")
  expect_identical(dream[c("target", "sign")], list(target = "y", sign = NULL))
  expect_identical(read_edges(data.frame("R", 1:2, c(-0.5, 1)), ranked = TRUE)$score, c(-0.5, 1))
  expect_null(read_edges(data.frame("R", 1:2, c(-1, 1)), ranked = TRUE)$score)
})

test_that("columns that disagree stop the reading, until one is called sign", {
  table <- data.frame(tf = "R", target = 1:2, mor = c(1, -1), kind = c("Unknown", "Activation"))
  expect_snapshot(read_edges(table), error = TRUE)
  expect_identical(signs_of(table[-4], sign = table$kind), c(1, 1))
  expect_identical(signs_of(table[1:3], correlation = c(-0.4, 0.4)), c(1, -1))
  expect_identical(signs_of(table[1:2], a = c("?", "-"), b = c("-", "?")), c(-1, -1))
})

test_that("OmniPath's consensus settles an edge with both flags", {
  flags <- cbind(
    is_stimulation = c(1, 0, 0, 1, 1, 1, 0), is_inhibition = c(0, 1, 0, 1, 1, 1, 1),
    consensus_stimulation = c(1, 0, 0, 1, 0, 1, 0), consensus_inhibition = c(0, 1, 0, 0, 1, 1, 0)
  )
  for (form in list(flags, flags == 1, ifelse(flags == 1, "True", "False"))) {
    signs <- signs_of(source = "R", target = 1:7, is_directed = 1, form)
    expect_identical(signs, c(1, -1, 1, 1, -1, 1, -1))
  }
  expect_identical(signs_of(source = "R", target = 1:2, is_stimulation = 1:0), c(1, -1))
  expect_identical(signs_of(source = "R", target = 1:2, is_inhibition = 1:0), c(-1, 1))
})

test_that("a repeated edge takes the sign with more references, in any order of rows", {
  withr::local_seed(2)
  for (run in 1:10) {
    n_papers <- sample(3, 60, TRUE)
    table <- data.frame(
      V1 = sample(c("A", "B"), 60, TRUE), V2 = sample(letters[1:12], 60, TRUE),
      V3 = sample(c("Activation", "Repression", "Unknown"), 60, TRUE),
      V4 = vapply(n_papers, function(n) paste(sample(1e7, n), collapse = ";"), "")
    )
    expected <- vapply(1:60, function(row) {
      same <- table$V1 == table$V1[[row]] & table$V2 == table$V2[[row]]
      papers <- function(mode) sum(n_papers[same & table$V3 == mode])
      if (papers("Repression") > papers("Activation")) -1 else 1
    }, 0)
    edges <- read_edges(table)
    expect_identical(edges[c("sign", "weight")], list(sign = expected, weight = rep(1, 60)))
  }
})

test_that("a file is read as it was downloaded, with or without headings", {
  rows <- c(
    "T001\tLacI\tG005\t007\t-\tS", "T001\tLacI\tG006\tlacY\t-+\tW", "T002\tCRP\tG005\t007\t+\t?"
  )
  titles <- "1)regulatorId\t2)regulatorName\t4)regulatedId\t5)regulatedName\t6)function\t7)level"
  expected <- list(
    regulator = c("LacI", "LacI", "CRP"), target = c("007", "lacY", "007"), sign = c(-1, 1, 1)
  )
  path <- withr::local_tempfile()
  for (top in list(titles, NULL)) {
    writeLines(c("# Licence", "#\tan address", "", top, rows), path, sep = "\r\n")
    forms <- list(path, utils::read.delim(path, header = FALSE, comment.char = "#"))
    if (!is.null(top)) forms$titled <- utils::read.delim(path, comment.char = "#")
    for (form in forms) expect_identical(read_edges(form)[1:3], expected)
  }
  uncut <- utils::read.delim(path, header = FALSE)
  expect_error(read_edges(uncut), "comment.char", class = "regulanet_error")
  writeLines(c("one,other,rho", "007,b,-0.5", "008,c,0.25"), path)
  expect_identical(read_edges(path)[c(1, 4)], list(regulator = c("007", "008"), weight = 2:1 / 4))
  expect_error(read_edges(tempfile()), "no file", class = "regulanet_error")
  writeLines(c("R\tx\tRepression", "R\ty\tRepression"), path)
  expect_match(with_notes(read_edges(utils::read.delim(path)))$notes, "header = FALSE", all = FALSE)
})

test_that("case is ignored only between lists that differ in it, and never by a guess", {
  mouse <- c("Stat1", "Irf9", "C3", "Ab", "aB", "Isg15", "Isg15")
  expect_message(
    found <- match_genes(c("STAT1", "IRF9", "C3", "AB", "ISG15", NA, "STAT1"), mouse),
    "Case is ignored to match 3 names.*only case.*AB"
  )
  expect_identical(found, c(1L, 2L, 3L, NA, 6L, NA, 1L))
  expect_identical(expect_silent(match_genes(c("dl", "eve"), c("Dl", "eve"))), c(NA, 2L))
  both <- with_notes(match_genes(c("dl", "Dl", "eve"), c("DL", "EVE")))
  expect_identical(both$value, c(NA, NA, 2L))
})

test_that("every function that takes edges reads them alike", {
  withr::local_seed(3)
  x <- matrix(stats::rnorm(40 * 30), 40, dimnames = list(NULL, paste0("Gene", 1:30)))
  x[, 2:7] <- x[, 2:7] - 2 * x[, 1]
  curated <- data.frame(V1 = "GENE1", V2 = paste0("GENE", 2:7), V3 = "Repression", V4 = 1:6)
  suppressMessages({
    activity <- regulator_activity(curated, x)
    net <- infer_network(x, regulators = "Gene1", known = curated)
    checked <- validate_network(net, curated)
  })
  expect_gt(stats::cor(activity$values[, "GENE1"], x[, 1]), 0.8)
  expect_match(activity$notes, "Case is ignored", all = FALSE)
  expect_identical(c(net$knowledge$n_known, checked$n_known), c(6L, 6L))
})
