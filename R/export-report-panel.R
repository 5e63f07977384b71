# The report of a fit. A bare classifier has no samples, and so no study and no nested estimate.

panel_report <- function(fit, validation, sample_names) {
  networks <- networks_of(fit)
  validation <- check_validations(validation, "panel_performance", "validate_panel()")
  validation <- lapply(validation, current_result)
  for (result in validation) check_same_classes(result, networks$classes)
  outcomes <- vapply(validation, describe_outcome, "")
  list(
    title = paste("Marker panel:", title_classes(networks$classes, "classes")),
    summary = c(
      sprintf(
        "A panel of %s, of %s measured: %s.", count_of(length(networks$panel), "marker"),
        format_count(networks$n_features), list_markers(shown_names(fit, networks$panel))
      ),
      if (inherits(fit, "regulanet")) {
        estimate_lines(fit)
      } else {
        "This classifier holds no samples, and no estimate of its accuracy."
      },
      describe_use(networks),
      sprintf("%s. %s", names(validation), outcomes)
    ),
    sections = list(
      panel_data_section(fit, networks, sample_names), marker_section(unaligned(fit), networks),
      if (!is.null(fit[["performance"]])) {
        performance_section(fit, "Performance in nested cross-validation")
      },
      unname(Map(performance_section, validation, names(validation)))
    ),
    methods = panel_methods(fit, networks, length(validation) > 0L),
    papers = paper_dois[["classifier"]]
  )
}

describe_outcome <- function(performance) {
  n_withheld <- performance$n_withheld %||% 0L
  sentences(
    if (has_calls(performance)) sprintf("Balanced accuracy is %s.", describe_accuracy(performance)),
    if (n_withheld > 0L) {
      judged <- count_of(nrow(performance$predictions), judged_noun(performance))
      sprintf("No call was made for %d of %s.", n_withheld, judged)
    }
  )
}

check_same_classes <- function(performance, classes) {
  tested <- levels(performance$predictions$truth)
  if (!identical(tested, classes)) {
    abort(c(
      "{.arg validation} is of another classifier.",
      x = "Its classes are {quote_some(tested)}, and the fit's are {quote_some(classes)}."
    ))
  }
}

panel_data_section <- function(fit, networks, sample_names) {
  study <- fit[["study"]]
  facts <- list(
    Samples = sum(networks$counts), Classes = describe_classes(networks),
    Subjects = if (!is.null(study$subject)) nlevels(study$subject),
    Cohorts = if (!is.null(study$cohort)) nlevels(study$cohort),
    Features = as.integer(networks$n_features),
    `Missing values` = if (!is.null(study)) {
      n_missing <- sum(is.na(study$values))
      sprintf("%s (%.2g%%)", format_count(n_missing), 100 * n_missing / length(study$values))
    },
    `Clinical columns` = if (length(study$clinical) > 0L) toString(names(study$clinical))
  )
  html_data(facts, fit[["notes"]], sample_names, c(rownames(study$values), levels(study$subject)))
}

marker_section <- function(fit, networks) {
  markers <- networks$panel
  has_samples <- inherits(fit, "regulanet")
  references <- setdiff(networks$inputs, markers)
  n_classes <- length(networks$classes)
  html_section(
    "The panel",
    html_table(marker_columns(fit, networks), "Markers", most = 100L),
    html_text(
      class = "note",
      if (!is.null(networks$training$mean)) "A class's mean is set against the other classes'.",
      if (has_samples) "A marker is chosen for its level or spread, or its wiring with another."
    ),
    if (length(references) > 0L) {
      needed <- list_markers(shown_names(fit, references), 100L)
      html_text(sprintf("New samples also need %s.", needed))
    },
    if (has_samples) html_figure(fit, "markers", "The markers' levels"),
    if (length(markers) > 1L) {
      html_figure(fit, "network", "Each class's network", inches = panel_inches(n_classes))
    },
    if (has_samples && any(wiring_findings(fit)$pairs$in_panel)) {
      html_figure(fit, "pair", "A rewired pair", inches = panel_inches(n_classes))
    }
  )
}

