# master_regulators() on limma's t statistics and DoRothEA's levels A to C: its agreement with viper
# and with decoupleR's linear model, and its p-values under two kinds of shuffle. Then modules'
# scores beside their first principal components, which are WGCNA's eigengenes.

source("bench/common.R")
source("bench/accuracy-data.R")
source("bench/network-peers.R")
need(c("cells", "cohorts", "networks", "annotation/dorothea_hs.rda"), c("limma", "viper"))
set.seed(1)

masters <- function(...) quietly(master_regulators(..., min_targets = 5))
read_data <- function(...) utils::read.csv(data_file(...), check.names = FALSE)
t_statistics <- function(x, y) {
  limma::eBayes(limma::lmFit(t(x), stats::model.matrix(~y)))$t[, 2]
}
logged <- function(counts, total = 1e4) as.matrix(log1p(counts / Matrix::rowSums(counts) * total))

dorothea <- as.data.frame(get(load(data_file("annotation", "dorothea_hs.rda"))))
curated <- dorothea[dorothea$confidence %in% c("A", "B", "C"), c("tf", "target", "mor")]
blood <- readRDS(data_file("cells", "blood_interferon.rds"))
breast <- read_data("cohorts", "breast_er.csv.gz")
breast <- breast[breast$cohort == "expO", ]
lcl <- as.matrix(read_data("networks", "human_lcl_expression.csv.gz"))
ecoli <- as.matrix(read_data("networks", "ecoli_m3d_expression.csv.gz"))
sorted <- cran_data("fastglmpca", "pbmc_facs.RData")$pbmc_facs
counts <- Matrix::t(sorted$counts[!duplicated(sorted$genes$symbol), ])
colnames(counts) <- unique(sorted$genes$symbol)
cells <- logged(counts[, Matrix::colSums(counts > 0) > 40])

signatures <- c(
  list(
    interferon = t_statistics(logged(blood$counts), blood$cells$condition == "stim"),
    `breast ER` = t_statistics(as.matrix(breast[-(1:3)]), breast$class == "ER_positive")
  ),
  lapply(stats::setNames(nm = c("B cell", "CD14+", "NK cell")), function(type) {
    t_statistics(cells, sorted$samples$subpop == type)
  })
)

agreement_row <- function(signature, name) {
  ours <- masters(curated, signature)
  edges <- curated[curated$target %in% names(signature) & curated$tf %in% ours$regulator, ]
  ulm <- ulm_scores(edges, rbind(signature))[1, ours$regulator]
  regulons <- lapply(split(edges, edges$tf), function(own) {
    list(tfmode = stats::setNames(own$mor, own$target), likelihood = rep(1, nrow(own)))
  })
  viper <- viper::msviper(signature, regulons, minsize = 5, ges.filter = FALSE, verbose = FALSE)
  viper <- viper$es$nes[ours$regulator]
  shuffled <- replicate(20, simplify = FALSE, {
    masters(curated, stats::setNames(signature, sample(names(signature))))
  })
  data.frame(
    signature = name, regulators = nrow(ours), viper = cor(ours$score, viper),
    ulm = cor(ours$score, ulm), ulm_with_viper = cor(ulm, viper),
    genes_shuffled_p_05 = mean(vapply(shuffled, function(one) mean(one$p_value < 0.05), 0)),
    highest = toString(utils::head(ours$regulator[ours$score > 0], 4))
  )
}
save_table(rows_for(agreement_row, signatures, names(signatures)), "master-regulators")

# With the labels shuffled nothing differs, but a regulator's targets still move together. The
# shares are of regulators that pass, for master_regulators() and for a screen of activities.
label_row <- function(data, network, net, x) {
  activity <- quietly(regulator_activity(net, x, min_targets = 5))
  shares <- replicate(40, {
    y <- sample(rep_len(c("a", "b"), nrow(x)))
    found <- masters(net, t_statistics(x, y))
    tested <- quietly(screen_markers(activity$values, y, normalise = "none", subject = FALSE))
    c(
      p_05 = mean(found$p_value < 0.05), q_05 = mean(found$q_value < 0.05),
      screen_p_05 = mean(tested$p_value < 0.05), screen_q_05 = mean(tested$q_value < 0.05)
    )
  })
  data.frame(data, network, t(rowMeans(shares)))
}
factors <- function(name) readLines(data_file("networks", paste0(name, "_regulators.txt")))
nets <- quietly(list(
  lcl = infer_network(lcl, regulators = factors("human_lcl")),
  ecoli = infer_network(ecoli, regulators = factors("ecoli_m3d"))
))
save_table(name = "master-regulators-shuffled", rbind(
  label_row("human_lcl", "DoRothEA", curated, lcl),
  label_row("human_lcl", "inferred", nets$lcl, lcl),
  label_row("ecoli_m3d", "curated", read_data("networks", "ecoli_m3d_gold.csv"), ecoli),
  label_row("ecoli_m3d", "inferred", nets$ecoli, ecoli)
))

module_row <- function(data, x, net = quietly(infer_network(given)), given = x) {
  modules <- gene_modules(net)
  modules <- modules[modules$module %in% which(tabulate(modules$module) >= 10), ]
  scores <- quietly(regulator_activity(modules, given))$values
  r <- vapply(colnames(scores), FUN.VALUE = 0, function(name) {
    genes <- modules$gene[paste0("module_", modules$module) == name]
    abs(cor(scores[, name], svd(scale(x[, genes]), 1, 0)$u)[[1]])
  })
  data.frame(data, modules = length(r), median_r = stats::median(r), least_r = min(r))
}
# Scaled to 10,000 counts, far above these cells' depth, the largest eigengene follows depth.
usual <- logged(blood$counts, stats::median(Matrix::rowSums(blood$counts)))
save_table(name = "module-scores", rbind(
  module_row("breast_er", as.matrix(breast[-(1:3)])), module_row("human_lcl", lcl, nets$lcl),
  module_row("ecoli_m3d", ecoli, nets$ecoli),
  module_row("blood_interferon, median depth", usual, given = blood$counts),
  module_row("blood_interferon, 10,000", logged(blood$counts), given = blood$counts)
))
print_summary("regulators")
