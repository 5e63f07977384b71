test_that("estimates of time change no result, and no checkpoint", {
  genes <- seeded(simulate_network(40, 30))$values
  y <- gl(2, 20)
  folder <- withr::local_tempdir()
  run <- function() {
    place <- function(name) file.path(folder, name)
    seeded(suppressMessages(list(
      infer_network(genes, bootstrap = 4, checkpoint = place("regression")),
      infer_network(genes, "rbm", checkpoint = place("rbm")),
      infer_network(genes[, 1:8], "bridged_rbm", checkpoint = place("bridged")),
      compare_networks(genes, y, permutations = 40, checkpoint = place("compare")),
      search_panels(genes, y, size = 2:3, checkpoint = place("search")),
      regulanet(genes, y, folds = 2, repeats = 1, checkpoint = place("panel"))
    )))
  }
  expected <- run()
  estimates <- c(
    "screening", "search", "network", "cell_network", "rbm_pair", "bridged_pair", "rewiring"
  )
  slower <- function(estimate) {
    force(estimate)
    function(...) 1000 * estimate(...)
  }
  for (name in paste0(estimates, "_seconds")) local_internal(name, slower(get(name)))
  expect_identical(run(), expected)
  unlink(folder, recursive = TRUE)
  expect_identical(run(), expected)
})
