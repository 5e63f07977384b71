# GEO's series matrices and DataSet SOFT files: lines of metadata, then one table.

detect_geo <- function(source, options) {
  grepl(
    "^(\\^[A-Z]+ = |\\^Annotation|\"?!Series_|\"?!Sample_)", first_line(source), useBytes = TRUE
  )
}

read_geo <- function(source, options) {
  lines <- geo_metadata(source$path)
  check_geo_table(lines, source$path)
  options[c("skip", "header_row", "n_label_rows")] <- list(length(lines), 1L, 0L)
  is_dataset <- startsWith(lines[[length(lines)]], "!dataset")
  options$has_quotes <- !is_dataset
  source <- text_source(source$file, source$path, options)
  first_row <- source$top[length(lines) + 2L]
  if (grepl("^!", first_row, useBytes = TRUE) || nrow(source$head$cells) < 3L) {
    abort(c(
      "The GEO file has no values: its table is empty.",
      i = "GEO keeps the values of sequencing studies in the series' supplementary files. Read the
           table of counts from there."
    ))
  }
  titles <- source$head$cells[1L, ]
  is_sample <- if (is_dataset) grepl("^GSM", titles) else seq_along(titles) > 1L & nzchar(titles)
  source$header_row <- 1L
  columns <- read_columns(source, options, which(!is_sample & nzchar(titles)), which(is_sample))
  about <- (if (is_dataset) dataset_samples else series_samples)(lines, names(columns$numbers))
  data <- data_by_rows(columns$numbers, names_from(columns$text[[1L]]), columns$text, 1L, about)
  data$aliases <- about[names(about) == "title"]
  data
}

# The lines up to the one that begins the table. Submitters' text is not always UTF-8.
geo_metadata <- function(path) {
  connection <- file(path, "r")
  on.exit(close(connection))
  lines <- character()
  repeat {
    block <- readLines(connection, 200L, warn = FALSE)
    begin <- grep("^![a-z_]+_table_begin", block, useBytes = TRUE)[1L]
    lines <- c(lines, utils::head(block, min(begin, Inf, na.rm = TRUE)))
    if (!is.na(begin) || length(block) == 0L || length(lines) > 1e5) {
      return(iconv(lines, "UTF-8", "UTF-8", sub = "byte"))
    }
  }
}

check_geo_table <- function(lines, path) {
  has_other_entity <- any(grepl("^\\^(SERIES|PLATFORM|SAMPLE|Annotation)", lines))
  if (has_other_entity && !any(startsWith(lines, "^DATASET"))) {
    abort(c(
      "This SOFT file holds a GEO series, platform or sample, not a DataSet.",
      i = "Read the series matrix file (GSE..._series_matrix.txt.gz) instead."
    ))
  }
  last <- as_lines(read_bytes(path, 1000L, from = file.size(path) - 1000))
  has_begin <- grepl("_table_begin", lines[[length(lines)]], fixed = TRUE)
  if (!has_begin || !any(grepl("![a-z_]+_table_end", last, useBytes = TRUE))) {
    abort(c("The GEO file is cut short: its table has no end.", i = "Download it again."))
  }
}

# Each subset puts some samples in one class of a factor.
dataset_samples <- function(lines, samples) {
  field <- function(name) {
    sub("^[^=]*= *", "", lines[startsWith(lines, paste0("!subset_", name, " "))])
  }
  types <- make.names(field("type"))
  members <- strsplit(field("sample_id"), ",", fixed = TRUE)
  about <- lapply(split(seq_along(types), factor(types, unique(types))), function(subsets) {
    classes <- rep(field("description")[subsets], lengths(members[subsets]))
    classes[match(samples, unlist(members[subsets]))]
  })
  described <- lines[match(paste0("#", samples), sub(" *=.*", "", lines))]
  c(about, list(description = sub("^[^=]*= *", "", described)))
}

# A characteristic such as "age: 58" becomes a column. One with the name of a field of GEO's own
# takes that name, and the field becomes "geo_" and its name.
series_samples <- function(lines, samples) {
  rows <- strsplit(grep("^\"?!Sample_", lines, value = TRUE), "\t", fixed = TRUE)
  rows <- lapply(rows, function(cells) trim_spaces(unquote(cells)))
  fields <- lapply(rows, `[`, seq_along(samples) + 1L)
  names(fields) <- make.unique(sub("^!Sample_", "", vapply(rows, `[[`, "", 1L)))
  order <- match(samples, fields$geo_accession)
  if (!anyNA(order)) fields <- lapply(fields, `[`, order)

  described <- fields[startsWith(names(fields), "characteristics_ch")]
  pairs <- as.character(unlist(described, use.names = FALSE))
  channel <- rep(ifelse(grepl("_ch2", names(described)), ":ch2", ""), each = length(samples))
  has_key <- grepl(":", pairs, fixed = TRUE)
  keys <- paste0(trim_spaces(sub(":.*", "", pairs)), channel)[has_key]
  sample <- factor(rep_len(seq_along(samples), length(pairs))[has_key], seq_along(samples))
  values <- trim_spaces(sub("^[^:]*:", "", pairs[has_key]))
  characteristics <- lapply(split(seq_along(keys), factor(keys, unique(keys))), function(at) {
    vapply(split(values[at], sample[at]), paste, "", collapse = ";", USE.NAMES = FALSE)
  })
  names(characteristics)[names(characteristics) == "sample"] <- "sample:ch1"
  hidden <- names(fields) %in% names(characteristics)
  names(fields)[hidden] <- paste0("geo_", names(fields)[hidden])
  annotation_frame(c(characteristics, fields), length(samples))
}
