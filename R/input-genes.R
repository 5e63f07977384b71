# The gene that an accession or a probe stands for, where the data say so.

# Headings in lower case and without punctuation, the most telling first.
gene_headings <- c(
  "genesymbol", "symbol", "hgncsymbol", "mgisymbol", "hugosymbol", "entrezgenesymbol",
  "prgenesymbol", "genename", "genenames", "externalgenename", "genesymbols", "featurename",
  "pggenes", "genes", "gene", "ilmngene", "identifier", "assay", "feature"
)

# Each feature's gene, named by feature, from a table or expression data. It is NA for a feature
# with no gene, and the whole is NULL if the genes add nothing to the features' names.
gene_names <- function(table) {
  about <- table[["features"]]
  features <- colnames(table$values)
  headings <- tolower(gsub("[^A-Za-z]", "", names(about), useBytes = TRUE))
  for (j in stats::na.omit(match(gene_headings, headings))) {
    if (!is.character(about[[j]]) && !is.factor(about[[j]])) next
    genes <- trim_spaces(sub("(;| ?///).*", "", as.character(about[[j]])))
    genes[genes %in% c("---", missing_words)] <- NA
    if (any(genes != features, na.rm = TRUE)) {
      return(stats::setNames(genes, features))
    }
  }
  NULL
}

# For prints and plots: "P02768 (ALB)". `genes` comes from gene_names().
with_gene_names <- function(features, genes) {
  gene <- unname(genes[match(features, names(genes))])
  shown <- which(gene != features)
  replace(features, shown, sprintf("%s (%s)", features[shown], gene[shown]))
}
