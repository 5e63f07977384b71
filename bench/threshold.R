# Whether the rate that set_threshold() locks holds on new patients: fit on half of a two-class set,
# at most 150 samples, and test on the rest.
# Usage: Rscript bench/threshold.R [splits]

source("bench/common.R")
source("bench/accuracy-data.R")
options(regulanet.threads = 1)
n_splits <- as.integer(c(commandArgs(TRUE), 8)[[1]])
sets <- do.call(c, unname(set_groups))
chosen <- c("alzheimer_csf", "seldi_liver", "sonar", "glaucoma", "cell_images", "breast_er_expo")

rates_of <- function(seed, set) {
  set.seed(seed)
  train <- sample(length(set$y), min(150, length(set$y) / 2))
  fit <- suppressMessages(regulanet(set$x[train, ], set$y[train], subject = FALSE))
  is_case <- set$y[-train] == fit$networks$positive
  called <- function(...) {
    stats::predict(set_threshold(fit, ...), set$x[-train, ], abstain = FALSE) ==
      fit$networks$positive
  }
  100 * c(
    specificity = mean(!called(specificity = 0.9)[!is_case]),
    sensitivity = mean(called(sensitivity = 0.9)[is_case]),
    specificity_at_half = mean(!called(specificity = 0.9, confidence = 0.5)[!is_case])
  )
}

rates <- lapply(chosen, function(name) {
  t(vapply(seq_len(n_splits), rates_of, double(3), cached(name, sets[[name]])))
})
all_rates <- do.call(rbind, rates)
print_table(data.frame(
  set = c(chosen, "Mean", "Splits that reach 90 (%)"),
  rbind(t(vapply(rates, colMeans, double(3))), colMeans(all_rates), 100 * colMeans(all_rates >= 90))
))
