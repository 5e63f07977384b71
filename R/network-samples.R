# From a prepared study to what build_network() takes.

# The `data` of build_network() but for its regulators, with the `steps` and `notes` that made it.
network_data <- function(study, method, knowledge, is_regulator, run) {
  in_blocks <- isTRUE(method$takes_sparse) && fits_cells(dim(study$values), sum(is_regulator)) &&
    (is.null(study$subject) || has_subject_cells(study))
  names <- rownames(study$values)
  prepared <- if (in_blocks) prepare_cells(study, run)
  if (is.null(prepared)) {
    study <- load_study(study)
    if (isTRUE(method$needs_tied_zeros)) ask_for_counts(study)
    prepared <- prepare_and_tell(study, threads = run$threads)
    data <- sample_network_data(prepared, study)
  } else {
    data <- cell_network_data(prepared, seq_along(prepared$names), NULL, sum(is_regulator))
    prepared$notes <- prepared$study$notes
    report_notes(data$note)
  }
  kept <- prepared$names %||% rownames(study$values)
  if (length(kept) < length(names)) knowledge <- knowledge_rows(knowledge, match(kept, names))
  told <- list(steps = prepared$steps, notes = c(prepared$notes, data$note))
  data$knowledge <- knowledge
  data$note <- NULL
  c(if (is.null(data$strata)) average_subjects(data, study$subject) else data, told)
}

depth_note <-
  "Zeros show the samples' depth, which is allowed for; `normalise = \"none\"` does not."

# Cells that come normalised have lost their counts, but the number of genes seen shows their depth.
zeros_show_depth <- function(depth, study, values) {
  is.null(depth) && study$normalise != "none" && is_wide(values)
}

# The prepared `values`, with their gaps, their `design`, and perhaps `strata` and a `note`.
sample_network_data <- function(prepared, study) {
  values <- prepared$values
  depth <- count_depths(prepared$steps, study)
  has_zeros <- is_mostly_zero(values)
  note <- if (has_zeros && zeros_show_depth(depth, study, values)) depth_note
  if (!is.null(note)) depth <- log2(1 + Matrix::rowSums(values != 0, na.rm = TRUE))
  report_notes(note)
  subject <- if (has_subject_cells(study)) study$subject
  list(
    values = if (has_zeros) values else as.matrix(values),
    design = network_design(study, values, depth, has_zeros), subject = subject, strata = subject,
    note = note
  )
}

# The same for some `rows` of prepare_cells(), which are taken within their `kind` and subject.
cell_network_data <- function(prepared, rows, kind, n_regulators) {
  study <- prepared$study
  values <- prepared$values[rows, ]
  depth <- prepared$depth[rows]
  has_zeros <- values$per_row < ncol(values) / 2
  note <- if (has_zeros && zeros_show_depth(depth, study, values)) depth_note
  if (!is.null(note)) depth <- log2(1 + prepared$n_seen[rows])
  if (!is.null(study$covariates)) study$covariates <- frame_rows(study$covariates, rows)
  subject <- study$subject[rows]
  within <- Filter(Negate(is.null), list(subject, kind))
  in_blocks <- fits_cells(dim(values), n_regulators) &&
    (has_zeros || prod(dim(values)) > max_held_values)
  list(
    values = if (in_blocks) values else as.matrix(values),
    design = network_design(study, values, depth, has_zeros), subject = subject,
    strata = if (length(within) > 0L) combine_labels(within)$groups, note = note
  )
}

# No size factor can remove the depth from a zero, so the depth of low counts is a covariate.
network_design <- function(study, values, depth, has_zeros = FALSE) {
  design <- covariate_design(study)
  if (nrow(values) >= 20L) {
    design <- cbind(design, depth_terms(depth, has_zeros && nrow(values) >= min_cells))
  }
  if (!is.null(design)) centre_columns(design)
}

# Kinds of cell differ in depth, so a gene follows it in ways that a parabola misses.
depth_terms <- function(depth, with_knots = FALSE) {
  if (is.null(depth)) {
    return(NULL)
  }
  depth <- depth - mean(depth)
  knots <- if (with_knots) stats::quantile(depth, association_rules$depth_knots, names = FALSE)
  cbind(depth, depth^2, if (with_knots) pmax(outer(depth, knots, "-"), 0))
}

# A subject's samples with one perturbed gene count once.
average_subjects <- function(data, subject) {
  group <- if (!is.null(subject)) paste(as.integer(subject), data$knowledge$perturbed)
  leads <- which(!duplicated(group))
  if (is.null(subject) || length(leads) == length(group)) {
    return(data)
  }
  group <- match(group, group[leads])
  list(
    values = measured_means(data$values, group),
    design = if (!is.null(data$design)) measured_means(data$design, group),
    knowledge = knowledge_rows(data$knowledge, leads)
  )
}

check_network_samples <- function(n_samples, design) {
  is_ample <- n_samples - NCOL(design) > min_network_samples
  lost <- if (is_ample) 0L else ncol(design_basis(design, n_samples)) - 1L
  if (n_samples - lost < min_network_samples) {
    abort(c(
      "A network needs at least {min_network_samples} samples.",
      x = "There {?is/are} {n_samples} sample{?s}.",
      x = if (lost > 0L) "{.arg adjust} uses up {lost} of them.",
      i = "Samples are the rows of a matrix or data frame."
    ))
  }
}
