# What goes wrong with real data, followed through the functions that users call.

quick_fit <- function(x, y, ..., folds = 3) {
  force(x)
  force(y)
  withr::local_seed(1)
  suppressMessages(regulanet(x, y, size = 2:3, candidates = 6, folds = folds, repeats = 1, ...))
}

test_that("every container gives identical fits, predictions and networks", {
  for (package in c("Matrix", "tibble", "Biobase", "SummarizedExperiment")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(1)
  labels <- rep(c("ill", "well"), each = 10)
  counts <- round(20 * noise_matrix(20, 8) + 100 + outer(labels == "ill", c(40, 40, double(6))))
  storage.mode(counts) <- "integer"
  colnames(counts)[1:2] <- c("IL-6", "14-3-3 {z}")
  frame <- data.frame(sample = rownames(counts), counts, check.names = FALSE)
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(frame, path, row.names = FALSE)
  results <- function(x) {
    fit <- quick_fit(x, labels)
    fit$networks$assay <- NULL
    suppressMessages(list(
      fit[c("panel", "networks", "performance")], predict(fit, x, type = "prob"),
      as.data.frame(infer_network(x))
    ))
  }
  expected <- results(counts + 0)
  expect_true(all(c("IL-6", "14-3-3 {z}") %in% expected[[1L]]$panel))
  containers <- list(
    counts, Matrix::Matrix(counts, sparse = TRUE), frame, tibble::as_tibble(frame),
    data.table::as.data.table(frame), Biobase::ExpressionSet(t(counts)),
    SummarizedExperiment::SummarizedExperiment(list(t(counts))), read_expression(path)
  )
  for (x in containers) expect_identical(results(x), expected)
})

test_that("a marker that is missing in one class is found, and classifies new samples", {
  withr::local_seed(2)
  labels <- rep(c("ill", "well"), each = 15)
  cohort <- function() replace(noise_matrix(30, 40), cbind(1:15, 17L), NA)
  fit <- quick_fit(cohort(), labels)
  expect_true("m17" %in% fit$panel)
  expect_gt(fit$performance$balanced_accuracy, 0.85)
  expect_gt(mean(predict(fit, cohort()) == labels), 0.85)
})

test_that("labels in another order are matched by name", {
  withr::local_seed(3)
  patients <- simulate_classes(c(10, 10), 8)
  labels <- stats::setNames(patients$samples$class, rownames(patients))
  expect_identical(
    quick_fit(patients$values, sample(labels))$performance,
    quick_fit(patients$values, labels)$performance
  )
})

test_that("adjust removes a batch effect that hides the markers", {
  withr::local_seed(4)
  cohort <- function(n) {
    patients <- simulate_classes(c(n, n), 20, n_shifted = 3, shift = 1.5)
    patients$samples$batch <- sample(c("a", "b", "c", "d"), 2 * n, replace = TRUE)
    patients$values <- patients$values + effects[patients$samples$batch, ]
    patients
  }
  effects <- matrix(stats::rnorm(80, sd = 8), 4, dimnames = list(c("a", "b", "c", "d"), NULL))
  training <- cohort(40)
  later <- cohort(200)
  accuracy <- function(...) {
    validate_panel(quick_fit(training, "class", folds = 0, ...), later, "class")$balanced_accuracy
  }
  expect_gt(accuracy(adjust = "batch"), 0.8)
  expect_lt(accuracy(), 0.7)

  n_edges <- function(...) sum(as.data.frame(infer_network(training[, 4:20], ...))$q_value <= 0.05)
  expect_identical(n_edges(adjust = "batch"), 0L)
  expect_gt(n_edges(), 100L)
})

test_that("an uneven batch passes for a class only without adjust", {
  labels <- rep(c("ill", "well"), each = 20)
  batch <- data.frame(batch = rep(c("a", "b", "a", "b"), c(17, 3, 3, 17)))
  accuracy <- vapply(1:8, function(seed) {
    # Up and down, since the default would remove a shift of every marker as the sample's level.
    shift <- outer(batch$batch == "a", rep(c(4, -4), 50))
    x <- withr::with_seed(seed, noise_matrix(40, 100)) + shift
    fits <- list(quick_fit(x, labels), quick_fit(x, labels, adjust = batch))
    vapply(fits, function(fit) fit$performance$balanced_accuracy, 0)
  }, double(2L))
  expect_gt(mean(accuracy[1L, ]), 0.75)
  expect_lt(abs(mean(accuracy[2L, ]) - 0.5), 0.1)
})

test_that("new samples on another scale are named in a warning", {
  withr::local_seed(5)
  patients <- simulate_classes(c(10, 10), 8)
  fit <- quick_fit(patients$values + 8, patients$samples$class, folds = 0)
  expect_warning(predict(fit, 2^(patients$values + 8)), "log base", class = "regulanet_warning")
})

test_that("when gaps leave fewer markers than any size, the summary has the one size fitted", {
  withr::local_seed(6)
  x <- cbind(noise_matrix(12, 1), gone = NA)
  fit <- quick_fit(x, rep(1:2, 6))
  expect_identical(fit$panel, "m1")
  by_size <- summary(fit)$by_size
  expect_identical(by_size$size, 1L)
  expect_identical(by_size$nested_accuracy, fit$performance$balanced_accuracy)
})
