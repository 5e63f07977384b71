test_that("the measures equal their definitions", {
  withr::local_seed(1)
  draw <- function(n) simulate_classes(n, 6, shift = 1)
  networks <- fit_class_networks(draw(c(20, 20, 20)), "class")
  cohort <- draw(c(30, 20, 10))
  truth <- cohort$samples$class
  called <- predict(networks, cohort)
  probability <- predict(networks, cohort, "prob")
  measured <- validate_panel(networks, cohort, "class")
  by_class <- function(measure) vapply(levels(truth), measure, 0)
  expect_equal(measured$sensitivity, by_class(function(g) mean(called[truth == g] == g)))
  expect_equal(measured$specificity, by_class(function(g) mean(called[truth != g] != g)))
  expect_equal(measured$balanced_accuracy, mean(measured$sensitivity))
  expect_equal(c(measured$confusion), c(table(truth, called)))
  expect_equal(measured$auc, mean(by_class(function(g) {
    mean(outer(probability[truth == g, g], probability[truth != g, g], ">"))
  })))
  expect_equal(measured$brier, mean(by_class(function(g) {
    mean(colSums((t(probability[truth == g, ]) - (levels(truth) == g))^2))
  })))
  expect_output(print(measured), "independent cohort")
})

test_that("the interval covers the true accuracy, and counts subjects rather than samples", {
  withr::local_seed(2)
  covered <- replicate(2000, {
    ends <- accuracy_interval(rbinom(2, c(30, 8), c(0.9, 0.7)) / c(30, 8), c(30, 8), 1)
    ends[[1]] <= 0.8 && 0.8 <= ends[[2]]
  })
  expect_gt(mean(covered), 0.94)
  expect_lt(mean(covered), 0.99)

  networks <- fit_class_networks(simulate_classes(n_markers = 4), "class")
  cohort <- simulate_classes(n_markers = 4)
  rows <- rep(1:60, 5)
  repeated <- cohort$values[rows, ]
  rownames(repeated) <- NULL
  copies <- validate_panel(networks, repeated,
    cohort$samples$class[rows],
    subject = rows
  )
  expect_equal(copies$interval, validate_panel(networks, cohort, "class")$interval)
})

test_that("a cohort may lack a class, but not bring a new one or the training samples", {
  withr::local_seed(3)
  fit <- regulanet(iris[c(TRUE, FALSE), ], "Species", folds = 0)
  two <- validate_panel(fit, iris[seq(52, 140, 2), ], "Species")
  expect_identical(is.na(two$sensitivity), c(setosa = TRUE, versicolor = FALSE, virginica = FALSE))
  expect_equal(two$balanced_accuracy, mean(two$sensitivity, na.rm = TRUE))
  expect_error(
    validate_panel(fit, iris, rep(c("setosa", "rosa"), 75)), "rosa", class = "regulanet_error"
  )
  patients <- simulate_classes()
  expect_warning(
    validate_panel(regulanet(patients, "class", folds = 0), patients, "class"), "not independent"
  )
})

test_that("permutation p-values are small for signal and spread out on noise", {
  withr::local_seed(5)
  p_value <- function(shift) {
    patients <- simulate_classes(c(8, 8), 10, shift = shift, replicates = 2)
    fit <- regulanet(patients, "class",
      size = 2, candidates = 3, folds = 2, repeats = 1, subject = "subject", rewiring = FALSE
    )
    permutation_test(fit, times = 19)
  }
  strong <- p_value(5)
  expect_identical(strong$p_value, 0.05)
  expect_output(print(strong), "p = 0.05")
  expect_identical(tidy(strong)$null_mean, mean(strong$null))
  expect_lt(abs(mean(replicate(20, p_value(0)$p_value)) - 0.525), 0.2)
  expect_error(permutation_test(regulanet(iris, "Species", folds = 0)), class = "regulanet_error")
})

test_that("coefficient tests find a rewired link, and not a change of level or spread", {
  withr::local_seed(6)
  patients <- simulate_classes(c(50, 50), 4, n_shifted = 2, n_rewired = 1)
  networks <- fit_class_networks(patients, "class")
  tests <- compare_coefficients(networks, patients, "class")
  expect_identical(unlist(tests[tests$q_value < 0.01, 1:2], use.names = FALSE), c("M3", "M4"))
  scores <- qnorm((apply(patients$values[1:50, ], 2, rank) - 3 / 8) / 50.25)
  residual <- function(marker) stats::resid(lm(scores[, marker] ~ scores[, 1:2]))
  expect_equal(tests$correlation_1[[1]], cor(residual(3), residual(4)))
  expect_true(tests$lower[[1]] < 1.8 && 1.8 < tests$upper[[1]])
  patients$values[1:50, ] <- 3 * patients$values[1:50, ] + 1
  expect_equal(suppressWarnings(compare_coefficients(networks, patients, "class")), tests)
  expect_error(compare_coefficients(networks), "no samples", class = "regulanet_error")
})

test_that("every classifier is compared on the same folds, with selection inside them", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("class")
  skip_if_not_installed("e1071")
  withr::local_seed(7)
  compare <- function(patients, ...) {
    compare_classifiers(patients, "class", size = 2:3, candidates = 6, folds = 3, repeats = 1, ...)
  }
  strong <- compare(simulate_classes(c(15, 15), 20, shift = 4))
  accuracy <- as.data.frame(strong)
  expect_identical(nrow(accuracy), 18L)
  expect_gt(min(accuracy$balanced_accuracy[!accuracy$method %in% c("linear", "nonlinear")]), 0.9)
  expect_output(print(strong), "rbf_svm")
  noise <- replicate(6, {
    peers <- compare(
      simulate_classes(c(15, 15), 1000, 0), methods = c("fisher", "knn", "linear_svm")
    )
    mean(tidy(peers)$balanced_accuracy)
  })
  expect_lt(mean(noise), 0.62)
})
