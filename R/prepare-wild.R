# A slipped decimal point or a code such as -999 would decide a marker's mean and variance. Such a
# value becomes the most extreme ordinary one of its feature. This corrects the training data, and
# is no step: in a new sample a wild value is a reason to withhold the call.
tame_wild_values <- function(study) {
  normalisation <- study$normalisation
  if (identical(normalisation$method, "ranks")) {
    return(study)
  }
  values <- normalised_study(study)
  # Fewer are trimmed than half of any class, whose own level is then never wild.
  n_trimmed <- min(ceiling(nrow(values) / 25), if (!is.null(study$y)) tabulate(study$y) %/% 2L)
  bulk <- .Call(ffi_column_bulks, values, n_trimmed)
  columns <- which(bulk$sd > 0 & bulk$overshoot > wild_distance * bulk$sd)
  by_row <- function(field) rep(bulk[[field]][columns], each = nrow(values))
  odd <- values[, columns, drop = FALSE]
  ordinary <- pmin(pmax(odd, by_row("low")), by_row("high"))
  # The spread of a few values is uncertain, and one feature in many would seem wild by chance.
  df <- colSums(!is.na(odd)) - 2L * n_trimmed - 1L
  limit <- pmax(wild_distance, 1.5 * stats::qt(0.003 / length(values), df, lower.tail = FALSE))
  wild <- which(abs(odd - ordinary) > rep(limit, each = nrow(odd)) * by_row("sd"), arr.ind = TRUE)
  if (nrow(wild) == 0L) {
    return(study)
  }
  cells <- cbind(wild[, 1L], columns[wild[, 2L]])
  study$values[cells] <- as_given(ordinary[wild], study$depth[wild[, 1L]], normalisation)
  what <- "Wild values, moved to the edge of the others (`normalise = \"none\"` keeps them)"
  where <- paste(colnames(values)[cells[, 2L]], "in", rownames(values)[cells[, 1L]])
  add_notes(study, note_samples(what, where))
}

normalised_study <- function(study) {
  step <- study$normalisation
  if (is.null(step)) {
    return(study$values)
  }
  remove_levels(study$values, seq_len(ncol(study$values)), step, study$depth)
}

# The inverse of remove_levels().
as_given <- function(normalised, level, step) {
  if (is.null(step)) {
    return(normalised)
  }
  if (step$prior == 0) {
    return(normalised + level)
  }
  amounts <- pmax(2^normalised - step$prior, 0) * 2^level
  if (step$whole) amounts <- round(amounts)
  if (step$base == 0) amounts else log(pmax(amounts, step$offset == 0) + step$offset, step$base)
}

# Codes such as -999 stand for gaps, however many there are, if no other value comes near them.
open_coded_gaps <- function(study) {
  values <- study$values
  if (is_sparse(values) || !any(abs(value_ends(values)) %in% c(99, -gap_codes))) {
    return(study)
  }
  is_code <- values %in% c(-99, gap_codes, -gap_codes)
  others <- value_ends(values[!is_code])
  coded <- which(is_code & (values < 3 * others[[1L]] | values > 3 * others[[2L]]))
  if (length(coded) == 0L || length(coded) == sum(!is.na(values))) {
    return(study)
  }
  study$values[coded] <- NA
  add_notes(study, sprintf(
    "Took %s of %s for missing; `normalise = \"none\"` keeps them.",
    count_of(length(coded), "value"), toString(sprintf("%.0f", sort(unique(values[coded]))))
  ))
}

# The least and the greatest of the values and zero, without the copy that range() makes.
value_ends <- function(values) {
  c(min(values, 0, na.rm = TRUE), max(values, 0, na.rm = TRUE))
}
