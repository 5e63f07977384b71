#' Compare gene networks between conditions
#'
#' Infers one network for each condition, and tests every pair of genes for a difference between
#' the conditions. An edge that is significant in one condition and not in another has not thereby
#' changed, so the difference itself is tested.
#'
#' @section The statistic:
#' Within each condition \eqn{g}, of \eqn{n_g} samples, every gene is replaced by the normal scores
#' of its ranks. A change in a gene's level, spread or scale therefore has no effect, and outliers
#' have little. With \eqn{r_g} the correlation of two genes' scores,
#' \deqn{z_g = \mathrm{atanh}(c\, r_g), \qquad T = \sqrt{\sum_g w_g (z_g - \bar z)^2},}{
#'   z_g = atanh(c r_g),  T = sqrt(sum(w_g (z_g - z)^2)),}
#' where the mean is weighted by \eqn{w_g = (n_g - 3) t_1 t_2}. Tied values share the mean of their
#' scores, and \eqn{t} is the share of a gene's sum of squared scores that is left: 1 without ties,
#' and 0 for a gene that is constant in the condition. The factor
#' \eqn{c = 1 - 1 / (2 \min n_g)} keeps a perfect correlation in a small group from counting for
#' more than its chance. For two conditions, \eqn{T} is the difference in standard errors.
#'
#' This is a change of association, which may be indirect: when a regulator loses its targets, the
#' targets also lose their correlation with each other.
#'
#' @section The test:
#' The condition labels are shuffled, and \eqn{T} is computed again, ranks included, for every
#' pair. A pair's `p_value` is the share of all statistics, true and shuffled, that reach its own
#' (in steps of 1/64), and its `q_value` is Benjamini and Hochberg's over all pairs. Correlated
#' genes make false findings come in bursts, so no `q_value` is below the overall p-value, which
#' ranks the best q-value of the true labels among those of the shuffles.
#'
#' Every shuffle is applied twice, to the data as given and to the scores within the true
#' conditions, and the larger p- and q-values are reported. The first makes the chance of any
#' finding at most `fdr` when the conditions do not differ at all, however the genes depend on each
#' other. The second keeps shifts in level from reading as rewiring.
#'
#' A subject's samples in one condition are averaged. A subject with samples in several conditions
#' has its labels shuffled among them. Missing values are filled within each condition, and the
#' effects of `adjust` are estimated on all samples, beside the conditions' own. A gene that is
#' constant or mostly missing in a condition takes no part there.
#'
#' @section Kinds of change:
#' A change is described between `from_condition` and `to_condition`: the two conditions that lie
#' most standard errors apart, in the order of the levels of `y`. The pair counts as an edge in the
#' one where it is stronger, and in the other too if it has p <= 0.01 there.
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
#' `"rbm"` has the same test, and also finds changes of dependence that is not monotone, such as a
#' U shape. \eqn{T} is computed a second time with \eqn{z_g = 3 \sqrt{s_g}}{z_g = 3 sqrt(s_g)},
#' where \eqn{s_g} is the pair's score in [rbm_methods], and the larger \eqn{T} counts. It trains
#' every pair again for each shuffle, so it suits up to some hundreds of genes.
#'
#' `"bridged_rbm"` is the published comparison, and has **no test**: each network is cut at
#' `theta`, and their edges are matched. `from_condition` is the first condition, and
#' `to_condition` the first that differs from it. Two runs on the very same samples also differ in
#' most of their edges, so this reproduces the paper and is no evidence of rewiring.
#'
#' @section Cost and limits:
#' Time grows with pairs times samples times permutations. No genes-by-genes matrix is held. Each
#' condition needs 5 subjects. Across thousands of genes, tens of subjects a condition show only the
#' largest changes.
#'
#' @inheritParams regulanet-arguments
#' @inheritParams infer_network
#' @param y Vector with each sample's condition, or the name of a sample column. Changes are
#'   described in the order of its levels, so make it a factor with the baseline first.
#' @param fdr Number above 0 and at most 1: the false discovery rate at which a pair has changed.
#' @param regulators `NULL`, or a character vector of gene names. Only pairs with at least one of
#'   them are compared.
#' @param max_edges Whole number, or `Inf`: the most edges to keep in each network, and the most
#'   pairs to keep in the table of tested changes. All pairs are tested.
#' @param permutations Whole number up to 10,000: how often to shuffle the conditions. No q-value
#'   can be below `1 / (permutations + 1)`.
#' @return A list of class `network_comparison`; see [network_comparison] for its methods.
#' * `changes`: a data frame with a row a pair, the largest difference first.
#'     * `regulator`, `target`: the genes, in the direction of the pair's arrow.
#'     * `weight_<condition>`: \eqn{r_g}. For `"bridged_rbm"`, the edge's weight, or 0 for no edge.
#'     * `change`, `p_value`, `q_value`, `from_condition`, `to_condition`, `statistic`: as above.
#'       `"bridged_rbm"` has `NA` for the numbers.
#'     * `trend`: what `change` would be if it were significant.
#'     * `directed`: `FALSE` where no network has an arrow for the pair, so that the order of the
#'       genes means nothing.
#'     * `score_<condition>`: \eqn{s_g}, for `"rbm"` only.
#' * `networks`: a list with each condition's `gene_network`.
#' * `p_value`: the overall p-value, for any difference in wiring.
#' * `n_pairs`: the number of pairs compared.
#' * `n_samples`: the number of subjects in each condition.
#' * `paired`: whether any subject has samples in several conditions.
#' * `conditions`, `genes`, `method`, `fdr`, `theta`, `permutations`: what was compared, and how.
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
#' @export
compare_networks <- function(x, y, subject = NULL, fdr = 0.05, ..., method = "regression",
                             direction = NULL, regulators = NULL, max_edges = 1e5,
                             permutations = 100, theta = NULL, adjust = NULL, assay = NULL,
                             threads = getOption("regulanet.threads", 2),
                             BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  fdr <- check_number(fdr, min = 0, max = 1, open = TRUE)
  permutations <- check_count(permutations, min = 1, max = 1e4)
  settings <- network_settings(method, direction, max_edges, theta = theta)
  run <- run_settings(threads, BPPARAM, checkpoint)
  study <- as_study(x, y, subject, adjust, assay, min_class_size = min_samples_to_correlate)
  samples <- prepare_conditions(study, run$threads)
  is_regulator <- match_regulators(regulators, colnames(samples$values))
  rewiring <- list(regression = correlation_measure, rbm = rbm_measure)[[settings$method]]
  shuffles <- if (!is.null(rewiring)) {
    plan_rewiring_test(samples, is_regulator, permutations, rewiring(), run)
    draw_shuffles(samples, permutations, fdr)
  }
  networks <- condition_networks(samples, is_regulator, settings, run)
  test <- if (!is.null(rewiring)) {
    test_rewiring(samples, is_regulator, shuffles, rewiring(), settings$max_edges, run)
  }
  new_network_comparison(networks, test, samples, is_regulator, fdr)
}

