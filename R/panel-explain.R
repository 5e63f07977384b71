#' Why a sample got its call
#'
#' Splits each sample's log odds among the markers. A marker's contribution is its Shapley value:
#' what it adds, on average over the orders in which the markers could be read, to a sample that
#' lies midway between the two classes. Two markers that speak only together, as a rewired pair
#' does, share their evidence equally.
#'
#' @inheritParams validate_panel
#' @inheritParams predict.regulanet
#' @return A data frame with a row for each sample and marker:
#' * `sample`, `marker`, and the marker's `value` as the networks took it.
#' * `contribution`: to the log odds of `class` `against` another. These are the `positive` class
#'   and its strongest rival; with no `positive`, the sample's two most probable classes. A marker
#'   that is `unmeasured` contributes 0, and a withheld sample has `NA`.
#' * `constant`: the log odds of the midway sample, with any prior.
#' * `log_odds`: the `constant` plus the sample's contributions.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 3, folds = 0)
#' explain_prediction(fit, simulate_classes()[1, ])
#' @export
explain_prediction <- function(fit, newdata, ..., prior = NULL, adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(fit)
  check_has_probabilities(networks, "log odds to explain")
  prior <- check_prior(prior, networks$classes, networks) %||% networks$prior
  samples <- samples_for(networks, newdata, adjust, assay)
  values <- apply_steps(networks$preparation, samples$values, samples$covariates)
  scores <- class_scores(sample_energies(networks, samples), networks$temperature, prior)
  contrast <- explained_classes(networks, scores)
  contributions <- array(0, dim(values), list(NULL, colnames(values)))
  for (panel in networks$panels) {
    gaussian <- gaussian_networks(panel, networks)
    contributions[, panel$markers] <- contributions[, panel$markers] +
      shapley_values(gaussian, gaussian$activate(values), contrast) /
        (length(networks$panels) * networks$temperature)
  }
  rows <- seq_len(nrow(values))
  log_odds <- scores[cbind(rows, contrast[, 1L])] - scores[cbind(rows, contrast[, 2L])]
  each <- function(by_sample) rep(by_sample, each = ncol(values))
  explanation <- list2DF(list(
    sample = each(complete_names(rownames(values), nrow(values), "")),
    marker = rep(colnames(values), nrow(values)),
    contribution = c(t(contributions)), value = c(t(values)),
    class = each(networks$classes[contrast[, 1L]]),
    against = each(networks$classes[contrast[, 2L]]),
    constant = each(log_odds - rowSums(contributions)), log_odds = each(log_odds)
  ))
  genes <- fit[["study"]]$genes
  structure(
    explanation,
    class = c("prediction_explanation", "data.frame"),
    genes = genes[names(genes) %in% colnames(values)]
  )
}

# A row a sample: the class whose log odds are explained, and its strongest rival.
explained_classes <- function(networks, scores) {
  class <- if (is.null(networks$positive)) {
    best_class(scores)
  } else {
    rep(match(networks$positive, networks$classes), nrow(scores))
  }
  cbind(class, best_class(replace(scores, cbind(seq_along(class), class), -Inf)))
}

# The energies are quadratic, so a marker's Shapley value is its step from the midway sample times
# the gradient halfway along that step.
shapley_values <- function(gaussian, v, contrast) {
  for (rows in split(seq_len(nrow(v)), paste(contrast[, 1L], contrast[, 2L]))) {
    pair <- contrast[rows[[1L]], ]
    midway <- rowMeans(gaussian$mean[, pair, drop = FALSE])
    step <- centre_columns(v[rows, , drop = FALSE], midway)
    gradient <- function(class) {
      centre_columns(step / 2, gaussian$mean[, class] - midway) %*% gaussian$precision[[class]]
    }
    v[rows, ] <- step * (gradient(pair[[2L]]) - gradient(pair[[1L]]))
  }
  v
}
