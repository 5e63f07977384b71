# GCT 1.2 and 1.3, with the labels of a CLS file.

detect_gct <- function(source, options) {
  grepl("^#1[.][23][\t, ]*$", first_line(source), useBytes = TRUE)
}

read_gct <- function(source, options) {
  lines <- which(!is_blank_line(source$top))
  sizes <- parse_numbers(strsplit(trimws(check_utf8(source$top[lines[2L]])), "[\t, ]+")[[1L]])
  if (!length(sizes) %in% c(2L, 4L) || anyNA(sizes) || any(sizes < 0)) {
    abort("The second line of a GCT file must give the numbers of features and samples.")
  }
  is_new <- length(sizes) == 4L
  # Version 1.2 has one column of descriptions, and no rows about the samples.
  if (!is_new) sizes <- c(sizes, 1, 0)
  check_size(sizes[[2L]], sizes[[1L]])
  options[c("skip", "header_row", "n_label_rows")] <- list(lines[[2L]], 1L, sizes[[4L]])
  # Between tabs a quote means nothing, and descriptions hold lone ones.
  options$has_quotes <- !grepl("\t", source$top[lines[3L]], fixed = TRUE, useBytes = TRUE)
  source <- text_source(source$file, source$path, options)
  titles <- source$head$cells[1L, ]
  described <- seq_along(titles) <= sizes[[3L]] + 1
  options[c("annotation", "measurements")] <- list(titles[described], titles[!described])
  grid <- read_grid(source, options)
  if (is_new) {
    grid$labels[grid$labels == "-666"] <- ""
    grid$columns <- lapply(grid$columns, function(x) replace(x, x %in% c(-666, "-666.0"), NA))
  }
  is_sample <- seq_along(grid$columns) > sizes[[3L]] + 1
  n <- length(grid$columns[[1L]])
  if (n != sizes[[1L]] || sum(is_sample) != sizes[[2L]]) {
    abort(c(
      "The GCT file promises {sizes[[1L]]} features and {sizes[[2L]]} samples, but holds {n} and
       {sum(is_sample)}.",
      i = "It may be cut short. If it was edited, correct its second line."
    ))
  }
  features <- names_from(grid$columns[[1L]])
  samples <- as.list(label_columns(grid$labels, is_sample))
  beside <- paste0(tools::file_path_sans_ext(source$file, compression = TRUE), c(".cls", ".CLS"))
  cls <- options$cls %||% Find(file.exists, beside)
  if (is.character(cls)) {
    labels <- read_cls(cls, sum(is_sample), options$encoding)
    samples[names(labels)] <- labels
  }
  data_by_rows(grid$columns[is_sample], features, grid$columns[!is_sample], 1L, samples)
}

# A list of sample columns: `class`, or one for each profile of a numeric file.
read_cls <- function(path, n_samples, encoding) {
  lines <- trim_spaces(with_plain_text(path, encoding, read_lines))
  lines <- lines[nzchar(lines)]
  words <- function(text) {
    found <- unlist(strsplit(text, "[ \t]+"))
    if (length(found) != n_samples) {
      abort("{.path {path}} has {length(found)} label{?s}, but there are {n_samples} samples.")
    }
    found
  }
  is_name <- startsWith(lines, "#")
  names <- sub("^#[ \t]*", "", lines[is_name])
  if (identical(tolower(names[1L]), "numeric") && is_name[[1L]] && !all(is_name)) {
    profiles <- split(lines[!is_name], cumsum(is_name)[!is_name])
    profiles <- stats::setNames(profiles, names[as.integer(names(profiles))])
    return(lapply(profiles, function(profile) parse_numbers(words(profile))))
  }
  if (!identical(is_name[1:3], c(FALSE, TRUE, FALSE))) {
    abort("{.path {path}} is not a CLS file of classes: counts, class names, then labels.")
  }
  list(class = cls_classes(words(lines[-(1:2)]), strsplit(names[[1L]], "[ \t]+")[[1L]], path))
}

# GSEA gives the class names to the labels in order of appearance. GenePattern takes numbers as the
# names' positions.
cls_classes <- function(labels, classes, path) {
  if (all(labels %in% classes)) {
    return(labels)
  }
  by_order <- if (length(unique(labels)) == length(classes)) classes[match(labels, unique(labels))]
  codes <- Find(function(x) all(labels %in% x), list(seq_along(classes) - 1L, seq_along(classes)))
  by_number <- if (!is.null(codes)) classes[match(labels, codes)]
  first <- match(TRUE, by_order != by_number)
  if (!is.na(first)) {
    abort(c(
      "The labels in {.path {path}} can be read in two ways.",
      x = "Label {labels[[first]]} is {quote_some(by_order[[first]])} to GSEA, which goes by order
           of appearance, but {quote_some(by_number[[first]])} to GenePattern, which goes by
           number.",
      i = "Write the class names in its third line, or set {.code cls = FALSE} and give
           {.arg samples}."
    ))
  }
  by_order %||% by_number %||%
    abort("The labels in {.path {path}} do not match its class names, {quote_some(classes)}.")
}
