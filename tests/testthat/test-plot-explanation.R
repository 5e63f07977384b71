test_that("the steps run from the constant to the sample's log odds, largest first", {
  samples <- plot_examples$samples$x[c(1L, 60L), ]
  rownames(samples) <- c("first", "last")
  explained <- explain_prediction(plot_examples$fit, samples)
  own <- explained[explained$sample == "last", ]
  data <- drawn(explained, sample = "last")$data
  largest_first <- own$contribution[order(-abs(own$contribution))]
  expect_equal(data$contribution, c(own$constant[[1L]], largest_first, own$log_odds[[1L]]))
  expect_equal(data$end[[nrow(data) - 1L]], own$log_odds[[1L]])
  expect_identical(autoplot(explained, sample = 2)$data, data)
  expect_identical(autoplot(own)$data, data)

  short <- autoplot(own, top = 1)$data
  expect_match(short$step[[3L]], "other markers")
  expect_equal(short$end[[3L]], own$log_odds[[1L]])
  expect_error(autoplot(explained), "\"first\", \"last\"", class = "regulanet_error")
  expect_error(autoplot(explained, sample = "x"), "sample", class = "regulanet_error")
  expect_error(autoplot(own[1:3]), "columns", class = "regulanet_error")
})

test_that("an unmeasured marker is called missing, and a clinical category is not", {
  samples <- plot_examples$samples
  patients <- data.frame(samples$x, class = samples$y, sex = rep(c("f", "m", "m"), 20L))
  patients$sex[1:10] <- "f"
  fit <- regulanet(patients, "class", size = "all", clinical = "sex", folds = 0, threads = 1)
  plot <- autoplot(explain_prediction(fit, patients[1L, -4L], unmeasured = "D"))
  expect_identical(setdiff(c("sex", "D (missing)"), plot$data$step), character())
  expect_match(caption_of(plot), "no value: 1 marker")
})
