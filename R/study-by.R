# The argument `by`: an analysis within each group of rows, such as each type of cell.

# An argument `by` as a list of what sample_values() takes, each of which is called "by".
by_columns <- function(by) {
  are_titles <- is.character(by) && is.null(dim(by)) && anyDuplicated(by) == 0L
  columns <- if (are_titles) as.list(by) else if (is.list(by)) as.list(by) else list(by)
  titles <- if (are_titles) by else names(columns) %||% make.unique(rep("by", length(columns)))
  if (length(by) > 0L) {
    structure(columns, names = rep("by", length(columns)), titles = titles)
  }
}

# The combinations of some columns of labels that occur, in their order: each row's as `groups`, NA
# if it lacks a label; a row of each as `leads`; and their `names`.
combine_labels <- function(columns) {
  columns <- lapply(columns, as_labels)
  groups <- data.table::frankv(unname(lapply(columns, as.integer)), ties.method = "dense")
  groups[Reduce(`|`, lapply(columns, is.na))] <- NA
  groups <- match(groups, sort(unique(groups)))
  leads <- match(seq_len(max(groups, 0L, na.rm = TRUE)), groups)
  labels <- lapply(unname(columns), function(column) as.character(column[leads]))
  list(groups = groups, leads = leads, names = make.unique(do.call(paste, c(labels, sep = "_"))))
}

# `analyse(part)` for each group of `labels`, from combine_labels(), as a named list. Groups that
# have too few subjects are left out, with a warning.
within_groups <- function(study, labels, analyse) {
  if (length(labels$leads) == 0L) abort("No sample has a label in {.arg by}.")
  report_notes(study$notes[!study$notes %in% study$told])
  study$told <- study$notes
  study$has_subject_cells <- has_subject_cells(study)
  said <- character()
  tell_once <- function(message) {
    if (conditionMessage(message) %in% said) rlang::cnd_muffle(message)
    said <<- c(said, conditionMessage(message))
  }
  found <- lapply(split(seq_along(labels$groups), labels$groups), function(rows) {
    part <- study_rows(study, rows)
    part$references <- study$references[rows, , drop = FALSE]
    tryCatch(regulanet_error_subjects = identity, {
      if (nlevels(part$y) < nlevels(study$y)) {
        abort("It lacks a condition.", class = "regulanet_error_subjects")
      }
      withCallingHandlers(analyse(part), regulanet_message = tell_once)
    })
  })
  has_failed <- vapply(found, inherits, TRUE, "error")
  if (all(has_failed)) {
    abort("No group of {.arg by} can be tested. Merge small groups.", parent = found[[1L]])
  }
  if (any(has_failed)) {
    warn("Too few subjects or cells to test: {quote_some(labels$names[has_failed])}.")
  }
  stats::setNames(found, labels$names)[!has_failed]
}

# The groups' tables as one, whose first column has their names and is called `title`.
stack_groups <- function(tables, title) {
  groups <- list(rep(names(tables), vapply(tables, nrow, 1L)))
  columns <- c(stats::setNames(groups, title), data.table::rbindlist(tables))
  new_frame(stats::setNames(columns, make.unique(names(columns))), length(groups[[1L]]))
}
