# Values that an instrument flags as under or over its limits, such as "<LOD" and ">1000".

# What qPCR instruments write for a well that never crossed the threshold.
undetermined <- "undet(ermined|[.])?|no ?(c[tq]|amp)"

is_undetermined <- function(text) {
  has_pattern(text, sprintf("(?i)^(%s)$", undetermined))
}

# -1 for under a limit, 1 for over it, and 0 for any other text.
limit_side <- function(text) {
  text <- gsub("\\xc2\\xa0", " ", text, perl = TRUE, useBytes = TRUE)
  matches <- function(...) has_pattern(text, paste0("(?i)^(", ..., ")$"))
  limit <- "=? ?([lu]?l?o[dq]|m?dl|[lu]ql|min|max|range|std|-?[0-9]*[.,]?[0-9]+(e[-+]?[0-9]+)?)"
  under <- matches(
    "(<|\\xe2\\x89\\xa4|below |under )", limit,
    "|l?lo[dq]|n[./]?d[.]?|b[dq]l|bl?lo?[dq]|oor ?<?|< ?oor|(not |un)detected|", undetermined
  )
  over <- matches("(>|\\xe2\\x89\\xa5|above |over )", limit, "|ulo?q|alq|aql|oor ?>|> ?oor")
  over - under
}

# Fewer measured values than this do not show where a marker's range ends.
fewest_for_limits <- 5L

# Puts the flagged cells `at` just outside their marker's measured range: by one standard deviation,
# but by no more than a factor of two. A stated limit takes the place of that end of the range.
# With `strict`, a marker that has too few values to go by is refused.
fill_limits <- function(values, at, text, strict = FALSE, scale = NULL) {
  side <- limit_side(text)
  stated <- parse_numbers(chartr(",", ".", sub("^[^-0-9.]*", "", text)))
  if (identical(scale, "ct") || any(is_undetermined(text))) {
    return(fill_cycles(values, at, text, (side < 0L) == is.na(stated), stated, scale))
  }
  marker <- (at - 1) %/% nrow(values) + 1
  delayedAssign("everything", values[is.finite(values)])
  filled <- numeric(length(at))
  for (cells in split(seq_along(at), marker)) {
    seen <- values[, marker[[cells[[1L]]]]]
    seen <- seen[is.finite(seen)]
    unstated <- cells[is.na(stated[cells])]
    if (strict && length(seen) < fewest_for_limits && length(unstated) > 0L) {
      abort_at_cell(values, at[[unstated[[1L]]]], function(value, feature, sample) {
        abort_text_among_numbers(text[[unstated[[1L]]]], feature, sample)
      })
    }
    ends <- if (length(seen) > 0L) range(seen) else range(everything, 0)
    end <- ifelse(is.na(stated[cells]), ends[1L + (side[cells] > 0L)], stated[cells])
    step <- if (length(unique(seen)) > 1L) stats::sd(seen) else Inf
    step <- pmin(step, ifelse(end > 0, end / (1 + (side[cells] < 0L)), Inf))
    filled[cells] <- end + side[cells] * ifelse(is.finite(step), step, 0)
  }
  values[at] <- filled
  signal_notes(note_names(
    sprintf(
      "Took %s such as %s as just outside the measured range (`na` makes them missing), in",
      count_of(length(at), "flagged value"), quote_some(text[[1L]])
    ),
    colnames(values)[sort(unique(marker))]
  ))
  values
}
