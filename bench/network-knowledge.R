# What known edges, knock-outs and times add to a network.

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
    half_wrong = score(rbind(known[half, ], random[-half, ])), random = score(random)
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
