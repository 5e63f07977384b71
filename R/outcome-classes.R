# Classes: one network for each, and the lowest energy wins. The other outcome-classes-*.R files
# hold the parts.

classes_outcome <- function() {
  list(
    claims = function(given, subject, fewest) TRUE, check_arguments = invisible,
    clinical = function(design, study, rows) {
      ridge_multinomial(design, study$y[rows], class_weights(study$y[rows], study$subject[rows]))
    },
    gather = gather_candidates, choose = choose_class_panels, fit = fit_listed,
    raw_scores = known_energies, calibrate = calibrate_classes, calibrated = calibrated_scores,
    needs_calibration = function(study, rows) {
      sizes <- subjects_per_class(study$y[rows], study$subject[rows])
      any(sizes != sizes[[1L]]) || !is.null(study$clinical)
    },
    finish = with_offsets, search = search_or_defer, score_panels = score_class_panels,
    screen = screen_for_classes, add_effects = add_class_effects,
    effect_title = function(table, study, scale) {
      class <- unique(table$positive)
      side <- if (nlevels(study$y) == 2L) setdiff(levels(study$y), class) else "the rest"
      unit <- if (scale %in% names(log_bases)) sprintf(" (%s)", scale)
      paste0("Mean in ", if (length(class) == 1L) class else "the class", " less ", side, unit)
    },
    write_out = write_out_classes, suspects = often_miscalled,
    conclude = conclude_classes, call = class_calls,
    types = c("class", "prob", "energy"), predict = predict_classes,
    columns = predicted_class_columns, explain = explain_classes, explanation = explanation_of_odds,
    explained = c("class", "against", "log_odds"),
    coefficients = class_coefficients, edges = class_network_edges, graph = class_graph,
    nodes = function(networks) networks$panel,
    n_networks = function(networks) length(networks$classes),
    marker_effects = class_marker_effects,
    measure = "balanced_accuracy", forced = "equal_prior_accuracy", order_measure = "auc",
    estimate = function(study, tested, called, nested) {
      accuracy_estimate(study, tested$row, called, nested)
    },
    performance = class_performance, brief = brief_accuracy, without_calls = without_calls,
    has_calls = function(performance) sum(performance$confusion) > 0,
    can_measure = function(cohort, rows) {
      length(unique(cohort$y[rows])) >= min(max(length(unique(cohort$y)), 1L), 2L)
    },
    needs = "a sample", truth = function(cohort) list(truth = cohort$y),
    chance = function(x) 1 / length(x[["classes"]] %||% x$sensitivity), tolerable_loss = 0.02,
    measure_name = "balanced accuracy", format = percent, gain_title = "AUC", withheld_as = "wrong",
    measure_note = "Balanced accuracy is the mean of the classes' sensitivities.",
    facts = function(networks) list(Classes = describe_classes(networks)),
    heading = function(networks) paste("One network a class:", method_description(networks)),
    describe_model = method_description, effect_columns = class_effect_columns,
    effect_note = "A class's mean is set against the other classes'.",
    reason_note = "A marker is chosen for its level or spread, or its wiring with another.",
    describe = function(performance, source) {
      c(sprintf("AUC %.2f; %s", performance$auc, source), describe_rates(performance))
    },
    print = print_class_performance, tidy = rates_by_class, glance = glance_classes,
    methods = class_methods,
    plots = c(
      network = "class_networks", markers = "marker_levels", pair = "pair", energy = "energy",
      coefficients = "coefficients", roc = "roc", calibration = "calibration",
      decision = "decision",
      confusion = "confusion", size = "size", frequency = "frequency"
    ),
    figures = function(performance) {
      c(
        roc = if (!is.na(performance$auc)) "ROC curve",
        confusion = if (sum(performance$confusion) > 0) "Calls",
        if (!is.na(performance$brier)) c(calibration = "Calibration", decision = "Decision curve")
      )
    },
    describe_tested = function(predictions) {
      n <- table(predictions$truth)
      toString(sprintf("%s (%d)", names(n), n))
    }
  )
}
