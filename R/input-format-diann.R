# DIA-NN: the matrices of protein groups, genes, precursors and sites, and the main report.

detect_diann <- function(source, options) {
  has <- function(...) all(c(...) %in% source$keys)
  any(
    has("proteingroup", "proteinnames"), has("proteingroup", "firstproteindescription"),
    has("proteingroup", "pgmaxlfq"), has("genes", "nsequences"), has(diann_site),
    has("proteingroup", "genes") && source$keys[[1L]] == "proteingroup"
  )
}

read_diann <- function(source, options) {
  is_report <- any(c("run", "filename") %in% source$keys)
  data <- (if (is_report) read_diann_report else read_diann_matrix)(source, options)
  # A precursor's own name is a sequence, which may well start with "CRAP".
  drop_decoys(data, options, by_key(data$features)[["proteingroup"]] %||% colnames(data))
}

diann_site <- c("protein", "residue", "site", "sequence")

diann_described <- c(
  "proteingroup", "proteinids", "proteinnames", "genes", "firstproteindescription"
)

read_diann_matrix <- function(source, options) {
  about <- c(
    diann_described, "nsequences", "nproteotypicsequences", "proteotypic", "strippedsequence",
    "modifiedsequence", "precursorcharge", "precursorid", "allmappedproteins", "allmappedgenes",
    diann_site, "genenames"
  )
  runs <- which(!as_keys(source$titles) %in% c(about, ""))
  quantities <- if (length(runs) > 0L) list(normalised = stats::setNames(runs, source$titles[runs]))
  id <- find_column(source, c("precursorid", "proteingroup", "protein", "genes"))
  described <- c(diann_described, diann_site, "genenames")
  data <- read_proteins(source, options, "DIA-NN", quantities, id, described, is_rest = TRUE)
  if (all(diann_site %in% source$keys)) {
    site <- by_key(data$features)
    colnames(data$values) <- paste0(sub(";.*", "", colnames(data)), "_", site$residue, site$site)
    data <- name_by_leading(data, "feature")
  }
  data
}

# The filters with which DIA-NN makes its own matrices. For channels its manual allows 0.01 to 0.5,
# and calls up to 0.05 reasonable.
diann_q_limits <- c(
  qvalue = 0.01, globalqvalue = 0.01, globalpgqvalue = 0.01, pgqvalue = 0.05, channelqvalue = 0.05,
  decoy = 0
)

read_diann_report <- function(source, options) {
  read_long(source, options, list(
    label = "a DIA-NN report", sample = c("run", "filename"), channel = "channel",
    feature = "proteingroup", described = c("filename", diann_described),
    quantities = c(lfq = "pgmaxlfq", normalised = "pgnormalised", plain = "pgquantity"),
    limits = diann_q_limits, zero_is_missing = TRUE
  ))
}
