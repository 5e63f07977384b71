# Every speed benchmark, one after another: Rscript bench/speed.R [topic ...]
# Run it on an idle machine. The tables go to bench/results, and then into the page.

topics <- commandArgs(TRUE)
if (length(topics) == 0) topics <- gsub("^speed-|[.]R$", "", list.files("bench", "^speed-"))
for (script in c(sprintf("bench/speed-%s.R", topics), "bench/page.R")) {
  cat(sprintf("\n## %s\n\n", script))
  if (system2(file.path(R.home("bin"), "Rscript"), script) != 0) stop(script, " failed.")
}
