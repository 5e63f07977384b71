# Columns and rows that are no measurements of patients, and would pass for biology.

# Moves the `reserved` columns, and those that would give the labels away, to the annotation. A
# `mixed` table is one that may hold both kinds of column.
set_aside_features <- function(study, reserved, mixed, keep, set_aside) {
  features <- colnames(study$values)
  aside <- which(features %in% setdiff(reserved, names(study$samples)))
  if (set_aside && !is_sparse(study$values)) {
    leaks <- find_leaks(study$values, study$y, mixed)
    leaks <- lapply(leaks, setdiff, c(aside, which(features %in% keep)))
    for (kind in names(leaks)) {
      found <- setdiff(leaks[[kind]], aside)
      study <- add_notes(study, note_names(paste("Left out, as", kind), features[found]))
      aside <- c(aside, found)
    }
    if (length(unlist(leaks)) > 0L) study <- add_notes(study, undo_set_aside)
  }
  if (mixed) {
    clinical <- setdiff(features[features %in% clinical_names], c(reserved, features[aside]))
    what <- "Used as features, unless you remove them or name them in `adjust`"
    study <- add_notes(study, note_names(what, clinical))
  }
  if (length(aside) > 0L) {
    moved <- lapply(stats::setNames(aside, features[aside]), function(j) unname(study$values[, j]))
    study$samples <- new_frame(c(study$samples, moved), nrow(study$values))
    study$values <- study$values[, -aside, drop = FALSE]
    if (!is.null(study[["features"]])) study$features <- frame_rows(study$features, -aside)
    check_not_empty(study$values)
  }
  study
}

undo_set_aside <- "`set_aside = FALSE` keeps such columns and samples."

find_leaks <- function(values, y, mixed) {
  shape <- .Call(ffi_column_shapes, values)
  titles <- colnames(values) %||% character(ncol(values))
  list(
    "a copy of the labels" = find_label_copies(values, y, shape, mixed),
    "row numbers or ids" = c(
      find_numbering(values, titles, shape), find_repeated_ids(values, y, shape)
    ),
    "tallies of reads that belong to no gene" = which(is_counter(titles)),
    "follow-up, which is known only with the outcome" = find_follow_up(titles, mixed)
  )
}

# Whether only a few of a table's columns are of this kind, so that it is not the kind it measures.
is_exception <- function(of_kind) {
  sum(of_kind) <= max(length(of_kind) / 5, min(3, length(of_kind) / 2))
}

# Among counts or genotypes only an exact copy is suspect. Among other measurements, so is a code
# with a few slips, or a finer one such as a stage.
find_label_copies <- function(values, y, shape, mixed) {
  if (sum(!is.na(y)) < 2L * max(nlevels(y), 2L)) {
    return(integer())
  }
  is_code <- shape$n_distinct %in% 2:10
  stands_out <- is_exception(is_code) && is_exception(shape$whole == 1L) && nrow(values) >= 20L
  if (stands_out) {
    columns <- which(is_code & (shape$whole == 1L | shape$n_distinct <= nlevels(y)))
    return(Filter(function(j) copies_labels(values[, j], y, least_copy_agreement), columns))
  }
  columns <- which(is_code & shape$whole == 1L & shape$n_distinct <= nlevels(y))
  if (!mixed && mean(is_code) > 0.8) columns <- integer()
  first_of_class <- match(y, y)
  for (row in which(!is.na(y))) {
    differs <- values[row, columns] != values[first_of_class[[row]], columns]
    columns <- columns[!differs %in% TRUE]
  }
  Filter(function(j) copies_labels(values[, j], y, 1), unname(columns))
}

# Whether the codes give the labels, or the labels the codes. Errors are counted against those of
# always guessing the commonest, which a rare code or class would otherwise pass with.
copies_labels <- function(codes, y, agreement) {
  counts <- unclass(table(codes, y))
  n <- sum(counts)
  gives <- function(counts) {
    errors <- n - sum(apply(counts, 1L, max))
    guessing <- n - max(colSums(counts))
    guessing >= 2L && errors <= 2 * (1 - agreement) * guessing
  }
  n >= sum(!is.na(y)) / 2 && (gives(counts) || gives(t(counts)))
}

