# What the user knows besides the values: known and allowed edges, perturbed genes and times.

# A list of the `known` and `allowed` edges (see usable_edges()); for each sample the gene that was
# `perturbed` (see match_perturbed()), its `time`, `series` and its group of rows that are `alike`,
# any of which may be NULL; and which genes `may_regulate`. Genes that were perturbed but
# `unmeasured` are numbered on from the last column.
read_knowledge <- function(edges, study, regulators) {
  columns <- study$columns
  perturbed <- if (!is.null(columns$perturbed)) {
    match_perturbed(columns$perturbed, colnames(study$values), study$genes)
  }
  genes <- c(colnames(study$values), perturbed$unmeasured)
  may_regulate <- match_regulators(regulators, genes, study$genes)
  allowed <- known <- NULL
  if (!is.null(edges$allowed)) {
    allowed <- match_allowed(edges$allowed, genes, may_regulate, study$genes)
    is_listed <- seq_along(genes) %in% allowed$from
    if (!is.null(regulators)) {
      signal_notes(note_names("No edge is allowed from", genes[may_regulate & !is_listed]))
    }
    may_regulate <- is_listed
  }
  if (!is.null(edges$known)) known <- match_known(edges$known, genes, may_regulate, study$genes)
  c(
    list(
      known = known, allowed = allowed, perturbed = perturbed$columns, alike = study$alike,
      unmeasured = perturbed$unmeasured, may_regulate = may_regulate
    ),
    if (!is.null(columns$time)) check_times(columns$time, columns$series, rownames(study$values))
  )
}

# As read_edges(), with a `weight` for each. An edge of weight 0 is none.
weighted_edges <- function(table, name) {
  edges <- both_ways(read_edges(table, name))
  edges$weight <- edges$weight %||% edges$score %||% rep(1, length(edges$target))
  take_pairs(edges, which(edges$weight > 0))
}

