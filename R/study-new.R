# Every exported function turns its input into a study, once. Nothing changes it afterwards.
#   values       double matrix, samples by features, with distinct names on both; NA, but no Inf.
#                It may be sparse or on disk if `use` is among the `cell_uses`
#   references   NULL, or further features that only serve to normalise
#   width        NULL, or the number of unnamed columns that were given, if some were set aside
#   scale        see find_scale(); `codes`, the numbers that stood for gaps
#   offsets      NULL, or what the counts carried: see R/study-offsets.R
#   normalise    what the user asked of the steps, and `use`, what they prepare for
#   y            factor without unused levels or NA, or NULL: the classes, or else the strata of
#   response     NULL for classes, or a matrix of each sample's number, or time and event, with the
#                `outcome` (its kind) and what read_outcome() knows of it
#   subject      factor, or NULL; `alike`, the same for rows that a network ranks one by one
#   blocks       NULL, or a factor of the rows that folds keep together, if not the subjects
#   covariates   data frame of the `adjust` columns (factors and doubles), or NULL
#   clinical     the same of the `clinical` columns, which may have gaps
#   cohort       factor or NULL, and `cohort_name`, the name of its column
#   columns      a named list of any other arguments that give one value a sample, or NULL
#   samples      data frame of sample annotation, perhaps without columns
#   genes        see gene_names(); `assay`, that of a container, or NULL
#   cautions     sentences that name what else may explain a result
#   notes        all that was set aside or found; `told`, those that the user has seen
#
# `use` is "panel", "screen", "network", "comparison" or "activity". `min_class_size` is the fewest
# subjects that a class needs; NULL means that `y` may be left out. `averaged` says that the caller
# averages replicates ("named": only those that have ids). Features named in `keep` are never
# doubted, nor are any but those that a panel is chosen `among`. `limit(features, annotations)`
# gives the features to be `used`, and others that may serve as `references`. `y` holds classes,
# unless `read_outcome`, from outcome_reader(), finds otherwise.
# `takes_cells` says that the caller can use the many cells of a subject: see has_subject_cells().
# `units` are those of an earlier study, whose steps the caller will replay: see offset_units().
as_study <- function(x, y = NULL, subject = NULL, adjust = NULL, assay = NULL,
                     min_class_size = NULL, normalise = "none", clinical = NULL, cohort = NULL,
                     columns = NULL, use = "panel", averaged = FALSE, keep = NULL, limit = NULL,
                     among = NULL, set_aside = TRUE, read_outcome = NULL, takes_cells = FALSE,
                     units = NULL, threads = 1L) {
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  if (missing(y)) y <- NULL
  if (is.null(y) && !is.null(min_class_size)) {
    abort("{.arg y} is needed: each sample's outcome, or the name of a sample column.")
  }
  normalise <- check_choice(normalise, normalise_choices, name = "normalise")
  set_aside <- check_flag(set_aside)
  reserved <- c(
    outcome_columns(y), named_columns(subject), named_columns(cohort), named_columns(adjust, Inf),
    named_columns(clinical, Inf), unlist(lapply(columns, named_columns), use.names = FALSE)
  )
  table <- in_offset_units(study_table(x, assay, reserved, use), x, units)
  subject <- subject %||% table$subject
  # Regulators' activities come from values that were normalised.
  if (normalise == "auto" && inherits(x, "regulator_activity")) normalise <- "none"
  study <- c(
    label_samples(table, y, subject, adjust, read_outcome),
    label_design(table, clinical, cohort, columns),
    list(assay = table$assay, genes = gene_names(table), normalise = normalise, use = use),
    list(told = table$reader_notes, notes = c(table$reader_notes, table$notes)),
    list(takes_cells = takes_cells)
  )
  doubts <- list(is_on = set_aside, is_mixed = is.list(x), keep = keep, among = among)
  study <- read_offsets_of(name_study(study), offsets_of(x, table$assay))
  if (has_many_cells(study$values)) {
    stated <- stated_scale(table)
    return(read_many_cells(study, stated, reserved, min_class_size, is.null(subject), averaged))
  }
  study <- read_columns_of(replace(study, "threads", threads), reserved, doubts)
  study <- read_rows_of(drop_unlabelled(study), stated_scale(table), doubts)
  check_design(study, min_class_size)
  study <- add_notes(study, describe_values(study$values, classes_of(study), study$shapes))
  fewest <- min_class_size %||% 4L
  study <- read_groups_of(study, reserved, fewest, is.null(subject), averaged, doubts)
  with_width(finish_study(study, limit, doubts), table$values)
}

# Columns without names are known by their place, so new samples must have those set aside too.
with_width <- function(study, given) {
  is_by_place <- is.null(colnames(given)) || identical(colnames(given)[1L], "V1")
  if (is_by_place && ncol(given) != ncol(study$values)) study$width <- ncol(given)
  study
}

