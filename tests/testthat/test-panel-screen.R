tied_markers <- function(n, p = 19) {
  x <- matrix(stats::rnorm(n * p), n, dimnames = list(NULL, paste0("m", seq_len(p))))
  x[, 1:9] <- round(x[, 1:9])
  x
}

literal_rpm <- function(marker, in_class) {
  mean(sign(outer(marker[in_class], marker[!in_class], "-")))
}

test_that("the rpm statistic is P(up) - P(down), at any number of samples", {
  withr::local_seed(1)
  for (n in c(6, 7, 8, 9, 17, 33, 130)) {
    x <- tied_markers(n)
    y <- rep(c("a", "b"), length.out = n)
    screen <- suppressMessages(screen_markers(x, y))
    expected <- mapply(
      function(m, class) literal_rpm(x[, m], y == class), screen$marker, screen$class
    )
    expect_equal(screen$statistic, unname(expected))
    expect_false(is.unsorted(-screen$statistic))
  }
})

test_that("rpm p-values are the share of permuted statistics as large, over all markers", {
  withr::local_seed(2)
  x <- tied_markers(15)
  y <- factor(rep(c("a", "b"), c(6, 9)))
  screen <- withr::with_seed(3, screen_markers(x, y, permutations = 20))
  shuffles <- withr::with_seed(3, shuffle_labels(y, NULL, 20))
  null <- abs(apply(shuffles, 2, function(labels) apply(x, 2, literal_rpm, labels == 1)))
  expected <- vapply(
    screen$statistic, function(t) (sum(null >= t - 1e-9) + 1) / (length(null) + 1), 0
  )
  expect_equal(screen$p_value, expected)
  expect_equal(screen$q_value, p.adjust(expected, "BH"))
})

test_that("classes take turns to name their best remaining marker", {
  withr::local_seed(3)
  x <- tied_markers(24)
  y <- rep(c("a", "b", "c"), 8)
  left <- colnames(x)
  named <- character()
  for (class in rep_len(c("a", "b", "c"), ncol(x))) {
    named <- c(
      named, left[which.max(abs(apply(x[, left, drop = FALSE], 2, literal_rpm, y == class)))]
    )
    left <- setdiff(left, named)
  }
  screen <- screen_markers(x, y)
  expect_identical(screen$marker, named)
  expect_identical(screen$class, rep_len(c("a", "b", "c"), ncol(x)))
})

test_that("replicates of a subject do not make noise significant", {
  withr::local_seed(4)
  patients <- simulate_classes(c(6, 6), 300, n_shifted = 0, replicates = 8)
  for (method in c("rpm", "wilcoxon")) {
    screen <- screen_markers(patients, "class", method, subject = "subject")
    expect_lt(mean(screen$p_value < 0.05), 0.1)
  }
  screen <- suppressMessages(screen_markers(patients, "class", subject = FALSE))
  expect_gt(mean(screen$p_value < 0.05), 0.3)
})

test_that("the Wilcoxon screen equals wilcox.test(), exact or not, paired or not", {
  withr::local_seed(5)
  for (n in c(10, 34, 120)) {
    x <- tied_markers(n)
    y <- rep(c("a", "b"), n / 2)
    for (paired in c(FALSE, TRUE)) {
      subject <- if (paired) rep(seq_len(n / 2), each = 2)
      shuffled <- sample(n)
      screen <- suppressMessages(
        screen_markers(x[shuffled, ], y[shuffled], "wilcoxon", subject = subject[shuffled])
      )
      tests <- Map(function(m, class) {
        suppressWarnings(wilcox.test(x[y == class, m], x[y != class, m], paired = paired))
      }, screen$marker, screen$class)
      expect_equal(screen$statistic, unname(vapply(tests, `[[`, 0, "statistic")))
      expect_equal(screen$p_value, unname(vapply(tests, `[[`, 0, "p.value")))
      expect_false(is.unsorted(screen$p_value))
    }
  }
})

test_that("a partly paired design is named", {
  x <- withr::with_seed(6, tied_markers(10))
  expect_error(
    suppressMessages(
      screen_markers(x, rep(1:2, 5), "wilcoxon", subject = c(1, 1, 2, 2, 3, 3, 4, 4, 5, 6))
    ),
    "one class only: \"5\" and \"6\"",
    class = "regulanet_error"
  )
})

test_that("a constant marker comes last, with no NaN", {
  x <- cbind(flat = 1, withr::with_seed(7, tied_markers(12))[, 10:12])
  for (method in c("rpm", "wilcoxon", "rewiring")) {
    screen <- suppressMessages(screen_markers(x, rep(1:2, 6), method))
    expect_identical(screen$p_value[screen$marker == "flat"], 1)
  }
})

test_that("gene sets cut the screen, and a list keeps the shared genes", {
  patients <- withr::with_seed(8, simulate_classes())
  expect_message(
    screen <- screen_markers(patients, "class", gene_set = c("M1", "M50", "other")),
    "2 of the 3 names"
  )
  expect_identical(screen$marker, c("M1", "M50"))
  shared <- list(c("M1", "M2", "M3"), c("M3", "M4"))
  expect_identical(
    suppressMessages(screen_markers(patients, "class", gene_set = shared))$marker, "M3"
  )
  expect_error(screen_markers(patients, "class", gene_set = "other"), class = "regulanet_error")
})

test_that("the rewiring screen names partners", {
  patients <- withr::with_seed(9, simulate_classes(n_shifted = 0, n_rewired = 1))
  screen <- screen_markers(patients, "class", "rewiring")
  expect_identical(screen$marker[1:2], c("M1", "M2"))
  expect_identical(screen$partner[1:2], c("M2", "M1"))
  expect_lt(screen$q_value[[1]], 1e-6)
})

test_that("screens are the same on every engine", {
  x <- withr::with_seed(10, tied_markers(21, 70))
  expect_same_on_every_engine(function(threads) {
    suppressMessages(screen_markers(x, rep(1:3, 7), threads = threads))
  })
})
