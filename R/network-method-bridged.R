# The published gene network: two bridged RBMs for each pair. ?rbm_methods has the algorithm.

bridged_method <- function() {
  list(
    direction = "naive_bayes", published = TRUE,
    description = paste(
      "Each pair of genes trained two bridged restricted Boltzmann machines, and was an edge if",
      "their weights differed by at most theta."
    ),
    theta = 0.01,
    plan = function(values, n_regulators) {
      check_method_samples(nrow(values), bridged_rules$max_samples, "bridged_rbm")
      count_pairs(ncol(values), n_regulators) * bridged_pair_seconds(nrow(values))
    },
    find_pairs = find_bridged_pairs, columns = bridged_columns, remarks = bridged_remarks
  )
}

bridged_rules <- list(
  max_epochs = 500, rate = 1, max_error = 0.01, max_samples = 1000, max_direct = 1e6
)
bridged_thresholds <- list(theta = c(0.004, 0.008, 0.012, 0.016))

find_bridged_pairs <- function(genes, n_pairs, settings, run) {
  values <- fill_with_means(genes$values[, genes$columns, drop = FALSE])
  limit <- max(n_pairs, bridged_rules$max_direct)
  found <- bridged_rbm_pairs(values, genes$n_regulators, limit, run)
  if (settings$direction == "asymmetry") found <- borrow_directions(found, genes, run)
  pairs <- found$pairs
  gap <- abs(pairs$first_weight - pairs$second_weight)
  is_direct <- gap <= settings$theta & seq_along(gap) <= bridged_rules$max_direct
  pairs$support <- 2 * is_direct
  list(
    pairs = take_pairs(pairs, which(is_direct | seq_along(gap) <= n_pairs)),
    details = as.list(found$counts[1:2]),
    n_edges = data.frame(bridged_thresholds, pairs = unname(found$counts[-(1:2)]))
  )
}

# The `limit` `pairs` whose two weights are closest, and `counts` of all: those without weights,
# and those within each threshold.
bridged_rbm_pairs <- function(values, n_regulators, limit, run) {
  scan <- pair_scan(ncol(values), n_regulators, work = 4e5 + 550 * nrow(values)^2, by = "pair")
  data <- list(values = min_max(values), seed = draw_seeds(1L))
  scan_best_pairs("Training bridged RBMs", scan, data, bridged_shard, limit, run, merge_rest = `+`)
}

bridged_shard <- function(shard, data, threads, so_far) {
  pairs <- listed_pairs(data$scan, shard)
  trained <- train_bridged(data$values, pairs$first, pairs$second, data$seed, threads)
  pairs$first_weight <- trained$weights[, 1L]
  pairs$second_weight <- trained$weights[, 2L]
  gap <- abs(pairs$first_weight - pairs$second_weight)
  pairs$score <- 1 - gap
  converged <- trained$epochs > 0L
  within <- vapply(bridged_thresholds$theta, function(theta) sum(gap <= theta, na.rm = TRUE), 0)
  list(
    pairs = take_pairs(pairs, which(pairs$score >= pair_floor(so_far$pairs, data$limit))),
    counts = c(n_unconverged = sum(!converged), n_inactive = sum(converged & is.na(gap)), within)
  )
}

bridged_columns <- function(by_direction, pairs) {
  regulator <- by_direction(pairs$first_weight, pairs$second_weight)
  target <- by_direction(pairs$second_weight, pairs$first_weight)
  list(regulator_weight = regulator, target_weight = target, gap = abs(regulator - target))
}

bridged_remarks <- function(net, n_drawn) {
  c(
    sprintf(
      "Of %s trained, %s within theta = %g; %s did not converge, and %s shared no active unit.",
      count_of(net$n_pairs, "pair"), n_drawn, net$theta,
      format_count(net$details$n_unconverged), format_count(net$details$n_inactive)
    ),
    paste(
      "This is the method as published. In benchmarks its edges are no better than chance, and",
      "differ from run to run: see ?rbm_methods."
    )
  )
}

# `epochs` (0 without convergence) and `weights` (pairs by 2), for columns that run from 0 to 1.
train_bridged <- function(values, first, second, seed, threads, rules = bridged_rules) {
  .Call(
    ffi_bridged_weights, values, first, second, rules$max_epochs, rules$rate, rules$max_error,
    seed, engine(threads)
  )
}
