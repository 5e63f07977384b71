# Rewrites the tables of docs/benchmarks.md from bench/results. A table stands between the lines
# <!-- table: NAME --> and <!-- end -->, and page-tables.R says how each is made.

source("bench/page-tables.R")

path <- "docs/benchmarks.md"
page <- readLines(path)
for (start in rev(grep("^<!-- table: .* -->$", page))) {
  end <- start + match("<!-- end -->", page[-seq_len(start)])
  name <- sub("^<!-- table: (.*) -->$", "\\1", page[[start]])
  page <- c(page[seq_len(start)], "", page_table(name), "", page[end:length(page)])
}
writeLines(page, path)
