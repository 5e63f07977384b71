#' Write a report that a colleague can read without R
#'
#' One HTML file with a summary, the data with all that was set aside or changed, the results and
#' figures, and a methods paragraph with versions and references. It runs no script and fetches
#' nothing, so it can be mailed, read offline and printed. Writing it needs no pandoc.
#'
#' A panel's report has what TRIPOD+AI, STARD and REMARK ask of the analysis: the patients'
#' characteristics, performance by subgroup, calibration, any clinical columns alone, and the
#' default model written out so that a reader can compute it. Characteristics and subgroups come
#' from the first 15 sample columns, but for ids and dates. To choose them, keep only those in
#' `x$samples` before fitting. Groups of under five patients are merged.
#'
#' By default the file holds no sample's or patient's name: a note that would name samples counts
#' them instead. Figures do show single samples, as points without names.
#'
#' A classifier from [read_panel()] or [fit_class_networks()] holds no samples, so its report has
#' the markers and networks, and a performance only with `validation`.
#'
#' The report of activities or module scores has a heat map and those that vary most, and with `y`
#' the test of each. It shows no sample column but that outcome.
#'
#' @param x A fit from [regulanet()], [fit_class_networks()] or [read_panel()]; a network from
#'   [infer_network()]; a comparison from [compare_networks()]; or the activities or module scores
#'   from [regulator_activity()].
#' @param path String: the file, which is replaced if it exists.
#' @param title `NULL`, or a string: the heading.
#' @param validation `NULL`, or a result to add: that of [validate_panel()] for a fit, or of
#'   [validate_network()] for a network. Several go in a list, whose names become headings.
#' @param horizon `NULL`, or a number: for a time to an event, when discrimination and calibration
#'   are measured. `NULL` is about the time by which half of the events had happened.
#' @param y `NULL`, or for activities an outcome to test them against: classes, a number or a time,
#'   in any form that [screen_markers()] takes. For other settings, such as `adjust`, give the
#'   result of that function.
#' @param sample_names Flag: whether notes may name samples.
#' @inheritParams regulanet-arguments
#' @return `x`, invisibly.
#' @examples
#' path <- tempfile(fileext = ".html")
#' write_report(fit_class_networks(iris, "Species"), path, title = "Three irises")
#' unlink(path)
#' @export
write_report <- function(x, path, ..., title = NULL, validation = NULL, horizon = NULL, y = NULL,
                         sample_names = FALSE) {
  check_dots_empty(...)
  if (missing(x)) abort("{.arg x} is needed: a fit, a gene network, a comparison or activities.")
  if (missing(path)) abort("{.arg path} is needed: the HTML file to write.")
  check_string(path)
  if (!is.null(title)) check_string(title)
  check_flag(sample_names)
  reports <- list(
    regulanet = panel_report, class_networks = panel_report, gene_network = network_report,
    network_comparison = comparison_report, regulator_activity = activity_report
  )
  if (inherits(x, "network_comparisons")) {
    abort("Report one group's comparison, such as {.code x[[{quote_some(names(x)[[1L]])}]]}.")
  }
  if (inherits(x, "panel_performance")) {
    abort("Give the fit as {.arg x}, and its result on another cohort as {.arg validation}.")
  }
  check_class(x, names(reports), "a fit, a gene network, a comparison of networks or activities")
  write <- reports[[intersect(class(x), names(reports))[[1L]]]]
  if (!is.null(horizon) && is.null(outcome_of(x)[["horizon"]])) {
    abort("{.arg horizon} is for a fit of a time to an event.")
  }
  if (!is.null(y) && !inherits(x, "regulator_activity")) {
    abort("{.arg y} is for the result of {.fn regulator_activity}.")
  }
  extra <- Filter(Negate(is.null), list(horizon, y))
  report <- rlang::exec(write, current_result(x), validation, sample_names, !!!extra)
  page <- report_page(title %||% report$title, report)
  write_whole_file(path, function(file) write_utf8(page, file))
  invisible(x)
}

# `report` has `summary` and `methods` (sentences), `sections`, and the DOIs of its `papers`.
report_page <- function(title, report) {
  tags <- htmltools::tags
  versions <- paste(describe_version("regulanet"), "in R", getRversion())
  libraries <- paste(describe_version("ggplot2"), "and", describe_version("igraph"))
  style <- readLines(system.file("report.css", package = "regulanet", mustWork = TRUE))
  page <- tags$html(
    lang = "en",
    tags$head(
      tags$meta(charset = "utf-8"),
      tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
      tags$meta(
        `http-equiv` = "Content-Security-Policy",
        content = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
      ),
      tags$title(title), tags$style(htmltools::HTML(paste(style, collapse = "\n")))
    ),
    tags$body(
      tags$h1(title),
      tags$p(class = "byline", sprintf("Written on %s by %s.", Sys.Date(), versions)),
      tags$div(class = "summary", lapply(report$summary, tags$p)),
      report$sections,
      html_section(
        "Methods",
        html_text(report$methods, sprintf("This report is by %s, with %s.", versions, libraries)),
        tags$h3("References"), tags$ol(lapply(report_references(report$papers), tags$li))
      )
    )
  )
  c("<!DOCTYPE html>", htmltools::doRenderTags(page))
}

describe_version <- function(package) {
  paste(package, utils::packageVersion(package))
}

paper_dois <- c(classifier = "10.1016/j.artmed.2009.07.011", rbm = "10.1049/syb2.12009")

report_references <- function(papers) {
  entries <- c(utils::citation("regulanet"), utils::citation())
  cited <- vapply(unclass(entries), function(entry) is.null(entry$doi) || entry$doi %in% papers, NA)
  # Without the marks for italics and bold, and the DOI's link, that R puts in plain text.
  gsub("[_*]|\\s<https://doi[^>]*>", "", format(entries[cited], style = "text"))
}

# A note that names samples has its form without them as its name. `private` names are a second
# line of defence: a note that quotes one loses all its names.
shareable_notes <- function(notes, private = NULL) {
  nameless <- rlang::names2(notes)
  notes <- ifelse(nzchar(nameless), nameless, notes)
  quoted <- regmatches(notes, gregexpr('"([^"\\\\]|\\\\.)*"', notes))
  leaks <- vapply(quoted, function(names) any(names %in% encodeString(private, quote = '"')), TRUE)
  replace(unname(notes), leaks, sub('".*', "(names withheld).", notes[leaks]))
}

# A named list of results of this class.
check_validations <- function(validation, class, maker) {
  if (inherits(validation, class)) validation <- list(validation)
  is_result <- function(result) inherits(result, class) && !isTRUE(result[["nested"]])
  if (!is.null(validation) && !(is.list(validation) && all(vapply(validation, is_result, TRUE)))) {
    abort_argument(validation, "validation", paste("the result of", maker, "or a list of them"))
  }
  given <- rlang::names2(validation)
  numbers <- if (length(validation) > 1L) paste0(" ", seq_along(given)) else ""
  titles <- paste0("Validation", ifelse(nzchar(given), paste0(": ", given), numbers))
  stats::setNames(as.list(validation), titles[seq_along(validation)])
}