marker_columns <- function(fit, networks) {
  chosen <- if (inherits(fit, "regulanet")) fit$markers
  effects <- if (!is.null(networks$training$mean)) marker_effects(networks)
  columns <- if (!is.null(effects)) effect_columns(effects, networks)
  partner <- paste("wiring, with", shown_names(fit, as.character(chosen$partner)))
  c(
    list(
      Marker = shown_names(fit, networks$panel),
      `Chosen for` = ifelse(is.na(chosen$partner), chosen$reason, partner)
    ),
    stats::setNames(lapply(columns, `[`, -1L), vapply(columns, `[[`, "", 1L)),
    list(
      Missing = percent(effects$missing),
      `Folds that chose it` = if (is.numeric(chosen$frequency) && !anyNA(chosen$frequency)) {
        percent_labels(chosen$frequency)
      }
    )
  )
}

# `x` is a fit, or the performance on an independent cohort.
performance_section <- function(x, title) {
  performance <- estimate_to_draw(x)
  n_drawn <- length(plotted_classes(performance, NULL))
  inches <- if (n_drawn > 1L) panel_inches(n_drawn) else half_figure
  reasons <- table(performance$withheld$reason)
  html_section(
    title,
    html_text(
      describe_outcome(performance),
      if (!performance$nested) {
        n <- table(performance$predictions$truth)
        sprintf("The samples are %s.", toString(sprintf("%s (%d)", names(n), n)))
      }
    ),
    html_table(list(`Why no call was made` = names(reasons), Samples = c(reasons))),
    measures_table(performance), cohort_table(performance$cohorts),
    html_figure(x, "roc", "ROC curve", inches = half_figure),
    if (has_calls(performance)) html_figure(x, "confusion", "Calls", inches = half_figure),
    if (!is.na(performance$brier)) {
      list(
        html_figure(x, "calibration", "Calibration", inches = inches),
        html_figure(x, "decision", "Decision curve", inches = inches)
      )
    },
    if (!is.null(performance$by_size)) {
      list(
        html_figure(x, "size", "Accuracy by the size of the panel", inches = half_figure),
        html_figure(x, "frequency", "Markers chosen by the folds", top = 15, inches = half_figure)
      )
    }
  )
}

# One class has a row a measure, and several a row a class.
measures_table <- function(performance) {
  if (is.null(performance$measures) || !has_calls(performance)) {
    return(NULL)
  }
  table <- measure_table(performance)
  classes <- unique(table$class)
  note <- html_text(describe_prevalence(performance), class = "note")
  if (length(classes) == 1L) {
    columns <- list(
      Measure = table$measure, Estimate = table$estimate, `95% interval` = table$interval
    )
    return(list(html_table(columns, paste("Detecting", classes)), note))
  }
  cells <- split(sprintf("%s (%s)", table$estimate, table$interval), in_order(table$measure))
  tables <- lapply(split(cells, (seq_along(cells) - 1L) %/% 3L), function(columns) {
    html_table(c(list(Class = classes), columns), most = length(classes))
  })
  list(html_text("Each class against the rest, with 95% intervals."), unname(tables), note)
}

cohort_table <- function(cohorts) {
  if (!is.null(cohorts)) {
    html_table(caption = "Each cohort, left out in turn", most = 100L, list(
      Cohort = cohorts$cohort, Samples = as.integer(cohorts$n),
      `Balanced accuracy` = percent(cohorts$balanced_accuracy), AUC = two_decimals(cohorts$auc)
    ))
  }
}

panel_methods <- function(fit, networks, validated) {
  performance <- fit[["performance"]]
  c(
    sprintf(
      "The classifier was trained on %s in %d classes, with %s.",
      count_of(sum(networks$counts), "sample"), length(networks$classes),
      count_of(networks$n_features, "feature")
    ),
    describe_steps(networks_of(unaligned(fit))$preparation),
    if (inherits(fit, "regulanet")) describe_selection(fit),
    classifier_of(networks)$summary,
    "The use of one regulatory network for each class follows Wang et al. (2010).",
    if (!is.null(performance)) {
      c(
        sprintf("Performance was estimated by nested cross-validation (%s),", describe_folds(fit)),
        "in which every step was learnt again from each fold's training samples.",
        if (!is.null(fold_blocks(fit$study))) "A subject's samples stayed in one fold.",
        sprintf("Folds overlap, so the 95%% intervals are widened %g times.", fold_overlap_widening)
      )
    },
    if (!is.null(fit[["training_networks"]])) {
      "The classifier was then aligned to another site. Its training results are from before that."
    },
    if (!is.null(performance) || validated) {
      "Balanced accuracy is the mean of the classes' sensitivities."
    },
    describe_threshold(networks),
    if (validated) "For validation, the classifier was applied to further labelled samples."
  )
}
