#' How each marker of a panel goes with the outcome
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
#' * `direction`: `"up"` or `"down"` in that class, against the mean of the other classes. A
#'   marker that a class mostly lacks goes by where it is seen.
#' * `difference`: of those means. For logs this is the log fold change. It is `NA` if the few
#'   values of a class that mostly lacks the marker point the other way.
#' * `fold_change`: the ratio of the means; for logs, their base to the power `difference`. It is
#'   `NA` if the scale is unknown.
#' * `missing`: the share of training samples without a value.
#'
#' For a number or a time: `marker`, `missing`, and the `direction`, `effect`, `lower` and `upper`
#' of [screen_markers()].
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
  cbind(marker = networks$panel, outcome_of(networks)$marker_effects(networks, log_base))
}
