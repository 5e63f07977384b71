#' Plot a comparison of gene networks
#'
#' @section Types:
#' * `"changes"`: the pairs that changed, with the kind of change as the colour and line type, and
#'   the change of correlation as the width. With more than two conditions there is a panel for each
#'   two between which pairs changed, six at most, and a pair is in every panel where it changed.
#' * `"network"`: the conditions side by side on one layout, with the correlation as the width.
#'   Pairs that changed are drawn in every condition, and have a yellow band in those that differ.
#'   Any other pair is drawn where it is significant, so its absence elsewhere is no change.
#' * `"edge_counts"`: each condition's number of pairs against the false discovery rate, or against
#'   `theta` for `"bridged_rbm"`. `thresholds` gives the values at which to count.
#' * `"genes"`: the `top = 20` most rewired genes, by the test of `as.data.frame(x, by = "gene")`,
#'   with their q-values. `fdr` sets which are coloured.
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
#' plot(changes, "genes")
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

# The `pairs` that are in the view, each with a `key` that is the same in both directions.
keyed_pairs <- function(x, pairs, view) {
  pairs <- in_view(pairs, view)
  ends <- lapply(pairs[c("regulator", "target")], match, x$genes)
  cbind(pairs, key = pair_key(ends$regulator, ends$target, length(x$genes)))
}

# Each pair's weight in `condition`: one name for all, or one for each.
weights_in <- function(x, pairs, condition) {
  weights <- matrix(unlist(pairs[paste0("weight_", x$conditions)]), nrow(pairs))
  weights[cbind(seq_len(nrow(pairs)), rep_len(match(condition, x$conditions), nrow(pairs)))]
}

change_figure <- function(x, ..., fdr = NULL, theta = NULL, top = NULL, gene = NULL, genes = NULL) {
  x <- cut_comparison(x, fdr, theta)
  view <- gene_view(x, gene, genes, top, share = if (length(x$conditions) > 2L) 2 / 3 else 1)
  changed <- keyed_pairs(x, changes_by_contrast(x), view)
  from <- match(changed$from_condition, x$conditions)
  to <- match(changed$to_condition, x$conditions)
  contrast <- (from - 1L) * length(x$conditions) + to
  contrasts <- sort(utils::head(unique(contrast), most_contrasts))
  # The published table is sorted by kind, so its top alone would hold only gains.
  turn <- if (is_tested(x)) seq_along(to) else stats::ave(seq_along(to), changed$change, FUN = rank)
  rows <- intersect(order(turn), which(contrast %in% contrasts))
  drawn <- utils::head(unique(changed$key[rows]), view$top)
  rows <- rows[changed$key[rows] %in% drawn]
  contrasts <- intersect(contrasts, contrast[rows])
  change <- weights_in(x, changed, x$conditions[to]) - weights_in(x, changed, x$conditions[from])
  edges <- figure_edges(
    match(contrast[rows], contrasts), changed$regulator[rows], changed$target[rows],
    change[rows], changed$directed[rows], kind = changed$change[rows]
  )
  first <- match(contrasts, contrast)
  panels <- sprintf("From %s to %s", x$conditions[from[first]], x$conditions[to[first]])
  if (length(panels) > 1L && is.null(genes)) {
    view$ring <- if (!is.null(view$ring)) intersect(view$ring, c(edges$regulator, edges$target))
  }
  n_changed <- length(unique(changed$key))
  if (is.null(c(gene, genes))) n_changed <- count_changed_pairs(x)
  caption <- sentences(
    describe_drawn(length(drawn), n_changed, describe_change(x)),
    if (length(unique(contrast)) > most_contrasts) {
      sprintf("%d of %d contrasts are shown.", length(contrasts), length(unique(contrast)))
    },
    if ("reversed" %in% edges$kind) "A reversed edge is drawn as it was at first.",
    describe_evidence(x, nrow(changed)), describe_missing(x)
  )
  if (length(rows) == 0L) panels <- paste(x$conditions, collapse = " and ")
  view_figure(x, view, panels, edges, caption,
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
  n_rewired <- if (has_gene_tests(x)) sum(x$gene_tests$q_value <= x$fdr, na.rm = TRUE)
  found <- "Pooling each gene's pairs does find %s: see the plot of genes."
  describe_any(found, n_rewired, "rewired gene") %||%
    sprintf("This does not prove the wiring equal. Over all pairs, p = %.2g.", x$p_value)
}

condition_figure <- function(x, ..., fdr = NULL, theta = NULL, top = NULL, gene = NULL,
                             genes = NULL) {
  x <- cut_comparison(x, fdr, theta)
  view <- gene_view(x, gene, genes, top, share = 2 / 3)
  tested <- is_tested(x)
  arrows <- lapply(unname(x$networks), function(net) {
    keyed_pairs(x, network_arrows(net, if (tested) x$fdr, theta = x$theta), view)
  })
  changed <- utils::head(keyed_pairs(x, changes_by_contrast(x), view), if (tested) Inf else 0L)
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
    if (tested) describe_marks(x, nrow(changed)), describe_evidence(x, length(drawn)),
    describe_missing(x)
  )
  panels <- sprintf("%s (n = %d)", x$conditions, x$n_samples)
  view_figure(x, view, panels, do.call(rbind, edges), caption,
    measure = "correlation", empty = "No edges to draw"
  )
}

