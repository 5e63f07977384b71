# What the default preparation spares: Rscript bench/guards.R [--seeds=3]
#
# Every real table of the accuracy benchmark, whole, with no argument but its labels. The tables
# that have replicates come with their column of subjects, which is not named in the call.

source("bench/common.R")
source("bench/accuracy-data.R")

asked <- grep("^--seeds=", commandArgs(TRUE), value = TRUE)
seeds <- seq_len(as.integer(c(sub(".*=", "", asked), 3)[[1]]))

from_file <- function(folder, name) {
  table <- utils::read.csv(data_file(folder, paste0(name, ".csv.gz")), check.names = FALSE)
  list(x = table[names(table) != "class"], y = table$class, counts = grepl("counts", name))
}

names_in <- function(folder) sub("[.]csv[.]gz$", "", list.files(data_file(folder)))
files <- stats::setNames(nm = names_in("classes"))
sets <- do.call(c, unname(set_groups))
others <- setdiff(names(sets), c(files, "colon_metabolic"))
tables <- c(
  lapply(files, from_file, folder = "classes"),
  lapply(stats::setNames(nm = others), function(name) cached(name, sets[[name]]))
)

fit_with <- function(table, seed, ...) {
  set.seed(seed)
  suppressWarnings(suppressMessages(regulanet(table$x, table$y, size = 6, ...)))
}

accuracy_with <- function(table, normalise) {
  100 * mean(vapply(seeds, FUN.VALUE = 1, function(seed) {
    fit_with(table, seed, normalise = normalise)$performance$balanced_accuracy
  }))
}

# Values that the fit's own copy of the table holds otherwise than they were given.
count_edits <- function(fit, table) {
  kept <- fit$study$values
  given <- as.matrix(table$x[, colnames(kept)])
  if (nrow(kept) < nrow(given)) {
    return(NA)
  }
  sum(kept != given | is.na(kept) != is.na(given), na.rm = TRUE)
}

measure <- function(name, table) {
  fit <- tryCatch(fit_with(table, 1, folds = 0), regulanet_error = function(error) NULL)
  row <- data.frame(
    table = name, counts = isTRUE(table$counts), asked = is.null(fit), edits = NA, subjects = NA,
    needed = NA, auto = NA_real_, none = NA_real_
  )
  if (!is.null(fit)) {
    row$edits <- count_edits(fit, table)
    row$subjects <- if (!is.null(fit$study$subject)) nlevels(fit$study$subject) else NA
    row$needed <- length(required_features(fit))
    row[c("auto", "none")] <- lapply(c("auto", "none"), accuracy_with, table = table)
  }
  row
}

results <- do.call(rbind, Map(measure, names(tables), tables))
print_table(results)
with(results, writeLines(c(
  "",
  sprintf("Tables: %d", length(table)),
  sprintf("With values edited or samples left out: %d", sum(!asked & !edits %in% 0)),
  sprintf("Refused, or given a question: %d", sum(asked)),
  sprintf("Features that a panel of six needs: %.1f on average", mean(needed, na.rm = TRUE)),
  sprintf("References that counts need: %s", toString(needed[counts] - 6)),
  sprintf("\"auto\" less \"none\", no counts: %+.2f", mean((auto - none)[!counts], na.rm = TRUE))
)))
