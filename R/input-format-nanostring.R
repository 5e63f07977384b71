# NanoString's nCounter: an RCC file a lane, and the tables that nSolver and the RCC Collector make.

detect_rcc <- function(source, options) {
  has_pattern(first_line(source), "^\"?<Header>")
}

read_rcc <- function(source, options) {
  lines <- source_lines(source)
  section <- function(name) {
    ends <- grep(sprintf("^\"?</?%s>", name), lines)
    if (length(ends) == 2L) lines[seq(ends[[1L]], ends[[2L]] - 1L)][-1L]
  }
  if (is.null(section("Code_Summary"))) abort("The RCC file is cut short: its counts have no end.")
  probes <- with_section(source, section("Code_Summary"), options, function(counts, options) {
    at <- match(c("codeclass", "name", "accession", "count"), counts$keys)
    if (anyNA(at)) abort("The RCC file lacks one of CodeClass, Name, Accession and Count.")
    read_columns(counts, options, at[1:3], at[[4L]])
  })
  fields <- c(section("Sample_Attributes"), sub("^ID", "Lane", section("Lane_Attributes")))
  about <- stats::setNames(sub("^[^,;]*[,;]?|[,;]+$", "", fields), sub("[,;].*", "", fields))
  lane <- stats::setNames(probes$numbers, name_files(source$file))
  about <- annotation_frame(as.list(trim_spaces(about)), 1L)
  data <- data_by_rows(lane, names_from(by_key(probes$text)$name), probes$text, samples = about)
  data <- finish_nanostring(split_plexset(data), options)
  data$aliases <- list(basename(source$file), about[["ID"]])[nrow(data) == 1L]
  data
}

# A PlexSet lane holds up to eight samples, whose probes have classes such as "Endogenous3s".
split_plexset <- function(data) {
  class <- by_key(data$features)$codeclass
  set <- ifelse(grepl("\\ds$", class), sub(".*(\\d)s$", "\\1", class), NA)
  if (all(is.na(set))) {
    return(data)
  }
  sets <- split(seq_along(set), set)
  first <- data[rep(1L, length(sets)), sets[[1L]]]
  for (k in seq_along(sets)) {
    rows <- sets[[k]][match(make.unique(colnames(first)), make.unique(colnames(data)[sets[[k]]]))]
    first$values[k, ] <- data$values[1L, rows]
  }
  rownames(first) <- first$samples$sample <- paste0(rownames(data), "_", names(sets))
  first
}

nsolver_class <- c("codeclass", "classname", "probeclass")
nsolver_name <- c("probename", "name", "genename", "gene")
nsolver_margin <- c(
  nsolver_class, nsolver_name, "accession", "annotation", "nsprobeid", "analytetype", "speciesname",
  "targetsequence", "samplesabovethreshold", "xsamplesabovethreshold", "positiveflag", "avgcount",
  "mincount", "maxcount", "stddevofcounts", "cv", "xcv"
)

detect_nsolver <- function(source, options) {
  !is.na(find_row(source, nsolver_class, nsolver_name))
}

read_nsolver <- function(source, options) {
  row <- find_row(source, nsolver_class, nsolver_name)
  titles <- source$head$cells[row, ]
  keys <- as_keys(titles)
  options$id <- titles[stats::na.omit(match(nsolver_name, keys))[[1L]]]
  options[c("features_in", "is_format")] <- list("rows", TRUE)
  options$annotation <- union(options$annotation, titles[keys %in% nsolver_margin])
  is_sample <- !keys %in% nsolver_margin & colSums(numerals_in(source$head$cells)) > 0L
  margin <- max(which(keys %in% nsolver_margin & cumsum(is_sample & nzchar(keys)) == 0L), 0L)
  # People move annotation behind the samples, too.
  data <- if (margin < match(options$id, titles)) {
    read_table(source, replace(options, "header_row", row))
  } else {
    read_layout(source, options, row, margin, which(keys %in% nsolver_class))
  }
  finish_nanostring(data, options)
}

# Housekeeping genes stay: they are genes, and a sample's level is found from such as them.
finish_nanostring <- function(data, options) {
  about <- by_key(data$features)
  control <- "(?i)^(positive|negative|ligation|spike|binding|purification|message)|_(pos|neg|ctl)$"
  is_control <- has_pattern(about[[intersect(nsolver_class, names(about))[[1L]]]], control)
  colnames(data) <- distinct_names(colnames(data), about[["accession"]] %||% seq_len(ncol(data)))
  data <- drop_flagged(data, "NanoString's control probes", options, features = is_control)
  is_whole <- all(data$values %% 1 == 0, na.rm = TRUE)
  data$scale <- scale_of_kind(if (is_whole) "counts" else "normalised", data$values)
  data
}

# A plain table has lost the probes' classes, but every kit has the same two series of controls.
drop_named_probes <- function(data, options) {
  is_control <- has_pattern(colnames(data), "^(POS|NEG)_[A-H]([(.].*)?$")
  is_control <- is_control & sum(is_control) >= 6L & is.null(options$is_format)
  drop_flagged(data, "NanoString's control probes", options, features = is_control)
}
