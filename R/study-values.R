# What is said of a study's values.

# Refuses values that cannot be used, and returns notes on gaps and constant features.
describe_values <- function(values, y, shapes) {
  if (is_sparse(values)) {
    return(check_finite(values))
  }
  if (max(-shapes$least, shapes$most) > largest_value) check_finite(values)
  doubted <- which(shapes$n_missing > 0L | may_be_flat(values, y))
  summary <- summarise_columns(values, y, columns = doubted)
  features <- colnames(values)[doubted]
  sparse <- is_mostly_missing(summary)
  if (sum(sparse) == ncol(values)) {
    abort("Every feature is missing in most samples, so none can be used.")
  }
  constant <- summary$sd == 0 & !sparse & nrow(values) > 1L
  c(
    describe_gaps(values, summary$n_missing),
    note_names("Left out, as missing in most samples of every class", features[sparse]),
    note_constant("where measured", features[constant]),
    note_constant("within a class", features[summary$flat_classes > 0L & summary$sd > 0])
  )
}

# For each column, whether it is constant in the first rows of some class.
may_be_flat <- function(values, y) {
  Reduce(`|`, lapply(split.default(seq_len(nrow(values)), y %||% 1L), function(rows) {
    limits <- column_limits(values, rows[seq_len(min(length(rows), 3L))])
    limits$low == limits$high
  }))
}

# Thousands of genes are silent in any tissue, and their names would only alarm.
note_constant <- function(where, features) {
  if (length(features) <= 100L) {
    return(note_names(paste("Constant", where), features))
  }
  sprintf("%s are constant %s, as silent genes are.", count_of(length(features), "feature"), where)
}

describe_gaps <- function(values, n_missing) {
  total <- sum(n_missing)
  if (total == 0) {
    return(NULL)
  }
  sprintf(
    "%s (%.2g%%) in %s.", count_of(total, "missing value"), 100 * total / length(values),
    count_of(sum(n_missing > 0), "feature")
  )
}
