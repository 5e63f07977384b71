# Rows that are no samples of patients, and labels that are no classes.

# A sample with a tenth of its class's usual number of values, or with only zeros, has failed,
# unless so little is seen in its class that this happens by chance.
find_empty_samples <- function(values, y, has_gaps = any_gaps(values)) {
  n <- nrow(values)
  classes <- as.integer(y %||% rep(1L, n))
  if (is_sparse(values)) {
    is_zero <- margins(values)$rows == 0
    return(which(is_zero & mean(is_zero) < 1 / 4))
  }
  some <- values[, spread_over(seq_len(ncol(values)), 50L), drop = FALSE]
  seen <- rowSums(some != 0, na.rm = TRUE) / ncol(some)
  n_values <- if (has_gaps) rowSums(!is.na(values)) else rep(ncol(values), n)
  zeros <- which(seen == 0 & ncol(values) >= fewest_level_features)
  n_values[zeros[rowSums(values[zeros, , drop = FALSE] != 0, na.rm = TRUE) == 0]] <- 0
  if (min(n_values) > max(n_values) / 10) {
    return(integer())
  }
  usual <- function(by_sample) stats::ave(by_sample, classes, FUN = stats::median)
  chance <- stats::pbinom(n_values, ncol(values), usual(seen))
  unname(which(n_values <= usual(n_values) / 10 & chance < evidence_level / n))
}

# The rows that are called blanks, pools or quality controls, by their label, their name or a column
# of kinds, and whose values bear that out: they are nearly alike, or far below the others.
find_lab_controls <- function(study) {
  titles <- names(study$samples)
  pattern <- "(?i)^(sample|injection|run)[ ._-]?(type|class|group|kind)$"
  about_kind <- names_class(titles) | has_pattern(titles, pattern)
  columns <- c(list(study$y, rownames(study$values)), study$samples[about_kind])
  kinds <- rep(NA_character_, nrow(study$values))
  for (column in Filter(function(column) is.character(column) || is.factor(column), columns)) {
    named <- which(by_distinct(as.character(column), names_lab_control))
    kinds[named] <- gsub("[^[:alpha:]]", "", column[named])
  }
  others <- which(is.na(kinds))
  if (length(others) %in% c(0:2, length(kinds))) {
    return(integer())
  }
  logs <- some_logs(study$values, logging_of(study$scale, study$values))
  usual <- summarise_columns(logs, NULL, others)
  z <- t((t(logs) - usual$mean) / usual$sd)[, usual$sd > 0, drop = FALSE]
  is_control <- function(rows) {
    own <- z[rows, , drop = FALSE]
    spread <- if (length(rows) > 1L) summarise_columns(own, NULL)$sd else 1.5 * abs(own)
    isTRUE(stats::median(spread, na.rm = TRUE) < 0.5) ||
      isTRUE(mean(is.na(own) | own < -2) > 0.5 + mean(is.na(z[others, ])) / 2)
  }
  sort(unlist(Filter(is_control, split(seq_along(kinds), kinds)), use.names = FALSE))
}

names_lab_control <- function(labels) {
  before <- "(pool(ed)?|process|procedural|extraction|solvent|method|reagent|study|plasma|serum|qc)"
  kind <- "(blanks?|blk|pool(s|ed)?|[psl]?qcs?|quality_?control|ntc)"
  after <- "(_?(sample|pool))?(_?\\d+[a-z]?|_[a-z]){0,4}"
  pattern <- paste0("(?i)^(\\d+_)?(", before, "_?)?", kind, after, "$")
  has_pattern(labels, gsub("_", "[ ._-]", pattern, fixed = TRUE))
}

# Labels are never overruled, so where they call a control or an unknown a class, the user decides.
doubt_labels <- function(study, controls) {
  classes <- levels(study$y)
  unknown <- "(?i)^(unk(nown)?|missing|undetermined|not.?(known|available|reported|determined))$"
  is_unknown <- classes %in% missing_words | has_pattern(classes, unknown)
  cause <- if (any(is_unknown) && sum(!is_unknown) >= 2L) {
    "The label {quote_some(classes[is_unknown])} may mean that the class is not known."
  } else if (length(controls) > 0L && length(unique(study$y[-controls])) >= 2L) {
    "These look like blanks, pools or quality controls, by their names and their values:
     {quote_some(rownames(study$values)[controls])}."
  }
  if (!is.null(cause)) {
    ask(c(
      cause,
      i = "To leave such samples out, make their label in {.arg y} {.code NA}.",
      i = "To keep them as they are labelled, set {.code set_aside = FALSE}."
    ))
  }
}
