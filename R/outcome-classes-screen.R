# Screens of markers for a difference between classes.

screen_for_classes <- function(study, prepared, method, permutations, run) {
  if (method == "rpm" && has_subject_cells(study)) {
    return(subject_table(prepared$values, study))
  }
  if (method != "rewiring") note_few_orders(study)
  switch(method,
    rpm = rpm_table(prepared$values, study$y, study$subject, permutations, run$threads),
    wilcoxon = wilcoxon_table(prepared$values, study$y, study$subject, run$threads),
    rewiring = rewiring_table(prepared$values, study$y, study$subject, run)
  )
}

# `labellings` is the class codes of `rows`, or a matrix of them followed by their permutations.
screen_by_rank <- function(values, rows, labellings, n_classes, threads) {
  .Call(ffi_screen_by_rank, values, rows, labellings, n_classes, engine(threads))
}

rpm_table <- function(values, y, subject, permutations, threads) {
  labellings <- cbind(as.integer(y), shuffle_labels(y, subject, permutations))
  ranked <- screen_by_rank(values, seq_along(y), labellings, nlevels(y), threads)
  units <- subjects_per_class(y, subject)
  for (class in seq_len(nlevels(y))) {
    spread <- sqrt((sum(units) + 1) / (3 * units[[class]] * sum(units[-class])))
    ranked$p_value[, class] <- beyond_permutations(
      ranked$p_value[, class], abs(ranked$statistic[, class]) / spread, permutations
    )
  }
  screen_table(colnames(values), levels(y), ranked$statistic, ranked$p_value)
}

# Markers that no permutation reaches would all have the least p-value. From there on it falls as
# the normal tail of their `z` does, which is heavier than that of ranks.
beyond_permutations <- function(p_value, z, permutations) {
  least <- 1 / (permutations * length(p_value) + 1)
  beyond <- which(p_value < 1.5 * least)
  start <- min(z[beyond], stats::qnorm(least / 2, lower.tail = FALSE))
  tail <- function(z) stats::pnorm(-z, log.p = TRUE)
  replace(p_value, beyond, pmax(least * exp(tail(z[beyond]) - tail(start)), .Machine$double.xmin))
}

# The best `n` columns by `effect`, and the class that named each. Any `p_value` goes first.
take_turns <- function(effect, n, p_value = NULL) {
  ranking_for <- function(class) {
    strength <- -abs(effect[, class])
    if (is.null(p_value)) order(strength) else order(p_value[, class], strength)
  }
  if (ncol(effect) == 2L) {
    column <- utils::head(ranking_for(1L), n)
    return(list(column = column, class = 1L + (effect[column, 1L] < 0)))
  }
  ranking <- vapply(seq_len(ncol(effect)), ranking_for, integer(nrow(effect)))
  .Call(ffi_take_turns, matrix(ranking, nrow(effect)), n, engine())
}

# From matrices of markers by classes. The sign of `effect` says whether the marker is higher there.
screen_table <- function(markers, classes, statistic, p_value, effect = statistic) {
  turns <- take_turns(effect, length(markers), p_value)
  cell <- cbind(turns$column, turns$class)
  n_looks <- if (length(classes) == 2L) 1 else length(classes)
  p_value <- pmin(n_looks * p_value[cell], 1)
  list2DF(list(
    marker = markers[turns$column], class = classes[turns$class], statistic = statistic[cell],
    p_value = p_value, q_value = stats::p.adjust(p_value, "BH")
  ))
}

rewiring_table <- function(values, y, subject, run) {
  best <- rewiring_partners(values, y, subject, run)
  ranked <- order(-best$statistic)
  list2DF(list(
    marker = colnames(values)[ranked],
    class = levels(y)[best$class[ranked]],
    statistic = best$statistic[ranked],
    p_value = best$p_value[ranked],
    q_value = best$q_value[ranked],
    partner = colnames(values)[best$partner[ranked]]
  ))
}
