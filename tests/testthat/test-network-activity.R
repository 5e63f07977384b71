activity_of <- function(...) suppressMessages(regulator_activity(...))

random_regulons <- function(n_regulators, n_genes, size) {
  n <- n_regulators * size
  data.frame(
    tf = rep(paste0("TF", seq_len(n_regulators)), each = size),
    target = paste0("g", replicate(n_regulators, sample(n_genes, size))),
    mor = sample(c(1, 1, -1), n, TRUE), likelihood = stats::runif(n, 0.5, 1)
  )
}

gene_matrix <- function(values, n) {
  matrix(values, n, dimnames = list(NULL, paste0("g", seq_len(length(values) / n))))
}

oracle_activity <- function(edges, x, by_depth) {
  spread <- apply(x, 2, function(g) sqrt(mean((g - mean(g, na.rm = TRUE))^2, na.rm = TRUE)))
  depth <- rowSums(x != 0, na.rm = TRUE)
  x <- x[, spread > 0]
  edges <- edges[edges$target %in% colnames(x), ]
  level <- colMeans(x, na.rm = TRUE)
  scores <- scale(x, level, spread[spread > 0]^(if (by_depth) 0.5 else 1))
  slope <- colSums(scores * depth - scores * mean(depth), na.rm = TRUE)
  response <- stats::lowess(rank(level), slope, f = 0.5, iter = 0)$y[rank(level)]
  edges$weight <- edges$mor * edges$likelihood / sqrt(c(table(edges$target)[edges$target]))
  sapply(split(edges, edges$tf), function(own) {
    weight <- replace(0 * level, own$target, own$weight)
    apply(scores, 1, function(z) {
      fit <- if (by_depth) stats::lm(z ~ weight + response) else stats::lm(z ~ weight)
      stats::coef(summary(fit))["weight", "t value"]
    })
  })
}

test_that("activities are the t statistics of lm(), with gaps, zeros and sparse input", {
  withr::local_seed(1)
  edges <- random_regulons(4, 60, 12)
  x <- gene_matrix(stats::rnorm(540, rep(1:60 / 20, each = 9), rep(1:3, each = 9)), 9)
  x[, edges$target[[1]]] <- 2.1
  zeros <- pmax(x, 0)
  for (gaps in list(NULL, sample(540, 40))) {
    for (values in list(x, zeros)) {
      values[gaps] <- NA
      expected <- oracle_activity(edges, values, by_depth = any(values == 0, na.rm = TRUE))
      for (form in list(values, Matrix::Matrix(values, sparse = TRUE))) {
        expect_equal(activity_of(edges, form)$values, expected, ignore_attr = TRUE)
      }
    }
  }
})

test_that("a regulator with no measured target has no activity", {
  withr::local_seed(2)
  x <- gene_matrix(stats::rnorm(400), 10)
  x[1, 1:3] <- NA
  edges <- data.frame(tf = rep(c("A", "B"), each = 3), target = paste0("g", 1:6))
  expect_identical(which(is.na(activity_of(edges, x)$values)), 1L)
})

test_that("planted activities are found, and depth is not activity", {
  withr::local_seed(3)
  level <- exp(seq(-3, 2, length.out = 600))
  edges <- data.frame(tf = rep(paste0("TF", 1:20), each = 30), target = paste0("g", 1:600))
  y <- gl(2, 100)
  planted <- stats::rnorm(200)
  means <- outer(c(1, 2.5)[y], level)
  means[, 451:480] <- means[, 451:480] * exp(0.5 * planted)
  counts <- gene_matrix(stats::rpois(length(means), means), 200)
  activity <- activity_of(edges, counts)
  expect_gt(stats::cor(activity$values[, "TF16"], planted), 0.85)
  gaps <- apply(activity$values, 2, function(one) diff(tapply(one, y, mean)) / stats::sd(one))
  expect_lt(max(abs(gaps)), 0.5)
  expect_equal(activity_of(edges, Matrix::Matrix(counts, sparse = TRUE))$values, activity$values)
  expect_null(as_study(activity[, 1:20], normalise = "auto")$normalisation)

  alone <- activity_of(edges, counts[7, 600:1, drop = FALSE], reference = activity)
  expect_equal(alone$values[1, ], activity$values[7, ])
  fewer <- counts[, -1]
  expect_error(activity_of(edges, fewer, reference = activity), "g1", class = "regulanet_error")
})

