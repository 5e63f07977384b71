# Counts of `n_donors` donors in turn, `n` cells each, as expression data. Donors differ in every
# gene's level and in depth. The first half of them are in condition "a". `links(cells)` adds to the
# logs of the means.
donor_cells <- function(n_donors, n, n_genes = 30, links = function(cells) 0, level = 0) {
  donor <- rep(seq_len(n_donors), each = n)
  cells <- data.frame(donor = paste0("d", donor), condition = letters[1 + (donor > n_donors / 2)])
  cells$type <- rep_len(c("T", "B"), length(donor))
  levels <- matrix(stats::rnorm(n_donors * n_genes, level, 0.5), n_donors)[donor, ]
  means <- exp(levels + stats::rnorm(length(donor), 0, 0.3) + links(cells))
  counts <- matrix(stats::rpois(length(means), means), length(donor))
  dimnames(counts) <- list(paste0("c", seq_along(donor)), paste0("g", seq_len(n_genes)))
  expression_data(Matrix::drop0(counts), cells)
}

# For `links`: one shared factor of each cell's `size`, in the `genes` among `n_genes`.
shared_factor <- function(size, genes, n_genes = 30) {
  outer(size * stats::rnorm(length(size)), seq_len(n_genes) %in% genes)
}

skip_without_hdf5 <- function() {
  testthat::skip_if_not_installed("rhdf5")
  testthat::skip_if_not_installed("HDF5Array")
}

# A file of the `objects`, in which a list is a group, and attributes are kept.
hdf5_file <- function(objects, ext = ".h5", env = parent.frame()) {
  path <- withr::local_tempfile(fileext = ext, .local_envir = env)
  file <- rhdf5::H5Fcreate(path)
  on.exit(rhdf5::H5Fclose(file))
  write <- function(object, name) {
    about <- attributes(object)[!names(attributes(object)) %in% c("names", "dim")]
    attributes(object)[names(about)] <- NULL
    if (is.list(object)) {
      rhdf5::h5createGroup(file, name)
      Map(write, object, file.path(name, names(object)))
    } else {
      rhdf5::h5write(object, file, name)
    }
    opened <- rhdf5::H5Oopen(file, name)
    Map(rhdf5::h5writeAttribute, about, list(opened), names(about))
    rhdf5::H5Oclose(opened)
  }
  suppressMessages(Map(write, objects, names(objects)))
  path
}

compressed_columns <- function(x) {
  x <- methods::as(Matrix::drop0(x), "generalMatrix")
  list(data = x@x, indices = x@i, indptr = x@p)
}

# The group of a 10x file, from a matrix of cells by genes.
group_of_10x <- function(x, types = "Gene Expression") {
  features <- list(
    id = paste0("id", seq_len(ncol(x))), name = colnames(x), feature_type = rep_len(types, ncol(x))
  )
  about <- list(shape = rev(dim(x)), barcodes = rownames(x), features = features)
  c(compressed_columns(Matrix::t(x)), about)
}

h5ad_matrix <- function(x, layout = "csr") {
  if (layout == "dense") {
    return(unname(t(as.matrix(x))))
  }
  parts <- compressed_columns(if (layout == "csr") Matrix::t(x) else x)
  structure(parts, `encoding-type` = paste0(layout, "_matrix"), shape = dim(x))
}

h5ad_frame <- function(index, ...) {
  frame <- structure(list(`_index` = index, ...), `_index` = "_index")
  if (...length() > 0L) frame <- with_order(frame, names(list(...)))
  frame
}

with_order <- function(frame, titles) {
  structure(frame, `column-order` = titles)
}

h5ad_file <- function(x, layout = "csr", ..., env = parent.frame()) {
  objects <- list(
    X = h5ad_matrix(x, layout), obs = h5ad_frame(rownames(x)), var = h5ad_frame(colnames(x))
  )
  hdf5_file(replace(objects, names(list(...)), list(...)), ".h5ad", env)
}

quiet_read <- function(...) {
  suppressMessages(read_expression(...))
}

# Until the test ends, a thousand cells stay on disk and make many blocks.
local_small_blocks <- function(frame = parent.frame()) {
  local_internal("values_per_block", 2e4, frame)
  local_internal("blocks_per_shard", 2L, frame)
  local_internal("most_loaded_values", 0, frame)
  local_internal("n_judged_runs", 5L, frame)
  local_internal("n_judged_cells", 500L, frame)
}
