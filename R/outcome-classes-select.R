#' How the panel is chosen
#'
#' The published methods do as the paper says. Their candidates are the best markers by
#' [screen_markers()], and their panel has the best leave-one-out score; among equal scores the
#' smaller panel wins, then the better-ranked candidates.
#'
#' The winner among thousands of panels owes much to luck, so the default method builds its panel
#' by a steadier measure, the overlap of the classes:
#' 1. The pool is the best 200 markers by the `"rpm"` screen (or four times `candidates`, if that
#'    is more), or the `candidates` that were given.
#' 2. Candidates are taken from the pool one at a time, each the marker that most lowers the overlap
#'    by level. So they add to each other, and a marker that cancels a shared nuisance can get in.
#' 3. Up to three pairs from the `"rewiring"` screen join them, and up to six markers whose spread
#'    differs by Mood's rank test, each at a false discovery rate of 0.05.
#' 4. The shortlist has the first candidates of each size: as they come, and behind those pairs and
#'    markers. The panel on it with the least overlap is chosen.
#'
#' The exhaustive search adds its best 100 panels of each size to the shortlist where `candidates`
#' are names or a function, since no screen has then looked for wiring or spread; and for an
#' `ensemble`, which takes the next best panels too. Otherwise it has no part, and runs only if you
#' read `$search`, to show how the panel compares with all others.
#'
#' With `size = "all"` there is no step 4. If the fitted markers hold some from step 3, and the
#' wiring share of these alone is above 0.75, they and the other markers are fitted as two blocks.
#' Each block has its own shrinkage, no edge joins them, and their energies are added.
#'
#' @section The size:
#' Real outcomes mostly touch many markers a little, and then the largest `size` does best. A panel
#' is smaller where the evidence is sparse: one marker passes Bonferroni's bound at 0.003 (or a
#' pair, or two spreads, passed their screen), and no more of the other markers pass by themselves
#' than noise gives in 98% of studies. A marker is then in for its level only if it passes
#' Bonferroni's bound at 0.05, or adds to those before it with \eqn{p < 0.25 / m}, among \eqn{m}
#' markers. These are F tests on the transformed values, with a subject's replicates averaged. The
#' rule holds for every outcome.
#'
#' Assays that the feature table gives to one gene, as it does a protein on several Olink panels,
#' take one place if their ranks correlate above 0.7. The best of them stays.
#'
#' @section Calibration:
#' Inner folds repeat the selection. Their held-out energies give a temperature \eqn{t} and offsets
#' \eqn{d_g}, for probabilities proportional to \eqn{prior_g \, e^{-(E_g + d_g) / t}}; the fit's
#' energies include the offsets. They minimise the class-balanced log loss, in which \eqn{G} classes
#' weigh as much as \eqn{N = G^2 / \sum_g 1 / n_g} subjects, with two priors. For \eqn{p} markers,
#' \eqn{\sqrt{p} / t} is gamma with shape 7 and mode \eqn{1.4 / (1 + (27 / N)^3)}, so a small study
#' must earn its confidence. Each \eqn{d_g / t} is normal around zero, with standard deviation
#' \eqn{2.3 \min(sd(\log n_g), 1) / \sqrt{N}}, so classes of one size have no offsets.
#'
#' @section Moments:
#' Each marker becomes \eqn{v = 1 / (1 + e^{-\beta z})}. With \eqn{u} and \eqn{l} the means of the
#' positive and negative parts of its distance from the median, \eqn{z} is that distance over
#' \eqn{\sqrt{2 \pi} (7 u + l) / 8} above the median, and over \eqn{\sqrt{2 \pi} (u + 7 l) / 8}
#' below it. (The median of an odd number of samples is the mean of the middle three, so that a fit
#' holds no patient's value.) Training values count only up to six widths beyond the middle 80%,
#' and one or two beyond that count as the next. So an outlier does little harm.
#' Class \eqn{g} has \eqn{n_g} samples, mean \eqn{m_g} and scatter \eqn{W_g}, and \eqn{S} is the
#' mean of the classes' covariances.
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
#' where \eqn{r_g} is the pair's correlation in \eqn{K_g}, plus \eqn{\log((a + b)^2 / (4 a b))} for
#' each marker from the screen of spread, with variances \eqn{a} and \eqn{b} in \eqn{K_g} and
#' \eqn{K_h}. The overlap is the mean over pairs
#' of classes of \eqn{1 / (4 + D + R - \min(3, p / n_g + p / n_h))}; by level, of
#' \eqn{1 / (4 + D)}. The wiring share is the mean of \eqn{R / (D + R)}, with the first \eqn{R}.
#'
#' Where two or more spreads differ, panels are ranked by one over the overlap, less
#' \eqn{4 \log(m) / (G \max_g n_g)} for each marker that is in for its level. That is about what
#' the best of \eqn{m} markers of noise would add among \eqn{G} classes.
#'
#' @return Nothing: this page describes what [regulanet()] does.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(n_rewired = 1), "class", folds = 0)
#' fit$markers
#' head(fit$screen)
#' @name panel_selection
NULL

# Any search's result is kept as `found`.
choose_class_panels <- function(selection, recipe, run) {
  if (identical(recipe$size, "all")) {
    beta <- recipe$model$beta
    if (length(beta) > 1L) {
      values <- selection$values[selection$rows, , drop = FALSE]
      beta <- refit_published_panel(
        values, selection$y, selection$subject, recipe$model, run$threads
      )$beta
    }
    selection$panels <- list(fit_candidates(selection, recipe$model, beta))
    return(selection)
  }
  if (chooses_by_search(recipe)) selection$found <- search_candidates(selection, recipe, run)
  selection$shortlist <- rank_panels(selection, recipe)
  chosen <- seq_len(min(recipe$ensemble, length(selection$shortlist$panels)))
  selection$panels <- lapply(chosen, fit_listed, selection = selection, model = recipe$model)
  selection
}

