# Each check returns the value to use.

check_dots_empty <- function(...) {
  if (...length() == 0L) {
    return(invisible())
  }
  given <- ...names()
  given <- given[!is.na(given) & nzchar(given)]
  if (length(given) == 0L) {
    abort(c("There are too many unnamed arguments.", i = "Give the later ones by name."))
  }
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  abort(c("Unknown argument{?s}: {.arg {given}}.", i = "The arguments are {.arg {known}}."))
}

abort_argument <- function(value, name, requirement) {
  plain <- is.atomic(value) && !is.object(value) && length(value) %in% 1:6
  found <- if (plain) "{.val {value}}" else "{.obj_type_friendly {value}}"
  abort(c("{.arg {name}} must be {requirement}.", x = paste0("It is ", found, ".")))
}

describe_range <- function(min, max, open = FALSE) {
  limits <- c(
    if (min > -Inf) paste(if (open) "above" else "at least", format_count(min)),
    if (max < .Machine$integer.max) paste("at most", format_count(max))
  )
  if (length(limits) == 0L) "" else paste0(", ", paste(limits, collapse = " and "))
}

are_numbers <- function(value, several) {
  is.numeric(value) && all(is.finite(value)) &&
    (length(value) == 1L || (several && length(value) > 1L))
}

# `open` leaves `min` itself out of the range.
check_number <- function(value, min = -Inf, max = Inf, open = FALSE, several = FALSE,
                         name = deparse(substitute(value))) {
  if (!are_numbers(value, several) || any(value < min | value > max | (open & value == min))) {
    kind <- if (several) "numbers" else "a number"
    abort_argument(value, name, paste0(kind, describe_range(min, max, open)))
  }
  as.double(value)
}

check_count <- function(value, min = 0, max = .Machine$integer.max, several = FALSE,
                        name = deparse(substitute(value))) {
  if (!are_numbers(value, several) || any(value < min | value > max | value != round(value))) {
    kind <- if (several) "whole numbers" else "a whole number"
    abort_argument(value, name, paste0(kind, describe_range(min, max)))
  }
  as.integer(value)
}

check_flag <- function(value, name = deparse(substitute(value))) {
  if (!rlang::is_bool(value)) abort_argument(value, name, "TRUE or FALSE")
  value
}

check_string <- function(value, name = deparse(substitute(value))) {
  if (missing(value)) abort("{.arg {name}} is needed.")
  if (!rlang::is_string(value) || !nzchar(value)) abort_argument(value, name, "one string")
  value
}

# The whole of `choices`, as in a default, means the first.
check_choice <- function(value, choices, name = deparse(substitute(value))) {
  if (identical(value, choices)) {
    return(choices[[1L]])
  }
  if (!rlang::is_string(value) || !value %in% choices) {
    abort_argument(value, name, paste("one of", paste0("\"", choices, "\"", collapse = ", ")))
  }
  value
}

check_class <- function(value, class, requirement, name = deparse(substitute(value))) {
  if (missing(value)) abort("{.arg {name}} is needed: {requirement}.")
  if (!inherits(value, class)) abort_argument(value, name, requirement)
  value
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(c(
      "The {.pkg {package}} package is needed {purpose}.",
      i = "Install it from CRAN or Bioconductor, then try again."
    ))
  }
}

# data.frame() and write.csv() pass `stringsAsFactors` to every as.data.frame() method.
check_frame_dots <- function(..., stringsAsFactors = FALSE) { # nolint: object_name_linter.
  do.call(check_dots_empty, list(...), quote = TRUE, envir = parent.frame())
}

# A table of functions is built at its first use, when all files are loaded, and then kept.
built_once <- function(build) {
  built <- NULL
  function() built %||% (built <<- build())
}
