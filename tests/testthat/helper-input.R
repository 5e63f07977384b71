# A file with these lines, or exactly this text if `eol` is "".
text_file <- function(lines, ext = ".csv", eol = "\n", env = parent.frame()) {
  path <- withr::local_tempfile(fileext = ext, .local_envir = env)
  writeBin(charToRaw(paste0(enc2utf8(lines), eol, collapse = "")), path)
  path
}

read_text <- function(lines, ..., eol = "\n") {
  suppressMessages(read_expression(text_file(lines, eol = eol), ...))
}

quiet_study <- function(...) {
  suppressMessages(as_study(...))
}

# Messages are wrapped to the console's width, so any run of spaces in them counts as one.
expect_refusal <- function(code, pattern) {
  error <- testthat::expect_error(suppressMessages(code), class = "regulanet_error")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

noise_matrix <- function(n, p) {
  matrix(stats::rnorm(n * p), n, dimnames = list(paste0("s", seq_len(n)), paste0("m", seq_len(p))))
}

tabbed <- function(...) {
  gsub("|", "\t", c(...), fixed = TRUE)
}
