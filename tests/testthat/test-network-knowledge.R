module_edges <- function(n_modules, size) {
  targets <- seq(n_modules + 1, n_modules * size)
  data.frame(regulator = paste0("g", (targets - 1) %% n_modules + 1), target = paste0("g", targets))
}

area <- function(net, edges) validate_network(net, edges)$aupr

# Ten courses of a system in which gene k + 5 follows gene k one step later.
lagged_genes <- function() {
  x <- random_genes(120, 20)
  time <- rep(1:12, 10)
  later <- which(time > 1)
  x[later, 6:10] <- 0.5 * x[later, 6:10] + x[later - 1, 1:5] %*% diag(c(1, 1, 1, 1, -1))
  data.frame(x, hour = time, run = rep(letters[1:10], each = 12))
}

test_that("known edges reach new targets, though the regulators' own levels say nothing", {
  set.seed(1)
  x <- module_genes(60, 8, 20)
  x[, 1:8] <- rnorm(480)
  truth <- module_edges(8, 20)
  infer <- function(known) {
    quiet_network(x, regulators = paste0("g", 1:8), known = known, normalise = "none")
  }
  net <- infer(truth[1:72, ])
  expect_lt(area(infer(NULL), truth), 0.3)
  expect_gt(area(net, truth), 0.98)
  expect_gt(net$knowledge$aupr, 0.95)
  expect_setequal(net$edges$target[net$edges$known], truth$target[1:72])
  expect_gt(nrow(merge(regulons(net), truth[-(1:72), ])), 60)
  expect_identical(infer(igraph::graph_from_data_frame(truth[1:72, ])), net)
  expect_snapshot(print(net, n = 2))

  wrong <- transform(truth[1:72, ], regulator = sample(regulator))
  expect_gt(area(infer(rbind(truth[1:72, ], wrong)), truth), 0.7)
})

test_that("a shuffled list gets no weight, and changes no score", {
  set.seed(2)
  x <- module_genes(60, 8, 20)
  net <- quiet_network(x, known = transform(module_edges(8, 20), target = sample(target)))
  expect_identical(net$knowledge$weight, 0)
  expect_identical(net$edges[1:8], quiet_network(x)$edges)
  expect_output(print(net), "no weight")
})

test_that("votes equal the literal rule", {
  set.seed(3)
  x <- module_genes(40, 3, 20)
  genes <- standardise_genes(x, rep(TRUE, 60), NULL, 1)
  profiles <- with_partners(genes, run_inside(1))$damped$profiles
  shares <- vote_shares(nearest_genes("", profiles, 4:43, 32, 0, run_inside(1)), 3)
  weights <- pmax(oracle_damped(x), 0)^3 * (1:60 %in% 4:43) * (1 - diag(60))
  weights <- apply(weights, 2, function(w) w * (rank(-w) <= 32))
  literal <- sweep(weights, 2, colSums(weights) + median(colSums(weights)) / 4, "/")
  expect_equal(as.matrix(shares), literal, tolerance = 1e-5, ignore_attr = TRUE)
})

test_that("weights count, in any unit, and an edge of weight 0 is none", {
  set.seed(4)
  x <- module_genes(60, 8, 20)
  x[, 1:8] <- rnorm(480)
  truth <- module_edges(8, 20)
  right <- truth[1:72, ]
  wrong <- transform(right, regulator = paste0("g", 1:72 %% 8 + 1))
  infer <- function(...) {
    known <- cbind(rbind(right, wrong), weight = rep(c(...), each = 72))
    quiet_network(x, regulators = paste0("g", 1:8), known = known, normalise = "none")
  }
  expect_gt(area(infer(1, 0.1), truth), 0.95)
  expect_lt(area(infer(0.1, 1), truth), 0.4)
  expect_equal(infer(1000, 100)$edges, infer(1, 0.1)$edges)
  expect_identical(infer(5, 0)$knowledge$n_known, 72L)
})

test_that("a known repressor stays one, also for the targets that it is extended to", {
  set.seed(5)
  x <- module_genes(60, 8, 20)
  known <- transform(module_edges(8, 20)[1:72, ], sign = ifelse(regulator == "g1", -1, 1))
  found <- regulons(quiet_network(x, regulators = paste0("g", 1:8), known = known))
  expect_gt(sum(found$regulator == "g1"), 15)
  expect_identical(found$sign == -1, found$regulator == "g1")
})

