# How well the default ranks known edges, beside GENIE3's algorithm and correlation.
# network-sets.csv records the forests' figures, which take minutes a set; --forests grows them
# again. --methods adds the other methods and direction rules, --choice repeats the choice of
# method on fewer samples, and --constants varies each constant.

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
methods <- c("modular", "sparse")
table[methods] <- lapply(
  methods, function(method) each_set(function(set) area(infer(set, method), set))
)
table$chosen <- vapply(sets, function(set) infer(set, max_edges = 1)$method, "")
table$regulanet <- ifelse(table$chosen == "modular", table$modular, table$sparse)
table$ratio <- table$regulanet / table$genie3
is_real <- !grepl("dream4|insilico|sachs", table$set)
print_table(table[order(!is_real), c(1L, 3:5, 2L, 6:8, 10L)])

is_multifactorial <- grepl("_mf", table$set)
for (say in unique(table$had_a_say)) {
  rows <- table$had_a_say == say
  cat(sprintf(
    "\nSets that %s: %.2f times GENIE3 on the real ones, %.2f on DREAM4's multifactorial.\n",
    if (say) "had a say" else "had no say",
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
    method = c("auto", "rbm", "bridged_rbm"),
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

if (asked("--choice")) {
  set.seed(1)
  studies <- sets[!grepl("_chip", names(sets))]
  agreement <- vapply(c(12, 25, 50, 100), FUN.VALUE = numeric(length(studies)), function(n) {
    mapply(studies, table[match(names(studies), table$set), "chosen"], FUN = function(set, chosen) {
      mean(replicate(5, {
        rows <- sample(nrow(set$values), min(n, nrow(set$values)))
        infer(replace(set, "values", list(set$values[rows, ])), max_edges = 1)$method == chosen
      }))
    })
  })
  cat("\nThe share of draws that get the method of the whole set:\n\n")
  print_table(data.frame(samples = c(12, 25, 50, 100), same_method = colMeans(agreement)))
}

if (asked("--constants")) {
  changes <- list(
    ranking_rules = list(
      damping = c(7, 1e6), n_partners = c(1, 64), abundance_power = c(0, 0.8),
      rare_tie_correction = c(1e-9, 1)
    ),
    modular_rules = list(
      separation = c(0.01, 1e6), regulator_share = c(0, 1), hub_power = c(0, 1.5), negative = 0:1
    ),
    choice_rules = list(connectivity = c(0, 16), negative_share = c(0.1, 1)),
    sparse_rules = list(gain = c(0, 16), most_df = c(100, 1e9)),
    subset_rules = list(g = c(2, 100), rounds = c(1, 10))
  )
  tuned <- table[table$had_a_say & !grepl("own_chip|[kt][os][2-5]", table$set), ]
  areas <- function() each_set(function(set) area(infer(set, max_edges = 1e5), set), tuned$set)
  default <- areas()
  group <- ifelse(tuned$chosen == "modular", "modular_sets", "sparse_sets")
  vary <- function(list, name, values) {
    rules <- utils::getFromNamespace(list, "regulanet")
    on.exit(utils::assignInNamespace(list, rules, "regulanet"))
    shares <- vapply(values, FUN.VALUE = numeric(2), function(value) {
      utils::assignInNamespace(list, replace(rules, name, value), "regulanet")
      tapply(areas() / default, group, geometric_mean)
    })
    data.frame(
      constant = name, value = format(rules[[name]], digits = 2), tried = toString(values),
      t(apply(round(100 * shares), 1L, toString))
    )
  }
  rows <- Map(function(list, tried) Map(vary, list, names(tried), tried), names(changes), changes)
  cat("\nThe area with one constant changed, in percent of the default's:\n\n")
  print_table(do.call(rbind, unlist(rows, recursive = FALSE)))
}
