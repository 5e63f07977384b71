#' Compare the network classifiers with conventional ones
#'
#' The comparison of the source paper, on the same folds for every method and with all selection
#' inside them. The network methods use their best panel of each size. The others use that many
#' of the best-ranked markers, standardised on the training samples:
#' * `"fisher"`: Fisher's discriminant, [MASS::lda()] with equal priors.
#' * `"knn"`: three nearest neighbours, [class::knn()].
#' * `"linear_svm"`: [e1071::svm()] with cost 1 and balanced class weights.
#' * `"rbf_svm"`: the same with a radial kernel. Inner folds choose the cost from 0.25, 2 and 16,
#'   and `gamma` from 1/8, 1/2 and 2 over the number of markers.
#' * `"logistic"`: logistic regression with balanced class weights, by [glmnet::glmnet()]. A ridge
#'   of 0.001 keeps it finite where the classes do not overlap.
#'
#' `"lasso"` picks its own markers among all: it is the last step of glmnet's path that has no more
#' than `size` of them, with the same weights.
#'
#' @inheritParams regulanet
#' @inheritParams regulanet-arguments
#' @param size Whole numbers: the panel sizes, from 2.
#' @param folds Whole number of outer folds.
#' @param methods Character vector of the methods to compare: `"shrunk"`, `"linear"`, `"nonlinear"`
#'   and those above. `NULL` is all whose packages are installed.
#' @return An object of class `classifier_comparison`. `as.data.frame()` gives a row for each
#'   `method` and `size`, with `balanced_accuracy` and its 95% interval, `lower` and `upper` (see
#'   [panel_performance]). `$by_class` has each class's `sensitivity` and `specificity`.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' set.seed(1)
#' compare_classifiers(simulate_classes(), "class",
#'   size = 2:3, repeats = 1, methods = c("shrunk", "linear", "fisher")
#' )
#' @export
compare_classifiers <- function(x, y, ..., size = 2:6, candidates = 20, folds = 5, repeats = 2,
                                methods = NULL, rewiring = 2000, subject = NULL, normalise = "auto",
                                adjust = NULL, set_aside = TRUE, assay = NULL,
                                threads = getOption("regulanet.threads", 2),
                                BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  methods <- check_compared_methods(methods)
  size <- check_count(size, min = 2, several = TRUE)
  folds <- check_folds(folds, skippable = FALSE)
  repeats <- check_count(repeats, min = 1, max = 1000)
  run <- run_settings(threads, BPPARAM, checkpoint)
  study <- as_study(
    x, y, subject, adjust, assay, class_size_for(folds), normalise,
    keep = named_markers(candidates), among = named_markers(candidates), set_aside = set_aside
  )
  prepare_and_tell(study)
  recipe <- new_recipe(study, network_model("shrunk"), size, candidates, rewiring = rewiring)
  splits <- outer_splits(study, folds, repeats)
  plan_selections(study, recipe, length(splits) * length(methods), run)
  calls <- run_shards(
    "Comparing classifiers", splits, list(study = study, recipe = recipe, methods = methods),
    compare_on_split, run,
    merge = rbind, random = TRUE
  )
  rows <- held_out_samples(splits)$row
  estimates <- apply(calls, 2L, accuracy_estimate, study = study, rows = rows, nested = TRUE)
  new_classifier_comparison(estimates, methods, recipe$size, levels(study$y), folds, repeats)
}

peer_packages <- c(
  fisher = "MASS", knn = "class", linear_svm = "e1071", rbf_svm = "e1071", logistic = "glmnet",
  lasso = "glmnet"
)

check_compared_methods <- function(methods) {
  known <- c(classifier_methods, names(peer_packages))
  if (is.null(methods)) {
    absent <- !vapply(peer_packages, requireNamespace, TRUE, quietly = TRUE)
    if (any(absent)) {
      inform(
        "Left out {.val {names(which(absent))}}: install {.pkg {unique(peer_packages[absent])}}."
      )
    }
    return(setdiff(known, names(which(absent))))
  }
  if (!is.character(methods) || length(methods) == 0L || !all(methods %in% known)) {
    abort_argument(methods, "methods", paste("among", toString(dQuote(known, FALSE))))
  }
  for (peer in intersect(methods, names(peer_packages))) {
    check_installed(peer_packages[[peer]], sprintf("for the method \"%s\"", peer))
  }
  unique(methods)
}

# Called classes of the test samples, a column for each method and size.
compare_on_split <- function(split, data, threads, so_far) {
  do.call(cbind, lapply(data$methods, function(method) {
    recipe <- data$recipe
    is_peer <- method %in% names(peer_packages)
    if (!is_peer) recipe$model <- network_model(method, adaptive = TRUE)
    # Only the default method has its own way to pick candidates; the rest take them by rank.
    if (!has_selector(recipe$model)) recipe$rewiring <- 0L
    if (is_peer) {
      return(peer_calls(method, split, data$study, recipe, threads))
    }
    selection <- select_panels(data$study, split$train, recipe, run_inside(threads))
    energies_of <- held_out_raw(data$study, selection, split$test, recipe$model)
    calls_by_size(selection, recipe, function(panels) highest_columns(-energies_of(panels)))
  }))
}

