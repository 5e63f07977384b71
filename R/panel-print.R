
describe_folds <- function(x) {
  if (!is.null(x$performance$cohorts)) {
    return("one cohort left out at a time")
  }
  sprintf("%d folds x %d repeat%s", x$folds, x$repeats, if (x$repeats == 1L) "" else "s")
}

describe_accuracy <- function(performance) {
  kind <- outcome_of(performance)
  numbers <- kind$format(c(performance[[kind$measure]], performance$interval))
  sprintf("%s (95%% interval %s to %s)", numbers[[1L]], numbers[[2L]], numbers[[3L]])
}

has_calls <- function(performance) {
  outcome_of(performance)$has_calls(performance)
}

# `form` has places for the main measure's title and its figures.
describe_result <- function(performance, form) {
  if (is.na(performance[[outcome_of(performance)$measure]])) {
    return(describe_one_class(performance))
  }
  sprintf(form, measure_title(performance), describe_accuracy(performance))
}

fact_lines <- function(networks) {
  facts <- outcome_of(networks)$facts(networks)
  paste0(names(facts), ": ", facts)
}

# What changes how predictions are made.
describe_use <- function(networks) {
  c(
    if (length(networks$panels) > 1L) {
      sprintf("Predictions average the best %d panels.", length(networks$panels))
    },
    describe_assays(networks),
    name_columns("Adjusted for:", names(step_levels(networks$preparation))),
    name_columns("Clinical columns in the model:", clinical_columns(networks$preparation)),
    if (!is.null(networks$prior)) {
      paste("Prior:", toString(paste(networks$classes, percent(networks$prior))))
    },
    describe_steps(networks$preparation[names(networks$preparation) == "align"]),
    describe_positive(networks), describe_threshold(networks)
  )
}

name_columns <- function(title, columns) {
  if (length(columns) > 0L) paste(title, toString(columns))
}

describe_assays <- function(networks) {
  needed <- required_features(networks)
  steps <- networks$preparation
  n_references <- sum(needed %in% step_references(steps))
  sprintf(
    "A test needs %s%s.", count_of(length(needed), "assay"),
    if (n_references == 0L) "" else sprintf(
      ": %s, and %s to normalise them (%s)", count_of(length(needed) - n_references, "marker"),
      count_of(n_references, "reference feature"), step_normalisation(steps)
    )
  )
}

describe_threshold <- function(networks) {
  threshold <- networks$threshold
  if (!is.null(threshold)) {
    sprintf(
      "Locked at %s %s: %s is called above a probability of %.3g (equal priors).",
      threshold$measure, percent(threshold$target), name_class(networks$positive),
      stats::plogis(threshold$log_odds)
    )
  }
}

#' @export
print.class_networks <- function(x, ...) {
  networks <- networks_of(x)
  markers <- with_gene_names(networks$panel, networks$genes_of)
  writeLines(c(
    outcome_of(networks)$heading(networks), fact_lines(networks),
    sprintf("Markers (%d): %s", length(markers), list_markers(markers)),
    describe_use(networks)
  ))
  invisible(x)
}

#' @export
print.regulanet <- function(x, ...) {
  fit <- current_fit(x)
  networks <- fit$networks
  writeLines(c(
    sprintf(
      "A panel of %d among %s markers (%s)", length(x$panel), format_count(ncol(x$study$values)),
      outcome_of(fit)$describe_model(networks)
    ),
    fact_lines(networks),
    "", marker_lines(fit), describe_use(networks), "", estimate_lines(fit)
  ))
  invisible(x)
}

marker_lines <- function(fit, most = 12L) {
  shown <- utils::head(fit$markers, most)
  named <- function(markers) with_gene_names(markers, fit$study$genes)
  why <- ifelse(is.na(shown$partner), shown$reason, paste("wiring, with", named(shown$partner)))
  columns <- c(
    list(c("Marker", named(shown$marker)), c("In for", why)),
    outcome_of(fit)$effect_columns(shown, fit$networks),
    if (any(shown$missing > 0)) list(c("Missing", sprintf("%3.0f%%", 100 * shown$missing))),
    if (!anyNA(shown$frequency)) list(c("Chosen in", describe_frequency(shown$frequency, fit)))
  )
  c(
    text_table(columns),
    if (nrow(fit$markers) > most) sprintf("  and %d more", nrow(fit$markers) - most)
  )
}

