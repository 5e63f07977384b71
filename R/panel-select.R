#' How the panel is chosen
#'
#' The published methods do as the paper says. Their candidates are the best markers by
#' [screen_markers()], and their panel has the best leave-one-out score; among equal scores the
#' smaller panel wins, then the better-ranked candidates.
#'
#' The winner among thousands of panels owes much to luck, so the default method lets the search
#' propose and a steadier measure, the overlap of the classes, decide:
#' 1. The pool is the best 200 markers by the `"rpm"` screen (or four times `candidates`, if that
#'    is more), or the `candidates` that were given.
#' 2. Candidates are taken from the pool one at a time, each the marker that most lowers the overlap
#'    by level. So they add to each other, and a marker that cancels a shared nuisance can get in.
#'    The three best pairs of the `"rewiring"` screen join them, if their q-values are at most 0.05.
#' 3. The shortlist has, for each size, the search's best 100 panels and the first candidates, also
#'    behind each of those pairs and behind them all. The search is what finds markers that work
#'    only together, or that differ in spread.
#' 4. The panel on the shortlist with the least overlap is chosen. An `ensemble` takes the next too.
#'
#' With `size = "all"` there are no steps 3 and 4. If the fitted markers hold such pairs, and the
#' wiring share of these alone is above 0.75, they and the other markers are fitted as two blocks.
#' Each block has its own shrinkage, no edge joins them, and their energies are added.
#'
#' @section Moments:
#' Each marker becomes \eqn{v = 1 / (1 + e^{-\beta z})}. With \eqn{u} and \eqn{l} the means of the
#' positive and negative parts of its distance from the median, \eqn{z} is that distance over
#' \eqn{\sqrt{2 \pi} (7 u + l) / 8} above the median, and over \eqn{\sqrt{2 \pi} (u + 7 l) / 8}
#' below it. (The median of an odd number of samples is the mean of the middle three, so that a fit
#' holds no patient's value.) Class \eqn{g} has \eqn{n_g} samples, mean \eqn{m_g} and scatter
#' \eqn{W_g}, and \eqn{S} is the mean of the classes' covariances.
#'
#' The leading eigenpair \eqn{(\lambda, e)} of the correlations of \eqn{S}, on \eqn{q} markers,
#' gives loadings \eqn{f_j = e_j \sqrt{S_{jj} (\lambda - 1) q / (q - 1)}} and unique variances
#' \eqn{\psi_j = \max(S_{jj} - f_j^2, 10^{-4} S_{jj})}. The target \eqn{T} is \eqn{(S + f f') / 2},
#' with the diagonal of \eqn{S}.
#'
#' @section Overlap:
#' On a panel of \eqn{p} markers, two classes differ in level by
#' \deqn{D = (m_g - m_h)' (T + diag(\psi_j (0.6 + 0.4 \, var(v_j) / S_{jj})))^{-1} (m_g - m_h)}
#' and, with \eqn{K_g = (W_g + 5 T) / (n_g + 4) + 0.05 \, diag(\psi)}, in wiring by
#' \deqn{R = 0.3 \max(0, 4 \log |(K_g + K_h) / 2| - 2 \log |K_g| |K_h| -
#'   0.7 p (p + 1) (1 / (n_g + 4) + 1 / (n_h + 4))),}
#' which is what their Bhattacharyya distance has beyond chance. If it is more, \eqn{R} is
#' instead the sum, over the panel's pairs from the `"rewiring"` screen, of
#' \deqn{2 \log(1 - (r_g + r_h)^2 / 4) - \log((1 - r_g^2) (1 - r_h^2)),}
#' where \eqn{r_g} is the pair's correlation in \eqn{K_g}. The overlap is the mean over pairs
#' of classes of \eqn{1 / (4 + D + R - \min(3, p / n_g + p / n_h))}; by level, of
#' \eqn{1 / (4 + D)}. The wiring share is the mean of \eqn{R / (D + R)}, with the first \eqn{R}.
#'
#' @return Nothing: this page describes what [regulanet()] does.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(n_rewired = 1), "class", folds = 0)
#' fit$markers
#' head(fit$screen)
#' @name panel_selection
NULL

