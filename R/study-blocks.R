# Many cells are reached in blocks, whether they are dense, sparse or on disk. A `cell_blocks`
# stands for a matrix of cells by genes:
#   source    the matrix, which is never copied
#   rows      the rows of it that are in use, and `columns`, NULL for all
#   per_row   how many values a row has that are not zero, which alone cuts the blocks
#   stamps    see file_stamps()
#   logs      NULL, or the `base` and `offset` of logged counts, which are then read as counts
#   steps     what prepared_block() does to a block, and `thin`, what it does first

# The result of each shard may be large, and a checkpoint holds them all.
blocks_per_shard <- 8L
most_block_shards <- 256L

new_cell_blocks <- function(source, per_row = values_per_row(judged_values(source)), steps = NULL) {
  force(per_row)
  # A DelayedArray would gather the cells' names anew for each block. Only given levels need them.
  needs_names <- !is.null(steps$normalise[["levels"]])
  if (is_on_disk(source) && !needs_names) dimnames(source) <- list(NULL, colnames(source))
  structure(
    list(
      source = source, rows = seq_len(nrow(source)), per_row = per_row,
      stamps = file_stamps(source), steps = steps
    ),
    class = "cell_blocks"
  )
}

is_in_blocks <- function(x) {
  inherits(x, "cell_blocks")
}

#' @export
dim.cell_blocks <- function(x) {
  c(length(x$rows), if (is.null(x$columns)) ncol(x$source) else length(x$columns))
}

#' @export
dimnames.cell_blocks <- function(x) {
  list(NULL, colnames(x$source)[x$columns %||% TRUE])
}

#' @export
`[.cell_blocks` <- function(x, i, j, drop = FALSE) {
  if (!missing(i)) x$rows <- x$rows[i]
  if (!missing(j)) x$columns <- (x$columns %||% seq_len(ncol(x$source)))[j]
  x
}

# The cells at the positions `at`, before any step.
read_block <- function(cells, at, threads = 1L) {
  block <- read_rows(cells$source, cells$rows[at], threads)
  if (is.null(cells$logs)) block else amounts_of(block, cells$logs)
}

# A job's shards, each a list of blocks, each the positions of its cells.
block_shards <- function(cells) {
  blocks <- row_blocks(seq_len(nrow(cells)), cells$per_row)
  size <- max(blocks_per_shard, ceiling(length(blocks) / most_block_shards))
  unname(split(blocks, ceiling(seq_along(blocks) / size)))
}

# As run_shards(), with the `cells` among the data. By default shards give lists of sums.
run_blocks <- function(name, cells, data, work, run, merge = add_sums) {
  run_shards(name, block_shards(cells), c(list(cells = cells), data), work, run, merge)
}

add_sums <- function(so_far, result) {
  if (is.null(so_far)) result else Map(`+`, so_far, result)
}

# The sum of `sums(at)` over a shard's blocks.
sum_blocks <- function(shard, sums) {
  Reduce(function(so_far, at) add_sums(so_far, sums(at)), shard, NULL)
}

as_cell_matrix <- function(block) {
  if (is_sparse(block)) block else methods::as(Matrix::drop0(block), "generalMatrix")
}

# For each of `n_terms` and each of the `columns` of a sparse block: the sum over the cells of their
# weight on the term times their value to the `power`. `terms` and `weights` have a column a cell,
# and a row for each term that the cell has.
weighted_sums <- function(block, terms, n_terms, threads, weights = 1, power = 1L,
                          columns = seq_len(ncol(block))) {
  weights <- matrix(as.double(weights), length(terms) / nrow(block), nrow(block))
  .Call(
    ffi_cell_sums, block, columns, as.integer(terms), weights, n_terms, power, engine(threads)
  )
}

# The sums of the given values within `groups`, which are numbered from 1, as groups by genes.
sum_groups <- function(name, cells, groups, run, weights = NULL) {
  check_group_sums(max(groups), ncol(cells))
  data <- list(groups = groups, n_groups = max(groups), weights = weights)
  run_blocks(name, cells, data, group_sums_shard, run, add_group_sums)
}

most_group_sums <- 2e8

check_group_sums <- function(n_groups, n_genes) {
  if (as.double(n_groups) * n_genes > most_group_sums) {
    abort(c(
      "{count_of(n_groups, 'sum')} for each of {count_of(n_genes, 'gene')} would not fit in
       memory.",
      i = "The limit is {format_count(most_group_sums)} in all. Give fewer genes, or fewer groups of
           cells."
    ))
  }
}

add_group_sums <- function(so_far, result) {
  so_far <- so_far %||% matrix(0, result$n_groups, ncol(result$sums))
  so_far[result$groups, ] <- so_far[result$groups, , drop = FALSE] + result$sums
  so_far
}

# Cells mostly lie subject by subject, so a shard gives only the groups that it meets.
group_sums_shard <- function(shard, data, threads, ...) {
  met <- unique(data$groups[unlist(shard)])
  found <- sum_blocks(shard, function(at) {
    block <- as_cell_matrix(read_block(data$cells, at, threads))
    check_block(block)
    terms <- match(data$groups[at], met)
    list(sums = weighted_sums(block, terms, length(met), threads, data$weights[at] %||% 1))
  })
  c(found, list(groups = met, n_groups = data$n_groups))
}

check_block <- function(block) {
  if (anyNA(block)) {
    abort(c(
      "Some of the cells' values are missing.",
      i = "Give the counts, in which a gene that was not seen is zero."
    ))
  }
  check_finite(block)
}
