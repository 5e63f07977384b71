# What a network with an outcome node says of samples, and of itself.

# Samples by markers, on the scale that the weights are for.
standard_activations <- function(panel, values) {
  node <- panel$node
  v <- activate(values[, panel$markers, drop = FALSE], node$scaling, panel$beta)
  centre_columns(v, node$mean) / by_column(replace(node$sd, node$sd == 0, Inf), v)
}

# Samples by markers: the weights, once the `unknown` markers are integrated out of the network.
known_weights <- function(panel, unknown, n) {
  node <- panel$node
  weights <- matrix(node$weights, n, length(node$weights), byrow = TRUE)
  if (!any(unknown)) {
    return(weights)
  }
  absent <- unknown[, panel$markers, drop = FALSE]
  precision <- chol2inv(chol(node$covariance))
  replace(weights - solve_gap_systems(precision, absent, weights)$solved %*% precision, absent, 0)
}

node_terms <- function(panel, values, unknown = FALSE) {
  standard_activations(panel, values) * known_weights(panel, unknown, nrow(values))
}

# One column: the mean of the panels' scores.
node_scores <- function(panels, values, unknown = FALSE) {
  scores <- lapply(panels, function(panel) rowSums(node_terms(panel, values, unknown)))
  matrix(Reduce(`+`, scores) / length(panels))
}

# For each sample, the share of the score's variance that its unknown markers would have shown.
unknown_shares <- function(panel, unknown) {
  target <- c(panel$node$covariance %*% panel$node$weights)
  whole <- sum(panel$node$weights * target)
  if (!any(unknown) || whole == 0) {
    return(0)
  }
  pmax(1 - c(known_weights(panel, unknown, nrow(unknown)) %*% target) / whole, 0)
}

conclude_node <- function(networks, read, clinical) {
  raw <- node_scores(networks$panels, read$values, read$unknown)
  c(read, list(scores = networks$link$slope * raw + clinical %||% 0))
}

node_calls <- function(networks, judged) {
  outcome_of(networks)$call(networks, judged$scores, FALSE)
}

# The score is a sum, so each term is that marker's Shapley value.
explain_node <- function(networks, judged, terms) {
  contributions <- array(0, dim(judged$values), list(NULL, colnames(judged$values)))
  for (panel in networks$panels) {
    contributions[, panel$markers] <- contributions[, panel$markers] +
      node_terms(panel, judged$values, judged$unknown)
  }
  contributions <- contributions * networks$link$slope / length(networks$panels)
  contributions <- do.call(cbind, c(list(contributions), lapply(terms, c)))
  estimate <- node_calls(networks, judged)
  contributions[is.na(estimate), ] <- NA
  list(contributions = contributions, total = list(estimate = estimate))
}

node_coefficients <- function(networks, type) {
  panel <- networks$panels[[1L]]
  if (type == "bias") {
    return(networks$link$centre)
  }
  stats::setNames(networks$link$slope * panel$node$weights, panel$markers)
}

# The markers and, last, the outcome.
node_names <- function(networks) {
  make.unique(c(networks$panel, networks$outcome_name))
}

# The precision matrix of the markers and, last, the outcome.
node_precision <- function(networks) {
  node <- networks$panels[[1L]]$node
  target <- c(node$covariance %*% node$weights)
  target <- target * min(abs(node$correlation), 0.999) / max(sum(target * node$weights), 1)
  names <- node_names(networks)
  precision <- solve(rbind(cbind(node$covariance, target), c(target, 1)))
  array(precision, dim(precision), list(names, names))
}

node_edges <- function(networks) {
  precision <- node_precision(networks)
  effect_edges(-precision / diag(precision))
}

node_graph <- function(networks, class) {
  if (!is.null(class)) check_for_classes(networks, "`class`")
  node_edges(networks)
}

node_effects <- function(study, values) {
  effect_intervals(outcome_of(study)$marker_tests(study, values, 1L))[c("effect", "lower", "upper")]
}

node_marker_effects <- function(networks, log_base = NULL) {
  columns <- match(networks$panel, colnames(networks$training$mean))
  effects <- lapply(networks$training$effects, `[`, columns)
  list2DF(c(
    list(direction = direction_of(effects$effect)), effects,
    list(missing = missing_shares(networks))
  ))
}

glance_node <- function(networks, performance) {
  measure <- outcome_of(networks)$measure
  list2DF(c(
    list(
      outcome = networks$outcome, n_samples = sum(networks$counts),
      n_markers = length(networks$panel)
    ),
    stats::setNames(list(performance[[measure]] %||% NA_real_), measure),
    as.list(performance$interval %||% c(lower = NA_real_, upper = NA_real_))
  ))
}

node_methods <- function(fit, networks) {
  kind <- outcome_of(networks)
  c(
    if (inherits(fit, "regulanet")) describe_node_selection(fit),
    "The markers, after a logistic transform, and the outcome were modelled as one Gaussian",
    "network, with a ridge on the markers' correlations.", kind$summary
  )
}

describe_node_selection <- function(fit) {
  recipe <- fit$recipe
  c(
    describe_given(recipe) %||% sprintf(
      "The %d markers with the highest rank correlation with the outcome were kept.",
      min(max(pool_size, recipe$candidates), ncol(fit$study$values))
    ),
    if (is.numeric(recipe$size) || is.numeric(recipe$candidates)) {
      "Markers were then picked by forward selection."
    },
    describe_size_rule(recipe), if (!is.null(fit$study[["cohort"]])) cohort_selection_note
  )
}

write_out_node <- function(networks) {
  markers <- step_markers(networks$preparation)
  weights <- double(1L + length(markers))
  for (panel in networks$panels) {
    node <- panel$node
    each <- node$weights / replace(node$sd, node$sd == 0, Inf)
    rows <- c(1L, 1L + match(panel$markers, markers))
    weights[rows] <- weights[rows] + c(-sum(each * node$mean), each)
  }
  weights <- weights * networks$link$slope / length(networks$panels)
  weights[[1L]] <- weights[[1L]] + networks$link$centre
  list(
    weights = matrix(weights, dimnames = list(c("Constant", markers), NULL)), contrast = matrix(1),
    titles = "Weight", ending = outcome_of(networks)$write_ending(networks$link)
  )
}
