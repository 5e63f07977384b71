# What `adjust` does when 80% of one class and 20% of the other lie in one batch: regulanet()'s
# nested balanced accuracy, with and without it. With no class effect the truth is 0.5.

source("bench/common.R")

runs <- 12

nested_accuracy <- function(batch_effect, class_effect) {
  y <- gl(2, 40)
  batch <- c(rep(c("early", "late"), c(32, 8)), rep(c("early", "late"), c(8, 32)))
  x <- matrix(stats::rnorm(80 * 500), 80) + outer(batch == "late", batch_effect * stats::rnorm(500))
  x[, 1:4] <- x[, 1:4] + class_effect * (y == "2")
  vapply(list(NULL, data.frame(batch)), function(adjust) {
    fit <- suppressMessages(regulanet(x, y, size = 2:4, repeats = 1, adjust = adjust, threads = 1))
    fit$performance$balanced_accuracy
  }, 0)
}

set.seed(1)
settings <- data.frame(batch_effect = c(0, 1, 1), class_effect = c(0, 0, 2))
results <- Map(
  function(...) {
    accuracy <- vapply(seq_len(runs), function(run) nested_accuracy(...), numeric(2))
    data.frame(
      unadjusted = mean(accuracy[1, ]), adjusted = mean(accuracy[2, ]),
      standard_error = stats::sd(accuracy[2, ]) / sqrt(runs)
    )
  },
  settings$batch_effect, settings$class_effect
)
save_table(cbind(settings, do.call(rbind, results)), "adjust")
print_summary("estimates")
