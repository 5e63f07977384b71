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
    found <- .Call(ffi_column_fences, x, rows, columns, engine())
    expect_equal(found, list(low = expected[1L, ], high = expected[2L, ]))
    expect_equal(
      within_fences(x, rows), matrix(apply(x[rows, , drop = FALSE], 2L, oracle_fenced), n)
    )
    n_fenced <- n_fenced + sum(is.finite(found$low))
  }
  expect_gt(n_fenced, 100L)
})

test_that("a column has fences only if it has eight values and one of them passes", {
  fences <- function(x) {
    unname(unlist(.Call(ffi_column_fences, cbind(x), seq_along(x), 1L, engine())))
  }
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
    filled <- .Call(ffi_fill_by_fit, x, rows, columns, qr.Q(qr(design)), engine())
    expect_lt(max(abs(filled - expected)), 1e-3)
    expect_identical(filled[!is.na(chosen)], chosen[!is.na(chosen)])
  }
})

test_that("a gap that the fit says nothing about takes the column's mean", {
  fill <- function(x, design) {
    drop(.Call(ffi_fill_by_fit, cbind(x), seq_along(x), 1L, qr.Q(qr(design)), engine()))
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
    expected <- list(
      n_distinct = each(function(seen) min(length(unique(seen)), 11L)),
      whole = each(function(seen) as.integer(all(seen == round(seen) & abs(seen) < 1e15))),
      least = each(function(seen) min(seen, Inf)), most = each(function(seen) max(seen, -Inf)),
      n_least = each(function(seen) sum(seen == min(seen, Inf))), n_missing = n - each(length)
    )
    expect_identical(column_shapes(x), expected)
    expect_same_on_every_engine(function(threads) column_shapes(x))
    rows <- sample(n, ceiling(n / 2))
    shapes <- column_shapes(x[rows, 3:1, drop = FALSE])
    expect_identical(column_limits(x, rows, 3:1), list(low = shapes$least, high = shapes$most))
  }
})

test_that("a gap is found wherever it lies", {
  x <- matrix(c(Inf, -Inf, seq_len(9001)), 3)
  expect_false(any_gaps(x))
  for (at in c(1:9, 4095:4098, 8995:9003)) {
    expect_true(any_gaps(replace(x, at, if (at %% 2L == 0L) NA else NaN)))
  }
  expect_true(any_gaps(matrix(c(1L, NA))))
})

test_that("a design's basis is orthonormal, and spans what qr() finds", {
  withr::local_seed(6)
  for (n in c(3L, 17L, 200L)) {
    age <- rnorm(n, 2000, 1)
    design <- cbind(class_indicators(gl(3, 1, n)), age, 2 * age + 1, 0, age + 1e-3 * rnorm(n))
    basis <- design_basis(design, n)
    expected <- qr(cbind(1, design))
    expect_equal(crossprod(basis), diag(expected$rank), tolerance = 1e-12)
    expect_equal(tcrossprod(basis), qr.fitted(expected, diag(n)), tolerance = 1e-6)
    expect_same_on_every_engine(function(threads) design_basis(design, n))
  }
})

test_that("short and tall columns get rank()'s ranks and ties, however their values are spread", {
  withr::local_seed(7)
  largest <- .Machine$double.xmax
  for (n in c(13L, 150L, 1024L, 1025L, 5003L)) {
    x <- cbind(
      rnorm(n), rpois(n, 1), exp(rnorm(n, sd = 60)), 1 + sample(n) * .Machine$double.eps, 7,
      sample(c(-0, 0, 5e-324, -5e-324), n, TRUE), c(largest, -largest, rnorm(n - 2L)),
      c(1e39, -Inf, 2e39, rnorm(n - 3L)), c(1e300, round(rnorm(n - 1L), 2)), rev(seq_len(n))
    )
    node <- rnorm(n)
    rank_all <- function(threads) {
      list(
        ranks = .Call(ffi_column_ranks, x, seq_len(n), 1:10, engine(threads)),
        screen = screen_by_rank(x, seq_len(n), rep_len(1:2, n), 2L, threads),
        best = .Call(ffi_pool_for_nodes, x, seq_len(n), node - mean(node), 9L, engine(threads))
      )
    }
    found <- rank_all(1L)
    ranks <- apply(x, 2L, rank)
    expect_equal(found$ranks, floor(ranks))
    expect_equal(found$screen$ties, apply(ranks, 2L, function(r) sum(table(r)^3 - table(r))))
    expect_identical(c(found$best), c(1:4, 6:10)[order(-abs(cor(ranks[, -5L], node)))])
    expect_same_on_every_engine(rank_all)
  }
})

test_that("subjects are dealt to folds as the plain rule deals them", {
  deal <- function(y, subject, folds) {
    has_class <- unclass(table(match(subject, unique(subject)), y)) > 0
    sizes <- colSums(has_class)
    fold_of <- integer(nrow(has_class))
    shuffled <- sample.int(nrow(has_class))
    for (s in shuffled[order(-drop(has_class %*% (1 / sizes))[shuffled])]) {
      crowding <- vapply(seq_len(folds), function(fold) {
        sum(has_class[s, ] * colSums(has_class[fold_of == fold, , drop = FALSE]) / sizes^2)
      }, 0)
      fold_of[s] <- order(crowding > min(crowding) * (1 + 1e-9), tabulate(fold_of, folds))[[1L]]
    }
    fold_of[match(subject, unique(subject))]
  }
  withr::local_seed(8)
  for (folds in c(2L, 5L, 9L)) {
    y <- factor(sample(4, 90, TRUE, prob = 1:4))
    subject <- factor(sample(50, 90, TRUE))
    expect_identical(seeded(assign_folds(y, subject, folds)), seeded(deal(y, subject, folds)))
  }
})

test_that("each row's absent markers are solved for as solve() would", {
  withr::local_seed(8)
  for (p in c(1L, 5L, 40L)) {
    precision <- crossprod(matrix(rnorm(2L * p * p), ncol = p))
    absent <- matrix(runif(12L * p) < 0.4, 12L)[c(1:12, 12L, 1L), , drop = FALSE]
    absent[2:3, ] <- c(TRUE, FALSE)
    values <- matrix(rnorm(length(absent)), nrow(absent))
    found <- solve_gap_systems(precision, absent, values)
    for (i in seq_len(nrow(absent))) {
      out <- absent[i, ]
      block <- precision[out, out, drop = FALSE]
      solved <- if (any(out)) solve(block, values[i, out]) else double()
      expect_equal(found$solved[i, ], replace(double(p), out, solved))
      expect_equal(found$half_log_det[[i]], log(det(block)) / 2)
    }
    expect_same_on_every_engine(function(threads) solve_gap_systems(precision, absent, values))
  }
})

test_that("a gap that reaches the moments harms no other marker", {
  x <- cbind(c(NA, 1:29), sin(1:30))
  moments <- .Call(ffi_standardise_markers, x, 1:30, 1:2, engine())
  expect_equal(mean(moments$standard[, 2L]^2), 1)
})
