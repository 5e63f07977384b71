# Perseus matrices. Rows that start with "#!{" give each column's type ("E" for values) and annotate
# the samples. Without them, the other columns' headings start with their type, as in "T: Genes".

detect_perseus <- function(source, options) {
  any(grepl("^\"?#!\\{Type\\}", source$top, useBytes = TRUE)) ||
    source$kind == "text" && grepl("\tT: ", first_line(source), useBytes = TRUE)
}

read_perseus <- function(source, options) {
  # Rows of annotation may be mostly empty, so the header is not looked for.
  cells <- source$head$cells
  first <- match(TRUE, startsWith(cells[, 1L], "#!{"))
  if (isTRUE(first > 1L)) source$header_row <- first - 1L
  is_comment <- startsWith(cells[, 1L], "#") & seq_len(nrow(cells)) > source$header_row
  rows <- cells[is_comment, , drop = FALSE]
  tags <- sub("^#!\\{(.*?)\\}.*", "\\1", rows[, 1L], perl = TRUE)
  rows[, 1L] <- sub("^#!\\{.*?\\}", "", rows[, 1L], perl = TRUE)
  prefix <- "^[CNTM]: "
  titles <- source$titles
  types <- if ("Type" %in% tags) {
    rows[match("Type", tags), ]
  } else {
    ifelse(grepl(prefix, titles), substring(titles, 1L, 1L), "E")
  }
  is_value <- types == "E" & !titles %in% options$annotation | titles %in% options$measurements
  if (!any(is_value)) abort("The Perseus matrix has no main columns.")
  options$n_label_rows <- nrow(rows)
  columns <- read_columns(source, options, which(!is_value & nzchar(titles)), which(is_value))
  about <- stats::setNames(columns$text, sub(prefix, "", names(columns$text)))
  types <- types[!is_value & nzchar(titles)]
  n <- length(columns$numbers[[1L]])

  known <- match(c("proteinids", "majorityproteinids", "proteingroup"), as_keys(names(about)))
  is_complete <- vapply(about, function(ids) !any(is_empty(ids)) && !anyDuplicated(ids), TRUE)
  # An accession is shorter than a description.
  longest <- vapply(about, function(ids) max(nchar(sub(";.*", "", ids)), 0, na.rm = TRUE), 0)
  text <- intersect(order(!is_complete, longest), which(types == "T"))
  id <- c(stats::na.omit(known), text, NA)[[1L]]
  features <- complete_names(if (!is.na(id)) sub(";.*", "", about[[id]]), n, "V")
  annotating <- grep("^[CN]:", tags)
  samples <- lapply(stats::setNames(annotating, substring(tags[annotating], 3L)), function(row) {
    rows[row, is_value]
  })
  signal_notes(note_aside("Read as Perseus. Taken as annotation", names(about)[types == "N"]))
  samples <- annotation_frame(samples, sum(is_value))
  drop_decoys(data_by_rows(columns$numbers, features, about, id, samples), options)
}
