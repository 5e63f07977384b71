# Comparisons of single cells. Each subject's cells in a condition are a unit, which gives one
# correlation for each pair of genes; network-compare-rotation.R then tests the units.

# Every unit's correlations are held, in four bytes each.
max_unit_correlations <- 5e8
correlation_unit <- 1e-7
# Independent cells that are too many to rank are cut into this many units a condition.
n_cell_batches <- 10L

compares_by_units <- function(study) {
  isTRUE(study$takes_cells) && !(is.matrix(study$values) && anyNA(study$values)) &&
    (has_subject_cells(study) ||
      is.null(study$subject) && has_many_cells(study$values) &&
        prod(dim(study$values)) > max_held_values)
}

# The parts of a comparison that compare_samples() also gives. `kinds` is from find_kinds().
compare_cells <- function(study, kinds, is_regulator, settings, run) {
  n_units <- if (is.null(study$subject)) {
    n_cell_batches * nlevels(study$y)
  } else {
    max(subject_units(study$subject, study$y))
  }
  plan_cell_comparison(study$values, is_regulator, n_units, settings, run)
  ask_for_counts(replace(judged_study(study), "subject", list(NULL)))
  study$samples <- kinds %||% new_frame(list(), length(study$y))
  prepared <- prepare_cells(study, run, are_wanted = function(values) TRUE)
  study <- prepared$study
  design <- cell_comparison_design(study)
  report_notes(design$notes)
  rows <- design$rows
  cells <- thin_cells(
    prepared$values[rows, ], prepared$depth[rows], study$y[rows], design$kind[rows], run
  )
  genes <- order(!is_regulator)
  data <- list(
    cells = cells, columns = genes, n_first = min(sum(is_regulator), length(genes) - 1L),
    kind = design$kind[rows], numbers = design$numbers[rows, , drop = FALSE]
  )
  units <- unname(split(seq_along(rows), design$units))
  found <- run_shards("Correlating within subjects", units, data, unit_shard, run)
  test <- test_units(found, design, genes, data$n_first, settings, run)
  brief <- brief_settings(settings, is_regulator)
  networks <- networks_alike(study$y, brief, run, function(rows) {
    data <- cell_network_data(prepared, rows, design$kind[rows], sum(is_regulator))
    c(data, list(is_regulator = is_regulator, genes_of = study$genes))
  })
  has_subjects <- !is.null(study$subject)
  list(
    networks = networks, test = test, notes = c(study$notes, design$notes),
    y = if (has_subjects) design$y else study$y, subject = if (has_subjects) design$subject,
    n_cells = lengths(split(rows, study$y[rows]))
  )
}

plan_cell_comparison <- function(values, is_regulator, n_units, settings, run) {
  n_genes <- length(is_regulator)
  n_pairs <- count_pairs(n_genes, sum(is_regulator))
  most <- floor(min(max_unit_correlations / n_units, max_cell_pairs) / n_genes)
  if (n_pairs * n_units > max_unit_correlations || sum(is_regulator) > max_cell_pairs / n_genes) {
    abort(c(
      "{format_count(n_pairs)} pairs of genes in {n_units} groups of cells would not fit in
       memory.",
      i = "Give at most {format_count(most)} {.arg regulators}, or keep fewer genes."
    ))
  }
  if (n_genes < 2L) abort("A network needs at least 2 genes, but there is {n_genes}.")
  plan_job(
    paste("Testing", format_count(n_pairs), "pairs of genes in", n_units, "groups of cells"),
    unit_test_seconds(n_pairs, n_units, settings$permutations), run,
    "Give fewer genes, {.arg regulators} or {.arg permutations}."
  )
}

# For each cell its `kind`, and the `numbers` of `adjust` that vary within units. The `rows` to
# test, and their `units`. For each unit its `y`, `subject` and `covariates`. And `notes`.
cell_comparison_design <- function(study) {
  n <- length(study$y)
  units <- if (!is.null(study$subject)) subject_units(study$subject, study$y)
  of_units <- vapply(study$covariates, function(x) !is.null(units) && is_within(x, units), TRUE)
  of_cells <- as.list(study$covariates)[!of_units]
  kinds <- c(study$samples, Filter(is.factor, of_cells))
  kind <- factor(combine_labels(c(list(rep(1L, n)), lapply(kinds, kind_numbers)))$groups)
  rows <- matched_rows(kind, study$y)
  units <- units[rows] %||% cut_into_batches(study$y[rows], kind[rows])
  fewest <- fewest_tested_cells
  is_small <- tabulate(units, max(units, 1L))[units] < fewest
  small <- unique(paste(study$subject[rows[is_small]], "in", study$y[rows[is_small]]))
  notes <- c(
    if (length(kinds) > 0L) describe_kinds(names(kinds), length(rows), n, ncol(study$samples) > 0L),
    if (any(is_small)) note_samples(sprintf("Not tested, with under %d cells", fewest), small)
  )
  rows <- rows[!is_small]
  units <- kind_numbers(units[!is_small])
  leads <- rows[!duplicated(units)]
  check_enough_subjects(c(table(study$y[leads])))
  numbers <- Filter(is.numeric, of_cells)
  list(
    kind = kind, numbers = if (length(numbers) > 0L) do.call(cbind, unname(numbers)), rows = rows,
    units = units, y = study$y[leads], subject = study$subject[leads],
    covariates = if (any(of_units)) frame_rows(study$covariates[of_units], leads), notes = notes
  )
}

# Neighbours stay together, so that a file is read in runs.
cut_into_batches <- function(y, kind) {
  place <- stats::ave(seq_along(y), y, kind, FUN = function(own) {
    ceiling(n_cell_batches * seq_along(own) / length(own))
  })
  subject_units(factor(place), y)
}

# One unit's `correlations`, as listed_pairs() numbers them and in `correlation_unit`s; its genes'
# `skews`; and its `df`. Thinning changes the depths, so they are measured again.
unit_shard <- function(shard, data, threads, ...) {
  run <- run_inside(threads)
  cells <- data$cells[shard, ]
  if (length(shard) * cells$per_row <= most_loaded_values) {
    held <- thinned_block(cells, seq_along(shard), threads)
    cells <- new_cell_blocks(held, cells$per_row, cells$steps)
  }
  design <- cbind(data$numbers[shard, , drop = FALSE], depth_terms(survey_cells(cells, run)$depth))
  if (!is.null(design)) design <- centre_columns(design)
  basis <- cell_basis(design, data$kind[shard], length(shard))
  found <- cell_moments(cells, data$columns, data$n_first, basis, run)
  first <- seq_len(data$n_first)
  n_later <- length(data$columns) - first
  listed <- sequence(n_later, first * data$n_first + first, by = data$n_first)
  list(
    correlations = as.integer(found$correlations[listed] / correlation_unit),
    skews = sqrt((length(shard) / found$n_filled - 1) / 3), df = length(shard) - basis$rank
  )
}
