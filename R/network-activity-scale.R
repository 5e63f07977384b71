# What is usual for each gene, against which regulator_activity() scores a sample.

# A reference has the `steps` that normalise, and for each of the `features` its gene's name
# (`symbols`, or NULL), `centre`, `scale` and `covariate`. NULL stands for one yet to be learnt.
read_reference <- function(reference, study) {
  if (is.null(reference)) {
    return(NULL)
  }
  if (isFALSE(reference)) {
    return(plain_genes(colnames(study$values), unname(study$genes)))
  }
  if (!inherits(reference, "regulator_activity") || is.null(reference$reference)) {
    abort_argument(reference, "reference", "NULL, FALSE or a whole result of regulator_activity()")
  }
  absent <- setdiff(reference$reference$features, colnames(study$values))
  if (length(absent) > 0L) {
    abort(c(
      "{.arg x} must have the genes of {.arg reference}.",
      x = "It lacks {quote_some(absent)}.", i = "Compute both from the genes that they share."
    ))
  }
  reference$reference
}

# A reference that leaves the values as they are.
plain_genes <- function(features, symbols = NULL) {
  zeros <- numeric(length(features))
  list(features = features, symbols = symbols, centre = zeros, scale = zeros + 1, covariate = zeros)
}

# The normalised `values` with their rows' `names`, their `study`, its `notes`, and the `reference`.
scale_genes <- function(study, reference, run) {
  features <- reference$features %||% colnames(study$values)
  study$values <- take_columns(study$values, features)
  steps <- if (!is.null(reference)) as.list(reference$steps)
  prepared <- if (nrow(study$values) >= min_cells) prepare_cells(study, run, steps = steps)
  if (is.null(prepared)) {
    study <- load_study(study)
    prepared <- c(prepare_and_tell(study), list(study = study, names = rownames(study$values)))
    if (!is.null(reference)) prepared$values <- apply_steps(steps, study$values)
    if (is.null(reference)) prepared$depth <- count_depths(prepared$steps, study)
  }
  prepared$notes <- prepared$notes %||% prepared$study$notes
  prepared$reference <- reference %||% c(
    list(steps = prepared$steps, features = features, symbols = unname(study$genes)),
    learn_gene_scale(prepared, run), Filter(length, list(units = offset_units(study, features)))
  )
  prepared
}

learn_gene_scale <- function(prepared, run) {
  values <- prepared$values
  if (nrow(values) < 2L) {
    abort(c(
      "Activity is relative to other samples, but {.arg x} has only one.",
      i = "Give the activities of earlier samples as {.arg reference}.",
      i = "For log fold changes or t statistics, use {.code reference = FALSE}."
    ))
  }
  depth <- prepared$depth %||% prepared$n_seen %||% Matrix::rowSums(values != 0, na.rm = TRUE)
  depth <- replace(depth - mean(depth, na.rm = TRUE), is.na(depth), 0)
  genes <- if (is_in_blocks(values)) cell_levels(values, depth, run) else gene_levels(values, depth)
  varies <- genes$spread > 0
  has_zeros <- isTRUE(mean(genes$n_zeros[varies]) / nrow(values) > depth_shows_in_zeros)
  # Standardising would let one count of a gene that is seldom seen outweigh the other targets.
  scale <- ifelse(varies, 1 / if (has_zeros) sqrt(genes$spread) else genes$spread, 0)
  slope <- if (has_zeros || !is.null(prepared$depth)) genes$slope
  list(centre = genes$centre, scale = scale, covariate = depth_response(slope, genes$centre, scale))
}

# Each gene's `centre`, `spread` and `n_zeros`, and its product with the centred `depth` as `slope`.
gene_levels <- function(values, depth) {
  genes <- .Call(ffi_column_levels, values, engine())
  if (anyNA(values)) values[is.na(values)] <- genes$centre[col(values)[is.na(values)]]
  c(genes, list(slope = as.vector(depth %*% values)))
}

cell_levels <- function(cells, depth, run) {
  sums <- run_blocks("Measuring genes", cells, list(depth = depth), levels_shard, run)
  n <- nrow(cells)
  variance <- sums$squares / n - (sums$total / n)^2
  list(
    centre = sums$total / n, spread = sqrt(variance * (variance > 1e-12 * sums$squares / n)),
    n_zeros = sums$n_zeros, slope = sums$slope
  )
}

levels_shard <- function(shard, data, threads, ...) {
  sum_blocks(shard, function(at) {
    genes <- gene_levels(prepared_block(data$cells, at, threads), data$depth[at])
    sums <- list(total = genes$centre, squares = genes$spread^2 + genes$centre^2)
    c(lapply(sums, `*`, length(at)), genes[c("n_zeros", "slope")])
  })
}

# How a gene of each level moves with the samples' depth, even after normalising. A gene's own
# slope would also hold the biology that goes with depth, so the slopes are smoothed over levels.
depth_response <- function(slope, centre, scale) {
  response <- numeric(length(centre))
  used <- which(scale > 0)
  if (is.null(slope) || length(used) < 3L) {
    return(response)
  }
  used <- used[order(centre[used])]
  response[used] <- stats::lowess(rank(centre[used]), (slope * scale)[used], f = 0.5, iter = 0L)$y
  response
}
