# The gain in AUC of `scores` over `baseline`, with its 95% interval: DeLong's paired comparison
# within folds, counting subjects. With more than two classes, the AUC is the mean of each against
# the rest.
added_value <- function(study, held_out, scores, baseline) {
  truth <- study$y[held_out$row]
  unit <- subject_codes(study$y, study$subject)[held_out$row]
  fold <- interaction(held_out$round, held_out$fold, drop = TRUE)
  gain <- 0
  influence <- numeric(length(truth))
  for (class in seq_len(nlevels(truth))) {
    is_case <- as.integer(truth) == class
    placed <- function(scores) fold_placements(class_log_odds(scores, class), is_case, fold)
    change <- placed(scores) - placed(baseline)
    gain <- gain + mean(change[is_case], na.rm = TRUE) / nlevels(truth)
    for (side in split(which(!is.na(change)), is_case[!is.na(change)])) {
      influence[side] <- influence[side] + (change[side] - mean(change[side])) / length(side)
    }
  }
  error <- sqrt(sum(rowsum(influence / nlevels(truth), unit)^2))
  reach <- stats::qnorm(0.975) * fold_overlap_widening * error
  c(estimate = gain, lower = gain - reach, upper = gain + reach)
}
