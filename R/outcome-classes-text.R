# How a fit for classes is put into words and tables.

describe_classes <- function(networks) {
  toString(sprintf("%s (%d)", networks$classes, networks$counts))
}

# A bare code, such as 1 or TRUE, does not read as a class in a sentence.
name_class <- function(class) {
  ifelse(is_numeral(class) | class %in% c("TRUE", "FALSE"), paste("class", class), class)
}

# Logs, and values of no known scale, are shown by their difference.
class_effect_columns <- function(markers, networks) {
  size <- function(format, numbers) {
    replace(sprintf(format, numbers), is.na(markers$difference), "on or off")
  }
  list(
    if (is.null(networks$positive)) {
      c("Level", paste(markers$direction, "in", name_class(markers$class)))
    } else {
      c(paste("In", name_class(networks$positive)), markers$direction)
    },
    if (networks$training$scale != "linear") {
      c("Difference", size("%+.2f", markers$difference))
    } else {
      c("Fold change", size("%.3g", markers$fold_change))
    }
  )
}

describe_rates <- function(performance) {
  if (!is.null(performance$positive)) {
    rates <- measure_table(performance, performance$positive)
    rates <- rates[rates$measure %in% measure_titles[c("sensitivity", "specificity")], ]
    sprintf(
      "For %s: %s.", name_class(performance$positive),
      toString(sprintf("%s %s (%s)", tolower(rates$measure), rates$estimate, rates$interval))
    )
  }
}

describe_prevalence <- function(performance) {
  shares <- performance$prevalence
  shares <- shares[performance$positive %||% names(shares)]
  sprintf(
    "Predictive values and calibration are at %s (%s).",
    if (is.null(performance$prior)) "the prevalence among these samples" else "the prior",
    list_markers(paste0(name_class(names(shares)), ": ", percent(shares)))
  )
}

class_marker_effects <- function(networks, log_base = NULL) {
  training <- networks$training
  means <- training$mean[, networks$panel, drop = FALSE]
  others <- (rep(colSums(means), each = nrow(means)) - means) / (nrow(means) - 1L)
  seen <- 1 - training$missing[, networks$panel, drop = FALSE]
  gain <- seen - (rep(colSums(seen), each = nrow(seen)) - seen) / (nrow(seen) - 1L)
  # A marker that some class mostly lacks goes by where it is seen.
  by_presence <- rep(colSums(is.na(means) | abs(gain) > 0.5) > 0L, each = nrow(means))
  shift <- array(ifelse(by_presence, gain, means - others), dim(means))
  class <- class_of_interest(networks, t(abs(shift)))
  cell <- cbind(class, seq_along(class))
  difference <- means[cell] - others[cell]
  difference[which(difference * shift[cell] < 0)] <- NA_real_
  is_ratio <- means[cell] >= 0 & others[cell] >= 0 & !is.na(difference)
  ratio <- ifelse(is_ratio, means[cell] / others[cell], NA_real_)
  log_base <- log_base %||% unname(log_bases[training$scale])
  list2DF(list(
    class = networks$classes[class], direction = direction_of(shift[cell]),
    difference = difference,
    fold_change = if (training$scale == "linear") ratio else exp(log(log_base) * difference),
    missing = missing_shares(networks)
  ))
}

