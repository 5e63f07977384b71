skip_if_not_installed("survival")

test_that("Cox's likelihood, fit, residuals and baseline are coxph()'s, with ties and strata", {
  withr::local_seed(1)
  for (digits in c(0, 6)) {
    x <- noise_matrix(80, 3)
    y <- follow_up_of(x[, 1], digits)
    site <- rep(1:2, 40)
    offset <- rnorm(80) / 3
    expect_equal(
      cox_at(follow_up(unclass(y)), offset)$log_likelihood,
      oracle_cox_likelihood(y[, 1], y[, 2], offset)
    )
    strata <- survival::strata
    expected <- survival::coxph(y ~ x + strata(site) + offset(offset))
    found <- fit_cox(follow_up(unclass(y), site), x, offset)
    expect_equal(found$effect, unname(coef(expected)), tolerance = 1e-6)
    expect_equal(solve(found$information), expected$var, tolerance = 1e-6)
    expect_equal(found$influence, unname(residuals(expected, "dfbeta")), tolerance = 1e-5)
    null <- survival::coxph(y ~ offset(offset) + strata(site))
    expect_equal(
      deviance_residuals(unclass(y), offset, site), residuals(null, "deviance"),
      ignore_attr = TRUE
    )
    plain <- survival::coxph(y ~ x)
    baseline <- survival::basehaz(plain, centered = FALSE)
    hazard <- cox_at(follow_up(unclass(y)), c(x %*% coef(plain)))$hazard
    expect_equal(hazard, baseline$hazard[match(y[, 1], baseline$time)])
  }
})

test_that("Harrell's C and its error are concordance()'s, with tied times and scores", {
  withr::local_seed(2)
  for (digits in c(0, 6)) {
    score <- round(rnorm(70), digits)
    y <- follow_up_of(score, digits)
    found <- concordance(unclass(y), score)
    expected <- survival::concordance(y ~ score, reverse = TRUE)
    expect_equal(found$estimate, oracle_concordance(y[, 1], y[, 2], score))
    expect_equal(found$estimate, expected$concordance)
    expect_equal(sum(found$influence^2), expected$var)
    fold <- rep(1:3, length.out = 70)
    strata <- survival::strata
    expect_equal(
      concordance(unclass(y), score, fold)$estimate,
      survival::concordance(y ~ score + strata(fold), reverse = TRUE)$concordance
    )
  }
})

test_that("the screen of a time is coxph() of each marker, with ties, gaps and outliers", {
  withr::local_seed(3)
  for (digits in c(0, 6)) {
    x <- noise_matrix(90, 11)
    y <- follow_up_of(2 * x[, 1] - x[, 2], digits)
    x[sample(90, 20), 3] <- NA
    x[, 4] <- exp(3 * x[, 1])
    x[, 5] <- 0.1
    screen <- function(threads) {
      suppressMessages(screen_markers(x, y, normalise = "none", threads = threads))
    }
    found <- screen(1)
    for (marker in colnames(x)[-5]) {
      expected <- summary(survival::coxph(y ~ scale(x[, marker])))
      row <- found[found$marker == marker, ]
      expect_equal(
        c(row$effect, row$lower, row$upper, row$statistic, row$n),
        c(log(expected$conf.int[c(1, 3, 4)]), expected$coefficients[[4]], expected$n),
        tolerance = 1e-4
      )
    }
    expect_identical(
      as.list(found[11, c("marker", "p_value", "effect")]),
      list(marker = "m5", p_value = 1, effect = NA_real_)
    )
    expect_same_on_every_engine(screen)
  }
})

test_that("the screen of a number is lm() of each marker, with gaps and covariates", {
  withr::local_seed(4)
  x <- noise_matrix(50, 6)
  covariates <- data.frame(age = rnorm(50), site = gl(2, 1, 50))
  y <- x[, 1] + covariates$age + rnorm(50)
  x[sample(50, 9), 2] <- NA
  found <- suppressMessages(screen_markers(x, y, adjust = covariates))
  for (marker in colnames(x)) {
    expected <- lm(x[, marker] ~ y + age + site, covariates)
    row <- found[found$marker == marker, ]
    expect_equal(
      c(row$effect, row$lower, row$upper, row$p_value),
      c(coef(expected)[["y"]], confint(expected, "y"), coef(summary(expected))["y", 4])
    )
  }
})

