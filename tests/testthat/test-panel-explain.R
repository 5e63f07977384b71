test_that("contributions are Shapley values, and add up to the log odds", {
  withr::local_seed(1)
  draw <- function(n) simulate_classes(c(a = n, b = n), 3, n_shifted = 1, n_rewired = 1)
  networks <- fit_class_networks(draw(40), "class", prior = c(0.7, 0.3))
  new <- draw(3)
  explained <- explain_prediction(networks, new)
  totals <- rowsum(explained$contribution, explained$sample, reorder = FALSE)
  risk <- unname(predict(networks, new, "prob")[, 2])
  expect_equal(c(totals) + explained$constant[[1]], qlogis(risk))

  gaussian <- gaussian_networks(networks$panels[[1]], networks)
  v <- gaussian$activate(new$values)[1, ]
  log_odds <- function(read) {
    at <- replace(rowMeans(gaussian$mean), read, v[read])
    energy <- function(g) mahalanobis(at, gaussian$mean[, g], gaussian$precision[[g]], TRUE) / 2
    energy(1) - energy(2)
  }
  orders <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  gains <- sapply(orders, function(order) {
    diff(sapply(0:3, function(k) log_odds(order[seq_len(k)])))[order(order)]
  })
  expect_equal(explained$contribution[1:3], rowMeans(gains))
})

test_that("an ensemble of three classes is explained against the runner-up", {
  withr::local_seed(2)
  fit <- regulanet(iris, "Species", size = 2, ensemble = 3, folds = 0)
  new <- iris[c(1, 60, 70, 120, 130), ]
  explained <- explain_prediction(fit, new)
  first <- explained[!duplicated(explained$sample), ]
  expect_identical(first$class, as.character(predict(fit, new)))
  sorted <- apply(predict(fit, new, "prob"), 1, sort, decreasing = TRUE)
  expect_equal(first$log_odds, unname(log(sorted[1, ] / sorted[2, ])))
  expect_equal(first$constant[[2]], first$constant[[3]])
  expect_equal(first$constant[[2]], -first$constant[[4]])
  published <- fit_class_networks(iris, "Species", "linear")
  expect_refusal(explain_prediction(published, new), "no log odds")
})

test_that("clinical columns have rows of their own, also for no samples", {
  withr::local_seed(3)
  patients <- simulate_classes(n_markers = 4)
  frame <- data.frame(patients$values, class = patients$samples$class, sex = c("f", "m"))
  frame$age <- rnorm(60, 55 + 5 * as.integer(frame$class), 5)
  fit <- regulanet(frame, "class", size = 2, clinical = c("age", "sex"), folds = 0)
  explained <- explain_prediction(fit, frame)
  expect_setequal(explained$marker, c(fit$panel, "age", "sex"))
  expect_equal(explained$constant, rep(explained$constant[[1]], 240))
  expect_identical(nrow(explain_prediction(fit, frame[0, ])), 0L)
})
