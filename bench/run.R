# Reruns the benchmarks of accuracy and calibration, and then rewrites the tables of the page.
#
#   Rscript bench/run.R [names, default all]

benchmarks <- c(
  "accuracy", "outcomes", "transfer", "honesty", "outcomes-honesty", "panel-size", "threshold",
  "roc-band", "adjust", "guards", "normalise", "withheld", "network-recovery", "network-methods",
  "network-knowledge", "network-regulons", "network-biology", "activity", "master-regulators",
  "network-null", "rbm", "comparison-calibration", "comparison-depth", "rewired-genes",
  "cells-donors"
)
asked <- if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE) else benchmarks
if (!all(asked %in% benchmarks)) stop("The benchmarks are: ", toString(benchmarks), call. = FALSE)

run_script <- function(name) {
  system2(file.path(R.home("bin"), "Rscript"), sprintf("bench/%s.R", name))
}

run <- function(name) {
  cat("\n## ", name, "\n\n", sep = "")
  time <- system.time(status <- run_script(name))
  result <- switch(as.character(status), `0` = "done", `3` = "skipped", "FAILED")
  seconds <- round(time[["user.child"]] + time[["sys.child"]])
  cat(sprintf("%s: %s, after %d CPU seconds.\n", name, result, seconds))
  data.frame(benchmark = name, result, cpu_seconds = seconds)
}

runs <- do.call(rbind, lapply(asked, run))
cat("\n")
print(runs, row.names = FALSE)
quit(status = run_script("page") != 0 || any(runs$result == "FAILED"))
