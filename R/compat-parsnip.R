#' regulanet as a tidymodels model
#'
#' A parsnip specification whose engine is [regulanet()] with `folds = 0`, since tidymodels does
#' the resampling. The markers are chosen again in every resample, and no call is withheld. Give
#' other arguments, such as `candidates`, to `parsnip::set_engine("regulanet", ...)`.
#'
#' @param mode String: `"classification"`, or `"regression"` for a number.
#' @param engine String: only `"regulanet"`.
#' @param size `NULL` for the best of 1 to 6 markers, whole numbers, or `tune()`.
#' @param range Two whole numbers: the smallest and largest size to try.
#' @param trans `NULL`, or a transformation, as for any dials parameter.
#' @return `network_classifier()` returns a model specification. `panel_size()` returns the dials
#'   parameter by which `size` is tuned.
#' @examples
#' \donttest{
#' if (requireNamespace("parsnip", quietly = TRUE)) {
#'   set.seed(1)
#'   fit <- parsnip::fit(network_classifier(size = 2), Species ~ ., data = iris)
#'   predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' }
#' }
#' @export
network_classifier <- function(mode = "classification", engine = "regulanet", size = NULL) {
  check_installed("parsnip", "for a tidymodels specification")
  parsnip::new_model_spec(
    "network_classifier",
    args = list(size = rlang::enquo(size)), eng_args = NULL,
    mode = check_choice(mode, c("classification", "regression")), method = NULL,
    engine = check_choice(engine, "regulanet")
  )
}

#' @rdname network_classifier
#' @export
panel_size <- function(range = c(2L, 6L), trans = NULL) {
  check_installed("dials", "to tune the panel's size")
  range <- check_count(range, min = 1, max = max_panel_size, several = TRUE)
  if (length(range) != 2L || is.unsorted(range)) {
    abort_argument(range, "range", "the smallest and the largest size")
  }
  if (!is.null(trans)) check_class(trans, c("trans", "transform"), "NULL or a transformation")
  dials::new_quant_param(
    type = "integer", range = range, inclusive = c(TRUE, TRUE), trans = trans,
    label = c(size = "Markers in the panel")
  )
}

#' @export
#' @importFrom stats update
update.network_classifier <- function(object, parameters = NULL, size = NULL, fresh = FALSE, ...) {
  parsnip::update_spec(
    object, parameters, list(size = rlang::enquo(size)), fresh, "network_classifier", ...
  )
}

# parsnip's registry lasts for one R process, and parsnip may load before or after this package.
.onLoad <- function(libname, pkgname) {
  if (isNamespaceLoaded("parsnip")) register_with_parsnip()
  setHook(packageEvent("parsnip", "onLoad"), register_with_parsnip)
}

register_with_parsnip <- function(...) {
  model <- "network_classifier"
  if (model %in% parsnip::get_model_env()$models) {
    return(invisible())
  }
  engine <- "regulanet"
  parsnip::set_new_model(model)
  # parsnip calls a function by name, and ours are not exported.
  predictions <- list(
    classification = list(
      class = list(predict_levels, quote(list(object$fit, new_data, "class", object$lvl))),
      prob = list(predict_levels, quote(list(object$fit, new_data, "prob", object$lvl)))
    ),
    regression = list(
      numeric = list(predict, quote(list(object$fit, new_data, abstain = FALSE))),
      pred_int = list(predict_bounds, quote(list(object$fit, new_data, level)))
    )
  )
  for (mode in names(predictions)) register_mode(model, mode, engine, predictions[[mode]])
  parsnip::set_model_arg(
    model, engine,
    parsnip = "size", original = "size", func = list(pkg = "regulanet", fun = "panel_size"),
    has_submodel = FALSE
  )
}

register_mode <- function(model, mode, engine, predictions) {
  parsnip::set_model_mode(model, mode)
  parsnip::set_model_engine(model, mode, engine)
  parsnip::set_dependency(model, engine, "regulanet", mode)
  parsnip::set_fit(model, mode, engine, list(
    interface = "data.frame", protect = c("x", "y"), func = c(pkg = "regulanet", fun = "regulanet"),
    defaults = list(folds = 0, outcome = if (mode == "regression") "number" else "classes")
  ))
  parsnip::set_encoding(model, mode, engine, list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = FALSE
  ))
  for (type in names(predictions)) {
    parsnip::set_pred(model, mode, engine, type, list(
      pre = NULL, post = NULL, func = c(pkg = "base", fun = "do.call"),
      args = stats::setNames(predictions[[type]], c("what", "args"))
    ))
  }
}

predict_bounds <- function(fit, newdata, level) {
  if (level != 0.95) abort("The prediction intervals are learnt for {.code level = 0.95} only.")
  interval <- predict(fit, newdata, "interval", abstain = FALSE)
  tibble::tibble(.pred_lower = interval$lower, .pred_upper = interval$upper)
}
