#' Compare gene networks between conditions
#'
#' Infers one network for each condition, and tests every pair of genes, and every gene, for a
#' difference between the conditions. An edge that is significant in one condition and not in
#' another has not thereby changed, so the difference itself is tested, by shuffling the conditions.
#' A change in a gene's level, spread or scale does not count, and nor does sequencing depth.
#'
#' With tens of samples a condition, only the largest changes of single pairs stand out. The test of
#' each gene, `as.data.frame(changes, by = "gene")`, pools the evidence of its pairs and finds more.
#' These are changes of association, which may be indirect: when a regulator loses its targets, the
#' targets also lose their correlation with each other. [comparison_tests] has the formulas.
#'
#' @section Kinds of change:
#' A change is described between `from_condition` and `to_condition`, in the order of the levels of
#' `y`. With more than two conditions these are the two that lie most standard errors apart, and
#' `as.data.frame(changes, by = "contrast")` lists the change between every two where it holds. The
#' pair counts as an edge where it is stronger, and in the other condition too if it has p <= 0.01
#' there or keeps 45% of its correlation's size.
#'
#' | `change` | Meaning |
#' | --- | --- |
#' | `"gained"`, `"lost"` | An edge only in `to_condition`, or only in `from_condition` |
#' | `"sign_flipped"` | An edge in both, with opposite signs |
#' | `"stronger"`, `"weaker"` | One sign in both; the edge is stronger, or weaker, in the second |
#' | `"reversed"` | An edge in both, with opposite arrows; only for `"bridged_rbm"` |
#' | `"unchanged"` | `q_value` is above `fdr`: no evidence of a change, which is not proof of none |
#'
#' The arrows of `"regression"` and `"rbm"` are hints that have no test, so they never make a
#' change.
#'
#' @section The RBM methods:
#' `"rbm"` has the same tests, and also finds changes of dependence that is not monotone, such as a
#' U shape. It trains every pair again for each shuffle, so it suits up to some hundreds of genes.
#'
#' `"bridged_rbm"` is the published comparison, and has **no test**: each network is cut at
#' `theta`, and their edges are matched. `from_condition` is the first condition, and
#' `to_condition` the first that differs from it. Two runs on the very same samples also differ in
#' most of their edges, so this reproduces the paper and is no evidence of rewiring.
#'
#' @section Cost:
#' Time grows with pairs times samples times permutations, and about fourfold if values are missing.
#' No genes-by-genes matrix is held. Each condition needs 5 subjects.
#'
#' @inheritParams regulanet-preparation
#' @inheritParams regulanet-arguments
#' @inheritParams infer_network
#' @param y Vector with each sample's condition, or the name of a sample column. Changes are
#'   described in the order of its levels, so make it a factor with the baseline first.
#' @param subject `NULL` to look for replicates, `FALSE` if the samples are independent, a vector
#'   with each sample's subject, or the name of a sample column. A subject's samples in one
#'   condition are averaged, and one that has several conditions has its labels shuffled among them.
#' @param fdr Number above 0 and at most 1: the false discovery rate for pairs, and for genes.
#' @param regulators `NULL`, or a character vector of gene names. Only pairs with at least one of
#'   them are compared.
#' @param max_edges `NULL`, a whole number or `Inf`: the most pairs to keep in the table of changes,
#'   and the most edges in each network. `NULL` keeps 100,000 pairs. With over 5,000 pairs, a
#'   network then keeps its [regulons()] and its best ten edges a gene, but at least 3,000. All
#'   pairs are tested and counted.
#' @param permutations Whole number up to 10,000: how often to shuffle the conditions. No q-value
#'   can be below `1 / (permutations + 1)`.
#' @return A list of class `network_comparison`; see [network_comparison] for its methods.
#' * `changes`: a data frame with a row a pair, the largest difference first.
#'     * `regulator`, `target`: the genes, in the direction of the pair's arrow.
#'     * `weight_<condition>`: the correlation there. For `"bridged_rbm"`, the edge's weight, or
#'       0 for no edge.
#'     * `change`, `p_value`, `q_value`, `from_condition`, `to_condition`, `statistic`: as above.
#'       `"bridged_rbm"` has `NA` for the numbers.
#'     * `trend`: what `change` would be if it were significant.
#'     * `directed`: `FALSE` where no network has an arrow for the pair, so that the order of the
#'       genes means nothing.
#'     * `score_<condition>`: the pair's score there, for `"rbm"` only.
#' * `gene_tests`: the test of each of `genes`, which `as.data.frame(by = "gene")` sorts.
#' * `networks`: a list with each condition's `gene_network`.
#' * `p_value`: the overall p-value, for any difference in wiring.
#' * `n_pairs`: the number of pairs compared.
#' * `n_samples`: the number of subjects in each condition.
#' * `paired`: whether any subject has samples in several conditions.
#' * `conditions`, `genes`, `method`, `fdr`, `theta`, `permutations`: what was compared, and how.
#' * `notes`: what was set aside or changed in the data; `cautions`: what else may explain changes.
#' * `format_version`: the version of this layout.
#' @seealso [infer_network()]; [screen_markers()] for a quick screen of rewired pairs.
#' @examples
#' set.seed(1)
#' tissue <- rep(c("normal", "tumour"), each = 40)
#' x <- matrix(rnorm(80 * 20), 80, dimnames = list(NULL, paste0("gene", 1:20)))
#' x[, 2] <- x[, 2] + ifelse(tissue == "normal", 2, -2) * x[, 1]
#' x[, 4] <- x[, 4] + ifelse(tissue == "normal", 0, 3) * x[, 3]
#' changes <- compare_networks(x, tissue)
#' changes
#' head(as.data.frame(changes), 3)
#' head(as.data.frame(changes, by = "gene"), 5)
#' @export
compare_networks <- function(x, y, subject = NULL, fdr = 0.05, ..., method = "regression",
                             direction = NULL, regulators = NULL, max_edges = NULL,
                             permutations = 100, theta = NULL, adjust = NULL, normalise = "auto",
                             set_aside = TRUE, assay = NULL,
                             threads = getOption("regulanet.threads", 2),
                             BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  fdr <- check_number(fdr, min = 0, max = 1, open = TRUE)
  permutations <- check_count(permutations, min = 1, max = 1e4)
  settings <- network_settings(method, direction, max_edges %||% 1e5, theta = theta)
  rewiring <- network_method(settings$method)$rewiring
  normalise <- normalise_for(normalise, published = is.null(rewiring))
  run <- run_settings(threads, BPPARAM, checkpoint)
  study <- as_study(
    x, y, subject, adjust, assay,
    min_class_size = min_samples_to_correlate, normalise = normalise, use = "comparison",
    averaged = TRUE, set_aside = set_aside
  )
  ask_for_counts(study)
  samples <- condition_samples(prepare_and_tell(study, threads = run$threads), study)
  is_regulator <- match_regulators(regulators, colnames(samples$values))
  if (is.null(rewiring)) {
    networks <- condition_networks(samples, is_regulator, settings, run, study$genes)
    return(new_network_comparison(networks, NULL, samples, is_regulator, fdr, study, run))
  }
  plan_rewiring_test(samples, is_regulator, permutations, rewiring(), run)
  tested <- samples
  if (needs_thinning(samples$depth, study$y)) {
    thinned <- prepare_study(study, use = "test", threads = run$threads)
    tested <- condition_samples(thinned, study)
    note <- describe_steps(thinned$steps["thin"])
    report_notes(note)
    samples$notes <- c(samples$notes, note)
  }
  shuffles <- draw_shuffles(samples, permutations, fdr)
  brief <- brief_settings(settings, is_regulator, is.null(max_edges))
  networks <- condition_networks(samples, is_regulator, brief, run, study$genes)
  test <- test_rewiring(tested, is_regulator, shuffles, rewiring(), settings$max_edges, fdr, run)
  new_network_comparison(networks, test, samples, is_regulator, fdr, study, run)
}

