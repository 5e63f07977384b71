#' Read measurements from a file
#'
#' Reads a table of expression or abundance values, with what it says about the samples and the
#' features. The format is recognised from the contents. Values are not logged or normalised. One
#' message names all that was changed or set aside, and the result keeps it as `notes`.
#'
#' @section Formats:
#' | `format` | Files | Values (`intensity`), the default first |
#' |---|---|---|
#' | `"table"` | CSV, TSV, Excel, Parquet; MetaboAnalyst | If several, name one: `"fpkm"` |
#' | `"long"` | A row for each sample and feature | `value_column` |
#' | `"qpcr"` | A row a well: Applied Biosystems, Bio-Rad, Fluidigm, your own | Cycles |
#' | `"rcc"`, `"nsolver"` | NanoString's lanes, PlexSet too; its tables | |
#' | `"olink"` | NPX exports, long or wide | `"npx"`, `"plate_control"`, `"quantified"`, `"ct"` |
#' | `"adat"` | SomaScan | |
#' | `"maxquant"` | Protein groups, peptides, sites | TMT `"corrected"`, SILAC `"ratio"`, `"lfq"` |
#' | `"fragpipe"` | Combined tables, TMT-Integrator | `"lfq"`, `"plain"`, `"counts"` |
#' | `"diann"` | Matrices, also of sites; main report | `"lfq"`, `"normalised"`, `"plain"` |
#' | `"spectronaut"` | Pivot and long reports | `"quantity"`, `"ms2"`, `"ms1"` |
#' | `"discoverer"` | Proteome Discoverer | `"normalised"`, `"plain"`, `"scaled"` |
#' | `"perseus"` | Matrices, with their annotation rows | |
#' | `"mztab"` | mzTab 1.0, mzTab-M | By assay, else by study variable, else counts of spectra |
#' | `"metabolon"`, `"biocrates"` | Their sheets and workbooks | |
#' | `"workbench"` | Metabolomics Workbench's mwTab, with the factors | |
#' | `"mzmine"` | Feature lists | `"area"`, `"height"` |
#' | `"metaphlan"` | Profiles, merged or a file a sample | One rank: `"species"`, `"genus"`, ... |
#' | `"featurecounts"`, `"htseq"` | One table, or a file a sample | |
#' | `"star"` | STAR's or the GDC's counts | `"unstranded"`, `"forward"`, `"reverse"`; GDC `"tpm"` |
#' | `"tximport"` | salmon, kallisto, RSEM | `"counts"`, `"tpm"`, `"length_scaled"` |
#' | `"10x"` | Cell Ranger's folder; stays sparse | `"Gene Expression"`, or another type |
#' | `"10x_h5"` | Cell Ranger's `.h5` | The same; before version 3, a genome |
#' | `"h5ad"` | AnnData | The counts; `"X"`, `"raw"`, or a layer's name |
#' | `"illumina"` | GenomeStudio; signals beside detection p-values | `"signal"`, `"beta"` |
#' | `"gct"` | GCT 1.2 and 1.3, with a CLS file | |
#' | `"geo"` | Series matrix, DataSet SOFT | |
#'
#' Text may be compressed with gzip, bzip2 or xz. Excel needs readxl, Parquet nanoparquet, ADAT
#' SomaDataIO, and transcripts tximport.
#'
#' Controls, decoys, contaminants and counters of unassigned reads are left out, and so are rows of
#' a DIA-NN report that fail the q-value filters of its own matrices. Zero intensities from a mass
#' spectrometer are missing values. MaxQuant's names such as `treated_01` give the sample column
#' `group`, and a GEO characteristic such as `age: 58` the column `age`.
#'
#' Counts of salmon, kallisto and RSEM carry each sample's transcript lengths as `offsets`, which
#' the analyses allow for: see [regulanet-preparation].
#'
#' @section qPCR:
#' A table holds cycles if it is an instrument's, has a word such as `Undetermined` or headings such
#' as `Ct GAPDH`, or is read with `scale = "ct"`. A non-detect (`Undetermined`, `ND`, `>40`, 999, or
#' an instrument's empty cell or 0) becomes cycle 40, or the first whole cycle after all that were
#' measured. Wells that share a sample and a target are technical replicates, unless a label such as
#' a day or a group parts them. They are averaged without their non-detects. Omitted wells,
#' standards and controls without template are left out. Give all the plates' files as one vector.
#'
#' No reference gene is subtracted. For delta Ct, write `x[, targets] - x$values[, "GAPDH"]`, or
#' subtract the [rowMeans()] of several; the result is still on the `"ct"` scale, so that effects
#' are log2 fold changes. Do the same to a panel's new samples.
#'
#' @section Tables:
#' A table is a block of numbers, with columns of annotation beside it and perhaps rows of it above.
#' Titles, blank rows and columns, rows of dashes, last rows of totals or limits and outer spaces
#' are ignored. Empty cells, `NA`, `NaN`, `n/a`, `null`, `No Data`, a lone `-`, `.` or `?`, and a
#' spreadsheet's errors are missing values. A value flagged as past a limit (`<LOD`, `ND`, `> ULOQ`,
#' `<0.5`) is put just outside that limit, or the feature's measured range: by one standard
#' deviation, but at most a factor of two. Any other text among the numbers is an error.
#'
#' Features are in rows if the table has a heading such as `gene` or `probe`, or a row of class
#' labels. They are in columns if it has a heading such as `sample`, a column of labels, or no row
#' names. Failing that, names such as `GSM1234` or `ENSG0001` decide; otherwise `features_in` must.
#'
#' Every numeric column is either used, or named as annotation. Annotation is text, running numbers,
#' whole numbers under a heading such as `id` or `batch`, a few numeric columns among the text ones,
#' and, beside samples, a column unlike them in heading and in values: a total, a length, a score.
#' `annotation` and `measurements` override this. A table of many kinds of number, such as a report
#' of peptides, is refused until its samples are named. If the first row could be values or samples'
#' numbers, `header` must say which. A header that is one field off is moved to where its headings
#' fit, or refused if that is not clear.
#'
#' @section Sample sheets:
#' A sheet is joined by whichever column holds the samples' names, never by the row numbers that
#' [write.csv()] adds beside it. Two columns that both hold them, and disagree, are an error. Names
#' also match without folders and extensions (`D:\raw\S1.raw` and `S1`), as [make.names()] spells
#' them, and without leading zeros. The samples then take the sheet's names, and the sample column
#' `name_in_file` keeps the old ones. TCGA barcodes match as far as the shorter goes, and stay as
#' they are, so a sheet of patients serves their aliquots. The column that `sample_key` names may
#' hold only how the names begin (`P1` for `P1_S4_L001`).
#'
#' @section Single cells:
#' HDF5 files need rhdf5 and HDF5Array. One with over 5,000 cells and 5,000,000 values that are not
#' zero stays on disk: `values` is then a `DelayedArray`, which [infer_network()],
#' [regulator_activity()], [compare_networks()] and [pseudobulk()] read in blocks. Other functions
#' load what they are given, so take a part first, as in `x[x$samples$type == "NK", ]`.
#'
#' Of an AnnData file's matrices, the first that holds whole numbers is taken: a layer with a name
#' such as `counts`, then `X`, then `raw`. The message says which. A sparse matrix that lies gene by
#' gene (`csc_matrix`) must be read through for every block, so save a large one by row.
#'
#' A Seurat object needs no reading: give it as `x`. Its RNA counts are taken, with split layers
#' joined, and `assay` may name others, such as `"ADT"`, `"data"` or `"SCT/data"`.
#'
#' @section Limits:
#' A table may hold 1,000,000,000 values; zeros of a sparse one do not count. A text file may have
#' 10 GB after decompression (ADAT 2 GB; mzTab, mwTab, qPCR, MetaPhlAn, or another encoding than
#' UTF-8, 1 GB), and a workbook 250 MB. Larger input is refused before it is parsed. Time and memory
#' grow in proportion to the file.
#'
#' @param path Character: a file; a folder from 10x, or with a file a sample; or several of these,
#'   with the same features, with the same samples and other features (a file a panel), or both,
#'   as the plates of a qPCR study are. Names of the vector name the samples.
#' @param features_in `NULL` to go by the file, `"rows"` or `"columns"`.
#' @param samples `NULL`, or a sample sheet: a data frame, or the path of a text or Excel file. Its
#'   columns replace any of the same name.
#' @param sample_key `NULL`, or a string: the sheet's column that holds the samples' names.
#' @param collapse `NULL`; `TRUE` to average features that share a name; or the name of a feature
#'   column, to average the probes of each gene. See [collapse_features()].
#' @param annotation,measurements `NULL`, or the names of columns that are not measurements, and of
#'   columns that are.
#' @param sample_column,feature_column,value_column For a long table: `NULL`, or the names of its
#'   columns. Several columns may together name a sample, or a feature.
#' @param format `NULL` to go by the file, or a string from the table below.
#' @param intensity `NULL`, or a string: which of a format's kinds of value to read. The message
#'   lists those that the file has.
#' @param scale `NULL` for what the format states, or a string: see [expression_data()].
#' @param keep_flagged Logical: keep controls, decoys, contaminants and counters?
#' @param na `NULL`, or more words or numbers that mean a missing value, such as `"<LOD"` or `0`.
#' @param decimal `NULL` to go by the file, `"."` or `","`. The other mark then separates thousands.
#' @param header `NULL` to go by the file, or a logical: does the table have a row of names?
#' @param skip `NULL` to find the header, or the number of lines above it.
#' @param sheet `NULL` for the sheet of an instrument's results, or else the first with a table; or
#'   a sheet's name or number.
#' @param cls For a GCT file: the path of its CLS file, `NULL` to use one with the same name beside
#'   it, or `FALSE` for none.
#' @param tx2gene For transcripts: `NULL`, or a data frame or file with each transcript and then its
#'   gene, to sum them by gene.
#' @param encoding String: a text file's encoding, such as `"latin1"` or `"UTF-16"`.
#' @inheritParams regulanet-arguments
#' @return A list of class [expression_data]: `values`, a numeric matrix of samples by features;
#'   `samples`, a data frame with a row a sample; `features`, one with a row a feature; `scale`,
#'   which is `"unknown"` for a plain table; and `notes`.
#' @seealso [regulanet-preparation] for missing values, and [regulanet-data] for the example files.
#' @examples
#' colon <- read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' colon
#'
#' # Genes in rows, decimal commas, and a separate sample sheet
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("gene;P1;P2;P3", "TP53;1,5;2,25;", "MYC;7;8,5;9"), path)
#' sheet <- data.frame(id = c("P3", "P1", "P2"), status = c("case", "control", "case"))
#' tidy(read_expression(path, samples = sheet))
#'
#' # A long table
#' writeLines(c("tube,test,pg_ml", "P1,IL6,4.5", "P1,TNF,8", "P2,IL6,<2", "P2,TNF,6.5"), path)
#' read_expression(path, sample_column = "tube", feature_column = "test", value_column = "pg_ml")
#' @export
read_expression <- function(path, ..., features_in = NULL, samples = NULL, sample_key = NULL,
                            collapse = NULL, annotation = NULL, measurements = NULL,
                            sample_column = NULL, feature_column = NULL, value_column = NULL,
                            format = NULL, intensity = NULL, scale = NULL, keep_flagged = FALSE,
                            na = NULL, decimal = NULL, header = NULL, skip = NULL, sheet = NULL,
                            cls = NULL, tx2gene = NULL, encoding = "UTF-8",
                            threads = getOption("regulanet.threads", 2)) {
  check_dots_empty(...)
  if (missing(path)) abort("{.arg path} is needed: the file to read.")
  if (!is.character(path) || length(path) == 0L || anyNA(path)) {
    abort_argument(path, "path", "the path of a file or a folder, or several")
  }
  options <- list(
    features_in = optional(features_in, check_choice, c("rows", "columns")),
    annotation = optional(annotation, check_words),
    measurements = optional(measurements, check_words),
    sample_column = optional(sample_column, check_words),
    feature_column = optional(feature_column, check_words),
    value_column = optional(value_column, check_string),
    format = optional(format, check_choice, names(file_formats())),
    intensity = optional(intensity, check_string), keep_flagged = check_flag(keep_flagged),
    na = optional(na, check_words), decimal = optional(decimal, check_choice, c(".", ",")),
    header = optional(header, check_flag), skip = optional(skip, check_count), sheet = sheet,
    cls = if (isFALSE(cls)) cls else optional(cls, check_file), tx2gene = tx2gene,
    scale = optional(scale, check_choice, scales),
    encoding = check_string(encoding), threads = regulanet_info(threads)$threads
  )
  if (!rlang::is_bool(collapse)) optional(collapse, check_string)
  if (!is.null(optional(sample_key, check_string)) && is.null(samples)) {
    abort("{.arg sample_key} names a column of {.arg samples}, which is not given.")
  }
  read <- with_notes(read_with_sheet(path, samples, sample_key, options))
  report_notes(read$notes)
  data <- read$value
  scale <- if (is.null(scale)) data$scale else check_scale(scale, data$values)
  data <- new_expression_data(data$values, data$samples, data$features, read$notes, scale)
  finish_names(carry_offsets(data, read$value[["offsets"]]), collapse)
}

