# The general layout: a block of numbers, a margin of annotation to its left, and rows of annotation
# above it. In the corner, one row has the margin's headings, and each other row only its own name.

# A format may know the `key`, a column of the margin that only the rows of data fill; and may set
# `options$id`, the heading of the one that names them.
read_layout <- function(source, options, header_row, margin, key = seq_len(margin - 1L)) {
  check_aligned(source, options)
  cells <- source$head$cells
  left <- seq_len(margin)
  block <- cells[, -left, drop = FALSE]
  titles <- cells[header_row, left]
  # With no heading of its own, the margin's last column takes that of the row below.
  under <- cells[min(header_row + 1L, nrow(cells)), left]
  if (!nzchar(titles[[margin]]) && identical(which(nzchar(under)), margin)) {
    titles[[margin]] <- options$id <- under[[margin]]
    key <- margin
  }
  has_words <- !numerals_in(block) & !block %in% c(missing_words, options$na)
  has_words[has_words] <- limit_side(block[has_words]) == 0L
  is_data <- rowSums(cells[, key, drop = FALSE] != "") > 0L &
    (rowSums(has_words) == 0L | rowSums(numerals_in(block)) > 0L)
  rows <- which(rowSums(cells != "") > 0L)
  below <- rows[rows > header_row]
  last <- c(header_row, below)[[1L + count_leading(!is_data[below])]]
  data <- rows[rows > last]
  if (length(data) == 0L || ncol(block) == 0L) abort_no_rows()

  top <- intersect(seq_len(last), which(rowSums(block != "") > 0L))
  names <- cells[cbind(seq_len(nrow(cells)), max.col(cells[, left, drop = FALSE] != "", "last"))]
  name_row <- find_name_row(block, top, names, header_row)
  if (header_row %in% setdiff(top, name_row) && nzchar(cells[header_row, margin])) {
    # Two headings share the cell where their row and column meet, as in "Group   HMDB".
    names[[header_row]] <- sub("\\s.*", "", titles[[margin]])
    titles[[margin]] <- sub("^\\S+\\s+", "", titles[[margin]])
  }
  labels <- setdiff(top, name_row)
  source$head$cells[labels, 1L] <- names[labels]
  source$head <- with_header(source$head, c(header_row, labels, data), c(titles, block[name_row, ]))
  options[c("header_row", "n_label_rows", "has_corner")] <- list(1L, length(labels), TRUE)
  options$annotation <- union(options$annotation, setdiff(titles, c("", options$measurements)))
  # In a maker's table, the samples are samples however unlike each other they are.
  is_value <- colSums((numerals_in(block) - has_words)[data, , drop = FALSE]) >= 0L
  values <- if (isTRUE(options$is_format)) block[name_row, is_value]
  values <- setdiff(values, c("", options$annotation))
  options$measurements <- c(options$measurements, values[!names_feature_annotation(values)])
  are_names <- function(j) !any(is_numeral(cells[data, j]), duplicated(cells[data, j]))
  options$id <- options$id %||% titles[Find(are_names, left)]
  data_from_table(read_grid(source, options), options)
}

# The one of the `top` rows that names the block's columns: each differently, if any does.
find_name_row <- function(block, top, names, header_row) {
  is_used <- colSums(block[top, , drop = FALSE] != "") > 0L
  likely <- c(top[names_sample(names[top])], header_row, top[top < header_row])
  Find(function(row) !anyDuplicated(c("", block[row, is_used])), likely, nomatch = header_row)
}
