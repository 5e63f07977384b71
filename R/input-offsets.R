# What an object says its counts are to be divided by. Both parts are in log2, and may be NULL:
#   by_gene    samples by features: each gene's effective length in that sample, if `are_lengths`;
#              else its offset less the sample's mean one
#   by_sample  the libraries' sizes
offsets_of <- function(x, assay = NULL) {
  if (inherits(x, "expression_data")) {
    return(if (stated_scale(x) == "counts") x[["offsets"]])
  }
  if (!identical(assay, "counts")) {
    return(NULL)
  }
  if (inherits(x, "DGEList")) {
    return(edger_offsets(x))
  }
  if (inherits(x, "SummarizedExperiment")) {
    return(experiment_offsets(x))
  }
  if (is.list(x)) tximport_offsets(x[["countsFromAbundance"]], x[["length"]])
}

# `factors` has a row a feature. One that is not positive says nothing.
new_offsets <- function(factors = NULL, by_sample = NULL, are_lengths = FALSE) {
  logs <- function(x) unname(log2(replace(x, !is.finite(x) | x <= 0, NA)))
  by_gene <- if (!is.null(factors)) logs(t(as.matrix(factors)))
  by_sample <- if (!is.null(by_sample)) logs(by_sample)
  if (!are_lengths && !is.null(by_gene)) {
    by_sample <- rowMeans(by_gene, na.rm = TRUE)
    by_gene <- by_gene - by_sample
  }
  if (length(c(by_gene[1L], by_sample)) > 0L) {
    list(by_gene = by_gene, by_sample = by_sample, are_lengths = are_lengths)
  }
}

# Counts that were made from abundances have had their lengths taken out.
tximport_offsets <- function(counts_from, lengths) {
  if (identical(counts_from, "no")) new_offsets(lengths, are_lengths = TRUE)
}

# As edgeR::getOffset(). Factors of one were never computed.
edger_offsets <- function(x) {
  offset <- x[["offset"]]
  if (length(offset) > 0L) {
    offset <- if (is.null(dim(offset))) c(offset) else as.matrix(offset)
    by_row <- length(offset) %in% c(1L, ncol(x$counts))
    return(new_offsets(exp(matrix(offset, nrow(x$counts), ncol(x$counts), byrow = by_row))))
  }
  factors <- x$samples[["norm.factors"]]
  if (any(factors != 1, na.rm = TRUE)) new_offsets(by_sample = x$samples$lib.size * factors)
}

# DESeq2's factors, and the lengths that it and tximeta keep. DESeq2 centres those on the cohort to
# make its factors, so the lengths themselves are taken.
experiment_offsets <- function(x) {
  assay <- function(name) {
    if (name %in% SummarizedExperiment::assayNames(x)) SummarizedExperiment::assay(x, name)
  }
  size_factors <- if (inherits(x, "DESeqDataSet")) SummarizedExperiment::colData(x)[["sizeFactor"]]
  library <- new_offsets(assay("normalizationFactors"), size_factors)
  lengths <- new_offsets(assay("avgTxLength"), are_lengths = TRUE) %||%
    tximport_offsets(x@metadata[["countsFromAbundance"]], assay("length"))
  if (is.null(lengths)) {
    return(library)
  }
  if (!is.null(library$by_gene)) {
    library$by_sample <- library$by_sample - rowMeans(lengths$by_gene, na.rm = TRUE)
  }
  replace(lengths, "by_sample", list(library$by_sample))
}

# Expression data with these `rows` and `columns` of some offsets.
carry_offsets <- function(data, offsets, rows = TRUE, columns = TRUE) {
  if (!is.null(offsets)) {
    offsets$by_gene <- offsets$by_gene[rows, columns, drop = FALSE]
    offsets$by_sample <- offsets$by_sample[rows]
    data["offsets"] <- list(offsets)
  }
  data
}
