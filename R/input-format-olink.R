# Olink's exports: long, with a row for each sample and assay, or wide, with rows about the assays
# above and below the samples.

detect_olink <- function(source, options) {
  "sampleid" %in% source$keys && any(c("olinkid", "assay") %in% source$keys) &&
    any(olink_quantities %in% source$keys) || is_olink_wide(source)
}

read_olink <- function(source, options) {
  data <- (if (is_olink_wide(source)) read_olink_wide else read_olink_long)(source, options)
  drop_olink_controls(name_olink_assays(data), options)
}

# In the order in which OlinkAnalyze prefers them.
olink_quantities <- c(
  npx = "npx", plate_control = "pcnormalizednpx", plate_control = "ipcnormalizednpx",
  quantified = "quantified", quantified = "quantifiedvalue", ct = "ct", counts = "count"
)

olink_bottom_rows <- paste0(
  "^((max|plate)?lod|normali[sz]ation|assaywarning|[lu]loq|",
  "(missing(data)?freq|lowestquant)[a-z]*)$"
)
olink_qc_columns <- "(?i)^(plate.?id|qc.warning|qc.deviation)|\\b(Inc|Det|Ext|Amp) Ctrl"

is_olink_wide <- function(source) {
  starts <- as_keys(utils::head(source$head$cells[, 1L], 12L))
  "assay" %in% starts && any(c("olinkid", "uniprotid") %in% starts)
}

read_olink_long <- function(source, options) {
  # An assay may be on several panels.
  if (!"olinkid" %in% source$keys && is.null(options$feature_column)) {
    options$feature_column <- source$titles[match(c("assay", "panel"), source$keys, 0L)]
  }
  read_long(source, options, list(
    label = "Olink", sample = "sampleid", feature = c("olinkid", "assay"),
    quantities = olink_quantities, repeats_are_samples = TRUE,
    warnings = c("qcwarning", "sampleqc"), assay_warnings = c("assayqc", "assaywarning")
  ))
}

read_olink_wide <- function(source, options) {
  starts <- as_keys(source$head$cells[, 1L])
  header_row <- match("assay", starts)
  about <- source$head$cells[starts %in% c("panel", "assay", "uniprotid", "olinkid", "unit"), ]
  options[c("header_row", "n_label_rows")] <- list(header_row, 0L)
  options$annotation <- source$head$cells[header_row, ]
  columns <- read_grid(source, options)$columns
  about <- about[, seq_along(columns)]

  # Under the samples come limits of detection and the like, a row each.
  ids <- as_keys(columns[[1L]])
  is_below <- cumsum(grepl(olink_bottom_rows, ids)) > 0L
  is_sample <- !is_below & !ids %in% as_keys(about[, 1L])
  is_sample <- is_sample & !(is_empty(columns[[1L]]) & is_empty(columns[[2L]]))
  if (!any(is_sample)) abort_no_rows()
  titles <- names(columns)
  is_assay <- seq_along(titles) > 1L & nzchar(titles) &
    !grepl(olink_qc_columns, titles, perl = TRUE)
  id_row <- match("olinkid", as_keys(about[, 1L]))
  if (!is.na(id_row)) is_assay <- is_assay & startsWith(about[id_row, ], "OID")
  signal_notes(
    note_names(
      "Read as Olink. Rows about the assays", setdiff(columns[[1L]][!is_sample], about[, 1L])
    ),
    note_names("Taken as annotation, not as features", unique(titles[!is_assay][-1L]))
  )
  flags <- vapply(columns, function(x) any(is_qc_warning(x[ids == "assaywarning"])), TRUE)
  columns <- lapply(columns, `[`, is_sample)
  style <- number_style(character(), options$decimal)
  columns <- standardise_numbers(columns, which(is_assay), style, options)
  names(columns)[!is_assay] <- make.unique(c("SampleID", titles[!is_assay][-1L]))
  samples <- names_from(columns[[1L]])
  warned <- lapply(columns[as_keys(titles) == "qcwarning"], is_qc_warning)
  note_qc_warnings(samples[Reduce(`|`, warned, FALSE)], titles[flags & is_assay])
  new_expression_data(
    bind_measurements(columns[is_assay], samples),
    annotation_frame(columns[!is_assay], length(samples), 1L), label_columns(about, is_assay),
    scale = if (any(starts == "npxdata")) "log2" else "unknown"
  )
}

# Assays go by their names; one that is on several panels has its OlinkID too.
name_olink_assays <- function(data) {
  about <- by_key(data$features)
  ids <- about$olinkid %||% about$panel %||% seq_len(ncol(data))
  assays <- about[["assay"]]
  colnames(data) <- if (is.null(assays)) colnames(data) else distinct_names(names_from(assays), ids)
  data
}

# Without a column of types, only names that no patient would have mark a control.
drop_olink_controls <- function(data, options) {
  control <- paste0(
    "(?i)control.?sample|sample.?(control|ctrl)|(neg(ative)?|plate|pos(itive)?).?(control|ctrl)",
    "|^(IPC|NEG|calibrator)([^a-z]|$)"
  )
  sample_type <- toupper(by_key(data$samples)[["sampletype"]])
  is_control <- if ("SAMPLE" %in% sample_type) {
    sample_type != "SAMPLE"
  } else {
    grepl(control, rownames(data), perl = TRUE)
  }
  internal <- "(?i)^(inc(ubation)?|det(ection)?|ext(ension)?|amp(lification)?).(control|ctrl)"
  is_internal <- grepl(internal, colnames(data), perl = TRUE) |
    grepl("ctrl", by_key(data$features)[["assaytype"]] %||% "")
  drop_flagged(data, "Olink's controls", options, is_control, is_internal)
}
