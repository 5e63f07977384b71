# The steps that both linear methods take. ?network_methods has the formulas.

# Adds the `damped` correlations of damp_components(), and each gene's `partners` by them, with the
# `sizes` that are tested.
with_partners <- function(genes, run, rules = ranking_rules) {
  ratio <- max(length(genes$columns) / nrow(genes$values), 1)
  genes$damped <- damp_components(genes, rules$damping * ratio, run$threads)
  partners <- find_partners("Finding partners", genes$damped$profiles, genes$damped, run)
  size <- pmin(abs(partners$values), 1)
  # One extreme sample can make partners of any two genes, but hardly moves their normal scores.
  if (!is.null(genes$scores)) {
    ranks <- new_products(genes$scores, genes$scores, seq_along(genes$columns))
    size <- pmin(size, abs(product_values(ranks, c(partners$genes), c(col(size)), run$threads)))
  }
  replace(genes, "partners", list(c(partners, list(sizes = size))))
}

partner_p_values <- function(sizes, df) {
  stats::pbeta(sizes^2, 0.5, (max(df, 2) - 1) / 2, lower.tail = FALSE)
}

# Partners are sought among the genes that damping took most from, which share most with others.
find_partners <- function(name, profiles, damped, run, rules = ranking_rules) {
  pool <- sort(utils::head(order(damped$kept), max_partner_pool))
  nearest_genes(name, profiles, pool, rules$n_partners, negative = 1, run)
}

# Takes each eigenvalue e of the genes' correlations to e / (1 + e / damping). Gives the regulators'
# `products`; the `profiles`, whose products are those of any two genes, though for cells only the
# part in the leading components; and the share of each gene's variance that is `kept`.
damp_components <- function(genes, damping, threads, rules = ranking_rules) {
  n_genes <- length(genes$columns)
  regulators <- seq_len(genes$n_regulators)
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

# The pairs of partners that exceed chance, for gene_modules().
close_partners <- function(genes, keeps_negative) {
  partners <- genes$partners
  n_genes <- length(genes$columns)
  pairs <- shortlisted_edges(partners$genes, which(partners$values != 0))
  pairs <- take_pairs(pairs, which(!duplicated(pair_key(pairs$first, pairs$second, n_genes))))
  pairs$correlation <- partners$values[pairs$slot]
  df <- independent_df(genes) * genes$even_share
  q_value <- pair_q_values(partner_p_values(partners$sizes[pairs$slot], df), count_pairs(n_genes))
  take_pairs(pairs, which(q_value <= direct_rules$fdr & (keeps_negative | pairs$correlation > 0)))
}

# Divides each column by its root mean square to the `column_power`, multiplies each row by its own
# to the `row_power`, and brings the whole to a mean square near 1.
scale_products <- function(products, column_power, row_power, run, name = "Weighing regulators") {
  squares <- product_squares(name, products, run)
  n_rows <- length(products$rows)
  n_others <- n_rows - (own_rows(products) <= n_rows)
  overall <- max(sum(squares$columns) / sum(n_others), 1e-20)
  # A column of a few regulators cannot show its own scale, so each gets an average one more.
  columns <- (squares$columns / overall + 1) / (n_others + 1)
  rows <- pmax(squares$rows / max(mean(squares$rows), 1e-20), 1e-2)
  products$column_weights <- columns^(-column_power / 2) / sqrt(overall)
  products$row_weights <- rows^(row_power / 2)
  products
}

# An abundant regulator tends to have more targets. Means say little about abundance where they
# hardly differ, as in ratios and centred data.
favour_abundant <- function(products, genes, rules = ranking_rules) {
  # Equal means must tie, whatever the order in which they were summed.
  means <- round(genes$mean / stats::median(genes$sd), 8)
  share <- rank(means)[seq_len(genes$n_regulators)] / length(means)
  weights <- (0.5 + share)^(rules$abundance_power * min(stats::sd(means), 1))
  replace(products, "row_weights", list(products$row_weights * weights))
}

# The squared correlations of the pairs among `n` genes that do not depend on the genes' order.
typical_squares <- function(genes, columns, n, threads) {
  some <- order(genes$skewness)[unique(round(seq(1, length(genes$columns), length.out = n)))]
  correlations <- gram(columns[, some, drop = FALSE], of_rows = FALSE, threads)
  correlations[upper.tri(correlations)]^2
}

# Regresses each target on every subset of its shortlist, with degrees of freedom that level off at
# `most_df`. Gives the edges that keep some `probability`, and whether the pair `is_likely`
# one way or the other.
likely_edges <- function(shortlists, fit, genes, most_df, threads, rules = subset_rules) {
  df <- independent_df(genes)
  edges <- shortlisted_edges(shortlists)
  odds <- array(1, dim(shortlists))
  if (!is.null(fit$allowed)) odds[edges$slot] <- allowed_weights(fit, edges$first, edges$second)
  probability <- .Call(
    ffi_regulator_probabilities, genes$correlations$right, is.null(genes$correlations$left),
    shortlists, log(odds), genes$n_regulators, c(df / (1 + df / most_df), rules$g, rules$rounds),
    engine(threads)
  )
  edges <- shortlisted_edges(shortlists, which(probability >= 0.01))
  edges$probability <- probability[edges$slot]
  opposite <- match_edges(edges$second, edges$first, edges, length(genes$columns))
  either <- rowSums(cbind(edges$probability, edges$probability[opposite]), na.rm = TRUE)
  c(edges, list(is_likely = either >= direct_rules$probability))
}

independent_df <- function(genes) {
  genes$df * mean(genes$independence %||% 1)^2
}
