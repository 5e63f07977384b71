# Makes the conditions of a comparison alike in depth; ?comparison_tests says why.

# Above this share of zeros, they carry a sample's depth whatever was done to the values.
depth_shows_in_zeros <- 0.1
# A smaller difference in depth is one that shuffles give too, so the test allows for it.
unequal_depth_p_value <- 0.05
# Zeros have been untied if samples differ this many times more in their mean rank than in their
# mean value. Residuals of sparse counts reach 5 or more, and no other real set 2.
untied_zeros_ratio <- 2
# In standard deviations: swamps what is left of depth among the zeros of neighbouring samples.
zeros_jitter <- 0.2

# NULL if there is nothing to do, or the `study` to test and a `note`.
even_out_depth <- function(study) {
  undo <- "; `normalise = \"none\"` keeps the values as they are."
  counted <- if (is.null(study_counts(study))) study_of_counts(study) else study
  if (!is.null(counted)) {
    if (!differs_in_depth(counted$depth, study$y)) {
      return(NULL)
    }
    note <- "Depth differs between the conditions, so the tests are of counts thinned to equal depth"
    return(list(study = thin_counts(counted), note = paste0(note, undo)))
  }
  depth <- depth_in_zeros(study)
  if (!is.null(depth)) {
    study$values <- rank_within_depth(study$values, depth, study$y)
    study[c("normalisation", "depth", "needs_preparing")] <- NULL
    note <- "Zeros follow the samples' depth, so the tests rank each gene among samples of like depth"
    list(study = study, note = paste0(note, undo))
  }
}

differs_in_depth <- function(depth, y) {
  distance <- abs(depth - stats::ave(depth, y, FUN = function(own) stats::median(own, na.rm = TRUE)))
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
# NULL. A sample's two lowest values are then a count of 0 and of 1.
study_of_counts <- function(study) {
  values <- study$values
  if (ncol(values) < fewest_count_features) {
    return(NULL)
  }
  for (unlog in list(identity, exp, function(x) 2^x, function(x) 10^x)) {
    as_counts <- function(row) {
      amounts <- unlog(values[row, ])
      amounts <- amounts - min(amounts, Inf, na.rm = TRUE)
      amounts / min(amounts[amounts > 0], Inf, na.rm = TRUE)
    }
    some <- unlist(lapply(spread_over(seq_len(nrow(values)), 20L), as_counts))
    small <- some[which(some > 1 & some < 10)]
    is_sparse <- isTRUE(mean(some == 0, na.rm = TRUE) > depth_shows_in_zeros)
    if (is_sparse && length(small) >= 10L && mean(abs(small - round(small)) < 0.05) > 0.95) {
      study$values[] <- round(t(vapply(seq_len(nrow(values)), as_counts, numeric(ncol(values)))))
      study[c("normalisation", "depth", "needs_preparing")] <- NULL
      study <- add_normalisation(study, "counts")
      return(if (!is.null(study_counts(study))) study)
    }
  }
}

# Each sample's mean rank, if that is the work of zeros that would read as rewiring; or NULL.
depth_in_zeros <- function(study) {
  if (ncol(study$values) < fewest_count_features) {
    return(NULL)
  }
  values <- study$values[, spread_over(seq_len(ncol(study$values)), level_pool_size)]
  ranks <- column_ranks(values, seq_len(nrow(values)), seq_len(ncol(values)), 1L)
  mean_score <- function(x) {
    columns <- summarise_columns(x, NULL)
    scores <- (x - rep(columns$mean, each = nrow(x))) / rep(columns$sd, each = nrow(x))
    means <- rowMeans(scores[, columns$sd > 0, drop = FALSE], na.rm = TRUE)
    replace(means, is.na(means), 0)
  }
  depth <- mean_score(replace(ranks + 0, ranks == 0L, NA))
  spread <- function(x) mean((x - stats::ave(x, study$y))^2)
  untied <- spread(depth) > untied_zeros_ratio * (spread(mean_score(values)) + 1 / ncol(values))
  if (untied || (is_mostly_tied(ranks) && differs_in_depth(depth, study$y))) depth
}

# Whether the typical gene has many samples at its lowest value, or at a few, one a batch.
is_mostly_tied <- function(ranks) {
  n <- nrow(ranks)
  sizes <- matrix(tabulate((ranks + n * (col(ranks) - 1L))[ranks > 0L], length(ranks)), n)
  largest <- max.col(t(sizes), "first")
  size <- sizes[cbind(largest, seq_along(largest))]
  mean(size > max(2, depth_shows_in_zeros * n) & largest <= n / 2 + 1) > 0.5
}

# Within each condition and band of depth, a gene's values are swapped for sorted normal draws. If
# only depth links two genes, the result is then just independent noise.
rank_within_depth <- function(values, depth, y) {
  n <- nrow(values)
  band_of <- function(own) ceiling(rank(own, ties.method = "first") / length(own) * floor(sqrt(length(own))))
  band <- stats::ave(depth, y, FUN = band_of) + n * as.integer(y)
  spread <- summarise_columns(values, NULL)$sd
  for (gene in which(spread > 0)) {
    rows <- which(!is.na(values[, gene]))
    jittered <- values[rows, gene] + stats::rnorm(length(rows), sd = zeros_jitter * spread[[gene]])
    draws <- stats::rnorm(length(rows))
    values[rows[order(band[rows], jittered)], gene] <- draws[order(band[rows], draws)]
  }
  values
}
