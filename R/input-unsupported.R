# Files that can be recognised but not read, so that the error can say what they are.

# A pattern for the bytes that each starts with, in which \x7f stands for a zero, and what to do.
unsupported_files <- rbind(
  c("\\x89HDF", "a compressed HDF5 file (such as .h5ad.gz)", "unpack"),
  c("X\n", "an R object saved by saveRDS()", "load"),
  c("RDX[23]\n", "an R workspace saved by save()", "load"),
  c("ARROW1", "an Arrow or Feather file", "export"),
  c("[$]FL2", "an SPSS file", "export"),
  c("<stata_dta>", "a Stata file", "export"),
  c("MATLAB", "a MATLAB file", "export"),
  c("SQLite format", "an SQLite database (such as a .pdResult or .msf)", "export"),
  c("%PDF", "a PDF document", "export"),
  c("<[?]xml", "an XML file (such as mzML, mzIdentML or MINiML)", "export"),
  c("<!DOCTYPE|<html", "a web page", "export"),
  c("[{][\"\n]", "a JSON file (such as BIOM)", "export"),
  c("7z\\xbc\\xaf", "a 7-Zip archive", "unpack"),
  c("Rar!", "a RAR archive", "unpack"),
  c("version https://git-lfs", "a Git LFS pointer to a file that was not downloaded", "fetch"),
  c("\\[CEL\\]|;\\x01|@\\x7f{3}\\x04\\x7f{3}", "an Affymetrix CEL file", "process"),
  c("IDAT", "an Illumina IDAT file", "process"),
  c("FCS[23][.]", "a flow cytometry FCS file", "process"),
  c("\\x01\\xa1F", "a Thermo RAW file", "process"),
  c("BEGIN IONS", "an MGF file of spectra", "process"),
  c("BAM\\x01", "a BAM file of alignments", "process"),
  c("@HD\t", "a SAM file of alignments", "process"),
  c("##fileformat=VCF", "a VCF file of variants", "process"),
  c("##gff-version", "a GFF file of annotation", "process"),
  c("(?s).{257}ustar", "a tar archive", "unpack"),
  c("[@>][^\n]*\n[A-Z]{20}", "a FASTQ or FASTA file of sequences", "process")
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
  start <- rawToChar(replace(bytes, bytes == 0, as.raw(0x7f)))
  patterns <- sprintf("^(?:%s)", unsupported_files[, 1L])
  row <- Position(function(pattern) has_pattern(start, pattern), patterns)
  if (!is.na(row)) {
    abort_unsupported(unsupported_files[row, 2L], unsupported_advice[[unsupported_files[row, 3L]]])
  }
}
