# Screens within each group of `by`, such as each type of cell.

# `screen(study)` on each group's rows, as one table whose q-values count all its tests.
screen_within <- function(study, titles, screen) {
  tables <- within_groups(study, combine_labels(study$columns), function(part) {
    if (min(subjects_per_class(part$y, part$subject)) < fewest_cell_subjects) {
      abort(
        "Each class needs at least {fewest_cell_subjects} subjects.",
        class = "regulanet_error_subjects"
      )
    }
    screen(part)
  })
  table <- stack_groups(tables, paste(titles, collapse = "_"))
  # A screen for rewiring has tested more pairs than it lists.
  table$q_value <- if (is.null(table$partner)) {
    stats::p.adjust(table$p_value, "BH")
  } else {
    pmin(length(tables) * table$q_value, 1)
  }
  frame_rows(table, order(table$p_value))
}
