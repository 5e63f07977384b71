# master_regulators() beside decoupleR and viper, its p-values under two kinds of shuffle, and
# modules' scores beside WGCNA's eigengenes. It needs those three packages and limma, and
# REGULANET_PBMC and REGULANET_DOROTHEA as in activity.R.

source("bench/common.R")
set.seed(1)

quietly <- function(code) suppressWarnings(suppressMessages(code))
masters <- function(...) quietly(master_regulators(..., min_targets = 5))
read_data <- function(...) utils::read.csv(data_file(...), check.names = FALSE)
t_statistics <- function(x, y) {
  limma::eBayes(limma::lmFit(t(x), stats::model.matrix(~y)))$t[, 2]
}
logged <- function(counts, total = 1e4) as.matrix(log1p(counts / Matrix::rowSums(counts) * total))

dorothea <- as.data.frame(get(load(Sys.getenv("REGULANET_DOROTHEA"))))
curated <- dorothea[dorothea$confidence %in% c("A", "B", "C"), c("tf", "target", "mor")]
blood <- readRDS(data_file("cells", "blood_interferon.rds"))
breast <- read_data("cohorts", "breast_er.csv.gz")
breast <- breast[breast$cohort == "expO", ]
lcl <- as.matrix(read_data("networks", "human_lcl_expression.csv.gz"))
ecoli <- as.matrix(read_data("networks", "ecoli_m3d_expression.csv.gz"))
sorted <- get(load(Sys.getenv("REGULANET_PBMC")))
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
  ulm <- decoupleR::run_ulm(cbind(signature), data.frame(source = edges$tf, edges[-1]))
  ulm <- ulm$score[match(ours$regulator, ulm$source)]
  regulons <- lapply(split(edges, edges$tf), function(own) {
    list(tfmode = stats::setNames(own$mor, own$target), likelihood = rep(1, nrow(own)))
  })
  viper <- viper::msviper(signature, regulons, minsize = 5, ges.filter = FALSE, verbose = FALSE)
  viper <- viper$es$nes[ours$regulator]
  shuffled <- replicate(100, simplify = FALSE, {
    masters(curated, stats::setNames(signature, sample(names(signature))))
  })
  data.frame(
    signature = name, regulators = nrow(ours), viper = cor(ours$score, viper),
    ulm = cor(ours$score, ulm), ulm_with_viper = cor(ulm, viper),
    genes_shuffled_p_05 = mean(vapply(shuffled, function(one) mean(one$p_value < 0.05), 0)),
    any_q_05 = mean(vapply(shuffled, function(one) any(one$q_value < 0.05), TRUE)),
    highest = toString(utils::head(ours$regulator[ours$score > 0], 4))
  )
}
print_table(do.call(rbind, Map(agreement_row, signatures, names(signatures))), digits = 2)

# With the labels shuffled, nothing differs.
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
print_table(digits = 2, rbind(
  label_row("human_lcl", "DoRothEA", curated, lcl),
  label_row("human_lcl", "inferred", nets$lcl, lcl),
  label_row("ecoli_m3d", "curated", read_data("networks", "ecoli_m3d_gold.csv"), ecoli),
  label_row("ecoli_m3d", "inferred", nets$ecoli, ecoli)
))

module_row <- function(data, x, net = quietly(infer_network(given)), given = x) {
  modules <- gene_modules(net)
  modules <- modules[modules$module %in% which(tabulate(modules$module) >= 10), ]
  scores <- quietly(regulator_activity(modules, given))$values
  eigengenes <- WGCNA::moduleEigengenes(x[, modules$gene], modules$module)$eigengenes
  r <- abs(diag(cor(scores, eigengenes[sub("module_", "ME", colnames(scores))])))
  data.frame(data, modules = length(r), median_r = stats::median(r), least_r = min(r))
}
# Scaled to 10,000 counts, far above these cells' depth, the largest eigengene follows depth.
usual <- logged(blood$counts, stats::median(Matrix::rowSums(blood$counts)))
print_table(rbind(
  module_row("breast_er", as.matrix(breast[-(1:3)])), module_row("human_lcl", lcl, nets$lcl),
  module_row("ecoli_m3d", ecoli, nets$ecoli),
  module_row("blood_interferon, median depth", usual, given = blood$counts),
  module_row("blood_interferon, 10,000", logged(blood$counts), given = blood$counts)
))
