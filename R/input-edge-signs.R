# Whether each edge of a table activates or represses. ?regulanet-edges has the rules. A mode is a
# signed number, whose size says how sure the sign is, or NA for an unknown sign.

sign_words <- c(
  activates = "^([+]$|activat|stimulat|induc|up.?regul|(up|pos|positive)\\b)",
  represses = "^(-$|\\xe2\\x88\\x92$|repress|inhibit|suppress|down.?regul|(down|neg|negative)\\b)",
  unsure = "^([-+/?]{2,3}$|[?]?$|unknown|dual|both|ambig)|activ.*(repress|inhib)|repress.*activ"
)

# Under these headings any number is a sign, even where none is negative.
sign_headings <- c("sign", "mor", "tfmode", "mode", "effect", "regulation")

# A word with a digit in it is a name.
says_sign <- function(text, what) {
  has_pattern(text, paste0("(?i)", sign_words[[what]])) & !has_pattern(text, "[0-9]")
}

edge_modes <- function(column) {
  if (!is.numeric(column)) {
    column <- by_distinct(as.character(column), function(text) {
      text <- trim_spaces(text)
      said <- says_sign(text, "activates") - says_sign(text, "represses")
      ifelse(said == 0 | says_sign(text, "unsure"), parse_numbers(text), said)
    })
  }
  replace(as.double(column), !is.finite(column), NA)
}

# For each column, 1 or -1 if it flags the edges that have that sign, and otherwise 0.
flag_signs <- function(table) {
  headings <- sub("^(is|consensus)", "", heading_keys(names(table)))
  said <- as.double(says_sign(headings, "activates") - says_sign(headings, "represses"))
  is_flag <- said != 0
  is_flag[is_flag] <- vapply(table[is_flag], function(flag) all(flag %in% unlist(flag_words)), TRUE)
  replace(said, !is_flag, 0)
}

flag_words <- list(on = c(1, "TRUE", "True", "true"), off = c(0, "FALSE", "False", "false", "", NA))

# With flags of one sign only, an edge that has none is of the other.
flag_modes <- function(flags, signs) {
  votes <- Reduce(`+`, Map(function(flag, sign) sign * flag %in% flag_words$on, flags, signs))
  replace(sign(votes), votes == 0, if (all(signs == signs[[1L]])) -signs[[1L]] else NA)
}

# Each column's rank as a source of signs, from 1 to 4, or NA.
sign_ranks <- function(table) {
  headings <- heading_keys(names(table))
  ranks <- vapply(seq_along(table), function(j) sign_rank(table[[j]], headings[[j]]), 1L)
  replace(ranks, flag_signs(table) != 0, 2L)
}

sign_rank <- function(column, heading) {
  if (!is.atomic(column) || grepl("strand", heading, fixed = TRUE)) {
    return(NA_integer_)
  }
  modes <- edge_modes(column)
  given <- modes[!is.na(modes)]
  if (heading %in% sign_headings && length(given) > 0L) {
    return(if (heading == "sign") 1L else 2L)
  }
  if (!holds_signs(column, modes)) {
    return(NA_integer_)
  }
  # Numbers from -1 to 1 leave out distances, fold changes and the logs of p-values.
  c(2L, 3L, 4L, NA)[[match(TRUE, c(
    all(given %in% -1:1), heading %in% edge_headings$weight, all(abs(given) <= 1), TRUE
  ))]]
}

# Numbers of which none is negative are weights, flags or identifiers. Of words, most must be signs,
# apart from those that say that there is none.
holds_signs <- function(column, modes) {
  if (is.numeric(column) || all(is.na(modes))) {
    return(any(modes < 0, na.rm = TRUE))
  }
  text <- as.character(column)
  is_other <- is.na(modes) & !is.na(text) & !by_distinct(text, function(x) says_sign(x, "unsure"))
  is_word <- !is.na(modes) & !by_distinct(text, is_numeral)
  sum(is_other) < sum(!is.na(modes)) && any(is_word | modes < 0, na.rm = TRUE)
}

