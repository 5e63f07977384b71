# Which row of a table is its header, if any is.

spanning_rows <- function(cells) {
  n_filled <- rowSums(cells != "")
  if (all(n_filled < 2L)) abort_no_rows()
  usual <- stats::median(utils::tail(n_filled[n_filled >= 2L], ceiling(sum(n_filled >= 2L) / 2)))
  which(n_filled >= 2L & n_filled > usual / 2)
}

# The first row that spans the table, unless it only groups the names in the row below.
find_header <- function(cells) {
  n_distinct <- function(row) length(setdiff(cells[row, ], ""))
  wide <- spanning_rows(cells)
  row <- wide[[1L]]
  for (below in wide[-1L]) {
    if (n_distinct(below) - n_distinct(row) <= !nzchar(cells[row, 1L])) break
    if (!names_sample(cells[below, 1L]) && any(is_numeral(cells[below, ]))) break
    row <- below
  }
  row
}

# The `header_row` and the width of the `margin`, if the table has a corner: see read_layout().
find_corner <- function(cells) {
  filled <- cells != ""
  start <- replace(max.col(filled, "first"), rowSums(filled) < 2L, NA)
  margin <- start[which(start > min(start, ncol(cells), na.rm = TRUE) + 1L)[1L]]
  if (is.na(margin)) {
    return(NULL)
  }
  numeral <- numerals_in(cells)
  in_block <- col(cells) > margin
  header_row <- match(TRUE, rowSums(filled & !numeral & !in_block) > margin / 2)
  is_numeric <- colSums(numeral & row(cells) > header_row) > 0L
  is_value <- in_block & rep(is_numeric, each = nrow(cells))
  spans <- function(cells) rowSums(cells & is_value) > sum(is_value[1L, ]) / 2
  # Unlike a row of data that lacks some annotation, it stands above the header or holds words.
  describes <- start == margin & !is_numeric[[margin]] & !numeral[, margin] & spans(filled) &
    (seq_along(start) < header_row | seq_along(start) == header_row + 1L & spans(!numeral))
  if (isTRUE(any(describes) && any(is_numeric & filled[header_row, ] & !numeral[header_row, ]))) {
    list(header_row = header_row, margin = margin)
  }
}

# Row names have no heading in what write.table() writes, and a spreadsheet pads such a header at
# its end. A header with one field to spare is put where more of its headings fit their columns. If
# that leaves numbers without a heading, or neither place is better, the head `is_askew`.
align_header <- function(head, options) {
  ruled <- Filter(function(row) all(is_rule(head$cells[row, ])), which(is_rule(head$cells[, 1L])))
  head$cells[ruled, ] <- ""
  width <- ncol(head$cells)
  row <- match(TRUE, rowSums(head$cells != "") > max(width / 2, 1L), nomatch = 1L)
  blank <- which(head$cells[row, ] == "")
  below <- head$cells[-seq_len(row), , drop = FALSE]
  is_full <- any(nzchar(below[, width]))
  is_short <- is_full & isTRUE(head$counts[row] < width)
  is_open <- is.null(c(options[["header"]], options$all_text))
  if (!any(is_short, is_open & identical(blank, if (is_full) width else 1L))) {
    return(head)
  }
  titles <- head$cells[row, -(if (is_short) width else blank)]
  is_numeric <- colSums(2L * numerals_in(below) - !below %in% missing_words) > 0L
  is_named <- names_annotation(titles) | names_feature(titles)
  fits <- name_shape(titles) == commonest(name_shape(titles)) & !is_named
  gain <- sum(fits == is_numeric[-1L]) - sum(fits == is_numeric[-width])
  if (is_short && any(gain == 0L, !is_named[[1L]])) gain <- 1L
  if (gain != 0L) head$cells[row, ] <- append(titles, "", if (gain > 0L) 0L else width)
  head$is_askew <- is_full & (gain == 0L | gain < 0L & is_numeric[[width]])
  head
}

