flowers <- function(species = iris$Species) {
  values <- as.matrix(iris[1:4])
  rownames(values) <- paste0("s", 1:150)
  new_expression_data(values, list(species = species), list(feature = colnames(values)))
}

test_that("the components are prcomp()'s, coloured by the first grouping", {
  plot <- drawn(flowers())
  expected <- stats::prcomp(iris[1:4], scale. = TRUE)$x
  expect_equal(abs(cbind(plot$data$first, plot$data$second)), abs(unname(expected[, 1:2])))
  expect_identical(plot$data$class, iris$Species)
  expect_match(plot$labels$x, "73.0%")
})

test_that("samples without a label or a value are handled", {
  data <- flowers(replace(iris$Species, 1L, NA))
  data$values[2L, ] <- NA
  expect_identical(as.character(drawn(data)$data$class[[1L]]), "(no label)")
  spread <- drawn(data[1:4, ], "samples")$data
  expect_identical(spread$sample, c("s1", "s3", "s4"))
  expect_equal(spread$median[[1L]], stats::median(data$values[1L, ]))
})

test_that("features are chosen by name or by spread, and bad requests are refused", {
  expect_identical(levels(drawn(flowers(), "markers")$data$marker)[[1L]], "Petal.Length")
  data <- autoplot(flowers(), "markers", markers = "Sepal.Width", y = rep(1:2, 75L))$data
  expect_identical(data$level, iris$Sepal.Width)
  expect_identical(levels(data$class), c("1", "2"))
  expect_error(autoplot(flowers(), y = 1:150), "at most 12", class = "regulanet_error")
  expect_error(autoplot(flowers(), y = "kind"), "species", class = "regulanet_error")
  expect_error(autoplot(flowers()[, 1L]), "2 features", class = "regulanet_error")
})

test_that("counts are drawn without their depth, unless asked for as they are", {
  depth <- rep(c(1, 10), each = 10L)
  counts <- with_seed(1L, matrix(
    stats::rpois(20L * 300L, outer(depth, exp(stats::runif(300L, 0, 7)))), 20L,
    dimnames = list(1:20, paste0("g", 1:300))
  ))
  x <- new_expression_data(counts + 0, data.frame(depth = factor(depth)), NULL)
  largest <- colnames(counts)[[which.max(colSums(counts))]]
  plot <- drawn(x, "markers", markers = largest)
  expect_lt(abs(diff(tapply(plot$data$level, depth, mean))), 0.1)
  expect_match(caption_of(plot), "size factor")
  as_given <- autoplot(x, "markers", markers = largest, normalise = "none")
  expect_equal(as_given$data$level, unname(counts[, largest]))
})

test_that("a plot names the column that it chose to group by", {
  data <- expression_data(iris[1:4], iris["Species"])
  for (type in c("pca", "samples", "markers", "heatmap")) {
    expect_match(caption_of(autoplot(data, type)), "Grouped by: ?\"Species\"")
    expect_no_match(caption_of(autoplot(data, type, y = "Species")), "Grouped")
  }
})

test_that("a volcano has a panel for each group, and names a marker only where it passes", {
  screen <- data.frame(
    type = rep(c("B", "T"), each = 2L), marker = c("a", "b"), direction = "up", effect = 1:4,
    p_value = c(0.001, 0.5, 0.6, 0.002), q_value = c(0.004, 0.6, 0.6, 0.004)
  )
  plot <- autoplot(structure(screen, class = c("marker_screen", "data.frame"), by = "type"))
  named <- geom_data(plot, "GeomTextRepel")
  expect_identical(paste(named$PANEL, named$label), c("1 a", "2 b"))
  expect_match(plot$labels$subtitle, "2 of 4 tests")
})