read_with_sheet <- function(path, samples, sample_key, options) {
  options$sample_sheet <- if (!is.null(samples)) as_sample_sheet(samples, options)
  data <- read_paths(path, options)
  codes <- stats::na.omit(parse_numbers(as.character(options$na)))
  if (length(codes) > 0L) {
    values <- dense_values(data)
    # Not through `$<-`, which may forget the scale.
    data["values"] <- list(replace(values, values %in% codes, NA))
  }
  if (is.null(samples)) data else join_sample_sheet(data, options$sample_sheet, sample_key)
}

optional <- function(value, check, ..., name = deparse(substitute(value))) {
  if (!is.null(value)) check(value, ..., name = name)
}

check_words <- function(value, name) {
  if (!(is.character(value) || is.numeric(value)) || anyNA(value)) {
    abort_argument(value, name, "a character vector")
  }
  as_text(value)
}

finish_names <- function(data, collapse) {
  warn_if_dates(colnames(data$values))
  if (anyDuplicated(rownames(data$values)) > 0L) {
    warn("Sample names are repeated: {quote_some(repeated_in(rownames(data$values)))}.")
  }
  if (is.null(collapse) || isFALSE(collapse)) {
    check_distinct_features(colnames(data$values), signal = warn)
    return(data)
  }
  collapse_features(data, by = if (is.character(collapse)) collapse)
}
