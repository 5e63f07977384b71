counts <- matrix(
  c(0, 3, 0, 7, 2, 0, 0, 0, 5, 1, 0, 4), 3,
  dimnames = list(paste0("g", 1:3), paste0("s", 1:4))
)
about_samples <- data.frame(arm = c("a", "a", "b", "b"), row.names = colnames(counts))
about_genes <- data.frame(SYMBOL = c("ALB", "MYC /// MYCN", NA), row.names = rownames(counts))

expect_container <- function(x, assay) {
  table <- as_table(x)
  expect_identical(table$values, t(counts))
  expect_identical(as.character(table$samples$arm), about_samples$arm)
  expect_identical(table$assay, assay)
  expect_identical(gene_names(table), c(g1 = "ALB", g2 = "MYC", g3 = NA))
  expect_identical(gene_names(as_table(x, features = "g2")), c(g2 = "MYC"))
}

test_that("edgeR's and limma's lists are read with samples in rows", {
  skip_if_not_installed("edgeR")
  expect_container(edgeR::DGEList(counts, samples = about_samples, genes = about_genes), "counts")
  parts <- list(E = counts, targets = about_samples, genes = about_genes)
  expect_container(methods::new("EList", parts), "E")
  expect_identical(dim(as_table(methods::new("EList", parts[1]))$samples), c(4L, 0L))
  expect_refusal(as_table(methods::new("RGList", list(R = counts, G = counts))), "RGList")
})

test_that("subclasses of SummarizedExperiment and eSet are read, and the assay is told", {
  skip_if_not_installed("SummarizedExperiment")
  se <- SummarizedExperiment::SummarizedExperiment(
    list(counts = Matrix::Matrix(counts, sparse = TRUE), logs = log1p(counts)),
    colData = about_samples, rowData = about_genes
  )
  expect_container(se, "counts")
  expect_container(methods::as(se, "RangedSummarizedExperiment"), "counts")
  expect_identical(as_table(se, sparse = TRUE)$values, Matrix::Matrix(t(counts), sparse = TRUE))
  expect_identical(assay_like(se, "logs"), "logs")
  expect_null(assay_like(counts, "logs"))
  expect_refusal(assay_like(se, "E"), "made from the assay \"E\"")

  frames <- lapply(list(about_samples, about_genes), Biobase::AnnotatedDataFrame)
  expect_container(Biobase::ExpressionSet(counts, frames[[1]], frames[[2]]), "exprs")
  channels <- methods::new("NChannelSet", R = counts, G = counts + 1)
  expect_refusal(as_table(channels), "several assays")
  expect_identical(as_table(channels, "R")$values, t(counts))
})

test_that("any sparse class stays sparse on request, and only its stored values count", {
  sparse <- Matrix::Matrix(counts, sparse = TRUE)
  for (form in c("CsparseMatrix", "TsparseMatrix", "RsparseMatrix")) {
    expect_identical(as_table(methods::as(sparse, form), sparse = TRUE)$values, sparse)
    expect_identical(as_table(methods::as(sparse, form))$values, counts)
  }
  vast <- Matrix::sparseMatrix(1, 1, x = 2, dims = c(1e5, 1e5))
  expect_identical(as_table(vast, sparse = TRUE)$values, vast)
  expect_refusal(as_table(vast), "too large")
  sparse[2, 3] <- Inf
  expect_refusal(check_finite(sparse), "\"s3\" is Inf in sample \"g2\"")
})

test_that("sparse expression data behave as dense data do", {
  for (values in list(t(counts), replace(t(counts), 2, NA))) {
    dense <- new_expression_data(values, about_samples, about_genes, "A note.")
    sparse <- dense
    sparse$values <- Matrix::Matrix(values, sparse = TRUE)
    keep_zeros <- list(log1p, function(x) x / 1:4, function(x) -x, function(x) x[2:3, "g2"])
    fill_zeros <- list(function(x) log2(x + 1), function(x) x * values, function(x) x > 2, t)
    for (f in keep_zeros) expect_s4_class(f(sparse)$values, "dgCMatrix")
    for (f in c(keep_zeros, fill_zeros)) expect_equal(as.matrix(f(sparse)), as.matrix(f(dense)))
    for (f in list(summary, tidy, as.data.frame)) expect_equal(f(sparse), f(dense))
    expect_identical(capture.output(sparse), capture.output(dense))
    merged <- lapply(list(sparse, dense), collapse_features, by = c("x", "x", "y"))
    expect_equal(as.matrix(merged[[1]]), merged[[2]]$values)
    expect_refusal(sqrt(-sparse), "not a number")
    expect_identical(sparse[1:2, ]$notes, "A note.")
  }
})

test_that("a gene is shown beside its accession", {
  genes <- c(P1 = "ALB", MYC = "MYC", P3 = NA)
  expect_identical(
    with_gene_names(c("P3", "P1", "MYC", "x"), genes), c("P3", "P1 (ALB)", "MYC", "x")
  )
  expect_identical(with_gene_names("P1", NULL), "P1")
})

test_that("integer64 columns keep their values", {
  skip_if_not_installed("bit64")
  big <- bit64::as.integer64(c("3000000000", "7"))
  table <- as_table(data.frame(id = big, TP53 = big))
  expect_identical(table$values, cbind(TP53 = c(`3000000000` = 3e9, `7` = 7)))
})

test_that("expression data of format 1, which have no notes, work as before", {
  data <- new_expression_data(t(counts), about_samples, about_genes)
  old <- structure(c(data[1:3], format_version = 1L), class = "expression_data")
  expect_identical(old[1:2, ], data[1:2, ])
  expect_identical(as_table(log1p(old))$values, log1p(t(counts)))
})

test_that("a bare table with a row a gene is refused, where its names show that", {
  cells <- c("AAACATACAACCAC-1", "AAACATTGAGCTAC-1")
  counts <- matrix(1:6, 3, dimnames = list(c("BLK", "CD19", "MYC"), cells))
  expect_refusal(as_table(counts), "looks transposed")
  expect_identical(rownames(as_table(t(counts))$values), cells)
  genes <- data.frame(id = paste0("ENSG0", 1:3), a = c(1.5, 2, 3), b = c(4.5, 5, 6))
  expect_refusal(as_table(genes), "looks transposed")
})
