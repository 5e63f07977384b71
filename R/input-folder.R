# Studies that come as several files: one for each sample, run, plate or panel.

read_paths <- function(paths, options) {
  labels <- names(paths)
  paths <- lapply(paths, function(path) {
    if (dir.exists(path)) files_in(path, options) else check_file(path, "path")
  })
  if (any(lengths(paths) != 1L) || !all(nzchar(labels))) labels <- NULL
  paths <- stats::setNames(unlist(paths, use.names = FALSE), labels)
  if (length(paths) == 1L && is.null(labels)) {
    return(read_file(paths, options))
  }
  if (anyDuplicated(paths) > 0L) abort("{.arg path} repeats {.path {repeated_in(paths)}}.")
  data <- with_source(paths[[1L]], options, function(source) {
    format <- find_format(source, options)
    if (format$reads_many) format$read(source, options, paths)
  })
  data %||% read_each(paths, options)
}

# Where a program has written a folder, its main file has one name.
main_files <- c(
  "filtered[^/]*/matrix[.]mtx", "[.]mtx", "/quant[.]sf", "/abundance[.]tsv", "genes[.]results",
  "filtered[^/]*[.]h5"
)

# The files of a folder, and of the folders in it, that are of one format with a file a sample.
files_in <- function(folder, options) {
  endings <- "[.](mtx|h5|sf|tsv|tab|txt|csv|counts?|out|htseq|results|rcc)([.](gz|bz2|xz))?$"
  folders <- c(folder, list.dirs(folder, recursive = FALSE))
  files <- sort(
    list.files(folders, endings, full.names = TRUE, ignore.case = TRUE), method = "radix"
  )
  files <- files[!dir.exists(files)]
  for (main in main_files) {
    is_main <- grepl(paste0(main, "([.]gz)?$"), files)
    if (any(is_main)) {
      return(vapply(files[is_main], check_file, "", "path", USE.NAMES = FALSE))
    }
  }
  files <- files[!endsWith(files, ".h5")]
  formats <- vapply(files, format_of_sample, "", options)
  found <- setdiff(formats, "")
  if (length(found) != 1L) {
    abort(c(
      if (length(found) == 0L) "The folder {.path {folder}} has no files of counts, one a sample.",
      if (length(found) > 1L) "The folder {.path {folder}} mixes formats: {quote_some(found)}.",
      i = "Give the files to read as a vector."
    ))
  }
  signal_notes(note_samples("Files not read", basename(files[formats == ""])))
  vapply(files[formats != ""], check_file, "", "path", USE.NAMES = FALSE)
}

# The label of a file's format, or "" for one that holds no sample's counts, such as a log. A file
# that cannot be unpacked is an error, since it may be a sample's.
format_of_sample <- function(path, options) {
  label_of <- function(source) {
    format <- detect_format(source, options)
    if (!format$is_one_of_many && is_list_of_counts(source$head$cells)) {
      format <- file_formats()$htseq
    }
    if (format$is_one_of_many) format$label else ""
  }
  with_plain_text(path, options$encoding, function(text) {
    tryCatch(label_of(text_source(path, text, options)), regulanet_error = function(error) "")
  })
}

# Two columns, of features and their numbers; not a sheet of samples and their ages.
is_list_of_counts <- function(cells) {
  corner <- cells[[1L]]
  ncol(cells) == 2L && all(is_numeral(cells[-1L, 2L])) &&
    any(names_feature(corner), is_numeral(cells[1L, 2L]), naming_scheme(cells[, 1L]) < 0L)
}

# A file's own name, or its folder's where a program gives all its files one name.
name_files <- function(paths) {
  shared <- "matrix[.]mtx|(filtered|raw)_[a-z]+_bc_matri[a-z_5]+([.]h5)?|^quant|^abundance"
  own <- sub(sprintf("[._-]?(%s)$", shared), "", run_name(paths))
  folders <- sub("(/outs)?(/(filtered|raw)_[a-z]+_bc_matri[a-z]+(/[^/]+)?)?/[^/]*$", "", paths)
  choices <- list(own, basename(folders), basename(paths), paths)
  unname(Find(function(names) all(nzchar(names)) && !anyDuplicated(names), choices))
}

read_each <- function(paths, options) {
  parts <- notes <- vector("list", length(paths))
  for (k in seq_along(paths)) {
    name_file <- function(error) abort("{.path {paths[[k]]}} cannot be read.", parent = error)
    read <- tryCatch(
      with_notes(read_file(paths[[k]], options, is_part = TRUE)),
      regulanet_error = name_file
    )
    parts[[k]] <- read$value
    notes[[k]] <- read$notes
    if (k == 1L && is.matrix(parts[[1L]]$values)) {
      check_size(nrow(parts[[1L]]) * length(paths), ncol(parts[[1L]]))
    }
  }
  signal_notes(tally_notes(unlist(notes), length(paths)))
  combine_parts(parts, paths)
}

# Each note once. One that only some files gave says how many, since its counts are of one file.
tally_notes <- function(notes, n_files) {
  n <- tabulate(match(notes, notes), length(notes))
  tally <- function(text) {
    in_some <- sprintf("In %d of %d files: %s", n, n_files, text)
    ifelse(n < n_files & nzchar(text), in_some, text)[n > 0L]
  }
  stats::setNames(tally(unname(notes)), if (!is.null(names(notes))) tally(names(notes)))
}

