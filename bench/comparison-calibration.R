# How often compare_networks() reports a change where there is none, and how often it finds one.
# The first table has the share of runs with any pair or gene at FDR 0.05, with shuffled labels and
# after shifts in mean and variance alone. Shifted sparse counts look like corrected ones, so the
# call asks for the counts; it is answered with `normalise = "none"`.
#
# The arrays of `alon_colon` are not normalised, so each sample's overall level is removed.

source("bench/common.R")
need("classes")
set.seed(1)

runs <- 60
n_genes <- 100

changed_pairs <- function(...) {
  changes <- as.data.frame(suppressMessages(compare_networks(...)))
  changes[changes$change != "unchanged", ]
}

conditions_of <- function(sizes) {
  factor(rep(seq_along(sizes), sizes))
}

# Each source draws a samples-by-genes matrix whose rows are exchangeable.
real_source <- function(name) {
  table <- read.csv(data_file("classes", paste0(name, ".csv.gz")))
  values <- as.matrix(table[vapply(table, is.double, TRUE)])
  function(n) values[sample(nrow(values), n), sample(ncol(values), min(ncol(values), n_genes))]
}

noise <- function(n, p = n_genes) {
  matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("g", seq_len(p))))
}

heavy_modules <- function(n) {
  (noise(n) + 1.5 * noise(n, 4)[, rep_len(1:4, n_genes)]) / sqrt(rchisq(n, 3))
}

sparse_counts <- function(n) {
  values <- heavy_modules(n)
  values[] <- rpois(length(values), exp(pmin(values, 5) - 1))
  values
}

with_gaps <- function(n) {
  values <- heavy_modules(n)
  replace(values, runif(length(values)) < 0.1, NA)
}

# Moves and stretches every gene in the first condition, which leaves its wiring as it was.
shift_first <- function(values, y) {
  first <- y == y[[1]]
  per_gene <- function(amounts) rep(amounts, each = sum(first))
  values[first, ] <- values[first, ] * per_gene(exp(rnorm(ncol(values), sd = 0.5))) +
    per_gene(rnorm(ncol(values), sd = 2 * apply(values, 2, sd, na.rm = TRUE)))
  values
}

null_row <- function(data, source, sizes, subject = FALSE, normalise = "auto") {
  y <- conditions_of(sizes)
  reports <- function(values) {
    run <- function(how) {
      suppressMessages(compare_networks(values, y, subject, max_edges = 10, normalise = how))
    }
    found <- tryCatch(run(normalise), regulanet_error_question = function(question) run("none"))
    c(pairs = any(found$changes$q_value <= 0.05), genes = any(found$gene_tests$q_value <= 0.05))
  }
  data.frame(
    data,
    samples = paste(sizes, collapse = " + "),
    shuffled = t(rowMeans(replicate(runs, reports(source(length(y)))))),
    shifted = t(rowMeans(replicate(runs, reports(shift_first(source(length(y)), y)))))
  )
}

paired_source <- function(n) heavy_modules(n) + heavy_modules(n / 2)[rep(seq_len(n / 2), 2), ]
replicates <- function(n) heavy_modules(n / 3)[rep(seq_len(n / 3), each = 3), ] + noise(n) / 5

save_table(name = "comparison-null", rbind(
  null_row("golub", real_source("golub"), c(11, 27)),
  null_row("gse4183", real_source("gse4183"), c(8, 15)),
  null_row("alon_colon", real_source("alon_colon"), c(15, 47)),
  null_row("seldi_liver", real_source("seldi_liver"), c(30, 100)),
  null_row("khan_srbct", real_source("khan_srbct"), c(12, 25, 45)),
  null_row("independent", noise, c(20, 60)),
  null_row("heavy-tailed modules", heavy_modules, c(20, 60)),
  null_row("sparse counts", sparse_counts, c(20, 60)),
  null_row("10% missing", with_gaps, c(20, 60)),
  null_row("paired", paired_source, c(20, 20), rep(1:20, 2)),
  null_row("three replicates", replicates, c(30, 60), rep(1:30, each = 3)),
  null_row("alon_colon, as given", real_source("alon_colon"), c(15, 47), normalise = "none")
))

# Five pairs among independent genes have the given correlation in each condition.
power_row <- function(correlations, sizes, expected) {
  y <- conditions_of(sizes)
  rho <- correlations[y]
  one_run <- function() {
    values <- noise(length(y))
    values[, 6:10] <- rho * values[, 1:5] + sqrt(1 - rho^2) * values[, 6:10]
    found <- changed_pairs(shift_first(values, y), y)
    ends <- cbind(match(found$regulator, colnames(values)), match(found$target, colnames(values)))
    true <- pmax(ends[, 1], ends[, 2]) <= 10 & abs(ends[, 1] - ends[, 2]) == 5
    c(sum(true), sum(true & found$change == expected), sum(!true) / max(1, nrow(found)))
  }
  means <- rowMeans(replicate(ceiling(runs / 4), one_run()))
  data.frame(
    correlations = toString(correlations), samples = paste(sizes, collapse = " + "), expected,
    found = means[[1]] / 5, named_right = means[[2]] / 5, false_share = means[[3]]
  )
}

save_table(name = "comparison-power", rbind(
  power_row(c(0, 0.8), c(50, 50), "gained"),
  power_row(c(0.8, 0), c(30, 70), "lost"),
  power_row(c(0, 0.6), c(100, 100), "gained"),
  power_row(c(0.7, -0.7), c(25, 25), "sign_flipped"),
  power_row(c(0.5, 0.92), c(60, 60), "stronger"),
  power_row(c(0.7, 0.7, -0.7), c(30, 30, 30), "sign_flipped")
))
print_summary("false-discoveries", "power")
