# The markers among which one training set's panel is chosen, most promising first: `column`,
# `reason` ("included", "level", "wiring", "spread" or "given") and `partner`, the other column of a
# rewired pair. `values` is complete, and only `rows` of it are read. `pooled` is an element of
# pool_markers(), or NULL where the candidates are given.
#
# For a classifier with a selector, `moments` are those of the wider pool that the candidates were
# picked from, and `in_pool` is each one's place there. Where the evidence is sparse, only the first
# `n_earned` are in for their level by right.
choose_candidates <- function(values, study, rows, recipe, pooled, threads) {
  y <- study$y[rows]
  screened <- is.numeric(recipe$candidates)
  included <- columns_named(values, recipe$include)
  ranked <- if (screened) pooled$level else given_candidates(values, y, rows, recipe$candidates)
  pairs <- if (screened && recipe$rewiring > 0L) {
    rewired_candidates(values, study, rows, recipe$rewiring, threads, pooled$ranks)
  }
  pool <- unique(c(included, ranked, pairs, pooled$spread))
  selector <- selector_of(recipe$model)
  selects <- !is.null(selector) && (screened || is.numeric(recipe$size))
  if (selects) {
    pool <- without_repeats(pool, values, rows, study$genes, length(included))
    pairs <- matrix(pairs[, pairs[1L, ] %in% pool & pairs[2L, ] %in% pool] %||% integer(), 2L)
    pooled$spread <- intersect(pooled$spread, pool)
  }
  check_enough_candidates(length(pool), recipe$model)
  n_wanted <- if (screened) min(recipe$candidates, recipe$most_picked) else length(ranked)
  picked <- seq_len(min(length(included) + n_wanted, length(pool)))
  moments <- evidence <- NULL
  if (selects) {
    moments <- selector$moments(values, rows, pool, y, threads)
    # One marker whose spread differs is too often false to go by.
    has_finding <- length(pairs) > 0L || length(pooled$spread) > 1L
    evidence <- class_evidence(moments, study, rows, recipe, ncol(values), has_finding)
    if (!is.null(study[["cohort"]])) {
      moments <- discount_inconsistent(moments, y, study$cohort[rows])
    }
    picked <- selector$forward(moments, length(included), length(picked), threads)
  }
  ranked <- earned_first(evidence, picked, length(included), max(recipe$size))
  column <- unique(c(pool[ranked$path], pairs, pooled$spread))
  reason <- rep(if (screened) "level" else "given", length(column))
  reason[column %in% pooled$spread] <- "spread"
  reason[column %in% pairs] <- "wiring"
  reason[column %in% included] <- "included"
  list(
    column = column, reason = reason, partner = as.integer(pairs[2:1, ])[match(column, pairs)],
    moments = moments, in_pool = match(column, pool), n_earned = ranked$n_earned
  )
}

class_evidence <- function(moments, study, rows, recipe, n_features, has_finding) {
  if (has_sizes_to_choose(recipe)) {
    n_classes <- nlevels(study$y)
    rows <- unlist(split.default(rows, study$y[rows]), use.names = FALSE)
    weigh_evidence(
      moments$residual, indicators(unclass(study$y)[rows], n_classes), evidence_units(study, rows),
      n_features, has_finding, slopes = matrix(moments$mean, n_classes, byrow = TRUE)
    )
  }
}

# Screens `rows`, and then `rows` without each of the positions in `inner_tests`, from one ranking.
# Each gets the best columns by `level`, and the columns whose `spread` differs significantly. The
# first also gets the `ranks` themselves, if the screen of pairs will need them all.
pool_markers <- function(values, study, rows, recipe, inner_tests, threads) {
  y <- study$y[rows]
  # The paper ranks by its own statistic, which has no correction for ties. It has no inner folds.
  if (!has_selector(recipe$model)) {
    ranked <- screen_by_rank(values, rows, as.integer(y), nlevels(y), threads)
    level <- take_turns(ranked$statistic, recipe$candidates)$column
    return(list(list(level = level, spread = integer())))
  }
  labellings <- vapply(c(list(integer()), inner_tests), function(test) {
    replace(as.integer(y), test, nlevels(y) + 1L)
  }, integer(length(y)))
  best <- .Call(
    ffi_pool_markers, values, rows, labellings, nlevels(y),
    max(pool_size, 4 * recipe$candidates), max_spread_markers, ncol(values) <= recipe$rewiring,
    engine(threads)
  )
  # Replicates are not more evidence.
  independent <- sum(subjects_per_class(y, study$subject[rows])) / length(y)
  level <- matrix(best$level, ncol = ncol(labellings))
  spread <- matrix(best$spread, ncol = ncol(labellings))
  p_value <- stats::pchisq(independent * best$chi_square, nlevels(y) - 1L, lower.tail = FALSE)
  passes <- array(p_value * ncol(values) / seq_len(nrow(spread)) <= screen_fdr, dim(spread))
  lapply(seq_len(ncol(labellings)), function(l) {
    list(
      level = level[, l], spread = spread[seq_len(max(0L, which(passes[, l]))), l],
      ranks = if (l == 1L) best$ranks
    )
  })
}

# The two markers of each significant pair, in a column.
rewired_candidates <- function(values, study, rows, n_covered, threads, ranks = NULL) {
  covered <- seq_len(ncol(values))
  if (length(covered) > n_covered) {
    covered <- widest_columns(values, rows, n_covered, threads)
  }
  pairs <- screen_rewiring(
    values, study$y, rows, covered, max_rewired_pairs, threads, study$subject, screen_fdr, ranks
  )
  found <- which(pairs$q_value <= screen_fdr)
  rbind(pairs$first[found], pairs$second[found])
}

# In the order of the columns.
widest_columns <- function(values, rows, n, threads = 1L) {
  .Call(ffi_most_variable, values, rows, n, engine(threads))
}

# The moments, with each marker's class differences cut to what its worst cohort shows.
discount_inconsistent <- function(moments, y, cohort) {
  means <- t(matrix(moments$mean, ncol = nlevels(y)))
  site <- as.integer(droplevels(cohort))[order(y)]
  pattern <- means[sort(y), , drop = FALSE]
  shares <- consistent_shares(pattern, pattern + moments$residual, site, moments$variance)
  centre <- colMeans(means)
  moments$mean <- centre + shares * (moments$mean - centre)
  moments
}
