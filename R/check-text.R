# Numbers and lists as text.

percent <- function(share) {
  ifelse(is.na(share), "NA", sprintf("%.1f%%", 100 * share))
}

# Adding zero turns -0 into 0.
two_decimals <- function(values) {
  sprintf("%.2f", round(values, 2L) + 0)
}

# Not 1e+05.
plain_numbers <- function(values) {
  trimws(formatC(values, format = "fg", digits = 6L, big.mark = ","))
}

list_markers <- function(markers, most = 12L) {
  shown <- toString(utils::head(markers, most))
  if (length(markers) > most) sprintf("%s and %d more", shown, length(markers) - most) else shown
}

# Left-aligned columns of text, each with its title first.
text_table <- function(columns) {
  trimws(paste0("  ", do.call(paste, c(lapply(unname(columns), format), sep = "  "))), "right")
}
