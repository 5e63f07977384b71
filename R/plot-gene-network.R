#' Plot a gene network
#'
#' @section Types:
#' * `"network"`: the leading regulators of [regulons()], as diamonds, with their best targets. The
#'   sign of an edge is the colour and line type, and the genes' correlation the width. A network of
#'   up to 24 genes is drawn whole, in a ring. It takes
#'     * `regulators`, their names or how many of those with most targets; and `targets`, the
#'       most to draw for each (8 by default).
#'     * `fdr` or `theta`, to cut the edges as in [as.igraph()][gene_network].
#'     * `top`, to draw the best edges of the whole network instead, up to 300. Given without `fdr`,
#'       it draws them whether significant or not.
#'     * `genes`, features' names or their genes'. Up to 5 are drawn with their regulators and
#'       targets: the best 30 edges, unless `top` says otherwise, shared out between the genes and
#'       the two directions. A gene with no direct edge gets its 5 best ranked ones, in grey. From 6
#'       to 60 are drawn in a ring, with only the edges among them, 60 by default.
#'     * `gene`, one name: as `genes`, with 20 edges.
#' * `"edge_counts"`: the number of pairs against the false discovery rate, or against `theta` for
#'   `"bridged_rbm"`. `thresholds` gives the values at which to count.
#' * `"hubs"`: the `top = 20` genes with the most targets, by sign, at `fdr` or `theta`.
#'
#' A significant edge is an association, which need not be direct regulation.
#'
#' @param x,object The result of [infer_network()].
#' @inheritParams regulanet-plots
#' @inherit regulanet-plots return
#' @inherit plot.panel_performance seealso
#' @examples
#' set.seed(1)
#' net <- infer_network(simulate_network(n_samples = 100, n_genes = 50))
#' plot(net)
#' plot(net, regulators = 3, targets = 12)
#' plot(net, genes = regulons(net)$regulator[[1]])
#' plot(net, genes = net$genes[1:10])
#' plot(net, "edge_counts")
#' plot(net, "hubs")
#' @export
plot.gene_network <- plot_result

#' @rdname plot.gene_network
#' @export
autoplot.gene_network <- autoplot_result

most_ring_genes <- 24L
association_caution <- "An association need not be direct regulation"

# The default figure takes regulators until it has about this many edges.
leading_edges <- 48L
most_leading_regulators <- 12L

