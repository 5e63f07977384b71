
# The one rule for groups of rows: patients, donors, pairs and copies. Rows that may belong together
# stay in one fold. They count as one subject only if their values are alike too.

# A list of `subject` and `blocks` (what folds keep whole), which are factors or NULL; the `titles`
# of what gave the subjects, NA for rows that are alike; and the titles of `confounders`.
# `columns` are the sample columns with no other use, and each class needs `fewest` subjects.
find_groups <- function(study, columns, fewest, seeks_subjects = TRUE) {
  y <- study$y
  n <- nrow(study$values)
  delayedAssign("profile", row_profile(study))
  found <- list(units = as.integer(study$subject %||% seq_len(n)), blocks = seq_len(n))
  if (seeks_subjects) columns <- c(columns, name_parts(study$given_names))
  for (grouping in list_groupings(columns, y, seeks_subjects && !is_sparse(study$values))) {
    # One row for each subject so far, so that its replicates are no evidence of a coarser group.
    rows <- which(!duplicated(found$units + n * as.double(y %||% 0)))
    if (is.na(grouping$title)) {
      grouping <- alike_grouping(profile, rows, y, study$threads %||% 1L)
    } else {
      grouping$role <- if (seeks_subjects && names_donors(study, grouping)) {
        "subject"
      } else {
        group_role(grouping, group_evidence(grouping, rows, profile), seeks_subjects)
      }
    }
    found <- add_grouping(found, grouping, y, fewest)
  }
  list(
    subject = if (!is.null(found$titles)) as_groups(found$units), blocks = as_groups(found$blocks),
    titles = found$titles, confounders = setdiff(found$confounders, names(name_parts(NULL)))
  )
}

as_groups <- function(groups) {
  if (anyDuplicated(groups) > 0L) factor(match(groups, unique(groups)))
}

# Names such as P7_rep2, 7b or T_P7 may differ only in their last part, or their first.
name_parts <- function(names) {
  without <- function(part) sub(part, "", names, perl = TRUE, useBytes = TRUE)
  list(
    "the samples' names" = names,
    "the stems of the samples' names" = without("[ ._-][^ ._-]*$|(?<=[0-9])[[:alpha:]]+[0-9]?$"),
    "the ends of the samples' names" = without("^[^ ._-]*[ ._-]|^[[:alpha:]]+")
  )
}

# The columns that repeat a label, finest first. Rows that are alike come before the coarse ones.
list_groupings <- function(columns, y, with_alike) {
  groupings <- Map(new_grouping, columns, as.character(names(columns)), MoreArgs = list(y = y))
  groupings <- Filter(Negate(is.null), unname(groupings))
  groupings <- groupings[order(-vapply(groupings, `[[`, 1L, "n_groups"))]
  is_first <- vapply(groupings, function(grouping) grouping$is_id || grouping$is_fine, TRUE)
  c(groupings[is_first], if (with_alike) list(list(title = NA_character_)), groupings[!is_first])
}

# A row without a label is a group by itself.
new_grouping <- function(column, title, y) {
  groups <- if (may_hold_groups(column)) as.integer(as_labels(column))
  n_groups <- max(groups, 0L, na.rm = TRUE)
  if (n_groups < 2L || mean(is.na(groups)) > 0.5) {
    return(NULL)
  }
  groups[is.na(groups)] <- n_groups + seq_len(sum(is.na(groups)))
  size <- mean(tabulate(groups)[groups])
  is_in <- if (!is.null(y)) subject_class_counts(y, groups) > 0L
  list(
    title = title, groups = groups, n_groups = n_groups, numbers = if (is.numeric(column)) column,
    # Two labels may be "yes" and "no".
    is_id = names_id(title) & (n_groups > 2L || all(grepl("^\\D.*\\d", column, useBytes = TRUE))),
    is_fine = n_groups >= max(size, 4) & size <= most_unnamed_replicates,
    n_nested = if (!is.null(y) && all(rowSums(is_in) == 1L)) min(colSums(is_in)) else 0,
    goes_with_class = !is.null(y) && goes_with_class(groups, y)
  )
}

may_hold_groups <- function(column) {
  is_plain_column(column) && anyDuplicated(column, incomparables = NA) > 0L &&
    !(is.numeric(column) && any(column != round(column), na.rm = TRUE))
}

