#' Other panels that do about as well
#'
#' For when a marker has no assay, or assays differ in cost. Candidates are screened again without
#' the markers that are ruled out, and again without the dearer ones, so that stand-ins get in.
#' [search_panels()] then scores every panel of them on the training samples.
#'
#' A panel does about as well if its leave-one-out balanced accuracy is within 2 points of the fit's
#' own panel's, and its score within 0.04. If `exclude` leaves none as good, the best that is left
#' sets the standard. These figures rank panels, and flatter the best of many. For a classifier and
#' its accuracy on new patients, call [regulanet()] on the data without the excluded markers.
#'
#' For a number or a time, the best 100 panels of each size are grown by one more marker at a time.
#' The figure is then R squared or C on the training samples, and C may lose only 1 point.
#'
#' @param fit A fit from [regulanet()], with whole numbers as its `size`.
#' @param exclude `NULL`, or a character vector: markers that no panel may hold.
#' @param cost `NULL`, or a numeric vector named by marker: the cost of each assay. If it has all
#'   the candidates in `fit$screen`, only priced markers are used. Otherwise the rest cost 1.
#' @param top Whole number: the most panels to list of each size.
#' @inheritParams regulanet-arguments
#' @return A data frame with a row for each panel, the cheapest first and then the best:
#' * `markers`: a list of character vectors.
#' * `size`, `cost`: the number of markers, and the sum of their costs.
#' * `loss`: the leave-one-out balanced accuracy of the fit's own panel, less this panel's.
#' * `score`: the search's score; lower is better.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(n_shifted = 10), "class", folds = 0)
#' head(alternative_panels(fit, exclude = fit$panel[1]))
#' @export
alternative_panels <- function(fit, exclude = NULL, cost = NULL, ..., top = 20,
                               threads = getOption("regulanet.threads", 2)) {
  check_dots_empty(...)
  fit <- current_fit(check_class(fit, "regulanet", "the result of regulanet()"))
  top <- check_count(top, min = 1, max = 1000)
  run <- run_settings(threads)
  recipe <- fit$recipe
  if (!is.numeric(recipe$size)) {
    abort("{.arg fit} has {.code size = \"all\"}. Fit it with the panel sizes to compare.")
  }
  study <- fit$study
  exclude <- check_markers(exclude, colnames(study$values))
  prepared <- prepare_for_panel(study, seq_along(study$y), recipe)
  cost <- check_cost(cost, colnames(study$values), fit$screen$marker)
  cost <- cost[names(cost) %in% setdiff(colnames(prepared$values), exclude)]
  recipe$include <- intersect(recipe$include, names(cost))
  if (!is.numeric(recipe$candidates)) {
    recipe$candidates <- fit$screen$marker
    cost <- cost[names(cost) %in% recipe$candidates]
  }
  smallest <- max(smallest_panel(recipe$model), length(recipe$include))
  if (length(cost) < smallest) abort("{.arg exclude} leaves too few markers for a panel.")
  recipe$size <- smallest:max(recipe$size)

  own <- list(size = length(fit$panel), candidates = fit$panel, include = fit$panel)
  own <- search_among(fit$panel, study, prepared, utils::modifyList(recipe, own), run)
  sets <- affordable_sets(cost, recipe$include, smallest)
  found <- lapply(sets, search_among, study, prepared, recipe, run)
  found <- do.call(rbind, c(if (all(fit$panel %in% names(cost))) list(own), found))
  list_alternatives(found, own, cost, top, outcome_of(fit)$tolerable_loss)
}

# A cost for each feature that may be used.
check_cost <- function(cost, features, candidates) {
  unit <- stats::setNames(rep(1, length(features)), features)
  if (is.null(cost)) {
    return(unit)
  }
  prices <- check_number(cost, min = 0, several = TRUE)
  if (is.null(names(cost)) || anyDuplicated(names(cost)) > 0L) {
    abort("{.arg cost} must be named by marker, each once.")
  }
  priced <- check_markers(names(cost), features, name = "cost")
  unit[priced] <- prices
  if (all(candidates %in% priced)) {
    return(unit[features %in% priced])
  }
  inform("Markers that {.arg cost} does not name are taken to cost 1.")
  unit
}

# All markers, and those that cost no more than each quartile of the distinct costs.
affordable_sets <- function(cost, include, smallest) {
  limits <- unique(stats::quantile(unique(cost), 4:1 / 4, type = 1L, names = FALSE))
  sets <- lapply(limits, function(limit) names(cost)[cost <= limit | names(cost) %in% include])
  sets[lengths(sets) >= smallest]
}

search_among <- function(markers, study, prepared, recipe, run) {
  prepared$values <- prepared$values[, colnames(prepared$values) %in% markers, drop = FALSE]
  kind <- outcome_of(study)
  kind$score_panels(
    kind$gather(study, seq_along(study$y), recipe, run$threads, prepared), recipe, run
  )
}

list_alternatives <- function(found, own, cost, top, tolerable_loss) {
  places <- lapply(found$markers, function(markers) sort(match(markers, names(cost))))
  found$cost <- vapply(places, function(place) sum(cost[place]), 0)
  found$loss <- own$figure - found$figure
  standard <- if (min(found$score) > own$score) found[which.min(found$score), ] else own
  # A wrong call adds up to 2 to a Brier score.
  good <- !duplicated(places) & found$score <= standard$score + 2 * tolerable_loss &
    found$figure >= standard$figure - tolerable_loss
  if (!any(good)) good <- seq_along(good) == which.min(found$score)
  found <- found[good, c("markers", "size", "cost", "loss", "score")]
  found <- found[order(found$cost, found$score), ]
  frame_rows(found, stats::ave(found$size, found$size, FUN = seq_along) <= top)
}
