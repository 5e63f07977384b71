#' The tests of `compare_networks()`
#'
#' @section Pairs:
#' Within each condition \eqn{g}, of \eqn{n_g} samples, every gene is replaced by the normal scores
#' of its ranks. With \eqn{r_g} the correlation of two genes' scores,
#' \deqn{z_g = \mathrm{atanh}(c\, r_g), \qquad T = \sqrt{\sum_g w_g (z_g - \bar z)^2},}{
#'   z_g = atanh(c r_g),  T = sqrt(sum(w_g (z_g - z)^2)),}
#' where the mean is weighted by \eqn{w_g = (n_g - 3) t_1 t_2}. Tied values share the mean of their
#' scores, and \eqn{t} is the share of a gene's sum of squared scores that is left: 1 without ties,
#' and 0 for a gene that is constant in the condition. The factor
#' \eqn{c = 1 - 1 / (2 \min n_g)} keeps a perfect correlation in a small group from counting for
#' more than its chance. For two conditions, \eqn{T} is the difference in standard errors.
#'
#' No missing value is filled. A pair's \eqn{r_g} and \eqn{w_g} are from the samples that have both
#' genes, and it takes no part in a condition with fewer than 5 of them. The effects of `adjust` are
#' estimated on all samples, beside the conditions' own.
#'
#' For `method = "rbm"`, \eqn{T} is computed a second time with \eqn{z_g = 3 \sqrt{s_g}}{
#' z_g = 3 sqrt(s_g)}, where \eqn{s_g} is the pair's score in [rbm_methods], and the larger \eqn{T}
#' counts. A gene with missing values is compared by correlation alone.
#'
#' @section Genes:
#' A gene's evidence is the mean of \eqn{T^2} over its pairs, each weighted by the square of the
#' mean of \eqn{(c\, r_g)^2}{(c r_g)^2} over the conditions. So pairs that are linked in no
#' condition, which are most and hold only noise, have little say. Its `statistic` is that evidence
#' less its mean over the true and the shuffled labels, in standard deviations.
#'
#' @section Shuffles:
#' The conditions are shuffled, and everything is computed again, ranks included. The `p_value`
#' of a pair is the share of all pairs' statistics, true and shuffled, that reach its own (in steps
#' of 1/64), and its `q_value` is Benjamini and Hochberg's. Genes are tested likewise, with the
#' first 1,000 shuffles. Correlated genes make false findings come in bursts, so no `q_value` is
#' below the overall p-value, which ranks the best q-value of the true labels among those of the
#' shuffles.
#'
#' Every shuffle is applied twice, to the data as given and to the scores within the true
#' conditions (in which tied zeros stay tied), and the less significant result is reported.
#' The first makes the chance of any
#' finding at most `fdr` when the conditions do not differ at all, however the genes depend on each
#' other. The second keeps shifts in level from reading as rewiring.
#'
#' @section Cells of several subjects:
#' Counts are first thinned at random until, within each type of cell, the conditions have the same
#' depths and each gene the same mean. A subject's cells in one condition then give a correlation
#' \eqn{r} of the logged values, less their means in each type and a parabola in depth. It is shrunk
#' for skewness as in [network_methods], and becomes \eqn{z = \mathrm{atanh}(0.99 r)}{
#' z = atanh(0.99 r)}. The subject's weight is \eqn{1 / (1 / f + v)}, for \eqn{f} degrees of freedom
#' among its cells and the variance \eqn{v} between subjects that linked pairs show.
#'
#' A pair's \eqn{z} are regressed on the conditions, beside the subjects that are in several and the
#' columns of `adjust` that describe subjects. With \eqn{E} the conditions' sum of squares and
#' \eqn{R} the residual one on \eqn{d} degrees of freedom, the statistic is
#' \eqn{\sqrt{E (d + 8) / (R + 8)}}{sqrt(E (d + 8) / (R + 8))}, a moderated t. A gene's evidence is
#' the mean of \eqn{E / (E + R + 8)} over its pairs, weighted by the square of their mean \eqn{z^2}.
#'
#' Three subjects a condition can be shuffled in only ten ways. So each shuffle is a random rotation
#' of the contrasts between subjects, the same for all pairs. That is exact for normal \eqn{z},
#' however the pairs depend on each other. P- and q-values follow as above.
#'
#' Independent cells with over 50 million values, zeros included, are cut into ten batches a
#' condition, which stand for subjects.
#'
#' @section Depth:
#' Shallow samples have noisier counts and more zeros, which changes correlations even after
#' normalising. Unless `normalise = "none"`, the tests, and the correlations in the table of
#' changes, are of data in which the conditions are alike in this.
#'
#' If depth differs between the conditions, in level or in spread, counts are thinned at random
#' until each condition has the depths of the shallowest, quantile by quantile. Nothing else can be
#' mended so. The call therefore asks for the counts where the conditions differ in their zeros,
#' or where residuals or a batch correction have parted the zeros.
#' @name comparison_tests
NULL

# Enough for a gene's p-value, since genes pool their shuffles.
max_gene_shuffles <- 1000L

