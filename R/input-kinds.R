# Plain tables that have several columns for each sample.

# Words that say what a column measures, as in "S1_count" beside "S1_FPKM".
quantity_words <- paste(
  "raw|norm(ali[sz]ed)?|log2?|counts?|reads|[tcr]pm|[fr]pkm|intensity|abundance|area|height|lfq",
  "ibaq|psms?|peptides|spectral|score|signal|ratio|p.?val(ue)?|detection",
  sep = "|"
)

# Where each sample has several columns, one kind must be chosen by `intensity`. The result has the
# `samples` of that kind, named by their headings, and the headings of the `others`.
choose_kind <- function(titles, options) {
  word <- sprintf("(?i)(?<![a-z])(%s)(?![a-z])", quantity_words)
  tagged <- has_pattern(titles, word)
  kind <- rep("plain", length(titles))
  found <- regmatches(titles[tagged], gregexpr(word, titles[tagged], perl = TRUE))
  kind[tagged] <- tolower(vapply(found, paste, "", collapse = "_"))
  sample <- titles
  sample[tagged] <- trimws(gsub(word, "", titles[tagged], perl = TRUE), whitespace = "[ ._:()-]")
  # "raw_1" and "norm_1" may well be two samples.
  is_shared <- sample %in% repeated_in(sample) & !grepl("^\\d*$", sample, useBytes = TRUE)
  kinds <- repeated_in(kind[is_shared])
  if (length(kinds) < 2L) {
    if (!is.null(options$intensity)) {
      abort("{.arg intensity} applies only where each sample has several kinds of value.")
    }
    return(NULL)
  }
  if (is.null(options$intensity)) {
    example <- titles[sample == sample[is_shared][[1L]]]
    abort(c(
      "Each sample has several columns, such as {quote_some(example)}.",
      i = "Set {.arg intensity} to one of {quote_some(kinds)}."
    ))
  }
  options$intensity <- tolower(options$intensity)
  chosen <- kind == choose_intensity(kinds, options) & (is_shared | tagged) & nzchar(sample)
  list(samples = stats::setNames(sample[chosen], titles[chosen]), others = titles[!chosen])
}
