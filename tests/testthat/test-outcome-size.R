shifted <- function(shifts, n = 100, p = 200) {
  x <- noise_matrix(n, p)
  ill <- seq_len(n) > n / 2
  x[ill, seq_along(shifts)] <- x[ill, seq_along(shifts)] + rep(shifts, each = n / 2)
  list(x = x, y = gl(2, n / 2, labels = c("control", "ill")))
}

test_that("a few true markers among noise come nearly alone, for every outcome", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  for (n_true in c(1, 3)) {
    panels <- replicate(8, {
      classes <- shifted(rep(1.5, n_true))
      panel <- function(...) tolower(quiet_fit(..., folds = 0)$panel)
      list(
        panel(classes$x, classes$y),
        panel(simulate_outcome("number", 100, 200, n_true, 1), "score"),
        panel(simulate_outcome("time", 200, 200, n_true, 0.8), ~ Surv(months, died))
      )
    })
    found <- vapply(panels, function(panel) sum(panel %in% paste0("m", seq_len(n_true))), 1L)
    expect_true(all(found == n_true))
    expect_lt(max(rowMeans(matrix(lengths(panels), 3))) - n_true, 1.3)
  }
})

test_that("many weak markers keep the whole panel, and a size that is asked for is given", {
  withr::local_seed(2)
  broad <- shifted(c(1.5, rep(0.5, 60)))
  expect_length(quiet_fit(broad$x, broad$y, folds = 0)$panel, 6)
  expect_length(quiet_fit(broad$x, broad$x[, 1] + as.integer(broad$y) * 3, folds = 0)$panel, 6)
  lone <- shifted(2)
  expect_length(quiet_fit(lone$x, lone$y, size = 4, folds = 0)$panel, 4)
  expect_length(quiet_fit(lone$x, lone$y, size = 3:5, folds = 0)$panel, 3)
  expect_identical(quiet_fit(lone$x, lone$y, include = "m9", folds = 0)$panel, c("m9", "m1"))
  expect_identical(quiet_fit(lone$x, lone$y, method = "linear", folds = 0)$recipe$size, 2:6)
})

test_that("a marker that cancels another's noise earns its place; replicates are no evidence", {
  withr::local_seed(3)
  study <- shifted(2, p = 100)
  study$x[, 1:2] <- study$x[, 1:2] / rep(c(1, 5), each = 100) + rnorm(100)
  expect_identical(quiet_fit(study$x, study$y, folds = 0)$panel, c("m1", "m2"))
  lone <- shifted(2)
  rows <- rep(1:100, each = 4)
  repeated <- unname(lone$x[rows, ]) + rnorm(80000) / 20
  expect_lt(length(quiet_fit(repeated, lone$y[rows], subject = rows, folds = 0)$panel), 3)
})

test_that("assays of one protein take one place if they agree, and otherwise their own", {
  withr::local_seed(4)
  study <- shifted(c(2, 0, 0, 1.5, 1.5), p = 30)
  study$x[, 2:3] <- study$x[, 1] + rnorm(200) / 4
  genes <- data.frame(gene = c(rep("IL6", 4), paste0("G", 5:30)))
  data <- expression_data(study$x, features = genes)
  for (y in list(study$y, as.integer(study$y) + rnorm(100) / 4)) {
    panel <- quiet_fit(data, y, size = 4, folds = 0)$panel
    expect_length(intersect(panel, c("m1", "m2", "m3")), 1)
    expect_true("m4" %in% panel)
    expect_gt(
      length(intersect(quiet_fit(study$x, y, size = 6, folds = 0)$panel, c("m1", "m2", "m3"))), 1
    )
  }
})

test_that("the print counts the assays, references included", {
  withr::local_seed(5)
  counts <- matrix(rpois(20 * 400, runif(20, 50, 150)), 20)
  fit <- quiet_fit(counts, gl(2, 10), size = 2, folds = 0)
  expect_gt(length(required_features(fit)), 2)
  expect_output(print(fit), sprintf("needs %d assays: 2 markers", length(required_features(fit))))
})
