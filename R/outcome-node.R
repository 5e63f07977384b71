# A number or a time is one more node in the markers' network. ?panel_outcomes has the model.
#
# `own` has the fields of outcome-table.R that differ between the two, and:
#   node(response, clinical, cohort)   what the `clinical` scores leave of each sample's outcome
#   smoothing                          the weight of the ridge that steadies that node, or 0
#   link(tested, study, selection)     from a panel's score to the outcome: a `slope`, a `centre`,
#                                      and what else predictions need
#   agreement(response, called, fold)  the main measure's `estimate`, and each row's `influence`
#   bounds(estimate, reach, n)         its interval
#   fitted_measure(response, score, clinical)  that measure on the samples that a score was fit to
#   measures(performance)              a matrix of the other measures, with their intervals
#   horizon(performance, horizon)      NULL, or the time at which some of them are taken
#   marker_tests(study, values, threads)  each marker's `effect`, its `error` and their `df`
#   response_columns, as_given(response)  its columns, and the outcome as a user would write it
#   write_ending(link)                 how the written model's sum is read
#   node_note, summary                 words for a plot of the network, and for a methods paragraph
node_outcome <- function(own) {
  shared <- list(
    check_arguments = check_node_arguments, gather = gather_for_node, choose = choose_node_panels,
    fit = fit_node,
    raw_scores = function(panels, values, unknown, model) node_scores(panels, values, unknown),
    calibrate = function(tested, study, selection) {
      list(temperature = 1, link = own$link(tested, study, selection))
    },
    calibrated = function(raw, selection, panels) selection$link$slope * raw,
    finish = add_strata_networks, score_panels = score_node_panels, screen = screen_for_node,
    conclude = conclude_node, write_out = write_out_node,
    has_calls = function(performance) !is.na(performance[[own$measure]]),
    call = function(networks, scores, withheld) networks$link$centre + unname(scores[, 1L]),
    explain = explain_node, explained = "estimate", coefficients = node_coefficients,
    edges = node_edges,
    graph = node_graph, nodes = node_names, n_networks = function(networks) 1L,
    effects = node_effects, marker_effects = node_marker_effects,
    forced = "forced", estimate = node_estimate, performance = node_performance,
    brief = function(study, tested) node_estimate(study, tested, tested$called, TRUE)[1L],
    without_calls = node_without_calls,
    truth = function(cohort) as.data.frame(cohort$response),
    withheld_as = "an average patient's", format = two_decimals,
    describe_model = function(networks) "a network with the outcome as a node",
    heading = function(networks) "A network with the outcome as a node",
    print = print_node_performance, tidy = function(performance) performance$measures[-2L],
    glance = glance_node, methods = node_methods
  )
  c(own, shared)
}

check_node_arguments <- function(given) {
  usual <- list(method = "shrunk", beta = NULL, prior = NULL, positive = NULL)
  refused <- names(usual)[!mapply(identical, given[names(usual)], usual)]
  if (!is.null(given$rewiring) && !isFALSE(given$rewiring)) refused <- c(refused, "rewiring")
  if (length(refused) > 0L) {
    abort(c(
      "{.arg {refused}} {?is/are} for classes, and {.arg y} holds none.",
      i = "A number or a time has one network, not one for each class to choose between."
    ))
  }
}

gather_for_node <- function(study, rows, recipe, threads, prepared, inner_tests = NULL,
                            pooled = NULL) {
  values <- blur_ranks(prepared, study, rows, recipe)
  clinical <- clinical_part(study, prepared$steps, rows)
  node <- standard_node(study, rows, clinical)
  pools <- if (!is.null(pooled)) {
    list(pooled)
  } else if (is.numeric(recipe$candidates)) {
    pool_for_node(values, study, rows, node, recipe$candidates, inner_tests, threads)
  } else {
    given <- outcome_of(study)$as_given(study$response[rows, , drop = FALSE])
    list(given_candidates(values, given, rows, recipe$candidates))
  }
  included <- columns_named(values, recipe$include)
  pool <- unique(c(included, pools[[1L]]))
  is_screened <- is.numeric(recipe$candidates)
  if (is_screened || is.numeric(recipe$size)) {
    pool <- without_repeats(pool, values, rows, study$genes, length(included))
  }
  n_features <- if (is_screened) ncol(values) else length(pool)
  moments <- node_moments(values, study, rows, pool, node, n_features, threads)
  n_wanted <- if (is_screened) min(recipe$candidates, recipe$most_picked) else length(pool)
  ranked <- earned_first(
    if (has_sizes_to_choose(recipe)) moments$evidence,
    forward_to_node(moments, length(included), length(included) + n_wanted), length(included),
    max(recipe$size)
  )
  taken <- ranked$path
  among <- gram(moments$standard[, taken, drop = FALSE], of_rows = FALSE, threads) / length(rows)
  reason <- rep(if (is_screened) "level" else "given", length(taken))
  list(
    rows = rows, y = study$y[rows], subject = study$subject[rows], preparation = prepared$steps,
    prepared = values, values = values[, pool[taken], drop = FALSE],
    reason = replace(reason, seq_along(included), "included"),
    partner = rep(NA_character_, length(taken)), moments = take_moments(moments, taken, among),
    size = if (is.numeric(recipe$size)) unique(pmin(recipe$size, length(taken))),
    response = study$response[rows, , drop = FALSE], clinical = clinical,
    n_earned = ranked$n_earned,
    inner_pools = if (length(pools) > 1L) pools[-1L]
  )
}

