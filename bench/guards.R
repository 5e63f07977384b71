# What the default preparation spares. Every real table with classes is fitted whole, with no
# argument but its labels and `size = 6`. The tables that have replicates come with their column of
# subjects, which is not named in the call. `auto` and `none` are the nested balanced accuracy with
# that `normalise`, and `needed` is the number of features that a test needs. Very sparse counts
# take references until those hold 500 counts, so single cells need many.

source("bench/common.R")
source("bench/accuracy-data.R")
need_class_sets()

from_file <- function(folder, name) {
  table <- utils::read.csv(data_file(folder, paste0(name, ".csv.gz")), check.names = FALSE)
  list(x = table[names(table) != "class"], y = table$class, counts = grepl("counts", name))
}

names_in <- function(folder) sub("[.]csv[.]gz$", "", list.files(data_file(folder)))
files <- stats::setNames(nm = names_in("classes"))
others <- stats::setNames(nm = setdiff(names(class_sets), c(files, "colon_metabolic")))
tables <- c(lapply(files, from_file, folder = "classes"), lapply(others, read_set))

fit_with <- function(table, ...) {
  set.seed(1)
  quietly(regulanet(table$x, table$y, size = 6, ...))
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
  fit <- tryCatch(fit_with(table), regulanet_error = function(error) NULL)
  row <- data.frame(
    table = name, used_in_design = !name %in% unused_tables, counts = isTRUE(table$counts),
    asked = is.null(fit), edits = NA, subjects = NA, needed = NA, auto = NA_real_, none = NA_real_
  )
  if (!is.null(fit)) {
    row$edits <- count_edits(fit, table)
    row$subjects <- if (!is.null(fit$study$subject)) nlevels(fit$study$subject) else NA
    row$needed <- length(required_features(fit))
    row$auto <- 100 * fit$performance$balanced_accuracy
    row$none <- 100 * fit_with(table, normalise = "none")$performance$balanced_accuracy
  }
  row
}

save_table(rows_for(measure, names(tables), tables), "guards")
print_summary("inputs")