# The `sign` and `weight` of each row, from the columns with the best of the `ranks`. Repeats among
# the `edges`, if those are given, all get the same sign.
edge_signs <- function(table, ranks, at, weight, edges, name) {
  if (all(is.na(ranks))) {
    return(list(sign = NULL, weight = weight))
  }
  columns <- which(ranks == min(ranks, na.rm = TRUE))
  modes <- agreed_modes(table[columns], name)
  if (at[["weight"]] %in% columns) modes <- sign(modes)
  size <- abs(replace(modes, is.na(modes), 1) * (weight %||% 1))
  rows <- if (is.null(edges)) seq_along(modes) else settle_repeats(edges, sign(modes) * size, table)
  sign <- 1 - 2 * (modes[rows] < 0)
  note_signs(table[columns], sign, name)
  list(sign = replace(sign, is.na(sign), 1), weight = size[rows])
}

agreed_modes <- function(columns, name) {
  flags <- flag_signs(columns)
  modes <- lapply(columns[flags == 0], edge_modes)
  if (any(flags != 0)) modes$flags <- flag_modes(columns[flags != 0], flags[flags != 0])
  Reduce(x = modes, function(one, other) {
    row <- match(TRUE, one * other < 0)
    if (!is.na(row)) {
      abort(c(
        "Cannot tell which column of {.arg {name}} holds the signs.",
        x = "{quote_some(names(columns))} could, and they disagree in row {row}.",
        i = "Call the right one {.field sign}, or drop the others."
      ))
    }
    ifelse(is.na(one), other, one)
  })
}

# For each row, the row whose sign its edge takes. Rows vote by their signed `weight`, once
# for each reference. A tie goes to activation.
settle_repeats <- function(edges, weight, table) {
  rows <- seq_along(weight)
  edge <- match(edges$regulator, edges$regulator) +
    as.double(length(rows)) * match(edges$target, edges$target)
  repeats <- which(edge %in% edge[duplicated(edge)])
  if (length(repeats) == 0L) {
    return(rows)
  }
  edge <- match(edge[repeats], unique(edge[repeats]))
  votes <- weight[repeats] * count_references(table[repeats, , drop = FALSE])
  side <- 1 - 2 * (rowsum(votes, edge, na.rm = TRUE)[edge] < 0)
  wins <- (votes * side > 0) %in% TRUE
  winner <- repeats[wins][match(edge, edge[wins])]
  losers <- which(!wins & !is.na(winner))
  replace(rows, repeats[losers], winner[losers])
}

count_references <- function(table) {
  lists <- Filter(function(column) !is.numeric(column) && lists_numbers(column), table)
  counts <- lapply(lists, function(ids) lengths(strsplit(as.character(ids), "[;,|]")))
  do.call(pmax, c(unname(counts), 1L))
}

# Numbers, or lists of them such as PubMed's identifiers, among which curators leave a few slips.
lists_numbers <- function(column) {
  is.numeric(column) ||
    sum(!has_pattern(column, "^[0-9;,| ]*$") & !is.na(column)) <= length(column) / 10
}

note_signs <- function(columns, sign, name) {
  titles <- names(columns)
  is_plain <- heading_keys(titles) %in% c(sign_headings, edge_headings$weight)
  signal_notes(
    if (!any(is_plain)) {
      sprintf(
        "Signs are read from %s of `%s`: %s of %s repress.", quote_some(titles), name,
        format_count(sum(sign < 0, na.rm = TRUE)), count_of(length(sign), "row")
      )
    },
    if (titles[[1L]] %in% columns[[1L]]) {
      sprintf("The headings of `%s` look like an edge: read its file with `header = FALSE`.", name)
    },
    if (anyNA(sign)) {
      paste0("Taken to activate, as unknown or dual: ", count_of(sum(is.na(sign)), "row"), ".")
    }
  )
}
