# Proteome Discoverer's table of proteins or peptide groups. A heading is
# "Abundances (Normalized): F1: 126, Sample, treated", or the same without its punctuation.

detect_discoverer <- function(source, options) {
  !is.na(find_column(source, c("accession", "masterproteinaccessions"))) &&
    length(discoverer_quantities(source$titles)) > 0L
}

discoverer_quantities <- function(titles) {
  find_quantities(titles, c(
    normalised = "^Abundances[ .(]+Normali[sz]ed[ .):]+(.+)$",
    plain = "^Abundance[ .:]+(?!Ratio|[ .:])(.+)$", scaled = "^Abundances[ .(]+Scaled[ .):]+(.+)$",
    grouped = "^Abundances[ .(]+Grouped[ .):]+(?!CV|Count|Standard|[ .):])(.+)$"
  ))
}

read_discoverer <- function(source, options) {
  if (any(c("firstscan", "spectrumfile") %in% source$keys)) {
    abort_unsupported("Proteome Discoverer's table of spectra", "Export the table of proteins.")
  }
  id <- find_column(source, c("accession", "annotatedsequence", "sequence"))
  data <- read_proteins(
    source, options, "Proteome Discoverer", discoverer_quantities(source$titles), id, c(
      "description", "genesymbol", "gene", "master", "masterproteinaccessions", "modifications",
      "proteinfdrconfidencecombined"
    )
  )
  about <- by_key(data$features)
  if (source$keys[[id]] != "accession" && !is.null(about$modifications)) {
    modifications <- replace(about$modifications, is.na(about$modifications), "")
    colnames(data$values) <- trimws(paste(colnames(data), modifications))
  }
  # The file and its channel name a sample; its type and study factors follow.
  pattern <- "^(F\\d+)(?:[ .:]+(1\\d\\d[NC]?D?|Light|Medium|Heavy)\\b)?[ .:,]*(.*)$"
  if (all(grepl(pattern, rownames(data), perl = TRUE))) {
    part <- function(parts) trimws(sub(pattern, parts, rownames(data), perl = TRUE))
    data$aliases <- c(data$aliases, list(part("\\1 \\2"), part("\\2")))
    factors <- sub("^(Sample|Control|Standard|Blank)[ .,]*", "", part("\\3"))
    if (length(unique(factors)) > 1L) data$samples$group <- factors
  }
  data <- add_described_genes(data, about$description)
  is_member <- grepl("Candidate|None|Rejected", about[["master"]] %||% "")
  drop_decoys(drop_flagged(data, "Not master proteins", options, features = is_member), options)
}
