edge_table <- function(text, ...) {
  data.frame(regulator = substr(text, 1, 1), target = substr(text, 2, 2), ...)
}

test_that("a short list is measured against every possible edge", {
  ranked <- edge_table(c("ab", "ba", "bc", "cd"), score = 4:1)
  known <- edge_table(c("ab", "bc", "da"))
  result <- validate_network(ranked, known, k = c(1, 2, 8), regulators = letters[1:4])
  # The third true edge is among the 8 unlisted ones, and is taken to be the last of 12.
  expect_equal(result$aupr, (1 / 1 + 2 / 3 + 3 / 12) / 3)
  expect_equal(result$auroc, (9 + 8 + 3.5) / 27)
  expect_equal(result$precision_at_k, c(`1` = 1, `2` = 0.5, `8` = 2.5 / 8))
  expect_equal(result$curve$recall, 1:3 / 3)
  expect_equal(c(result$direction_accuracy, result$n_directed), c(1, 2))
  expect_equal(result$chance$aupr, 0.25)
  expect_identical(summary(result), tidy(result))
  expect_output(print(result), "3 known edges among 12 possible")
})

test_that("tied scores and an empty list are at chance, in any order", {
  known <- edge_table(c("ab", "bc"))
  tied <- edge_table(c("ab", "bc", "ba", "cb", "ac", "ca"), score = 1)
  for (ranked in list(tied, tied[6:1, ], tied[0, ])) {
    result <- validate_network(ranked, known, regulators = letters[1:3], targets = letters[1:3])
    expect_equal(c(result$aupr, result$auroc), c(1 / 3, 0.5))
  }
  expect_equal(validate_network(tied, known)$direction_accuracy, 0.5)
})

test_that("a table is scored over the pairs that it could have held", {
  withr::local_seed(1)
  ranked <- expand.grid(tf = paste0("TF", 1:10), target = paste0("g", 1:200))
  ranked$importance <- stats::runif(2000)
  true <- seq_len(2000) %in% sample(2000, 100)
  known <- rbind(ranked[true, 1:2], data.frame(tf = c("g1", "TF1"), target = c("g2", "other")))
  result <- validate_network(ranked, known)
  expect_equal(c(result$n_possible, result$n_known, result$n_left_out), c(2000, 100, 2))
  expect_equal(result$auroc, mean(outer(ranked$importance[true], ranked$importance[!true], ">")))
  expect_equal(validate_network(ranked, known, directed = FALSE)$auroc, result$auroc)
  expect_equal(validate_network(unname(ranked), known)$auroc, result$auroc)
  expect_snapshot(result)
  names(ranked)[[3]] <- "p_value"
  expect_snapshot(validate_network(ranked, known), error = TRUE)
})

test_that("a network's measures equal the textbook ones", {
  set.seed(1)
  simulated <- simulate_network(40, 15)
  net <- infer_network(simulated)
  known <- simulated$edges
  true <- paste(net$edges$regulator, net$edges$target) %in% paste(known$regulator, known$target)
  result <- validate_network(net, known)
  expect_equal(result$aupr, mean((cumsum(true) / seq_along(true))[true]))
  expect_equal(result$auroc, mean(outer(net$edges$score[true], net$edges$score[!true], ">")))
  expect_equal(result$precision_at_k[["10"]], mean(true[1:10]))
  expect_equal(validate_network(net$edges, known), result)
  expect_equal(result$direction_accuracy, mean(net$edges$stronger[true]))

  flagged <- data.frame(net$edges$regulator, net$edges$target, as.integer(true))
  forms <- list(
    igraph::graph_from_data_frame(known), as.matrix(known[1:2]), known[3:1],
    rbind(known, known), data.frame(from = factor(known$regulator), to = paste(known$target, ""))
  )
  for (form in forms) expect_equal(tidy(validate_network(net, form)), tidy(result))
  expect_message(expect_equal(validate_network(net, flagged), result), "not edges")

  undirected <- validate_network(net, igraph::graph_from_data_frame(known, directed = FALSE))
  expect_identical(undirected, validate_network(net, known, directed = FALSE))
  expect_equal(undirected$n_possible, choose(15, 2))
  expect_gt(undirected$aupr, result$aupr)
})

test_that("known edges that could not be found are left out and counted", {
  x <- withr::with_seed(2, matrix(rnorm(40), 10, dimnames = list(NULL, letters[1:4])))
  net <- suppressMessages(infer_network(x, regulators = "a"))
  result <- validate_network(net, edge_table(c("ab", "aa", "az", "cd")))
  expect_equal(c(result$n_known, result$n_left_out, result$n_possible), c(1, 3, 3))
  expect_identical(result$direction_accuracy, NA_real_)
  expect_output(print(result), "Left out 3 known edges")

  refuses <- function(code, text) expect_error(code, text, class = "regulanet_error")
  refuses(validate_network(net, edge_table("xy")), "no edge")
  refuses(validate_network(net, edge_table(character())), "no edge")
  refuses(validate_network(net, c("a", "b")), "table")
  refuses(validate_network(net, igraph::make_ring(3)), "names")
  refuses(validate_network(x, edge_table("ab")), "gene network")
  refuses(validate_network(net), "needed")
})
