# Only markers that earn their place. ?panel_selection has the rule.

# One protein that several assays measure takes one place: of the `pool`, best first, each column
# goes if a better one has its gene and its values. The first `n_kept` stay.
without_repeats <- function(pool, values, rows, genes, n_kept) {
  if (is.null(genes)) {
    return(pool)
  }
  gene <- genes[match(colnames(values)[pool], names(genes))]
  is_repeat <- logical(length(pool))
  for (k in which(duplicated(gene, incomparables = NA) & seq_along(gene) > n_kept)) {
    own <- which(gene == gene[[k]] & seq_along(gene) <= k & !is_repeat)
    ranks <- unit_columns(centre_columns(apply(values[rows, pool[own]], 2L, rank)))
    agreement <- crossprod(ranks[, -length(own)], ranks[, length(own)])
    is_repeat[[k]] <- any(agreement > repeat_correlation, na.rm = TRUE)
  }
  pool[!is_repeat]
}

# What is known of a pool of markers, which are `values + terms %*% slopes`: the `markers()` of some
# columns, and centred `terms` that span the outcome, both with one row for each `unit`; and whether
# each marker `is_clear` among `n_features`. The evidence `is_sparse` if one is sure, or
# `has_finding`, and the others together look like noise.
weigh_evidence <- function(values, terms, unit, n_features, has_finding = FALSE,
                           slopes = matrix(0, ncol(terms), ncol(values))) {
  if (anyDuplicated(unit) > 0L) {
    values <- means_by_class(values, unit)
    terms <- terms[match(sort(unique(unit)), unit), , drop = FALSE]
  }
  given <- terms
  terms <- design_basis(given, nrow(given))[, -1L, drop = FALSE]
  fit <- project_columns(values, terms)
  explained <- colSums((fit$products + crossprod(terms, given) %*% slopes)^2)
  share <- explained / pmax(fit$squares - colSums(fit$products^2) + explained, 1e-12)
  df <- c(ncol(terms), nrow(terms) - 1L - ncol(terms))
  passes <- function(level) {
    min(df) > 0L & share > stats::qbeta(level, df[[1L]] / 2, df[[2L]] / 2, lower.tail = FALSE)
  }
  is_clear <- passes(screen_fdr / n_features)
  # The pool must hold all that pass by chance.
  level <- min(screen_fdr, pool_size / 4 / n_features)
  by_chance <- stats::qbinom(noise_quantile, n_features - sum(is_clear), level)
  list(
    markers = function(j) values[, j, drop = FALSE] + given %*% slopes[, j, drop = FALSE],
    terms = terms, is_clear = is_clear, n_features = n_features,
    is_sparse = (any(passes(sure_level / n_features)) || has_finding) &&
      sum(passes(level) & !is_clear) <= by_chance
  )
}

# The `path` of candidates with those first that earn their place, and `n_earned`, which is at most
# `most`. A marker does if it is clear, or adds beyond chance to those before it; the first
# `n_included` need not. Where the evidence is not sparse, the path is left as it is.
earned_first <- function(evidence, path, n_included, most) {
  if (!isTRUE(evidence$is_sparse)) {
    return(list(path = path))
  }
  earned <- path[seq_len(n_included)]
  open <- setdiff(path, earned)
  while (length(earned) < most && length(open) > 0L) {
    is_clear <- evidence$is_clear[open]
    first <- if (is_clear[[1L]]) 1L else match(TRUE, is_clear | adds_to(evidence, open, earned))
    if (is.na(first)) break
    earned <- c(earned, open[[first]])
    open <- open[-seq_len(first)]
  }
  list(path = union(earned, path), n_earned = length(earned))
}

adds_to <- function(evidence, markers, others) {
  before <- cbind(1, evidence$markers(others))
  values <- evidence$markers(markers)
  fits <- lapply(list(before, cbind(before, evidence$terms)), stats::.lm.fit, values)
  squares <- lapply(fits, function(fit) colSums(cbind(fit$residuals)^2))
  df <- c(fits[[2L]]$rank - fits[[1L]]$rank, nrow(before) - fits[[2L]]$rank)
  if (min(df) == 0L) {
    return(FALSE)
  }
  stats::pbeta(squares[[2L]] / squares[[1L]], df[[2L]] / 2, df[[1L]] / 2) <
    chance_additions / evidence$n_features
}

# A subject's samples of one outcome are one piece of evidence.
evidence_units <- function(study, rows) {
  if (is.null(study$subject)) {
    return(seq_along(rows))
  }
  as.double(study$subject[rows]) + nlevels(study$subject) * as.double(outcome_labels(study)[rows])
}

# The evidence can only choose where there are several sizes.
has_sizes_to_choose <- function(recipe) {
  is.numeric(recipe$size) && length(recipe$size) > 1L && !chooses_by_search(recipe)
}

describe_size_rule <- function(recipe) {
  if (has_sizes_to_choose(recipe)) {
    paste(
      "Where a few markers stood out and the others looked like noise, only those were kept that",
      "passed Bonferroni's bound or added to the panel beyond chance."
    )
  }
}
