screen_all <- function(data, top, threads = 1, ...) {
  columns <- seq_len(ncol(data$values))
  screen_rewiring(data$values, data$y, seq_along(data$y), columns, top, threads, ...)
}

test_that("column ranks are whole and keep ties", {
  withr::local_seed(1)
  for (n in c(2, 33, 1025)) {
    values <- cbind(rnorm(n), round(rnorm(n)), 3)
    rows <- sample.int(n)
    expected <- matrix(as.integer(apply(values[rows, 3:1, drop = FALSE], 2, rank)), n)
    expect_identical(.Call(ffi_column_ranks, values, rows, 3:1, engine()), expected)
  }
})

test_that("every pair's statistic, p and q equal the literal formula", {
  withr::local_seed(2)
  shapes <- list(list(c(5, 22), 2), list(c(16, 17), 33), list(c(9, 6, 30, 12), 97))
  for (shape in shapes) {
    data <- rewired_data(shape[[1]], shape[[2]], rbind(rep_len(c(0.99, -0.9), length(shape[[1]]))))
    tied <- seq_len(shape[[2]]) %% 3 == 0
    data$values[, tied] <- pmax(round(data$values[, tied]), 0)
    expected <- oracle_rewiring(data$values, data$y)
    found <- screen_all(data, Inf)
    at <- match(paste(found$first, found$second), paste(expected$first, expected$second))
    p_value <- pchisq(expected$statistic^2, length(shape[[1]]) - 1, lower.tail = FALSE)
    expect_lt(max(abs(found$statistic - expected$statistic[at])), 1e-4)
    expect_lt(max(0, expected$statistic[-at]), 1e-4)
    expect_equal(found$p_value, p_value[at], tolerance = 1e-4)
    expect_equal(found$q_value, p.adjust(p_value, "BH")[at], tolerance = 1e-4)
    expect_false(is.unsorted(-found$statistic))
    expect_identical(screen_all(data, 4)[1:5], lapply(found[1:5], head, 4))
  }
})

test_that("only the given rows and columns count", {
  withr::local_seed(3)
  data <- rewired_data(c(20, 20), 30)
  rows <- sample(40, 30)
  columns <- sample(30, 12)
  found <- screen_rewiring(data$values, data$y, rows, columns, 5, 1)
  expected <- screen_all(list(values = data$values[rows, columns], y = data$y[rows]), 5)
  expected[1:2] <- list(columns[expected$first], columns[expected$second])
  expect_identical(found, expected)
})

test_that("planted pairs come first and are significant", {
  withr::local_seed(4)
  found <- screen_all(rewired_data(c(26, 26), 500, rbind(c(0.9, -0.9), c(-0.9, 0.9))), 3)
  expect_setequal(paste(found$first, found$second)[1:2], c("1 2", "3 4"))
  expect_lt(found$q_value[[2]], 1e-4)
  expect_gt(found$q_value[[3]], 0.05)
})

test_that("the class that stands out is named by its code", {
  withr::local_seed(5)
  four <- rewired_data(c(40, 2, 40, 40), 10, rbind(c(0.9, 0, 0, 0.9)))
  expect_identical(screen_all(four, 1)$class, 3L)
  expect_identical(screen_all(rewired_data(c(40, 40), 10, rbind(c(0, -0.9))), 1)$class, 2L)
})

test_that("p-values hold far in the tail on noise", {
  withr::local_seed(6)
  for (sizes in list(c(26, 26), c(11, 27), c(15, 20, 25))) {
    found <- screen_all(rewired_data(sizes, 1500), 500)
    ratio <- sum(found$p_value < 1e-4) / (1e-4 * choose(1500, 2))
    expect_gt(ratio, 0.3)
    expect_lt(ratio, 1.5)
  }
})

test_that("ties, constants, copies and shifts give no false pair", {
  withr::local_seed(7)
  data <- rewired_data(c(12, 40), 300, rbind(c(0.95, 0.95), c(0.95, 0.95)))
  data$values[data$y == "a", 1] <- 0
  data$values[data$y == "a", 3] <- exp(10 + 3 * data$values[data$y == "a", 3])
  data$values[, 5] <- 1
  data$values[, 6] <- data$values[, 7]
  data$values[, 100:300] <- data$values[, 100:300] > 1.6
  found <- screen_all(data, Inf)
  expect_false(anyNA(unlist(found)))
  expect_gt(found$q_value[[1]], 0.05)
  expect_false(any(c(found$first, found$second) %in% c(1, 5)))
})

