# Who the patients were, and how the panel did in groups of them. A report is shared, so no figure
# here rests on fewer than `fewest_reported_patients`.

fewest_reported_patients <- 5L
most_reported_columns <- 15L
most_reported_levels <- 8L

# The sample columns that describe patients: those of the model first, and no id, date or outcome.
patient_columns <- function(study) {
  features <- stats::setNames(nm = intersect(colnames(study$values), clinical_names))
  columns <- c(
    as.list(sample_frame(study)), lapply(features, function(title) study$values[, title]),
    as.list(study$samples)
  )
  titles <- names(columns)
  is_plain <- function(column) is_plain_column(column) && (is.factor(column) || !is.object(column))
  columns <- columns[
    !duplicated(titles) & !names_numbering(titles) & !names_subject(titles) &
      vapply(columns, is_plain, TRUE)
  ]
  Filter(function(column) !repeats_outcome(column, study), columns)
}

repeats_outcome <- function(column, study) {
  if (is.null(study$response)) {
    return(nlevels(as_labels(column)) == nlevels(study$y) && label_errors(column, study$y) == 0)
  }
  numbers <- as.double(if (is.numeric(column)) column else as_labels(column))
  length(find_copies(cbind(numbers), study$response)) > 0L
}

is_measured_column <- function(column) {
  is.numeric(column) && count_distinct(column) > most_reported_levels
}

# The `labels` as groups, of which the smallest are merged until `is_fit(groups)` holds for all; or
# NULL if that leaves one.
merged_groups <- function(labels, is_fit) {
  titles <- make.unique(c(levels(labels), "(missing)", "(others)"))
  others <- length(titles)
  codes <- replace(as.integer(labels), is.na(labels), others - 1L)
  sizes <- tabulate(codes, others)
  is_small <- sizes < fewest_reported_patients | rank(-sizes) > most_reported_levels
  codes[is_small[codes]] <- others
  repeat {
    groups <- factor(codes, labels = titles[sort(unique(codes))])
    unfit <- sort(unique(codes))[!is_fit(groups)]
    if (nlevels(groups) < 2L || length(unfit) == 0L) {
      return(if (nlevels(groups) > 1L) groups)
    }
    open <- setdiff(if (identical(unfit, others)) codes else unfit, others)
    codes[codes == open[[which.min(sizes[open])]]] <- others
  }
}

# Groups by classes: how many subjects each has.
subjects_in <- function(groups, y, subject) {
  is_first <- !duplicated(cbind(groups, y, subject_codes(y, subject)))
  unclass(table(groups[is_first], y[is_first]))
}

patients_table <- function(study) {
  y <- classes_of(study)
  sizes <- if (!is.null(y)) subjects_per_class(y, study$subject)
  if (!length(sizes) %in% 2:6 || min(sizes) < fewest_reported_patients) {
    y <- factor(rep("All", length(study$y)))
  }
  # A patient with several samples is described by the first.
  rows <- which(!duplicated(cbind(y, subject_codes(y, study$subject))))
  columns <- lapply(patient_columns(study), `[`, rows)
  parts <- Filter(
    length, Map(describe_patients, columns, names(columns), MoreArgs = list(y = y[rows]))
  )
  if (length(parts) == 0L) {
    return(NULL)
  }
  cells <- do.call(rbind, unname(utils::head(parts, most_reported_columns)))
  titles <- c("Characteristic", sprintf("%s (%d)", levels(y), tabulate(y[rows])))
  html_section(
    "The patients", html_table(stats::setNames(asplit(unname(cells), 2L), titles), most = Inf),
    html_text(
      class = "note", "Means (standard deviations), or patients (shares).",
      sprintf("Groups of under %d are merged.", fewest_reported_patients),
      describe_shown("The first %s of %s columns are shown.", most_reported_columns, length(parts))
    )
  )
}

# Rows of text: a title, and a cell for each class. NULL if the column would show a patient.
describe_patients <- function(column, title, y) {
  if (is_measured_column(column)) {
    by_class <- lapply(split(column, y), function(own) own[is.finite(own)])
    text <- function(summary) plain_numbers(signif(vapply(by_class, summary, 0), 3L))
    n_missing <- length(column) - sum(lengths(by_class))
    title <- paste0(title, if (n_missing > 0L) sprintf(" (%d missing)", n_missing))
    is_safe <- min(lengths(by_class)) >= fewest_reported_patients
    return(if (is_safe) rbind(c(title, sprintf("%s (%s)", text(mean), text(stats::sd)))))
  }
  groups <- merged_groups(as_labels(column), function(groups) {
    counts <- subjects_in(groups, y, NULL)
    rowSums(counts > 0L & counts < fewest_reported_patients) == 0L
  })
  if (!is.null(groups)) {
    counts <- subjects_in(groups, y, NULL)
    cells <- sprintf("%d (%.0f%%)", counts, 100 * prop.table(counts, 2L))
    cbind(paste0(title, ": ", levels(groups)), matrix(cells, nrow(counts)))
  }
}

# A number is split near its median.
subgroup_labels <- function(column) {
  if (!is_measured_column(column)) {
    return(as_labels(column))
  }
  cut <- signif(stats::median(column, na.rm = TRUE), 2L)
  factor(column > cut, c(FALSE, TRUE), paste(c("up to", "over"), plain_numbers(cut)))
}

# The main measure of the held-out predictions, in groups that have enough patients of each class.
subgroup_table <- function(fit) {
  study <- fit$study
  columns <- patient_columns(study)
  groupings <- lapply(columns[!names(columns) %in% study$cohort_name], function(column) {
    merged_groups(subgroup_labels(column), function(groups) {
      rowSums(subjects_in(groups, study$y, study$subject) < fewest_reported_patients) == 0L
    })
  })
  groupings <- utils::head(Filter(length, groupings), most_reported_columns)
  rows <- unlist(recursive = FALSE, lapply(unname(groupings), split, x = seq_along(study$y)))
  if (length(rows) == 0L) {
    return(NULL)
  }
  columns <- list(
    Subgroup = paste0(rep(names(groupings), vapply(groupings, nlevels, 1L)), ": ", names(rows)),
    Patients = vapply(rows, count_subjects, 1L, subject = study$subject),
    vapply(rows, measure_subgroup, "", fit)
  )
  names(columns)[[3L]] <- paste(measure_title(fit), "(95% interval)")
  list(
    html_table(columns, "By subgroup", most = Inf),
    html_text("With so many groups, some will differ by chance.", class = "note")
  )
}

measure_subgroup <- function(rows, fit) {
  kind <- outcome_of(fit)
  study <- fit$study[intersect(c("y", "response", "subject", "outcome"), names(fit$study))]
  made <- fit$performance$predictions
  row <- match(match(made$sample, rownames(fit$study$values)), rows)
  made <- frame_rows(made, !is.na(row))
  tested <- list(row = row[!is.na(row)], round = made$repetition, fold = made$fold)
  found <- kind$estimate(study_rows(study, rows), tested, c(unclass(made$predicted)), nested = TRUE)
  do.call(sprintf, c("%s (%s to %s)", as.list(kind$format(c(found[[1L]], found$interval)))))
}
