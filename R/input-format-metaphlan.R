# MetaPhlAn's profiles, one a sample or merged. Each clade is listed with all those above it, which
# are its sums, so only one rank is read.

taxonomic_ranks <- c(
  species = "s", strain = "t", genus = "g", family = "f", order = "o", class = "c", phylum = "p",
  kingdom = "k"
)

is_clade <- function(text) {
  has_pattern(text, "^\"?[kd]__[^;]*?([|][a-z]__|\"?([\t,;]|$))")
}

# People turn the table round, and add their samples' labels.
has_clade_columns <- function(source) {
  clades <- source$titles[startsWith(source$titles, "k__")]
  any(sub("[|][^|]*$", "", clades[grepl("|", clades, fixed = TRUE)]) %in% clades)
}

detect_metaphlan <- function(source, options) {
  starts <- if (source$kind == "text") source$top else source$head$cells[, 1L]
  has_pattern(first_line(source), "^#mpa_v") ||
    any(is_clade(starts) & has_pattern(starts, "[|][a-z]__")) || has_clade_columns(source)
}

read_metaphlan <- function(source, options, paths = source$file) {
  parts <- lapply(paths, with_source, options, function(source) read_clades(source, options))
  clades <- unique(unlist(lapply(parts, colnames), use.names = FALSE))
  rank <- sub("^d$", "k", sub("__.*", "", sub(".*[|]", "", clades)))
  ranks <- names(taxonomic_ranks)[taxonomic_ranks %in% rank]
  if (length(ranks) == 0L) abort("The profile lists no clade: nothing was classified.")
  kind <- choose_intensity(ranks, options)
  clades <- clades[rank == taxonomic_ranks[[kind]]]
  about <- list(clade = clades, taxon = sub(".*[|]", "", clades))
  # A profile lists only what it found.
  parts <- lapply(parts, function(part) {
    at <- match(clades, colnames(part))
    values <- part$values[, at, drop = FALSE]
    values[, is.na(at)] <- 0
    colnames(values) <- clades
    new_expression_data(values, part$samples, about)
  })
  is_one <- length(parts) == 1L && is.null(names(paths))
  data <- if (is_one) parts[[1L]] else stack_samples(parts, paths)
  signal_notes(note_kind("MetaPhlAn", kind, ranks, nrow(data)))
  are_reads <- all(data$values %% 1 == 0, na.rm = TRUE) && max(data$values, 0, na.rm = TRUE) > 100
  data$scale <- scale_of_kind(if (are_reads) "counts" else "concentration", data$values)
  data
}

read_clades <- function(source, options) {
  if (!has_pattern(first_line(source), "^#") && has_clade_columns(source)) {
    options[c("features_in", "intensity")] <- list("columns", NULL)
    return(read_table(source, options))
  }
  lines <- source_lines(source)
  is_row <- is_clade(lines) | has_pattern(lines, "^\"?(UNKNOWN|UNCLASSIFIED)\\b")
  above <- lines[seq_len(match(TRUE, is_row, nomatch = 1L) - 1L)]
  above <- above[has_pattern(above, "[\t,;].*\\w")]
  if (length(above) == 0L) abort("The profile has no header above its clades.")
  # Merged profiles may keep a line of their parts' headers, and their samples' labels.
  is_comment <- has_pattern(above, "^\"?#")
  widest <- which.max(count_filled(above) * !is_comment)
  header <- above[[if (all(is_comment)) length(above) else widest]]
  labels <- above[seq_along(above) > widest & !is_comment]
  lines <- c(sub("^#", "", header), labels, lines[is_row])
  with_section(source, lines, options, function(section, options) {
    keys <- as_keys(section$titles)
    is_profile <- "relativeabundance" %in% keys || any(grepl("^metaphlan\\d?analysis$", keys))
    numbers <- if (is_profile) {
      grep("^relativeabundance$|^metaphlan", keys)
    } else {
      is_numeric <- colSums(numerals_in(section$head$cells[-1L, , drop = FALSE])) > 0L
      which(is_numeric & !grepl("taxid$|^$", keys) & !section$titles %in% options$annotation)
    }
    options$n_label_rows <- length(labels)
    columns <- read_columns(section, options, 1L, numbers)
    if (is_profile && length(numbers) == 1L) names(columns$numbers) <- name_files(source$file)
    labels <- section$head$cells[1L + seq_along(labels), , drop = FALSE]
    about <- label_columns(labels, seq_along(keys) %in% numbers)
    data_by_rows(columns$numbers, columns$text[[1L]], columns$text, 1L, about)
  })
}