test_that("a screen counts subjects: replicates are averaged, and visits get a robust error", {
  withr::local_seed(5)
  subject <- rep(1:30, each = 4)
  x <- noise_matrix(30, 400)[subject, ] + noise_matrix(120, 400) / 2
  screen <- function(x, y, ...) suppressMessages(screen_markers(x, y, ..., normalise = "none"))
  for (y in list(rnorm(30), follow_up_of(double(30), 6))) {
    expect_equal(
      screen(x, y[subject], subject = subject)[1:8], screen(rowsum(x, subject) / 4, y)[1:8]
    )
  }
  visits <- rnorm(30)[subject] + rnorm(120) / 2
  expect_lt(mean(screen(x, visits, subject = subject)$p_value < 0.05), 0.08)
  expect_gt(mean(screen(x, visits, subject = FALSE)$p_value < 0.05), 0.12)
  y <- follow_up_of(visits)
  found <- screen(x[, 1:2], y, subject = subject)
  visit <- paste(subject, y[, 1], y[, 2])
  rows <- !duplicated(visit)
  merged <- ave(x[, found$marker[[1]]], visit)[rows]
  expected <- survival::coxph(y[rows] ~ scale(merged), cluster = subject[rows])
  expect_equal(
    found$effect[[1]] / found$statistic[[1]], sqrt(c(expected$var) * 30 / 29), tolerance = 1e-4
  )
})

test_that("the panel and its score are those of the literal method", {
  withr::local_seed(6)
  for (n in c(61, 140)) {
    x <- noise_matrix(n, 260) + rnorm(n) * rep(runif(260), each = n)
    # Many markers follow the outcome, so that a time is smoothed.
    signal <- rowMeans(x) * 2 + x[, 1] / 2
    times <- follow_up_of(signal)
    number <- signal + runif(n, -2, 2)
    nodes <- list(residuals(survival::coxph(times ~ 1), "deviance"), number)
    for (k in 1:2) {
      fit <- quiet_fit(
        x, list(times, number)[[k]],
        size = 5, folds = 0, normalise = "none", subject = FALSE
      )
      expected <- oracle_node_panel(x, nodes[[k]], 5, c(10, 0)[[k]])
      expect_identical(fit$panel, expected$markers)
      expect_equal(c(node_scores(fit$networks$panels, x)), expected$score)
    }
  }
})

test_that("forward selection takes the included markers first, and the search finds the best", {
  withr::local_seed(7)
  v <- noise_matrix(40, 9) + rnorm(40)
  moments <- list(
    standard = scale(v) * sqrt(40 / 39), among = cor(v), target = c(cor(v, v[, 4] + rnorm(40))),
    ridge = 0.3
  )
  expect_identical(
    forward_to_node(moments, 2, 6), oracle_forward(moments$among, moments$target, 0.3, 6, 1:2)
  )
  found <- grow_node_panels(list(moments = moments, reason = rep("level", 9)), 3, 100)[[3]]
  all <- combn(9, 3, simplify = FALSE)
  explained <- vapply(all, oracle_explained, 0, moments$among, moments$target, 0.3)
  expect_identical(found, all[order(-explained)])
  square <- crossprod(noise_matrix(90, 70))
  right <- rnorm(70)
  expect_equal(ridge_solve(square, 2, right), unname(solve(square + diag(2, 70), right)))
})

test_that("Kaplan-Meier curves and their intervals are survfit()'s", {
  withr::local_seed(8)
  y <- follow_up_of(double(60))
  expected <- summary(survival::survfit(y ~ 1, conf.type = "log-log"), times = c(1, 2.5, 6))
  expect_equal(
    as.list(survival_at(kaplan_meier(y[, 1], y[, 2]), expected$time)),
    list(survival = expected$surv, lower = expected$lower, upper = expected$upper)
  )
})

test_that("measures at a horizon recover what they would be with no censoring", {
  withr::local_seed(9)
  whole <- simulate_outcome("time", 6000, 12, effect = 0.8, censored = 0)
  lost <- rexp(6000, 1 / 25)
  fit <- outcome_examples$time
  times <- whole$samples$months
  censored <- survival::Surv(pmin(times, lost), times <= lost)
  found <- validate_panel(fit, whole$values, censored, subject = FALSE, abstain = FALSE)
  found <- measure_node(found, 20)
  risk <- 1 - c(predict(fit, whole, "survival", times = 20, abstain = FALSE))
  is_case <- times <= 20
  expect_equal(
    measure_value(found, "auc"), mean(auc_placements(risk, is_case)[is_case]), tolerance = 0.01
  )
  expect_equal(measure_value(found, "brier"), mean((is_case - risk)^2), tolerance = 0.04)
  expect_equal(
    measure_value(found, "observed_expected"), mean(is_case) / mean(risk), tolerance = 0.03
  )
})
