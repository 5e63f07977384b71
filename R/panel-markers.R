#' How each marker of a panel differs between the classes
#'
#' The figures are of the training samples, after any normalisation and adjustment, and leave
#' missing values out. The markers were chosen for such differences, so expect smaller ones in new
#' patients. A [regulanet()] fit has the same columns in `$markers`.
#'
#' @inheritParams validate_panel
#' @param log_base Number: the base of the logarithm, if the values are logs. Values are taken for
#'   logs unless they pass 50, or all lie between 0 and 1.
#' @return A data frame with a row for each marker:
#' * `marker`, and `class`: the `positive` class, or else the one in which the marker stands out.
#' * `direction`: `"up"` or `"down"` in that class, against the mean of the other classes.
#' * `difference`: of those means. For logs this is the log fold change.
#' * `fold_change`: the ratio of the means; for logs, `log_base ^ difference`.
#' * `missing`: the share of training samples without a value.
#' @examples
#' set.seed(1)
#' marker_table(regulanet(simulate_classes(), "class", folds = 0))
#' @export
marker_table <- function(fit, log_base = 2) {
  networks <- networks_of(fit)
  log_base <- check_number(log_base, min = 1, open = TRUE)
  if (is.null(networks$training)) {
    abort("These networks come from an earlier version, which kept no means: fit them again.")
  }
  cbind(marker = networks$markers, marker_effects(networks, log_base))
}

marker_effects <- function(networks, log_base = 2) {
  training <- networks$training
  means <- training$mean[, networks$markers, drop = FALSE]
  others <- (rep(colSums(means), each = nrow(means)) - means) / (nrow(means) - 1L)
  class <- if (is.null(networks$positive)) {
    max.col(t(replace(abs(means - others), is.na(others), 0)), "first")
  } else {
    rep(match(networks$positive, networks$classes), ncol(means))
  }
  cell <- cbind(class, seq_along(class))
  difference <- means[cell] - others[cell]
  ratio <- ifelse(means[cell] >= 0 & others[cell] >= 0, means[cell] / others[cell], NA_real_)
  missing <- networks$counts %*% training$missing[, networks$markers, drop = FALSE]
  list2DF(list(
    class = networks$classes[class], direction = c("down", "none", "up")[sign(difference) + 2],
    difference = difference, fold_change = if (training$is_logged) log_base^difference else ratio,
    missing = c(missing) / sum(networks$counts)
  ))
}
