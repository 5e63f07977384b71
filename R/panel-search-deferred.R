# A fit's `$search`. One that has no part in the choice of the panel is left until it is read. The
# fit keeps its input as plain data, so that a saved fit holds no code.

search_or_defer <- function(selection, recipe, run) {
  if (!is.null(selection$found)) {
    return(reported_search(selection, recipe, run))
  }
  input <- selection[c("values", "rows", "y", "subject", "size", "reason")]
  input$shortlist <- list(panels = selection$shortlist$panels[1L])
  structure(input, class = "deferred_search")
}

#' @export
`$.regulanet` <- function(x, name) {
  with_search_run(.subset2(x, name, exact = FALSE), x)
}

#' @export
`[[.regulanet` <- function(x, i, ...) {
  if (is.character(i)) with_search_run(NextMethod(), x) else NextMethod()
}

with_search_run <- function(field, fit) {
  if (inherits(field, "deferred_search")) run_deferred_search(field, fit$recipe) else field
}

# The last result is kept, since a search is often read several times running.
run_deferred_search <- local({
  last <- NULL
  function(input, recipe) {
    if (!identical(last$asked, list(input, recipe))) {
      run <- run_settings(getOption("regulanet.threads", 2))
      last <<- list(asked = list(input, recipe), search = reported_search(input, recipe, run))
    }
    last$search
  }
})

# For summaries, plots and reports, which must not start a long job: NULL if the search would be one.
search_at_hand <- function(fit) {
  input <- .subset2(fit, "search")
  if (inherits(input, "deferred_search")) {
    job <- search_job(
      input$values, input$y, input$subject, fit$recipe$model, input$size, shortlist_length,
      seq_len(ncol(input$values)), sum(input$reason == "included")
    )
    if (job$n_shards > 1L) {
      return(NULL)
    }
  }
  fit$search
}
