# Which row of a table is its header, if any is.

spanning_rows <- function(cells) {
  n_filled <- rowSums(cells != "")
  if (all(n_filled < 2L)) abort_no_rows()
  usual <- stats::median(utils::tail(n_filled[n_filled >= 2L], ceiling(sum(n_filled >= 2L) / 2)))
  which(n_filled >= 2L & n_filled > usual / 2)
}

# Whether the first row is a feature with its values, as in a file of counts, and not a corner
# followed by numbered samples.
lacks_header <- function(source, options) {
  if (length(c(options[["header"]], options$skip, options$all_text)) > 0L) {
    return(isFALSE(options[["header"]]))
  }
  name <- source$titles[[1L]]
  cells <- utils::head(source$titles[-1L], 200L)
  cells <- cells[!cells %in% missing_words]
  below <- source$head$cells[-seq_len(source$header_row), , drop = FALSE]
  # A blank corner is a heading only above names.
  has_heading <- any(names_annotation(name), names_feature(name)) && any(nzchar(below[, 1L]))
  if (any(has_heading, sum(is_numeral(cells)) <= length(cells) / 2)) {
    return(FALSE)
  }
  if (naming_scheme(name) < 0L || length(source$titles) == 2L) {
    return(TRUE)
  }
  is_known <- as_keys(name) %in% c("name", "names", "mz", "mass") ||
    all(in_sheet(options$sample_sheet, cells))
  if (!is_known && !are_sample_numbers(cells, below[, -1L])) abort_no_header(source$titles)
  FALSE
}

# Fewer values than this may be in order by chance.
fewest_in_order <- 6L

# Samples' numbers are distinct, and either follow an order or are unlike the values `below` them.
# The word in the corner tells nothing: "Locus" is a heading, but "Albumin" is not.
are_sample_numbers <- function(cells, below) {
  as_numbers <- function(text) stats::na.omit(parse_numbers(chartr(",", ".", text)))
  numbers <- as_numbers(cells)
  values <- as_numbers(spread_over(below, 5000L))
  steps <- diff(numbers)
  is_ordered <- (all(steps > 0) || all(steps < 0)) &&
    (length(numbers) >= fewest_in_order || all(steps == 1))
  is_unlike <- all(numbers %% 1 == 0) &&
    any(mean(values %% 1 != 0) > 0.5, grepl("^0\\d", cells), all(numbers > 100 * max(values, 0)))
  anyDuplicated(numbers) == 0L && isTRUE(is_ordered || is_unlike)
}

abort_no_header <- function(titles) {
  abort(c(
    "The table seems to have no header: its first row is {quote_some(titles, 4L)}.",
    i = "Set {.code header = FALSE} if these are data, or {.code header = TRUE} if they are names."
  ))
}

# Numbers the columns, in a row above `first_row`. A lone column of numbers is named by its file.
add_header <- function(head, first_row, file) {
  rows <- c(first_row, seq(first_row, nrow(head$cells)))
  head$cells <- head$cells[rows, , drop = FALSE]
  head$cells[1L, ] <- c("", seq_len(ncol(head$cells) - 1L))
  head$cells[1L, colSums(head$cells[-1L, , drop = FALSE] != "") == 0L] <- ""
  numeric <- setdiff(which(is_numeral(head$cells[2L, ])), 1L)
  if (length(numeric) == 1L) {
    head$cells[1L, numeric] <- name_files(file)
  } else {
    signal_notes("The table has no header, so its columns are numbered.")
  }
  head[c("line", "counts")] <- list(head$line[rows], head$counts[rows])
  head
}

# The first row that spans the table, unless it only groups the names in the row below.
find_header <- function(cells, filled, options) {
  n_distinct <- function(row) length(unique(cells[row, filled[row, ]]))
  wide <- spanning_rows(cells)
  row <- wide[[1L]]
  for (below in wide[-1L]) {
    gain <- n_distinct(below) - n_distinct(row)
    if (gain <= !nzchar(cells[row, 1L])) break
    if (!names_sample(cells[below, 1L]) && any(is_numeral(cells[below, ]))) break
    row <- below
  }
  if (is.null(options[["header"]]) && looks_like_data(cells[row, ])) abort_no_header(cells[row, ])
  row
}

# Numbers that name features, such as masses, come in order or beside a heading for the samples.
looks_like_data <- function(titles) {
  numbers <- parse_numbers(chartr(",", ".", utils::head(titles, 50L)))
  found <- numbers[!is.na(numbers)]
  length(found) >= length(numbers) / 2 && any(found != round(found)) &&
    (length(found) < 5L || (is.unsorted(found) && is.unsorted(-found))) &&
    !any(names_annotation(titles[[1L]]), names_feature(titles[[1L]]))
}
