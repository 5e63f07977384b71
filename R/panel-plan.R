# Refuses a job of `times` selections that could not finish, and announces a long one. Where folds
# do not search, there are only `n_reported` searches.
plan_selections <- function(study, recipe, times, run, n_reported = 0) {
  n_candidates <- most_candidates(recipe$candidates, recipe$include, ncol(study$values))
  search <- list(n_panels = 0, work = 0)
  # A function's candidates are not known yet, so each search then checks its own size.
  if (is.numeric(recipe$size) && !is.na(n_candidates) && !is.null(outcome_of(recipe)$search)) {
    search <- search_job(
      study$values, study$y, study$subject, recipe$model, recipe$size, shortlist_length,
      seq_len(n_candidates), length(recipe$include)
    )
  }
  n_searches <- if (chooses_by_search(recipe)) times else n_reported
  plan_job(
    sprintf(
      "%s rounds of screening, and %s of searching %s panels",
      format_count(times), format_count(n_searches), format_count(search$n_panels)
    ),
    times * screening_seconds(study, recipe) + n_searches * search_seconds(search),
    run, "Lower {.arg candidates} or {.arg size}."
  )
}
