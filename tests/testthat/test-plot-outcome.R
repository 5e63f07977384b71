skip_if_not_installed("survival")

test_that("every plot of a time and of a number is drawn, also from a file and a cohort", {
  for (fit in mget(c("time", "number"), outcome_examples)) {
    for (type in setdiff(
      names(plots_of(fit)), "network"
    )) expect_s3_class(drawn(fit, type), "ggplot")
    network <- drawn(fit)
    expect_identical(network$nodes$name[network$nodes$role == "focus"], fit$outcome_name)
    expect_setequal(network$edges$regulator[network$edges$directed], fit$panel)
    expect_identical(drawn(fit$networks)$edges, network$edges)
    expect_s3_class(drawn(explain_prediction(fit, fit$study$values[1, ])), "ggplot")
    expect_s3_class(drawn(with_seed(1L, permutation_test(fit, 2))), "ggplot")
    expect_refusal(plot(fit, "energy"), "must be one of")
  }
})

test_that("the risk groups' curves and numbers at risk are those of the held-out patients", {
  fit <- outcome_examples$time
  plot <- autoplot(fit, "survival")
  expected <- survival::survfit(survival::Surv(time, event) ~ group, fit$performance$predictions)
  expect_equal(plot$data$survival[plot$data$time > 0], expected$surv)
  at_risk <- geom_data(plot, "GeomText")
  expect_equal(at_risk$label, summary(expected, times = unique(at_risk$x), extend = TRUE)$n.risk)
})

test_that("the forest plot has coxph()'s ratios, alone and together", {
  fit <- outcome_examples$time
  data <- autoplot(fit, "forest")$data
  x <- scale(fit$study$values[, fit$panel])
  y <- with(outcome_examples$timed, survival::Surv(months, died))
  together <- summary(survival::coxph(y ~ x))$conf.int[, -2]
  expect_equal(
    as.matrix(data[data$group == "With the others", 3:5]), together, tolerance = 1e-4,
    ignore_attr = TRUE
  )
  expect_equal(data$effect[[1]], exp(coef(survival::coxph(y ~ x[, 1])))[[1]], tolerance = 1e-4)
  expect_identical(data$effect[[nrow(data)]], measure_value(fit$performance, "hazard_ratio"))
})

test_that("the horizon moves the curves and the report, within the follow-up", {
  fit <- outcome_examples$time
  curve <- autoplot(fit, "roc", horizon = 40)$data
  area <- sum(diff(curve$false_positive_rate) * utils::head(curve$sensitivity, -1))
  expect_equal(area, measure_value(measure_node(fit$performance, 40), "auc"))
  risk_at <- function(horizon) mean(autoplot(fit, "calibration", horizon = horizon)$data$risk)
  expect_gt(risk_at(40), risk_at(5) + 0.2)
  expect_refusal(plot(fit, "roc", horizon = 1e4), "followed beyond it")
  page <- function(x, ...) {
    path <- withr::local_tempfile()
    write_report(x, path, ...)
    paste(readLines(path), collapse = " ")
  }
  cohort <- with_seed(
    2L, validate_panel(fit, simulate_outcome(n_markers = 12), ~ Surv(months, died))
  )
  text <- page(fit, horizon = 40, validation = cohort)
  expect_length(gregexpr("AUC at 40", text)[[1]], 2)
  for (title in c("Risk groups", "Hazard ratios", "Calibration", "The panel's network")) {
    expect_match(text, paste0("<b>", title), fixed = TRUE)
  }
  expect_match(page(outcome_examples$number), "Observed against predicted")
  expect_refusal(page(outcome_examples$number, horizon = 3), "time to an event")
  expect_refusal(page(outcome_examples$number, validation = cohort), "another")
})
