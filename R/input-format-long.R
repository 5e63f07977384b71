# Any table with a row for each sample and feature. Its columns are named by the user, or by
# headings that leave no doubt.

detect_long <- function(source, options) {
  spec <- plain_long_table
  has_one <- function(keys) sum(source$keys %in% keys) == 1L
  has_headings <- all(vapply(spec[c("sample", "feature", "quantities")], has_one, TRUE))
  !all(vapply(options[long_arguments], is.null, TRUE)) ||
    all(has_headings, is.null(options$features_in), length(source$keys) <= 20L)
}

read_plain_long <- function(source, options) {
  read_long(source, options, plain_long_table)
}

plain_long_table <- local({
  with_endings <- function(...) c(outer(c(...), c("", "id", "name"), paste0))
  values <- c(
    "value", "expression", "abundance", "intensity", "count", "counts", "concentration", "level"
  )
  list(
    label = "a long table", sample = with_endings("sample"),
    feature = with_endings(
      "feature", "gene", "protein", "metabolite", "analyte", "marker", "variable", "assay", "probe"
    ),
    quantities = stats::setNames(values, values), is_plain = TRUE
  )
})

# Read as a wide table, a long one would give each row as a sample or a feature.
refuse_long <- function(columns) {
  kinds <- kinds_of(columns)
  # Cycles are text, if a well is undetermined.
  kinds[names(columns) %in% c("Ct", "Cq")] <- "fractional"
  if (length(columns[[1L]]) >= 6L && sum(kinds == "fractional") <= 20L && is_long(columns, kinds)) {
    abort(c(
      "The table seems to be long, with a row for each sample and feature.",
      i = "Name its {.arg sample_column}, {.arg feature_column} and {.arg value_column}, among
           {quote_some(names(columns), 20L)}.",
      i = "If each row is a sample, or a feature, set {.arg features_in}."
    ))
  }
}

# No column names the rows, and either the headings say so, or two columns of repeated names have
# each pair once. Repeated measures, a patient by a visit, have that too, but several values a row.
is_long <- function(columns, kinds) {
  n <- length(columns[[1L]])
  text <- Filter(is.character, utils::head(columns[kinds == "other"], 30L))
  n_distinct <- vapply(text, data.table::uniqueN, 0L)
  if (any(n_distinct > 0.9 * n)) {
    return(FALSE)
  }
  repeated <- which(n_distinct > 1L & n_distinct <= n / 2)
  is_feature <- names_feature(names(text)) | as_keys(names(text)) %in% plain_long_table$feature
  has_one_value <- sum(kinds %in% c("fractional", "whole")) == 1L
  is_crossed <- function(pair) {
    prod(n_distinct[pair]) <= 4 * n && any(has_one_value, is_feature[pair]) &&
      data.table::uniqueN(data.table::as.data.table(text[pair])) >= 0.9 * n
  }
  values <- c(plain_long_table$quantities, if (has_one_value) c("ct", "cq"))
  is_value <- as_keys(names(columns)[kinds != "other"]) %in% values
  all(any(is_value), any(is_feature[repeated])) ||
    length(repeated) > 1L && any(utils::combn(repeated, 2L, is_crossed))
}
