screen_quietly <- function(...) suppressMessages(screen_markers(..., normalise = "none"))

expect_as_limma <- function(found, x, design) {
  expected <- limma::eBayes(limma::lmFit(t(x), design))
  expected <- limma::topTable(expected, ncol(design), Inf, confint = TRUE)[found$marker, ]
  testthat::expect_equal(
    as.list(found[c("effect", "lower", "upper")]), as.list(expected[1:3]),
    ignore_attr = TRUE, tolerance = 1e-6
  )
}

test_that("effects and intervals are limma's, also with gaps, covariates, pairs or three classes", {
  skip_if_not_installed("limma")
  withr::local_seed(1)
  x <- noise_matrix(24, 80) * rep(exp(rnorm(80) / 2), each = 24)
  y <- gl(2, 12, labels = c("ill", "control"))
  ill <- y == "ill"
  x[ill, 1:5] <- x[ill, 1:5] + 2
  found <- screen_quietly(x, y)
  expect_as_limma(found, x, cbind(1, ill))
  expect_identical(found$direction, ifelse(found$effect > 0, "up", "down"))
  expect_as_limma(screen_quietly(x, y, "wilcoxon", positive = "control"), x, cbind(1, !ill))
  gappy <- replace(x, sample(length(x), 100), NA)
  found <- screen_quietly(gappy, y)
  expect_as_limma(found, gappy, cbind(1, ill))
  expect_equal(found$n, unname(colSums(!is.na(gappy))[found$marker]))
  age <- rnorm(24) + ill
  expect_as_limma(screen_quietly(x, y, adjust = data.frame(age)), x, cbind(1, age, ill))
  patient <- factor(c(1:12, 12:1))
  expect_as_limma(screen_quietly(x, y, subject = patient), x, model.matrix(~ patient + ill))
  three <- gl(3, 8)
  found <- screen_quietly(x, three)
  expect_identical(found$positive, found$class)
  expect_as_limma(found[found$class == "2", ], x, cbind(1, three == "2"))
  alike <- noise_matrix(24, 80)
  alike <- t(t(alike) / apply(alike, 2, sd))
  expect_as_limma(screen_quietly(alike, y), alike, cbind(1, ill))
})

test_that("the effect of counts is in log2, whatever the depth", {
  withr::local_seed(2)
  ill <- rep(c(FALSE, TRUE), each = 20)
  means <- outer(exp(rnorm(40) / 2), rep(500, 400)) * 4^outer(ill, 1:400 == 1)
  found <- suppressMessages(screen_markers(matrix(rnbinom(16000, mu = means, size = 100), 40), ill))
  expect_equal(found$effect[[1]], 2, tolerance = 0.05)
  expect_identical(autoplot(found)$labels$x, "Mean in TRUE less FALSE (log2)")
})

test_that("a protein that is seen only in cases is up, in the screen and in the panel", {
  withr::local_seed(3)
  y <- gl(3, 15, labels = c("a", "b", "c"))
  x <- noise_matrix(45, 10) + 20
  x[y != "b", 1] <- NA
  for (rows in list(1:30, 1:45)) {
    found <- screen_quietly(x[rows, ], droplevels(y[rows]), positive = "b")
    expect_identical(
      as.list(found[found$marker == "m1", c("positive", "direction", "effect", "n")]),
      list(positive = "b", direction = "up", effect = NA_real_, n = 15L)
    )
    fit <- quiet_fit(x[rows, ], droplevels(y[rows]), size = 1, folds = 0)
    expect_identical(unlist(marker_table(fit)[1:3], use.names = FALSE), c("m1", "b", "up"))
  }
})

test_that("a panel's table shows no difference that goes against the direction", {
  withr::local_seed(3)
  y <- gl(2, 15, labels = c("a", "b"))
  x <- noise_matrix(30, 4) + 20
  x[1:15, 1] <- c(25, 26, 27, rep(NA, 12))
  networks <- suppressMessages(fit_class_networks(x, y, positive = "b"))
  expect_identical(
    as.list(marker_table(networks)[1, c("direction", "difference", "fold_change")]),
    list(direction = "up", difference = NA_real_, fold_change = NA_real_)
  )
})

test_that("p-values beyond all permutations keep their order, and are no smaller than Wilcoxon's", {
  withr::local_seed(4)
  x <- noise_matrix(80, 200)
  x[41:80, 1:30] <- x[41:80, 1:30] + rep(seq(1.2, 2.5, length.out = 30), each = 40)
  found <- screen_quietly(x, gl(2, 40))
  beyond <- found[found$p_value < 1e-4, ]
  expect_gt(nrow(beyond), 25)
  expect_identical(rank(beyond$p_value), rank(-abs(beyond$statistic)))
  exact <- vapply(beyond$marker, function(j) wilcox.test(x[1:40, j], x[41:80, j])$p.value, 0)
  expect_true(all(beyond$p_value >= exact))
})

test_that("a volcano plot has every effect, and names the best", {
  withr::local_seed(5)
  found <- screen_quietly(simulate_classes(n_shifted = 6, shift = 2), "class")
  plot <- drawn(found, top = 4)
  expect_setequal(geom_data(plot, "GeomPoint")$x, found$effect)
  expect_setequal(geom_data(plot, "GeomTextRepel")$label, found$marker[1:4])
  expect_identical(geom_data(autoplot(found, markers = "M50"), "GeomTextRepel")$label, "M50")
  expect_s3_class(drawn(screen_quietly(simulate_classes(c(9, 9, 9), shift = 0), "class")), "ggplot")
  expect_s3_class(drawn(screen_quietly(simulate_outcome("number"), "score")), "ggplot")
  expect_refusal(autoplot(found[1:3]), "columns")
  expect_refusal(autoplot(screen_quietly(simulate_classes(), "class", "rewiring")), "tests pairs")
})
