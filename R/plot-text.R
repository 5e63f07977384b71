# Fitting text to the page. Names are wrapped or made smaller, and never cut.

# Breaks lines of more than `width` columns, after a space or punctuation where there is one. Unlike
# strwrap() it breaks long words too, and only ever adds line breaks.
wrap_text <- function(text, width) {
  text <- enc2utf8(as.character(text))
  long <- which(nchar(text, "width") > width)
  text[long] <- vapply(strsplit(text[long], "\n", fixed = TRUE), function(lines) {
    paste(vapply(lines, wrap_line, "", width), collapse = "\n")
  }, "")
  text
}

wrap_line <- function(line, width) {
  characters <- strsplit(line, "")[[1L]]
  wrapped <- character()
  while (length(characters) > 1L && sum(nchar(characters, "width")) > width) {
    fitting <- characters[seq_len(max(sum(cumsum(nchar(characters, "width")) <= width), 1L))]
    late <- seq_along(fitting) > length(fitting) / 3
    breaks <- list(fitting == " " & late, fitting %in% strsplit("_-/|,;:.", "")[[1L]] & late)
    end <- max(which(Find(any, breaks, nomatch = late)))
    wrapped <- c(wrapped, paste(fitting[seq_len(end)], collapse = ""))
    characters <- characters[-seq_len(end)]
  }
  paste(c(wrapped, paste(characters, collapse = "")), collapse = "\n")
}

count_lines <- function(text) {
  lengths(strsplit(text, "\n", fixed = TRUE))
}

widest_line <- function(text) {
  max(nchar(unlist(strsplit(text, "\n", fixed = TRUE)), "width"), 1L)
}

# As wrap_text() for one string, with no short last line.
wrap_evenly <- function(text, width) {
  wrapped <- wrap_text(text, width)
  even <- wrap_text(text, min(width, nchar(text, "width") / count_lines(wrapped) + 10))
  if (count_lines(even) == count_lines(wrapped)) even else wrapped
}

# What a result's features are called in a picture: the gene's name stands beside an accession.
shown_names <- function(x, features) {
  genes <- x[["study"]]$genes %||% x[["genes_of"]]
  if (inherits(x, "expression_data")) genes <- gene_names(x)
  with_gene_names(features, genes)
}

sentences <- function(...) {
  paste(c(...), collapse = " ")
}

# A sentence with both counts, or NULL where all `n` are shown.
describe_shown <- function(template, n_shown, n, ...) {
  if (n_shown < n) sprintf(template, format_count(n_shown), format_count(n), ...)
}

# ggplot2 lets titles run off the page. The numbers are characters an inch at each one's size.
wrap_titles <- function(plot, inches = 6.5) {
  density <- c(title = 9.5, subtitle = 12, caption = 14.5)
  for (part in intersect(names(density), names(Filter(length, as.list(plot$labels))))) {
    wrapped <- wrap_evenly(plot$labels[[part]], floor((inches - 0.2) * density[[part]]))
    plot <- plot + do.call(ggplot2::labs, stats::setNames(list(wrapped), part))
  }
  plot
}

# The largest type `size` at which each of `names`, wrapped by `wrap`, fits a box of so many points.
fit_names <- function(names, width, height, largest = 9) {
  # A little smaller reads better than a broken name, and smaller still than a broken word.
  words <- unlist(strsplit(as.character(names), "[ _/|,;:.-]"))
  unbroken <- width / (0.6 * c(widest_line(names), widest_line(words) + 1L)) - 0.01
  largest <- min(largest, unbroken[unbroken >= c(0.75, 0.6) * largest])
  for (size in seq(largest, 2.5, by = -0.5)) {
    columns <- max(floor(width / (0.6 * size)), 4)
    n_lines <- max(count_lines(wrap_text(names, columns)))
    if (n_lines * size <= height) break
  }
  list(size = size, wrap = function(names) wrap_text(names, columns))
}

percent_labels <- function(shares) {
  sprintf("%g%%", round(100 * shares, 1L))
}
