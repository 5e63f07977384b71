# Four of six markers rise by 1.5 in the ill. `elsewhere()` gives each its own unit and offset.
draw_site <- function(healthy, ill, move = identity) {
  y <- factor(rep(c("healthy", "ill"), c(healthy, ill)), c("healthy", "ill"))
  list(x = move(noise_matrix(length(y), 6) + 8 + 1.5 * outer(y == "ill", 1:6 <= 4)), y = y)
}
elsewhere <- function(x) t(t(x) * c(2, 0.5, 1, 3, 1.5, 1) + c(-3, 4, 2, 0, -6, 1))

trained <- function(...) with(draw_site(60, 60), fit_class_networks(x, y, adaptive = TRUE, ...))

accuracy_at <- function(fit, move) {
  new <- draw_site(300, 300, move)
  mean((predict(fit, new$x) == new$y) %in% TRUE)
}

test_that("a shifted site is classified as well as home, whatever its prevalence", {
  withr::local_seed(1)
  networks <- trained()
  home <- accuracy_at(networks, identity)
  for (n_ill in c(20, 100, 170)) {
    aligned <- expect_silent(align_panel(networks, draw_site(200 - n_ill, n_ill, elsewhere)$x))
    expect_lt(abs(aligned$preparation$align$shares[["ill"]] - n_ill / 200), 0.08)
    expect_gt(accuracy_at(aligned, elsewhere), home - 0.04)
  }
})

test_that("a few controls are enough, alone or among unlabelled samples", {
  withr::local_seed(2)
  accuracy <- replicate(5, {
    networks <- trained()
    site <- draw_site(50, 6, elsewhere)
    alone <- align_panel(networks, site$x[1:12, ], site$y[1:12])
    among <- align_panel(networks, site$x, replace(site$y, -(1:8), NA))
    c(accuracy_at(alone, elsewhere), accuracy_at(among, elsewhere))
  })
  expect_gt(min(rowMeans(accuracy)), 0.87)
})

test_that("one class from the training site is not taken for a mix", {
  withr::local_seed(3)
  aligned <- align_panel(trained(), draw_site(80, 0)$x)
  expect_lt(aligned$preparation$align$shares[["ill"]], 0.1)
  expect_gt(accuracy_at(aligned, identity), 0.88)
})

test_that("unlogged values are logged, and three classes are served", {
  withr::local_seed(4)
  raw <- function(x) 100 * 2^x
  expect_gt(accuracy_at(align_panel(trained(), draw_site(60, 40, raw)$x), raw), 0.88)
  networks <- fit_class_networks(iris[c(TRUE, FALSE), ], "Species")
  flowers <- iris[c(seq(2, 20, 2), seq(52, 150, 2)), ]
  flowers[1:4] <- flowers[1:4] / 2.54 + 1
  expect_gt(mean(predict(align_panel(networks, flowers), flowers) == flowers$Species), 0.88)
})

test_that("an aligned fit serves single samples, keeps its cut-off, and travels in a file", {
  withr::local_seed(5)
  fit <- with(draw_site(60, 60), regulanet(x, y, size = 4, repeats = 1))
  fit <- set_threshold(fit, specificity = 0.95)
  site <- draw_site(70, 30, elsewhere)
  aligned <- align_panel(fit, site$x)
  risk <- predict(aligned, site$x, "prob")
  expect_equal(predict(aligned, site$x[3, ], "prob")[1, ], risk[3, ])
  expect_gt(mean(predict(aligned, draw_site(500, 0, elsewhere)$x) == "healthy"), 0.92)
  path <- withr::local_tempfile(fileext = ".json")
  write_panel(aligned, path)
  expect_identical(predict(read_panel(path), site$x, "prob"), risk)
  expect_identical(align_panel(aligned, site$x), aligned)
  write_panel(fit, path)
  expect_identical(predict(align_panel(read_panel(path), site$x), site$x, "prob"), risk)
  expect_identical(unaligned(aligned), fit)
  expect_identical(augment(aligned), augment(fit))
  expect_warning(predict(aligned, draw_site(10, 10)$x), class = "regulanet_warning_withheld")
  expect_snapshot(aligned$networks)
})

