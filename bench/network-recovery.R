# How well infer_network() ranks known edges, beside GENIE3's algorithm and correlation: the area
# under the precision-recall curve of directed edges, with `max_edges = Inf`.
#
# `modular` and `sparse` are the two methods between which the default chooses. `same_choice` is
# the share of three draws of 25 samples for which it chooses as it does for the whole set.
# The kept forests of dream4_mf1, dream4_mf2 and sachs had 500 trees, and the others 200.
# `direct_edges` are those of regulons() that the gold standard can score. The default table of
# 100,000 edges cuts the long tail, which costs some of the area in large networks.

source("bench/common.R")
source("bench/network-data.R")
source("bench/network-peers.R")

sets <- utils::read.csv("bench/network-sets.csv")
need_networks(sets$set)

set_row <- function(name) {
  set.seed(1)
  set <- read_network(name)
  net <- infer(set)
  areas <- c(modular = 0, sparse = 0)
  for (method in names(areas)) {
    areas[[method]] <- area(if (method == net$method) net else infer(set, method), set)
  }
  forests <- kept_figure("networks", name, "genie3", {
    area(genie3(set$values, set$regulators, set$columns, threads = 1), set)
  })
  choices <- replicate(3, {
    some <- set$values[sample(nrow(set$values), 25), ]
    infer(replace(set, "values", list(some)), max_edges = 1)$method
  })
  direct <- regulon_hits(net, set)
  data.frame(
    chance = chance_area(set), pearson = area(absolute_correlation(set$values, set$rows), set),
    genie3 = forests, default = areas[[net$method]], t(areas), chosen = net$method,
    same_choice = mean(choices == net$method), direct_edges = direct[["edges"]],
    direct_known = direct[["known"]]
  )
}

save_table(cbind(sets, rows_for(set_row, sets$set)), "networks")
print_summary("networks")
