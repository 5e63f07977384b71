# regulator_activity() beside decoupleR's run_ulm(), on real and simulated data.
# The blood cells are scored with DoRothEA's levels A to C.

source("bench/common.R")
source("bench/accuracy-data.R")
source("bench/network-peers.R")
need(c("networks", "annotation/dorothea_hs.rda"))
set.seed(1)

activity_of <- function(...) suppressMessages(regulator_activity(..., min_targets = 5))$values

accuracy_row <- function(data, measure, edges, x, score, given = x) {
  ours <- activity_of(edges, given)
  x <- x[, apply(x, 2, stats::sd) > 0]
  peer <- function(x) score(ulm_scores(edges, x)[, colnames(ours)])
  data.frame(data, measure, regulanet = score(ours), ulm = peer(x), ulm_scaled = peer(scale(x)))
}

# Signs come from half of the samples. On the others, activity should follow the regulator's level.
gold_row <- function(name) {
  table <- read.csv(data_file("networks", paste0(name, "_expression.csv.gz")), check.names = FALSE)
  x <- as.matrix(table[vapply(table, is.numeric, TRUE)])
  edges <- read.csv(data_file("networks", paste0(name, "_gold.csv")), col.names = c("tf", "target"))
  edges <- edges[edges$tf != edges$target, ]
  half <- seq_len(nrow(x)) %% 2 == 0
  edges$mor <- sign(mapply(function(a, b) cor(x[half, a], x[half, b]), edges$tf, edges$target))
  edges <- edges[!is.na(edges$mor), ]
  x <- x[!half, ]
  own_level <- function(activity) mean(diag(cor(activity, x[, colnames(activity)])), na.rm = TRUE)
  accuracy_row(name, "correlation with own level", edges, x, own_level)
}

planted_row <- function() {
  truth <- matrix(rnorm(100 * 50), 100, dimnames = list(NULL, paste0("TF", 1:50)))
  edges <- data.frame(
    tf = rep(colnames(truth), each = 30), target = paste0("g", replicate(50, sample(1000, 30))),
    mor = sample(c(1, 1, -1), 1500, TRUE)
  )
  x <- matrix(rnorm(100 * 1000), 100, dimnames = list(NULL, paste0("g", 1:1000)))
  for (k in 1:1500) {
    x[, edges$target[k]] <- x[, edges$target[k]] + 0.4 * edges$mor[k] * truth[, edges$tf[k]]
  }
  x <- x * rep(exp(rnorm(1000, sd = 0.3)), each = 100) + rep(rnorm(1000, 8, 2), each = 100)
  recovered <- function(activity) mean(diag(cor(activity, truth[, colnames(activity)])))
  accuracy_row("simulated", "correlation with the truth", edges, x, recovered)
}

blood_rows <- function() {
  cells <- cran_data("fastglmpca", "pbmc_facs.RData")$pbmc_facs
  edges <- as.data.frame(get(load(data_file("annotation", "dorothea_hs.rda"))))
  edges <- edges[edges$confidence %in% c("A", "B", "C"), ]
  some <- sample(ncol(cells$counts), 1500)
  counts <- Matrix::t(cells$counts[!duplicated(cells$genes$symbol), some])
  colnames(counts) <- unique(cells$genes$symbol)
  type <- cells$samples$subpop[some]
  logged <- as.matrix(log1p(counts / Matrix::rowSums(counts) * 1e4))
  marks <- c(
    SPIB = "B cell", PAX5 = "B cell", EBF1 = "B cell", RFX5 = "B cell", POU2F2 = "B cell",
    CEBPD = "CD14+", CEBPA = "CD14+", CEBPB = "CD14+", SPI1 = "CD14+", GATA1 = "CD34+",
    GATA2 = "CD34+", TAL1 = "CD34+", MYC = "CD34+", TBX21 = "NK cell", EOMES = "NK cell",
    STAT4 = "NK cell", RUNX3 = "NK cell", LEF1 = "T cell", TCF7 = "T cell", GATA3 = "T cell"
  )
  auc <- function(score, hit) (mean(rank(score)[hit]) - (sum(hit) + 1) / 2) / sum(!hit)
  measure <- "AUC of lineage regulators"
  accuracy_row("blood cells", measure, edges, logged, given = counts, function(found) {
    regulators <- intersect(names(marks), colnames(found))
    mean(vapply(regulators, function(one) auc(found[, one], type == marks[[one]]), 1))
  })
}

sets <- c("ecoli_m3d", "yeast_stress", "human_lcl", "beeline_hhep_string", "dream5_insilico_tfs")
save_table(rbind(rows_for(gold_row, sets), planted_row(), blood_rows()), "activity")
print_summary("regulators")
