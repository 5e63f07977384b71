# The tables and splits that the measures of bench/constants.R share. Each is made when first used,
# which is while every constant has its own value.

`%||%` <- rlang::`%||%`

read_set <- function(file) {
  table <- utils::read.csv(file, check.names = FALSE)
  about <- grepl("^(sample|class|time|event|outcome|cohort|subject)$|^clinical_", names(table))
  y <- if (!is.null(table[["class"]])) factor(table$class) else table[["outcome"]]
  list(
    x = as.matrix(table[!about]), y = y %||% survival::Surv(table$time, table$event),
    subject = table[["subject"]], cohort = table[["cohort"]],
    clinical = table[startsWith(names(table), "clinical_")]
  )
}

read_folder <- function(folder) {
  files <- list.files(data_file(folder), full.names = TRUE)
  lapply(stats::setNames(files, sub("[.].*", "", basename(files))), read_set)
}

rows_of <- function(set, rows) {
  lapply(
    set, function(field) if (length(dim(field)) == 2) field[rows, , drop = FALSE] else field[rows]
  )
}

cohorts_of <- function(set) lapply(split(seq_along(set$y), set$cohort), rows_of, set = set)

some <- function(x, n) x[sample.int(length(x), min(n, length(x)))]

# A `train` set of about `n` samples, and at most two thirds of each class; and the `test` set.
split_set <- function(set, n = 60) {
  strata <- if (is.factor(set$y)) set$y else rep(1, nrow(set$x))
  share <- min(0.67, n / length(strata))
  train <- unlist(lapply(split(seq_along(strata), strata), function(rows) {
    some(rows, max(round(share * length(rows)), 4))
  }))
  list(train = rows_of(set, sort(train)), test = rows_of(set, some(seq_along(strata)[-train], 150)))
}

# The same draws, whichever measure asks first.
lazily <- function(name, value) {
  delayedAssign(name, withr::with_seed(1, value), assign.env = globalenv())
}

each <- function(items, measure, ...) unlist(lapply(unname(items), measure, ...))

named <- function(name, values) stats::setNames(values, rep(name, length(values)))

fit_to <- function(set, ...) regulanet(set$x, set$y, ..., folds = 0, subject = FALSE)

with_fit <- function(split, ...) {
  fit <- fit_to(split$train, ...)
  test <- split$test
  test$x <- test$x[, required_features(fit), drop = FALSE]
  list(fit = fit, test = test)
}

forced <- function(fit, x, ...) predict(fit, x, ..., abstain = FALSE, unmeasured = FALSE)

balanced <- function(called, y) 100 * mean(tapply(called == y, y, mean), na.rm = TRUE)

accuracy <- function(fit, test) balanced(forced(fit, test$x), test$y)

lazily("tables", read_folder("classes"))
lazily("families", read_folder("cohorts"))
lazily("count_sets", tables[endsWith(names(tables), "_counts")])
lazily("cells", lapply(list.files(data_file("cells"), "[.]rds$", full.names = TRUE), \(file) {
  within(readRDS(file), counts <- Matrix::as.matrix(counts))
}))
lazily("blood_cells", list(x = cells[[1]]$counts, y = factor(cells[[1]]$cells$cell_type)))

thinned <- function(x, share) replace(x, TRUE, stats::rbinom(length(x), x, share) + 0)

# Each study once, with one row for each mouse, and the largest cohort of each family.
lazily("studies", {
  mice <- tables$mice_protein_replicates
  largest <- function(set) rows_of(set, set$cohort == names(which.max(table(set$cohort))))
  c(
    tables[!grepl("_(spectra|replicates|panel|stages)$", names(tables))],
    list(mice = rows_of(mice, !duplicated(mice$subject))), lapply(families, largest)
  )
})

# For each cohort, a panel and each other cohort of its family. The genes of one family were chosen
# on its cohort Glas, which is therefore never tested.
across_labs <- function(sets, ...) {
  pairs <- lapply(unname(sets), function(family) {
    cohorts <- cohorts_of(family)
    lapply(names(cohorts), function(from) {
      others <- unname(cohorts[setdiff(names(cohorts), c(from, "Glas"))])
      fit <- if (length(others) > 0) fit_to(cohorts[[from]], ...)
      lapply(others, function(test) {
        test$x <- test$x[, required_features(fit), drop = FALSE]
        list(fit = fit, test = test)
      })
    })
  })
  do.call(c, do.call(c, pairs))
}
