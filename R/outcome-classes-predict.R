# What the classes' networks say of samples.

# The energies of the filled `values`, with the `unknown` ones integrated out.
known_energies <- function(panels, values, unknown, model) {
  energies <- panel_energies(panels, values, model)
  if (!any(unknown)) {
    return(energies)
  }
  terms <- 0 * energies
  for (panel in panels) {
    gaussian <- gaussian_networks(panel, model)
    rows <- which(rowSums(unknown[, panel$markers, drop = FALSE]) > 0L)
    absent <- unknown[rows, panel$markers, drop = FALSE]
    v <- gaussian$activate(values[rows, , drop = FALSE])
    for (class in seq_len(ncol(terms))) {
      precision <- gaussian$precision[[class]]
      pull <- centre_columns(v, gaussian$mean[, class]) %*% precision
      out <- solve_gap_systems(precision, absent, pull)
      terms[rows, class] <- terms[rows, class] + out$half_log_det - rowSums(pull * out$solved) / 2
    }
  }
  energies + terms / length(panels)
}

# The networks of just the `kept` markers, without their constants.
marginal_gaussian <- function(gaussian, kept) {
  list(
    mean = gaussian$mean[kept, , drop = FALSE],
    precision = lapply(gaussian$precision, function(precision) {
      if (all(kept)) precision else solve(solve(precision)[kept, kept, drop = FALSE])
    })
  )
}

# Each class's log odds up to a constant; the published methods have only their energies.
class_scores <- function(energies, temperature, prior) {
  scores <- -energies / (temperature %||% 1)
  if (is.null(prior)) scores else scores + rep(log(unname(prior)), each = nrow(scores))
}

# The log odds that the samples alone give, so that a cut-off keeps its rates under any prior.
evidence_for_positive <- function(networks, scores, prior) {
  if (!is.null(prior)) scores <- scores - rep(log(unname(prior)), each = nrow(scores))
  class_log_odds(scores, match(networks$positive, networks$classes))
}

# The number of each sample's class. `scores` hold `prior`.
call_classes <- function(networks, scores, prior, cut = networks$threshold$log_odds) {
  if (is.null(cut)) {
    return(highest_columns(scores))
  }
  positive <- match(networks$positive, networks$classes)
  is_positive <- evidence_for_positive(networks, scores, prior) > cut
  scores[, positive] <- ifelse(is_positive, Inf, -Inf)
  highest_columns(scores)
}

check_has_probabilities <- function(networks, wanted) {
  if (!has_probabilities(networks)) {
    abort(c(
      "The published {.val {networks$method}} method has no {wanted}.",
      i = "Use {.code predict(type = \"energy\")} (lowest wins), or fit with
           {.code method = \"shrunk\"}."
    ))
  }
}

# For each row of `scores`, the `positive` class, or else the one that scores highest.
class_of_interest <- function(networks, scores) {
  positive <- match(networks$positive, networks$classes)
  if (length(positive) == 0L) highest_columns(scores) else rep(positive, nrow(scores))
}

# A row a sample: the class whose log odds are explained, and its strongest rival.
explained_classes <- function(networks, scores) {
  class <- class_of_interest(networks, scores)
  rival <- highest_columns(replace(scores, which(col(scores) == class), -Inf))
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

conclude_classes <- function(networks, read, clinical) {
  # The temperature is the markers' own, so it is undone for the clinical columns.
  if (!is.null(clinical)) read$energies <- read$energies - networks$temperature * clinical
  colnames(read$energies) <- networks$classes
  c(read, list(scores = class_scores(read$energies, networks$temperature, NULL)))
}

with_prior <- function(networks, scores) {
  class_scores(-scores, NULL, networks$prior)
}

class_calls <- function(networks, scores, withheld = FALSE) {
  replace(call_classes(networks, with_prior(networks, scores), networks$prior), withheld, NA)
}

predict_classes <- function(networks, judged, type, times = NULL) {
  if (type == "prob") check_has_probabilities(networks, "class probabilities")
  switch(type,
    class = as_class(class_calls(networks, judged$scores), networks$classes),
    prob = class_probabilities(with_prior(networks, judged$scores)),
    energy = judged$energies
  )
}

predicted_class_columns <- function(networks, judged) {
  type <- if (has_probabilities(networks)) "prob" else "energy"
  by_class <- predict_classes(networks, judged, type)
  c(
    list(.pred_class = predict_classes(networks, judged, "class")),
    class_columns(by_class, if (type == "prob") ".pred_" else ".energy_", networks$classes)
  )
}

explain_classes <- function(networks, judged, terms) {
  scores <- with_prior(networks, judged$scores)
  contrast <- explained_classes(networks, scores)
  rows <- seq_len(nrow(scores))
  between <- function(scores) {
    scores[cbind(rows, contrast[, 1L])] - scores[cbind(rows, contrast[, 2L])]
  }
  by_marker <- marker_contributions(networks, replace(judged$values, judged$unknown, NA), contrast)
  list(
    contributions = do.call(cbind, c(list(by_marker), lapply(terms, between))),
    about = list(
      class = networks$classes[contrast[, 1L]], against = networks$classes[contrast[, 2L]]
    ),
    total = list(log_odds = between(scores))
  )
}

explanation_of_odds <- function(rows, title) {
  classes <- as.character(c(rows$class[1L], rows$against[1L]))
  odds <- exp(abs(rows$log_odds[[1L]]))
  list(
    origin = 0, sides = paste("Towards", classes), guide = "The dashed line is even odds.",
    axis = paste("Log odds of", classes[[1L]], "against", classes[[2L]]),
    verdict = sprintf(
      "odds of %s to 1 for %s", if (odds > 1e4) "over 10,000" else plain_numbers(signif(odds, 2L)),
      classes[[1L + (rows$log_odds[[1L]] < 0)]]
    )
  )
}