# The `prepared` `values` with a row for each subject in each condition; their `y` and `subject`;
# the `design` of the covariates, or NULL; the `notes`; and the `depth` of each sample of counts.
condition_samples <- function(prepared, study) {
  values <- prepared$values
  depth <- count_depths(prepared$steps, study)
  design <- network_design(study, values, depth)
  if (!is.null(study$covariates)) {
    # Adjusting may not give a gene a spread that it did not have in a condition.
    for (rows in split(seq_along(study$y), study$y)) {
      values[rows, summarise_columns(study$values, NULL, rows)$sd == 0] <- 0
    }
  }
  samples <- average_replicates(values, study$y, study$subject)
  if (!is.null(design)) samples$design <- average_replicates(design, study$y, study$subject)$values
  check_comparable(samples)
  c(samples, list(notes = prepared$notes, depth = depth))
}

check_comparable <- function(samples) {
  summary_of <- function(rows) summarise_columns(samples$values, NULL, rows)
  by_condition <- split(seq_along(samples$y), samples$y)
  n_varying <- vapply(by_condition, function(rows) sum(summary_of(rows)$sd > 0), 1L)
  if (any(n_varying < 2L)) {
    abort(c(
      "A network needs at least two genes that vary within its condition.",
      x = "There are fewer in {quote_some(names(which(n_varying < 2L)))}."
    ))
  }
}

