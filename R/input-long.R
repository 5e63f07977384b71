# Long tables, which have a row for each sample and feature. A format describes its own by a list:
#   label                its name in messages
#   sample, feature      keys of the columns that may name each, the best first
#   channel              optional: key of a column that tells samples within a run apart
#   quantities           keys of the columns that may hold the values, named by their kind
#   described            keys of the other columns to read; NULL for all
#   limits               optional, by key: the highest value that a row may have in a column, or a
#                        pattern that its text must not match
#   warnings, assay_warnings  optional: keys of columns that flag a sample, and a feature
#   zero_is_missing, repeats_are_samples, is_plain (of no known scale)  optional flags
#   are_wells, of_instrument  the same, for cycles: see merge_wells()

read_long <- function(source, options, spec) {
  titles <- source$titles
  roles <- long_roles(source, options, spec)
  select <- if (!is.null(spec$described)) {
    others <- which(source$keys %in% c(spec$described, names(spec$limits)))
    sort(unique(c(unlist(roles), others, which(titles %in% options$annotation))))
  }
  options[c("header_row", "n_label_rows")] <- list(source$header_row, 0L)
  options$annotation <- c(options$annotation, titles[c(roles$sample, roles$feature)])
  options$measurements <- titles[roles$value]
  roles <- lapply(roles, function(at) titles[at])
  columns <- read_grid(source, options, select)$columns
  columns <- keep_long_rows(columns, roles, spec, options)
  kind <- names(spec$quantities)[spec$quantities == as_keys(roles$value)]
  spec$scale <- options$scale %||% if (identical(kind, "ct")) "ct"
  data <- cast_long(columns, roles, spec, options)
  if (length(kind) == 1L && !isTRUE(spec$is_plain)) data$scale <- scale_of_kind(kind, data$values)
  holds_numbers <- function(column) is.numeric(column) && !all(is.na(column))
  described <- c(unlist(roles), names(data$samples), names(data$features), "")
  signal_notes(
    sprintf("Read as %s, with the values of %s.", spec$label, quote_some(roles$value)),
    note_names("Taken as annotation", names(Filter(holds_numbers, c(data$samples, data$features)))),
    note_names("Columns not used", setdiff(titles, described))
  )
  data
}

# The positions of the columns of samples, features and values.
long_roles <- function(source, options, spec) {
  kinds <- spec$quantities[spec$quantities %in% source$keys]
  value <- if (length(kinds) > 0L) kinds[[choose_intensity(names(kinds), options)]]
  usual <- list(
    sample = stats::na.omit(c(find_column(source, spec$sample), find_column(source, spec$channel))),
    feature = find_column(source, spec$feature), value = find_column(source, value)
  )
  Map(usual, long_arguments, f = function(at, name) {
    given <- options[[name]]
    if (!is.null(given)) at <- match(given, source$titles)
    if (anyNA(at) || length(at) == 0L) {
      abort(c(
        if (is.null(given)) "{.arg {name}} is needed, to read the file as {spec$label}.",
        if (!is.null(given)) "{.arg {name}} names no column: {quote_some(given[is.na(at)])}.",
        i = "The columns are {quote_some(source$titles, 20L)}."
      ))
    }
    as.vector(at)
  })
}

keep_long_rows <- function(columns, roles, spec, options) {
  limited <- which(as_keys(names(columns)) %in% names(spec$limits))
  limits <- spec$limits[as_keys(names(columns))[limited]]
  fails <- Map(columns[limited], limits, f = function(column, limit) {
    if (is.character(limit)) {
      return(which(has_pattern(column, limit)))
    }
    which((if (is.character(column)) toupper(column) %in% c("TRUE", "1") else column) > limit)
  })
  failed <- if (!isTRUE(options$keep_flagged)) unique(unlist(fails))
  unnamed <- unlist(lapply(columns[c(roles$sample[[1L]], roles$feature[[1L]])], function(ids) {
    if (is.character(ids)) which(!nzchar(ids)) else which(is.na(ids))
  }))
  unnamed <- setdiff(unnamed, failed)
  signal_notes(
    if (length(failed) > 0L) {
      what <- paste(
        "Left out", count_of(length(failed), "row"), "(unless `keep_flagged = TRUE`), by"
      )
      note_names(what, names(fails)[lengths(fails) > 0L])
    },
    if (length(unnamed) > 0L) {
      paste("Left out", count_of(length(unnamed), "row"), "with no sample or feature.")
    }
  )
  columns[limited] <- NULL
  dropped <- c(failed, unnamed)
  if (length(dropped) == length(columns[[1L]])) {
    abort(c(
      "No row of the table is left to read: each is flagged, or names no sample or feature.",
      i = "Name other columns in {.arg sample_column} and {.arg feature_column}, or set
           {.code keep_flagged = TRUE}."
    ))
  }
  if (length(dropped) > 0L) lapply(columns, `[`, -dropped) else columns
}

