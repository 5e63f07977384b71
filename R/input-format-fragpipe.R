# FragPipe: the combined label-free tables, TMT-Integrator's abundances and ratios, and one plex's
# protein.tsv.

detect_fragpipe <- function(source, options) {
  has <- function(...) all(c(...) %in% source$keys)
  has("index", "referenceintensity") || has("protein", "proteinid") &&
    any(has("proteinprobability"), has("entryname"), grepl("maxlfqintensity$", source$keys))
}

read_fragpipe <- function(source, options) {
  if ("spectrum" %in% source$keys) {
    abort_unsupported("FragPipe's table of spectra", "Read {.file combined_protein.tsv}.")
  }
  titles <- source$titles
  # Channels have no more than the sample's name, and follow the annotation.
  after <- function(key) {
    at <- which(seq_along(titles) > find_column(source, key) & !grepl("^$|^RefD?Int_", titles))
    if (length(at) > 0L) list(channels = stats::setNames(at, titles[at]))
  }
  is_integrated <- "referenceintensity" %in% source$keys
  of_sample <- "^(?!(?:Combined|Summarized|Total|Unique|Razor).(?:Total.|Unique.)?[ISM][npa])(.+?)"
  not_part <- "(?<!Unique|Total|Razor|LFQ)"
  quantities <- if (is_integrated) {
    after("referenceintensity")
  } else {
    found <- find_quantities(titles, c(
      lfq = paste0(of_sample, "(?<!Unique|Total).Max.?LFQ.Intensity$"),
      plain = paste0(of_sample, "(?:.Razor|", not_part, ").Intensity$"),
      counts = paste0(of_sample, "(?:.Razor|", not_part, ").Spectral.Count$")
    ))
    if (length(found) > 0L) found else after("indistinguishableproteins")
  }
  id <- find_column(source, c(
    if (is_integrated || "peptide" %in% source$keys) "index",
    "modifiedsequence", "peptidesequence", "sequence", "peptide", "proteinid"
  ))
  data <- read_proteins(
    source, options, "FragPipe", quantities, id,
    c(
      "protein", "proteinid", "entryname", "gene", "genename", "genenames", "description",
      "proteindescription", "organism"
    ),
    with_zeros = c("counts", if (is_integrated) "channels"),
    is_rest = identical(names(quantities), "channels")
  )
  about <- by_key(data$features)
  drop_decoys(data, options, about[["protein"]] %||% about[["proteinid"]] %||% colnames(data))
}
