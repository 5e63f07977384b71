# Decimal marks and thousands separators.

# `decimal` is the decimal mark; `grouped` says whether the other mark may separate thousands. A
# numeral such as "1,234" shows neither, and `sure` is FALSE if there is nothing else to go by.
number_style <- function(numerals, decimal = NULL, lean_to_comma = FALSE) {
  if (!is.null(decimal)) {
    return(list(decimal = decimal, grouped = TRUE, sure = TRUE))
  }
  count <- function(pattern, among = numerals) sum(grepl(pattern, among, perl = TRUE))
  clear <- numerals[!grepl("^\\D?[1-9]\\d{0,2}[.,]\\d{3}$", numerals, perl = TRUE)]
  commas <- count("^[^,]*,[^.,]*$|[.].*[.]", clear)
  points <- count("^[^.]*[.][^.,]*$|,.*,", clear)
  sure <- commas + points > 0L
  # Between semicolons, "1.234" beside "987" may well be a count. Leaning to the comma has such a
  # numeral refused, not misread.
  doubtful <- count(",") > 0L || (count("[.]") > 0L && count("^\\d{2,3}$") > 0L)
  comma <- if (sure) commas > points else lean_to_comma && doubtful
  list(
    decimal = if (comma) "," else ".", grouped = count("[.,].*[.,]") > 0L, sure = sure || comma
  )
}

# Rewrites numerals in plain form. One that does not fit the style stays, and is refused later.
plain_numerals <- function(text, style) {
  plain <- gsub("\u2212", "-", text, fixed = TRUE)
  other <- if (style$decimal == ",") "." else ","
  groups <- sprintf("[' \u00a0\u202f%s]", if (style$grouped) other else "")
  pattern <- sprintf("^[-+]?[1-9]\\d{0,2}(%s\\d{3})+([%s]\\d*)?$", groups, style$decimal)
  in_groups <- grepl(pattern, plain, perl = TRUE)
  plain[in_groups] <- gsub(groups, "", plain[in_groups])
  misfit <- which(is_numeral(text) & grepl(other, plain, fixed = TRUE))
  if (length(misfit) > 0L) {
    abort(c(
      "It is not clear what number {quote_some(text[[misfit[[1L]]]])} is.",
      i = "Set {.arg decimal} to {.val .} or {.val ,}; the other mark may only separate thousands.
           If the column is not a measurement, name it in {.arg annotation}."
    ))
  }
  plain <- chartr(style$decimal, ".", plain)
  ifelse(is.na(parse_numbers(plain)), text, plain)
}

# Text columns that are mostly numerals get them in plain form, with the user's `na` blanked.
standardise_numbers <- function(columns, text, style, options) {
  text <- text[vapply(columns[text], is.character, TRUE)]
  words <- options$na[!is_numeral(options$na)]
  if (length(words) > 0L) {
    columns[text] <- lapply(columns[text], function(cells) replace(cells, cells %in% words, NA))
  }
  mostly_numerals <- function(cells) {
    cells <- spread_over(cells, 5000L)
    cells <- cells[!cells %in% c(missing_words, NA)]
    sum(is_numeral(cells)) > sum(limit_side(cells) == 0L) / 2
  }
  text <- text[vapply(columns[text], mostly_numerals, TRUE)]
  if (length(text) > 0L && is.null(options$decimal)) {
    cells <- unlist(columns[text], use.names = FALSE)
    seen <- number_style(cells[is_numeral(cells)])
    if (!style$sure) style$decimal <- seen$decimal
    style$grouped <- style$grouped || seen$grouped
  }
  columns[text] <- lapply(columns[text], plain_numerals, style = style)
  columns
}
