# Many cells are prepared block by block: the steps are learnt on the judged rows, and replayed.

# NULL, or if `are_wanted(some)` holds for the judged cells once prepared, a list of:
#   study    without its values and its empty cells, and with all `notes` so far
#   values   the prepared cell_blocks, with the cells' `names`
#   steps    as prepare_study() gives them
#   depth    as count_depths(), and `n_seen`, each cell's number of values that are not zero
prepare_cells <- function(study, run, are_wanted = are_cell_values, steps = NULL) {
  if (is.matrix(study$values) && anyNA(study$values)) {
    return(NULL)
  }
  judged <- judged_study(study)
  if (are_cell_values(judged$values)) judged$values <- as_cell_matrix(judged$values)
  prepared <- if (is.null(steps)) {
    prepare_study(replace(judged, "needed_steps", "normalise"))
  } else {
    list(steps = steps, values = apply_steps(steps, judged$values))
  }
  if (!are_wanted(prepared$values)) {
    return(NULL)
  }
  names <- rownames(study$values)
  if (is.matrix(study$values) && are_cell_values(judged$values)) {
    study$values <- as_cell_matrix(study$values)
  }
  cells <- new_cell_blocks(study$values, values_per_row(prepared$values), prepared$steps)
  make_heap_room(cells)
  found <- survey_cells(cells, run)
  is_seen <- found$n_seen > 0
  study$values <- NULL
  if (!all(is_seen)) {
    note <- note_samples("Left out, as they hold no value", names[!is_seen])
    study <- add_notes(study_rows(study, which(is_seen)), note)
  }
  study <- add_notes(study, if (is.null(steps)) ask_steps(prepared$steps, "note", study))
  report_notes(study$notes[!study$notes %in% study$told])
  list(
    study = study, values = cells[is_seen, ], names = names[is_seen], steps = prepared$steps,
    depth = found$depth[is_seen], n_seen = found$n_seen[is_seen]
  )
}

# R sizes its heap by what is live, and would collect garbage for every block. With a million names
# to mark, that takes a third of the time. One large request leaves it room for several blocks.
make_heap_room <- function(cells, bytes = 2.5e8) {
  if (nrow(cells) >= 1e5) raw(bytes)
  invisible()
}

survey_cells <- function(cells, run) {
  parts <- run_blocks("Measuring cells", cells, NULL, survey_shard, run, append_result)
  do.call(Map, c(c, unlist(parts, recursive = FALSE)))
}

survey_shard <- function(shard, data, threads, ...) {
  steps <- data$cells$steps
  lapply(shard, function(at) {
    block <- thinned_block(data$cells, at, threads)
    check_block(block)
    c(
      list(n_seen = count_seen(block)),
      if (step_normalisation(steps) == "counts") list(depth = sample_levels(steps$normalise, block))
    )
  })
}

count_seen <- function(block) {
  if (!is_sparse(block)) {
    return(as.integer(rowSums(block != 0)))
  }
  # A matrix may store some of its zeros.
  if (min(block@x, 1) <= 0) block <- Matrix::drop0(block)
  n_seen <- tabulate(block@i, nrow(block) - 1L)
  c(length(block@i) - sum(n_seen), n_seen)
}

# The prepared cells at the positions `at`, as a dgCMatrix.
prepared_block <- function(cells, at, threads = 1L) {
  block <- as_cell_matrix(apply_steps(cells$steps, thinned_block(cells, at, threads)))
  if (is.null(cells$columns)) block else block[, cells$columns, drop = FALSE]
}

#' @export
as.matrix.cell_blocks <- function(x, ...) {
  check_size(nrow(x), ncol(x))
  values <- matrix(0, nrow(x), ncol(x), dimnames = dimnames(x))
  for (at in unlist(block_shards(x), recursive = FALSE)) {
    values[at, ] <- as.matrix(prepared_block(x, at))
  }
  values
}

# Makes the conditions `y` alike, within each `kind` of cell, in the cells' depths and in each
# gene's mean count: higher counts show more of the same correlation. The cells then hold `thin`:
#   kept, groups   for each row of the source, the share that it keeps and its row of `shares`
#   shares         the further share of each gene, for each kind in each condition
#   seed           with a block's first row, it fixes that block's draws
thin_cells <- function(cells, depth, y, kind, run) {
  if (is.null(depth)) {
    return(cells)
  }
  kind <- droplevels(kind)
  cells$logs <- cells$steps$normalise[c("base", "offset")]
  cells$steps$normalise[c("base", "offset")] <- list(0, 0)
  cells$steps$normalise$levels <- NULL
  kept <- unsplit(Map(matching_shares, split(depth, kind), split(y, kind)), kind)
  groups <- subject_units(kind, y)
  means <- sum_groups("Matching levels", cells, groups, run, kept) / tabulate(groups)
  for (rows in split(seq_len(nrow(means)), kind[!duplicated(groups)])) {
    least <- Reduce(pmin, lapply(rows, function(row) means[row, ]))
    means[rows, ] <- rep(least, each = length(rows)) / pmax(means[rows, ], 1e-300)
  }
  by_row <- function(values) replace(vector(typeof(values), nrow(cells$source)), cells$rows, values)
  cells$thin <- list(
    kept = by_row(kept), groups = by_row(groups), shares = means, seed = draw_seeds(1L)
  )
  cells
}

thinned_block <- function(cells, at, threads) {
  block <- read_block(cells, at, threads)
  thin <- cells$thin
  if (is.null(thin)) {
    return(block)
  }
  block <- as_cell_matrix(block)
  rows <- cells$rows[at]
  row <- block@i + 1L
  column <- rep.int(seq_len(ncol(block)) - 1L, diff(block@p))
  kept <- thin$kept[rows][row] * thin$shares[thin$groups[rows][row] + nrow(thin$shares) * column]
  seed <- (as.double(thin$seed) + rows[[1L]]) %% .Machine$integer.max
  block@x <- as.double(with_seed(seed, stats::rbinom(length(kept), round(pmax(block@x, 0)), kept)))
  Matrix::drop0(block)
}
