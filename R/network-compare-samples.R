# Comparisons of samples that can be held and ranked: replicates are averaged, and labels shuffled.

# The `networks`; the `test`, or NULL for the published comparison; the `y` and `subject` of what
# was counted; and `notes`. `kinds` is from find_kinds().
compare_samples <- function(study, kinds, is_regulator, settings, run) {
  check_subjects_to_rank(study)
  study <- load_study(study, dense = TRUE)
  ask_for_counts(study)
  if (!is.null(kinds)) study <- within_kinds(study, study$samples[[names(kinds)]], names(kinds))
  samples <- condition_samples(prepare_and_tell(study, threads = run$threads), study)
  rewiring <- network_method(settings$method)$rewiring
  if (is.null(rewiring)) {
    samples$networks <- condition_networks(samples, is_regulator, settings, run, study$genes)
    return(samples)
  }
  plan_rewiring_test(samples, is_regulator, settings$permutations, rewiring(), run)
  tested <- samples
  if (needs_thinning(samples$depth, study$y)) {
    thinned <- prepare_study(study, use = "test", threads = run$threads)
    tested <- condition_samples(thinned, study)
    note <- describe_steps(thinned$steps["thin"])
    report_notes(note)
    samples$notes <- c(samples$notes, note)
  }
  shuffles <- draw_shuffles(samples, settings$permutations, settings$fdr)
  brief <- brief_settings(settings, is_regulator)
  samples$networks <- condition_networks(samples, is_regulator, brief, run, study$genes)
  samples$test <- test_rewiring(
    tested, is_regulator, shuffles, rewiring(), settings$max_edges, settings$fdr, run
  )
  samples
}

# Ranks need all the values in memory, several times over.
check_subjects_to_rank <- function(study) {
  if (isS4(study$values) && prod(dim(study$values)) > max_densified_values) {
    abort(c(
      "{format_count(nrow(study$values))} samples of {format_count(ncol(study$values))} genes would
       not fit in memory for this comparison.",
      i = "Keep fewer genes, or use the default {.arg method} with each cell's donor as
           {.arg subject}."
    ))
  }
  if (min(subjects_per_class(study$y, study$subject)) < min_samples_to_correlate) {
    abort(
      "Each condition needs at least {min_samples_to_correlate} subjects.",
      class = "regulanet_error_subjects"
    )
  }
}

# The rows that give the conditions one mix of `kind`, whose means in each condition are removed.
within_kinds <- function(study, kind, title) {
  rows <- matched_rows(kind, study$y)
  study <- add_notes(study, describe_kinds(title, length(rows), length(kind), TRUE))
  within <- list(factor(subject_units(factor(kind_numbers(kind)), study$y)))
  study$covariates <- new_frame(c(study$covariates, stats::setNames(within, title)), length(kind))
  study_rows(study, rows)
}

# The `prepared` `values` with a row for each subject in each condition; their `y` and `subject`;
# the `design` of the covariates, or NULL; the `notes`; and the `depth` of each sample of counts.
condition_samples <- function(prepared, study) {
  values <- damp_level_slopes(prepared, study)
  depth <- count_depths(prepared$steps, study)
  design <- network_design(study, values, depth)
  if (!is.null(study$covariates)) {
    # Adjusting may not give a gene a spread that it did not have in a condition.
    for (rows in split(seq_along(study$y), study$y)) {
      values[rows, summarise_columns(study$values, NULL, rows)$sd == 0] <- 0
    }
  }
  samples <- average_replicates(values, study$y, study$subject)
  if (!is.null(design)) samples$design <- average_replicates(design, study$y, study$subject)$values
  check_comparable(samples)
  c(samples, list(notes = prepared$notes, depth = depth))
}

check_comparable <- function(samples) {
  summary_of <- function(rows) summarise_columns(samples$values, NULL, rows)
  by_condition <- split(seq_along(samples$y), samples$y)
  n_varying <- vapply(by_condition, function(rows) sum(summary_of(rows)$sd > 0), 1L)
  if (any(n_varying < 2L)) {
    abort(c(
      "A network needs at least two genes that vary within its condition.",
      x = "There are fewer in {quote_some(names(which(n_varying < 2L)))}."
    ))
  }
}

condition_networks <- function(samples, is_regulator, settings, run, genes_of) {
  networks_alike(samples$y, settings, run, function(rows) {
    list(
      values = samples$values[rows, , drop = FALSE], is_regulator = is_regulator,
      design = samples$design[rows, , drop = FALSE], genes_of = genes_of
    )
  })
}

# A network of `data_of(rows)` for each condition, all by the method that the first calls for.
networks_alike <- function(y, settings, run, data_of) {
  networks <- rows <- split(seq_along(y), y)
  for (k in seq_along(rows)) {
    networks[[k]] <- build_network(data_of(rows[[k]]), settings, run)
    settings$method <- networks[[k]]$method
  }
  networks
}

# Subtracting a level suits genes that all follow it alike. What is left of it in the others ties
# them together, and would pass for rewiring wherever their spread differs between conditions. So in
# each condition only the share that chance would give is kept. Removing it all would cost the true
# labels a degree of freedom that the shuffles keep. Tied values would be ranked by it, and stay.
damp_level_slopes <- function(prepared, study) {
  values <- prepared$values
  if (step_normalisation(prepared$steps) != "median") {
    return(values)
  }
  level <- sample_levels(prepared$steps$normalise, study_inputs(study))
  level <- replace(level, is.na(level), mean(level, na.rm = TRUE))
  untied <- which(!apply(values, 2L, is_heavily_tied))
  for (rows in split(seq_along(level), study$y)) {
    basis <- design_basis(cbind(level[rows]), length(rows))
    own <- values[rows, untied, drop = FALSE]
    along <- own - robust_residuals(own, basis, 1L)
    squares <- lapply(list(along, own - along), function(part) summarise_columns(part, NULL)$sd^2)
    share <- mean(squares[[1L]] / (squares[[1L]] + squares[[2L]]), na.rm = TRUE)
    excess <- (length(rows) - 2) * share / (1 - share)
    if (isTRUE(excess > 1)) values[rows, untied] <- own - along * (1 - 1 / excess)
  }
  values
}
