#' Test a fit's accuracy against shuffled labels
#'
#' Shuffles the labels, draws new folds and redoes the nested estimate, `times` times. Subjects
#' exchange their labels whole; a subject with samples in several classes has them shuffled among
#' its own. Labels stay within their `cohort`.
#' With \eqn{b} shuffles at least as accurate as the fit, \eqn{p = (b + 1) / (times + 1)}.
#' Accuracies are taken under equal priors, with no call withheld. Numbers and times are shuffled
#' in the same way, and measured by R squared and by Harrell's C.
#'
#' @param fit A fit from [regulanet()], with `folds` above 0.
#' @param times Whole number of shuffles.
#' @inheritParams regulanet-arguments
#' @return An object of class `permutation_test`: `observed`, the nested measure; `null`,
#'   that of each shuffle; `p_value`; and `times`.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 2:3, candidates = 8, repeats = 1)
#' permutation_test(fit, times = 19)
#' @export
permutation_test <- function(fit, times = 200, ..., threads = getOption("regulanet.threads", 2),
                             BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  fit <- current_fit(check_class(fit, "regulanet", "the result of regulanet()"))
  times <- check_count(times, min = 1, max = 1e6)
  run <- run_settings(threads, BPPARAM, checkpoint)
  if (is.null(fit$performance)) {
    abort(c("{.arg fit} has no nested estimate to test.", i = "Fit it with {.arg folds} above 0."))
  }
  if (fit$performance$candidates_given) {
    inform("The test is valid only if {.arg candidates} was chosen without these labels.")
  }
  data <- fit[c("study", "recipe", "folds", "repeats")]
  plan_selections(data$study, data$recipe, as.double(times) * fit$folds * fit$repeats, run)
  null <- run_shards(
    "Shuffling labels", as.list(seq_len(times)), data, shuffled_accuracy, run,
    merge = c, random = TRUE
  )
  observed <- fit$performance[[outcome_of(fit)$forced]]
  structure(
    c(outcome_fields(fit), list(
      format_version = 1L, observed = observed, null = null, times = times,
      p_value = (sum(null >= observed - 1e-12) + 1) / (times + 1)
    )),
    class = "permutation_test"
  )
}

shuffled_accuracy <- function(shard, data, threads, so_far) {
  shuffled <- shuffle_outcome(data$study)
  kind <- outcome_of(shuffled)
  splits <- outer_splits(shuffled, data$folds, data$repeats)
  recipe <- data$recipe
  called <- lapply(splits, function(split) {
    study <- restratify(shuffled, split$train)
    n_inner <- nested_calibration_folds * kind$needs_calibration(study, split$train)
    selection <- train_panels(study, split$train, recipe, run_inside(threads), n_inner)
    scores <- held_out_scorer(study, selection, split$test, recipe$model)(selection$panels)
    kind$call(selection["link"], scores, FALSE)
  })
  kind$estimate(shuffled, held_out_samples(splits), unlist(called), nested = TRUE)[[1L]]
}

#' @export
print.permutation_test <- function(x, ...) {
  kind <- outcome_of(x)
  writeLines(c(
    sprintf(
      "Permutation test of the nested %s, %s shuffles", kind$measure_name, format_count(x$times)
    ),
    sprintf(
      "Observed %s; shuffled %s on average; p = %.3g",
      kind$format(x$observed), kind$format(mean(x$null)), x$p_value
    )
  ))
  invisible(x)
}

#' @export
summary.permutation_test <- function(object, ...) {
  tidy(object, ...)
}

#' @export
tidy.permutation_test <- function(x, ...) {
  check_dots_empty(...)
  list2DF(c(stats::setNames(list(x$observed), outcome_of(x)$measure), list(
    null_mean = mean(x$null), null_95 = stats::quantile(x$null, 0.95, names = FALSE),
    p_value = x$p_value, times = x$times
  )))
}
