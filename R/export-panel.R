#' Carry a classifier between labs
#'
#' `write_panel()` saves a classifier as a small JSON file, and `read_panel()` gives it back, to
#' predict exactly as before. The file holds the markers' names, the networks, and the summaries
#' that normalise new data, fill their gaps, remove covariates and check them. Reading it runs no
#' code.
#'
#' The file holds no patient's name or values. A fit that would give some away is refused: one that
#' was adjusted for patients' ids or for a site with fewer than three patients, or that has a marker
#' which only a patient or two carry.
#'
#' A checksum covers all that the file says, so a damaged or edited file is refused. It guards
#' against accidents, and is no signature. The file's `format_version` is 5; all earlier formats are
#' read.
#'
#' @param fit A fit from [regulanet()] or [fit_class_networks()].
#' @param path String: the file. `write_panel()` replaces it if it exists.
#' @inheritParams regulanet-arguments
#' @return `write_panel()` returns `fit`, invisibly. `read_panel()` returns a `class_networks`
#'   object, for [predict()][predict.regulanet], [validate_panel()], [coef()] and `plot()`. Its
#'   `panel` and `markers` are those of a [regulanet()] fit: the markers' names, and their table.
#' @examples
#' path <- tempfile(fileext = ".json")
#' write_panel(fit_class_networks(iris, "Species"), path)
#' predict(read_panel(path), iris[c(1, 51, 101), ])
#' unlink(path)
#' @export
write_panel <- function(fit, path, ...) {
  check_dots_empty(...)
  networks <- networks_of(fit)
  check_shareable(networks$preparation)
  record <- panel_record(networks)
  record$choice <- if (is.data.frame(fit$markers)) plain_record(fit$markers[choice_columns])
  record$checksum <- jsonlite::unbox(record_checksum(jsonlite::parse_json(record_json(record))))
  json <- record_json(record)
  write_whole_file(path, function(file) write_utf8(json, file))
  invisible(fit)
}

check_shareable <- function(steps) {
  reasons <- ask_steps(steps, "private")
  if (length(reasons) > 0L) {
    abort(c(
      "This panel cannot be shared: its file would give away patients' names or values.",
      x = "{reasons}",
      i = "Fit again without them, or with small sites merged; patients' ids belong in
           {.arg subject}. To keep the fit for yourself, use {.fn saveRDS}."
    ))
  }
}

panel_file_format <- "regulanet panel"
choice_columns <- c("reason", "partner", "frequency")
# The part of a panel file that says how the classifier is used: the class to detect, the cut-off,
# the summaries that new samples are checked against, and the link to a number or a time. Any of
# them may be absent.
use_fields <- c(
  "positive", "assay", "genes_of", "training", "threshold", "outcome", "outcome_name",
  "outcome_levels", "link", "is_positive_guessed"
)

panel_record <- function(networks) {
  one <- function(value) if (!is.null(value)) jsonlite::unbox(value)
  step_record <- function(step, kind) (kind[["record"]] %||% plain_record)(step)
  list(
    format = one(panel_file_format), format_version = one(fit_format_version),
    method = one(networks$method), bias = one(networks$bias),
    classes = networks$classes, counts = networks$counts,
    temperature = one(networks$temperature), prior = networks$prior,
    n_features = one(networks$n_features),
    steps = Map(step_record, networks$preparation, step_kinds()[names(networks$preparation)]),
    use = plain_record(unclass(networks)[intersect(use_fields, names(networks))]),
    panels = lapply(networks$panels, function(panel) {
      fitted <- classifier_of(networks)$to_record(panel$fitted)
      record <- list(markers = panel$markers, beta = one(panel$beta), fitted = fitted)
      c(record, plain_record(panel[names(panel) == "node"]))
    })
  )
}

#' @rdname write_panel
#' @export
read_panel <- function(path, ...) {
  check_dots_empty(...)
  path <- check_file(path, "path")
  refuse <- function(cause = NULL) {
    abort("{.file {path}} is not a whole panel from {.fn write_panel}.", parent = cause)
  }
  record <- tryCatch(jsonlite::read_json(path), error = refuse)
  if (!is.list(record) || !identical(record[["format"]], panel_file_format)) refuse()
  check_fit_format(record[["format_version"]])
  if (record$format_version > 1L) check_unchanged(record, path)
  tryCatch(networks_from_record(current_record(record)), error = refuse)
}

check_unchanged <- function(record, path) {
  if (!identical(record[["checksum"]], record_checksum(record[names(record) != "checksum"]))) {
    abort(c(
      "{.file {path}} was damaged or edited after {.fn write_panel} wrote it.",
      i = "Get the file again. To change a panel, change the fit and write it anew."
    ))
  }
}

networks_from_record <- function(record) {
  classes <- record_names(record$classes, "classes")
  model <- list(
    method = check_choice(record$method, classifier_methods, name = "method"),
    bias = check_flag(record$bias, name = "bias")
  )
  counts <- as.integer(record_numbers(record, "counts", length(classes)))
  steps <- steps_from_record(record$steps)
  by_class <- function(values) stats::setNames(values, classes)
  networks <- new_class_networks(
    panels = lapply(record$panels, panel_from_record, model, classes, step_markers(steps)),
    counts = by_class(counts),
    model = model, preparation = steps,
    n_features = check_count(record$n_features, name = "n_features"),
    temperature = if (has_probabilities(model)) {
      check_number(record$temperature, min = 0, open = TRUE, name = "temperature")
    },
    prior = if (!is.null(record$prior)) {
      prior <- record_numbers(record, "prior", length(classes))
      by_class(check_number(prior, min = 0, max = 1, open = TRUE, several = TRUE))
    }
  )
  use <- from_plain_record(record$use)
  for (name in intersect(use_fields, names(use))) networks[[name]] <- use[[name]]
  if (record$format_version < fit_format_version) {
    networks <- migrate_summaries(networks, record$format_version)
  }
  replace(networks, "markers", list(described_markers(networks, from_plain_record(record$choice))))
}

# As a fit's `$markers`, as far as the file knows.
described_markers <- function(networks, choice) {
  choice <- choice %||% list(reason = NA_character_, partner = NA_character_, frequency = NA_real_)
  markers <- data.frame(marker = networks$panel, choice[choice_columns])
  if (is.null(networks$training$mean)) {
    markers
  } else {
    cbind(markers, outcome_of(networks)$marker_effects(networks))
  }
}

steps_from_record <- function(record) {
  for (name in names(record)) check_choice(name, names(steps_for("panel")), name = "steps")
  restore <- function(step, kind) (kind[["restore"]] %||% from_plain_record)(step)
  Map(restore, record, step_kinds()[names(record)])
}

panel_from_record <- function(record, model, classes, inputs) {
  markers <- check_markers(record_names(record$markers, "markers"), inputs, name = "markers")
  classifier <- classifier_of(model)
  panel <- list(
    markers = markers,
    beta = if (classifier$has_beta) check_number(record$beta, min = 0, open = TRUE) else NA_real_,
    fitted = classifier$from_record(record$fitted, markers, classes)
  )
  c(panel, from_plain_record(record[names(record) == "node"]))
}
