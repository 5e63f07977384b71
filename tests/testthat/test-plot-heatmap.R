heatmap_samples <- function() {
  y <- factor(rep(c("a", "b", "c"), each = 10L))
  x <- with_seed(1L, matrix(stats::rnorm(600L), 30L, dimnames = list(1:30, paste0("g", 1:20))))
  x[, c("g7", "g3", "g12")] <- x[, c("g7", "g3", "g12")] + 5 * stats::model.matrix(~ y - 1)
  new_expression_data(x, data.frame(group = y), NULL)
}

test_that("each class names the feature that is highest in it", {
  x <- heatmap_samples()
  data <- drawn(x, "heatmap", top = 3)$data
  expect_identical(unique(data$feature), c("g7", "g3", "g12"))
  expect_equal(data$level, c(scale(x$values[, c("g7", "g3", "g12")])))
  expect_match(caption_of(autoplot(x, "heatmap", top = 3)), "no test")
})

test_that("averages leave out missing values, and activities are drawn so by default", {
  x <- heatmap_samples()
  x$values[1L, "g7"] <- NA
  class(x) <- c("regulator_activity", class(x))
  data <- drawn(x, markers = "g7", average = TRUE)$data
  means <- tapply(scale(x$values[, "g7"]), x$samples$group, mean, na.rm = TRUE)
  expect_equal(data$level, as.vector(means))
  expect_match(caption_of(drawn(x)), "Grey is missing \\(1\\)")
})