gene_figure <- function(x, ..., fdr = NULL, theta = NULL, top = NULL, gene = NULL, genes = NULL,
                        regulators = NULL, targets = NULL) {
  view <- gene_view(x, gene, genes, top, most_focused = most_focused_genes)
  by_regulator <- !is.null(c(regulators, targets))
  if (by_regulator && !is.null(c(top, gene, genes))) {
    abort("{.arg regulators} and {.arg targets} do not go with {.arg top}, {.arg gene} or
           {.arg genes}.")
  }
  # Beside `genes` to centre on, `top` only says how many of their edges to draw.
  is_centred <- all(!is.null(genes), !is.null(view$focus))
  if (all(is_tested(x), !is.null(top), !is_centred)) fdr <- fdr %||% 1
  arrows <- in_view(network_arrows(x, fdr = fdr, theta = theta), view)
  cut <- describe_cut(x, fdr, theta)
  if (!is.null(view$focus)) {
    return(focus_figure(x, view, arrows, cut, fdr))
  }
  if (by_regulator || is.null(c(top, view$focus, view$ring))) {
    view <- list()
    targets <- check_count(targets %||% 8L, min = 1, max = most_named, name = "targets")
    drawn <- leading_arrows(x, arrows, regulators, targets)
    summary <- describe_leading(drawn, nrow(arrows), cut, x$directed)
  } else {
    drawn <- utils::head(arrows, view$top)
    summary <- describe_drawn(nrow(drawn), nrow(arrows), cut)
  }
  arrow_figure(x, view, drawn, sentences(summary, describe_cautions(x, drawn, fdr)), cut)
}

arrow_figure <- function(net, view, drawn, caption, cut, faint = FALSE) {
  weight <- sign(drawn$weight) * abs(drawn$correlation)
  edges <- figure_edges(1L, drawn$regulator, drawn$target, weight, net$directed, faint = faint)
  view_figure(net, view, "", edges, caption,
    regulators = if (net$directed) edges$regulator,
    measure = "correlation", empty = paste("No pair is", cut)
  )
}

describe_cautions <- function(net, drawn, fdr) {
  if (nrow(drawn) == 0L && is_tested(net)) {
    return(sentences("With fdr = 1, the best pairs are drawn regardless.", describe_missing(net)))
  }
  sentences(
    if (isTRUE(fdr == 1)) {
      sprintf("Of those drawn, %d are associated at FDR 0.05.", sum(drawn$q_value <= 0.05))
    },
    if (!is_direct_cut(net, fdr)) describe_kept(list(net)),
    describe_arrows(net, is_direct_cut(net, fdr)), describe_missing(net)
  )
}

# The best `targets` of each of the `regulators` (names, or how many of those with most targets).
leading_arrows <- function(net, arrows, regulators, targets) {
  source <- c(arrows$regulator, if (!net$directed) arrows$target)
  row <- rep_len(seq_len(nrow(arrows)), length(source))
  rows <- lapply(split(row, in_order(source)), sort)
  rows <- rows[order(-lengths(rows))]
  if (is.character(regulators)) {
    rows <- rows[names(rows) %in% find_genes(regulators, net, "regulators")]
  } else {
    n_fitting <- sum(cumsum(pmin(lengths(rows), targets)) <= leading_edges)
    n <- regulators %||% min(max(n_fitting, 1L), most_leading_regulators)
    rows <- utils::head(rows, check_count(n, min = 1, max = most_named, name = "regulators"))
  }
  own <- sort(unique(as.integer(unlist(lapply(rows, utils::head, targets)))))
  if (length(own) > most_drawn_edges) {
    abort(c(
      "That makes {length(own)} edges, and {most_drawn_edges} can be drawn.",
      i = "Lower {.arg regulators} or {.arg targets}."
    ))
  }
  structure(frame_rows(arrows, own), n_leading = length(rows))
}

describe_leading <- function(drawn, n, cut, directed) {
  if (nrow(drawn) == n) {
    return(describe_drawn(n, n, cut))
  }
  sprintf(
    "The best %s of %s: %d of the %s that are %s.", if (directed) "targets" else "partners",
    count_of(attr(drawn, "n_leading"), if (directed) "leading regulator" else "hub"), nrow(drawn),
    count_of(n, "pair"), cut
  )
}

# Which genes and edges a figure shows: the `ring` of genes (or NULL), the `focus`, and how many.
# A figure of several panels has room for only a `share` of the usual edges.
gene_view <- function(x, gene, genes, top, share = 1, most_focused = 1L) {
  if (!is.null(gene) && !is.null(genes)) abort("Give {.arg gene} or {.arg genes}, not both.")
  if (!is.null(gene)) {
    if (length(gene) > 1L) abort("{.arg gene} takes one name: for several, use {.arg genes}.")
    view <- list(focus = find_genes(check_string(gene), x, "gene"), top = 20L)
  } else if (!is.null(genes)) {
    found <- find_genes(genes, x, "genes")
    if (!length(found) %in% 1:most_named) abort("{.arg genes} needs 1 to {most_named} names.")
    is_few <- length(unique(genes)) <= most_focused
    view <- if (is_few) list(focus = found, top = 30L) else list(ring = found, top = 60L)
  } else if (length(x$genes) <= most_ring_genes) {
    view <- list(ring = x$genes, top = 60L)
  } else {
    view <- list(top = 30L)
  }
  view$top <- check_count(top %||% round(share * view$top), min = 1, max = most_drawn_edges)
  view
}

in_view <- function(edges, view) {
  n_ends <- function(genes) (edges$regulator %in% genes) + (edges$target %in% genes)
  if (!is.null(view$focus)) edges <- frame_rows(edges, n_ends(view$focus) > 0L)
  if (!is.null(view$ring)) edges <- frame_rows(edges, n_ends(view$ring) == 2L)
  edges
}

view_figure <- function(x, view, panels, edges, caption, regulators = NULL, ...) {
  names <- view$ring %||% unique(c(view$focus, rbind(edges$regulator, edges$target)))
  roles <- rep("plain", length(names))
  if (!is.null(regulators)) roles[names %in% edges$target] <- "target"
  roles[names %in% regulators] <- "regulator"
  roles[names %in% view$focus] <- "focus"
  network_figure(
    names, panels, edges,
    layout = if (is.null(view$ring)) "free" else "ring", caption = caption, roles = roles,
    labels = shown_names(x, names), ...
  )
}

is_direct_cut <- function(net, fdr) {
  is.null(fdr) && is.null(net$kept_by) && is_tested(net)
}

describe_cut <- function(net, fdr, theta) {
  if (!is_tested(net)) {
    sprintf("within theta = %g", theta %||% net$theta)
  } else if (is_direct_cut(net, fdr)) {
    "likely to be direct"
  } else if (isTRUE(fdr == 1)) {
    "listed"
  } else {
    sprintf("associated at FDR %g", fdr %||% 0.05)
  }
}

describe_drawn <- function(n_drawn, n, which) {
  top <- if (n_drawn < n) sprintf("The top %d of", n_drawn)
  if (n > 0L) sentences(top, count_of(n, "pair"), paste0(which, "."))
}

describe_kept <- function(networks) {
  if (any(vapply(networks, is_cut_short, TRUE))) {
    kept <- count_of(networks[[1L]]$max_edges, "edge")
    sprintf("Counts are among the %s that a network kept.", kept)
  }
}

describe_arrows <- function(net, direct = FALSE) {
  if (!is_tested(net)) {
    return("This published method has no test, and its edges differ from run to run.")
  }
  caution <- if (direct) "Edges are inferred, not proved" else association_caution
  paste0(caution, if (net$directed) ", and an arrow is only a hint", ".")
}

# Of a network or a comparison.
describe_missing <- function(x) {
  describe_any("The analysis filled or skipped %s.", x[["n_missing"]], "missing value")
}

edge_count_plot <- function(x, ..., thresholds = NULL) {
  tested <- is_tested(x)
  if (!is.null(thresholds)) {
    check_number(thresholds, min = 0, max = if (tested) 1 else Inf, open = tested, several = TRUE)
  }
  networks <- if (inherits(x, "gene_network")) list(network = x) else x$networks
  # A network has counted the pairs that `max_edges` left out too, at the usual thresholds.
  counted <- if (is.null(thresholds) && tested) x[["n_edges"]]
  data <- if (is.null(counted)) {
    compared <- list(networks = networks, conditions = names(networks), theta = x$theta)
    count_edges(compared, thresholds)
  } else {
    data.frame(condition = "network", threshold = counted$fdr, n_edges = counted$pairs)
  }
  data$condition <- in_order(data$condition)
  breaks <- unique(data$threshold)
  scale <- if (tested) ggplot2::scale_x_log10 else ggplot2::scale_x_continuous
  several <- length(networks) > 1L
  new_plot(data, x = "threshold", y = "n_edges", colour = "condition", shape = "condition") +
    (if (length(breaks) > 1L) ggplot2::geom_line(linewidth = 0.6, show.legend = several)) +
    ggplot2::geom_point(size = 2.4, show.legend = several) +
    group_scales(names(networks)) +
    scale(breaks = if (length(breaks) > 8L) ggplot2::waiver() else breaks, labels = plain_numbers) +
    ggplot2::scale_y_continuous(breaks = whole_breaks, labels = plain_numbers) +
    ggplot2::expand_limits(y = 0:1) +
    ggplot2::labs(
      x = if (tested) "False discovery rate" else quote("Threshold" ~ theta),
      y = if (tested) "Associated pairs" else "Edges",
      caption = sentences(if (is.null(counted)) describe_kept(networks), describe_counts(networks))
    )
}

describe_counts <- function(networks) {
  if (!is_tested(networks[[1L]])) {
    return(describe_arrows(networks[[1L]]))
  }
  sentences(
    paste0(association_caution, "."),
    if (length(networks) > 1L) "More samples find more pairs, so the gap is no test of rewiring."
  )
}

hub_plot <- function(x, ..., fdr = NULL, theta = NULL, top = 20) {
  top <- check_count(top, min = 1, max = most_named)
  arrows <- network_arrows(x, fdr = fdr, theta = theta)
  cut <- describe_cut(x, fdr, theta)
  if (nrow(arrows) == 0L) {
    return(empty_plot(paste("No pair is", cut)))
  }
  source <- c(arrows$regulator, if (!x$directed) arrows$target)
  signs <- c("positive", "negative")
  sign <- in_order(signs[1L + rep_len(arrows$weight < 0, length(source))], signs)
  genes <- unique(source)
  genes <- utils::head(genes[order(-tabulate(match(source, genes)))], top)
  data <- as.data.frame(table(gene = in_order(source, genes), sign), responseName = "n_targets")
  levels(data$gene) <- shown_names(x, genes)
  row_plot(data, x = "n_targets", y = "gene", fill = "sign") +
    ggplot2::geom_col(width = 0.7, position = ggplot2::position_stack(reverse = TRUE)) +
    group_scales(signs, "fill", colours = edge_styles()[signs, "colour"]) +
    ggplot2::scale_x_continuous(breaks = whole_breaks, expand = c(0, 0, 0.03, 0)) +
    ggplot2::labs(
      x = paste(if (x$directed) "Targets" else "Partners", cut),
      caption = describe_cautions(x, arrows, fdr)
    )
}
