# The markers among which one training set's search looks, most promising first: `column`, `reason`
# ("included", "level", "wiring" or "given") and `partner`, the other column of a rewired pair.
# `values` is complete, and only `rows` of it are read. `pool` holds the candidates
# and the markers that they were picked from.
choose_candidates <- function(values, study, rows, recipe, threads) {
  included <- new_candidates(columns_named(values, recipe$include), "included")
  if (is.numeric(recipe$candidates)) {
    # The adaptive method picks, from a wider pool, markers that add to each other.
    n_pooled <- if (recipe$model$adaptive) max(pool_size, 4 * recipe$candidates) else recipe$candidates
    ranked <- best_by_level(values, study$y, rows, n_pooled, threads)
    rewired <- rewired_candidates(values, study, rows, recipe$rewiring, threads)
    n_wanted <- recipe$candidates
  } else {
    ranked <- new_candidates(given_candidates(values, study$y, rows, recipe$candidates), "given")
    rewired <- new_candidates(integer(), "wiring")
    n_wanted <- length(ranked$column)
  }
  pool <- join_candidates(included, ranked, rewired)
  picked <- seq_len(min(length(included$column) + n_wanted, length(pool$column)))
  if (recipe$model$adaptive && (is.numeric(recipe$candidates) || is.numeric(recipe$size))) {
    picked <- .Call(
      ffi_select_forward, values[rows, pool$column, drop = FALSE], study$y[rows], recipe$model$beta,
      length(included$column), length(picked), engine()
    )
  }
  candidates <- join_candidates(lapply(pool, `[`, picked), rewired)
  candidates$partner <- rewired$partner[match(candidates$column, rewired$column)]
  candidates$reason[!is.na(candidates$partner) & candidates$reason == "level"] <- "wiring"
  candidates$pool <- union(candidates$column, pool$column)
  candidates
}

new_candidates <- function(column, reason, partner = NA_integer_) {
  n <- length(column)
  list(column = column, reason = rep_len(reason, n), partner = rep_len(partner, n))
}

join_candidates <- function(...) {
  joined <- Map(c, ...)
  lapply(joined, `[`, !duplicated(joined$column))
}

# A fold may have dropped a marker that its samples mostly lack.
columns_named <- function(values, markers) {
  if (length(markers) == 0L) {
    return(integer())
  }
  columns <- match(markers, colnames(values))
  columns[!is.na(columns)]
}

best_by_level <- function(values, y, rows, n, threads) {
  ranked <- screen_by_rank(values, rows, as.integer(y)[rows], nlevels(y), threads)
  new_candidates(take_turns(ranked$statistic, n)$column, "level")
}

rewired_candidates <- function(values, study, rows, n_covered, threads) {
  covered <- seq_len(if (n_covered > 0L) ncol(values) else 0L)
  if (length(covered) > n_covered) {
    covered <- widest_columns(values, rows, n_covered, threads)
  }
  pairs <- screen_rewiring(
    values, study$y, rows, covered, max_rewired_pairs, threads, study$subject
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
