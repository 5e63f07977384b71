# DIA-NN: the matrices of protein groups, genes and precursors, and the main report.

detect_diann <- function(source, options) {
  has <- function(...) all(c(...) %in% source$keys)
  has("proteingroup", "proteinnames") || has("proteingroup", "firstproteindescription") ||
    has("proteingroup", "pgmaxlfq") || has("genes", "nsequences") ||
    has("proteingroup", "genes") && source$keys[[1L]] == "proteingroup"
}

read_diann <- function(source, options) {
  is_report <- any(c("run", "filename") %in% source$keys)
  drop_decoys((if (is_report) read_diann_report else read_diann_matrix)(source, options), options)
}

diann_described <- c(
  "proteingroup", "proteinids", "proteinnames", "genes", "firstproteindescription"
)

read_diann_matrix <- function(source, options) {
  about <- c(
    diann_described, "nsequences", "nproteotypicsequences", "proteotypic", "strippedsequence",
    "modifiedsequence", "precursorcharge", "precursorid", "allmappedproteins", "allmappedgenes"
  )
  runs <- which(!as_keys(source$titles) %in% c(about, ""))
  quantities <- if (length(runs) > 0L) list(normalised = stats::setNames(runs, source$titles[runs]))
  id <- find_column(source, c("precursorid", "proteingroup", "genes"))
  read_proteins(source, options, "DIA-NN", quantities, id, diann_described, is_rest = TRUE)
}

# The filters with which DIA-NN makes its own matrices.
diann_q_limits <- c(qvalue = 0.01, globalpgqvalue = 0.01, pgqvalue = 0.05, decoy = 0)

read_diann_report <- function(source, options) {
  read_long(source, options, list(
    label = "a DIA-NN report", sample = c("run", "filename"), channel = "channel",
    feature = "proteingroup", described = c("filename", diann_described),
    quantities = c(lfq = "pgmaxlfq", normalised = "pgnormalised", plain = "pgquantity"),
    limits = diann_q_limits, zero_is_missing = TRUE
  ))
}
