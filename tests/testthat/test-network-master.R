masters_of <- function(...) suppressMessages(master_regulators(...))

planted_edges <- data.frame(
  tf = rep(c("up", "repressor", "idle"), each = 10), target = paste0("g", c(1:20, 16:17, 31:38)),
  mor = rep(c(1, -1, 1), each = 10)
)

planted_signature <- function(n = 200) {
  stats::setNames(stats::rnorm(n) + rep(c(3, 0), c(20, n - 20)), paste0("g", seq_len(n)))
}

test_that("scores, p-values and leading targets are those of the literal computation", {
  withr::local_seed(1)
  signature <- round(planted_signature(), 1)
  edges <- cbind(planted_edges, weight = stats::runif(30, 0.5, 1))
  found <- masters_of(edges, signature)
  expect_named(found, c("regulator", "score", "p_value", "q_value", "n_targets", "leading"))
  expect_identical(sign(found$score[match(c("up", "repressor"), found$regulator)]), c(1, -1))
  expect_identical(found$regulator[[3]], "idle")
  expect_equal(found$q_value, stats::p.adjust(found$p_value, "BH"))
  z <- stats::qnorm(rank(signature) / 201)
  edges$w <- edges$mor * edges$weight / sqrt(c(table(edges$target)[edges$target]))
  for (row in 1:3) {
    own <- edges[edges$tf == found$regulator[[row]], ]
    w <- replace(0 * z, own$target, own$w)
    fit <- stats::coef(summary(stats::lm(z ~ w)))["w", ]
    expect_equal(c(found$score[[row]], log(found$p_value[[row]])), c(fit[[3]], log(fit[[4]])))
    alone <- function(genes) sign(fit[[3]]) * sum((w * z)[genes]) / sqrt(sum(w[genes]^2))
    subsets <- unlist(lapply(1:10, utils::combn, x = own$target, simplify = FALSE), FALSE)
    expect_equal(alone(found$leading[[row]]), max(vapply(subsets, alone, 0)))
  }
})

test_that("only the order of the genes counts, and a reversed signature reverses the scores", {
  withr::local_seed(2)
  signature <- planted_signature()
  found <- masters_of(planted_edges, signature)
  ends <- c(which.min(signature), which.max(signature))
  stretched <- replace(signature^3, ends, c(-Inf, Inf))
  padded <- sample(c(stretched, absent = NA, 5))
  expect_equal(masters_of(planted_edges[sample(30), ], padded), found)
  expect_equal(masters_of(planted_edges, cbind(signature)), found)
  expect_equal(masters_of(planted_edges, c(signature, signature)), found)
  expect_equal(masters_of(planted_edges, -signature)$score, -found$score)
})

test_that("p-values hold for random targets, even where a few genes are huge", {
  withr::local_seed(3)
  edges <- data.frame(tf = rep(1:2000, each = 4), target = c(replicate(2000, sample(3000, 4))))
  p_value <- masters_of(edges, stats::setNames(stats::rt(3000, 1), 1:3000))$p_value
  expect_lt(abs(mean(p_value < 0.05) - 0.05), 0.02)
  expect_gt(min(p_value), 1e-5)
})

test_that("a table is ordered by its p-values, on the side of its fold changes", {
  withr::local_seed(4)
  z <- planted_signature()
  expected <- masters_of(planted_edges, z)
  p <- replace(2 * stats::pnorm(-abs(z)), rank(-z) <= 3, 0)
  change <- ifelse(p == 0, z, sign(z) * stats::runif(200))
  tables <- list(
    data.frame(logFC = change, AveExpr = 5, t = z, P.Value = p, adj.P.Val = 1),
    data.frame(logFC = change, logCPM = 5, LR = z^2, PValue = p, FDR = 1),
    data.frame(baseMean = 5, log2FoldChange = change, stat = z^2, pvalue = p, padj = NA),
    data.frame(baseMean = 5, log2FoldChange = z, lfcSE = 1, svalue = 0.5)
  )
  for (table in tables) {
    expect_equal(masters_of(planted_edges, table), expected)
    keyed <- data.frame(table, kind = "coding", symbol = names(z), row.names = paste0("id", 1:200))
    keyed["id201", "symbol"] <- "untested"
    expect_equal(masters_of(planted_edges, keyed), expected)
  }
})

