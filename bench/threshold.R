# Whether the rate that set_threshold() locks holds on new patients: fit on half of a two-class set,
# at most 150 samples, and test on the rest. `reached` is the share of 8 splits with at least 90%,
# which should be the default `confidence`; `specificity_at_half` has `confidence = 0.5`.

source("bench/common.R")
source("bench/accuracy-data.R")
need_class_sets()
n_splits <- 8
# Sets with two classes of 50 samples or more.
chosen <- c(
  "breast_copy_number", "renal_stool",
  "alzheimer_csf", "seldi_liver", "sonar", "glaucoma", "cell_images", "breast_er_expo"
)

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

set_row <- function(name) {
  rates <- vapply(seq_len(n_splits), rates_of, double(3), read_set(name))
  data.frame(
    set = name, group = group_of(name), t(rowMeans(rates)), reached = t(rowMeans(rates >= 90))
  )
}

save_table(rows_for(set_row, chosen), "threshold")
print_summary("probabilities")
