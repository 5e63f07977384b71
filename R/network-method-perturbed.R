# A gene that moves when a regulator is perturbed lies downstream of it. For such a regulator the
# experiment takes the place of the test of association. ?network_methods has the formulas.

# What screens call their controls, beside the `control_words` of any study. WT1 and NONO are genes.
unperturbed_words <- paste0(
  "^(sg|si|sh)?[ ._-]?((none|nt|wt|neg|scr)($|[^a-z0-9])|ntc($|[^a-z])|",
  "non?.?target|wild.?type|scrambl|safe.?(harbo|target)|un(treat|perturb)|negative)"
)

# Each sample's perturbed gene as `columns`, NA for a control. Those that are `unmeasured` are
# numbered on from the last of the `genes`.
match_perturbed <- function(perturbed, genes, symbols = NULL) {
  if (!(is.character(perturbed) || is.factor(perturbed) || all(is.na(perturbed)))) {
    abort_argument(perturbed, "perturbed", "the name of each sample's perturbed gene, or NA")
  }
  names <- trim_spaces(as.character(perturbed))
  columns <- match_symbols(as.character(perturbed), genes, symbols)
  others <- unique(names[is.na(columns) & !is.na(names) & nzchar(names)])
  is_control <- has_pattern(others, paste0("(?i)", unperturbed_words, "|", control_words))
  unmeasured <- sort(others[!is_control], method = "radix")
  columns[is.na(columns)] <- length(genes) + match(names[is.na(columns)], unmeasured)
  n_perturbed <- length(unique(stats::na.omit(columns)))
  if (n_perturbed == 0L) abort("{.arg perturbed} names no gene: every sample is a control.")
  if (!anyNA(columns) && n_perturbed < min_uncontrolled) {
    abort(c(
      "{.arg perturbed} has no controls, and too few genes to show what is usual.",
      x = "It holds {quote_some(unique(names), 4L)}.", i = "Give the controls as {.code NA}."
    ))
  }
  signal_notes(
    note_names("In `perturbed`, taken as controls", others[is_control]),
    note_names("Perturbed but not in `x`, and so only regulators (a control is `NA`)", unmeasured),
    if (!anyNA(columns)) "With no controls, each perturbation is compared with the median one."
  )
  list(columns = columns, unmeasured = unmeasured)
}

# Every edge `from` a perturbed regulator `to` another gene, by column number, with the fields of
# edge_values() and whether it `is_direct`; the regulators as `sources`; and whether they were
# `raised`. `score_edges()` gives what the values alone say of a measured regulator.
perturbation_responses <- function(genes, score_edges, run, rules = perturbation_rules) {
  knowledge <- genes$knowledge
  sources <- sort(unique(knowledge$perturbed))
  if (!any(knowledge$may_regulate[sources]) || length(genes$columns) == 0L) {
    return(NULL)
  }
  effects <- perturbation_effects(genes, match(knowledge$perturbed, sources), sources, run)
  from <- sources[row(effects$z)]
  to <- genes$columns[col(effects$z)]
  raised <- sum(effects$t[from == to]) > 3 * sqrt(sum(from == to))
  is_open <- from != to & knowledge$may_regulate[from]
  prior <- rep(1, length(from))
  if (!is.null(knowledge$allowed)) {
    allowed <- list(first = knowledge$allowed$from, second = knowledge$allowed$to)
    prior <- knowledge$allowed$weight[match_edges(
      from, to, allowed, length(knowledge$may_regulate)
    )]
  }
  cells <- which(is_open & !is.na(prior))
  second <- col(effects$z)[cells]
  first <- match(from[cells], genes$columns)
  z <- effects$z / typical_size(effects$z, relative = TRUE)^rules$noise_power
  size <- abs(z[cells])
  # The response stands in for the co-expression of a regulator that was not measured.
  alone <- size * prior[cells]
  measured <- which(!is.na(first))
  if (!is.null(score_edges)) alone[measured] <- score_edges(first[measured], second[measured])
  score <- alone + rules$gain * pmax(size - 1, 0) * prior[cells]
  # Most genes do not respond, so a perturbation whose typical t is large has noisy samples.
  t <- (effects$t / pmax(typical_size(effects$t), 1))[cells]
  p_value <- 2 * stats::pt(-abs(t), effects$df[second])
  # Neither the strong perturbations nor the many may lend one that does nothing a few targets.
  q_value <- pmax(
    pair_q_values(p_value, length(cells)),
    stats::ave(p_value, from[cells], FUN = function(p) pair_q_values(p, length(p)))
  )
  weight <- (2 * raised - 1) * (effects$d / sqrt(effects$d^2 + 4))[cells]
  list(sources = sources, raised = raised, edges = list(
    from = from[cells], to = to[cells], weight = weight, score = score, p_value = p_value,
    q_value = q_value, correlation = weight, is_direct = q_value <= direct_rules$fdr
  ))
}

# Each row's robust standard deviation about zero, which a few genes cannot show.
typical_size <- function(x, relative = FALSE) {
  if (ncol(x) < min_typical_genes) {
    return(1)
  }
  size <- pmax(column_medians(t(abs(x))) / stats::qnorm(0.75), 1e-6)
  if (relative) size / stats::median(size) else size
}

