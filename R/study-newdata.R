# What new samples must hold:
#   markers     the features, in the order wanted
#   covariates  sample columns, of which those `with_gaps` may hold NA
#   optional    sample columns that are taken if they are there, and may hold NA
#   n_features  the width of the training data, which data without feature names must match
#   unmeasured  markers that are all NA, whether or not they have a column
#   units       NULL, or see offset_units(); `are_cycles`, whether the values are qPCR cycles
sample_needs <- function(markers, covariates = NULL, with_gaps = NULL, optional = NULL,
                         n_features = NULL, unmeasured = NULL, units = NULL, are_cycles = FALSE) {
  list(
    markers = markers, covariates = covariates, with_gaps = with_gaps, optional = optional,
    n_features = n_features, measured = markers[!markers %in% unmeasured], units = units,
    are_cycles = are_cycles
  )
}

# Samples to predict: `values`, `covariates` and `samples`. `needs` may be just the markers' names.
# `adjust` gives covariates that `newdata` does not hold.
as_new_samples <- function(newdata, needs, assay = NULL, adjust = NULL) {
  if (is.character(needs)) needs <- sample_needs(needs)
  take_markers(new_table(newdata, needs, named_columns(adjust, Inf), assay), needs, adjust)
}

# As as_new_samples(), with `y`, which may have gaps or be NULL, `subject` and the stated `scale`.
as_labelled_samples <- function(x, y, needs, subject = NULL, assay = NULL, adjust = NULL,
                                read_outcome = NULL) {
  named <- c(named_columns(adjust, Inf), outcome_columns(y), named_columns(subject))
  table <- new_table(x, needs, named, assay, name = "x")
  study <- label_samples(table, y, subject, adjust = NULL, read_outcome)
  new <- take_markers(table, needs, adjust)
  study[names(new)] <- new
  study$scale <- stated_scale(table)
  rownames(study$values) <- complete_names(rownames(new$values), nrow(new$values), "")
  study
}

# `named` are further sample columns to be read, which a matrix holds among its features.
# Only what is needed is converted, so the names of `all_features` are found on demand.
new_table <- function(x, needs, named, assay, name = "newdata") {
  markers <- needs$measured
  if (is.data.frame(x)) {
    if (needs$are_cycles) x <- mark_non_detects(x, markers)
    table <- as_table(x, assay, features = markers, name = name)
    table$samples <- new_frame(.subset(x, !names(x) %in% markers), nrow(x))
    return(c(table, all_features = function() names(x)))
  }
  if (is.atomic(x) && length(x) > 0L && length(dim(x)) < 2L && !rlang::is_string(x)) {
    x <- matrix(x, 1L, dimnames = list(NULL, names(x)))
  }
  wanted <- c(markers, needs$covariates, needs$optional, named)
  table <- c(
    as_table(x, assay, features = wanted, name = name),
    all_features = function() colnames(as_table(x, assay, name = name, sparse = TRUE)$values)
  )
  in_offset_units(table, x, needs$units)
}

take_markers <- function(table, needs, adjust) {
  markers <- needs$markers
  values <- select_markers(table, needs$measured, needs$n_features)
  if (ncol(values) < length(markers)) {
    values <- values[, match(markers, colnames(values)), drop = FALSE]
    colnames(values) <- markers
  }
  if (anyNA(values) || any(abs(values) > largest_value)) check_finite(values)
  list(values = values, covariates = new_covariates(table, needs, adjust), samples = table$samples)
}

select_markers <- function(table, markers, n_features) {
  values <- table$values
  features <- colnames(values)
  if (is.null(features) && ncol(values) > 0L) check_unnamed(values, markers, n_features)
  features <- complete_names(features, ncol(values), "V")
  columns <- match(markers, features)
  if (anyNA(columns)) abort_absent(markers[is.na(columns)], table)
  check_distinct_features(features[features %in% markers])
  values <- values[, columns, drop = FALSE]
  dimnames(values) <- list(rownames(values), markers)
  values
}

abort_absent <- function(absent, table) {
  others <- setdiff(table$all_features(), absent)
  found <- others[match(plain_feature(absent), plain_feature(others))]
  renamed <- sprintf("\"%s\" is there as \"%s\"", absent, found)[!is.na(found)]
  versioned <- all(without_version(absent) == without_version(found), na.rm = TRUE)
  how <- if (versioned) "under another version" else "spelt differently"
  abort(c(
    "The new data lack {count_of(length(absent), 'feature')} that the fit needs:
     {quote_some(absent)}.",
    i = if (any(absent %in% rownames(table$values))) transposed_advice,
    i = if (length(renamed) > 0L) {
      "{list_markers(renamed, 3L)}, {how}. If they are the same feature, give the new data the
       training names."
    },
    i = if (anyNA(found)) {
      "Features are matched by name. Name any that were not assayed in {.arg unmeasured}."
    }
  ))
}

# Ensembl and RefSeq put a version behind an accession, and UniProt an isoform.
without_version <- function(features) {
  sub("^([A-Z]+_?[0-9]{5,}[0-9A-Z]*)[.-][0-9]+$", "\\1", features)
}

# A name without its version, its case, and what read.csv() would change.
plain_feature <- function(features) {
  tolower(gsub("[^[:alnum:]]", "", make.names(without_version(features))))
}

check_unnamed <- function(values, markers, n_features) {
  named_in_training <- !all(grepl("^V[0-9]+$", markers))
  if (named_in_training || ncol(values) != (n_features %||% ncol(values))) {
    abort(c(
      "The new data have no feature names, so the markers cannot be found.",
      i = if (any(markers %in% rownames(values))) transposed_advice,
      i = if (named_in_training) "They need {quote_some(markers)}.",
      i = if (!named_in_training) "Give all {n_features} columns, in the training order."
    ))
  }
}

new_covariates <- function(table, needs, adjust) {
  titles <- unique(c(needs$covariates, needs$optional))
  if (length(titles) == 0L) {
    return(NULL)
  }
  given <- if (!is.null(adjust)) as_covariates(table, adjust)
  held <- intersect(setdiff(titles, names(given)), c(names(table$samples), colnames(table$values)))
  columns <- c(given, if (length(held) > 0L) as_covariates(table, held))
  absent <- setdiff(needs$covariates, names(columns))
  if (length(absent) > 0L) {
    abort("The fit takes {quote_some(absent)} into account, which the new samples need too.")
  }
  samples <- complete_names(rownames(table$values), nrow(table$values), "")
  for (title in setdiff(needs$covariates, needs$with_gaps)) {
    check_complete(columns[[title]], samples, title)
  }
  if (length(columns) > 0L) new_frame(columns[intersect(titles, names(columns))], length(samples))
}

# Labelled samples with the subjects that a study would find. Columns in `taken` have another use.
add_cohort_subjects <- function(cohort, taken) {
  columns <- as.list(cohort$samples)[!names(cohort$samples) %in% taken]
  # Other columns of a data frame may be features that the fit does not use.
  kinds <- kinds_of(columns)
  is_feature <- kinds == "fractional" | kinds == "whole" & sum(kinds == "whole") > most_id_columns
  study <- list(
    values = cohort$values, y = droplevels(cohort$y), samples = cohort$samples, use = "validation",
    scale = find_scale(cohort$values, cohort$scale), given_names = rownames(cohort$values),
    response = cohort$response
  )
  study <- add_groups(study, columns[!is_feature | names_id(names(columns))], 1L, TRUE)
  report_notes(c(study$notes, describe_confounders(study$confounders)))
  replace(cohort, "subject", list(study$subject))
}
