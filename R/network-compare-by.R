# Comparisons within each group of `by`, such as each type of cell.

# `compare(study, settings)` on each group's rows, as a list of class `network_comparisons`.
compare_within <- function(study, titles, settings, compare) {
  labels <- combine_labels(study$columns)
  # A p-value must be able to fall far enough to pass among all the groups.
  settings$permutations <- min(settings$permutations * length(labels$leads), max_permutations)
  found <- within_groups(study, labels, function(part) compare(part, settings))
  least <- stats::p.adjust(vapply(found, `[[`, 0, "p_value"), "BH")
  structure(
    Map(raise_q_values, found, least),
    by = paste(titles, collapse = "_"), untested = setdiff(labels$names, names(found)),
    class = "network_comparisons"
  )
}

# No finding in a group is surer than that the group, among all of them, differs at all.
raise_q_values <- function(x, least) {
  if (!is_tested(x)) {
    return(x)
  }
  x$changes$q_value <- pmax(x$changes$q_value, least)
  x$changes <- call_changes(x$changes, x$fdr)
  x$n_reached$q_value <- pmax(x$n_reached$q_value, least)
  x$gene_tests$q_value <- pmax(x$gene_tests$q_value, least)
  if (least > x$fdr) x$gene_tests$n_changes[] <- 0L
  x
}

#' @rdname network_comparison
#' @export
tidy.network_comparisons <- function(x, ..., fdr = NULL, theta = NULL, by = "pair") {
  check_dots_empty(...)
  table <- stack_groups(lapply(x, tidy, fdr = fdr, theta = theta, by = by), attr(x, "by"))
  frame_rows(table, order(table$q_value))
}

#' @rdname network_comparison
#' @export
as.data.frame.network_comparisons <- function(x, row.names = NULL, # nolint: object_name_linter.
                                              optional = FALSE, ...) {
  as.data.frame.network_comparison(x, ...)
}

#' @export
print.network_comparisons <- function(x, ...) {
  first <- x[[1L]]
  writeLines(sprintf(
    "Network comparisons (%s) of %s, within each %s", first$method,
    count_of(length(first$genes), "gene"), attr(x, "by")
  ))
  count <- function(one) {
    rewired <- if (has_gene_tests(one)) sum(one$gene_tests$q_value <= one$fdr) else NA
    c(one$n_samples, changed_pairs = count_changed_pairs(one), rewired_genes = rewired)
  }
  counts <- t(vapply(x, count, numeric(length(first$conditions) + 2L)))
  print(data.frame(counts, p_value = signif(vapply(x, `[[`, 0, "p_value"), 2), check.names = FALSE))
  writeLines(c(
    note_names("Too few subjects or cells to test", attr(x, "untested")),
    sprintf("x[[%s]] is one comparison, and as.data.frame(x) has all.", quote_some(names(x)[[1L]]))
  ))
  invisible(x)
}

#' @export
summary.network_comparisons <- function(object, ...) {
  lapply(object, summary, ...)
}

#' @export
plot.network_comparisons <- function(x, ...) {
  abort("Plot one group's comparison, such as {.code x[[{quote_some(names(x)[[1L]])}]]}.")
}
