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
#' The arrows of all methods but `"bridged_rbm"` are hints that have no test, so they never make
#' a change.
#'
#' @section Single cells:
#' Where a `subject` typically has 20 rows or more in a condition, those are cells. The networks use
#' every cell, and the test counts subjects: each gives one correlation a pair, and those are
#' compared. Each condition needs 3 subjects of 10 cells, and a subject may be in several.
#' `subject = FALSE` counts the cells, and the result then holds for these donors only.
#'
#' Two genes that mark one type of cell are correlated wherever types are mixed, so another mix
#' would pass for rewiring. The conditions are therefore compared within types, and cells are left
#' out of the test until the conditions have one mix. The types are the labels in `adjust` that vary
#' within subjects, and the sample column that says most about the values. Samples other than cells
#' are treated so if such a column's mix differs, and 50 of each condition remain. `by` makes a
#' comparison for each type instead.
#'
#' @section The overall level:
#' Where each sample's level is subtracted, some genes still follow it. In each condition, what they
#' do so beyond chance is removed too, since it would pass for wiring.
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
#' Time grows with pairs times samples times permutations, and about twofold if values are missing.
#' No genes-by-genes matrix is held. Each condition needs 5 subjects.
#'
#' Cells are read in blocks, in memory or on disk, and most quickly if each subject's lie together.
#' Pairs times subjects may be at most 500 million, where a subject in two conditions counts twice.
#'
#' @inheritParams regulanet-preparation
#' @inheritParams regulanet-arguments
#' @inheritParams infer_network
#' @param y Vector with each sample's condition, or the name of a sample column. Changes are
#'   described in the order of its levels, so make it a factor with the baseline first.
#' @param subject `NULL` to look for replicates, `FALSE` if the samples are independent, a vector
#'   with each sample's subject, or the name of a sample column. A subject's samples in one
#'   condition are averaged, and one that has several conditions has its labels shuffled among them.
#'   For cells, see below.
#' @param by `NULL`; the names of sample columns, such as the type of cell; or a vector with each
#'   sample's label. Each group then gets a comparison of its own, with `permutations` times the
#'   number of groups. No q-value is below its group's overall p-value, adjusted for the groups.
#' @param fdr Number above 0 and at most 1: the false discovery rate for pairs, and for genes.
#' @param regulators `NULL`, or a character vector of gene names. Only pairs with at least one of
#'   them are compared.
#' @param max_edges `NULL`, a whole number or `Inf`: the most pairs to keep in the table of changes,
#'   and the most edges in each network. `NULL` keeps 100,000 pairs. With over 5,000 pairs, a
#'   network then keeps its [regulons()] and its best ten edges a gene, but at least 3,000. All
#'   pairs are tested and counted.
#' @param permutations Whole number up to 10,000: how often to shuffle the conditions. No q-value
#'   can be below `1 / (permutations + 1)`.
#' @return A list of class `network_comparison`; see [network_comparison] for its methods. With
#'   `by`, a named list of those, of class `network_comparisons`.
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
#' * `n_samples`: the number of subjects in each condition; `n_cells`, that of their tested cells.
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
compare_networks <- function(x, y, subject = NULL, fdr = 0.05, ..., by = NULL,
                             method = "auto", direction = NULL, regulators = NULL,
                             max_edges = NULL, permutations = 100, theta = NULL, adjust = NULL,
                             normalise = "auto", set_aside = TRUE, assay = NULL,
                             threads = getOption("regulanet.threads", 2),
                             BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  fdr <- check_number(fdr, min = 0, max = 1, open = TRUE)
  permutations <- check_count(permutations, min = 1, max = max_permutations)
  settings <- network_settings(method, direction, max_edges %||% 1e5, theta = theta)
  settings[c("fdr", "permutations", "limits_edges")] <- list(fdr, permutations, is.null(max_edges))
  method <- network_method(settings$method)
  normalise <- normalise_for(normalise, published = is.null(method$rewiring))
  run <- run_settings(threads, BPPARAM, checkpoint)
  by <- by_columns(by)
  study <- as_study(
    x, y, subject, adjust, assay,
    min_class_size = min_samples_to_correlate, normalise = normalise, columns = by,
    use = "comparison", averaged = TRUE, set_aside = set_aside,
    takes_cells = isTRUE(method$takes_sparse), threads = run$threads
  )
  study$reserved <- unlist(lapply(c(list(y, subject), by), named_columns), use.names = FALSE)
  is_regulator <- match_regulators(regulators, colnames(study$values), study$genes)
  compare <- function(study, settings) {
    kinds <- if (set_aside && !is.null(method$rewiring)) find_kinds(study)
    # What the comparison is made within no longer explains it.
    if (!is.null(kinds)) study <- without_confounder(study, names(kinds))
    by_engine <- if (compares_by_units(study)) compare_cells else compare_samples
    found <- by_engine(study, kinds, is_regulator, settings, run)
    new_network_comparison(found, is_regulator, fdr, study, run)
  }
  if (is.null(by)) {
    return(compare(study, settings))
  }
  compare_within(study, attr(by, "titles"), settings, compare)
}

max_permutations <- 1e4

without_confounder <- function(study, title) {
  if (title %in% study$confounded_by) {
    study$notes <- setdiff(study$notes, study$cautions)
    study["cautions"] <- list(describe_confounders(setdiff(study$confounded_by, title)))
    study <- add_notes(study, study$cautions)
  }
  study
}

# Beside a test, the networks serve for pictures and arrows, which need only their best edges.
# Listing every pair in each would take most of the comparison's time and memory.
brief_networks <- list(whole_pairs = 5000, edges_per_gene = 10, least_edges = 3000)

brief_settings <- function(settings, is_regulator, rules = brief_networks) {
  n_genes <- length(is_regulator)
  settings$max_exact_pairs <- rules$whole_pairs
  if (settings$limits_edges && count_pairs(n_genes, sum(is_regulator)) > rules$whole_pairs) {
    wanted <- max(rules$edges_per_gene * n_genes, rules$least_edges)
    settings$max_edges <- min(settings$max_edges, wanted)
  }
  settings
}

# `samples` is from compare_samples() or compare_cells().
new_network_comparison <- function(samples, is_regulator, fdr, study, run) {
  networks <- samples$networks
  test <- samples[["test"]]
  genes <- colnames(study$values)
  theta <- networks[[1L]]$theta
  changes <- if (is.null(test)) {
    thresholded_changes(networks, genes, theta)
  } else {
    call_changes(tested_changes(test, networks, genes, is_regulator, run$threads), fdr)
  }
  has_gaps <- !is_on_disk(study$values) && anyNA(study$values)
  comparison <- structure(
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
      n_missing = if (has_gaps) sum(is.na(study$values)) else 0L, format_version = 2L
    ),
    class = "network_comparison"
  )
  comparison$n_cells <- samples$n_cells
  comparison
}
