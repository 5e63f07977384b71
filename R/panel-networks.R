#' Fit one regulatory network a class
#'
#' Fits on every column of `x`, with no selection. A sample is given the class under whose network
#' it has the lowest energy.
#'
#' @section The default method:
#' `"shrunk"` is a Gaussian network on \eqn{v = 1 / (1 + e^{-\beta z})}, where \eqn{z} is the
#' marker standardised over all training samples. With \eqn{n} samples in \eqn{G} classes, class
#' means \eqn{m_g} and scatter matrices \eqn{W_g}:
#' \deqn{S = \sum_g W_g / (n - G), \quad S^* = (1 - l) S + l \, diag(S), \quad l = d / (d + n - G)}
#' \deqn{P_g = ((W_g + k S^*) / (n_g - 1 + k))^{-1}, \quad A_g = I - diag(P_g)^{-1} P_g, \quad
#'   B_g = (I - A_g) m_g}
#' \deqn{E_g = (v - m_g)' P_g (v - m_g) / 2 - \log \det(P_g) / 2}
#' where \eqn{d = k = 50}, and the diagonal of \eqn{S} is at least \eqn{10^{-8}}. Probabilities are
#' proportional to \eqn{prior_g \, e^{-E_g}}. They are not calibrated here: [regulanet()] does
#' that, also with `size = "all"`. If a value lies 20 widths beyond the middle 80% of its marker's,
#' that marker's mean and scale resist it as in [panel_selection].
#'
#' @section Adaptive shrinkage:
#' `adaptive = TRUE`, which [regulanet()] uses, suits skewed and strongly correlated markers better.
#' It scales each marker robustly, and with the target \eqn{T}, unique variances \eqn{\psi} and
#' wiring share \eqn{w} that [panel_selection] defines, takes
#' \deqn{C_g = (W_g + k T) / (n_g - 1 + k), \quad
#'   P_g^{-1} = c \, (C_g + b \, diag(\psi_j C_{g,jj} / S_{jj}))}
#' with \eqn{k = 40 / (1 + 20 w)} and \eqn{b = (1 - w)^2 \sqrt{p} / 5} for \eqn{p} markers. The
#' factor \eqn{c = tr((T + b \, diag(\psi))^{-1} S) / p} undoes the ridge's inflation. Each energy
#' is lowered by \eqn{p / n_g}, since new samples lie further from a small class's estimates.
#'
#' @section The published methods:
#' In each class every marker is regressed on the others, with no intercept unless `bias = TRUE`,
#' taking the minimum-norm solution where there are many. The coefficients are the rows of
#' \eqn{A}, and \eqn{E = |A v + B - v|^2 / 2}. `"linear"` has \eqn{v = x}. `"nonlinear"` has
#' \eqn{v = 1 / (1 + e^{-\beta z^2})}, with \eqn{z} standardised by the moments of the class whose
#' network scores the sample. Neither has probabilities.
#'
#' @section Reading the networks:
#' `A[i, j]` is the coefficient of marker `j` in the regression of marker `i`. It is not a cause,
#' and in the shrunk networks `A[i, j]` and `A[j, i]` differ only by a ratio of residual variances.
#' Shrinkage also makes the classes look alike, so judge differences with [compare_coefficients()].
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param method String: `"shrunk"`, or the published `"linear"` or `"nonlinear"`.
#' @param beta `NULL`, or a positive number: the slope of the sigmoid. `"nonlinear"` also takes
#'   several, and uses the best by leave-one-out. `NULL` is 1 for `"shrunk"`, and 0.001, 0.01, 0.1,
#'   0.5 and 1 for `"nonlinear"`.
#' @param bias Flag: whether the published methods fit the constant \eqn{B}, which the paper
#'   leaves at zero.
#' @param adaptive Flag: whether `"shrunk"` sets its scaling and shrinkage from the data. Without
#'   it, the networks are those that [search_panels()] scores.
#' @param prior `NULL` for equal priors, or positive numbers named by class: the prevalence among
#'   the patients to be classified.
#' @param positive `NULL`, or a string: the class to detect, which sensitivity, predictive values
#'   and [set_threshold()] refer to. Of two classes, `NULL` takes the second, unless that is named
#'   like "control" or "healthy", or denies the first, as "no TB" does. The fit says so if the
#'   names did not tell.
#' @return An object of class `class_networks`, for [predict()][predict.regulanet], [coef()] and
#'   `plot()`. It holds no sample's values. Its fields include the markers' names in `panel`
#'   (and in `markers`), `classes`, `counts`, `method`,
#'   `beta`, `temperature` and `prior`. At most 2,000 markers are taken.
#' @examples
#' networks <- fit_class_networks(iris, "Species")
#' coef(networks)$setosa
#' predict(networks, iris[c(1, 51, 101), ], type = "prob")
#' @export
fit_class_networks <- function(x, y, method = "shrunk", beta = NULL, ..., bias = FALSE,
                               adaptive = FALSE, prior = NULL, positive = NULL, subject = NULL,
                               adjust = NULL, normalise = "auto", set_aside = TRUE, assay = NULL,
                               threads = getOption("regulanet.threads", 2)) {
  check_dots_empty(...)
  model <- network_model(method, beta, bias, adaptive)
  run <- run_settings(threads)
  study <- as_study(
    x, y, subject, adjust, assay,
    min_class_size = 3L, normalise = classifier_normalise(normalise, model),
    set_aside = set_aside
  )
  recipe <- new_recipe(
    study, model, "all", colnames(study$values), prior = prior, positive = positive
  )
  selection <- select_panels(study, seq_along(study$y), recipe, run, prepare_and_tell(study))
  train_class_networks(study, selection, recipe, temperature = if (has_probabilities(model)) 1)
}

