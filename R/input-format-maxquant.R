# MaxQuant's tables of protein groups, peptides and modified sites. read.table() turns the spaces
# in their headings into dots, and people save the result.

detect_maxquant <- function(source, options) {
  is_evidence <- all(c("rawfile", "modifiedsequence") %in% source$keys)
  is_evidence || !is.na(find_column(source, c(maxquant_ids, "leadingrazorprotein"))) &&
    length(maxquant_quantities(source$titles)) > 0L
}

maxquant_ids <- c("proteinids", "majorityproteinids", "positionswithinproteins")

maxquant_quantities <- function(titles) {
  # A site's values are also given by its peptides' number of modifications, as "___1".
  titles[grepl("___\\d$", titles)] <- ""
  not_ratio <- "(?!normalized|variability|count|iso.count|type|shift|localized|nmods|unmod)"
  found <- find_quantities(titles, c(
    corrected = "^reporter.intensity.corrected.(\\d+(..*)?)$",
    reporter = "^reporter.intensity.(?:not.corrected.)?(\\d+(..*)?)$",
    ratio = "^ratio.([HM].L.normalized(..*)?)$",
    plain_ratio = paste0("^ratio.([HM].L(.", not_ratio, ".*)?)$"),
    lfq = "^lfq.intensity.(.+)$", plain = "^intensity.(.+)$",
    ibaq = "^ibaq.(?!peptides$)(.+)$", counts = "^ms.ms.count.(.+)$"
  ))
  # Beside the columns of each experiment stand their totals, which name none.
  by_experiment <- function(at, total) {
    is_total <- grepl(total, names(at))
    if (all(is_total)) at else at[!is_total]
  }
  for (kind in intersect(c("corrected", "reporter"), names(found))) {
    found[[kind]] <- by_experiment(found[[kind]], "^\\d+$")
  }
  for (kind in intersect(c("ratio", "plain_ratio"), names(found))) {
    names(found[[kind]]) <- sub("(?i).normalized", "", names(found[[kind]]), perl = TRUE)
    at <- by_experiment(found[[kind]], "^[HM].L$")
    if (all(grepl("^H.L.", names(at)))) names(at) <- substring(names(at), 5L)
    found[[kind]] <- at
  }
  if (any(grepl("^H[ .]", names(found$plain)))) found$plain <- by_experiment(found$plain, "^[HML]$")
  found
}

read_maxquant <- function(source, options) {
  if ("rawfile" %in% source$keys) {
    abort_unsupported("MaxQuant's table of evidence or spectra", "Read {.file proteinGroups.txt}.")
  }
  is_sites <- "positionswithinproteins" %in% source$keys
  is_peptides <- "leadingrazorprotein" %in% source$keys
  ids <- if (is_sites) c("protein", "proteins") else if (is_peptides) "sequence" else maxquant_ids
  quantities <- maxquant_quantities(source$titles)
  data <- read_proteins(source, options, "MaxQuant", quantities, find_column(source, ids), c(
    maxquant_ids, "proteinnames", "genenames", "fastaheaders", "leadingrazorprotein",
    if (is_sites) c("aminoacid", "localizationprob", "position")
  ))
  about <- by_key(data$features)
  if (is_sites) {
    position <- about[["position"]] %||% sub(";.*", "", about$positionswithinproteins)
    colnames(data$values) <- paste0(sub(";.*", "", colnames(data)), "_", about$aminoacid, position)
  }
  data <- name_by_leading(data, if (is_sites) "site" else if (is_peptides) "peptide" else "protein")
  data <- drop_decoys(add_described_genes(data, about$fastaheaders), options)
  # Names such as "treated_01" give the design, but channels and their sets do not.
  group <- sub("[ ._-](rep|r)?[0-9]+$", "", rownames(data), ignore.case = TRUE)
  is_labelled <- any(c("corrected", "reporter") %in% names(quantities))
  if (!is_labelled && anyDuplicated(group) > 0L && length(unique(group)) > 1L) {
    data$samples$group <- group
  }
  data
}
