# Added to a copy of the package's R code, where it stands in for .Call(). It saves the 1st, 2nd,
# 4th, 8th... quick and small call of each kind to each entry point, for replay-calls.R.

call_counts <- new.env()

# The tests delete their files, so a record names a copy.
keep_file <- function(argument) {
  is_path <- rlang::is_string(argument) && startsWith(argument, "/")
  if (!is_path || !utils::file_test("-f", argument)) {
    return(argument)
  }
  copy <- tempfile(tmpdir = Sys.getenv("REGULANET_CALLS"))
  file.copy(argument, copy)
  copy
}

.Call <- function(routine, ...) { # nolint: object_name_linter.
  arguments <- list(...)
  state <- random_state()
  start <- clock_seconds()
  value <- base::.Call(routine, ...)
  record <- list(name = routine$name, arguments = arguments, state = state, value = value)
  if (clock_seconds() - start < 0.05 && utils::object.size(record) < 2e6) {
    # Arguments that are absent, or a list's parts that are, often choose another kernel.
    parts <- lapply(arguments, function(part) if (is.list(part)) lengths(part) else length(part))
    kind <- paste0(routine$name, "-", substr(rlang::hash(unname(unlist(parts)) > 0L), 1L, 6L))
    count <- call_counts[[kind]] <- (call_counts[[kind]] %||% 0L) + 1L
    if (bitwAnd(count, count - 1L) == 0L) {
      record$arguments <- lapply(arguments, keep_file)
      partial <- tempfile(tmpdir = Sys.getenv("REGULANET_CALLS"))
      saveRDS(record, partial, compress = FALSE)
      file.rename(partial, file.path(dirname(partial), paste0(kind, "-", count, ".rds")))
    }
  }
  value
}
