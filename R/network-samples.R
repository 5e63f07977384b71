# From a prepared study to what build_network() takes.

# Which of `genes` may regulate others.
match_regulators <- function(regulators, genes) {
  if (is.null(regulators)) {
    return(rep(TRUE, length(genes)))
  }
  if (!(is.character(regulators) || is.factor(regulators)) || length(regulators) == 0L) {
    abort_argument(regulators, "regulators", "NULL or the names of genes")
  }
  regulators <- unique(as.character(regulators))
  is_regulator <- trimws(genes) %in% trimws(regulators)
  absent <- regulators[!trimws(regulators) %in% trimws(genes)]
  if (!any(is_regulator)) {
    abort(c(
      "None of {.arg regulators} is a gene of {.arg x}.",
      x = "They are {quote_some(regulators, 4L)}.",
      i = "The genes are named like {quote_some(genes, 4L)}."
    ))
  }
  inform(c(
    i = "{format_count(length(regulators) - length(absent))} of
         {count_of(length(regulators), 'name')} in {.arg regulators} matched a gene.",
    " " = if (length(absent) > 0L) "Not found: {quote_some(absent)}."
  ))
  is_regulator
}

# The prepared `values`, with their gaps, and their `design`. Cells that come normalised have lost
# their counts, but the number of genes seen shows their depth, which a `note` then says.
network_data <- function(prepared, study) {
  values <- prepared$values
  depth <- count_depths(prepared$steps, study)
  has_zeros <- is_mostly_zero(values)
  note <- NULL
  if (is.null(depth) && has_zeros && study$normalise != "none" && is_wide(values)) {
    depth <- log2(1 + Matrix::rowSums(values != 0, na.rm = TRUE))
    note <- "Zeros show the samples' depth, which is allowed for; `normalise = \"none\"` does not."
    report_notes(note)
  }
  design <- network_design(study, values, depth, has_zeros)
  list(values = if (has_zeros) values else as.matrix(values), design = design, note = note)
}

# No size factor can remove the depth from a zero, so the depth of low counts is a covariate.
network_design <- function(study, values, depth, has_zeros = FALSE) {
  design <- covariate_design(study)
  if (nrow(values) >= 20L && !is.null(depth)) {
    depth <- depth - mean(depth)
    design <- cbind(design, depth, depth^2)
    # Kinds of cell differ in depth, so a gene follows it in ways that a parabola misses.
    if (has_zeros && nrow(values) >= min_cells) {
      knots <- stats::quantile(depth, association_rules$depth_knots, names = FALSE)
      design <- cbind(design, pmax(outer(depth, knots, "-"), 0))
    }
  }
  if (!is.null(design)) centre_columns(design)
}

# A subject's samples with one perturbed gene count once.
average_subjects <- function(data, subject) {
  group <- paste(as.integer(subject), data$knowledge$perturbed)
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
  lost <- ncol(design_basis(design, n_samples)) - 1L
  if (n_samples - lost < min_network_samples) {
    abort(c(
      "A network needs at least {min_network_samples} samples.",
      x = "There {?is/are} {n_samples} sample{?s}.",
      x = if (lost > 0L) "{.arg adjust} uses up {lost} of them.",
      i = "Samples are the rows of a matrix or data frame."
    ))
  }
}