# The distinct `edges`, which are those `given` by the column numbers `from` and `to`, that run from
# a regulator to another gene. Their weights can be in any unit and have any tail, so the median one
# becomes 1, and no other more than 2.
usable_edges <- function(edges, given, name, genes, is_regulator) {
  usable <- which(is_regulator[edges$from] & edges$from != edges$to)
  if (length(usable) == 0L) {
    sources <- unique(given$regulator)
    abort(c(
      "No edge of {.arg {name}} runs from a regulator to another gene of {.arg x}.",
      x = if (length(sources) > 0L) "Its regulators are {quote_some(sources, 4L)}.",
      i = "Those of the network are {quote_some(genes[is_regulator], 4L)}."
    ))
  }
  n_left_out <- length(edges$from) - length(usable)
  signal_notes(if (n_left_out > 0L) {
    sprintf(
      "Left out of `%s`, as not from a regulator to another gene of `x`: %s.", name,
      count_of(n_left_out, "edge")
    )
  })
  edges <- take_pairs(edges, usable[order(-edges$weight[usable], method = "radix")])
  edges <- take_pairs(edges, which(!duplicated(edge_key(edges$from, edges$to, length(genes)))))
  edges$weight <- 2 / (1 + stats::median(edges$weight) / edges$weight)
  edges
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

# Adds to standardise_genes() the `knowledge`, the `allowed` edges among them, whether time
# `is_ordered` cells and no course, and their `independence`.
with_knowledge <- function(genes, knowledge) {
  genes$knowledge <- knowledge
  if (!is.null(knowledge$allowed)) {
    genes$allowed <- place_edges(knowledge$allowed, genes)
    genes$n_pairs <- length(allowed_pairs(genes$allowed, length(genes$columns))$first)
  }
  if (!is.null(knowledge$time)) {
    genes$is_ordered <- are_only_ordered(genes, knowledge$time, knowledge$series)
  }
  genes$independence <- sample_independence(genes, knowledge)
  genes
}

# For each gene, the root of the share of the samples that count as independent; NULL for all.
sample_independence <- function(genes, knowledge) {
  alike <- knowledge$alike
  inflation <- if (!is.null(alike)) {
    # The other rows of a row's set weigh in by the square of their correlation with it.
    n_others <- max(mean(tabulate(alike)[alike]) - 1, 1e-9)
    shared <- if (!is.null(genes$scores)) colSums(rowsum(genes$scores, alike)^2) - 1 else n_others
    rep_len(1 + shared^2 / n_others, length(genes$columns))
  } else if (!is.null(knowledge$time) && !genes$is_ordered) {
    time_inflation(genes$scores, knowledge$time, knowledge$series)
  }
  # One gene's estimate is rough, and an error downwards would make false edges.
  if (!is.null(inflation)) inflation <- pmax(inflation, mean(inflation), 1)
  inflation <- if (is.null(inflation)) genes$inflation else inflation * (genes$inflation %||% 1)
  if (!is.null(inflation)) 1 / sqrt(inflation)
}

# Adds to a `fit` of the values alone. Its `evidence` lists edges with a `value` to add to their
# score, a `sign` (0 for none) and their `support`, as network_methods() describes it.
add_knowledge <- function(fit, genes, steps, run) {
  knowledge <- genes$knowledge
  lagged <- if (!is.null(knowledge$time)) lagged_products(genes, knowledge, run)
  fit$is_lagged <- !is.null(lagged)
  fit$is_stepwise <- fit$is_lagged && steps$follows_steps && !genes$is_ordered
  if (fit$is_lagged) {
    # The order of separate cells is weaker evidence than a course, so it is marked down twice.
    lesser <- ranking_rules$lesser_evidence^(1 + genes$is_ordered)
    gains <- if (fit$is_stepwise) c(lesser, 1) else c(1, lesser)
    fit$products <- add_products(fit$products, lagged, gains / sqrt(sum(gains^2)), run$threads)
  }
  if (!is.null(knowledge$known)) {
    extended <- extend_known(knowledge$known, fit, genes, run)
    fit$products$row_weights <- fit$products$row_weights * (extended$row_weights %||% 1)
    fit[c("evidence", "knowledge")] <- list(extended$evidence, extended$held_out)
  }
  fit
}

new_evidence <- function(edges, value = 0, sign = 0, support = 0) {
  fields <- list(value = value, sign = sign, support = support)
  fields <- lapply(fields, function(field) rep_len(as.double(field), length(edges$first)))
  c(edges[c("first", "second")], fields)
}

# Values add up, and the sign of `one` comes first.
join_edge_evidence <- function(one, other, n_genes) {
  if (is.null(one)) {
    return(other)
  }
  at <- match_edges(other$first, other$second, one, n_genes)
  shared <- which(!is.na(at))
  one$value[at[shared]] <- one$value[at[shared]] + other$value[shared]
  one$support[at[shared]] <- pmax(one$support[at[shared]], other$support[shared])
  Map(c, one, take_pairs(other, which(is.na(at))))
}

# As match_genes(). A name that is no feature's may be a feature's gene, as gene_names() gives them.
match_symbols <- function(names, genes, symbols) {
  found <- match_genes(names, genes)
  absent <- which(is.na(found))
  if (!is.null(symbols)) found[absent] <- match_genes(names[absent], unname(symbols[genes]))
  found
}

# Which of `genes` may regulate others. A name may also be that of a feature's gene, in `symbols`.
match_regulators <- function(regulators, genes, symbols = NULL) {
  if (is.null(regulators)) {
    return(rep(TRUE, length(genes)))
  }
  if (!(is.character(regulators) || is.factor(regulators)) || length(regulators) == 0L) {
    abort_argument(regulators, "regulators", "NULL or the names of genes")
  }
  regulators <- unique(as.character(regulators))
  others <- setdiff(trimws(regulators), c(trimws(genes), NA))
  symbols <- unname(symbols[genes]) %||% NA
  is_regulator <- trimws(genes) %in% trimws(regulators) | symbols %in% others
  absent <- regulators[!trimws(regulators) %in% c(trimws(genes), symbols)]
  if (!any(is_regulator)) {
    abort(c(
      "None of {.arg regulators} is a gene of {.arg x}.",
      x = "They are {quote_some(regulators, 4L)}.",
      i = "The genes are named like {quote_some(genes, 4L)}."
    ))
  }
  inform(c(
    i = "{format_count(length(regulators) - length(absent))} of
         {count_of(length(regulators), 'name')} in {.arg regulators} matched a gene.",
    " " = if (length(absent) > 0L) "Not found: {quote_some(absent)}."
  ))
  is_regulator
}
