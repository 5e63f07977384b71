# The report of a fit. A bare classifier has no samples, and so no study and no nested estimate.

panel_report <- function(fit, validation, sample_names, horizon = NULL) {
  networks <- networks_of(fit)
  validation <- check_validations(validation, "panel_performance", "validate_panel()")
  validation <- lapply(validation, current_result)
  for (result in validation) check_same_outcome(result, networks)
  if (!is.null(horizon)) {
    if (!is.null(fit[["performance"]])) fit$performance <- measure_node(fit$performance, horizon)
    validation <- lapply(validation, function(result) {
      if (has_calls(result)) measure_node(result, horizon) else result
    })
  }
  outcomes <- vapply(validation, describe_outcome, "")
  list(
    title = paste(
      "Marker panel:", networks[["outcome_name"]] %||% title_classes(networks$classes, "classes")
    ),
    summary = c(
      sprintf(
        "A panel of %s, of %s measured: %s.", count_of(length(networks$panel), "marker"),
        format_count(networks$n_features), list_markers(shown_names(fit, networks$panel))
      ),
      if (inherits(fit, "regulanet")) {
        estimate_lines(fit, without_code)
      } else {
        "This classifier holds no samples, and no estimate of its accuracy."
      },
      describe_use(networks),
      sprintf("%s. %s", names(validation), outcomes)
    ),
    sections = list(
      panel_data_section(fit, networks, sample_names),
      if (inherits(fit, "regulanet")) patients_table(fit$study),
      marker_section(unaligned(fit), networks),
      if (!is.null(fit[["performance"]])) {
        performance_section(fit, "Performance in nested cross-validation")
      },
      unname(Map(performance_section, validation, names(validation))), model_section(networks)
    ),
    methods = panel_methods(fit, networks, length(validation) > 0L),
    papers = paper_dois[["classifier"]]
  )
}

describe_outcome <- function(performance) {
  n_withheld <- performance$n_withheld %||% 0L
  sentences(
    if (has_calls(performance)) {
      describe_result(performance, "%s is %s.")
    },
    if (n_withheld > 0L) {
      judged <- count_of(nrow(performance$predictions), judged_noun(performance))
      sprintf("No call was made for %d of %s.", n_withheld, judged)
    },
    if (!performance$nested) describe_added_value(performance)
  )
}

check_same_outcome <- function(performance, networks) {
  tested <- performance[["outcome"]] %||% levels(performance$predictions$truth)
  fitted <- networks[["outcome"]] %||% networks$classes
  if (!identical(tested, fitted)) {
    abort(c(
      "{.arg validation} is of another classifier.",
      x = "It is for {quote_some(tested)}, and the fit is for {quote_some(fitted)}."
    ))
  }
}

panel_data_section <- function(fit, networks, sample_names) {
  study <- fit[["study"]]
  facts <- c(list(Samples = sum(networks$counts)), outcome_of(networks)$facts(networks), list(
    Subjects = if (!is.null(study$subject)) nlevels(study$subject),
    Cohorts = if (!is.null(study$cohort)) nlevels(study$cohort),
    Features = as.integer(networks$n_features),
    `Missing values` = if (!is.null(study)) {
      n_missing <- sum(is.na(study$values))
      sprintf("%s (%.2g%%)", format_count(n_missing), 100 * n_missing / length(study$values))
    },
    `Clinical columns` = if (length(study$clinical) > 0L) toString(names(study$clinical))
  ))
  html_data(facts, fit[["notes"]], sample_names, c(rownames(study$values), levels(study$subject)))
}

marker_section <- function(fit, networks) {
  markers <- networks$panel
  has_samples <- inherits(fit, "regulanet")
  references <- setdiff(networks$inputs, markers)
  kind <- outcome_of(networks)
  html_section(
    "The panel",
    html_table(marker_columns(fit, networks), "Markers", most = 100L),
    html_text(
      class = "note",
      if (!is.null(networks$training$mean)) kind$effect_note,
      if (has_samples) kind[["reason_note"]]
    ),
    if (length(references) > 0L) {
      needed <- list_markers(shown_names(fit, references), 100L)
      html_text(sprintf("New samples also need %s.", needed))
    },
    if (has_samples) html_figure(fit, "markers", "The markers' levels"),
    panel_figures(fit, networks)
  )
}

