# Three signals, each measured by two markers.
twins <- function(n = 60) {
  y <- rep(c("a", "b"), each = n)
  signal <- matrix(rnorm(2 * n * 3), 2 * n) + 1.5 * (y == "b")
  x <- cbind(signal, signal, matrix(rnorm(2 * n * 200), 2 * n)) + rnorm(2 * n * 206, sd = 0.1)
  colnames(x) <- c("A1", "B1", "C1", "A2", "B2", "C2", paste0("N", 1:200))
  list(x = x, y = y)
}

test_that("an excluded marker is replaced by its twin, at little loss", {
  withr::local_seed(1)
  study <- twins()
  fit <- regulanet(study$x, study$y, size = 3, folds = 0)
  found <- alternative_panels(fit, exclude = c("A1", "B2"))
  expect_named(found, c("markers", "size", "cost", "loss", "score"))
  expect_false(any(c("A1", "B2") %in% unlist(found$markers)))
  expect_true(all(c("A2", "B1") %in% found$markers[[1]]))
  expect_lte(max(found$loss), 0.04)
  expect_identical(found$cost, as.double(lengths(found$markers)))

  accuracy <- function(markers) {
    as.data.frame(search_panels(study$x[, markers], study$y, length(markers)))$loocv_accuracy
  }
  expect_equal(found$loss[[1]], accuracy(fit$panel) - accuracy(found$markers[[1]]))
  everything <- alternative_panels(fit)
  own <- vapply(everything$markers, setequal, TRUE, fit$panel)
  expect_identical(everything$loss[own], 0)
})

test_that("the cheapest good panel comes first", {
  withr::local_seed(2)
  study <- twins()
  fit <- regulanet(study$x, study$y, size = 3, folds = 0)
  cost <- stats::setNames(rep(5, 206), colnames(study$x))
  cost[fit$panel] <- 100
  found <- expect_silent(alternative_panels(fit, cost = cost))
  expect_lte(found$cost[[1]], 15)
  expect_false(is.unsorted(found$cost))
  expect_message(found <- alternative_panels(fit, cost = cost[fit$panel]), "cost 1")
  expect_lte(found$cost[[1]], 3)
})

test_that("a marker with no stand-in shows its loss", {
  withr::local_seed(3)
  study <- twins()
  study$x[, "A1"] <- study$x[, "A1"] + 10 * (study$y == "b")
  for (method in c("shrunk", "linear")) {
    fit <- regulanet(study$x[, 1:12] + 10, study$y, size = 2:3, method = method, folds = 0)
    expect_gt(min(alternative_panels(fit, exclude = "A1")$loss), 0.02)
  }
})

test_that("bad requests are refused by name", {
  fit <- regulanet(iris, "Species", folds = 0)
  expect_snapshot(error = TRUE, {
    alternative_panels(fit, exclude = "Stem")
    alternative_panels(fit, exclude = names(iris)[1:4])
    alternative_panels(fit, cost = c(1, 2))
    alternative_panels(regulanet(iris, "Species", size = "all", folds = 0))
  })
})

test_that("given candidates stay the only ones, and a fit of format 1 works", {
  withr::local_seed(4)
  study <- twins()
  named <- c("A1", "B1", "C1", "N1")
  fit <- regulanet(study$x, study$y, candidates = function(x, y) named, folds = 0)
  expect_true(all(unlist(alternative_panels(fit, exclude = "A1")$markers) %in% named[-1]))
  saved <- readRDS(test_path("saved", "format-1.rds"))$fit
  found <- alternative_panels(saved, exclude = "Petal.Width")
  expect_true("Petal.Length" %in% found$markers[[1]])
})
