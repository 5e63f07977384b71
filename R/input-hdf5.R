# HDF5 files, through rhdf5 and HDF5Array: what the formats share, and sparse matrices in runs.

damaged_hdf5 <- "The HDF5 file is damaged or cut short. Fetch it again."

# HDF5Array switches off the handler by which rhdf5 raises errors, where the two share one HDF5
# library, as on Debian. Each then misreads the other's failures.
with_hdf5_errors <- function(code) {
  rhdf5::h5errorHandling()
  on.exit(rhdf5::h5errorHandling())
  code
}

# A source (see new_source()) with the paths of the file's `objects`, and which are `groups`.
hdf5_source <- function(file) {
  for (package in c("rhdf5", "HDF5Array")) check_installed(package, "to read an HDF5 file")
  listing <- or_abort(with_hdf5_errors(rhdf5::h5ls(file, 3L, datasetinfo = FALSE)), damaged_hdf5)
  refuse <- function(...) {
    abort(c(
      "The file is HDF5, but neither AnnData ({.file .h5ad}) nor a matrix from 10x Genomics.",
      x = if (nrow(listing) > 0L) "It holds {quote_some(listing$name[listing$group == '/'])}.",
      i = "Load it in R, and pass the matrix, {.cls DelayedArray} or container as {.arg x}."
    ))
  }
  source <- new_source(file, file, "hdf5", list(cells = matrix("", 1L, 2L)), refuse)
  source$objects <- sub("^/+", "", paste(listing$group, listing$name, sep = "/"))
  source$groups <- setdiff(dirname(source$objects), ".")
  if (!detect_h5ad(source) && !detect_10x_hdf5(source)) refuse()
  source
}

# The names of what a group holds.
hdf5_members <- function(source, group) {
  basename(source$objects[dirname(source$objects) == group])
}

# A dataset as a vector, a compound one as a data frame, and a group as a list of such.
read_hdf5 <- function(file, name, ...) {
  plain_hdf5(read_hdf5_array(file, name, ...))
}

read_hdf5_array <- function(file, name, ...) {
  problem <- "{.val {name}} could not be read from {.path {file}}, which may be damaged or gone."
  tryCatch(
    with_hdf5_errors(rhdf5::h5read(file, name, ...)),
    error = function(cause) abort(problem, parent = cause)
  )
}

plain_hdf5 <- function(x) {
  if (is.list(x)) {
    return(lapply(x, plain_hdf5))
  }
  # h5py writes booleans as enumerations, and rhdf5 gives unsigned bytes as raw.
  if (is.factor(x)) x <- if (all(levels(x) %in% c(FALSE, TRUE))) x == "TRUE" else as.character(x)
  if (is.raw(x)) x <- as.integer(x)
  dim(x) <- NULL
  if (is.character(x)) Encoding(x) <- "UTF-8"
  x
}

# rhdf5 warns of attributes that it cannot read, which are booleans that do not matter here.
hdf5_attributes <- function(file, name) {
  lapply(or_abort(suppressWarnings(rhdf5::h5readAttributes(file, name)), damaged_hdf5), c)
}

# The matrix at `name`, as a DelayedArray of cells by genes.
hdf5_matrix <- function(source, name) {
  open <- if (name %in% source$groups) HDF5Array::H5SparseMatrix else HDF5Array::HDF5Array
  values <- or_abort(with_hdf5_errors(open(source$file, name)), damaged_hdf5)
  if (length(dim(values)) != 2L) abort("{.val {name}} in the file is not a matrix.")
  is_bytes <- DelayedArray::type(values) == "raw" && !is_sparse(values)
  if (is_bytes) DelayedArray::type(values) <- "integer"
  check_not_empty(DelayedArray::t(values))
  DelayedArray::t(values)
}