panel_figures <- function(fit, networks) {
  types <- names(plots_of(fit))
  n_networks <- outcome_of(networks)$n_networks(networks)
  inches <- if (n_networks > 1L) panel_inches(n_networks) else c(7, 5)
  list(
    if ("forest" %in% types) html_figure(fit, "forest", "Hazard ratios"),
    if (length(outcome_of(networks)$nodes(networks)) > 1L) {
      title <- if (n_networks > 1L) "Each class's network" else "The panel's network"
      html_figure(fit, "network", title, inches = inches)
    },
    if ("pair" %in% types && any(wiring_findings(fit)$pairs$in_panel)) {
      html_figure(fit, "pair", "A rewired pair", inches = inches)
    }
  )
}

marker_columns <- function(fit, networks) {
  chosen <- if (inherits(fit, "regulanet")) fit$markers
  kind <- outcome_of(networks)
  effects <- if (!is.null(networks$training$mean)) kind$marker_effects(networks)
  columns <- if (!is.null(effects)) kind$effect_columns(effects, networks)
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
  kind <- outcome_of(performance)
  n_drawn <- if (NROW(performance[["roc"]]) == 0L) {
    1L
  } else {
    length(plotted_classes(performance, NULL))
  }
  figures <- kind$figures(performance)
  figure <- function(type, title) {
    is_faceted <- n_drawn > 1L && type %in% c("calibration", "decision")
    html_figure(x, type, title, inches = if (is_faceted) panel_inches(n_drawn) else half_figure)
  }
  reasons <- table(performance$withheld$reason)
  html_section(
    title,
    html_text(
      describe_outcome(performance),
      if (!performance$nested) {
        sprintf("Samples: %s.", kind$describe_tested(performance$predictions))
      }
    ),
    html_table(list(`Why no call was made` = names(reasons), Samples = c(reasons))),
    measures_table(performance), cohort_table(performance),
    if (inherits(x, "regulanet")) subgroup_table(x),
    unname(Map(figure, names(figures), figures)),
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
  if (is.null(performance$measures) || is.na(performance[[outcome_of(performance)$measure]])) {
    return(NULL)
  }
  table <- measure_table(performance)
  classes <- unique(table$class)
  note <- if (!anyNA(classes)) html_text(describe_prevalence(performance), class = "note")
  if (length(classes) == 1L) {
    columns <- list(
      Measure = table$measure, Estimate = table$estimate, `95% interval` = table$interval
    )
    title <- if (!is.na(classes)) paste("Detecting", name_class(classes))
    return(list(html_table(columns, title), note))
  }
  cells <- split(sprintf("%s (%s)", table$estimate, table$interval), in_order(table$measure))
  tables <- lapply(split(cells, (seq_along(cells) - 1L) %/% 3L), function(columns) {
    html_table(c(list(Class = classes), columns), most = length(classes))
  })
  list(html_text("Each class against the rest, with 95% intervals."), unname(tables), note)
}

cohort_table <- function(performance) {
  cohorts <- performance$cohorts
  if (!is.null(cohorts)) {
    kind <- outcome_of(performance)
    cohorts <- frame_rows(cohorts, cohorts$n >= fewest_reported_patients)
    columns <- list(Cohort = cohorts$cohort, Samples = as.integer(cohorts$n))
    columns[[measure_title(performance)]] <- kind$format(cohorts[[kind$measure]])
    columns$AUC <- if (!is.null(cohorts$auc)) two_decimals(cohorts$auc)
    html_table(columns, "Each cohort, left out in turn", most = 100L)
  }
}

panel_methods <- function(fit, networks, validated) {
  performance <- fit[["performance"]]
  c(
    sprintf(
      "The model was trained on %s, with %s.", count_of(sum(networks$counts), "sample"),
      count_of(networks$n_features, "feature")
    ),
    describe_steps(networks_of(unaligned(fit))$preparation),
    outcome_of(networks)$methods(fit, networks),
    if (!is.null(performance)) {
      c(
        sprintf("Performance was estimated by nested cross-validation (%s),", describe_folds(fit)),
        "in which every step was learnt again from each fold's training samples.",
        if (!is.null(fold_blocks(fit$study))) "A subject's samples stayed in one fold.",
        sprintf("Folds overlap, so the 95%% intervals are widened %g times.", fold_overlap_widening)
      )
    },
    if (!is.null(fit[["training_networks"]])) {
      "The model was then aligned to another site. Its training results are from before that."
    },
    if (!is.null(performance) || validated) outcome_of(networks)$measure_note,
    describe_threshold(networks),
    if (validated) "For validation, the model was applied to further samples."
  )
}
