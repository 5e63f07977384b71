#' Test which coefficients differ between the classes' networks
#'
#' Two networks always look somewhat different, and shrinkage makes them look more alike than they
#' are. This tests each link of the panel without shrinkage.
#'
#' `A[i, j]` and `A[j, i]` are the partial correlation \eqn{r} of the two markers, given the
#' panel's others, times a ratio of spreads. The test is on \eqn{r}, taken on normal scores within
#' each class, so that a change of level or spread alone is not a change of wiring. With \eqn{n_g}
#' subjects (replicates are averaged) and \eqn{p} markers,
#' \deqn{z = \frac{atanh(r_1) - atanh(r_2)}{\sqrt{1 / (n_1 - p - 1) + 1 / (n_2 - p - 1)}}.}
#' The interval for \eqn{r_1 - r_2} combines the two Fisher intervals by Zou's method. A class with
#' fewer than \eqn{p + 3} subjects, or a marker that is constant or a copy of another, gives `NA`.
#'
#' On the training samples the panel was chosen partly for such differences. The q-values therefore
#' count every pair that could have been chosen; the p-values and intervals do not. An independent
#' cohort in `x` and `y` needs no such allowance.
#'
#' @param fit A fit from [regulanet()] or [fit_class_networks()].
#' @param x,y `NULL` for the training samples of a [regulanet()] fit; otherwise samples and their
#'   classes, as for [validate_panel()].
#' @inheritParams regulanet-arguments
#' @inheritParams predict.regulanet
#' @return A data frame with a row for each pair of markers and pair of classes, most significant
#'   first: `marker_1`, `marker_2`, `class_1`, `class_2`, the partial correlations `correlation_1`
#'   and `correlation_2`, their `difference` with its 95% interval `lower` and `upper`, `p_value`
#'   and `q_value`.
#' @examples
#' set.seed(1)
#' patients <- simulate_classes(n = c(40, 40), n_shifted = 2, n_rewired = 1)
#' head(compare_coefficients(regulanet(patients, "class", folds = 0)), 3)
#' @export
compare_coefficients <- function(fit, x = NULL, y = NULL, ..., subject = NULL, adjust = NULL,
                                 assay = NULL) {
  check_dots_empty(...)
  if (is.null(x)) fit <- unaligned(fit)
  networks <- networks_of(fit)
  check_for_classes(networks, "A comparison of coefficients")
  markers <- networks$panel
  samples <- if (is.null(x)) {
    training_samples(fit, "x")
  } else {
    cohort_for(networks, x, y, subject, adjust, assay)
  }
  if (length(unique(samples$y)) < 2L) abort("The cohort needs samples of at least two classes.")
  values <- apply_steps(networks$preparation, samples$values, samples$covariates)
  units <- average_replicates(values[, markers, drop = FALSE], samples$y, samples$subject)
  links <- index_pairs(length(markers))
  partial <- lapply(split(seq_along(units$y), units$y), function(rows) {
    partial_correlations(units$values[rows, , drop = FALSE])[links]
  })
  error <- 1 / sqrt(pmax(tabulate(units$y, nlevels(units$y)) - length(markers) - 1, 1))

  contrasts <- index_pairs(length(partial))
  first <- rep(contrasts[, 1L], each = nrow(links))
  second <- rep(contrasts[, 2L], each = nrow(links))
  tests <- correlation_differences(
    unlist(partial[contrasts[, 1L]], use.names = FALSE), error[first],
    unlist(partial[contrasts[, 2L]], use.names = FALSE), error[second]
  )
  n_links <- if (is.null(x)) choosable_links(fit) else nrow(links)
  table <- data.frame(
    marker_1 = markers[links[, 1L]], marker_2 = markers[links[, 2L]],
    class_1 = networks$classes[first], class_2 = networks$classes[second], tests,
    q_value = stats::p.adjust(tests$p_value, "BH", n = n_links * nrow(contrasts)), row.names = NULL
  )
  frame_rows(table, order(table$p_value))
}

index_pairs <- function(n) {
  unname(which(upper.tri(diag(n)), arr.ind = TRUE))
}

choosable_links <- function(fit) {
  by_wiring <- any(fit$markers$reason == "wiring")
  choose(max(nrow(fit$screen), if (by_wiring) fit$recipe$rewiring), 2)
}

# NA for markers that the others determine.
partial_correlations <- function(values) {
  n <- nrow(values)
  partial <- matrix(NA_real_, ncol(values), ncol(values))
  if (n < ncol(values) + 3L) {
    return(partial)
  }
  # Tied values share the mean of their scores, as in the rewiring screen.
  by_rank <- diff(cumulative_normal_scores(n))
  scores <- apply(values, 2L, function(column) {
    stats::ave(by_rank[rank(column, ties.method = "first")], match(column, column))
  })
  decomposition <- qr(cbind(1, scores))
  kept <- seq_len(decomposition$rank)[-1L]
  if (length(kept) > 1L) {
    precision <- chol2inv(qr.R(decomposition)[kept, kept])
    markers <- decomposition$pivot[kept] - 1L
    partial[markers, markers] <- -stats::cov2cor(precision)
  }
  partial
}

correlation_differences <- function(first, first_error, second, second_error) {
  reach <- function(r, error, side) abs(tanh(atanh(r) + side * stats::qnorm(0.975) * error) - r)
  difference <- first - second
  z <- (atanh(first) - atanh(second)) / sqrt(first_error^2 + second_error^2)
  list(
    correlation_1 = first, correlation_2 = second, difference = difference,
    lower = difference - sqrt(reach(first, first_error, -1)^2 + reach(second, second_error, 1)^2),
    upper = difference + sqrt(reach(first, first_error, 1)^2 + reach(second, second_error, -1)^2),
    p_value = 2 * stats::pnorm(-abs(z))
  )
}
