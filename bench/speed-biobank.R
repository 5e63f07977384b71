# A panel and its nested accuracy on 20,000 x 1,000, beside cv.glmnet: Rscript bench/speed-biobank.R
# The peer is timed on one of the ten outer folds, and counted for eleven fits. `added_tables` is
# the most memory that the call adds to R's heap, which holds the kernels' buffers too, in tables.

source("bench/common.R")
set.seed(1)
invisible(loadNamespace("glmnet"))

biobank_row <- function(outcome, x, y, family) {
  before <- sum(gc(reset = TRUE)[, 2])
  seconds <- best_time(function() quietly(regulanet(x, y)), times = 2)
  usage <- gc()
  added <- (sum(usage[, ncol(usage)]) - before) / (8 * length(x) / 2^20)
  train <- sample(nrow(x), 0.8 * nrow(x))
  peer <- 11 * best_time(function() glmnet::cv.glmnet(x[train, ], y[train], family = family), 1)
  work <- sprintf("regulanet(), %s, 20,000 x 1,000", outcome)
  cbind(speed_row(work, seconds, "cv.glmnet in the same folds", peer), added_tables = added)
}

classes <- simulate_classes(c(10000, 10000), 1000, n_shifted = 20, shift = 0.2)
first <- biobank_row("classes", classes$values, classes$samples$class, "binomial")
rm(classes)
patients <- simulate_outcome("time", 20000, 1000)
follow_up <- with(patients$samples, survival::Surv(months, died))
save_table(rbind(first, biobank_row("a time", patients$values, follow_up, "cox")), "speed-biobank")
