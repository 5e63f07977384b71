# Metabolon: one sheet with a row a biochemical under rows about the samples; or, in its later
# workbooks, sheets of values with a row a sample, beside one sheet about each side.

metabolon_margin <- c(
  "pathwaysortorder", "superpathway", "subpathway", "compid", "platform", "chemicalid", "ri",
  "mass", "cas", "pubchem", "chemspider", "kegg", "hmdb", "hmdbid"
)

find_metabolon_header <- function(source) {
  ids <- c("biochemical", "biochemicalname", "compid", "grouphmdb")
  find_row(source, ids, setdiff(metabolon_margin, ids))
}

# The chemicals go by their numbers, and nothing else stands beside them.
is_metabolon_sheet <- function(source) {
  source$keys[[1L]] == "parentsamplename" &&
    (all(is_numeral(source$keys[-1L])) || all(colSums(numerals_in(source$head$cells))[-1L] > 0L))
}

detect_metabolon <- function(source, options) {
  is_metabolon_sheet(source) ||
    !is.na(find_metabolon_header(source)) && !"chemid" %in% source$keys
}

read_metabolon <- function(source, options) {
  options$is_format <- TRUE
  # Metabolon shows its peak areas with commas between the thousands.
  if (!any(source$head$separator %in% c(";", "\t"))) options$decimal <- options$decimal %||% "."
  read <- if (is_metabolon_sheet(source)) read_metabolon_sheets else read_metabolon_block
  data <- read(source, options)
  # Values that are scaled to a median of one are too small to show that they are no logs.
  is_scaled <- isTRUE(stats::median(some_cells(data$values)) < 2)
  data$scale <- scale_of_kind(if (is_scaled) "concentration" else "plain", data$values)
  if (any(grepl("^log.?transformed", tolower(source$sheet)))) data$scale <- "ln"
  data
}

read_metabolon_block <- function(source, options) {
  row <- find_metabolon_header(source)
  titles <- source$head$cells[row, ]
  keys <- as_keys(titles)
  options$id <- Find(function(title) startsWith(as_keys(title), "biochemical"), titles)
  options$features_in <- "rows"
  known <- which(keys %in% metabolon_margin | grepl("hmdb(id)?$|^biochemical", keys))
  read_layout(source, options, row, find_corner(source$head$cells)$margin %||% max(known))
}

read_metabolon_sheets <- function(source, options) {
  options[c("features_in", "header_row", "id")] <- list("columns", 1L, source$titles[[1L]])
  options$measurements <- setdiff(source$titles[-1L], c("", options$annotation))
  data <- data_from_table(read_grid(source, options), options)
  about <- function(sheet, key, names) {
    sheet <- source$sheets[as_keys(source$sheets) == sheet]
    if (length(sheet) == 1L) {
      table <- as_sample_sheet(source$file, options, sheet)
      frame_rows(table, match(names, as_text(by_key(table)[[key]])))
    }
  }
  data$samples <- about("samplemetadata", "parentsamplename", rownames(data)) %||% data$samples
  data$features <- about("chemicalannotation", "chemid", colnames(data)) %||% data$features
  chemicals <- by_key(data$features)$chemicalname
  colnames(data) <- distinct_names(chemicals %||% colnames(data), colnames(data))
  data
}
