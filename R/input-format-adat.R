# SomaScan's ADAT, through its maker's package, and with the maker's choice of rows and analytes.

detect_adat <- function(source, options) {
  any(grepl("^\\^HEADER", utils::head(source$top, 3L), useBytes = TRUE))
}

# Its lines are held in memory, as text.
most_adat_bytes <- 2e9

read_adat <- function(source, options) {
  check_installed("SomaDataIO", "to read an ADAT file")
  check_file_size(file.size(source$path), most_adat_bytes)
  problem <- "SomaDataIO cannot read the ADAT file. It may be cut short."
  adat <- or_abort(suppressWarnings(SomaDataIO::read_adat(source$path)), problem)
  if (!SomaDataIO::is.soma_adat(adat) || nrow(adat) == 0L) abort(problem)
  about <- as.list(or_abort(SomaDataIO::getAnalyteInfo(adat), problem))
  columns <- .subset(adat, seq_along(adat))
  if (identical(which(is.na(columns[[length(columns)]])), nrow(adat))) {
    abort("The ADAT file is cut short: its last row has no end.")
  }
  samples <- columns[!names(columns) %in% about$AptName]
  ids <- as_text(samples$SampleId %||% rownames(adat))
  ids[is_empty(ids)] <- rownames(adat)[is_empty(ids)]
  data <- new_expression_data(bind_measurements(columns[about$AptName], ids), samples, about)
  data$scale <- scale_of_kind("rfu", data$values)
  data$aliases <- c(
    list(rownames(adat)), samples[names(samples) %in% c("SampleName", "Barcode", "Barcode2d")]
  )
  signal_notes(
    "Read as SomaScan ADAT.", note_names("Taken as annotation", names(Filter(is.numeric, samples)))
  )
  note_qc_warnings(ids[samples$RowCheck %in% "FLAG"])
  is_not <- function(column, wanted) if (any(column %in% wanted)) !column %in% wanted else FALSE
  data <- drop_flagged(
    data, "Buffers, calibrators and QC samples", options,
    samples = is_not(samples$SampleType, c("Sample", NA))
  )
  is_control <- is_not(about$Type, "Protein") | is_not(about$Organism, "Human") |
    startsWith(about$TargetFullName %||% "", "Internal Use Only")
  drop_flagged(data, "Controls and proteins that are not human", options, features = is_control)
}
