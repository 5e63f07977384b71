# Delimited text. Its first lines show where the table is, and one call of data.table parses it.

# The top of a file is read in these sizes, until one holds enough lines.
top_bytes <- 4^(8:13)

# A hundred lines after `skip`, or fewer if they are long and the data have begun. A line that
# starts with an empty cell may still be above them.
read_top_lines <- function(path, skip = 0L) {
  for (size in top_bytes) {
    bytes <- read_bytes(path, size)
    has <- function(byte) length(grepRaw(byte, bytes, fixed = TRUE)) > 0L
    line_end <- if (has("\r") && !has("\n")) "\r" else "\n"
    if (begins_with(bytes, "%ef%bb%bf")) bytes <- bytes[-(1:3)]
    lines <- as_lines(bytes, line_end)
    # Short of the end of the file, the last line may not be whole.
    is_all <- file.size(path) <= size
    lines <- utils::head(lines, min(skip + 100L, length(lines) - !is_all))
    is_data <- has_pattern(lines, "^[^#\t;,].*?[-0-9.\t;,| \"]{30}")
    n_data <- cumsum(is_data & seq_along(lines) > skip)
    enough <- which(n_data >= 3L & cumsum(nchar(lines, "bytes")) > 5e4)
    if (any(is_all, length(lines) == skip + 100L, length(enough) > 0L)) {
      return(structure(utils::head(lines, min(enough, Inf)), line_end = line_end))
    }
  }
  abort(c(
    "The file is too large: its first rows have more than {max(top_bytes) / 2^20} MB.",
    i = "Keep fewer columns, or save the table transposed."
  ))
}

# Calls scan() or count.fields(). A quote is an ordinary character unless a field starts with one.
scan_lines <- function(scanner, lines, separator, ..., has_quotes) {
  opens <- has_pattern(lines, sprintf("(^|[%s]) *\"", separator))
  connection <- rawConnection(charToRaw(paste0(c(lines, ""), collapse = "\n")))
  on.exit(close(connection))
  # The top of a file may end inside a quoted field, which is no fault.
  or_abort(suppressWarnings(scanner(
    connection,
    sep = if (separator == " ") "" else separator,
    quote = if (has_quotes && any(opens)) "\"" else "",
    blank.lines.skip = FALSE, comment.char = "", ...
  )), "The file has a quote that is never closed.")
}

# NA for a line that ends inside a quoted field.
count_fields <- function(lines, separator, has_quotes) {
  scan_lines(utils::count.fields, lines, separator, has_quotes = has_quotes)[seq_along(lines)]
}

commonest <- function(values) {
  values[[which.max(tabulate(match(values, values)))]]
}

# The mark that splits the most lines into the same number of fields.
find_separator <- function(lines, has_quotes) {
  occurs <- function(mark) sum(grepl(mark, lines, fixed = TRUE, useBytes = TRUE))
  marks <- Filter(function(mark) occurs(mark) > 0L, c("\t", ";", ",", "|"))
  if (length(marks) == 1L && occurs(marks) > length(lines) / 2) {
    return(marks)
  }
  agreeing <- vapply(marks, function(mark) {
    counts <- count_fields(lines, mark, has_quotes)
    max(tabulate(counts)[-1L], 0L)
  }, 0L)
  if (any(agreeing >= min(2L, length(lines)))) marks[[which.max(agreeing)]] else " "
}

is_blank_line <- function(lines) {
  !has_pattern(lines, "[^ \t\r]")
}

unquote <- function(text) {
  sub("^\"(.*)\"$", "\\1", text)
}

# The first rows as a character matrix, with each row's first line and number of fields.
text_head <- function(top, options) {
  numbers <- which(!is_blank_line(top) & seq_along(top) > (options$skip %||% 0L))
  lines <- gsub("\r", " ", check_utf8(top[numbers]), fixed = TRUE)
  if (length(lines) < 2L) abort_no_rows()
  has_quotes <- !isFALSE(options$has_quotes)
  separator <- find_separator(lines, has_quotes)
  counts <- count_fields(lines, separator, has_quotes)
  ends <- which(!is.na(counts))
  if (length(ends) < 2L) abort("The top of the file has a quote that is never closed.")
  counts <- counts[ends]
  fields <- scan_lines(
    scan, lines, separator,
    what = "", na.strings = character(), quiet = TRUE, encoding = "UTF-8", has_quotes = has_quotes
  )[seq_len(sum(counts))]
  cells <- matrix("", length(counts), max(counts))
  cells[cbind(rep(seq_along(counts), counts), sequence(counts))] <-
    trim_spaces(if (has_quotes) fields else unquote(fields))
  head <- list(
    cells = cells, counts = counts, line = numbers[c(0L, ends[-length(ends)]) + 1L],
    separator = separator, has_quotes = has_quotes, line_end = attr(top, "line_end")
  )
  align_header(head, options)
}

