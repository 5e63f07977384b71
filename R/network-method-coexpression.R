# The first score of the "regression" method: correlation once the broadest programmes are damped,
# shared between co-expressed targets, and scaled. ?regression_method has the formulas.

# A list of `products`, regulators by genes, with a mean square near 1; the genes' `profiles`, whose
# products are their damped correlations; and `modules` and `precision`, from 0 to 1.
coexpression <- function(genes, run, rules = ranking_rules) {
  damped <- damp_programmes(genes, run$threads, rules)
  pool <- sort(utils::head(order(damped$kept), max_neighbour_pool))
  nearest <- function(name, x) nearest_genes(name, x, pool, rules$n_neighbours, negative = 1, run)
  neighbours <- nearest("Finding neighbours", damped$profiles)
  # Counts that are mostly zero can hardly correlate negatively, so their signs tell nothing.
  modules <- if (is.null(genes$cells)) module_weight(neighbours$values, rules) else 1
  products <- damped$products
  # About the greatest squared correlation that a gene has with unrelated ones.
  chance <- 2 * log(length(genes$columns)) / genes$df
  # How well the regulators are measured: how far their best partners exceed chance.
  best <- stats::median(neighbours$values[1L, seq_len(genes$n_regulators)]^2)
  precision <- if (is.null(genes$cells)) modules * ramp(best - chance, rules$precision) else 0
  if (precision > 0) {
    products <- separate_regulators(products, precision, genes, run$threads, rules)
    neighbours <- nearest("Refining neighbours", products$right)
  }
  if (modules > 0) {
    products <- share_evidence(products, neighbours, modules, chance, run$threads, rules)
  }
  products <- scale_products(products, 1 - modules, blend(rules$hub_power, modules), run)
  products$row_weights <- products$row_weights * abundance_weights(genes, rules)
  list(products = products, profiles = damped$profiles, modules = modules, precision = precision)
}

ramp <- function(value, ends) {
  min(max((value - ends[[1L]]) / diff(ends), 0), 1)
}

blend <- function(ends, modules) {
  ends[[1L]] + modules * (ends[[2L]] - ends[[1L]])
}

# Takes each eigenvalue e of the genes' correlations to e / (1 + e / damping). `kept` is the share
# of each gene's variance that this leaves.
damp_programmes <- function(genes, threads, rules) {
  n_genes <- length(genes$columns)
  regulators <- seq_len(genes$n_regulators)
  damping <- rules$damping * max(n_genes / nrow(genes$values), min(1, n_genes / rules$few_genes))
  factor <- genes$components %||% genes$levels
  if (nrow(factor) > n_genes) {
    square <- gram(factor, of_rows = FALSE, threads)
    factor <- half_solve(square, 1e-8, square, threads)
  }
  damped <- half_solve(gram(factor, of_rows = TRUE, threads) / damping, 1, factor, threads)
  kept <- pmax(1 - colSums(factor^2) + colSums(damped^2), 1e-6)
  scale <- pmin(genes$tie_correction / rules$rare_tie_correction, 1) / sqrt(kept)
  profiles <- damped * rep(scale, each = nrow(damped))
  products <- if (is.null(genes$cells)) {
    new_products(profiles, profiles, regulators)
  } else {
    left <- rbind(damped, -factor)[, regulators, drop = FALSE]
    right <- rbind(profiles, factor * rep(scale, each = nrow(factor)))
    formed <- scale[regulators] *
      add_cross_product(genes$correlations$right, left, right, threads, own = scale)
    new_products(NULL, formed, regulators)
  }
  list(products = products, profiles = profiles, kept = kept)
}

# For each gene, the `genes` of the `pool` that are most like it, and their correlations as
# `values`. An empty slot has the value 0.
nearest_genes <- function(name, profiles, pool, n_slots, negative, run) {
  found <- strongest_products(name, new_products(profiles, profiles, pool), n_slots, negative, run)
  genes <- pool[replace(found$rows, is.na(found$rows), 1L)]
  list(genes = matrix(genes, n_slots), values = found$values)
}

# In a living cell genes rise together in modules: a gene's best partner is nearly always a
# positive one, and its tenth is nearly as good. In a sparse system of a few direct effects,
# neither need hold.
module_weight <- function(partners, rules) {
  best <- partners[1L, ]
  total <- max(sum(best^2), 1e-20)
  min(
    ramp(sum(best[best > 0]^2) / total, rules$positive_share),
    ramp(sum(abs(best * partners[10L, ])) / total, rules$crowding)
  )
}

# Damps what the regulators share, as a ridge regression on them would, so that each is credited
# with what is its own. That only adds noise where they are noisy, or far outnumber the samples.
separate_regulators <- function(products, precision, genes, threads, rules) {
  profiles <- products$right
  penalty <- rules$separation * max(genes$n_regulators / genes$df, 1)^1.5 / precision
  square <- gram(profiles[, products$rows, drop = FALSE], of_rows = TRUE, threads)
  separated <- half_solve(square / penalty, 1, profiles, threads)
  scale <- sqrt(colSums(profiles^2) / pmax(colSums(separated^2), 1e-20))
  separated <- separated * rep(scale, each = nrow(separated))
  new_products(separated, separated, products$rows)
}

# Averages each target with its positive neighbours, as far as they exceed `chance`.
share_evidence <- function(products, neighbours, modules, chance, threads, rules) {
  excess <- pmax(neighbours$values, 0)^2 - rules$chance_share * chance
  weights <- rules$sharing * modules * pmax(excess, 0)
  own <- 1 / (1 + colSums(weights))
  products$right <- .Call(
    ffi_mix_columns, products$right, own, products$right, neighbours$genes,
    weights * rep(own, each = nrow(weights)), engine(threads)
  )
  products
}

# Divides each column by its root mean square to the `column_power`, multiplies each row by its own
# to the `row_power`, and brings the whole to a mean square near 1.
scale_products <- function(products, column_power, row_power, run, name = "Weighing regulators",
                           rules = ranking_rules) {
  squares <- product_squares(name, products, run)
  n_rows <- length(products$rows)
  n_others <- n_rows - (own_rows(products) <= n_rows)
  overall <- max(sum(squares$columns) / sum(n_others), 1e-20)
  columns <- (squares$columns / overall + rules$prior_regulators) /
    (n_others + rules$prior_regulators)
  rows <- pmax(squares$rows / max(mean(squares$rows), 1e-20), 1e-2)
  products$column_weights <- columns^(-column_power / 2) / sqrt(overall)
  products$row_weights <- rows^(row_power / 2)
  products
}

# An abundant regulator tends to have more targets. Means say little about abundance where they
# hardly differ, as in ratios and centred data.
abundance_weights <- function(genes, rules) {
  # Equal means must tie, whatever the order in which they were summed.
  means <- round(genes$mean / stats::median(genes$sd), 8)
  share <- rank(means)[seq_len(genes$n_regulators)] / length(means)
  (0.5 + share)^(rules$abundance_power * min(stats::sd(means), 1))
}
