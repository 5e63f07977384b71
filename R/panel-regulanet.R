#' Find a small marker panel, and its accuracy on new patients
#'
#' Screens the markers, searches every panel of the candidates by leave-one-out cross-validation,
#' fits one regulatory network a class on the best, and estimates its accuracy by redoing all of
#' that in outer folds.
#'
#' @section Steps:
#' 1. Missing values are filled and `adjust` is removed, from training samples only.
#' 2. The screen names the `candidates`: markers whose levels differ, and up to three pairs whose
#'    correlation differs between the classes.
#' 3. Every panel of the candidates is scored by [search_panels()]. That score only ranks panels: on
#'    pure noise it can look perfect.
#' 4. One panel is chosen, as [panel_selection] describes, and [fit_class_networks()] is run on it
#'    with `adaptive = TRUE`.
#' 5. For `"shrunk"`, five inner folds redo steps 1 to 4. The temperature \eqn{t} that minimises
#'    their class-balanced log loss plus \eqn{2 \log^2(t / \sqrt{p})}, for \eqn{p} markers, gives
#'    probabilities proportional to \eqn{prior_g \, e^{-E_g / t}}.
#' 6. `folds` times `repeats` stratified outer folds redo steps 1 to 5, with three of the five inner
#'    folds. Their held-out predictions give the [performance][panel_performance].
#'
#' Each class needs as many subjects as there are `folds`, and at least three. With the defaults
#' the search runs 46 times, so time grows as the number of panels.
#'
#' @inheritParams fit_class_networks
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param x The samples, as for every function: a numeric matrix or data frame with samples in
#'   rows, a `SummarizedExperiment` or `ExpressionSet`, or the result of [read_expression()]. Or a
#'   formula such as `diagnosis ~ .` or `diagnosis ~ . - age`, with the samples in `data`.
#' @param size Whole numbers: the panel sizes to search. `"all"` fits on all candidates, with no
#'   search.
#' @param candidates A whole number of markers to take from the screen; or feature names; or a
#'   function of `(x, y)`, run in each fold, that returns names or numbers of columns. With names,
#'   the estimate is valid only if they were chosen without these labels.
#' @param include `NULL`, or names of markers that every panel must hold. They count in its size.
#' @param ensemble Whole number: the energies of this many best panels are averaged.
#' @param folds Whole number of outer folds; 0 skips the estimate.
#' @param repeats Whole number of times that the outer folds are drawn.
#' @param rewiring Whole number of markers, the most variable ones, among which rewired pairs are
#'   sought when `candidates` is a count; `"all"`; or `FALSE` for none. `NULL` is 2,000, and none
#'   for the published methods. Time grows as its square.
#' @param data The samples, when `x` is a formula.
#' @return An object of class `regulanet`:
#' * `panel`: the markers' names.
#' * `markers`: a row for each: its `reason` (`"level"`, `"wiring"`, `"included"` or `"given"`),
#'   its `partner` in a rewired pair, and the `frequency` with which the outer folds chose it; and
#'   the columns of [marker_table()].
#' * `networks`: the classifier, of class `class_networks`.
#' * `screen`: the candidates, with their `reason` and `partner`, and the `class`, `statistic`,
#'   `p_value` and `q_value` of their level.
#' * `search`: the `panel_search`, or `NULL` for `size = "all"`.
#' * `performance`: the nested [estimates][panel_performance], or `NULL` for `folds = 0`.
#'
#' The fit keeps the training data, for plots and [permutation_test()]. To share the classifier
#' without them, use [write_panel()].
#' @examples
#' set.seed(1)
#' patients <- simulate_classes(n = c(healthy = 30, ill = 30))
#' fit <- regulanet(patients, "class", repeats = 1)
#' fit
#' predict(fit, simulate_classes(n = c(2, 2)), type = "prob")
#' @export
regulanet <- function(x, y, size = 2:6, candidates = 20, method = "shrunk", include = NULL,
                      ensemble = 1, folds = 5, repeats = 2, subject = NULL, ..., beta = NULL,
                      bias = FALSE, prior = NULL, positive = NULL,
                      rewiring = NULL, normalise = "auto", adjust = NULL,
                      assay = NULL, data = NULL, threads = getOption("regulanet.threads", 2),
                      BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  method <- check_choice(method, classifier_methods)
  model <- network_model(method, beta, bias, adaptive = TRUE)
  folds <- check_folds(folds)
  repeats <- check_count(repeats, min = 1, max = 1000)
  run <- run_settings(threads, BPPARAM, checkpoint)
  if (missing(y)) y <- NULL
  normalise <- normalise_for(normalise, published = !has_probabilities(model))
  study <- if (!missing(x) && inherits(x, "formula")) {
    formula_study(
      x, data %||% y, subject, adjust, assay, class_size_for(folds), normalise,
      tame = TRUE, keep = include
    )
  } else {
    if (!is.null(data)) abort("{.arg data} goes with a formula; give the samples as {.arg x}.")
    as_study(
      x, y, subject, adjust, assay, class_size_for(folds), normalise,
      tame = TRUE, keep = include
    )
  }
  rewiring <- rewiring %||% if (model$adaptive) rewiring_markers else FALSE
  recipe <- new_recipe(study, model, size, candidates, include, ensemble, rewiring, prior, positive)
  # Drawn apart, so that the classifier is the same whatever `folds` is.
  seeds <- draw_seeds(2L)
  splits <- if (folds > 0L) {
    with_seed(seeds[[2L]], outer_splits(study$y, study$subject, folds, repeats))
  }
  n_inner <- calibration_folds + nested_calibration_folds * length(splits)
  plan_selections(study, recipe, 1 + length(splits) + if (model$adaptive) n_inner else 0, run, 1)

  fit <- with_seed(seeds[[1L]], fit_regulanet(study, recipe, run))
  fit$folds <- folds
  fit$repeats <- repeats
  if (folds > 0L) {
    fit$performance <- nested_performance(study, splits, recipe, run)
    chosen <- fit$performance$selection_frequency
    frequency <- chosen$frequency[match(fit$panel, chosen$marker)]
    fit$markers$frequency <- replace(frequency, is.na(frequency), 0)
  }
  fit
}

