# The measures of R/study-constants.R: real tables as they are, and with what a guard is for.

# Levels ----

lazily("logged_sets", {
  sets <- Filter(
    function(set) max(set$x, na.rm = TRUE) < 40 && min(set$x, na.rm = TRUE) != 0, studies
  )
  sets <- lapply(sets, function(set) rows_of(set, sort(some(seq_along(set$y), 100))))
  lapply(sets, function(set) within(set, x <- x[, sort(sample(ncol(x), min(ncol(x), 400)))]))
})

with_level <- function(set, level) {
  within(set, x <- x + level * stats::median(apply(x, 2, stats::sd, na.rm = TRUE), na.rm = TRUE))
}

level_removed <- function() {
  is_removed <- function(set) {
    fit <- tryCatch(fit_to(set, size = 2), regulanet_error_question = function(question) NULL)
    100 * identical(fit$networks$preparation$normalise$method, "median")
  }
  each(logged_sets, function(set) {
    c(
      "level removed, %: as given" = is_removed(set),
      "level removed, %: loading of 1 sd added" =
        is_removed(with_level(set, stats::rnorm(nrow(set$x)))),
      "level removed, %: loading of 0.5 sd added" =
        is_removed(with_level(set, stats::rnorm(nrow(set$x), 0, 0.5)))
    )
  })
}
vary(level_removed, most_slope_spread = c(0, 0.6), least_level_gain = c(0.1, 1))

level_doubted <- function() {
  doubts <- function(set, kind) {
    notes <- tryCatch(
      fit_to(set, size = 2)$study$cautions, regulanet_error_question = function(e) NA
    )
    stats::setNames(
      100 * c(anyNA(notes), inner$level_note %in% notes),
      paste(c("asked, %:", "cautioned, %:"), kind)
    )
  }
  each(logged_sets, function(set) {
    random <- replace(set, "y", list(gl(2, 1, length(set$y))))
    c(doubts(set, "as given"), doubts(with_level(random, random$y == 1), "only the level differs"))
  })
}
vary(level_doubted, least_shared_shift = c(0.6, 1), most_level_worth = c(0.03, 0.4))

# The level that is found for counts at a third of their depth, less the true one.
level_bias <- function() {
  each(rep(count_sets, 5), function(set) {
    set$x <- thinned(set$x, min(20 / stats::median(set$x[set$x > 0]), 1))
    step <- fit_to(set, size = 2)$networks$preparation$normalise
    found <- inner$sample_levels(step, thinned(set$x, 1 / 3)) - inner$sample_levels(step, set$x)
    c("bias of the level at a third of the depth, %" = 100 * (3 * 2^mean(found) - 1))
  })
}
vary(level_bias, reference_offset = c(0.05, 1))

# Groups ----

lazily("grouped_sets", {
  visits <- lapply(read_folder("continuous")[c(1, 2)], function(set) {
    within(set, y <- factor(y > stats::median(y)))
  })
  by_class <- lapply(
    visits, function(set) within(set, y <- factor(as.integer(factor(subject)) %% 2))
  )
  repeated <- c(Filter(function(set) !is.null(set$subject), tables), visits, by_class)
  tumours <- Filter(function(set) !is.null(set$clinical$clinical_stage), read_folder("survival"))
  slices <- rows_of(cells[[2]], some(seq_len(5000), 2000))
  donors <- with(slices$cells, list(y = factor(condition), group = paste(donor, condition)))
  logs <- log1p(slices$counts)
  # Donors that differ less than these tumours do.
  faint <- logs - 0.7 * apply(logs, 2, stats::ave, donors$group)
  list(
    "cells of donors" = list(c(list(x = logs), donors), c(list(x = faint), donors)),
    subjects = lapply(repeated, function(set) c(set, list(group = set$subject))),
    stages = lapply(tumours, function(set) {
      list(
        x = set$x, y = factor(set$y[, 2]), group = paste(set$y[, 2], set$clinical$clinical_stage)
      )
    }),
    plates = lapply(families[c(1, 3, 4)], function(set) {
      c(set, list(group = paste(set$cohort, sample(8, length(set$y), TRUE))))
    })
  )
})

read_as_subjects <- function() {
  each(names(grouped_sets), function(kind) {
    each(grouped_sets[[kind]], function(set) {
      table <- data.frame(set$x[, seq_len(min(ncol(set$x), 200))], lot = paste0("x", set$group))
      study <- tryCatch(inner$as_study(table, set$y), regulanet_error_question = function(e) NULL)
      named(paste("read as subjects, %:", kind), 100 * !is.null(study$subject))
    })
  })
}
vary(
  read_as_subjects,
  least_nested_share = 0:1, least_design_effect = c(1, Inf), least_crossing_share = 0:1
)
