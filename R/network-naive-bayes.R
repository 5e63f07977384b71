#' The published rule for the direction of an edge
#'
#' Decides which of two genes regulates the other, by the naive Bayes rule of the published gene
#' network (see [rbm_methods]). `infer_network(direction = "naive_bayes")` applies it to every edge.
#'
#' With \eqn{\mu_b}{m_b} and \eqn{\sigma_b}{s_b} the mean and population standard deviation of `b`,
#' \deqn{p(a \mid b) = \frac{1}{n} \sum_i \frac{1}{\sqrt{2 \pi \sigma_b}}
#'   \exp\left(-\frac{(a_i - \mu_b)^2}{2 \sigma_b^2}\right),}{
#'   p(a | b) = mean(exp(-(a - m_b)^2 / (2 s_b^2))) / sqrt(2 pi s_b),}
#' on the values as given. The root holds \eqn{\sigma_b}{s_b} and not its square, as printed in the
#' paper: that is what gives the paper's figures. The paper's text and its worked example disagree
#' on the direction, and the example is followed: `b` regulates `a` if \eqn{p(a | b) > p(b | a)},
#' and otherwise, ties included, `a` regulates `b`. Logarithms are compared, so the rule also
#' decides where both likelihoods round to 0.
#'
#' The rule sees only each gene's own distribution, and not which values belong to one sample. On
#' the DREAM4 benchmark it is right about half the time, as a coin is.
#'
#' @param a,b Numeric vectors: two genes' values in the same samples. Samples that lack either
#'   value are left out. Neither gene may be constant.
#' @inheritParams regulanet-arguments
#' @return A list: `a_given_b` and `b_given_a`, the two likelihoods, and `regulator`, `"a"` or
#'   `"b"`.
#' @examples
#' naive_bayes_direction(c(4.3, 4.6, 4.8, 4.1, 3.9), c(7.0, 6.6, 8.4, 7.6, 5.6))
#' @export
naive_bayes_direction <- function(a, b, ...) {
  check_dots_empty(...)
  if (missing(a) || missing(b)) abort("Both {.arg a} and {.arg b} are needed.")
  logs <- naive_bayes_logs(check_gene_pair(a, b), 1L, 2L, threads = 1L)
  list(
    a_given_b = exp(logs[[1L]]), b_given_a = exp(logs[[2L]]),
    regulator = if (first_regulates(logs)) "a" else "b"
  )
}

# For each pair of columns, whether `first` regulates `second`. None may be constant.
naive_bayes_forward <- function(values, first, second, threads = 1L) {
  first_regulates(naive_bayes_logs(values, first, second, threads))
}

# Pairs by 2: log p(first | second), then log p(second | first).
naive_bayes_logs <- function(values, first, second, threads) {
  .Call(ffi_naive_bayes, values, as.integer(first), as.integer(second), engine(threads))
}

first_regulates <- function(logs) {
  logs[, 1L] <= logs[, 2L]
}

# The samples that have both genes, as a matrix of two columns.
check_gene_pair <- function(a, b) {
  is_gene <- function(x) is.numeric(x) && sum(dim(x) > 1L) <= 1L && !any(is.infinite(x))
  if (!is_gene(a)) abort_argument(a, "a", "a numeric vector with no infinite value")
  if (!is_gene(b)) abort_argument(b, "b", "a numeric vector with no infinite value")
  if (length(a) != length(b)) {
    abort(c(
      "{.arg a} and {.arg b} must have one value for each sample.",
      x = "{.arg a} has {length(a)} value{?s}, but {.arg b} has {length(b)}."
    ))
  }
  values <- cbind(as.double(a), as.double(b))[!is.na(c(a)) & !is.na(c(b)), , drop = FALSE]
  limits <- column_limits(values)
  constant <- c("a", "b")[limits$high <= limits$low]
  if (length(constant) > 0L) {
    abort(c(
      "{.arg {constant}} must vary between samples.",
      x = "{nrow(values)} sample{?s} ha{?s/ve} both values, and a constant has no likelihood."
    ))
  }
  values
}
