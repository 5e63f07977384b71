# Removes each sample's depth, loading or brightness. Beside the fields of its normalisation, the
# step holds the `references` from which a sample's level comes, and their usual values in
# `profile`. `by_total` says that the level is from their sum, and not from their typical ratio.
normalise_step <- function() {
  list(
    learn = function(study, rows, keep) {
      normalisation <- study$normalisation
      if (is.null(normalisation)) {
        return(NULL)
      }
      step <- learn_references(study$given, rows, normalisation, normalisation$n_references)
      c(list(features = colnames(study$values)), step)
    },
    apply = apply_normalisation,
    subset = function(step, features) replace(step, "features", list(features)),
    inputs = function(step) step$references,
    describe = function(step) {
      n <- length(step$references)
      paste0(step$text, if (n > 0L) paste(", by", count_of(n, "reference feature")), ".")
    },
    record = function(step) {
      single <- c("method", "prior", "base", "offset", "by_total", "text")
      c(lapply(step[single], jsonlite::unbox), step[c("features", "references", "profile")])
    },
    restore = restore_normalisation
  )
}

restore_normalisation <- function(record) {
  references <- as.character(unlist(record$references))
  number <- function(field, n = 1L) record_numbers(record, field, n)
  list(
    features = record_names(record$features, "features"),
    method = check_choice(record$method, c("counts", "median", "ranks"), name = "method"),
    prior = number("prior"), base = number("base"), offset = number("offset"),
    text = check_string(record$text), references = references,
    profile = if (length(record$profile) > 0L) number("profile", length(references)),
    by_total = check_flag(record$by_total)
  )
}

apply_normalisation <- function(step, values, covariates = NULL) {
  columns <- column_numbers(values, step$features)
  if (step$method != "ranks") {
    return(remove_levels(values, columns, step, sample_levels(step, values)))
  }
  references <- column_numbers(values, step$references)
  ranks <- .Call(ffi_rank_within_rows, as.matrix(values), columns, references)
  `dimnames<-`(ranks, list(rownames(values), step$features))
}

remove_levels <- function(values, columns, step, level) {
  features <- colnames(values)[columns]
  if (step$prior == 0) {
    return(as.matrix(take_columns(values, features)) - level)
  }
  if (is_sparse(values) && step$prior == 1) {
    return(log_sparse(take_columns(values, features), step, level))
  }
  logs <- log_amounts(as.matrix(values), columns, step, level)
  `dimnames<-`(logs, list(rownames(values), features))
}

# log2(amount / 2^level + prior), for the amounts behind `columns` of the values.
log_amounts <- function(values, columns, step, level, prior = step$prior) {
  .Call(ffi_log_amounts, values, columns, 2^-level, prior, step$base, step$offset)
}

# A prior of one leaves zeros as they are.
log_sparse <- function(values, step, level) {
  values@x <- .Call(ffi_log_stored, values@x, values@i, 2^-level, step$base, step$offset)
  values
}

# The counts behind values that may have come logged.
amounts_of <- function(values, step) {
  if (step$base == 0) {
    return(values)
  }
  unlog <- function(logs) round(step$base^logs - step$offset)
  if (!is_sparse(values)) {
    return(unlog(values))
  }
  values@x <- unlog(values@x)
  values
}

# Each sample's level, as log2 of its ratio to the training samples' if the values are amounts. It
# is NA for a sample that has no reference feature.
sample_levels <- function(step, values) {
  if (length(step$references) == 0L) {
    return(numeric(nrow(values)))
  }
  references <- take_columns(values, step$references)
  if (!step$by_total) {
    return(.Call(ffi_row_levels, reference_logs(references, step), step$profile))
  }
  amounts <- amounts_of(references, step)
  usual <- sum(step$profile) -
    if (is.matrix(amounts) && anyNA(amounts)) drop(unname(is.na(amounts)) %*% step$profile) else 0
  total <- pmax(margins(amounts)$rows, step$prior / 2)
  log2(total / replace(usual, usual <= 1e-9 * sum(step$profile), NA))
}

# With this part of a count added, the middle logs centre on the log of the mean at any depth.
reference_logs <- function(references, step) {
  references <- as.matrix(references)
  if (step$prior == 0) {
    return(references)
  }
  level <- numeric(nrow(references))
  log_amounts(references, seq_len(ncol(references)), step, level, step$prior * reference_offset)
}

# The step without its `features`. It has at most `n_references`, unless counts are very sparse.
learn_references <- function(values, rows, normalisation, n_references) {
  step <- normalisation[c("method", "prior", "base", "offset", "text")]
  usual <- column_presence(values, rows, step)
  eligible <- which(usual$share >= least_reference_presence)
  scarce <- length(eligible) < max(min(20, ncol(values) / 2), sum(usual$share > 0) / 20)
  if (scarce && step$prior > 0) {
    return(c(step, references_by_total(values, rows, step, n_references), by_total = TRUE))
  }
  if (scarce) eligible <- which(usual$share >= stats::median(usual$share[usual$share > 0]))
  means <- usual$mean[eligible] %||% margins(values[rows, eligible, drop = FALSE])$columns
  eligible <- eligible[order(-means)]
  found <- if (step$method == "ranks") {
    list(references = colnames(values)[spread_over(eligible, n_references)], profile = NULL)
  } else {
    pool <- values[rows, spread_over(eligible, level_pool_size), drop = FALSE]
    steadiest_references(reference_logs(pool, step), colnames(pool), n_references)
  }
  c(step, found, by_total = FALSE)
}

