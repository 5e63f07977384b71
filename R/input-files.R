# Any text file becomes an uncompressed one in UTF-8.

most_text_bytes <- 1e10
# Another encoding is converted in one piece.
most_recoded_bytes <- 1e9

check_file <- function(path, name) {
  check_string(path, name)
  if (dir.exists(path)) abort("{.arg {name}} must be a file, but {.path {path}} is a folder.")
  if (!file.exists(path)) abort("There is no file {.path {path}}.")
  if (file.access(path, 4L) != 0L) abort("There is no permission to read {.path {path}}.")
  if (file.size(path) == 0) abort("{.path {path}} is empty.")
  # A link keeps its own name, which may be a sample's.
  file.path(normalizePath(dirname(path), "/"), basename(path))
}

check_file_size <- function(bytes, limit) {
  if (bytes > limit) {
    abort(c(
      "The file is too large: the limit for its format is {format_count(limit / 1e6)} MB.",
      i = "Keep fewer features or samples, or save it as CSV in UTF-8."
    ))
  }
}

# Calls `read` with the path of an uncompressed UTF-8 file.
with_plain_text <- function(path, encoding, read) {
  check_file_size(file.size(path), most_text_bytes)
  copies <- c(tempfile(), tempfile())
  on.exit(unlink(copies))
  if (connection_class(path) != "file") path <- decompress(path, copies[[1L]])
  if (toupper(encoding) != "UTF-8") path <- recode(path, encoding, copies[[2L]])
  read(path)
}

# "file", or the connection that unpacks it, such as "gzfile".
connection_class <- function(path) {
  connection <- file(path)
  on.exit(close(connection))
  summary(connection)$class
}

# Runs a library's reader, and gives its failure as ours.
or_abort <- function(code, problem) {
  result <- tryCatch(code, error = identity, warning = identity)
  if (inherits(result, "condition")) abort(problem, parent = result) else result
}

no_room <- "A temporary copy of the file could not be written. Is the disk of {.fn tempdir} full?"

append_bytes <- function(bytes, path, open = file) {
  write <- function() {
    connection <- open(path, "ab")
    on.exit(close(connection))
    writeBin(bytes, connection)
  }
  or_abort(write(), no_room)
}

# R stops without complaint where a compressed file is cut or damaged. But it reads on from one
# whole stream to the next, so a stream added at the end comes out only if all before it were whole.
decompress <- function(path, copy) {
  open <- match.fun(connection_class(path))
  end_mark <- charToRaw(strrep("The end. ", 8L))
  marked <- tempfile()
  on.exit(unlink(marked))
  if (!or_abort(file.copy(path, marked, copy.mode = FALSE), no_room)) abort(no_room)
  append_bytes(end_mark, marked, open)
  if (file.size(marked) <= file.size(path)) abort(no_room)

  input <- open(marked, "rb")
  on.exit(close(input), add = TRUE, after = FALSE)
  damaged <- "The compressed file is damaged or cut short. Fetch it again."
  read_block <- function() or_abort(readBin(input, "raw", 2^22), damaged)
  bytes <- 0
  block <- read_block()
  while (length(following <- read_block()) >= length(end_mark)) {
    bytes <- bytes + length(block)
    check_file_size(bytes, most_text_bytes)
    append_bytes(block, copy)
    block <- following
  }
  block <- c(block, following)
  if (!identical(utils::tail(block, length(end_mark)), end_mark)) abort(damaged)
  length(block) <- length(block) - length(end_mark)
  append_bytes(block, copy)
  if (file.size(copy) != bytes + length(block)) abort(no_room)
  copy
}

recode <- function(path, encoding, copy) {
  check_file_size(file.size(path), most_recoded_bytes)
  problem <- "The file cannot be read with that {.arg encoding}."
  text <- or_abort(iconv(list(read_bytes(path)), encoding, "UTF-8"), problem)
  if (is.na(text)) abort(problem)
  append_bytes(charToRaw(text), copy)
  copy
}

read_bytes <- function(path, n = file.size(path), from = 0) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  if (from > 0) seek(connection, from)
  readBin(connection, "raw", n)
}

# The lines of some bytes, not checked for their encoding.
as_lines <- function(bytes, line_end = "\n") {
  if (length(grepRaw(as.raw(0L), bytes, fixed = TRUE)) > 0L) bytes <- bytes[bytes != 0]
  text <- rawToChar(bytes)
  lines <- strsplit(text, line_end, fixed = TRUE, useBytes = TRUE)[[1L]]
  lines <- sub("\r+$", "", lines, perl = TRUE, useBytes = TRUE)
  Encoding(lines) <- "UTF-8"
  lines
}

check_utf8 <- function(text) {
  if (!all(validUTF8(text))) {
    abort(c(
      "The file is not text in UTF-8.",
      i = "Give its {.arg encoding}, such as {.val latin1}, {.val CP1252} or {.val UTF-16}, or save
           it as CSV UTF-8."
    ))
  }
  text
}

read_lines <- function(path) {
  check_utf8(readLines(path, warn = FALSE, encoding = "UTF-8", skipNul = TRUE))
}
