# Every exported function turns its input into a study, once:
#   values         double matrix, samples by features, with distinct names on both; NA, but no Inf
#   y              factor without unused levels or NA, or NULL
#   subject        factor, or NULL
#   alike          the same for rows that are only nearly alike, if `averaged` is "named"
#   covariates     data frame of the `adjust` columns (factors and doubles), or NULL
#   clinical       the same of the `clinical` columns, which may have gaps
#   cohort         factor or NULL, and `cohort_name`, the name of its column
#   columns        a named list of any other arguments that give one value a sample, or NULL
#   samples        data frame of sample annotation, perhaps without columns
#   features       data frame of feature annotation, or NULL; `genes`, see gene_names()
#   assay          the assay of a container, or NULL
#   normalisation  see choose_normalisation(); `values` are as given, and the steps normalise them
#   depth          each sample's level, from all the samples, or NULL; not for use in folds
#   references     see limit_features()
#   notes          all that was set aside or changed; one message tells what is new
# `min_class_size` is the fewest subjects that a class needs; NULL means that `y` may be left out.
# `sparse` lets a dgCMatrix stay one. `averaged` says that the caller averages replicates
# ("named": only those that have ids), and `tame` that it would suffer from a wild value.
# Features named in `keep` are never set aside.
as_study <- function(x, y = NULL, subject = NULL, adjust = NULL, assay = NULL,
                     min_class_size = NULL, normalise = "none", clinical = NULL, cohort = NULL,
                     columns = NULL, sparse = FALSE, averaged = FALSE, tame = FALSE, keep = NULL,
                     set_aside = TRUE) {
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  if (missing(y)) y <- NULL
  if (is.null(y) && !is.null(min_class_size)) {
    abort("{.arg y} is needed: each sample's class, or the name of a sample column.")
  }
  normalise <- check_choice(normalise, normalise_choices, name = "normalise")
  set_aside <- check_flag(set_aside)
  reserved <- c(
    named_columns(y), named_columns(subject), named_columns(cohort), named_columns(adjust, Inf),
    named_columns(clinical, Inf), unlist(lapply(columns, named_columns), use.names = FALSE)
  )
  table <- as_table(x, assay, reserved, sparse = sparse)
  check_not_empty(table$values)
  study <- c(
    label_samples(table, y, subject, adjust), label_design(table, clinical, cohort, columns),
    list(features = table[["features"]], assay = table$assay, genes = gene_names(table))
  )
  study <- set_aside_features(study, reserved, mixed = is.list(x), keep, set_aside)
  if (normalise != "none") study <- open_coded_gaps(study)
  study <- drop_unlabelled(set_aside_samples(name_study(study), set_aside))
  check_design(study, min_class_size)
  study <- add_notes(study, describe_values(study$values, study$y))
  study <- add_normalisation(study, normalise, table[["unit"]])
  if (tame && normalise != "none") study <- tame_wild_values(study)
  if (isFALSE(averaged)) study <- add_depth_bound(study, normalise)
  if (is.null(subject)) study <- add_found_subject(study, reserved, averaged, min_class_size)
  study$needs_preparing <- needs_preparing(study)
  report_notes(c(table$notes, study$notes))
  study$notes <- c(table$reader_notes, table$notes, study$warned, study$notes)
  study[c("warned", "given_names")] <- NULL
  study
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

check_not_empty <- function(values) {
  if (nrow(values) == 0L) abort("The data have no samples.")
  if (ncol(values) == 0L) abort("The data have no features: no column holds measurements.")
}

label_samples <- function(table, y, subject, adjust) {
  if (isFALSE(subject)) subject <- NULL
  list(
    values = table$values,
    y = if (!is.null(y)) merge_spellings(as_labels(sample_values(table, y, "y"))),
    subject = if (!is.null(subject)) as_labels(sample_values(table, subject, "subject")),
    covariates = if (!is.null(adjust)) as_covariates(table, adjust),
    samples = table$samples
  )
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

add_normalisation <- function(study, normalise, unit = NULL) {
  # Regulators' activities come from values that were normalised.
  if (normalise == "auto" && "n_targets" %in% names(study$features)) normalise <- "none"
  normalisation <- choose_normalisation(study$values, normalise, unit, study$y)
  if (is.null(normalisation)) {
    return(study)
  }
  study$normalisation <- normalisation
  if (normalisation$method != "ranks") {
    step <- learn_references(study$values, seq_len(nrow(study$values)), normalisation, Inf)
    study$depth <- sample_levels(step, study$values)
  }
  undo <- "; `normalise = \"none\"` keeps the values as they are."
  add_notes(study, if (normalise == "auto") paste0(normalisation$text, undo))
}

# The study of just these features. If it is normalised, the others stay as `references`.
limit_features <- function(study, features) {
  inputs <- study_inputs(study)
  others <- setdiff(colnames(inputs), features)
  study$references <- if (!is.null(study$normalisation) && length(others) > 0L) {
    inputs[, others, drop = FALSE]
  }
  if (!is.null(study[["features"]])) {
    study$features <- frame_rows(study$features, match(features, colnames(study$values)))
  }
  study$values <- take_columns(inputs, features)
  study
}

study_inputs <- function(study) {
  if (is.null(study$references)) study$values else cbind(study$values, study$references)
}

study_rows <- function(study, rows) {
  by_sample <- c("values", "references", "y", "subject", "cohort", "depth", "samples")
  for (name in c(by_sample, "given_names", "alike")) {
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
  if (is_sparse(values) && anyNA(values@x)) study$values <- as.matrix(values)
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
  study$warned <- note_samples("Left out, as they have no label", unlabelled)
  study_rows(study, keep)
}

frame_rows <- function(frame, rows) {
  frame <- frame[rows, , drop = FALSE]
  rownames(frame) <- NULL
  frame
}

check_design <- function(study, min_class_size) {
  samples <- rownames(study$values)
  check_complete(study$subject, samples, "subject")
  check_complete(study[["cohort"]], samples, "cohort")
  if (!is.null(min_class_size)) check_classes(study$y, study$subject, min_class_size)
  for (title in names(study$covariates)) check_complete(study$covariates[[title]], samples, title)
  if (!is.null(study$covariates)) check_separable(study$covariates, study$y)
}

# Refuses values that cannot be used, and returns notes on gaps and constant features.
describe_values <- function(values, y) {
  if (is_sparse(values)) {
    return(check_finite(values))
  }
  summary <- summarise_columns(values, y)
  if (!isTRUE(max(abs(summary$mean), summary$sd) < sqrt(largest_value))) check_finite(values)
  features <- colnames(values)
  sparse <- is_mostly_missing(summary)
  if (all(sparse)) abort("Every feature is missing in most samples, so none can be used.")
  constant <- summary$sd == 0 & !sparse & nrow(values) > 1L
  c(
    describe_gaps(values, summary$n_missing),
    note_names("Left out, as missing in most samples of every class", features[sparse]),
    note_constant("where measured", features[constant]),
    note_constant("within a class", features[summary$flat_classes > 0L & summary$sd > 0])
  )
}

# Thousands of genes are silent in any tissue, and their names would only alarm.
note_constant <- function(where, features) {
  if (length(features) <= 100L) {
    return(note_names(paste("Constant", where), features))
  }
  sprintf("%s are constant %s, as silent genes are.", count_of(length(features), "feature"), where)
}

describe_gaps <- function(values, n_missing) {
  total <- sum(n_missing)
  if (total == 0) {
    return(NULL)
  }
  sprintf(
    "%s (%.2g%%) in %s.", count_of(total, "missing value"), 100 * total / length(values),
    count_of(sum(n_missing > 0), "feature")
  )
}
