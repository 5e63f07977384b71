# The measures of R/network-method-constants.R.

source("bench/network-data.R")

lazily("gold_sets", sapply(simplify = FALSE, FUN = read_network, c(
  "ecoli_m3d", "yeast_stress", "human_lcl", "beeline_hhep_string", "beeline_mdc",
  "dream5_insilico_tfs", "dream4_ko1", "dream4_ts1", "dream4_mf1", "dream4_mf2", "sachs"
)))

simulated <- function(...) {
  set <- simulate_network(...)[c("values", "edges")]
  genes <- colnames(set$values)
  c(set, list(regulators = genes, rows = genes, columns = genes))
}

network_of <- function(set, ...) infer(set, ..., max_edges = 5e4, subject = FALSE)

area_of <- function(set, ...) area(network_of(set, ...), set)

# The measure in percent of what it first gave, which is with every constant at its own value.
relative <- function(measure) {
  usual <- NULL
  function() {
    result <- measure()
    usual <<- usual %||% result
    100 * result / usual
  }
}

# Ranking ----

# The real gold standards have few repressions, and the simulations' have many.
lazily("signed_sets", replicate(3, simulated(100, 100, "hubs"), simplify = FALSE))
lazily("usual_methods", vapply(gold_sets, function(set) network_of(set)$method, ""))

known_edges_found <- relative(function() {
  c(
    stats::setNames(each(gold_sets, area_of), paste("area, % of usual:", usual_methods, "sets")),
    named("area, % of usual: simulated, as modular", each(signed_sets, area_of, "modular"))
  )
})

vary(
  known_edges_found,
  "ranking_rules$damping" = c(7, 1e6), "ranking_rules$n_partners" = c(1, 64),
  "ranking_rules$abundance_power" = c(0, 0.8),
  "modular_rules$separation" = c(0.01, 1e6), "modular_rules$regulator_share" = c(0, 1),
  "modular_rules$hub_power" = c(0, 1.5), "modular_rules$negative" = c(0, 1),
  "sparse_rules$gain" = c(0, 16), "sparse_rules$most_df" = c(100, 1e9),
  "subset_rules$g" = c(2, 100), "subset_rules$rounds" = c(1, 10)
)

lazily("large_hubs", replicate(3, simulated(100, 500, "hubs", in_degree = 1), simplify = FALSE))
hubs_found <- relative(
  function() named("area, % of usual: simulated hubs", each(large_hubs, area_of))
)
vary(
  function() c(known_edges_found(), hubs_found()),
  "choice_rules$connectivity" = c(0, 16), "choice_rules$negative_share" = c(0.1, 1)
)

lazily("cell_counts", lapply(cells, `[[`, "counts"))

# The cells' genes were cut to the common ones, so half of them are thinned until they are rare.
rare_genes_tested <- function() {
  each(cell_counts, function(counts) {
    counts <- counts[1:500, ]
    rare <- thinned(counts, pmin(3 / colSums(counts), 1)[col(counts)])
    counts[, c(TRUE, FALSE)] <- rare[, c(TRUE, FALSE)]
    best <- infer_network(counts, max_edges = 1000, subject = FALSE)$edges
    c("best 1,000 edges that pass the test, %: cells" = 100 * mean(best$q_value <= 0.05))
  })
}
vary(rare_genes_tested, "ranking_rules$rare_tie_correction" = c(1e-9, 1))

direct_edges <- function() {
  each(c(gold_sets[c(1, 2, 4, 6, 9, 10)], signed_sets), function(set) {
    net <- infer(set, max_edges = 1, subject = FALSE)
    hits <- regulon_hits(net, set)
    stats::setNames(
      c(hits[["known"]], 100 * hits[["known"]] / hits[["edges"]]),
      paste(
        c("direct edges that are known:", "direct edges that are known, %:"), net$method, "sets"
      )
    )
  })
}
vary(
  direct_edges,
  "direct_rules$fdr" = c(0.001, 0.5), "direct_rules$probability" = c(0.5, 0.95),
  "direct_rules$share" = c(0, 0.8), "direct_rules$score" = c(0, Inf)
)

# What else is known ----

# The edges of half of the targets are given, or as many with their targets shuffled.
with_known <- relative(function() {
  each(gold_sets[c(1, 2, 4, 5)], function(set) {
    targets <- unique(set$edges$target)
    given <- some(targets, length(targets) %/% 2)
    known <- set$edges[set$edges$target %in% given, ]
    set$columns <- setdiff(targets, given)
    shuffled <- transform(known, target = sample(given)[match(target, given)])
    random <- transform(shuffled, regulator = sample(set$regulators, nrow(known), TRUE))
    c(
      "area, % of usual: true edges given" = area_of(set, known = known),
      "area, % of usual: shuffled edges given" = area_of(set, known = shuffled),
      "area, % of usual: random edges given" = area_of(set, known = random)
    )
  })
})
vary(
  with_known,
  "known_rules$n_voters" = c(4, 128), "known_rules$powers" = list(3, 6),
  "known_rules$weights" = list(1, 10), "known_rules$degree_gain" = c(0, 1),
  "known_rules$least_z" = c(-Inf, 30)
)