# Files with the same features make a panel, as the plates of one assay do. Panels lie side by side.
combine_parts <- function(parts, paths) {
  sets <- vapply(parts, function(part) rlang::hash(sort(colnames(part), method = "radix")), "")
  groups <- unname(split(seq_along(parts), match(sets, sets)))
  if (length(groups) > 1L) {
    panels <- lapply(groups, function(at) {
      if (length(at) == 1L) parts[[at]] else stack_samples(parts[at], paths[at])
    })
    if (all(vapply(panels[-1L], is_other_panel, TRUE, panels[[1L]]))) {
      return(join_panels(panels, paths[vapply(groups, min, 0L)], length(paths)))
    }
  }
  stack_samples(parts, paths)
}

stack_samples <- function(parts, paths) {
  for (k in seq_along(parts)) {
    parts[[k]] <- match_features(parts[[k]], colnames(parts[[1L]]), paths[c(1L, k)])
  }
  n <- vapply(parts, nrow, 0L)
  files <- rep(names(paths) %||% name_files(paths), n)
  own <- unlist(lapply(parts, rownames))
  values <- stack_values(lapply(parts, `[[`, "values"))
  rownames(values) <- if (all(n == 1L)) files else distinct_names(own, files)
  about <- lapply(parts, function(part) part$samples[names(part$samples) != "sample"])
  samples <- c(
    list(sample = rownames(values)), data.table::rbindlist(about, fill = TRUE),
    if (any(n > 1L)) list(file = files)
  )
  data <- new_expression_data(values, samples, parts[[1L]]$features, scale = shared_scale(parts))
  is_name <- function(column) is.character(column) && !anyDuplicated(column)
  data$aliases <- c(list(own, rep(unname(paths), n), files), Filter(is_name, data$samples))
  data
}

# Mostly the same samples, by names of their own, and at least half other features.
is_other_panel <- function(data, first) {
  samples <- rownames(data)
  is_named <- all(length(samples) > 1L, !numbers_rows(samples), is.matrix(data$values))
  is_clear <- identical(samples, rownames(first)) ||
    anyDuplicated(samples) + anyDuplicated(rownames(first)) == 0L
  is_named && is_clear && mean(samples %in% rownames(first)) > 0.5 &&
    mean(colnames(data) %in% colnames(first)) <= 0.5
}

# Side by side. A sample column on which the files disagree, such as a plate, is kept for each.
join_panels <- function(parts, paths, n_files) {
  files <- names(paths) %||% seq_along(paths)
  features <- data.table::rbindlist(lapply(parts, `[[`, "features"), fill = TRUE)
  samples <- rownames(parts[[1L]])
  samples <- c(samples, setdiff(unlist(lapply(parts, rownames)), samples))
  rows <- lapply(parts, function(part) {
    is_in_order <- identical(rownames(part), samples[seq_len(nrow(part))])
    if (is_in_order) seq_len(nrow(part))[seq_along(samples)] else match(samples, rownames(part))
  })
  values <- do.call(cbind, Map(function(part, at) part$values[at, , drop = FALSE], parts, rows))
  file <- rep(files, vapply(parts, ncol, 0L))
  # An OlinkID is the same in the next cohort, whatever the order of its files.
  ids <- if (length(features$OlinkID) > 0L && !anyNA(features$OlinkID)) features$OlinkID else file
  dimnames(values) <- list(samples, distinct_names(colnames(values), ids))
  about <- Map(function(part, at) lapply(part$samples, `[`, at), parts, rows)
  of_file <- rep(files, lengths(about))
  about <- do.call(c, unname(about))
  first <- about[match(names(about), names(about))]
  agrees <- function(x, y) isTRUE(all(is.na(x) | as_text(x) == as_text(y)))
  is_new <- !duplicated(names(about)) | !as.logical(Map(agrees, about, first))
  about <- stats::setNames(about[is_new], distinct_names(names(about)[is_new], of_file[is_new]))
  scale <- shared_scale(parts)
  signal_notes(
    sprintf("Joined %d files side by side, by their samples' names.", n_files),
    note_samples(
      paste0("Absent from some of them", if (scale == "ct") ", where they count as non-detects"),
      samples[Reduce(`|`, lapply(rows, is.na))]
    )
  )
  new_expression_data(values, about, c(features, list(file = file)), scale = scale)
}

shared_scale <- function(parts) {
  scale <- unique(vapply(parts, stated_scale, ""))
  if (length(scale) == 1L) scale else "unknown"
}

match_features <- function(data, features, paths) {
  if (identical(colnames(data), features)) {
    return(data)
  }
  odd <- c(setdiff(features, colnames(data)), setdiff(colnames(data), features))
  if (length(odd) > 0L) {
    abort(c(
      "{.path {paths}} do not have the same features.",
      x = "Only one of them has {quote_some(odd, 4L)}.",
      i = "One may be cut short, or made with another annotation."
    ))
  }
  data[, features]
}
