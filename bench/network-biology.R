# Regulons where the biology is known: blood, myoblasts and a CRISPR screen, with the transcription
# factors of Lambert et al. (2018) as regulators. `edges` and `repressive` count the whole network's
# direct edges. The second table has the modules in which the markers of blood's cell types fall.

source("bench/common.R")
need(
  c("annotation/lambert2018.txt", "cells/kang.rda", "cells/lowmoi_example_data.rda"),
  c("HSMMSingleCell", "SingleCellExperiment")
)
set.seed(1)

factors <- readLines(data_file("annotation", "lambert2018.txt"))
infer <- function(...) suppressMessages(infer_network(...))
load_cells <- function(file) get(load(data_file("cells", file)))

regulon_rows <- function(data, net, regulator) {
  found <- regulons(net)
  targets <- split(paste0(found$target, ifelse(found$sign < 0, " (-)", "")), found$regulator)
  data.frame(
    data,
    edges = nrow(found), repressive = sum(found$sign < 0), regulator,
    targets = lengths(targets[regulator]),
    best = vapply(targets[regulator], function(genes) toString(utils::head(genes, 6)), "")
  )
}

module_rows <- function(data, net, markers) {
  modules <- gene_modules(net)
  found_in <- lapply(markers, function(genes) modules$module[match(genes, modules$gene)])
  data.frame(
    data,
    markers = names(markers), modules = vapply(found_in, toString, ""),
    genes = tabulate(modules$module)[vapply(found_in, `[[`, 1L, 1L)]
  )
}

cells <- suppressMessages(BiocGenerics::updateObject(load_cells("kang.rda")))
counts <- t(as.matrix(SummarizedExperiment::assay(cells)))
colnames(counts) <- make.unique(as.character(SummarizedExperiment::rowData(cells)$feature))
blood <- infer(counts, regulators = factors)
counts <- readRDS(data_file("cells", "blood_interferon.rds"))$counts
stimulated <- infer(counts, regulators = factors)

utils::data(list = c("HSMM_expr_matrix", "HSMM_gene_annotation"), package = "HSMMSingleCell")
levels <- t(log2(1 + HSMM_expr_matrix))
colnames(levels) <- make.unique(as.character(HSMM_gene_annotation$gene_short_name))
levels <- levels[, colMeans(levels > 0) > 0.15]
myoblasts <- infer(levels[, rank(-apply(levels, 2L, stats::var)) <= 3000], regulators = factors)

# Cells whose reads of guides are over 80% of one guide.
screen <- load_cells("lowmoi_example_data.rda")
guides <- as.matrix(screen$grna_matrix)
is_clear <- apply(guides, 2L, max) > 0.8 * colSums(guides)
guide <- rownames(guides)[apply(guides, 2L, which.max)][is_clear]
target <- with(screen$grna_target_data_frame, as.character(grna_target[match(guide, grna_id)]))
cells <- Matrix::t(screen$response_matrix)[is_clear, ]
knocked <- infer(cells, perturbed = target, regulators = target)

save_table(name = "network-biology", rbind(
  regulon_rows("blood", blood, c("SPI1", "TCF7", "STAT1", "IRF7", "XBP1")),
  regulon_rows("blood under interferon", stimulated, c("SPI1", "STAT1", "IRF7")),
  regulon_rows("myoblasts", myoblasts, c("MEF2C", "MYOG")),
  regulon_rows("CRISPR screen", knocked, c("STAT1", "IFNGR1", "JAK2", "SMAD4"))
))

markers <- list(
  monocytes = c("S100A8", "LYZ", "TYROBP"), interferon = c("ISG15", "MX1", "IFI6"),
  `B cells` = c("CD79A", "MS4A1", "CD74"), `NK cells` = c("GNLY", "NKG7", "GZMB"),
  `T cells` = c("CD3D", "IL7R", "CCR7"), `heat shock` = c("HSPA1A", "HSPH1", "DNAJB1"),
  ribosome = c("RPS6", "RPL13", "RPL3")
)
save_table(name = "network-modules", rbind(
  module_rows("blood", blood, markers),
  module_rows("blood under interferon", stimulated, markers[1:2])
))

# Control cells that are relabelled as a knock-out should get no target.
idle_row <- function(n_cells, draws = 10) {
  targets <- replicate(draws, {
    relabelled <- replace(target, sample(which(target == "non-targeting"), n_cells), "idle")
    nrow(regulons(infer(cells, perturbed = relabelled, regulators = "idle")))
  })
  data.frame(n_cells, draws, share_with_targets = mean(targets > 0))
}
save_table(rows_for(idle_row, c(20, 100, 1000)), "network-idle-guides")
print_summary("regulators")
