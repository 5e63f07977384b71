# Sample sheets, and how they are joined to the data.

as_sample_sheet <- function(samples, options, worksheet = NULL) {
  if (is.data.frame(samples) || inherits(samples, "DataFrame")) {
    sheet <- as.data.frame(plain_frame(samples))
    load_integer64(sheet)
    return(sheet)
  }
  if (!rlang::is_string(samples)) abort_argument(samples, "samples", "a data frame or a path")
  options <- list(all_text = TRUE, threads = 1L, encoding = options$encoding, sheet = worksheet)
  columns <- with_source(check_file(samples, "samples"), options, function(source) {
    read_grid(source, options)$columns
  })
  annotation_frame(columns, length(columns[[1L]]))
}

# A run's name without its folders and the endings that programs add.
run_name <- function(paths) {
  endings <- paste(
    "raw|dia|d|wiff2?|mzx?ml|htrms|[bs]am|cram|cel|f(ast)?q|txt|t[sa][vb]|csv|sf|out|gz|bz2|xz",
    "counts?|htseq|sorted|featurecounts|genes|isoforms|results|markdup|rcc|cdf",
    sep = "|"
  )
  name <- sub(".*[/\\\\]", "", sub("[/\\\\]+$|[ .]Peak[ .](area|height)$", "", paths))
  name <- sub(sprintf("(?i)([._](htseq|counts?))*([.](%s))+$", endings), "", name, perl = TRUE)
  sub("[._]?(ReadsPerGene|Aligned([.]sortedByCoord|[.]toTranscriptome)?)$", "", name)
}

# The spellings under which names are compared, the strictest first.
spellings <- list(
  "as they are" = function(names) compose_accents(names),
  "without folders and extensions" = run_name,
  "as make.names() spells them" = function(names) make.names(run_name(names)),
  "by their folders" = function(names) sub(".*[/\\\\]", "", sub("[/\\\\][^/\\\\]*$", "", names)),
  "by their GEO accessions" = function(names) sub("^(GSM\\d+)_.*", "\\1", names),
  "without leading zeros" = function(names) sub("^X?0*(\\d+)$", "\\1", names)
)

# The sheet's columns as text, with its row names. Row numbers, as write.csv() adds, are marked.
sheet_keys <- function(sheet) {
  names(sheet) <- complete_names(names(sheet), ncol(sheet), "V")
  keys <- c(Filter(is_plain_column, as.list(sheet)), list("row names" = own_row_names(sheet)))
  keys <- lapply(Filter(length, keys), function(column) trim_spaces(as_text(column)))
  untitled <- grepl("^(V1|X|X[.]1|[.]{3}1|Unnamed: 0|row names)$", names(keys))
  structure(keys, is_row_number = untitled & vapply(keys, \(key) all(grepl("^\\d+$", key)), TRUE))
}

# Each key's row for each of `names`, under the spelling that finds the most.
find_rows <- function(keys, names) {
  best <- list(n_found = 0L)
  for (spelling in names(spellings)) {
    spell <- function(text) by_distinct(text, spellings[[spelling]])
    spelt <- spell(names)
    if (length(unique(spelt)) < length(unique(names))) next
    spelt_keys <- lapply(keys, function(key) replace(spell(key), is.na(key), NA))
    rows <- lapply(spelt_keys, function(key) match(spelt, key, incomparables = c(NA, "")))
    found <- vapply(rows, function(row) sum(!is.na(row)), 0L)
    # A few names may match by chance under a loose spelling.
    fewest <- if (spelling == names(spellings)[[1L]]) 0L else length(names) / 2
    if (max(found, 0L) > max(best$n_found, fewest)) {
      repeated <- lapply(spelt_keys, function(key) unique(names[spelt %in% repeated_in(key)]))
      best <- list(
        n_found = max(found), found = found, rows = rows, repeated = repeated, spelling = spelling
      )
    }
    if (best$n_found == length(names)) break
  }
  if (best$n_found == 0L) find_barcodes(keys, names) else best
}

# A TCGA barcode names a patient, then a sample, and on down to an aliquot. Two match if they agree
# as far as the shorter goes, so a patient's row serves all that patient's samples.
find_barcodes <- function(keys, names) {
  spell <- function(text) {
    is_barcode <- has_pattern(text, "(?i)^TCGA[-._]\\w\\w[-._]\\w{4}")
    toupper(chartr("._", "--", replace(text, !is_barcode, NA)))
  }
  barcodes <- spell(names)
  if (all(is.na(barcodes))) {
    return(list(n_found = 0L))
  }
  matched <- lapply(keys, function(key) {
    key <- spell(key)
    width <- min(nchar(c(key, barcodes)), na.rm = TRUE)
    key <- substr(key, 1L, width)
    rows <- match(substr(barcodes, 1L, width), key, incomparables = NA)
    list(rows = rows, repeated = names[!is.na(rows) & key[rows] %in% repeated_in(key)])
  })
  rows <- lapply(matched, `[[`, "rows")
  found <- vapply(rows, function(row) sum(!is.na(row)), 0L)
  list(
    n_found = max(found, 0L), found = found, rows = rows,
    repeated = lapply(matched, `[[`, "repeated"), spelling = names(spellings)[[1L]]
  )
}