# Whole numbers that run in order, that fill their range with no repeat, that differ only in their
# last digits, or whose name says what they are.
find_numbering <- function(values, titles, shape) {
  n <- nrow(values)
  whole <- shape$whole == 1L & shape$n_distinct > 4L & !titles %in% clinical_names
  stands_out <- is_exception(shape$whole == 1L)
  named <- which(whole)[names_numbering(titles[whole])]
  if (n < 12L) {
    return(named)
  }
  # Minus the log of the chance that values drawn from such a range all differ.
  surprise <- n^2 / (2 * (shape$range + 1))
  crowded <- shape$range >= n - 1 & surprise > if (stands_out) 4 else 7 + log(ncol(values))
  is_numbering <- function(j) {
    column <- values[!is.na(values[, j]), j]
    is_distinct <- anyDuplicated(column) == 0L
    length(column) >= 0.9 * n && any(
      shape$sorted[[j]] == 1L && (is_distinct || stands_out && all(abs(diff(unique(column))) == 1)),
      crowded[[j]] && is_distinct,
      stands_out && min(column) > max(1e4, 10 * shape$range[[j]])
    )
  }
  union(named, Filter(is_numbering, which(whole & (shape$sorted == 1L | crowded | stands_out))))
}

# Numbers that stand for patients: many, each of a few rows that share a class, and either in
# unbroken runs or nearly all as common as each other.
find_repeated_ids <- function(values, y, shape) {
  are_ids <- function(j) {
    ids <- match(values[, j], unique(values[, j]))
    sizes <- tabulate(ids)
    in_runs <- sum(diff(ids) != 0L) < length(sizes)
    are_equal <- max(tabulate(sizes)[-1L], 0) >= 0.8 * length(sizes)
    fits_classes <- if (is.null(y)) {
      in_runs && are_equal
    } else {
      (in_runs || are_equal) && are_nested(ids, y)
    }
    length(sizes) >= 6L && length(sizes) <= 0.7 * length(ids) && fits_classes
  }
  if (is_exception(shape$whole == 1L)) {
    Filter(are_ids, which(shape$whole == 1L & shape$n_distinct >= 6L))
  }
}

names_numbering <- function(titles) {
  words <- paste0(
    "(?i)^(x|x[.]1|row[ ._-]?names?|(run|injection)[ ._-]?order|order)$|",
    "(^|[ ._-])(accession|barcode|serial|record|date|mrn|timestamp)([ ._-]|no$|number$|$)"
  )
  nzchar(titles) &
    (grepl(words, titles, perl = TRUE, useBytes = TRUE) & titles != "x" | names_patient_id(titles))
}

# Among the genes of a genome, any short word may be one, such as MOS, fu or os.
find_follow_up <- function(titles, mixed) {
  hopeful <- which(!grepl("[0-9]{2}|[0-9]$", titles, perl = TRUE, useBytes = TRUE))
  found <- hopeful[names_follow_up(titles[hopeful]) & !titles[hopeful] %in% clinical_names]
  is_genome <- length(titles) >= if (mixed) 5000L else 1000L
  found[!(is_genome & nchar(titles[found], "bytes") <= 3L)]
}

