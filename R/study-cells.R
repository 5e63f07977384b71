# Studies of single cells: too many rows to judge whole, with many of them from each subject.

# From this many rows, sparse values are never made dense unasked.
min_cells <- 1000
# A subject's rows are cells, and no replicates to be averaged, if it typically has this many.
fewest_subject_cells <- 20L
# Fewer subjects of a condition cannot show how subjects vary.
fewest_cell_subjects <- 3L
# Fewer cells of a subject give no correlation to speak of.
fewest_tested_cells <- 10L

has_many_cells <- function(values) {
  isS4(values) && nrow(values) >= min_cells
}

cell_uses <- c("network", "activity", "comparison")

# As as_table(). Activities come with the name of the column that was given as their `subject`.
study_table <- function(x, assay, reserved, use) {
  table <- as_table(x, assay, reserved, sparse = use %in% cell_uses)
  check_not_empty(table$values)
  if (use == "comparison" && !has_many_cells(table$values)) table$values <- as.matrix(table$values)
  table["subject"] <- list(if (inherits(x, "regulator_activity")) x[["subject"]])
  table
}

# Each row's subject within its class, numbered from 1.
subject_units <- function(subject, y = NULL) {
  units <- as.integer(subject) + nlevels(subject) * (as.double(y %||% 1) - 1)
  match(units, unique(units))
}

# Whether the analysis uses each subject's rows as they are, and counts the subjects in its tests.
has_subject_cells <- function(study, subject = study$subject) {
  if (!isTRUE(study$takes_cells) || is.null(subject)) {
    return(FALSE)
  }
  units <- subject_units(subject, study$y)
  # A part of a study, such as a rare type of cell, is read as the whole is.
  study$has_subject_cells %||% (stats::median(tabulate(units)[units]) >= fewest_subject_cells)
}

# The subjects that each class needs, where other studies need `fewest`.
fewest_subjects <- function(study, fewest, subject = study$subject) {
  if (!has_subject_cells(study, subject)) {
    return(fewest)
  }
  if (is.null(study$y)) 1L else fewest_cell_subjects
}

check_subject_cells <- function(study) {
  if (has_subject_cells(study) && nlevels(study$y) > 1L) {
    check_enough_subjects(subjects_per_class(study$y, study$subject))
  }
}

# `sizes` are named by condition.
check_enough_subjects <- function(sizes) {
  if (min(sizes) < fewest_cell_subjects) {
    abort(class = "regulanet_error_subjects", c(
      "There are too few subjects to test: each condition needs at least {fewest_cell_subjects},
       with {fewest_tested_cells} cells each.",
      x = "{quote_some(names(which.min(sizes)))} has {min(sizes)}.",
      i = "{.code subject = FALSE} takes the cells as independent, so that the result holds for
           these subjects only."
    ))
  }
}

abort_too_few_beside_terms <- function() {
  abort(class = "regulanet_error_subjects", c(
    "There are too few subjects to test, beside what they differ in.",
    i = "Give fewer columns in {.arg adjust}, or only conditions that the same subjects have."
  ))
}

# For units of these subjects: a column for each subject that has several, and one for all others.
pairing_terms <- function(subject) {
  subject <- match(subject, unique(subject))
  class_indicators(subject * (subject %in% repeated_in(subject)))
}

# Donors may differ in their genes' links without differing in their levels, so a comparison of
# their cells needs no evidence to count them.
names_donors <- function(study, grouping) {
  study$use == "comparison" && grouping$is_id && has_subject_cells(study, factor(grouping$groups))
}

# The study of the judged_rows(), in memory and without empty cells.
judged_study <- function(study) {
  rows <- judged_rows(nrow(study$values))
  values <- read_rows(study$values, rows)
  is_seen <- unname(Matrix::rowSums(values != 0, na.rm = TRUE) > 0)
  if (!any(is_seen)) abort("The cells hold no counts.")
  study$values <- NULL
  study <- study_rows(study, rows[is_seen])
  study$values <- take_some_rows(values, which(is_seen))
  study
}

# What as_study() does for has_many_cells(), in place of reading all their rows and columns.
read_many_cells <- function(study, stated, reserved, min_class_size, seeks_subjects, averaged) {
  aside <- intersect(colnames(study$values), setdiff(reserved, names(study$samples)))
  study <- drop_unlabelled(to_annotation(study, aside))
  check_design(study, min_class_size)
  judged <- judged_study(study)
  check_finite(judged$values)
  judged$values <- as_cell_matrix(judged$values)
  study$scale <- judged$scale <- find_scale(judged$values, stated, study$normalise)
  fewest <- min_class_size %||% 4L
  is_free <- !names(study$samples) %in% reserved
  groups <- find_groups(judged, as.list(judged$samples)[is_free], fewest, seeks_subjects)
  if (!is.null(groups$titles)) {
    titles <- groups$titles
    columns <- c(study$samples, if (!all(titles %in% names(study$samples))) {
      name_parts(study$given_names)
    })
    found <- lapply(columns[titles], group_numbers)
    groups$subject <- as_groups(Reduce(join_groups, found))
  }
  groups$blocks <- NULL
  study <- take_groups(study, groups, fewest, averaged)
  study$cautions <- describe_confounders(study$confounders)
  study$confounded_by <- study$confounders
  study[c("given_names", "grouped_by", "confounders")] <- NULL
  add_notes(study, study$cautions)
}

# A row without a label is a group by itself.
group_numbers <- function(column) {
  groups <- as.integer(as_labels(column))
  replace(groups, is.na(groups), max(groups, 0L, na.rm = TRUE) + seq_len(sum(is.na(groups))))
}

# The study with its values in memory, for an analysis that cannot go by blocks.
load_study <- function(study, dense = FALSE) {
  if (!isS4(study$values)) {
    return(study)
  }
  if (is_on_disk(study$values)) study$values <- load_cells(study$values)
  if (dense || anyNA(study$values)) study$values <- as.matrix(study$values)
  check_finite(study$values)
  drop_empty_cells(study, Matrix::rowSums(study$values != 0, na.rm = TRUE) == 0)
}

drop_empty_cells <- function(study, is_empty) {
  if (!any(is_empty) || nrow(study$values) < min_cells) {
    return(study)
  }
  note <- note_samples("Left out, as they hold no value", rownames(study$values)[is_empty])
  add_notes(study_rows(study, which(!is_empty)), note)
}
