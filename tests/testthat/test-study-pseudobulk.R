quiet_sums <- function(...) suppressMessages(pseudobulk(...))

test_that("sums equal edgeR's, with the columns that are constant within them", {
  skip_if_not_installed("edgeR")
  cells <- withr::with_seed(1, donor_cells(4, 25))
  cells$samples$quality <- 1:100
  cells$samples$type[1:2] <- NA
  sums <- quiet_sums(cells, "donor", "type")
  kept <- cells[-(1:2), ]
  labels <- paste(kept$samples$donor, kept$samples$type, sep = "_")
  expect_equal(sums$values, t(edgeR::sumTechReps(t(as.matrix(kept)), labels))[rownames(sums), ])
  expect_identical(sums$scale, "counts")
  expect_identical(sums$samples[1:2, ], data.frame(
    donor = "d1", type = c("B", "T"), n_cells = c(11L, 12L), condition = "a",
    row.names = c("d1_B", "d1_T")
  ))
  expect_match(sums$notes, "no label in `by`: \"c1\", \"c2\"")
  by_vectors <- quiet_sums(as.matrix(cells), cells$samples$donor, cells$samples["type"])
  expect_identical(by_vectors$values, sums$values)
})

test_that("labels that read alike when joined stay apart", {
  sums <- quiet_sums(cbind(g = 1:2), c("a_b", "a"), data.frame(k = c("c", "b_c")))
  expect_identical(unname(sums$values), cbind(c(2, 1)))
})

test_that("only counts of known subjects are summed", {
  cells <- withr::with_seed(2, donor_cells(2, 10))
  expect_refusal(pseudobulk(log1p(cells), "donor"), "Only counts")
  expect_refusal(pseudobulk(cells, c(NA, 1:19)), "none for \"c1\"")
  expect_refusal(pseudobulk(cells, "donor", "kind"), "`by` names a sample column")
  estimated <- expression_data(cells$values / 2, cells$samples, scale = "counts")
  expect_identical(quiet_sums(estimated, "donor")$values, quiet_sums(cells, "donor")$values / 2)
  local_internal("most_group_sums", 50)
  expect_refusal(pseudobulk(cells, "donor"), "would not fit in memory")
})
