# Cells in a compressed 10x file: time against one plain read of its values and indices, and the
# peak memory of a whole R process. Each piece of work has a process of its own. Linux only.
# Rscript bench/speed-cells.R [folder in which to keep the files] [numbers of cells]

source("bench/common.R")
source("bench/cells-file.R")
arguments <- commandArgs(trailingOnly = TRUE)
folder <- c(arguments, tempdir())[[1]]
sizes <- if (length(arguments) > 1) as.double(arguments[-1]) else c(1e5, 1e6)

measure <- function(path, work) {
  code <- bquote({
    library(regulanet)
    options(cli.progress_show_after = Inf)
    path <- .(path)
    invisible(loadNamespace("HDF5Array"))
    opening <- system.time(cells <- suppressMessages(read_expression(path)))[[3]]
    donor <- as.integer(sub(".*-", "", rownames(cells)))
    factors <- paste0("g", 1:500)
    edges <- data.frame(tf = factors[1:50], target = paste0("g", outer(1:50, 1:10 * 100, "+")))
    seconds <- system.time(suppressMessages(.(work)))[[3]]
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    cat(seconds, as.double(gsub("\\D", "", peak)) / 1024, opening)
  })
  script <- tempfile()
  writeLines(deparse(code), script)
  scan(text = system2(file.path(R.home("bin"), "Rscript"), script, stdout = TRUE), quiet = TRUE)
}

works <- alist(
  `plain read` = lapply(c("matrix/data", "matrix/indices"), rhdf5::h5read, file = path),
  `pseudobulk(), 20 donors` = pseudobulk(cells, donor),
  `infer_network(), 500 regulators` = infer_network(cells, regulators = factors),
  `the same, within 20 donors` = infer_network(cells, regulators = factors, subject = donor),
  `regulator_activity(), 50 regulators` = regulator_activity(edges, cells),
  `compare_networks(), 10 + 10 donors, 500 regulators` =
    compare_networks(cells, donor > 10, donor, regulators = factors)
)

measure_file <- function(n_cells) {
  path <- file.path(folder, sprintf("c%d.h5", n_cells))
  if (!file.exists(path)) write_cells_file(path, n_cells)
  found <- vapply(works, measure, numeric(3), path = path)
  data.frame(
    cells = n_cells, work = names(works), seconds = found[1, ], reads = found[1, ] / found[1, 1],
    process_mb = found[2, ], seconds_to_open = found[3, ]
  )
}

save_table(rows_for(measure_file, sizes), "speed-cells")
