# What known and allowed edges, perturbations and times add to a network: precision-recall areas.

source("bench/common.R")
source("bench/network-data.R")

real <- c("ecoli_m3d", "yeast_stress", "beeline_hhep_string", "bsubtilis", "beeline_mesc_string")
unused <- c("saureus_arrays", "salmonella")
need_networks(c(real, unused, paste0("dream4_", c("ko", "ts"), rep(1:5, each = 2))))
need(c("networks/yeast_motifs.csv", "perturbations"))

# All edges of half of the targets are given, and the other half is scored. `reported` is the
# network's own held-out figure. `half_wrong` replaces half of the list by random edges, and
# `random` all of it. `weighted` is `half_wrong` with a tenth of the weight on the wrong edges.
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
    set = name, used_in_design = !name %in% unused,
    none = score(NULL), known = area(net, set), reported = net$knowledge$aupr,
    half_wrong = score(rbind(known[half, ], random[-half, ])), random = score(random),
    weighted = score(rbind(cbind(known[half, ], weight = 1), cbind(random[-half, ], weight = 0.1)))
  )
}

save_table(rows_for(known_row, c(unused, real)), "network-known")

times <- list(time = rep(0:20 * 50, 10), series = rep(1:10, each = 21))

# `uneven_half` keeps 11 unevenly spaced times of 21, and `both` joins knock-outs and courses.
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

save_table(rows_for(dream_row, 1:5), "network-designs")

# The motif hits of yeast, with their number as the weight, for the regulators that have a motif.
motifs <- read.csv(data_file("networks", "yeast_motifs.csv"))
yeast <- read_network("yeast_stress")
yeast$rows <- intersect(yeast$rows, motifs$regulator)
allowed_row <- function(allowed, edges) {
  net <- infer(yeast, allowed = edges)
  data.frame(allowed, area = area(net, yeast), t(regulon_hits(net, yeast)))
}
lists <- list(none = NULL, motifs = motifs[1:2], weighted = motifs)
save_table(rows_for(allowed_row, names(lists), lists), "network-allowed")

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
save_table(data.frame(regulators = names(scored), t(areas)), "network-screen")
print_summary("knowledge")
