# featureCounts: six columns about each gene, any extra attributes, then a column for each BAM file.

detect_featurecounts <- function(source, options) {
  identical(source$keys[1:6], c("geneid", "chr", "start", "end", "strand", "length"))
}

read_featurecounts <- function(source, options) {
  options$header_row <- source$header_row
  options$features_in <- "rows"
  signal_notes(note_names("Read as featureCounts. Taken as annotation", source$titles[2:6]))
  options$annotation <- c(options$annotation, source$titles[1:6])
  data <- read_table(source, options)
  data$scale <- scale_of_kind("counts", data$values)
  data
}
