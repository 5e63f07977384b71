# Through the exported functions, so that whatever is done to a table before the folds shows too.

awkward_tables <- function(y) {
  n <- length(y)
  signal <- function(p) noise_matrix(n, p) + outer(y == 2, 1.5 * (seq_len(p) <= 4))
  counts <- depth_counts(c(1, 2)[y] * exp(stats::rnorm(n, 0, 0.3)), 320, 3, 2)
  counts[y == 2, 1:4] <- 3 * counts[y == 2, 1:4] + 20
  list(
    clean = signal(20),
    outliers = replace(signal(20), sample(4 * n, 4), 40),
    gaps = replace(signal(20), sample(20 * n, n), NA),
    counts = counts,
    intensities = 2^(signal(320) / 2 + stats::rnorm(n) + 12)
  )
}

test_that("a fold treats a held-out sample as predict() treats a new one", {
  withr::local_seed(1)
  y <- gl(2, 1, 50)
  batch <- data.frame(batch = gl(2, 2, 50))
  for (x in awkward_tables(y)) {
    x[1:2, ] <- 1000 * x[1:2, ]
    for (adjust in list(NULL, batch)) {
      fit_to <- function(rows, ...) {
        quiet_fit(x[rows, ], y[rows], size = 3, adjust = adjust[rows, , drop = FALSE], ...)
      }
      held_out <- fit_to(1:50, repeats = 1, rewiring = FALSE)$performance$predictions
      for (fold in unique(held_out$fold[held_out$sample %in% c("s1", "s3")])) {
        own <- held_out[held_out$fold == fold, ]
        test <- match(own$sample, rownames(x))
        fit <- fit_to(-test, folds = 0, rewiring = FALSE)
        alone <- vapply(test, FUN.VALUE = "", function(i) {
          new <- list(fit, x[i, , drop = FALSE], adjust = adjust[i, , drop = FALSE])
          as.character(suppressMessages(suppressWarnings(do.call(predict, new))))
        })
        expect_identical(as.character(own$predicted), alone)
      }
    }
  }
})

test_that("a held-out sample's values change no other held-out sample's score", {
  y <- gl(2, 1, 50)
  for (x in withr::with_seed(2, awkward_tables(y))) {
    held_out <- function(x) {
      fit <- withr::with_seed(3, quiet_fit(x, y, size = 3, repeats = 1, subject = FALSE))
      fit$performance$predictions
    }
    before <- held_out(x)
    own <- before$sample[before$fold == 1]
    x[own[1:3], ] <- round(x[own[1:3], rev(seq_len(ncol(x)))] * c(1, 5, 300))
    others <- before$sample %in% own[-(1:3)]
    expect_identical(held_out(x)[others, ], before[others, ])
  }
})

test_that("a step that clean data need is learnt in every fold", {
  withr::local_seed(4)
  y <- gl(2, 25)
  x <- noise_matrix(50, 10)
  x[, 1] <- x[, 1] + 10 * (y == 2)
  released <- step_kinds
  extra <- list(extra = leaving_step(function(study, rows) "m1", "Gone", "Gone."))
  utils::assignInNamespace("step_kinds", function() append(released(), extra, 1L), "regulanet")
  withr::defer(utils::assignInNamespace("step_kinds", released, "regulanet"))
  fit <- quiet_fit(x, y, size = 2)
  expect_false("m1" %in% c(fit$panel, fit$performance$selection_frequency$marker))
  expect_lt(fit$performance$balanced_accuracy, 0.7)
})

test_that("no value is edited, and a slipped decimal point does not hide a marker", {
  withr::local_seed(5)
  y <- gl(2, 30)
  draw <- function() noise_matrix(60, 40) + 10 + outer(y == 2, 2 * (1:40 <= 2))
  x <- replace(draw(), c(3, 95), c(1e4, 1e5))
  fit <- quiet_fit(x, y, size = 2, folds = 0)
  expect_identical(fit$study$values, x)
  expect_setequal(fit$panel, c("m1", "m2"))
  expect_gt(mean(predict(fit, draw()) == y), 0.85)
})