test_that("a pseudotime leaves the network of separate cells as it was", {
  set.seed(6)
  pseudotime <- runif(300)
  x <- random_genes(300, 50)
  x[, 1] <- 0.3 * x[, 1] + 4 * pseudotime
  x[, 2:11] <- x[, 2:11] + x[, 1]
  for (time in list(pseudotime, rank(pseudotime), round(3 * pseudotime))) {
    for (method in c("modular", "sparse")) {
      net <- quiet_network(x, method, regulators = "g1", time = time)
      expect_setequal(regulons(net)$target, paste0("g", 2:11))
    }
  }
  expect_output(print(net), "separate cells")
})

test_that("time courses reveal lagged edges, in any order of rows and unit of time", {
  set.seed(5)
  courses <- lagged_genes()
  net <- quiet_network(courses, time = "hour", series = "run")
  best <- net$edges[1:5, ]
  expect_setequal(paste(best$regulator, best$target), paste0("g", 1:5, " g", 6:10))
  expect_identical(best$weight < 0, best$regulator == "g5")
  expect_identical(net$genes, paste0("g", 1:20))
  rows <- sample(120)
  dates <- as.Date("2020-01-01") + 7 * courses$hour[rows]
  shuffled <- quiet_network(courses[rows, 1:20], time = dates, series = courses$run[rows])
  expect_equal(shuffled$edges, net$edges, tolerance = 1e-5)
})

test_that("the lagged regression equals the literal ridge, with uneven steps", {
  set.seed(6)
  for (n in c(9, 40)) {
    x <- scale(random_genes(n, 12))
    time <- cumsum(rexp(n))
    genes <- standardise_genes(x, rep(TRUE, 12), NULL, 1)
    found <- lagged_products(genes, list(time = time, series = rep(1, n)), run_inside(1))
    before <- scale(x[-n, ]) / sqrt(n - 2)
    change <- scale(x[-1, ] - 0.7^(diff(time) / median(diff(time))) * x[-n, ])
    ridge <- solve(crossprod(before) + diag(max(1, 48 / (n - 1)), 12), crossprod(before, change))
    off <- which(diag(12) == 0)
    values <- product_values(found, row(ridge)[off], col(ridge)[off], 1)
    expect_equal(values, oracle_scaled(ridge, 1:12, 1, 1)[off], tolerance = 1e-5)
  }
})

test_that("autocorrelation is not association, once time is given", {
  set.seed(7)
  walks <- apply(random_genes(80, 40), 2, cumsum)
  expect_gt(quiet_network(walks, subject = FALSE)$n_edges$pairs[[3]], 200)
  expect_identical(quiet_network(walks, time = 1:80)$n_edges$pairs[[3]], 0)
  noisy <- apply(random_genes(200, 40), 2, cumsum) + 3 * random_genes(200, 40)
  expect_identical(quiet_network(noisy, time = 1:200)$n_edges$pairs[[3]], 0)
})

test_that("the three combine, resample, and are the same on every engine", {
  expect_same_on_every_engine(function(threads) {
    net <- quiet_network(
      lagged_genes(),
      time = "hour", series = "run", perturbed = rep(c("g11", NA), c(12, 108)), bootstrap = 2,
      known = data.frame(regulator = paste0("g", 1:4), target = paste0("g", 6:9)), threads = threads
    )
    expect_setequal(net$edges$target[1:5], paste0("g", 6:10))
    expect_match(describe_inference(net), "earlier levels", all = FALSE)
    net
  })
})

test_that("knowledge that cannot be used is refused", {
  x <- withr::with_seed(8, random_genes(10, 4))
  expect_snapshot(error = TRUE, {
    infer_network(x, known = data.frame(tf = "TP53", target = "MDM2"))
    infer_network(x, perturbed = rep("TP53", 10))
    infer_network(x, perturbed = rep("control", 10))
    infer_network(x, allowed = data.frame(tf = "TP53", target = "MDM2"))
    infer_network(x, perturbed = 1:10)
    infer_network(x, series = rep(1, 10))
    infer_network(x, time = letters[1:10])
    infer_network(x, time = 1:10, series = 1:10)
    infer_network(x, time = 1:10, subject = rep(1:2, 5))
    infer_network(x, "rbm", time = 1:10)
  })
})
