test_that("settings that a method does not have are refused by name", {
  refused <- function(pattern, ...) {
    expect_error(regulanet(iris, "Species", folds = 0, ...), pattern, class = "regulanet_error")
  }
  refused("always have a bias", bias = TRUE)
  refused("has no `beta`", method = "linear", beta = 1)
  refused("one number", beta = c(0.5, 1))
  refused("no probabilities", method = "linear", prior = c(1, 1, 1))
  refused("at least 2 candidate", method = "linear", candidates = 1)
  refused("has one panel", size = "all", ensemble = 2)
})

test_that("print says what changes the predictions", {
  withr::local_seed(1)
  fit <- regulanet(iris, "Species",
    folds = 0, ensemble = 3, prior = c(2, 1, 1), adjust = data.frame(age = rnorm(150))
  )
  expect_output(print(fit), "best 3 panels.*Adjusted for: age.*Prior: setosa 50.0%")
})

test_that("rewiring = \"all\" reaches pairs among the least variable markers", {
  patients <- withr::with_seed(2, simulate_classes(c(40, 40), 2100, 0, n_rewired = 1))
  patients$values[, 1:2] <- patients$values[, 1:2] / 10
  rewired <- function(...) {
    screen <- regulanet(patients, "class", size = 2, folds = 0, ...)$screen
    screen$marker[screen$reason == "wiring"]
  }
  expect_false("M1" %in% rewired())
  expect_true(all(c("M1", "M2") %in% rewired(rewiring = "all")))
})

test_that("the main refusals say what to do", {
  expect_snapshot(error = TRUE, {
    regulanet(iris, "Species", size = 5)
    regulanet(iris, "Species", size = 2, include = names(iris)[1:3])
    regulanet(iris, "Species", method = "linear", clinical = "Sepal.Width")
    regulanet(iris, "Species", prior = c(1, 2))
    search_panels(iris, "Species", method = "forest")
  })
})

test_that("a search, a comparison and the methods' sentences print as they should", {
  withr::local_seed(3)
  fit <- function(...) regulanet(iris, "Species", size = 2:3, folds = 0, ...)
  expect_snapshot({
    search_panels(iris, "Species", size = 1:3)
    compare_classifiers(iris, "Species", size = 2:3, repeats = 1, methods = classifier_methods)
    writeLines(describe_selection(fit()))
    writeLines(describe_selection(fit(method = "linear")))
    writeLines(describe_selection(fit(candidates = names(iris)[1:4])))
  })
})
