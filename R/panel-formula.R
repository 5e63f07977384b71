# The `data`, the outcome `y`, the `named` variables, and the `limit` of as_study(). stats::terms()
# would build a features-by-features matrix, so the formula is walked here.
read_formula <- function(formula, data) {
  if (length(formula) != 3L) {
    abort("The formula needs the outcome on its left, as in {.code diagnosis ~ .}.")
  }
  if (is.null(data)) abort("A formula needs the samples in {.arg data}.")
  limit <- function(features, annotations) {
    markers <- formula_markers(formula[[3L]], features, annotations)
    if (length(markers) == 0L) abort("The formula leaves no marker.")
    # What `. - a` removes is not wanted in new samples, even as a reference.
    list(used = markers, references = if (!"." %in% all.vars(formula)) setdiff(features, markers))
  }
  list(data = data, y = formula[-3L], named = all.vars(formula), limit = limit)
}

formula_markers <- function(terms, features, annotations) {
  # `a + b - c` nests to the left; a loop unrolls it at any length.
  steps <- list()
  while (rlang::is_call(terms, c("+", "-"), n = 2L)) {
    steps[[length(steps) + 1L]] <- list(adds = rlang::is_call(terms, "+"), term = terms[[3L]])
    terms <- terms[[2L]]
  }
  markers <- term_markers(terms, features, annotations)
  for (step in rev(steps)) {
    markers <- if (step$adds) {
      union(markers, term_markers(step$term, features, annotations))
    } else {
      setdiff(markers, term_markers(step$term, c(features, annotations), annotations))
    }
  }
  markers
}

term_markers <- function(term, features, annotations) {
  if (rlang::is_call(term, "(")) {
    return(formula_markers(term[[2L]], features, annotations))
  }
  if (!is.name(term)) {
    abort(c(
      "The formula may only add and remove markers, but has {.code {deparse1(term)}}.",
      i = "Transform the values first; the networks find interactions themselves."
    ))
  }
  name <- as.character(term)
  if (name == ".") features else check_markers(name, features, name = "formula")
}
