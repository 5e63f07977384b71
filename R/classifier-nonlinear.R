# The published non-linear classifier, which regresses a sigmoid of each marker's squared z-score.

nonlinear_classifier <- function() {
  c(published_classifier(transform_work = 1e-9), list(
    has_beta = TRUE, default_beta = c(0.001, 0.01, 0.1, 0.5, 1),
    label = "Non-linear networks",
    describe = function(beta) sprintf("published non-linear networks, beta = %g", beta),
    summary = paste(
      "In each class a sigmoid of every marker's squared z-score was regressed on the others', and",
      "a sample was given the class with the least sum of squared residuals."
    )
  ))
}