# Sentences for a methods paragraph: how this fit's panel was chosen and calibrated.
describe_selection <- function(fit) {
  c(
    describe_given(fit$recipe) %||% describe_screen(fit$recipe), describe_choice(fit),
    describe_size_rule(fit$recipe),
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
  if (is.na(x$balanced_accuracy)) {
    return(print(round(x$confusion, 1L)))
  }
  if (is.null(x$positive) || length(x$sensitivity) > 2L) {
    writeLines(c(sprintf("Mean AUC %.2f; `$measures` has intervals for each class.", x$auc), ""))
    by_class <- rates_by_class(x)
    rates <- c("sensitivity", "specificity")
    by_class[rates] <- lapply(x[rates], percent)
    print(by_class, row.names = FALSE)
  }
  if (!is.null(x$positive)) {
    title <- paste("To detect", name_class(x$positive))
    measures <- measure_lines(measure_table(x, x$positive), title)
    writeLines(c("", measures, "", describe_prevalence(x)))
  }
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

# Each class's log odds against the first that is not `positive`, as a polynomial in the
# activations.
write_out_classes <- function(networks) {
  markers <- step_markers(networks$preparation)
  classes <- networks$classes
  pairs <- which(upper.tri(diag(length(markers)), diag = TRUE), arr.ind = TRUE)
  n_terms <- 1L + length(markers) + nrow(pairs)
  by_class <- vapply(seq_along(classes), FUN.VALUE = double(n_terms), function(class) {
    energy <- Reduce(`+`, lapply(networks$panels, energy_polynomial, networks, class, markers))
    c(energy[1L, 1L], 2 * energy[-1L, 1L], energy[pairs + 1L] * (1 + (pairs[, 1L] != pairs[, 2L])))
  })
  by_class <- -by_class / length(networks$panels) / networks$temperature
  by_class[1L, ] <- by_class[1L, ] + log(networks$prior %||% 1)
  base <- match(FALSE, classes %in% networks$positive)
  contrast <- (diag(length(classes)) - (seq_along(classes) == base))[, -base, drop = FALSE]
  weights <- by_class %*% contrast
  rownames(weights) <- c(
    "Constant", markers, paste(markers[pairs[, 1L]], "\u00d7", markers[pairs[, 2L]])
  )
  list(
    weights = weights[c(TRUE, rowSums(weights != 0)[-1L] > 0), , drop = FALSE], contrast = contrast,
    titles = paste("Weight for", classes[-base]),
    ending = list(text = c(
      sprintf(
        "Each sum s is the log odds of its class against %s, whose own is 0.", classes[[base]]
      ),
      "A class's probability is its exp(s) over the total of all the classes'.",
      if (is.null(networks$prior)) {
        "That is for equally common classes; otherwise multiply each exp(s) by its prevalence."
      }
    ))
  )
}

# The symmetric matrix Q for which a class's energy is u' Q u, with a 1 before the activations in u.
energy_polynomial <- function(panel, networks, class, markers) {
  gaussian <- gaussian_networks(panel, networks)
  offsets <- cbind(
    -gaussian$mean[, class], diag(length(markers))[match(panel$markers, markers), , drop = FALSE]
  )
  polynomial <- crossprod(offsets, gaussian$precision[[class]] %*% offsets) / 2
  polynomial[1L, 1L] <- polynomial[1L, 1L] + gaussian$constant[[class]]
  polynomial
}

# The samples that every repeat gave to one other class with confidence, the surest first. The
# probabilities are those of equal classes, so that a rare class is no suspect for being rare.
often_miscalled <- function(performance) {
  made <- performance$predictions
  columns <- paste0("prob_", levels(made$truth))
  if (!all(columns %in% names(made))) {
    return(NULL)
  }
  chances <- prop.table(t(t(made[columns]) / (performance$prior %||% 1)), 1L)
  called <- highest_columns(chances)
  sample <- match(made$sample, made$sample)
  surest <- stats::ave(chances[cbind(seq_along(called), called[sample])], sample)
  is_miscalled <- called == called[sample] & called != as.integer(made$truth) &
    surest > confident_probability
  rows <- setdiff(sample, sample[!is_miscalled])
  probability <- surest[rows]
  suspects <- list(
    sample = made$sample[rows], class = made$truth[rows],
    called = as_class(called[rows], levels(made$truth)), probability = probability
  )
  list2DF(lapply(suspects, `[`, order(-probability)))
}

# NULL, unless the class to detect was neither given nor plain from the classes' names.
describe_positive <- function(networks) {
  if (isTRUE(networks$is_positive_guessed)) {
    is_sorted <- identical(order(enc2utf8(networks$classes), method = "radix"), 1:2) ||
      !is.unsorted(networks$classes)
    sprintf(
      "%s is taken as the class to detect only because it comes second %s.", networks$positive,
      if (is_sorted) "in the alphabet" else "among the levels"
    )
  }
}

describe_one_class <- function(performance) {
  class <- which(performance$n_samples > 0L)
  rate <- share_interval(
    performance$sensitivity[[class]], performance$n_subjects[[class]], stats::qnorm(0.975)
  )
  do.call(sprintf, c(
    "The cohort has only %s, of which %s were called right (95%% interval %s to %s).", names(class),
    as.list(percent(rate))
  ))
}
