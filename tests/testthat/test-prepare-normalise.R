one_class <- function(values, normalise = "auto", ...) {
  quiet_study(values, rep("a", nrow(values)), normalise = normalise, subject = FALSE, ...)
}

normalised <- function(values, normalise = "auto", ...) {
  prepare_study(one_class(values, normalise, ...))$values
}

learn_steps <- function(study, rows = NULL) {
  prepare_study(study, rows)$steps
}

chosen <- function(values) {
  step_normalisation(learn_steps(one_class(values)))
}

test_that("levels, logs and ranks equal their literal definitions", {
  withr::local_seed(1)
  for (p in c(2, 3, 4, 7, 40)) {
    values <- replace(round(noise_matrix(9, p), 1), sample(9 * p, p), NA)
    profile <- rnorm(p)
    expect_equal(.Call(ffi_row_levels, values, profile), oracle_levels(values, profile))
    references <- sample(p, ceiling(p / 2))
    expect_equal(
      .Call(ffi_rank_within_rows, values, seq_len(p), references),
      unname(oracle_ranks(values, references))
    )
  }
  counts <- depth_counts(exp(rnorm(12)), 50)
  step <- learn_steps(one_class(counts, "counts"))$normalise
  logs <- log2(counts[, step$references] + 0.25)
  expect_equal(
    apply_normalisation(step, counts), log2(counts / 2^oracle_levels(logs, colMeans(logs)) + 1)
  )
})

test_that("\"auto\" tells counts, intensities and bright arrays from data to leave alone", {
  withr::local_seed(2)
  counts <- depth_counts(rep(1, 40), 300)
  logs <- noise_matrix(40, 300) + 8
  module <- outer(rnorm(40), 2 * (1:300 <= 100))
  floored <- pmax(noise_matrix(40, 300) + rnorm(40), 0)
  expect_identical(chosen(counts), "counts")
  expect_identical(chosen(replace(counts, 5, -999)), "counts")
  expect_identical(chosen(logs + rnorm(40, 0, 0.4)), "median")
  expect_identical(chosen(2^logs), "median")
  alone <- list(
    logs, logs + module, counts[, 1:9], logs[, 1:90] + rnorm(40), counts %% 3, round(logs, 2),
    floored, scale(floored)
  )
  for (values in alone) expect_identical(chosen(values), "none")
  expect_identical(normalise_for("auto", published = TRUE), "none")
  expect_refusal(normalised(logs - 8, "counts"), "negative values")
  expect_refusal(normalised(logs, "tmm"), "normalise")
})

test_that("counts give the same values raw, logged in any way, or sparse", {
  withr::local_seed(3)
  for (log_mean in c(-1, 3)) {
    counts <- depth_counts(exp(rnorm(30, 0, 0.4)), 80, log_mean)
    expected <- normalised(counts)
    for (logs in list(log2(counts + 1), signif(log1p(counts), 6), log10(counts + 0.5))) {
      expect_equal(normalised(logs), expected)
    }
    for (values in list(counts, log1p(counts))) {
      sparse <- normalised(Matrix::Matrix(values, sparse = TRUE), use = "network")
      expect_s4_class(sparse, "dgCMatrix")
      expect_equal(as.matrix(sparse), normalised(counts, use = "network"))
    }
  }
})

test_that("the level is found even if a third of the features rise in one class", {
  withr::local_seed(4)
  depth <- exp(rnorm(40, 0, 0.5))
  counts <- depth_counts(depth, 600)
  counts[1:20, 1:200] <- 4 * counts[1:20, 1:200]
  study <- one_class(counts, use = "screen")
  expect_lt(sd(count_depths(learn_steps(study), study) - log2(depth)), 0.04)
  for_panel <- learn_steps(one_class(counts))$normalise$references
  expect_length(intersect(for_panel, colnames(counts)[-(1:200)]), 5)
})

test_that("shares of a whole are only logged", {
  withr::local_seed(5)
  counts <- depth_counts(rep(1, 30), 300, -2, 2)
  steps <- learn_steps(one_class(counts / rowSums(counts)))
  expect_identical(step_normalisation(steps), "median")
  expect_length(step_references(steps), 0)
})

test_that("a new sample is called alone, from the required features, at any depth", {
  withr::local_seed(6)
  y <- gl(2, 20)
  counts <- depth_counts(exp(rnorm(40, 0, 0.3)), 400, 7)
  counts[y == 2, 1:3] <- 3 * counts[y == 2, 1:3]
  for (normalise in c("auto", "ranks")) {
    fit <- suppressMessages(regulanet(counts, y, size = 3, folds = 0, normalise = normalise))
    needed <- required_features(fit)
    expect_setequal(needed[1:3], c("m1", "m2", "m3"))
    expect_lte(length(needed), if (normalise == "auto") 8 else 253)
    together <- predict(fit, counts, "prob")
    expect_equal(predict(fit, counts[7, needed], "prob")[1, ], together[7, ])
    expect_equal(predict(fit, 5 * counts, "prob"), together, tolerance = 0.01)
  }
  expect_identical(predict(fit, log(counts + 3), "prob"), together)
})

