# The method for transcriptomes, in which genes rise and fall in modules. ?network_methods has the
# formulas.

modular_method <- function() {
  linear_method(
    list(
      score = modular_scores, negative = modular_rules$negative, judge = judge_by_rivals,
      follows_steps = FALSE
    ),
    paste(
      "Edges were ranked by the correlation of regulator and target, once the broadest components",
      "of expression and what the regulators share were damped, and each gene was averaged with",
      "its 16 closest partners. Scores were scaled by regulator, and negative ones counted a",
      "quarter.",
      "A pair was called direct if it was associated at a false discovery rate of 0.05, had a",
      "probability of at least 0.8 when the target was regressed on every subset of its 12 best",
      "regulators, and scored at least half of the target's best, and either 2.5 or half of the",
      "regulator's best."
    )
  )
}

modular_scores <- function(genes, run, rules = modular_rules) {
  products <- genes$damped$products
  partners <- genes$partners
  if (is.null(genes$cells)) {
    products <- separate_regulators(products, genes, run$threads)
    partners <- find_partners("Refining partners", products$right, genes$damped, run)
  }
  products <- share_evidence(products, partners, run$threads)
  favour_abundant(scale_products(products, 0, -rules$hub_power, run), genes)
}

# Damps what the regulators share, as a ridge regression on them would, so that each is credited
# with what is its own. That only adds noise where they are noisy, or far outnumber the samples.
separate_regulators <- function(products, genes, threads, rules = modular_rules) {
  profiles <- products$right
  # About the greatest squared correlation that a gene has with unrelated ones.
  chance <- 2 * log(length(genes$columns)) / genes$df
  precision <- max(stats::median(genes$partners$values[1L, products$rows]^2) - chance, 0)
  strength <- precision^2 / (rules$separation * max(genes$n_regulators / genes$df, 1))
  square <- gram(profiles[, products$rows, drop = FALSE], of_rows = TRUE, threads)
  separated <- half_solve(square * strength, 1, profiles, threads)
  scale <- sqrt(colSums(profiles^2) / pmax(colSums(separated^2), 1e-20))
  separated <- separated * by_column(scale, separated)
  new_products(separated, separated, products$rows)
}

# Averages each gene with its positive partners, by their squared correlation. A regulator goes only
# part of that way, since its own level is what tells it from the others of its module.
share_evidence <- function(products, partners, threads, rules = modular_rules) {
  weights <- pmax(partners$values, 0)^2
  own <- 1 / (1 + colSums(weights))
  products$right <- .Call(
    ffi_mix_columns, products$right, own, products$right, partners$genes,
    weights * by_column(own, weights), engine(threads)
  )
  if (!is.null(products$left)) {
    products$left <- products$left + rules$regulator_share * (products$right - products$left)
  }
  products
}

# Noisy regulators cannot explain each other away, so with enough samples every one that marks a
# target's module survives the regressions. An edge must also stand out, for both of its genes.
judge_by_rivals <- function(shortlists, fit, genes, threads, rules = direct_rules) {
  edges <- likely_edges(shortlists, fit, genes, Inf, threads)
  sizes <- edge_sizes(fit, edges$first, edges$second, threads)
  value <- abs(sizes$value)
  enough <- pmin(
    rules$share * stats::ave(value, edges$first, FUN = function(x) max(x, 0)), rules$score
  )
  stands_out <- sizes$size >= rules$share * fit$leading[edges$second] & value >= enough
  new_evidence(take_pairs(edges, which(edges$is_likely & stands_out)), support = 1)
}