# Instruments add runs and lanes to a name: "P1_S4_L001" begins with "P1". The longest key wins.
find_beginnings <- function(keys, names) {
  rows <- lapply(keys, function(key) {
    rows <- rep(NA_integer_, length(names))
    while (any(has_pattern(names, "[ ._-]"))) {
      names <- sub("[ ._-][^ ._-]*$", "", names)
      rows[is.na(rows)] <- match(names[is.na(rows)], key, incomparables = c(NA, ""))
    }
    rows
  })
  found <- vapply(rows, function(row) sum(!is.na(row)), 0L)
  repeated <- Map(function(key, at) names[key[at] %in% repeated_in(key) & !is.na(at)], keys, rows)
  list(n_found = max(found, 0L), found = found, rows = rows, repeated = repeated)
}

# Whether the sheet lists each of `names`. Numbers of rows, ages and the like do not count.
in_sheet <- function(sheet, names) {
  if (is.null(sheet) || length(names) == 0L) {
    return(logical(length(names)))
  }
  keys <- sheet_keys(sheet)
  keys <- keys[!attr(keys, "is_row_number") & !vapply(keys, looks_like_labels, TRUE)]
  found <- find_rows(keys, names)
  if (found$n_found == 0L) logical(length(names)) else !is.na(found$rows[[which.max(found$found)]])
}

# A column of numbers with no heading may hold the names, but only if no other column does. If it
# counts the rows beside a column of ids, it never does.
are_usable <- function(keys, samples) {
  is_number <- attr(keys, "is_row_number")
  n_found <- function(chosen) find_rows(keys[chosen], samples)$n_found
  if (!any(is_number) || n_found(!is_number) > n_found(is_number) / 2) {
    return(!is_number)
  }
  has_ids <- any(names_identifier(names(keys)[!is_number]))
  !is_number | !has_ids | !vapply(keys, numbers_rows, TRUE)
}

join_sample_sheet <- function(data, sheet, sample_key) {
  samples <- rownames(data)
  keys <- sheet_keys(sheet)
  keys <- keys[optional(sample_key, check_choice, names(keys)) %||% are_usable(keys, samples)]
  found <- find_rows(keys, samples)
  is_renamed <- found$n_found > 0L && found$spelling != names(spellings)[[1L]]
  # A format may know the samples by other names too, such as their titles or their files.
  for (alias in data$aliases) {
    if (found$n_found == 0L) found <- find_rows(keys, as_text(alias))
  }
  # A name may as well begin with its place in a run, so the user must name that column.
  if (found$n_found == 0L && !is.null(sample_key)) found <- find_beginnings(keys, samples)
  if (found$n_found == 0L) abort_unmatched(samples, keys)
  key <- choose_key(found, samples)
  rows <- found$rows[[key]]
  warn_unlisted(samples, keys[[key]], rows)
  columns <- as.list(data$samples)
  if (is_renamed) {
    columns$name_in_file <- samples
    rownames(data) <- ifelse(is.na(rows), samples, keys[[key]][rows])
    if (identical(columns[["sample"]], samples)) columns$sample <- rownames(data)
    first <- match(TRUE, rownames(data) != samples)
    what <- paste("Samples have the sheet's names, matched", found$spelling)
    signal_notes(stats::setNames(
      sprintf("%s: %s is %s.", what, quote_some(samples[first]), quote_some(rownames(data)[first])),
      paste0(what, ".")
    ))
  }
  columns[complete_names(names(sheet), ncol(sheet), "V")] <- sheet[rows, , drop = FALSE]
  joined <- new_expression_data(data$values, columns, data$features, scale = data$scale)
  carry_offsets(joined, data[["offsets"]])
}

# `rows` are those of `names` in the `key` of the argument `name`.
warn_unlisted <- function(names, key, rows, name = "samples") {
  if (anyNA(rows)) {
    unused <- key[-rows[!is.na(rows)]]
    warn(c(
      "{.arg {name}} has no row for {quote_some(names[is.na(rows)])}.",
      i = if (length(unused) > 0L) "The data lack its {quote_some(unused)}."
    ))
  }
}

# Among the columns that find most samples, all must give each the same row.
choose_key <- function(found, samples) {
  is_unique <- lengths(found$repeated) == 0L
  best <- order(-found$found, !is_unique)[[1L]]
  if (!is_unique[[best]]) {
    abort("{.arg samples} has several rows for {quote_some(found$repeated[[best]])}.")
  }
  for (rival in which(is_unique & found$found > found$n_found / 2)) {
    differs <- which(found$rows[[rival]] != found$rows[[best]])
    if (length(differs) > 0L) {
      abort(c(
        "The columns {quote_some(names(found$rows)[sort(c(best, rival))])} of {.arg samples} both
         hold the samples' names, but give other rows for {quote_some(samples[differs], 4L)}.",
        i = "Name the one to join by in {.arg sample_key}."
      ))
    }
  }
  best
}

abort_unmatched <- function(samples, keys) {
  if (length(keys) == 0L) abort("{.arg samples} has no column of names.")
  n_distinct <- vapply(keys, function(key) length(unique(key)), 0L)
  likely <- order(!names_identifier(names(keys)), -n_distinct)[[1L]]
  begun <- find_beginnings(keys, samples)
  begins <- which(begun$found > length(samples) / 2 & lengths(begun$repeated) == 0L)
  likely <- c(begins[which.max(begun$found[begins])], likely)[[1L]]
  title <- quote_some(names(keys)[[likely]])
  abort(c(
    "No column of {.arg samples} holds the samples' names.",
    i = "The data have {quote_some(samples, 4L)}.",
    i = "The sheet's {title} has {quote_some(keys[[likely]], 4L)}.",
    i = if (length(begins) > 0L) {
      "The names begin with those. To join them so, set {.code sample_key = {title}}."
    }
  ))
}
