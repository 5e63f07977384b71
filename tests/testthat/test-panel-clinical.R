# Age and sex predict the class. M1 to M6 follow age, and M7 and M8 differ by `added` beyond it.
clinical_study <- function(n, added) {
  age <- rnorm(n, 60, 10)
  sex <- sample(c("f", "m"), n, replace = TRUE)
  ill <- runif(n) < plogis((age - 60) / 7 + (sex == "m") - 0.5)
  x <- matrix(rnorm(n * 60), n, dimnames = list(NULL, paste0("M", 1:60)))
  x[, 1:6] <- 0.4 * x[, 1:6] + (age - 60) / 10
  x[, 7:8] <- x[, 7:8] + added * ill
  data.frame(class = ifelse(ill, "ill", "well"), age, sex, x)
}

clinical_fit <- function(patients, ..., clinical = c("age", "sex")) {
  suppressMessages(regulanet(patients, "class", clinical = clinical, repeats = 1, ...))
}

test_that("markers are chosen for what they add, and the gain is found", {
  withr::local_seed(1)
  fit <- clinical_fit(clinical_study(200, 1.2), size = 2)
  expect_setequal(fit$panel, c("M7", "M8"))
  expect_gt(fit$performance$added_value[["lower"]], 0)
  new <- clinical_study(2000, 1.2)
  truth <- with(new, (age - 60) / 7 + (sex == "m") + 1.2 * (M7 + M8))
  log_odds <- qlogis(predict(fit, new, "prob")[, "ill"])
  expect_gt(cor(log_odds, truth, use = "complete.obs"), 0.95)
  expect_error(predict(fit, new[fit$panel]), "age", class = "regulanet_error")
  expect_error(predict(fit, transform(new, sex = "x")), "\"x\"", class = "regulanet_error")

  path <- withr::local_tempfile(fileext = ".json")
  write_panel(fit, path)
  expect_identical(predict(read_panel(path), new[1:9, ], "prob"), predict(fit, new[1:9, ], "prob"))
})

test_that("markers that only repeat the clinical columns add nothing", {
  withr::local_seed(2)
  for (run in 1:4) {
    performance <- clinical_fit(clinical_study(120, 0))$performance
    expect_lt(performance$added_value[["lower"]], 0)
    expect_gt(performance$added_value[["upper"]], 0)
    expect_gt(performance$auc, 0.7)
  }
})

test_that("with one fold, the gain and its error are DeLong's", {
  withr::local_seed(3)
  y <- factor(rep(c("a", "b"), c(40, 25)))
  base <- rnorm(65) + (y == "b")
  full <- base + rnorm(65) + (y == "b")
  placements <- function(score) outer(score[y == "b"], score[y == "a"], ">")
  change <- placements(full) - placements(base)
  error <- sqrt(var(rowMeans(change)) * 24 / 25^2 + var(colMeans(change)) * 39 / 40^2)
  held_out <- list(row = 1:65, round = rep(1L, 65), fold = rep(1L, 65))
  expect_equal(
    unname(added_value(list(y = y), held_out, cbind(0, full), cbind(0, base), nested = TRUE)),
    mean(change) + c(0, -1, 1) * qnorm(0.975) * fold_overlap_widening * error
  )
})

test_that("in a large study the clinical model is the logistic regression", {
  withr::local_seed(4)
  patients <- clinical_study(3000, 0)[1:5]
  study <- as_study(patients, "class", subject = FALSE, clinical = c("age", "sex"))
  scores <- clinical_scores(
    prepare_for_panel(study, seq_along(study$y), NULL)$steps, study$clinical
  )
  logistic <- glm(class == "ill" ~ age + sex, binomial, patients)
  expect_equal(
    scores[, 1] - scores[, 2], predict(logistic) - qlogis(mean(patients$class == "ill")),
    tolerance = 0.02, ignore_attr = TRUE
  )
})

test_that("gaps, rare categories, constants and three classes are taken", {
  withr::local_seed(5)
  patients <- clinical_study(90, 1)
  patients$class[patients$age > 68] <- "worse"
  patients$age[1:3] <- NA
  patients$sex[4:6] <- c(NA, NA, "other")
  patients$dose <- 1
  fit <- clinical_fit(patients, clinical = c("age", "sex", "dose"))
  expect_true(all(is.finite(fit$performance$added_value)))
  expect_length(permutation_test(fit, times = 1)$null, 1)
  expect_error(write_panel(fit, withr::local_tempfile()), "sex", class = "regulanet_error")
  expect_error(clinical_fit(patients, method = "linear"), "clinical", class = "regulanet_error")
})
