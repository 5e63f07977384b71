# The table of file formats, in the order in which they are tried. Each has a file of its own, and:
#   label           its name in messages
#   detect          function of a source (see new_source()) and read_expression()'s options
#   read            function of the same, giving expression data; these may have `aliases`,
#                   a list of other names by which a sheet may know the samples
#   takes           which of `format_arguments` apply; "long" stands for `long_arguments`
#   is_one_of_many  TRUE if a folder of such files is a study
#   reads_many      TRUE if `read` takes all the paths as a third argument, in place of read_each()
file_formats <- function() {
  entry <- function(label, detect, read, takes = NULL, is_one_of_many = FALSE, reads_many = FALSE) {
    as.list(environment())
  }
  list(
    # Known by their groups.
    h5ad = entry("AnnData", detect_h5ad, read_h5ad, "intensity"),
    `10x_h5` = entry("a 10x HDF5 file", detect_10x_hdf5, read_10x_hdf5, "intensity"),
    # Known by their first lines.
    `10x` = entry("a 10x matrix", detect_10x, read_10x, "intensity", is_one_of_many = TRUE),
    geo = entry("a file from GEO", detect_geo, read_geo),
    gct = entry("GCT", detect_gct, read_gct, "cls"),
    adat = entry("SomaScan ADAT", detect_adat, read_adat, "features_in"),
    mztab = entry("mzTab", detect_mztab, read_mztab, "intensity"),
    perseus = entry("Perseus", detect_perseus, read_perseus),
    rcc = entry("NanoString RCC", detect_rcc, read_rcc, is_one_of_many = TRUE),
    metaphlan = entry(
      "MetaPhlAn", detect_metaphlan, read_metaphlan, c("intensity", "features_in"),
      is_one_of_many = TRUE, reads_many = TRUE
    ),
    qpcr = entry("qPCR results", detect_qpcr, read_qpcr, c("intensity", "long")),
    workbench = entry("Metabolomics Workbench", detect_workbench, read_workbench),
    # Known by their headings.
    nsolver = entry("a NanoString table", detect_nsolver, read_nsolver, "header"),
    metabolon = entry("Metabolon", detect_metabolon, read_metabolon, c("features_in", "header")),
    biocrates = entry("Biocrates", detect_biocrates, read_biocrates, c("features_in", "header")),
    mzmine = entry("MZmine", detect_mzmine, read_mzmine, "intensity"),
    olink = entry("Olink", detect_olink, read_olink, c("intensity", "features_in", "long")),
    maxquant = entry("MaxQuant", detect_maxquant, read_maxquant, "intensity"),
    fragpipe = entry("FragPipe", detect_fragpipe, read_fragpipe, "intensity"),
    diann = entry("DIA-NN", detect_diann, read_diann, c("intensity", "long")),
    spectronaut = entry(
      "Spectronaut", detect_spectronaut, read_spectronaut, c("intensity", "long")
    ),
    discoverer = entry("Proteome Discoverer", detect_discoverer, read_discoverer, "intensity"),
    tximport = entry(
      "transcript abundances", detect_tximport, read_tximport, c("intensity", "tx2gene"),
      is_one_of_many = TRUE, reads_many = TRUE
    ),
    star = entry("STAR counts", detect_star, read_star, "intensity", is_one_of_many = TRUE),
    featurecounts = entry(
      "featureCounts", detect_featurecounts, read_featurecounts, is_one_of_many = TRUE
    ),
    htseq = entry("HTSeq counts", detect_htseq, read_htseq, is_one_of_many = TRUE),
    illumina = entry("an Illumina table", detect_illumina, read_illumina, "intensity"),
    long = entry("a long table", detect_long, read_plain_long, "long"),
    table = entry(
      "a plain table", function(...) TRUE, read_table, c("features_in", "header", "intensity")
    )
  )
}

long_arguments <- c("sample_column", "feature_column", "value_column")
format_arguments <- c("cls", "intensity", "tx2gene", "header", long_arguments)

detect_format <- function(source, options) {
  Find(function(format) format$detect(source, options), file_formats())
}

find_format <- function(source, options) {
  if (is.null(options$format)) {
    format <- detect_format(source, options)
  } else {
    format <- file_formats()[[options$format]]
    if (options$format != "long" && !format$detect(source, options)) {
      abort("The file cannot be read as {format$label}: it lacks that format's lines or headings.")
    }
  }
  given <- format_arguments[!vapply(options[format_arguments], is.null, TRUE)]
  if (identical(options$features_in, "columns") && !"features_in" %in% format$takes) {
    given <- c(given, "features_in")
  }
  misplaced <- setdiff(given, c(format$takes, if ("long" %in% format$takes) long_arguments))
  if (length(misplaced) > 0L) {
    abort(c(
      "{.arg {misplaced[[1L]]}} does not apply to this file, which is read as {format$label}.",
      i = if (is.null(options$format)) "Set {.arg format} to read it as another."
    ))
  }
  format
}

# As one of several files, a table of two columns is one sample's, whatever its headings.
read_file <- function(path, options, is_part = FALSE) {
  with_source(path, options, function(source) {
    format <- find_format(source, options)
    if (is_part && identical(format$read, read_table) && length(source$titles) == 2L) {
      options$features_in <- options$features_in %||% "rows"
    }
    format$read(source, c(options, list(is_part = is_part)))
  })
}

# Leaves out the `samples` and `features` that are TRUE, unless the user wants them.
drop_flagged <- function(data, what, options, samples = FALSE, features = FALSE) {
  samples <- rep_len(samples %in% TRUE, nrow(data))
  features <- rep_len(features %in% TRUE, ncol(data))
  if (isTRUE(options$keep_flagged) || !any(samples, features)) {
    return(data)
  }
  if (all(samples) || all(features)) {
    abort(c("Nothing is left without: {tolower(what)}.", i = "Set {.code keep_flagged = TRUE}."))
  }
  what <- paste(what, "(left out unless `keep_flagged = TRUE`)")
  signal_notes(
    note_samples(what, unique(rownames(data)[samples])), note_names(what, colnames(data)[features])
  )
  kept <- data[!samples, !features]
  kept$aliases <- if (!is.null(data$aliases)) lapply(data$aliases, `[`, !samples)
  kept
}

# Names as they are, but joined to their `ids` where they are repeated or absent.
distinct_names <- function(names, ids) {
  repeated <- names %in% repeated_in(names)
  make.unique(ifelse(is_empty(names), ids, ifelse(repeated, paste0(names, "_", ids), names)))
}

# The first of the `kinds` of value that the file has, unless `intensity` names one.
choose_intensity <- function(kinds, options) {
  if (is.null(options$intensity)) {
    return(kinds[[1L]])
  }
  if (!options$intensity %in% kinds) {
    abort("The file has no columns for that kind of {.arg intensity}, only {quote_some(kinds)}.")
  }
  options$intensity
}
