# Refuses a job of `times` selections that could not finish, and announces a long one.
plan_selections <- function(study, recipe, times, run) {
  what <- paste(format_count(times), "rounds of screening")
  p <- ncol(study$values)
  n_candidates <- most_candidates(recipe$candidates, recipe$include, p)
  seconds <- screening_seconds(
    nrow(study$values), p, if (is.na(n_candidates)) 0 else n_candidates,
    n_pairs = if (is.numeric(recipe$candidates)) choose(min(recipe$rewiring, p), 2) else 0,
    is_prepared = !is.null(study$covariates) || any_gaps(study$values)
  )
  # A function's candidates are not known yet, so each search then checks its own size.
  if (chooses_by_search(recipe) && !is.na(n_candidates)) {
    search <- search_job(
      study$values, study$y, study$subject, recipe$model, recipe$size, shortlist_length,
      seq_len(n_candidates), length(recipe$include)
    )
    what <- paste0(what, ", each with a search of ", format_count(search$n_panels), " panels")
    seconds <- seconds + search_seconds(search)
  }
  plan_job(what, times * seconds, run, "Lower {.arg candidates} or {.arg size}.")
}
