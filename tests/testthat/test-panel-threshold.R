draw_patients <- function(n) simulate_classes(c(healthy = n, ill = n), 8, shift = 0.8)
lockable_fit <- function(n = 60) {
  regulanet(draw_patients(n), "class", size = 3, candidates = 5, repeats = 1, rewiring = FALSE)
}

test_that("a locked rate holds on new patients", {
  withr::local_seed(1)
  new <- draw_patients(500)
  rates <- replicate(12, {
    fit <- lockable_fit()
    c(
      validate_panel(set_threshold(fit, specificity = 0.9), new, "class")$sensitivity[["healthy"]],
      validate_panel(set_threshold(fit, sensitivity = 0.9), new, "class")$sensitivity[["ill"]]
    )
  })
  expect_gt(min(rowMeans(rates)), 0.89)
  expect_lt(max(rowMeans(rates)), 0.95)
})

test_that("the cut-off moves calls only, whatever the prior, and travels in a panel file", {
  withr::local_seed(2)
  fit <- lockable_fit()
  locked <- set_threshold(fit, specificity = 0.95)
  new <- draw_patients(100)
  risk <- predict(fit, new, "prob")
  called <- predict(locked, new)
  expect_identical(predict(locked, new, "prob"), risk)
  cut <- locked$networks$threshold$log_odds
  expect_identical(called == "ill", unname(qlogis(risk[, "ill"]) > cut))
  expect_identical(predict(locked, new, prior = c(0.99, 0.01)), called)
  expect_identical(augment(locked, new)$.pred_class, called)
  path <- withr::local_tempfile(fileext = ".json")
  write_panel(locked, path)
  expect_identical(predict(read_panel(path), new), called)
  expect_gt(locked$performance$specificity[["ill"]], 0.9)
  expect_equal(set_threshold(locked), fit)
})

test_that("with more classes, the rest share the samples under the cut-off", {
  withr::local_seed(3)
  fit <- regulanet(iris, "Species", positive = "virginica", repeats = 1)
  called <- predict(set_threshold(fit, sensitivity = 0.97), iris)
  expect_gte(mean(called[101:150] == "virginica"), 0.97)
  expect_identical(called[1:50], iris$Species[1:50])
})

test_that("a cut-off that cannot be set is refused", {
  withr::local_seed(4)
  fit <- lockable_fit(10)
  expect_snapshot(error = TRUE, {
    set_threshold(fit, specificity = 0.99)
    set_threshold(fit, specificity = 90)
    set_threshold(fit, 0.8, 0.8)
    set_threshold(regulanet(iris, "Species", folds = 0), 0.9)
    set_threshold(regulanet(iris, "Species", repeats = 1), 0.9)
  })
})
