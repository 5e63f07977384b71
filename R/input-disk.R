# Cells that stay on disk, as a DelayedArray of cells by genes, and the reading of some rows of any
# matrix of cells.

# About this many values are read, or worked on, at a time. Larger blocks outgrow the cache.
values_per_block <- 2e6
# A file with no more values than this is loaded.
most_loaded_values <- 5e6

# What many cells are like is judged on some runs of them, which a file gives quickly.
n_judged_runs <- 50L
n_judged_cells <- 5000L

is_on_disk <- function(x) {
  isS4(x) && inherits(x, "DelayedArray")
}

# HDF5Array shows a 10x or AnnData file with a column a cell, until the user turns it.
has_cells_in_columns <- function(x) {
  if (!is_on_disk(x) || length(dim(x)) != 2L || DelayedArray::nseed(x) != 1L) {
    return(FALSE)
  }
  inherits(DelayedArray::seed(x), c("TENxMatrixSeed", "H5ADMatrixSeed")) &&
    !identical(attr(DelayedArray::netSubsetAndAperm(x), "dimmap"), 2:1)
}

judged_rows <- function(n) {
  if (n <= n_judged_cells) {
    return(seq_len(n))
  }
  size <- n_judged_cells %/% n_judged_runs
  sequence(rep(size, n_judged_runs), floor(seq(1, n - size + 1, length.out = n_judged_runs)))
}

judged_values <- function(values) {
  read_rows(values, judged_rows(nrow(values)))
}

# Whether these rows look like cells, which can be worked on without their zeros.
are_cell_values <- function(values) {
  !anyNA(values) && is_mostly_zero(values)
}

stays_on_disk <- function(values) {
  is_on_disk(values) && nrow(values) > n_judged_cells &&
    (is_sparse(values) || are_cell_values(judged_values(values)))
}

# The values that are not zero in a row, on average.
values_per_row <- function(values) {
  max(sum(values != 0, na.rm = TRUE) / nrow(values), 1)
}

# `rows` in blocks, given how many values each has.
row_blocks <- function(rows, per_row) {
  size <- ceiling(length(rows) / ceiling(length(rows) * per_row / values_per_block))
  lapply(seq(1, length(rows), by = size), function(from) {
    rows[from:min(from + size - 1, length(rows))]
  })
}

# The whole of an on-disk matrix, as a dgCMatrix.
load_cells <- function(values) {
  some <- judged_values(values)
  check_sparse_size(round(values_per_row(some) * nrow(values)))
  if (nrow(some) == nrow(values)) some else read_rows(values, seq_len(nrow(values)))
}

# As values[rows, ], in memory, at a cost that follows the values between the first and last row.
read_rows <- function(values, rows, threads = 1L) {
  if (!isS4(values)) {
    return(values[rows, , drop = FALSE])
  }
  block <- read_seed(values, list(rows, NULL), 1L, threads)
  block@Dimnames <- list(rownames(values)[rows], colnames(values))
  block
}

# A DelayedArray is a tree of operations on seeds (see ?DelayedOp). Those that only pick or arrange
# values are undone here, so that a sparse HDF5 seed is read in runs, which is many times quicker
# than HDF5Array's way. `index` has each dimension's positions, or NULL for all, and the cells lie
# along dimension `side`. The result is a dgCMatrix of cells by genes.
read_seed <- function(seed, index, side, threads) {
  readers <- list(
    DelayedArray = read_inner_seed, DelayedSetDimnames = read_inner_seed,
    DelayedSubset = read_subset_seed, DelayedAperm = read_turned_seed,
    DelayedAbind = read_bound_seeds, H5SparseMatrixSeed = read_sparse_seed,
    dgCMatrix = read_sparse_seed
  )
  kind <- Find(function(kind) methods::is(seed, kind), names(readers))
  is_plain <- !methods::.hasSlot(seed, "seed") || length(dim(seed@seed)) == 2L
  (if (!is.null(kind) && is_plain) readers[[kind]] else read_any_seed)(seed, index, side, threads)
}