train_class_networks <- function(study, selection, recipe, temperature) {
  inputs <- unique(unlist(lapply(selection$panels, `[[`, "markers")))
  prepared <- list(steps = selection$preparation, values = selection$values)
  networks <- new_class_networks(
    outcome_of(study)$finish(selection, recipe$model), c(table(selection$y)), recipe$model,
    subset_steps(prepared, inputs, study, selection$rows),
    study[["width"]] %||% ncol(study$values), temperature, recipe$prior
  )
  about <- c(outcome_fields(study), selection[names(selection) == "link"])
  networks[names(about)] <- about
  if (isTRUE(recipe$is_positive_guessed)) networks$is_positive_guessed <- TRUE
  add_training_summary(networks, study, recipe$positive, selection$rows)
}

# `panels[[1]]` is the panel; any others complete an ensemble. `inputs` are the markers of them all.
new_class_networks <- function(panels, counts, model, preparation, n_features, temperature, prior) {
  structure(
    list(
      format_version = fit_format_version,
      panel = panels[[1L]]$markers, markers = panels[[1L]]$markers,
      classes = names(counts), counts = counts,
      method = model$method, beta = panels[[1L]]$beta, bias = model$bias,
      temperature = temperature, prior = prior,
      inputs = step_inputs(preparation), n_features = n_features,
      covariates = step_covariates(preparation),
      preparation = preparation, panels = panels
    ),
    class = "class_networks"
  )
}

# The classifier of either kind of fit.
networks_of <- function(fit) {
  fit <- current_fit(fit)
  if (inherits(fit, "regulanet")) fit$networks else fit
}

#' The coefficients of each class's network
#'
#' @param object A fit from [regulanet()] or [fit_class_networks()]. Of an ensemble, the best
#'   panel is shown.
#' @param type String: `"effect"` for the matrices \eqn{A}, or `"bias"` for the vectors \eqn{B},
#'   in \eqn{v \approx A v + B}.
#' @inheritParams regulanet-arguments
#' @return A list by class. `A[i, j]` is the effect of marker `j` on marker `i`; the diagonal is
#'   zero. For a number or a time, a vector: what one standard deviation of each marker's transform
#'   adds to the prediction; and as the bias, the prediction for an average sample.
#' @seealso [fit_class_networks()] for the formulas, [compare_coefficients()] for tests.
#' @examples
#' coef(fit_class_networks(iris, "Species"))
#' @export
coef.regulanet <- function(object, type = c("effect", "bias"), ...) {
  check_dots_empty(...)
  networks <- networks_of(object)
  outcome_of(networks)$coefficients(networks, check_choice(type, c("effect", "bias")))
}

#' @rdname coef.regulanet
#' @export
coef.class_networks <- coef.regulanet
