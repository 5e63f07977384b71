draw_levels <- function(n, p = 6, ill = seq_len(n) > n / 2) {
  values <- noise_matrix(n, p) + rep(seq(8, 12, length.out = p), each = n)
  values[ill, 1:4] <- values[ill, 1:4] - 1.5
  values
}
halves <- function(n) gl(2, n / 2, labels = c("healthy", "ill"))

reasons_for <- function(networks, new, ...) {
  samples <- samples_for(networks, new, NULL, NULL, ...)
  suppressMessages(suppressWarnings(judge_samples(networks, samples, ...)))$reasons
}

test_that("a faulty sample is withheld, alone or among others, and the others are not", {
  withr::local_seed(1)
  for (forward in list(identity, function(x) 2^x)) {
    networks <- fit_class_networks(forward(draw_levels(60)), halves(60), adaptive = TRUE)
    new <- forward(draw_levels(600))
    expect_false(anyNA(expect_silent(predict(networks, new))))
    one <- new[1, ]
    faulty <- rbind(
      unit = one * 1000, logged = log2(one), code = replace(one, 2, -999), zeros = 0 * one,
      wild = replace(one, 3, 1e9), empty = NA * one
    )
    expect_warning(
      called <- predict(networks, rbind(faulty, new)), class = "regulanet_warning_withheld"
    )
    expect_identical(which(is.na(called)), 1:6)
    for (row in 1:6) expect_false(is.na(reasons_for(networks, faulty[row, ])))
    expect_false(anyNA(expect_silent(predict(networks, faulty, abstain = FALSE))))
  }
  expect_snapshot(predict(networks, rbind(faulty, ordinary = one), type = "prob"))
})

test_that("another log base, or one unlogged marker, is withheld", {
  withr::local_seed(2)
  networks <- fit_class_networks(draw_levels(60), halves(60))
  for (row in 1:10) {
    one <- draw_levels(2)[1, ]
    expect_false(anyNA(reasons_for(networks, rbind(one * log10(2), one * log2(10)))))
    expect_match(reasons_for(networks, replace(one, 5, 2^one[[5]])), "m5")
  }
  expect_false(anyNA(reasons_for(networks, draw_levels(40) / log(2))))
})

test_that("markers that are each in range can still fit no network", {
  withr::local_seed(3)
  values <- rnorm(400) + 0.02 * noise_matrix(400, 2)
  networks <- fit_class_networks(values + (1:400 > 200), halves(400), adaptive = FALSE)
  reasons <- reasons_for(networks, rbind(c(m1 = 2.9, m2 = 3), c(3, -2)))
  expect_identical(reasons, c(NA, far_reasons[["wiring"]]))
})

test_that("normalisation hides neither logged counts nor a failed run, and depth is no fault", {
  withr::local_seed(4)
  means <- exp(rnorm(200, 5))
  draw <- function(n, depth = 1) {
    counts <- matrix(rnbinom(n * 200, mu = outer(rep(depth, n), means), size = 20), n)
    `colnames<-`(counts, paste0("g", 1:200))
  }
  networks <- suppressMessages(regulanet(draw(40), halves(40), folds = 0))$networks
  expect_true(all(is.na(reasons_for(networks, rbind(draw(20, 0.5), draw(20, 5))))))
  one <- draw(1)[1, ]
  references <- step_references(networks$preparation)
  expect_length(networks$preparation$normalise$references, 5L)
  expect_true(is.na(reasons_for(networks, replace(one, references[1:3], NA))))
  expect_match(reasons_for(networks, replace(one, references, NA)), "too few reference")
  expect_match(reasons_for(networks, replace(one, networks$markers[[1]], -1)), "code")
  expect_false(anyNA(reasons_for(networks, rbind(log2(one + 1), 0 * one))))
})