condition_edges <- function(x, condition, own, changed) {
  name <- x$conditions[[condition]]
  differing <- changed$key[changed$from_condition == name | changed$to_condition == name]
  changed <- changed[!duplicated(changed$key), ]
  rbind(
    figure_edges(
      condition, changed$regulator, changed$target, weights_in(x, changed, name),
      changed$directed,
      marked = changed$key %in% differing
    ),
    figure_edges(condition, own$regulator, own$target, own$correlation, x$networks[[1L]]$directed)
  )
}

describe_marks <- function(x, n_changed) {
  if (n_changed > 0L) {
    return(sprintf("Only the pairs on yellow are known to differ: they %s.", describe_change(x)))
  }
  sprintf("No single pair %s, so any edge may differ by chance.", describe_change(x))
}

rewired_gene_plot <- function(x, ..., fdr = NULL, top = 20) {
  top <- check_count(top, min = 1, max = most_named)
  x <- cut_comparison(x, fdr)
  genes <- as.data.frame(x, by = "gene")
  genes <- genes[!is.na(genes$statistic), ]
  data <- utils::head(genes, top)
  data <- data[order(-data$statistic), ]
  data$name <- shown_names(x, data$gene)
  groups <- c(sprintf("Rewired at FDR %g", x$fdr), "Not shown to be rewired")
  data$group <- in_order(groups[1L + (data$q_value > x$fdr)], groups)
  data$label <- sprintf("q = %.2g", data$q_value)
  row_plot(data, x = "statistic", y = "name", colour = "group", shape = "group") +
    ggplot2::geom_linerange(mapping(xmax = "statistic"), xmin = 0, show.legend = FALSE) +
    ggplot2::geom_point(size = 2.4) +
    ggplot2::geom_text(
      mapping(label = "label"),
      hjust = -0.2, size = min(2.8, 90 / nrow(data)), colour = ink[["note"]]
    ) +
    group_scales(groups, colours = c(palette_colours[["vermilion"]], ink[["guide"]])) +
    ggplot2::scale_x_continuous(expand = c(0, 0, 0.2, 0)) +
    ggplot2::expand_limits(x = 0) +
    ggplot2::labs(x = "Rewiring score (z, against shuffles)", caption = sprintf(
      "%s of %s rewired at FDR %g. A gene's test pools the evidence of all its pairs.",
      format_count(sum(genes$q_value <= x$fdr)), count_of(nrow(genes), "gene"), x$fdr
    ))
}
