# Whether the figures for times and numbers hold, in 60 simulated studies a row with 200 markers.
# `nested` is the estimate of C or R squared, and `new` the final fit's on 1,000 new patients.
# `too_high` and `too_low` are the shares of 95% intervals that lie wholly to that side of it.
# `intervals` is the coverage of prediction intervals, and `events` observed over expected events.

source("bench/common.R")
outcomes <- list(time = ~ Surv(months, died), number = "score")
estimate_of <- function(performance, measure) {
  c(performance$measures$estimate[performance$measures$measure == measure], NA)[[1]]
}

# Replicates come with no column of subjects.
run_study <- function(outcome, n, n_true, censored, replicates) {
  draw <- function(n, replicates) {
    patients <- simulate_outcome(outcome, n, 200, n_true, 0.6, censored, replicates)
    patients$samples$subject <- NULL
    patients
  }
  fit <- suppressMessages(regulanet(draw(n, replicates), outcomes[[outcome]], repeats = 1))
  new <- validate_panel(fit, draw(1000, 1), outcomes[[outcome]], subject = FALSE, abstain = FALSE)
  nested <- fit$performance$measures[1, ]
  truth <- new$measures$estimate[[1]]
  c(
    nested = nested$estimate, new = truth, too_high = nested$lower > truth,
    too_low = nested$upper < truth, intervals = estimate_of(new, "coverage"),
    events = estimate_of(new, "observed_expected")
  )
}

designs <- data.frame(
  n = c(100, 40, 200, 40, 100, 300), n_true = rep(c(0, 3), each = 3),
  censored = c(0.3, 0.3, 0.85, 0.3, 0.3, 0.3), replicates = c(1, 4, 1, 1, 1, 1)
)
designs <- cbind(outcome = rep(names(outcomes), each = nrow(designs)), designs)
set.seed(1)
results <- t(sapply(split(designs, seq_len(nrow(designs))), function(design) {
  rowMeans(replicate(60, do.call(run_study, design)))
}))
save_table(cbind(designs, results), "honesty-outcomes")
print_summary("estimates")
