# Genes' names: the one that an accession or a probe stands for, and how two lists are matched.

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

# Where each of `names` is in `genes`, or NA. Spaces at the ends count only to tell two genes apart.
match_genes <- function(names, genes) {
  distinct <- unique(names)
  found <- match(distinct, genes, incomparables = NA)
  absent <- which(is.na(found))
  found[absent] <- match(trim_spaces(distinct[absent]), trim_spaces(genes), incomparables = NA)
  if (anyNA(found)) found <- match_any_case(distinct, genes, found)
  found[match(names, distinct)]
}

# Case can tell genes apart, as the fly's dl from its Dl. So it is ignored only between lists that
# differ in it as a rule, and only for a name that each list spells in one way.
match_any_case <- function(names, genes, found) {
  spelt <- lapply(list(names, genes), trim_spaces)
  keys <- lapply(spelt, function(x) gsub("([a-z]+)", "\\U\\1", x, perl = TRUE, useBytes = TRUE))
  twins <- unlist(Map(function(key, name) repeated_in(key[!duplicated(name)]), keys, spelt))
  other <- replace(match(keys[[1L]], keys[[2L]], incomparables = NA), !is.na(found), NA)
  if (sum(!is.na(other)) <= sum(!is.na(found))) {
    return(found)
  }
  is_twin <- keys[[1L]] %in% twins
  taken <- which(!is.na(other) & !is_twin)
  signal_notes(
    if (length(taken) > 0L) {
      sprintf(
        "Case is ignored to match %s, such as %s to %s; it often differs between species.",
        count_of(length(taken), "name"), quote_some(names[[taken[[1L]]]]),
        quote_some(genes[[other[[taken[[1L]]]]]])
      )
    },
    note_names("Not matched, as only case tells two genes apart", names[!is.na(other) & is_twin]),
    tell = TRUE
  )
  replace(found, taken, other[taken])
}
