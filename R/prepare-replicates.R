# Samples of one patient that came without `subject`. Folds would test on patients that they had
# trained on, and tests would count one patient several times.

# `taken` names the sample columns that have another use. `averaged`: see as_study().
add_found_subject <- function(study, taken, averaged, min_class_size) {
  # A time course has its own account of which samples belong together.
  if (!is.null(study$columns$time)) {
    return(study)
  }
  columns <- c(study$samples[!names(study$samples) %in% taken], list("sample name" = study$given_names))
  title <- find_subject_column(columns, study$y)
  subject <- if (!is.null(title)) as_subjects(columns[[title]]) else find_replicated_rows(study)
  if (is.null(subject)) {
    return(study)
  }
  found <- sprintf(
    "%s that the %s come from %s", if (is.null(title)) {
      "Rows that are nearly alike suggest"
    } else if (title %in% names(study$samples)) {
      paste("Column", quote_some(title), "shows")
    } else {
      "Repeated names show"
    },
    count_of(length(subject), "sample"), count_of(nlevels(subject), "subject")
  )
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

doubt_about_grouping <- function(study, subject, title, averaged, min_class_size) {
  y <- study$y %||% gl(1L, length(subject))
  sizes <- table(subject, y)
  fewest <- min_class_size %||% 4L
  if (min(colSums(sizes > 0L)) < fewest && min(colSums(sizes)) >= fewest) {
    return("That is too few to stand for other subjects.")
  }
  if (!averaged) {
    return(NULL)
  }
  if (sum(sizes[sizes > most_averaged_replicates]) > length(subject) / 2) {
    return("So many rows of each may be cells or visits, whose differences a mean would lose.")
  }
  if (is.null(study$y) && !is.null(title)) {
    varies <- function(column) is.atomic(column) && nrow(unique(cbind(subject, column))) > nlevels(subject)
    if (any(vapply(study$samples[names_class(names(study$samples))], varies, TRUE))) {
      return("A subject's rows are of several conditions, whose differences a mean would lose.")
    }
  }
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
    "(?i)^((.*_)?", who, "s?_?", id, "|", who, "s?|(case|pt)_?", id, "|pid|ptid|usubjid|mrn)(_?:?ch1)?$"
  )
  grepl(gsub("_", "[ ._-]", pattern, fixed = TRUE), titles, perl = TRUE, useBytes = TRUE)
}

# The name of the column that holds repeated ids, or NULL. One that is called so is believed. Any
# other must hold many ids, each of a few samples, and be called an id or keep to one class each.
find_subject_column <- function(columns, y) {
  titles <- names(columns)
  evidence <- vapply(seq_along(columns), FUN.VALUE = 1, function(j) {
    if (!is_plain_column(columns[[j]]) || anyDuplicated(columns[[j]], incomparables = NA) == 0L) {
      return(0)
    }
    ids <- as_labels(columns[[j]])
    n_ids <- nlevels(ids)
    if (n_ids == sum(!is.na(ids)) || mean(is.na(ids)) > 0.5) {
      return(0)
    }
    are_codes <- all(grepl("^\\D.*\\d", levels(ids), perl = TRUE, useBytes = TRUE))
    if (names_patient_id(titles[[j]])) {
      return(2 * (n_ids > 2L || n_ids == 2L && are_codes))
    }
    if (n_ids < max(6, length(ids) / 20) || names_technical(titles[[j]])) {
      return(0)
    }
    is_nested <- !is.null(y) && n_ids >= 3L * nlevels(y) && sum(!is.na(ids)) - n_ids >= 6L &&
      all(rowSums(table(ids, y) > 0L) == 1L)
    is_named <- names_sample(titles[[j]]) || tolower(titles[[j]]) == "id"
    as.double(is_named && n_ids >= length(ids) / 6 || is_nested && could_be_ids(columns[[j]]))
  })
  if (any(evidence > 0)) titles[[which.max(evidence)]]
}

names_technical <- function(titles) {
  pattern <- "(?i)batch|plate|run|chip|slide|lane|well|date|time|day|rep|cluster|type|stage|age|dose"
  names_batch(titles) | names_class(titles) | grepl(pattern, titles, perl = TRUE, useBytes = TRUE)
}

could_be_ids <- function(column) {
  !is.numeric(column) || all(column == round(column), na.rm = TRUE)
}
