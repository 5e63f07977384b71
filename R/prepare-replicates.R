# Samples of one patient that came without `subject`. Folds would test on patients that they had
# trained on, and tests would count one patient several times.

# `taken` names the sample columns that have another use. `averaged`: see as_study().
add_found_subject <- function(study, taken, averaged, min_class_size) {
  # A time course has its own account of which samples belong together.
  if (!is.null(study$columns$time)) {
    return(study)
  }
  columns <- as.list(study$samples)[!names(study$samples) %in% taken]
  columns[["sample name"]] <- study$given_names
  title <- find_subject_column(columns, study$y)
  subject <- if (!is.null(title)) as_subjects(columns[[title]]) else find_replicated_rows(study)
  if (is.null(subject) && isFALSE(averaged)) {
    subject <- find_name_stems(study$given_names, study$y, min_class_size)
    title <- "sample name"
  }
  if (is.null(subject)) {
    return(study)
  }
  found <- describe_subjects(subject, title, names(study$samples))
  if (is.null(title) && identical(averaged, "named")) {
    study$alike <- subject
    undo <- "`subject = FALSE` takes the samples as independent."
    return(add_notes(study, paste0(found, ". Tests count each once; ", undo)))
  }
  doubt <- doubt_about_grouping(study, subject, title, averaged, min_class_size)
  if (!is.null(doubt)) {
    abort(c(
      "{found}.",
      x = doubt,
      i = "Give {.arg subject} to take each subject as one, or {.code subject = FALSE} to take the
           samples as independent, so that the result holds for these subjects only."
    ))
  }
  study$subject <- subject
  alike <- if (is.null(title)) rownames(study$values)[subject == subject[[anyDuplicated(subject)]]]
  add_notes(study, c(
    paste0(found, ". Each counts once; `subject = FALSE` takes the samples as independent."),
    note_samples("The first such set", alike)
  ))
}

describe_subjects <- function(subject, title, columns) {
  sprintf(
    "%s that the %s come from %s", if (is.null(title)) {
      "Rows that are nearly alike suggest"
    } else if (title %in% columns) {
      paste("Column", quote_some(title), "shows")
    } else {
      "Repeated names show"
    },
    count_of(length(subject), "sample"), count_of(nlevels(subject), "subject")
  )
}

doubt_about_grouping <- function(study, subject, title, averaged, min_class_size) {
  y <- study$y %||% gl(1L, length(subject))
  sizes <- table(subject, y)
  fewest <- min_class_size %||% 4L
  if (min(colSums(sizes > 0L)) < fewest && min(colSums(sizes)) >= fewest) {
    return("That is too few to stand for other subjects.")
  }
  if (isFALSE(averaged)) {
    return(NULL)
  }
  if (sum(sizes[sizes > most_averaged_replicates]) > length(subject) / 2) {
    return("So many rows of each may be cells or visits, whose differences a mean would lose.")
  }
  if (is.null(study$y) && !is.null(title)) {
    varies <- function(column) {
      is.atomic(column) && nrow(unique(cbind(subject, column))) > nlevels(subject)
    }
    if (any(vapply(study$samples[names_class(names(study$samples))], varies, TRUE))) {
      return("A subject's rows are of several conditions, whose differences a mean would lose.")
    }
  }
}

# Names such as P7_1 and P7_rep2. A stem for each class, as in ctrl_1, is no patient.
find_name_stems <- function(names, y, min_class_size) {
  ending <- "(?i)([ ._-]+(tech|rep(licate)?|run|inj|r|t)?[ ._-]?[1-9]|[ ._-][a-f])$"
  if (is.null(y) || mean(grepl(ending, names, perl = TRUE, useBytes = TRUE)) < 0.9) {
    return(NULL)
  }
  stems <- sub(ending, "", names, perl = TRUE, useBytes = TRUE)
  stems <- factor(match(stems, unique(stems)))
  is_likely <- look_like_ids(stems, "stem", y) && max(table(stems)) <= most_averaged_replicates &&
    min(colSums(table(stems, y) > 0L)) >= max(min_class_size, 3L)
  if (is_likely) stems
}

# A sample with no id is a subject by itself.
as_subjects <- function(ids) {
  subject <- as_labels(ids)
  if (!anyNA(subject)) {
    return(subject)
  }
  factor(ifelse(is.na(subject), nlevels(subject) + seq_along(subject), as.integer(subject)))
}

names_patient_id <- function(titles) {
  who <- "(patient|subject|donor|participant|individual|person|volunteer|mouse|animal|rat|pat|subj)"
  id <- "(id|identifier|name|no[.]?|nr|num|number|code|barcode|#)"
  pattern <- paste0(
    "(?i)^((.*_)?", who, "s?_?", id, "|", who, "s?|(case|pt)_?", id,
    "|pid|ptid|usubjid|mrn)(_?:?ch1)?$"
  )
  grepl(gsub("_", "[ ._-]", pattern, fixed = TRUE), titles, perl = TRUE, useBytes = TRUE)
}

# The name of the column that holds repeated ids, or NULL. One that is called so is believed. Any
# other must hold many ids, each of a few samples, and be called an id or keep to one class each.
find_subject_column <- function(columns, y) {
  repeats <- function(column) {
    is_plain_column(column) && anyDuplicated(column[!is.na(column)]) > 0L &&
      mean(is.na(column)) <= 0.5
  }
  columns <- Filter(repeats, columns)
  titles <- as.character(names(columns))
  ids <- lapply(columns, as_labels)
  is_called <- names_patient_id(titles) & vapply(ids, are_patients, TRUE)
  is_likely <- !names_technical(titles) & vapply(columns, could_be_ids, TRUE) &
    vapply(seq_along(ids), function(j) look_like_ids(ids[[j]], titles[[j]], y), TRUE)
  found <- c(titles[is_called], titles[is_likely])
  if (length(found) > 0L) found[[1L]]
}

# Two levels may be "yes" and "no".
are_patients <- function(ids) {
  are_codes <- all(grepl("^\\D.*\\d", levels(ids), perl = TRUE, useBytes = TRUE))
  nlevels(ids) < sum(!is.na(ids)) && nlevels(ids) >= if (are_codes) 2L else 3L
}

look_like_ids <- function(ids, title, y) {
  n_ids <- nlevels(ids)
  n_repeats <- sum(!is.na(ids)) - n_ids
  if (n_ids < max(6, length(ids) / 20) || n_repeats == 0L) {
    return(FALSE)
  }
  if (names_sample(title) || tolower(title) == "id") {
    return(n_ids >= length(ids) / 6)
  }
  !is.null(y) && n_repeats >= 6L && are_nested(ids, y)
}

# Each id keeps to one class, and every class has several. A score that only the cases have does the
# first, but not the second.
are_nested <- function(ids, y) {
  is_in <- table(ids, y) > 0L
  all(rowSums(is_in) <= 1L) && all(colSums(is_in) >= 3L)
}

names_technical <- function(titles) {
  pattern <- "(?i)batch|plate|run|chip|slide|lane|well|date|time|day|year|rep|cluster|type|age|dose"
  names_batch(titles) | names_class(titles) | grepl(pattern, titles, perl = TRUE, useBytes = TRUE)
}

could_be_ids <- function(column) {
  !is.numeric(column) || all(column == round(column), na.rm = TRUE)
}
