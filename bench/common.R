# What the benchmarks share. They run from the package's root, on the installed package.

library(regulanet)

# The public data sets are not part of the package; REGULANET_DATA names their folder.
data_file <- function(...) {
  file.path(Sys.getenv("REGULANET_DATA", "../shared/data"), ...)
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

# One line of the speed table. `target` is the least acceptable ratio of the peer's time to ours.
speed_row <- function(work, seconds, peer, peer_seconds, target = NA) {
  data.frame(work, seconds, peer, peer_seconds, ratio = peer_seconds / seconds, target)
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
