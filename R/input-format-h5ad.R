# AnnData's .h5ad, by the "On-disk format" of its manual, and the two layouts before version 0.8.

detect_h5ad <- function(source, options = NULL) {
  source$kind == "hdf5" && all(c("obs", "var") %in% source$objects)
}

read_h5ad <- function(source, options) {
  paths <- h5ad_matrices(source)
  if (length(paths) == 0L) abort("The AnnData file has no matrix: neither {.field X} nor a layer.")
  kinds <- names(paths)
  kind <- if (is.null(options$intensity)) h5ad_counts(source, paths) else kinds[[1L]]
  kind <- choose_intensity(union(kind, kinds), options)
  samples <- read_h5ad_frame(source, "obs")
  features <- read_h5ad_frame(source, sub("X$", "var", if (kind == "raw") paths[[kind]] else "X"))
  data <- hdf5_data(
    hdf5_matrix(source, paths[[kind]]), samples$index, features$index, samples$columns,
    features$columns
  )
  signal_notes(paste(collapse = " ", c(
    sprintf(
      "Read as AnnData: %s, which %s counts, of %s.", quote_some(paths[[kind]]),
      if (data$scale == "counts") "holds" else "does not hold", count_of(nrow(data), "cell")
    ),
    note_other_kinds(kind, kinds)
  )))
  data <- keep_one_type(data, features$columns$feature_types, options["keep_flagged"])
  ids <- data$features$gene_ids %||% seq_len(ncol(data))
  if (anyDuplicated(colnames(data)) > 0L) colnames(data) <- distinct_names(colnames(data), ids)
  data
}

# The paths of the file's matrices, named as `intensity` names them.
h5ad_matrices <- function(source) {
  layers <- hdf5_members(source, "layers")
  paths <- c(X = "X", raw = "raw/X", raw = "raw.X")
  paths <- paths[paths %in% source$objects]
  names <- ifelse(layers %in% names(paths), file.path("layers", layers), layers)
  c(paths, stats::setNames(file.path("layers", layers), names))
}

# The matrix that holds the counts, or else the first. Whole numbers decide, and names only give
# the order. Of several other layers, such as spliced and unspliced reads, none is the counts.
h5ad_counts <- function(source, paths) {
  first_cells <- function(kind) {
    values <- hdf5_matrix(source, paths[[kind]])
    read_rows(values, seq_len(min(nrow(values), 100L)))
  }
  holds_counts <- function(kind) {
    some <- first_cells(kind)
    length(some@x) > 0L && are_whole_counts(some)
  }
  kinds <- names(paths)
  named <- grep("count|umi|.raw|raw.", kinds, ignore.case = TRUE, value = TRUE)
  likely <- intersect(c("counts", named, "layers/raw", "X", "raw"), kinds)
  if (length(kinds) == 1L) {
    return(kinds)
  }
  Find(holds_counts, likely) %||% {
    others <- Filter(holds_counts, setdiff(kinds, likely))
    # Scaled values have lost their zeros, which "raw" then keeps.
    is_unscaled <- function(kind) min(first_cells(kind), 0, na.rm = TRUE) == 0
    if (length(others) == 1L) others else Find(is_unscaled, likely) %||% kinds[[1L]]
  }
}

# The `index` of a data frame, as text, and its `columns`.
read_h5ad_frame <- function(source, name) {
  if (!name %in% source$objects) abort(damaged_hdf5)
  stored <- read_hdf5(source$file, name, bit64conversion = "double")
  about <- hdf5_attributes(source$file, name)
  index <- about[["_index"]] %||% names(stored)[[1L]]
  titles <- as.character(about[["column-order"]] %||% setdiff(names(stored), index))
  columns <- lapply(stats::setNames(nm = c(index, titles)), function(title) {
    # A slash in a title makes a group within a group.
    column <- Reduce(`[[`, strsplit(title, "/", fixed = TRUE)[[1L]], stored)
    earliest <- paste0("uns/", title, "_categories")
    categories <- stored[["__categories"]][[title]] %||%
      if (!name %in% source$groups && earliest %in% source$objects) read_hdf5(source$file, earliest)
    if (!is.null(categories)) column <- list(codes = column, categories = categories)
    if (is.list(column)) decode_h5ad_column(column) else column
  })
  is_read <- lengths(columns) == length(columns[[1L]])
  signal_notes(note_names("Columns of an unknown encoding, left out", names(columns)[!is_read]))
  list(index = as_text(columns[[1L]]), columns = columns[is_read][-1L])
}

# A categorical or a nullable array; NULL for any other.
decode_h5ad_column <- function(parts) {
  if (all(c("codes", "categories") %in% names(parts))) {
    labels <- parts$categories
    labels <- as_text(if (is.list(labels)) decode_h5ad_column(labels) else labels)
    return(factor(parts$codes, seq_along(labels) - 1L, labels))
  }
  if (all(c("values", "mask") %in% names(parts))) replace(parts$values, as.logical(parts$mask), NA)
}
