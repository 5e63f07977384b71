test_that("the table lists the best panels of each size, best first", {
  data <- search_data(c(12, 14), 9)
  found <- search_panels(data$x, data$y, size = c(4, 2, 2, 12), top = 40)
  panels <- as.data.frame(found)
  expect_named(panels, c("size", "markers", "score", "loocv_accuracy", "beta"))
  expect_identical(data.frame(found)$score, panels$score)
  expect_identical(panels$size, rep(c(2L, 4L), c(36, 40)))
  expect_identical(lengths(panels$markers), panels$size)
  expect_false(any(tapply(panels$score, panels$size, is.unsorted)))
  expect_identical(found$n_panels, choose(9, 2) + choose(9, 4))
  expect_identical(summary(found)$markers, panels$markers[c(1, 37)])
  expect_identical(tidy(found)$rank, c(1:36, 1:40))
  expect_identical(tidy(found)$markers[[1]], toString(panels$markers[[1]]))
})

test_that("included markers are in every panel and count in its size", {
  data <- search_data(c(12, 14), 7)
  found <- search_panels(data$x, data$y, size = 1:4, include = c("m6", "m3"))
  everything <- search_panels(data$x, data$y, size = 2:4)$panels
  expected <- everything[vapply(everything$markers, function(m) all(c("m3", "m6") %in% m), TRUE), ]
  expect_identical(found$panels$markers, expected$markers)
  expect_equal(found$panels$score, expected$score)
  expect_identical(found$n_panels, 1 + 5 + 10)
})

test_that("printing calls the score a ranking and keeps names as they are", {
  data <- search_data(c(12, 14), 3)
  colnames(data$x) <- c("{a}", "IL-6 (pg/ml)", "100%s")
  printed <- capture.output(print(search_panels(data$x, data$y)))
  expect_match(printed[[1]], "4 panels among 3 markers")
  expect_match(printed, "{a}, IL-6 (pg/ml), 100%s", fixed = TRUE, all = FALSE)
  expect_match(printed, "ranking only, not an accuracy", all = FALSE)
})

test_that("bad arguments are refused with their name", {
  data <- search_data(c(12, 14), 20)
  expect_refused <- function(message, ...) {
    expect_error(search_panels(data$x, data$y, ...), message, class = "regulanet_error")
  }
  expect_refused("size", size = 0)
  expect_refused("size", size = 2.5)
  expect_refused("size", size = 1, method = "linear")
  expect_refused("only 20", size = 21)
  expect_refused("at most 16", size = 17)
  expect_refused("top", top = 0)
  expect_refused("m99", include = "m99")
  expect_refused("include", include = 1)
  expect_refused("include", size = 2, include = c("m1", "m2", "m3"))
  expect_refused("subjects", subjects = 1:26)
})

test_that("missing values are filled and covariates removed before the search", {
  data <- search_data(c(12, 14), 5)
  batch <- data.frame(batch = factor(rep(1:2, 13)))
  clean <- search_panels(data$x, data$y, adjust = batch)
  shifted <- search_panels(data$x + 15 * as.integer(batch$batch), data$y, adjust = batch)
  expect_equal(shifted$panels, clean$panels)

  data$x[1:3, "m2"] <- NA
  filled <- apply_gaps(learn_gaps(data$x, data$y), data$x)
  expect_identical(search_quietly(data$x, data$y), search_panels(filled, data$y))
})
