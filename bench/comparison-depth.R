# Conditions that differ only in depth, in each form that counts arrive in. Nothing should be found
# but the planted pairs. The real cells need REGULANET_PBMC (pbmc_facs.RData of fastglmpca).
# Rscript bench/comparison-depth.R [runs]

source("bench/common.R")
options(regulanet.threads = 1)
set.seed(1)
runs <- c(as.integer(commandArgs(trailingOnly = TRUE)), 10)[[1]]

y <- gl(2, 200)
shares <- function(k) k / rowSums(k)
logged <- function(k) log1p(1e4 * shares(k))
forms <- list(
  counts = identity,
  `log(1 + CP10K)` = logged,
  `log2 CPM, half a count added` = function(k) log2(1e6 * (k + 0.5) / rowSums(k)),
  `Pearson residuals` = function(k) {
    expected <- outer(rowSums(k), colSums(k)) / sum(k)
    (k - expected) / sqrt(expected)
  },
  `scaled genes` = function(k) scale(logged(k)),
  `batch removed` = function(k) stats::residuals(stats::lm(logged(k) ~ gl(3, 1, nrow(k)))),
  `depth regressed out` = function(k) stats::residuals(stats::lm(logged(k) ~ log(rowSums(k))))
)

simulated <- function(depth, modules) {
  n <- length(y)
  logs <- matrix(rep(rnorm(200, -0.7, 0.8), each = n), n, dimnames = list(NULL, paste0("g", 1:200)))
  if (modules) logs[, 21:80] <- logs[, 21:80] + 0.6 * matrix(rnorm(n * 4), n)[, rep(1:4, 15)]
  shared <- rnorm(n)
  logs[, 1:2] <- 0.5 + 0.8 * cbind(shared, shared * c(1, -1)[y])
  replace(logs, TRUE, rpois(length(logs), depth() * exp(logs)))
}

halved <- function() exp(rnorm(length(y), sd = 0.3)) * c(1.5, 0.6)[y]
spread <- function() exp(rnorm(length(y), sd = c(0.1, 0.7)[y]))
sources <- list(
  `independent, lower depth` = function() simulated(halved, FALSE),
  `independent, wider depth` = function() simulated(spread, FALSE),
  `modules, lower depth` = function() simulated(halved, TRUE)
)
if (nzchar(Sys.getenv("REGULANET_PBMC"))) {
  cells <- get(load(Sys.getenv("REGULANET_PBMC")))
  genes <- order(-Matrix::rowMeans(cells$counts))[301:500]
  deep <- which(Matrix::colSums(cells$counts[genes, ]) >= 30)
  sources$`blood cells, thinned to 40%` <- function() {
    k <- t(as.matrix(cells$counts[genes, sample(deep, length(y))]))
    k[] <- rbinom(length(k), k, c(1, 0.4)[y])
    k
  }
}

findings <- function(x, normalise) {
  found <- tryCatch(
    suppressMessages(compare_networks(
      x, y, FALSE,
      permutations = 40, max_edges = 100, normalise = normalise
    )),
    regulanet_error_question = function(question) NULL
  )
  if (is.null(found)) {
    return(c(asks = 1, pairs = 0, genes = 0, planted = 0))
  }
  pairs <- found$changes[found$changes$change != "unchanged", ]
  genes <- as.data.frame(found, by = "gene")
  planted <- c("g1", "g2")
  is_planted <- pairs$regulator %in% planted & pairs$target %in% planted
  c(
    asks = 0, pairs = sum(!is_planted),
    genes = sum(genes$q_value <= 0.05 & !genes$gene %in% planted), planted = sum(is_planted)
  )
}

rows <- expand.grid(form = names(forms), data = names(sources), stringsAsFactors = FALSE)
means <- t(mapply(rows$form, rows$data, FUN = function(form, data) {
  rowMeans(replicate(runs, {
    x <- forms[[form]](sources[[data]]())
    c(findings(x, "auto"), none = findings(x, "none")[-1])
  }))
}))
writeLines(sprintf("Mean false pairs and genes, and planted pairs found, in %d runs\n", runs))
print_table(data.frame(rows[2:1], means, row.names = NULL))
