# The scale that a user, a file's format or a container states. R/study-scale.R has the fallback.

scales <- c("counts", "linear", "log2", "ln", "log10", "ct", "unknown")
log_bases <- c(log2 = 2, ln = exp(1), log10 = 10)

# No table of logs has values above this.
largest_log <- 50

check_scale <- function(scale, values) {
  scale <- check_choice(check_string(scale), scales, name = "scale")
  if (is_on_disk(values)) values <- judged_values(values)
  if (scale == "counts" && min(values, 0, na.rm = TRUE) < 0) {
    abort(c(
      "{.code scale = \"counts\"} is for counts, but some values are negative.",
      i = "Give a code for a gap as {.code NA}, or state another {.arg scale}."
    ))
  }
  scale
}

# Expression data of format 2 had only a `unit`.
stated_scale <- function(data) {
  data[["scale"]] %||% data[["unit"]] %||% "unknown"
}

# The scale of a program's `kind` of value. Tables keep their headings when someone takes logs, so
# amounts are believed only if they are whole or too large for logs.
scale_of_kind <- function(kind, values) {
  cells <- some_cells(values)
  are_amounts <- all(cells >= 0) && (any(cells > largest_log) || all(cells == round(cells)))
  switch(kind,
    log2 = ,
    npx = ,
    plate_control = "log2",
    ct = "ct",
    # A calibration line gives a few below zero.
    concentration = if (sum(cells < 0) <= length(cells) / 100) "linear" else "unknown",
    ratio = ,
    plain_ratio = ,
    beta = "unknown",
    if (!are_amounts) "unknown" else if (kind == "counts") "counts" else "linear"
  )
}

# The scale after an arithmetic `operation`, whose other operand or `base` is `by`.
scale_after <- function(scale, operation, by = NULL, is_first = TRUE) {
  base <- unname(c(log2 = 2, log10 = 10, log = unname(by) %||% exp(1), log1p = exp(1))[operation])
  if (!is.na(base)) {
    return(c(names(log_bases)[log_bases == base], "unknown")[[1L]])
  }
  if (!is_first) operation <- paste("after", operation)
  is_amount <- scale %in% c("counts", "linear")
  switch(operation,
    round = , signif = scale,
    exp = , expm1 = , "after ^" = if (scale == "ct") "unknown" else "linear",
    "+" = , "after +" = if (is_amount) "linear" else scale,
    "-" = if (is_amount) "unknown" else scale,
    "*" = , "after *" = , "/" = if (is_amount) "linear" else "unknown",
    "unknown"
  )
}
