# Files that can be recognised but not read, so that the error can say what they are.

# The bytes that each starts with, and what to do.
unsupported_files <- rbind(
  c("%89HDF", "an HDF5 file (such as .h5, .h5ad or .loom)", "load"),
  c("X\n", "an R object saved by saveRDS()", "load"),
  c("RDX2\n", "an R workspace saved by save()", "load"),
  c("RDX3\n", "an R workspace saved by save()", "load"),
  c("ARROW1", "an Arrow or Feather file", "export"),
  c("$FL2", "an SPSS file", "export"),
  c("<stata_dta>", "a Stata file", "export"),
  c("MATLAB", "a MATLAB file", "export"),
  c("SQLite format", "an SQLite database (such as a .pdResult or .msf)", "export"),
  c("%25PDF", "a PDF document", "export"),
  c("<?xml", "an XML file (such as mzML, mzIdentML or MINiML)", "export"),
  c("<!DOCTYPE", "a web page", "export"),
  c("<html", "a web page", "export"),
  c("{\"", "a JSON file (such as BIOM)", "export"),
  c("{\n", "a JSON file (such as BIOM)", "export"),
  c("7z%bc%af", "a 7-Zip archive", "unpack"),
  c("Rar!", "a RAR archive", "unpack"),
  c("version https://git-lfs", "a Git LFS pointer to a file that was not downloaded", "fetch"),
  c("[CEL]", "an Affymetrix CEL file", "process"),
  c("%3b%01", "an Affymetrix CEL file", "process"),
  c("IDAT", "an Illumina IDAT file", "process"),
  c("<Header>", "a NanoString RCC file", "process"),
  c("FCS3.", "a flow cytometry FCS file", "process"),
  c("FCS2.", "a flow cytometry FCS file", "process"),
  c("%01%a1F", "a Thermo RAW file", "process"),
  c("BEGIN IONS", "an MGF file of spectra", "process"),
  c("BAM%01", "a BAM file of alignments", "process"),
  c("@HD\t", "a SAM file of alignments", "process"),
  c("##fileformat=VCF", "a VCF file of variants", "process"),
  c("##gff-version", "a GFF file of annotation", "process")
)

unsupported_advice <- c(
  load = "Load it in R, and pass the matrix, data frame or Bioconductor container as {.arg x}.",
  export = "Export its table of samples and features as CSV.",
  unpack = "Unpack it, and read the file or folder that it holds.",
  fetch = "Download the file itself.",
  process = "It holds no table of samples and features: read what your pipeline makes of it."
)

abort_unsupported <- function(what, advice) {
  abort(c("The file is {what}, which {.fn read_expression} does not read.", i = advice))
}

refuse_unsupported <- function(path) {
  bytes <- read_bytes(path, 600L)
  found <- which(vapply(unsupported_files[, 1L], begins_with, TRUE, bytes = bytes))
  text <- rawToChar(bytes[bytes != 0])
  kind <- if (length(found) > 0L) {
    unsupported_files[found[[1L]], -1L]
  } else if (identical(bytes[258:262], charToRaw("ustar"))) {
    c("a tar archive", "unpack")
  } else if (grepl("^[@>][^\n]*\n[A-Z]{20}", text, useBytes = TRUE)) {
    c("a FASTQ or FASTA file of sequences", "process")
  } else if (identical(bytes[1:8], as.raw(c(0x40, 0, 0, 0, 4, 0, 0, 0)))) {
    c("an Affymetrix CEL file", "process")
  }
  if (!is.null(kind)) abort_unsupported(kind[[1L]], unsupported_advice[[kind[[2L]]]])
}
