# Illumina's arrays, from GenomeStudio or from GEO's supplementary files: beside each sample's
# signal stands its detection p-value, and perhaps its number of beads and their spread.

detect_illumina <- function(source, options) {
  sum(is_detection(source$keys)) > 1L || any(grepl("avgsignal|avgbeta", source$keys))
}

is_detection <- function(keys) {
  grepl("detection(p|\\d*$)", keys)
}

read_illumina <- function(source, options) {
  titles <- source$titles
  signal <- "^(?|(.+?)[ ._:-]%1$s|%1$s[ ._:-](.+))$"
  quantities <- find_quantities(
    titles, c(signal = sprintf(signal, "AVG.Signal"), beta = sprintf(signal, "AVG.Beta"))
  )
  if (length(quantities) == 0L) {
    detection <- titles[is_detection(as_keys(titles))]
    signal_notes(note_samples("Detection p-values, not read", detection))
    options[c("header_row", "features_in")] <- list(source$header_row, "rows")
    select <- which(!titles %in% setdiff(detection, options$measurements))
    options$annotation <- setdiff(options$annotation, detection)
    return(data_from_table(read_grid(source, options, select), options))
  }
  # A methylation array's target is its CpG site; an expression array's is a gene with many probes.
  ids <- c("idref", if (!is.null(quantities$beta)) "targetid", "probeid", "targetid")
  id <- find_column(source, ids)
  read_proteins(
    source, options, "GenomeStudio", quantities, if (is.na(id)) 1L else id,
    c(ids, "symbol", "ilmngene", "entrezgeneid", "definition"),
    with_zeros = names(quantities)
  )
}
