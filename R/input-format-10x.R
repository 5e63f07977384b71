# Cell Ranger's matrix.mtx, with the features (or genes) and barcodes beside it. It stays sparse.

detect_10x <- function(source, options) {
  grepl("^%%MatrixMarket", first_line(source), useBytes = TRUE)
}

# The columns of the file that has `names` in place of "matrix.mtx". GEO adds a prefix to all three.
read_beside_matrix <- function(file, names, options) {
  prefix <- sub("(matrix)?[.]mtx([.]\\w+)?$", "", file)
  paths <- outer(paste0(prefix, names), c(".tsv.gz", ".tsv", ".txt.gz", ".txt"), paste0)
  if (!any(file.exists(paths))) {
    abort("A Matrix Market file needs its names beside it, in {.file {basename(paths[[1L]])}}.")
  }
  lines <- with_plain_text(paths[file.exists(paths)][[1L]], options$encoding, read_lines)
  data.table::tstrsplit(lines[nzchar(lines)], "\t", fixed = TRUE)
}

read_10x <- function(source, options) {
  sizes <- grep("^%", source$top, value = TRUE, invert = TRUE, useBytes = TRUE)[1L]
  sizes <- parse_numbers(strsplit(trimws(sizes), "[ \t]+")[[1L]])
  if (length(sizes) != 3L || anyNA(sizes)) abort("The Matrix Market file is not a sparse matrix.")
  check_sparse_size(sizes[[3L]])
  about <- read_beside_matrix(source$file, c("features", "genes"), options)
  barcodes <- unlist(read_beside_matrix(source$file, "barcodes", options)[1L])
  n_features <- length(unlist(about[1L]))
  if (n_features != sizes[[1L]] || length(barcodes) != sizes[[2L]]) {
    abort(
      "The matrix has {sizes[[1L]]} features and {sizes[[2L]]} cells, but the files beside it name
       {n_features} and {length(barcodes)}."
    )
  }
  values <- or_abort(Matrix::readMM(source$path), "The matrix is damaged or cut short.")
  values <- sparse_matrix(values, transpose = TRUE)
  about <- utils::head(about, 3L)
  names(about) <- c("id", "symbol", "type")[seq_along(about)]
  dimnames(values) <- list(barcodes, about$symbol %||% about$id)
  data <- new_expression_data(values, list(barcode = barcodes), about)
  # Cell Ranger's counts are whole. Normalised values are shared in the same form.
  if (all(some_cells(values) %% 1 == 0)) data$scale <- scale_of_kind("counts", values)
  name_10x(data, options)
}

name_10x <- function(data, options) {
  data <- keep_one_type(data, data$features$type, options)
  # Only now, since an antibody may have the name of its gene.
  colnames(data) <- distinct_names(colnames(data), data$features$id)
  data
}

# Of features of several `types`, the genes, unless `intensity` names another.
keep_one_type <- function(data, types, options) {
  kinds <- unique(as.character(types))
  if (length(kinds) < 2L) {
    return(data)
  }
  type <- choose_intensity(kinds[order(kinds != "Gene Expression")], options)
  what <- paste("Features other than", quote_some(type))
  drop_flagged(data, what, options, features = types != type)
}
