# The part of a panel file that says how the classifier is used: the class to detect, the cut-off,
# and the summaries that new samples are checked against. Any of them may be absent.

use_record <- function(networks) {
  scalars <- function(fields) if (length(fields) > 0L) lapply(fields, jsonlite::unbox)
  training <- networks$training
  c(
    scalars(networks[intersect(c("positive", "assay"), names(networks))]),
    list(
      threshold = scalars(networks$threshold),
      training = if (!is.null(training)) {
        c(training[training_matrices], scalars(training["is_logged"]))
      }
    )
  )
}

restore_use <- function(networks, record) {
  if (!is.null(record$positive)) {
    networks$positive <- check_positive(record$positive, networks$classes)
  }
  networks$assay <- record$assay
  if (!is.null(record$training)) {
    names <- list(networks$classes, panel_markers(networks))
    networks$training <- c(
      sapply(training_matrices, record_matrix, record$training, names, simplify = FALSE),
      list(is_logged = check_flag(record$training$is_logged, name = "is_logged"))
    )
  }
  if (!is.null(record$threshold)) {
    check_string(networks$positive, name = "positive")
    networks$threshold <- list(
      measure = check_choice(record$threshold$measure, c("sensitivity", "specificity")),
      target = record_numbers(record$threshold, "target", 1L),
      log_odds = record_numbers(record$threshold, "log_odds", 1L)
    )
  }
  networks
}

# A matrix with these dimnames, in which null stands for NA.
record_matrix <- function(field, record, names) {
  cells <- unlist(record[[field]], recursive = FALSE)
  known <- lengths(cells) > 0L
  if (length(cells) != prod(lengths(names))) abort("{.field {field}} has the wrong shape.")
  numbers <- rep(NA_real_, length(cells))
  if (any(known)) numbers[known] <- record_numbers(record, field, sum(known))
  matrix(numbers, length(names[[1L]]), byrow = TRUE, dimnames = names)
}
