# compare_networks() and the rewiring screen beside the same work done with cor(), and
# regulator_activity() beside decoupleR.

source("bench/common.R")
set.seed(1)

# Genes that share a few factors, as real ones do.
correlated_genes <- function(n_samples, n_genes) {
  factors <- matrix(rnorm(n_samples * 5), n_samples)
  noise <- matrix(rnorm(n_samples * n_genes), n_samples)
  values <- factors %*% matrix(rnorm(5 * n_genes, sd = 0.4), 5) + noise
  colnames(values) <- paste0("g", seq_len(n_genes))
  values
}

cor_in_each <- function(values, y) {
  best_time(function() for (rows in split(seq_along(y), y)) cor(values[rows, ]), times = 2)
}

# The peer is timed on one permutation, and scaled.
compare_row <- function(sizes, n_genes, permutations = 100) {
  values <- correlated_genes(sum(sizes), n_genes)
  y <- factor(rep(seq_along(sizes), sizes))
  speed_row(
    sprintf(
      "compare_networks(), %s samples, %d genes, %d permutations",
      paste(sizes, collapse = " + "), n_genes, permutations
    ),
    best_time(function() compare_networks(values, y, permutations = permutations), times = 2),
    "cor() for each condition and permutation", permutations * cor_in_each(values, y)
  )
}

screen_row <- function(n_samples, n_markers) {
  values <- correlated_genes(n_samples, n_markers)
  y <- gl(2, 1, n_samples)
  speed_row(
    sprintf("screen_markers(method = \"rewiring\"), %d x %d", n_samples, n_markers),
    best_time(function() screen_markers(values, y, method = "rewiring"), times = 2),
    "cor() for each class", cor_in_each(values, y)
  )
}

# The peer fits one model for each sample and regulon, so it is timed on a few of each, and scaled.
activity_row <- function(n_samples, n_regulons, n_genes = 15000, size = 100) {
  values <- correlated_genes(n_samples, n_genes)
  rownames(values) <- paste0("s", seq_len(n_samples))
  edges <- data.frame(
    source = rep(paste0("TF", seq_len(n_regulons)), each = size),
    target = c(replicate(n_regulons, sample(colnames(values), size))),
    mor = sample(c(1, -1), n_regulons * size, TRUE)
  )
  few <- function() decoupleR::run_ulm(t(values[1:10, ]), edges[seq_len(10 * size), ])
  speed_row(
    sprintf("regulator_activity(), %d x %d, %d regulons", n_samples, n_genes, n_regulons),
    best_time(function() regulator_activity(edges, values), times = 2),
    "decoupleR::run_ulm()", best_time(few, times = 2) * n_samples * n_regulons / 100
  )
}

save_table(name = "speed-compare", rbind(
  compare_row(c(50, 50), 2000),
  compare_row(c(50, 50), 2000, permutations = 20),
  compare_row(c(15, 20, 40), 300),
  compare_row(c(1000, 500), 500),
  screen_row(60, 1000),
  screen_row(80, 5000),
  activity_row(500, 500)
))
