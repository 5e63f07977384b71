#' A fit as tables and graphs
#'
#' @param x A fit from [regulanet()] or [fit_class_networks()].
#' @param newdata Samples to classify, as for [predict()][predict.regulanet]. For a [regulanet()]
#'   fit, `NULL` means the training samples.
#' @param class String: the class whose network is wanted.
#' @inheritParams predict.regulanet
#' @return
#' * `tidy()`: a row for each class and ordered pair of markers: `class`, `regulator`, `target`
#'   and `weight`, which is `A[target, regulator]`.
#' * `glance()`: one row, with `method`, `n_samples`, `n_classes`, `n_markers`, `beta`,
#'   `temperature`, and the nested `balanced_accuracy`, `lower`, `upper`, `auc` and `brier`, which
#'   are `NA` where they were not estimated.
#' * `augment()`: the samples' annotation and markers, with `.pred_class` and a `.pred_<class>`
#'   probability (or an `.energy_<class>`) for each class. On the training samples these flatter
#'   the fit; held-out ones are in `$performance$predictions`.
#' * `as.igraph()`: a directed graph whose edges have the signed `weight`.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' head(tidy(networks))
#' glance(networks)
#' augment(networks, newdata = iris[c(1, 51), ])
#' as.igraph(networks, class = "setosa")
#' @export
tidy.regulanet <- function(x, ...) {
  check_dots_empty(...)
  effects <- coef(x)
  markers <- colnames(effects[[1L]])
  edges <- which(diag(length(markers)) == 0, arr.ind = TRUE)
  list2DF(list(
    class = rep(names(effects), each = nrow(edges)),
    regulator = rep(markers[edges[, "col"]], length(effects)),
    target = rep(markers[edges[, "row"]], length(effects)),
    weight = as.double(unlist(lapply(effects, `[`, edges), use.names = FALSE))
  ))
}

#' @rdname tidy.regulanet
#' @export
tidy.class_networks <- tidy.regulanet

#' @rdname tidy.regulanet
#' @export
glance.regulanet <- function(x, ...) {
  check_dots_empty(...)
  networks <- networks_of(x)
  performance <- x[["performance"]]
  data.frame(
    method = networks$method, n_samples = sum(networks$counts),
    n_classes = length(networks$classes), n_markers = length(networks$panel),
    beta = networks$beta, temperature = networks$temperature %||% NA_real_,
    balanced_accuracy = performance$balanced_accuracy %||% NA_real_,
    lower = performance$interval[["lower"]] %||% NA_real_,
    upper = performance$interval[["upper"]] %||% NA_real_,
    auc = performance$auc %||% NA_real_, brier = performance$brier %||% NA_real_
  )
}

#' @rdname tidy.regulanet
#' @export
glance.class_networks <- glance.regulanet

#' @rdname tidy.regulanet
#' @export
augment.regulanet <- function(x, newdata = NULL, ..., unmeasured = NULL, abstain = TRUE,
                              adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(x)
  if (is.null(newdata)) {
    networks <- networks_of(unaligned(x))
    samples <- training_samples(x, "newdata")
    energies <- sample_energies(networks, samples)
  } else {
    samples <- samples_for(networks, newdata, adjust, assay, unmeasured)
    energies <- judge_samples(networks, samples, unmeasured, abstain)$energies
  }
  scores <- class_scores(energies, networks$temperature, networks$prior)
  augmented <- if (is.data.frame(newdata)) {
    newdata
  } else {
    cbind(samples$samples, as.data.frame(samples$values, optional = TRUE))
  }
  added <- c(
    list(.pred_class = as_class(call_classes(networks, scores, networks$prior), networks$classes)),
    if (has_probabilities(networks)) {
      class_columns(class_probabilities(scores), ".pred_", networks$classes)
    } else {
      class_columns(energies, ".energy_", networks$classes)
    }
  )
  cbind(augmented, list2DF(added))
}

#' @rdname tidy.regulanet
#' @export
augment.class_networks <- augment.regulanet

# The fit's study, cut to the classifier's markers. `instead` is the argument that can stand in.
training_samples <- function(fit, instead) {
  study <- fit[["study"]] %||% abort("These networks hold no samples: give {.arg {instead}}.")
  study$values <- as.matrix(study_inputs(study)[, networks_of(unaligned(fit))$inputs, drop = FALSE])
  study$covariates <- sample_frame(study)
  study
}

#' @rdname tidy.regulanet
#' @export
as.igraph.regulanet <- function(x, class, ...) {
  check_dots_empty(...)
  networks <- networks_of(x)
  if (missing(class) || !is.atomic(class) || !isTRUE(as.character(class) %in% networks$classes)) {
    abort("{.arg class} must name one of the classes: {.val {networks$classes}}.")
  }
  edges <- tidy(x)
  edge_graph(edges[edges$class == as.character(class) & edges$weight != 0, -1L], networks$panel)
}

#' @rdname tidy.regulanet
#' @export
as.igraph.class_networks <- as.igraph.regulanet

#' @export
tidy.panel_performance <- function(x, ...) {
  check_dots_empty(...)
  x <- current_result(x)
  data.frame(
    class = names(x$sensitivity), n = as.double(x$n_samples),
    sensitivity = unname(x$sensitivity), specificity = unname(x$specificity)
  )
}
