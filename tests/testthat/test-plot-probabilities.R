test_that("calibration groups are the mean probability and the share of cases", {
  performance <- with_seed(1L, binormal_cohort())
  calls <- performance$predictions
  data <- drawn(performance, "calibration")$data
  group <- ceiling(7 * rank(calls$prob_ill) / 180)
  at_prevalence <- plogis(qlogis(calls$prob_ill) + log(60 / 120))
  expect_equal(data$probability, as.vector(tapply(at_prevalence, group, mean)))
  expect_equal(data$observed, as.vector(tapply(calls$truth == "ill", group, mean)))
  cases <- calls$truth[group == 5L] == "ill"
  wilson <- stats::prop.test(sum(cases), length(cases), correct = FALSE)$conf.int
  expect_equal(c(data$lower[[5L]], data$upper[[5L]]), c(wilson))
})

test_that("a prior moves the probabilities and weights the samples alike", {
  performance <- with_seed(1L, binormal_cohort())
  data <- autoplot(performance, "calibration", prior = c(ill = 0.1, well = 0.9))$data
  calls <- performance$predictions
  calls <- calls[ceiling(7 * rank(calls$prob_ill) / 180) == 5L, ]
  weight <- ifelse(calls$truth == "ill", 0.1 / 60, 0.9 / 120)
  risk <- stats::plogis(stats::qlogis(calls$prob_ill) + stats::qlogis(0.1))
  expect_equal(data$probability[[5L]], stats::weighted.mean(risk, weight))
  expect_equal(data$observed[[5L]], stats::weighted.mean(calls$truth == "ill", weight))
  expect_error(autoplot(performance, "calibration", prior = 1), "prior", class = "regulanet_error")
})

test_that("net benefit is Vickers's, with probabilities at the samples' prevalence", {
  performance <- with_seed(1L, binormal_cohort())
  calls <- performance$predictions
  ill <- calls$truth == "ill"
  risk <- stats::plogis(stats::qlogis(calls$prob_ill) + stats::qlogis(mean(ill)))
  data <- drawn(performance, "decision")$data
  benefit <- function(acted) mean(acted & ill) - mean(acted & !ill) * 0.2 / 0.8
  expect_equal(
    data$net_benefit[abs(data$threshold - 0.2) < 1e-9], c(benefit(risk >= 0.2), benefit(TRUE), 0)
  )
})

test_that("several classes get a panel each, and a method without probabilities says so", {
  odd <- seq(1L, 150L, by = 2L)
  tested <- function(method) {
    validate_panel(fit_class_networks(iris[odd, ], "Species", method), iris[-odd, ], "Species")
  }
  for (type in c("calibration", "decision")) {
    expect_setequal(drawn(tested("shrunk"), type)$data$class, levels(iris$Species))
    expect_error(autoplot(tested("linear"), type), "no probabilities", class = "regulanet_error")
  }
})
