#' Tables and graphs of a network comparison
#'
#' A new `fdr` or `theta` needs no new computation. [compare_networks()] defines the columns and
#' the kinds of change.
#'
#' @param x,object A `network_comparison` from [compare_networks()]. `as.data.frame()` and
#'   `tidy()` also take the list that its `by` gives, and add a first column with each row's group.
#' @param row.names,optional Not used.
#' @param fdr `NULL` for the comparison's own, or a number: the false discovery rate at which a
#'   pair has changed. Not for `"bridged_rbm"`.
#' @param theta `NULL` for the comparison's own, or a number: the largest gap between a pair's two
#'   weights that makes an edge. Only for `"bridged_rbm"`.
#' @param by String: what a row of the table is.
#'   * `"pair"`: a pair of genes, changed or not, the largest difference first.
#'   * `"contrast"`: a changed pair, once for every two conditions between which it differs.
#'     `change` and `statistic` are the contrast's; `p_value` and `q_value` are the pair's.
#'   * `"gene"`: a gene, with the test of whether its connections changed, the most rewired first.
#' @param changes `NULL` for every kind but `"unchanged"`, or a character vector of the kinds of
#'   change to draw.
#' @param top `NULL` for all, or a whole number: the most edges to draw, from the table's top.
#' @param thresholds `NULL` for a standard range, or numbers at which to count edges: values of
#'   `theta` for `"bridged_rbm"`, and otherwise false discovery rates.
#' @inheritParams regulanet-arguments
#' @return
#' * `as.data.frame()` and `tidy()`: the table of changes. By gene it has `gene`, `statistic`,
#'   `p_value`, `q_value`, `n_changes` (its pairs that changed; `NA` at another `fdr` if `max_edges`
#'   cut some) and `partners` (text: up to three genes with which it differs most).
#' * `as.igraph()`: a graph with a vertex for every gene, marked if it is a `regulator` in a change,
#'   and the table's columns as the edges' attributes.
#' * `summary()`: a list of class `network_comparison_summary`, with `description` (text),
#'   `counts` (the table's pairs by kind of change), `genes` (a data frame of each `gene` in a
#'   changed pair and its `n_changes`, most first) and `edge_counts` (a data frame of `condition`,
#'   `threshold`, and `n_edges`, the pairs that pass it in the condition's network; `NA` if
#'   `max_edges` cut the network and the threshold is not a standard one).
#' @examples
#' set.seed(1)
#' stage <- factor(rep(c("early", "late"), each = 30))
#' x <- matrix(rnorm(60 * 8), 60, dimnames = list(NULL, LETTERS[1:8]))
#' x[, "B"] <- x[, "B"] + 3 * (stage == "late") * x[, "A"]
#' changes <- compare_networks(x, stage)
#' summary(changes)
#' head(as.data.frame(changes, by = "gene"), 3)
#' as.igraph(changes, fdr = 0.1)
#'
#' published <- compare_networks(x, stage, method = "bridged_rbm")
#' summary(published, thresholds = c(0.006, 0.012, 0.016))$edge_counts
#' head(as.data.frame(published, theta = 0.016))
#' @name network_comparison
NULL

#' @rdname network_comparison
#' @export
as.data.frame.network_comparison <- function(x, row.names = NULL, # nolint: object_name_linter.
                                             optional = FALSE, ..., fdr = NULL, theta = NULL,
                                             by = "pair") {
  check_frame_dots(...)
  tidy(x, fdr = fdr, theta = theta, by = by)
}

#' @rdname network_comparison
#' @export
tidy.network_comparison <- function(x, ..., fdr = NULL, theta = NULL, by = "pair") {
  check_dots_empty(...)
  tables <- list(pair = function(x) x$changes, contrast = changes_by_contrast, gene = rewired_genes)
  tables[[check_choice(by, names(tables))]](cut_comparison(x, fdr, theta))
}

#' @rdname network_comparison
#' @export
as.igraph.network_comparison <- function(x, ..., fdr = NULL, theta = NULL, changes = NULL,
                                         top = NULL, by = "pair") {
  check_dots_empty(...)
  kinds <- changes %||% setdiff(change_kinds, "unchanged")
  if (!is.character(kinds) || !all(kinds %in% change_kinds)) {
    abort_argument(changes, "changes", paste("some of", quote_some(change_kinds)))
  }
  top <- if (is.null(top)) Inf else check_count(top, min = 1)
  table <- tidy(x, fdr = fdr, theta = theta, by = check_choice(by, c("pair", "contrast")))
  table <- frame_rows(table, utils::head(which(table$change %in% kinds), top))
  graph <- edge_graph(table, x$genes, x$networks[[1L]]$directed)
  igraph::set_vertex_attr(graph, "regulator", value = x$genes %in% table$regulator[table$directed])
}

has_gene_tests <- function(x) {
  !is.null(x$gene_tests)
}

