# A grid becomes expression data, once it is known which way the table lies.

read_table <- function(source, options) {
  grid <- read_grid(source, options)
  if (is.null(options$features_in) && is.null(options$format)) refuse_long(grid$columns)
  data_from_table(grid, options)
}

data_from_table <- function(grid, options) {
  for (name in c("annotation", "measurements")) {
    rows <- if (name == "measurements") utils::head(grid$columns[[1L]], 10L)
    absent <- setdiff(options[[name]], c(names(grid$columns), rows))
    if (length(absent) > 0L) abort("{.arg {name}} names no column: {quote_some(absent)}.")
  }
  grid$columns <- drop_totals(grid$columns)
  if (starts_with_ids(grid$columns, options)) {
    grid$columns[[1L]] <- as_text(grid$columns[[1L]])
    options$annotation <- c(options$annotation, names(grid$columns)[[1L]])
  }
  features_in <- options$features_in %||% find_orientation(grid, options$sample_sheet)
  if (features_in == "columns" && !is.null(options$intensity)) choose_kind(character(), options)
  read <- if (features_in == "rows") read_by_rows else read_by_columns
  drop_counters(read(grid, options), options)
}

# Whether a table of numbers alone starts with ids: distinct whole numbers, under a heading unlike
# the others, which are alike.
starts_with_ids <- function(columns, options) {
  kinds <- kinds_of(columns)
  shapes <- name_shape(names(columns)[seq_len(min(length(columns), 200L))])
  first <- columns[[1L]]
  !names(columns)[[1L]] %in% c(options$measurements, clinical_names) && all(
    kinds[[1L]] == "whole", kinds != "other", length(first) >= 10L, length(shapes) > 3L,
    shapes[-1L] == shapes[[length(shapes)]], shapes[[1L]] != shapes[[length(shapes)]]
  ) && !anyNA(first) && anyDuplicated(first) == 0L
}

# Rows at the end that sum up the table, or give the assays' limits.
drop_totals <- function(columns) {
  pattern <- "^((grand )?totals?|sum|mean|average|(max |plate )?lod|[lu]loq|missing.*freq.*):?$"
  n <- length(columns[[1L]])
  names <- as.character(utils::tail(columns[[1L]], min(n - 1L, 6L)))
  n_last <- sum(cumprod(grepl(pattern, rev(names), ignore.case = TRUE)))
  if (n_last == 0L) {
    return(columns)
  }
  signal_notes(note_names("Skipped at the end of the table", utils::tail(names, n_last)))
  lapply(columns, `[`, seq_len(n - n_last))
}

abort_no_values <- function(titles) {
  abort("The file has no column of measurements, only {quote_some(titles)}.")
}

# An id column may have read a name such as "NA" (sodium) as missing.
names_from <- function(column) {
  text <- as_text(column)
  replace(text, is.na(text), if (is.character(column)) "NA" else "")
}

read_by_columns <- function(grid, options) {
  columns <- grid$columns
  n <- length(columns[[1L]])
  has_class_column <- is.character(columns[[1L]]) && is.null(options$sample_sheet) &&
    starts_with_codes(columns[-1L]) && !any(names_class(names(columns)[-2L]))
  coded <- if (has_class_column) setdiff(names(columns)[[2L]], options$measurements)
  coded <- c(coded, setdiff(names(columns)[names_quality(names(columns))], options$measurements))
  parts <- split_columns(columns, c(options$annotation, coded), used = options$measurements)
  if (length(parts$measured) == 0L) abort_no_values(names(parts$annotation))
  id <- find_name_column(parts$annotation)
  if (is.na(id)) id <- match(TRUE, names_sample(names(parts$annotation)))
  samples <- complete_names(if (!is.na(id)) names_from(parts$annotation[[id]]), n, "")
  features <- complete_names(names(parts$measured), length(parts$measured), "V")
  aside <- setdiff(
    c(coded, parts$set_aside), c("", names(parts$annotation)[id], options$annotation)
  )
  signal_notes(
    note_aside("Taken as annotation, not as features", aside),
    if (nrow(grid$labels) > 0L) "Text under the header is taken to describe the features."
  )
  new_expression_data(
    bind_measurements(stats::setNames(parts$measured, features), samples),
    annotation_frame(parts$annotation, n, id, "sample"),
    c(list(feature = features), label_columns(grid$labels, parts$is_measured))
  )
}