ask <- function(message, .envir = parent.frame()) {
  abort(message, class = "regulanet_error_question", .envir = .envir)
}

# Moves the `reserved` columns, and those that would give the labels away, to the annotation, and
# reads codes as gaps. The columns' `shapes`, like `threads`, stay until the study is finished.
read_columns_of <- function(study, reserved, doubts) {
  features <- colnames(study$values)
  if (!is_sparse(study$values)) study$shapes <- column_shapes(study$values, study$threads)
  study <- to_annotation(study, intersect(features, setdiff(reserved, names(study$samples))))
  if (is_sparse(study$values)) {
    return(study)
  }
  if (doubts$is_on) {
    leaks <- find_leaks(study$values, study$y, study$shapes, doubts$is_mixed)
    leaks[["a copy of the outcome"]] <- find_copies(study$values, study$response)
    leaks <- lapply(leaks, function(columns) colnames(study$values)[columns])
    for (why in names(leaks)) study <- set_aside_columns(study, leaks[[why]], why, doubts)
  }
  if (doubts$is_mixed) {
    what <- "Used as features, unless you remove them or name them in `adjust`"
    study <- add_notes(study, note_names(what, intersect(colnames(study$values), clinical_names)))
  }
  if (study$normalise != "none") study$codes <- find_gap_codes(study$values, study$shapes)
  if (length(study$codes) == 0L) {
    return(study)
  }
  coded <- which(study$values %in% study$codes)
  study$values[coded] <- NA
  study$shapes <- column_shapes(study$values, study$threads)
  add_notes(study, sprintf(
    "Took %s of %s for missing; `normalise = \"none\"` keeps them.",
    count_of(length(coded), "value"), toString(sprintf("%.0f", study$codes))
  ))
}

set_aside_columns <- function(study, features, why, doubts) {
  features <- setdiff(intersect(features, colnames(study$values)), doubts$keep)
  what <- paste0("Left out, as ", why, " (`set_aside = FALSE` keeps them)")
  add_notes(to_annotation(study, features), note_names(what, features))
}

to_annotation <- function(study, features) {
  if (length(features) > 0L) {
    aside <- match(features, colnames(study$values))
    moved <- lapply(stats::setNames(aside, features), function(j) unname(study$values[, j]))
    study$samples <- new_frame(c(study$samples, moved), nrow(study$values))
    study$values <- study$values[, -aside, drop = FALSE]
    study$shapes <- lapply(study$shapes, `[`, -aside)
    check_not_empty(study$values)
  }
  study
}

# Leaves out failed samples and, where no label claims them, lab controls; and finds the scale.
read_rows_of <- function(study, stated, doubts) {
  leave_out <- function(rows, why) {
    if (length(rows) == 0L) {
      return(study)
    }
    note <- note_samples(paste("Left out, as", why), rownames(study$values)[rows])
    add_notes(study_rows(study, -rows), note)
  }
  empty <- find_empty_samples(study$values, study$y, any(study$shapes$n_missing > 0L))
  study <- leave_out(empty, "they hold next to no value")
  study$scale <- find_scale(study$values, stated, study$normalise)
  controls <- if (doubts$is_on) find_lab_controls(study)
  if (is.null(study$y)) {
    why <- "blanks, pools or quality controls (`set_aside = FALSE` keeps them)"
    return(leave_out(controls, why))
  }
  if (doubts$is_on) doubt_labels(study, controls)
  study
}

# A few whole numbers among other measurements may be ids, which are then no features.
read_groups_of <- function(study, reserved, fewest, seeks_subjects, averaged, doubts) {
  columns <- as.list(study$samples)[!names(study$samples) %in% reserved]
  is_whole <- study$shapes$whole == 1L
  if (doubts$is_on && seeks_subjects && is_exception(is_whole)) {
    numbers <- colnames(study$values)[is_whole & study$shapes$n_distinct >= 6L]
    numbers <- stats::setNames(nm = setdiff(numbers, doubts$keep))
    columns <- c(columns, lapply(numbers, function(feature) unname(study$values[, feature])))
  }
  study <- add_groups(study, columns, fewest, seeks_subjects, averaged)
  study$confounders <- setdiff(study$confounders, colnames(study$values))
  set_aside_columns(study, study$grouped_by, "row numbers or ids", doubts)
}

finish_study <- function(study, limit, doubts) {
  if (!is.null(limit)) {
    chosen <- limit(colnames(study$values), names(study$samples))
    if (study$normalise != "none" && length(chosen$references) > 0L) {
      study$references <- study$values[, chosen$references, drop = FALSE]
    }
    study$shapes <- lapply(study$shapes, `[`, match(chosen$used, colnames(study$values)))
    study$values <- take_columns(study$values, chosen$used)
  }
  chooses_markers <- !is.null(study$y) && study$use %in% c("panel", "screen")
  if (chooses_markers && doubts$is_on && is.null(doubts$among)) {
    doubt_columns(study, study$shapes, doubts$is_mixed, !colnames(study$values) %in% doubts$keep)
  }
  level <- if (chooses_markers) doubt_level(study)
  study$cautions <- c(describe_confounders(study$confounders), level)
  study$confounded_by <- study$confounders
  study[c("shapes", "threads", "given_names", "grouped_by", "confounders")] <- NULL
  add_notes(study, study$cautions)
}

