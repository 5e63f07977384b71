test_that("marker levels are the training samples', by class", {
  samples <- plot_examples$samples
  plot <- autoplot(plot_examples$fit, "markers", markers = "C")
  expect_identical(geom_data(plot, "GeomPoint")$y, samples$x[, "C"])
  medians <- tapply(samples$x[, "C"], samples$y, stats::median)
  expect_equal(geom_data(plot, "GeomBoxplot")$middle, as.vector(medians))
  expect_error(autoplot(plot_examples$fit, markers = "Z"), "Z", class = "regulanet_error")
})

test_that("levels are adjusted, and missing ones are left out", {
  samples <- plot_examples$samples
  batch <- rep(0:1, 30L)
  x <- replace(samples$x + 100 * batch, 1L, NA)
  fit <- suppressMessages(regulanet(
    x, samples$y,
    size = "all", folds = 0, adjust = data.frame(batch), threads = 1
  ))
  plot <- autoplot(fit, "markers", markers = "A")
  expect_identical(nrow(plot$data), 59L)
  expect_lt(stats::sd(plot$data$level), 2)
  expect_match(caption_of(plot), "adjusted for batch.*filled 1 missing value")
  expect_match(drawn(fit)$caption, "filled 1 missing value")
  expect_match(caption_of(autoplot(fit, "energy")), "filled 1 missing value")
})

test_that("adjusted levels are the ones that the model saw", {
  samples <- rewired_samples(paste0("m", 1:40))
  batch <- factor(rep(c(1, 2, 1, 2), c(24L, 6L, 6L, 24L)))
  fit <- suppressMessages(with_seed(1L, regulanet(
    samples$x + 2 * (batch == 2), samples$y,
    size = 3, candidates = 6, folds = 0, adjust = data.frame(batch), threads = 1
  )))
  seen <- apply_steps(fit$networks$preparation, fit$study$values, fit$study$covariates)
  expect_equal(autoplot(fit, "markers")$data$level, c(seen[, fit$panel]))
  other <- setdiff(colnames(samples$x), fit$panel)[[1L]]
  both <- autoplot(fit, "markers", markers = c(other, fit$panel[[1L]]))$data
  expect_equal(both$level[61:120], unname(seen[, fit$panel[[1L]]]))
})

test_that("an aligned fit draws its training samples as before, and its report says so", {
  fit <- plot_examples$fit
  aligned <- suppressMessages(align_panel(fit, plot_examples$samples$x + 5))
  for (type in c("markers", "energy")) {
    expect_identical(autoplot(aligned, type)$data, autoplot(fit, type)$data)
  }
  expect_match(sentences(panel_methods(aligned, aligned$networks, FALSE)), "then aligned")
})

test_that("many markers are drawn as standardised quartiles", {
  samples <- rewired_samples(letters[1:13])
  data <- drawn(regulanet(samples$x, samples$y, "all", folds = 0, threads = 1), "markers")$data
  row <- data[data$marker == "c" & data$class == "ill", c("lower", "median", "upper")]
  expected <- stats::quantile(scale(samples$x[, "c"])[31:60], 1:3 / 4, names = FALSE)
  expect_equal(unlist(row, use.names = FALSE), expected)
})

test_that("the pair is the rewired one, with each class's line and correlation", {
  plot <- drawn(plot_examples$fit, "pair")
  expect_setequal(c(plot$labels$x, plot$labels$y), c("A", "B"))
  ill <- plot$data[plot$data$class == "ill", ]
  expect_equal(ill$fitted, unname(stats::fitted(stats::lm(second ~ first, ill))))
  correlation <- stats::cor(ill$first, ill$second, method = "spearman")
  expect_identical(levels(ill$panel)[[2L]], sprintf("ill\nr = %.2f", correlation))
  expect_match(caption_of(plot), "This pair differs")
  expect_match(caption_of(autoplot(plot_examples$fit, "pair", markers = c("A", "D"))), "did not")
})

test_that("energies are predict()'s, and with three classes own against best other", {
  samples <- plot_examples$samples
  points <- geom_data(drawn(plot_examples$fit, "energy"), "GeomPoint")
  expect_equal(cbind(points$x, points$y), unname(predict(plot_examples$fit, samples$x, "energy")))

  fit <- regulanet(iris, "Species", size = "all", method = "linear", folds = 0, threads = 1)
  data <- drawn(fit, "energy")$data
  expect_identical(data$first < data$second, unname(predict(fit, iris) == iris$Species))
})

test_that("a type that the fit cannot give says why", {
  samples <- plot_examples$samples
  fit <- regulanet(samples$x[, 3:4], samples$y, size = "all", folds = 0, threads = 1)
  reasons <- c(
    pair = "no rewired pair", roc = "no nested", confusion = "no nested", frequency = "no nested",
    size = "no search"
  )
  for (type in names(reasons)) {
    expect_error(autoplot(fit, type), reasons[[type]], class = "regulanet_error")
  }
  expect_error(autoplot(fit, "pair", markers = "C"), "two different", class = "regulanet_error")
})
