# The two RBM methods, as users call them, against the same training in plain R.
# The oracle uses matrix products and is timed on a few pairs, then scaled to all of them. Its
# time covers training only; ours also covers the null, the direction and the table of edges.

source("bench/common.R")
source("tests/testthat/helper-oracle-network.R")
source("tests/testthat/helper-oracle-rbm.R")

threads <- as.integer(Sys.getenv("REGULANET_THREADS", "2"))

oracles <- list(
  bridged_rbm = function(x) {
    x <- scale_min_max(x)
    function(i, j) oracle_bridged(x[, i], x[, j])
  },
  rbm = function(x) {
    x <- regulanet:::untied_scores(x)
    design <- regulanet:::rbm_design(nrow(x))
    function(i, j) c(oracle_rbm_gap(x[, i], x[, j], design), oracle_rbm_gap(x[, j], x[, i], design))
  }
)

time_method <- function(method, n_samples, n_genes) {
  set.seed(1)
  x <- random_genes(n_samples, n_genes)
  train_pair <- oracles[[method]](x)
  slice <- all_pairs(5)
  pair_seconds <- best_time(function() Map(train_pair, slice$first, slice$second), 3, 0.05) / 10
  speed_row(
    sprintf("%s, %d samples, %d genes", method, n_samples, n_genes),
    best_time(function() infer_network(x, method = method, threads = threads), 3, 0.05),
    "plain R oracle", pair_seconds * choose(n_genes, 2)
  )
}

cat("BLAS:", extSoftVersion()[["BLAS"]], "\nThreads:", threads, "\n\n")
save_table(name = "speed-rbm", rbind(
  time_method("bridged_rbm", 17, 100), time_method("bridged_rbm", 100, 60),
  time_method("rbm", 17, 300), time_method("rbm", 100, 300)
))
