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
  filled <- cells != ""
  header_row <- options$header_row %||%
    if (is.null(options$skip)) find_header(cells, filled, options) else 1L
  rows <- which(seq_len(nrow(cells)) > header_row & rowSums(filled) > 0)
  if (length(rows) == 0L || ncol(cells) < 2L) abort_no_rows()
  if (isTRUE(options$all_text)) {
    return(list(header_row = header_row, first_row = rows[[1L]], as_text = seq_len(ncol(cells))))
  }
  below <- cells[rows, , drop = FALSE]
  numeral <- array(is_numeral(below), dim(below))
  absent <- !numeral
  absent[absent] <- below[absent] %in% c(missing_words, options$na)
  named <- holds_names(cells[header_row, ], below, options)
  n_labels <- options$n_label_rows %||% count_label_rows(below, numeral, absent, named)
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
    has_decimals <- any(is_numeral(below[, j]) & grepl("[.,]", below[, j]))
    named[[j]] <- any(named[[j]], !has_decimals, j == 1L, names_sample(titles[[j]]))
  }
  named[[1L]] <- any(named[[1L]], !nzchar(titles[[1L]]), options$features_in == "rows")
  named & !titles %in% options$measurements
}

# Rows under the header with words, and no number, where the rows further down have numbers.
count_label_rows <- function(below, numeral, absent, named) {
  numeric <- colSums(numeral) > 0 & !named
  numeric[[1L]] <- numeric[[1L]] && sum(numeric) == 1L
  is_word <- !numeral & !absent
  is_word[is_word] <- limit_side(below[is_word]) == 0L
  has_words <- rowSums(is_word[, numeric, drop = FALSE]) > 0
  is_label <- has_words & rowSums(numeral[, numeric, drop = FALSE]) == 0
  match(FALSE, is_label, nomatch = 1L) - 1L
}

new_grid <- function(columns, cells, layout, style, options) {
  titles <- cells[layout$header_row, ]
  n_titles <- max(which(nzchar(titles)), 0L)
  if (n_titles > length(columns)) {
    abort("The header has {n_titles} names, but the rows below it have {length(columns)} fields.")
  }
  used <- seq_along(columns)
  columns <- stats::setNames(columns[used], c(titles, character(length(columns)))[used])
  text <- which(kinds_of(columns) == "other")
  columns <- clean_columns(columns)
  if (!isTRUE(options$all_text)) {
    columns <- standardise_numbers(columns, setdiff(text, which(layout$named)), style, options)
  }

  between <- setdiff(seq_len(layout$first_row - 1L), seq_len(layout$header_row))
  labels <- cells[between, pmin(used, ncol(cells)), drop = FALSE]
  unnamed <- which(!nzchar(names(columns)))
  empty <- unnamed[vapply(columns[unnamed], function(column) all(is_empty(column)), TRUE)]
  kept <- setdiff(used, empty)
  list(
    columns = drop_blank_rows(columns[kept]),
    labels = labels[rowSums(labels != "") > 0, kept, drop = FALSE]
  )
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

drop_blank_rows <- function(columns) {
  blank <- which(is_empty(columns[[1L]]))
  for (column in columns) {
    blank <- blank[is_empty(column[blank])]
    if (length(blank) == 0L) {
      return(columns)
    }
  }
  if (length(blank) == length(columns[[1L]])) abort_no_rows()
  lapply(columns, `[`, -blank)
}