test_that("a formula's few markers are normalised by the other features", {
  withr::local_seed(7)
  data <- data.frame(class = gl(2, 15), depth_counts(rep(c(1, 4), each = 15), 100, 4))
  fit <- suppressMessages(regulanet(class ~ m1 + m2, data, size = 2, folds = 0))
  expect_length(setdiff(required_features(fit), fit$panel), 5)
  expect_lt(max(abs(diff(rowsum(training_levels(fit, fit$panel), data$class) / 15))), 0.4)
})

test_that("held-out rows teach no step anything", {
  withr::local_seed(8)
  y <- gl(2, 1, 40)
  study <- quiet_study(depth_counts(c(1, 2)[y], 200, 2, 2), y, normalise = "auto")
  expected <- learn_steps(study, 1:30)
  expect_named(expected, c("normalise", "depth"))
  study$values[31:40, ] <- 7
  study$y[31:40] <- "1"
  expect_identical(learn_steps(study, 1:30), expected)
})

test_that("low counts do not show depth, but a true low marker stays", {
  withr::local_seed(9)
  y <- gl(2, 100)
  counts <- depth_counts(c(1, 3)[y], 400, 0, 2)
  counts[, "m1"] <- rpois(200, c(2, 1.5)[y])
  screen <- suppressMessages(screen_markers(counts, y, method = "wilcoxon"))
  expect_identical(screen$marker[screen$q_value < 0.01], "m1")
  expect_match(study_notes(counts, y, normalise = "auto"), "classes differ in depth")
})

test_that("clean data are not copied, and need no step", {
  study <- one_class(withr::with_seed(10, noise_matrix(20, 300)))
  expect_identical(prepare_study(study, 1:10), list(steps = list(), values = study$values))
})

test_that("training ranks that move furthest are kept, and gain variance and nothing else", {
  y <- gl(2, 1, 70)
  x <- withr::with_seed(11, noise_matrix(70, 50)) + outer(y == 2, 3 * (1:50 <= 2))
  study <- quiet_study(x, y, normalise = "ranks")
  prepared <- prepare_study(study, 1:60)
  ranks <- prepared$values
  blurred <- blur_ranks(prepared, study, 1:60, list(candidates = 5, include = "m50"))
  expect_true(all(c("m1", "m2", "m50") %in% colnames(blurred)))
  expect_lte(ncol(blurred), n_rank_candidates + 1L)
  error <- rank_noise_per_spread * median(apply(ranks[1:60, ], 2, sd))
  ranks <- ranks[, colnames(blurred)]
  expect_identical(blurred[61:70, ], ranks[61:70, ])
  expect_equal(rowsum(blurred, y), rowsum(ranks, y))
  added <- crossprod(blurred[1:60, ]) - crossprod(ranks[1:60, ])
  expect_equal(added, diag(60 * error^2, ncol(ranks)), ignore_attr = TRUE)
})

test_that("unequal limits of detection do not tell classes apart, but an absent marker does", {
  withr::local_seed(13)
  y <- gl(2, 30)
  found <- function(x) {
    screen <- suppressMessages(screen_markers(x, y, "wilcoxon", normalise = "median"))
    screen$marker[screen$q_value < 0.001]
  }
  logs <- noise_matrix(60, 300) + rep(seq(12, 8, length.out = 300), each = 60) + as.integer(y)
  logs[y == 2, 1] <- 0
  expect_identical(found(replace(logs, logs < 9.5, NA)), "m1")
  expect_identical(found(2^logs * (logs > 9.5)), "m1")
  expect_identical(found((logs + 10) * (logs > 9.5)), "m1")
  floored <- pmax(logs, 10)
  references <- learn_steps(quiet_study(floored, y, normalise = "median"))$normalise$references
  expect_lte(max(colMeans(floored[, references] == 10)), 0.1)
  counts <- depth_counts(c(1, 4)[y], 300, -1, 1.5)
  counts[, 1] <- rpois(60, c(30, 0)[y])
  expect_identical(found(log1p(counts / rowSums(counts[, -1]) * 1e4)), "m1")
})

test_that("the rows' quantiles are those of quantile(), whatever is missing", {
  withr::local_seed(41)
  values <- replace(noise_matrix(12, 150), sample(1800, 400), NA)
  values[1, ] <- NA
  values[2, -7] <- NA
  literal <- apply(values, 1L, quantile, 0.01, na.rm = TRUE, names = FALSE)
  expect_equal(row_quantiles(values, 0.01), unname(literal))
})