# Only the values, named and checked, for a function that must give every sample back.
as_values <- function(x, assay = NULL) {
  values <- as_table(x, assay)$values
  check_not_empty(values)
  values <- name_study(list(values = values))$values
  check_finite(values)
  values
}

add_notes <- function(study, notes) {
  study["notes"] <- list(c(study$notes, notes))
  study
}

label_samples <- function(table, y, subject, adjust, read_outcome = NULL) {
  if (isFALSE(subject)) subject <- NULL
  study <- list(
    values = table$values, y = NULL,
    subject = if (!is.null(subject)) as_labels(sample_values(table, subject, "subject")),
    covariates = if (!is.null(adjust)) as_covariates(table, adjust),
    samples = table$samples
  )
  if (is.null(y)) {
    return(study)
  }
  given <- outcome_values(table, y)
  outcome <- if (!is.null(read_outcome)) read_outcome(given, outcome_columns(y), study)
  outcome <- outcome %||% list(y = as_classes(given))
  replace(study, names(outcome), outcome)
}

# NULL where `y` only holds the strata of a number or a time.
classes_of <- function(study) {
  if (is.null(study$response)) study$y
}

label_design <- function(table, clinical, cohort, columns) {
  column <- function(value, name) if (!is.null(value)) sample_values(table, value, name)
  list(
    clinical = if (!is.null(clinical)) as_covariates(table, clinical, "clinical"),
    cohort = if (!is.null(cohort)) as_labels(sample_values(table, cohort, "cohort")),
    cohort_name = if (!is.null(cohort)) named_columns(cohort) %||% "cohort",
    columns = Map(column, columns, names(columns))
  )
}

# The sample columns that steps may read, or NULL.
sample_frame <- function(study) {
  cohort <- if (!is.null(study[["cohort"]])) stats::setNames(study["cohort"], study$cohort_name)
  columns <- c(study$covariates, study$clinical, cohort)
  if (length(columns) > 0L) new_frame(columns[!duplicated(names(columns))], nrow(study$values))
}

# What folds keep together.
fold_blocks <- function(study) {
  study$blocks %||% study$subject
}

study_inputs <- function(study) {
  if (is.null(study$references)) study$values else cbind(study$values, study$references)
}

study_rows <- function(study, rows) {
  for (name in c("values", "y", "response", "subject", "cohort", "samples", "given_names")) {
    if (!is.null(study[[name]])) study[[name]] <- take_rows(study[[name]], rows)
  }
  for (name in c("y", "subject", "cohort")) {
    if (!is.null(study[[name]])) study[[name]] <- droplevels(study[[name]])
  }
  study$columns <- lapply(study$columns, `[`, rows)
  for (name in c("covariates", "clinical")) {
    if (!is.null(study[[name]])) study[[name]] <- droplevels(frame_rows(study[[name]], rows))
  }
  study
}

take_rows <- function(x, rows) {
  if (is.data.frame(x)) {
    return(frame_rows(x, rows))
  }
  if (is.null(dim(x))) x[rows] else x[rows, , drop = FALSE]
}

name_study <- function(study) {
  values <- study$values
  features <- complete_names(colnames(values), ncol(values), "V")
  warn_if_dates(features)
  check_distinct_features(features)
  samples <- complete_names(rownames(values), nrow(values), "")
  if (inherits(values, "dgCMatrix") && anyNA(values@x)) study$values <- as.matrix(values)
  study$given_names <- unname(samples)
  labels <- list(make.unique(unname(samples)), unname(features))
  if (!identical(dimnames(values), labels)) dimnames(study$values) <- labels
  study
}

drop_unlabelled <- function(study) {
  if (!anyNA(study$y)) {
    return(study)
  }
  keep <- !is.na(study$y)
  if (!any(keep)) abort("No sample has a label in {.arg y}.")
  unlabelled <- rownames(study$values)[!keep]
  warn("Left out {count_of(length(unlabelled), 'sample')} with no label: {quote_some(unlabelled)}.")
  note <- note_samples("Left out, as they have no label", unlabelled)
  study$told <- c(study$told, note)
  add_notes(study_rows(study, keep), note)
}

# These `rows` of some features, as new samples come.
study_samples <- function(study, features, rows = seq_len(nrow(study$values))) {
  covariates <- sample_frame(study)
  list(
    values = as.matrix(study_inputs(study)[rows, features, drop = FALSE]),
    covariates = if (!is.null(covariates)) frame_rows(covariates, rows)
  )
}