# Expression data of an hdf5_matrix(), which is loaded if it is small.
hdf5_data <- function(values, cells, genes, samples, features) {
  if (!identical(c(length(cells), length(genes)), dim(values))) {
    abort("The matrix has {nrow(values)} cells and {ncol(values)} features, but the file names
           {length(cells)} and {length(genes)}.")
  }
  some <- judged_values(values)
  if (nrow(some) == nrow(values)) {
    values <- some
  } else if (values_per_row(some) * nrow(values) <= most_loaded_values) {
    values <- read_rows(values, seq_len(nrow(values)))
  } else {
    signal_notes("The values stay on disk, so the file must stay where it is.")
  }
  dimnames(values) <- list(cells, genes)
  new_expression_data(
    values, samples, features,
    scale = if (are_whole_counts(some)) "counts" else "unknown"
  )
}

are_whole_counts <- function(values) {
  cells <- some_cells(values)
  all(cells >= 0 & cells == round(cells))
}

# The rising `rows` of cells, which lie along dimension `side` of a sparse seed.
read_hdf5_cells <- function(seed, rows, side) {
  n_genes <- dim(seed)[[3L - side]]
  if (methods::is(seed, "CSC_H5SparseMatrixSeed") == (side == 2L)) {
    return(read_slices(seed, rows, n_genes))
  }
  # A file that lies gene by gene must be read through for any cell.
  places <- replace(integer(dim(seed)[[side]]), rows, seq_along(rows))
  by_gene <- read_slices(seed, seq_len(n_genes), length(rows), places)
  Matrix::t(by_gene)
}

# A dgCMatrix with a row for each of the rising `slices` of the compressed dimension. `places` has
# the new column of each position within a slice, or 0 to leave it out.
read_slices <- function(seed, slices, n_columns, places = NULL) {
  read <- function(name, from, n, ...) {
    if (n == 0) {
      return(integer())
    }
    name <- paste(c(seed@group, name), collapse = "/")
    values <- read_hdf5_array(seed@filepath, name, start = from, count = n, ...)
    # Dropping an array's dimension would copy it.
    if (is.numeric(values)) values else as.integer(plain_hdf5(values))
  }
  from <- seed@indptr_ranges$start[slices]
  widths <- seed@indptr_ranges$width[slices]
  # Reading through a short gap is quicker than seeking, which unpacks a whole chunk.
  is_far <- from - c(-Inf, utils::head(from + widths, -1L)) > 2^17
  run <- cumsum(is_far)
  is_first <- is_far | c(FALSE, diff((from - from[is_far][run]) %/% (4 * values_per_block)) != 0)
  pieces <- Map(`:`, which(is_first), c(which(is_first)[-1L] - 1L, length(slices)))
  pieces <- lapply(pieces, function(own) {
    last <- own[[length(own)]]
    start <- from[[own[[1L]]]]
    n <- from[[last]] + widths[[last]] - start
    if (min(widths[own]) < 0L) abort(damaged_hdf5)
    at <- slices[own] - slices[[own[[1L]]]] + 1L
    ends <- read("indptr", slices[[own[[1L]]]] + 1, max(at), bit64conversion = "double")[at]
    if (any(ends != from[own] + widths[own] - 1)) {
      abort("{.path {seed@filepath}} has changed since it was opened. Read it again.")
    }
    piece <- list(
      widths = widths[own], columns = read("indices", start, n),
      values = read(c("data", seed@subdata), start, n)
    )
    if (sum(piece$widths) < n) {
      piece[-1L] <- lapply(piece[-1L], `[`, sequence(piece$widths, from[own] - start + 1))
    }
    if (is.null(places)) piece else keep_places(piece, places)
  })
  turn_rows(if (length(pieces) == 1L) pieces[[1L]] else do.call(Map, c(c, pieces)), n_columns)
}

keep_places <- function(piece, places) {
  if (!isTRUE(min(piece$columns, 0L) == 0L && max(piece$columns, 0L) < length(places))) {
    abort(damaged_hdf5)
  }
  columns <- places[piece$columns + 1L]
  kept <- which(columns > 0L)
  list(
    widths = diff(c(0L, findInterval(cumsum(piece$widths), kept))), columns = columns[kept] - 1L,
    values = piece$values[kept]
  )
}

# Compressed rows, as a dgCMatrix.
turn_rows <- function(x, n_columns) {
  columns <- if (is.integer(x$columns)) x$columns else as.integer(x$columns)
  slots <- .Call(ffi_turn_rows, x$widths, columns, x$values, n_columns, engine())
  if (is.null(slots)) abort(damaged_hdf5)
  new_sparse(slots, length(x$widths))
}
