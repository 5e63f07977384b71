# A file a sample from salmon, kallisto or RSEM, through tximport.

detect_tximport <- function(source, options) {
  !is.null(quantifier_of(source))
}

# Each ends with the length, the count and the abundance.
quantifier_keys <- list(
  salmon = c("name", "effectivelength", "numreads", "tpm"),
  kallisto = c("targetid", "efflength", "estcounts", "tpm"),
  rsem = c("geneid", "effectivelength", "expectedcount", "tpm")
)

quantifier_of <- function(source) {
  Find(function(name) all(quantifier_keys[[name]] %in% source$keys), names(quantifier_keys))
}

read_tximport <- function(source, options, paths = source$file) {
  quantifier <- quantifier_of(source)
  check_installed("tximport", "to read transcript abundances")
  # Our own parser refuses a file that is cut short or too large.
  importer <- function(path, ...) {
    with_source(path, options, function(source) {
      options[c("header_row", "annotation")] <- list(1L, source$titles[[1L]])
      columns <- read_grid(source, options)$columns
      check_size(length(paths), length(columns[[1L]]))
      new_frame(columns, length(columns[[1L]]))
    })
  }
  ids <- importer(paths[[1L]])[1L]
  by_gene <- names(ids) == "gene_id"
  kind <- choose_intensity(c("counts", "tpm", if (!by_gene) "length_scaled"), options)
  genes <- if (!is.null(options$tx2gene) && !by_gene) transcript_genes(ids[[1L]], options)
  # Told that it reads RSEM, tximport would go by the path to tell genes from transcripts.
  columns <- source$titles[match(utils::tail(quantifier_keys[[quantifier]], 3L), source$keys)]
  imported <- or_abort(suppressMessages(tximport::tximport(
    paths, "none",
    txIn = !by_gene, txOut = is.null(genes) && !by_gene, tx2gene = genes, importer = importer,
    geneIdCol = names(ids), txIdCol = names(ids), lengthCol = columns[[1L]],
    countsCol = columns[[2L]], abundanceCol = columns[[3L]], dropInfReps = TRUE,
    countsFromAbundance = if (kind == "length_scaled") "lengthScaledTPM" else "no"
  )), "tximport cannot read the files. They must all list the same transcripts.")
  values <- t(imported[[if (kind == "tpm") "abundance" else "counts"]]) + 0
  rownames(values) <- names(paths) %||% name_files(paths)
  signal_notes(sprintf(
    "Read as %s: %s values%s.", quantifier, quote_some(kind),
    if (is.null(genes) && !by_gene) " of transcripts. `tx2gene` sums them by gene" else " of genes"
  ))
  data <- new_expression_data(
    values, list(sample = rownames(values)), list(feature = colnames(values))
  )
  data$aliases <- list(paths)
  data$scale <- if (kind == "tpm") "linear" else "counts"
  carry_offsets(data, if (kind == "counts") new_offsets(imported$length, are_lengths = TRUE))
}

# The table for tximport. Ids are matched as they are, or else without GENCODE's further fields and
# without their versions.
transcript_genes <- function(transcripts, options) {
  map <- options$tx2gene
  if (rlang::is_string(map)) map <- as_sample_sheet(map, options)
  if (!is.data.frame(map) || ncol(map) < 2L) {
    abort_argument(map, "tx2gene", "a data frame, or a file, of transcripts and then their genes")
  }
  bare <- function(ids) sub("([.]\\d+)?([|].*)?$", "", ids)
  rows <- match(transcripts, as_text(map[[1L]]))
  rows[is.na(rows)] <- match(bare(transcripts[is.na(rows)]), bare(as_text(map[[1L]])))
  genes <- as_text(map[[2L]])[rows]
  if (all(is.na(genes))) {
    abort(c(
      "The first column of {.arg tx2gene} holds none of the transcripts.",
      i = "The files have {quote_some(transcripts, 3L)}; it has {quote_some(map[[1L]], 3L)}."
    ))
  }
  signal_notes(note_names("Left out, as they have no gene", transcripts[is.na(genes)]))
  data.frame(transcript = transcripts, gene = genes)[!is.na(genes), ]
}
