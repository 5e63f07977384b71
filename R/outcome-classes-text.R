# How a fit for classes is put into words and tables.

describe_classes <- function(networks) {
  toString(sprintf("%s (%d)", networks$classes, networks$counts))
}

# Logs, and values of no known scale, are shown by their difference.
class_effect_columns <- function(markers, networks) {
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

class_marker_effects <- function(networks, log_base = NULL) {
  training <- networks$training
  means <- training$mean[, networks$panel, drop = FALSE]
  others <- (rep(colSums(means), each = nrow(means)) - means) / (nrow(means) - 1L)
  class <- class_of_interest(networks, t(replace(abs(means - others), is.na(others), 0)))
  cell <- cbind(class, seq_along(class))
  difference <- means[cell] - others[cell]
  ratio <- ifelse(means[cell] >= 0 & others[cell] >= 0, means[cell] / others[cell], NA_real_)
  log_base <- log_base %||% unname(log_bases[training$scale])
  list2DF(list(
    class = networks$classes[class], direction = direction_of(difference),
    difference = difference,
    fold_change = if (training$scale == "linear") ratio else exp(log(log_base) * difference),
    missing = missing_shares(networks)
  ))
}

# Sentences for a methods paragraph: how this fit's panel was chosen and calibrated.
describe_selection <- function(fit) {
  c(
    describe_given(fit$recipe) %||% describe_screen(fit$recipe), describe_choice(fit),
    if (!is.null(fit$study[["cohort"]]) && has_selector(fit$recipe$model)) cohort_selection_note,
    if (has_probabilities(fit$recipe$model)) {
      "Probabilities were calibrated in inner folds that repeated the selection."
    }
  )
}

describe_screen <- function(recipe) {
  paste0(
    "Markers were screened by rank tests",
    if (recipe$rewiring > 0L) {
      sprintf(
        ", and pairs of the %s most variable for a correlation that differs between the classes",
        format_count(recipe$rewiring)
      )
    },
    if (has_selector(recipe$model)) {
      sprintf(". Up to %d candidates were then picked by forward selection", recipe$candidates)
    },
    "."
  )
}

describe_choice <- function(fit) {
  recipe <- fit$recipe
  if (!is.numeric(recipe$size)) {
    return("All candidates were used.")
  }
  sizes <- paste(unique(range(recipe$size)), collapse = " to ")
  searched <- chooses_by_search(recipe)
  c(
    if (searched) {
      sprintf("Every panel of %s candidates was scored by leave-one-out cross-validation.", sizes)
    },
    if (!has_selector(recipe$model)) {
      "The panel with the best score was chosen."
    } else {
      sprintf(
        "The panel with the least estimated overlap of the classes was chosen among %s.",
        if (searched) "the best of these" else paste("those of", sizes, "leading candidates")
      )
    }
  )
}

print_class_performance <- function(x) {
  if (is.null(x$positive) || length(x$sensitivity) > 2L) {
    writeLines(c(sprintf("Mean AUC %.2f; `$measures` has intervals for each class.", x$auc), ""))
    by_class <- rates_by_class(x)
    rates <- c("sensitivity", "specificity")
    by_class[rates] <- lapply(x[rates], percent)
    print(by_class, row.names = FALSE)
  }
  if (!is.null(x$positive)) writeLines(c("", measure_lines(x), "", describe_prevalence(x)))
  writeLines("")
  print(round(x$confusion, 1L))
}

rates_by_class <- function(x) {
  data.frame(
    class = names(x$sensitivity), n = as.double(x$n_samples),
    sensitivity = unname(x$sensitivity), specificity = unname(x$specificity)
  )
}

glance_classes <- function(networks, performance) {
  data.frame(
    method = networks$method, n_samples = sum(networks$counts),
    n_classes = length(networks$classes), n_markers = length(networks$panel),
    beta = networks$beta, temperature = networks$temperature %||% NA_real_,
    balanced_accuracy = performance$balanced_accuracy %||% NA_real_,
    lower = performance$interval[["lower"]] %||% NA_real_,
    upper = performance$interval[["upper"]] %||% NA_real_,
    auc = performance$auc %||% NA_real_, brier = performance$brier %||% NA_real_
  )
}

class_coefficients <- function(networks, type) {
  by_class <- classifier_of(networks)$coefficients(networks$panels[[1L]], networks$classes)
  lapply(by_class, `[[`, if (type == "effect") "A" else "B")
}

class_network_edges <- function(networks) {
  edges <- lapply(class_coefficients(networks, "effect"), effect_edges)
  list2DF(
    c(list(class = rep(names(edges), each = nrow(edges[[1L]]))), do.call(rbind, unname(edges)))
  )
}

class_graph <- function(networks, class) {
  if (!is.atomic(class) || !isTRUE(as.character(class) %in% networks$classes)) {
    abort("{.arg class} must name one of the classes: {.val {networks$classes}}.")
  }
  effect <- class_coefficients(networks, "effect")[[match(as.character(class), networks$classes)]]
  effect_edges(effect)
}

class_methods <- function(fit, networks) {
  c(
    if (inherits(fit, "regulanet")) describe_selection(fit), classifier_of(networks)$summary,
    "The use of one regulatory network for each class follows Wang et al. (2010)."
  )
}
