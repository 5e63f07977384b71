# The pieces of a report. All text goes in through htmltools, which escapes it.

report_dpi <- 150L
most_report_rows <- 25L

# The inches of a figure that takes half of a row.
half_figure <- c(5.2, 5)

html_section <- function(title, ...) {
  htmltools::tags$section(htmltools::tags$h2(title), ...)
}

html_text <- function(..., class = NULL) {
  if (length(c(...)) > 0L) htmltools::tags$p(sentences(...), class = class)
}

# `columns` is a named list, whose empty ones are left out. Numbers get two digits, on the right.
html_table <- function(columns, caption = NULL, most = most_report_rows) {
  tags <- htmltools::tags
  columns <- Filter(length, as.list(columns))
  if (length(columns) == 0L) {
    return(NULL)
  }
  n <- length(columns[[1L]])
  text <- lapply(unname(columns), function(column) cell_text(utils::head(column, most)))
  classes <- lapply(text, column_class)
  row <- function(cells, tag) tags$tr(unname(Map(tag, cells, class = classes)))
  if (n > most) caption <- sprintf("%s (the first %d of %s)", caption, most, format_count(n))
  tags$table(
    if (!is.null(caption)) tags$caption(caption),
    tags$thead(row(names(columns), tags$th)),
    tags$tbody(lapply(seq_len(min(n, most)), function(i) row(lapply(text, `[[`, i), tags$td)))
  )
}

# Numbers and intervals stay on one line, and only a very long name is broken.
column_class <- function(cells) {
  if (all(grepl("^([0-9.,e%() +-]|to|NA)*$", cells))) {
    "number"
  } else if (widest_line(gsub(" ", "\n", cells, fixed = TRUE)) > 32L) {
    "long"
  }
}

# The classes' names, where they are few and short enough for a title.
title_classes <- function(classes, noun) {
  if (sum(nchar(classes) + 2L) > 50L) {
    return(paste(length(classes), noun))
  }
  paste(c(if (any(name_class(classes) != classes)) noun, toString(classes)), collapse = " ")
}

cell_text <- function(column) {
  text <- if (is.integer(column)) {
    format_count(column)
  } else if (is.numeric(column)) {
    sprintf("%.2g", column)
  } else {
    as.character(column)
  }
  replace(text, is.na(column), "")
}

# A note without its advice on arguments, which are in backticks and of no use to a reader. Names in
# quotes are the user's, and stay as they are.
without_code <- function(notes) {
  advice <- '([;:,] | [(])[^"`,;:()]*`[^`]*`(`[^`]*`|[^`.:)])*[)]?'
  quoted <- '"([^"\\\\]|\\\\.)*"'
  sentence <- sprintf('(?<=[.]) `[^`]*`(%s|[^".])*[.]', quoted)
  gsub(paste0(quoted, "(*SKIP)(*FAIL)|", sentence, "|", advice), "", notes, perl = TRUE)
}

# `facts` is a named list of the data's counts. `notes` is NULL for an object that kept none.
html_data <- function(facts, notes, sample_names, private = NULL) {
  tags <- htmltools::tags
  facts <- vapply(Filter(length, facts), cell_text, "")
  if (!sample_names && !is.null(notes)) notes <- shareable_notes(notes, private)
  html_section(
    "Data",
    tags$table(tags$tbody(unname(Map(
      function(name, fact) tags$tr(tags$th(name), tags$td(fact, class = "long")),
      names(facts), facts
    )))),
    tags$h3("Set aside or changed"),
    if (is.null(notes)) {
      tags$p("This object holds no record of what was set aside or changed.")
    } else if (length(notes) == 0L) {
      tags$p("Nothing was set aside or changed.")
    } else {
      tags$ul(lapply(without_code(unname(notes)), tags$li))
    }
  )
}

# A plot of `x`, whose caption becomes text.
html_figure <- function(x, type, title, ..., inches = c(7, 5)) {
  tags <- htmltools::tags
  picture <- make_picture(x, type, ...)
  is_network <- inherits(picture, "network_figure")
  caption <- if (is_network) picture$caption else picture$labels$caption
  if (is_network) picture$caption <- NULL
  plot <- wrap_titles(as_ggplot(picture, inches) + ggplot2::labs(caption = NULL), inches[[1L]])
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  ggplot2::ggsave(file, plot, width = inches[[1L]], height = inches[[2L]], dpi = report_dpi)
  bytes <- readBin(file, "raw", file.size(file))
  # Devices do not fail on a full disk, and a whole PNG file ends in this chunk.
  if (!identical(utils::tail(bytes, 8L)[1:4], charToRaw("IEND"))) {
    abort("A figure could not be drawn: the temporary folder {.path {tempdir()}} seems to be full.")
  }
  encoded <- gsub("\n", "", jsonlite::base64_enc(bytes))
  tags$figure(
    class = if (identical(inches, half_figure)) "half",
    tags$img(src = paste0("data:image/png;base64,", encoded), alt = title),
    tags$figcaption(tags$b(paste0(title, ".")), caption)
  )
}

# The size of a figure of `n` panels, each of this height over its width.
panel_inches <- function(n, aspect = 0.9) {
  n_columns <- facet_columns(n)
  c(7, min(ceiling(n / n_columns) * (aspect * 6.6 / max(n_columns, 2L) + 0.3) + 0.7, 8))
}
