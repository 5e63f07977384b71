test_that("the confusion plot has true classes in rows", {
  performance <- plot_examples$fit$performance
  performance$confusion[] <- c(27, 6, 3, 24)
  data <- drawn(performance, "confusion")$data
  expect_identical(data$label[data$truth == "ill" & data$predicted == "well"], "6\n20%")
})

test_that("the confusion plot counts a withheld sample against its class, as the accuracy does", {
  fit <- plot_examples$fit
  y <- fit$study$y
  called <- replace(as.integer(y), which(y == "ill")[1:6], NA)
  estimate <- accuracy_estimate(fit$study, seq_along(y), called, nested = TRUE)
  data <- drawn(utils::modifyList(fit$performance, estimate), "confusion")$data
  expect_identical(data$label[data$truth == "ill"], c("0\n0%", "24\n80%"))
  expect_equal(mean(data$share[data$truth == data$predicted]), estimate$balanced_accuracy)
})

test_that("the search's figure is named a ranking, and has no interval", {
  fit <- plot_examples$fit
  plot <- drawn(fit, "size")
  ranking <- grepl("ranking only", plot$data$figure)
  expect_identical(plot$data$balanced_accuracy[ranking], size_table(fit)$search_accuracy)
  expect_identical(plot$data$balanced_accuracy[!ranking], fit$performance$by_size$balanced_accuracy)
  expect_equal(geom_data(plot, "GeomLinerange")$ymin, fit$performance$by_size$lower)
  expect_identical(geom_data(plot, "GeomHline")$yintercept, 0.5)
  expect_identical(nrow(autoplot(fit$performance, "size")$data), 2L)
  fit$performance <- NULL
  expect_match(caption_of(drawn(fit, "size")), "no nested estimate")
})

test_that("the final panel is shown even where no fold chose it", {
  fit <- plot_examples$fit
  fit$panel <- c("A", "B")
  fit$performance$selection_frequency <- data.frame(marker = c("C", "D", "A"), frequency = 3:1 / 5)
  data <- drawn(fit, "frequency", top = 3)$data
  expect_identical(stats::setNames(data$frequency, data$marker), c(C = 0.6, A = 0.2, B = 0))
  expect_identical(data$group == "In the final panel", c(FALSE, TRUE, TRUE))
})

test_that("a cohort that lacks a class draws, and has no search", {
  odd <- seq(1L, 150L, by = 2L)
  networks <- fit_class_networks(iris[odd, ], "Species")
  cohort <- validate_panel(networks, iris[setdiff(51:150, odd), ], "Species")
  expect_match(caption_of(drawn(cohort)), "independent cohort")
  expect_false("setosa" %in% drawn(cohort, "confusion")$data$truth)
  for (type in c("size", "frequency")) {
    expect_error(autoplot(cohort, type), "one panel", class = "regulanet_error")
  }
})
