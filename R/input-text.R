# Names, labels and numbers as text.

# What people, spreadsheets and other programs write for a missing value.
missing_words <- c(
  "", "NA", "N/A", "n/a", "na", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "-", "--", ".", "?",
  "\u2013", "\u2014", "\\N", "<NA>", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!",
  "---", "No Data", "No data", "no data"
)

has_pattern <- function(text, pattern) {
  if (length(text) == 0L) logical() else grepl(pattern, text, perl = TRUE, useBytes = TRUE)
}

trim_spaces <- function(text) {
  edge <- "[ \t\r\n\u00a0\u200b\u202f\ufeff]+"
  padded <- which(has_pattern(text, "^[^!-~]|[^!-~]$"))
  padded <- padded[validEnc(text[padded])]
  if (length(padded) > 0L) text[padded] <- gsub(sprintf("^%s|%s$", edge, edge), "", text[padded])
  text
}

# Applies `transform` once to each distinct string.
by_distinct <- function(text, transform) {
  distinct <- unique(text)
  transform(distinct)[match(text, distinct)]
}

# Until bit64 is loaded, R takes the bits of an integer64 for those of a tiny double.
load_integer64 <- function(columns) {
  classed <- columns[kinds_of(columns) == "other"]
  if (any(vapply(classed, inherits, TRUE, "integer64"))) {
    check_installed("bit64", "for numbers of class integer64")
  }
  columns
}

# Whole numbers are written in full, where as.character() would give "1e+05".
as_text <- function(values) {
  if (is.object(values)) load_integer64(list(values))
  text <- as.character(values)
  if (is.double(values) && !is.object(values)) {
    whole <- which(values == round(values) & abs(values) < 1e17)
    text[whole] <- sprintf("%.0f", values[whole] + 0)
    text[is.na(values)] <- NA
  }
  text
}

# NA where the text is not a number. as.numeric() alone would also take "0x1A" and "1d5".
parse_numbers <- function(text) {
  pattern <- "^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?|[Ii]nf(inity)?)$"
  numbers <- rep(NA_real_, length(text))
  valid <- has_pattern(text, pattern)
  numbers[valid] <- as.numeric(text[valid])
  numbers
}

# Whether text is a number in any country's style, such as "-1.234,5". The bytes are those of a
# typographic minus and of two no-break spaces.
is_numeral <- function(text) {
  pattern <- paste0(
    "^(?:[-+]|\\xe2\\x88\\x92)?(?=[.,]?\\d)",
    "(?:\\d*|\\d{1,3}(?:(?:[.,' ]|\\xc2\\xa0|\\xe2\\x80\\xaf)\\d{3})+)",
    "(?:[.,]\\d*)?(?:[eE][-+]?\\d+)?$"
  )
  has_pattern(text, pattern)
}

numerals_in <- function(cells) {
  array(is_numeral(cells), dim(cells))
}

has_decimals <- function(cells) {
  any(is_numeral(cells) & has_pattern(cells, "[.,]"))
}

# An accent may be part of its letter or, as on macOS, a character of its own.
compose_accents <- function(text) {
  accented <- which(grepl("[^ -~]", text, useBytes = TRUE))
  if (length(accented) > 0L) {
    accented <- accented[utf8::utf8_valid(text[accented])]
    text[accented] <- utf8::utf8_normalize(text[accented])
  }
  text
}

# Blank and absent names become `prefix` and the position.
complete_names <- function(names, n, prefix) {
  if (is.null(names)) {
    return(sprintf("%s%d", prefix, seq_len(n)))
  }
  blank <- which(is.na(names) | !nzchar(names))
  if (length(blank) > 0L) names[blank] <- paste0(prefix, blank)
  names
}

repeated_in <- function(names) {
  unique(names[duplicated(names)])
}

check_distinct_features <- function(names, signal = abort) {
  if (anyDuplicated(names) > 0L) {
    signal(c(
      "Feature names must be distinct.",
      x = "Repeated: {quote_some(repeated_in(names))}.",
      i = "Merge them with {.code collapse_features(x)} or {.code read_expression(collapse = )},
           or rename them."
    ))
  }
}

# Spreadsheets turn genes such as MARCH1 and SEPT2 into dates.
warn_if_dates <- function(names) {
  month <- "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
  pattern <- paste0(
    "^(\\d\\d?[- ]", month, "(-\\d+)?|", month, "-\\d\\d|\\d{4}-\\d\\d-\\d\\d( [0:]+)?|",
    "\\d\\d?[/.]\\d\\d?[/.](\\d\\d){1,2})$"
  )
  # One search of all the names is far quicker than one of each.
  has_any <- has_pattern(paste(names, collapse = "\n"), paste0("(?m)", pattern))
  dates <- if (has_any) names[has_pattern(names, pattern)]
  if (length(dates) > 0L) {
    warn(c(
      "Some feature names look like dates: {quote_some(unique(dates))}.",
      i = "A spreadsheet does this to genes such as MARCH1 and SEPT2. Restore their names, since
           different genes can get one date, before you collapse repeats with
           {.fn collapse_features}."
    ))
  }
}
