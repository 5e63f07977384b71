# Spectronaut's reports: pivoted, with headings such as "[1] run.raw.PG.Quantity", or long.

detect_spectronaut <- function(source, options) {
  any(spectronaut_ids %in% source$keys)
}

read_spectronaut <- function(source, options) {
  options$na <- c(options$na, "Filtered")
  is_long <- any(c("rfilename", "rlabel") %in% source$keys)
  read <- if (is_long) read_spectronaut_long else read_spectronaut_pivot
  drop_decoys(read(source, options), options)
}

spectronaut_ids <- c("pgproteingroups", "pgproteinaccessions", "pguniprotids", "pggenes")
spectronaut_described <- c(
  spectronaut_ids, "pgproteinnames", "pgproteindescriptions", "pgorganisms"
)

read_spectronaut_long <- function(source, options) {
  read_long(source, options, list(
    label = "a Spectronaut report", sample = c("rfilename", "rlabel"), feature = spectronaut_ids,
    described = c("rcondition", "rreplicate", "rlabel", spectronaut_described),
    quantities = c(quantity = "pgquantity", ms2 = "pgms2quantity", ms1 = "pgms1quantity"),
    limits = c(egisdecoy = 0), zero_is_missing = TRUE
  ))
}

read_spectronaut_pivot <- function(source, options) {
  kinds <- c(
    quantity = "PG.Quantity", ms2 = "PG.MS2Quantity", ms1 = "PG.MS1Quantity",
    log2 = "PG.Log2Quantity", ibaq = "PG.IBAQ"
  )
  id <- find_column(source, c("egprecursorid", "egmodifiedsequence", "pepstrippedsequence"))
  if (!is.na(id)) kinds <- c(precursor = "EG.TotalQuantity.*", peptide = "PEP.Quantity")
  patterns <- stats::setNames(
    sprintf("^(?:\\[\\d+\\] |X[.]\\d+[.]{2})?(.+)[.]%s$", kinds), names(kinds)
  )
  read_proteins(
    source, options, "Spectronaut", find_quantities(source$titles, patterns),
    if (is.na(id)) find_column(source, spectronaut_ids) else id, spectronaut_described,
    with_zeros = "log2"
  )
}