# The F `ratio` of the groups within classes, pooled over the features; the `share` of the variance
# that lies between them; and whether that `is_clear`. A number's trend is no evidence of groups.
group_evidence <- function(grouping, rows, profile) {
  basis <- profile$basis
  values <- profile$values
  if (!is.null(grouping$numbers) && grouping$n_groups > 8L) {
    place <- rank(grouping$numbers, ties.method = "min") / nrow(basis)
    basis <- design_basis(cbind(basis, outer(place, 1:2, `^`)), nrow(basis))
    values <- values - basis %*% crossprod(basis, values)
  }
  rows <- rows[grouping$groups[rows] %in% repeated_in(grouping$groups[rows])]
  groups <- match(grouping$groups[rows], unique(grouping$groups[rows]))
  between <- function(x) sum(rowsum(x, groups)^2 / tabulate(groups))
  basis <- basis[rows, , drop = FALSE]
  values <- values[rows, , drop = FALSE]
  df <- max(groups, 0L) - if (length(rows) > 0L) between(basis) else 0
  df <- c(df, length(rows) - sum(basis^2) - df)
  if (min(df[[1L]] * 10, df[[2L]], ncol(values)) < 0.5) {
    return(list(ratio = 1, share = 0, is_clear = FALSE))
  }
  explained <- between(values)
  ratio <- explained / df[[1L]] / (max(sum(values^2) - explained, 1e-12) / df[[2L]])
  within <- values - means_by_class(values, groups)[groups, , drop = FALSE]
  df <- pmax(df, 1) * independent_features(within, df[[2L]])
  list(
    ratio = ratio, share = (ratio - 1) / (ratio - 1 + length(rows) / max(groups)),
    is_clear = stats::pf(ratio, df[[1L]], df[[2L]], lower.tail = FALSE) < evidence_level
  )
}

# How many independent features these residuals are worth, allowing for chance correlations.
independent_features <- function(residuals, df) {
  some <- spread_over(seq_len(nrow(residuals)), 100L)
  products <- tcrossprod(residuals[some, , drop = FALSE])
  excess <- sum(products^2) / max(sum(diag(products))^2, 1e-300) - 1 / min(df, length(some))
  1 / max(excess, 1 / ncol(residuals))
}

# "subject", or any of "fold" and "confounder". The costly `evidence` is read only if it can matter.
group_role <- function(grouping, evidence, seeks_subjects) {
  may_be_subjects <- seeks_subjects & any(grouping$is_id, grouping$is_fine, grouping$n_nested >= 2L)
  if (may_be_subjects && are_subjects(grouping, evidence)) {
    return("subject")
  }
  c(
    if (may_be_subjects && shares_fold(grouping, evidence)) "fold",
    if (grouping$goes_with_class && may_confound(grouping, evidence)) "confounder"
  )
}

shares_fold <- function(grouping, evidence) {
  grouping$is_id || grouping$is_fine && grouping$n_nested > 0L ||
    is.null(grouping$numbers) && evidence$is_clear
}

may_confound <- function(grouping, evidence) {
  names_batch(grouping$title) || !grouping$is_id && evidence$is_clear
}

are_subjects <- function(grouping, evidence) {
  # Two groups in a class are mostly its subtypes or batches, unless they are as distinct as donors.
  is_nested <- grouping$n_nested >= if (evidence$ratio > 10) 2L else 3L
  evidence$is_clear && any(
    grouping$is_id, grouping$is_fine && evidence$share > least_crossing_share,
    is_nested && (evidence$share > least_nested_share || evidence$ratio > least_design_effect)
  )
}

alike_grouping <- function(profile, rows, y, threads) {
  rows <- rows[profile$is_full[rows]]
  values <- half_whitened(profile$values[rows, profile$is_fine, drop = FALSE])
  alike <- find_alike_rows(values, y[rows], threads)
  groups <- replace(seq_len(nrow(profile$values)), rows, rows[alike$groups %||% seq_along(rows)])
  grouping <- new_grouping(groups, NA_character_, y)
  # A few large sets that cross the classes are batches, or kinds of cell.
  if (!is.null(grouping) && (grouping$is_fine || grouping$n_nested >= 3L)) {
    c(grouping, role = if (alike$are_subjects) "subject" else "fold")
  }
}

