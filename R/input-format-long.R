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
  n <- length(columns[[1L]])
  if (length(text) < 2L || n < 6L || sum(kinds_of(columns) == "fractional") > 20L) {
    return(invisible())
  }
  n_distinct <- vapply(text, data.table::uniqueN, 0L)
  is_feature <- names_feature(names(text)) | as_keys(names(text)) %in% plain_long_table$feature
  has_one_value <- sum(kinds_of(columns) %in% c("fractional", "whole")) <= 1L
  if (any(n_distinct == n) && !any(is_feature & n_distinct <= n / 2)) {
    return(invisible())
  }
  repeated <- which(n_distinct > 1L & n_distinct <= n / 2)
  for (pair in if (length(repeated) > 1L) utils::combn(repeated, 2L, simplify = FALSE)) {
    is_crossed <- prod(n_distinct[pair]) <= 4 * n && (has_one_value || any(is_feature[pair])) &&
      data.table::uniqueN(data.table::as.data.table(text[pair])) >= 0.3 * n &&
      min(n_distinct[pair]) > 2L - has_one_value
    if (is_crossed) {
      abort(c(
        "The table seems to be long, with a row for each of {quote_some(names(text)[pair])}.",
        i = "Name its {.arg sample_column}, {.arg feature_column} and {.arg value_column}, among
             {quote_some(names(columns), 20L)}.",
        i = "If each row is a sample, or a feature, set {.arg features_in}."
      ))
    }
  }
}
