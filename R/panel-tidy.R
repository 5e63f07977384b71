#' A fit as tables and graphs
#'
#' @param x A fit from [regulanet()] or [fit_class_networks()].
#' @param newdata Samples to classify, as for [predict()][predict.regulanet]. For a [regulanet()]
#'   fit, `NULL` means the training samples.
#' @param class String, for classes: the one whose network is wanted.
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
#'
#' A number or a time has one network, with the outcome as a node, and no `class`. `glance()` has
#' its `r_squared` or `c_index`. `augment()` adds `.pred`, `.pred_lower` and `.pred_upper`, or
#' `.pred_log_hazard` and `.pred_group`.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' head(tidy(networks))
#' glance(networks)
#' augment(networks, newdata = iris[c(1, 51), ])
#' as.igraph(networks, class = "setosa")
#' @export
tidy.regulanet <- function(x, ...) {
  check_dots_empty(...)
  networks <- networks_of(x)
  outcome_of(networks)$edges(networks)
}

#' @rdname tidy.regulanet
#' @export
tidy.class_networks <- tidy.regulanet

#' @rdname tidy.regulanet
#' @export
glance.regulanet <- function(x, ...) {
  check_dots_empty(...)
  networks <- networks_of(x)
  outcome_of(networks)$glance(networks, x[["performance"]])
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
    judged <- judge_training(networks, samples)
  } else {
    samples <- samples_for(networks, newdata, adjust, assay, unmeasured)
    judged <- judge_samples(networks, samples, unmeasured, abstain)
  }
  augmented <- if (is.data.frame(newdata)) {
    newdata
  } else {
    cbind(samples$samples, as.data.frame(samples$values, optional = TRUE))
  }
  cbind(augmented, list2DF(outcome_of(networks)$columns(networks, judged)))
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
as.igraph.regulanet <- function(x, class = NULL, ...) {
  check_dots_empty(...)
  networks <- networks_of(x)
  kind <- outcome_of(networks)
  edges <- kind$graph(networks, class)
  edge_graph(edges[edges$weight != 0, ], kind$nodes(networks))
}

#' @rdname tidy.regulanet
#' @export
as.igraph.class_networks <- as.igraph.regulanet

#' @export
tidy.panel_performance <- function(x, ...) {
  check_dots_empty(...)
  outcome_of(x)$tidy(current_result(x))
}
