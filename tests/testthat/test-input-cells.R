few_counts <- function() {
  rbind(x = c(A = 0, B = 0, C = 2, D = 0), y = c(3, 0, 0, 1), z = c(1, 0, 7, 300))
}

test_that("AnnData is read by row, by column and dense", {
  skip_without_hdf5()
  for (layout in c("csr", "csc", "dense")) {
    data <- quiet_read(h5ad_file(few_counts(), layout))
    expect_identical(as.matrix(data), few_counts())
    expect_identical(data$scale, "counts")
  }
})

test_that("the counts are taken where the file has them, and named", {
  skip_without_hdf5()
  counts <- few_counts()
  logs <- log1p(counts)
  layered <- h5ad_file(logs, layers = lapply(list(a = 2 * counts, counts = counts), h5ad_matrix))
  expect_identical(as.matrix(quiet_read(layered)), counts)
  expect_match(quiet_read(layered)$notes, "\"layers/counts\", which holds counts")
  expect_identical(as.matrix(quiet_read(layered, intensity = "X")), logs)
  expect_refusal(read_expression(layered, intensity = "b"), "only \"X\", \"a\", \"counts\"")
  raw <- function(x) list(X = h5ad_matrix(x), var = h5ad_frame(colnames(x)))
  expect_identical(as.matrix(quiet_read(h5ad_file(logs[, 1:2], raw = raw(counts)))), counts)
  expect_identical(as.matrix(quiet_read(h5ad_file(logs - 1, raw = raw(logs)))), logs)
  both <- list(spliced = h5ad_matrix(counts), unspliced = h5ad_matrix(counts))
  expect_match(quiet_read(h5ad_file(logs, layers = both))$notes, "\"X\", which does not hold")
})

test_that("categorical and nullable columns keep their labels and their gaps", {
  skip_without_hdf5()
  masked <- function(values) list(values = values, mask = c(FALSE, TRUE, FALSE))
  obs <- h5ad_frame(
    list(values = c("x", "y", "z"), mask = logical(3)),
    donor = list(codes = c(1L, -1L, 0L), categories = c("07", "01", "unused")),
    age = masked(c(40L, 0L, 61L)), site = masked(c("a", "", "NA")), early = c(1L, 0L, 1L),
    `__categories` = list(early = c("no", "yes"))
  )
  obs <- with_order(obs, c("donor", "age", "site", "early"))
  expect_identical(quiet_read(h5ad_file(few_counts(), obs = obs))$samples, data.frame(
    donor = factor(c("01", NA, "07"), c("07", "01", "unused")), age = c(40L, NA, 61L),
    site = c("a", NA, "NA"), early = factor(c("yes", "no", "yes")), row.names = c("x", "y", "z")
  ))
})

test_that("10x files of both layouts are read, and stacked", {
  skip_without_hdf5()
  counts <- few_counts()
  mixed <- hdf5_file(list(matrix = group_of_10x(counts, c(rep("Gene Expression", 3), "Antibody"))))
  expect_identical(as.matrix(quiet_read(mixed)), counts[, 1:3])
  expect_identical(as.matrix(quiet_read(mixed, intensity = "Antibody")), counts[, 4, drop = FALSE])
  expect_identical(quiet_read(c(p = mixed))$samples$file, rep("p", 3))
  opened <- with_hdf5_errors(HDF5Array::TENxMatrix(mixed))
  for (x in list(opened, opened[, 1:3], DelayedArray::t(opened))) {
    expect_identical(unname(as_table(x)$values), unname(counts))
  }
  early <- function(x) c(group_of_10x(x)[1:5], list(genes = letters[1:4], gene_names = colnames(x)))
  genomes <- hdf5_file(list(hg19 = early(counts), mm10 = early(2 * counts)))
  expect_refusal(read_expression(genomes), "several genomes")
  expect_identical(as.matrix(quiet_read(genomes, intensity = "mm10")), 2 * counts)
})

