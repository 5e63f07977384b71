# Metabolomics Workbench: an mwTab file, or the table of it that can be downloaded alone.

detect_workbench <- function(source, options) {
  has_pattern(first_line(source), "^\"?#METABOLOMICS WORKBENCH") ||
    source$keys[[1L]] %in% c("samples", "metabolitename") &&
      "Factors" %in% utils::head(source$head$cells[, 1L], 3L)
}

read_workbench <- function(source, options) {
  lines <- source_lines(source)
  mark <- function(end) grep(sprintf("^(MS|NMR)_(METABOLITE|BINNED)_DATA_%s", end), lines)[1L]
  table <- lines
  if (any(startsWith(utils::head(lines), "#METABOLOMICS"))) {
    if (is.na(mark("START")) || !isTRUE(mark("END") > mark("START") + 2L)) {
      abort(c(
        "The mwTab file has no table of values, or is cut short.",
        i = "An untargeted study keeps them in a results file of its own. Read that."
      ))
    }
    table <- lines[seq(mark("START") + 1L, mark("END") - 1L)]
    options$has_quotes <- FALSE
  }
  data <- with_section(source, table, options, function(section, options) {
    options$n_label_rows <- sum(section$head$cells[2L, 1L] == "Factors")
    is_name <- seq_along(section$titles) == 1L | as_keys(section$titles) == "refmetname"
    numbers <- which(!is_name & nzchar(section$titles))
    columns <- read_columns(section, options, which(is_name), numbers)
    names(columns$text)[[1L]] <- "metabolite"
    factors <- if (options$n_label_rows > 0L) section$head$cells[2L, numbers]
    about <- workbench_samples(lines, names(columns$numbers), factors)
    data_by_rows(columns$numbers, names_from(columns$text[[1L]]), columns$text, 1L, about)
  })
  units <- tolower(grep("^(MS|NMR)_[A-Z]+_DATA:UNITS", lines, value = TRUE)[1L])
  logs <- c(log2 = "log[ _(]?2", log10 = "log[ _(]?10", ln = "\\bln\\b|natural l", unknown = "log")
  stated <- names(logs)[vapply(logs, grepl, TRUE, sub("^\\S+", "", units))]
  data$scale <- c(stated, scale_of_kind("concentration", data$values))[[1L]]
  data
}

# Each sample's line has its subject, its factors as "Sex:F | Diet:Fat", and more as "Age=58; ...".
workbench_samples <- function(lines, samples, factors) {
  rows <- strsplit(lines[startsWith(lines, "SUBJECT_SAMPLE_FACTORS")], "\t", fixed = TRUE)
  field <- function(j) trim_spaces(vapply(rows, `[`, "", j))
  at <- match(samples, field(3L))
  factors <- ifelse(is.na(at), factors %||% NA, field(4L)[at])
  pairs <- function(text, between, within) {
    lapply(strsplit(as.character(text), between, fixed = TRUE), function(items) {
      items <- grep(sprintf("\\S.*%s", within), items, value = TRUE)
      values <- trim_spaces(sub(sprintf("^[^%1$s]*%1$s", within), "", items))
      as.list(stats::setNames(values, trim_spaces(sub(paste0(within, ".*"), "", items))))
    })
  }
  subjects <- lapply(field(2L)[at], function(id) if (!id %in% c("-", "", NA)) list(subject = id))
  about <- Map(c, pairs(factors, "|", ":"), subjects, pairs(field(5L)[at], ";", "="))
  titles <- stats::setNames(nm = setdiff(unlist(lapply(about, names)), "sample"))
  column <- function(title) vapply(about, function(own) own[[title]] %||% NA_character_, "")
  annotation_frame(lapply(titles, column), length(samples))
}
