# Whether the figures that regulanet() reports for classes hold, in 100 simulated studies a row.
# Fits search 12 candidates in place of 20, which makes many runs affordable.

source("bench/common.R")

runs <- 100

fit_quickly <- function(...) {
  suppressMessages(regulanet(..., candidates = 12, threads = 1))
}

# Each named design gives a row, from the runs-by-measures matrix of its results.
simulate_table <- function(name, designs, run_once, summarise) {
  rows <- lapply(designs, function(design) {
    set.seed(1)
    summarise(do.call(rbind, lapply(seq_len(runs), function(run) run_once(design))))
  })
  table <- data.frame(design = names(designs), do.call(rbind, rows), check.names = FALSE)
  save_table(table, paste0("honesty-", name))
}

noise_estimate <- function(design) {
  noise <- simulate_classes(c(22, 5), 530, n_shifted = 0, replicates = design$replicates)
  fit <- fit_quickly(noise, "class", method = design$method, subject = "subject", repeats = 1)
  fit$performance$balanced_accuracy
}

# The truth is the final fit's balanced accuracy on 500 new samples a class.
interval_and_truth <- function(design) {
  patients <- do.call(simulate_classes, design)
  fit <- fit_quickly(patients, "class", subject = "subject")
  design[c("n", "replicates")] <- list(rep(500, length(design$n)), 1)
  new <- do.call(simulate_classes, design)
  class <- new$samples$class
  c(
    fit$performance$interval,
    estimate = fit$performance$balanced_accuracy,
    truth = mean(tapply(predict(fit, new, abstain = FALSE) == class, class, mean))
  )
}

summarise_intervals <- function(results) {
  with(as.data.frame(results), c(
    estimate = mean(estimate), truth = mean(truth), width = mean(upper - lower),
    coverage = mean(lower <= truth & truth <= upper), `truth below` = mean(truth < lower)
  ))
}

null_p_value <- function(design) {
  noise <- do.call(simulate_classes, c(design, n_markers = 30, n_shifted = 0))
  fit <- fit_quickly(noise, "class", size = 2, subject = "subject", folds = 3, repeats = 1)
  permutation_test(fit, times = 19, threads = 1)$p_value
}

# Nested balanced accuracy on noise, 22 + 5 subjects and 530 markers; it should be 0.5.
simulate_table(
  "noise",
  list(
    shrunk = list(method = "shrunk", replicates = 1),
    linear = list(method = "linear", replicates = 1),
    nonlinear = list(method = "nonlinear", replicates = 1),
    `shrunk, 3 replicates` = list(method = "shrunk", replicates = 3)
  ),
  noise_estimate,
  function(results) c(mean = mean(results), `standard error` = stats::sd(results) / sqrt(runs))
)

# The 95% interval against the final fit's true balanced accuracy.
simulate_table(
  "interval",
  list(
    `noise, 30 + 30` = list(n = c(30, 30), n_shifted = 0),
    `weak, 30 + 30` = list(n = c(30, 30), shift = 0.7),
    `strong, 30 + 30` = list(n = c(30, 30), shift = 2),
    `22 + 5` = list(n = c(22, 5), shift = 1.5),
    `3 classes of 15` = list(n = c(15, 15, 15), n_shifted = 6, shift = 1.3),
    `rewired, 25 + 25` = list(n = c(25, 25), n_shifted = 0, n_rewired = 2),
    `3 replicates, 15 + 15` = list(n = c(15, 15), replicates = 3)
  ),
  interval_and_truth, summarise_intervals
)

# Share of permutation p-values on noise that are at most a level; it should not exceed the level.
simulate_table(
  "permutation",
  list(
    `15 + 15` = list(n = c(15, 15)),
    `2 replicates, 12 + 8` = list(n = c(12, 8), replicates = 2)
  ),
  null_p_value,
  function(results) vapply(c(`0.05` = 0.05, `0.25` = 0.25, `0.5` = 0.5), stats::ecdf(results), 0)
)

noise_probabilities <- function(design) {
  fit <- fit_quickly(simulate_classes(design, 500, n_shifted = 0), "class", folds = 0)
  new <- simulate_classes(c(100, 100), 500, n_shifted = 0)
  first <- predict(fit, new, "prob", abstain = FALSE)[, 1]
  c(`past 0.9` = mean(abs(first - 0.5) > 0.4), `calls for the first class` = mean(first > 0.5))
}

# New samples under fits on noise; few should be confident, and half go to each class.
simulate_table(
  "probabilities",
  list(`5 + 5` = c(5, 5), `22 + 5` = c(22, 5), `100 + 5` = c(100, 5)),
  noise_probabilities, colMeans
)

# Age predicts the class, and eight markers follow age. Two more differ by `added` beyond it.
added_value <- function(design) {
  age <- stats::rnorm(design$n)
  ill <- stats::runif(design$n) < stats::plogis(1.5 * age)
  x <- matrix(stats::rnorm(design$n * 100), design$n)
  x[, 1:8] <- 0.4 * x[, 1:8] + age
  x[, 9:10] <- x[, 9:10] + design$added * ill
  fit_quickly(x, ill, clinical = data.frame(age))$performance$added_value
}

# The gain in AUC over a clinical column; the interval should cover zero where nothing is added.
simulate_table(
  "added-value",
  list(
    `nothing added, 60` = list(n = 60, added = 0), `nothing added, 200` = list(n = 200, added = 0),
    `two markers add, 200` = list(n = 200, added = 1)
  ),
  added_value,
  function(results) {
    c(colMeans(results), `covers zero` = mean(results[, "lower"] <= 0 & results[, "upper"] >= 0))
  }
)
print_summary("estimates")
