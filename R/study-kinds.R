# Kinds of cell, or of sample. A pair of genes that both mark a kind is correlated wherever kinds
# are mixed, and more or less so as the mix changes. So conditions are compared within kinds.

# A column's groups are kinds of cell if they are few, and leave each condition this many rows.
most_kinds <- 100L
fewest_matched_rows <- 50L

# The sample column that says most about the values, among those whose groups the conditions share,
# as a data frame; or NULL. Among cells any such column counts, since kinds of cell respond
# differently to one condition. Elsewhere only one whose mix differs does.
find_kinds <- function(study) {
  titles <- shared_groupings(study)
  if (length(titles) == 0L) {
    return(NULL)
  }
  judged <- judged_study(study)
  are_cells <- has_subject_cells(study) || is_mostly_zero(judged$values)
  if (isS4(judged$values)) judged$values <- as_cell_matrix(judged$values)
  profile <- row_profile(judged)
  shares <- vapply(titles, FUN.VALUE = 0, function(title) {
    grouping <- new_grouping(kind_numbers(judged$samples[[title]]), title, judged$y)
    if (is.null(grouping) || !are_cells && !grouping$goes_with_class) {
      return(0)
    }
    evidence <- group_evidence(grouping, seq_along(judged$y), profile)
    evidence$share * evidence$is_clear
  })
  if (max(shares) > 0) study$samples[titles[which.max(shares)]]
}

shared_groupings <- function(study) {
  if (min(tabulate(study$y)) < fewest_matched_rows) {
    return(NULL)
  }
  units <- if (has_subject_cells(study)) subject_units(study$subject, study$y)
  is_shared <- function(column) {
    groups <- if (may_hold_groups(column)) kind_numbers(column)
    max(groups, 0L) %in% 2:most_kinds && (is.null(units) || !is_within(groups, units)) &&
      min(colSums(matched_counts(groups, study$y))) >= fewest_matched_rows
  }
  titles <- setdiff(names(study$samples), c(study$reserved, names(study$covariates)))
  titles[vapply(study$samples[titles], is_shared, TRUE)]
}

# Rows without a label are one more kind.
kind_numbers <- function(column) {
  match(column, unique(column))
}

is_within <- function(column, units) {
  is_constant_within(column, match(units, units))
}

# Kinds by conditions: how many rows to keep, so that all conditions have one mix.
matched_counts <- function(kind, y) {
  counts <- subject_class_counts(y, kind)
  round(outer(row_minima(counts / by_column(colSums(counts), counts)), colSums(counts)))
}

# Those rows, taken evenly, so that each subject keeps its share.
matched_rows <- function(kind, y) {
  kind <- kind_numbers(kind)
  counts <- matched_counts(kind, y)
  rows <- split(seq_along(y), factor(kind + nrow(counts) * (as.integer(y) - 1L), seq_along(counts)))
  sort(unlist(Map(spread_over, rows, counts), use.names = FALSE))
}

describe_kinds <- function(titles, n_matched, n, is_found) {
  paste0(
    "The conditions are compared within each ", toString(titles), ", on ", format_count(n_matched),
    " of ", count_of(n, "row"), " that give them one mix",
    if (is_found) "; `set_aside = FALSE` pools them", "."
  )
}
