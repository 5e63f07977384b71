# Skewed, correlated markers with a rewired pair.
skewed_study <- function(sizes, n_markers) {
  patients <- simulate_classes(sizes, n_markers, n_shifted = 2, n_rewired = 1)
  x <- exp((patients$values + stats::rnorm(sum(sizes), sd = 0.5)) / 2)
  list(x = x, y = patients$samples$class)
}

test_that("adaptive energies equal the literal fit, with more or fewer markers than samples", {
  withr::local_seed(1)
  for (study in list(skewed_study(c(30, 31), 4), skewed_study(c(5, 6, 4), 20))) {
    new <- study$x[1:5, ] * 1.1
    networks <- fit_class_networks(study$x, study$y, adaptive = TRUE)
    expect_equal(
      predict(networks, new, "energy"), oracle_adaptive_energies(study$x, study$y, new),
      ignore_attr = TRUE
    )
  }
})

test_that("overlaps equal their formula", {
  withr::local_seed(2)
  study <- skewed_study(c(25, 30, 12), 15)
  moments <- oracle_adaptive_moments(study$x, study$y)
  panels <- c(list(3:4, 1:5, 7L), lapply(1:6, sample, x = 15))
  expected <- sapply(panels, oracle_separation, moments = moments)
  expect_equal(panel_overlaps(study$x, study$y, 1, panels), expected["overlap", ])
  expect_gt(expected["share", 1], 0.3)

  paired <- sapply(panels, oracle_separation, moments = moments, rewired = list(3:4, 4:5))
  expect_equal(
    panel_overlaps(study$x, study$y, 1, panels, partner = c(NA, NA, 4L, 3L, 4L)),
    paired["overlap", ]
  )
  expect_lt(paired["overlap", 2], expected["overlap", 2])
})

test_that("in a small study, significant pairs beat markers that differ by luck", {
  withr::local_seed(10)
  patients <- simulate_classes(c(25, 25), 1000, n_shifted = 0, n_rewired = 2)
  fit <- regulanet(patients, "class", repeats = 1)
  expect_true(all(paste0("M", 1:4) %in% fit$panel))
  expect_gt(fit$performance$balanced_accuracy, 0.75)
})

test_that("each candidate is the one that most lowers the overlap, after the included", {
  withr::local_seed(3)
  study <- skewed_study(c(12, 10, 9), 40)
  moments <- oracle_adaptive_moments(study$x, study$y)
  chosen <- 17L
  for (step in 1:7) {
    left <- setdiff(1:40, chosen)
    overlap <- sapply(left, function(j) oracle_separation(moments, c(chosen, j))[["by_level"]])
    chosen <- c(chosen, left[which.min(overlap)])
  }
  fit <- regulanet(study$x, study$y, candidates = 7, include = "M17", rewiring = FALSE, folds = 0)
  expect_identical(fit$screen$marker, paste0("M", chosen))
})

test_that("the fit is the adaptive networks on its panel", {
  patients <- withr::with_seed(4, simulate_classes())
  fit <- regulanet(patients, "class", folds = 0)
  refit <- fit_class_networks(patients[, fit$panel], "class", adaptive = TRUE)
  expect_identical(coef(fit), coef(refit))
})

test_that("among all candidates, rewired pairs are a block of their own", {
  withr::local_seed(8)
  patients <- simulate_classes(c(140, 140), 300, n_shifted = 0, n_rewired = 2)
  x <- patients$values
  y <- patients$samples$class
  train <- c(1:40, 141:175)
  fit <- regulanet(x[train, ], y[train], size = "all", candidates = 50, folds = 0)
  blocks <- split(fit$markers$marker, fit$markers$reason)
  expect_true(all(paste0("M", 1:4) %in% blocks$wiring))
  energies <- lapply(blocks, function(block) {
    oracle_adaptive_energies(x[train, block], y[train], x[-train, block])
  })
  expect_equal(
    predict(fit, x[-train, ], "energy"), energies$level + energies$wiring,
    ignore_attr = TRUE
  )
  expect_gt(mean(predict(fit, x[-train, ]) == y[-train]), 0.75)
})

test_that("noise is not all given to the larger class", {
  withr::local_seed(9)
  y <- rep(c("large", "small"), c(22, 5))
  to_large <- replicate(20, {
    x <- matrix(rnorm(127 * 50), 127, dimnames = list(NULL, paste0("M", 1:50)))
    mean(predict(fit_class_networks(x[1:27, ], y, adaptive = TRUE), x[-(1:27), ]) == "large")
  })
  expect_lt(abs(mean(to_large) - 0.5), 0.15)
})

test_that("the search finds wiring among named candidates, which no screen has seen", {
  patients <- withr::with_seed(5, simulate_classes(c(40, 40), 20, n_shifted = 0, n_rewired = 2))
  fit <- regulanet(patients, "class", candidates = paste0("M", 20:1), folds = 0)
  expect_true(all(paste0("M", 1:4) %in% fit$panel))
})

test_that("a marker that only cancels a shared nuisance gets in", {
  withr::local_seed(6)
  y <- rep(c("a", "b"), 30)
  nuisance <- rnorm(60, sd = 3)
  x <- cbind(signal = nuisance + (y == "a") * 2, nuisance + matrix(rnorm(60 * 9, sd = 0.2), 60))
  expect_gt(regulanet(x, y, size = 2, repeats = 1)$performance$balanced_accuracy, 0.9)
})

test_that("the most variable markers are those of the given rows, the earlier on a tie", {
  withr::local_seed(11)
  x <- matrix(rnorm(30 * 43, mean = 1e6), 30)
  rows <- sample(30, 17)
  expect_identical(widest_columns(x, rows, 9), sort(order(-apply(x[rows, ], 2, var))[1:9]))
  expect_identical(widest_columns(cbind(1, 1:3, 2, c(0, 5, 9), 1:3), 1:3, 2), c(2L, 4L))
  expect_identical(widest_columns(cbind(1:3, c(0, 1e300, -1e300), 2), 1:3, 2), 1:2)
})

test_that("the published methods take the search's best, the smaller on a tie", {
  patients <- withr::with_seed(7, simulate_classes(c(22, 5), 50))
  for (method in c("linear", "nonlinear")) {
    fit <- regulanet(patients, "class", candidates = 10, method = method, folds = 0)
    expect_identical(fit$screen$marker, screen_markers(patients, "class")$marker[1:10])
    found <- as.data.frame(fit$search)
    best <- found[which.min(found$score), ]
    expect_identical(fit$panel, best$markers[[1]])
    expect_identical(fit$networks$beta, best$beta)
  }
})
