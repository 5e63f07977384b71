# Counts that carry offsets (see offsets_of()) are put in one unit for each gene: what they would be
# at its usual length. Each sample is converted by its own offsets alone. The study's `offsets` are:
#   usual, are_lengths  that unit for each feature, which new samples are converted to as well
#   levels              each sample's library, as log2 of its ratio to the usual one

# A unit is rounded to this part of a doubling. It is then no sample's own value, and hardly moves
# with any one of them. It only says how large a count is beside the one that is added before logs.
offset_rounding <- 1 / 8

read_offsets_of <- function(study, offsets) {
  if (is.null(offsets) || study$normalise == "none") {
    return(study)
  }
  spread <- if (!is.null(offsets$by_gene)) summarise_columns(offsets$by_gene, NULL)
  if (any(spread$sd > 1e-8, na.rm = TRUE)) {
    usual <- round(spread$mean / offset_rounding) * offset_rounding
    study$values <- divide_counts(study$values, offsets$by_gene, usual)
    study$offsets <- list(
      usual = stats::setNames(usual, colnames(study$values)), are_lengths = offsets$are_lengths
    )
    what <- if (offsets$are_lengths) "transcript lengths" else "offsets"
    study <- add_notes(study, sprintf("Counts were corrected by each sample's own %s.", what))
  }
  add_library_levels(study, offsets$by_sample)
}

add_library_levels <- function(study, levels) {
  if (is.null(levels) || anyNA(levels) || !study$normalise %in% c("auto", "counts")) {
    return(study)
  }
  # Library factors come from all the samples together, so a new one could not have its own.
  if (study$use %in% c("panel", "activity")) {
    return(add_notes(study, paste(
      "The object's library factors rest on all its samples, so each sample's depth is found from",
      "its own counts."
    )))
  }
  study$offsets$levels <- stats::setNames(levels - mean(levels), rownames(study$values))
  add_notes(study, "The size factors are those that the object carries.")
}

divide_counts <- function(counts, by_gene, usual) {
  factors <- 2^(by_column(usual, by_gene) - by_gene)
  as.matrix(counts) * replace(factors, is.na(factors), 1)
}

# What a fit keeps, to convert these features of new samples.
offset_units <- function(study, features) {
  offsets <- study[["offsets"]]
  if (!is.null(offsets$usual)) {
    list(usual = offsets$usual[features], are_lengths = offsets$are_lengths)
  }
}

# The table of new samples `x` in a fit's `units`. Values without offsets have the usual ones.
in_offset_units <- function(table, x, units) {
  offsets <- if (!is.null(units)) offsets_of(x, table$assay)
  if (is.null(offsets$by_gene) || all(abs(offsets$by_gene) < 1e-8, na.rm = TRUE)) {
    return(table)
  }
  if (offsets$are_lengths != units$are_lengths) {
    abort(c(
      "The earlier and the new samples carry different kinds of offset: only one has lengths.",
      i = "Give the new samples in the same kind of object as the earlier ones."
    ))
  }
  features <- complete_names(colnames(table$values), ncol(table$values), "V")
  all_features <- if (is.null(table$all_features)) features else table$all_features()
  all_features <- complete_names(all_features, ncol(offsets$by_gene), "V")
  by_gene <- offsets$by_gene[, match(features, all_features), drop = FALSE]
  table$values <- divide_counts(table$values, by_gene, unname(units$usual[features]))
  table
}
