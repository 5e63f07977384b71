uneven_study <- function(n = 80, p = 200) {
  y <- gl(2, n / 2)
  batch <- factor(ifelse(runif(n) < c(0.2, 0.8)[y], "late", "early"))
  list(values = noise_matrix(n, p), y = y, covariates = data.frame(batch))
}

# Nearest centroid on the five features that differ most; odd rows train and even rows test.
held_out_accuracy <- function(study) {
  train <- seq(1, length(study$y), 2)
  prep <- steps_from(study$values, study$y, study$covariates, train)
  values <- apply_steps(prep, study$values, study$covariates)
  means <- rowsum(values[train, ], study$y[train]) / tabulate(study$y[train])
  top <- order(-abs(means[2, ] - means[1, ]))[1:5]
  score <- sweep(values[-train, top], 2, colMeans(means[, top])) %*% (means[2, top] - means[1, top])
  mean((score > 0) == (study$y[-train] == "2"))
}

test_that("the adjustment equals literal regressions", {
  withr::local_seed(1)
  y <- factor(sample(rep(c("a", "b", "c"), 15)))
  covariates <- data.frame(batch = factor(sample(3, 45, TRUE)), age = runif(45, 20, 80))
  values <- noise_matrix(45, 12) + as.integer(covariates$batch) + covariates$age / 20
  values[, 1:4] <- values[, 1:4] + 3 * (y == "b")
  prep <- steps_from(values, y, covariates, rows = 1:37)
  expect_equal(
    apply_steps(prep, values, covariates), oracle_adjusted(values, y, covariates, 1:37)
  )
})

test_that("with one class, what is left is the residual about the mean", {
  withr::local_seed(2)
  covariates <- data.frame(batch = gl(3, 7), age = runif(21))
  values <- noise_matrix(21, 4)
  adjusted <- apply_steps(steps_from(values, gl(1, 21), covariates), values, covariates)
  expected <- residuals(lm(values ~ batch + age, covariates)) + rep(colMeans(values), each = 21)
  expect_equal(adjusted, expected, ignore_attr = TRUE)
})

test_that("an uneven batch neither passes for a class nor hides one", {
  withr::local_seed(3)
  accuracy <- function(batch_effect, class_effect) {
    mean(replicate(40, {
      study <- uneven_study()
      study$values <- study$values + batch_effect * (study$covariates$batch == "late")
      study$values[, 1:3] <- study$values[, 1:3] + class_effect * (study$y == "2")
      held_out_accuracy(study)
    }))
  }
  expect_lt(abs(accuracy(0, 0) - 0.5), 0.04)
  expect_lt(abs(accuracy(3, 0) - 0.5), 0.04)
  expect_gt(accuracy(3, 2.5), 0.93)
})

test_that("replicates do not make noise count as a class difference", {
  withr::local_seed(4)
  study <- uneven_study(20, 50)
  subject <- gl(20, 10)
  values <- study$values[subject, ] + rnorm(200 * 50, sd = 0.01)
  covariates <- study$covariates[subject, , drop = FALSE]
  expect_equal(
    steps_from(values, study$y[subject], covariates, subject = subject)$adjust$effect,
    steps_from(values, gl(1, 200), covariates)$adjust$effect
  )
})

test_that("a fold that lacks a level, or is confounded, still gives finite values", {
  withr::local_seed(5)
  values <- noise_matrix(13, 3)
  y <- gl(2, 6, 13)
  covariates <- data.frame(batch = factor(rep(c("p", "q", "r"), c(6, 6, 1))))
  for (train in list(1:12, 1:6, c(1, 7))) {
    prep <- steps_from(values, y, covariates, train)
    prepared <- apply_steps(prep, values, covariates)
    expect_true(all(is.finite(prepared)))
    expect_identical(prepared[13, ], values[13, ])
  }
  new <- data.frame(batch = rep("z", 13))
  expect_refusal(apply_steps(prep, values, new), "batch has levels that training did not.*z")
})

test_that("covariates that determine a class, or every sample, are refused up front", {
  values <- withr::with_seed(6, noise_matrix(12, 3))
  y <- gl(3, 4)
  adjust <- data.frame(age = sqrt(1:12), site = rep(c("u", "v", "w"), c(4, 5, 3)))
  expect_refusal(as_study(values, y, adjust = adjust), "\"site\" in `adjust` coincides")
  expect_refusal(as_study(values, y, adjust = data.frame(k = letters[1:12])), "as many levels")
  adjust$age[[3]] <- NA
  expect_refusal(as_study(values, y, adjust = adjust["age"]), "age.*s3")
})

test_that("numbered batches are levels, and other numbers are not", {
  data <- data.frame(withr::with_seed(7, noise_matrix(12, 2)), batch = 1:3, dose = c(1, 2, 4, 8))
  study <- quiet_study(data, adjust = c("batch", "dose"))
  expect_identical(study$covariates, data.frame(batch = gl(3, 1, 12), dose = data$dose))
  expect_identical(colnames(study$values), c("m1", "m2"))
})

test_that("a batch that goes with the classes tells nothing, on any scale or by its gaps", {
  withr::local_seed(8)
  y <- gl(2, 50)
  batch <- data.frame(batch = rep(c("A", "B", "A", "B"), c(45, 5, 5, 45)))
  logs <- function(p) 0.7 * (noise_matrix(100, p) + outer(batch$batch == "B", rnorm(p)))
  forms <- list(
    unlogged = function() 2^(logs(40) + 6),
    counts = function() apply(2^t(t(logs(120)) + runif(120, -1, 7)), 2, rpois, n = 100),
    gaps = function() replace(noise_matrix(100, 40) + 9, batch$batch == "B" & runif(4000) < 0.3, NA)
  )
  for (form in names(forms)) {
    expect_lt(mean(replicate(4, nested_accuracy(forms[[form]](), y, adjust = batch))), 0.58, form)
  }
  x <- forms$unlogged()
  x[y == 2, 1:3] <- 4 * x[y == 2, 1:3]
  expect_gt(nested_accuracy(x, y, adjust = batch), 0.9)
})

test_that("a column that goes with the classes and moves the values is named in the result", {
  withr::local_seed(9)
  y <- gl(2, 40)
  run <- rep(c("u", "v", "u", "v"), c(35, 5, 5, 35))
  x <- data.frame(noise_matrix(80, 30) + outer(run == "v", rnorm(30)), sex = c("f", "m"))
  expect_output(print(quiet_fit(cbind(x, day = run), y, folds = 0)), "\"day\", which may explain")
  expect_null(quiet_study(cbind(x, day = sample(run)), y)$cautions)
})