rewired_genes <- function(x) {
  if (!has_gene_tests(x)) {
    abort(c(
      "This comparison has no test for each gene.",
      i = if (is_tested(x)) {
        "It was made by an earlier version: run {.fn compare_networks} again."
      } else {
        "The published comparison has none: leave out {.arg method}."
      }
    ))
  }
  pairs <- x$changes[x$changes$trend != "unchanged", c("regulator", "target")]
  gene <- factor(rbind(pairs$regulator, pairs$target), x$genes)
  partners <- leading_names(c(rbind(pairs$target, pairs$regulator)), gene, most = 3L)
  genes <- c(list(gene = x$genes), x$gene_tests, list(partners = partners))
  new_frame(take_pairs(genes, order(genes$p_value, -genes$statistic)), length(x$genes))
}

# The first few `names` of each group, as text.
leading_names <- function(names, group, most) {
  unname(vapply(split(names, group), function(own) toString(utils::head(own, most)), ""))
}

# Among all pairs, not only the table's.
count_changed_pairs <- function(x) {
  reached <- if (is_table_full(x)) x$n_reached$n_pairs[x$n_reached$q_value <= x$fdr]
  max(sum(x$changes$change != "unchanged"), reached)
}

is_table_full <- function(x) {
  is_tested(x) && nrow(x$changes) < x$n_pairs && max(x$changes$q_value) <= x$fdr
}

count_listed_changes <- function(x) {
  changed <- x$changes[x$changes$change != "unchanged", c("regulator", "target")]
  tabulate(match(c(changed$regulator, changed$target), x$genes), length(x$genes))
}

# For a comparison or a network. A method with no test is cut by `theta`.
is_tested <- function(x) {
  is.null(x$theta)
}

# The comparison as it would be with another `fdr` or `theta`.
cut_comparison <- function(x, fdr = NULL, theta = NULL) {
  x <- current_network(x)
  if (!is.null(if (is_tested(x)) theta else fdr)) {
    names <- if (is_tested(x)) c("fdr", "theta") else c("theta", "fdr")
    abort("A {.val {x$method}} comparison is cut by {.arg {names[1]}}, not {.arg {names[2]}}.")
  }
  if (!is.null(fdr) && check_number(fdr, min = 0, max = 1, open = TRUE) != x$fdr) {
    x$fdr <- as.double(fdr)
    x$changes <- call_changes(x$changes, x$fdr)
    if (has_gene_tests(x)) {
      whole <- count_changed_pairs(x) <= nrow(x$changes)
      x$gene_tests$n_changes <- replace(count_listed_changes(x), !whole, NA)
    }
  }
  if (!is.null(theta)) {
    x$theta <- check_number(theta, min = 0)
    x$changes <- thresholded_changes(x$networks, x$genes, x$theta)
  }
  x
}

#' @rdname network_comparison
#' @export
summary.network_comparison <- function(object, ..., fdr = NULL, theta = NULL, thresholds = NULL) {
  check_dots_empty(...)
  if (!is.null(thresholds)) check_number(thresholds, min = 0, several = TRUE)
  object <- cut_comparison(object, fdr, theta)
  degree <- object$gene_tests$n_changes
  if (is.null(degree) || anyNA(degree)) degree <- count_listed_changes(object)
  rewired <- order(-degree)[seq_len(sum(degree > 0L))]
  structure(
    list(
      description = describe_comparison(object),
      counts = count_changes(object),
      genes = list2DF(list(gene = object$genes[rewired], n_changes = degree[rewired])),
      edge_counts = count_edges(object, thresholds)
    ),
    class = "network_comparison_summary"
  )
}

count_changes <- function(x) {
  counts <- tabulate(match(x$changes$change, change_kinds), length(change_kinds))
  stats::setNames(counts, change_kinds)
}

count_edges <- function(x, thresholds = NULL) {
  standard <- if (is_tested(x)) c(fdr_levels, 0.2) else seq(4, 16, by = 2) / 1000
  at <- thresholds %||% standard
  counts <- lapply(x$networks, count_pairs_within, at)
  shown <- !is.null(thresholds) | !is.na(Reduce(`+`, counts))
  list2DF(list(
    condition = rep(x$conditions, each = sum(shown)),
    threshold = rep(at[shown], length(counts)),
    n_edges = unlist(lapply(counts, `[`, shown), use.names = FALSE)
  ))
}

# Of the pairs that `max_edges` cut, a network knows the number only at a few thresholds.
count_pairs_within <- function(net, thresholds) {
  level <- sort(net$edges[[if (is_tested(net)) "q_value" else "gap"]][net$edges$stronger])
  counts <- findInterval(thresholds, level)
  if (is.null(net$n_edges) || !is_cut_short(net)) {
    return(counts)
  }
  counted <- net$n_edges$pairs[match(signif(thresholds), signif(net$n_edges[[1L]]))]
  # The published edges are kept in the order of their gaps.
  ifelse(!is_tested(net) & counts < length(level), counts, counted)
}

