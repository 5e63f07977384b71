# STAR's ReadsPerGene.out.tab: four counters, then each gene's counts for the three ways in which a
# library may be stranded. The GDC's copies have a header, and the genes' names.

format_star <- list(
  label = "STAR counts", takes = "intensity", is_one_of_many = TRUE,
  detect = function(source, options) {
    all(c("unstranded", "strandedfirst") %in% source$keys) ||
      grepl("^N_unmapped(\t\\d+){3}$", first_line(source), useBytes = TRUE)
  },
  read = function(source, options) read_star(source, options)
)

read_star <- function(source, options) {
  has_header <- "unstranded" %in% source$keys
  strands <- c("unstranded", "forward", "reverse")
  if (has_header) {
    options$header_row <- source$header_row
  } else {
    options[["header"]] <- FALSE
  }
  options$n_label_rows <- 0L
  columns <- with_notes(read_grid(source, options))$value$columns
  at <- if (has_header) match("unstranded", source$keys) + 0:2 else 2:4
  genes <- names_from(columns[[1L]])
  counts <- bind_measurements(stats::setNames(columns[at], strands), genes, by_rows = TRUE)
  strand <- choose_intensity(strands, options)
  totals <- rowSums(counts[-1L, !is_counter(genes), drop = FALSE])
  signal_notes(
    sprintf("Read as STAR's %s counts.", strand),
    note_names("Columns not read", names(columns)[-seq_len(max(at))]),
    # The counts of the wrong strand are a few per cent of those of the right one.
    if (is.null(options$intensity) && isTRUE(max(totals) > 4 * min(totals))) {
      sprintf(
        "The library looks stranded: consider `intensity = \"%s\"`.", names(which.max(totals))
      )
    }
  )
  values <- counts[strand, , drop = FALSE]
  rownames(values) <- name_files(source$file)
  about <- annotation_frame(columns[seq_len(at[[1L]] - 1L)], length(genes), 1L, "gene_id")
  data <- new_expression_data(values, list(sample = rownames(values)), about)
  drop_flagged(data, "Counters, not genes", options, features = is_counter(genes))
}
