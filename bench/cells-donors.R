# Cells of several donors: how often networks, comparisons and screens report anything where there
# is nothing to find, and how often they find a planted change.
# The table has the share of 40 runs that report any pair, or any gene or regulator, at a false
# discovery rate of 0.05. A true 0.05 then shows as 0 to 0.125.

source("bench/common.R")
need(c("cells/glioblastoma_slices.rds", "cells/kang_se.rda"), "SummarizedExperiment")
options(cli.progress_show_after = Inf)
set.seed(1)
runs <- 40

# Two types of cell, and four modules of ten genes whose strengths differ by type and by donor.
# Donors differ in each gene's level, in depth and in their number of cells. In the second
# condition, genes 41 to 46 gain a module of size `gain`.
simulate_cells <- function(n_donors, paired = FALSE, n_genes = 150, n_cells = c(250, 250),
                           depth = 1, shift = 0, mix = c(0.5, 0.5), gain = 0, modules = 0.6) {
  base <- rnorm(n_genes, -0.7, 1)
  base[1:46] <- rnorm(46, 0.3, 0.5)
  of_type <- rnorm(n_genes, 0, 0.7 * (modules > 0))
  shifted <- shift * (runif(n_genes) < 0.3)
  new_donor <- function() list(level = rnorm(n_genes, 0, 0.3), strength = exp(rnorm(4, 0, 0.2)))
  donors <- replicate(2 * n_donors, new_donor(), simplify = FALSE)
  y <- rep(1:2, each = n_donors)
  donor <- if (paired) rep(seq_len(n_donors), 2) else seq_along(y)
  units <- Map(function(y, id) {
    n <- max(round(n_cells[[y]] * exp(rnorm(1, 0, 0.5))), 40)
    is_b <- runif(n) < plogis(qlogis(mix[[y]]) + rnorm(1, 0, 0.3))
    level <- base + donors[[id]]$level + rnorm(n_genes, 0, 0.1) + (y == 2) * shifted
    logs <- outer(is_b, of_type) + rep(level, each = n) + rnorm(n * n_genes, 0, 0.3)
    strength <- outer(1 - is_b / 2, modules * donors[[id]]$strength * exp(rnorm(4, 0, 0.1)))
    logs[, 1:40] <- logs[, 1:40] + (strength * rnorm(4 * n))[, rep(1:4, each = 10)]
    logs[, 41:46] <- logs[, 41:46] + (y == 2) * gain * rnorm(n)
    size <- exp(rnorm(n, rnorm(1, 0, 0.2), 0.4)) * c(1, depth)[[y]]
    list(
      counts = matrix(rpois(length(logs), size * exp(logs)), n),
      cells = data.frame(
        donor = paste0("d", id), condition = letters[y], type = ifelse(is_b, "B", "T")
      )
    )
  }, y, donor)
  counts <- do.call(rbind, lapply(units, `[[`, "counts"))
  colnames(counts) <- paste0("g", seq_len(n_genes))
  expression_data(Matrix::drop0(counts), do.call(rbind, lapply(units, `[[`, "cells")))
}

# Whether any pair, and any gene, is reported. With a planted change, whether one of its own is.
compared <- function(cells, planted = NULL, ...) {
  changes <- compare_networks(cells, "condition", "donor", ...)
  pairs <- subset(as.data.frame(changes), q_value <= 0.05)
  genes <- subset(as.data.frame(changes, by = "gene"), q_value <= 0.05)$gene
  if (is.null(planted)) {
    return(c(nrow(pairs) > 0, length(genes) > 0))
  }
  c(any(pairs$regulator %in% planted & pairs$target %in% planted), any(genes %in% planted))
}
null <- function(...) function() compared(simulate_cells(...))
planted <- function(...) function() compared(simulate_cells(..., gain = 0.7), paste0("g", 41:46))
network <- function(...) {
  function() {
    cells <- simulate_cells(..., modules = 0)
    net <- infer_network(cells, regulators = paste0("g", 30:79), subject = "donor")
    c(net$n_edges$pairs[[3]] > 0, NA)
  }
}
screened <- function(...) {
  function() {
    edges <- data.frame(tf = paste0("R", rep(1:30, each = 5)), target = paste0("g", 1:150))
    activity <- regulator_activity(edges, simulate_cells(...), subject = "donor")
    c(NA, any(suppressWarnings(screen_markers(activity, "condition"))$q_value <= 0.05))
  }
}

settings <- list(
  `comparison, 3 + 3 donors` = null(3),
  `comparison, 5 + 5 donors` = null(5),
  `comparison, 3 donors in both` = null(3, TRUE),
  `comparison, 6 donors in both` = null(6, TRUE),
  `comparison, 4 + 4, a fifth of the cells` = null(4, n_cells = c(500, 100)),
  `comparison, 5 + 5, half the depth` = null(5, depth = 0.5),
  `comparison, 5 + 5, 30% of genes up fourfold` = null(5, shift = log(4)),
  `comparison, 5 + 5, another mix of types` = null(5, mix = c(0.15, 0.7)),
  `comparison, 4 + 4, by type` = function() compared(simulate_cells(4), by = "type"),
  `network, 6 donors, 150 genes` = network(3),
  `network, 6 donors, 400 genes` = network(3, n_genes = 400),
  `screen of activities, 3 + 3` = screened(3),
  `screen of activities, 5 + 5` = screened(5),
  `planted, 3 + 3 donors` = planted(3),
  `planted, 5 + 5 donors` = planted(5),
  `planted, 3 donors in both` = planted(3, TRUE),
  `planted, 5 donors in both` = planted(5, TRUE)
)

# Real cells, whose conditions are exchanged within two of five donors.
slices <- readRDS(data_file("cells", "glioblastoma_slices.rds"))
settings$`glioblastoma, conditions exchanged at random` <- function() {
  cells <- slices$cells
  is_turned <- cells$donor %in% sample(unique(cells$donor), 2)
  cells$condition <- c("a", "b")[1 + xor(cells$condition == "ctrl", is_turned)]
  compared(expression_data(slices$counts, cells))
}

# Untreated blood cells of eight donors, in two arbitrary groups.
blood <- expression_data(get(load(data_file("cells", "kang_se.rda"))))
blood <- list(
  cells = expression_data(Matrix::drop0(blood$values), blood$samples["cluster_id"]),
  donor = blood$samples$sample_id
)
factors <- colnames(blood$cells)[order(-colSums(as.matrix(blood$cells)))[seq(5, 600, by = 15)]]
net <- quietly(infer_network(blood$cells, regulators = factors, subject = blood$donor))
activity <- quietly(regulator_activity(net, blood$cells, subject = blood$donor))
split_donors <- function(x, n) {
  chosen <- sample(unique(blood$donor), 2 * n)
  x$samples[c("donor", "condition")] <- list(blood$donor, blood$donor %in% chosen[1:n])
  x[blood$donor %in% chosen, ]
}
settings$`blood, comparison of 3 + 3` <- function() {
  compared(split_donors(blood$cells, 3), regulators = factors)
}
settings$`blood, screen of activities, 3 + 3` <- function() {
  found <- screen_markers(split_donors(activity, 3), "condition", subject = "donor")
  c(NA, any(found$q_value <= 0.05))
}

setting_row <- function(setting, run) {
  shares <- rowMeans(replicate(runs, suppressMessages(run())))
  data.frame(setting, pairs = shares[[1]], genes = shares[[2]])
}
save_table(rows_for(setting_row, names(settings), settings), "cells-donors")
print_summary("false-discoveries", "power")