# Each row's `code` among the distinct `names`, and the `first` row of each. Several columns make
# one name.
group_rows <- function(columns) {
  columns <- lapply(unname(columns), function(ids) if (is.character(ids)) ids else as_text(ids))
  columns <- c(columns[1L], Filter(function(ids) !all(is_empty(ids)), columns[-1L]))
  ids <- if (length(columns) == 1L) columns[[1L]] else do.call(paste, c(columns, sep = "_"))
  groups <- .Call(ffi_group_strings, enc2utf8(ids))
  c(groups, list(names = names_from(ids[groups$first])))
}

cast_long <- function(columns, roles, spec, options) {
  samples <- group_rows(columns[roles$sample])
  features <- group_rows(columns[roles$feature])
  cells <- read_cells(columns[[roles$value]], function(text, row) {
    abort_text_among_numbers(
      text, features$names[[features$code[[row]]]], samples$names[[samples$code[[row]]]]
    )
  })
  if (isTRUE(spec$zero_is_missing)) cells$numbers[which(cells$numbers == 0)] <- NA
  check_size(length(samples$first), length(features$first))
  if (identical(spec$scale, "ct") && !isTRUE(spec$repeats_are_samples)) {
    others <- columns[!names(columns) %in% unlist(roles)]
    cells <- merge_wells(cells, others, list(samples$code, features$code), spec, options)
  }
  cast <- function() {
    .Call(
      ffi_cast_cells, cells$numbers, samples$code, features$code, length(samples$first),
      length(features$first)
    )
  }
  result <- cast()
  if (result$clash > 0 && isTRUE(spec$repeats_are_samples)) {
    names <- samples$names[samples$code]
    samples <- group_rows(list(names, data.table::rowid(samples$code, features$code)))
    samples$names <- names[samples$first]
    check_size(length(samples$first), length(features$first))
    result <- cast()
  }
  if (result$clash > 0) {
    abort(c(
      "Sample {quote_some(samples$names[[samples$code[[result$clash]]]])} has several values of
       feature {quote_some(features$names[[features$code[[result$clash]]]])}.",
      i = "If another column tells them apart, such as a visit or a replicate, add it to
           {.arg sample_column} or {.arg feature_column}."
    ))
  }
  values <- result$values
  result <- NULL
  dimnames(values) <- list(samples$names, features$names)
  if (length(cells$at) > 0L) {
    at <- samples$code[cells$at] + (features$code[cells$at] - 1) * nrow(values)
    values <- fill_limits(values, at, cells$text, scale = spec$scale)
  }
  flagged <- function(keys, groups) {
    flags <- lapply(columns[as_keys(names(columns)) %in% keys], is_qc_warning)
    unique(groups$code[Reduce(`|`, flags, FALSE)])
  }
  assays <- as_text(by_key(columns)[["assay"]][features$first] %||% features$names)
  note_qc_warnings(
    samples$names[flagged(spec$warnings, samples)], assays[flagged(spec$assay_warnings, features)]
  )
  describe_long(values, columns[names(columns) != roles$value], roles, samples, features)
}

# A column that is constant within each sample describes the samples; and so for the features.
describe_long <- function(values, columns, roles, samples, features) {
  is_constant <- function(column, groups) {
    same <- function(rows) identical(column[rows], column[groups$first[groups$code[rows]]])
    same(spread_over(seq_along(column), 1000L)) &&
      identical(column, column[groups$first][groups$code])
  }
  others <- columns[!names(columns) %in% unlist(roles)]
  of_sample <- vapply(others, is_constant, TRUE, samples)
  of_feature <- vapply(others, is_constant, TRUE, features)
  # Where both hold, as in a file of one sample, the heading must tell.
  about_feature <- grepl("^pg|^(assay|uniprot|panel|gene|protein)", as_keys(names(others)))
  of_sample <- of_sample & !(of_feature & about_feature)
  frame <- function(titles, kept, groups) {
    about <- lapply(c(columns[titles], others[kept]), `[`, groups$first)
    annotation_frame(about, length(groups$first), 1L, "name")
  }
  data <- new_expression_data(
    values, frame(roles$sample, of_sample, samples),
    frame(roles$feature, of_feature & !of_sample, features)
  )
  data$aliases <- Filter(function(x) is.character(x) && !anyDuplicated(x), data$samples)
  data
}

is_qc_warning <- function(flags) {
  by_distinct(flags, function(flag) grepl("^(warn|fail)", flag, ignore.case = TRUE))
}

note_qc_warnings <- function(samples, assays = NULL) {
  signal_notes(
    note_samples("Kept, though flagged by the maker's quality control", samples),
    note_names("Assays kept, though flagged by the maker's quality control", assays)
  )
}
