# What known and allowed edges, perturbations and times add to a network.

source("bench/common.R")
source("bench/network-data.R")

# All edges of half of the targets are given, and the other half is scored.
known_row <- function(name) {
  set.seed(1)
  set <- read_network(name)
  targets <- unique(set$edges$target)
  given <- sample(targets, length(targets) %/% 2)
  known <- set$edges[set$edges$target %in% given, ]
  set$columns <- setdiff(targets, given)
  random <- data.frame(
    regulator = sample(set$regulators, nrow(known), TRUE),
    target = sample(colnames(set$values), nrow(known), TRUE)
  )
  half <- sample(nrow(known), nrow(known) %/% 2)
  score <- function(known) area(infer(set, known = known), set)
  net <- infer(set, known = known)
  data.frame(
    set = name, none = score(NULL), known = area(net, set), reported = net$knowledge$aupr,
    half_wrong = score(rbind(known[half, ], random[-half, ])), random = score(random),
    weighted = score(rbind(cbind(known[half, ], weight = 1), cbind(random[-half, ], weight = 0.1)))
  )
}

real <- c("ecoli_m3d", "yeast_stress", "beeline_hhep_string", "bsubtilis", "beeline_mesc_string")
print_table(do.call(rbind, lapply(Filter(has_network, real), known_row)))

times <- list(time = rep(0:20 * 50, 10), series = rep(1:10, each = 21))

dream_row <- function(number) {
  knocked <- read_network(paste0("dream4_ko", number))
  courses <- read_network(paste0("dream4_ts", number))
  genes <- colnames(knocked$values)
  both <- replace(courses, "values", list(rbind(knocked$values, courses$values)))
  kept <- rep(c(0, 1, 2, 4, 7, 10, 11, 12, 14, 17, 20) + 1, 10) + rep(0:9 * 21, each = 11)
  uneven <- replace(courses, "values", list(courses$values[kept, ]))
  score <- function(set, ...) area(infer(set, ...), set)
  data.frame(
    network = number, knock_outs = score(knocked), perturbed = score(knocked, perturbed = genes),
    courses = score(courses), time = score(courses, time = times$time, series = times$series),
    uneven_half = score(uneven, time = times$time[kept], series = times$series[kept]),
    both = score(
      both,
      perturbed = c(genes, rep(NA, 210)), time = c(rep(NA, 100), times$time),
      series = c(rep(NA, 100), times$series)
    )
  )
}

cat("\n")
numbers <- Filter(function(k) has_network(paste0("dream4_ts", k)), 1:5)
print_table(do.call(rbind, lapply(numbers, dream_row)))

# The motif hits of yeast, with their number as the weight.
if (length(network_files("yeast", "_motifs.csv")) > 0L) {
  motifs <- read.csv(network_files("yeast", "_motifs.csv"))
  yeast <- read_network("yeast_stress")
  yeast$rows <- intersect(yeast$rows, motifs$regulator)
  allowed_row <- function(allowed) {
    net <- infer(yeast, allowed = allowed)
    data.frame(area = area(net, yeast), t(regulon_hits(net, yeast)))
  }
  cat("\n")
  rows <- lapply(list(none = NULL, motifs = motifs[1:2], weighted = motifs), allowed_row)
  print_table(data.frame(allowed = names(rows), do.call(rbind, rows)))
}

# A real screen, beside each gene's plain z score in the sample of the regulator.
screen <- read.csv(data_file("perturbations", "yeast_induction.csv.gz"))
induced <- list(
  values = as.matrix(screen[-(1:2)]), columns = names(screen)[-(1:2)],
  edges = read.csv(data_file("perturbations", "yeast_induction_gold.csv"))
)
net <- infer(induced, perturbed = screen$perturbed)
z <- abs(scale(`rownames<-`(induced$values, screen$perturbed)))
scored <- list(
  measured = intersect(screen$perturbed, induced$columns), all = screen$perturbed,
  `with known targets` = intersect(screen$perturbed, induced$edges$regulator)
)
areas <- vapply(scored, FUN.VALUE = numeric(2), function(rows) {
  c(
    z = area(z, c(induced, list(rows = rows))), regulanet = area(net, c(induced, list(rows = rows)))
  )
})
cat("\n")
print_table(data.frame(regulators = names(scored), t(areas), ratio = areas[2L, ] / areas[1L, ]))
