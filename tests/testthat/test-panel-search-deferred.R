test_that("a fit runs no search until it is read, and then the one that it would have run", {
  withr::local_seed(1)
  patients <- simulate_classes(c(20, 20), 60)
  fit_without_search <- function() {
    local_forbidden("find_panels")
    regulanet(patients, "class", size = 1:3, repeats = 1)
  }
  fit <- fit_without_search()
  expected <- search_panels(patients[, fit$screen$marker], "class", size = 1:3)
  is_listed <- fit$search$panels$markers %in% expected$panels$markers
  expect_equal(fit$search$panels[is_listed, names(expected$panels)], expected$panels,
    ignore_attr = TRUE
  )
  expect_setequal(unlist(fit$search$panels$markers[fit$search$panels$chosen]), fit$panel)
  expect_identical(fit[["search"]], fit$search)
  expect_identical(fit[[c("search", "panels")]], fit$search$panels)
  expect_identical(unserialize(serialize(fit, NULL))$search, fit$search)
})

test_that("each fit gives its own search, and reading one draws no random number", {
  withr::local_seed(2)
  fits <- lapply(list(iris[-1], iris[-4]), regulanet, "Species", folds = 0)
  state <- random_state()
  for (fit in c(fits, fits)) expect_setequal(fit$search$markers, colnames(fit$study$values))
  expect_identical(random_state(), state)
})

test_that("summaries and plots do not start a long search", {
  withr::local_seed(3)
  fit <- regulanet(simulate_classes(c(15, 15), 300), "class", candidates = 200, repeats = 1)
  local_forbidden("find_panels")
  by_size <- summary(fit)$by_size
  expect_identical(by_size$search_accuracy, rep(NA_real_, 6L))
  expect_identical(by_size$nested_accuracy, fit$performance$by_size$balanced_accuracy)
  expect_output(print(summary(fit)), "each size, in nested cross-validation")
  expect_identical(levels(plot(fit, "size")$data$figure), "Nested, for new samples")
})
