# Any table with a row for each sample and feature. Its columns are named by the user, or by
# headings that leave no doubt.

format_long <- list(
  label = "a long table", takes = "long",
  detect = function(source, options) {
    spec <- plain_long_table
    has_one <- function(keys) sum(source$keys %in% keys) == 1L
    !all(vapply(options[long_arguments], is.null, TRUE)) || is.null(options$features_in) &&
      all(vapply(spec[c("sample", "feature", "quantities")], has_one, TRUE))
  },
  read = function(source, options) read_long(source, options, plain_long_table)
)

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
    quantities = stats::setNames(values, values)
  )
})

# Read as a wide table, a long one would give each row as a sample or a feature. It shows in two
# columns of repeated names, of which each pair occurs once. Repeated measures, a patient by a visit,
# look the same, but have many columns of values or a name for each row.
refuse_long <- function(columns) {
  text <- Filter(is.character, utils::head(columns, 30L))
  kinds <- kinds_of(columns)
  n <- length(columns[[1L]])
  if (length(text) == 0L || n < 6L || sum(kinds == "fractional") > 20L) {
    return(invisible())
  }
  n_distinct <- vapply(text, data.table::uniqueN, 0L)
  is_repeated <- n_distinct > 1L & n_distinct <= n / 2
  is_feature <- names_feature(names(text)) | as_keys(names(text)) %in% plain_long_table$feature
  has_one_value <- sum(kinds %in% c("fractional", "whole")) == 1L
  has_value_heading <- any(as_keys(names(columns)[kinds != "other"]) %in% plain_long_table$quantities)
  has_row_names <- any(n_distinct > 0.9 * n)
  is_crossed <- function(pair) {
    prod(n_distinct[pair]) <= 4 * n && (has_one_value || any(is_feature[pair])) &&
      data.table::uniqueN(data.table::as.data.table(text[pair])) >= 0.9 * n
  }
  is_long <- !has_row_names && (
    has_value_heading && any(is_feature & is_repeated) ||
      sum(is_repeated) > 1L && any(utils::combn(which(is_repeated), 2L, is_crossed))
  )
  if (is_long) {
    abort(c(
      "The table seems to be long, with a row for each sample and feature.",
      i = "Name its {.arg sample_column}, {.arg feature_column} and {.arg value_column}, among
           {quote_some(names(columns), 20L)}.",
      i = "If each row is a sample, or a feature, set {.arg features_in}."
    ))
  }
}