test_that("a shifted cohort is withheld, but not one class or one patient's replicates", {
  withr::local_seed(5)
  fit <- regulanet(draw_levels(80), halves(80), folds = 0)
  for (ill in c(TRUE, FALSE)) expect_false(anyNA(predict(fit, draw_levels(300, ill = ill))))
  expect_false(anyNA(predict(fit, draw_levels(2)[rep(1, 20), ] + 1 + 0.05 * noise_matrix(20, 6))))
  shifted <- draw_levels(60) + rep(c(1.2, -1.2), each = 60)
  expect_false(anyNA(predict(fit, shifted[1:2, ])))
  expect_warning(called <- predict(fit, shifted), "align_panel")
  expect_true(all(is.na(called)))
  expect_warning(measured <- validate_panel(fit, shifted, halves(60)), "align_panel")
  expect_identical(measured$balanced_accuracy, NA_real_)
  expect_equal(measured$auc, validate_panel(fit, shifted, halves(60), abstain = FALSE)$auc)
  expect_snapshot(measured)
})

test_that("a validation lists the samples that it leaves out", {
  withr::local_seed(6)
  networks <- fit_class_networks(draw_levels(60), halves(60))
  new <- replace(draw_levels(40), 3, -999)
  expect_warning(measured <- validate_panel(networks, new, halves(40)), "s3")
  expect_identical(measured$withheld$sample, "s3")
  expect_identical(which(is.na(measured$predictions$predicted)), 3L)
  expect_equal(measured$measures, validate_panel(networks, new[-3, ], halves(40)[-3])$measures)
})

test_that("a fold withholds a faulty sample as predict() does, and counts it as wrong", {
  withr::local_seed(6)
  values <- draw_levels(60)
  values[1:30, 1:4] <- values[1:30, 1:4] + 3
  values[3, ] <- 1000 * values[3, ]
  fit <- suppressMessages(regulanet(values, halves(60), size = 3, repeats = 1))
  performance <- fit$performance
  expect_identical(performance$n_withheld, 1L)
  expect_identical(with(performance$predictions, sample[is.na(predicted)]), "s3")
  expect_equal(performance$sensitivity, c(healthy = 29 / 30, ill = 1))
  expect_equal(performance$balanced_accuracy, 59 / 60)
  expect_output(print(fit), "1 of 60 held-out calls were withheld")
})

test_that("the nearest mix is the least of those that add up to one, under the ridge", {
  withr::local_seed(7)
  for (round in 1:10) {
    gram <- crossprod(matrix(rnorm(12), 4))
    mix <- function(two) c(two, 1 - sum(two))
    distance <- function(shares) sum(shares * gram %*% shares)
    cost <- function(two) distance(mix(two)) + severity_ridge * sum(mix(two)^2)
    best <- mix(optim(c(0, 0), cost, method = "BFGS", control = list(reltol = 1e-14))$par)
    expect_equal(
      nearest_mix(gram), list(shares = best, distance = distance(best)), tolerance = 1e-4
    )
  }
  # A cohort half as far again as the ill class is a severe one, and no shift.
  severe <- nearest_mix(tcrossprod(c(0, 20) - 30))
  expect_equal(severe$shares, c(-0.5, 1.5), tolerance = 0.02)
  expect_lt(severe$distance, 0.1)
})

test_that("an unmeasured marker is integrated out of each Gaussian", {
  withr::local_seed(8)
  networks <- fit_class_networks(draw_levels(60) + rnorm(60), halves(60))
  new <- draw_levels(8)
  gaussian <- gaussian_networks(networks$panels[[1]], networks)
  v <- gaussian$activate(new)[, -c(1, 5)]
  expected <- sapply(1:2, function(class) {
    covariance <- solve(gaussian$precision[[class]])[-c(1, 5), -c(1, 5)]
    (mahalanobis(v, gaussian$mean[-c(1, 5), class], covariance) + log(det(covariance))) / 2
  })
  energies <- predict(networks, new[, -c(1, 5)], "energy", unmeasured = c("m1", "m5"))
  expect_equal(energies, expected, ignore_attr = TRUE)
  gappy <- new
  gappy[2, c(1, 5)] <- NA
  expect_equal(predict(networks, gappy, "energy")[2, ], energies[2, ])
  explained <- explain_prediction(networks, new, unmeasured = c("m1", "m5"))
  expect_identical(unique(explained$contribution[explained$marker == "m5"]), 0)
  expect_equal(explained$constant, rep(explained$constant[[1]], 48))
  expect_refusal(predict(networks, new, unmeasured = "m9"), "does not use")
  expect_refusal(predict(networks, new, unmeasured = colnames(new)), "every marker")
})

