# Leaves out the features that are mostly missing, and fills the other gaps. The step holds the
# `fill` of each feature, a column of summaries for each in `scale`, and the names of the
# `rare` ones, whose summaries would show a patient's value.
gaps_step <- function() {
  list(
    uses = marker_uses,
    learn = function(study, rows, keep) {
      if (any_gaps(study$values)) {
        batches <- Filter(is.factor, c(study$covariates, list(study[["cohort"]])))
        learn_gaps(study$values, study$y, rows, keep, batches, study$scale$name == "ct")
      }
    },
    apply = function(step, values, covariates) apply_gaps(step, values),
    subset = function(step, features) take_features(step, match(features, step$features)),
    describe = function(step) {
      paste(
        "Any missing value was filled with the feature's mean in the training samples, or with a",
        "low value where gaps follow the level or the class."
      )
    },
    record = function(step) {
      c(list(markers = step$features, fill = step$fill), lapply(asplit(step$scale, 1L), c))
    },
    restore = function(record) {
      features <- record_names(record$markers, "markers")
      fields <- stats::setNames(nm = c("fill", "mean", "sd", "low_mean", "low_sd"))
      numbers <- lapply(fields, record_numbers, record = record, length(features))
      scale <- do.call(rbind, numbers[-1L])
      list(features = features, fill = numbers$fill, scale = scale, rare = character())
    },
    write_out = write_out_gaps,
    private = function(step) note_names("Too few samples have a value of", step$rare)
  )
}

learn_gaps <- function(values, y = NULL, rows = seq_len(nrow(values)), keep = NULL,
                       batches = NULL, are_non_detects = FALSE) {
  summary <- summarise_columns(values, y, rows)
  far <- outlying_columns(values, rows)
  if (length(far) > 0L) {
    fenced <- summarise_columns(within_fences(values[, far, drop = FALSE], rows), y[rows])
    for (moment in c("mean", "sd")) summary[[moment]][far] <- fenced[[moment]]
  }
  fill <- if (are_non_detects) below_all(values, rows) else choose_fills(summary)
  for (batch in batches) {
    low <- which(fill < summary$mean)
    of_batch <- low[gaps_follow_batch(values[rows, low, drop = FALSE], batch[rows], y[rows])]
    fill[of_batch] <- summary$mean[of_batch]
  }
  step <- list(
    features = colnames(values), fill = fill,
    scale = rbind(
      mean = summary$mean, sd = summary$sd,
      low_mean = summary$low_mean * summary$nonnegative, low_sd = summary$low_sd
    ),
    rare = colnames(values)[length(rows) - summary$n_missing < fewest_shared_patients]
  )
  sparse <- is_mostly_missing(summary)
  sparse[sparse] <- !step$features[sparse] %in% keep
  # A fold with nothing better must still give an answer.
  if (any(sparse) && !all(sparse)) take_features(step, which(!sparse)) else step
}

apply_gaps <- function(step, values) {
  if (identical(colnames(values), step$features) && !any_gaps(values)) {
    return(values)
  }
  prepare_columns(values, step$features, step$fill)
}

take_features <- function(step, columns) {
  step$features <- step$features[columns]
  step$fill <- step$fill[columns]
  step$scale <- step$scale[, columns, drop = FALSE]
  step$rare <- intersect(step$rare, step$features)
  step
}

choose_fills <- function(summary) {
  fill <- summary$mean
  low <- which(summary$n_missing > 0 & summary$n_missing < sum(summary$sizes))
  if (length(low) > 0L && !gaps_follow_level(summary)) low <- low[gaps_follow_class(summary, low)]
  # With no spread to go by, presence must still differ from absence.
  step <- ifelse(summary$sd[low] > 0, 3 * summary$sd[low], pmax(abs(fill[low]), 1))
  fill[low] <- pmax(fill[low] - step, ifelse(summary$nonnegative[low] == 1L, 0, -Inf))
  fill
}

# A whole number, which is no sample's own.
below_all <- function(values, rows) {
  least <- column_limits(values, rows)$low
  floor(replace(least, !is.finite(least), min(least, 0))) - 1
}

# A feature that one whole batch lacks, and that the others mostly have, was not assayed there.
# Where the batch goes with the classes, a gap is low only if gaps follow the class within the
# batches.
gaps_follow_batch <- function(values, batch, y) {
  summary <- summarise_columns(values, batch)
  absent <- summary$observed == 0L & summary$sizes >= 3L
  elsewhere <- colSums(summary$observed) > colSums(summary$sizes * !absent) / 2
  unassayed <- colSums(absent) > 0 & elsewhere
  if (ncol(values) == 0L || !goes_with_class(batch, y)) {
    return(unassayed)
  }
  within <- class_fit(is.na(values) + 0, class_indicators(batch), y)
  unassayed | class_p_values(within, length(y)) > evidence_level
}

gaps_follow_level <- function(summary) {
  measured <- which(summary$n_missing < sum(summary$sizes))
  gaps <- summary$n_missing[measured][order(summary$mean[measured])]
  any(gaps != gaps[[1L]]) &&
    stats::cor(gaps, seq_along(gaps)) * sqrt(length(gaps) - 1) < stats::qnorm(0.01)
}

gaps_follow_class <- function(summary, columns) {
  observed <- summary$observed[, columns, drop = FALSE]
  n <- sum(summary$sizes)
  share <- 1 - summary$n_missing[columns] / n
  chi_squared <- (colSums(observed^2 / summary$sizes) - n * share^2) / (share * (1 - share))
  critical <- stats::qchisq(0.999, max(nrow(observed) - 1L, 1L))
  chi_squared > critical | colSums(observed == 0L) > 0
}

filled_low <- function(steps) {
  steps$gaps$features[steps$gaps$fill < step_ranges(steps)["mean", ]]
}
