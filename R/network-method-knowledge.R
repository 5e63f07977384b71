# What the user knows besides the values: edges, perturbed genes and times.

# A list of `known` (column numbers `from` and `to`), and for each sample `perturbed` (a column
# number or NA), `time`, `series` and its group of rows that are `alike`, any of which may be NULL;
# and `notes`.
read_knowledge <- function(known, study, is_regulator) {
  genes <- colnames(study$values)
  columns <- study$columns
  edges <- if (!is.null(known)) match_known(known, genes, is_regulator, study$genes)
  perturbed <- if (!is.null(columns$perturbed)) {
    match_perturbed(columns$perturbed, genes, study$genes)
  }
  c(
    list(known = edges$edges, perturbed = perturbed$columns, alike = study$alike),
    if (!is.null(columns$time)) check_times(columns$time, columns$series, rownames(study$values)),
    list(notes = c(edges$notes, perturbed$notes))
  )
}

check_knowledge_use <- function(given, method, subject) {
  given <- names(Filter(Negate(is.null), given))
  if (length(given) > 0L && !isTRUE(network_method(method)$takes_knowledge)) {
    abort("{.arg {given}} cannot be used with the {.val {method}} method: leave out {.arg method}.")
  }
  if ("series" %in% given && !"time" %in% given) {
    abort("{.arg series} needs {.arg time}: each sample's time within its course.")
  }
  if ("time" %in% given && !is.null(subject) && !isFALSE(subject)) {
    abort(c(
      "{.arg subject} would average away each subject's course of {.arg time}.",
      i = "Give the subjects as {.arg series}."
    ))
  }
}

knowledge_rows <- function(knowledge, rows) {
  for (name in c("perturbed", "time", "series", "alike")) {
    knowledge[[name]] <- knowledge[[name]][rows]
  }
  knowledge
}

# For each gene, the root of the share of the samples that count as independent; NULL for all.
sample_independence <- function(genes, knowledge) {
  alike <- knowledge$alike
  inflation <- if (!is.null(alike)) {
    # The other rows of a row's set weigh in by the square of their correlation with it.
    n_others <- max(mean(tabulate(alike)[alike]) - 1, 1e-9)
    shared <- if (!is.null(genes$scores)) colSums(rowsum(genes$scores, alike)^2) - 1 else n_others
    rep_len(1 + shared^2 / n_others, length(genes$columns))
  } else if (!is.null(knowledge$time) && !is.null(genes$scores)) {
    time_inflation(genes$scores, knowledge$time, knowledge$series)
  }
  # One gene's estimate is rough, and an error downwards would make false edges.
  if (!is.null(inflation)) inflation <- pmax(inflation, mean(inflation), 1)
  inflation <- if (is.null(inflation)) genes$inflation else inflation * (genes$inflation %||% 1)
  if (!is.null(inflation)) 1 / sqrt(inflation)
}

# Adds to a `fit` of the values alone. Its `evidence` lists edges with a `value` to add to their
# score, a `sign` (0 for none) and their `support`, as network_methods() describes it.
add_knowledge <- function(fit, genes, run) {
  knowledge <- genes$knowledge
  lagged <- if (!is.null(knowledge$time)) lagged_products(genes, knowledge, run)
  fit$is_lagged <- !is.null(lagged)
  if (fit$is_lagged) {
    # The regressions on the shortlists see only what happens at one time.
    fit$direct_gain <- 0
    gain <- blend(ranking_rules$lag_gain, fit$modules)
    lagged$row_weights <- lagged$row_weights * gain / sqrt(1 + gain^2)
    fit$products$row_weights <- fit$products$row_weights / sqrt(1 + gain^2)
    fit$products <- add_products(fit$products, lagged, run$threads)
  }
  if (!is.null(knowledge$perturbed)) fit$evidence <- perturbation_evidence(genes, knowledge, run)
  if (!is.null(knowledge$known)) {
    extended <- extend_known(knowledge$known, fit, genes, run)
    fit$products$row_weights <- fit$products$row_weights * (extended$row_weights %||% 1)
    fit$evidence <- join_edge_evidence(fit$evidence, extended$evidence, length(genes$columns))
    fit$knowledge <- extended$held_out
  }
  fit
}

join_edge_evidence <- function(one, other, n_genes) {
  if (is.null(one) || is.null(other)) {
    return(one %||% other)
  }
  keys <- function(edges) edge_key(edges$first, edges$second, n_genes)
  at <- match(keys(other), keys(one))
  shared <- which(!is.na(at))
  one$value[at[shared]] <- one$value[at[shared]] + other$value[shared]
  one$support[at[shared]] <- pmax(one$support[at[shared]], other$support[shared])
  Map(c, one, take_pairs(other, which(is.na(at)))[names(one)])
}

# As match_genes(). A name that is no feature's may be a feature's gene, as gene_names() gives them.
match_symbols <- function(names, genes, symbols) {
  found <- match_genes(names, genes)
  absent <- which(is.na(found))
  if (!is.null(symbols)) found[absent] <- match_genes(names[absent], unname(symbols[genes]))
  found
}