read_inner_seed <- function(seed, index, side, threads) {
  read_seed(seed@seed, index, side, threads)
}

read_subset_seed <- function(seed, index, side, threads) {
  within <- function(outer, inner) if (is.null(inner)) outer else outer[inner] %||% inner
  read_seed(seed@seed, Map(within, seed@index, index), side, threads)
}

read_turned_seed <- function(seed, index, side, threads) {
  read_seed(seed@seed, index[order(seed@perm)], seed@perm[[side]], threads)
}

read_bound_seeds <- function(seed, index, side, threads) {
  if (seed@along != side) {
    return(read_any_seed(seed, index, side, threads))
  }
  rows <- index[[side]]
  before <- cumsum(c(0L, vapply(seed@seeds, function(part) dim(part)[[side]], 1L)))
  owner <- findInterval(rows - 1L, before)
  parts <- lapply(sort(unique(owner)), function(k) {
    index[[side]] <- rows[owner == k] - before[[k]]
    read_seed(seed@seeds[[k]], index, side, threads)
  })
  block <- do.call(rbind, parts)
  if (is.unsorted(owner)) block[order(order(owner)), , drop = FALSE] else block
}

read_any_seed <- function(seed, index, side, threads) {
  index <- Map(function(at, n) at %||% seq_len(n), index, dim(seed))
  part <- DelayedArray::DelayedArray(seed)[index[[1L]], index[[2L]], drop = FALSE]
  block <- or_abort(methods::as(part, "dgCMatrix"), "The matrix could not be read from its file.")
  if (side == 2L) Matrix::t(block) else block
}

read_sparse_seed <- function(seed, index, side, threads) {
  rows <- index[[side]]
  is_rising <- !is.unsorted(rows, strictly = TRUE)
  distinct <- if (is_rising) rows else sort(unique(rows))
  block <- if (!inherits(seed, "dgCMatrix")) {
    read_hdf5_cells(seed, distinct, side)
  } else if (side == 1L) {
    take_sparse_rows(seed, distinct, threads)
  } else {
    Matrix::t(seed[, distinct, drop = FALSE])
  }
  if (!is_rising) block <- block[match(rows, distinct), , drop = FALSE]
  if (is.null(index[[3L - side]])) block else block[, index[[3L - side]], drop = FALSE]
}

# The kernels' slots are valid, and checking them again would cost as much as making them.
new_sparse <- function(slots, n_rows) {
  x <- methods::new("dgCMatrix")
  slots$Dim <- as.integer(c(n_rows, length(slots$p) - 1L))
  for (name in names(slots)) methods::slot(x, name, check = FALSE) <- slots[[name]]
  x
}

# `rows` must rise.
take_sparse_rows <- function(x, rows, threads) {
  if (length(rows) == nrow(x)) {
    return(x)
  }
  before <- rows[[1L]] - 1L
  places <- integer(rows[[length(rows)]] - before)
  places[rows - before] <- seq_along(rows)
  new_sparse(.Call(ffi_take_rows, x@p, x@i, x@x, before, places, engine(threads)), length(rows))
}

# What stands for the files' contents in a checkpoint.
file_stamps <- function(values) {
  stamp <- function(seed) {
    if (methods::.hasSlot(seed, "filepath")) c(file.size(seed@filepath), file.mtime(seed@filepath))
  }
  if (is_on_disk(values)) unlist(DelayedArray::seedApply(values, stamp))
}

# As rbind(), where some of the matrices may be on disk.
stack_values <- function(parts) {
  if (!any(vapply(parts, is_on_disk, TRUE))) {
    return(do.call(rbind, parts))
  }
  do.call(DelayedArray::rbind, lapply(unname(parts), DelayedArray::DelayedArray))
}
