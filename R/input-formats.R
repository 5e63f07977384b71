# The table of file formats, in the order in which they are tried. Each has a file of its own, and
# is a list of:
#   label        its name in messages
#   detect       function of a source (see new_source()) and read_expression()'s options
#   read         function of the same, giving expression data; these may have `aliases`,
#                a list of other names by which a sheet may know the samples
#   takes        which of `format_arguments` apply; "long" stands for `long_arguments`
#   read_files   optional: reads several paths at once, in place of read_each()
#   is_one_of_many  optional: TRUE if a folder of such files is a study
file_formats <- function() {
  list(
    # Known by their first lines.
    `10x` = format_10x, geo = format_geo, gct = format_gct, adat = format_adat,
    mztab = format_mztab, perseus = format_perseus,
    # Known by their headings.
    olink = format_olink, maxquant = format_maxquant, fragpipe = format_fragpipe,
    diann = format_diann, spectronaut = format_spectronaut, discoverer = format_discoverer,
    tximport = format_tximport, star = format_star, featurecounts = format_featurecounts,
    htseq = format_htseq, illumina = format_illumina,
    long = format_long, table = format_table
  )
}

long_arguments <- c("sample_column", "feature_column", "value_column")
format_arguments <- c("cls", "intensity", "tx2gene", "header", long_arguments)

find_format <- function(source, options) {
  formats <- file_formats()
  format <- if (!is.null(options$format)) {
    chosen <- formats[[options$format]]
    if (!options$format %in% c("long", "table") && !chosen$detect(source, options)) {
      abort("The file cannot be read as {chosen$label}: it lacks that format's lines or headings.")
    }
    chosen
  } else {
    Find(function(format) format$detect(source, options), formats)
  }
  given <- format_arguments[!vapply(options[format_arguments], is.null, TRUE)]
  if (identical(options$features_in, "columns") && !"features_in" %in% format$takes) {
    given <- c(given, "features_in")
  }
  misplaced <- setdiff(given, c(format$takes, if ("long" %in% format$takes) long_arguments))
  if (length(misplaced) > 0L) {
    abort(c(
      "{.arg {misplaced[[1L]]}} does not apply to this file, which is read as {format$label}.",
      i = if (is.null(options$format)) "Set {.arg format} to read it as another."
    ))
  }
  format
}

read_file <- function(path, options) {
  with_source(path, options, function(source) find_format(source, options)$read(source, options))
}

format_table <- list(
  label = "a plain table", takes = c("features_in", "header", "intensity"),
  detect = function(source, options) TRUE,
  read = function(source, options) {
    grid <- read_grid(source, options)
    if (is.null(options$features_in) && is.null(options$format)) refuse_long(grid$columns)
    data_from_table(grid, options)
  }
)

# Leaves out the `samples` and `features` that are TRUE, unless the user wants them.
drop_flagged <- function(data, what, options, samples = FALSE, features = FALSE) {
  samples <- rep_len(samples %in% TRUE, nrow(data))
  features <- rep_len(features %in% TRUE, ncol(data))
  if (isTRUE(options$keep_flagged) || !any(samples, features)) {
    return(data)
  }
  if (all(samples) || all(features)) {
    abort(c("Nothing is left without: {tolower(what)}.", i = "Set {.code keep_flagged = TRUE}."))
  }
  what <- paste(what, "(left out unless `keep_flagged = TRUE`)")
  signal_notes(
    note_samples(what, unique(rownames(data)[samples])), note_names(what, colnames(data)[features])
  )
  kept <- data[!samples, !features]
  kept$aliases <- if (!is.null(data$aliases)) lapply(data$aliases, `[`, !samples)
  kept
}

# Names as they are, but joined to their `ids` where they are repeated or absent.
distinct_names <- function(names, ids) {
  repeated <- names %in% repeated_in(names)
  make.unique(ifelse(is_empty(names), ids, ifelse(repeated, paste0(names, "_", ids), names)))
}

# The first of the `kinds` of value that the file has, unless `intensity` names one.
choose_intensity <- function(kinds, options) {
  if (is.null(options$intensity)) {
    return(kinds[[1L]])
  }
  if (!options$intensity %in% kinds) {
    abort("The file has no columns for that kind of {.arg intensity}, only {quote_some(kinds)}.")
  }
  options$intensity
}