read_by_rows <- function(grid, options) {
  parts <- split_samples(grid$columns, options)
  about <- parts$annotation
  # The first column of names, unless that only numbers the rows.
  id <- c(which(!vapply(about, numbers_rows, TRUE)), seq_along(about), NA)[[1L]]
  n <- length(grid$columns[[1L]])
  features <- complete_names(if (!is.na(id)) names_from(about[[id]]), n, "V")
  aside <- setdiff(parts$set_aside, c("", names(about)[id]))
  label_rows <- grid$labels[!names_class(grid$labels[, 1L]), 1L]
  signal_notes(
    note_aside("Taken as annotation, not as samples", aside, note_samples),
    if (is.null(options$n_label_rows)) note_names("Taken as labels, not as features", label_rows)
  )
  labels <- label_columns(grid$labels, parts$is_measured)
  data <- data_by_rows(parts$measured, features, about, id, labels)
  has_codes <- nrow(grid$labels) == 0L && has_class_row(grid)
  move_coded_rows(data, has_codes, options$measurements)
}

# As split_columns(), where the measured columns are samples. Those that the sheet lists are.
split_samples <- function(columns, options) {
  titles <- names(columns)
  listed <- if (!is.null(options$sample_sheet)) {
    setdiff(titles[-1L][in_sheet(options$sample_sheet, titles[-1L])], options$annotation)
  }
  used <- c(options$measurements, listed[vapply(columns[listed], has_numbers, TRUE)])
  kinds <- choose_kind(setdiff(titles[kinds_of(columns) != "other"], options$annotation), options)
  used <- setdiff(used, setdiff(kinds$others, options$measurements))
  described <- union(titles[names_feature(titles) | names_feature_annotation(titles)], kinds$others)
  names_row_id <- function(x) names_identifier(x) & !names_sample(x) & !names_subject(x)
  split <- function(aside) {
    parts <- split_columns(columns, c(options$annotation, aside), names_row_id, used)
    aside <- setdiff(aside, c(options$annotation, used))
    parts$set_aside <- c(parts$set_aside, aside[vapply(columns[aside], has_numbers, TRUE)])
    parts
  }
  parts <- split(described)
  # Names of features may be numbers, such as masses.
  if (length(parts$annotation) == 0L) parts <- split(described <- titles[[1L]])
  if (length(parts$measured) == 0L) abort_no_values(names(parts$annotation))
  unlike <- find_unlike_columns(parts$measured, used)
  if (length(unlike) > 0L) parts <- split(c(described, unlike))
  samples <- names(parts$measured)
  chosen <- samples %in% names(kinds$samples)
  samples[chosen] <- kinds$samples[samples[chosen]]
  names(parts$measured) <- complete_names(samples, length(samples), "")
  parts
}

# Rows of labels, as a column each, named by their first cell.
label_columns <- function(labels, is_measured) {
  columns <- lapply(seq_len(nrow(labels)), function(row) labels[row, is_measured])
  names(columns) <- complete_names(labels[, 1L], nrow(labels), "label")
  annotation_frame(columns, sum(is_measured))
}

# A class or batch coded in numbers stands among the first rows.
move_coded_rows <- function(data, first_is_class, used) {
  titles <- utils::head(colnames(data$values), 10L)
  is_named <- names_annotation(titles) | seq_along(titles) == first_is_class
  first <- which(is_named & !titles %in% used)
  coded <- Filter(function(j) all(data$values[, j] %% 1 == 0, na.rm = TRUE), first)
  if (length(coded) == 0L) {
    return(data)
  }
  titles <- colnames(data$values)[coded]
  signal_notes(note_aside("Taken as annotation, not as features", titles))
  moved <- lapply(stats::setNames(coded, titles), function(j) unname(data$values[, j]))
  new_expression_data(
    data$values[, -coded, drop = FALSE], c(data$samples, moved),
    frame_rows(data$features, -coded)
  )
}

# Ids stay text; other columns become numbers if nothing is lost by it. Column `id` is called
# `default` if it has no heading.
annotation_frame <- function(columns, n, id = NA, default = NULL) {
  titles <- as.character(names(columns))
  is_id <- names_identifier(titles) | names_feature(titles) | seq_along(titles) %in% id
  if (!is.na(id) && !nzchar(titles[[id]])) titles[[id]] <- default
  columns <- Map(as_annotation, unname(columns), is_id)
  new_frame(stats::setNames(columns, complete_names(titles, length(titles), "V")), n)
}

as_annotation <- function(column, is_id) {
  if (!is.character(column)) {
    return(if (is_id) as_text(column) else as.double(column))
  }
  # A lone dash or question mark can be a label, as in "+" and "-".
  column[column %in% c("", "NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "null")] <- NA
  numbers <- parse_numbers(column)
  lossless <- identical(is.na(numbers), is.na(column)) && !any(grepl("^0[0-9]", column)) &&
    length(unique(numbers)) == length(unique(column))
  if (lossless && !is_id) numbers else column
}
