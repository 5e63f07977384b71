# The reports of a gene network, and of a comparison of networks.

network_report <- function(x, validation, sample_names) {
  validation <- check_validations(validation, "network_validation", "validate_network()")
  edges <- network_arrows(x)
  facts <- list(
    Samples = as.integer(x$n_samples), Genes = length(x$genes),
    `Candidate regulators` = length(x$regulators), `Pairs scored` = format_count(x$n_pairs)
  )
  list(
    title = "A gene network",
    summary = without_code(printed_sentences(describe_network(x))),
    sections = list(
      html_data(facts, x$notes, sample_names),
      if (nrow(edges) > 0L) {
        list(regulator_section(x), edge_section(x, edges), module_section(x))
      } else {
        html_section("Edges", html_text(sprintf("No pair is %s.", describe_cut(x, NULL, NULL))))
      },
      unname(Map(known_edge_section, validation, names(validation)))
    ),
    methods = c(
      describe_input(x), describe_inference(x),
      if (nrow(edges) > 0L) {
        "Modules are Louvain communities of the edges and of each gene's closest partners."
      }
    ),
    papers = network_papers(x)
  )
}

# Joins the lines that were wrapped for the console, which are indented or start in lower case.
printed_sentences <- function(lines) {
  unname(vapply(split(trimws(lines), cumsum(!grepl("^[ a-z]", lines))), sentences, ""))
}

describe_input <- function(x) {
  sprintf(
    "The analysis took %s in %s%s.", count_of(length(x$genes), "gene"),
    count_of(sum(x$n_cells %||% x$n_samples), if (is.null(x$n_cells)) "sample" else "cell"),
    if (length(x$notes) > 0L) ", prepared as listed under Data" else ""
  )
}

network_papers <- function(net) {
  if (!is_tested(net) || net$direction == "naive_bayes") paper_dois[["rbm"]]
}

regulator_section <- function(net) {
  counts <- count_targets(net)
  html_section(
    if (net$directed) "Regulators" else "Hubs",
    html_figure(net, "network", "The network's leading genes", inches = c(7, 6)),
    html_table(caption = "Genes by their number of edges", most = 15L, list(
      Gene = shown_names(net, counts$regulator), Edges = counts$targets,
      Positive = counts$activated, Negative = counts$repressed
    ))
  )
}

pair_columns <- function(x, pairs, directed) {
  columns <- lapply(pairs[c("regulator", "target")], shown_names, x = x)
  stats::setNames(columns, if (directed) c("Regulator", "Target") else c("Gene", "Partner"))
}

edge_section <- function(net, edges) {
  html_section("Edges", html_table(
    c(pair_columns(net, edges, net$directed), list(
      Correlation = two_decimals(edges$correlation),
      `q-value` = if (is_tested(net)) edges$q_value,
      Stability = percent(edges$stability)
    )),
    sprintf("Pairs %s, best first", describe_cut(net, NULL, NULL))
  ))
}

module_section <- function(net) {
  modules <- gene_modules(net)
  modules$gene <- shown_names(net, modules$gene)
  modules <- summary(modules)
  html_section("Modules", html_table(caption = "Modules, largest first", most = 12L, list(
    Module = modules$module, Genes = modules$n_genes, Hubs = modules$hubs,
    Regulators = if (net$directed) modules$regulators
  )))
}

known_edge_section <- function(checked, title) {
  html_section(
    title,
    html_figure(checked, "precision_recall", "Precision and recall", inches = half_figure),
    if (!is.na(checked$auroc)) html_figure(checked, "roc", "ROC curve", inches = half_figure)
  )
}

comparison_report <- function(x, validation, sample_names) {
  if (!is.null(validation)) abort("{.arg validation} is for a fit or a network, not a comparison.")
  facts <- list(
    Conditions = toString(sprintf("%s (%d)", x$conditions, x$n_samples)),
    Design = if (x$paired) "Paired: some subjects are in several conditions",
    Genes = length(x$genes), `Pairs compared` = format_count(x$n_pairs)
  )
  list(
    title = paste("Gene networks:", title_classes(x$conditions, "conditions")),
    summary = printed_sentences(describe_comparison(x)),
    sections = list(
      html_data(facts, x$notes, sample_names),
      if (has_gene_tests(x)) rewired_gene_section(x), changed_pair_section(x)
    ),
    methods = c(describe_input(x), describe_comparison_method(x)),
    papers = network_papers(x$networks[[1L]])
  )
}

rewired_gene_section <- function(x) {
  genes <- as.data.frame(x, by = "gene")
  html_section(
    "Rewired genes",
    html_figure(x, "genes", "The most rewired genes"),
    html_table(caption = "Genes, most rewired first", most = 15L, list(
      Gene = shown_names(x, genes$gene), Statistic = two_decimals(genes$statistic),
      `q-value` = genes$q_value, `Changed pairs` = genes$n_changes,
      `Leading partners` = genes$partners
    ))
  )
}

changed_pair_section <- function(x) {
  changed <- changes_by_contrast(x)
  if (nrow(changed) == 0L) {
    return(html_section(
      "Changed pairs",
      html_text(sprintf("No pair %s.", describe_change(x)), describe_evidence(x, 0L))
    ))
  }
  weight_in <- function(condition) two_decimals(weights_in(x, changed, condition))
  measure <- if (is_tested(x)) "Correlations" else "Weights"
  several <- length(x$conditions) > 2L
  sides <- stats::setNames(
    lapply(changed[c("from_condition", "to_condition")], weight_in),
    if (several) c("Before", "After") else x$conditions
  )
  html_section(
    "Changed pairs",
    html_figure(x, "changes", "What changed", inches = c(7, 6)),
    html_table(
      c(
        pair_columns(x, changed, FALSE),
        if (several) list(From = changed$from_condition, To = changed$to_condition), sides,
        list(Change = change_label(changed$change), `q-value` = if (is_tested(x)) changed$q_value)
      ),
      paste0(measure, " that ", describe_change(x), if (several) ", by contrast")
    ),
    html_figure(x, "network", "Each condition's network", inches = c(7, 6))
  )
}
