# Panels and screens for times and numbers beside their peers: Rscript bench/speed-outcomes.R

source("bench/common.R")
set.seed(1)
invisible(loadNamespace("glmnet"))

outcome_in <- function(patients) {
  about <- patients$samples
  if (is.null(about$score)) survival::Surv(about$months, about$died) else about$score
}

# The peer is timed on one of the ten outer folds, and counted for eleven fits.
pipeline <- function(outcome, n, family) {
  patients <- simulate_outcome(outcome, n, 4000)
  y <- outcome_in(patients)
  train <- seq_len(0.8 * n)
  speed_row(
    sprintf("regulanet(), a %s, %d x 4,000", outcome, n),
    best_time(function() regulanet(patients$values, y), times = 5), "cv.glmnet in the same folds",
    11 *
      best_time(
        function() glmnet::cv.glmnet(patients$values[train, ], y[train], family = family), 1
      )
  )
}

genome <- simulate_outcome("time", 400, 20000)
y <- outcome_in(genome)
screen <- speed_row(
  "screen_markers(), a time, 400 x 20,000",
  best_time(function() screen_markers(genome$values, y), 5),
  "coxph, scaled from 200 markers",
  100 * best_time(function() for (j in 1:200) survival::coxph(y ~ genome$values[, j]))
)
table <- rbind(pipeline("time", 400, "cox"), pipeline("number", 150, "gaussian"), screen)
save_table(table, "speed-outcomes")
