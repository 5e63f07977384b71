# Sparse counts of 60 genes. The first two flip their link; the next twenty share a module, if any.
uneven_counts <- function(depth, y, module = 0, log_mean = -0.7) {
  n <- length(y)
  logs <- matrix(rep(stats::rnorm(60, log_mean, 0.5), each = n), n)
  logs[, 3:22] <- logs[, 3:22] + module * stats::rnorm(n)
  logs[, 1:2] <- 1 + 0.8 * stats::rnorm(n) * cbind(1, c(1, -1)[y])
  matrix(stats::rpois(length(logs), depth * exp(logs)), n, dimnames = list(NULL, paste0("g", 1:60)))
}

# How many pairs changed, other than the planted one, and whether that did.
changes_found <- function(x, y, ...) {
  changes <- suppressMessages(compare_networks(x, y, FALSE, permutations = 40, ...))$changes
  changes <- changes[changes$change != "unchanged", ]
  planted <- changes$regulator %in% c("g1", "g2") & changes$target %in% c("g1", "g2")
  c(false = sum(!planted), planted = sum(planted))
}

comparison_study <- function(x, y) {
  as_study(x, y, FALSE, normalise = "auto", use = "comparison")
}

expect_asks_for_counts <- function(x, y, cause) {
  testthat::expect_error(changes_found(x, y), cause, class = "regulanet_error_question")
}

test_that("thinning gives the conditions the depths of the shallowest", {
  withr::local_seed(1)
  y <- factor(rep(1:2, c(60, 90)))
  counts <- uneven_counts(exp(stats::rnorm(150, c(0, 1)[y], c(0.5, 0.1)[y])), y, log_mean = 4)
  counts[1, 5] <- NA
  study <- comparison_study(log2(counts + 1), y)
  steps <- prepare_study(study, use = "test")$steps
  thinned <- round(2^apply_steps(steps["thin"], study$values) - 1)
  expect_identical(is.na(thinned), is.na(study$values))
  expect_true(all(thinned <= counts, na.rm = TRUE))
  totals <- split(log(rowSums(thinned[, -(1:5)])), y)
  quartiles <- lapply(totals, stats::quantile, 1:3 / 4, names = FALSE)
  expect_equal(quartiles[[2]], quartiles[[1]], tolerance = 0.01)
  expect_named(prepare_study(comparison_study(thinned, y), use = "test")$steps, "normalise")
})

test_that("values that were scaled by sample bring a request for the counts, if depth differs", {
  withr::local_seed(2)
  y <- gl(2, 20)
  scaled_forms <- function(counts) {
    shares <- counts / rowSums(counts)
    list(1e6 * shares, signif(log1p(1e4 * shares), 5), log10(100 * shares + 0.01))
  }
  for (form in scaled_forms(uneven_counts(c(1, 2)[y], y))) expect_asks_for_counts(form, y, "zero")
  for (form in scaled_forms(uneven_counts(1, y))) {
    expect_null(ask_for_counts(comparison_study(form, y)))
  }
})

test_that("so do logs per million with a prior count, whose zeros differ by sample", {
  withr::local_seed(3)
  y <- gl(2, 200)
  counts <- uneven_counts(c(6, 0.7)[y], y, module = 0.7)
  expect_asks_for_counts(log2(1e6 * (counts + 0.5) / rowSums(counts)), y, "zero")
})

test_that("so do logs from which depth was regressed out", {
  withr::local_seed(4)
  y <- gl(2, 200)
  counts <- uneven_counts(c(1.5, 0.6)[y], y)
  logs <- log1p(1e4 * counts / rowSums(counts))
  expect_asks_for_counts(residuals(lm(logs ~ log(rowSums(counts)))), y, "zeros")
})

test_that("parted zeros are seen however sparse the counts, and not in many rows of noise", {
  withr::local_seed(5)
  for (mean in c(0.1, 0.25, 0.6)) {
    logs <- log1p(matrix(rpois(200 * 30, mean), 200))
    expect_true(has_untied_zeros(residuals(lm(logs ~ gl(4, 50)))))
    expect_false(has_untied_zeros(logs))
  }
  expect_false(has_untied_zeros(noise_matrix(8000, 4)))
})

test_that("correlations that shallow sequencing weakens have not changed", {
  withr::local_seed(3)
  y <- gl(2, 200)
  counts <- uneven_counts(c(6, 0.7)[y], y, module = 0.7)
  expect_gt(changes_found(counts / rowSums(counts), y, normalise = "none")[["false"]], 20)
  for (form in list(Matrix::Matrix(counts, sparse = TRUE), log1p(counts))) {
    expect_identical(changes_found(form, y), c(false = 0L, planted = 1L))
  }
  expect_snapshot(notes <- compare_networks(counts, y, FALSE, permutations = 20)$notes)
  expect_match(notes, "thinned", all = FALSE)
})

test_that("untied zeros are not rewiring", {
  withr::local_seed(4)
  y <- gl(2, 200)
  depth <- exp(stats::rnorm(400, sd = 0.3)) * c(2, 0.5)[y]
  counts <- uneven_counts(depth, y)
  expected <- outer(depth, colSums(counts) / sum(depth))
  batch_removed <- stats::residuals(stats::lm(log1p(counts / depth) ~ gl(3, 1, 400)))
  for (form in list((counts - expected) / sqrt(expected), batch_removed)) {
    expect_gt(changes_found(form, y, normalise = "none")[["false"]], 20)
    expect_asks_for_counts(form, y, "look like zeros")
  }
  expect_identical(changes_found(counts, y), c(false = 0L, planted = 1L))
})

test_that("zeros do not blunt the tests", {
  withr::local_seed(6)
  y <- gl(2, 60)
  counts <- matrix(stats::rpois(120 * 100, 0.3), 120)
  found <- suppressMessages(compare_networks(counts, y, FALSE, normalise = "none"))
  expect_equal(mean(found$changes$p_value <= 0.2), 0.2, tolerance = 0.2)
  expect_equal(mean(found$gene_tests$p_value <= 0.5), 0.5, tolerance = 0.4)
})

test_that("ordinary values are left as they are", {
  withr::local_seed(5)
  y <- gl(2, 40)
  x <- matrix(stats::rnorm(80 * 60), 80) + 0.7 * stats::rnorm(80) + as.integer(y)
  for (form in list(x, exp(x), round(x, 1), pmax(x, 1), replace(x, x < 0.5, NA))) {
    study <- comparison_study(form, y)
    expect_null(ask_for_counts(study))
    expect_null(prepare_study(study, use = "test")$steps$thin)
  }
})

test_that("skewed values with a shared factor are not taken for untied zeros", {
  withr::local_seed(42)
  values <- exp(2 * (noise_matrix(600, 40) + 0.3 * rnorm(600)))
  expect_null(ask_for_counts(comparison_study(values, gl(2, 300))))
})
