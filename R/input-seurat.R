# Seurat objects, as an entry of `containers`. An assay of version 3 or 4 has its matrices in slots.
# One of version 5 has layers, each of some cells and features, which split() parts by sample. Both
# are read by their documented slots, since no one release of SeuratObject has accessors for both.

# Each matrix is named "assay/layer". The default assay comes first, and counts before the rest.
seurat_matrices <- function(x) {
  assays <- names(x@assays)
  # The default is often one that integration or SCTransform() made from the counts.
  has_raw_counts <- function(name) {
    "counts" %in% seurat_layers(x@assays[[name]]) && class(x@assays[[name]]) != "SCTAssay"
  }
  assays <- union(Find(has_raw_counts, c(x@active.assay, intersect("RNA", assays))), c(
    x@active.assay, assays
  ))
  unlist(lapply(assays, function(name) file.path(name, seurat_layers(x@assays[[name]]))))
}

seurat_layers <- function(assay) {
  layers <- if (methods::.hasSlot(assay, "layers")) {
    unique(layer_stems(names(assay@layers)))
  } else {
    is_filled <- function(name) length(methods::slot(assay, name)) > 0L
    Filter(is_filled, c("counts", "data", "scale.data"))
  }
  layers[order(match(layers, c("counts", "data")))]
}

layer_stems <- function(layers) {
  sub("^(counts|data|scale[.]data)[.].*", "\\1", layers)
}

seurat_assay <- function(x, position) {
  x@assays[[dirname(seurat_matrices(x)[[position]])]]
}

seurat_values <- function(x, position) {
  assay <- seurat_assay(x, position)
  layer <- basename(seurat_matrices(x)[[position]])
  values <- if (methods::.hasSlot(assay, "layers")) {
    join_layers(assay, layer)
  } else {
    methods::slot(assay, layer)
  }
  cells <- intersect(rownames(x@meta.data), colnames(values))
  if (identical(cells, colnames(values))) values else values[, cells, drop = FALSE]
}

# As JoinLayers(): a feature that a layer lacks is zero in its cells.
join_layers <- function(assay, stem) {
  layers <- names(assay@layers)[layer_stems(names(assay@layers)) == stem]
  # After JoinLayers() or a sketch, the whole layer may stand beside parts of it.
  if (stem %in% layers) layers <- stem
  members <- function(map, layer) attr(map, "dimnames")[[1L]][layer_flags(map, layer)]
  features <- Reduce(union, lapply(layers, members, map = assay@features))
  features <- intersect(attr(assay@features, "dimnames")[[1L]], features)
  parts <- lapply(layers, function(layer) {
    values <- assay@layers[[layer]]
    if (!is.matrix(values) && !inherits(values, c("Matrix", "DelayedArray"))) {
      abort(c(
        "The layer {quote_some(layer)} is {.obj_type_friendly {values}}, which cannot be read.",
        i = "Convert it with {.code as(layer, \"dgCMatrix\")}, or save it as {.file .h5ad}."
      ))
    }
    rows <- match(members(assay@features, layer), features)
    if (length(rows) < length(features)) {
      shape <- c(length(features), length(rows))
      places <- Matrix::sparseMatrix(rows, seq_along(rows), x = 1, dims = shape)
      values <- places %*% sparse_matrix(values)
    }
    `dimnames<-`(values, list(features, members(assay@cells, layer)))
  })
  if (length(parts) == 1L) parts[[1L]] else do.call(cbind, lapply(parts, sparse_matrix))
}

# A LogMap is a logical matrix of cells, or features, by layers.
layer_flags <- function(map, layer) {
  names <- attr(map, "dimnames")
  attributes(map) <- NULL
  map[seq_along(names[[1L]]) + length(names[[1L]]) * (match(layer, names[[2L]]) - 1)]
}

# The rows of `about` for `names`, if it has any columns.
seurat_annotation <- function(about, names) {
  if (length(about) > 0L) about[match(names, rownames(about)), , drop = FALSE]
}

seurat_features <- function(x, values, position) {
  assay <- seurat_assay(x, position)
  about <- if (!methods::.hasSlot(assay, "layers")) assay@meta.features else assay@meta.data
  if (methods::.hasSlot(assay, "layers") && length(about) > 0L) {
    rownames(about) <- attr(assay@features, "dimnames")[[1L]]
  }
  seurat_annotation(about, rownames(values))
}
