# Wilcoxon tests of each class against the rest, by the rules of stats::wilcox.test(): exact below
# 50 samples without ties, and otherwise normal, corrected for ties and continuity.

wilcoxon_table <- function(values, y, subject, threads) {
  codes <- subject_codes(y, subject)
  spans <- rowSums(subject_class_counts(y, codes) > 0L) > 1L
  if (any(spans) && !all(spans)) {
    abort(c(
      "The Wilcoxon test needs every {.arg subject} paired, or none.",
      x = "Found in one class only: {.val {as.character(unique(subject)[!spans])}}.",
      i = "Use {.code method = \"rpm\"}, which takes any design, or leave these subjects out."
    ))
  }
  by_class <- if (any(spans)) {
    lapply(levels(y), function(class) signed_rank_test(values, y == class, codes, threads))
  } else {
    rank_sum_tests(subject_means(values, codes), y[!duplicated(codes)], threads)
  }
  field <- function(name) do.call(cbind, lapply(by_class, `[[`, name))
  screen_table(colnames(values), levels(y), field("statistic"), field("p_value"), field("effect"))
}

rank_sum_tests <- function(values, y, threads) {
  n <- length(y)
  ranked <- screen_by_rank(values, seq_len(n), as.integer(y), nlevels(y), threads)
  lapply(seq_len(nlevels(y)), function(class) {
    size <- sum(as.integer(y) == class)
    pairs <- as.double(size) * (n - size)
    wilcoxon_test(
      excess = round(ranked$statistic[, class] * pairs) / 2, expected = pairs / 2,
      variance = pairs / 12 * (n + 1 - ranked$ties / (n * (n - 1))),
      exact = ranked$ties == 0 & max(size, n - size) < 50,
      lower_tail = function(statistic) stats::pwilcox(statistic, size, n - size)
    )
  })
}

signed_rank_test <- function(values, in_class, codes, threads) {
  side <- function(chosen) {
    rows <- which(chosen & codes %in% codes[in_class])
    rows <- rows[order(codes[rows])]
    subject_means(values[rows, , drop = FALSE], codes[rows])
  }
  change <- side(in_class) - side(!in_class)
  n <- nrow(change)
  # Ranking the changes among their mirror images gives each its signed rank, zeros counted.
  ranked <- screen_by_rank(rbind(change, -change), seq_len(2L * n), rep(1:2, each = n), 2L, threads)
  zeros <- unname(colSums(change == 0))
  signed_sum <- round(ranked$statistic[, 1L] * n^2) / 2 - (zeros - 0.5) * colSums(sign(change))
  ties <- (ranked$ties - (2 * zeros)^3 + 2 * zeros) / 2
  used <- n - zeros
  wilcoxon_test(
    excess = unname(signed_sum) / 2, expected = used * (used + 1) / 4,
    variance = used * (used + 1) * (2 * used + 1) / 24 - ties / 48,
    exact = ties == 0 & zeros == 0 & n < 50,
    lower_tail = function(statistic) stats::psignrank(statistic, n)
  )
}

# `excess` is the statistic less its expectation.
wilcoxon_test <- function(excess, expected, variance, exact, lower_tail) {
  z <- pmax(abs(excess) - 0.5, 0) / sqrt(pmax(variance, .Machine$double.xmin))
  tail <- stats::pnorm(-z)
  mirrored <- (expected - abs(excess))[exact]
  distinct <- unique(mirrored)
  tail[exact] <- lower_tail(distinct)[match(mirrored, distinct)]
  list(statistic = expected + excess, effect = excess, p_value = pmin(2 * tail, 1))
}