# Everything that learns from labels happens in select_panels(), on `rows` alone, so that a fold
# redoes all of it by calling this again.
#
# The selection is what gather_candidates() returns, with the search's result `found`, the
# `shortlist` of panels, best first, and the fitted `panels` in use.
select_panels <- function(study, rows, recipe, run) {
  selection <- gather_candidates(study, rows, recipe, run$threads)
  if (identical(recipe$size, "all")) {
    selection$panels <- list(fit_all_candidates(selection, recipe$model, run))
    return(selection)
  }
  selection$size <- unique(pmin(recipe$size, ncol(selection$values)))
  if (chooses_by_search(recipe)) selection$found <- search_candidates(selection, recipe, run)
  selection$shortlist <- rank_panels(selection, recipe$model)
  chosen <- seq_len(min(recipe$ensemble, length(selection$shortlist$panels)))
  selection$panels <- lapply(chosen, fit_listed, selection, recipe$model)
  selection
}

search_candidates <- function(selection, recipe, run) {
  find_panels(
    selection$values[selection$rows, , drop = FALSE], selection$y, selection$subject, recipe$model,
    selection$size, max(shortlist_length, recipe$ensemble), which(selection$reason == "included"),
    run
  )
}

# `values` holds every sample's prepared candidates, so that held-out rows can be scored. `pool`
# has the training rows only, and the candidates as its first columns.
gather_candidates <- function(study, rows, recipe, threads) {
  prepared <- prepare_study(study, rows, recipe$include)
  values <- prepared$values
  candidates <- choose_candidates(values, study, rows, recipe, threads)
  check_enough_candidates(length(candidates$column), recipe$model)
  list(
    rows = rows, y = study$y[rows], subject = study$subject[rows], preparation = prepared$steps,
    values = values[, candidates$column, drop = FALSE],
    pool = values[rows, candidates$pool, drop = FALSE],
    reason = candidates$reason, partner = colnames(values)[candidates$partner]
  )
}

# The published methods take the search's word: among equal scores the smaller panel, then the
# better-ranked candidates. That overfits, so the adaptive method takes the least overlap among
# the search's best and the leading candidates.
rank_panels <- function(selection, model) {
  found <- selection$found
  if (!model$adaptive) {
    ranking <- order(found$score, found$size)
    return(list(panels = found$panels[ranking], beta = found$beta[ranking]))
  }
  partner <- match(selection$partner, colnames(selection$values))
  leading <- leading_panels(selection$size, which(selection$reason == "included"), partner)
  panels <- unique(c(leading, found$panels))
  overlap <- panel_overlaps(selection$pool, selection$y, model$beta, panels, partner)
  list(panels = panels[order(overlap, lengths(panels))], beta = rep(model$beta, length(panels)))
}

# The first candidates of each size: as they come, behind each rewired pair, and behind them all.
leading_panels <- function(sizes, included, partner) {
  wired <- which(!is.na(partner))
  pairs <- Map(c, wired, partner[wired])
  starts <- unique(c(list(integer()), pairs, list(unlist(pairs))))
  unlist(recursive = FALSE, lapply(starts, function(start) {
    queue <- unique(c(included, start, seq_along(partner)))
    lapply(sizes, function(size) which(seq_along(partner) %in% queue[seq_len(size)]))
  }))
}

# `partner` has, for the first columns of `pool`, the column of each one's rewired partner or NA.
panel_overlaps <- function(pool, y, beta, panels, partner = integer()) {
  wired <- which(!is.na(partner))
  partners <- replace(seq_len(ncol(pool)), wired, partner[wired])
  .Call(ffi_panel_overlaps, pool, y, beta, partners, unlist(panels), lengths(panels), engine())
}

fit_listed <- function(position, selection, model) {
  columns <- selection$shortlist$panels[[position]]
  fit_candidates(selection, columns, model, selection$shortlist$beta[[position]])
}

fit_all_candidates <- function(selection, model, run) {
  values <- selection$values[selection$rows, , drop = FALSE]
  beta <- model$beta
  if (length(beta) > 1L) {
    beta <- refit_published_panel(values, selection$y, selection$subject, model, run$threads)$beta
  }
  fit_candidates(selection, seq_len(ncol(values)), model, beta)
}
