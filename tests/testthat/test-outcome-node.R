skip_if_not_installed("survival")
timed <- outcome_examples$timed
scored <- outcome_examples$scored
both <- list(
  time = list(fit = outcome_examples$time, data = timed, y = ~ Surv(months, died)),
  number = list(fit = outcome_examples$number, data = scored, y = "score")
)
main_measure <- function(performance) performance$measures$estimate[[1]]
simulated <- function(outcome, ...) {
  simulate_outcome(outcome, ..., n_markers = 12, effect = c(time = 0.8, number = 1)[[outcome]])
}

test_that("the true markers are found, and the nested estimate holds in new patients", {
  withr::local_seed(1)
  for (outcome in names(both)) {
    fit <- both[[outcome]]$fit
    expect_setequal(fit$panel[1:3], c("M1", "M2", "M3"))
    new <- validate_panel(fit, simulated(outcome, 3000), both[[outcome]]$y, abstain = FALSE)
    expect_gt(main_measure(new), fit$performance$interval[["lower"]])
    expect_lt(main_measure(new), fit$performance$interval[["upper"]])
    expect_equal(measure_value(new, "calibration_slope"), 1, tolerance = 0.25)
  }
  expect_equal(measure_value(new, "coverage"), 0.95, tolerance = 0.03)
  errors <- new$predictions$truth - new$predictions$predicted
  expect_equal(measure_value(new, "rmse"), sqrt(mean(errors^2)))
  expect_equal(
    new$r_squared, 1 - mean(errors^2) / mean(scale(new$predictions$truth, scale = FALSE)^2)
  )
  expect_snapshot(print(both$time$fit))
  expect_snapshot(summary(both$number$fit))
})

test_that("noise is at chance, also with unnamed replicates and heavy censoring", {
  withr::local_seed(2)
  estimates <- replicate(6, {
    noise <- function(...) simulate_outcome(..., n_markers = 150, n_true = 0)
    censored <- noise("time", 150, censored = 0.8)
    repeated <- noise("time", 40, replicates = 3)
    numbers <- noise("number", 40, replicates = 3)
    nested <- function(x, y) main_measure(quiet_fit(x, y, repeats = 1)$performance)
    times <- survival::Surv(repeated$samples$months, repeated$samples$died)
    c(
      nested(censored, ~ Surv(months, died)), nested(repeated$values, times),
      nested(numbers$values, numbers$samples$score)
    )
  })
  expect_lt(max(abs(rowMeans(estimates)[1:2] - 0.5)), 0.07)
  expect_lt(mean(estimates[3, ]), 0)
})

test_that("survival falls from 1, is ordered by the hazard, and is right on average", {
  withr::local_seed(3)
  fit <- both$time$fit
  new <- simulate_outcome("time", 3000, 12, effect = 0.8, censored = 0)
  predicted <- function(...) predict(fit, new, ..., abstain = FALSE)
  times <- c(0, 6, 24, 60)
  survival <- predicted("survival", times = times)
  expect_identical(dimnames(survival), list(rownames(new), c("0", "6", "24", "60")))
  expect_true(all(survival[, 1] == 1, diff(t(survival)) < 0))
  expect_identical(order(survival[, 3]), order(-predicted()))
  expect_lt(max(abs(colMeans(survival) - colMeans(outer(new$samples$months, times, ">")))), 0.07)
  expect_identical(predicted("group") == "high", predicted() > fit$networks$link$cut)
  expect_equal(mean(predict(fit, timed, "group") == "high"), 0.5)
  expect_identical(predict(fit, timed[7, ], "group"), predict(fit, timed, "group")[7])
  expect_warning(late <- predict(fit, timed[1, ], "survival", times = c(1, 1e4)), "nobody beyond")
  expect_identical(c(is.na(late)), c(FALSE, TRUE))
  expect_refusal(predict(fit, timed, "survival"), "`times` is needed")
  expect_refusal(predict(fit, timed, times = 3), "goes with")
})

test_that("an unmeasured marker is integrated out, and widens the interval", {
  withr::local_seed(4)
  fit <- both$number$fit
  new <- simulated("number", 2000)
  without <- predict(fit, new, "interval", unmeasured = "M1", abstain = FALSE)
  whole <- predict(fit, new, "interval", abstain = FALSE)
  expect_gt(mean(without$upper - without$lower), 1.2 * mean(whole$upper - whole$lower))
  expect_equal(
    mean(new$samples$score > without$lower & new$samples$score < without$upper), 0.95,
    tolerance = 0.03
  )
  new$values[, "M1"] <- NA
  expect_equal(predict(fit, new[5, ]), without$estimate[[5]])
})