describe_frequency <- function(frequency, fit) {
  cohorts <- fit$performance$cohorts
  if (is.null(cohorts)) {
    return(sprintf("%3.0f%% of folds", 100 * frequency))
  }
  sprintf("%.0f of %d folds", frequency * nrow(cohorts), nrow(cohorts))
}

# `word` is applied to the sentences that advise on arguments.
estimate_lines <- function(fit, word = identity) {
  performance <- fit$performance
  if (is.null(performance)) {
    return(word(c("Accuracy on new patients was not estimated (`folds = 0`).", fit$study$cautions)))
  }
  kind <- outcome_of(fit)
  source <- sprintf(
    "nested cross-validation, %s; chance is %s.", describe_folds(fit),
    kind$format(kind$chance(performance))
  )
  patients <- if (!is.null(performance$cohorts)) {
    "from another cohort"
  } else if (is.null(fit[["training_networks"]])) {
    "measured like these"
  } else {
    "at the training site"
  }
  c(
    sprintf(
      "%s on new patients %s: %s", measure_title(fit), patients, describe_accuracy(performance)
    ),
    kind$describe(performance, source), describe_withheld(performance),
    describe_added_value(performance),
    if (!beats_chance(performance)) {
      "These data do not show that the panel beats chance."
    } else {
      describe_smallest(fit)
    },
    if (performance$candidates_given) {
      "This estimate is valid only if the candidates were chosen without these labels."
    },
    word(fit$study$cautions)
  )
}

describe_added_value <- function(performance) {
  gain <- performance$added_value
  if (!is.null(gain)) {
    sprintf(
      "The markers add %.3f to the %s of the clinical columns (95%% interval %.3f to %.3f).",
      gain[["estimate"]], outcome_of(performance)$gain_title, gain[["lower"]], gain[["upper"]]
    )
  }
}

# The panels of other sizes were measured with no cut-off locked, so their figure is then left out.
describe_smallest <- function(fit) {
  smallest <- fit[["smallest"]]
  if (is.null(smallest) || smallest$size >= length(fit$panel)) {
    return(NULL)
  }
  kind <- outcome_of(fit)
  is_better <- smallest[[2L]] > fit$performance[[kind$measure]] + kind$tolerable_loss
  sprintf(
    "%s has %s: %s.",
    if (!is.null(fit$networks$threshold)) {
      "Without the locked cut-off, the smallest panel that is about as good"
    } else {
      form <- if (is_better) {
        "A smaller panel that did better (%s)"
      } else {
        "The smallest panel that is about as good (%s)"
      }
      sprintf(form, kind$format(smallest[[2L]]))
    },
    count_of(smallest$size, "marker"),
    list_markers(with_gene_names(smallest$markers, fit$study$genes))
  )
}

describe_withheld <- function(performance) {
  sprintf(
    "%d of %d held-out calls were withheld, and count as %s.", performance$n_withheld,
    nrow(performance$predictions), outcome_of(performance)$withheld_as
  )[isTRUE(performance$n_withheld > 0L)]
}

withheld_lines <- function(performance) {
  if (!isTRUE(performance$n_withheld > 0L)) {
    return(character())
  }
  reasons <- sort(table(performance$withheld$reason), decreasing = TRUE)
  c(
    sprintf(
      "No call was made for %d of %d samples:", performance$n_withheld,
      nrow(performance$predictions)
    ),
    utils::head(sprintf("  %s (%d)", names(reasons), reasons), 5L),
    if (!has_calls(performance)) {
      kept <- outcome_of(performance)$order_measure
      estimate <- mean(performance$measures$estimate[performance$measures$measure == kept])
      c(
        sprintf("So there is no accuracy, but %s is %.2f.", measure_titles[[kept]], estimate),
        "align_panel() moves the fit to another site."
      )
    }
  )
}