test_that("nothing is returned where nothing can be compared", {
  withr::local_seed(8)
  constant <- list(values = matrix(1, 20, 4), y = gl(2, 10))
  for (data in list(rewired_data(c(4, 30), 10), rewired_data(c(9, 9), 1), constant)) {
    expect_identical(unname(lengths(screen_all(data, 3))), integer(6))
  }
  small <- rewired_data(c(4, 30), 10)
  expect_error(
    rewiring_partners(small$values, small$y, NULL, run_inside(1)), "4 and 30",
    class = "regulanet_error"
  )
})

test_that("replicates count once", {
  withr::local_seed(9)
  data <- rewired_data(c(10, 12), 40)
  data$values[, 1] <- 0.1
  subject <- rep(1:22, rep_len(1:3, 22))
  copies <- list(values = data$values[subject, ], y = data$y[subject])
  expect_identical(screen_all(copies, 5, subject = factor(subject)), screen_all(data, 5))
  expect_equal(
    unname(average_replicates(cbind(c(1, 2, 4, 9)), c(1, 2, 1, 1), c(7, 7, 7, 8))$values),
    cbind(c(2.5, 2, 9))
  )
})

test_that("each marker gets its best partner", {
  withr::local_seed(10)
  data <- rewired_data(c(20, 25, 15), 70, rbind(c(0.9, -0.9, 0.9)))
  data$values[, 70] <- 2
  data$values[, 50] <- data$values[, 2]
  pairs <- screen_all(data, Inf)
  best <- vapply(1:69, function(one) match(TRUE, one == pairs$first | one == pairs$second), 1L)
  found <- rewiring_partners(data$values, data$y, NULL, run_inside(1))
  expect_identical(found$partner, c(pairs$first[best] + pairs$second[best] - 1:69, NA))
  expect_identical(found$class, c(pairs$class[best], NA))
  expect_identical(found$statistic, c(pairs$statistic[best], 0))
  ratio <- found$q_value / c(pairs$q_value[best], 1)
  expect_gte(min(ratio), 1 - 1e-12)
  expect_lt(median(ratio), 1.1)
})

test_that("ranges of markers add up to the whole scan", {
  withr::local_seed(11)
  data <- rewired_data(c(10, 11), 150)
  ranked <- rank_in_classes(data$values, data$y, 1)
  scan_in <- function(ranges) {
    scan <- rewiring_scan(ranked)
    scan$shards <- ranges
    list(
      most_rewired_pairs(scan, 50, 0, run_inside(1)),
      scan_pairs("", scan, scan$data, rewired_partners_shard, run_inside(1), merge_partners),
      rewiring_histograms(scan, cbind(ranked$labels, rev(ranked$labels)), "", run_inside(1))
    )
  }
  in_three <- scan_in(list(c(1L, 5L), c(6L, 70L), c(71L, 150L)))
  whole <- scan_in(list(c(1L, 150L)))
  expect_identical(in_three[1:2], whole[1:2])
  expect_identical(in_three[[3]]$counts, whole[[3]]$counts)
  expect_equal(in_three[[3]]$evidence, whole[[3]]$evidence, tolerance = 1e-5)
})

test_that("the screen is the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    data <- rewired_data(c(21, 30, 9), 400)
    data$values[, 1:50] <- round(data$values[, 1:50])
    list(
      screen_all(data, 200, threads),
      rewiring_partners(data$values, data$y, NULL, run_inside(threads))
    )
  })
})

test_that("a bound on the q-value leaves the pairs that pass it as they were", {
  withr::local_seed(12)
  n_passed <- 0
  for (sizes in list(c(30, 30), c(12, 70), c(20, 25, 30), c(8, 9, 60, 10))) {
    for (rho in c(0.6, 0.75, 0.99)) {
      planted <- rbind(rep_len(c(rho, -rho), length(sizes)), rep_len(c(rho, 0), length(sizes)))
      data <- rewired_data(sizes, 200, planted)
      data$values <- data$values[, sample(200)]
      data$values[, 1:60] <- round(data$values[, 1:60])
      passing <- function(pairs) take_pairs(pairs, which(pairs$q_value <= 0.05))
      every <- screen_all(data, Inf)
      expect_identical(screen_all(data, 40)$statistic, every$statistic[1:40])
      expected <- passing(screen_all(data, 3))
      expect_identical(passing(screen_all(data, 3, fdr = 0.05)), expected)
      n_passed <- n_passed + length(expected$first)
    }
  }
  expect_gt(n_passed, 10)
})
