# How many true markers and how many of noise the default panel holds, in 100 simulated studies a
# row.

source("bench/common.R")
fit_quietly <- function(...) quietly(regulanet(..., folds = 0))

# The first `n_true` of 200 markers are true.
draws <- list(
  classes = function(n_true) {
    patients <- simulate_classes(c(50, 50), 200, n_true, 1.3)
    fit_quietly(patients, "class")
  },
  number = function(n_true) fit_quietly(simulate_outcome("number", 100, 200, n_true, 0.8), "score"),
  time = function(n_true) {
    fit_quietly(simulate_outcome("time", 150, 200, n_true, 0.7), ~ Surv(months, died))
  }
)
cases <- expand.grid(n_true = 1:3, outcome = names(draws))
set.seed(1)
counts <- mapply(cases$outcome, cases$n_true, FUN = function(outcome, n_true) {
  rowMeans(replicate(100, {
    is_true <- draws[[outcome]](n_true)$panel %in% paste0("M", seq_len(n_true))
    c(true = sum(is_true), noise = sum(!is_true))
  }))
})
save_table(data.frame(cases, t(counts)), "panel-size")
print_summary("estimates")
