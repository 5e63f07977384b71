#' Sum the counts of each subject's cells
#'
#' Cells of one donor are not independent, so a difference between conditions must be judged against
#' the differences between donors. Their summed counts are like bulk RNA-seq, and go into
#' [screen_markers()], [regulanet()] and [regulator_activity()], or into edgeR, limma and DESeq2 as
#' `t(x$values)`.
#'
#' A subject with cells in several conditions needs the condition in `by`, or they are summed
#' together. Cells without a label in `by` are left out. Sums of few cells are noisy: to drop them,
#' write `x[x$samples$n_cells >= 10, ]`. A matrix on disk is read once, in blocks, and the result
#' may hold 200,000,000 values.
#'
#' @inheritParams regulanet-arguments
#' @param x Counts of cells, in any form that [infer_network()] takes.
#' @param subject A vector with each cell's subject, or the name of a sample column.
#' @param by `NULL`; the names of sample columns, such as the condition and the cell type; a vector
#'   with a label for each cell; or a data frame of such vectors.
#' @return [expression_data] of counts, with a row for each combination of `subject` and `by` that
#'   occurs. Its `samples` have those columns, `n_cells`, and every sample column of `x` that is
#'   constant within each sum.
#' @examples
#' cells <- read_expression(system.file("extdata", "blood_cells.csv.gz", package = "regulanet"))
#' sums <- pseudobulk(cells, subject = rep(c("D1", "D2", "D3"), 150), by = "type")
#' sums$samples
#' sums$values[1:3, 1:5]
#' @export
pseudobulk <- function(x, subject, by = NULL, ..., assay = NULL,
                       threads = getOption("regulanet.threads", 2),
                       BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (missing(x)) abort("{.arg x} is needed: the cells' counts.")
  if (missing(subject) || is.null(subject) || isFALSE(subject)) {
    abort("{.arg subject} is needed: each cell's donor, or the name of a sample column.")
  }
  run <- run_settings(threads, BPPARAM, checkpoint)
  by <- by_columns(by)
  given <- c(list(subject = subject), by)
  reserved <- unlist(lapply(given, named_columns), use.names = FALSE)
  table <- as_table(x, assay, reserved, sparse = TRUE)
  check_not_empty(table$values)
  keys <- Map(sample_values, list(table), given, names(given))
  names(keys) <- c(named_columns(subject) %||% "subject", attr(by, "titles"))
  names <- rownames(table$values) %||% seq_len(nrow(table$values))
  check_complete(as_labels(keys[[1L]]), names, "subject")
  sums <- combine_labels(keys)
  rows <- which(!is.na(sums$groups))
  if (length(rows) == 0L) abort("No cell has a label in {.arg by}.")
  genes <- complete_names(colnames(table$values), ncol(table$values), "V")
  is_gene <- !genes %in% setdiff(reserved, names(table$samples))
  some <- judged_values(table$values)
  check_summable(some[, is_gene, drop = FALSE], stated_scale(table))
  cells <- new_cell_blocks(table$values, values_per_row(some))[rows, ]
  values <- sum_groups("Summing cells", cells, sums$groups[rows], run)
  dimnames(values) <- list(sums$names, genes)
  others <- as.list(table$samples)[!names(table$samples) %in% c(names(keys), "n_cells")]
  is_constant <- vapply(others, is_constant_within, TRUE, sums$leads[sums$groups])
  notes <- c(
    table$notes, note_samples("Left out, as they have no label in `by`", names[-rows]),
    note_mixed_conditions(others[!is_constant])
  )
  report_notes(notes)
  samples <- lapply(c(keys[!duplicated(names(keys))], others[is_constant]), `[`, sums$leads)
  samples <- append(samples, list(n_cells = tabulate(sums$groups)), length(unique(names(keys))))
  features <- lapply(table[["features"]], `[`, is_gene)
  new_expression_data(values[, is_gene, drop = FALSE], samples, features, notes, "counts")
}

check_summable <- function(values, scale) {
  if (scale != "counts" && !(scale %in% c("unknown", "linear") && are_whole_counts(values))) {
    abort(c(
      "Only counts can be summed, and these values are not whole numbers from zero up.",
      i = "Choose the counts with {.arg assay}, or with {.arg intensity} in {.fn read_expression}.",
      i = "For estimated counts, state {.code scale = \"counts\"} there or in
           {.fn expression_data}."
    ))
  }
}

# `leads` has, for each row, the first row of its group.
is_constant_within <- function(column, leads) {
  if (!is.atomic(column) || !is.null(dim(column))) {
    return(FALSE)
  }
  codes <- if (is.factor(column)) as.integer(column) else column
  used <- which(!is.na(leads))
  identical(unname(codes[used]), unname(codes[leads[used]]))
}

note_mixed_conditions <- function(columns) {
  note_names("Summed across (`by` keeps them apart)", names(columns)[names_class(names(columns))])
}
