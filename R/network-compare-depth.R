# Makes the conditions of a comparison alike in depth; ?comparison_tests says why.

# Above this share of zeros, they carry a sample's depth whatever was done to the values.
depth_shows_in_zeros <- 0.1
# A smaller difference in depth is one that shuffles give too, so the test allows for it.
unequal_depth_p_value <- 0.05
# Zeros have been untied if the samples' mean ranks vary beyond what their mean values explain: by
# a variance that would link the genes noticeably, plus a share of what is explained, since skewed
# genes leave some. No real set of the benchmarks without zeros passes this.
noticeable_link <- 0.006
share_left_by_skew <- 0.2
# Fewer genes cannot tell depth from their own links.
fewest_depth_genes <- 10L
# In standard deviations: swamps what is left of depth among the zeros of neighbouring samples.
zeros_jitter <- 0.2

# NULL if there is nothing to do, or the `study` to test and a `note`.
even_out_depth <- function(study) {
  if (ncol(study$values) < fewest_count_features && is.null(study_counts(study))) {
    return(NULL)
  }
  counted <- if (is.null(study_counts(study))) study_of_counts(study) else study
  even <- if (is.null(counted)) {
    even_out_zeros(study)
  } else if (differs_in_depth(counted$depth, study$y)) {
    list(
      study = thin_counts(counted),
      note = "Depth differs between the conditions, so the tests are of counts thinned to match"
    )
  }
  if (!is.null(even)) even$note <- paste0(even$note, "; `normalise = \"none\"` keeps the values.")
  even
}

renew_values <- function(study, values) {
  study[c("normalisation", "depth", "needs_preparing")] <- NULL
  study$values[] <- values
  study
}

differs_in_depth <- function(depth, y) {
  distance <- abs(depth - tapply(depth, y, stats::median, na.rm = TRUE)[y])
  differs <- function(x) isTRUE(stats::kruskal.test(x, y)$p.value < unequal_depth_p_value)
  differs(depth) || differs(distance)
}

# Binomial thinning gives exactly the counts that shallower sequencing would have.
thin_counts <- function(study) {
  counts <- study_counts(study)
  depth <- replace(study$depth, is.na(study$depth), stats::median(study$depth, na.rm = TRUE))
  place <- stats::ave(depth, study$y, FUN = function(own) (rank(own) - 0.5) / length(own))
  quantiles <- lapply(split(depth, study$y), stats::quantile, place, names = FALSE, type = 5L)
  target <- pmin(do.call(pmin, unname(quantiles)), depth)
  stored <- which(counts > 0)
  kept <- (2^(target - depth))[(stored - 1) %% nrow(counts) + 1]
  counts[stored] <- stats::rbinom(length(stored), round(counts[stored]), kept)
  study$values <- counts
  study$normalisation[c("base", "offset")] <- 0
  study$depth <- target
  study
}

# The study of the counts behind sparse values that were scaled by sample and perhaps logged, or
# NULL.
study_of_counts <- function(study) {
  values <- study$values
  lowest <- apply(values, 1L, min, Inf, na.rm = TRUE)
  if (mean(values == lowest, na.rm = TRUE) <= depth_shows_in_zeros / 2) {
    return(NULL)
  }
  # If zeros have one value throughout, a sample need not hold one.
  if (mean(lowest == min(lowest)) > 0.25) lowest[] <- min(lowest)
  for (unlog in list(identity, exp, function(x) 2^x, function(x) 10^x)) {
    counts <- apply(unlog(values) - unlog(lowest), 1L, in_least_steps)
    if (are_low_counts(counts)) {
      study <- add_normalisation(renew_values(study, round(t(counts))), "counts")
      return(if (!is.null(study_counts(study))) study)
    }
  }
}

# `counts` has a column a sample. Only low ones can show that they are whole, since rounding in a
# file spoils the others, and zeros and ones alone prove nothing.
are_low_counts <- function(counts) {
  low <- counts < 30
  off <- low & abs(counts - round(counts)) > 0.1
  fits <- colSums(off, na.rm = TRUE) == 0 & colMeans(low, na.rm = TRUE) > 0.25
  n_telling <- sum(low & counts > 1.5, na.rm = TRUE)
  isTRUE(all(counts < 1e9, na.rm = TRUE) && mean(fits) > 0.98 && n_telling >= 10L)
}

# A count of one is the least step between a sample's lowest amounts.
in_least_steps <- function(amounts) {
  amounts / min(diff(utils::head(sort(unique(c(0, amounts))), 5L)), Inf)
}

