# What text files and workbooks share: where the data lie below the header, and their columns.

abort_no_rows <- function() {
  abort("The file holds no table: it needs a header, rows of data, and two or more columns.")
}

# From the first rows, as a character matrix:
#   header_row, first_row  the header and the first row of data; rows between them hold labels
#   named                  which columns are annotation by their heading
#   as_text                columns to read as text
#   numerals               cells that show how numbers are written
#   missing_words          what the numeric columns, and no others, have for a missing value
find_layout <- function(cells, options) {
  header_row <- options$header_row %||% if (is.null(options$skip)) find_header(cells) else 1L
  rows <- which(seq_len(nrow(cells)) > header_row & rowSums(cells != "") > 0)
  if (length(rows) == 0L || ncol(cells) < 2L) abort_no_rows()
  below <- cells[rows, , drop = FALSE]
  numeral <- numerals_in(below)
  absent <- !numeral
  absent[absent] <- below[absent] %in% c(missing_words, options$na)
  named <- holds_names(cells[header_row, ], below, options) | isTRUE(options$all_text)
  n_labels <- options$n_label_rows %||%
    count_label_rows(below, numeral, absent, named, cells[header_row, 1L], options)
  if (n_labels >= length(rows)) abort_no_rows()
  data <- seq_along(rows) > n_labels
  is_text <- named | colSums(!numeral & !absent & data) > 0
  # A dash that stands beside plus signs is a label.
  labels <- chartr("+", "-", below[, is_text])
  list(
    header_row = header_row, first_row = rows[[n_labels + 1L]], named = named,
    as_text = which(is_text),
    numerals = utils::head(below[numeral & data & rep(!named, each = length(rows))], 2000L),
    missing_words = setdiff(below[absent], c("", "T", "F", "TRUE", "FALSE", labels))
  )
}

# Ids must be read as text even if they look like numbers. They stand at the table's sides. A
# column with decimals, under a heading such as "Protein", is a measurement unless it comes first.
holds_names <- function(titles, below, options) {
  named <- titles %in% options$annotation
  edges <- union(utils::head(seq_along(titles), 20L), utils::tail(seq_along(titles), 10L))
  edges <- edges[nzchar(titles[edges])]
  for (j in edges[names_identifier(titles[edges]) | names_feature(titles[edges])]) {
    named[[j]] <- any(named[[j]], !has_decimals(below[, j]), j == 1L, names_sample(titles[[j]]))
  }
  named[[1L]] <- any(named[[1L]], !nzchar(titles[[1L]]), options$features_in == "rows")
  named & !titles %in% options$measurements
}

# Rows under the header with words, and no number, where the rows further down have numbers; or with
# codes, beside a name such as "batch" or, as MetaboAnalyst has them, right under the samples.
count_label_rows <- function(below, numeral, absent, named, corner, options) {
  numeric <- colSums(numeral) > 0 & !named
  numeric[[1L]] <- numeric[[1L]] && sum(numeric) == 1L
  is_word <- (!numeral & !absent)[, numeric, drop = FALSE]
  is_word[is_word] <- limit_side(below[, numeric][is_word]) == 0L
  is_label <- rowSums(is_word) > 0 & rowSums(numeral[, numeric, drop = FALSE]) == 0
  top <- asplit(utils::head(below, 20L)[, spread_over(which(numeric), 100L), drop = FALSE], 1L)
  is_coded <- nzchar(below[, 1L]) & names_annotation(below[, 1L])
  is_coded[is_coded] <- !vapply(which(is_coded), function(row) has_decimals(below[row, -1L]), TRUE)
  if (names_sample(corner) && starts_with_codes(top, parse_numbers)) is_coded[[1L]] <- TRUE
  is_label <- is_label | is_coded & any(numeric) & !identical(options$features_in, "columns")
  if (all(is_label)) 0L else count_leading(is_label & !below[, 1L] %in% options$measurements)
}

# Rows of numbers are annotation too, if more rows of words stand round them.
count_leading <- function(is_label) {
  max(which(is_label & cumsum(is_label) > seq_along(is_label) / 2), 0L)
}

new_grid <- function(columns, cells, layout, style, options) {
  titles <- cells[layout$header_row, ]
  n_titles <- max(which(nzchar(titles)), 0L)
  if (n_titles > length(columns)) {
    abort("The header has {n_titles} names, but the rows below it have {length(columns)} fields.")
  }
  used <- seq_along(columns)
  columns <- stats::setNames(columns[used], c(titles, character(length(columns)))[used])
  text <- setdiff(which(kinds_of(columns) == "other"), which(layout$named))
  columns <- standardise_numbers(clean_columns(columns), text, style, options)
  between <- setdiff(seq_len(layout$first_row - 1L), seq_len(layout$header_row))
  labels <- cells[between, pmin(used, ncol(cells)), drop = FALSE]
  kept <- nzchar(names(columns))
  kept[!kept] <- !vapply(columns[!kept], function(column) all(is_empty(column)), TRUE)
  labels <- labels[rowSums(labels != "") > 0, kept, drop = FALSE]
  list(columns = drop_blank_rows(columns[kept]), labels = labels)
}

clean_columns <- function(columns) {
  text <- which(kinds_of(columns) == "other")
  columns[text] <- lapply(columns[text], function(column) {
    if (is.logical(column) && all(is.na(column))) {
      return(as.double(column))
    }
    column <- as.character(column)
    if (.Call(ffi_is_plain_text, column)) column else by_distinct(column, trim_spaces)
  })
  columns
}

is_empty <- function(column) {
  if (is.character(column)) is.na(column) | !nzchar(column) else is.na(column)
}

# Whether a cell is empty, or only part of a line that is drawn across the table.
is_rule <- function(column) {
  dashes <- "^([-=_]|\\xe2\\x80[\\x93\\x94])*$"
  is.na(column) | if (is.character(column)) has_pattern(column, dashes) else FALSE
}

drop_blank_rows <- function(columns) {
  blank <- seq_along(columns[[1L]])
  for (column in columns) {
    if (length(blank) > 0L) blank <- blank[is_rule(column[blank])] else break
  }
  if (length(blank) == length(columns[[1L]])) abort_no_rows()
  if (length(blank) > 0L) lapply(columns, `[`, -blank) else columns
}
