# Which columns of a table are measurements, and which describe its rows.

kinds_of <- function(columns) {
  c("other", "fractional", "whole", "running")[.Call(ffi_column_kinds, columns)]
}

# Whether text is a column of measurements, perhaps spoilt by words such as "<LOD", rather than
# labels or codes of which some are numbers.
looks_measured <- function(column) {
  if (!is_plain_column(column) || is.numeric(column)) {
    return(is_plain_column(column))
  }
  text <- trim_spaces(as.character(column))
  numbers <- parse_numbers(text)
  found <- numbers[!is.na(numbers)]
  is_code <- any(has_pattern(text, "^0[0-9]+$")) ||
    (is.factor(column) && length(found) > 0L && all(found == round(found)))
  words <- text[is.na(numbers) & !text %in% c(missing_words, NA)]
  # Ranges such as "<50" and ">=50", with no number beside them, are labels.
  is_limit <- limit_side(words) != 0L & (length(found) > 0L | !grepl("\\d", words, useBytes = TRUE))
  words <- words[!is_limit]
  !is_code && any(
    all(is_numeral(words)),
    length(found) >= length(words) & length(unique(found)) > min(5L, length(found) / 2),
    length(unique(words)) <= 2L & any(found != round(found))
  )
}

is_plain_column <- function(column) {
  is.atomic(column) && NCOL(column) == 1L && !is.complex(column) && !is.raw(column)
}

abort_text_among_numbers <- function(text, feature, sample) {
  abort(c(
    "There is text among the numbers.",
    x = "Feature {quote_some(feature)} has {quote_some(text)} in sample {quote_some(sample)}.",
    i = "Likely causes are a unit, a decimal comma, or a spreadsheet's error after the log of
         zero.",
    i = "Give a number or leave the cell empty; {.fn read_expression} takes words for a missing
         value in {.arg na}, and annotation columns in {.arg annotation}."
  ))
}

# Splits a named list of columns into `measured` and `annotation`. `reserved` names columns that are
# annotation whatever they hold, and `used` those that are measurements. `set_aside` in the result
# names the annotation that holds numbers.
split_columns <- function(columns, reserved = NULL, by_name = names_annotation, used = NULL) {
  kinds <- kinds_of(columns)
  titles <- names(columns)
  coded <- which(kinds != "fractional")
  aside <- titles %in% reserved
  aside[coded] <- aside[coded] | kinds[coded] == "running" | by_name(titles[coded])
  is_measured <- kinds != "other" & !aside
  text <- which(kinds == "other" & !aside)
  is_measured[text] <- vapply(columns[text], looks_measured, TRUE)
  is_measured <- is_measured | titles %in% used
  others <- which(!is_measured & !titles %in% reserved)
  list(
    measured = columns[is_measured], annotation = columns[!is_measured], is_measured = is_measured,
    set_aside = titles[others[vapply(columns[others], has_numbers, TRUE)]]
  )
}

has_numbers <- function(column) {
  cells <- if (is.character(column)) spread_over(column, 200L)
  is.numeric(column) || sum(is_numeral(cells)) > sum(!is_empty(cells)) / 5
}

# Measurements as a matrix of samples by features. `rows` names the rows of the columns, or is
# NULL; with `by_rows` they are the features.
bind_measurements <- function(columns, rows, n = length(rows), by_rows = FALSE, strict = FALSE,
                              scale = NULL) {
  titles <- names(columns)
  limits <- list()
  for (j in which(kinds_of(columns) == "other")) {
    if (!is_plain_column(columns[[j]])) abort("Column {quote_some(titles[[j]])} must hold numbers.")
    cells <- read_cells(columns[[j]], function(text, row) {
      names <- list(titles[[j]], rows[row] %||% row)
      abort_text_among_numbers(text, names[[1L + by_rows]], names[[2L - by_rows]])
    })
    columns[[j]] <- cells$numbers
    at <- if (by_rows) j + (cells$at - 1) * length(columns) else cells$at + (j - 1) * n
    limits[[length(limits) + 1L]] <- list(at = at, text = cells$text)
  }
  values <- .Call(ffi_bind_columns, columns, n, by_rows)
  dimnames(values) <- if (by_rows) list(titles, rows) else list(rows, titles)
  gather <- function(field) unlist(lapply(limits, `[[`, field))
  at <- gather("at")
  if (length(at) == 0L) values else fill_limits(values, at, gather("text"), strict, scale)
}

# Expression data from a table with a row a feature. `numbers` has a column a sample, and `samples`
# more about each. `about` has the other columns, of which `id` is the one that names the features.
data_by_rows <- function(numbers, features, about, id = NA, samples = NULL, scale = NULL) {
  values <- bind_measurements(numbers, features, by_rows = TRUE, scale = scale)
  new_expression_data(
    values, c(list(sample = rownames(values)), samples),
    annotation_frame(about, length(features), id, "feature")
  )
}

# A column's `numbers`, with the positions (`at`) and `text` of values flagged as past a limit.
# `refuse` is called with any other text, and its position.
read_cells <- function(column, refuse) {
  if (is.numeric(column)) {
    return(list(numbers = as.double(column)))
  }
  text <- trim_spaces(as.character(column))
  numbers <- parse_numbers(text)
  at <- which(is.na(numbers) & !text %in% c(missing_words, NA))
  spoilt <- at[limit_side(text[at]) == 0L]
  if (length(spoilt) > 0L) refuse(text[[spoilt[[1L]]]], spoilt[[1L]])
  list(numbers = numbers, at = at, text = text[at])
}

# The position of the annotation column that names the rows, or NA.
find_name_column <- function(annotation) {
  titles <- names(annotation)
  is_text <- vapply(annotation, function(column) is.character(column) || is.factor(column), TRUE)
  likely <- unique(c(
    which(names_sample(titles)), which(names_identifier(titles)),
    which(is_text & !names_annotation(titles))
  ))
  last_resort <- !names_sample(titles[likely]) & vapply(annotation[likely], numbers_rows, TRUE)
  can_name <- function(column) is.atomic(column) && !anyNA(column) && anyDuplicated(column) == 0L
  Find(function(j) can_name(annotation[[j]]), likely[order(last_resort)], nomatch = NA_integer_)
}

numbers_rows <- function(column) {
  is.atomic(column) && column[1L] %in% 0:1 && isTRUE(all(diff(parse_numbers(as_text(column))) == 1))
}

new_frame <- function(columns, n) {
  `attributes<-`(columns, list(
    names = as.character(names(columns)), class = "data.frame", row.names = .set_row_names(n)
  ))
}
