# A source is an open file, as the formats see it. It is an environment, since the last four of
# these are worked out only when a format asks for them:
#   file    the user's path
#   path    the file to read: for text, unpacked and in UTF-8
#   kind    "text", "workbook", "parquet" or "hdf5"
#   top     the first lines of text; else none
#   body    function that gives the columns below the header (see read_grid())
#   head    list with `cells`, the first rows as a character matrix, and `line`, where each starts
#   titles  the first row that spans the table
#   keys    the first titles, as as_keys() gives them
#   corner  the head's first columns, with their words as such keys
# A workbook's source also has its `sheet`, and the names of all `sheets`.

with_source <- function(file, options, read) {
  start <- read_bytes(file, 8L)
  if (begins_with(start, "PK%03%04") || begins_with(start, "%d0%cf%11%e0")) {
    return(with_workbook(file, options, read))
  }
  if (!is.null(options$sheet)) abort("{.arg sheet} applies only to a workbook.")
  if (begins_with(start, "%89HDF")) {
    return(read(hdf5_source(file)))
  }
  if (begins_with(start, "PAR1")) {
    return(read(parquet_source(file)))
  }
  with_plain_text(file, options$encoding, function(path) {
    refuse_unsupported(path)
    read(text_source(file, path, options))
  })
}

# In `start`, "%89" stands for that byte.
begins_with <- function(bytes, start) {
  start <- charToRaw(utils::URLdecode(start))
  identical(utils::head(bytes, length(start)), start)
}

new_source <- function(file, path, kind, head, body, top = character()) {
  force(top)
  delayedAssign("header_row", spanning_rows(head$cells)[[1L]])
  delayedAssign("titles", head$cells[header_row, ])
  delayedAssign("keys", as_keys(utils::head(titles, 1000L)))
  delayedAssign("corner", {
    left <- head$cells[, seq_len(min(ncol(head$cells), 30L)), drop = FALSE]
    words <- which(has_pattern(left, "^[A-Za-z]\\D*$"))
    replace(left, words, by_distinct(left[words], as_keys))
  })
  environment()
}

# Headings without case or punctuation, which read.table() and versions of a program change.
as_keys <- function(titles) {
  tolower(gsub("[^A-Za-z0-9]+", "", titles, perl = TRUE, useBytes = TRUE))
}

# Columns under the keys of their headings.
by_key <- function(columns) {
  stats::setNames(as.list(columns), as_keys(names(columns)))
}

# The position of the first of `keys` that the source has as a heading, or NA.
find_column <- function(source, keys) {
  c(stats::na.omit(match(keys, source$keys)), NA)[[1L]]
}

first_line <- function(source) {
  c(source$top[!is_blank_line(source$top)], "")[[1L]]
}

text_source <- function(file, path, options) {
  force(file)
  top <- read_top_lines(path, (options$skip %||% 0L) + (options$n_label_rows %||% 0L))
  new_source(file, path, "text", text_head(top, options), function(...) text_body(path, ...), top)
}

parquet_source <- function(file) {
  check_installed("nanoparquet", "to read a Parquet file")
  in_parquet <- function(code) or_abort(code, "The Parquet file is damaged or cut short.")
  about <- in_parquet(nanoparquet::read_parquet_info(file))
  schema <- in_parquet(nanoparquet::read_parquet_schema(file))
  titles <- schema$name[!is.na(schema$type)]
  if (about$num_rows == 0 || length(titles) < 2L) abort_no_rows()
  new_source(file, file, "parquet", list(cells = rbind(titles, deparse.level = 0L)), function(j) {
    check_size(about$num_rows, length(j))
    as.list(in_parquet(nanoparquet::read_parquet(file, col_select = j)))
  })
}

# A grid is a list of:
#   columns  the data, named by the header; each column is numeric or cleaned text
#   labels   character matrix of any rows between the header and the data
# `select` gives the positions of the columns to read. `options` may fix the `header_row` and
# `n_label_rows`; its `annotation` columns are read as text.
read_grid <- function(source, options, select = NULL) {
  if (source$kind == "parquet") {
    columns <- clean_columns(source$body(select %||% seq_along(source$titles)))
    return(list(columns = columns, labels = matrix("", 0L, length(columns))))
  }
  head <- source$head
  if (is.null(options$header_row) && lacks_header(source, options)) {
    head <- add_header(head, source$header_row, source$file)
    options$header_row <- 1L
  }
  cells <- if (is.null(select)) head$cells else head$cells[, select, drop = FALSE]
  layout <- find_layout(cells, options)
  # In a workbook, only numbers stored as text say anything about the decimal mark.
  numerals <- if (source$kind == "text") layout$numerals
  has_semicolons <- identical(head$separator, ";")
  style <- number_style(as.character(numerals), options$decimal, has_semicolons)
  # Where the values leave it open, a mass such as "245,6785" beside them shows the decimal mark.
  if (!style$sure && has_semicolons) style <- number_style(cells[is_numeral(cells)], NULL, TRUE)
  new_grid(source$body(head, layout, select, style, options), cells, layout, style, options)
}

# The columns of a table whose header a format has recognised, named by their headings.
read_columns <- function(source, options, text, numbers) {
  options$header_row <- source$header_row
  options$n_label_rows <- options$n_label_rows %||% 0L
  options[c("annotation", "measurements")] <- list(source$titles[text], source$titles[numbers])
  select <- sort(unique(c(text, numbers)))
  columns <- drop_totals(read_grid(source, options, select)$columns)
  list(text = columns[select %in% text], numbers = columns[match(numbers, select)])
}

# The first of the top rows that has one of the headings in each set of `keys`, or NA.
find_row <- function(source, ...) {
  has <- function(set) rowSums(array(source$corner %in% set, dim(source$corner))) > 0L
  match(TRUE, Reduce(`&`, lapply(list(...), has)))
}

# A file in sections is held in memory as lines. A sheet's cells are joined by tabs.
source_lines <- function(source) {
  if (source$kind == "workbook") {
    cells <- lapply(source$columns, function(x) gsub("[\t\r\n\"]", " ", cells_as_text(x)))
    return(do.call(paste, c(unname(cells), sep = "\t")))
  }
  check_file_size(file.size(source$path), most_recoded_bytes)
  sub("^\ufeff", "", read_lines(source$path))
}

# The cells of each line that hold something, whatever separates them.
count_filled <- function(lines) {
  lengths(regmatches(lines, gregexpr("[^\t,; \"][^\t,;]*", lines)))
}

# Calls `read` with a source of just these `lines`, the first of which is its header, and the
# options that apply to it.
with_section <- function(source, lines, options, read) {
  path <- tempfile()
  on.exit(unlink(path))
  append_bytes(charToRaw(paste0(lines, "\n", collapse = "")), path)
  options[c("skip", "header", "header_row")] <- list(NULL, NULL, 1L)
  section <- text_source(source$file, path, options)
  section$header_row <- 1L
  read(section, options)
}
