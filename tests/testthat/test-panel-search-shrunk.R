expect_refit_scores <- function(x, y, size, subject = NULL, beta = 1, tolerance = 1e-9, ...) {
  found <- search_quietly(x, y, size, beta = beta, top = 2, subject = subject, threads = 1, ...)
  refits <- vapply(found$panels$markers, function(panel) {
    oracle_shrunk_score(x[, panel, drop = FALSE], y, subject, beta)
  }, c(score = 0, accuracy = 0))
  testthat::expect_equal(found$panels$score, unname(refits["score", ]), tolerance = tolerance)
  testthat::expect_equal(found$panels$loocv_accuracy, unname(refits["accuracy", ]))
}

# Duplicated, constant, constant within classes, constant but for one sample, and nearly collinear.
add_awkward_markers <- function(data) {
  x <- data$x
  cbind(
    x, copy = x[, 1], flat = 3, step = as.integer(data$y) == 1, spike = seq_along(data$y) == 2,
    echo = x[, 2] + 1e-6 * x[, 3]
  )
}

test_that("scores equal a refit of every fold, for sample counts around the vector widths", {
  for (n in c(7, 8, 9, 15, 16, 17, 33)) {
    data <- search_data(c(3, n - 3), 5, seed = n)
    expect_refit_scores(data$x, data$y, c(1, 3))
  }
})

test_that("scores equal a refit with a class of 5, panels of 6 or 16, and up to 8 classes", {
  data <- search_data(c(22, 5), 17)
  expect_refit_scores(data$x, data$y, c(6, 16))
  for (n_classes in c(3, 5, 8)) {
    data <- search_data(rep_len(3:4, n_classes), 6)
    expect_refit_scores(data$x, data$y, 4)
  }
})

test_that("scores equal a refit for any beta, with included markers", {
  data <- search_data(c(8, 9), 6)
  expect_refit_scores(data$x, data$y, 2:3, beta = 0.001, include = c("m5", "m2"))
  expect_refit_scores(data$x, data$y, 3, beta = 20, include = "m6")
})

test_that("scores equal a refit with duplicated and constant markers", {
  data <- search_data(c(9, 6), 3)
  x <- add_awkward_markers(data)
  for (awkward in list(c("m1", "copy"), "flat", "step", "spike", c("m2", "echo"))) {
    expect_refit_scores(x, data$y, 2:3, include = awkward, tolerance = 1e-6)
  }
})

test_that("a subject is left out whole, with replicates or across classes", {
  data <- search_data(c(45, 45, 45), 5)
  replicates <- paste(data$y, ave(seq_along(data$y), data$y, FUN = seq_along) %% 3)
  expect_refit_scores(data$x, data$y, c(1, 4), subject = replicates)
  expect_refit_scores(data$x, data$y, 3, subject = rep(1:7, c(1, 2, 70, 5, 20, 30, 7)))
})

test_that("the search finds the panels that refitting all of them finds", {
  data <- search_data(c(6, 7), 6)
  panels <- combn(colnames(data$x), 3, simplify = FALSE)
  scores <- vapply(panels, function(panel) oracle_shrunk_score(data$x[, panel], data$y)[[1]], 0)
  found <- search_panels(data$x, data$y, size = 3, top = 5)
  expect_identical(found$panels$markers, panels[order(scores)[1:5]])
})

test_that("the shrinkage follows the model's weights", {
  data <- search_data(c(6, 7, 8), 4)
  model <- replace(network_model("shrunk"), c("diagonal_weight", "pooled_weight"), list(3, 0.5))
  found <- find_panels(data$x, data$y, NULL, model, 3L, 1L, NULL, run_inside(1L))
  refit <- oracle_shrunk_score(data$x[, found$panels[[1]]], data$y, d = 3, k = 0.5)
  expect_equal(found$score, refit[["score"]])
})

test_that("a class with one subject is scored without any of that subject's samples", {
  data <- search_data(c(1, 9), 3)
  model <- network_model("shrunk")
  found <- find_panels(data$x, data$y, NULL, model, 1:3, 5L, NULL, run_inside(1L))
  expect_true(all(found$score > 0 & found$score < 2))
})

test_that("abandoning panels changes nothing, on any instruction set", {
  shapes <- list(c(30, 30), c(22, 5), c(9, 12, 20), rep(5, 8), c(150, 170))
  for (simd in regulanet_info()$simd_available) {
    withr::local_options(regulanet.simd = simd)
    for (i in seq_along(shapes)) {
      for (effect in c(0, 1, 30)) {
        data <- search_data(shapes[[i]], 6, effect, seed = i)
        subject <- if (effect == 1) rank(data$y, ties.method = "first") %% 14
        x <- if (effect == 0) data$x else add_awkward_markers(data)
        expect_same_as_unpruned(x, data$y, top = 3, size = 1:6, subject = subject, threads = 1)
      }
    }
  }
})

test_that("abandoning panels changes nothing when scores differ only by rounding", {
  data <- search_data(c(20, 21), 14)
  x <- data$x[, 1] + 1e-6 * data$x
  expect_same_as_unpruned(x, data$y, top = 4, size = 2:5)
})

test_that("abandoning panels changes nothing for many markers, large panels or several betas", {
  for (n_markers in c(63, 64, 65, 130)) {
    data <- search_data(c(8, 10), n_markers, effect = 0, seed = n_markers)
    expect_same_as_unpruned(data$x, data$y, top = 7, size = 2:4, include = c("m9", "m60"))
  }
  data <- search_data(c(8, 10), 70, effect = 0)
  expect_same_as_unpruned(data$x, data$y, top = 7, size = 3)
  expect_same_as_unpruned(data$x[, 1:13], data$y, top = 7, size = c(2, 7, 11))
  expect_same_as_unpruned(data$x[, 1:12], data$y, top = 7, size = 1:5, beta = c(2, 0.1, 1))
})

test_that("abandoning panels changes nothing when every sample is some marker's lone outlier", {
  for (class_sizes in list(c(8, 9), c(5, 6, 6))) {
    data <- search_data(class_sizes, 5)
    spikes <- diag(17) + 1e-4 * data$x[, 4] * (1:17 %% 2)
    colnames(spikes) <- paste0("spike", 1:17)
    expect_same_as_unpruned(cbind(spikes, data$x), data$y, top = 5, size = 2:3)
  }
})
