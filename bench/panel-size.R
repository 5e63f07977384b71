# What the evidence makes of a panel's size: Rscript bench/panel-size.R

source("bench/common.R")
source("bench/accuracy-data.R")
fit_quietly <- function(...) suppressWarnings(suppressMessages(regulanet(..., folds = 0)))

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
print_table(data.frame(cases, t(counts)))

sets <- do.call(c, unname(set_groups))
real <- vapply(names(sets), FUN.VALUE = double(4), function(name) {
  rowMeans(sapply(1:10, function(seed) {
    split <- split_set(cached(name, sets[[name]]), seed)
    sapply(list(NULL, 6), function(size) {
      set.seed(1)
      fit <- fit_quietly(split$x, split$y, size = size, set_aside = FALSE)
      is_right <- predict(fit, split$new_x, abstain = FALSE) == split$new_y
      c(100 * mean(tapply(is_right, split$new_y, mean)), length(fit$panel))
    })
  }))
})
writeLines(sprintf(
  "\n%d real sets: %.2f%% with %.2f markers by default, and %.2f%% with six.", ncol(real),
  mean(real[1, ]), mean(real[2, ]), mean(real[3, ])
))
