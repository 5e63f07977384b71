# STAR's ReadsPerGene.out.tab: four counters, then each gene's counts for the three ways in which a
# library may be stranded. The GDC's copies have a header, the genes' names, and TPM and FPKM.

detect_star <- function(source, options) {
  all(c("unstranded", "strandedfirst") %in% source$keys) ||
    grepl("^N_unmapped(\t\\d+){3}$", first_line(source), useBytes = TRUE)
}

star_kinds <- c(
  unstranded = "unstranded", forward = "strandedfirst", reverse = "strandedsecond",
  tpm = "tpmunstranded", fpkm = "fpkmunstranded", fpkm_uq = "fpkmuqunstranded"
)

read_star <- function(source, options) {
  has_header <- "unstranded" %in% source$keys
  if (has_header) options$header_row <- source$header_row else options[["header"]] <- FALSE
  options$n_label_rows <- 0L
  columns <- with_notes(read_grid(source, options))$value$columns
  at <- if (has_header) match(star_kinds, as_keys(names(columns))) else 2:4
  at <- stats::na.omit(stats::setNames(at, names(star_kinds)[seq_along(at)]))
  genes <- names_from(columns[[1L]])
  values <- bind_measurements(stats::setNames(columns[at], names(at)), genes, by_rows = TRUE)
  kind <- choose_intensity(names(at), options)
  totals <- rowSums(values[, !is_counter(genes), drop = FALSE])[c("forward", "reverse")]
  signal_notes(
    paste("Read as STAR:", quote_some(kind), "values.", note_other_kinds(kind, names(at))),
    # The counts of the wrong strand are a few per cent of those of the right one. Unstranded counts
    # stay the default, since only they can be compared between libraries of both kinds.
    if (is.null(options$intensity) && isTRUE(max(totals) > 4 * min(totals))) {
      sprintf(
        "The library looks stranded: consider `intensity = \"%s\"`.", names(which.max(totals))
      )
    }
  )
  values <- values[kind, , drop = FALSE]
  rownames(values) <- name_files(source$file)
  about <- annotation_frame(columns[-at], length(genes), 1L, "gene_id")
  data <- new_expression_data(values, list(sample = rownames(values)), about)
  data$scale <- if (grepl("pk?m", kind)) "linear" else "counts"
  drop_counters(data, options)
}
