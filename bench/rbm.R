# What the two RBM methods find: false alarms on independent genes, planted edges, and how far the
# published method agrees with itself.

source("bench/common.R")
source("tests/testthat/helper-oracle-network.R")
source("tests/testthat/helper-oracle-rbm.R")
need("networks")

runs <- 60
set.seed(1)

draws <- list(
  normal = rnorm, skewed = function(n) rlnorm(n, sdlog = 2), tied = function(n) rpois(n, 0.7)
)

pair_names <- function(edges) {
  unique(paste(pmin(edges$regulator, edges$target), pmax(edges$regulator, edges$target)))
}

significant <- function(x, method = "rbm") {
  edges <- as.data.frame(suppressMessages(infer_network(x, method = method)))
  pair_names(edges[edges$q_value <= 0.05, ])
}

false_alarms <- function(genes, n_samples, n_genes) {
  reported <- replicate(runs, length(significant(random_genes(n_samples, n_genes, draws[[genes]]))))
  data.frame(genes, n_samples, n_genes, runs, share_reporting = mean(reported > 0))
}

# A straight edge with correlation 0.5, and a U whose curve explains half its target's variance.
planted <- function(method, n_genes) {
  found <- replicate(runs %/% 4, {
    x <- random_genes(100, n_genes)
    x[, 2] <- x[, 1] + sqrt(3) * x[, 2]
    x[, 4] <- x[, 3]^2 + sqrt(2) * x[, 4]
    c("g1 g2", "g3 g4") %in% significant(x, method)
  })
  data.frame(method, n_genes, straight_found = mean(found[1, ]), u_found = mean(found[2, ]))
}

seed_agreement <- function(theta, x) {
  edges <- replicate(2, simplify = FALSE, {
    pair_names(as.data.frame(infer_network(x, method = "bridged_rbm", theta = theta)))
  })
  data.frame(
    theta,
    n_edges = mean(lengths(edges)), shared = mean(edges[[1]] %in% edges[[2]]),
    by_chance = length(edges[[2]]) / choose(ncol(x), 2)
  )
}

table_of <- function(name, make_row, ...) {
  settings <- expand.grid(..., stringsAsFactors = FALSE)
  save_table(do.call(rows_for, c(make_row, settings)), paste0("rbm-", name))
}

table_of("null", false_alarms, genes = names(draws), n_samples = c(17, 100), n_genes = c(20, 60))
table_of("planted", planted, method = c("rbm", "auto"), n_genes = c(20, 100))
dream <- read.csv(data_file("networks", "dream4_mf1_expression.csv.gz"))
table_of("seeds", function(theta) seed_agreement(theta, dream), theta = c(0.004, 0.016))
print_summary("false-discoveries", "power")