# The columns `select` (NULL for all) from the first row of data on.
text_body <- function(path, head, layout, select, style, options) {
  lines <- head$line[c(layout$header_row, layout$first_row)]
  counts <- head$counts[seq(layout$first_row, length(head$counts))]
  n_titles <- head$counts[[layout$header_row]]
  # Editors drop the tabs that end a line. Where a program's format is known, that is harmless.
  may_be_short <- all(
    !is.null(select), head$separator == "\t", diff(lines) == 1L, n_titles >= counts
  )
  width <- if (may_be_short) n_titles else commonest(c(counts[counts > 1L], n_titles))
  select <- select %||% seq_len(width)
  rows <- count_rows(path, head, width, may_be_short, lines[[2L]] - 1L, length(select))
  # From the header, data.table learns how far to fill short rows.
  from_header <- rows$n_short > 0
  is_even <- rows$n_full - rows$n_short == rows$n_seen
  columns <- unclass(or_abort(suppressWarnings(data.table::fread(
    file = path, skip = lines[[2L - from_header]] - 1L, header = from_header, fill = !is_even,
    nrows = if (is_even) Inf else rows$n_rows, select = if (length(select) < width) select,
    colClasses = list(character = select[intersect(layout$as_text, seq_along(select))]),
    sep = head$separator, dec = if (head$separator == ",") "." else style$decimal,
    quote = if (head$has_quotes) "\"" else "", na.strings = c("NA", layout$missing_words),
    integer64 = "double", keepLeadingZeros = TRUE, logical01 = FALSE, encoding = "UTF-8",
    data.table = FALSE, showProgress = FALSE, verbose = FALSE, nThread = options$threads
  )), "The file cannot be read as a table."))
  n <- length(columns[1L][[1L]])
  if (any(n < rows$n_full, n > rows$n_rows, length(columns) < length(select))) {
    abort("The rows of the table cannot be told apart. Look for an unmatched quote.")
  }
  text <- which(kinds_of(columns) == "other")
  columns[text] <- lapply(columns[text], finish_quotes, head$has_quotes)
  columns
}

# data.table leaves a quote inside a quoted field doubled.
finish_quotes <- function(column, has_quotes) {
  if (!is.character(column) || .Call(ffi_is_plain_text, column)) {
    return(column)
  }
  by_distinct(column, function(cells) {
    check_utf8(cells)
    gsub("\"\"", "\"", if (has_quotes) cells else unquote(cells), fixed = TRUE)
  })
}

# Refuses a table that is too large or uneven, which data.table would try, or read in part.
count_rows <- function(path, head, width, may_be_short, skip, n_columns) {
  most_rows <- floor(most_values / max(n_columns - 1L, 2L))
  rows <- .Call(
    ffi_count_rows, path, charToRaw(head$separator), charToRaw(head$line_end), head$has_quotes,
    may_be_short, width, skip, most_rows
  )
  if (rows$n_seen > most_rows) {
    abort(c(
      "The table is too large: it has over {format_count(most_rows)} rows of {n_columns} columns.",
      i = "The limit is {format_count(most_values)} values. Keep fewer features or samples."
    ))
  }
  if (rows$odd_line > 0) {
    abort(c(
      "The rows of the table differ in length.",
      x = "Line {as_text(rows$odd_line)} does not have the {width} fields of the others.",
      i = "The file may be cut short, or a cell may hold a separator or an unmatched quote."
    ))
  }
  if (rows$n_full == 0) abort_no_rows()
  below <- as_lines(read_bytes(path, 1e4, from = rows$end_offset), head$line_end)
  # GEO closes its tables with a line that starts with "!".
  is_note <- grepl(sprintf("^[^!].*[^%s \"]", head$separator), below, useBytes = TRUE)
  signal_notes(
    note_samples("Skipped below the table", below[is_note & validUTF8(below)]),
    if (rows$n_short > 0) {
      sprintf("The last cells of %s are absent, and taken as empty.", count_of(rows$n_short, "row"))
    }
  )
  rows
}
