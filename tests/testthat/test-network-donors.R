quiet_comparison <- function(...) suppressMessages(compare_networks(...))

changed_pairs <- function(changes) {
  pairs <- subset(as.data.frame(changes), q_value <= 0.05)
  sort(paste(pmin(pairs$regulator, pairs$target), pmax(pairs$regulator, pairs$target)))
}

gains_link <- function(cells) shared_factor(1.2 * (cells$condition == "b"), 1:2)

test_that("a network uses every cell, and differences between donors make no edge", {
  withr::local_seed(1)
  for (n_genes in c(40, 330)) {
    links <- function(cells) shared_factor(rep(1, nrow(cells)), 1:2, n_genes)
    cells <- donor_cells(3, 400, n_genes, links, level = -1)
    network <- function(...) quiet_network(cells, regulators = paste0("g", 1:9), ...)
    expect_gt(network(subject = FALSE)$n_edges$pairs[[3L]], 10)
    net <- network(subject = "donor")
    expect_identical(c(net$n_samples, net$n_edges$pairs[[3L]]), c(1200, 1))
    expect_identical(network()$edges, net$edges)
    expect_identical(network(subject = "donor", bootstrap = 3)$direct$stability, 1)
  }
})

test_that("the sparse basis gives the residuals of a regression with each stratum's own slope", {
  withr::local_seed(2)
  x <- log1p(donor_cells(3, 400, 330, level = -1)$values)
  design <- cbind(depth = rnorm(1200), rnorm(1200), rep(1:3, each = 400))
  strata <- factor(rep(1:4, c(400, 400, 399, 1)))
  genes <- standardise_genes(x, 1:330 <= 4, design, 2, TRUE, strata)
  fit <- lm(as.matrix(x) ~ strata * design[, 1] + design[, -1])
  levels <- unname(unit_columns(residuals(fit)))
  expect_equal(genes$correlations$right, crossprod(levels)[1:4, ], tolerance = 1e-4)
  expect_equal(genes$df, fit$df.residual)
  expect_equal(genes$mean, unname(Matrix::colMeans(x)))
  expect_equal(group_sums(genes, rep(1:2, 600)), rowsum(levels, rep(1:2, 600)), ignore_attr = TRUE)
})

test_that("genes that make much of the total are not linked through it", {
  withr::local_seed(3)
  means <- outer(exp(rnorm(4000, 0, 0.5)), c(25, 25, rep(0.3, 328)))
  x <- random_genes(4000, 330, function(n) rnbinom(n, 2, mu = means))
  net <- quiet_network(Matrix::drop0(x), regulators = c("g1", "g2"))
  expect_lt(min(net$edges$correlation), -0.2)
  expect_identical(net$n_edges$pairs[[3L]], 0)
})

test_that("regulators and known edges match the genes' symbols", {
  withr::local_seed(4)
  cells <- donor_cells(1, 60)
  cells$features$feature_name <- paste0("S", 1:30)
  known <- data.frame(tf = "S1", target = "S5")
  net <- quiet_network(cells, regulators = c("S1", "g2"), known = known, subject = FALSE)
  expect_identical(net$regulators, c("g1", "g2"))
  expect_identical(subset(net$edges, known)$target, "g5")
})

test_that("a change is found from three donors a condition, or three in both", {
  withr::local_seed(5)
  cells <- donor_cells(6, 300, links = gains_link, level = 0.5)
  changes <- quiet_comparison(cells, "condition", "donor")
  expect_identical(changed_pairs(changes), "g1 g2")
  expect_gt(changes$changes$weight_b[[1L]], changes$changes$weight_a[[1L]] + 0.5)
  expect_identical(changes[c("n_samples", "n_cells", "paired")], list(
    n_samples = c(a = 3L, b = 3L), n_cells = c(a = 900L, b = 900L), paired = FALSE
  ))
  expect_identical(changes$networks$b$n_samples, 900L)
  expect_identical(method_faults(changes), character())
  paired <- quiet_comparison(cells, "condition", rep(1:3, each = 300, times = 2), fdr = 0.1)
  expect_true(paired$paired)
  expect_identical(paired$changes$q_value[1:2] <= 0.1, c(TRUE, FALSE))
  expect_same_on_every_engine(function(threads) {
    quiet_comparison(cells, "condition", "donor", threads = threads)
  })
  expect_refusal(compare_networks(cells[1:1500, ], "condition", "donor"), "too few subjects.*has 2")
  expect_refusal(compare_networks(cells[1:1500, ], "condition"), "too few")
})

test_that("links that differ by donor are no change of condition", {
  withr::local_seed(6)
  by_donor <- function(cells) shared_factor(rep(runif(6, 0, 1.5), each = 150), 1:4, 15)
  finds <- function(...) {
    cells <- donor_cells(6, 150, 15, by_donor)
    quiet_comparison(cells, "condition", ..., permutations = 39)$p_value <= 0.05
  }
  expect_lte(sum(replicate(12, finds("donor"))), 2)
  expect_gte(sum(replicate(6, finds(FALSE))), 3)
})

