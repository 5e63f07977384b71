#' regulanet as a caret model
#'
#' For `caret::train(method = caret_regulanet())`. caret does the resampling, of classes or of a
#' number, so each fit is
#' [regulanet()] with `folds = 0`: the markers are chosen again in every resample. The one
#' tuning parameter is the panel's `size`. Other arguments of `train()`, such as `candidates`, go to
#' [regulanet()]. Probabilities need the default method. No call is withheld, since caret scores
#' every sample.
#'
#' @return A list, in the form that caret asks of a custom model.
#' @examples
#' model <- caret_regulanet()
#' model$grid(iris[1:4], iris$Species, len = 3)
#' \donttest{
#' if (requireNamespace("caret", quietly = TRUE)) {
#'   set.seed(1)
#'   caret::train(iris[1:4], iris$Species,
#'     method = model, trControl = caret::trainControl("cv", number = 3)
#'   )
#' }
#' }
#' @export
caret_regulanet <- function() {
  # caret passes these arguments by name.
  # nolint start: object_name_linter.
  list(
    label = "Regulatory network classifier",
    library = "regulanet",
    type = c("Classification", "Regression"),
    parameters = data.frame(parameter = "size", class = "numeric", label = "Markers in the panel"),
    grid = function(x, y, len = 3, search = "grid") {
      sizes <- unique(pmin(2:6, ncol(x)))
      spread <- round(seq(length(sizes), 1, length.out = len))
      if (search != "grid") spread <- sample.int(length(sizes), len, replace = TRUE)
      data.frame(size = sizes[sort(unique(spread))])
    },
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      if (!is.null(wts)) abort("Case weights are not used.")
      # caret renames the rows of `x`, but not `y`.
      outcome <- if (is.numeric(y)) "number" else "classes"
      regulanet(x, unname(y), size = param$size, folds = 0, outcome = outcome, ...)
    },
    predict = function(modelFit, newdata, submodels = NULL) {
      if (identical(modelFit[["problemType"]], "Regression")) {
        return(predict(modelFit, newdata, abstain = FALSE))
      }
      predict_levels(modelFit, newdata, "class", modelFit$obsLevels)
    },
    prob = function(modelFit, newdata, submodels = NULL) {
      predict_levels(modelFit, newdata, "prob", modelFit$obsLevels)
    },
    predictors = function(x, ...) x$panel,
    levels = function(x) x$obsLevels,
    sort = function(x) x[order(x$size), , drop = FALSE]
  )
  # nolint end
}
