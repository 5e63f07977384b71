# The report of regulators' activities, or of modules' scores.

most_report_columns <- 300L

activity_report <- function(x, validation, sample_names, y = NULL) {
  if (!is.null(validation)) abort("{.arg validation} is for a fit or a network, not activities.")
  words <- activity_words(x)
  tested <- if (!is.null(y)) test_activities(x, y)
  subjects <- tested$subjects %||% if (!is.null(x[["subject"]])) x$samples[[x[["subject"]]]]
  subjects <- as_text(unique(subjects))
  sizes <- table(tested$classes)
  facts <- list(
    Samples = nrow(x), Subjects = if (length(subjects) > 0L) length(subjects),
    Classes = if (length(sizes) > 0L) toString(sprintf("%s (%d)", names(sizes), sizes))
  )
  facts[[words$Units]] <- ncol(x)
  list(
    title = words$title,
    summary = c(
      sprintf(
        "%s for %s in %s.", words$title, count_of(ncol(x), words$unit), count_of(nrow(x), "sample")
      ),
      describe_findings(tested$screen, words), without_code(tested$cautions)
    ),
    sections = list(
      html_data(facts, c(x$notes, tested$notes), sample_names, c(rownames(x), subjects)),
      if (!is.null(y)) screen_section(x, tested$screen, words),
      pattern_section(x, tested, words)
    ),
    methods = c(words$method, tested$method)
  )
}

# The `screen` and its `method`; and unless it was given, what its study knows.
test_activities <- function(x, y) {
  if (inherits(y, "marker_screen")) {
    check_markers(y$marker, colnames(x), name = "y")
    if (anyDuplicated(y$marker) > 0L) abort("{.arg y} must be the screen of one group.")
    method <- "They were tested with screen_markers() beforehand, under settings not recorded here."
    return(list(screen = y, method = method))
  }
  reader <- outcome_reader("auto", 3L, TRUE)
  study <- tryCatch(
    as_study(x, y, min_class_size = 3L, use = "screen", read_outcome = reader),
    regulanet_error_question = function(question) {
      abort(
        "Settle this in {.fn screen_markers}, and give its result as {.arg y}.",
        class = "regulanet_error_question", parent = question
      )
    }
  )
  study$takes_cells <- TRUE
  list(
    screen = with_seed(1L, screen_study(study, "rpm", 50L, NULL, run_settings(1L, NULL, NULL))),
    notes = study$notes[!study$notes %in% x$notes], cautions = study$cautions,
    subjects = study$subject,
    classes = if (!is.null(classes_of(study))) label_samples(as_table(x, NULL), y, NULL, NULL)$y,
    method = paste(
      "Each was tested against the outcome with the defaults of screen_markers(), and the q-values",
      "are Benjamini and Hochberg's."
    )
  )
}

describe_findings <- function(screen, words) {
  if (is.null(screen)) {
    return("No outcome was tested.")
  }
  passed <- screen$marker[which(screen$q_value <= 0.05)]
  sprintf(
    "At a false discovery rate of 0.05, the outcome goes with %s of %s%s.",
    if (length(passed) > 0L) format_count(length(passed)) else "none",
    count_of(nrow(screen), words$unit),
    if (length(passed) > 0L) paste0(": ", list_markers(passed, 8L)) else ""
  )
}

size_columns <- function(x, units, words) {
  about <- frame_rows(x$features, match(units, colnames(x)))
  columns <- list(units, about$n_targets, about[["first_genes"]])
  stats::setNames(columns, c(words$Unit, words$Members, "Among them"))
}

screen_section <- function(x, screen, words) {
  columns <- c(size_columns(x, screen$marker, words), list(
    Class = if (length(unique(screen[["positive"]])) > 1L) screen$positive,
    Effect = two_decimals(screen$effect),
    `95% interval` = paste(two_decimals(screen$lower), "to", two_decimals(screen$upper)),
    `q-value` = screen$q_value
  ))
  html_section(
    "Against the outcome",
    html_figure(screen, "volcano", "Effects and evidence"),
    html_table(columns, paste0(words$Units, ", best first")),
    html_text(paste0("Effect: ", attr(screen, "effect") %||% "as in the screen", "."))
  )
}

# Samples that are alike stand together.
# The figures get no sample column but the outcome, as they would choose one that may name patients.
pattern_section <- function(x, tested, words) {
  rows <- spread_over(seq_len(nrow(x)), most_report_columns)
  if (length(rows) > 2L) {
    levels <- scale(x$values[rows, , drop = FALSE])
    rows <- rows[stats::hclust(stats::dist(replace(levels, is.na(levels), 0)), "ward.D2")$order]
  }
  shown <- new_expression_data(x$values[rows, , drop = FALSE], list(), x$features)
  class(shown) <- class(x)
  classes <- if (nlevels(tested$classes) <= most_colour_classes) tested$classes[rows]
  spread <- summarise_columns(x$values, NULL)$sd
  by_spread <- order(-spread)
  n_varying <- sum(summarise_columns(shown$values, NULL)$sd > 0, na.rm = TRUE)
  html_section(
    "Across the samples",
    html_text(describe_shown("The figures show %s of the %s samples.", length(rows), nrow(x))),
    if (n_varying > 0L) {
      html_figure(
        shown, "heatmap", words$title,
        y = classes, markers = utils::head(tested$screen$marker, 30L),
        inches = c(7, 2.5 + min(ncol(x), 30L) / 9)
      )
    },
    if (n_varying > 1L && length(rows) > 2L) {
      html_figure(shown, "pca", "How alike the samples are", y = classes)
    },
    html_table(caption = paste0(words$Units, ", most variable first"), most = 15L, c(
      size_columns(x, colnames(x)[by_spread], words),
      list(`Standard deviation` = if (nrow(x) > 1L) two_decimals(spread[by_spread]))
    ))
  )
}

activity_words <- function(x) {
  if (inherits(x, "module_scores")) {
    return(list(
      title = "Module scores", unit = "module", Unit = "Module", Units = "Modules",
      Members = "Genes", method = paste(
        "A module's score is the mean of its centred and scaled genes, of which those that go",
        "against the module are reversed."
      )
    ))
  }
  list(
    title = "Regulator activities", unit = "regulator", Unit = "Regulator", Units = "Regulators",
    Members = "Targets", method = paste(
      "A regulator's activity is the t statistic from the regression of a sample's genes on the",
      "regulator's signed weights (the univariate linear model of Badia-i-Mompel et al. 2022,",
      "Bioinformatics Advances 2, vbac016). It is inferred from the targets, and regulators that",
      "share targets score alike."
    )
  )
}