#' @export
print.panel_performance <- function(x, ...) {
  x <- current_result(x)
  writeLines(if (x$nested) describe_withheld(x) else withheld_lines(x))
  if (has_calls(x)) {
    source <- if (x$nested) "nested cross-validation" else "an independent cohort"
    writeLines(c(
      describe_result(x, paste0("%s, from ", source, ": %s")),
      if (!x$nested) describe_added_value(x)
    ))
    outcome_of(x)$print(x)
  }
  invisible(x)
}

#' @export
summary.panel_performance <- function(object, ...) {
  tidy(object, ...)
}

#' @export
summary.class_networks <- function(object, ...) {
  check_dots_empty(...)
  structure(list(networks = object, coefficients = coef(object)), class = "summary.class_networks")
}

#' @export
print.summary.class_networks <- function(x, ...) {
  print(x$networks)
  if (!is.list(x$coefficients)) {
    writeLines(c("", "Each marker's weight, for one standard deviation of its transform"))
    print(signif(x$coefficients, 3L))
  }
  for (class in seq_along(Filter(is.matrix, x$coefficients))) {
    writeLines(c("", paste0(names(x$coefficients)[[class]], ": effect of each column on each row")))
    print(round(x$coefficients[[class]], 3L))
  }
  invisible(x)
}

#' @export
summary.regulanet <- function(object, ...) {
  check_dots_empty(...)
  fit <- current_fit(object)
  find_suspects <- if (!is.null(fit$performance)) outcome_of(fit)$suspects
  structure(class = "summary.regulanet", list(
    fit = fit, by_size = size_table(fit) %||% fit$performance$by_size,
    suspects = if (!is.null(find_suspects)) find_suspects(fit$performance)
  ))
}

#' @export
print.summary.regulanet <- function(x, ...) {
  print(x$fit)
  performance <- x$fit$performance
  if (!is.null(performance)) {
    writeLines("")
    print(performance)
    writeLines(suspect_lines(x$suspects))
    if (!is.null(performance$threshold)) {
      writeLines(c("", "What follows is without the locked cut-off."))
    }
    writeLines(c("", paste(
      "All candidates, with no search, reach", outcome_of(x$fit)$format(performance$all_candidates)
    )))
  }
  if (!is.null(x$by_size)) {
    search <- search_at_hand(x$fit)
    writeLines(c("", if (is.null(search)) {
      "The panel of each size, in nested cross-validation."
    } else {
      sprintf(
        "The best panel of each size, among %s. The search's figures are a ranking only.",
        format_count(search$n_panels)
      )
    }))
    print(Filter(function(column) !all(is.na(column)), x$by_size), digits = 3L, row.names = FALSE)
  }
  invisible(x)
}

# For each size, the search's best beside the nested estimate. NULL for a fit that has no search; a
# long one that has not been run gives NA.
size_table <- function(fit) {
  input <- .subset2(fit, "search")
  if (is.null(input)) {
    return(NULL)
  }
  panels <- search_at_hand(fit)$panels %||%
    data.frame(size = input$size, score = NA_real_, loocv_accuracy = NA_real_)
  best <- panels[!duplicated(panels$size), ]
  table <- data.frame(
    size = best$size, search_score = best$score, search_accuracy = best$loocv_accuracy
  )
  nested <- fit$performance$by_size
  if (is.null(nested)) {
    return(table)
  }
  # Where gaps leave fewer markers than a size asks for, the panels of that size have them all.
  nested <- frame_rows(nested, match(pmax(table$size, min(nested$size)), nested$size))
  cbind(
    table,
    nested_accuracy = nested$balanced_accuracy, lower = nested$lower, upper = nested$upper
  )
}

suspect_lines <- function(suspects, most = 10L) {
  if (NROW(suspects) == 0L) {
    return(character())
  }
  shown <- utils::head(suspects, most)
  c(
    "", "Called as another class in every repeat, with confidence. Check these samples for a swap:",
    text_table(list(
      c("Sample", shown$sample), c("Labelled", as.character(shown$class)),
      c("Called", as.character(shown$called)), c("Probability", percent(shown$probability))
    )),
    if (nrow(suspects) > most) sprintf("  and %d more, in `$suspects`", nrow(suspects) - most)
  )
}