with_perturbed <- relative(function() {
  screen <- utils::read.csv(data_file("perturbations", "yeast_induction.csv.gz"))
  edges <- utils::read.csv(data_file("perturbations", "yeast_induction_gold.csv"))
  set <- list(values = as.matrix(screen[-(1:2)]), edges = edges, columns = names(screen)[-(1:2)])
  net <- infer(set, perturbed = screen$perturbed)
  among <- function(genes) area(net, c(set, list(rows = intersect(screen$perturbed, genes))))
  knocked <- gold_sets$dream4_ko1
  c(
    "area, % of usual: yeast, measured regulators" = among(set$columns),
    "area, % of usual: yeast, regulators with known targets" = among(edges$regulator),
    "area, % of usual: DREAM4" = area_of(knocked, perturbed = colnames(knocked$values))
  )
})
vary(with_perturbed, "perturbation_rules$gain" = c(0, 12), "perturbation_rules$noise_power" = 0:1)

with_time <- relative(function() {
  each(list(1:10, 1:2, 3:4, 5:6, 7:8, 9:10), function(courses) {
    set <- gold_sets$dream4_ts1
    series <- rep(1:10, each = 21)
    rows <- which(series %in% courses)
    set$values <- set$values[rows, ]
    found <- area_of(set, "sparse", time = rows, series = series[rows])
    named(sprintf("area, %% of usual: %d of DREAM4's courses", length(courses)), found)
  })
})
vary(
  with_time,
  "ranking_rules$lesser_evidence" = 0:1, "time_rules$memory" = 0:1, "time_rules$penalty" = c(0, 16)
)

# Real cells in the order of their first component, and simulated courses with noise of measurement.
read_as_ordered <- function() {
  is_ordered <- function(x, time) {
    genes <- list(scores = scale(apply(x, 2, rank)))
    100 * inner$are_only_ordered(genes, time, rep(1, nrow(x)))
  }
  each(c(50, 100, 200, 380), function(n) {
    cells <- each(gold_sets[c("beeline_mdc", "beeline_hhep_string")], function(set) {
      x <- set$values[sample(nrow(set$values), n), ]
      is_ordered(x, stats::prcomp(x, rank. = 1)$x[, 1])
    })
    courses <- each(c(0.5, 0.8, 0.95), function(memory) {
      x <- replicate(50, stats::arima.sim(list(ar = memory), n) + stats::rnorm(n))
      is_ordered(x, seq_len(n))
    })
    c(
      named("read as a pseudotime, %: cells", cells),
      named("read as a pseudotime, %: courses", courses)
    )
  })
}
vary(read_as_ordered, "time_rules$stretch" = c(0.01, 0.25), "time_rules$most_growth" = c(0, 0.4))

# The test ----

n_associated <- function(x, ...) {
  counts <- infer_network(x, ..., max_edges = 1, subject = FALSE)$n_edges
  counts$pairs[counts$fdr == 0.05]
}

in_few_samples <- function() {
  each(rep(c(5, 6, 8, 12), 15), function(n) {
    x <- gold_sets$ecoli_m3d$values
    x <- x[sample(nrow(x), n), sample(ncol(x), 40)]
    c(
      "studies of 5 to 12 with a finding, %: genes shuffled" =
        100 * (n_associated(apply(x, 2, sample)) > 0),
      "pairs found in studies of 5 to 12" = n_associated(x)
    )
  })
}
vary(in_few_samples, "association_rules$small_sample" = c(0, 0.6))

# Pearson residuals untie the zeros of rare genes by depth, and leave long tails.
in_residuals <- function() {
  found <- each(1:20, function(run) {
    counts <- cell_counts[[1]]
    depth <- some(rowSums(counts), 300)
    expected <- outer(depth / mean(depth), some(colMeans(counts), 100) / 5)
    seen <- stats::rpois(length(expected), expected)
    n_associated((seen - expected) / sqrt(expected), normalise = "none")
  })
  c(in_few_samples(), named("false pairs: residuals of sparse counts", found))
}
vary(in_residuals, "association_rules$chance_skew" = c(0, Inf))

# Each gene is shuffled among the 20 cells that are nearest in depth.
lazily("shuffled_cells", lapply(rep(cell_counts, 2), function(counts) {
  counts <- counts[order(rowSums(counts)), ]
  counts <- counts[sort(sample(nrow(counts), 1500)), ]
  apply(counts, 2, function(gene) gene[order((seq_along(gene) - 1) %/% 20, stats::runif(1500))])
}))

among_cells <- function() {
  given_as_logs <- function(counts) {
    n_associated(log1p(counts / rowSums(counts) * mean(rowSums(counts))), normalise = "none")
  }
  c(
    named("false pairs: cells shuffled at like depth", each(shuffled_cells, n_associated)),
    named("false pairs: the same, given as scaled logs", each(shuffled_cells, given_as_logs)),
    "pairs found: blood cells" = n_associated(cell_counts[[1]])
  )
}
vary(
  among_cells,
  "association_rules$cell_share" = list(
    c(with_depth = 0.5, without = 0.25), c(with_depth = 1, without = 1)
  ),
  "association_rules$depth_knots" = list(numeric(), 1:9 / 10)
)

with_outliers <- relative(function() {
  each(gold_sets[c("ecoli_m3d", "dream4_mf1", "dream4_mf2", "dream4_ko1", "sachs")], function(set) {
    x <- set$values
    cells <- cbind(sample(nrow(x), 1), sample(ncol(x), ceiling(ncol(x) / 20)))
    tails <- exp(1.5 * scale(x))
    area_with <- function(x) area_of(replace(set, "values", list(x)), normalise = "none")
    c(
      "area, % of usual: as given" = area_with(x),
      "area, % of usual: outliers planted" = area_with(replace(x, cells, 100 * max(x))),
      "area, % of usual: long tails" = area_with(tails)
    )
  })
})
vary(
  with_outliers,
  "outlier_rules$ratio" = c(1.5, Inf), "outlier_rules$share" = 0:1,
  "outlier_rules$skewness" = c(0, Inf)
)
