#' Find a small marker panel, and its accuracy on new patients
#'
#' Screens the markers, picks a few that add to each other, fits a regulatory network on them, and
#' estimates the accuracy by redoing all of that in outer folds. Each class gets its own network. A
#' number or a time to an event is one more node in a single one: see [panel_outcomes].
#'
#' @section Steps, for classes:
#' 1. The samples are [prepared][regulanet-preparation], from training samples only.
#' 2. The screen names the `candidates`: markers whose level or spread differs between the classes,
#'    and pairs whose correlation does.
#' 3. The panel is built from them, as [panel_selection] describes. The published methods take the
#'    winner of an exhaustive search instead.
#' 4. [fit_class_networks()] is run on the panel, with `adaptive = TRUE`.
#' 5. For `"shrunk"`, five inner folds redo the selection to calibrate the probabilities. These stay
#'    near the prior where the evidence is weak, and do not favour the larger class.
#' 6. `folds` times `repeats` stratified outer folds redo steps 1 to 5, with three of the five inner
#'    folds. Their held-out predictions give the [performance][panel_performance].
#'
#' Each class needs as many subjects as there are `folds`, and at least three.
#'
#' @section Clinical columns:
#' With `clinical`, a ridge regression on those columns gives each patient's odds, number or
#' hazard, and the markers update that. The columns' linear effects are first taken out of the
#' markers, so one that only repeats them is not chosen. `$performance$added_value` is the gain in
#' AUC, R squared or C over the columns alone, on held-out patients. New samples need the columns
#' too. A gap in one is filled with the training mean, or the commonest category.
#'
#' @section Several cohorts:
#' With `cohort`, each cohort is moved to a common centre and scale, allowing for its mix of
#' classes. Where the cohorts clearly disagree on a marker, it counts only for what the worst of
#' them shows. The estimate leaves one cohort out at a time, whatever `folds` and `repeats` are, and
#' moves that cohort by its own unlabelled values to the others' centre and scale;
#' `$performance$cohorts` has a row for each. A new sample whose `cohort` column names one of these
#' gets that cohort's correction. For any other site, use [align_panel()].
#'
#' @inheritParams fit_class_networks
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param x The samples, as for every function: a numeric matrix or data frame with samples in
#'   rows, a `SummarizedExperiment` or `ExpressionSet`, or the result of [read_expression()]. Or a
#'   formula such as `diagnosis ~ . - age` or `Surv(months, died) ~ .`, with the samples in `data`.
#' @param y The outcome: one class or number a sample, a [survival::Surv()] object, the name of a
#'   sample column, or a formula of such columns, as in `~ Surv(months, died)`.
#' @param outcome String: `"auto"`, or what `y` holds: `"classes"`, `"number"` or `"time"`.
#' @param size Whole numbers: the panel sizes among which the [evidence][panel_selection] chooses.
#'   `NULL` is 1 to 6, and 2 to 6 for the published methods. `"all"` fits on all candidates.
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
#' @param clinical `NULL`, names of sample columns, or a data frame: numbers or categories, such as
#'   age and sex, that are always in the model. They do not count in `size`.
#' @param cohort `NULL`, the name of a sample column, or a vector: each sample's study or site.
#' @param data The samples, when `x` is a formula.
#' @return An object of class `regulanet`:
#' * `panel`: the markers' names.
#' * `markers`: a row for each: its `reason` (`"level"`, `"spread"`, `"wiring"`, `"included"` or
#'   `"given"`), its `partner` in a rewired pair, and the `frequency` with which the outer folds
#'   chose it; and the columns of [marker_table()].
#' * `networks`: the classifier, of class `class_networks`.
#' * `screen`: the candidates, with their `reason` and `partner`, and the `class`, `statistic`,
#'   `p_value` and `q_value` of their level, as in [screen_markers()].
#' * `search`: the [search_panels()] of the candidates, in which the fit's panel is marked as
#'   `chosen`, and added to its size if it is not among the best; `NULL` for `size = "all"`,
#'   a number or a time. Where it had no part in the choice, it is run when you first read it. See
#'   also [alternative_panels()].
#' * `smallest`: the `size`, `markers` and nested `balanced_accuracy` (or `r_squared`, or
#'   `c_index`) of the smallest panel that comes within 2 points of the fit's, or 1 point of C;
#'   `NULL` if there is no smaller one.
#' * `performance`: the nested [estimates][panel_performance], or `NULL` for `folds = 0`.
#' * `outcome`: `"number"` or `"time"`, and `NULL` for classes.
#' * `notes`: what was set aside or changed.
#'
#' `summary()` also lists, in `$suspects`, the samples that every repeat gave to one other class
#' with a mean probability above 0.75. Such samples may be swapped or mislabelled. No shared file
#' names them.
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
regulanet <- function(x, y, size = NULL, candidates = 20, method = "shrunk", include = NULL,
                      ensemble = 1, folds = 5, repeats = 2, subject = NULL, ...,
                      outcome = "auto", beta = NULL, bias = FALSE, prior = NULL, positive = NULL,
                      clinical = NULL, cohort = NULL, rewiring = NULL, normalise = "auto",
                      set_aside = TRUE, adjust = NULL, assay = NULL, data = NULL,
                      threads = getOption("regulanet.threads", 2),
                      BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  method <- check_choice(method, classifier_methods)
  model <- network_model(method, beta, bias, adaptive = TRUE)
  folds <- check_folds(folds)
  repeats <- check_count(repeats, min = 1, max = 1000)
  run <- run_settings(threads, BPPARAM, checkpoint)
  if (missing(y)) y <- NULL
  if (!is.null(clinical) && !has_probabilities(model)) {
    abort("The {.val {method}} method has no probabilities for {.arg clinical} to join.")
  }
  if (missing(x)) abort("{.arg x} is needed: the samples' measurements.")
  is_formula <- inherits(x, "formula")
  if (!is_formula && !is.null(data)) {
    abort("{.arg data} goes with a formula; give the samples as {.arg x}.")
  }
  form <- if (is_formula) read_formula(x, data %||% y)
  named <- named_markers(candidates)
  fewest <- class_size_for(if (is.null(cohort)) folds else 0L)
  study <- as_study(
    if (is_formula) form$data else x, form$y %||% y, subject, adjust, assay, fewest,
    classifier_normalise(normalise, model),
    clinical = clinical, cohort = cohort, limit = form$limit, set_aside = set_aside, among = named,
    keep = c(named_markers(include), named, form$named),
    read_outcome = outcome_reader(outcome, fewest, set_aside), threads = run$threads
  )
  check_cohorts(study)
  outcome_of(study)$check_arguments(mget(c("method", "beta", "prior", "positive", "rewiring")))
  rewiring <- rewiring %||% if (has_selector(model)) rewiring_markers else FALSE
  size <- size %||% smallest_panel(model):usual_panel_size
  recipe <- new_recipe(study, model, size, candidates, include, ensemble, rewiring, prior, positive)
  fit_and_estimate(study, recipe, folds, repeats, run)
}

