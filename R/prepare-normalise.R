# Takes logs, and removes each sample's depth, loading or brightness. The step holds:
#   method        "counts", "median", "ranks", or "log" if no level is removed
#   base, offset, prior  see logging_of(); with `keeps_zeros`, amounts are in units of the prior
#   references    the features from which a sample's level comes, and their usual `profile`
#   by_total      whether the level is from their sum, and not from their typical ratio
#   levels        in place of those, each sample's level as its container gave it
#   text          what the user is told
normalise_step <- function() {
  list(
    uses = c(marker_uses, network_uses, "activity", "plot"),
    learn = learn_normalisation, apply = apply_normalisation,
    is_shared = function(step) step$method != "ranks",
    note = function(step, study) {
      if (study$normalise == "auto") {
        paste0(step$text, "; `normalise = \"none\"` keeps the values as they are.")
      }
    },
    inputs = function(step) step$references,
    describe = function(step) {
      n <- length(step$references)
      paste0(step$text, if (n > 0L) paste(", by", count_of(n, "reference feature")), ".")
    },
    record = function(step) {
      single <- c("method", "prior", "base", "offset", "by_total", "text")
      c(lapply(step[single], jsonlite::unbox), step[c("features", "references", "profile")])
    },
    restore = restore_normalisation, write_out = write_out_normalisation
  )
}

learn_normalisation <- function(study, rows, keep) {
  if (study$normalise == "none") {
    return(NULL)
  }
  values <- study_inputs(study)
  logging <- logging_of(study$scale, values, rows)
  method <- choose_normalisation(study, values, rows, logging)
  if (method == "none") {
    return(NULL)
  }
  if (method %in% c("ranks", if (logging$base > 0) "median")) logging[] <- 0
  step <- c(list(features = colnames(study$values), method = method), logging)
  step$text <- describe_normalising(step)
  # Thinned counts no longer have the libraries' sizes.
  if (method == "counts" && study$use != "test") step$levels <- study[["offsets"]]$levels
  step$keeps_zeros <- if (!study$use %in% unit_uses) TRUE
  # Only a panel will meet samples that have few features.
  n_references <- if (method == "ranks") n_rank_references else study$n_references
  n_references <- if (study$use == "panel") n_references %||% n_level_references else Inf
  c(step, learn_references(values, rows, step, n_references))
}

choose_normalisation <- function(study, values, rows, logging) {
  if (study$normalise != "auto") {
    if (ncol(values) < 2L) {
      abort("{.code normalise = \"{study$normalise}\"} compares features, but there is only one.")
    }
    return(study$normalise)
  }
  has_levels <- ncol(values) >= fewest_level_features || !is.null(study[["offsets"]]$levels)
  if (has_levels && study$scale$name == "counts") {
    return("counts")
  }
  rows <- spread_over(rows, n_judged_rows)
  if (has_loading(study$scale, values, some_logs(values, logging, rows = rows), study$y[rows])) {
    return("median")
  }
  # A panel's own scaling copes with a few skewed markers, which then keep their units.
  needs_logs <- any(is_wide(values), !is.null(study$covariates), !study$use %in% unit_uses)
  if (needs_logs && is_linear_scale(study$scale)) "log" else "none"
}

describe_normalising <- function(step) {
  switch(step$method,
    ranks = "Values were replaced by their ranks within each sample",
    log = "The values were logged",
    counts = if (step$base == 0) {
      "Counts were scaled by each sample's size factor, and logged"
    } else {
      "The values are logs of counts, which were scaled by each sample's size factor"
    },
    if (step$prior == 0) {
      "Each sample's overall level was removed"
    } else {
      "The values were scaled by each sample's overall level, and logged"
    }
  )
}

restore_normalisation <- function(record) {
  references <- as.character(unlist(record$references))
  number <- function(field, n = 1L) record_numbers(record, field, n)
  list(
    features = record_names(record$features, "features"),
    method = check_choice(record$method, c("counts", "median", "ranks", "log"), name = "method"),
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
  if (isTRUE(step$keeps_zeros)) {
    level <- level + log2(step$prior)
    step$prior <- 1
  }
  if (is_sparse(values) && step$prior == 1) {
    return(log_sparse(take_columns(values, features), step, level))
  }
  logs <- log_amounts(as.matrix(values), columns, step, level)
  `dimnames<-`(logs, list(rownames(values), features))
}

# A prior of one leaves zeros as they are.
log_sparse <- function(values, step, level) {
  values@x <- .Call(ffi_log_stored, values@x, values@i, 2^-level, step$base, step$offset)
  values
}

# Each sample's level, as log2 of its ratio to the training samples' if the values are amounts. It
# is NA for a sample that has no reference feature.
sample_levels <- function(step, values) {
  if (!is.null(step[["levels"]])) {
    return(unname(step$levels[rownames(values)]))
  }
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

# There are at most `n_references`, unless counts are very sparse.
learn_references <- function(values, rows, step, n_references) {
  if (step$method == "log") {
    return(list(references = character(), profile = NULL, by_total = FALSE))
  }
  usual <- column_presence(values, rows, step)
  eligible <- which(usual$share >= least_reference_presence)
  scarce <- length(eligible) < max(min(20, ncol(values) / 2), sum(usual$share > 0) / 20)
  if (scarce && step$prior > 0) {
    return(c(references_by_total(values, rows, step, n_references), by_total = TRUE))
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
  c(found, by_total = FALSE)
}

# The `share` of samples that have each feature, and its `mean` unless the values are sparse.
column_presence <- function(values, rows, step) {
  if (is_sparse(values)) {
    values <- take_some_rows(values, rows)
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
  some <- values[rows, spread_over(seq_len(ncol(values)), fewest_wide_features)]
  least <- min(some, Inf, na.rm = TRUE)
  if (sum(some == least, na.rm = TRUE) > max(length(some) / 100, 1)) least else -Inf
}

# Where most values are zero there is no typical ratio. Shares of a whole need no reference at all.
references_by_total <- function(values, rows, step, n_references) {
  values <- take_some_rows(values, rows)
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

# The depth of each sample of counts, as log2, or NULL.
count_depths <- function(steps, study) {
  if (step_normalisation(steps) == "counts") {
    sample_levels(steps$normalise, study_inputs(study)) + log2(steps$thin$kept %||% 1)
  }
}