test_that("a cut, foreign, damaged or replaced file is refused", {
  skip_without_hdf5()
  path <- h5ad_file(few_counts())
  cut <- withr::local_tempfile()
  writeBin(readBin(path, "raw", file.size(path) / 2), cut)
  expect_refusal(read_expression(cut), "damaged or cut short")
  loom <- hdf5_file(list(matrix = diag(2), row_attrs = list(Gene = c("A", "B"))))
  expect_refusal(read_expression(loom), "neither AnnData .* holds \"matrix\", \"row_attrs\"")
  for (layout in c("csr", "csc")) {
    wild <- h5ad_matrix(few_counts(), layout)
    wild$indices[[2L]] <- 9L
    expect_refusal(read_expression(h5ad_file(few_counts(), X = wild)), "damaged")
  }
  expect_refusal(read_expression(h5ad_file(few_counts(), obs = h5ad_frame("x"))), "names 1 and 4")
  local_small_blocks()
  counts <- withr::with_seed(1, donor_cells(2, 300))$values
  path <- h5ad_file(counts)
  data <- quiet_read(path)
  file.copy(h5ad_file(counts[600:1, ]), path, overwrite = TRUE)
  expect_refusal(as.matrix(data), "has changed")
  unlink(path)
  expect_refusal(pseudobulk(data, gl(2, 300)), "damaged or gone")
})

test_that("entries out of order, repeated or zero make a valid matrix", {
  by_row <- list(
    widths = c(4L, 0L, 2L), columns = c(2L, 0L, 2L, 1L, 1L, 0L), values = c(1L, 5L, 2L, 0L, 4L, NA)
  )
  turned <- turn_rows(by_row, 3)
  expect_true(methods::validObject(turned))
  expect_identical(as.matrix(turned), rbind(c(5, 0, 3), 0, c(NA, 4, 0)))
})

test_that("any rows of any arrangement on disk are those of the matrix", {
  skip_without_hdf5()
  withr::local_seed(1)
  local_small_blocks()
  counts <- donor_cells(2, 400)$values
  files <- lapply(c("csr", "csc", "dense"), h5ad_file, x = counts, env = environment())
  for (values in lapply(files, function(file) quiet_read(file)$values)) {
    expect_s4_class(values, "DelayedArray")
    arrangements <- list(
      identity, function(x) x[800:3, c(5, 2, 9)][-1, ], function(x) 2 * x,
      function(x) stack_values(list(x[1:500, ], counts[1:9, ], x))
    )
    for (arrange in arrangements) {
      for (rows in list(1:700, 5L, sort(sample(700, 50)), sample(700, 300, replace = TRUE))) {
        expect_identical(read_rows(arrange(values), rows), arrange(counts)[rows, , drop = FALSE])
        expect_identical(read_rows(arrange(counts), rows), arrange(counts)[rows, , drop = FALSE])
      }
    }
  }
  data <- quiet_read(files[[1L]])
  expect_output(print(data), "on disk")
  expect_equal(summary(data), summary(expression_data(counts)))
  expect_identical(log1p(data[1:600, ])$values, log1p(counts[1:600, ]))
})

test_that("a Seurat object gives the counts of its assay of RNA", {
  skip_if_not_installed("SeuratObject")
  counts <- few_counts()
  cells <- SeuratObject::CreateSeuratObject(
    Matrix::drop0(t(counts)),
    meta.data = data.frame(donor = c("p", "q", "p"), row.names = rownames(counts))
  )
  cells[["integrated"]] <- SeuratObject::CreateAssayObject(data = t(counts[, 1:2]) - 1)
  SeuratObject::DefaultAssay(cells) <- "integrated"
  expect_message(data <- expression_data(cells), "RNA/counts")
  expect_identical(as.matrix(data), counts)
  expect_identical(data[c("scale", "samples")]$scale, "counts")
  expect_identical(data$samples$donor, c("p", "q", "p"))
  expect_identical(as_table(cells, "integrated")$values, counts[, 1:2] - 1)

  # The slots of an Assay5 that merge() made of two objects with other genes.
  slots <- c(layers = "list", cells = "matrix", features = "matrix", meta.data = "data.frame")
  layered <- methods::setClass("layered_assay", slots = slots, where = environment())
  withr::defer(methods::removeClass("layered_assay", where = environment()))
  map <- function(names, ...) `rownames<-`(cbind(...), names)
  cells@assays$RNA <- layered(
    layers = list(counts.p = unname(t(counts[-2, ])), counts.q = unname(cbind(counts[2, -2]))),
    cells = map(c("x", "y", "z"), counts.p = 1:3 != 2, counts.q = 1:3 == 2),
    features = map(LETTERS[1:4], counts.p = TRUE, counts.q = 1:4 != 2),
    meta.data = data.frame(symbol = letters[1:4])
  )
  data <- suppressMessages(expression_data(cells))
  expect_identical(as.matrix(data), counts)
  expect_identical(data$features$symbol, letters[1:4])
})
