# The first 20 of 200 genes switch to a transcript twice as long in the ill, at the same abundance.
isoform_switch <- function(n = 12) {
  withr::local_seed(1)
  ill <- rep(c(FALSE, TRUE), each = n)
  lengths <- stats::runif(200, 500, 4000) * (1 + outer(1:200 <= 20, ill))
  means <- exp(stats::rnorm(200, -2)) * lengths * rep(stats::runif(2 * n, 0.5, 2), each = 200)
  means[21:23, ill] <- 4 * means[21:23, ill]
  names <- list(paste0("g", 1:200), paste0("s", seq_along(ill)))
  counts <- matrix(stats::rnbinom(length(means), 20, mu = means), 200, dimnames = names)
  list(
    abundance = counts / lengths, counts = counts, length = `dimnames<-`(lengths, names),
    countsFromAbundance = "no", ill = factor(ill, labels = c("well", "ill"))
  )
}

findings <- function(x, y, ...) {
  found <- suppressMessages(screen_markers(x, y, method = "wilcoxon", ...))
  sort(found$marker[found$q_value < 0.01])
}

test_that("an isoform switch is no finding, whatever carries the lengths", {
  skip_if_not_installed("edgeR")
  skip_if_not_installed("DESeq2")
  txi <- isoform_switch()
  true <- c("g21", "g22", "g23")
  expect_gt(length(findings(t(txi$counts), txi$ill)), 15)
  edger <- edgeR::DGEList(txi$counts)
  edger$offset <- log(txi$length * rep(colSums(txi$abundance[-(21:23), ]), each = 200))
  deseq <- suppressMessages(DESeq2::DESeqDataSetFromTximport(txi, data.frame(y = txi$ill), ~1))
  estimated <- suppressMessages(DESeq2::estimateSizeFactors(deseq))
  factors <- estimated
  SummarizedExperiment::assays(factors) <- SummarizedExperiment::assays(factors)[-2]
  shuffled <- expression_data(txi)[24:1, 200:1][24:1, ]
  for (x in list(txi, edger, deseq, estimated, factors, shuffled)) {
    expect_identical(findings(x, txi$ill), true, label = class(x)[[1]])
  }
  scaled <- replace(txi, "countsFromAbundance", "lengthScaledTPM")
  expect_identical(findings(scaled, txi$ill), findings(t(txi$counts), txi$ill))
  expect_identical(quiet_study(txi)$values, t(txi$counts) + 0)
})

test_that("library factors decide a screen, and never reach a panel", {
  skip_if_not_installed("edgeR")
  skip_if_not_installed("DESeq2")
  withr::local_seed(1)
  ill <- gl(2, 12)
  # Most genes triple, which only a spike-in could show.
  counts <- matrix(stats::rnbinom(2400, 30, mu = 200 * (1 + 2 * outer(1:100 > 20, ill == 2))), 100)
  rownames(counts) <- sprintf("g%03d", 1:100)
  totals <- colSums(counts)
  edger <- edgeR::DGEList(counts, norm.factors = exp(mean(log(totals))) / totals)
  deseq <- suppressMessages(DESeq2::DESeqDataSetFromMatrix(counts, data.frame(ill), ~1))
  deseq$sizeFactor <- rep(1, 24)
  for (x in list(edger, deseq)) expect_identical(findings(x, ill), rownames(counts)[-(1:20)])
  calls <- function(x) {
    fit <- withr::with_seed(1, suppressMessages(regulanet(x, ill, size = 2, folds = 0)))
    unname(predict(fit, x, type = "energy"))
  }
  expect_identical(calls(edger), calls(edgeR::DGEList(counts)))
})

test_that("a patient's lengths serve that patient's call alone, in a fit and in its file", {
  txi <- isoform_switch()
  data <- expression_data(txi)
  fit <- suppressMessages(regulanet(data, txi$ill, include = "g1", size = 2, folds = 0))
  expect_lt(abs(log2(marker_table(fit)$fold_change[fit$panel == "g1"])), 0.4)
  energies <- function(fit, x) predict(fit, x, type = "energy", abstain = FALSE)
  together <- energies(fit, txi)
  path <- withr::local_tempfile(fileext = ".json")
  write_panel(fit, path)
  for (i in c(1, 24)) {
    alone <- data[i, required_features(fit)]
    expect_equal(energies(read_panel(path), alone), together[i, , drop = FALSE])
  }
  longer <- txi
  longer$counts["g1", ] <- 3 * txi$counts["g1", ]
  longer$length["g1", ] <- 3 * txi$length["g1", ]
  expect_equal(energies(fit, longer), together)
  plain <- suppressMessages(regulanet(t(txi$counts), txi$ill, size = 2, folds = 0))
  expect_identical(energies(plain, txi), energies(plain, t(txi$counts)))
})

test_that("new samples' activities are in their reference's units", {
  data <- expression_data(isoform_switch())
  edges <- data.frame(regulator = "g100", target = paste0("g", 1:20))
  earlier <- suppressMessages(regulator_activity(edges, data))
  alone <- suppressMessages(regulator_activity(edges, data[24, ], reference = earlier))
  expect_equal(c(alone$values), earlier$values[[24]])
})