test_that("new batches of an adjusted fit are each aligned", {
  withr::local_seed(6)
  batch <- function(name, offset, n = 30) {
    site <- draw_site(n, n)
    age <- rnorm(2 * n, 60, 10)
    data.frame(site$x + offset + age / 10, class = site$y, batch = name, age = age)
  }
  study <- rbind(batch("A", 0), batch("B", 2))
  fit <- fit_class_networks(study, "class", adjust = c("batch", "age"))
  expect_refusal(predict(fit, batch("C", -3)), "align_panel")
  right <- function(fit, new) mean(predict(fit, new) == new$class)
  one <- align_panel(fit, batch("C", -3))
  new <- batch("C", -3, 100)
  expect_gt(right(one, new), 0.87)
  expect_identical(predict(one, new[names(new) != "batch"]), predict(one, new))
  expect_refusal(predict(one, batch("D", 5)), "aligned to batch \"C\"")
  mixed <- rbind(batch("A", 0), batch("C", -3), batch("D", 5))
  expect_message(two <- align_panel(fit, mixed), "Left out")
  expect_gt(right(two, rbind(new, batch("D", 5, 100))), 0.87)
})

test_that("a fit on counts moves to a platform that gives logs", {
  withr::local_seed(7)
  usual <- rnorm(200, 6)
  logs <- function(y) {
    t(t(noise_matrix(length(y), 200) / 4 + 0.5 * outer(y == "2", 1:200 <= 4)) + usual)
  }
  y <- gl(2, 40)
  counts <- logs(y)
  counts[] <- rpois(length(counts), exp(counts) * runif(80, 0.5, 2))
  fit <- suppressMessages(regulanet(counts, y, folds = 0))
  probes <- rnorm(200)
  arrays <- function() t(t(logs(y) + rnorm(80)) + probes)
  expect_warning(predict(fit, arrays()[1, ]), "align_panel")
  expect_gt(mean(predict(align_panel(fit, arrays()), arrays()) == y), 0.88)
})

test_that("a marker that the site lacks is left out from then on", {
  withr::local_seed(8)
  networks <- trained()
  site <- draw_site(50, 50, elsewhere)
  expect_message(aligned <- align_panel(networks, site$x[, -1], unmeasured = "m1"), "m1")
  expect_gt(mean(predict(aligned, site$x[, -1]) == site$y), 0.82)
  expect_identical(predict(aligned, site$x, "prob"), predict(aligned, site$x[, -1], "prob"))
})

test_that("too few samples, and markers that relate differently, are told", {
  withr::local_seed(9)
  networks <- trained()
  site <- draw_site(60, 60, elsewhere)
  flipped <- site$x * rep(c(-1, 1), c(120, 600))
  expect_snapshot(error = TRUE, align_panel(networks, site$x[1:3, ]))
  expect_snapshot({
    few <- align_panel(networks, site$x[56:65, ])
    align_panel(networks, flipped)
  })
  expect_warning(align_panel(networks, site$x, rev(site$y)), class = "regulanet_warning_relations")
  expect_refusal(align_panel(networks, site$x, rep("sick", 120)), "does not know")
  expect_refusal(align_panel(networks, site$x[rep(1, 30), ] + 99), "vary")
})

test_that("the likelihood of a mix is that of a Gaussian mixture", {
  withr::local_seed(10)
  levels <- trained()$training$levels
  site <- draw_site(15, 15)
  y <- replace(site$y, 4:28, NA)
  view <- discriminant_view(site$x, levels)
  shares <- c(0.7, 0.3)
  own <- c(0.8, 0.2)
  moments <- mix_moments(levels, shares, 0.6)
  means <- c(t(t(moments$offsets) / moments$sd) %*% view$directions)
  density <- outer(c(view$scores), means, dnorm, sqrt(1 - sum(shares * means^2)))
  each <- ifelse(is.na(y), density %*% own, density[cbind(1:30, y)])
  expect_equal(mix_likelihood(view, y, moments, shares, own), sum(log(each * sqrt(2 * pi))))
})

test_that("alignment pools chance differences of covariance once, and keeps real wiring", {
  withr::local_seed(21)
  y <- gl(2, 60)
  apart <- function(networks) {
    precision <- gaussian_networks(networks$panels[[1]], networks)$precision
    sum(abs(precision[[1]] - precision[[2]]))
  }
  by_level <- noise_matrix(120, 3) + 2 * (y == 2)
  networks <- fit_class_networks(by_level, y, adaptive = TRUE)
  expect_lt(apart(align_panel(networks, by_level + 3)), apart(networks) / 10)

  wired <- noise_matrix(120, 2)
  wired[, 2] <- ifelse(y == 1, 0.9, -0.9) * wired[, 1] + 0.4 * wired[, 2]
  networks <- fit_class_networks(wired, y, adaptive = TRUE)
  aligned <- align_panel(networks, wired + 3)
  expect_gt(mean(predict(aligned, wired + 3) == y), mean(predict(networks, wired) == y) - 0.03)
  expect_identical(align_panel(aligned, wired - 1)$panels, aligned$panels)
})
