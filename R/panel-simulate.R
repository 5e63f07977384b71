#' Simulate patients in classes, with known markers
#'
#' Every marker is standard normal noise, apart from two planted kinds. Each of the first
#' `n_shifted` markers is raised by `shift` in one class, the classes taking turns. The next
#' `n_rewired` pairs have equal means everywhere, but correlate at `+correlation` in one class and
#' at `-correlation` in the others.
#'
#' @param n Whole numbers: the subjects in each class. Names, if any, name the classes.
#' @param n_markers Whole number of markers in all.
#' @param n_shifted Whole number of markers whose level differs.
#' @param shift Number: the difference in level, in standard deviations.
#' @param n_rewired Whole number of pairs whose correlation differs.
#' @param correlation Number from 0 to 1.
#' @param replicates Whole number of samples a subject. They differ by noise with a standard
#'   deviation of 0.1.
#' @inheritParams regulanet-arguments
#' @return An `expression_data` object, as from [read_expression()]. `$samples` has `class` and
#'   `subject`; `$features` has `role` (`"level"`, `"wiring"` or `"noise"`) and `partner`.
#' @examples
#' set.seed(1)
#' patients <- simulate_classes(n = c(healthy = 30, ill = 20), n_rewired = 1)
#' head(patients$features, 7)
#' @export
simulate_classes <- function(n = c(30, 30), n_markers = 100, n_shifted = 4, shift = 1.2,
                             n_rewired = 0, correlation = 0.9, replicates = 1, ...) {
  check_dots_empty(...)
  classes <- simulated_class_names(n)
  n <- check_count(n, min = 1, several = TRUE)
  n_shifted <- check_count(n_shifted)
  n_rewired <- check_count(n_rewired)
  n_markers <- check_count(n_markers, min = max(1, n_shifted + 2 * n_rewired))
  shift <- check_number(shift)
  correlation <- check_number(correlation, min = 0, max = 1)
  replicates <- check_count(replicates, min = 1)
  if (sum(as.double(n)) * replicates * n_markers > 1e9) {
    abort("At most 1,000,000,000 values can be simulated: lower {.arg n} or {.arg n_markers}.")
  }

  class <- rep(seq_along(n), n)
  in_turn <- function(turns) outer(class, (seq_len(turns) - 1L) %% length(n) + 1L, "==")
  values <- matrix(stats::rnorm(length(class) * n_markers), length(class))
  shifted <- seq_len(n_shifted)
  values[, shifted] <- values[, shifted] + shift * in_turn(n_shifted)
  second <- n_shifted + 2L * seq_len(n_rewired)
  values[, second] <- (2 * in_turn(n_rewired) - 1) * correlation * values[, second - 1L] +
    sqrt(1 - correlation^2) * values[, second]

  subject <- rep(seq_along(class), each = replicates)
  values <- values[subject, , drop = FALSE]
  if (replicates > 1L) values <- values + stats::rnorm(length(values), sd = 0.1)
  markers <- paste0("M", seq_len(n_markers))
  dimnames(values) <- list(paste0("S", seq_along(subject)), markers)
  partner <- rep(NA_character_, n_markers)
  partner[c(second - 1L, second)] <- markers[c(second, second - 1L)]
  role <- ifelse(is.na(partner), "noise", "wiring")
  role[shifted] <- "level"
  new_expression_data(
    values,
    data.frame(class = as_class(class[subject], classes), subject = paste0("P", subject)),
    data.frame(role, partner)
  )
}

simulated_class_names <- function(n) {
  classes <- names(n) %||% make.unique(rep_len(LETTERS, length(n)), sep = "")
  if (length(n) < 2L || anyNA(classes) || !all(nzchar(classes)) || anyDuplicated(classes)) {
    abort(c(
      "{.arg n} must give the sizes of two or more classes, with distinct names or none.",
      i = "For example, {.code n = c(healthy = 30, ill = 20)}."
    ))
  }
  classes
}
