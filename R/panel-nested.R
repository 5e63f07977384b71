# Outer folds: each redoes the whole pipeline on its training samples.

outer_splits <- function(study, folds, repeats) {
  if (!is.null(study[["cohort"]])) {
    return(cohort_splits(study))
  }
  splits <- list()
  for (round in seq_len(repeats)) {
    fold_of <- assign_folds(study$y, fold_blocks(study), folds)
    splits <- c(splits, lapply(sort(unique(fold_of)), function(fold) {
      list(
        train = which(fold_of != fold), test = which(fold_of == fold), round = round, fold = fold
      )
    }))
  }
  tests <- lapply(splits, `[[`, "test")
  if (!all(vapply(tests, leaves_two_subjects, TRUE, study$y, study$subject))) {
    abort(c(
      "With {.code folds = {folds}}, a fold leaves fewer than 2 subjects of a class to train on.",
      i = "Use more {.arg folds}, or {.code folds = 0} to skip the estimate."
    ))
  }
  splits
}

# Each fold tests one subject of every class, and trains on at least two.
class_size_for <- function(folds) {
  if (folds == 2L) 4L else max(3L, folds)
}

check_folds <- function(folds, skippable = TRUE) {
  folds <- check_count(folds, min = if (skippable) 0 else 2, max = 1000)
  if (folds == 1L) abort_argument(folds, "folds", "at least 2, or 0 to skip the estimate")
  folds
}

# `by_size` has all compared_sizes(), of which add_estimate() keeps those that were asked for.
nested_performance <- function(study, splits, recipe, run) {
  results <- run_shards(
    "Cross-validating", splits, list(study = study, recipe = recipe), evaluate_split, run,
    random = TRUE
  )
  held_out <- held_out_samples(splits)
  stacked <- function(field) do.call(rbind, lapply(results, `[[`, field))
  scores <- stacked("scores")
  calls <- function(field) unlist(lapply(results, `[[`, field))
  called <- replace(best_class(scores), calls("withheld"), NA)
  performance <- new_performance(
    study, held_out, scores, recipe$model, nested = TRUE, recipe$positive, recipe$prior, called
  )
  performance$n_withheld <- sum(is.na(called))
  performance$equal_prior_accuracy <- balanced_accuracy(study$y[held_out$row], calls("called"))
  performance$all_candidates <- balanced_accuracy(study$y[held_out$row], calls("all_candidates"))
  if (is.numeric(recipe$size)) {
    by_size <- apply(stacked("by_size"), 2L, function(called) {
      accuracy_estimate(study, held_out$row, called, nested = TRUE)
    })
    performance$by_size <- accuracy_frame(list(size = compared_sizes(recipe)), by_size)
  }
  performance$selection_frequency <- selection_frequency(calls("markers"), length(splits))
  if (!is.null(study$clinical)) {
    alone <- class_scores(-stacked("clinical"), NULL, recipe$prior)
    performance$added_value <- added_value(study, held_out, scores, alone)
  }
  if (!is.null(study[["cohort"]])) {
    performance$cohorts <- cohort_performance(study, held_out, scores, called)
  }
  performance$candidates_given <- is.character(recipe$candidates)
  performance
}

held_out_samples <- function(splits) {
  tests <- lapply(splits, `[[`, "test")
  each <- function(field) rep(vapply(splits, `[[`, 1L, field), lengths(tests))
  list(row = unlist(tests), round = each("round"), fold = each("fold"))
}

evaluate_split <- function(split, data, threads, so_far) {
  recipe <- data$recipe
  run <- run_inside(threads)
  selection <- train_panels(data$study, split$train, recipe, run, nested_calibration_folds)
  scores_of <- held_out_scorer(data$study, selection, split$test, recipe$model)
  with_prior <- function(panels) class_scores(-scores_of(panels), NULL, recipe$prior)
  chosen <- is.numeric(recipe$size)
  whole <- selection$panels
  if (chosen) whole <- list(fit_candidates(selection, recipe$model, whole[[1L]]$beta))
  scores <- scores_of(selection$panels)
  withheld <- !is.na(held_out_reasons(data$study, selection, split$test, recipe))
  withhold <- function(calls) replace(calls, withheld, NA)
  list(
    # A withheld sample is left with the prior.
    scores = class_scores(-scores * !withheld, NULL, recipe$prior), withheld = withheld,
    called = best_class(scores), all_candidates = withhold(best_class(with_prior(whole))),
    by_size = if (chosen) {
      withhold(calls_by_size(selection, recipe, with_prior, compared_sizes(recipe)))
    },
    clinical = held_out_clinical(data$study, selection, split$test),
    markers = selection$panels[[1L]]$markers
  )
}

# For each of the rows `test`, NA or why predict() would give it no call if it came alone.
held_out_reasons <- function(study, selection, test, recipe) {
  # Looking names up among all features, again and again, would take longer than the checks.
  wanted <- c(colnames(selection$values), ask_steps(selection$preparation, "inputs"))
  study$values <- study$values[, colnames(study$values) %in% wanted, drop = FALSE]
  networks <- train_class_networks(study, selection, recipe, selection$temperature)
  read <- read_samples(networks, study_samples(study, networks$inputs, test), unmeasured = FALSE)
  sample_reasons(networks, read)
}

# A function of fitted panels, which gives the scores of the rows `test` under equal priors.
held_out_scorer <- function(study, selection, test, model) {
  clinical <- held_out_clinical(study, selection, test) %||% 0
  energies_of <- held_out_energies(study, selection, test, model)
  function(panels) {
    # The offsets were learnt for the chosen panel, and fewer markers lean less.
    share <- min(length(panels[[1L]]$markers) / length(selection$panels[[1L]]$markers), 1)
    energies <- energies_of(panels) + rep(share * selection$offsets %||% 0, each = length(test))
    clinical + class_scores(energies, selection$temperature, NULL)
  }
}

# A column for each of `sizes`: the classes called by the best panels of that size.
calls_by_size <- function(selection, recipe, scores_of, sizes = recipe$size) {
  do.call(cbind, lapply(pmin(sizes, ncol(selection$values)), function(size) {
    best <- utils::head(which(lengths(selection$shortlist$panels) == size), recipe$ensemble)
    best_class(scores_of(lapply(best, fit_listed, selection, recipe$model)))
  }))
}

selection_frequency <- function(markers, n_splits) {
  distinct <- unique(markers)
  counts <- tabulate(match(markers, distinct))
  list2DF(list(marker = distinct[order(-counts)], frequency = counts[order(-counts)] / n_splits))
}
