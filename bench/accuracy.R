# Held-out accuracy and calibration of regulanet() and its peers, with one rule for all data sets.
#
#   Rscript bench/accuracy.R [--sets=primary,rewiring] [--methods=lasso,default] [--seeds=20]
#
# --sets takes the groups primary, confirmation, further and held_out, the simulations rewiring
# and spread, and the names of single sets; the default is all. The peers' predictions are kept
# in the folder that REGULANET_CACHE names (by default R's cache for the package).

source("bench/accuracy-scores.R")

option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), commandArgs(TRUE), value = TRUE)
  if (length(given) == 0) default else strsplit(sub(".*=", "", given[1]), ",")[[1]]
}

print_measure <- function(scores, measure, title, average, digits) {
  table <- do.call(rbind, lapply(scores, function(score) score[measure, , drop = FALSE]))
  rownames(table) <- names(scores)
  if (nrow(table) > 1) {
    table <- rbind(table, apply(table, 2, average))
    rownames(table)[nrow(table)] <- average
  }
  table <- table[, !is.na(table[1, ]), drop = FALSE]
  if (ncol(table) > 0) {
    writeLines(c("", title, "", knitr::kable(table, format = "pipe", digits = digits)))
  }
}

groups <- lapply(set_groups, names)
methods <- match.arg(option("methods", names(all_methods)), names(all_methods), several.ok = TRUE)
seeds <- seq_len(as.integer(option("seeds", 20)))

for (group in option("sets", c(names(groups), names(simulations)))) {
  set_names <- if (group %in% names(groups)) groups[[group]] else group
  scores <- sapply(set_names, score_set, methods, seeds, simplify = FALSE)
  print_measure(scores, "accuracy", paste("Balanced accuracy (%):", group), "mean", 1)
  print_measure(scores, "brier", paste("Brier score:", group), "mean", 3)
  print_measure(scores, "slope", paste("Calibration slope:", group), "median", 2)
  print_measure(scores, "withheld", paste("Calls withheld (%):", group), "mean", 2)
}