test_that("the results of limma, edgeR, DESeq2 and screen_markers() are taken as they are", {
  for (package in c("limma", "edgeR", "DESeq2")) skip_if_not_installed(package)
  withr::local_seed(5)
  y <- gl(2, 5, labels = c("control", "case"))
  means <- exp(stats::runif(200, 3, 7)) * (1 + 2 * outer(1:200 <= 20, y == "case"))
  counts <- matrix(stats::rnbinom(2000, mu = means, size = 20), 200)
  rownames(counts) <- paste0("g", 1:200)
  design <- stats::model.matrix(~y)
  fit <- limma::eBayes(limma::lmFit(limma::voom(counts, design)))
  exact <- edgeR::exactTest(edgeR::DGEList(counts, group = y), dispersion = 0.05)
  deseq <- DESeq2::DESeqResults(data.frame(log2FoldChange = fit$t[, 2], pvalue = fit$p.value[, 2]))
  signatures <- list(
    limma::topTable(fit, 2, Inf), exact, edgeR::topTags(exact, Inf), deseq,
    suppressMessages(screen_markers(t(counts), y, positive = "case"))
  )
  expected <- masters_of(planted_edges, fit$t[, 2])
  for (signature in signatures) {
    found <- masters_of(planted_edges, signature)
    expect_equal(found$score[order(found$regulator)], expected$score[order(expected$regulator)],
      tolerance = 0.1
    )
  }
})

test_that("a signature without one direction is refused or doubted", {
  withr::local_seed(6)
  z <- planted_signature()
  refused <- function(signature, cause) {
    expect_error(masters_of(planted_edges, signature), cause, class = "regulanet_error")
  }
  refused(unname(z), "named by gene")
  refused(0 * z - 1, "differ")
  refused(data.frame(logFC.a = z, logFC.b = z, PValue = 0.5), "one contrast")
  refused(data.frame(logFC = unname(z)), "genes' names")
  refused(stats::setNames(z, paste0("ENSG", 1:200)), "same kind of name")
  x <- matrix(stats::rnorm(30 * 40), 30, dimnames = list(NULL, paste0("g", 1:40)))
  refused(screen_markers(x, gl(3, 10)), "positive")
  x[11:20, 1:10] <- x[11:20, 1:10] + 3
  found <- masters_of(planted_edges, screen_markers(x, gl(3, 10), positive = "1"))
  expect_lt(found$score[found$regulator == "up"], -3)
  refused(screen_markers(x, rep(1:2, 15), by = gl(2, 15)), "one group")
  expect_warning(masters_of(planted_edges, stats::pnorm(z)), "no negative value")
  top <- data.frame(logFC = c(z[1:20], g31 = -3), PValue = 1e-4)
  expect_warning(masters_of(planted_edges, top), "no background")
})

test_that("a network and its modules are scored", {
  withr::local_seed(7)
  x <- matrix(stats::rnorm(100 * 60), 100, dimnames = list(NULL, paste0("g", 1:60)))
  x[, 2:9] <- x[, 2:9] + x[, 1] %o% rep(c(1, -1), 4)
  net <- suppressMessages(infer_network(x, regulators = c("g1", "g20")))
  signature <- stats::cor(x, x[, 1])
  expect_gt(masters_of(net, signature)$score[[1]], 5)
  modules <- data.frame(gene = paste0("g", 2:9), module = 4, sign = rep(c(1, -1), 4))
  found <- masters_of(modules, signature)
  expect_identical(found$regulator, "module_4")
  expect_gt(found$score, 5)
})

test_that("the result is printed, written and drawn with its leading targets", {
  signature <- with_seed(8L, planted_signature())
  edges <- planted_edges
  edges$target[[1]] <- names(signature)[[1]] <- "a,\"b"
  found <- masters_of(edges, replace(signature, 1, 9))
  expect_snapshot(found[1:2, ])
  text <- vapply(found$leading, paste, "", collapse = "/")
  path <- withr::local_tempfile(fileext = ".csv")
  for (write in list(write_network, utils::write.csv)) {
    write(found, path)
    expect_identical(utils::read.csv(path)$leading, text)
  }
  sets <- withr::local_tempfile(fileext = ".gmt")
  write_network(found, sets)
  expect_identical(strsplit(readLines(sets), "\t")[[1]][-(1:2)], found$leading[[1]])

  plot <- drawn(found, top = 2)
  expect_identical(plot$data$regulator, c("up", "repressor"))
  expect_identical(as.character(plot$data$group), c("More active", "Less active"))
  expect_identical(drawn(found, regulators = "idle")$data$score, found$score[[3]])
  expect_error(drawn(found[1:2]), "columns", class = "regulanet_error")
})
