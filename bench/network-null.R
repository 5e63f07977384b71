# How often infer_network() reports anything at FDR 0.05 among independent genes, and how often it
# finds one planted edge. The first should be at most about 0.05.

source("bench/common.R")

runs <- 100
n_genes <- 60
draws <- list(
  normal = rnorm,
  lognormal = function(n) exp(2 * rnorm(n)),
  cauchy = rcauchy,
  counts = function(n) rpois(n, 1),
  `90% zeros` = function(n) rexp(n) * (runif(n) < 0.1),
  `10% missing` = function(n) replace(rnorm(n), runif(n) < 0.1, NA)
)

# A call that asks for the counts reports nothing.
reports <- function(x, ...) {
  counts <- tryCatch(
    suppressMessages(infer_network(x, ..., subject = FALSE, threads = 1))$n_edges,
    regulanet_error_question = function(question) NULL
  )
  sum(counts$pairs[counts$fdr == 0.05]) > 0
}

null_rate <- function(draw, n_samples) {
  mean(replicate(runs, reports(matrix(draw(n_samples * n_genes), n_samples))))
}

# Every gene depends on three batches and a skewed covariate, except where it is zero.
adjusted_rate <- function(draw, n_samples) {
  mean(replicate(runs, {
    covariates <- data.frame(batch = gl(3, 1, n_samples), dose = rexp(n_samples))
    x <- matrix(draw(n_samples * n_genes), n_samples)
    if (!any(x == 0, na.rm = TRUE)) {
      x <- x + model.matrix(~ batch + dose, covariates) %*% matrix(rnorm(4 * n_genes, 2), 4)
    }
    reports(x, adjust = covariates)
  }))
}

planted_rate <- function(n_samples) {
  mean(replicate(runs, {
    x <- matrix(rnorm(n_samples * n_genes), n_samples)
    x[, 2] <- 0.8 * x[, 1] + 0.6 * x[, 2]
    best <- infer_network(x, subject = FALSE, threads = 1)$edges[1, ]
    best$q_value <= 0.05 && setequal(c(best$regulator, best$target), c("V1", "V2"))
  }))
}

set.seed(1)
sizes <- c(5, 8, 15, 30, 100)
rates <- rbind(
  sapply(sizes, function(n) vapply(draws, null_rate, 0, n)),
  sapply(sizes, function(n) {
    rates <- vapply(draws, function(draw) if (n < 8) NA else adjusted_rate(draw, n), 0)
    stats::setNames(rates, paste0(names(draws), ", adjusted"))
  }),
  `planted correlation of 0.8 found` = vapply(sizes, planted_rate, 0)
)
colnames(rates) <- paste(sizes, "samples")
save_table(data.frame(genes = rownames(rates), rates, check.names = FALSE), "network-null")

# Independent genes in data that are not a plain sample.
noise <- function(n, p = 100) matrix(rnorm(n * p), n)
means <- function(n, p, level, depth) outer(exp(rnorm(n, 0, depth)), exp(rnorm(p, level, 1.3)))
counts <- function(means, size = 1e6) array(rnbinom(length(means), size, mu = means), dim(means))
awkward <- list(
  `residuals of sparse counts` = function() {
    expected <- means(300, 100, -1.5, 0.5)
    seen <- counts(expected)
    reports(((seen - expected) / sqrt(expected))[, colSums(seen) > 0])
  },
  `sparse counts less their batch means` = function() {
    reports(residuals(lm(log1p(counts(means(200, 100, -1.5, 0))) ~ gl(4, 50))))
  },
  `residuals of sparse counts, rbm` = function() {
    expected <- means(150, 30, -1.5, 0.5)
    seen <- counts(expected)
    reports(((seen - expected) / sqrt(expected))[, colSums(seen) > 0], "rbm")
  },
  `sparse counts less their batch means, rbm` = function() {
    reports(residuals(lm(log1p(counts(means(200, 30, -1.5, 0))) ~ gl(4, 50))), "rbm")
  },
  `bulk counts of unequal depth` = function() reports(counts(means(60, 200, 3, 0.8), 10)),
  `single cells of unequal depth` = function() {
    reports(counts(means(1500, 330, -1.5, 0.6), 2), regulators = paste0("V", 1:50))
  },
  `samples of unequal noise` = function() reports(noise(60) * exp(rnorm(60, 0, 0.5))),
  `gaps in the same samples` = function() {
    reports(replace(noise(60), c(outer(1:28, 0:49 * 60, "+")), NA))
  },
  `random walks, with time` = function() reports(apply(noise(100), 2L, cumsum), time = 1:100)
)
save_table(name = "network-null-awkward", data.frame(
  data = names(awkward), share = vapply(awkward, function(run) mean(replicate(runs, run())), 0)
))
print_summary("false-discoveries", "power")
