# Other ways to score edges, which give a matrix of regulators by targets, and to score activity.

# GENIE3's algorithm: a random forest for each target, scaled to unit variance, whose importances
# score its regulators.
genie3 <- function(x, regulators = colnames(x), targets = colnames(x), trees = 200,
                   threads = 2) {
  x <- scale(x)
  scores <- matrix(0, length(regulators), ncol(x), dimnames = list(regulators, colnames(x)))
  for (target in targets) {
    others <- setdiff(regulators, target)
    forest <- ranger::ranger(
      x = x[, others], y = x[, target], num.trees = trees, importance = "impurity",
      write.forest = FALSE, oob.error = FALSE, num.threads = threads, seed = 1, verbose = FALSE
    )
    scores[others, target] <- forest$variable.importance
  }
  scores
}

absolute_correlation <- function(x, regulators = colnames(x)) {
  abs(cor(x[, regulators], x))
}

# decoupleR's run_ulm() fits one lm() for each regulator and sample. These are its scores in closed
# form, as samples by regulators.
ulm_scores <- function(edges, x) {
  edges <- edges[edges$target %in% colnames(x), ]
  weights <- Matrix::sparseMatrix(
    match(edges$target, colnames(x)), as.integer(factor(edges$tf)),
    x = edges$mor, dims = c(ncol(x), length(unique(edges$tf))),
    dimnames = list(NULL, levels(factor(edges$tf)))
  )
  x <- x - rowMeans(x)
  spread <- sqrt(Matrix::colSums(weights^2) - Matrix::colSums(weights)^2 / ncol(x))
  r <- as.matrix(x %*% weights) / outer(sqrt(rowSums(x^2)), spread)
  r * sqrt((ncol(x) - 2) / (1 - r^2))
}
