test_that("a failed allocation in a kernel is an R error, and the session goes on", {
  lines <- lines_from_new_session({
    x <- matrix(stats::rnorm(20 * 60), 20)
    search <- function(...) regulanet::search_panels(x, gl(2, 10), ..., threads = 1)
    invisible(search(size = 2))
    invisible(mem.maxVSize(150))
    writeLines(tryCatch(search(size = 5:6, top = 1e6), error = conditionMessage))
    writeLines(format(search(size = 2)$n_panels))
  })
  expect_match(lines[[1]], "memory")
  expect_identical(lines[[length(lines)]], format(choose(60, 2)))
})