# `samples` is from condition_samples(). Returns:
#   pairs      those that differ most, as column numbers, with their statistics, p- and q-values
#   profile    those pairs in each condition
#   genes      the test of each gene, and its `n_changes` at `fdr`, in the order of the columns
#   n_reached  for each distinct `q_value` among all pairs, the `n_pairs` that reach it
#   p_value    for any difference at all
test_rewiring <- function(samples, is_regulator, shuffles, measure, max_pairs, fdr, run) {
  genes <- order(!is_regulator)
  n_first <- min(sum(is_regulator), length(genes) - 1L)
  ranked <- rank_in_classes(samples$values, samples$y, run$threads, columns = genes)
  scan <- rewiring_scan(ranked, n_first, measure)
  pairs <- most_rewired_pairs(scan, max_pairs, 0, run)
  nulls <- shuffle_both_ways(scan, shuffles, run)
  test <- Map(pmax, pooled_test(nulls$as_given$counts), pooled_test(nulls$standardised$counts))
  bin <- statistic_bin(pairs$score, length(test$q_value))
  reaching <- upper_tail(nulls$as_given$counts[, 1L])
  steps <- which(!duplicated(test$q_value) & reaching > 0)
  both <- lapply(nulls, test_genes)
  by_gene <- Map(pmax, both$as_given, both$standardised)
  by_gene$statistic <- pmin(both$as_given$statistic, both$standardised$statistic)
  by_gene$n_changes <- count_changed_partners(scan, pairs, test$q_value <= fdr, reaching, run)
  list(
    pairs = list(
      first = genes[pairs$first], second = genes[pairs$second], statistic = pairs$score,
      p_value = test$p_value[bin], q_value = test$q_value[bin]
    ),
    profile = measure$profile(scan$data, pairs$first, pairs$second, run$threads),
    genes = take_pairs(by_gene, order(genes)),
    n_reached = list(q_value = test$q_value[steps], n_pairs = reaching[steps]),
    permutations = ncol(shuffles),
    p_value = test$overall
  )
}

# rewiring_histograms() of the true labels and then the shuffles, under two nulls. Each fails where
# the other holds: the data as given when genes shift between conditions, and the scores within the
# conditions when standardising loosens ties that genes share. So a finding must pass both.
shuffle_both_ways <- function(scan, shuffles, run) {
  ranked <- scan$data$ranked
  as_given <- rewiring_histograms(scan, cbind(ranked$labels, shuffles), "Shuffling conditions", run)
  scores <- .Call(ffi_normal_scores, ranked, engine())
  standardised <- rewiring_histograms(
    rewiring_scan(rank_in_classes(scores, ranked$labels, run$threads), scan$n_first, scan$measure),
    shuffles, "Shuffling standardised conditions", run
  )
  standardised <- Map(function(true, null) cbind(true[, 1L], null), as_given, standardised)
  list(as_given = as_given, standardised = standardised)
}

# A gene's mean squared statistic, standardised among its own labellings, which lets the genes pool
# their shuffles. A gene with no pair to test takes no part.
test_genes <- function(null) {
  times <- seq_len(min(ncol(null$evidence), max_gene_shuffles + 1L))
  means <- null$evidence[, times, drop = FALSE] /
    pmax(null$strength[, times, drop = FALSE], .Machine$double.xmin)
  gaps <- means - rowMeans(means)
  spread <- sqrt(rowMeans(gaps^2))
  tested <- which(means[, 1L] > 0 & spread > 1e-6)
  n_genes <- nrow(means)
  found <- list(statistic = numeric(n_genes), p_value = rep(1, n_genes), q_value = rep(1, n_genes))
  if (length(tested) == 0L) {
    return(found)
  }
  z <- gaps[tested, , drop = FALSE] / spread[tested]
  bin <- floor(z * statistic_bins_per_unit)
  bin <- bin - min(bin) + 1
  n_bins <- max(bin)
  test <- pooled_test(matrix(tabulate(bin + n_bins * (col(bin) - 1), n_bins * ncol(bin)), n_bins))
  found$statistic[tested] <- z[, 1L]
  found$p_value[tested] <- test$p_value[bin[, 1L]]
  found$q_value[tested] <- test$q_value[bin[, 1L]]
  found
}

# `passes` and `reaching` are by bin. The pairs are scanned again only if `pairs` lacks some.
count_changed_partners <- function(scan, pairs, passes, reaching, run) {
  lowest <- match(TRUE, passes, nomatch = length(passes) + 1L)
  n_changed <- c(reaching, 0)[[lowest]]
  if (n_changed <= length(pairs$score)) {
    changed <- seq_len(n_changed)
    return(tabulate(c(pairs$first[changed], pairs$second[changed]), scan$n_genes))
  }
  data <- c(scan$data, least = (lowest - 1) / statistic_bins_per_unit)
  counts <- scan_pairs("Counting changes", scan, data, scan$measure$degree_shard, run, add_results)
  as.integer(counts)
}

# Refuses a test that would not finish, before any network is inferred.
plan_rewiring_test <- function(samples, is_regulator, permutations, measure, run) {
  n_pairs <- count_pairs(length(is_regulator), sum(is_regulator))
  plan_job(
    paste("Testing", format_count(n_pairs), "pairs of genes", 2L * permutations, "times"),
    rewiring_seconds(2 * (permutations + 1) * n_pairs * measure$work(tabulate(samples$y))), run,
    "Give fewer genes, {.arg regulators} or {.arg permutations}."
  )
}

draw_shuffles <- function(samples, permutations, fdr) {
  shuffles <- shuffle_labels(samples$y, samples$subject, permutations)
  # A shuffle that only renames the conditions ties with the true labels.
  grouping <- function(labels) match(labels, unique(labels))
  repeats <- sum(colSums(apply(shuffles, 2L, grouping) != grouping(samples$y)) == 0)
  least <- (1 + repeats) / (1 + permutations)
  if (least > fdr) {
    warn(c(
      "No change can reach {.code fdr = {fdr}}: the lowest possible q-value is {signif(least, 2)}.",
      i = if (repeats == 0) {
        "Raise {.arg permutations}."
      } else {
        "There are so few subjects that shuffles repeat the true conditions."
      }
    ))
  }
  shuffles
}
