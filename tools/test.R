# Installs what the tests need, and runs them on a fresh build in a temporary library.
# Run it from the package's root: Rscript tools/test.R [--no-skips]
# An unexpected warning counts as a failure, and so does printing. With --no-skips, so does a skip.

source("tools/setup.R")
missing <- install_missing(requirements(c("Imports", "Suggests")))
if (length(missing) > 0L) message("Could not install ", toString(missing), "; their tests skip.")
install_regulanet(tempfile("library"))

run_tests <- function(report, results) {
  saveRDS(file = results, as.data.frame(testthat::test_local(
    reporter = testthat::CheckReporter$new(file = report),
    load_package = "installed", stop_on_failure = FALSE
  ))[c("passed", "failed", "error", "warning", "skipped")])
}

# In a process of their own, since sink() would miss what workers and other programs print.
files <- sapply(c("script", "report", "results", "output"), tempfile, simplify = FALSE)
writeLines(deparse(as.call(c(run_tests, files[c("report", "results")]))), files$script)
Sys.setenv(NOT_CRAN = "true")
message("Running the tests")
status <- system2(
  file.path(R.home("bin"), "Rscript"), shQuote(files$script),
  stdout = files$output, stderr = files$output
)

output <- readLines(files$output, warn = FALSE)
if (length(output) > 0L) writeLines(c("The tests should print nothing, but printed:", output))
if (status != 0L) stop("The tests did not run to their end.")
writeLines(readLines(files$report))
results <- readRDS(files$results)
n_failed <- sum(results$failed, results$error, results$warning, length(output) > 0L)
if ("--no-skips" %in% commandArgs(TRUE)) n_failed <- n_failed + sum(results$skipped)
cat(sprintf("%d passed, %d failed\n", sum(results$passed), n_failed))
quit(status = as.integer(n_failed > 0L || sum(results$passed) == 0L))
