# Bioconductor's containers and Seurat's, which all hold a row a feature. An entry has:
#   assays    function of the object: its assays' names, the default first
#   values    function of the object and an assay's position
#   samples, features  functions of the object, those values and that position: the annotation, or
#             NULL

list_container <- function(assays, samples) {
  list(
    assays = function(x) intersect(assays, names(x)),
    values = function(x, position) x[[intersect(assays, names(x))[[position]]]],
    samples = function(x, ...) x[[samples]], features = function(x, ...) x[["genes"]]
  )
}

eset_assays <- function(x) {
  assays <- Biobase::assayDataElementNames(x)
  union(intersect(c("exprs", "counts", "betas"), assays), assays)
}

containers <- list(
  SummarizedExperiment = list(
    assays = function(x) {
      SummarizedExperiment::assayNames(x) %||% character(length(SummarizedExperiment::assays(x)))
    },
    values = function(x, position) SummarizedExperiment::assay(x, position),
    samples = function(x, ...) SummarizedExperiment::colData(x),
    features = function(x, ...) SummarizedExperiment::rowData(x)
  ),
  eSet = list(
    assays = eset_assays,
    values = function(x, position) Biobase::assayDataElement(x, eset_assays(x)[[position]]),
    samples = function(x, ...) Biobase::pData(x), features = function(x, ...) Biobase::fData(x)
  ),
  DGEList = list_container("counts", "samples"),
  EList = list_container("E", "targets"),
  EListRaw = list_container("E", "targets"),
  MAList = list_container(c("M", "A"), "targets"),
  Seurat = list(
    assays = function(x) seurat_matrices(x), values = function(...) seurat_values(...),
    samples = function(x, values, ...) seurat_annotation(x@meta.data, colnames(values)),
    features = function(...) seurat_features(...)
  )
)

find_container <- function(x) {
  if (identical(class(x), "list") && "countsFromAbundance" %in% names(x)) {
    # What tximport returns has no class.
    return(list_container(c("counts", "abundance"), "samples"))
  }
  if (!isS4(x)) {
    return(NULL)
  }
  # An object from a file may come before the package that says what its class extends.
  if (!methods::isClass(class(x))) {
    check_installed(attr(class(x), "package"), paste("for an object of class", class(x)))
  }
  containers[[Find(function(class) inherits(x, class), names(containers)) %||% "none"]]
}

# The assays whose meaning SingleCellExperiment lays down.
assay_scales <- c(logcounts = "log2", normcounts = "linear", cpm = "linear", tpm = "linear")

table_from_container <- function(x, container, assay, features, name, sparse) {
  assays <- container$assays(x)
  # An eSet lists its assays by the alphabet, so the first need not hold the measurements.
  if (is.null(assay) && inherits(x, "eSet") && length(assays) > 1L) {
    if (!assays[[1L]] %in% c("exprs", "counts", "betas")) {
      abort("{.arg {name}} has several assays. Set {.arg assay} to one of {quote_some(assays)}.")
    }
  }
  if (length(assays) == 0L) abort("The object has no assay.")
  chosen <- choose_position(complete_assay(assay, assays), assays, "assay")
  values <- container$values(x, chosen)
  if (is.data.frame(values)) values <- as.matrix(values)
  frame <- function(about) {
    if (length(dim(about)) == 2L) {
      about <- as.data.frame(about, optional = TRUE)
      new_frame(as.list(about), nrow(about))
    }
  }
  table <- table_from_matrix(
    values, frame(container$samples(x, values, chosen)),
    frame(container$features(x, values, chosen)), features, name, sparse,
    by_feature = TRUE
  )
  assay <- assays[[chosen]]
  kind <- sub(".*/", "", assay)
  scale <- if (kind == "counts") scale_of_kind(kind, table$values) else assay_scales[kind]
  c(table, list(
    assay = if (nzchar(assay)) assay else chosen, scale = if (!is.na(scale)) unname(scale),
    notes = if (kind != assay) sprintf("Took %s; `assay` chooses another.", quote_some(assay))
  ))
}

# Either half of a name such as "RNA/counts" stands for the first assay that has it.
complete_assay <- function(assay, assays) {
  if (!rlang::is_string(assay) || assay %in% assays) {
    return(assay)
  }
  c(assays[sub("/.*", "", assays) == assay | sub(".*/", "", assays) == assay], assay)[[1L]]
}

# The position among `names` of a user's `choice`, by name or by number. NULL is the first.
choose_position <- function(choice, names, name) {
  if (is.character(choice)) {
    return(match(check_choice(check_string(choice, name), names, name), names))
  }
  check_count(choice %||% 1L, min = 1, max = length(names), name = name)
}

# The `assay` to read from new data, for a fit that was made from the assay `fitted`.
assay_like <- function(x, fitted) {
  container <- find_container(x)
  if (is.null(container) || is.null(fitted)) {
    return(NULL)
  }
  assays <- container$assays(x)
  if (fitted %in% assays || is.numeric(fitted) && fitted <= length(assays)) {
    return(fitted)
  }
  if (length(assays) > 1L) {
    abort(c(
      "The fit was made from the assay {quote_some(fitted)}, which the new data lack.",
      i = "Set {.arg assay} to the one of {quote_some(assays)} that is on the same scale."
    ))
  }
  NULL
}
