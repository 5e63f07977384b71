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
  if (is.null(prediction$prob)) {
    return(NA_real_)
  }
  truth <- prediction$truth
  sum(class_weights_of_samples(truth) * (prediction$prob - diag(nlevels(truth))[truth, ])^2)
}

# The power of the probabilities that fits the held-out samples of all seeds best, each class
# weighing the same. With two classes it is the slope of a logistic regression on the logit.
calibration_slope <- function(predictions) {
  prob <- do.call(rbind, lapply(predictions, `[[`, "prob"))
  if (is.null(prob)) {
    return(NA_real_)
  }
  truth <- unlist(lapply(predictions, `[[`, "truth"))
  log_prob <- log(pmax(prob, 1e-12))
  own <- log_prob[cbind(seq_along(truth), truth)]
  loss <- function(slope) {
    sum(class_weights_of_samples(truth) * (log(rowSums(exp(slope * log_prob))) - slope * own))
  }
  stats::optimize(loss, c(0, 10))$minimum
}

predict_split <- function(method, set_name, split_of, seed) {
  compute <- function() {
    data <- split_of(seed)
    if (method %in% names(peers)) data <- prepare_for_peers(data)
    c(all_methods[[method]](data$x, data$y, data$new_x), list(truth = data$new_y))
  }
  if (method %in% names(peers)) cached(paste(method, set_name, seed), compute) else compute()
}

score_set <- function(set_name, methods, seeds) {
  split_of <- function(seed) simulated_split(simulations[[set_name]], seed)
  if (!set_name %in% names(simulations)) {
    set <- cached(set_name, do.call(c, unname(set_groups))[[set_name]])
    split_of <- function(seed) split_set(set, seed)
  }
  message(set_name)
  vapply(methods, function(method) {
    predictions <- lapply(seeds, function(seed) predict_split(method, set_name, split_of, seed))
    c(
      accuracy = 100 * mean(vapply(predictions, balanced_accuracy, 0)),
      brier = mean(vapply(predictions, brier_score, 0)),
      slope = calibration_slope(predictions),
      withheld = 100 * mean(vapply(predictions, function(one) c(one$withheld, NA)[[1]], 0))
    )
  }, c(accuracy = 0, brier = 0, slope = 0, withheld = 0))
}
