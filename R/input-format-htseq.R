# htseq-count: a gene and its counts, with no header, and counters of unassigned reads at the end.

format_htseq <- list(
  label = "HTSeq counts", is_one_of_many = TRUE,
  detect = function(source, options) {
    if (source$kind != "text" || !grepl("^\\d+$", source$titles[[length(source$titles)]])) {
      return(FALSE)
    }
    last <- as_lines(read_bytes(source$path, 1e4, from = file.size(source$path) - 1e4))
    corner <- source$titles[[1L]]
    any(is_counter(sub("[\t, ].*", "", last, useBytes = TRUE))) && is.null(options[["header"]]) &&
      !names_feature(corner) && !names_identifier(corner)
  },
  read = function(source, options) {
    options[c("header", "features_in")] <- list(FALSE, "rows")
    format_table$read(source, options)
  }
)

# The rows in which HTSeq, old and new, DEXSeq and STAR count the reads that no gene has.
is_counter <- function(names) {
  pattern <- paste0(
    "^X?(__|_)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)$|",
    "^_(empty|lowaqual|notaligned|ambiguous_readpair_position)$|",
    "^N_(unmapped|multimapping|noFeature|ambiguous)$"
  )
  grepl(pattern, names, perl = TRUE, useBytes = TRUE)
}
