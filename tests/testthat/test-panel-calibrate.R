noise_matrix <- function(n, p = 500) {
  matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("M", seq_len(p))))
}

# New patients' probabilities of the first class, under fits on noise.
chances_on_noise <- function(sizes, times) {
  c(replicate(times, {
    y <- rep(letters[seq_along(sizes)], sizes)
    fit <- suppressMessages(regulanet(noise_matrix(length(y)), y, folds = 0))
    predict(fit, noise_matrix(100), "prob", abstain = FALSE)[, "a"]
  }))
}

test_that("calibration undoes overconfidence and a lean to one class", {
  withr::local_seed(1)
  y <- factor(rep(c("a", "b"), c(6000, 2000)))
  score <- rnorm(8000, ifelse(y == "a", 1, -1))
  energies <- 3 * cbind((score - 1)^2, (score + 1)^2 + 1) / 2
  found <- fit_calibration(energies, y, NULL, c(6000, 2000), 1)
  expect_equal(found$temperature, 3, tolerance = 0.1)
  expect_true(diff(found$offsets) > -1.5 && diff(found$offsets) < -0.5)
  expect_true(all(fit_calibration(energies, y, NULL, c(50, 50), 1)$offsets == 0))
})

test_that("the slope and intercepts are the posterior's mode", {
  withr::local_seed(2)
  y <- factor(rep(1:3, c(12, 5, 8)))
  weight <- runif(25)
  for (gap in c(-2, 1, 500)) {
    scores <- matrix(rnorm(75), 25) + gap * diag(3)[y, ]
    loss <- function(at) {
      chance <- class_probabilities(exp(at[1]) * scores + rep(at[-1], each = 25))
      -sum(weight * log(chance[cbind(1:25, y)])) + sum(at[-1]^2) / (2 * 0.4^2) +
        calibration_prior_weight * (exp(at[1]) / 0.7 - at[1])
    }
    best <- optim(numeric(4), loss, method = "BFGS", control = list(reltol = 1e-14))$par
    found <- fit_slope_and_intercepts(scores, y, weight, 0.7, 0.4)
    expect_equal(c(log(found$slope), unname(found$intercepts)), best, tolerance = 1e-3)
  }
})

test_that("a tiny study of noise is seldom confident", {
  withr::local_seed(3)
  expect_lt(mean(abs(chances_on_noise(c(5, 5), 40) - 0.5) > 0.4), 0.05)
})

test_that("on noise, calls do not lean to the large class", {
  withr::local_seed(4)
  expect_lt(abs(mean(chances_on_noise(c(100, 5), 20) > 0.5) - 0.5), 0.15)
})
