# A gene that moves when a regulator is knocked out or down lies downstream of it.

match_perturbed <- function(perturbed, genes, symbols = NULL) {
  if (!(is.character(perturbed) || is.factor(perturbed) || all(is.na(perturbed)))) {
    abort_argument(perturbed, "perturbed", "the name of each sample's perturbed gene, or NA")
  }
  names <- as.character(perturbed)
  columns <- match_symbols(names, genes, symbols)
  absent <- unique(names[is.na(columns) & !is.na(names) & nzchar(names)])
  if (all(is.na(columns))) {
    abort(c(
      "{.arg perturbed} names no gene of {.arg x}.",
      x = if (length(absent) > 0L) "It holds {quote_some(absent, 4L)}.",
      i = "The genes are named like {quote_some(genes, 4L)}."
    ))
  }
  list(
    columns = columns,
    notes = note_names("In `perturbed` but not genes of `x`, and so taken as controls", absent)
  )
}

# For each perturbed regulator, its samples are compared with all the others.
perturbation_evidence <- function(genes, knowledge, run, rules = perturbation_rules) {
  perturbed <- match(knowledge$perturbed, genes$columns)
  # Time courses beside the perturbations are no controls for them.
  untimed <- is.na(knowledge$time)
  if (any(untimed) && all(is.na(perturbed[!untimed])) && is.null(genes$cells)) {
    genes <- levels_within(genes, which(untimed))
    perturbed <- perturbed[untimed]
  }
  sources <- sort(unique(perturbed))
  rows <- which(sources <= genes$n_regulators)
  if (length(rows) == 0L) {
    return(NULL)
  }
  effects <- perturbation_effects(genes, match(perturbed, sources), sources, run)
  r <- effects$correlation[rows, , drop = FALSE]
  df <- rep(effects$df, each = length(rows))
  z <- abs(r) * sqrt(df)
  places <- which(z > rules$least_z & df > 2)
  target <- (places - 1L) %/% length(rows) + 1L
  size <- abs(r[places]) * pmin(genes$tie_correction, 1)[target]
  p_value <- stats::pbeta(size^2, 0.5, (df[places] - 1) / 2, lower.tail = FALSE)
  list(
    first = sources[(places - 1L) %% length(rows) + 1L], second = target,
    value = rules$gain * (z[places] - rules$least_z), sign = -sign(r[places]),
    support = 2 * (pair_q_values(p_value, length(r)) <= direct_rules$fdr)
  )
}

levels_within <- function(genes, rows) {
  levels <- genes$levels[rows, , drop = FALSE]
  genes$measured <- genes$measured[rows, , drop = FALSE]
  measured <- genes$measured %||% array(1, dim(levels))
  means <- colSums(levels) / pmax(colSums(measured), 1)
  genes$levels <- unit_columns(levels - measured * rep(means, each = length(rows)))
  genes
}

# The `correlation` of each gene with being in each of the `groups`, and the genes' `df`. The
# samples in which a gene was itself perturbed say nothing of its usual spread, and are left out.
perturbation_effects <- function(genes, groups, sources, run = run_inside(1L)) {
  sums <- group_sums(genes, groups, run)
  rows <- which(!is.na(groups))
  sizes <- if (is.null(genes$measured)) {
    array(tabulate(groups), dim(sums))
  } else {
    rowsum(genes$measured[rows, , drop = FALSE], groups[rows])
  }
  own <- cbind(seq_along(sources), sources)
  by_gene <- function(values) replace(numeric(ncol(sums)), sources, values[own])
  n <- (if (is.null(genes$measured)) length(groups) else colSums(genes$measured)) - by_gene(sizes)
  mean <- -by_gene(sums) / pmax(n, 1)
  squares <- 1 - by_gene(sums)^2 / pmax(by_gene(sizes), 1) - n * mean^2
  spread <- function(values) rep(values, each = nrow(sums))
  variance <- spread(squares) * sizes * (1 - sizes / spread(pmax(n, 1)))
  correlation <- (sums - sizes * spread(mean)) / sqrt(pmax(variance, 1e-12)) * (variance > 1e-12)
  correlation[own] <- 0
  list(correlation = pmin(pmax(correlation, -1), 1), df = pmax(n - genes$n_terms, 0))
}
