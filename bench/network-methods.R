# Every network method and direction rule, on DREAM4, Sachs's proteins and simulated shapes (three
# networks each): the precision-recall area, and the share of arrows that point the right way.

source("bench/common.R")
source("bench/network-data.R")

real <- stats::setNames(nm = c("dream4_mf1", "dream4_mf2", "sachs"))
need_networks(real)

simulate <- function(...) {
  lapply(1:3, function(seed) {
    set.seed(seed)
    set <- simulate_network(...)[c("values", "edges")]
    c(set, list(regulators = colnames(set$values)))
  })
}

shapes <- c(lapply(real, function(name) list(read_network(name))), list(
  hubs = simulate(100, 50, "hubs"), random = simulate(100, 50, "random"),
  modules = simulate(100, 50, "modules"), chain = simulate(100, 50, "chain"),
  converging = simulate(100, 50, "converging"),
  saturating = simulate(100, 50, "hubs", response = "saturating"),
  `30 x 100` = simulate(30, 100, "hubs"), `500 x 20` = simulate(500, 20, "random", in_degree = 3)
))

# The largest theta keeps the published method's whole ranking. It cannot take thousands of
# samples, so it has a random 200.
measure <- function(set, method, direction) {
  set.seed(1)
  published <- method == "bridged_rbm"
  if (published && nrow(set$values) > 200) {
    set$values <- set$values[sample(nrow(set$values), 200), ]
  }
  net <- infer(set, method, direction, theta = if (published) 1)
  found <- validate_network(net, set$edges)
  n_genes <- ncol(set$values)
  c(
    chance = nrow(set$edges) / (n_genes * (n_genes - 1)), area = found$aupr,
    right_way = found$direction_accuracy
  )
}

rule_rows <- function(method, direction) {
  means <- sapply(shapes, function(shape) rowMeans(sapply(shape, measure, method, direction)))
  data.frame(method, direction, data = names(shapes), t(means))
}

methods <- c("auto", "auto", "rbm", "bridged_rbm")
directions <- c("asymmetry", "naive_bayes", "asymmetry", "naive_bayes")
save_table(rows_for(rule_rows, methods, directions), "network-methods")
print_summary("network-methods")
