# Regulons and modules where the biology is known: blood, myoblasts and a CRISPR screen. It needs
# HSMMSingleCell, and the files that REGULANET_FACTORS, REGULANET_BLOOD and REGULANET_CRISPR name.

source("bench/common.R")
set.seed(1)

factors <- readLines(Sys.getenv("REGULANET_FACTORS"))
infer <- function(...) suppressMessages(infer_network(...))
load_named <- function(name) get(load(Sys.getenv(name)))

show_regulons <- function(net, regulators) {
  found <- regulons(net)
  targets <- split(paste0(found$target, ifelse(found$sign < 0, " (-)", "")), found$regulator)
  cat(sprintf(
    "\n%d edges, from %d of %d regulators; %d repress, %d of them a ribosomal gene.\n\n",
    nrow(found),
    length(targets), length(net$regulators), sum(found$sign < 0),
    sum(found$sign < 0 & grepl("^RP[LS]", found$target))
  ))
  best <- vapply(targets[regulators], function(genes) toString(utils::head(genes, 6)), "")
  print_table(data.frame(regulators, targets = lengths(targets[regulators]), best))
}

show_modules <- function(net, markers) {
  modules <- gene_modules(net)
  found_in <- lapply(markers, function(genes) modules$module[match(genes, modules$gene)])
  cat("\n")
  print_table(data.frame(
    markers = names(markers), modules = vapply(found_in, toString, ""),
    genes = tabulate(modules$module)[vapply(found_in, `[[`, 1L, 1L)]
  ))
}

blood <- suppressMessages(BiocGenerics::updateObject(load_named("REGULANET_BLOOD")))
counts <- t(as.matrix(SummarizedExperiment::assay(blood)))
colnames(counts) <- make.unique(as.character(SummarizedExperiment::rowData(blood)$feature))
net <- infer(counts, regulators = factors)
show_regulons(net, c("SPI1", "TCF7", "STAT1", "IRF7", "XBP1"))
markers <- list(
  monocytes = c("S100A8", "LYZ", "TYROBP"), interferon = c("ISG15", "MX1", "IFI6"),
  `B cells` = c("CD79A", "MS4A1", "CD74"), `NK cells` = c("GNLY", "NKG7", "GZMB"),
  `T cells` = c("CD3D", "IL7R", "CCR7"), `heat shock` = c("HSPA1A", "HSPH1", "DNAJB1"),
  ribosome = c("RPS6", "RPL13", "RPL3")
)
show_modules(net, markers)

stimulated <- readRDS(data_file("cells", "blood_interferon.rds"))
net <- infer(stimulated$counts, regulators = factors)
show_regulons(net, c("SPI1", "STAT1", "IRF7"))
show_modules(net, markers[1:2])

utils::data(
  list = c("HSMM_expr_matrix", "HSMM_gene_annotation", "HSMM_sample_sheet"),
  package = "HSMMSingleCell"
)
levels <- t(log2(1 + HSMM_expr_matrix))
colnames(levels) <- make.unique(as.character(HSMM_gene_annotation$gene_short_name))
levels <- levels[, colMeans(levels > 0) > 0.15]
levels <- levels[, rank(-apply(levels, 2L, stats::var)) <= 3000]
for (time in list(NULL, HSMM_sample_sheet$Pseudotime)) {
  show_regulons(infer(levels, regulators = factors, time = time), c("MEF2C", "MYOG"))
}

# Cells whose reads of guides are over 80% of one guide.
screen <- load_named("REGULANET_CRISPR")
guides <- as.matrix(screen$grna_matrix)
is_clear <- apply(guides, 2L, max) > 0.8 * colSums(guides)
guide <- rownames(guides)[apply(guides, 2L, which.max)][is_clear]
target <- with(screen$grna_target_data_frame, as.character(grna_target[match(guide, grna_id)]))
cells <- Matrix::t(screen$response_matrix)[is_clear, ]
show_regulons(
  infer(cells, perturbed = target, regulators = target), c("STAT1", "IFNGR1", "JAK2", "SMAD4")
)
false_targets <- vapply(rep(c(20, 100, 1000), each = 20), FUN.VALUE = 0, function(n) {
  relabelled <- replace(target, sample(which(target == "non-targeting"), n), "idle")
  nrow(regulons(infer(cells, perturbed = relabelled, regulators = "idle")))
})
cat(sprintf(
  "\nControl cells relabelled as a knock-out had targets in %d of %d draws, and at most %d.\n",
  sum(false_targets > 0), length(false_targets), max(false_targets)
))
