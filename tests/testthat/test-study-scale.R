scale_of <- function(x, ...) {
  quiet_study(x, ..., normalise = "auto", subject = FALSE)$scale$name
}

# A multiplex panel: analytes of many sizes, each with the same relative spread.
plex <- function(n, p, shift = 0) {
  2^(0.6 * noise_matrix(n, p) + rep(stats::runif(p, 6, 11), each = n) + shift)
}

test_that("whole numbers are counts by their noise, at any width", {
  withr::local_seed(1)
  for (p in c(29, 30, 60, 150)) {
    counts <- depth_counts(exp(rnorm(60, 0, 0.4)), p, 2.5, 1.5)
    expect_identical(scale_of(counts), "counts")
    expect_identical(scale_of(round(log2(counts + 1), 4)), "counts")
    expect_identical(scale_of(round(plex(60, p))), "linear")
    expect_identical(scale_of(log2(plex(60, p))), "unknown")
  }
  expect_identical(scale_of(matrix(rbinom(6000, 2, 0.4), 60)), "unknown")
})

test_that("one stray value changes no scale", {
  withr::local_seed(2)
  counts <- depth_counts(exp(rnorm(40, 0, 0.4)), 300)
  tables <- list(counts = counts, linear = plex(40, 30), unknown = noise_matrix(40, 30) + 8)
  for (name in names(tables)) {
    for (stray in c(-0.001, 0, 0.5, 1e6)) {
      expect_identical(scale_of(replace(tables[[name]], 77, stray)), name)
    }
  }
})

test_that("a stated scale stands, and gives the fold change", {
  withr::local_seed(3)
  y <- gl(2, 40)
  amounts <- 3 * exp(0.1 * noise_matrix(80, 6))
  amounts[y == 2, 1] <- 4 * amounts[y == 2, 1]
  fold_change <- function(values, scale) {
    table <- marker_table(quiet_fit(expression_data(values, scale = scale), y, folds = 0))
    table$fold_change[table$marker == "m1"]
  }
  forms <- list(
    linear = amounts, log2 = log2(amounts), ln = log(amounts), log10 = log10(amounts),
    ct = 30 - log2(amounts)
  )
  for (scale in names(forms)) expect_equal(fold_change(forms[[scale]], scale), 4, tolerance = 0.1)
  expect_identical(fold_change(amounts, NULL), NA_real_)
  expect_refusal(expression_data(amounts, scale = "log"), "scale")
  expect_refusal(expression_data(-amounts, scale = "counts"), "negative")
})

test_that("a non-detect lies above every measured cycle", {
  withr::local_seed(4)
  y <- gl(2, 30)
  cycles <- noise_matrix(60, 6) + 28
  cycles[, 1] <- cycles[, 1] + 5 * (y == 1)
  cycles[cycles > 33] <- NA
  fit <- quiet_fit(expression_data(cycles, scale = "ct"), y, size = 2, folds = 0)
  expect_true(all(predict(fit, cycles)[is.na(cycles[, 1])] == "1"))
  gaps <- fit$networks$preparation$gaps
  expect_gt(40 - gaps$fill[gaps$features == "m1"], max(cycles[, 1], na.rm = TRUE))
})

test_that("the scale follows arithmetic and subsets, and is forgotten with the values", {
  x <- expression_data(withr::with_seed(5, depth_counts(rep(1, 8), 5)), scale = "counts")
  scales <- function(...) vapply(list(...), `[[`, "", "scale")
  expect_identical(
    scales(x[1:3, 2:4], log2(x + 1), log(x), log10(x), x / 2, 2^log2(x), sqrt(x), 2 * log2(x)),
    c("counts", "log2", "ln", "log10", "linear", "linear", "unknown", "unknown")
  )
  x$values[2, 3] <- NA
  colnames(x$values) <- letters[1:5]
  expect_identical(x$scale, "counts")
  x$values <- log2(x$values)
  expect_identical(x$scale, "unknown")
})

test_that("annotation is matched by name, or else by position", {
  values <- withr::with_seed(6, noise_matrix(4, 3))
  sheet <- data.frame(age = 1:4, row.names = rownames(values))
  expect_identical(expression_data(values, sheet[4:1, , drop = FALSE])$samples, sheet)
  expect_identical(expression_data(values, data.frame(age = 1:4))$samples, sheet)
  expect_refusal(expression_data(values, features = data.frame(gene = 1:4)), "4 rows.*3 features")
})

test_that("codes such as -999 are gaps, unless other values come near them", {
  values <- withr::with_seed(6, noise_matrix(30, 5))
  coded <- replace(values, c(1:8, 40), c(rep(-999, 8), 9999))
  study <- quiet_study(coded, normalise = "auto")
  expect_identical(study$values, replace(values, c(1:8, 40), NA))
  expect_match(study$notes[[1]], "9 values of -999, 9999")
  expect_identical(quiet_study(coded, normalise = "none")$values, coded)
  near <- replace(400 * abs(values), 1, 999)
  expect_identical(quiet_study(pmin(near, 999), normalise = "auto")$values, pmin(near, 999))
})

test_that("a level that the result rests on is asked about, at any width and on any scale", {
  withr::local_seed(7)
  y <- gl(2, 40)
  raised <- as.integer(y) - 1
  for (x in list(round(plex(80, 29, raised)), round(plex(80, 30, raised)), plex(80, 120, raised))) {
    expect_question(regulanet(x, y), "overall level.*\"median\".*\"none\"")
    expect_question(screen_markers(x, y), "overall level")
    expect_gt(nested_accuracy(x, y, normalise = "none"), 0.9)
    expect_lt(nested_accuracy(x, y, normalise = "median"), 0.7)
  }
})

test_that("loading that the result does not rest on goes without a question", {
  withr::local_seed(8)
  y <- gl(2, 40)
  x <- log2(plex(80, 150, rnorm(80, 0, 0.8) + 0.8 * (y == 2)))
  x[y == 2, 1:3] <- x[y == 2, 1:3] + 2
  fit <- quiet_fit(x, y, size = 3, folds = 0)
  expect_setequal(fit$panel, c("m1", "m2", "m3"))
  expect_identical(step_normalisation(fit$networks$preparation), "median")
})

test_that("a targeted panel keeps a shared rise, and the result says so", {
  withr::local_seed(9)
  y <- gl(2, 40)
  fit <- quiet_fit(plex(80, 30, y == 2), y, repeats = 1)
  expect_gt(fit$performance$balanced_accuracy, 0.9)
  expect_output(print(fit), "Nearly all features shift")
})

test_that("a network takes its values as they are under \"none\"", {
  x <- withr::with_seed(10, plex(60, 8))
  values <- function(...) prepare_study(quiet_study(x, ..., use = "network"))$values
  expect_identical(values(normalise = "none"), x)
  expect_gt(min(diag(cor(values(normalise = "auto"), log(x)))), 0.99)
})
