# A grid becomes expression data, once it is known which way the table lies.

read_table <- function(source, options) {
  check_aligned(source, options)
  corner <- if (is.null(options$header_row)) find_corner(source$head$cells)
  if (!is.null(corner)) {
    return(read_layout(source, options, corner$header_row, corner$margin))
  }
  grid <- read_grid(source, options)
  if (is.null(options$features_in) && is.null(options$format)) refuse_long(grid$columns)
  data_from_table(grid, options)
}

data_from_table <- function(grid, options) {
  check_named_columns(options, names(grid$columns), utils::head(grid$columns[[1L]], 10L))
  grid$columns <- drop_totals(grid$columns)
  if (starts_with_ids(grid$columns, options)) {
    grid$columns[[1L]] <- as_text(grid$columns[[1L]])
    options$annotation <- c(options$annotation, names(grid$columns)[[1L]])
  }
  features_in <- options$features_in %||% find_orientation(grid, options)
  if (features_in == "columns" && !is.null(options$intensity)) choose_kind(character(), options)
  read <- if (features_in == "rows") read_by_rows else read_by_columns
  data <- drop_counters(read(grid, options), options)
  as_cycles(drop_named_probes(data, options), grid$columns, options)
}

check_named_columns <- function(options, titles, rows = NULL) {
  absent <- c(setdiff(options$annotation, titles), setdiff(options$measurements, c(titles, rows)))
  if (length(absent) > 0L) abort("The file has no column {quote_some(absent)}.")
}

# Whether a table of numbers alone starts with ids: distinct whole numbers, under a heading unlike
# the others, which are alike.
starts_with_ids <- function(columns, options) {
  kinds <- kinds_of(columns)
  shapes <- name_shape(utils::head(names(columns), 200L))
  first <- columns[[1L]]
  all(
    !names(columns)[[1L]] %in% c(options$measurements, clinical_names), kinds[[1L]] == "whole",
    kinds != "other", length(first) >= 10L, length(shapes) > 3L, match(shapes, shapes)[-1L] == 2L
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
  coded <- names(columns)[c(2L[has_class_column], which(names_quality(names(columns))))]
  parts <- split_table(columns, coded, names_annotation, options$measurements, options)
  about <- names(parts$annotation)
  id <- c(match(options$id, about), find_name_column(parts$annotation), which(names_sample(about)))
  id <- id[!is.na(id)][1L]
  samples <- complete_names(if (!is.na(id)) names_from(parts$annotation[[id]]), n, "")
  features <- complete_names(names(parts$measured), length(parts$measured), "V")
  signal_notes(
    note_aside("Taken as annotation, not as features", setdiff(parts$set_aside, c("", about[id]))),
    note_samples("Rows under the header, taken to describe the features", grid$labels[, 1L])
  )
  new_expression_data(
    bind_measurements(stats::setNames(parts$measured, features), samples, scale = options$scale),
    annotation_frame(parts$annotation, n, id, "sample"),
    c(list(feature = features), label_columns(grid$labels, parts$is_measured))
  )
}

read_by_rows <- function(grid, options) {
  parts <- split_samples(grid$columns, options)
  about <- parts$annotation
  # The first column of names, or of masses, unless that only numbers the rows.
  is_number <- kinds_of(about) != "other" & !names_feature_annotation(names(about))
  id <- order(!names(about) %in% options$id, vapply(about, numbers_rows, TRUE), is_number)[1L]
  n <- length(grid$columns[[1L]])
  features <- complete_names(if (!is.na(id)) names_from(about[[id]]), n, "V")
  aside <- setdiff(parts$set_aside, c("", names(about)[id]))
  label_rows <- grid$labels[!names_class(grid$labels[, 1L]) & is.null(options$n_label_rows), 1L]
  signal_notes(
    note_aside("Taken as annotation, not as samples", aside, note_samples),
    note_aside("Taken as labels, not as features", label_rows)
  )
  labels <- label_columns(grid$labels, parts$is_measured)
  data_by_rows(parts$measured, features, about, id, labels, options$scale)
}

# As split_columns(), with `aside` as more annotation. So is a short run of numeric columns that
# ends at text, if its headings are words: the ids, lanes and amounts beside a block of values.
split_table <- function(columns, aside, by_name, used, options) {
  split <- function(aside) split_columns(columns, c(options$annotation, aside), by_name, used)
  parts <- split(aside)
  if (!any(parts$is_measured)) abort_no_values(names(columns))
  is_text <- !parts$is_measured
  is_text[is_text] <- !vapply(parts$annotation, has_numbers, TRUE)
  run <- cumsum(is_text) + 1L
  size <- tabulate(run[parts$is_measured], max(run))[run]
  among <- which(parts$is_measured & run < max(run) & size <= min(sum(is_text), max(size) / 2))
  among <- names(columns)[if (length(among) <= max(size)) among]
  aside <- setdiff(c(aside, among[names_word(among)]), c(options$annotation, used))
  if (any(aside %in% among)) parts <- split(aside)
  parts$set_aside <- union(aside[vapply(columns[aside], has_numbers, TRUE)], parts$set_aside)
  parts
}

# Where the measured columns are samples. Those that the sheet lists are.
split_samples <- function(columns, options) {
  titles <- names(columns)
  listed <- setdiff(titles[-1L][in_sheet(options$sample_sheet, titles[-1L])], options$annotation)
  used <- c(options$measurements, listed[vapply(columns[listed], has_numbers, TRUE)])
  kinds <- choose_kind(setdiff(titles[kinds_of(columns) != "other"], options$annotation), options)
  used <- setdiff(used, setdiff(kinds$others, options$measurements))
  described <- union(titles[names_feature(titles) | names_feature_annotation(titles)], kinds$others)
  names_row_id <- function(x) names_identifier(x) & !names_sample(x) & !names_subject(x)
  split <- function(aside) split_table(columns, aside, names_row_id, used, options)
  parts <- split(described)
  # Names of features may be numbers, such as masses.
  if (length(parts$annotation) == 0L) parts <- split(described <- titles[[1L]])
  # One column of numbers is a sample's beside its features' names alone, or as one file of many.
  is_lone <- length(parts$annotation) == 1L || isTRUE(options$is_part)
  unlike <- find_unlike_columns(parts$measured, c(used, names(kinds$samples)), 1L + is_lone)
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
