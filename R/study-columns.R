# Columns that are no measurements of patients, and would give the classes away.

# By why: the columns whose values leave no doubt.
find_leaks <- function(values, y, shapes, is_mixed) {
  titles <- colnames(values) %||% character(ncol(values))
  codes <- code_columns(values, y, shapes, is_mixed)
  whole <- which(shapes$whole == 1L)
  list(
    "a copy of the labels" = Filter(function(j) label_errors(values[, j], y) == 0, codes),
    "row numbers or ids" = find_numbering(values, titles, shapes),
    "tallies of reads that belong to no gene" = whole[is_counter(titles[whole])]
  )
}

# The columns that keep the very order of a column of the `response`, beyond chance: that column
# itself, in any unit, rounded, or cut into groups. No assay is so exact.
find_copies <- function(values, response) {
  unlist(lapply(seq_along(colnames(response)), function(k) {
    outcome <- response[, k]
    is_high <- outcome > stats::median(outcome, na.rm = TRUE) |
      outcome == max(outcome, na.rm = TRUE)
    open <- seq_len(ncol(values))
    # A few rows of either half rule out most columns.
    for (n in c(4L, 30L)) {
      ends <- lapply(split(seq_along(outcome), is_high), function(rows) {
        column_limits(values, spread_over(rows, n), open)
      })
      open <- open[ends[[1L]]$high <= rev(ends)[[1L]]$low | rev(ends)[[1L]]$high <= ends[[1L]]$low]
    }
    surprise <- vapply(open, function(j) order_surprise(values[, j], outcome), 0)
    open[surprise > log(2 * ncol(values) / evidence_level)]
  }))
}

# Minus the log of the chance that a column keeps the outcome's order, or its reverse; 0 if it does
# not. Among rows of one outcome, any order will do.
order_surprise <- function(column, outcome) {
  known <- !is.na(column) & !is.na(outcome)
  keeps_order <- function(x) !is.unsorted(x[order(outcome, x)])
  log_orders <- function(x) lfactorial(length(x)) - sum(lfactorial(tabulate(match(x, x))))
  column <- column[known]
  outcome <- outcome[known]
  if (!keeps_order(column) && !keeps_order(-column)) {
    return(0)
  }
  # Only one table of the two keeps that order, and this is its hypergeometric chance.
  cells <- match(column, column) + as.double(length(column)) * match(outcome, outcome)
  log_orders(column) + log_orders(outcome) - log_orders(cells)
}

# Whether only a few of a table's columns are of this kind, so that it is not the kind it measures.
is_exception <- function(of_kind) {
  sum(of_kind) <= max(length(of_kind) / 5, min(3, length(of_kind) / 2))
}

# The columns that could hold the labels: a few codes among other measurements. Among counts or
# genotypes, only a data frame's column that is constant within each class.
code_columns <- function(values, y, shapes, is_mixed) {
  is_code <- shapes$n_distinct %in% 2:10 & (shapes$whole == 1L | shapes$n_distinct <= nlevels(y))
  if (sum(!is.na(y)) < 2L * max(nlevels(y), 2L) || !is_mixed && mean(is_code) > 0.8) {
    return(integer())
  }
  if (is_exception(is_code) && is_exception(shapes$whole == 1L) && nrow(values) >= 20L) {
    return(which(is_code))
  }
  codes <- which(is_code & shapes$whole == 1L)
  summary <- summarise_columns(values, y, which(!is.na(y)), codes)
  codes[summary$flat_classes == nlevels(y)]
}

# The errors with which the codes give the labels, or the labels the codes, as a share of those of
# always guessing the commonest.
label_errors <- function(codes, y) {
  counts <- unclass(table(codes, y))
  errors <- function(counts) {
    guessing <- sum(counts) - max(colSums(counts))
    if (guessing < 2L) 1 else (sum(counts) - sum(apply(counts, 1L, max))) / guessing
  }
  if (sum(counts) < sum(!is.na(y)) / 2) 1 else min(errors(counts), errors(t(counts)))
}

# Whole numbers that differ only in their last digits; or that never repeat, although they nearly
# fill their range or are called ids.
find_numbering <- function(values, titles, shapes) {
  n <- nrow(values)
  is_whole <- shapes$whole == 1L & shapes$n_distinct > 4L
  stands_out <- is_exception(shapes$whole == 1L)
  range <- shapes$most - shapes$least
  # Minus the log of the chance that values drawn from such a range all differ.
  surprise <- n^2 / (2 * (range + 1))
  runs_through <- n >= 12L & is_whole & range < 1.5 * n
  narrow <- which(runs_through)
  runs_through[narrow] <- abs(values[n, narrow] - values[1L, narrow]) == range[narrow]
  is_crowded <- range >= 0.9 * n - 1 & range <= 3 * n &
    (runs_through | surprise > if (stands_out) 4 else 7 + log(ncol(values)))
  is_named <- replace(is_whole, is_whole, names_numbering(titles[is_whole]))
  is_distinct <- function(j) {
    anyDuplicated(values[, j], incomparables = NA) == 0L && mean(is.na(values[, j])) <= 0.1
  }
  union(
    which(is_whole & stands_out & shapes$least > pmax(1e4, 10 * range)),
    Filter(is_distinct, which(is_whole & (is_crowded | is_named)))
  )
}

names_numbering <- function(titles) {
  words <- paste0(
    "(?i)^(x|x[.]1|row[ ._-]?names?|(run|injection)[ ._-]?order|order)$|",
    "(^|[ ._-])(accession|barcode|serial|record|date|mrn|timestamp)([ ._-]|no$|number$|$)"
  )
  has_pattern(titles, words) & titles != "x" | names_id(titles)
}