test_that("a whole cohort without a marker is asked about, and one sample is read as low", {
  withr::local_seed(9)
  values <- draw_levels(100)
  values[values < 7] <- NA
  networks <- suppressMessages(fit_class_networks(values, halves(100)))
  expect_true("m1" %in% filled_low(networks$preparation))
  new <- draw_levels(200, ill = FALSE)
  new[, "m1"] <- NA
  expect_error(predict(networks, new), "m1.*not assayed", class = "regulanet_error_question")
  risk <- predict(networks, new, "prob", unmeasured = "m1")[, "ill"]
  expect_lt(mean(risk > 0.5), 0.2)
  as_low <- predict(networks, new, "prob", unmeasured = FALSE)[, "ill"]
  expect_gt(mean(as_low), 2 * mean(risk))
  expect_equal(predict(networks, new[7, ], "prob")[[1, "ill"]], as_low[[7]])
  published <- suppressMessages(fit_class_networks(values, halves(100), "linear"))
  expect_refusal(predict(published, new, unmeasured = "m1"), "needs every marker")
})

test_that("new data are read from the assay of the fit", {
  skip_if_not_installed("SummarizedExperiment")
  withr::local_seed(10)
  values <- draw_levels(40)
  experiment <- SummarizedExperiment::SummarizedExperiment(list(raw = 2^t(values), log = t(values)))
  networks <- fit_class_networks(experiment, halves(40), assay = "log")
  expect_identical(predict(networks, experiment, "prob"), predict(networks, values, "prob"))
})

test_that("a fit on ranks withholds a shifted cohort only if the calls all go one way", {
  withr::local_seed(11)
  draw <- function(shift) {
    values <- noise_matrix(80, 60) + outer(halves(80) == "ill", c(2, 2, rep(0, 58)))
    values + rep(c(shift, rep(0, 56)), each = 80)
  }
  fit <- suppressMessages(regulanet(
    draw(rep(0, 4)), halves(80), "all", paste0("m", 1:4), normalise = "ranks", folds = 0
  ))
  expect_gt(mean(predict(fit, draw(c(0, 0, 1.5, -1.5))) == halves(80)), 0.75)
  expect_warning(predict(fit, draw(c(3, 3, 1.5, -1.5))), "align_panel")
})

test_that("centred values in a larger unit are withheld, though each is plausible", {
  withr::local_seed(12)
  draw <- function(n) noise_matrix(n, 6) + (halves(n) == "ill") - 0.5
  networks <- fit_class_networks(draw(60), halves(60))
  new <- draw(200)
  expect_true(all(is.na(reasons_for(networks, new))))
  expect_identical(reasons_for(networks, new[1, ] / 1000), far_reasons[["contrast"]])
  expect_false(anyNA(reasons_for(networks, new / 10)))
  expect_false(anyNA(predict(align_panel(networks, new / 1000), new / 1000)))
})

test_that("counts and their logs are not taken for each other", {
  withr::local_seed(13)
  draw <- function(n) {
    means <- outer(stats::runif(n, 0.5, 2), rep(c(4, 8, 16, 200), 75))
    means[halves(n) == "ill", 1:3] <- 3 * means[halves(n) == "ill", 1:3]
    matrix(stats::rpois(length(means), means), n, dimnames = list(NULL, paste0("m", 1:300)))
  }
  train <- function(x) suppressMessages(regulanet(x, halves(60), size = 3, folds = 0))$networks
  counts <- draw(60)
  new <- draw(4)
  on_counts <- train(counts)
  expect_identical(reasons_for(on_counts, log2(new + 1)), rep(far_reasons[["logs"]], 4))
  expect_true(all(is.na(reasons_for(on_counts, 2.5 * new))))
  on_logs <- train(log2(counts + 1))
  expect_false(anyNA(reasons_for(on_logs, 1000 * log2(new + 1))))
  expect_true(all(is.na(reasons_for(on_logs, log2(new + 1)))))
})

test_that("among signed markers, one that was positive by chance has no floor", {
  withr::local_seed(14)
  values <- noise_matrix(40, 6)
  values[, 1] <- sample(seq(0.02, 2, length.out = 40))
  networks <- fit_class_networks(values, halves(40))
  expect_identical(reasons_for(networks, replace(values[1, ], 1, -0.7)), NA_character_)
})