# A grouping that is only a caution is passed over if folds could not be filled with it.
add_grouping <- function(found, grouping, y, fewest) {
  if ("confounder" %in% grouping$role) found$confounders <- c(found$confounders, grouping$title)
  if (!any(c("subject", "fold") %in% grouping$role)) {
    return(found)
  }
  blocks <- join_groups(found$blocks, grouping$groups)
  if ("subject" %in% grouping$role) {
    groups <- grouping$groups
    # Likeness alone does not make a paired design.
    if (is.na(grouping$title)) groups <- groups + length(groups) * as.double(y %||% 0)
    found$units <- join_groups(found$units, groups)
    found$titles <- c(found$titles, grouping$title)
  }
  choices <- list(blocks, join_groups(found$blocks, found$units))
  found$blocks <- Find(function(blocks) can_fill_folds(blocks, y, fewest), choices) %||% found$units
  found
}

can_fill_folds <- function(blocks, y, fewest) {
  counts <- subject_class_counts(y %||% gl(1L, length(blocks)), match(blocks, unique(blocks)))
  all(colSums(counts > 0L) >= max(fewest, 5L), apply(counts, 2L, max) <= colSums(counts) / 3)
}

# The sentence that tells of the subjects. It asks where the analysis could not take them as such.
describe_subjects <- function(study, groups, fewest, averaged) {
  subject <- groups$subject
  title <- groups$titles[[1L]]
  source <- if (title %in% names(study$samples)) paste("column", quote_some(title)) else title
  found <- sprintf(
    "%s, the %s come from %s",
    if (is.na(title)) "As rows are nearly alike" else paste("By", source, "and the values"),
    count_of(length(subject), "sample"), count_of(nlevels(subject), "subject")
  )
  sizes <- subject_class_counts(study$y %||% gl(1L, length(subject)), as.integer(subject))
  if (min(colSums(sizes > 0L)) < fewest) {
    ask_for_subject(found, "That is too few to stand for other subjects.")
  }
  if (averaged && sum(sizes[sizes > most_averaged_replicates]) > length(subject) / 2) {
    ask_for_subject(found, "So many rows of each may be cells or visits, which a mean would lose.")
  }
  varies <- function(column) nrow(unique(cbind(subject, match(column, column)))) > nlevels(subject)
  conditions <- Filter(is.atomic, study$samples[names_class(names(study$samples))])
  if (averaged && is.null(study$y) && any(vapply(conditions, varies, TRUE))) {
    ask_for_subject(found, "A subject's rows are of several conditions, which a mean would lose.")
  }
  paste0(found, ". Each counts once; `subject = FALSE` takes the samples as independent.")
}

ask_for_subject <- function(found, doubt) {
  ask(c(
    "{found}.",
    x = "{doubt}",
    i = "Give {.arg subject} to take each subject as one, or {.code subject = FALSE} to take the
         samples as independent, so that the result holds for these subjects only."
  ))
}

# The study, with what find_groups() finds among `columns`. `averaged`: see as_study().
add_groups <- function(study, columns, fewest, seeks_subjects, averaged = FALSE) {
  take_groups(study, find_groups(study, columns, fewest, seeks_subjects), fewest, averaged)
}

take_groups <- function(study, groups, fewest, averaged) {
  study[c("blocks", "confounders", "grouped_by")] <- groups[c("blocks", "confounders", "titles")]
  if (is.null(groups$subject)) {
    return(add_notes(study, if (!is.null(groups$blocks) && study$use == "panel") {
      "Rows that may belong to one patient stay in one fold; `subject = FALSE` parts them."
    }))
  }
  if (has_subject_cells(study, groups$subject)) {
    fewest <- fewest_subjects(study, fewest, groups$subject)
    averaged <- FALSE
  }
  is_ranked <- identical(averaged, "named") && !any(names_id(groups$titles))
  study[[if (is_ranked) "alike" else "subject"]] <- groups$subject
  add_notes(study, describe_subjects(study, groups, fewest, !isFALSE(averaged) && !is_ranked))
}

describe_confounders <- function(titles) {
  if (length(titles) > 0L) {
    sprintf(
      "The outcome goes with %s, which may explain the result: see `adjust`.", quote_some(titles)
    )
  }
}
