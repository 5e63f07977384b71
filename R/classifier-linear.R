# The published linear classifier, which regresses the markers themselves on each other.

linear_classifier <- function() {
  c(published_classifier(transform_work = 2e-10), list(
    has_beta = FALSE, default_beta = NA_real_,
    label = "Linear networks", describe = function(beta) "published linear networks",
    summary = paste(
      "In each class every marker was regressed on the others, and a sample was given the class",
      "with the least sum of squared residuals."
    )
  ))
}
