# The model written out, so that a reader can work out a patient's score without the package.

most_written_terms <- 250L

model_section <- function(networks) {
  steps <- networks$preparation
  is_small <- length(step_markers(steps)) <= most_written_terms
  score <- if (has_probabilities(networks) && is_small) outcome_of(networks)$write_out(networks)
  why_not <- if (length(ask_steps(steps, "private")) > 0L) {
    "The model is not written out, since its constants would give away a patient's values."
  } else if (length(steps$align$unmeasured) > 0L) {
    "The model is not written out, since this site does not measure all of its markers."
  } else if (is.null(score) || nrow(score$weights) > most_written_terms) {
    "The model is not printed here. The authors can supply it as a panel file."
  }
  if (!is.null(why_not)) {
    return(html_section("The model", html_text(why_not)))
  }
  write_out <- function(step, kind) if (!is.null(kind$write_out)) kind$write_out(step)
  parts <- c(
    if (!is.null(networks$training$units)) list(written_units(networks$training$units)),
    Map(write_out, steps, step_kinds()[names(steps)]),
    list(written_transform(networks), written_score(score, steps), score$ending)
  )
  html_section(
    "The model",
    html_text(
      "To work out a prediction, take a sample's values through these steps in turn. They need",
      "every marker, and make none of the checks for which the software withholds a call."
    ),
    htmltools::tags$ol(lapply(unname(Filter(length, parts)), function(part) {
      htmltools::tags$li(html_text(part$text), constants_table(part$table))
    }))
  )
}

constants_table <- function(columns) {
  exact <- function(column) if (is.numeric(column)) sprintf("%.6g", column + 0) else column
  html_table(lapply(columns, exact), most = Inf)
}

# A marker is scaled alike in every panel that holds it.
written_transform <- function(networks) {
  markers <- unlist(lapply(networks$panels, `[[`, "markers"))
  scaling <- do.call(cbind, lapply(networks$panels, function(panel) panel$fitted$scaling))
  scaling <- scaling[, !duplicated(markers), drop = FALSE]
  list(
    text = c(
      "Turn each marker x into 1 / (1 + exp(-(x - centre) / scale)), with the scale for its side",
      "of the centre.", if (any(scaling[-1L, ] == 0)) "With a scale of 0, the result is 0.5."
    ),
    table = list(
      Marker = unique(markers), Centre = scaling[1L, ],
      `Scale below` = scaling[2L, ] / networks$beta, `Scale above` = scaling[3L, ] / networks$beta
    )
  )
}

# `score$weights` has a row for the constant and then for each term, and a column for each score.
written_score <- function(score, steps) {
  weights <- score$weights
  step <- steps$clinical
  if (!is.null(step)) {
    clinical <- step$weights %*% score$contrast
    last <- nrow(clinical)
    weights[1L, ] <- weights[1L, ] + c(-step$centre, 1) %*% clinical
    weights <- rbind(
      weights, `rownames<-`(clinical[-last, , drop = FALSE], term_titles(step$levels))
    )
  }
  list(
    text = "Multiply each term by its weight, and add them up.",
    table = c(
      list(Term = rownames(weights)), stats::setNames(asplit(unname(weights), 2L), score$titles)
    )
  )
}

written_units <- function(units) {
  what <- if (units$are_lengths) "length" else "offset factor"
  list(
    text = sprintf("Multiply each count by its usual %s, over that in the sample.", what),
    table = list(Feature = names(units$usual), Usual = unname(2^units$usual))
  )
}
