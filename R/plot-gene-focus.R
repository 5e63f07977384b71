# A few genes of a network, with their regulators and targets.

most_focused_genes <- 5L
n_ranked_in_place <- 5L

# The features that `names` stand for. A gene's name stands for all of its probes.
find_genes <- function(names, x, name) {
  if (!is.character(names) && !is.factor(names)) abort_argument(names, name, "the names of genes")
  names <- unique(as.character(names))
  symbols <- unname(x[["genes_of"]][x$genes])
  known <- c(x$genes, symbols)
  at <- match_genes(names, known)
  if (anyNA(at)) {
    absent <- names[is.na(at)]
    distance <- utils::adist(absent[[1L]], known, ignore.case = TRUE)
    near <- unique(known[order(distance, na.last = NA)])
    abort(c(
      "{.arg {name}} must name genes of the network.",
      x = "Not found: {quote_some(absent)}.",
      i = "The nearest names are {quote_some(utils::head(near, 3L))}."
    ))
  }
  features <- function(at) if (at > length(x$genes)) x$genes[symbols %in% known[at]] else known[at]
  unique(as.character(unlist(lapply(at, features))))
}

# `arrows` are the edges of the genes in focus that are `cut`, best first.
focus_figure <- function(net, view, arrows, cut, fdr) {
  drawn <- frame_rows(arrows, sort(utils::head(in_turns(arrows, view$focus), view$top)))
  alone <- setdiff(view$focus, c(arrows$regulator, arrows$target))
  ranked <- if (is_direct_cut(net, fdr)) best_ranked(net, alone) else drawn[0L, ]
  about <- vapply(utils::head(view$focus, most_focused_genes), function(gene) {
    describe_focus(net, gene, arrows, ranked, cut)
  }, "")
  caption <- sentences(
    about, describe_shown("The best %s of these %s edges are drawn.", nrow(drawn), nrow(arrows)),
    if (nrow(drawn) > 0L) describe_cautions(net, drawn, fdr)
  )
  columns <- c("regulator", "target", "weight", "correlation")
  is_ranked <- rep(c(FALSE, TRUE), c(nrow(drawn), nrow(ranked)))
  figure <- arrow_figure(net, view, rbind(drawn[columns], ranked[columns]), caption, cut, is_ranked)
  # An accession beside each of thirty genes would make all their names too small to read.
  symbols <- unname(net[["genes_of"]][figure$names])
  is_clear <- !symbols %in% c(NA, repeated_in(symbols))
  figure$labels[is_clear] <- symbols[is_clear]
  figure
}

# The rows, as each gene's regulators and its targets take turns, so that 500 targets do not hide
# one regulator. Edges between the genes come first.
in_turns <- function(arrows, focus) {
  from <- match(arrows$regulator, focus, 0L)
  to <- match(arrows$target, focus, 0L)
  order(from == 0L | to == 0L, data.table::rowid(from, to))
}

best_ranked <- function(net, genes) {
  edges <- frame_rows(net$edges, net$edges$stronger)
  own <- function(gene) which(edges$regulator == gene | edges$target == gene)
  rows <- lapply(genes, function(gene) utils::head(own(gene), n_ranked_in_place))
  frame_rows(edges, sort(unique(as.integer(unlist(rows)))))
}

describe_focus <- function(net, gene, arrows, ranked, cut) {
  n <- c(target = sum(arrows$regulator == gene), regulator = sum(arrows$target == gene))
  name <- shown_names(net, gene)
  if (sum(n) > 0L) {
    if (!net$directed) n <- c(partner = sum(n))
    counts <- mapply(count_of, n[n > 0L], names(n)[n > 0L])
    return(sprintf("%s has %s.", name, paste(counts, collapse = " and ")))
  }
  own <- ranked$regulator == gene | ranked$target == gene
  if (!any(own)) {
    return(sprintf("%s has no edge that is %s%s.", name, cut, describe_unranked(net, gene)))
  }
  sprintf(
    "%s has no edge that is %s. Its %d best ranked are grey: %d associated at FDR 0.05.",
    name, cut, sum(own), sum(ranked$q_value[own] <= 0.05)
  )
}

describe_unranked <- function(net, gene) {
  if (gene %in% c(net$edges$regulator, net$edges$target)) {
    return("")
  }
  sprintf(", and none among the %s that the network ranks", count_of(nrow(net$edges), "edge"))
}
