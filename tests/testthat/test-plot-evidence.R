test_that("the null holds every shuffle, beside the observed accuracy", {
  test <- with_seed(1L, permutation_test(plot_examples$fit, times = 5, threads = 1))
  plot <- drawn(test)
  expect_equal(sum(geom_data(plot, "GeomBar")$count), 5)
  expect_identical(geom_data(plot, "GeomVline")$xintercept, test$observed)
})

test_that("each classifier has its line, and its classes at one size", {
  compared <- with_seed(1L, compare_classifiers(
    iris, "Species",
    size = 2:3, repeats = 1, methods = c("shrunk", "linear"), threads = 1
  ))
  plot <- drawn(compared)
  expect_equal(geom_data(plot, "GeomLine")$y, compared$accuracy$balanced_accuracy)
  expect_equal(geom_data(plot, "GeomHline")$yintercept, 1 / 3)
  rows <- compared$by_class[compared$by_class$size == 2L, ]
  data <- drawn(compared, "classes", size = 2)$data
  expect_identical(data$value[data$measure == "Specificity"], rows$specificity)
  expect_error(autoplot(compared, "classes", size = 5), "2, 3", class = "regulanet_error")
  expect_false(anyNA(method_labels(eval(formals(compare_classifiers)$methods))))
})

test_that("beta's heat map has every correlation, and each class's deviations sum to one", {
  stability <- beta_stability(iris[1:100, ], "Species")
  labels <- geom_data(drawn(stability), "GeomText")$label
  expect_identical(sort(labels), sort(two_decimals(stability$correlations$correlation)))
  bars <- geom_data(drawn(stability, "deviations"), "GeomBar")
  expect_equal(as.vector(tapply(bars$count, bars$PANEL, sum)), c(1, 1))
})
