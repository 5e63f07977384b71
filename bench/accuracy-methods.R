# The classifiers of the accuracy benchmark. Each takes (x, y, new_x) and returns the predicted
# `class` and, if it has them, the samples-by-classes `prob`. regulanet's calls are forced.

class_weights <- function(y) {
  c(length(y) / (nlevels(y) * table(y)))
}

from_probabilities <- function(prob, y) {
  list(class = factor(levels(y)[max.col(prob, "first")], levels(y)), prob = unname(prob))
}

# The last step of the path that uses at most 6 markers.
lasso <- function(x, y, new_x) {
  binary <- nlevels(y) == 2
  # glmnet warns of classes under 8 samples, which the protocol gives it.
  fit <- suppressWarnings(glmnet::glmnet(
    x, y,
    family = if (binary) "binomial" else "multinomial", type.multinomial = "grouped",
    weights = class_weights(y)[y], dfmax = 20, pmax = ncol(x)
  ))
  prob <- drop(stats::predict(fit, new_x, s = fit$lambda[max(which(fit$df <= 6))], "response"))
  from_probabilities(if (binary) cbind(1 - prob, prob) else prob, y)
}

# The classes take turns to name the marker whose ranks set them furthest from the rest.
top_by_rank <- function(x, y, count) {
  shift <- abs(rowsum(matrixStats::colRanks(x, ties.method = "average", preserveShape = TRUE), y) /
    tabulate(y) - (length(y) + 1) / 2)
  unique(c(t(apply(-shift, 1, order))))[seq_len(count)]
}

top_svm <- function(x, y, new_x) {
  top <- top_by_rank(x, y, 6)
  fit <- e1071::svm(x[, top], y, kernel = "linear", class.weights = class_weights(y))
  list(class = unname(stats::predict(fit, new_x[, top])))
}

# Every tree draws the same number of samples from each class.
forest <- function(x, y, new_x) {
  fit <- ranger::ranger(
    x = x, y = y, probability = TRUE, min.node.size = 1, num.threads = 1,
    sample.fraction = rep(min(table(y)) / length(y), nlevels(y))
  )
  from_probabilities(stats::predict(fit, new_x, num.threads = 1)$predictions[, levels(y)], y)
}

elastic_net <- function(x, y, new_x) {
  binary <- nlevels(y) == 2
  fit <- suppressWarnings(glmnet::cv.glmnet(
    x, y,
    family = if (binary) "binomial" else "multinomial", alpha = 0.1, nlambda = 30,
    weights = class_weights(y)[y], foldid = rank(as.integer(y), ties.method = "first") %% 5 + 1
  ))
  prob <- drop(stats::predict(fit, new_x, s = "lambda.min", type = "response"))
  from_probabilities(if (binary) cbind(1 - prob, prob) else prob, y)
}

# Peers get counts as TMM log-CPM, and the lowest training value in each gap.
prepare_for_peers <- function(data) {
  x <- rbind(data$x, data$new_x)
  if (isTRUE(data$counts)) {
    x <- t(edgeR::cpm(edgeR::calcNormFactors(edgeR::DGEList(t(x))), log = TRUE))
  }
  train <- seq_along(data$y)
  lowest <- matrixStats::colMins(x[train, ], na.rm = TRUE)
  x[is.na(x)] <- lowest[col(x)[is.na(x)]]
  # The log-CPM of a gene with no counts varies by rounding error, which glmnet would scale up.
  used <- is.finite(lowest) & (!isTRUE(data$counts) | matrixStats::colSds(x[train, ]) > 1e-8)
  data[c("x", "new_x")] <- list(x[train, used], x[-train, used])
  data
}

network_method <- function(..., probabilities = FALSE) {
  function(x, y, new_x) {
    # The protocol splits rows, so it takes them as independent.
    fit <- suppressMessages(regulanet(x, y, ..., subject = FALSE, folds = 0))
    forced <- function(type) unname(quietly(stats::predict(fit, new_x, type, abstain = FALSE)))
    prob <- if (probabilities) forced("prob")
    list(class = forced("class"), prob = prob, size = length(fit$panel))
  }
}

peers <- list(lasso = lasso, top_svm = top_svm, forest = forest, elastic_net = elastic_net)

all_methods <- c(peers, list(
  default = network_method(probabilities = TRUE),
  ensemble = network_method(ensemble = 25),
  all_50 = network_method(size = "all", candidates = 50),
  linear = network_method(method = "linear"),
  nonlinear = network_method(method = "nonlinear")
))
