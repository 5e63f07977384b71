# How well a number or a time was predicted. An interval comes from each row's influence on the
# estimate, summed within subjects.

node_estimate <- function(study, tested, called, nested) {
  kind <- outcome_of(study)
  response <- study$response[tested$row, , drop = FALSE]
  subject <- subject_codes(study$y, study$subject)[tested$row]
  found <- kind$agreement(response, called, fold_numbers(tested$round, tested$fold))
  reach <- normal_reach(nested) * influence_error(found$influence, subject)
  ends <- kind$bounds(found$estimate, reach, effective_count(subject))
  estimate <- list(found$estimate, c(lower = ends[[1L]], upper = ends[[2L]]))
  stats::setNames(estimate, c(kind$measure, "interval"))
}

node_performance <- function(study, tested, networks, nested) {
  kind <- outcome_of(study)
  subject <- subject_codes(study$y, study$subject)
  predictions <- c(
    list(
      sample = rownames(study$values)[tested$row], subject = subject[tested$row],
      repetition = tested$round, fold = tested$fold
    ),
    frame_rows(kind$truth(study), tested$row), list(predicted = tested$called), tested$details,
    if (!is.null(tested$clinical)) {
      list(clinical = tested$called - unname(tested$scores[, 1L] - tested$clinical[, 1L]))
    }
  )
  performance <- c(node_estimate(study, tested, tested$called, nested), outcome_fields(study), list(
    n_samples = length(subject), n_subjects = effective_count(subject),
    predictions = list2DF(predictions), nested = nested, links = tested$links
  ))
  performance <- structure(performance, class = "panel_performance")
  if (!is.null(tested$clinical)) performance$added_value <- node_added_value(performance)
  measure_node(performance)
}

# With its `measures`, and any `horizon` that they are for.
measure_node <- function(performance, horizon = NULL) {
  kind <- outcome_of(performance)
  if (!is.null(kind[["horizon"]])) performance$horizon <- kind$horizon(performance, horizon)
  main <- rbind(unname(c(performance[[kind$measure]], performance$interval)))
  measures <- rbind(`rownames<-`(main, kind$measure), kind$measures(performance))
  performance$measures <- measure_frame(
    list(replace(measures, is.nan(measures), NA)), NA_character_
  )
  performance
}

# The rows of `predictions` that have one, with the number of the `fit` that made each.
made_predictions <- function(performance) {
  made <- performance$predictions
  made$fit <- fold_numbers(made$repetition, made$fold)
  frame_rows(made, !is.na(made$predicted))
}

node_added_value <- function(performance) {
  kind <- outcome_of(performance)
  made <- made_predictions(performance)
  response <- as.matrix(made[kind$response_columns])
  both <- lapply(made[c("predicted", "clinical")], kind$agreement, response = response, made$fit)
  gain <- Map(`-`, both$predicted, both$clinical)
  ends <- with_interval(gain$estimate, gain$influence, made$subject, performance$nested)
  stats::setNames(ends, c("estimate", "lower", "upper"))
}

# What still holds where no call was made: the order of the samples.
node_without_calls <- function(performance) {
  kind <- outcome_of(performance)
  measures <- performance$measures
  performance$measures[measures$measure != kind$order_measure, 3:5] <- NA_real_
  performance[[kind$measure]] <- performance$interval[] <- NA_real_
  performance$added_value <- NULL
  performance
}

print_node_performance <- function(performance) {
  writeLines(c("", measure_lines(measure_table(performance), "Measure")))
}