test_that("fold changes give decoupleR's univariate linear model", {
  withr::local_seed(4)
  edges <- data.frame(source = "A", target = paste0("g", 1:5), mor = c(1, 1, -1, 1, -1))
  change <- gene_matrix(stats::rnorm(50), 1)
  r <- stats::cor(change[1, ], c(edges$mor, numeric(45)))
  expect_equal(c(activity_of(edges, change, reference = FALSE)$values), r * sqrt(48 / (1 - r^2)))
  expect_snapshot(activity_of(edges, change), error = TRUE)
})

test_that("a network's regulons are scored, and sample columns and genes' names are used", {
  withr::local_seed(5)
  x <- gene_matrix(stats::rnorm(4000), 100)
  x[, 2:9] <- x[, 2:9] + x[, 1] %o% rep(c(1, -1), 4)
  net <- suppressMessages(infer_network(x, regulators = c("g1", "g20")))
  activity <- activity_of(net, data.frame(ward = gl(2, 50), x))
  expect_gt(stats::cor(activity$values[, "g1"], x[, 1]), 0.85)
  expect_identical(activity$samples$ward, gl(2, 50))
  probes <- `dimnames<-`(x, list(1:100, paste0("probe", 1:40)))
  probes <- new_expression_data(probes, list(n = 1:100), list(symbol = colnames(x)))
  expect_equal(activity_of(regulons(net), probes)$values, activity$values)
})

test_that("what is left out is named, and edges that cannot be used are refused", {
  x <- withr::with_seed(6, gene_matrix(stats::rnorm(100), 5))
  edges <- data.frame(tf = c("A", "A", "A", "A", "B", "B"), target = paste0("g", c(1:3, 3:4, 99)))
  expect_snapshot(regulator_activity(edges, x)$features)
  expect_snapshot(regulator_activity(edges, t(x)), error = TRUE)
  refused <- function(call, cause) expect_error(call, cause, class = "regulanet_error")
  refused(activity_of(edges, x, min_targets = 4), "the most is 3")
  refused(activity_of(edges[0, ], x), "no edge")
  refused(activity_of(x, edges), "gene network")
  refused(activity_of(edges, x, reference = x), "reference")
})

test_that("activities are the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    x <- gene_matrix(stats::rnorm(6000), 20)
    activity_of(random_regulons(70, 300, 10), x, threads = threads)
  })
})

test_that("a module's score is the signed mean of its measured genes, also for one new sample", {
  withr::local_seed(7)
  x <- gene_matrix(stats::rnorm(20 * 12, 8), 20)
  x[sample(240, 15)] <- NA
  x[2, 1:6] <- NA
  modules <- data.frame(gene = colnames(x), module = rep(2:1, each = 6), sign = c(1, -1, 1))
  spread <- apply(x, 2, function(g) sqrt(mean((g - mean(g, na.rm = TRUE))^2, na.rm = TRUE)))
  for (table in list(modules, modules[1:2])) {
    z <- scale(x, scale = spread * (table$sign %||% 1))
    expected <- cbind(rowMeans(z[, 1:6], na.rm = TRUE), rowMeans(z[, 7:12], na.rm = TRUE))
    scores <- activity_of(table, x)
    expect_equal(scores$values, replace(expected, is.nan(expected), NA), ignore_attr = TRUE)
    expect_identical(colnames(scores), c("module_2", "module_1"))
    one <- activity_of(table, x[5, 12:1, drop = FALSE], reference = scores)
    expect_equal(one$values[1, ], scores$values[5, ])
  }
  expect_error(activity_of(transform(modules, sign = 0), x), "1 or -1", class = "regulanet_error")
})

test_that("modules follow their own programme, and neither each other nor depth", {
  withr::local_seed(8)
  programmes <- matrix(stats::rnorm(600), 200)
  x <- gene_matrix(stats::rnorm(200 * 60), 200) + programmes[, rep(1:3, each = 20)]
  modules <- gene_modules(infer_network(x))
  found <- stats::cor(activity_of(modules, x)$values, programmes)
  expect_gt(min(apply(abs(found), 2, max)), 0.95)
  expect_lt(sort(abs(found), decreasing = TRUE)[[4]], 0.2)

  y <- gl(2, 100)
  means <- outer(c(1, 2.5)[y], exp(stats::runif(600, -3, 2)))
  counts <- gene_matrix(stats::rpois(length(means), means), 200)
  modules <- data.frame(gene = paste0("g", 1:300), module = rep(1:3, 100))
  scores <- activity_of(modules, counts)$values
  gaps <- apply(scores, 2, function(one) diff(tapply(one, y, mean)) / stats::sd(one))
  expect_lt(max(abs(gaps)), 0.4)
  expect_equal(activity_of(modules, Matrix::Matrix(counts, sparse = TRUE))$values, scores)
})
