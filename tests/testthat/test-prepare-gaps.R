test_that("fills equal the literal rule, with gaps at random and with gaps at low values", {
  withr::local_seed(1)
  y <- factor(rep(c("a", "b", "c"), c(9, 14, 17)))
  for (censored in c(FALSE, TRUE)) {
    values <- noise_matrix(40, 30) + rep(seq(1, 4, length.out = 30), each = 40)
    values[if (censored) values < 0.3 else sample(1200, 90)] <- NA
    values[y == "b", 20] <- NA
    prep <- steps_from(values, y)
    expect_equal(prep$gaps$fill, oracle_fills(values, y))
    expect_identical(prep$gaps$fill[[1]] < mean(values[, 1], na.rm = TRUE) - 0.1, censored)
    expected <- ifelse(is.na(values), rep(prep$gaps$fill, each = 40), values)
    expect_identical(apply_steps(prep, values), expected)
  }
})

test_that("a marker absent from one class is kept, and separates it", {
  withr::local_seed(2)
  y <- factor(rep(c("a", "b"), c(22, 5)))
  values <- noise_matrix(27, 4) + 20
  values[y == "a", 1] <- NA
  values[y == "b", 2] <- NA
  values[-c(1, 27), 3] <- NA
  values[, 4] <- ifelse(y == "a", 7, NA)
  filled <- apply_steps(steps_from(values, y), values)
  expect_identical(colnames(filled), c("m1", "m2", "m4"))
  expect_lt(max(filled[y == "a", "m1"]), min(filled[y == "b", "m1"]))
  expect_lt(max(filled[y == "b", "m2"]), min(filled[y == "a", "m2"]))
  expect_identical(unname(filled[, "m4"]), ifelse(y == "a", 7, 0))
  expect_identical(steps_from(values, y, keep = "m3")$gaps$features, colnames(values))
})

test_that("only the training rows are used, however they are chosen", {
  withr::local_seed(3)
  values <- replace(noise_matrix(30, 12), sample(360, 30), NA)
  y <- factor(rep(c("a", "b"), 15))
  covariates <- data.frame(batch = gl(3, 10), age = runif(30))
  train <- sort(sample(30, 22))
  expected <- steps_from(values[train, ], y[train], covariates[train, ])
  values[-train, ] <- 1e6
  y[-train] <- "a"
  covariates$age[-train] <- 99
  for (rows in list(train, seq_len(30) %in% train, -setdiff(1:30, train))) {
    expect_identical(steps_from(values, y, covariates, rows), expected)
  }
})

test_that("a sample is prepared alike alone, in a batch, and for a subset of features", {
  withr::local_seed(4)
  values <- replace(noise_matrix(20, 6), sample(120, 10), NA)
  covariates <- data.frame(batch = gl(2, 1, 20))
  prep <- steps_from(values, gl(2, 10), covariates)
  whole <- apply_steps(prep, values, covariates)
  part <- subset_steps(list(steps = prep, values = whole), c("m5", "m2"))
  expect_identical(
    apply_steps(part, values[, 6:1], covariates, rows = 7),
    whole[7, c(5, 2), drop = FALSE]
  )
})

test_that("a constant feature stays exactly constant, and a large offset costs no precision", {
  withr::local_seed(5)
  values <- cbind(flat = c(NA, rep(0.1, 20)), offset = 1e9 + rnorm(21), empty = NA)
  covariates <- data.frame(age = runif(21))
  prep <- steps_from(values, gl(3, 7), covariates, keep = "empty")
  prepared <- apply_steps(prep, values, covariates)
  expect_identical(unique(prepared[, "flat"]), 0.1)
  expect_identical(unique(prepared[, "empty"]), 0)
  expect_equal(prep$gaps$scale["sd", ], c(0, sd(lm(values[, 2] ~ covariates$age)$residuals), 0),
    tolerance = 1e-5
  )
})

test_that("a preparation holds no sample's own value", {
  withr::local_seed(6)
  values <- exp(noise_matrix(21, 5))
  values[1:7, 1] <- NA
  prep <- steps_from(values, gl(3, 7))
  expect_length(intersect(c(prep$gaps$fill, prep$gaps$scale), values), 0)
})

test_that("a feature that was not assayed, in one batch or at all, is not taken to be low", {
  withr::local_seed(7)
  values <- noise_matrix(40, 30) + rep(seq(1, 4, length.out = 30), each = 40)
  values[values < 0.5] <- NA
  batch <- data.frame(batch = gl(4, 1, 40))
  values[batch$batch == 1, "m25"] <- NA
  values[, "m26"] <- NA
  gaps <- steps_from(values, gl(2, 20), batch)$gaps
  is_low <- stats::setNames(gaps$fill < gaps$scale["mean", ], gaps$features)
  expect_identical(is_low[c("m1", "m25")], c(m1 = TRUE, m25 = FALSE))
  expect_false("m26" %in% gaps$features)
})

test_that("inner folds fill the gaps of features that their parent left out", {
  withr::local_seed(1)
  patients <- simulate_classes(c(15, 15), 8, n_shifted = 8)
  patients$values[c(2L, 20L), 1:4] <- NA
  study <- quiet_study(patients, "class")
  model <- network_model("shrunk", adaptive = TRUE)
  recipe <- new_recipe(study, model, 6L, 20L, NULL, 1L, FALSE, NULL, NULL)
  rows <- seq_along(study$y)
  complete <- list(steps = list(), values = study$values[, 5:8])
  calibrate <- function(selection) {
    learn_calibration(study, selection, list(1:4, 19:22), recipe, run_inside(1L), NULL)$temperature
  }
  parent <- select_panels(study, rows, recipe, run_inside(1L), complete)
  parent$preparation <- list(normalise = NULL)
  with_gaps_step <- replace(parent, "preparation", list(list(normalise = NULL, gaps = NULL)))
  expect_identical(calibrate(parent), calibrate(with_gaps_step))
  expect_gt(calibrate(parent), 0)
})
