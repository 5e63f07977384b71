# How much each tuned constant of the panel pipeline matters. Each is lowered and raised, and the
# default panel is scored on the sets that had a say in the defaults, with their values as given.
#
#   Rscript bench/accuracy-constants.R [seeds, default 10] [names of constants, default all]

source("bench/common.R")

trials <- list(
  pool_size = c(100, 400), rewiring_markers = c(1000, 4000), max_rewired_pairs = c(1, 6),
  max_spread_markers = c(0, 12), screen_fdr = c(0.01, 0.2),
  calibration_slope = c(0.75, 3), calibration_half_size = c(15, 60),
  calibration_prior_weight = c(3, 12), calibration_offset_scale = c(0, 4.6),
  RN_OVERLAP_OFFSET = c(3.1, 8), RN_MOST_SIZE_COST = c(0, 1.5), RN_BETWEEN_RIDGE = c(0, 0.8),
  RN_FACTOR_SHARE = c(0, 0.9), RN_WIRING_POOLED_WEIGHT = c(2.5, 10), RN_WIRING_RIDGE = c(0, 0.1),
  RN_WIRING_WEIGHT = c(0.15, 0.6), RN_WIRING_CHANCE = c(1, 2.8), RN_SIGNIFICANT_WEIGHT = c(0, 1),
  RN_POOLED_WEIGHT = c(20, 80), RN_POOLING_RELIEF = c(0, 40), RN_RIDGE_PER_ROOT = c(0.1, 0.4)
)
n_seeds <- as.integer(c(commandArgs(TRUE), 10)[1])
if (length(commandArgs(TRUE)) > 1) trials <- trials[names(trials) %in% commandArgs(TRUE)]

copy <- file.path(tempdir(), "source")
library_path <- file.path(tempdir(), "library")
for (folder in c(copy, library_path)) dir.create(folder)
sources <- c("DESCRIPTION", "NAMESPACE", "R", "src")
stopifnot(file.copy(sources, copy, recursive = TRUE, copy.date = TRUE))

install_copy <- function() {
  flags <- c("--no-byte-compile", "--no-test-load", "-l", library_path)
  invisible(callr::rcmd("INSTALL", c(flags, copy), fail_on_status = TRUE))
}

# Calls the pipeline's core, which takes a third of the time of regulanet().
score_defaults <- function(seeds, constants) {
  source("bench/accuracy-scores.R")
  for (name in names(constants)) utils::assignInNamespace(name, constants[[name]], "regulanet")
  all_methods$default <<- function(x, y, new_x) {
    with(list2env(list(x = x, y = y, new_x = new_x), parent = asNamespace("regulanet")), {
      study <- as_study(x, y, subject = FALSE, set_aside = FALSE)
      model <- network_model("shrunk", adaptive = TRUE)
      recipe <- new_recipe(study, model, 2:6, 20, rewiring = rewiring_markers)
      fit <- train_panels(study, seq_along(y), recipe, run_inside(1))
      energies <- panel_energies(lapply(fit$panels, offset_panel, fit$offsets, model), new_x, model)
      prob <- class_probabilities(-energies / fit$temperature)
      list(class = as_class(best_class(prob), levels(y)), prob = prob)
    })
  }
  real <- unlist(lapply(set_groups[names(set_groups) != "held_out"], names), use.names = FALSE)
  scores <- sapply(c(real, names(simulations)), function(set) score_set(set, "default", seeds))
  c(
    accuracy = mean(scores[1, real]), `Brier x 100` = 100 * mean(scores[2, real]),
    scores[1, names(simulations)]
  )
}

score_copy <- function(constants = list()) {
  callr::r(score_defaults, list(seq_len(n_seeds), constants), c(library_path, .libPaths()))
}

header <- file.path(copy, "src/classify/constants.h")
defined <- readLines(header)

# The constants of the R code come first in `trials`, while the copy is unchanged.
score_with <- function(name, value) {
  if (!startsWith(name, "RN_")) {
    return(score_copy(stats::setNames(list(value), name)))
  }
  writeLines(sub(paste0("^(#define ", name, " ).*"), sprintf("\\1%.2f", value), defined), header)
  install_copy()
  score_copy()
}

try_constant <- function(name, standard) {
  value <- get0(name, asNamespace("regulanet"), ifnotfound = as.double(
    sub(".* ", "", grep(paste0("^#define ", name, " "), defined, value = TRUE))
  ))
  changes <- vapply(trials[[name]], function(tried) score_with(name, tried) - standard, standard)
  both <- apply(changes, 1, function(change) toString(sprintf("%+.1f", change)))
  row <- cbind(data.frame(name, value = format(value), tried = toString(trials[[name]])), t(both))
  message(toString(row))
  row
}

install_copy()
standard <- score_copy()
print(round(standard, 1))
print_table(do.call(rbind, lapply(names(trials), try_constant, standard)))