# What the clinical columns add to the score of each of `rows`.
clinical_part <- function(study, steps, rows) {
  c(held_out_clinical(study, list(preparation = steps), rows) %||% double(length(rows)))
}

# With mean 0 and mean square 1. An outlier counts only up to its fence.
standard_node <- function(study, rows, clinical) {
  response <- study$response[rows, , drop = FALSE]
  node <- c(
    within_fences(cbind(outcome_of(study)$node(response, clinical, study[["cohort"]][rows])))
  )
  node <- node - mean(node)
  node / max(sqrt(mean(node^2)), .Machine$double.xmin)
}

# The best columns by rank correlation: of `rows`, and then of `rows` without each of the positions
# in `inner_tests`, from one ranking.
pool_for_node <- function(values, study, rows, node, n_candidates, inner_tests, threads) {
  inner_nodes <- vapply(inner_tests, FUN.VALUE = node, function(test) {
    replace(0 * node, -test, standard_node(study, rows[-test], double(length(rows) - length(test))))
  })
  best <- .Call(
    ffi_pool_for_nodes, values, rows, cbind(node, inner_nodes), max(pool_size, n_candidates),
    engine(threads)
  )
  lapply(seq_len(ncol(best)), function(k) best[, k])
}

# The `scaling`, `mean` and `sd` of the columns `pool`; their `standard` activations; their
# correlation `with_node`; the `target`, which is that smoothed; the `ridge`; and the `evidence`.
node_moments <- function(values, study, rows, pool, node, n_features, threads) {
  moments <- .Call(ffi_standardise_markers, values, rows, pool, engine(threads))
  n_subjects <- count_subjects(study$subject, rows)
  with_node <- c(project_columns(moments$standard, cbind(node))$products) / length(rows)
  target <- with_node
  if (!is.null(study[["cohort"]])) {
    site <- as.integer(droplevels(study$cohort[rows]))
    unexplained <- pmax(1 - with_node^2, 1e-8)
    target <- target *
      consistent_shares(outer(node, with_node), moments$standard, site, unexplained)
  }
  evidence <- weigh_evidence(moments$standard, cbind(node), evidence_units(study, rows), n_features)
  # Markers that look like noise have no strength to lend.
  smoothing <- outcome_of(study)$smoothing * length(pool) / n_subjects * !evidence$is_sparse
  if (smoothing > 0) {
    among <- gram(moments$standard, of_rows = FALSE, threads) / length(rows)
    target <- target - smoothing * ridge_solve(among, smoothing, target, threads)
  }
  c(moments, list(
    with_node = with_node, target = target, evidence = evidence,
    ridge = min(full_ridge_subjects / n_subjects, 1)
  ))
}

count_subjects <- function(subject, rows) {
  length(unique(subject[rows] %||% rows))
}

ridge_solve <- function(square, ridge, right, threads = 1L) {
  .Call(ffi_ridge_solve, square, ridge, right, engine(threads))
}

forward_to_node <- function(moments, n_included, n) {
  .Call(
    ffi_forward_to_node, moments$standard, moments$target, moments$ridge, n_included, n, engine()
  )
}

# The moments of some `columns`, with their correlations `among` each other.
take_moments <- function(moments, columns, among = moments$among[columns, columns, drop = FALSE]) {
  list(
    mean = moments$mean[columns], sd = moments$sd[columns], with_node = moments$with_node[columns],
    target = moments$target[columns], scaling = moments$scaling[, columns, drop = FALSE],
    among = among, ridge = moments$ridge
  )
}