test_that("odd samples and shifted sites are withheld, and alignment mends the shift", {
  withr::local_seed(5)
  for (outcome in names(both)) {
    fit <- both[[outcome]]$fit
    y <- both[[outcome]]$y
    new <- simulated(outcome, 200)
    odd <- new[1:2, ]
    odd$values[2, fit$panel[[1]]] <- 500
    expect_warning(called <- predict(fit, odd), class = "regulanet_warning_withheld")
    expect_identical(is.na(called), c(FALSE, TRUE))
    shifted <- 3 * new + 10
    expect_warning(blind <- validate_panel(fit, shifted, y), class = "regulanet_warning_withheld")
    expect_output(print(blind), "no accuracy")
    expect_refusal(autoplot(blind), "withheld")
    for (given in list(NULL, y)) {
      aligned <- suppressMessages(align_panel(fit, shifted, given))
      expect_equal(
        main_measure(validate_panel(aligned, shifted, y)),
        main_measure(validate_panel(fit, new, y)),
        tolerance = 0.06
      )
    }
  }
})

test_that("markers that only repeat a clinical column add nothing, and others do", {
  withr::local_seed(6)
  age <- rnorm(300)
  x <- cbind(noise_matrix(300, 10), echo = age + rnorm(300) / 3)
  for (outcome_with in list(function(signal) signal + rnorm(300), follow_up_of)) {
    fit <- function(signal) {
      quiet_fit(x, outcome_with(signal), clinical = data.frame(age), size = 1, repeats = 1)
    }
    expect_lt(fit(age)$performance$added_value[["lower"]], 0)
    adding <- fit(age + x[, 1])
    expect_identical(adding$panel, "m1")
    expect_gt(adding$performance$added_value[["lower"]], 0)
    steps <- explain_prediction(adding, data.frame(x, age)[1:2, ])
    expect_equal(steps$estimate[c(1, 3)], predict(adding, data.frame(x, age)[1:2, ]))
    expect_equal(coef(lm(predict(adding, data.frame(x, age)) ~ age))[["age"]], 1, tolerance = 0.35)
  }
})

test_that("a cohort that is left out has no say in its own predictions", {
  withr::local_seed(7)
  cohort <- gl(3, 50)
  x <- noise_matrix(150, 30)
  batch <- data.frame(batch = gl(2, 1, 150), age = rnorm(150))
  x[sample(length(x), 60)] <- NA
  signal <- unname(rowSums(x[, 1:2], TRUE))
  for (y in list(signal + rnorm(150), follow_up_of(signal, 3))) {
    fit <- function(y) {
      with_seed(1L, quiet_fit(
        x + 2 * as.integer(cohort), y,
        cohort = cohort, adjust = batch[1], clinical = batch[2], subject = FALSE
      ))
    }
    first <- fit(y)$performance
    other <- fit(y[c(101:150, 51:150)])$performance
    expect_identical(first$predictions$predicted[1:50], other$predictions$predicted[1:50])
    expect_gt(min(first$cohorts[[3]]), if (first$outcome == "time") 0.6 else 0.3)
  }
})

test_that("counts are read through their depth", {
  withr::local_seed(8)
  signal <- rnorm(80)
  means <- outer(exp(rnorm(80)), rep(200, 400)) * exp(outer(signal, rep(c(0.5, 0), c(2, 398))))
  counts <- matrix(rnbinom(32000, mu = means, size = 30), 80)
  fit <- quiet_fit(counts, signal + rnorm(80) / 3, size = 2, repeats = 1)
  expect_setequal(fit$panel, c("V1", "V2"))
  expect_gt(fit$performance$r_squared, 0.6)
  expect_equal(predict(fit, 3 * counts), predict(fit, counts), tolerance = 0.01)
})

