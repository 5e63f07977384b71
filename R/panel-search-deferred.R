# A fit's `$search` is run when it is first read, if search_or_defer() left only its input.

#' @export
`$.regulanet` <- function(x, name) {
  field <- .subset2(x, name, exact = FALSE)
  if (inherits(field, "deferred_search")) run_deferred_search(field, x$recipe) else field
}

#' @export
`[[.regulanet` <- function(x, i, ...) {
  if (is.character(i) && identical(i[1L], "search")) x["search"] <- list(x$search)
  .subset2(x, i, ...)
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

# For summaries, plots and reports, which must not start a long job: NULL if this would be one.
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
