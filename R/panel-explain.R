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
#'   that is `unmeasured` contributes 0, and a withheld sample has `NA`. Each `clinical` column
#'   has a row too, measured from its training mean.
#' * `constant`: the log odds of the midway sample, with any prior.
#' * `log_odds`: the `constant` plus the sample's contributions.
#' @examples
#' set.seed(1)
#' fit <- regulanet(simulate_classes(), "class", size = 3, folds = 0)
#' explain_prediction(fit, simulate_classes()[1, ])
#' @export
explain_prediction <- function(fit, newdata, ..., prior = NULL, unmeasured = NULL, abstain = TRUE,
                               adjust = NULL, assay = NULL) {
  check_dots_empty(...)
  networks <- networks_of(fit)
  check_has_probabilities(networks, "log odds to explain")
  prior <- check_prior(prior, networks$classes, networks) %||% networks$prior
  samples <- samples_for(networks, newdata, adjust, assay, unmeasured)
  judged <- judge_samples(networks, samples, unmeasured, abstain)
  scores <- class_scores(judged$energies, networks$temperature, prior)
  contrast <- explained_classes(networks, scores)
  values <- replace(judged$values, judged$unknown, NA)
  contributions <- marker_contributions(networks, values, contrast)
  rows <- seq_len(nrow(values))
  between <- function(scores) {
    scores[cbind(rows, contrast[, 1L])] - scores[cbind(rows, contrast[, 2L])]
  }
  log_odds <- between(scores)
  if (!is.null(networks$preparation$clinical)) {
    terms <- clinical_terms(networks$preparation, samples$covariates)
    contributions <- do.call(cbind, c(list(contributions), lapply(terms, between)))
    numbers <- lapply(samples$covariates[names(terms)], function(column) {
      if (is.numeric(column)) column else rep(NA, length(column))
    })
    values <- do.call(cbind, c(list(values), numbers))
  }
  each <- function(by_sample) rep(by_sample, each = ncol(values))
  explanation <- list2DF(list(
    sample = each(complete_names(rownames(values), nrow(values), "")),
    marker = rep(colnames(values), nrow(values)),
    contribution = c(t(contributions)), value = c(t(values)),
    class = each(networks$classes[contrast[, 1L]]),
    against = each(networks$classes[contrast[, 2L]]),
    constant = each(log_odds - rowSums(contributions)), log_odds = each(log_odds)
  ))
  class(explanation) <- c("prediction_explanation", "data.frame")
  structure(explanation, genes = networks$genes_of)
}

# For each row of `scores`, the `positive` class, or else the one that scores highest.
class_of_interest <- function(networks, scores) {
  positive <- match(networks$positive, networks$classes)
  if (length(positive) == 0L) best_class(scores) else rep(positive, nrow(scores))
}

# A row a sample: the class whose log odds are explained, and its strongest rival.
explained_classes <- function(networks, scores) {
  class <- class_of_interest(networks, scores)
  rival <- best_class(replace(scores, which(col(scores) == class), -Inf))
  matrix(c(class, rival), ncol = 2L)
}

# Samples by markers. `values` are NA where they are unknown.
marker_contributions <- function(networks, values, contrast) {
  totals <- array(0, dim(values), list(NULL, colnames(values)))
  if (nrow(values) == 0L) {
    return(totals)
  }
  pairs <- paste(contrast[, 1L], contrast[, 2L])
  for (panel in networks$panels) {
    gaussian <- gaussian_networks(panel, networks)
    v <- gaussian$activate(values)
    for (rows in rows_by_pattern(is.na(v), pairs)) {
      known <- !is.na(v[rows[[1L]], ])
      pair <- contrast[rows[[1L]], ]
      if (anyNA(pair) || !any(known)) next
      markers <- panel$markers[known]
      totals[rows, markers] <- totals[rows, markers] +
        shapley_values(marginal_gaussian(gaussian, known), v[rows, known, drop = FALSE], pair)
    }
  }
  totals[is.na(contrast[, 2L]), ] <- NA
  totals / (length(networks$panels) * networks$temperature)
}

# The energies are quadratic, so a marker's Shapley value is its step from the midway sample times
# the gradient halfway along that step.
shapley_values <- function(gaussian, v, pair) {
  midway <- rowMeans(gaussian$mean[, pair, drop = FALSE])
  step <- centre_columns(v, midway)
  gradient <- function(class) {
    centre_columns(step / 2, gaussian$mean[, class] - midway) %*% gaussian$precision[[class]]
  }
  step * (gradient(pair[[2L]]) - gradient(pair[[1L]]))
}
