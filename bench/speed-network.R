# infer_network() beside GENIE3's algorithm, GeneNet and cor(), and its peak memory.

source("bench/common.R")
source("bench/network-data.R")
source("bench/network-peers.R")

simulate <- function(n_samples, n_genes) {
  set.seed(1)
  simulate_network(n_samples, n_genes)$values
}

seconds <- function(code) {
  system.time(code)[["elapsed"]]
}

genenet <- function(x) {
  partial <- GeneNet::ggm.estimate.pcor(x, verbose = FALSE)
  utils::capture.output(
    GeneNet::network.test.edges(partial, direct = TRUE, plot = FALSE, verbose = FALSE)
  )
}

# The most memory that a fresh R process holds while it infers the network of `x`, on Linux.
peak_megabytes <- function(x, regulators = NULL) {
  callr::r(args = list(x, regulators), function(x, regulators) {
    regulanet::infer_network(x, regulators = regulators)
    line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("[^0-9]", "", line)) / 1024
  })
}

# Counts with 5% of the values above zero.
simulate_cells <- function(n_cells, n_genes) {
  set.seed(1)
  n_seen <- n_cells %/% 20L
  rows <- unlist(lapply(seq_len(n_genes), function(gene) sort(sample.int(n_cells, n_seen))))
  Matrix::sparseMatrix(
    i = rows, p = n_seen * 0:n_genes, x = 1 + stats::rpois(length(rows), 0.5),
    dims = c(n_cells, n_genes), dimnames = list(NULL, paste0("g", seq_len(n_genes)))
  )
}

cell_row <- function(cells) {
  factors <- colnames(cells)[1:1000]
  speed_row(
    sprintf("infer_network(), %d cells x 15000, 1000 regulators", nrow(cells)),
    best_time(function() suppressMessages(infer_network(cells, regulators = factors)), times = 2),
    "Matrix::crossprod()", best_time(function() Matrix::crossprod(cells[, factors], cells), 2)
  )
}

# GENIE3 grows 1,000 trees a target.
real_row <- function(name) {
  set <- read_network(name)
  targets <- colnames(set$values)[round(seq(1, ncol(set$values), length.out = 8))]
  speed_row(
    paste("infer_network(),", name), best_time(function() infer(set, max_edges = 1e5)),
    "GENIE3's algorithm (8 targets, scaled)",
    ncol(set$values) / 8 * seconds(genie3(set$values, set$regulators, targets, trees = 1000))
  )
}

cells <- simulate_cells(30000L, 15000L)
medium <- simulate(100, 1000)
genome <- simulate(200, 20000)
tall <- simulate(5000, 50)
medium_seconds <- best_time(function() infer_network(medium))
genome_seconds <- best_time(function() infer_network(genome), times = 2)

complete <- simulate(96, 50000)
with_gaps <- replace(complete, sample(length(complete), 0.03 * length(complete)), NA)

save_table(name = "speed-network", rbind(
  speed_row(
    "infer_network(), 96 x 50,000 with 3% gaps", seconds(quietly(infer_network(with_gaps))),
    "its own time with no gaps", seconds(quietly(infer_network(complete)))
  ),
  speed_row(
    "infer_network(), 100 x 1,000", medium_seconds,
    "GENIE3's algorithm (20 targets, scaled)",
    50 * seconds(genie3(medium, targets = colnames(medium)[1:20], trees = 500))
  ),
  real_row("ecoli_m3d"), real_row("yeast_stress"),
  cell_row(cells[1:3000, ]), cell_row(cells),
  speed_row(
    "infer_network(), 100 x 1,000", medium_seconds,
    "GeneNet with its edge tests", best_time(function() genenet(medium), times = 2)
  ),
  speed_row(
    "infer_network(), 200 x 20,000", genome_seconds,
    "cor() (5,000 genes, scaled)", 16 * seconds(cor(genome[, 1:5000]))
  ),
  speed_row(
    "infer_network(), 5,000 x 50", best_time(function() infer_network(tall)),
    "cor(method = \"spearman\")", best_time(function() cor(tall, method = "spearman"))
  )
))
if (file.exists("/proc/self/status")) {
  save_table(name = "memory-network", data.frame(
    work = c("infer_network(), 200 x 20,000", "infer_network(), 30000 cells x 15000"),
    process_mb = c(peak_megabytes(genome), peak_megabytes(cells, colnames(cells)[1:1000]))
  ))
}
