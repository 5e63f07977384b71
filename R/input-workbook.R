# Excel workbooks as sources (see new_source()).

most_workbook_bytes <- 2.5e8
most_unpacked_bytes <- 2e9

with_workbook <- function(file, options, read) {
  check_installed("readxl", "to read a workbook")
  check_file_size(file.size(file), most_workbook_bytes)
  format <- readxl::format_from_signature(file)
  if (is.na(format)) abort(not_workbook)
  if (format == "xlsx") check_xlsx(file)
  path <- file
  # readxl goes by the extension, where it knows it.
  if (readxl::excel_format(file) != format) {
    path <- tempfile(fileext = paste0(".", format))
    on.exit(unlink(path))
    append_bytes(read_bytes(file), path)
  }
  sheets <- in_workbook(readxl::excel_sheets(path))
  sheet <- choose_sheet(file, path, sheets, options)
  name_others <- function(error) {
    if (length(sheets) > 1L && is.null(options$sheet)) {
      error$body <- c(error$body, i = sprintf(
        "This is the sheet %s. If the data are elsewhere, set `sheet`: %s.", quote_some(sheet),
        quote_some(setdiff(sheets, sheet), 30L)
      ))
      stop(error)
    }
  }
  withCallingHandlers(
    read(sheet_source(file, path, sheet, sheets, options)),
    regulanet_error = name_others
  )
}

sheet_source <- function(file, path, sheet, sheets, options, n_rows = Inf) {
  columns <- read_sheet(path, sheet, options$skip, n_rows)
  if (length(columns) < 2L) abort_no_rows()
  cells <- top_cells(columns)
  head <- align_header(list(cells = cells, line = seq_len(nrow(cells))), options)
  source <- new_source(file, path, "workbook", head, function(...) workbook_body(columns, ...))
  list2env(list(columns = columns, sheet = sheet, sheets = sheets), source)
}

# Any zip archive has the signature of a workbook. A sheet states its extent near its start.
check_xlsx <- function(path) {
  parts <- in_workbook(utils::unzip(path, list = TRUE))
  if (!any(grepl("workbook[^/]*[.]xml$", parts$Name))) {
    if (any(parts$Name %in% c("content.xml", "xl/workbook.bin", "word/document.xml"))) {
      abort_unsupported("an OpenDocument, Word or binary Excel file", "Save it as .xlsx or CSV.")
    }
    abort_unsupported("a zip archive", unsupported_advice[["unpack"]])
  }
  check_file_size(sum(parts$Length), most_unpacked_bytes)
  for (sheet in grep("worksheets/[^/]*[.]xml$", parts$Name, value = TRUE)) {
    connection <- in_workbook(unz(path, sheet, "rb"))
    start <- rawToChar(readBin(connection, "raw", 2000L))
    close(connection)
    last <- regmatches(start, regexec("<dimension ref=\"\\w+:([A-Z]+)(\\d+)", start))[[1L]]
    if (length(last) > 0L) {
      letters <- rev(utf8ToInt(last[[2L]]) - 64L)
      check_size(as.double(last[[3L]]), sum(letters * 26^(seq_along(letters) - 1L)))
    }
  }
}

workbook_body <- function(columns, head, layout, select, style, options) {
  rows <- seq(head$line[[layout$first_row]], length(columns[[1L]]))
  if (!is.null(select)) columns <- columns[select]
  lapply(seq_along(columns), function(j) {
    column <- columns[[j]][rows]
    if (j %in% layout$as_text) cells_as_text(column) else cells_as_column(column, options$na)
  })
}

# A list of columns, each a list of typed cells: as text, a date would be a serial number.
read_sheet <- function(path, sheet, skip, n_max = Inf) {
  unclass(in_workbook(readxl::read_excel(
    path, sheet,
    col_names = FALSE, col_types = "list", skip = skip %||% 0L, n_max = n_max,
    progress = FALSE, .name_repair = "minimal"
  )))
}

not_workbook <- "The file is not an Excel workbook, or it is damaged, or the sheet is only a chart."

in_workbook <- function(code) {
  or_abort(suppressWarnings(code), not_workbook)
}

# QuantStudio and Metabolon put other tables ahead of these sheets.
makers_sheets <- c("results", "peakareadata", "batchnormalizeddata")

# The sheet on which a maker keeps its values, or else the first with a table.
choose_sheet <- function(file, path, sheets, options) {
  if (!is.null(options$sheet) || length(sheets) == 1L) {
    return(sheets[[choose_position(options$sheet, sheets, "sheet")]])
  }
  rate <- function(sheet) {
    source <- sheet_source(file, path, sheet, sheets, options, 100L)
    cells <- source$head$cells
    counted <- if (isTRUE(options$all_text)) cells != "" else numerals_in(cells)
    is_format <- as_keys(sheet) %in% makers_sheets && !isTRUE(options$all_text) &&
      !detect_format(source, options)$label %in% c("a plain table", "a long table")
    if (is_format) 3L else 1L + (sum(rowSums(counted) >= 2L) >= 2L)
  }
  # readxl lists chart sheets, but cannot read them.
  rating <- vapply(sheets, function(sheet) tryCatch(rate(sheet), regulanet_error = \(e) 0L), 1L)
  best <- which.max(rating)
  others <- setdiff(sheets[rating >= 2L], sheets[[best]])
  if (length(others) > 0L) {
    signal_notes(sprintf(
      "Reading sheet %s. Set `sheet` for %s.", quote_some(sheets[[best]]), quote_some(others, 30L)
    ))
  }
  sheets[[best]]
}

top_cells <- function(columns) {
  cells <- lapply(columns, function(column) cells_as_text(utils::head(column, 100L)))
  matrix(trim_spaces(as.character(unlist(cells, use.names = FALSE))), ncol = length(columns))
}

cells_as_text <- function(cells) {
  text <- character(length(cells))
  is_number <- vapply(cells, is.numeric, TRUE)
  text[is_number] <- as_text(as.double(cells[is_number]))
  text[!is_number] <- vapply(cells[!is_number], as.character, "")
  replace(text, is.na(text), "")
}

cells_as_column <- function(cells, na) {
  is_number <- vapply(cells, is.numeric, TRUE)
  if (!all(cells_as_text(cells[!is_number]) %in% c(missing_words, na))) {
    return(cells_as_text(cells))
  }
  replace(rep(NA_real_, length(cells)), is_number, as.double(cells[is_number]))
}
