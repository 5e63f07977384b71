# How well the default ranks known edges, beside GENIE3's algorithm and correlation.
# network-sets.csv records the forests' figures, which take minutes a set; --forests grows them
# again. --methods adds the other methods and direction rules, and --constants varies each constant.

source("bench/common.R")
source("bench/network-data.R")
source("bench/network-peers.R")

asked <- function(flag) flag %in% commandArgs(TRUE)
geometric_mean <- function(x) exp(mean(log(x)))

table <- read.csv("bench/network-sets.csv")
table <- table[vapply(table$set, has_network, TRUE), ]
sets <- sapply(table$set, read_network, simplify = FALSE)
each_set <- function(measure, names = table$set) vapply(sets[names], measure, 0)
if (asked("--forests")) {
  table$genie3 <- each_set(function(set) area(genie3(set$values, set$regulators, set$columns), set))
}
table$chance <- each_set(chance_area)
table$pearson <- each_set(function(set) area(absolute_correlation(set$values, set$rows), set))
table$regulanet <- each_set(function(set) area(infer(set), set))
table$ratio <- table$regulanet / table$genie3
is_real <- !grepl("dream4|insilico|sachs", table$set)
print_table(table[order(!is_real), c(1L, 3:5, 2L, 6:7)])

is_multifactorial <- grepl("_mf", table$set)
for (say in unique(table$had_a_say)) {
  rows <- table$had_a_say == say
  cat(sprintf(
    "\nSets that %s: %.2f times GENIE3 on the real ones (target 1.2), %.2f on DREAM4's
    multifactorial (target 1.25).\n", if (say) "had a say" else "had no say",
    geometric_mean(table$ratio[rows & is_real]),
    with(table[rows & is_multifactorial, ], mean(regulanet) / mean(genie3))
  ))
}

simulate <- function(...) {
  lapply(1:3, function(seed) {
    set.seed(seed)
    set <- simulate_network(...)[c("values", "edges")]
    c(set, list(regulators = colnames(set$values)))
  })
}

if (asked("--methods")) {
  shapes <- list(
    dream4_mf1 = sets["dream4_mf1"], dream4_mf2 = sets["dream4_mf2"], sachs = sets["sachs"],
    hubs = simulate(100, 50, "hubs"), random = simulate(100, 50, "random"),
    modules = simulate(100, 50, "modules"), chain = simulate(100, 50, "chain"),
    converging = simulate(100, 50, "converging"),
    saturating = simulate(100, 50, "hubs", response = "saturating"),
    `30 x 100` = simulate(30, 100, "hubs"), `500 x 20` = simulate(500, 20, "random", in_degree = 3)
  )
  rules <- expand.grid(
    direction = c("asymmetry", "naive_bayes", "none"),
    method = c("regression", "rbm", "bridged_rbm"),
    stringsAsFactors = FALSE
  )
  # The largest theta keeps the published method's whole ranking. It cannot take thousands of
  # samples, so it has a random 200.
  measure <- function(set, method, direction) {
    set.seed(1)
    published <- method == "bridged_rbm"
    if (published && nrow(set$values) > 200) {
      set$values <- set$values[sample(nrow(set$values), 200), ]
    }
    net <- infer(set, method, direction, theta = if (published) 1)
    unlist(validate_network(net, set$edges)[c("aupr", "direction_accuracy")])
  }
  # Measures by shapes by rules.
  results <- mapply(rules$method, rules$direction, SIMPLIFY = "array", FUN = function(...) {
    rule <- list(...)
    sapply(shapes, function(shape) rowMeans(sapply(shape, measure, rule[[1L]], rule[[2L]])))
  })
  for (name in rownames(results)) {
    cat("\n", name, "\n\n", sep = "")
    print_table(data.frame(rules[2:1], t(results[name, , ]), check.names = FALSE))
  }
}

if (asked("--constants")) {
  changes <- list(
    damping = 7, damping = 1e6, sharing = 0, precision = c(2, 3), positive_share = c(2, 3),
    positive_share = c(-2, -1), crowding = c(-2, -1), negative = c(1, 1), hub_power = c(0, 0),
    abundance_power = 0, direct_gain = 0, direct_bonus = 0, trust_power = 0
  )
  tuned <- table[table$had_a_say & !grepl("lcl|own_chip|[kt][os][2-5]", table$set), ]
  areas <- function() each_set(function(set) area(infer(set, max_edges = 1e5), set), tuned$set)
  default <- areas()
  group <- ifelse(grepl("dream4|insilico|sachs", tuned$set), "simulated", "real")
  rules <- regulanet:::ranking_rules
  rows <- Map(names(changes), changes, f = function(name, value) {
    utils::assignInNamespace("ranking_rules", replace(rules, name, list(value)), "regulanet")
    ratio <- areas() / default
    data.frame(constant = name, value = toString(value), t(tapply(ratio, group, geometric_mean)))
  })
  cat("\nThe area with one constant changed, as a share of the default's:\n\n")
  print_table(do.call(rbind, rows))
}
