# Checks of what a panel file holds. A record is what jsonlite reads: nested lists.

record_names <- function(values, field) {
  names <- unlist(values)
  if (!is.character(names) || anyDuplicated(names) > 0L) {
    abort("{.field {field}} must hold distinct names.")
  }
  names
}

# A vector, or a matrix that the file holds row by row.
record_numbers <- function(record, field, shape) {
  numbers <- unlist(record[[field]], use.names = FALSE)
  if (!is.numeric(numbers) || length(numbers) != prod(shape) || !all(is.finite(numbers))) {
    abort("{.field {field}} must hold {prod(shape)} number{?s}.")
  }
  numbers <- as.double(numbers)
  if (length(shape) == 1L) numbers else matrix(numbers, shape[[1L]], byrow = TRUE)
}
