two_class_cohort <- function(n = c(healthy = 150, ill = 90)) {
  draw <- function(n) simulate_classes(n, 4, shift = 0.8)
  networks <- fit_class_networks(draw(c(healthy = 30, ill = 30)), "class")
  cohort <- draw(n)
  list(
    networks = networks, cohort = cohort, ill = cohort$samples$class == "ill",
    risk = predict(networks, cohort, "prob", prior = n)[, "ill"],
    called = predict(networks, cohort) == "ill"
  )
}

measure_of <- function(performance, measure) {
  unlist(performance$measures[performance$measures$measure == measure, 3:5], use.names = FALSE)
}

test_that("measures and intervals equal those of DeLong, prop.test() and glm()", {
  withr::local_seed(1)
  with(two_class_cohort(), {
    measured <- validate_panel(networks, cohort, "class")
    expect_identical(unique(measured$measures$class), "ill")
    wins <- outer(risk[ill], risk[!ill], ">")
    error <- sqrt(var(rowMeans(wins)) / sum(ill) + var(colMeans(wins)) / sum(!ill))
    reach <- c(0, -1, 1) * qnorm(0.975) * error / (mean(wins) * (1 - mean(wins)))
    expect_equal(measure_of(measured, "auc"), plogis(qlogis(mean(wins)) + reach))
    wilson <- function(right) {
      c(mean(right), prop.test(sum(right), length(right), correct = FALSE)$conf.int)
    }
    expect_equal(measure_of(measured, "sensitivity"), wilson(called[ill]))
    expect_equal(measure_of(measured, "specificity"), wilson(!called[!ill]))
    expect_equal(measure_of(measured, "ppv")[[1]], mean(ill[called]))
    expect_equal(measure_of(measured, "npv")[[1]], mean(!ill[!called]))
    expect_equal(measure_of(measured, "brier")[[1]], mean((risk - ill)^2))
    wald <- function(model, term) unname(c(coef(model)[term], confint.default(model)[term, ]))
    expect_equal(
      measure_of(measured, "calibration_slope"), wald(glm(ill ~ qlogis(risk), binomial), 2),
      tolerance = 1e-3
    )
    expect_equal(
      measure_of(measured, "calibration_intercept"),
      wald(glm(ill ~ offset(qlogis(risk)), binomial), 1),
      tolerance = 1e-3
    )
  })
})

test_that("a prior sets the prevalence, whatever the cohort's own shares", {
  withr::local_seed(2)
  with(two_class_cohort(c(healthy = 1000, ill = 1000)), {
    prior <- c(ill = 0.1, healthy = 0.9)
    measured <- validate_panel(networks, cohort, "class", prior = prior)
    called <- predict(networks, cohort, prior = prior) == "ill"
    true <- 0.1 * mean(called[ill])
    expect_equal(measure_of(measured, "ppv")[[1]], true / (true + 0.9 * mean(called[!ill])))
    expect_equal(
      measure_of(measured, "calibration_intercept"),
      measure_of(validate_panel(networks, cohort, "class"), "calibration_intercept"),
      tolerance = 1e-4
    )
  })
})

test_that("the intervals cover the truth, also where the classes nearly part", {
  withr::local_seed(3)
  for (distance in c(1, 3)) {
    rate <- pnorm(distance / 2)
    ppv <- 0.1 * rate / (0.1 * rate + 0.9 * (1 - rate))
    truth <- c(pnorm(distance / sqrt(2)), rate, rate, ppv)
    is_case <- rep(c(TRUE, FALSE), c(20, 40))
    covered <- replicate(300, {
      score <- rnorm(60, distance * (is_case - 0.5))
      tested <- list(
        is_case = is_case, called = score > 0, log_odds = score, rank = score,
        fold = rep(1, 60), unit = 1:60
      )
      measures <- class_measures(tested, 0.1, 1, FALSE)[1:4, ]
      measures[, 2] <= truth & truth <= measures[, 3]
    })
    expect_gt(min(rowMeans(covered)), 0.91)
  }
})

test_that("replicates do not narrow the intervals", {
  withr::local_seed(4)
  with(two_class_cohort(), {
    rows <- rep(seq_along(ill), 3)
    values <- `rownames<-`(cohort$values[rows, ], NULL)
    expect_equal(
      validate_panel(networks, values, cohort$samples$class[rows], subject = rows)$measures,
      validate_panel(networks, cohort, "class")$measures,
      tolerance = 1e-4
    )
  })
})

test_that("the positive class is the one named, or the one that is not the controls", {
  expect_identical(check_positive(NULL, c("a", "b")), "b")
  expect_identical(check_positive(NULL, c("cancer", "Control")), "cancer")
  pairs <- list(
    c("TB", "noTB"), c("HIV+", "HIV-"), c("tumour", "Adjacent normal"), c("AD", "healthy_controls"),
    c("relapse", "relapse-free"), c("nodal", "no nodal"), c("abnormal", "normal")
  )
  for (pair in pairs) {
    expect_identical(check_positive(NULL, pair), pair[[1]])
    expect_identical(check_positive(NULL, rev(pair)), pair[[1]])
  }
  expect_identical(check_positive(0, c("0", "1")), "0")
  expect_null(check_positive(NULL, letters))
  expect_refusal(check_positive("c", c("a", "b")), "one of the classes")
  withr::local_seed(5)
  fit <- regulanet(iris, "Species", repeats = 1)
  expect_identical(unique(fit$performance$measures$class), levels(iris$Species))
  expect_equal(remeasure(fit), fit$performance)
})

test_that("the marker table gives direction, fold change and gaps", {
  withr::local_seed(6)
  y <- gl(2, 20, labels = c("healthy", "ill"))
  logs <- noise_matrix(40, 2) + 10 + outer(y == "ill", c(2, -1))
  logs[1:4, 2] <- NA
  difference <- unname(colMeans(logs[21:40, ]) - colMeans(logs[1:20, ], na.rm = TRUE))
  networks <- suppressMessages(fit_class_networks(expression_data(logs, scale = "log2"), y))
  expect_equal(marker_table(networks), data.frame(
    marker = c("m1", "m2"), class = "ill", direction = c("up", "down"), difference = difference,
    fold_change = 2^difference, missing = c(0, 0.1)
  ))
  in_doubt <- suppressMessages(fit_class_networks(logs, y))
  expect_identical(marker_table(in_doubt)$fold_change, c(NA_real_, NA_real_))
  expect_equal(marker_table(in_doubt, log_base = 10)$fold_change, 10^difference)
  raw <- marker_table(suppressMessages(fit_class_networks(2^logs, y, positive = "healthy")))
  expect_equal(raw$fold_change[[1]], mean(2^logs[1:20, 1]) / mean(2^logs[21:40, 1]))
})

test_that("a fit and its evidence print", {
  withr::local_seed(7)
  patients <- simulate_classes(c(healthy = 40, ill = 30), 8, shift = 1.2)
  fit <- regulanet(patients, "class", size = 3, repeats = 1, prior = c(0.9, 0.1))
  # The wording is pinned here, and the numbers elsewhere.
  without_numbers <- function(lines) gsub(" +", " ", gsub("[-+]?[0-9][0-9.]*", "#", lines))
  expect_snapshot(transform = without_numbers, {
    set_threshold(fit, specificity = 0.9)
    fit$performance
  })
})
