test_that("two classes have one curve, which encloses the area, and the test's own point", {
  performance <- with_seed(1L, binormal_cohort())
  plot <- drawn(performance)
  steps <- geom_data(plot, "GeomStep")
  expect_identical(as.character(unique(plot$data$class)), "ill")
  expect_equal(sum(diff(steps$x) * steps$y[-nrow(steps)]), performance$auc)
  calls <- performance$predictions
  point <- geom_data(plot, "GeomPoint")
  expect_equal(c(point$x, point$y), c(tapply(calls$predicted == "ill", calls$truth, mean)),
    ignore_attr = TRUE
  )
  expect_identical(as.character(unique(autoplot(performance, class = "well")$data$class)), "well")
  expect_error(autoplot(performance, class = "sick"), "ill", class = "regulanet_error")
})

test_that("the band is close to pROC's bootstrap", {
  skip_if_not_installed("pROC")
  performance <- with_seed(1L, binormal_cohort(c(400L, 300L), shift = 1))
  calls <- performance$predictions
  curve <- pROC::roc(calls$truth, calls$prob_ill, quiet = TRUE)
  rates <- c(0.1, 0.3, 0.5)
  resampled <- with_seed(1L, pROC::ci.se(curve, 1 - rates, boot.n = 300L))
  band <- geom_data(autoplot(performance), "GeomRibbon")
  band <- band[match(rates, round(band$x, 3L)), ]
  expect_lt(max(abs(cbind(band$ymin, band$ymax) - resampled[, c(1L, 3L)])), 0.03)
})

test_that("a locked threshold moves the point", {
  locked <- suppressWarnings(set_threshold(plot_examples$fit, sensitivity = 0.8))
  point <- geom_data(autoplot(locked, "roc"), "GeomPoint")
  measures <- locked$performance$measures
  expect_equal(point$y, measures$estimate[measures$measure == "sensitivity"])
  expect_equal(1 - point$x, measures$estimate[measures$measure == "specificity"])
})

test_that("several classes have a curve each, and a band only when one is asked for", {
  odd <- seq(1L, 150L, by = 2L)
  performance <- validate_panel(fit_class_networks(iris[odd, ], "Species"), iris[-odd, ], "Species")
  expect_identical(nrow(geom_data(drawn(performance), "GeomPoint")), 3L)
  expect_match(caption_of(drawn(performance, class = "virginica")), "against the rest.*band")
})
