fit_format_version <- 2L

# A fit of either kind, in today's layout.
current_fit <- function(fit) {
  check_class(
    fit, c("regulanet", "class_networks"), "the result of regulanet() or fit_class_networks()"
  )
  check_fit_format(fit$format_version)
  if (fit$format_version == fit_format_version) {
    return(fit)
  }
  if (inherits(fit, "regulanet")) migrate_fit(fit) else migrate_networks(fit)
}

# A study of format 1 has no normalisation, and so gets none when its folds are run again.
migrate_fit <- function(fit) {
  study <- fit$study
  fit$networks <- migrate_networks(fit$networks)
  if (!is.null(study$covariates)) {
    fit$networks$preparation$adjust$rare <- rare_covariates(study$covariates, study$subject)
  }
  fit$format_version <- fit_format_version
  add_evidence(fit)
}

migrate_networks <- function(networks) {
  old <- networks$preparation
  steps <- list(gaps = c(old[c("features", "fill", "scale")], list(rare = character())))
  if (!is.null(old$adjustment)) {
    steps$adjust <- c(old["features"], old$adjustment)
    steps$adjust$rare <- rare_levels(old$adjustment, sum(networks$counts))
  }
  networks$preparation <- steps
  networks$format_version <- fit_format_version
  networks
}

# Without the samples, the size of a level is known from its share of them.
rare_levels <- function(adjustment, n_samples) {
  owner <- term_owners(adjustment$levels)
  small <- owner[round(adjustment$centre * n_samples) < fewest_shared_patients]
  titles <- names(adjustment$levels)
  titles[lengths(adjustment$levels) > 0L & (seq_along(titles) %in% small | names_subject(titles))]
}

# A panel file's record, in today's layout.
current_record <- function(record) {
  if (record$format_version == 1L) {
    record$steps <- list(gaps = record$inputs)
    if (!is.null(record$adjustment)) {
      record$steps$adjust <- c(record$inputs["markers"], record$adjustment)
    }
  }
  record
}

check_fit_format <- function(version) {
  if (!isTRUE(version %in% seq_len(fit_format_version))) {
    abort(c(
      "This fit has format version {version %||% 'unknown'}, which is not known here.",
      i = "Update {.pkg regulanet} to use it."
    ))
  }
}