# EFS, TTR and MOS alone are genes.
names_follow_up <- function(titles) {
  unit <- "(time|days?|weeks?|months?|mos?|years?|yrs?)"
  span <- paste0(
    "(os|pfs|dfs|rfs|dss|dmfs|mfs|pfi|dfi|tte|fu|f_u|surv(ival)?|follow(ed|_up)(_period)?|",
    "followed|censor(ing|ed)?|(disease|progression|relapse|recurrence|event)_free)"
  )
  event <- paste0(
    "(death|event|relapse|recurrence|progression|metastasis|diagnosis|conversion|last.*|",
    "observation|contact)"
  )
  forms <- c(
    paste0("(?!mos?$)", unit, "(_(in_)?", unit, ")?"),
    paste0(
      "(", unit, "_(of_)?|[te]_)?((overall|last|.*free|.*specific)_)?", span,
      "(_(in_|\\d_)?", unit, ")*(_(event|stat(us)?|duration))?"
    ),
    paste0("(efs|ttr|ttp|", event, ")_(", unit, "|event|status)(_(", unit, "|to))*"),
    paste0("(", unit, "|t)_(to|until|2)_", event, ".*"),
    "vital_status|dead|death|died|deceased|event|stime|tstop|lenfol"
  )
  pattern <- paste0("(?i)^(", paste(forms, collapse = "|"), ")_$")
  grepl(gsub("_", "[ ._()-]*", pattern, fixed = TRUE), titles, perl = TRUE, useBytes = TRUE)
}

set_aside_samples <- function(study, set_aside) {
  samples <- rownames(study$values)
  is_control <- if (set_aside) find_lab_controls(study) else FALSE
  is_empty <- find_empty_samples(study$values) & !is_control
  if (!any(is_control | is_empty) || all(is_control | is_empty)) {
    return(study)
  }
  add_notes(study_rows(study, !is_control & !is_empty), c(
    note_samples("Left out, as blanks, pools or quality controls", samples[is_control]),
    if (any(is_control) && !undo_set_aside %in% study$notes) undo_set_aside,
    note_samples("Left out, as they hold next to no value", samples[is_empty])
  ))
}

# By the labels, by a column that says what kind each sample is, or by the samples' names. Where
# they are most of the samples, or one of only two classes, they are what is being studied.
find_lab_controls <- function(study) {
  titles <- names(study$samples)
  pattern <- "(?i)^(sample|injection|run)[ ._-]?(type|class|group|kind)$"
  about_kind <- names_class(titles) | grepl(pattern, titles, perl = TRUE, useBytes = TRUE)
  columns <- c(list(study$y, rownames(study$values)), study$samples[about_kind])
  found <- logical(nrow(study$values))
  for (column in Filter(function(column) is.character(column) || is.factor(column), columns)) {
    with_these <- found | names_lab_control(as.character(column))
    classes <- unique(stats::na.omit(study$y[!with_these]))
    keeps_classes <- length(classes) >= min(nlevels(study$y), 2L)
    if (mean(with_these) < 0.6 && keeps_classes) found <- with_these
  }
  found
}

names_lab_control <- function(labels) {
  before <- "(pool(ed)?|process|procedural|extraction|solvent|method|reagent|study|plasma|serum|qc)"
  kind <- "(blanks?|blk|pool(s|ed)?|[psl]?qcs?|quality_?control|ntc)"
  after <- "(_?(sample|pool))?(_?\\d+[a-z]?|_[a-z]){0,4}"
  pattern <- paste0("(?i)^(\\d+_)?(", before, "_?)?", kind, after, "$")
  grepl(gsub("_", "[ ._-]", pattern, fixed = TRUE), labels, perl = TRUE, useBytes = TRUE)
}

# A sample with a tenth of the usual number of values, or one of only zeros, has failed.
find_empty_samples <- function(values) {
  if (is_sparse(values)) {
    totals <- margins(values)$rows
    return(totals == 0 & mean(totals == 0) < 1 / 4)
  }
  is_empty <- logical(nrow(values))
  if (anyNA(values)) {
    n_measured <- rowSums(!is.na(values))
    is_empty <- n_measured <= stats::median(n_measured) / 10
  }
  if (ncol(values) >= 10L) {
    has_value <- function(part) rowSums(part != 0, na.rm = TRUE) > 0
    zeros <- which(!has_value(values[, spread_over(seq_len(ncol(values)), 50L), drop = FALSE]))
    zeros <- zeros[!has_value(values[zeros, , drop = FALSE])]
    if (length(zeros) < nrow(values) / 4) is_empty[zeros] <- TRUE
  }
  unname(is_empty)
}
