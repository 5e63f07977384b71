# What the formats with a row a protein, and several columns a sample, have in common.

decoy_flags <- c("reverse", "decoy", "potentialcontaminant", "contaminant", "onlyidentifiedbysite")

# Search engines mark decoys and contaminants in the accession, or in columns of `flags`.
drop_decoys <- function(data, options, ids = colnames(data), flags = NULL) {
  flags <- flags %||% data$features[as_keys(names(data$features)) %in% decoy_flags]
  marked <- lapply(flags, function(flag) as.character(flag) %in% c("+", "True", "TRUE", "1"))
  prefix <- "(?i)^((sp|tr)\\|)?(REV_|DECOY_|CON__|cont(am(inant)?)?_|cRAP)"
  is_decoy <- Reduce(`|`, marked, has_pattern(ids, prefix))
  what <- "Decoys and contaminants"
  if ("onlyidentifiedbysite" %in% as_keys(names(flags))) {
    what <- "Decoys, contaminants and proteins identified only by site"
  }
  drop_flagged(data, what, options, features = is_decoy)
}

# `patterns` has a regular expression for each kind of value, the best first, whose first group is
# the sample. The result has, for each kind that the file has, the columns' positions by sample.
find_quantities <- function(titles, patterns) {
  found <- lapply(patterns, function(pattern) {
    at <- grep(pattern, titles, ignore.case = TRUE, perl = TRUE)
    stats::setNames(at, sub(pattern, "\\1", titles[at], ignore.case = TRUE, perl = TRUE))
  })
  Filter(length, found)
}

# Reads the best of the `quantities`, or the one asked for. `id` is the position of the features'
# names, and `described` has the keys of the other columns to keep. Zeros are missing, except among
# the kinds `with_zeros`. `is_rest` says that the samples are only what no other heading claims.
read_proteins <- function(source, options, label, quantities, id, described,
                          with_zeros = "counts", is_rest = FALSE) {
  if (length(quantities) == 0L) abort("This output of {label} has no columns of values by sample.")
  titles <- source$titles
  check_named_columns(options, titles)
  kind <- choose_intensity(names(quantities), options)
  added <- setdiff(match(options$measurements, titles), quantities[[kind]])
  numbers <- c(quantities[[kind]], stats::setNames(added, titles[added]))
  numbers <- numbers[!titles[numbers] %in% options$annotation]
  # MaxQuant's flags stand after the samples, however many those are.
  kept <- which(as_keys(titles) %in% c(described, decoy_flags) | titles %in% options$annotation)
  columns <- read_columns(source, options, union(id, kept), numbers)
  if (is_rest) {
    is_sample <- are_samples(columns$numbers, options)
    numbers <- numbers[is_sample]
    columns$numbers <- columns$numbers[is_sample]
  }
  features <- names_from(columns$text[[titles[[id]]]])
  values <- bind_measurements(
    stats::setNames(columns$numbers, names(numbers)),
    complete_names(features, length(features), "V"),
    by_rows = TRUE
  )
  # A program may write the columns of a method that was switched off.
  if (is.null(options$intensity) && length(quantities) > 1L && all(values %in% c(0, NA))) {
    return(read_proteins(source, options, label, quantities[-1L], id, described, with_zeros))
  }
  zeros <- if (!kind %in% with_zeros) which(values == 0)
  values[zeros] <- NA
  signal_notes(
    note_kind(label, kind, names(quantities), nrow(values), length(zeros) > 0L),
    note_samples("Columns not read", setdiff(titles[-c(id, kept, numbers)], ""))
  )
  data <- new_expression_data(
    values, list(sample = rownames(values)), annotation_frame(columns$text, ncol(values))
  )
  data$scale <- scale_of_kind(kind, values)
  data$aliases <- list(titles[numbers])
  data
}

# People add their own columns to a program's matrix. A run's path is a sample's, whatever it holds.
are_samples <- function(columns, options) {
  titles <- names(columns)
  is_known <- run_name(titles) != titles | titles %in% options$measurements |
    in_sheet(options$sample_sheet, titles)
  is_sample <- is_known | vapply(columns, looks_measured, TRUE) & !names_feature_annotation(titles)
  is_sample <- is_sample & !titles %in% find_unlike_columns(columns[is_sample], titles[is_known])
  if (!any(is_sample)) abort_no_values(titles)
  is_sample
}

# Names features by the first member of their group.
name_by_leading <- function(data, title = "protein") {
  colnames(data$values) <- sub(";.*", "", colnames(data))
  named <- new_expression_data(
    data$values, data$samples, c(stats::setNames(list(colnames(data)), title), data$features),
    scale = data$scale
  )
  named$aliases <- data$aliases
  named
}

# The gene in a UniProt description, as in "... OS=Homo sapiens GN=ALB PE=1".
add_described_genes <- function(data, descriptions) {
  has_gene <- grepl(" GN=\\S", descriptions)
  if (is.null(gene_names(data)) && any(has_gene)) {
    data$features$gene_name <- ifelse(has_gene, sub(".*? GN=([^ ;]+).*", "\\1", descriptions), NA)
  }
  data
}
