# The main functions on one table of counts, in each form that users have it. Rscript
# bench/speed-inputs.R prints milliseconds; a file's time includes reading it.

source("bench/common.R")
set.seed(1)

y <- rep(c("a", "b"), 50)
means <- outer(exp(rnorm(100, 0, 0.3)), exp(rnorm(5000, 2, 2)))
counts <- matrix(as.double(rnbinom(length(means), mu = means, size = 5)), 100)
dimnames(counts) <- list(paste0("S", 1:100), paste0("g", 1:5000))
path <- tempfile(fileext = ".csv")
data.table::fwrite(data.frame(gene = colnames(counts), t(counts)), path)
edges <- data.frame(regulator = colnames(counts)[1:100], target = colnames(counts))

inputs <- list(
  matrix = counts, "data frame" = as.data.frame(counts),
  sparse = Matrix::Matrix(counts, sparse = TRUE),
  SummarizedExperiment = SummarizedExperiment::SummarizedExperiment(list(counts = t(counts))),
  DGEList = edgeR::DGEList(t(counts)), file = path,
  "logs with 5% gaps" = replace(log2(counts + 1), sample(length(counts), 25000), NA)
)
fit <- suppressMessages(regulanet(counts, y, folds = 0))
calls <- list(
  regulanet = function(x) regulanet(x, y),
  screen_markers = function(x) screen_markers(x, y),
  predict = function(x) predict(fit, x, abstain = FALSE),
  align_panel = function(x) align_panel(fit, x),
  "infer_network, 100 regulators" = function(x) infer_network(x, regulators = edges$regulator),
  "compare_networks, 100 regulators" = function(x) {
    compare_networks(x, y, regulators = edges$regulator)
  },
  regulator_activity = function(x) regulator_activity(edges, x)
)

milliseconds <- sapply(inputs, function(x) {
  vapply(calls, function(call) {
    run <- function() call(if (is.character(x)) read_expression(x) else x)
    1000 * suppressWarnings(suppressMessages(best_time(run, times = 2, min_seconds = 0.05)))
  }, 0)
})
table <- data.frame("100 x 5,000" = names(calls), milliseconds, check.names = FALSE)
save_table(table, "speed-inputs", digits = 2)