fit_and_estimate <- function(study, recipe, folds, repeats, run) {
  if (!is.null(study[["cohort"]]) && folds > 0L) {
    folds <- nlevels(study$cohort)
    repeats <- 1L
  }
  # Drawn apart, so that the classifier is the same whatever `folds` is.
  seeds <- draw_seeds(2L)
  splits <- if (folds > 0L) with_seed(seeds[[2L]], outer_splits(study, folds, repeats))
  n_inner <- calibration_folds + nested_calibration_folds * length(splits)
  n_selections <- 1 + length(splits) + n_inner * has_probabilities(recipe$model)
  plan_selections(study, recipe, n_selections, run)

  rows <- seq_along(study$y)
  prepared <- prepare_for_panel(study, rows, recipe, prepare_and_tell(study, recipe$include))
  selection <- with_seed(seeds[[1L]], train_panels(study, rows, recipe, run, prepared = prepared))
  fit <- with_seed(seeds[[1L]], new_regulanet(study, selection, recipe, run))
  fit$notes <- prepared$notes
  fit$folds <- folds
  fit$repeats <- repeats
  if (folds > 0L) {
    fit <- add_estimate(fit, nested_performance(study, splits, recipe, run), selection)
  }
  fit
}

add_estimate <- function(fit, performance, selection) {
  chosen <- performance$selection_frequency
  frequency <- chosen$frequency[match(fit$panel, chosen$marker)]
  fit$markers$frequency <- replace(frequency, is.na(frequency), 0)
  by_size <- performance$by_size
  if (!is.null(by_size)) {
    fit$smallest <- smallest_good_panel(performance, selection, length(fit$panel))
    performance$by_size <- frame_rows(by_size, by_size$size %in% fit$recipe$size)
  }
  fit$performance <- performance
  fit
}

# Where the panel itself may be no better than chance, nothing is about as good.
smallest_good_panel <- function(performance, selection, own_size) {
  kind <- outcome_of(performance)
  by_size <- performance$by_size
  good <- by_size[[kind$measure]] >= performance[[kind$measure]] - kind$tolerable_loss
  smallest <- as.list(by_size[match(TRUE, good), c("size", kind$measure)])
  if (isTRUE(smallest$size < own_size) && beats_chance(performance)) {
    panels <- selection$shortlist$panels
    columns <- panels[[match(smallest$size, lengths(panels))]]
    c(smallest, list(markers = colnames(selection$values)[columns]))
  }
}

beats_chance <- function(performance) {
  isTRUE(performance$interval[["lower"]] > outcome_of(performance)$chance(performance))
}

new_regulanet <- function(study, selection, recipe, run) {
  kind <- outcome_of(study)
  networks <- train_class_networks(study, selection, recipe, selection$temperature)
  screen <- describe_candidates(study, selection, run$threads)
  markers <- frame_rows(screen, match(networks$panel, screen$marker))
  markers <- cbind(markers[c("marker", "reason", "partner")], frequency = NA_real_)
  fit <- list(
    format_version = fit_format_version, panel = networks$panel,
    markers = cbind(markers, kind$marker_effects(networks)), networks = networks, screen = screen,
    search = if (is.numeric(recipe$size) && !is.null(kind$search)) {
      kind$search(selection, recipe, run)
    },
    performance = NULL, recipe = recipe, study = study
  )
  structure(c(fit, outcome_fields(study)), class = "regulanet")
}

describe_candidates <- function(study, selection, threads) {
  prepared <- list(values = selection$prepared, steps = selection$preparation)
  level <- outcome_of(study)$screen(study, prepared, "rpm", 50L, run_inside(threads))
  level <- lapply(level, `[`, match(colnames(selection$values), level$marker))
  list2DF(c(level, selection[c("reason", "partner")]))
}