peer_calls <- function(method, split, study, recipe, threads) {
  prepared <- prepare_for_panel(study, split$train, recipe)
  pool <- gather_candidates(study, split$train, recipe, threads, prepared)
  if (method == "lasso") {
    return(lasso_calls(pool$prepared, pool$y, split, recipe$size))
  }
  train <- pool$values[split$train, , drop = FALSE]
  spread <- apply(train, 2L, stats::sd)
  values <- scale(pool$values, colMeans(train), ifelse(spread > 0, spread, Inf))
  classify <- switch(method,
    fisher = fisher_calls,
    knn = function(train, y, test, subject) class::knn(train, test, y, k = 3L),
    linear_svm = function(train, y, test, subject) svm_calls(train, y, test, kernel = "linear"),
    rbf_svm = tuned_svm_calls,
    logistic = function(train, y, test, subject) {
      fit <- logistic_path(train, y, alpha = 0, lambda = 10^(0:-3))
      path_calls(fit, test, length(fit$lambda))
    }
  )
  do.call(cbind, lapply(pmin(recipe$size, ncol(values)), function(size) {
    best <- unname(values[, seq_len(size), drop = FALSE])
    as.integer(classify(
      best[split$train, , drop = FALSE], pool$y, best[split$test, , drop = FALSE], pool$subject
    ))
  }))
}

# glmnet warns of any class under eight, and of a path that it ends early. It needs two columns.
logistic_path <- function(train, y, ...) {
  suppressWarnings(glmnet::glmnet(
    cbind(train, 0), as.integer(y),
    family = if (nlevels(y) == 2L) "binomial" else "multinomial", weights = 1 / tabulate(y)[y],
    type.multinomial = "grouped", ...
  ))
}

path_calls <- function(fit, test, steps) {
  called <- predict(fit, cbind(test, 0), s = fit$lambda[steps], type = "class")
  matrix(as.integer(called), nrow(test))
}

lasso_calls <- function(values, y, split, sizes) {
  fit <- logistic_path(values[split$train, , drop = FALSE], y, dfmax = max(sizes) + 1L)
  steps <- vapply(sizes, function(size) max(which(cummax(fit$df) <= size)), 1L)
  path_calls(fit, values[split$test, , drop = FALSE], steps)
}

fisher_calls <- function(train, y, test, subject) {
  # lda() refuses a marker that is constant within classes, as one filled low can be.
  train <- train + stats::rnorm(length(train), sd = 1e-3)
  fit <- suppressWarnings(MASS::lda(train, y, prior = rep(1 / nlevels(y), nlevels(y))))
  predict(fit, test)$class
}

svm_calls <- function(train, y, test, ...) {
  labels <- as_class(as.integer(y), as.character(seq_len(nlevels(y))))
  weights <- stats::setNames(length(y) / (nlevels(y) * tabulate(y)), levels(labels))
  fit <- e1071::svm(train, labels, scale = FALSE, class.weights = weights, fitted = FALSE, ...)
  as.integer(predict(fit, test))
}

tuned_svm_calls <- function(train, y, test, subject) {
  grid <- expand.grid(cost = c(2, 0.25, 16), gamma = c(1 / 2, 1 / 8, 2) / ncol(train))
  tests <- split(seq_along(y), assign_folds(y, subject, 3L))
  tests <- Filter(function(held) all(tabulate(y[-held], nlevels(y)) > 0L), tests)
  accuracy <- mapply(function(cost, gamma) {
    called <- lapply(tests, function(held) {
      svm_calls(
        train[-held, , drop = FALSE], y[-held], train[held, , drop = FALSE],
        cost = cost, gamma = gamma
      )
    })
    balanced_accuracy(y[unlist(tests)], unlist(called))
  }, grid$cost, grid$gamma)
  best <- which.max(accuracy)
  svm_calls(train, y, test, cost = grid$cost[[best]], gamma = grid$gamma[[best]])
}

new_classifier_comparison <- function(estimates, methods, size, classes, folds, repeats) {
  field <- function(name) unlist(lapply(estimates, `[[`, name), use.names = FALSE)
  settings <- list(method = rep(methods, each = length(size)), size = rep(size, length(methods)))
  structure(
    list(
      format_version = 1L,
      accuracy = accuracy_frame(settings, estimates),
      by_class = list2DF(c(lapply(settings, rep, each = length(classes)), list(
        class = rep(classes, length(estimates)),
        sensitivity = field("sensitivity"), specificity = field("specificity")
      ))),
      folds = folds, repeats = repeats
    ),
    class = "classifier_comparison"
  )
}

#' @export
print.classifier_comparison <- function(x, ...) {
  accuracy <- x$accuracy
  writeLines(sprintf(
    "Balanced accuracy by panel size, %s, with selection inside them", describe_folds(x)
  ))
  print(noquote(matrix(
    percent(accuracy$balanced_accuracy),
    ncol = length(unique(accuracy$size)), byrow = TRUE,
    dimnames = list(unique(accuracy$method), unique(accuracy$size))
  )), right = TRUE)
  writeLines(sprintf(
    "Each 95%% interval reaches about %.0f points to either side.",
    50 * mean(accuracy$upper - accuracy$lower)
  ))
  invisible(x)
}

#' @export
summary.classifier_comparison <- function(object, ...) {
  check_dots_empty(...)
  object$by_class
}

#' @export
as.data.frame.classifier_comparison <- function(x, row.names = NULL, # nolint: object_name_linter.
                                                optional = FALSE, ...) {
  check_frame_dots(...)
  x$accuracy
}

#' @export
tidy.classifier_comparison <- function(x, ...) {
  check_dots_empty(...)
  x$accuracy
}
