# The test of each gene: its level on random splits of real data, and whether its findings recur
# between halves. It has 60 random splits into 25 + 25 samples, and five halvings of the true
# classes, at a false discovery rate of 0.05.

source("bench/common.R")
need("classes", "ALL")
set.seed(1)
splits <- 60

widest <- function(x, n) x[, utils::head(order(-apply(x, 2, stats::var, na.rm = TRUE)), n)]
from_file <- function(name, classes = NULL) {
  table <- read.csv(data_file("classes", paste0(name, ".csv.gz")))
  if (!is.null(classes)) table <- table[table$class %in% classes, ]
  list(x = widest(as.matrix(table[vapply(table, is.numeric, TRUE)]), 500), y = table$class)
}
leukaemia <- get(utils::data("ALL", package = "ALL"))
sets <- list(
  `ALL, B and T` = list(
    x = widest(t(Biobase::exprs(leukaemia)), 500), y = substr(leukaemia$BT, 1, 1)
  ),
  tcga_brca_rppa = from_file("tcga_brca_rppa"),
  vasculitis_olink = from_file("vasculitis_olink", c("healthy", "vasculitis")),
  alon_colon = from_file("alon_colon"),
  khan_srbct = from_file("khan_srbct", c("EWS", "RMS")),
  crc_stool_metabolome = from_file("crc_stool_metabolome")
)

tests_of <- function(x, y) {
  found <- suppressMessages(compare_networks(x, y, FALSE, max_edges = 2000))
  pairs <- found$changes[found$changes$change != "unchanged", ]
  c(found$gene_tests, list(
    genes = found$genes[found$gene_tests$q_value <= 0.05],
    pairs = paste(pmin(pairs$regulator, pairs$target), pmax(pairs$regulator, pairs$target))
  ))
}

set_row <- function(set, name) {
  null <- rowMeans(replicate(splits, {
    some <- set$x[sample(nrow(set$x), 50), sample(ncol(set$x), min(ncol(set$x), 250))]
    found <- tests_of(some, gl(2, 25))
    c(length(found$genes) > 0, mean(found$p_value <= 0.05))
  }))
  halves <- rowMeans(replicate(5, {
    half <- stats::ave(seq_along(set$y), set$y, FUN = function(i) sample(seq_along(i) %% 2)) == 1
    one <- tests_of(set$x[half, ], set$y[half])
    other <- tests_of(set$x[!half, ], set$y[!half])
    n_found <- lengths(list(one$genes, other$genes))
    c(
      mean(n_found), length(intersect(one$genes, other$genes)), prod(n_found) / ncol(set$x),
      mean(lengths(list(one$pairs, other$pairs))), length(intersect(one$pairs, other$pairs))
    )
  }))
  data.frame(
    data = name, `splits with a finding` = null[[1]], `p <= 0.05` = null[[2]],
    `genes a half` = halves[[1]], `in both` = halves[[2]], `by chance` = halves[[3]],
    `pairs a half` = halves[[4]], `pairs in both` = halves[[5]], check.names = FALSE
  )
}

save_table(rows_for(set_row, sets, names(sets)), "rewired-genes")
print_summary("false-discoveries")
