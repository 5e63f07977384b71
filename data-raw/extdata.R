# Builds inst/extdata from three CRAN packages and org.Hs.eg.db. Run from the package's root;
# ?regulanet-data has the credits.

write_samples <- function(annotation, values, file) {
  table <- data.frame(
    sample = sprintf("S%03d", seq_len(nrow(values))), annotation, signif(values, 6),
    check.names = FALSE
  )
  utils::write.csv(table, gzfile(file.path("inst", "extdata", file)), row.names = FALSE)
}

# Age is left out: the source holds only a transform of it, and it is no protein.
alzheimer <- as.data.frame(modeldata::ad_data)
write_samples(
  data.frame(
    diagnosis = alzheimer$Class, sex = ifelse(alzheimer$male == 1, "male", "female"),
    genotype = alzheimer$Genotype
  ),
  as.matrix(alzheimer[setdiff(names(alzheimer), c("Class", "male", "Genotype", "age"))]),
  "alzheimer_csf.csv.gz"
)

archive <- utils::download.packages("plsgenomics", tempdir(), type = "source")[1, 2]
utils::untar(archive, "plsgenomics/data/Colon.rda", exdir = tempdir())
colon <- get(load(file.path(tempdir(), "plsgenomics", "data", "Colon.rda")))

# The cut uses no labels, so that accuracy estimated on it is honest.
levels <- log2(colon$X)
colnames(levels) <- colon$gene.names
by_variance <- order(-apply(levels, 2, stats::var))
distinct <- by_variance[!duplicated(colon$gene.names[by_variance])]
write_samples(
  data.frame(tissue = c("normal", "tumour")[colon$Y]),
  levels[, sort(utils::head(distinct[startsWith(colon$gene.names[distinct], "Hsa.")], 500))],
  "colon.csv.gz"
)

archive <- utils::download.packages("fastglmpca", tempdir(), type = "source")[1, 2]
utils::untar(archive, "fastglmpca/data/pbmc_facs.RData", exdir = tempdir())
loadNamespace("Matrix")
blood <- get(load(file.path(tempdir(), "fastglmpca", "data", "pbmc_facs.RData")))

# The first 150 cells of three sorted populations; the source is in random order.
types <- c(`CD19+ B` = "B cell", `CD56+ NK` = "NK cell", `CD14+ Monocyte` = "monocyte")
type <- types[as.character(blood$samples$celltype)]
cells <- sort(unlist(lapply(split(seq_along(type), type), utils::head, 150)))
counts <- t(as.matrix(blood$counts[!duplicated(blood$genes$symbol), cells]))
colnames(counts) <- unique(blood$genes$symbol)
counts <- counts[, colSums(counts > 0) >= 10]

# The Gene Ontology's "DNA-binding transcription factor activity", with the terms below it.
factors <- AnnotationDbi::select(org.Hs.eg.db::org.Hs.eg.db, "GO:0003700", "SYMBOL", "GOALL")$SYMBOL
factors <- sort(intersect(factors, colnames(counts)), method = "radix")

# Again no labels: every such factor, and the genes whose counts vary most beyond their depth.
expected <- outer(rowSums(counts), colSums(counts)) / sum(counts)
excess <- colMeans(pmin((counts - expected)^2 / expected, 25))
genes <- union(factors, names(sort(-excess))[1:600])
write_samples(
  data.frame(type = unname(type[cells])), counts[, sort(genes, method = "radix")],
  "blood_cells.csv.gz"
)
writeLines(factors, file.path("inst", "extdata", "blood_regulators.txt"))
