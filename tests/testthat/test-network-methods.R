expect_literal <- function(x, regulators = seq_len(ncol(x)), method = "sparse") {
  net <- quiet_network(
    x, method,
    regulators = colnames(x)[regulators], normalise = "none", subject = FALSE
  )
  literal <- get(paste0("oracle_", method))(x, regulators)
  cells <- edge_cells(net$edges, x)
  testthat::expect_equal(nrow(cells), length(regulators) * (ncol(x) - 1))
  testthat::expect_lt(max(abs(net$edges$score - literal$score[cells])), 1e-4)
  is_direct <- literal$is_supported[cells] & net$edges$stronger & net$edges$q_value <= 0.05
  testthat::expect_identical(net$direct, frame_rows(net$edges, is_direct))
  invisible(net)
}

test_that("the sparse method equals its literal form, for tall and wide data", {
  set.seed(1)
  for (shape in list(c(4, 2), c(5, 9), c(300, 7), c(11, 14), c(40, 8))) {
    expect_literal(simulate_network(shape[[1]], shape[[2]])$values)
  }
})

test_that("it does with regulators, ties, and more than one panel or tile of genes", {
  set.seed(2)
  expect_literal(simulate_network(70, 150)$values, regulators = c(3, 77, 140, 150))
  expect_literal(round(simulate_network(80, 67)$values), regulators = c(66, 1, 20))
  expect_literal(simulate_network(20, 6)$values, regulators = 4)
})

test_that("the modular method equals its literal form, where genes differ in abundance", {
  set.seed(3)
  x <- module_genes(60, 4, 35) + rep(runif(140, 5, 12), each = 60)
  expect_gt(nrow(expect_literal(x, c(1:4, 139), "modular")$direct), 50)
  precise <- module_genes(90, 4, 20, noise = 0.4) * rep(c(1, -1), 90 * c(70, 10))
  expect_true(any(expect_literal(precise, c(1:4, 79), "modular")$direct$weight < 0))
})

test_that("the choice follows the kind of data, and not the number of samples", {
  set.seed(4)
  kinds <- list(
    modular = module_genes(1000, 5, 40), sparse = simulate_network(1000, 300)$values,
    sparse = module_genes(1000, 50, 3), sparse = random_genes(1000, 100)
  )
  for (k in seq_along(kinds)) {
    for (n in c(40, 200, 1000)) {
      net <- quiet_network(kinds[[k]][seq_len(n), ], max_edges = 1, normalise = "none")
      expect_identical(net$method, names(kinds)[[k]])
      # Each gene has 39 others in its module, at a correlation of a half.
      if (k == 1) expect_equal(net$details$connectivity, 39 / 4, tolerance = 0.25)
    }
  }
})

test_that("declaring a time course does not change the choice", {
  set.seed(7)
  walks <- apply(random_genes(60, 80), 2L, cumsum)
  plain <- quiet_network(walks, max_edges = 1)
  timed <- quiet_network(walks, time = 1:60, max_edges = 1)
  expect_gt(plain$details$connectivity, 4)
  expect_identical(timed$method, "sparse")
  expect_identical(timed$details[names(plain$details)], plain$details)
})

test_that("the network says which method it took, and that method can be asked for", {
  set.seed(5)
  x <- module_genes(50, 3, 30)
  net <- quiet_network(x)
  expect_output(print(net), "modular method was chosen, as genes move with many others")
  expect_identical(quiet_network(x, "regression"), net)
  expect_identical(quiet_network(x, "modular")$edges, net$edges)
  expect_output(print(quiet_network(x, "sparse")), "Method: sparse[^\n]*\nOf ")
  expect_identical(quiet_network(x, bootstrap = 2)$edges[1:8], net$edges)
  counts <- random_genes(100, 40, function(n) rpois(n, 0.3))
  expect_output(print(quiet_network(counts)), "as most values are zeros")
})

test_that("the conditions of a comparison share one method", {
  set.seed(6)
  x <- rbind(module_genes(50, 3, 30), random_genes(50, 90))
  compared <- suppressMessages(compare_networks(x, gl(2, 50), permutations = 20))
  expect_identical(unname(sapply(compared$networks, `[[`, "method")), c("modular", "modular"))
})

test_that("the linear algebra is right across many blocks", {
  set.seed(3)
  x <- unname(random_genes(270, 301))
  expect_equal(gram(x, TRUE, 2), tcrossprod(x))
  expect_equal(gram(x, FALSE, 2), crossprod(x))
  expect_equal(cross_product(x[, 1:19], x, 2), crossprod(x[, 1:19], x))
  expected <- backsolve(chol(tcrossprod(x) + diag(3, 270)), x, transpose = TRUE)
  expect_equal(half_solve(tcrossprod(x), 3, x, 2), expected)
})