test_that("the rotations' counts and the statistic equal those of weighted regressions", {
  withr::local_seed(7)
  scan <- list(n_genes = 5, n_first = 3, n_pairs = 9)
  units <- replicate(9, simplify = FALSE, list(
    correlations = as.integer(runif(9, -5e6, 5e6)), skews = runif(5), df = sample(30:300, 1)
  ))
  design <- list(y = gl(3, 1, 9), subject = factor(c(1, 1, 1, 2, 2, 3:6)))
  model <- unit_model(units, design, scan)
  data <- c(model, list(units = units, directions = draw_rotations(model, 70), scan = scan))
  found <- rotation_shard(c(1, 9), c(data, limit = 9), 2, NULL)
  pairs <- found$pairs
  r <- t(vapply(units, `[[`, integer(9), "correlations")) / 1e7
  skews <- t(vapply(units, `[[`, numeric(5), "skews"))
  z <- atanh(0.99 * r / sqrt(1 + abs(r) * skews[, pairs$first] * skews[, pairs$second]))
  pairing <- factor(c(1, 1, 1, 2, 2, 0, 0, 0, 0))
  squares <- function(formula) deviance(lm(formula, weights = model$weights))
  left <- apply(z, 2, function(z) c(squares(z ~ pairing), squares(z ~ pairing + design$y)))
  expect_equal(pairs$score^2, (left[1, ] - left[2, ]) / (left[1, ] + 8))
  statistic <- unit_profile(data, pairs, 1)$statistic
  expect_equal(statistic^2, (left[1, ] - left[2, ]) * (4 + 8) / (left[2, ] + 8))
  rotated <- rowsum((data$directions %*% crossprod(model$contrasts, z))^2, rep(1:71, each = 2))
  shares <- t(rotated) / (left[1, ] + 8)
  expect_equal(found$counts, unname(apply(ceiling(sqrt(shares) * 4096), 2, tabulate, 4096)))
  strength <- apply(z^2, 2, weighted.mean, model$weights)^2
  evidence <- rowsum(rbind(shares, shares) * strength, c(pairs$first, pairs$second))
  expect_equal(t(found$evidence), evidence, ignore_attr = TRUE)
})

test_that("thinning leaves the conditions alike in every gene's mean", {
  withr::local_seed(8)
  deeper <- function(cells) outer(cells$condition == "b", rep(c(2, 0.7, -1), 10))
  cells <- donor_cells(2, 2000, links = deeper, level = 1)
  y <- factor(cells$samples$condition)
  study <- quiet_study(cells, y, FALSE, normalise = "auto", use = "comparison")
  prepared <- suppressMessages(prepare_cells(study, run_inside(1), function(values) TRUE))
  thinned <- thin_cells(prepared$values, prepared$depth, y, gl(1, 4000), run_inside(1))
  counts <- as.matrix(thinned_block(thinned, 1:4000, 1))
  expect_true(all(counts <= as.matrix(cells)))
  expect_equal(colMeans(counts[y == "a", ]), colMeans(counts[y == "b", ]), tolerance = 0.03)
})

test_that("another mix of cell types is no rewiring, with donors or without", {
  withr::local_seed(9)
  # B cells have other levels, and a link of their own.
  of_b <- function(cells) {
    outer(cells$type == "B", rep(c(1, -1, 0), 10)) + shared_factor(cells$type == "B", 3:6)
  }
  cells <- donor_cells(8, 400, links = of_b, level = 0.5)
  is_rare <- (cells$samples$type == "B") == (cells$samples$condition == "a")
  cells <- cells[!is_rare | runif(3200) < 0.15, ]
  expect_gt(length(changed_pairs(quiet_comparison(cells, "condition", set_aside = FALSE))), 2)
  changes <- quiet_comparison(cells, "condition")
  expect_identical(changed_pairs(changes), character())
  expect_match(changes$notes, "within each type", all = FALSE)
  expect_null(changes$cautions)
  adjusted <- quiet_comparison(cells, "condition", adjust = "type")
  expect_identical(changed_pairs(adjusted), character())

  type <- rep(c("T", "B", "T", "B"), c(380, 20, 200, 200))
  x <- noise_matrix(800, 20) + outer(type == "B", rnorm(20, 0, 2))
  samples <- data.frame(x, type, condition = gl(2, 400))
  expect_identical(changed_pairs(quiet_comparison(samples, "condition")), character())
  expect_gt(length(changed_pairs(quiet_comparison(samples, "condition", set_aside = FALSE))), 10)
})

test_that("`by` compares within each type, and says which could not be tested", {
  withr::local_seed(10)
  in_b_cells <- function(cells) gains_link(cells) * (cells$type == "B")
  cells <- donor_cells(8, 400, links = in_b_cells, level = 0.5)
  cells$samples$type[seq(1, 3200, by = 100)] <- "rare"
  expect_warning(changes <- quiet_comparison(cells, "condition", "donor", by = "type"), "\"rare\"")
  expect_identical(lapply(changes, changed_pairs), list(B = "g1 g2", T = character()))
  table <- as.data.frame(changes)
  expect_identical(c(table$type[[1L]], table$change[[1L]]), c("B", "gained"))
  expect_gte(table$q_value[[1L]], 2 * changes$B$p_value)
  expect_output(print(changes), "B +4 +4 +1 ")
})

test_that("independent cells that are too many to rank are tested in batches", {
  withr::local_seed(11)
  local_internal("max_held_values", 1e4)
  cells <- donor_cells(1, 2000, level = 0.5, links = function(cells) {
    shared_factor(rep(c(0, 1.2), each = 1000), 1:2)
  })
  changes <- quiet_comparison(cells$values, gl(2, 1000), regulators = "g1")
  expect_identical(changes$changes$target[[1L]], "g2")
  expect_lte(changes$changes$q_value[[1L]], 0.01)
  expect_identical(unname(changes$n_cells), c(1000L, 1000L))
})
