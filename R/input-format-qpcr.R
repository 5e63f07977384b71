# The results of a qPCR instrument, with a row a well: Applied Biosystems, Bio-Rad, Roche, Fluidigm,
# and tables made by hand. Settings may stand above them, and other sections on either side.

qpcr_table <- list(
  label = "qPCR results", are_wells = TRUE,
  sample = c("samplename", "sample", "sampleid", "sampleinfosampleid", "wellname", "name"),
  feature = c(
    "targetname", "target", "detectorname", "detector", "genename", "gene", "assayname", "assay",
    "assayassayname", "primer"
  ),
  quantities = stats::setNames(nm = rep("ct", 13L), c(
    "ct", "cq", "cp", "crt", "ctvalue", "cqvalue", "throughholect", "ctmean", "cqmean", "meanct",
    "meancq", "ctdr", "ctdrn"
  )),
  limits = local({
    control <- "(?i)^(ntc|nrt|nac|blank|std|standard|(neg|pos)\\w*.?(ctrl|control))([^a-z]|$)"
    omitted <- "(?i)^(true|yes|1)$"
    list(
      task = control, content = control, sampletype = control, welltype = control,
      omit = omitted, omitted = omitted, include = "(?i)^false$"
    )
  })
)

# Applied Biosystems spells Ct with a Cyrillic letter. Fluidigm's headings take two rows, of which
# the second alone does not tell them apart.
plain_qpcr_headings <- function(lines) {
  fluidigm <- "^ID(.)Name.Type.rConc.Name.Type.Value"
  titles <- "Well|Sample|Sample Type|rConc|Target|Target Type|Ct"
  sub(fluidigm, gsub("|", "\\1", titles, fixed = TRUE), gsub("C\u0442", "Ct", lines, fixed = TRUE))
}

# The header has the cycles, and either the wells or the samples with their targets.
find_qpcr_header <- function(lines, options) {
  is_header <- function(line) {
    line <- plain_qpcr_headings(line)
    keys <- as_keys(strsplit(line, if (grepl("[\t,;]", line)) "[\t,;]" else " ")[[1L]])
    has <- function(...) any(c(...) %in% keys)
    # A wide table may have wells and the gene CP, or a row of data with "pos" and "CT".
    is_other <- any(length(keys) > 100L, is_numeral(keys), has("olinkid", "uniprot", "npx"))
    has(qpcr_table$quantities) && !is_other && (
      has("well", "pos", "wellposition", "ctcomment") && any(!has("cp"), has("include")) ||
        has(qpcr_table$sample, as_keys(options$sample_column)) &&
          has(qpcr_table$feature, as_keys(options$feature_column))
    )
  }
  cycles <- "(?i)(\\b|_|mean)c[(]?([tqp]|rt|\\xd1\\x82)(mean|value)?(?![a-z0-9])"
  likely <- which(has_pattern(lines, cycles) | has_pattern(lines, "^ID.Name.Type.rConc"))
  Find(function(at) is_header(lines[[at]]), likely)
}

detect_qpcr <- function(source, options) {
  lines <- source$top[validUTF8(source$top)]
  if (source$kind == "workbook") lines <- apply(source$head$cells, 1L, paste, collapse = "\t")
  any(has_pattern(lines, "^\"?[*] (Block|Instrument) Type = ")) ||
    !is.null(find_qpcr_header(lines[nchar(lines, "bytes") < 3000L], options))
}

read_qpcr <- function(source, options) {
  lines <- source_lines(source)
  header <- find_qpcr_header(lines, options)
  if (is.null(header)) {
    abort(c("The qPCR file has no column of Ct values.", i = "Export it with its results."))
  }
  lines <- c(plain_qpcr_headings(lines[[header]]), lines[-seq_len(header)])
  # A title in brackets, or after an empty line, opens the next section.
  n_filled <- count_filled(lines)
  is_title <- n_filled < n_filled[[1L]] / 2 & has_pattern(lines, "^[^\t,;]*[A-Za-z]{4}")
  opens <- is_title[-1L] & (n_filled[-length(lines)] == 0L | startsWith(lines[-1L], "["))
  end <- match(TRUE, opens, nomatch = length(lines))
  title <- sub("[\t,;].*", "", utils::head(lines[-seq_len(end)], 1L))
  signal_notes(note_samples("Skipped below the table, from", title))
  lines <- lines[seq_len(end)][n_filled[seq_len(end)] > 0L]
  data <- with_section(source, lines, options, read_wells)
  for (side in c("samples", "features")) data[[side]] <- Filter(\(x) !all(is.na(x)), data[[side]])
  is_control <- has_pattern(rownames(data), "(?i)^(ntc|nac|h2o|water|no.?template)([^a-z]|$)")
  drop_flagged(data, "Controls without template", options, samples = is_control)
}

read_wells <- function(section, options) {
  keys <- section$keys
  below <- section$head$cells[-1L, , drop = FALSE]
  # Where no target was typed in, the dye stands for it.
  typed <- intersect(qpcr_table$feature, keys[colSums(below != "") > 0L])
  target <- section$titles[find_column(section, c(typed, "fluor", qpcr_table$feature))]
  options$feature_column <- options$feature_column %||% target
  if (anyNA(options$feature_column)) {
    abort(c(
      "The qPCR file does not say which target each well holds.",
      i = "Add a column {.val Target} from the plate's plan, or name the one that has the targets in
           {.arg feature_column}."
    ))
  }
  # An instrument's other numbers are about the wells, not the samples.
  of_instrument <- any(
    c("task", "content", "fluor", "reporter", "dye", "rconc", "welltype", "throughholect") %in% keys
  )
  is_read <- !of_instrument | colSums(numerals_in(below)) == 0L | names_design(section$titles)
  is_value <- keys %in% c(qpcr_table$quantities, as_keys(options$value_column))
  options$annotation <- c(options$annotation, setdiff(section$titles[is_read & !is_value], ""))
  spec <- c(qpcr_table, list(described = keys[is_read], of_instrument = of_instrument))
  read_long(section, options, spec)
}
