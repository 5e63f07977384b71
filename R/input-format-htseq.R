# htseq-count: a gene, any further attributes, and its counts in each BAM file, with no header.
# Counters of unassigned reads come last.

detect_htseq <- function(source, options) {
  if (source$kind != "text" || !is_numeral(source$titles[[length(source$titles)]])) {
    return(FALSE)
  }
  last <- as_lines(read_bytes(source$path, 1e4, from = file.size(source$path) - 1e4))
  corner <- source$titles[[1L]]
  any(is_counter(sub("[\t, ].*", "", last, useBytes = TRUE))) && is.null(options[["header"]]) &&
    !names_feature(corner) && !names_identifier(corner)
}

read_htseq <- function(source, options) {
  options[c("header", "n_label_rows")] <- list(FALSE, 0L)
  columns <- with_notes(read_grid(source, options))$value$columns
  genes <- names_from(columns[[1L]])
  counters <- is_counter(genes)
  # An attribute may be a number, such as an exon's, but the counters have none.
  is_sample <- vapply(columns, function(x) looks_measured(x) && !all(is_empty(x[counters])), TRUE)
  is_sample[[1L]] <- FALSE
  n <- sum(is_sample)
  if (n == 0L) abort("The file from HTSeq has no column of counts.")
  samples <- if (n == 1L) name_files(source$file) else as.character(seq_len(n))
  about <- stats::setNames(columns[!is_sample], character(sum(!is_sample)))
  signal_notes(
    if (n > 1L) "The table has no header, so its samples are numbered.",
    note_names("Taken as attributes of the genes, columns", which(!is_sample)[-1L])
  )
  data <- data_by_rows(stats::setNames(columns[is_sample], samples), genes, about, 1L)
  data$scale <- scale_of_kind("counts", data$values)
  drop_counters(data, options)
}

drop_counters <- function(data, options) {
  drop_flagged(data, "Counters, not genes", options, features = is_counter(colnames(data)))
}

# The rows in which HTSeq, old and new, DEXSeq and STAR count the reads that no gene has.
is_counter <- function(names) {
  pattern <- paste0(
    "^X?(__|_)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)$|",
    "^_(empty|lowaqual|notaligned|ambiguous_readpair_position)$|",
    "^N_(unmapped|multimapping|noFeature|ambiguous)$"
  )
  has_pattern(names, pattern)
}
