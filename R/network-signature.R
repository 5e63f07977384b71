# A comparison's result becomes one normal score for each gene.

# As as_keys() gives them, in order of preference. DESeq2's `stat` has no sign in a likelihood ratio
# test, and so comes last.
signature_headings <- list(
  change = c("t", "logfc", "log2foldchange", "avglog2fc", "avglogfc", "log2fc", "effect", "stat"),
  p_value = c("pvalue", "pval")
)

# Normal scores, named by the kind of name that finds most of the `targets`.
read_signature <- function(signature, targets) {
  # edgeR's results are lists around their table.
  if (inherits(signature, c("TopTags", "DGELRT", "DGEExact"))) signature <- signature$table
  if (inherits(signature, "DataFrame")) signature <- plain_frame(signature)
  if (is.matrix(signature) && min(dim(signature)) == 1L) signature <- drop(signature)
  if (is.data.frame(signature)) {
    values <- table_order(signature)
    genes <- signature_genes(signature, targets)
  } else if (is.numeric(signature) && !is.null(names(signature))) {
    values <- as.double(signature)
    genes <- names(signature)
    warn_if_unsigned(values)
  } else {
    abort_argument(signature, "signature", paste(
      "a numeric vector named by gene, or a table from topTable(), topTags(), results() or",
      "screen_markers()"
    ))
  }
  used <- !is.na(values) & !genes %in% c(NA, "")
  if (length(unique(values[used])) < 2L) abort("{.arg signature} needs genes whose values differ.")
  gene <- factor(genes[used], unique(genes[used]))
  signal_notes(
    describe_any("Left out of `signature`, with no name or value: %s.", sum(!used), "row"),
    note_names("Averaged over their rows of `signature`", repeated_in(genes[used]))
  )
  means <- rowsum(normal_ranks(values[used]), as.integer(gene)) / tabulate(gene)
  stats::setNames(normal_ranks(c(means)), levels(gene))
}

normal_ranks <- function(values) {
  stats::qnorm(rank(values) / (length(values) + 1))
}

# Numbers that rise from the gene that is most surely down to the one that is most surely up.
table_order <- function(table) {
  columns <- by_key(Filter(is.numeric, table))
  if (!is.null(table[["marker"]]) && all(c("effect", "lower", "upper") %in% names(columns))) {
    check_one_screen(table)
    return(columns$effect / (columns$upper - columns$lower))
  }
  found <- lapply(signature_headings, function(keys) columns[intersect(keys, names(columns))][1L])
  change <- found$change[[1L]]
  if (is.null(change)) {
    abort(c(
      "{.arg signature} must say which way each gene moves, in one contrast.",
      x = "Its columns are {quote_some(names(table))}.",
      i = "Test one coefficient, or give a signed statistic as a vector named by gene."
    ))
  }
  warn_if_unsigned(change)
  p_value <- found$p_value[[1L]]
  if (is.null(p_value)) {
    return(change)
  }
  if (!any(p_value > 0.1, na.rm = TRUE)) {
    warn(c(
      "{.arg signature} has only {count_of(nrow(table), 'gene')} that changed, and no background.",
      i = "Give all that were tested, as with {.code n = Inf} in {.fn topTable} or {.fn topTags}."
    ))
  }
  evidence <- sign(change) * -log(pmax(p_value, .Machine$double.xmin))
  data.table::frankv(list(evidence, change), na.last = "keep") + 0 * evidence
}

check_one_screen <- function(screen) {
  if (length(unique(screen[["positive"]])) > 1L || anyDuplicated(screen[["marker"]]) > 0L) {
    abort(c(
      "{.arg signature} must be of one contrast, but this screen has several classes or groups.",
      i = "Give {.fn screen_markers} the {.arg positive} class, and take the rows of one group."
    ))
  }
}

warn_if_unsigned <- function(values) {
  if (!any(values < 0, na.rm = TRUE)) {
    warn(c(
      "{.arg signature} has no negative value, so its lowest genes are taken to be down.",
      i = "A p-value or an F statistic has no direction: give a signed statistic, or the table."
    ))
  }
}

# Row numbers are no names, although they would match Entrez's identifiers.
signature_genes <- function(table, targets) {
  can_name <- function(column) can_name_genes(column) && !is.logical(column)
  choices <- c(
    if (is.character(attr(table, "row.names"))) list(rownames(table)),
    lapply(Filter(can_name, table), as_text),
    if (!is.null(attr(table, "genes"))) list(unname(attr(table, "genes")[table[["marker"]]]))
  )
  if (length(choices) == 0L) {
    abort("{.arg signature} needs the genes' names, as its row names or in a column.")
  }
  count <- function(genes) sum(!is.na(with_notes(match_genes(targets, genes))$value))
  choices[[which.max(vapply(choices, count, 1L))]]
}
