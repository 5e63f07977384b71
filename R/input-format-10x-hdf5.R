# Cell Ranger's .h5: one group called "matrix", or before version 3 a group for each genome.

detect_10x_hdf5 <- function(source, options = NULL) {
  source$kind == "hdf5" && length(groups_of_10x(source)) > 0L
}

groups_of_10x <- function(source) {
  parts <- c("barcodes", "data", "indices", "indptr", "shape")
  Filter(function(group) all(parts %in% hdf5_members(source, group)), source$groups)
}

read_10x_hdf5 <- function(source, options) {
  groups <- groups_of_10x(source)
  if (length(groups) > 1L && is.null(options$intensity)) {
    abort("The file has several genomes. Set {.arg intensity} to one of {quote_some(groups)}.")
  }
  has_types <- "features" %in% hdf5_members(source, groups[[1L]])
  group <- if (has_types) groups[[1L]] else choose_intensity(groups, options)
  fields <- if (has_types) {
    c(id = "features/id", symbol = "features/name", type = "features/feature_type")
  } else {
    c(id = "genes", symbol = "gene_names")
  }
  read <- function(name) as_text(read_hdf5(source$file, file.path(group, name)))
  about <- lapply(fields, read)
  barcodes <- read("barcodes")
  values <- hdf5_matrix(source, group)
  signal_notes(sprintf("Read as a 10x matrix: %s.", count_of(nrow(values), "cell")))
  name_10x(hdf5_data(values, barcodes, about$symbol, list(barcode = barcodes), about), options)
}