column_medians <- function(x) {
  n <- colSums(!is.na(x))
  sorted <- x[order(col(x), x, method = "radix")]
  start <- nrow(x) * (seq_along(n) - 1)
  (sorted[start + pmax((n + 1) %/% 2, 1)] + sorted[start + n %/% 2 + 1]) / 2
}

# Matrices of `groups` by genes, each of a group's mean less the usual level: `d` in standard
# deviations of the noise, `t` in standard errors on the genes' `df`, and `z` in standard errors
# that count all variation as noise, which marks down a gene that anything moves.
perturbation_effects <- function(genes, groups, sources, run = run_inside(1L)) {
  # Time courses beside the perturbations are no controls for them.
  untimed <- is.na(genes$knowledge$time)
  if (any(untimed) && all(is.na(groups[!untimed])) && is.null(genes$cells)) {
    genes <- levels_within(genes, which(untimed))
    groups <- groups[untimed]
  }
  perturbed <- seq_along(sources)
  groups[is.na(groups)] <- length(sources) + 1L
  sums <- unname(group_sums(genes, groups, run))
  sizes <- if (is.null(genes$measured)) {
    array(tabulate(groups), dim(sums))
  } else {
    unname(rowsum(genes$measured, groups))
  }
  means <- sums / sizes
  # A gene's own perturbation says nothing of its usual level or spread.
  own <- cbind(perturbed, match(sources, genes$columns))
  own <- own[!is.na(own[, 2L]), , drop = FALSE]
  others <- replace(means, own, NA)
  usual <- if (nrow(sums) > length(sources)) {
    list(level = means[nrow(sums), ], variance = 1 / sizes[nrow(sums), ])
  } else {
    n_others <- colSums(!is.na(others))
    variance <- pi / 2 * colMeans(1 / sizes + 0 * others, na.rm = TRUE) / n_others
    list(level = column_medians(others), variance = variance)
  }
  by_gene <- function(values) by_column(values, sums)
  difference <- means - by_gene(usual$level)
  contrast <- difference / sqrt(1 / sizes + by_gene(usual$variance))
  noise <- response_noise(genes, sums, sizes, replace(contrast, own, NA))
  total <- noise$squares + colSums(replace(contrast, own, NA)^2, na.rm = TRUE)
  total <- total / (colSums(sizes) - colSums(replace(0 * sizes, own, 1)))
  # Ties make a rare value likelier than the t distribution allows for.
  reliability <- pmin(genes$tie_correction, 1) * (genes$independence %||% 1)
  scaled <- function(x, variance) {
    x <- (x * by_gene(1 / sqrt(pmax(variance, 1e-12))))[perturbed, , drop = FALSE]
    replace(x, !is.finite(x), 0)
  }
  list(
    d = scaled(difference, noise$variance), z = scaled(contrast, total),
    t = scaled(contrast, noise$variance / reliability^2), df = noise$df
  )
}

# Each gene's `variance` on `df`: between replicates, whose `squares` are given too, or else between
# the perturbations, of which most do nothing to any one gene. A median is worth 37% of its values.
response_noise <- function(genes, sums, sizes, contrast) {
  squares <- pmax(1 - colSums(sums^2 / sizes, na.rm = TRUE), 0)
  df_within <- colSums(sizes) - colSums(sizes > 0) - (genes$n_terms - 1)
  df_between <- 0.37 * (colSums(!is.na(contrast)) - 1)
  between <- (column_medians(abs(contrast)) / stats::qnorm(0.75))^2
  variance <- ifelse(df_within >= df_between, squares / df_within, between)
  df <- pmax(df_within, df_between)
  # Values that are mostly tied show no spread, and so allow no test.
  is_testable <- (df >= 2 & variance > 1e-12) %in% TRUE
  list(squares = squares, variance = ifelse(is_testable, variance, 1), df = pmax(df, 1))
}

levels_within <- function(genes, rows) {
  levels <- genes$levels[rows, , drop = FALSE]
  genes$measured <- genes$measured[rows, , drop = FALSE]
  measured <- genes$measured %||% array(1, dim(levels))
  means <- colSums(levels) / pmax(colSums(measured), 1)
  genes$levels <- unit_columns(levels - measured * rep(means, each = length(rows)))
  genes
}

# The best `limit` of some `edges`, with the `rows` of the `responses` in place of those that the
# values alone gave to the perturbed regulators.
with_responses <- function(edges, responses, limit, rows = NULL) {
  if (is.null(responses)) {
    return(edges)
  }
  fields <- setdiff(names(edges), "stronger")
  rows <- rows %||% utils::head(order(-responses$edges$score, method = "radix"), limit)
  edges <- take_pairs(edges[fields], which(!edges$from %in% responses$sources))
  edges <- Map(c, edges, take_pairs(responses$edges[fields], rows))
  ranking <- order(-edges$score, edges$from, edges$to, method = "radix")
  edges <- take_pairs(edges, utils::head(ranking, limit))
  n_genes <- max(edges$from, edges$to, 0L)
  c(edges, list(stronger = !duplicated(pair_key(edges$from, edges$to, n_genes))))
}
