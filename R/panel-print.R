percent <- function(share) {
  ifelse(is.na(share), "NA", sprintf("%.1f%%", 100 * share))
}

describe_folds <- function(x) {
  if (!is.null(x$performance$cohorts)) {
    return("one cohort left out at a time")
  }
  sprintf("%d folds x %d repeat%s", x$folds, x$repeats, if (x$repeats == 1L) "" else "s")
}

describe_classes <- function(networks) {
  toString(sprintf("%s (%d)", networks$classes, networks$counts))
}

describe_accuracy <- function(performance) {
  sprintf(
    "%s (95%% interval %s to %s)", percent(performance$balanced_accuracy),
    percent(performance$interval[[1L]]), percent(performance$interval[[2L]])
  )
}

list_markers <- function(markers, most = 12L) {
  shown <- toString(utils::head(markers, most))
  if (length(markers) > most) sprintf("%s and %d more", shown, length(markers) - most) else shown
}

# What changes how predictions are made.
describe_use <- function(networks) {
  c(
    if (length(networks$panels) > 1L) {
      sprintf(
        "Predictions average the best %d panels, which need %d markers in all.",
        length(networks$panels), length(step_markers(networks$preparation))
      )
    },
    describe_normalisation(networks$preparation),
    name_columns("Adjusted for:", names(step_levels(networks$preparation))),
    name_columns("Clinical columns in the model:", clinical_columns(networks$preparation)),
    if (!is.null(networks$prior)) {
      paste("Prior:", toString(paste(networks$classes, percent(networks$prior))))
    },
    describe_steps(networks$preparation[names(networks$preparation) == "align"]),
    describe_threshold(networks)
  )
}

name_columns <- function(title, columns) {
  if (length(columns) > 0L) paste(title, toString(columns))
}

describe_normalisation <- function(steps) {
  n_references <- length(step_references(steps))
  if (n_references > 0L) {
    sprintf(
      "New samples are normalised (%s) by %s: see required_features().", step_normalisation(steps),
      count_of(n_references, "reference feature")
    )
  }
}

describe_threshold <- function(networks) {
  threshold <- networks$threshold
  if (!is.null(threshold)) {
    sprintf(
      "Locked at %s %s: %s is called above a probability of %.3g (equal priors).",
      threshold$measure, percent(threshold$target), networks$positive,
      stats::plogis(threshold$log_odds)
    )
  }
}

# Left-aligned columns of text, each with its title first.
text_table <- function(columns) {
  trimws(paste0("  ", do.call(paste, c(lapply(unname(columns), format), sep = "  "))), "right")
}

