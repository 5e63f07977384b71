# How much each tuned constant of the panel pipeline matters. The package is installed again with
# each one lowered and raised, and the default is scored on the sets that had a say in the defaults.
#
#   Rscript bench/accuracy-constants.R [seeds, default 10] [names of constants, default all]

source("bench/common.R")

trials <- list(
  pool_size = c(100, 400), rewiring_markers = c(1000, 4000), max_rewired_pairs = c(1, 6),
  max_spread_markers = c(0, 12), screen_fdr = c(0.01, 0.2), level_fdr = c(0.01, 1),
  calibration_slope = c(0.75, 3), calibration_half_size = c(15, 60),
  calibration_prior_weight = c(2, 8), calibration_offset_scale = c(0, 4.6),
  RN_OVERLAP_OFFSET = c(3.1, 8), RN_MOST_SIZE_COST = c(0, 1.5), RN_BETWEEN_RIDGE = c(0, 0.8),
  RN_FACTOR_SHARE = c(0, 0.9), RN_WIRING_POOLED_WEIGHT = c(2.5, 10), RN_WIRING_RIDGE = c(0, 0.1),
  RN_WIRING_WEIGHT = c(0.15, 0.6), RN_WIRING_CHANCE = c(1, 2.8), RN_SIGNIFICANT_WEIGHT = c(0, 1),
  RN_POOLED_WEIGHT = c(20, 80), RN_POOLING_RELIEF = c(0, 40), RN_RIDGE_PER_ROOT = c(0.1, 0.4)
)
n_seeds <- as.integer(c(commandArgs(TRUE), 10)[1])
if (length(commandArgs(TRUE)) > 1) trials <- trials[commandArgs(TRUE)[-1]]

copy <- file.path(tempdir(), "source")
library_path <- file.path(tempdir(), "library")
for (folder in c(copy, library_path)) dir.create(folder)
sources <- c("DESCRIPTION", "NAMESPACE", "R", "src")
stopifnot(file.copy(sources, copy, recursive = TRUE, copy.date = TRUE))

score_copy <- function() {
  callr::rcmd("INSTALL", c("--no-byte-compile", "--no-test-load", "-l", library_path, copy),
    fail_on_status = TRUE
  )
  score <- function(seeds) {
    source("bench/accuracy-scores.R")
    all_methods$default <<- network_method(subject = FALSE)
    real <- unlist(lapply(set_groups[names(set_groups) != "held_out"], names))
    scores <- sapply(c(real, names(simulations)), function(set) score_set(set, "default", seeds))
    c(
      accuracy = mean(scores[1, real]), `Brier x 100` = 100 * mean(scores[2, real]),
      scores[1, names(simulations)]
    )
  }
  callr::r(score, list(seq_len(n_seeds)), c(library_path, .libPaths()))
}

try_constant <- function(name, standard) {
  file <- if (startsWith(name, "RN_")) "src/classify/constants.h" else "R/panel-constants.R"
  file <- file.path(copy, file)
  lines <- readLines(file)
  on.exit(writeLines(lines, file))
  pattern <- paste0("^(#define ", name, " |", name, " <- )([0-9.]+)")
  value <- sub(paste0(pattern, ".*"), "\\2", grep(pattern, lines, value = TRUE))
  changes <- vapply(trials[[name]], function(tried) {
    writeLines(sub(pattern, paste0("\\1", tried), lines), file)
    score_copy() - standard
  }, standard)
  both <- apply(changes, 1, function(change) toString(sprintf("%+.1f", change)))
  row <- data.frame(name, value, tried = toString(trials[[name]]), t(both), check.names = FALSE)
  message(toString(row))
  row
}

standard <- score_copy()
print(round(standard, 1))
print_table(do.call(rbind, lapply(names(trials), try_constant, standard)))
