# The kinds of outcome, and all that the rest of the package knows of them. A study's `y` is always
# a factor: the classes, or the two strata of a number or a time. Folds, steps, the checks of new
# samples and alignment need no more. Each kind is a list of these.
#
# To read it (NULL for classes):
#   claims(given, subject, fewest)        whether `outcome = "auto"` means this kind
#   read(given, samples, levels)          the response: a matrix with a row a sample
#   strata(response), check(response, subject, fewest)
#   site_strata(networks, response)       the training strata of another site's samples, or NA
# To fit it:
#   check_arguments(given)                refuses the arguments that mean nothing for it
#   clinical(design, study, rows)         each term's weight in the scores, with a unit normal prior
#   gather(study, rows, recipe, threads, prepared, inner_tests, pooled)  the candidates
#   choose(selection, recipe, run)        the panels: see select_panels()
#   fit(selection, model, position)       the panel at a place in the shortlist; NULL is all
#   raw_scores(panels, values, unknown, model)  a matrix with a row a sample
#   calibrate(tested, study, selection)   what inner folds' `raw` and `clinical` scores teach
#   needs_calibration(study, rows)        whether that can change the main measure
#   calibrated(raw, selection, panels)    the scores, to which the clinical ones are added
#   finish(selection, model)              the panels, as a fit keeps them
#   search(selection, recipe, run)        the fit's `$search`; NULL if there is none
#   score_panels(selection, recipe, run)  the best panels, for alternative_panels()
#   screen(study, prepared, method, permutations, run)  the table of screen_markers(); where that
#                                         lacks the effects, add_effects(); and their effect_title()
# To use it, where `judged` is from judge_samples():
#   conclude(networks, read, clinical)    `read`, with the `scores`
#   call(networks, scores, withheld)      one class, number or log hazard a sample
#   details(networks, called, unknown)    NULL, or further columns of a table of predictions
#   types, predict(networks, judged, type, times), columns(networks, judged)
#   explain(networks, judged, terms), its `explained` columns, and explanation(rows, title)
#   coefficients(networks, type), edges(networks), graph(networks, class), nodes(networks)
#   effects(study, values)                NULL, or what marker_effects(networks, log_base) needs
# To score it, where `tested` has the `row`, `round`, `fold`, `scores` and `called` of each call:
#   measure, forced, order_measure        the main measure; the same with no prior and no call
#                                         withheld; and one that a shifted cohort leaves intact
#   estimate(study, tested, called, nested)  a list of the main measure and its `interval`
#   performance(study, tested, networks, nested), brief(study, tested), without_calls(performance)
#   has_calls(performance); suspects(performance): NULL, or the samples that may be mislabelled
#   can_measure(cohort, rows), and what that `needs`; truth(cohort); chance(x); tolerable_loss
# To show it:
#   words: measure_name, gain_title, withheld_as, measure_note, effect_note, reason_note
#   of networks: facts(), heading(), describe_model(), n_networks(), effect_columns(markers, ...)
#   of a performance: describe(..., source), print(), tidy(), and the titles of its figures()
#   format(measure), describe_tested(predictions), glance(networks, performance), methods(fit, ...)
#   write_out(networks)                   the written model's `weights`, `titles` and `ending`,
#                                         and the `contrast` that makes its sums of clinical scores
#   plots                                 for each type of plot, the name of its drawing
outcome_kinds <- built_once(function() {
  list(time = time_outcome(), number = number_outcome(), classes = classes_outcome())
})

outcome_choices <- c("auto", "classes", "number", "time")

# Of a study, a recipe or any result.
outcome_of <- function(x) {
  outcome_kinds()[[x[["outcome"]] %||% "classes"]]
}

# The fields that say what a result predicts. Classes have none.
outcome_fields <- function(x) {
  unclass(x)[intersect(c("outcome", "outcome_name", "outcome_levels"), names(x))]
}

check_for_classes <- function(x, what) {
  if (!is.null(x[["outcome"]])) abort("{what} is for classes, and this outcome is a {x$outcome}.")
}

# The `read_outcome` of as_study(). Each stratum needs `fewest` subjects.
outcome_reader <- function(outcome, fewest, asks = TRUE) {
  outcome <- check_choice(outcome, outcome_choices, name = "outcome")
  function(given, titles, study) {
    if (outcome == "auto") {
      if (asks) doubt_censoring(given, titles, study)
      claims <- function(name) outcome_kinds()[[name]]$claims(given, study$subject, fewest)
      outcome <- Find(claims, names(outcome_kinds()))
    }
    title <- if (length(titles) > 0L) titles[[1L]] else outcome
    about <- list(outcome = outcome, outcome_name = title, outcome_levels = levels(given))
    read_response(about, given, study, fewest)
  }
}

# The same for further samples, of the outcome that these `networks` predict.
response_reader <- function(networks) {
  function(given, titles, study) read_response(outcome_fields(networks), given, study)
}

read_response <- function(about, given, study, fewest = NULL) {
  kind <- outcome_of(about)
  if (!is.null(kind$read)) {
    samples <- complete_names(rownames(study$values), nrow(study$values), "")
    response <- kind$read(given, samples, about$outcome_levels)
    if (!is.null(fewest)) kind$check(response, study$subject, fewest)
    c(about, list(response = response, y = kind$strata(response)))
  }
}

# The study with strata that only `rows` decide, so that no held-out outcome bears on a fold.
restratify <- function(study, rows) {
  if (!is.null(study$response)) {
    study$y[rows] <- outcome_of(study)$strata(study$response[rows, , drop = FALSE])
  }
  study
}

# One label for each distinct outcome.
outcome_labels <- function(study) {
  if (is.null(study$response)) {
    return(study$y)
  }
  first <- apply(study$response, 2L, function(column) match(column, column))
  key <- c(first %*% as.double(nrow(first))^(seq_len(ncol(first)) - 1L))
  as_class(match(key, key), as.character(seq_along(key)))
}

# Subjects exchange their outcomes whole, within their cohort, or else among their own samples.
shuffle_outcome <- function(study) {
  labels <- outcome_labels(study)
  shuffled <- as.integer(labels)
  for (own in split(seq_along(labels), study[["cohort"]] %||% 1L)) {
    shuffled[own] <- shuffle_labels(labels[own], study$subject[own], 1L)
  }
  rows <- match(shuffled, as.integer(labels))
  study$y <- study$y[rows]
  if (!is.null(study$response)) study$response <- study$response[rows, , drop = FALSE]
  study
}

as_class <- function(codes, classes) {
  structure(codes, levels = classes, class = "factor")
}
