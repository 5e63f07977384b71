# What the benchmarks share. They run from the package's root, on the installed package.

library(regulanet)

# The public data sets are not part of the package; REGULANET_DATA names their folder.
data_file <- function(...) {
  file.path(Sys.getenv("REGULANET_DATA", "../shared/data"), ...)
}

# Ends a script whose data files or packages are absent, so that no table is written from a part of
# them. run.R knows the status.
need <- function(files = character(), packages = character()) {
  is_installed <- vapply(packages, function(name) nzchar(system.file(package = name)), TRUE)
  absent <- c(data_file(files)[!file.exists(data_file(files))], packages[!is_installed])
  if (length(absent) > 0) {
    listed <- cli::ansi_collapse(absent, trunc = 5)
    message("Skipped, for lack of ", listed, ". See bench/README.md.")
    quit(status = 3)
  }
}

quietly <- function(code) suppressWarnings(suppressMessages(code))

# The rows that `make_row` gives for each element of its arguments, as one table.
rows_for <- function(make_row, ...) {
  do.call(rbind, unname(Map(make_row, ...)))
}

# A peer's figure does not depend on regulanet, so bench/peers/<name>.csv keeps it. `figure` is
# evaluated only if the file lacks that row.
kept_figure <- function(name, set, method, figure) {
  path <- file.path("bench/peers", paste0(name, ".csv"))
  kept <- if (file.exists(path)) utils::read.csv(path)
  found <- kept$figure[kept$set == set & kept$method == method]
  if (length(found) == 0) {
    found <- signif(figure, 4)
    data.table::fwrite(data.frame(set, method, figure = found), path, append = file.exists(path))
  }
  found
}

# The fastest of several runs, in seconds: other work on the machine only ever adds time.
best_time <- function(run, times = 3, min_seconds = 0.2) {
  once <- function() {
    start <- Sys.time()
    calls <- 0
    repeat {
      run()
      calls <- calls + 1
      elapsed <- as.double(Sys.time() - start, units = "secs")
      if (elapsed >= min_seconds) {
        return(elapsed / calls)
      }
    }
  }
  min(replicate(times, once()))
}

# One line of a table of speed.
speed_row <- function(work, seconds, peer, peer_seconds) {
  data.frame(work, seconds, peer, peer_seconds, ratio = peer_seconds / seconds)
}

print_table <- function(table, digits = 3) {
  numeric <- vapply(table, is.double, TRUE)
  table[numeric] <- lapply(table[numeric], function(column) {
    ifelse(is.na(column), "", trimws(formatC(column, digits, format = "fg", big.mark = ",")))
  })
  writeLines(knitr::kable(table, format = "pipe", row.names = FALSE))
}

# Prints a table and writes it to bench/results/<name>.csv. Four significant digits keep rounding
# noise out of the history.
save_table <- function(table, name, digits = 3) {
  print_table(table, digits)
  cat("\n")
  rounded <- table
  numeric <- vapply(table, is.double, TRUE)
  rounded[numeric] <- lapply(table[numeric], signif, 4)
  dir.create("bench/results", showWarnings = FALSE)
  data.table::fwrite(rounded, file.path("bench/results", paste0(name, ".csv")), scipen = 6)
  invisible(table)
}

# Prints the named tables of docs/benchmarks.md, from the saved results.
print_summary <- function(...) {
  page <- new.env()
  sys.source("bench/page-tables.R", page)
  for (name in c(...)) writeLines(c(page$page_table(name), ""))
}
