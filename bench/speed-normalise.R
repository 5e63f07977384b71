# Normalising a table of counts, from the user's matrix to the logged values, beside edgeR's
# calcNormFactors() and cpm(). Ours includes every check of the study.

source("bench/common.R")

set.seed(1)
means <- outer(exp(stats::rnorm(500, 0, 0.4)), exp(stats::rnorm(20000, 4, 2)))
counts <- matrix(stats::rnbinom(length(means), mu = means, size = 10), 500)
dimnames(counts) <- list(paste0("S", 1:500), paste0("G", 1:20000))
by_gene <- t(counts)

ours <- function() {
  study <- suppressMessages(regulanet:::as_study(counts, normalise = "auto", use = "activity"))
  regulanet:::prepare_study(study)$values
}
theirs <- function() edgeR::cpm(edgeR::calcNormFactors(edgeR::DGEList(by_gene)), log = TRUE)

save_table(name = "speed-normalise", speed_row(
  "Normalising counts, 500 x 20,000", best_time(ours), "edgeR, TMM and log-CPM", best_time(theirs)
))
