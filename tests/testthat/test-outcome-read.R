skip_if_not_installed("survival")
timed <- outcome_examples$timed
markers <- paste0("M", 1:12)

test_that("numbers that can be classes are, and `outcome` settles it", {
  withr::local_seed(1)
  x <- noise_matrix(60, 8)
  kind <- function(y, ...) quiet_fit(x, y, ..., folds = 0)$outcome %||% "classes"
  expect_identical(kind(rep(c(2, 4, 12), 20)), "classes")
  expect_message(regulanet(x, rep(c(2, 4, 12), 20), folds = 0), "outcome = \"number\"")
  expect_identical(kind(rep(c(2, 4, 12), 20), outcome = "number"), "number")
  expect_identical(kind(round(rnorm(60, -100, 20))), "number")
  expect_identical(kind(as.difftime(runif(60), units = "days")), "number")
  expect_refusal(kind(c(rep(1:3, length.out = 59), 4)), "Class \"4\" has 1.*outcome = \"number\"")
  expect_refusal(kind(rnorm(60), outcome = "classes"), "Each class needs")
  expect_refusal(kind(rep(c("1", "2.5", "high"), 20), outcome = "number"), "\"high\"")
  expect_refusal(kind(rnorm(60), outcome = "time"), "Surv")
})

test_that("an ordered factor counts its levels, also where a cohort lacks some", {
  withr::local_seed(2)
  x <- noise_matrix(120, 6)
  grade <- cut(
    x[, 1] + rnorm(120) / 3, c(-9, -1, 0, 1, 9), c("none", "mild", "bad", "dire"),
    ordered_result = TRUE
  )
  fit <- quiet_fit(x, grade, outcome = "number", folds = 0)
  expect_equal(mean(predict(fit, x)), mean(as.integer(grade)))
  ill <- grade > "none"
  new <- x[ill, ] + 1e-3
  truth <- validate_panel(fit, new, as.character(grade[ill]), abstain = FALSE)$predictions$truth
  expect_identical(truth, as.double(grade[ill]))
  expect_refusal(validate_panel(fit, new, rep("odd", sum(ill))), "levels of training")
})

test_that("a time comes as an object, a formula or a column, with the same fit", {
  y <- survival::Surv(timed$months, timed$died)
  with_column <- timed[markers]
  with_column$os <- y
  worded <- cbind(timed[markers], days = timed$months, state = c("alive", "dead")[timed$died + 1])
  fit <- function(...) with_seed(1L, predict(quiet_fit(..., folds = 0), timed))
  expected <- fit(timed[markers], y)
  expect_identical(fit(survival::Surv(months, died) ~ ., data = timed), expected)
  expect_identical(fit(timed, ~ Surv(months, died)), expected)
  expect_identical(fit(with_column, "os"), expected)
  expect_identical(fit(os ~ ., data = with_column), expected)
  expect_identical(fit(y ~ ., data = timed[markers]), expected)
  expect_identical(fit(Surv(days, state == "dead") ~ ., data = worded), expected)
  expect_refusal(fit(Surv(weeks, died) ~ ., data = timed), "no column \"weeks\"")
})

test_that("follow-up never enters as a marker, under any name or unit, and strong markers stay", {
  withr::local_seed(3)
  y <- survival::Surv(timed$months, timed$died)
  x <- cbind(
    timed[markers], a = timed$months, b = round(timed$months / 12, 1), c = -log(timed$months),
    d = 2 - timed$died, e = timed$months > 30, strong = log(timed$months) + rnorm(150) / 20,
    carrier = as.double(timed$months == max(timed$months))
  )
  fit <- quiet_fit(x, y, folds = 0)
  expect_setequal(colnames(fit$study$values), c(markers, "strong", "carrier"))
  expect_setequal(suppressMessages(screen_markers(x, y))$marker, colnames(fit$study$values))
  relapse <- cbind(timed[markers], pfs_months = timed$months * runif(150))
  expect_question(regulanet(relapse, y), "pfs_months")
})

test_that("an event or a time alone is asked about", {
  names(timed)[match(c("months", "died"), names(timed))] <- c("time", "event")
  expect_question(regulanet(timed, "event"), "Surv\\(time, event\\).*\"classes\"")
  expect_question(screen_markers(timed, "time"), "Surv\\(time, event\\).*\"number\"")
  expect_identical(
    quiet_fit(timed[c(markers, "event")], "event", folds = 0)$networks$classes, c("0", "1")
  )
  expect_identical(quiet_fit(timed[c(markers, "time")], "time", folds = 0)$outcome, "number")
})

test_that("outcomes that cannot be fitted are refused, with the cause", {
  x <- timed[markers]
  surv <- survival::Surv
  time <- timed$months
  expect_refusal(regulanet(x, surv(replace(time, 4, -1), timed$died)), "negative for \"S4\"")
  expect_refusal(regulanet(x, surv(replace(time, 4, NA), timed$died)), "missing")
  expect_refusal(regulanet(x, surv(time, replace(timed$died, 4, NA))), "no status")
  expect_refusal(regulanet(x, surv(time, 0 * time)), "no events")
  expect_refusal(regulanet(x, surv(time, seq_along(time) < 4)), "5 samples with an event")
  expect_refusal(regulanet(x, surv(rep(3, 150), rep(1, 150))), "nothing to predict")
  expect_refusal(regulanet(x, surv(time / 2, time, timed$died)), "right-censored")
  expect_refusal(regulanet(x, surv(time, factor(rep(0:2, 50)))), "right-censored")
  expect_refusal(regulanet(x, surv(time, timed$died)[-1]), "one value a sample")
  expect_refusal(regulanet(x, rep(2.5, 150), outcome = "number"), "nothing to predict")
  expect_refusal(regulanet(x, replace(time, 2, Inf)), "finite")
  expect_refusal(regulanet(x[1:8, ], time[1:8]), "either side of its median")
  expect_warning(fit <- quiet_fit(x, replace(time, 2, NA), folds = 0), "Left out 1 sample")
  expect_identical(glance(fit)$n_samples, 149L)
})

test_that("what compares classes says so", {
  x <- timed[markers]
  y <- survival::Surv(timed$months, timed$died)
  expect_refusal(regulanet(x, y, method = "linear"), "`method` is for classes")
  expect_refusal(regulanet(x, y, prior = 1:2, positive = "a"), "are for classes")
  expect_refusal(regulanet(x, y, rewiring = 10), "for classes")
  expect_refusal(screen_markers(x, y, "wilcoxon"), "compares classes")
  for (call in list(search_panels, fit_class_networks, compare_classifiers, compare_networks)) {
    expect_refusal(call(x, y), "classes are needed")
  }
  fit <- outcome_examples$time
  expect_refusal(set_threshold(fit, 0.9), "for classes")
  expect_refusal(compare_coefficients(fit), "for classes")
  expect_refusal(predict(fit, x, prior = 1:2), "for classes")
  expect_refusal(predict(fit, x, "prob"), "\"log_hazard\", \"survival\", \"group\"")
})