# The `share` of samples that have each feature, and its `mean` unless the values are sparse.
column_presence <- function(values, rows, step) {
  if (is_sparse(values)) {
    if (length(rows) < nrow(values)) values <- values[rows, , drop = FALSE]
    share <- if (step$prior > 0) diff(values@p) / length(rows) else rep(1, ncol(values))
    return(list(share = share))
  }
  nothing <- if (step$base == 0) 0 else log(step$offset + 0.5, step$base)
  if (step$prior == 0) nothing <- -Inf
  if (step$method == "median") nothing <- max(nothing, shared_floor(values, rows))
  .Call(ffi_column_presence, values, rows, nothing)
}

# The limit of detection, where it was written for all that lay below. It follows no level.
shared_floor <- function(values, rows) {
  some <- values[rows, spread_over(seq_len(ncol(values)), fewest_even_features)]
  least <- min(some, Inf, na.rm = TRUE)
  if (sum(some == least, na.rm = TRUE) > max(length(some) / 100, 1)) least else -Inf
}

# Features that differ between classes, or move with a programme, stray from the level. So it is
# found again from the half that strays least, and the references are those that then follow it.
steadiest_references <- function(logs, features, n_references) {
  profile <- unname(colMeans(logs, na.rm = TRUE))
  steady <- seq_along(features)
  n_steady <- min(max(ceiling(length(features) / 2), 100L), length(features))
  for (size in c(n_steady, min(n_references, n_steady))) {
    level <- .Call(ffi_row_levels, logs[, steady, drop = FALSE], profile[steady])
    steady <- sort(order(summarise_columns(logs - level, NULL)$sd)[seq_len(size)])
  }
  list(references = features[steady], profile = profile[steady])
}

# Where most values are zero there is no typical ratio. Shares of a whole need no reference at all.
references_by_total <- function(values, rows, step, n_references) {
  if (length(rows) < nrow(values)) values <- values[rows, , drop = FALSE]
  sums <- margins(amounts_of(values, step))
  totals <- sums$rows
  if (isTRUE(stats::mad(totals) <= 0.02 * stats::median(totals))) {
    return(list(references = character(), profile = NULL))
  }
  means <- sums$columns / length(rows)
  ranking <- order(-means)
  needed <- sum(cumsum(means[ranking]) < least_reference_total * step$prior) + 1L
  chosen <- sort(utils::head(ranking, min(max(needed, n_references), length(ranking))))
  list(references = colnames(values)[chosen], profile = means[chosen])
}

margins <- function(values) {
  if (is_sparse(values)) {
    return(.Call(ffi_stored_margins, values@x, values@i, values@p, nrow(values)))
  }
  sums <- list(rows = rowSums(values, na.rm = TRUE), columns = colSums(values, na.rm = TRUE))
  lapply(sums, unname)
}

step_normalisation <- function(steps) {
  steps$normalise$method %||% "none"
}

# The steps, with the usual values of the reference features as they are in these samples.
rebase_steps <- function(steps, values) {
  step <- steps$normalise
  if (is.null(step$profile)) {
    return(steps)
  }
  references <- take_columns(values, step$references)
  usual <- if (step$by_total) amounts_of(references, step) else reference_logs(references, step)
  profile <- unname(colMeans(usual, na.rm = TRUE))
  measured <- !is.na(profile)
  if (!any(measured)) abort("No reference feature was measured: {quote_some(step$references)}.")
  steps$normalise$references <- step$references[measured]
  steps$normalise$profile <- profile[measured]
  steps
}

# The whole counts behind a study, or NULL. Their size factors are `2^study$depth`.
study_counts <- function(study) {
  if (isTRUE(study$normalisation$whole)) amounts_of(study$values, study$normalisation)
}

#' The features that new samples must have
#'
#' A classifier reads its markers and, if it normalises, a few reference features from which each
#' sample's depth or level is found. Nothing else need be measured.
#'
#' @param fit A fit from [regulanet()], [fit_class_networks()] or [read_panel()].
#' @return A character vector: the markers, and then any reference features.
#' @seealso [regulanet-preparation]
#' @examples
#' set.seed(1)
#' counts <- matrix(rpois(20 * 300, runif(20, 50, 150)), 20)
#' fit <- regulanet(counts, rep(c("healthy", "ill"), 10), size = 2, folds = 0)
#' required_features(fit)
#' @export
required_features <- function(fit) {
  steps <- networks_of(fit)$preparation
  setdiff(step_inputs(steps), steps$align$unmeasured)
}
