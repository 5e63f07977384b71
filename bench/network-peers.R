# Other ways to score edges. Each gives a matrix with regulators in rows and targets in columns.

# GENIE3's algorithm: a random forest for each target, scaled to unit variance, whose importances
# score its regulators.
genie3 <- function(x, regulators = colnames(x), targets = colnames(x), trees = 200) {
  x <- scale(x)
  scores <- matrix(0, length(regulators), ncol(x), dimnames = list(regulators, colnames(x)))
  for (target in targets) {
    others <- setdiff(regulators, target)
    forest <- ranger::ranger(
      x = x[, others], y = x[, target], num.trees = trees, importance = "impurity",
      write.forest = FALSE, oob.error = FALSE, num.threads = 2, seed = 1, verbose = FALSE
    )
    scores[others, target] <- forest$variable.importance
  }
  scores
}

absolute_correlation <- function(x, regulators = colnames(x)) {
  abs(cor(x[, regulators], x))
}
