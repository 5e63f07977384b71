# mzTab 1.0 and mzTab-M 2.0. Each line starts with the code of its section, and "null" is missing.

detect_mztab <- function(source, options) {
  any(grepl("^MTD\tmzTab-", source$top, useBytes = TRUE)) ||
    grepl("^MTD\t", first_line(source), useBytes = TRUE)
}

# The codes of each table's header and rows, and the columns that may name a feature.
mztab_sections <- list(
  protein = list(header = "PRH", rows = "PRT", id = "accession"),
  molecule = list(
    header = "SMH", rows = "SML", id = c("chemical_name", "identifier", "description", "SML_ID")
  ),
  peptide = list(header = "PEH", rows = "PEP", id = "sequence")
)

# Its lines are held in memory, as text.
most_mztab_bytes <- 1e9

mztab_table <- function(lines, header, rows) {
  split <- function(code) {
    strsplit(lines[startsWith(lines, paste0(code, "\t"))], "\t", fixed = TRUE)
  }
  titles <- trim_spaces(as.character(unlist(split(header)[1L])))
  titles <- titles[nzchar(titles)]
  cells <- split(rows)
  if (length(titles) == 0L || length(cells) == 0L) {
    return(NULL)
  }
  if (length(cells[[length(cells)]]) < min(length(titles), length(cells[[1L]]))) {
    abort("The mzTab file is cut short: its last {rows} line has fewer fields than its header.")
  }
  cells <- vapply(cells, `[`, titles, seq_along(titles), USE.NAMES = FALSE)
  cells[] <- trim_spaces(cells)
  # "INF" is a ratio whose denominator is zero.
  cells[cells %in% c("null", "INF")] <- NA
  lapply(stats::setNames(seq_along(titles), titles), function(j) unname(cells[j, ]))[-1L]
}

read_mztab <- function(source, options) {
  check_file_size(file.size(source$path), most_mztab_bytes)
  lines <- iconv(readLines(source$path, warn = FALSE), "UTF-8", "UTF-8", sub = "byte")
  fields <- strsplit(lines[startsWith(lines, "MTD\t")], "\t", fixed = TRUE)
  metadata <- stats::setNames(
    trim_spaces(vapply(fields, `[`, "", 3L)), trim_spaces(vapply(fields, `[`, "", 2L))
  )
  tables <- lapply(mztab_sections, function(part) mztab_table(lines, part$header, part$rows))
  kinds <- mztab_quantities(tables)
  if (length(kinds) == 0L) kinds <- count_mztab_spectra(lines, tables$protein, metadata)
  kind <- choose_intensity(names(kinds), options)
  section <- kinds[[kind]]$section
  about <- tables[[section]]
  is_indexed <- grepl("\\[\\d+\\]$", names(about))
  unread <- setdiff(names(about)[is_indexed], kinds[[kind]]$titles)
  about <- about[!is_indexed]
  ids <- rev(about[intersect(mztab_sections[[section]]$id, names(about))])
  if (length(ids) == 0L) abort("The mzTab file has no column of names for its {section}s.")
  features <- Reduce(function(worse, better) ifelse(is_empty(better), worse, better), ids)
  features <- complete_names(features, length(features), "V")
  features <- distinct_names(features, about$SML_ID %||% seq_along(features))

  samples <- mztab_samples(names(kinds[[kind]]$columns), metadata)
  numbers <- stats::setNames(kinds[[kind]]$columns, samples$sample)
  data <- data_by_rows(numbers, features, about, samples = samples[-1L])
  signal_notes(
    note_kind("mzTab", kind, names(kinds), nrow(data)), note_names("Columns not read", unread)
  )
  data$scale <- scale_of_kind(sub("^[a-z]+_", "", kind), data$values)
  data$aliases <- samples[names(samples) != "group"]
  data <- add_described_genes(data, about$description)
  drop_decoys(data, options, flags = about[grepl("decoy", names(about))])
}

# Each kind of value that the file has, the best first: its `section`, `columns` and `titles`.
mztab_quantities <- function(tables) {
  kinds <- list()
  patterns <- c(
    assay = "^(?:[a-z]+_)?abundance_(assay\\[\\d+\\])$",
    study_variable = "^(?:[a-z]+_)?abundance_(study_variable\\[\\d+\\])$",
    counts = "^num_psms_(ms_run\\[\\d+\\])$"
  )
  for (level in names(patterns)) {
    for (section in names(tables)) {
      at <- find_quantities(as.character(names(tables[[section]])), patterns[level])[[level]]
      columns <- stats::setNames(as.list(tables[[section]][at]), names(at))
      if (!all(is.na(unlist(columns)))) {
        kinds[[paste0(section, "_", level)]] <- list(
          section = section, columns = columns, titles = names(tables[[section]])[at]
        )
      }
    }
  }
  kinds
}

# A file of identifications has no abundances, but its spectra can be counted.
count_mztab_spectra <- function(lines, proteins, metadata) {
  spectra <- mztab_table(lines, "PSH", "PSM")
  runs <- sub("-location$", "", grep("^ms_run.*-location$", names(metadata), value = TRUE))
  if (is.null(proteins$accession) || is.null(spectra$spectra_ref) || length(runs) == 0L) {
    abort("The mzTab file has no abundances: it lists only what was identified.")
  }
  signal_notes(
    "The mzTab file has no abundances, so the values count each protein's spectra in a run."
  )
  protein <- match(spectra$accession, proteins$accession)
  by_run <- split(protein, factor(sub(":.*", "", spectra$spectra_ref), runs))
  columns <- lapply(by_run, tabulate, length(proteins$accession))
  list(protein_counts = list(section = "protein", columns = columns))
}

# A sample has its own name, or else its run's if it is alone in that, or else its place.
mztab_samples <- function(places, metadata) {
  field <- function(keys, suffix) unname(metadata[paste0(keys, suffix)])
  run <- ifelse(startsWith(places, "ms_run"), places, field(places, "-ms_run_ref"))
  file <- field(run, "-location")
  names <- list(field(places, ""), field(places, "-description"), run_name(file), places)
  samples <- list(
    sample = Find(function(x) !any(x %in% c(NA, "", "null")) && !anyDuplicated(x), names),
    place = places, file = file, group = rep(NA_character_, length(places))
  )
  for (key in grep("^study_variable.*-assay_refs$", names(metadata), value = TRUE)) {
    variable <- sub("-.*", "", key)
    name <- stats::na.omit(c(field(variable, c("", "-description")), variable))[[1L]]
    samples$group[places %in% strsplit(metadata[[key]], " *[,|] *")[[1L]]] <- name
  }
  Filter(function(column) !all(is.na(column)), samples)
}
