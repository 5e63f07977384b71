# Which way a plain table lies: from its headings, its names and its labels.

# Whether most of the names follow a well-known scheme for samples (1) or for features (-1). With
# `strict`, only those of a database or an instrument count.
naming_scheme <- function(names, strict = FALSE) {
  names <- utils::head(names, 200L)
  follows <- function(known, words) {
    pattern <- paste(c(known, if (!strict) sprintf("^(?i:%s)[ ._-]?\\d", words)), collapse = "|")
    isTRUE(mean(has_pattern(names, pattern)) > 0.5)
  }
  barcode <- "(^|_)[ACGT]{14,16}([-._]\\d+)?$"
  follows(c("^(GSM\\d|TCGA[-.]|[SED]RR\\d{5})", barcode), "sample|patient|subject|[SED]RR") -
    follows("^(ILMN_|(ENS[A-Z]*[GTP]|FBgn|[NX][MR]_)\\d)|_at$", "gene|probe|protein")
}

# Most tools hold a row a gene. Taken as it is, such a matrix would give a network of samples.
check_samples_in_rows <- function(values, name) {
  if (naming_scheme(colnames(values), TRUE) > naming_scheme(rownames(values), TRUE)) {
    abort(c(
      "{.arg {name}} looks transposed: samples must be in rows.",
      x = "Its columns are {quote_some(colnames(values), 2L)}, and its rows
           {quote_some(rownames(values) %||% 1:2, 2L)}.",
      i = "Pass {.code t({name})}, as a matrix. If the rows really are samples, rename them or the
           columns."
    ))
  }
}

# A name's punctuation, and whether it has digits and letters: "ctrl_12" and "K2_b" have one shape.
name_shape <- function(names) {
  marks <- gsub("[A-Za-z0-9]+", "a", names, perl = TRUE, useBytes = TRUE)
  paste(marks, has_pattern(names, "[0-9]"), has_pattern(names, "[A-Za-z]"))
}

orientation_of <- function(evidence_for_rows) {
  if (evidence_for_rows != 0) if (evidence_for_rows > 0) "rows" else "columns"
}

# Whether the features are in "rows" or "columns", by the strongest evidence that there is. Labels
# are none in a table with a corner, which has them on both sides.
find_orientation <- function(grid, options) {
  titles <- names(grid$columns)
  kinds <- kinds_of(grid$columns)
  text <- grid$columns[kinds == "other"]
  ids <- Find(Negate(numbers_rows), text)
  coded <- utils::head(titles[kinds != "fractional"], 50L)
  n_listed <- function(names) sum(in_sheet(options$sample_sheet, names))
  has_label_row <- any(names_class(c(grid$labels[, 1L], ids[1L]))) ||
    (has_class_row(grid$labels) && !any(vapply(text, looks_like_labels, TRUE)))
  about_features <- any(names_feature(names(text)), vapply(text, holds_features, TRUE)) ||
    sum(names_feature_annotation(coded)) >= 2L
  about_samples <- any(names_sample(coded) | names_subject(coded))
  has_labels <- any(names_class(coded), vapply(text, looks_like_labels, TRUE), is.null(ids)) ||
    starts_with_codes(grid$columns[-1L])

  orientation_of(n_listed(titles) - n_listed(ids)) %||%
    orientation_of(has_label_row && !any(names_class(coded), options$has_corner)) %||%
    orientation_of(about_features - about_samples) %||%
    orientation_of(naming_scheme(titles) - naming_scheme(ids)) %||%
    orientation_of(mean(grepl("^S\\d+$", titles)) > 0.5 && any(is_numeral(ids)) && !has_labels) %||%
    orientation_of(-(has_labels && !any(about_features, options$has_corner))) %||%
    abort(c(
      "The file does not show whether its rows are samples or features.",
      i = "The columns are {quote_some(titles, 4L)}.",
      i = "Set {.code features_in = \"rows\"} or {.code features_in = \"columns\"}."
    ))
}

# Peptides' sequences, or a counter of reads, show that rows are not samples, whatever the heading.
# A label such as "HEALTHY" and a sample's DNA barcode are spelt with the same letters.
holds_features <- function(column) {
  cells <- unique(spread_over(column, 200L))
  residues <- gsub("\\[.*?\\]|\\(.*?\\)|[._]", "", cells, perl = TRUE, useBytes = TRUE)
  pattern <- "^(?![ACGTN]+$)[AC-IK-NP-TVWY][AC-IK-NP-TVWYcmsty]{5,}$"
  length(cells) >= 10L && mean(has_pattern(residues, pattern)) > 0.9 ||
    is_counter(utils::tail(column, 1L))
}

looks_like_labels <- function(column) {
  distinct <- unique(column[!column %in% c(missing_words, NA)])
  length(distinct) %in% seq_len(length(column) / 2)[-1L] && !any(is_numeral(distinct))
}

# In MetaboAnalyst's layout the second row is the class, whatever its heading. Under a header of
# features, it may hold their units or groups.
has_class_row <- function(labels) {
  describes <- name_test("", "unit", "panel", "description", "uniprot", "pathway", "platform")
  nrow(labels) > 0L && !any(describes(labels[[1L]]), names_feature(labels[[1L]])) &&
    looks_like_labels(sub("^(\\d+)$", "#\\1", labels[1L, -1L])) &&
    !any(grepl("./.", labels[1L, -1L]))
}

# Whether the first vector holds a few repeated whole numbers, and the others do not.
starts_with_codes <- function(vectors, read = identity) {
  is_coded <- function(x) {
    x <- read(x)
    is_few <- is.numeric(x) && length(unique(utils::head(x, 1000L))) <= 10L
    is_few && isTRUE(all(x == round(x), length(x) >= 6L, table(x) >= 2L))
  }
  length(vectors) >= 3L && is_coded(vectors[[1L]]) && length(unique(vectors[[1L]])) > 1L &&
    mean(vapply(utils::head(vectors, 20L)[-1L], is_coded, TRUE)) < 0.1
}
