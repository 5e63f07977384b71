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
  kind <- outcome_of(study)
  results <- run_shards(
    "Cross-validating", splits, list(study = study, recipe = recipe), evaluate_split, run,
    random = TRUE
  )
  each <- function(field) lapply(results, `[[`, field)
  stacked <- function(field) do.call(rbind, each(field))
  tested <- c(held_out_samples(splits), list(
    scores = stacked("scores"), called = unlist(each("called")), clinical = stacked("clinical"),
    details = stacked("details"), links = each("link")
  ))
  performance <- kind$performance(
    study, tested, c(recipe$model, recipe[c("prior", "positive")]), TRUE
  )
  estimate <- function(called) kind$estimate(study, tested, called, nested = TRUE)
  performance$n_withheld <- sum(unlist(each("withheld")))
  performance[[kind$forced]] <- estimate(unlist(each("forced")))[[1L]]
  performance$all_candidates <- estimate(unlist(each("all_candidates")))[[1L]]
  if (is.numeric(recipe$size)) {
    by_size <- apply(stacked("by_size"), 2L, estimate)
    performance$by_size <- accuracy_frame(list(size = compared_sizes(recipe)), by_size)
  }
  performance$selection_frequency <- selection_frequency(unlist(each("markers")), length(splits))
  if (!is.null(study[["cohort"]])) performance$cohorts <- cohort_performance(study, tested)
  performance$candidates_given <- is.character(recipe$candidates)
  performance
}

evaluate_split <- function(split, data, threads, so_far) {
  recipe <- data$recipe
  kind <- outcome_of(recipe)
  study <- restratify(data$study, split$train)
  selection <- train_panels(
    study, split$train, recipe, run_inside(threads), nested_calibration_folds
  )
  checked <- check_held_out(study, selection, split$test, recipe)
  networks <- checked$networks
  scores_of <- held_out_scorer(study, selection, split$test, recipe$model)
  # A withheld sample is left with what holds for all: the prior, the mean or the usual hazard.
  is_called <- is.na(checked$reasons)
  calls_of <- function(panels) kind$call(networks, scores_of(panels) * is_called, !is_called)
  scores <- scores_of(selection$panels)
  called <- calls_of(selection$panels)
  chosen <- is.numeric(recipe$size)
  list(
    scores = scores * is_called, withheld = !is_called, called = called,
    forced = kind$call(networks[names(networks) != "prior"], scores, FALSE),
    all_candidates = if (chosen) calls_of(list(kind$fit(selection, recipe$model))) else called,
    by_size = if (chosen) calls_by_size(selection, recipe, calls_of, compared_sizes(recipe)),
    details = held_out_details(networks, called, checked$unknown), link = networks[["link"]],
    clinical = held_out_clinical(study, selection, split$test),
    markers = selection$panels[[1L]]$markers
  )
}

held_out_details <- function(networks, called, unknown) {
  details <- outcome_of(networks)$details
  if (!is.null(details)) list2DF(details(networks, called, unknown))
}

# A fold's `networks`, the values of the rows `test` that are `unknown` to them, and for each row NA
# or the reason for which predict() would give it no call if it came alone.
check_held_out <- function(study, selection, test, recipe) {
  # Looking names up among all features, again and again, would take longer than the checks.
  wanted <- c(colnames(selection$values), ask_steps(selection$preparation, "inputs"))
  study$values <- study$values[, colnames(study$values) %in% wanted, drop = FALSE]
  selection$offsets <- NULL
  networks <- unclass(train_class_networks(study, selection, recipe, selection$temperature))
  read <- read_samples(networks, study_samples(study, networks$inputs, test), unmeasured = FALSE)
  list(networks = networks, unknown = read$unknown, reasons = sample_reasons(networks, read))
}

# A function of fitted panels, which gives the scores of the rows `test`, with no prior.
held_out_scorer <- function(study, selection, test, model) {
  clinical <- held_out_clinical(study, selection, test) %||% 0
  raw_of <- held_out_raw(study, selection, test, model)
  function(panels) clinical + outcome_of(study)$calibrated(raw_of(panels), selection, panels)
}

# A column for each of `sizes`: the calls of the best panels of that size.
calls_by_size <- function(selection, recipe, calls_of, sizes = recipe$size) {
  do.call(cbind, lapply(pmin(sizes, ncol(selection$values)), function(size) {
    best <- utils::head(which(lengths(selection$shortlist$panels) == size), recipe$ensemble)
    calls_of(lapply(best, outcome_of(recipe)$fit, selection = selection, model = recipe$model))
  }))
}

held_out_samples <- function(splits) {
  tests <- lapply(splits, `[[`, "test")
  each <- function(field) rep(vapply(splits, `[[`, 1L, field), lengths(tests))
  list(row = unlist(tests), round = each("round"), fold = each("fold"))
}

selection_frequency <- function(markers, n_splits) {
  distinct <- unique(markers)
  counts <- tabulate(match(markers, distinct))
  list2DF(list(marker = distinct[order(-counts)], frequency = counts[order(-counts)] / n_splits))
}
