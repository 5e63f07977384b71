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
    networks <- fit_class_networks(study$x, study$y, adaptive = TRUE, normalise = "none")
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
  model <- list(method = "shrunk", adaptive = TRUE, beta = 1)
  learnt <- selector_of(model)$moments(study$x, seq_along(study$y), 1:15, study$y, 1L)
  expect_equal(panel_overlaps(model, learnt, panels, rep(NA, 15)), expected["overlap", ])
  expect_gt(expected["share", 1], 0.3)

  paired <- sapply(panels, oracle_separation, moments = moments, rewired = list(3:4, 4:5, 7))
  expect_equal(
    panel_overlaps(model, learnt, panels, c(NA, NA, 4L, 3L, 4L, NA, 7L, rep(NA, 8))),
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
  train <- c(1:40, 141:180)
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

test_that("markers that differ only in spread make the panel", {
  withr::local_seed(12)
  draw <- function(n) {
    patients <- simulate_classes(c(n, n), 500, n_shifted = 0)
    patients$values[, 1:3] <- rnorm(6 * n, sd = rep(c(1, 3), each = n))
    patients
  }
  fit <- regulanet(draw(40), "class", folds = 0)
  expect_setequal(fit$panel[fit$markers$reason == "spread"], c("M1", "M2", "M3"))
  expect_gt(validate_panel(fit, draw(400), "class")$balanced_accuracy, 0.8)
})

test_that("the pool's statistics equal their formulas, with ties and with rows held out", {
  withr::local_seed(13)
  y <- rep(1:3, c(9, 12, 8))
  x <- cbind(round(matrix(rnorm(29 * 20, sd = y), 29), 1), 5)
  labellings <- cbind(y, replace(y, c(2, 11, 12, 29), 4L))
  pooled <- .Call(ffi_pool_markers, x, 1:29, labellings, 3L, 7L, 3L, FALSE, engine())
  ranks <- apply(x, 2, rank) - 15
  for (l in 1:2) {
    kept <- labellings[, l] <= 3
    sizes <- tabulate(y[kept])
    by_class <- function(scores) {
      sums <- rowsum(scale(scores[kept, ], scale = FALSE), y[kept])
      t(sums^2 / sizes) / pmax(apply(scores, 2, var), 1e-9)
    }
    level <- by_class(ranks) / rep(1 - sizes / sum(sizes), each = 21)
    turns <- take_turns(signif(level, 10), 7L)
    expect_identical(pooled$level[7 * (l - 1) + 1:7], turns$column)
    spread <- rowSums(by_class(ranks^2))
    spread[spread <= 2 * rowSums(by_class(ranks))] <- 0
    expect_identical(pooled$spread[3 * (l - 1) + 1:3], order(-spread)[1:3])
    expect_equal(pooled$chi_square[, l], sort(spread, TRUE)[1:3])
  }
})

test_that("an inner fold's pool does not depend on the classes that it holds out", {
  withr::local_seed(14)
  study <- as_study(simulate_classes(c(15, 15), 400), "class")
  recipe <- new_recipe(study, network_model("shrunk", adaptive = TRUE), 2:3, 10)
  held_out <- c(1:3, 28:30)
  pools <- function(y) {
    pool_markers(study$values, list(y = y), 1:30, recipe, list(held_out), 1L)
  }
  swapped <- pools(replace(study$y, held_out, rev(study$y[held_out])))
  expect_identical(swapped[[2]], pools(study$y)[[2]])
  expect_false(identical(swapped[[1]], pools(study$y)[[1]]))
})

test_that("the fit's own panel is marked in its search, however it scores", {
  for (seed in 1:4) {
    fit <- withr::with_seed(seed, regulanet(simulate_classes(n_shifted = 0), "class", folds = 0))
    panels <- as.data.frame(fit$search)
    expect_identical(panels$markers[panels$chosen], list(fit$panel))
    expect_identical(order(panels$size, panels$score), seq_len(nrow(panels)))
  }
})

test_that("the smallest panel that is about as good is named, unless all is noise", {
  withr::local_seed(15)
  patients <- simulate_classes(c(40, 40), n_shifted = 6)
  patients$values[, "M1"] <- patients$values[, "M1"] + 6 * rep(0:1, each = 40)
  fit <- regulanet(patients, "class", size = 2:6, repeats = 1)
  expect_identical(fit$smallest[c("size", "markers")], list(size = 1L, markers = "M1"))
  expect_identical(fit$performance$by_size$size, 2:6)
  expect_null(regulanet(simulate_classes(n_shifted = 0), "class", repeats = 1)$smallest)
})

test_that("one marker's spread does not drive weak levels out of the panel", {
  withr::local_seed(17)
  patients <- simulate_classes(rep(15, 4), 2000, n_shifted = 40, shift = 1)
  patients$values[, "M100"] <- rnorm(60, sd = rep(c(1, 20), each = 30))
  fit <- regulanet(patients, "class", folds = 0, normalise = "none")
  expect_identical(fit$screen$marker[fit$screen$reason == "spread"], "M100")
  expect_length(fit$panel, 6)
})

test_that("the published methods' candidates are the paper's, also where values tie", {
  withr::local_seed(16)
  y <- gl(2, 15)
  x <- noise_matrix(30, 60)
  x[, 1:30] <- pmax(x[, 1:30], 0.5)
  paper <- apply(x, 2L, function(marker) mean(sign(outer(marker[y == 1], marker[y == 2], "-"))))
  for (method in c("linear", "nonlinear")) {
    fit <- suppressMessages(regulanet(x, y, size = 2, candidates = 12, method = method, folds = 0))
    expect_identical(fit$screen$marker, names(paper)[order(-round(abs(paper), 10))][1:12])
  }
})

test_that("the pool's ranks serve the screen of pairs, also beside replicates and a small class", {
  withr::local_seed(4)
  for (design in list(list(c(30, 30), 1), list(c(30, 30, 4), 1), list(c(30, 30), 2))) {
    patients <- simulate_classes(design[[1L]], 40, n_rewired = 1, replicates = design[[2L]])
    study <- quiet_study(patients, "class", min_class_size = 3L)
    rows <- seq_along(study$y)[-3L]
    recipe <- list(
      model = network_model("shrunk", adaptive = TRUE), candidates = 20, rewiring = 40L
    )
    ranks <- pool_markers(study$values, study, rows, recipe, list(), 1L)[[1L]]$ranks
    expect_equal(ranks, floor(unname(apply(study$values[rows, ], 2L, rank))))
    pairs <- rewired_candidates(study$values, study, rows, 40L, 1L)
    expect_gt(length(pairs), 0L)
    expect_identical(rewired_candidates(study$values, study, rows, 40L, 1L, ranks), pairs)
  }
})
