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
  values <- noise_markers(sum(as.double(n)), n_markers, replicates)

  class <- rep(seq_along(n), n)
  in_turn <- function(turns) outer(class, (seq_len(turns) - 1L) %% length(n) + 1L, "==")
  shifted <- seq_len(n_shifted)
  values[, shifted] <- values[, shifted] + shift * in_turn(n_shifted)
  second <- n_shifted + 2L * seq_len(n_rewired)
  values[, second] <- (2 * in_turn(n_rewired) - 1) * correlation * values[, second - 1L] +
    sqrt(1 - correlation^2) * values[, second]

  markers <- paste0("M", seq_len(n_markers))
  partner <- rep(NA_character_, n_markers)
  partner[c(second - 1L, second)] <- markers[c(second, second - 1L)]
  role <- ifelse(is.na(partner), "noise", "wiring")
  role[shifted] <- "level"
  as_simulated(
    values, list(class = as_class(class, classes)), replicates, data.frame(role, partner)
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

#' Simulate patients with a time to an event, or a number
#'
#' Every marker is standard normal. The first `n_true` each add `effect` times their value to the
#' log hazard or to the number, and the rest are noise. Times are exponential, with a median of 24
#' months at a log hazard of 0, and so are the censorings. A number also has standard normal noise.
#'
#' @param outcome String: `"time"` or `"number"`.
#' @param n Whole number of subjects.
#' @param n_true Whole number of markers that bear on the outcome.
#' @param effect Number: what each of them adds for one standard deviation.
#' @param censored Number from 0 to 0.99: about this share of the times are censored.
#' @inheritParams simulate_classes
#' @return An `expression_data` object. `$samples` has `subject`, and `months` and `died` for a time
#'   or `score` for a number. `$features` has `role`: `"level"` or `"noise"`.
#' @examples
#' set.seed(1)
#' head(simulate_outcome("time")$samples)
#' @export
simulate_outcome <- function(outcome = c("time", "number"), n = 150, n_markers = 100, n_true = 3,
                             effect = 0.6, censored = 0.3, replicates = 1, ...) {
  check_dots_empty(...)
  outcome <- check_choice(outcome, c("time", "number"))
  n <- check_count(n, min = 1)
  n_true <- check_count(n_true)
  effect <- check_number(effect, min = -10, max = 10)
  censored <- check_number(censored, min = 0, max = 0.99)
  n_markers <- check_count(n_markers, min = max(n_true, 1))
  replicates <- check_count(replicates, min = 1)
  values <- noise_markers(n, n_markers, replicates)
  is_true <- seq_len(n_markers) <= n_true
  signal <- effect * rowSums(values[, is_true, drop = FALSE])
  samples <- if (outcome == "number") {
    list(score = signal + stats::rnorm(n))
  } else {
    event <- stats::rexp(n) / exp(signal)
    lost <- stats::rexp(n) * (1 - censored) / censored
    list(months = signif(24 / log(2) * pmin(event, lost), 4L), died = as.integer(event <= lost))
  }
  as_simulated(values, samples, replicates, data.frame(role = ifelse(is_true, "level", "noise")))
}

noise_markers <- function(n, n_markers, replicates) {
  if (as.double(n) * replicates * n_markers > 1e9) {
    abort("At most 1,000,000,000 values can be simulated: lower {.arg n} or {.arg n_markers}.")
  }
  matrix(stats::rnorm(n * n_markers), n)
}

# `values` and the columns of `samples` have a row a subject.
as_simulated <- function(values, samples, replicates, features) {
  subject <- rep(seq_len(nrow(values)), each = replicates)
  values <- values[subject, , drop = FALSE]
  if (replicates > 1L) values <- values + stats::rnorm(length(values), sd = 0.1)
  dimnames(values) <- list(paste0("S", seq_along(subject)), paste0("M", seq_len(ncol(values))))
  samples <- data.frame(lapply(samples, `[`, subject), subject = paste0("P", subject))
  new_expression_data(values, samples, features)
}
