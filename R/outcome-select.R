# What the selection of a panel is, for every kind of outcome.

# Everything that learns from outcomes happens in select_panels(), on `rows` alone, so that a fold
# redoes all of it by calling this again. A selection has the `preparation`; the prepared `values`
# of the candidates, for every sample, with their `reason` and `partner`; the `shortlist` of panels,
# best first; and the fitted `panels` in use. `pooled` stands in for the screen, if that was done
# with another; `inner_pools` are those for `inner_tests`.
select_panels <- function(study, rows, recipe, run, prepared = NULL, inner_tests = NULL,
                          pooled = NULL) {
  prepared <- prepared %||% prepare_for_panel(study, rows, recipe)
  kind <- outcome_of(study)
  selection <- kind$gather(study, rows, recipe, run$threads, prepared, inner_tests, pooled)
  kind$choose(selection, recipe, run)
}

# As prepare_study(), with the model of any clinical columns.
prepare_for_panel <- function(study, rows, recipe,
                              prepared = prepare_study(study, rows, recipe$include)) {
  if (!is.null(study$clinical)) {
    prepared$steps$clinical$weights <- learn_clinical_weights(prepared$steps$clinical, study, rows)
  }
  prepared
}

# A number's prior is for one standard deviation of it. The last term is a constant.
learn_clinical_weights <- function(step, study, rows) {
  design <- centred_design(step, filled_clinical(step, study$clinical))[rows, , drop = FALSE]
  is_number <- lengths(step$levels)[term_owners(step$levels)] == 0L
  scale <- ifelse(is_number, sqrt(colMeans(design^2)), 1)
  scale <- c(clinical_prior_sd / replace(scale, scale == 0, Inf), 10)
  scaled <- cbind(design, 1) * rep(scale, each = length(rows))
  unname(scale * outcome_of(study)$clinical(scaled, study, rows))
}

given_candidates <- function(values, y, rows, candidates) {
  if (is.character(candidates)) {
    return(columns_named(values, candidates))
  }
  chosen <- candidates(values[rows, , drop = FALSE], y)
  if (is.data.frame(chosen)) chosen <- chosen[["marker"]]
  if (is.logical(chosen) && length(chosen) == ncol(values)) chosen <- which(chosen)
  columns <- match(chosen, if (is.numeric(chosen)) seq_len(ncol(values)) else colnames(values))
  if (length(columns) == 0L || anyNA(columns)) {
    abort(c(
      "The {.arg candidates} function must return names or numbers of columns of its {.arg x}.",
      x = "It returned {if (length(columns)) toString(chosen[is.na(columns)], 60) else 'none'}."
    ))
  }
  unique(columns)
}

# The adaptive classifier builds its panel from screened candidates. It needs the search only
# where no screen has looked for wiring, or where many good panels are wanted.
chooses_by_search <- function(recipe) {
  is.numeric(recipe$size) && !is.null(outcome_of(recipe)$search) &&
    (!has_selector(recipe$model) || !is.numeric(recipe$candidates) || recipe$ensemble > 1L ||
      isTRUE(recipe$searches))
}

# The sizes whose accuracy is estimated. Without a search, those below `size` come almost free.
compared_sizes <- function(recipe) {
  if (chooses_by_search(recipe)) recipe$size else max(length(recipe$include), 1L):max(recipe$size)
}

smallest_panel <- function(model) {
  classifier_of(model)$smallest_panel
}

check_enough_candidates <- function(n_candidates, model) {
  if (isTRUE(n_candidates < smallest_panel(model))) {
    abort(c(
      "The {.val {model$method}} method needs at least {smallest_panel(model)} candidate
       marker{?s}.",
      x = "There {?is/are} {n_candidates}, not counting those mostly missing in every class."
    ))
  }
}

# The scores of the rows `test` from the clinical columns alone, or NULL.
held_out_clinical <- function(study, selection, test) {
  if (!is.null(study$clinical)) {
    clinical_scores(selection$preparation, frame_rows(study$clinical, test))
  }
}

# A function of fitted panels, which gives the raw scores of the rows `test` as predict() would.
held_out_raw <- function(study, selection, test, model) {
  values <- selection$values[test, , drop = FALSE]
  has_gaps <- !is.null(selection$preparation$gaps)
  unknown <- if (has_gaps) is.na(study$values[test, colnames(values), drop = FALSE]) else FALSE
  if (any(unknown)) unknown[, colnames(values) %in% filled_low(selection$preparation)] <- FALSE
  raw_scores <- outcome_of(study)$raw_scores
  function(panels) raw_scores(panels, values, unknown & has_probabilities(model), model)
}

# See rn_solve_gap_systems().
solve_gap_systems <- function(precision, is_absent, values) {
  .Call(ffi_solve_gap_systems, precision, is_absent, values, engine())
}

# For each marker, the share of its `pattern` in the `activation` that its worst cohort shows.
# Cohorts count as worse only as far as they differ by more than sampling error. `site` numbers the
# cohorts, and `variance` is what the pattern leaves.
consistent_shares <- function(pattern, activation, site, variance) {
  pattern <- pattern - (rowsum(pattern, site) / tabulate(site))[site, , drop = FALSE]
  # Each cohort's slope on the pattern, and its precision.
  squares <- rowsum(pattern^2, site)
  informs <- squares > 1e-12
  slope <- ifelse(informs, rowsum(pattern * activation, site) / squares, 0)
  by_site <- function(by_marker) by_column(by_marker, slope)
  weight <- informs * squares / by_site(variance)
  total <- pmax(colSums(weight), 1e-12)
  common <- colSums(weight * slope) / total
  apart <- slope - by_site(common)
  by_chance <- stats::qchisq(cohort_agreement, pmax(colSums(informs) - 1, 1))
  excess <- colSums(weight * apart^2) - by_chance
  between <- by_site(pmax(excess, 0) / pmax(total - colSums(weight^2) / total, 1e-12))
  worst <- common + row_minima(t(apart * weight * between / (1 + weight * between)))
  pmin(pmax(worst, 0), 1)
}

cohort_selection_note <-
  "Where cohorts disagreed on a marker, it counted for what the worst of them showed."

# NULL where the candidates were screened.
describe_given <- function(recipe) {
  if (is.character(recipe$candidates)) {
    "The candidate markers were given by name."
  } else if (is.function(recipe$candidates)) {
    "Candidate markers were named by a supplied function, run again in each fold."
  }
}

# The rows of a logical matrix, in groups that are alike and share a `label`.
rows_by_pattern <- function(flags, label = character(nrow(flags))) {
  varying <- lapply(which(colSums(flags) > 0L), function(column) +flags[, column])
  split(seq_len(nrow(flags)), do.call(paste, c(list(label), unname(varying))))
}