# The shortlist has the first candidates of each size, the fit's own first. An ensemble needs more.
choose_node_panels <- function(selection, recipe, run) {
  if (!is.numeric(recipe$size)) {
    return(c(selection, list(panels = list(fit_node(selection)))))
  }
  sizes <- rev(unique(pmin(compared_sizes(recipe), length(selection$reason))))
  own <- c(selection$size[selection$size >= (selection$n_earned %||% Inf)], max(sizes))[[1L]]
  sizes <- union(own, sizes)
  panels <- lapply(sizes, seq_len)
  if (recipe$ensemble > 1L) {
    found <- grow_node_panels(selection, max(sizes), recipe$ensemble)
    panels <- unlist(found[sizes], recursive = FALSE)
  }
  selection$shortlist <- list(panels = panels)
  chosen <- utils::head(which(lengths(panels) == sizes[[1L]]), recipe$ensemble)
  c(selection, list(panels = lapply(chosen, fit_node, selection = selection, model = NULL)))
}

# For each size up to `largest`, the best panels: the best `width` of one size each get one more
# marker, in every way.
grow_node_panels <- function(selection, largest, width) {
  moments <- selection$moments
  square <- moments$among + diag(moments$ridge, length(moments$target))
  n_included <- sum(selection$reason == "included")
  found <- lapply(seq_len(n_included), function(size) list(seq_len(size)))
  panels <- list(seq_len(n_included))
  for (size in setdiff(seq_len(largest), seq_len(n_included))) {
    explained <- vapply(panels, explained_with_one_more, moments$target, square, moments$target)
    explained <- matrix(explained, ncol = length(panels))
    best <- utils::head(order(-explained, na.last = NA), width * size)
    grown <- Map(c, panels[col(explained)[best]], row(explained)[best])
    found[[size]] <- panels <- utils::head(unique(lapply(grown, sort)), width)
  }
  found
}

# NA for the markers that the `panel` holds already.
explained_with_one_more <- function(panel, square, target) {
  if (length(panel) == 0L) {
    return(target^2 / diag(square))
  }
  root <- chol(square[panel, panel, drop = FALSE])
  factors <- backsolve(root, square[panel, , drop = FALSE], transpose = TRUE)
  pull <- backsolve(root, target[panel], transpose = TRUE)
  gain <- c(target - crossprod(factors, pull))^2 / (diag(square) - colSums(factors^2))
  replace(sum(pull^2) + gain, panel, NA)
}

# A panel's `node` has its markers' `scaling`, `mean` and `sd`; their `covariance`, with the ridge;
# the `weights` of a score that has unit variance in training; and that score's `correlation` there.
fit_node <- function(selection, model = NULL, position = NULL) {
  columns <- seq_along(selection$reason)
  if (!is.null(position)) columns <- selection$shortlist$panels[[position]]
  moments <- take_moments(selection$moments, columns)
  weights <- ridge_solve(moments$among, moments$ridge, moments$target)
  spread <- sqrt(max(sum(weights * (moments$among %*% weights)), 0))
  weights <- if (spread > 1e-12) weights / spread else 0 * weights
  node <- c(moments[c("scaling", "mean", "sd")], list(
    covariance = moments$among + diag(moments$ridge, length(columns)), weights = weights,
    correlation = sum(weights * moments$with_node)
  ))
  list(markers = colnames(selection$values)[columns], beta = 1, node = node)
}

# New samples are checked, and sites aligned, against a network for each stratum.
add_strata_networks <- function(selection, model) {
  lapply(selection$panels, function(panel) {
    values <- selection$values[selection$rows, panel$markers, drop = FALSE]
    c(fit_panel(values, selection$y, model, panel$beta), panel["node"])
  })
}

# As the search's table of panels. The figure is the main measure on the training samples.
score_node_panels <- function(selection, recipe, run) {
  found <- grow_node_panels(selection, max(selection$size), shortlist_length)
  selection$shortlist <- list(panels = unlist(found[selection$size], recursive = FALSE))
  values <- selection$values[selection$rows, , drop = FALSE]
  kind <- outcome_of(recipe)
  panels <- lapply(
    seq_along(selection$shortlist$panels), fit_node, selection = selection, model = NULL
  )
  figure <- vapply(panels, FUN.VALUE = 0, function(panel) {
    kind$fitted_measure(selection$response, c(node_scores(list(panel), values)), selection$clinical)
  })
  markers <- lapply(panels, `[[`, "markers")
  list2DF(list(markers = markers, size = lengths(markers), score = 1 - figure, figure = figure))
}

# The slope at which a score is best used, given its `estimate` on held-out samples and that
# estimate's `precision`. A weak gamma prior keeps it above zero, so that noise flattens the
# predictions but never reverses them.
positive_slope <- function(estimate, precision) {
  if (!isTRUE(precision > 1e-8)) {
    return(usual_node_slope)
  }
  half <- (estimate - 1 / (usual_node_slope * precision)) / 2
  half + sqrt(half^2 + 1 / precision)
}