check_aligned <- function(source, options) {
  if (isTRUE(source$head$is_askew) && is.null(options[["header"]])) {
    abort(c(
      "The last column has values but no heading, so the header may be one field off.",
      i = "If the first column is the one without a heading, move the header one cell to the right.
           If the headings are in place, set {.code header = TRUE}."
    ))
  }
}

# Whether the first row is a feature with its values, as in a file of counts, and not a corner
# followed by numbered samples.
lacks_header <- function(source, options) {
  if (length(c(options[["header"]], options$skip, options$all_text)) > 0L) {
    return(isFALSE(options[["header"]]))
  }
  name <- source$titles[[1L]]
  shown <- utils::head(seq_along(source$titles), 200L)
  below <- utils::head(source$head$cells[-seq_len(source$header_row), shown, drop = FALSE], 20L)
  is_numeric <- colSums(numerals_in(below)) > 0L & shown > 1L
  cells <- source$titles[shown][is_numeric & nzchar(source$titles[shown])]
  # A blank corner is a heading only above names.
  has_heading <- any(names_annotation(name), names_feature(name)) && any(nzchar(below[, 1L]))
  if (has_heading || sum(is_numeral(cells) | cells %in% missing_words) <= length(cells) / 2) {
    return(FALSE)
  }
  is_known <- as_keys(name) %in% c("name", "names", "mz", "mass") ||
    all(in_sheet(options$sample_sheet, cells))
  is_data <- naming_scheme(name) < 0L || length(source$titles) == 2L
  if (!any(is_data, is_known, are_sample_numbers(cells, below[, is_numeric]))) {
    abort(c(
      "The table seems to have no header: its first row is {quote_some(source$titles, 4L)}.",
      i = "Set {.code header = FALSE} if these are data, or {.code header = TRUE} if they are
           names."
    ))
  }
  is_data
}

# Samples' numbers are distinct, and either follow an order that is too long to be chance, or are
# unlike the values `below` them. The word in the corner tells nothing: "Locus" is a heading, but
# "Albumin" is not.
are_sample_numbers <- function(cells, below) {
  as_numbers <- function(text) stats::na.omit(parse_numbers(chartr(",", ".", text)))
  numbers <- as_numbers(cells)
  values <- as_numbers(spread_over(below, 5000L))
  steps <- diff(numbers)
  is_whole <- all(numbers %% 1 == 0)
  is_ordered <- if (length(steps) < 5L) all(is_whole, steps == 1) else abs(mean(sign(steps))) == 1
  is_unlike <- is_whole &&
    any(mean(values %% 1 != 0) > 0.5, grepl("^0\\d", cells), all(numbers > 100 * max(values, 0)))
  !any(cells %in% missing_words, duplicated(numbers)) && isTRUE(is_ordered || is_unlike)
}

# The head with only these `rows`, of which the first is the header and holds `titles`.
with_header <- function(head, rows, titles) {
  head$cells <- rbind(titles, head$cells[rows[-1L], , drop = FALSE], deparse.level = 0L)
  head[c("line", "counts")] <- list(head$line[rows], head$counts[rows])
  head
}

# Numbers the columns, in a row above `first_row`. A lone column of numbers is named by its file.
add_header <- function(head, first_row, file) {
  rows <- seq(first_row, nrow(head$cells))
  is_used <- colSums(head$cells[rows, , drop = FALSE] != "") > 0L
  titles <- ifelse(is_used, c("", seq_along(is_used[-1L])), "")
  numeric <- setdiff(which(colSums(numerals_in(head$cells[rows, , drop = FALSE])) > 0L), 1L)
  if (length(numeric) == 1L) titles[numeric] <- name_files(file)
  signal_notes(if (length(numeric) != 1L) "The table has no header, so its columns are numbered.")
  with_header(head, c(first_row, rows), titles)
}