#' @export
print.class_networks <- function(x, ...) {
  networks <- networks_of(x)
  markers <- with_gene_names(networks$panel, networks$genes_of)
  writeLines(c(
    paste("One network a class:", method_description(networks)),
    paste("Classes:", describe_classes(x)),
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
      method_description(networks)
    ),
    paste("Classes:", describe_classes(networks)),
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
    effect_columns(shown, fit$networks),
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

# Logs, and values of no known scale, are shown by their difference.
effect_columns <- function(markers, networks) {
  direction <- ifelse(is.na(markers$direction), "absent from a class", markers$direction)
  list(
    if (is.null(networks$positive)) {
      c("Level", ifelse(is.na(markers$direction), direction, paste(direction, "in", markers$class)))
    } else {
      c(paste("In", networks$positive), direction)
    },
    if (networks$training$scale != "linear") {
      c("Difference", sprintf("%+.2f", markers$difference))
    } else {
      c("Fold change", sprintf("%.3g", markers$fold_change))
    }
  )
}

estimate_lines <- function(fit) {
  performance <- fit$performance
  if (is.null(performance)) {
    return(c("Accuracy on new patients was not estimated (folds = 0).", fit$study$cautions))
  }
  chance <- 1 / length(fit$networks$classes)
  patients <- if (!is.null(performance$cohorts)) {
    "from another cohort"
  } else if (is.null(fit[["training_networks"]])) {
    "measured like these"
  } else {
    "at the training site"
  }
  c(
    sprintf("Balanced accuracy on new patients %s: %s", patients, describe_accuracy(performance)),
    sprintf(
      "AUC %.2f; nested cross-validation, %s; chance is %s.", performance$auc, describe_folds(fit),
      percent(chance)
    ),
    describe_rates(performance), describe_withheld(performance),
    describe_added_value(performance),
    if (performance$interval[[1L]] <= chance) {
      "These data do not show that the panel beats chance."
    } else {
      describe_smallest(fit)
    },
    if (performance$candidates_given) {
      "This estimate is valid only if the candidates were chosen without these labels."
    },
    fit$study$cautions
  )
}

describe_rates <- function(performance) {
  if (!is.null(performance$positive)) {
    rates <- measure_table(performance, performance$positive)
    rates <- rates[rates$measure %in% measure_titles[c("sensitivity", "specificity")], ]
    sprintf(
      "For %s: %s.", performance$positive,
      toString(sprintf("%s %s (%s)", tolower(rates$measure), rates$estimate, rates$interval))
    )
  }
}

describe_added_value <- function(performance) {
  gain <- performance$added_value
  if (!is.null(gain)) {
    sprintf(
      "The markers add %.3f to the AUC of the clinical columns (95%% interval %.3f to %.3f).",
      gain[["estimate"]], gain[["lower"]], gain[["upper"]]
    )
  }
}

describe_smallest <- function(fit) {
  smallest <- fit[["smallest"]]
  if (!is.null(smallest) && smallest$size < length(fit$panel)) {
    sprintf(
      "The smallest panel that is about as good (%s) has %s: %s.",
      percent(smallest$balanced_accuracy), count_of(smallest$size, "marker"),
      list_markers(with_gene_names(smallest$markers, fit$study$genes))
    )
  }
}

measure_titles <- c(
  auc = "AUC", sensitivity = "Sensitivity", specificity = "Specificity",
  ppv = "Positive predictive value", npv = "Negative predictive value",
  calibration_slope = "Calibration slope", calibration_intercept = "Calibration intercept",
  brier = "Brier score"
)

# The measures of some `classes` as text: `measure`, `class`, `estimate` and `interval`.
measure_table <- function(performance, classes = performance$measures$class) {
  measures <- performance$measures[performance$measures$class %in% classes, ]
  is_share <- measures$measure %in% c("sensitivity", "specificity", "ppv", "npv")
  digits <- ifelse(startsWith(measures$measure, "calibration"), 2L, 3L)
  text <- function(number) ifelse(is_share, percent(number), sprintf("%.*f", digits, number))
  list2DF(list(
    measure = unname(measure_titles[measures$measure]), class = measures$class,
    estimate = text(measures$estimate),
    interval = ifelse(
      is.na(measures$lower), "", paste(text(measures$lower), "to", text(measures$upper))
    )
  ))
}

measure_lines <- function(performance) {
  rows <- measure_table(performance, performance$positive)
  text_table(list(
    c(paste("To detect", performance$positive), rows$measure), c("Estimate", rows$estimate),
    c("95% interval", rows$interval)
  ))
}

describe_prevalence <- function(performance) {
  shares <- performance$prevalence
  shares <- shares[performance$positive %||% names(shares)]
  shares <- list_markers(paste(names(shares), percent(shares)))
  if (is.null(performance$prior)) {
    c(
      sprintf("Predictive values and calibration are at these samples' shares (%s).", shares),
      "The probabilities take the classes to be equally common: `prior` sets the prevalence."
    )[seq_len(1L + !is.na(performance$brier))]
  } else {
    sprintf("Predictive values and calibration are at the prior (%s).", shares)
  }
}

describe_withheld <- function(performance) {
  sprintf(
    "%d of %d held-out calls were withheld, and count as wrong.", performance$n_withheld,
    nrow(performance$predictions)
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
    if (is.na(performance$balanced_accuracy)) {
      sprintf(
        "So there is no accuracy. The AUC is %.2f; align_panel() moves the fit to another site.",
        performance$auc
      )
    }
  )
}

#' @export
print.panel_performance <- function(x, ...) {
  writeLines(if (x$nested) describe_withheld(x) else withheld_lines(x))
  if (is.na(x$balanced_accuracy)) {
    return(invisible(x))
  }
  source <- if (x$nested) "nested cross-validation" else "an independent cohort"
  writeLines(sprintf("Balanced accuracy, from %s: %s", source, describe_accuracy(x)))
  if (is.null(x$positive) || length(x$sensitivity) > 2L) {
    writeLines(c(sprintf("Mean AUC %.2f; `$measures` has intervals for each class.", x$auc), ""))
    by_class <- tidy(x)
    rates <- c("sensitivity", "specificity")
    by_class[rates] <- lapply(x[rates], percent)
    print(by_class, row.names = FALSE)
  }
  if (!is.null(x$positive)) writeLines(c("", measure_lines(x), "", describe_prevalence(x)))
  writeLines("")
  print(round(x$confusion, 1L))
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
  for (class in seq_along(x$coefficients)) {
    writeLines(c("", paste0(names(x$coefficients)[[class]], ": effect of each column on each row")))
    print(round(x$coefficients[[class]], 3L))
  }
  invisible(x)
}

#' @export
summary.regulanet <- function(object, ...) {
  check_dots_empty(...)
  fit <- current_fit(object)
  structure(list(fit = fit, by_size = size_table(fit)), class = "summary.regulanet")
}

#' @export
print.summary.regulanet <- function(x, ...) {
  print(x$fit)
  performance <- x$fit$performance
  if (!is.null(performance)) {
    writeLines("")
    print(performance)
    writeLines(c("", paste(
      "All candidates, with no search, reach", percent(performance$all_candidates)
    )))
  }
  if (!is.null(x$by_size)) {
    writeLines(c("", sprintf(
      "The best panel of each size, among %s. The search's figures are a ranking only.",
      format_count(x$fit$search$n_panels)
    )))
    print(x$by_size, digits = 3L, row.names = FALSE)
  }
  invisible(x)
}

# For each size, the search's best beside the nested estimate. NULL without a search.
size_table <- function(fit) {
  if (is.null(fit$search)) {
    return(NULL)
  }
  panels <- as.data.frame(fit$search)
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
