# The arguments that give one value a sample: `y`, `subject` and `adjust`.

# The column names that such an argument holds, or NULL if it holds the values themselves.
named_columns <- function(value, fewer_than = 2L) {
  is_short <- length(value) == 1L || (length(value) > 1L && length(value) < fewer_than)
  if (is.character(value) && is.null(dim(value)) && is_short) value
}

# A sample column by name. It may be among the features, if it was coded in numbers.
sample_column <- function(table, column, name) {
  titles <- names(table$samples)
  if (sum(titles == column, na.rm = TRUE) > 1L) {
    abort("{.arg {name}} names {quote_some(column)}, but several columns have that name.")
  }
  if (column %in% titles) {
    return(unname(table$samples[[match(column, titles)]]))
  }
  if (column %in% colnames(table$values)) {
    return(unname(table$values[, match(column, colnames(table$values))]))
  }
  abort(c(
    "{.arg {name}} names a sample column, but there is no column {quote_some(column)}.",
    i = if (length(titles) > 0L) "The sample columns are {quote_some(titles, 20L)}.",
    i = if (length(titles) == 0L) "The data have no sample columns: give one value a sample.",
    i = if (column %in% rownames(table$values)) transposed_advice
  ))
}

transposed_advice <- "The data look transposed. Samples must be in rows: pass {.code t(x)}, or set
                      {.arg features_in} in {.fn read_expression}."

sample_values <- function(table, value, name) {
  if (!is.null(named_columns(value))) {
    value <- sample_column(table, value, name)
  } else if (length(dim(value)) == 2L && ncol(value) == 1L) {
    value <- stats::setNames(if (is.list(value)) value[[1L]] else c(value), own_row_names(value))
  }
  if (!is_plain_column(value)) {
    abort_argument(value, name, "a vector with one value a sample, or a sample column's name")
  }
  unname(value[match_samples(table$values, names(value), length(value), name)])
}

# The sample columns that `y` reads. It may be a formula, such as `~ Surv(months, died)`.
outcome_columns <- function(y) {
  if (inherits(y, "formula")) all.vars(y[[2L]]) else named_columns(y)
}

# As sample_values(), but `y` may be a formula, and may be or give a Surv object.
outcome_values <- function(table, y) {
  if (inherits(y, "formula")) {
    y <- evaluate_outcome(table, y)
  } else if (!is.null(named_columns(y))) {
    y <- sample_column(table, y, "y")
    if (is_plain_column(y)) {
      return(y)
    }
  }
  if (!inherits(y, "Surv")) {
    return(sample_values(table, y, "y"))
  }
  columns <- unclass(y)
  rows <- match_samples(table$values, rownames(columns), nrow(columns), "y")
  structure(columns[rows, , drop = FALSE], type = attr(y, "type"), class = "Surv")
}

evaluate_outcome <- function(table, formula) {
  known <- c(names(table$samples), colnames(table$values))
  titles <- outcome_columns(formula)
  # Columns such as `time` and `class` share their names with functions.
  is_object <- function(title) !is.function(get0(title, environment(formula), ifnotfound = c))
  titles <- titles[titles %in% known | !vapply(titles, is_object, TRUE)]
  columns <- lapply(stats::setNames(nm = titles), sample_column, table = table, name = "y")
  if (rlang::is_call(formula[[2L]], "Surv")) {
    check_installed("survival", "for a time to an event")
    columns$Surv <- survival::Surv
  }
  tryCatch(eval(formula[[2L]], columns, environment(formula)), error = function(cause) {
    abort("The outcome {.code {deparse1(formula[[2L]])}} cannot be worked out.", parent = cause)
  })
}

as_classes <- function(given) {
  if (inherits(given, "Surv")) {
    abort(c(
      "{.arg y} is a time to an event, and classes are needed here.",
      i = "{.fn regulanet} and {.fn screen_markers} take a time."
    ))
  }
  merge_spellings(as_labels(given))
}

own_row_names <- function(x) {
  if (!is.data.frame(x) || is.character(.row_names_info(x, 0L))) rownames(x)
}

# Each sample's position among `n` values that have the names `given`.
match_samples <- function(values, given, n, name) {
  samples <- rownames(values)
  if (!is.null(given) && !any(given %in% samples) && all(given %in% colnames(values))) {
    abort(c("The names of {.arg {name}} are those of the features.", i = transposed_advice))
  }
  if (matches_by_name(given, samples)) {
    return(match_names(given, samples, name))
  }
  if (n != nrow(values)) {
    abort(c(
      "{.arg {name}} must have one value a sample.",
      x = "There are {nrow(values)} samples (rows), but {.arg {name}} has {n} value{?s}.",
      i = if (n == ncol(values)) transposed_advice
    ))
  }
  seq_len(n)
}

# Repeated names that are no sample's come from a look-up such as `codes[labels]`.
matches_by_name <- function(given, samples) {
  !is.null(given) && !is.null(samples) && !identical(given, samples) &&
    (anyDuplicated(given) == 0L || any(given %in% samples))
}