test_that("a short table is the start of the full one", {
  set.seed(4)
  x <- simulate_network(30, 140)$values
  columns <- c("regulator", "target", "weight", "score", "p_value", "stronger")
  for (rule in Map(c, rep(c("modular", "sparse"), 3), rep(direction_rules, each = 2))) {
    full <- infer_network(x, rule[[1]], rule[[2]], max_edges = Inf)$edges
    for (limit in c(1, 101, 4000)) {
      short <- infer_network(x, rule[[1]], rule[[2]], max_edges = limit)$edges
      expect_identical(short[columns], frame_rows(full, seq_len(limit))[columns])
    }
  }
})

test_that("scans find what the formed matrix holds, in strips or whole", {
  set.seed(5)
  x <- unname(random_genes(9, 600))
  rows <- c(1:140, 555L)
  formed <- crossprod(x[, rows], x)
  shown <- replace(formed, cbind(seq_along(rows), rows), 0)
  strength <- pmax(shown, -0.25 * shown)
  for (products in list(new_products(x, x, rows), new_products(NULL, formed, rows))) {
    squares <- product_squares("", products, run_inside(2))
    expect_equal(squares$columns, colSums(shown^2), tolerance = 1e-6)
    expect_equal(squares$rows, drop(shown^2 %*% (1 / colSums(shown^2))), tolerance = 1e-6)
    found <- strongest_products("", products, 3, 0.25, run_inside(2), limit = 40)
    expect_identical(found$rows, apply(-strength, 2, order)[1:3, ])
    expect_equal(found$pairs$score, sort(strength, TRUE)[1:40], tolerance = 1e-6)

    data <- list(
      factors = pack_products(products), own_rows = own_rows(products), scan = list(n_first = 141),
      n_slots = 3, negative = 0.25, n_pairs = 0, limit = 1
    )
    expect_identical(squares_shard(c(257L, 600L), data, 1)$columns, squares$columns[257:600])
    expect_identical(strongest_shard(c(257L, 600L), data, 1, NULL)$rows, c(found$rows[, 257:600]))
  }
})

test_that("keys stay distinct past 2^31 pairs", {
  expect_identical(edge_key(99999L, 100000L, 100000L), 9999999999)
})

test_that("every thread count and instruction set gives the same network", {
  expect_same_on_every_engine(function(threads) {
    x <- simulate_network(37, 290)$values
    age <- data.frame(age = rnorm(37))
    lapply(c("modular", "sparse"), function(method) {
      infer_network(x, method, max_edges = 5000, adjust = age, threads = threads)
    })
  })
})

test_that("amounts are logged unless the user says not, and the order of genes changes nothing", {
  set.seed(6)
  x <- simulate_network(50, 20)$values + rep(runif(20, 4, 9), each = 50)
  net <- infer_network(x)
  prior <- 2^floor(log2(quantile(exp(x), 0.001, names = FALSE)))
  logged <- quiet_network(exp(x))
  expect_equal(logged$edges, infer_network(log(exp(x) + prior))$edges, tolerance = 1e-6)
  expect_equal(logged$edges$score, net$edges$score, tolerance = 0.02)
  expect_identical(logged$normalise, "log")
  expect_null(infer_network(exp(x), normalise = "none")$normalise)
  expect_equal(infer_network(x[50:1, 20:1])$edges, net$edges, tolerance = 1e-5)
})

test_that("one wild value does not hide a gene's edges", {
  set.seed(6)
  x <- random_genes(80, 20)
  x[, 2] <- x[, 1] + 0.5 * x[, 2]
  x[7, 1] <- -1e6
  expect_setequal(unlist(regulons(quiet_network(x))[1:2]), c("g1", "g2"))
})

test_that("it ranks true edges above correlation, with their signs and directions", {
  set.seed(7)
  for (shape in c("hubs", "random", "modules")) {
    simulated <- simulate_network(150, 40, shape)
    x <- simulated$values
    r <- abs(cor(x))
    peer <- data.frame(regulator = colnames(x)[row(r)], target = colnames(x)[col(r)], score = c(r))
    net <- infer_network(x)
    result <- validate_network(net, simulated$edges)
    expect_gt(result$aupr, 1.3 * validate_network(peer, simulated$edges)$aupr)
    expect_gt(result$direction_accuracy, 0.65)
    both <- merge(head(net$edges, 50), simulated$edges, by = c("regulator", "target"))
    expect_identical(sign(both$weight.x), sign(both$weight.y))
  }
})

test_that("copies of a gene have finite scores", {
  set.seed(8)
  x <- random_genes(3000, 8)
  x[, 2:5] <- x[, 1]
  edges <- infer_network(x)$edges
  expect_true(all(is.finite(as.matrix(edges[c("weight", "score", "p_value", "q_value")]))))
  expect_lte(max(edge_cells(edges[1:20, ], x)), 5)
})

test_that("a gene with many regulators is not taken for a hub", {
  set.seed(9)
  x <- random_genes(200, 20)
  x[, 1] <- x[, 1] + rowSums(x[, 2:9])
  best <- head(infer_network(x)$edges, 8)
  expect_setequal(best$regulator, colnames(x)[2:9])
  expect_setequal(best$target, "g1")
})