# Beside a test, the networks serve for pictures and arrows, which need only their best edges.
# Listing every pair in each would take most of the comparison's time and memory.
brief_networks <- list(whole_pairs = 5000, edges_per_gene = 10, least_edges = 3000)

brief_settings <- function(settings, is_regulator, limit_edges, rules = brief_networks) {
  n_genes <- length(is_regulator)
  settings$max_exact_pairs <- rules$whole_pairs
  if (limit_edges && count_pairs(n_genes, sum(is_regulator)) > rules$whole_pairs) {
    wanted <- max(rules$edges_per_gene * n_genes, rules$least_edges)
    settings$max_edges <- min(settings$max_edges, wanted)
  }
  settings
}

condition_networks <- function(samples, is_regulator, settings, run, genes_of) {
  lapply(split(seq_along(samples$y), samples$y), function(rows) {
    build_network(
      samples$values[rows, , drop = FALSE], is_regulator, settings, run,
      samples$design[rows, , drop = FALSE],
      genes_of = genes_of
    )
  })
}

# `test` is from test_rewiring(), or NULL for the published comparison.
new_network_comparison <- function(networks, test, samples, is_regulator, fdr, study, run) {
  genes <- colnames(samples$values)
  theta <- networks[[1L]]$theta
  changes <- if (is.null(test)) {
    thresholded_changes(networks, genes, theta)
  } else {
    call_changes(tested_changes(test, networks, genes, is_regulator, run$threads), fdr)
  }
  structure(
    list(
      changes = changes, gene_tests = test$genes, networks = networks,
      p_value = test$p_value %||% NA_real_,
      n_pairs = count_pairs(length(genes), sum(is_regulator)), n_reached = test$n_reached,
      profile = if (length(networks) > 2L) test$profile[c("z", "weight", "is_edge")],
      n_samples = lengths(split(samples$y, samples$y)),
      paired = anyDuplicated(samples$subject) > 0L,
      conditions = names(networks), genes = genes, genes_of = study$genes,
      method = networks[[1L]]$method, fdr = fdr, theta = theta,
      permutations = test$permutations %||% 0L, notes = samples$notes, cautions = study$cautions,
      n_missing = if (anyNA(study$values)) sum(is.na(study$values)) else 0L, format_version = 2L
    ),
    class = "network_comparison"
  )
}