fit_regulanet <- function(study, recipe, run) {
  selection <- select_panels(study, seq_along(study$y), recipe, run)
  temperature <- learn_temperature(study, selection, recipe, run)
  networks <- train_class_networks(study, selection, recipe, temperature)
  screen <- describe_candidates(study, selection, run$threads)
  markers <- screen[match(networks$markers, screen$marker), c("marker", "reason", "partner")]
  rownames(markers) <- NULL
  markers$frequency <- NA_real_
  markers <- cbind(markers, marker_effects(networks))
  structure(
    list(
      format_version = fit_format_version,
      panel = networks$markers, markers = markers, networks = networks, screen = screen,
      search = if (is.numeric(recipe$size)) reported_search(selection, recipe, run),
      performance = NULL, recipe = recipe, study = study
    ),
    class = "regulanet"
  )
}

# The search of the candidates, which lists the fit's own panel even if many others score better.
reported_search <- function(selection, recipe, run) {
  found <- selection$found %||% search_candidates(selection, recipe, run)
  chosen <- selection$shortlist$panels[[1L]]
  if (!list(chosen) %in% found$panels) {
    values <- selection$values[selection$rows, , drop = FALSE]
    own <- find_panels(
      values, selection$y, selection$subject, recipe$model, length(chosen), 1L, chosen,
      run_inside(run$threads)
    )
    fields <- c("size", "panels", "score", "accuracy", "beta")
    found[fields] <- Map(append, found[fields], own[fields], sum(found$size <= length(chosen)))
  }
  search <- new_panel_search(found, colnames(selection$values), recipe$model)
  search$panels$chosen <- found$panels %in% list(chosen)
  search
}

describe_candidates <- function(study, selection, threads) {
  values <- replay_steps(selection$preparation, study)
  level <- screen_table(rpm_tests(values, study$y, study$subject, 50L, threads))
  level <- lapply(level, `[`, match(colnames(selection$values), level$marker))
  list2DF(c(level, selection[c("reason", "partner")]))
}
