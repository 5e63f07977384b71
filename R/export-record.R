# Plain data as JSON and back, exactly. A record is what jsonlite writes or reads: nested lists.

record_json <- function(record) {
  record <- rapply(record, exact_json, c("numeric", "matrix"), how = "replace")
  jsonlite::toJSON(record, pretty = TRUE, null = "null", na = "null", json_verbatim = TRUE)
}

# Seventeen digits give every double back exactly, and jsonlite writes at most fifteen.
exact_json <- function(numbers) {
  text <- ifelse(is.na(numbers), "null", sprintf("%.17g", numbers))
  text <- sub("(.*Inf)", "\"\\1\"", text)
  as_array <- function(cells) sprintf("[%s]", toString(cells))
  if (is.matrix(numbers)) {
    return(lapply(apply(unname(text), 1L, as_array), structure, class = "json"))
  }
  structure(if (inherits(numbers, "scalar")) text else as_array(text), class = "json")
}

# Of a record as it was read, so that line ends and indents do not count.
record_checksum <- function(record) {
  cell_text <- function(cell) if (is.numeric(cell)) sprintf("%.17g", as.double(cell)) else cell
  text <- jsonlite::toJSON(rapply(record, cell_text, how = "replace"), null = "null")
  md5_of(charToRaw(enc2utf8(text)))
}

# For nested lists of vectors and arrays that need no form of their own. Each vector says its type,
# which a list's element never is, as it is an object.
plain_record <- function(x) {
  if (is.null(x)) {
    return(NULL)
  }
  if (is.list(x)) {
    return(lapply(x, plain_record))
  }
  shape <- attributes(x)[intersect(c("names", "dim", "dimnames"), names(attributes(x)))]
  c(list(type = jsonlite::unbox(typeof(x)), values = as.vector(x)), plain_record(shape))
}

from_plain_record <- function(record) {
  if (is.null(record)) {
    return(NULL)
  }
  if (!is.character(record[["type"]])) {
    return(lapply(record, from_plain_record))
  }
  type <- check_choice(record$type, c("double", "integer", "logical", "character"), name = "type")
  cell <- function(value) as.vector(value %||% NA, type)
  values <- vapply(record$values, cell, vector(type, 1L))
  shape <- record[intersect(c("dim", "dimnames", "names"), names(record))]
  attributes(values) <- lapply(shape, from_plain_record)
  values
}
