# Comparisons within each group of `by`, such as each type of cell.

# `compare(study, settings)` on each group's rows, as a list of class `network_comparisons`.
compare_within <- function(study, titles, settings, compare) {
  labels <- combine_labels(study$columns)
  rows <- split(seq_along(labels$groups), labels$groups)
  if (length(rows) == 0L) abort("No sample has a label in {.arg by}.")
  # A p-value must be able to fall far enough to pass among all the groups.
  settings$permutations <- min(settings$permutations * length(rows), max_permutations)
  told <- study$notes[!study$notes %in% study$told]
  report_notes(told)
  study$told <- c(study$told, told)
  compare_group <- function(rows, name) {
    part <- study_rows(study, rows)
    if (nlevels(part$y) < nlevels(study$y)) {
      return(NULL)
    }
    part$has_subject_cells <- has_subject_cells(study)
    tell_once <- function(message) {
      if (conditionMessage(message) %in% said) rlang::cnd_muffle(message)
      said <<- c(said, conditionMessage(message))
    }
    tryCatch(
      withCallingHandlers(compare(part, settings), regulanet_message = tell_once),
      regulanet_error_subjects = function(error) NULL
    )
  }
  said <- character()
  found <- stats::setNames(Map(compare_group, rows, labels$names), labels$names)
  untested <- names(found)[lengths(found) == 0L]
  if (length(untested) == length(found)) {
    abort(c(
      "No group of {.arg by} has enough subjects to test in every condition.",
      i = "Each condition needs {min_samples_to_correlate} subjects, or {fewest_cell_subjects} with
           {fewest_subject_cells} cells each. Merge small groups."
    ))
  }
  if (length(untested) > 0L) warn("Too few subjects or cells to test: {quote_some(untested)}.")
  found <- found[lengths(found) > 0L]
  least <- stats::p.adjust(vapply(found, `[[`, 0, "p_value"), "BH")
  structure(
    Map(raise_q_values, found, least),
    by = paste(titles, collapse = "_"), untested = untested, class = "network_comparisons"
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
  tables <- lapply(x, tidy, fdr = fdr, theta = theta, by = by)
  groups <- list(rep(names(x), vapply(tables, nrow, 1L)))
  columns <- c(stats::setNames(groups, attr(x, "by")), data.table::rbindlist(tables))
  table <- new_frame(columns, length(groups[[1L]]))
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