test_that("a panel file predicts as the fit does, and holds no patient's outcome", {
  for (case in both) {
    path <- withr::local_tempfile()
    write_panel(case$fit, path)
    read <- read_panel(path)
    expect_identical(augment(read, case$data), augment(case$fit, case$data))
    expect_equal(read$markers, case$fit$markers)
    expect_output(print(summary(read)), "outcome as a node")
    # Rounded outcomes would equal a mean now and then.
    exact <- case$data
    exact[[1]] <- exact[[1]] + with_seed(1L, runif(nrow(exact)))
    write_panel(quiet_fit(exact, case$y, folds = 0), path)
    numbers <- rapply(jsonlite::read_json(path), as.double, "numeric")
    expect_gt(min(abs(outer(exact[[1]], numbers, "-"))), 1e-9)
  }
  write_panel(both$time$fit, path)
  expect_identical(
    predict(read_panel(path), timed, "survival", times = 1:3),
    predict(both$time$fit, timed, "survival", times = 1:3)
  )
})

test_that("shuffles, explanations, alternatives, ensembles and tables work for both", {
  withr::local_seed(9)
  for (case in both) {
    fit <- case$fit
    test <- permutation_test(fit, times = 9)
    expect_identical(test$p_value, 0.1)
    expect_lt(abs(mean(test$null) - outcome_of(fit)$chance(fit)), 0.08)
    expect_identical(names(tidy(test))[[1]], fit$performance$measures$measure[[1]])
    steps <- explain_prediction(fit, case$data[3, ])
    expect_equal(sum(steps$contribution) + coef(fit, "bias"), predict(fit, case$data[3, ]))
    expect_identical(sign(coef(fit)[c("M1", "M2", "M3")]), c(M1 = 1, M2 = 1, M3 = 1))
    others <- alternative_panels(fit, exclude = "M1")
    expect_true(
      all(vapply(others$markers, function(panel) "M2" %in% panel && !"M1" %in% panel, NA))
    )
    expect_gt(min(others$loss), 0.02)
    edges <- tidy(fit)
    expect_true(all(edges$weight[edges$target == fit$outcome_name][1:3] > 0))
    expect_identical(igraph::V(as.igraph(fit))$name, c(fit$panel, fit$outcome_name))
    expect_identical(glance(fit)[[4]], main_measure(fit$performance))
    named <- list(candidates = c("M3", "M2", "M1"))
    for (options in list(list(ensemble = 3), list(size = "all"), named, list(include = "M9"))) {
      other <- do.call(quiet_fit, c(list(case$data, case$y, repeats = 1), options))
      expect_equal(main_measure(other$performance), main_measure(fit$performance), tolerance = 0.25)
    }
    expect_identical(other$panel[[1]], "M9")
  }
})

test_that("a function that names the candidates gets the outcome as it was given", {
  seen <- NULL
  first_three <- function(x, y) {
    seen <<- y
    1:3
  }
  quiet_fit(timed, ~ Surv(months, died), candidates = first_three, size = "all", folds = 0)
  expect_s3_class(survival::coxph(seen ~ 1), "coxph.null")
  expect_true(all(seen[, "time"] %in% timed$months))
})

test_that("one seed gives one fit on every engine, on a cluster and from a checkpoint", {
  skip_if_not_installed("BiocParallel")
  for (case in both) {
    fit <- function(...) with_seed(1L, quiet_fit(case$data, case$y, size = 3:4, repeats = 1, ...))
    expect_same_on_every_engine(function(threads) fit(threads = threads)$performance)
    expected <- fit()$performance
    expect_identical(fit(BPPARAM = BiocParallel::SerialParam())$performance, expected)
    folder <- withr::local_tempdir()
    fit(checkpoint = folder)
    unlink(list.files(folder, "job2.*-3[.]rds", full.names = TRUE))
    expect_identical(fit(checkpoint = folder)$performance, expected)
  }
})

test_that("parsnip and caret predict a number", {
  skip_if_not_installed("parsnip")
  skip_if_not_installed("caret")
  data <- scored[names(scored) != "subject"]
  expected <- with_seed(
    1L, predict(quiet_fit(data, "score", size = 3, folds = 0), data, "interval")
  )
  fit <- with_seed(1L, parsnip::fit(network_classifier("regression", size = 3), score ~ ., data))
  expect_equal(predict(fit, data)$.pred, expected$estimate, tolerance = 0.1)
  expect_equal(predict(fit, data, "pred_int")$.pred_upper, expected$upper, tolerance = 0.1)
  expect_refusal(predict(fit, data, "pred_int", level = 0.8), "0.95")
  trained <- with_seed(1L, caret::train(
    data[-1], data$score,
    method = caret_regulanet(), tuneLength = 1, trControl = caret::trainControl("cv", number = 2)
  ))
  expect_gt(trained$results$Rsquared, 0.5)
})