# Complete, adjusted `values` with a row for each subject in each condition; their `y` and
# `subject`; and the `design` of the covariates, or NULL.
prepare_conditions <- function(study, threads) {
  prepared <- prepare_genes(study, threads)
  values <- prepared$values
  measured <- study$values[, colnames(values), drop = FALSE]
  # One fill for all conditions would be an outlier wherever a gene's level shifts.
  values[is.na(measured)] <- NA
  for (rows in split(seq_along(study$y), study$y)) {
    within <- learn_preparation(values, rows = rows)
    values[rows, within$features] <- apply_preparation(within, values, rows = rows)
    # Neither filling nor adjusting may give a gene a spread that it did not have here.
    summary <- summarise_columns(measured, NULL, rows)
    values[rows, is_mostly_missing(summary) | summary$sd == 0] <- 0
  }
  samples <- average_replicates(values, study$y, study$subject)
  if (!is.null(prepared$design)) {
    samples$design <- average_replicates(prepared$design, study$y, study$subject)$values
  }
  check_comparable(samples)
  samples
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

condition_networks <- function(samples, is_regulator, settings, run) {
  lapply(split(seq_along(samples$y), samples$y), function(rows) {
    design <- samples$design[rows, , drop = FALSE]
    build_network(samples$values[rows, , drop = FALSE], is_regulator, settings, run, design)
  })
}

# `test` is from test_rewiring(), or NULL for the published comparison.
new_network_comparison <- function(networks, test, samples, is_regulator, fdr) {
  genes <- colnames(samples$values)
  theta <- networks[[1L]]$theta
  changes <- if (is.null(test)) {
    thresholded_changes(networks, genes, theta)
  } else {
    call_changes(tested_changes(test, networks, genes, is_regulator), fdr)
  }
  structure(
    list(
      changes = changes, networks = networks, p_value = test$p_value %||% NA_real_,
      n_pairs = count_pairs(length(genes), sum(is_regulator)),
      n_samples = lengths(split(samples$y, samples$y)),
      paired = anyDuplicated(samples$subject) > 0L,
      conditions = names(networks), genes = genes, method = networks[[1L]]$method, fdr = fdr,
      theta = theta, permutations = test$permutations %||% 0L, format_version = 1L
    ),
    class = "network_comparison"
  )
}