match_names <- function(given, samples, name) {
  repeated <- intersect(repeated_in(given), samples)
  if (length(repeated) > 0L) {
    abort("{.arg {name}} has more than one value for {quote_some(repeated)}.")
  }
  position <- match(samples, given)
  if (anyNA(position)) {
    abort(c(
      "The names of {.arg {name}} do not match the samples.",
      x = "It has no value for {quote_some(samples[is.na(position)])}.",
      i = if (!all(given %in% samples)) "It names {quote_some(setdiff(given, samples))} instead.",
      i = "Correct the names, or drop them with {.fn unname} to match by position."
    ))
  }
  position
}

# A factor without outer spaces or unused levels, in an order that no locale changes.
as_labels <- function(values) {
  distinct <- if (is.factor(values)) levels(values) else unique(values)
  text <- trim_spaces(as_text(distinct))
  key <- compose_accents(text)
  text <- text[match(key, key)]
  labels <- text[match(values, distinct)]
  if (!is.factor(values)) {
    text <- text[order(if (is.character(values)) enc2utf8(text) else distinct, method = "radix")]
  }
  factor(labels, levels = setdiff(intersect(text, labels), c("", NA)))
}

# Labels that differ only in case take their commonest spelling.
merge_spellings <- function(y) {
  spellings <- levels(y)
  key <- spellings
  key[validEnc(key)] <- tolower(key[validEnc(key)])
  alike <- spellings[key %in% repeated_in(key)]
  if (length(alike) == 0L) {
    return(y)
  }
  # In labels as short as the genotypes "Aa" and "AA", case may be the whole point.
  if (any(nchar(alike) <= 2L)) {
    abort(c(
      "Some labels differ only in case: {quote_some(alike)}.",
      i = "Spell them alike if they are one class, or rename them if they are not."
    ))
  }
  by_count <- order(-tabulate(y, length(key)))
  merged <- spellings[by_count][match(key, key[by_count])]
  warn(c(
    "Labels that differ only in case are taken as one class: {quote_some(alike)}.",
    i = "Rename them if they are different classes."
  ))
  factor(merged[y], levels = spellings[spellings %in% merged])
}

check_classes <- function(y, subject, min_class_size) {
  if (nlevels(y) < 2L) {
    abort("{.arg y} must have two or more classes, but it has only {quote_some(levels(y))}.")
  }
  sizes <- if (is.null(subject)) tabulate(y, nlevels(y)) else subjects_per_class(y, subject)
  small <- which(sizes < min_class_size)
  if (length(small) > 0L) {
    unit <- if (is.null(subject)) "sample" else "subject"
    first <- small[[1L]]
    abort(c(
      "Each class needs at least {count_of(min_class_size, unit)}.",
      x = "Class {quote_some(levels(y)[[first]])} has {sizes[[first]]}.",
      x = if (length(small) > 1L) "Also too small: {quote_some(levels(y)[small[-1L]])}.",
      i = if (nlevels(y) > length(y) / 2) "{.arg y} must hold classes, not ids or measurements.",
      i = if (!anyNA(parse_numbers(levels(y)))) {
        "For a number, {.fn regulanet} and {.fn screen_markers} take {.code outcome = \"number\"}."
      },
      i = "Leave out a small class, or merge it with another."
    ))
  }
}

check_complete <- function(values, samples, name) {
  absent <- is.na(values) | is.infinite(values)
  if (any(absent)) {
    abort(c(
      "Every sample needs a value of {.field {name}}.",
      x = "There is none for {quote_some(samples[absent])}."
    ))
  }
}

# `adjust` as a data frame of factors and doubles, in the samples' order.
as_covariates <- function(table, adjust, name = "adjust") {
  n <- nrow(table$values)
  known <- c(names(table$samples), colnames(table$values))
  all_known <- is.character(adjust) && all(adjust %in% known)
  titles <- unique(if (all_known) adjust else named_columns(adjust, fewer_than = n))
  columns <- if (!is.null(titles)) {
    lapply(stats::setNames(nm = titles), sample_column, table = table, name = name)
  } else if (length(dim(adjust)) == 2L) {
    rows <- match_samples(table$values, own_row_names(adjust), nrow(adjust), name)
    as.list(as.data.frame(adjust)[rows, , drop = FALSE])
  } else {
    stats::setNames(list(sample_values(table, adjust, name)), name)
  }
  if (anyDuplicated(names(columns)) > 0L) abort("The columns of {.arg {name}} need distinct names.")
  if (length(columns) > 0L) new_frame(Map(as_covariate, columns, names(columns), name), n)
}

as_covariate <- function(column, title, name) {
  if (!is_plain_column(column)) {
    abort("Column {quote_some(title)} of {.arg {name}} must hold numbers or labels.")
  }
  if (is.character(column) || is.factor(column) || is.logical(column)) {
    return(as_labels(column))
  }
  # Batch 3 does not lie beyond batch 2.
  if (names_batch(title) || names_identifier(title)) as_labels(c(column)) else as.double(column)
}
