# The temperature that makes exp(-energy / temperature) honest after selection: inner folds of its
# rows redo the selection, and their held-out energies are scored. NULL for the published methods.
learn_temperature <- function(study, selection, recipe, run, n_used = calibration_folds) {
  if (!has_probabilities(recipe$model)) {
    return(NULL)
  }
  rows <- selection$rows
  usual <- sqrt(length(selection$panels[[1L]]$markers))
  tests <- utils::head(inner_test_sets(selection$y, selection$subject), n_used)
  splits <- lapply(tests, function(test) list(train = rows[-test], test = rows[test]))
  if (length(splits) == 0L) {
    return(usual)
  }
  energies <- run_shards(
    "Calibrating", splits, list(study = study, recipe = recipe), held_out_energies, run,
    random = is.function(recipe$candidates)
  )
  tested <- unlist(lapply(splits, `[[`, "test"))
  fit_temperature(do.call(rbind, energies), study$y[tested], usual)
}

# The search needs two subjects of each class, so a fold that would leave fewer is not used.
inner_test_sets <- function(y, subject) {
  tests <- split(seq_along(y), assign_folds(y, subject, calibration_folds))
  usable <- vapply(tests, leaves_two_subjects, TRUE, y, subject)
  unname(tests[usable])
}

leaves_two_subjects <- function(test, y, subject) {
  length(test) < length(y) && min(subjects_per_class(y[-test], subject[-test])) >= 2L
}

held_out_energies <- function(split, data, threads, so_far) {
  selection <- select_panels(data$study, split$train, data$recipe, run_inside(threads))
  panel_energies(selection$panels, selection$values[split$test, , drop = FALSE], data$recipe$model)
}

# Minimises class-balanced log loss. A prior around the `usual` temperature keeps it finite where
# the folds make no mistake.
fit_temperature <- function(energies, y, usual) {
  labels <- as.integer(y)
  counts <- tabulate(labels)
  weight <- length(y) / (sum(counts > 0L) * counts[labels])
  excess <- energies - row_minima(energies)
  of_truth <- sum(weight * excess[cbind(seq_along(y), labels)])
  loss <- function(log_temperature) {
    coldness <- exp(-log_temperature)
    coldness * of_truth + sum(weight * log(rowSums(exp(-coldness * excess)))) +
      2 * (log_temperature - log(usual))^2
  }
  exp(stats::optimize(loss, log(c(0.01, 1e4)))$minimum)
}

row_minima <- function(x) {
  x[cbind(seq_len(nrow(x)), max.col(-x, "first"))]
}

# Each class's log odds up to a constant; the published methods have only their energies.
class_scores <- function(energies, temperature, prior) {
  scores <- -energies / (temperature %||% 1)
  if (is.null(prior)) scores else scores + rep(log(unname(prior)), each = nrow(scores))
}

best_class <- function(scores) {
  max.col(scores, "first")
}

class_probabilities <- function(scores) {
  odds <- exp(scores + row_minima(-scores))
  odds / rowSums(odds)
}
