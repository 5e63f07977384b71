# Held-out accuracy and calibration of regulanet() and its peers, with one rule for all data sets.
#
#   Rscript bench/accuracy.R [--sets=primary,rewiring] [--methods=lasso,default] [--seeds=20]
#
# --sets takes the groups primary, confirmation, further and held_out, the simulation rewiring,
# and the names of single sets; the default is all. The peers' predictions are kept in the folder
# that REGULANET_CACHE names (by default R's cache for the package); delete it to rerun them.

source("bench/common.R")
source("bench/accuracy-data.R")
source("bench/accuracy-methods.R")

option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), commandArgs(TRUE), value = TRUE)
  if (length(given) == 0) default else strsplit(sub(".*=", "", given[1]), ",")[[1]]
}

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
  split_of <- rewired_split
  if (set_name != "rewiring") {
    set <- cached(set_name, do.call(c, unname(set_groups))[[set_name]])
    split_of <- function(seed) split_set(set, seed)
  }
  message(set_name)
  vapply(methods, function(method) {
    predictions <- lapply(seeds, function(seed) predict_split(method, set_name, split_of, seed))
    c(
      accuracy = 100 * mean(vapply(predictions, balanced_accuracy, 0)),
      brier = mean(vapply(predictions, brier_score, 0)),
      slope = calibration_slope(predictions)
    )
  }, c(accuracy = 0, brier = 0, slope = 0))
}

print_measure <- function(scores, measure, title, average, digits) {
  table <- do.call(rbind, lapply(scores, function(score) score[measure, , drop = FALSE]))
  rownames(table) <- names(scores)
  if (nrow(table) > 1) {
    table <- rbind(table, apply(table, 2, average))
    rownames(table)[nrow(table)] <- average
  }
  table <- table[, !is.na(table[1, ]), drop = FALSE]
  if (ncol(table) > 0) {
    writeLines(c("", title, "", knitr::kable(table, format = "pipe", digits = digits)))
  }
}

groups <- lapply(set_groups, names)
methods <- match.arg(option("methods", names(all_methods)), names(all_methods), several.ok = TRUE)
seeds <- seq_len(as.integer(option("seeds", 20)))

for (group in option("sets", c(names(groups), "rewiring"))) {
  set_names <- if (group %in% names(groups)) groups[[group]] else group
  scores <- sapply(set_names, score_set, methods, seeds, simplify = FALSE)
  print_measure(scores, "accuracy", paste("Balanced accuracy (%):", group), "mean", 1)
  print_measure(scores, "brier", paste("Brier score:", group), "mean", 3)
  print_measure(scores, "slope", paste("Calibration slope:", group), "median", 2)
}
