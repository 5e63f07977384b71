# Scores a method of accuracy-methods.R on a set of accuracy-data.R.

source("bench/common.R")
source("bench/accuracy-data.R")
source("bench/accuracy-methods.R")

class_weights_of_samples <- function(y) {
  1 / (nlevels(y) * tabulate(y)[y])
}

balanced_accuracy <- function(prediction) {
  sum(class_weights_of_samples(prediction$truth) * (prediction$class == prediction$truth))
}

# Squared error summed over the classes, each class of samples weighing the same: 0 to 2.
brier_score <- function(prediction) {
  truth <- prediction$truth
  sum(class_weights_of_samples(truth) * (prediction$prob - diag(nlevels(truth))[truth, ])^2)
}

# The power of the probabilities that fits the held-out samples of all seeds best, each class
# weighing the same. With two classes it is the slope of a logistic regression on the logit.
calibration_slope <- function(predictions) {
  prob <- do.call(rbind, lapply(predictions, `[[`, "prob"))
  truth <- unlist(lapply(predictions, `[[`, "truth"))
  log_prob <- log(pmax(prob, 1e-12))
  own <- log_prob[cbind(seq_along(truth), truth)]
  loss <- function(slope) {
    sum(class_weights_of_samples(truth) * (log(rowSums(exp(slope * log_prob))) - slope * own))
  }
  stats::optimize(loss, c(0, 10))$minimum
}

predict_splits <- function(set_name, method, seeds = 1:20) {
  change <- simulations[[set_name]]
  set <- if (is.null(change)) read_set(set_name)
  lapply(seeds, function(seed) {
    data <- if (is.null(set)) simulated_split(change, seed) else split_set(set, seed)
    if (method %in% names(peers)) data <- prepare_for_peers(data)
    c(all_methods[[method]](data$x, data$y, data$new_x), list(truth = data$new_y))
  })
}

mean_of <- function(predictions, measure) mean(vapply(predictions, measure, 0))

score_set <- function(set_name, method) {
  accuracy <- function() 100 * mean_of(predict_splits(set_name, method), balanced_accuracy)
  if (method %in% names(peers)) kept_figure("classes", set_name, method, accuracy()) else accuracy()
}
