# MZmine's feature lists: the export of version 2 and for GNPS, and the later one with a column for
# each property of each file.

mzmine_quantities <- function(titles) {
  pattern <- "^(?|(.+)[ .]Peak[ .]%1$s|datafile[:.](.+)[:.]%1$s)$"
  find_quantities(titles, c(area = sprintf(pattern, "area"), height = sprintf(pattern, "height")))
}

detect_mzmine <- function(source, options) {
  any(c("rowid", "rowmz", "mz") %in% source$keys) && length(mzmine_quantities(source$titles)) > 0L
}

read_mzmine <- function(source, options) {
  id <- find_column(source, c("rowid", "id", "rowmz", "mz"))
  names <- grep("^rowidentity|compoundname$", source$keys, value = TRUE)
  described <- c("rowmz", "rowretentiontime", "mz", "rt", "bestion", names)
  read_proteins(source, options, "MZmine", mzmine_quantities(source$titles), id, described)
}
