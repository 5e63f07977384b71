# Training across cohorts beside pooling them. Each cohort is left out in turn, and classified after
# align_panel() on its unlabelled samples. Each seed trains on a random 80% of the others.
#
#   Rscript bench/accuracy-cohorts.R [seeds, default 5]

source("bench/common.R")

seeds <- seq_len(as.integer(c(commandArgs(TRUE), 5)[1]))

score_left_out <- function(table, left_out, seed) {
  set.seed(seed)
  x <- as.matrix(table[-(1:3)])
  test <- table$cohort == left_out
  train <- !test & stats::runif(nrow(table)) < 0.8
  score <- function(fit) {
    called <- predict(fit, x[test, ], abstain = FALSE)
    100 * mean(tapply(called == table$class[test], table$class[test], mean))
  }
  fit <- function(...) regulanet(x[train, ], table$class[train], folds = 0, ...)
  pooled <- fit()
  across <- fit(cohort = table$cohort[train])
  c(
    pooled = score(pooled), `pooled, aligned` = score(align_panel(pooled, x[test, ])),
    `cohort, aligned` = score(align_panel(across, x[test, ]))
  )
}

families <- c("breast_er", "alzheimer_csf_dia", "crc_metagenome")
scores <- t(sapply(families, function(family) {
  table <- utils::read.csv(data_file("cohorts", paste0(family, ".csv.gz")))
  runs <- expand.grid(left_out = unique(table$cohort), seed = seeds, stringsAsFactors = FALSE)
  suppressWarnings(suppressMessages(
    rowMeans(mapply(score_left_out, list(table), runs$left_out, runs$seed))
  ))
}))
scores <- rbind(scores, mean = colMeans(scores))
print_table(data.frame(family = rownames(scores), scores, check.names = FALSE))
