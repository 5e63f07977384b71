#' How each marker of a panel differs between the classes
#'
#' The figures are of the training samples, after any normalisation and adjustment, and leave
#' missing values out. The markers were chosen for such differences, so expect smaller ones in new
#' patients. A [regulanet()] fit has the same columns in `$markers`.
#'
#' @inheritParams validate_panel
#' @param log_base `NULL` to go by the [scale][expression_data], or a number: the base of the
#'   logarithm, for values that are logs.
#' @return A data frame with a row for each marker:
#' * `marker`, and `class`: the `positive` class, or else the one in which the marker stands out.
#' * `direction`: `"up"` or `"down"` in that class, against the mean of the other classes.
#' * `difference`: of those means. For logs this is the log fold change.
#' * `fold_change`: the ratio of the means; for logs, their base to the power `difference`. It is
#'   `NA` if the scale is unknown.
#' * `missing`: the share of training samples without a value.
#' @examples
#' set.seed(1)
#' marker_table(regulanet(simulate_classes(), "class", folds = 0))
#' @export
marker_table <- function(fit, log_base = NULL) {
  networks <- networks_of(fit)
  log_base <- optional(log_base, check_number, min = 1, open = TRUE)
  if (is.null(networks$training$mean)) {
    abort("These networks come from an earlier version, which kept no means: fit them again.")
  }
  cbind(marker = networks$panel, marker_effects(networks, log_base))
}

marker_effects <- function(networks, log_base = NULL) {
  training <- networks$training
  means <- training$mean[, networks$panel, drop = FALSE]
  others <- (rep(colSums(means), each = nrow(means)) - means) / (nrow(means) - 1L)
  class <- class_of_interest(networks, t(replace(abs(means - others), is.na(others), 0)))
  cell <- cbind(class, seq_along(class))
  difference <- means[cell] - others[cell]
  ratio <- ifelse(means[cell] >= 0 & others[cell] >= 0, means[cell] / others[cell], NA_real_)
  missing <- networks$counts %*% training$missing[, networks$panel, drop = FALSE]
  log_base <- log_base %||% unname(log_bases[training$scale])
  list2DF(list(
    class = networks$classes[class], direction = c("down", "none", "up")[sign(difference) + 2],
    difference = difference,
    fold_change = if (training$scale == "linear") ratio else exp(log(log_base) * difference),
    missing = c(missing) / sum(networks$counts)
  ))
}