# Ranks make much of the small differences that an earlier normalisation has put between zeros.
even_out_zeros <- function(study) {
  values <- study$values[, spread_over(seq_len(ncol(study$values)), level_pool_size)]
  some <- values[, spread_over(seq_len(ncol(values)), fewest_count_features)]
  # The share of samples that tie with another for a gene's lowest value.
  share_at_floor <- function(x) {
    at_floor <- function(gene) gene == min(gene, Inf, na.rm = TRUE) & duplicated(gene)
    sum(apply(x, 2L, at_floor), na.rm = TRUE) / max(sum(!is.na(x)), 1)
  }
  as_given <- share_at_floor(some)
  if (share_at_floor(apply(some, 2L, tie_zeros)) > as_given + depth_shows_in_zeros) {
    return(list(
      study = renew_values(study, apply(study$values, 2L, tie_zeros)), by_batch = TRUE,
      note = "Zeros have a value for each batch, so the tests tie them again"
    ))
  }
  if (as_given > depth_shows_in_zeros || ncol(values) < fewest_depth_genes) {
    return(NULL)
  }
  depth <- depth_in_ranks(values, study$y)
  if (!is.null(depth) && lows_follow(some, depth)) {
    list(
      study = renew_values(study, rank_within_depth(study$values, depth, study$y)),
      note = "Zeros follow the samples' depth, so the tests rank genes among samples of like depth"
    )
  }
}

# Former zeros are ranked by depth and nothing else, which the low values of skewed genes are not.
lows_follow <- function(values, depth, rules = untied_rules) {
  follows <- function(gene) {
    low <- which(gene < stats::quantile(gene, 0.5, na.rm = TRUE))
    ranks <- unit_columns(centre_columns(cbind(rank(gene[low]), rank(depth[low]))))
    abs(sum(ranks[, 1L] * ranks[, 2L])) > rules$correlation
  }
  mean(apply(values, 2L, follows)) >= rules$share
}

# NULL if the samples' mean ranks hold little that their mean values do not. Otherwise their mean
# ranks among the low values, which are the former zeros and so follow nothing but depth.
depth_in_ranks <- function(values, y) {
  ranks <- column_ranks(values, seq_len(nrow(values)), seq_len(ncol(values)), 1L)
  by_rank <- split(mean_standard_score(replace(ranks + 0, ranks == 0L, NA)), y)
  left <- Map(by_rank, split(mean_standard_score(values), y), f = function(by_rank, by_value) {
    qr.resid(qr(cbind(1, by_value, rank(by_value))), by_rank)
  })
  unexplained <- vapply(left, stats::var, 1)
  explained <- vapply(by_rank, stats::var, 1) - unexplained
  # Chance alone leaves more among few samples or genes.
  by_chance <- (noticeable_link + 0.1 / ncol(values)) * (1 + 20 / lengths(left))
  if (any(unexplained > by_chance + share_left_by_skew * explained)) {
    is_low <- values < rep(colMeans(values, na.rm = TRUE), each = nrow(values))
    mean_standard_score(replace(ranks + 0, !is_low %in% TRUE, NA))
  }
}

mean_standard_score <- function(values) {
  columns <- summarise_columns(values, NULL)
  scores <- (t(values) - columns$mean) / columns$sd
  means <- colMeans(scores[columns$sd > 0, , drop = FALSE], na.rm = TRUE)
  replace(means, is.na(means), 0)
}

# Removing batches leaves a gene's zeros as one low tie for each. Either its high values have few
# ties, or the low ones lie closer together than the steps of a count would.
tie_zeros <- function(gene) {
  score <- round((gene - mean(gene, na.rm = TRUE)) / stats::sd(gene, na.rm = TRUE), 8L)
  group <- match(score, score)
  # Samples of equal depth tie too, but in small groups.
  tied <- !is.na(score) & tabulate(group)[group] > max(2, length(gene) / 50)
  only_low <- isTRUE(mean(tied[which(score > 0)]) < mean(tied[which(score < 0)]) / 3)
  is_low <- tied & score < 0
  if (!any(is_low)) {
    return(gene)
  }
  ends <- range(score[is_low])
  step <- min(score[which(tied & !is_low)], Inf) - ends[[2L]]
  are_close <- is.finite(step) && diff(ends) < 0.75 * step && length(unique(score[tied])) > 3L
  if (only_low || are_close) replace(gene, is_low, min(gene, na.rm = TRUE)) else gene
}

# Within each condition and band of depth, a gene's values are swapped for sorted normal draws. If
# only depth links two genes, the result is then just independent noise.
rank_within_depth <- function(values, depth, y) {
  n <- nrow(values)
  band_of <- function(own) {
    ceiling(rank(own, ties.method = "first") * floor(sqrt(length(own))) / length(own))
  }
  band <- stats::ave(depth, y, FUN = band_of) + n * as.integer(y)
  spread <- summarise_columns(values, NULL)$sd
  for (gene in which(spread > 0)) {
    rows <- which(!is.na(values[, gene]))
    levels <- values[rows, gene] + stats::rnorm(length(rows), sd = zeros_jitter * spread[[gene]])
    draws <- stats::rnorm(length(rows))
    values[rows[order(band[rows], levels)], gene] <- draws[order(band[rows], draws)]
  }
  values
}
