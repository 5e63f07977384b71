# The permutation test of compare_networks(), whose help page describes it.

# `samples` is from prepare_conditions(). Returns `pairs` (those that differ most, as column
# numbers, with p- and q-values), `profile` (those pairs in each condition), `permutations`, and the
# `p_value` for any difference at all.
test_rewiring <- function(samples, is_regulator, shuffles, measure, max_pairs, run) {
  genes <- order(!is_regulator)
  n_first <- min(sum(is_regulator), length(genes) - 1L)
  ranked <- rank_in_classes(samples$values, samples$y, run$threads, columns = genes)
  scan <- rewiring_scan(ranked, n_first, measure)

  pairs <- most_rewired_pairs(scan, max_pairs, 0, run)
  as_given <- rewiring_histograms(scan, cbind(ranked$labels, shuffles), "Shuffling conditions", run)
  scores <- .Call(ffi_normal_scores, ranked, engine())
  standardised <- rewiring_histograms(
    rewiring_scan(rank_in_classes(scores, samples$y, run$threads), n_first, measure), shuffles,
    "Shuffling standardised conditions", run
  )
  # Each null fails where the other holds: the first when genes shift between conditions, the second
  # when standardising loosens ties that genes share. So a pair must stand out against both.
  test <- Map(pmax, pooled_test(as_given$counts), pooled_test(cbind(as_given$counts[, 1L], standardised$counts)))

  bin <- statistic_bin(pairs$score, nrow(as_given$counts))
  list(
    pairs = list(
      first = genes[pairs$first], second = genes[pairs$second], statistic = pairs$score,
      p_value = test$p_value[bin], q_value = test$q_value[bin]
    ),
    profile = measure$profile(scan$data, pairs$first, pairs$second, run$threads),
    permutations = ncol(shuffles),
    p_value = test$overall
  )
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
