three_markers <- function() {
  patients <- simulate_classes(c(ill = 30, well = 30, unsure = 30), 20, n_shifted = 3, shift = 3)
  data.frame(class = patients$samples$class, patients$values)
}

test_that("caret tunes the size and predicts through the final fit", {
  skip_if_not_installed("caret")
  withr::local_seed(1)
  data <- three_markers()
  trained <- suppressPackageStartupMessages(caret::train(class ~ .,
    data = data, method = caret_regulanet(), candidates = 6, tuneGrid = data.frame(size = c(1, 3)),
    trControl = caret::trainControl("cv", number = 3, classProbs = TRUE)
  ))
  expect_identical(trained$bestTune$size, 3)
  expect_setequal(caret::predictors(trained), c("M1", "M2", "M3"))
  expect_identical(predict(trained, data), predict(trained$finalModel, data))
  expect_equal(
    as.matrix(predict(trained, data, type = "prob")), predict(trained$finalModel, data, "prob")
  )
  expect_equal(caret_regulanet()$grid(data[-1], data$class, len = 3)$size, c(2, 4, 6))
})

test_that("a tidymodels workflow tunes the size", {
  for (package in c("parsnip", "workflows", "tune", "dials", "rsample")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(2)
  data <- three_markers()
  model <- parsnip::set_engine(network_classifier(size = tune::tune()), "regulanet", candidates = 6)
  workflow <- workflows::workflow(class ~ ., model)
  parameters <- parsnip::extract_parameter_set_dials(workflow)
  expect_equal(dials::grid_regular(parameters, levels = 5)$size, 2:6)
  tuned <- tune::tune_grid(workflow, rsample::vfold_cv(data, 3), grid = data.frame(size = c(1, 3)))
  best <- tune::select_best(tuned, metric = "accuracy")
  expect_identical(best$size, 3)
  fitted <- parsnip::fit(tune::finalize_workflow(workflow, best), data)
  engine <- parsnip::extract_fit_engine(fitted)
  expect_setequal(engine$panel, c("M1", "M2", "M3"))
  expect_identical(predict(fitted, data)$.pred_class, predict(engine, data))
  expect_equal(
    predict(fitted, data, type = "prob")$.pred_ill, unname(predict(engine, data, "prob")[, "ill"])
  )
})

# One level is unused and one has an outer space; the last flower is like none in training.
odd_flowers <- function() {
  flowers <- iris[1:100, ]
  levels(flowers$Species)[[2L]] <- "versicolor "
  list(train = flowers, new = rbind(flowers[c(1, 60), ], replace(flowers[2, ], 1:4, -999)))
}

test_that("caret takes a formula, keeps the outcome's levels and always gets a call", {
  skip_if_not_installed("caret")
  withr::local_seed(1)
  flowers <- odd_flowers()
  trained <- suppressMessages(caret::train(Species ~ ., droplevels(flowers$train),
    method = caret_regulanet(), tuneLength = 1, trControl = caret::trainControl(number = 2)
  ))
  expect_gt(trained$results$Accuracy, 0.95)
  called <- predict(trained, flowers$new)
  expect_identical(as.character(called[1:2]), c("setosa", "versicolor "))
  expect_false(anyNA(called))
  expect_named(predict(trained, flowers$new, type = "prob"), c("setosa", "versicolor "))
})

test_that("parsnip keeps the outcome's levels and always gets a call", {
  skip_if_not_installed("parsnip")
  withr::local_seed(1)
  flowers <- odd_flowers()
  fitted <- parsnip::fit_xy(network_classifier(size = 2), flowers$train[1:4], flowers$train$Species)
  called <- predict(fitted, flowers$new[1:4])$.pred_class
  expect_identical(called[1:2], flowers$new$Species[1:2])
  expect_false(anyNA(called))
  probabilities <- predict(fitted, flowers$new[1:4], type = "prob")
  expect_named(probabilities, paste0(".pred_", levels(called)))
  expect_identical(probabilities$.pred_virginica, c(0, 0, 0))
  expect_equal(unname(rowSums(probabilities)), c(1, 1, 1))
})