names_follow_up <- function(titles) {
  unit <- "(time|days?|weeks?|months?|mos?|years?|yrs?)"
  span <- "(os|pfs|dfs|rfs|surv(ival)?|follow_up|followed|censor(ing|ed)?|[a-z]+_free_survival)"
  event <- "(death|event|relapse|recurrence|progression|metastasis|conversion|last.*|contact)"
  forms <- c(
    "time|days|weeks|months|years|[sf]u?time|vital_status|dead|death|died|deceased|event",
    paste0("(", unit, "_(of_)?|overall_|last_)?", span, "(_(in_)?", unit, ")*(_(event|status))?"),
    paste0("(dss|dmfs|mfs|pfi|dfi|efs|tt[erp]|fu|", event, ")_(", unit, "|event|stat(us)?)"),
    paste0("(t|", unit, ")_((in_)?(days|weeks|months|years)|(to|until|2)_", event, ".*)")
  )
  pattern <- paste0("(?i)^(", paste(forms, collapse = "|"), ")_$")
  has_pattern(titles, gsub("_", "[ ._()-]*", pattern, fixed = TRUE))
}

# Asks about a column that may be a marker or may give the classes away, if a panel would take it.
doubt_columns <- function(study, shapes, is_mixed, open) {
  values <- study$values
  y <- study$y
  titles <- colnames(values)
  # Most genes end in a digit, and no follow-up is negative.
  named <- which(open & shapes$least >= 0)
  for (digit in as.character(0:9)) named <- named[!endsWith(titles[named], digit)]
  is_id <- shapes$whole[named] == 1L
  is_id[is_id] <- names_numbering(titles[named[is_id]])
  codes <- intersect(code_columns(values, y, shapes, is_mixed), which(open))
  doubts <- list(
    "is named as follow-up or as an id, and goes with the outcome" =
      leading_columns(named[names_follow_up(titles[named]) | is_id], values, y),
    "is nearly a copy of the labels" =
      Filter(function(j) label_errors(values[, j], y) <= 1 / 6, codes),
    "parts the classes at one cut-off, as if it defined them" =
      intersect(find_defining_columns(values, y, shapes), which(open))
  )
  for (why in names(Filter(length, doubts))) {
    ask(c(
      "{quote_some(titles[doubts[[why]]])} {why}.",
      i = "If it is a marker, set {.code set_aside = FALSE}, or name it in {.arg include} or a
           formula.",
      i = "If it is known only with the outcome, remove it from {.arg x}.",
      i = if (any(names_follow_up(titles[doubts[[why]]]))) {
        "To predict a time to an event, give {.code y = ~ Surv(time, event)}."
      }
    ))
  }
}

# Those of the `columns` that a panel of six, or its 20 candidates, would hold.
leading_columns <- function(columns, values, y) {
  if (length(columns) == 0L) {
    return(columns)
  }
  place <- rank(-class_shares(values, y))[columns]
  p_value <- vapply(columns, function(j) class_p_value(rank(values[, j], "keep"), y), 1)
  columns[p_value < evidence_level | place <= 20L & p_value < 0.05 | place <= 6L]
}

# Strong markers part the classes with few values near the border. A cut-off lies
# where values are as crowded as they are in the classes, so that two bell curves would overlap.
# Ids and scores are spread evenly, and show only the crowding.
find_defining_columns <- function(values, y, shapes, fewest = 15L) {
  by_class <- Filter(function(rows) length(rows) >= fewest, split(seq_along(y), y))
  if (length(by_class) < 2L) {
    return(integer())
  }
  apart <- which(shapes$n_distinct > 10L)
  # A few rows rule out most columns.
  for (n in c(4L, fewest)) {
    ends <- lapply(by_class[1:2], function(rows) column_limits(values, spread_over(rows, n), apart))
    apart <- apart[ends[[1L]]$high < ends[[2L]]$low | ends[[2L]]$high < ends[[1L]]$low]
  }
  apart <- utils::head(apart, 50L)
  borders <- vapply(apart, function(j) describe_border(values[, j], by_class), c(0, 0))
  is_score <- shapes$whole[apart] == 1L & is_exception(shapes$whole == 1L)
  overlaps <- borders[2L, ] > 3 + max(log(ncol(values) / fewest_wide_features), 0)
  found <- apart[which(borders[1L, ] > 0.6 & (overlaps | is_score))]
  # A cut at the median gives a column this share, and other columns have only part of its signal.
  if (length(found) > 0L && all(class_shares(values, y)[-found] < 2 / pi)) found
}

# NA if the classes overlap. Otherwise the density of values at their most crowded border, over that
# in the classes; and how many samples normal curves would put on its wrong side.
describe_border <- function(column, by_class) {
  sorted <- lapply(by_class, function(rows) sort(column[rows]))
  if (min(lengths(sorted)) < 8L) {
    return(c(NA_real_, NA_real_))
  }
  sorted <- sorted[order(vapply(sorted, mean, 1))]
  borders <- mapply(sorted[-length(sorted)], sorted[-1L], FUN = function(low, high) {
    ends <- c(rev(low)[[4L]], high[[4L]])
    density <- (sum(c(low, high) >= ends[[1L]] & c(low, high) <= ends[[2L]]) - 1) / diff(ends)
    usual <- sqrt(length(low) * length(high) / (4 * stats::IQR(low) * stats::IQR(high)))
    gap <- function(low, high) (mean(high) - mean(low)) / (stats::sd(low) + stats::sd(high))
    z <- max(gap(low, high), if (min(low, high) > 0) gap(log(low), log(high)))
    border <- c(density / usual, length(c(low, high)) * stats::pnorm(-z))
    replace(border, max(low) >= min(high), NA)
  })
  apply(borders, 1L, max)
}
