# The markers among which one training set's panel is chosen, most promising first: `column`,
# `reason` ("included", "level", "wiring", "spread" or "given") and `partner`, the other column of a
# rewired pair. `values` is complete, and only `rows` of it are read. `pooled` is an element of
# pool_markers(), or NULL where the candidates are given.
#
# For a classifier with a selector, `moments` are those of the wider pool that the candidates were
# picked from, and `in_pool` is each one's place there.
choose_candidates <- function(values, study, rows, recipe, pooled, threads) {
  included <- new_candidates(columns_named(values, recipe$include), "included")
  if (is.numeric(recipe$candidates)) {
    ranked <- new_candidates(pooled$level, "level")
    significant <- join_candidates(
      rewired_candidates(values, study, rows, recipe$rewiring, threads),
      new_candidates(pooled$spread, "spread")
    )
    n_wanted <- min(recipe$candidates, recipe$most_picked)
  } else {
    ranked <- new_candidates(given_candidates(values, study$y, rows, recipe$candidates), "given")
    significant <- new_candidates(integer(), "wiring")
    n_wanted <- length(ranked$column)
  }
  pool <- join_candidates(included, ranked, significant)
  check_enough_candidates(length(pool$column), recipe$model)
  picked <- seq_len(min(length(included$column) + n_wanted, length(pool$column)))
  moments <- NULL
  selector <- selector_of(recipe$model)
  if (!is.null(selector) && (is.numeric(recipe$candidates) || is.numeric(recipe$size))) {
    moments <- selector$moments(values[rows, pool$column, drop = FALSE], study$y[rows])
    if (!is.null(study[["cohort"]])) {
      moments <- discount_inconsistent(moments, study$y[rows], study$cohort[rows])
    }
    picked <- selector$forward(moments, length(included$column), length(picked))
  }
  candidates <- join_candidates(lapply(pool, `[`, picked), significant)
  found <- match(candidates$column, significant$column)
  candidates$partner <- significant$partner[found]
  renamed <- !is.na(found) & candidates$reason == "level"
  candidates$reason[renamed] <- significant$reason[found[renamed]]
  c(candidates, list(moments = moments, in_pool = match(candidates$column, pool$column)))
}

new_candidates <- function(column, reason, partner = NA_integer_) {
  n <- length(column)
  list(column = column, reason = rep_len(reason, n), partner = rep_len(partner, n))
}

join_candidates <- function(...) {
  joined <- Map(c, ...)
  lapply(joined, `[`, !duplicated(joined$column))
}

# Screens `rows`, and then `rows` without each of the positions in `inner_tests`, from one ranking.
# Each gets the best columns by `level`, and the columns whose `spread` differs significantly.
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
    max(pool_size, 4 * recipe$candidates), max_spread_markers, engine(threads)
  )
  # Replicates are not more evidence.
  independent <- sum(subjects_per_class(y, study$subject[rows])) / length(y)
  level <- matrix(best$level, ncol = ncol(labellings))
  spread <- matrix(best$spread, ncol = ncol(labellings))
  p_value <- stats::pchisq(independent * best$chi_square, nlevels(y) - 1L, lower.tail = FALSE)
  passes <- array(p_value * ncol(values) / seq_len(nrow(spread)) <= screen_fdr, dim(spread))
  lapply(seq_len(ncol(labellings)), function(l) {
    list(level = level[, l], spread = spread[seq_len(max(0L, which(passes[, l]))), l])
  })
}

rewired_candidates <- function(values, study, rows, n_covered, threads) {
  if (n_covered == 0L) {
    return(new_candidates(integer(), "wiring"))
  }
  covered <- seq_len(ncol(values))
  if (length(covered) > n_covered) {
    covered <- widest_columns(values, rows, n_covered, threads)
  }
  pairs <- screen_rewiring(
    values, study$y, rows, covered, max_rewired_pairs, threads, study$subject, fdr = screen_fdr
  )
  found <- which(pairs$q_value <= screen_fdr)
  ends <- rbind(pairs$first[found], pairs$second[found])
  new_candidates(c(ends), "wiring", c(ends[2:1, ]))
}

# In the order of the columns.
widest_columns <- function(values, rows, n, threads = 1L) {
  .Call(ffi_most_variable, values, rows, n, engine(threads))
}

given_candidates <- function(values, y, rows, candidates) {
  if (is.character(candidates)) {
    return(columns_named(values, candidates))
  }
  chosen <- candidates(values[rows, , drop = FALSE], y[rows])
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