describe_comparison <- function(x) {
  counts <- count_changes(x)
  found <- counts[counts > 0L & names(counts) != "unchanged"]
  kinds <- toString(paste(vapply(found, format_count, ""), names(found)))
  c(
    sprintf("Network comparison (%s) of %s", x$method, count_of(length(x$genes), "gene")),
    paste0(
      "Conditions: ", toString(sprintf("%s (n = %d)", x$conditions, x$n_samples)),
      if (x$paired) "; paired",
      if (!is.null(x$n_cells)) paste(";", count_of(sum(x$n_cells), "cell"))
    ),
    paste0(
      format_count(count_changed_pairs(x)), " of ", count_of(x$n_pairs, "pair"),
      if (is_tested(x)) " changed at FDR " else " differ at theta ",
      if (is_tested(x)) x$fdr else x$theta, if (is_table_full(x)) "; those in the table" else "",
      if (nzchar(kinds)) ": ", kinds
    ),
    if (length(found) > 0L && length(x$conditions) == 2L) {
      sprintf("Changes are from %s to %s.", x$conditions[[1L]], x$conditions[[2L]])
    },
    if (is_tested(x)) describe_test(x) else untested_caution, x[["cautions"]]
  )
}

describe_test <- function(x) {
  tests <- x$gene_tests
  rewired <- if (has_gene_tests(x)) order(tests$p_value, -tests$statistic)
  rewired <- rewired[tests$q_value[rewired] <= x$fdr]
  c(
    if (is_table_full(x)) "The table is full, so there may be more: raise `max_edges`.",
    if (has_gene_tests(x)) {
      paste0(
        format_count(length(rewired)), " of ", count_of(length(x$genes), "gene"),
        " rewired at FDR ", x$fdr, if (length(rewired) > 0L) ": ", quote_some(x$genes[rewired], 5L)
      )
    },
    sprintf(
      "Any difference in wiring: p = %.2g (%s)", x$p_value, count_of(x$permutations, "permutation")
    )
  )
}

# For the methods paragraph of a report.
describe_comparison_method <- function(x) {
  if (!is_tested(x)) {
    return(sprintf(
      "Each condition's network was cut at theta = %g, and the edges were matched, with no test.",
      x$theta
    ))
  }
  if (!is.null(x$n_cells)) {
    return(describe_cell_comparison(x))
  }
  c(
    paste(
      "For each pair of genes, the Fisher-transformed correlations of their normal scores were",
      "compared between the conditions."
    ),
    if (any(startsWith(names(x$changes), "score_"))) {
      "So were their RBM scores, and the larger difference counted."
    },
    if (has_gene_tests(x)) {
      "Each gene's evidence was pooled over its pairs, weighted by their correlation."
    },
    sprintf(
      "P-values came from %s of the conditions%s, and the false discovery rate was held at %g.",
      count_of(x$permutations, "permutation"), if (x$paired) " within subjects" else "", x$fdr
    )
  )
}

describe_cell_comparison <- function(x) {
  c(
    "Any counts were thinned until the conditions were alike in depth and in each gene's mean.",
    paste(
      "For each pair of genes, each subject's cells gave one Fisher-transformed correlation, and",
      "these were compared between the conditions by a moderated t statistic."
    ),
    sprintf(
      "P-values came from %s of the subjects, and the false discovery rate was held at %g.",
      count_of(x$permutations, "rotation"), x$fdr
    )
  )
}

untested_caution <- c(
  "This published comparison has no test, and two runs on the same samples also differ in",
  "most edges. For evidence of a change, leave out `method`."
)

#' @export
print.network_comparison <- function(x, ...) {
  writeLines(describe_comparison(x))
  changed <- which(x$changes$change != "unchanged")
  if (length(changed) > 0L) {
    several <- length(x$conditions) > 2L
    table <- changes_by_contrast(current_network(x))
    weights <- table[paste0("weight_", x$conditions)]
    shown <- cbind(
      table[c("regulator", "target")], if (several) contrast_weights(table, weights) else weights,
      table[c("change", if (is_tested(x)) "q_value")]
    )
    print_top_rows(NULL, shown, digits = 2)
    if (nrow(table) > 10L) {
      writeLines(sprintf(
        "and %s more in as.data.frame(%s)", format_count(nrow(table) - 10L),
        if (several) "by = \"contrast\"" else ""
      ))
    }
  }
  invisible(x)
}

# A row's own two conditions, since a weight for each of many would not fit on a line.
contrast_weights <- function(table, weights) {
  sides <- data.frame(from = table$from_condition, to = table$to_condition)
  ends <- lapply(sides, function(side) {
    as.matrix(weights)[cbind(seq_along(side), match(paste0("weight_", side), names(weights)))]
  })
  cbind(sides, weight = sprintf("%+.2f to %+.2f", ends$from, ends$to))
}

#' @export
print.network_comparison_summary <- function(x, ...) {
  writeLines(x$description)
  print_top_rows("Genes with the most changes:", x$genes)
  writeLines(c("", "Edges in each condition's network:"))
  labels <- list(
    threshold = x$edge_counts$threshold[x$edge_counts$condition == x$edge_counts$condition[[1L]]],
    condition = unique(x$edge_counts$condition)
  )
  print(t(matrix(x$edge_counts$n_edges, length(labels$threshold), dimnames = labels)))
  invisible(x)
}
