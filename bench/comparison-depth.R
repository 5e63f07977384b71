# Conditions that differ only in depth, in each form that counts arrive in. Nothing should be found
# but the planted pair. The table has the mean numbers of false pairs (counted up to 100) and genes,
# by default and with `normalise = "none"`; `asks` is the share of calls that ask for the counts.
# In scaled genes depth goes unseen, so true correlations stay weaker in the shallow condition.

source("bench/common.R")
set.seed(1)
runs <- 5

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
save_table(data.frame(rows[2:1], means, row.names = NULL), "comparison-depth")
