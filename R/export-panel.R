#' Carry a classifier between labs
#'
#' `write_panel()` saves a classifier as a small JSON file, and `read_panel()` gives it back, to
#' predict exactly as before. The file holds the markers' names, the networks, the temperature, the
#' prior, and the summaries that fill gaps, remove covariates and check the scale of new data. It
#' holds no sample's name or values, and reading it runs no code.
#'
#' The file's `format_version` is 1. Later versions of the package read all earlier formats.
#'
#' @param fit A fit from [regulanet()] or [fit_class_networks()].
#' @param path String: the file. `write_panel()` replaces it if it exists.
#' @inheritParams regulanet-arguments
#' @return `write_panel()` returns `fit`, invisibly. `read_panel()` returns a `class_networks`
#'   object, for [predict()][predict.regulanet], [validate_panel()], [coef()] and `plot()`.
#' @examples
#' path <- tempfile(fileext = ".json")
#' write_panel(fit_class_networks(iris, "Species"), path)
#' predict(read_panel(path), iris[c(1, 51, 101), ])
#' unlink(path)
#' @export
write_panel <- function(fit, path, ...) {
  check_dots_empty(...)
  record <- panel_record(networks_of(fit))
  record <- rapply(record, exact_json, c("numeric", "matrix"), how = "replace")
  json <- jsonlite::toJSON(record, pretty = TRUE, null = "null", json_verbatim = TRUE)
  write_whole_file(path, function(file) write_utf8(json, file))
  invisible(fit)
}

# Seventeen digits give every double back exactly, and jsonlite writes at most fifteen.
exact_json <- function(numbers) {
  text <- ifelse(is.na(numbers), "null", sprintf("%.17g", numbers))
  as_array <- function(cells) sprintf("[%s]", toString(cells))
  if (is.matrix(numbers)) {
    return(lapply(apply(unname(text), 1L, as_array), structure, class = "json"))
  }
  structure(if (inherits(numbers, "scalar")) text else as_array(text), class = "json")
}

panel_file_format <- "regulanet panel"

panel_record <- function(networks) {
  one <- function(value) if (!is.null(value)) jsonlite::unbox(value)
  preparation <- networks$preparation
  adjustment <- preparation$adjustment
  list(
    format = one(panel_file_format), format_version = one(fit_format_version),
    method = one(networks$method), bias = one(networks$bias),
    classes = networks$classes, counts = networks$counts,
    temperature = one(networks$temperature), prior = networks$prior,
    n_features = one(networks$n_features), use = use_record(networks),
    inputs = c(
      list(markers = networks$inputs, fill = preparation$fill),
      lapply(asplit(preparation$scale, 1L), c)
    ),
    adjustment = if (!is.null(adjustment)) {
      list(
        covariates = names(adjustment$levels), levels = unname(adjustment$levels),
        centre = adjustment$centre, effect = adjustment$effect
      )
    },
    panels = lapply(networks$panels, function(panel) {
      fitted <- if (networks$method == "shrunk") panel$fitted else unname(panel$fitted)
      list(markers = panel$markers, beta = one(panel$beta), fitted = fitted)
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
  tryCatch(restore_use(networks_from_record(record), record$use), error = refuse)
}

networks_from_record <- function(record) {
  classes <- record_names(record$classes, "classes")
  method <- check_choice(record$method, classifier_methods, name = "method")
  inputs <- record_names(record$inputs$markers, "inputs")
  by_class <- function(values) stats::setNames(values, classes)
  summaries <- c(mean = "mean", sd = "sd", low_mean = "low_mean", low_sd = "low_sd")
  summaries <- lapply(summaries, record_numbers, record = record$inputs, length(inputs))
  new_class_networks(
    panels = lapply(record$panels, panel_from_record, method, classes, inputs),
    counts = by_class(as.integer(record_numbers(record, "counts", length(classes)))),
    model = list(method = method, bias = check_flag(record$bias, name = "bias")),
    preparation = list(
      features = inputs, fill = record_numbers(record$inputs, "fill", length(inputs)),
      scale = do.call(rbind, summaries),
      adjustment = adjustment_from_record(record$adjustment, length(inputs))
    ),
    n_features = check_count(record$n_features, name = "n_features"),
    temperature = if (method == "shrunk") {
      check_number(record$temperature, min = 0, open = TRUE, name = "temperature")
    },
    prior = if (!is.null(record$prior)) {
      prior <- record_numbers(record, "prior", length(classes))
      by_class(check_number(prior, min = 0, max = 1, open = TRUE, several = TRUE))
    }
  )
}

record_names <- function(values, field) {
  names <- unlist(values)
  if (!is.character(names) || anyDuplicated(names) > 0L) {
    abort("{.field {field}} must hold distinct names.")
  }
  names
}

# A vector, or a matrix that the file holds row by row.
record_numbers <- function(record, field, shape) {
  numbers <- unlist(record[[field]], use.names = FALSE)
  if (!is.numeric(numbers) || length(numbers) != prod(shape) || !all(is.finite(numbers))) {
    abort("{.field {field}} must hold {prod(shape)} number{?s}.")
  }
  numbers <- as.double(numbers)
  if (length(shape) == 1L) numbers else matrix(numbers, shape[[1L]], byrow = TRUE)
}

adjustment_from_record <- function(record, n_inputs) {
  if (is.null(record)) {
    return(NULL)
  }
  levels <- lapply(record$levels, function(levels) as.character(unlist(levels)))
  names(levels) <- record_names(record$covariates, "covariates")
  n_terms <- sum(pmax(lengths(levels), 1L))
  list(
    levels = levels, centre = record_numbers(record, "centre", n_terms),
    effect = record_numbers(record, "effect", c(n_terms, n_inputs))
  )
}

panel_from_record <- function(record, method, classes, inputs) {
  markers <- check_markers(record_names(record$markers, "markers"), inputs, name = "markers")
  p <- length(markers)
  n_classes <- length(classes)
  arrays <- function(record, shapes) Map(record_numbers, list(record), names(shapes), shapes)
  fitted <- if (method == "shrunk") {
    shapes <- list(
      scaling = c(3L, p), mean = c(p, n_classes), precision = c(p, p * n_classes),
      log_det = n_classes
    )
    stats::setNames(arrays(record$fitted, shapes), names(shapes))
  } else {
    lapply(stats::setNames(seq_len(n_classes), classes), function(class) {
      parts <- arrays(record$fitted[[class]], list(A = c(p, p), B = p, centre = p, scale = p))
      dimnames(parts[[1L]]) <- list(markers, markers)
      parts[-1L] <- lapply(parts[-1L], stats::setNames, markers)
      stats::setNames(parts, c("A", "B", "centre", "scale"))
    })
  }
  beta <- if (method == "linear") NA_real_ else check_number(record$beta, min = 0, open = TRUE)
  list(markers = markers, beta = beta, fitted = fitted)
}
