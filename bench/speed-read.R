# read_expression() beside data.table::fread() on the same file, in both orientations, at 20 MB and
# at ten times that, on one thread each.
# Then a long file of 200 MB, beside fread() and dcast().

source("bench/common.R")

# Repeats a block of random rows, since writing 200 MB of fresh numbers takes longer than the test.
write_table <- function(n_rows, n_columns, features_in) {
  block <- matrix(round(stats::rnorm(50 * n_columns, 8, 2), 5), 50)
  path <- tempfile(fileext = ".csv")
  data.table::fwrite(as.data.frame(block), path, col.names = FALSE)
  rows <- seq_len(n_rows)
  if (features_in == "rows") {
    header <- c("gene", paste0("S", seq_len(n_columns)))
    names <- paste0("G", rows)
  } else {
    header <- c("sample", "class", paste0("G", seq_len(n_columns)))
    names <- paste0("S", rows, ",", c("case", "control"))
  }
  body <- rep_len(readLines(path), n_rows)
  output <- file(path, "w")
  on.exit(close(output))
  writeLines(paste(header, collapse = ","), output)
  writeLines(rbind(names, ",", body, "\n"), output, sep = "")
  path
}

time_reading <- function(n_samples, n_features, features_in) {
  shape <- if (features_in == "rows") c(n_features, n_samples) else c(n_samples, n_features)
  path <- write_table(shape[[1]], shape[[2]], features_in)
  on.exit(unlink(path))
  time_of <- function(read) {
    gc()
    best_time(function() read(path), times = 1, min_seconds = 0)
  }
  ours <- function(path) read_expression(path, threads = 1)
  theirs <- function(path) data.table::fread(path, nThread = 1)
  seconds <- apply(replicate(3, c(time_of(ours), time_of(theirs))), 1, min)
  speed_row(
    sprintf(
      "read_expression(), %.0f MB, %d x %d, features in %s",
      file.size(path) / 1e6, n_samples, n_features, features_in
    ),
    seconds[[1]], "data.table::fread", seconds[[2]]
  )
}

time_long <- function(n_samples, n_features) {
  path <- tempfile(fileext = ".csv")
  on.exit(unlink(path))
  data.table::fwrite(list(
    sample = rep(sprintf("S%04d", seq_len(n_samples)), each = n_features),
    class = rep(c("case", "control"), each = n_features, length.out = n_samples * n_features),
    gene = rep(sprintf("G%05d", seq_len(n_features)), n_samples),
    value = rep_len(round(stats::rnorm(100003, 8, 2), 5), n_samples * n_features)
  ), path)
  ours <- function() suppressMessages(read_expression(path, threads = 1))
  theirs <- function() {
    data.table::dcast(
      data.table::fread(path, nThread = 1), sample + class ~ gene, value.var = "value"
    )
  }
  threads <- data.table::setDTthreads(1)
  on.exit(data.table::setDTthreads(threads), add = TRUE)
  seconds <- vapply(list(ours, theirs), best_time, 0, times = 2, min_seconds = 0)
  speed_row(
    sprintf(
      "read_expression(), %.0f MB, %d x %d, long", file.size(path) / 1e6, n_samples, n_features
    ),
    seconds[[1]], "fread() and dcast()", seconds[[2]]
  )
}

set.seed(1)
save_table(name = "speed-read", rbind(
  time_reading(125, 20000, "rows"),
  time_reading(1250, 20000, "rows"),
  time_reading(125, 20000, "columns"),
  time_reading(1250, 20000, "columns"),
  time_long(1450, 5000)
))
