# The screen for pairs of markers whose correlation differs between classes. The square of its
# statistic is close to chi-squared on noise. `values` is complete, `y` and `subject` have a value
# for each of its rows, and markers are given and returned as its column numbers.

# The best `top` pairs, best first. Pairs that show no difference at all are left out, so there
# may be fewer. The q-values are over all pairs, and err on the high side if good pairs were cut.
# Pairs that cannot have a q-value of at most `fdr` may be left out too, which saves much time.
screen_rewiring <- function(values, y, rows, columns, top, threads, subject = NULL, fdr = 1,
                            ranks = NULL) {
  screen <- rewiring_input(values, y, rows, columns, subject, threads, ranks)
  if (is.null(screen)) {
    return(list(
      first = integer(), second = integer(), class = integer(),
      statistic = double(), p_value = double(), q_value = double()
    ))
  }
  highest_p <- if (fdr < 1) min(1.001 * fdr * top / screen$scan$n_pairs, 1) else 1
  least <- sqrt(stats::qchisq(highest_p, length(screen$classes) - 1L, lower.tail = FALSE))
  pairs <- most_rewired_pairs(screen$scan, top, max(least, 1e-6), run_inside(threads))
  p_value <- screen$p_value_of(pairs$score)
  list(
    first = columns[pairs$first],
    second = columns[pairs$second],
    class = outstanding_class(screen, pairs$first, pairs$second),
    statistic = pairs$score,
    p_value = p_value,
    q_value = pair_q_values(p_value, screen$scan$n_pairs)
  )
}

# For each column of `values`, in order: its best `partner`, and that pair's `class`, `statistic`,
# `p_value` and `q_value` (over all pairs). A marker that cannot be tested has no partner or class.
rewiring_partners <- function(values, y, subject, run) {
  n_markers <- ncol(values)
  screen <- rewiring_input(values, y, seq_along(y), seq_len(n_markers), subject, run$threads)
  if (is.null(screen)) {
    abort(c(
      "The rewiring screen needs two markers, and two classes of {min_samples_to_correlate} or more
       independent samples.",
      x = "The data have {n_markers} marker{?s}, and the classes have
           {subjects_per_class(y, subject)} independent samples."
    ))
  }
  scan <- screen$scan
  plan_job(
    paste("Screening", format_count(scan$n_pairs), "pairs of markers"),
    rewiring_seconds(2 * scan$n_pairs * scan$work), run,
    "Screen fewer markers, with {.arg gene_set}."
  )
  best <- scan_pairs(
    "Finding rewired partners", scan, scan$data, rewired_partners_shard, run, merge_partners
  )
  paired <- which(!is.na(best$partner))
  class <- rep(NA_integer_, n_markers)
  class[paired] <- outstanding_class(screen, paired, best$partner[paired])
  p_value <- screen$p_value_of(best$statistic)
  all <- rewiring_histograms(scan, cbind(scan$data$ranked$labels), "Counting rewired pairs", run)
  # Two markers can be each other's partner, and their pair counts once.
  key <- pair_key(seq_len(n_markers), best$partner, n_markers)
  distinct <- !duplicated(key)
  histogram <- pair_histogram(drop(all$counts), statistic_bins_per_unit, screen$p_value_of)
  q_value <- pair_q_values(p_value[distinct], scan$n_pairs, histogram)
  list(
    partner = best$partner,
    class = class,
    statistic = best$statistic,
    p_value = p_value,
    q_value = q_value[match(key, key[distinct])]
  )
}

rewired_partners_shard <- function(range, data, threads, so_far) {
  .Call(ffi_rewired_partners, data$ranked, range, engine(threads))
}

# A later range holds only later partners, so a tie stays with the earlier one.
merge_partners <- function(so_far, result) {
  if (is.null(so_far)) {
    return(result)
  }
  better <- result$statistic > so_far$statistic
  Map(function(old, new) replace(old, better, new[better]), so_far, result)
}

# The `scan`, the codes of the `classes` that are large enough to take part, and `p_value_of()` a
# statistic; or NULL if there is nothing to compare.
rewiring_input <- function(values, y, rows, columns, subject, threads, ranks = NULL) {
  labels <- as.integer(y)[rows]
  if (anyDuplicated(subject[rows]) > 0L) {
    units <- average_replicates(values[rows, columns, drop = FALSE], labels, subject[rows])
    values <- units$values
    labels <- units$y
    rows <- seq_along(labels)
    columns <- seq_along(columns)
  }
  classes <- which(tabulate(labels) >= min_samples_to_correlate)
  if (length(classes) < 2L || length(columns) < 2L) {
    return(NULL)
  }
  labels <- match(labels, classes)
  used <- !is.na(labels)
  # Any `ranks` are those of all the rows that were given.
  if (sum(used) != NROW(ranks)) ranks <- NULL
  ranked <- rank_in_classes(values, labels[used], threads, rows[used], columns, ranks)
  p_value_of <- function(size) stats::pchisq(size^2, length(classes) - 1L, lower.tail = FALSE)
  list(scan = rewiring_scan(ranked), classes = classes, p_value_of = p_value_of)
}

# The class whose correlation lies furthest from the others', in standard errors. Two classes are
# equally far from each other, and then it is the one with the stronger correlation.
outstanding_class <- function(screen, first, second) {
  found <- class_correlations(screen$scan$data$ranked, first, second)
  total <- rowSums(found$weight)
  gap <- found$z - rowSums(found$weight * found$z) / total
  distance <- gap^2 * found$weight / (total - found$weight)
  two_sided <- rowSums(found$weight > 0) == 2L
  distance[two_sided, ] <- abs(found$z[two_sided, ])
  screen$classes[max.col(distance, ties.method = "first")]
}
