# Columns of each kind that a kernel treats differently, with gaps in about half of them.
awkward_columns <- function(n) {
  kinds <- list(
    function() rnorm(n), function() round(rnorm(n)), function() rep(7, n),
    function() rcauchy(n), function() round(rcauchy(n)), function() exp(3 * rnorm(n)),
    function() -exp(3 * rnorm(n)), function() c(1e9, rnorm(n))[seq_len(n)],
    function() c(5, double(n))[seq_len(n)], function() as.double(sample(11L, n, TRUE)),
    function() rep(NA_real_, n)
  )
  complete <- matrix(unlist(lapply(rep(kinds, 4L), function(kind) kind())), n)
  cbind(complete, replace(complete, runif(length(complete)) < 0.2, c(NA, NaN)[[n %% 2L + 1L]]))
}

test_that("fences lie six widths beyond the middle 80% of the chosen rows", {
  withr::local_seed(1)
  n_fenced <- 0L
  for (n in c(1:3, 7:12, 20:22, 101L)) {
    x <- awkward_columns(n + 2L)
    rows <- sample(n + 2L, n)
    columns <- sample(ncol(x))
    expected <- sapply(columns, function(j) oracle_fences(x[rows, j]))
    found <- .Call(ffi_column_fences, x, rows, columns)
    expect_equal(found, list(low = expected[1L, ], high = expected[2L, ]))
    expect_equal(
      within_fences(x, rows), matrix(apply(x[rows, , drop = FALSE], 2L, oracle_fenced), n)
    )
    n_fenced <- n_fenced + sum(is.finite(found$low))
  }
  expect_gt(n_fenced, 100L)
})

test_that("a column has fences only if it has eight values and one of them passes", {
  fences <- function(x) unname(unlist(.Call(ffi_column_fences, cbind(x), seq_along(x), 1L)))
  expect_identical(fences(c(1:7, 37.5)), c(-28, 7))
  expect_identical(fences(c(-28.5, 2:8)), c(2, 37))
  expect_identical(fences(c(1:18, 500, 600)), c(-87, 18))
  expect_identical(fences(c(1:27, 500, 600, 700)), c(-134, 165))
  expect_identical(fences(c(1:7, 37)), c(-Inf, Inf))
  expect_identical(fences(c(1:6, NA, 1e6)), c(-Inf, Inf))
  expect_identical(fences(c(double(9), 1e6)), c(-Inf, Inf))
})

test_that("gaps are filled with the least-squares fit of the observed values", {
  withr::local_seed(2)
  for (n in c(12L, 25L, 60L)) for (n_terms in 1:3) {
    x <- matrix(round(rnorm((n + 3L) * 8L, 5), 1), n + 3L)
    rows <- sample(n + 3L, n)
    for (j in 2:8) x[sample(rows, sample(n %/% 5L, 1L)), j] <- NA
    columns <- sample(8L)
    design <- cbind(1, rep_len(0:1, n), rnorm(n))[, seq_len(n_terms), drop = FALSE]
    chosen <- x[rows, columns]
    expected <- apply(chosen, 2L, function(column) {
      seen <- !is.na(column)
      ifelse(seen, column, design %*% qr.solve(design[seen, , drop = FALSE], column[seen]))
    })
    filled <- .Call(ffi_fill_by_fit, x, rows, columns, qr.Q(qr(design)))
    expect_lt(max(abs(filled - expected)), 1e-3)
    expect_identical(filled[!is.na(chosen)], chosen[!is.na(chosen)])
  }
})

test_that("a gap that the fit says nothing about takes the column's mean", {
  fill <- function(x, design) {
    drop(.Call(ffi_fill_by_fit, cbind(x), seq_along(x), 1L, qr.Q(qr(design))))
  }
  groups <- cbind(1, c(0, 0, 1, 1))
  expect_identical(fill(c(3, NA, 3, 3), groups), rep(3, 4))
  expect_identical(fill(c(NA, NA, 2, NA), groups), rep(2, 4))
  expect_equal(fill(c(1, 4, NA, NA), groups), c(1, 4, 2.5, 2.5))
  expect_identical(fill(4, cbind(1)), 4)
})

test_that("the nearest points are those of the sorted distances, the earlier on a tie", {
  withr::local_seed(3)
  for (n in c(2L, 3L, 30L)) for (n_dimensions in c(1L, 3L, 4L, 9L)) for (digits in c(0L, 12L)) {
    points <- matrix(round(rnorm(n_dimensions * n), digits), n_dimensions)
    probes <- sample(n, n, TRUE)
    for (k in unique(c(1L, n %/% 2L, n - 1L))) {
      squares <- sapply(probes, function(p) replace(colSums((points - points[, p])^2), p, Inf))
      found <- .Call(ffi_nearest_points, points, probes, k, engine())
      expect_identical(found$point, c(apply(squares, 2L, order)[seq_len(k), ]))
      expect_equal(found$distance, apply(squares, 2L, sort)[seq_len(k), , drop = FALSE])
    }
  }
})

test_that("a point with a gap is nobody's neighbour", {
  found <- .Call(ffi_nearest_points, rbind(c(0, NA, 3)), 1:3, 1L, engine())
  expect_identical(found, list(point = 3:1, distance = rbind(c(9, Inf, 9))))
})

test_that("the nearest points are the same on every engine, and lie among the points", {
  points <- withr::with_seed(4, matrix(rnorm(37 * 200), 37))
  nearest <- function(probes, k, threads = 1) {
    .Call(ffi_nearest_points, points, probes, k, engine(threads))
  }
  expect_same_on_every_engine(function(threads) nearest(1:200, 5L, threads))
  expect_length(nearest(1:3, 0L)$point, 0L)
  expect_length(nearest(integer(), 2L)$point, 0L)
  expect_error(nearest(1L, 200L), "less than the number of points")
  expect_error(nearest(201L, 1L), "probes")
})

test_that("a column's shape is its distinct values up to eleven, its wholeness and its range", {
  withr::local_seed(5)
  for (n in c(1:3, 10:12, 60L)) {
    x <- cbind(awkward_columns(n), seq_len(n), c(seq_len(n - 1L), 0.5), 1e15, Inf)
    each <- function(f) unname(apply(x, 2L, function(column) f(column[!is.na(column)])))
    expect_identical(.Call(ffi_column_shapes, x), list(
      n_distinct = each(function(seen) min(length(unique(seen)), 11L)),
      whole = each(function(seen) as.integer(all(seen == round(seen) & abs(seen) < 1e15))),
      least = each(function(seen) min(seen, Inf)), most = each(function(seen) max(seen, -Inf)),
      n_least = each(function(seen) sum(seen == min(seen, Inf)))
    ))
  }
})
