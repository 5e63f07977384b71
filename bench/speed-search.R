# The exhaustive search, through search_panels(), beside MASS::lda(CV = TRUE) in a loop and
# ExhaustiveSearch. The peers are timed on a slice of the panels and scaled.
# Run it from the package's root: Rscript bench/speed-search.R [--all-triples]
# The option adds all 1.3 billion panels of 3 among 2,000 markers, with the peak memory.

source("bench/common.R")

# Standard normal markers, of which the first ten differ between classes by about `effect`.
make_data <- function(class_sizes, n_markers, effect) {
  set.seed(1)
  y <- factor(rep(seq_along(class_sizes), class_sizes))
  x <- matrix(rnorm(length(y) * n_markers), ncol = n_markers)
  x[, 1:10] <- x[, 1:10] + effect * matrix(rnorm(10 * nlevels(y)), ncol = 10)[y, ]
  list(x = x[, sample(n_markers)], y = y)
}

count_panels <- function(data, size) {
  sum(choose(ncol(data$x), size))
}

# Sizes are drawn in proportion to their number of panels.
lda_seconds <- function(data, size, n_drawn = 200) {
  counts <- choose(ncol(data$x), size)
  sizes <- size[sample.int(length(size), n_drawn, replace = TRUE, prob = counts)]
  panels <- lapply(sizes, sample.int, n = ncol(data$x))
  loop <- function() {
    for (panel in panels) mean(MASS::lda(data$x[, panel], data$y, CV = TRUE)$class == data$y)
  }
  best_time(loop, min_seconds = 0.1) / n_drawn * sum(counts)
}

# It fits one logistic regression a panel, with no cross-validation.
exhaustive_search_seconds <- function(data, size, n_markers = 14) {
  slice <- data.frame(y = as.integer(data$y) - 1, data$x[, seq_len(n_markers)])
  run <- function() {
    ExhaustiveSearch::ExhaustiveSearch(
      y ~ ., slice,
      family = "binomial", combsUpTo = max(size), nResults = 100, nThreads = 2, quietly = TRUE
    )
  }
  best_time(run, times = 2) / sum(choose(n_markers, seq_len(max(size)))) * count_panels(data, size)
}

search_seconds <- function(data, size = 2:6, ..., threads = 2, simd = "avx512", times = 2) {
  old <- options(regulanet.simd = simd)
  on.exit(options(old))
  search <- function() search_panels(data$x, data$y, size, ..., threads = threads)
  suppressMessages(best_time(search, times))
}

# The published non-linear method is timed for each beta.
beside_lda <- function(work, data, size = 2:6, ..., n_betas = 1, n_drawn = 200) {
  speed_row(
    work, search_seconds(data, size, ...) / n_betas,
    "MASS::lda loop", lda_seconds(data, size, n_drawn)
  )
}

noise <- make_data(c(30, 30), 50, effect = 0)
signal <- make_data(c(30, 30), 50, effect = 0.6)
lda <- lda_seconds(noise, 2:6)
# One and two threads take turns, so that both meet the machine's changes of pace.
by_threads <- replicate(7, vapply(1:2, \(n) search_seconds(noise, threads = n, times = 1), 0))
on_noise <- min(by_threads[2, ])
rows <- list(
  speed_row("shrunk, 2 to 6 of 50, noise", on_noise, "MASS::lda loop", lda),
  speed_row("shrunk, 2 to 6 of 50, signal", search_seconds(signal), "MASS::lda loop", lda),
  speed_row("shrunk, noise", on_noise, "one thread", min(by_threads[1, ]))
)
if (requireNamespace("ExhaustiveSearch", quietly = TRUE)) {
  peer <- exhaustive_search_seconds(noise, 2:6)
  rows <- c(rows, list(speed_row("shrunk, noise", on_noise, "ExhaustiveSearch", peer)))
}
for (simd in utils::head(regulanet_info()$simd_available, -1)) {
  seconds <- c(search_seconds(noise, simd = simd), search_seconds(signal, simd = simd))
  work <- paste0("shrunk, ", c("noise", "signal"), ", ", simd)
  rows <- c(rows, list(speed_row(work, seconds, "MASS::lda loop", lda)))
}

small_class <- make_data(c(22, 5), 30, effect = 0.6)
cohort <- make_data(c(2500, 2500), 20, effect = 0.3)
mice <- make_data(rep(135, 8), 20, effect = 0.6)
rows <- c(rows, list(
  beside_lda("linear, 2 to 6 of 50", signal, method = "linear", times = 1),
  beside_lda("nonlinear, 2 to 6 of 50, each beta", signal,
    method = "nonlinear", n_betas = 5, times = 1
  ),
  beside_lda("linear, class of 5, 2 to 6 of 30", small_class, method = "linear"),
  beside_lda("nonlinear, class of 5, 2 to 6 of 30, each beta", small_class,
    method = "nonlinear", n_betas = 5
  ),
  beside_lda("shrunk, 2 to 6 of 20", make_data(c(30, 25), 20, effect = 0.6)),
  beside_lda("shrunk, 4 classes, 2 to 6 of 30", make_data(rep(15, 4), 30, effect = 0.6)),
  beside_lda("shrunk, 3 of 400", make_data(c(30, 30), 400, effect = 0.6), size = 3),
  beside_lda("shrunk, 5,000 samples, 2 to 6 of 20", cohort, n_drawn = 20),
  beside_lda("shrunk, 1,080 samples of 72 subjects in 8 classes, 2 to 6 of 20", mice,
    subject = rep(1:72, each = 15), n_drawn = 20
  )
))
table <- do.call(rbind, rows)
save_table(within(table, work <- paste("search_panels(),", work)), "speed-search")
rate <- count_panels(noise, 2:6) / on_noise
cat(sprintf("\n%.0f million panels a second on noise.\n", rate / 1e6))

if ("--all-triples" %in% commandArgs(trailingOnly = TRUE)) {
  wide <- make_data(c(30, 30), 2000, effect = 0.6)
  seconds <- system.time(found <- search_panels(wide$x, wide$y, size = 3))[["elapsed"]]
  cat(sprintf("%.0f panels of 3 among 2,000 markers in %.1f s.\n", found$n_panels, seconds))
  if (file.exists("/proc/self/status")) {
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    writeLines(sub("VmHWM:\\s*", "Peak memory: ", peak))
  }
}
