# Sentences for a methods paragraph: how this fit's panel was chosen and calibrated.
describe_selection <- function(fit) {
  c(
    describe_screen(fit$recipe), describe_choice(fit),
    if (!is.null(fit$study[["cohort"]]) && has_selector(fit$recipe$model)) {
      "Where cohorts disagreed on a marker, it counted for what the worst of them showed."
    },
    if (has_probabilities(fit$recipe$model)) {
      "Probabilities were calibrated in inner folds that repeated the selection."
    }
  )
}

describe_screen <- function(recipe) {
  if (is.character(recipe$candidates)) {
    return("The candidate markers were given by name.")
  }
  if (is.function(recipe$candidates)) {
    return("Candidate markers were named by a supplied function, run again in each fold.")
  }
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
