# Writes simulated UMI counts as Cell Ranger writes them: a compressed 10x HDF5 file of 10,000 genes
# at 2%. Each of the first 100 genes drives ten others, and the cells come from 20 donors in turn.

write_cells_file <- function(path, n_cells, n_genes = 10000L, part = 20000L) {
  set.seed(1)
  rate <- exp(stats::rnorm(n_genes, sd = 1.2))
  rate[1:100] <- stats::quantile(rate, 0.9)
  rhdf5::h5createFile(path)
  for (group in c("matrix", "matrix/features")) rhdf5::h5createGroup(path, group)
  for (name in c("data", "indices")) {
    rhdf5::h5createDataset(
      path, paste0("matrix/", name), 0, n_cells * 1000,
      storage.mode = "integer", chunk = 80000, level = 4
    )
  }
  starts <- 0
  for (n in tabulate(ceiling(seq_len(n_cells) / part))) {
    cell <- rep(seq_len(n), stats::rpois(n, 185 * exp(stats::rnorm(n, 0, 0.35))))
    gene <- sample.int(n_genes, length(cell), replace = TRUE, prob = rate)
    active <- matrix(sample.int(100L, 3L * n, replace = TRUE), 3L)
    driven <- c(active) + 100L * sample(c(0L, 0:10), 12L * n, replace = TRUE)
    counts <- Matrix::sparseMatrix(
      c(gene, driven), c(cell, rep(c(col(active)), 4L)),
      x = 1, dims = c(n_genes, n)
    )
    before <- starts[[length(starts)]]
    for (name in c("data", "indices")) {
      values <- if (name == "data") as.integer(counts@x) else counts@i
      name <- paste0("matrix/", name)
      rhdf5::h5set_extent(path, name, before + length(values))
      rhdf5::h5write(values, path, name, start = before + 1, count = length(values))
    }
    starts <- c(starts, before + counts@p[-1L])
  }
  donor <- ceiling(20 * seq_len(n_cells) / n_cells)
  genes <- paste0("g", seq_len(n_genes))
  fields <- list(
    indptr = as.integer(starts), shape = as.integer(c(n_genes, n_cells)),
    barcodes = sprintf("C%015d-%d", seq_len(n_cells), donor), `features/id` = paste0("id_", genes),
    `features/name` = genes, `features/feature_type` = rep("Gene Expression", n_genes)
  )
  for (name in names(fields)) {
    suppressMessages(rhdf5::h5write(fields[[name]], path, paste0("matrix/", name)))
  }
}
