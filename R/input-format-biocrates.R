# Biocrates' MetIDQ and WebIDQ: a row a sample, under rows of the metabolites' classes and limits.
# Each metabolite may have a column of its status beside it.

biocrates_ids <- c("samplebarcode", "sampleidentification")

find_biocrates_header <- function(source) {
  about_run <- c("measurementtime", "platebarcode", "samplevolume")
  find_row(source, biocrates_ids, "sampletype", about_run)
}

detect_biocrates <- function(source, options) {
  !is.na(find_biocrates_header(source))
}

read_biocrates <- function(source, options) {
  row <- find_biocrates_header(source)
  titles <- source$head$cells[row, ]
  keys <- as_keys(titles)
  id <- stats::na.omit(match(biocrates_ids, keys))[[1L]]
  options[c("features_in", "is_format", "id")] <- list("columns", TRUE, titles[[id]])
  # What the software writes where a calibration gives no concentration.
  options$na <- c(options$na, "\u221e", "-\u221e", "Infinity", "-Infinity", "No Intercept", "N/A")
  margin <- find_corner(source$head$cells)$margin %||% match("measurementtime", keys)
  if (!isTRUE(margin >= id)) {
    abort(c(
      "The Biocrates table does not show where its metabolites begin.",
      i = "Set {.code format = \"table\"}, and name the other numeric columns in {.arg annotation}."
    ))
  }
  statuses <- intersect(titles, paste(titles[-seq_len(margin)], "Status"))
  options$annotation <- c(options$annotation, statuses)
  data <- first_biocrates_table(read_layout(source, options, row, margin, id))
  data$values[is.infinite(data$values)] <- NA
  data$samples <- data$samples[!names(data$samples) %in% statuses]
  data$scale <- scale_of_kind("concentration", data$values)
  type <- by_key(data$samples)$sampletype
  is_control <- has_pattern(type, "(?i)^(qc|standard|blank|zero|calibrat)")
  drop_flagged(data, "Standards, blanks and quality controls", options, samples = is_control)
}

# Under the concentrations may follow areas, retention times and the like. Each such table has a
# title, but no header.
first_biocrates_table <- function(data) {
  is_title <- function(column) is.character(column) & has_pattern(column, "^#")
  titles <- which(Reduce(`|`, lapply(data$samples, is_title)) & rowSums(!is.na(data$values)) == 0L)
  if (length(titles) == 0L) {
    return(data)
  }
  signal_notes(sprintf("Read the first of %d tables in the file.", length(titles) + 1L))
  data[seq_len(titles[[1L]] - 1L), ]
}