search_candidates <- function(selection, recipe, run) {
  find_panels(
    selection$values[selection$rows, , drop = FALSE], selection$y, selection$subject, recipe$model,
    selection$size, max(shortlist_length, recipe$ensemble), which(selection$reason == "included"),
    run
  )
}

# `prepared` has all features, for every sample.
gather_candidates <- function(study, rows, recipe, threads, prepared, inner_tests = NULL,
                              pooled = NULL) {
  values <- blur_ranks(prepared, study, rows, recipe)
  pools <- list(pooled)
  if (is.null(pooled) && is.numeric(recipe$candidates)) {
    pools <- pool_markers(values, study, rows, recipe, inner_tests, threads)
  }
  candidates <- choose_candidates(values, study, rows, recipe, pools[[1L]], threads)
  list(
    rows = rows, y = study$y[rows], subject = study$subject[rows], preparation = prepared$steps,
    prepared = values, values = values[, candidates$column, drop = FALSE],
    reason = candidates$reason, partner = colnames(values)[candidates$partner],
    size = if (is.numeric(recipe$size)) unique(pmin(recipe$size, length(candidates$column))),
    moments = candidates$moments, in_pool = candidates$in_pool, n_earned = candidates$n_earned,
    inner_pools = if (length(pools) > 1L) pools[-1L]
  )
}

# The published methods take the search's word: among equal scores the smaller panel, then the
# better-ranked candidates. That overfits, so the adaptive method takes the least overlap among
# the leading candidates, and the search's best if there was one.
rank_panels <- function(selection, recipe) {
  model <- recipe$model
  found <- selection$found
  if (!has_selector(model)) {
    ranking <- order(found$score, found$size)
    return(list(panels = found$panels[ranking], beta = found$beta[ranking]))
  }
  partner <- match(selection$partner, colnames(selection$values))
  spread <- which(selection$reason == "spread")
  partner[spread] <- spread
  included <- which(selection$reason == "included")
  panels <- unique(c(leading_panels(compared_sizes(recipe), included, partner), found$panels))
  overlap <- panel_overlaps(model, selection$moments, panels, partner, selection$in_pool)
  closeness <- -1 / overlap
  # Beside markers whose spread passed a test, the best levels among noise would only add noise.
  # One such marker is too often false to go by.
  if (length(spread) > 1L) {
    n_levels <- vapply(panels, function(panel) sum(selection$reason[panel] == "level"), 0L)
    closeness <- closeness + n_levels * distance_by_luck(selection$y, ncol(selection$prepared))
  }
  is_unearned <- selection$reason == "level" & seq_along(partner) > (selection$n_earned %||% Inf)
  n_unearned <- vapply(panels, function(panel) sum(is_unearned[panel]), 0L)
  ranking <- order(!lengths(panels) %in% selection$size, n_unearned, closeness, lengths(panels))
  list(panels = panels[ranking], beta = rep(model$beta, length(panels)))
}

# About what the best of `n_markers` markers of noise adds to the mean distance between
# classes. It helps only the pairs that hold its class.
distance_by_luck <- function(y, n_markers) {
  2 * log(n_markers) / max(tabulate(y)) * 2 / nlevels(y)
}

# The first candidates of each size: as they come, behind each rewired pair, behind the first
# markers that differ in spread, behind all pairs, and behind all of both.
leading_panels <- function(sizes, included, partner) {
  candidates <- seq_along(partner)
  wired <- which(partner != candidates)
  spread <- which(partner == candidates)
  pairs <- Map(c, wired, partner[wired])
  starts <- c(
    list(integer()), pairs, lapply(seq_along(spread), utils::head, x = spread),
    list(unlist(pairs), c(unlist(pairs), spread))
  )
  starts <- unique(lapply(starts, as.integer))
  queues <- unique(lapply(starts, function(start) unique(c(included, start, candidates))))
  unlist(recursive = FALSE, lapply(queues, function(queue) {
    place <- match(candidates, queue)
    lapply(sizes, function(size) candidates[place <= size])
  }))
}

# Panels are of candidates, whose places in `moments` are `in_pool`. `partner` has for each the
# candidate with which it is rewired, itself if its spread differs, or NA.
panel_overlaps <- function(model, moments, panels, partner, in_pool = seq_along(partner)) {
  n_pooled <- length(moments$variance)
  partners <- rep(n_pooled + 1L, n_pooled)
  partners[in_pool[!is.na(partner)]] <- in_pool[partner[!is.na(partner)]]
  selector_of(model)$overlaps(moments, partners, lapply(panels, function(panel) in_pool[panel]))
}

fit_listed <- function(selection, model, position = NULL) {
  if (is.null(position)) {
    return(fit_candidates(selection, model, selection$panels[[1L]]$beta))
  }
  columns <- selection$shortlist$panels[[position]]
  fit_candidates(selection, model, selection$shortlist$beta[[position]], columns)
}

# Fits some `columns` of a selection's candidates, on its training rows.
fit_candidates <- function(selection, model, beta, columns = seq_along(selection$reason)) {
  values <- selection$values[selection$rows, columns, drop = FALSE]
  partner <- selection$partner[columns]
  paired <- partner %in% colnames(values)
  wired <- paired | colnames(values) %in% partner[paired] | selection$reason[columns] == "spread"
  fit_panel(values, selection$y, model, beta, wired)
}
