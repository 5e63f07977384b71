#' Plot a comparison of gene networks
#'
#' @section Types:
#' * `"changes"`: the pairs that changed, with the kind of change as the colour and line type, and
#'   the change of correlation as the width. With more than two conditions there is a panel for each
#'   two between which pairs changed, six at most.
#' * `"network"`: the conditions side by side on one layout, with the correlation as the width.
#'   Pairs that changed are drawn in every condition, and have a yellow band in the two that differ
#'   most. Any other pair is drawn where it is significant, so its absence elsewhere is no change.
#' * `"edge_counts"`: each condition's number of pairs against the false discovery rate, or against
#'   `theta` for `"bridged_rbm"`. `thresholds` gives the values at which to count.
#'
#' The first two take `fdr` or `theta` to cut anew, and `top`, `gene` and `genes` as in
#' [plot.gene_network]. `"bridged_rbm"` has no test, so nothing is marked, and the caption says so.
#'
#' @param x,object The result of [compare_networks()].
#' @inheritParams regulanet-plots
#' @inherit regulanet-plots return
#' @inherit plot.panel_performance seealso
#' @examples
#' set.seed(1)
#' tissue <- rep(c("normal", "tumour"), each = 40)
#' x <- matrix(rnorm(80 * 8), 80, dimnames = list(NULL, LETTERS[1:8]))
#' x[, "B"] <- x[, "B"] + ifelse(tissue == "normal", 2, -2) * x[, "A"]
#' x[, "F"] <- x[, "F"] + ifelse(tissue == "normal", 0, 3) * x[, "C"]
#' changes <- compare_networks(x, tissue)
#' plot(changes)
#' plot(changes, "network")
#'
#' published <- compare_networks(x, tissue, method = "bridged_rbm")
#' plot(published, "network", theta = 0.016)
#' plot(published, "edge_counts")
#' @export
plot.network_comparison <- plot_result

#' @rdname plot.network_comparison
#' @export
autoplot.network_comparison <- autoplot_result

most_contrasts <- 6L

changed_pairs <- function(x, view) {
  in_view(x$changes[x$changes$change != "unchanged", ], view)
}

# Pairs by conditions.
condition_weights <- function(x, pairs) {
  matrix(unlist(pairs[paste0("weight_", x$conditions)]), nrow(pairs), length(x$conditions))
}

change_figure <- function(x, ..., fdr = NULL, theta = NULL, top = NULL, gene = NULL, genes = NULL) {
  check_dots_empty(...)
  x <- cut_comparison(x, fdr, theta)
  view <- gene_view(x$genes, gene, genes, top, share = if (length(x$conditions) > 2L) 2 / 3 else 1)
  changed <- changed_pairs(x, view)
  from <- match(changed$from_condition, x$conditions)
  to <- match(changed$to_condition, x$conditions)
  contrast <- (from - 1L) * length(x$conditions) + to
  contrasts <- sort(utils::head(unique(contrast), most_contrasts))
  # The published table is sorted by kind, so its top alone would hold only gains.
  turn <- if (is_tested(x)) seq_along(to) else stats::ave(seq_along(to), changed$change, FUN = rank)
  rows <- utils::head(intersect(order(turn), which(contrast %in% contrasts)), view$top)
  contrasts <- intersect(contrasts, contrast[rows])
  weights <- condition_weights(x, changed)
  edges <- figure_edges(
    match(contrast[rows], contrasts), changed$regulator[rows], changed$target[rows],
    weights[cbind(rows, to[rows])] - weights[cbind(rows, from[rows])], changed$directed[rows],
    kind = changed$change[rows]
  )
  first <- match(contrasts, contrast)
  panels <- sprintf("From %s to %s", x$conditions[from[first]], x$conditions[to[first]])
  if (length(panels) > 1L && is.null(genes)) {
    view$ring <- if (!is.null(view$ring)) intersect(view$ring, c(edges$regulator, edges$target))
  }
  caption <- sentences(
    describe_drawn(length(rows), nrow(changed), describe_change(x)),
    if ("reversed" %in% edges$kind) "A reversed edge is drawn as it was at first.",
    describe_evidence(x, nrow(changed))
  )
  if (length(rows) == 0L) panels <- paste(x$conditions, collapse = " and ")
  view_figure(view, panels, edges, caption,
    measure = if (is_tested(x)) "change of correlation",
    empty = paste("No pair", describe_change(x))
  )
}

describe_change <- function(x) {
  paste("changed at", if (is_tested(x)) sprintf("FDR %g", x$fdr) else paste("theta =", x$theta))
}

describe_evidence <- function(x, n_changed) {
  if (!is_tested(x)) {
    return("This published comparison has no test: two runs on the same samples also differ.")
  }
  if (n_changed > 0L) {
    return(describe_arrows(x$networks[[1L]]))
  }
  sprintf("This does not prove the wiring equal. Over all pairs, p = %.2g.", x$p_value)
}

condition_figure <- function(x, ..., fdr = NULL, theta = NULL, top = NULL, gene = NULL,
                             genes = NULL) {
  check_dots_empty(...)
  x <- cut_comparison(x, fdr, theta)
  view <- gene_view(x$genes, gene, genes, top, share = 2 / 3)
  tested <- is_tested(x)
  keyed <- function(pairs) {
    ends <- lapply(pairs[c("regulator", "target")], match, x$genes)
    cbind(pairs, key = pair_key(ends$regulator, ends$target, length(x$genes)))
  }
  arrows <- lapply(unname(x$networks), function(net) {
    keyed(in_view(network_arrows(net, fdr = if (tested) x$fdr, theta = x$theta), view))
  })
  changed <- keyed(utils::head(changed_pairs(x, view), if (tested) Inf else 0L))
  keys <- lapply(arrows, `[[`, "key")
  keys <- unique(c(changed$key, unlist(keys)[order(sequence(lengths(keys)))]))
  drawn <- utils::head(keys, view$top)
  edges <- lapply(seq_along(arrows), function(condition) {
    own <- arrows[[condition]]
    own <- own[own$key %in% setdiff(drawn, changed$key), ]
    condition_edges(x, condition, own, changed[changed$key %in% drawn, ])
  })
  cut <- describe_cut(x$networks[[1L]], x$fdr, x$theta)
  caption <- sentences(
    describe_drawn(length(drawn), length(keys), sentences(
      if (nrow(changed) > 0L) "changed or", cut, "in some condition"
    )),
    if (tested) describe_marks(x, nrow(changed)), describe_evidence(x, length(drawn))
  )
  panels <- sprintf("%s (n = %d)", x$conditions, x$n_samples)
  view_figure(view, panels, do.call(rbind, edges), caption,
    measure = "correlation", mark = describe_change(x), empty = "No edges to draw"
  )
}

condition_edges <- function(x, condition, own, changed) {
  name <- x$conditions[[condition]]
  rbind(
    figure_edges(
      condition, changed$regulator, changed$target, condition_weights(x, changed)[, condition],
      changed$directed,
      marked = changed$from_condition == name | changed$to_condition == name
    ),
    figure_edges(condition, own$regulator, own$target, own$correlation, x$networks[[1L]]$directed)
  )
}

describe_marks <- function(x, n_changed) {
  if (n_changed > 0L) {
    return("Only the marked pairs are known to differ.")
  }
  sprintf("No pair %s, so the pictures may differ by chance.", describe_change(x))
}
