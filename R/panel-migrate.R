fit_format_version <- 1L

# A fit of either kind, in today's layout.
current_fit <- function(fit) {
  check_class(
    fit, c("regulanet", "class_networks"), "the result of regulanet() or fit_class_networks()"
  )
  check_fit_format(fit$format_version)
  if (inherits(fit, "regulanet") && is.null(fit$networks$training)) add_evidence(fit) else fit
}

check_fit_format <- function(version) {
  if (!isTRUE(version %in% seq_len(fit_format_version))) {
    abort(c(
      "This fit has format version {version %||% 'unknown'}, which is not known here.",
      i = "Update {.pkg regulanet} to use it."
    ))
  }
}
