# A recipe is regulanet()'s validated arguments: all that a fold needs to redo the pipeline.

new_recipe <- function(study, model, size, candidates, include = NULL, ensemble = 1,
                       rewiring = 0, prior = NULL, positive = NULL) {
  features <- colnames(study$values)
  include <- check_markers(include, features)
  candidates <- check_candidates(candidates, features)
  ensemble <- check_count(ensemble, min = 1, max = 1e4)
  if (!classifier_of(model)$tunes_beta && length(model$beta) > 1L) {
    abort_argument(model$beta, "beta", sprintf("one number for the \"%s\" method", model$method))
  }
  n_candidates <- most_candidates(candidates, include, length(features))
  classes <- levels(classes_of(study))
  list(
    outcome = study[["outcome"]],
    model = model,
    size = check_recipe_size(size, n_candidates, length(include), ensemble, model),
    candidates = candidates,
    include = include,
    ensemble = ensemble,
    rewiring = min(check_rewiring(rewiring), if (!is.null(classes)) length(features) else 0L),
    prior = check_prior(prior, classes, model),
    positive = check_positive(positive, classes),
    is_positive_guessed = is.null(positive) && length(classes) == 2L &&
      sum(are_controls(classes)) != 1L
  )
}

check_markers <- function(markers, features, name = deparse(substitute(markers))) {
  if (is.null(markers)) {
    return(character())
  }
  if (!is.character(markers) && !is.factor(markers)) abort_argument(markers, name, "feature names")
  absent <- setdiff(as.character(markers), features)
  if (length(absent) > 0L) {
    abort(c("{.arg {name}} must name features of {.arg x}.", x = "Not found: {.val {absent}}."))
  }
  unique(as.character(markers))
}

# The markers that the user asked for by name, which are never set aside.
named_markers <- function(markers) {
  if (is.character(markers) || is.factor(markers)) as.character(markers)
}

check_candidates <- function(candidates, features) {
  if (is.function(candidates)) {
    return(candidates)
  }
  if (is.numeric(candidates)) {
    return(min(check_count(candidates, min = 1), length(features)))
  }
  if (length(candidates) == 0L) {
    abort_argument(candidates, "candidates", "a count, feature names or a function")
  }
  check_markers(candidates, features)
}

# NA where a function decides.
most_candidates <- function(candidates, include, n_features) {
  if (is.function(candidates)) {
    return(NA_integer_)
  }
  if (is.character(candidates)) {
    return(length(union(candidates, include)))
  }
  min(candidates + length(include), n_features)
}

check_recipe_size <- function(size, n_candidates, n_included, ensemble, model) {
  check_enough_candidates(n_candidates, model)
  if (identical(size, "all")) {
    check_all_candidates(n_candidates, ensemble)
    return(size)
  }
  if (!is.numeric(size)) abort_argument(size, "size", "whole numbers or \"all\"")
  size <- check_count(size, min = smallest_panel(model), max = max_panel_size, several = TRUE)
  size <- sort(unique(size))
  if (max(size) < n_included) {
    abort(c(
      "{.arg include} has {n_included} markers, but {.arg size} allows at most {max(size)}.",
      i = "The included markers count in a panel's size: raise {.arg size}."
    ))
  }
  if (isTRUE(min(size) > n_candidates)) {
    abort(c(
      "{.arg size} asks for at least {min(size)} markers, but there
       {cli::qty(n_candidates)}{?is/are} only {n_candidates} candidate{?s}.",
      i = "Lower {.arg size}, or raise {.arg candidates}."
    ))
  }
  size[size >= n_included & size <= min(n_candidates, Inf, na.rm = TRUE)]
}

check_all_candidates <- function(n_candidates, ensemble) {
  if (ensemble > 1L) {
    abort("{.code size = \"all\"} has one panel, so {.arg ensemble} must be 1.")
  }
  if (isTRUE(n_candidates > most_fitted_markers)) {
    abort(c(
      "A class network takes at most {format_count(most_fitted_markers)} markers, not
       {format_count(n_candidates)}.",
      i = "Let {.fn regulanet} screen them first, as in {.code size = \"all\", candidates = 50}."
    ))
  }
}

check_rewiring <- function(rewiring) {
  if (identical(rewiring, "all") || identical(rewiring, Inf)) {
    return(.Machine$integer.max)
  }
  if (isFALSE(rewiring)) {
    return(0L)
  }
  if (!is.numeric(rewiring)) {
    abort_argument(rewiring, "rewiring", "a number of markers, \"all\" or FALSE")
  }
  check_count(rewiring)
}

# In the order of `classes`, summing to one.
check_prior <- function(prior, classes, model = NULL) {
  if (is.null(prior)) {
    return(NULL)
  }
  check_for_classes(model, "`prior`")
  if (!is.null(model) && !has_probabilities(model)) {
    abort("The {.val {model$method}} method has no probabilities, so it takes no {.arg prior}.")
  }
  weights <- check_number(prior, min = 0, open = TRUE, several = TRUE)
  given <- names(prior) %||% classes
  if (length(weights) != length(classes) || !setequal(given, classes)) {
    abort(c(
      "{.arg prior} must have one positive number for each class.",
      i = "The classes are {.val {classes}}."
    ))
  }
  stats::setNames(weights[match(classes, given)] / sum(weights), classes)
}
