# The networks with a known answer, and how a ranking is scored on them. A set is the files
# NAME_expression.csv.gz, NAME_gold.csv and perhaps NAME_regulators.txt, in the data's `networks`.

network_files <- function(name, ending) {
  Filter(file.exists, data_file("networks", paste0(name, ending)))
}

has_network <- function(name) {
  length(network_files(name, "_gold.csv")) > 0L
}

need_networks <- function(names) need(sprintf("networks/%s_gold.csv", names))

# With a list of regulators, only those and the genes that the gold standard knows are `scored`, as
# in DREAM5.
read_network <- function(name) {
  values <- as.matrix(read.csv(network_files(name, "_expression.csv.gz"), check.names = FALSE))
  edges <- read.csv(network_files(name, "_gold.csv"))
  listed <- network_files(name, "_regulators.txt")
  genes <- colnames(values)
  set <- list(values = values, edges = edges, regulators = genes, rows = genes, columns = genes)
  if (length(listed) > 0L) {
    set$regulators <- intersect(genes, readLines(listed))
    set$rows <- intersect(set$regulators, edges$regulator)
    set$columns <- intersect(genes, unlist(edges))
  }
  set
}

infer <- function(set, ..., max_edges = Inf) {
  suppressMessages(
    infer_network(set$values, regulators = set$regulators, max_edges = max_edges, ...)
  )
}

edge_matrix <- function(edges, set, values) {
  cells <- cbind(match(edges$regulator, set$rows), match(edges$target, set$columns))
  inside <- !is.na(rowSums(cells))
  scores <- matrix(0, length(set$rows), length(set$columns), dimnames = list(set$rows, set$columns))
  replace(scores, cells[inside, , drop = FALSE], rep_len(values, length(inside))[inside])
}

# Directed average precision, of a network or of a matrix of regulators by genes.
area <- function(scores, set) {
  if (!is.matrix(scores)) scores <- edge_matrix(scores$edges, set, scores$edges$score)
  open <- outer(set$rows, set$columns, "!=")
  is_true <- edge_matrix(set$edges, set, 1)[open] == 1
  ranks <- which(is_true[order(-scores[set$rows, set$columns][open])])
  mean(seq_along(ranks) / ranks)
}

chance_area <- function(set) {
  mean(edge_matrix(set$edges, set, 1)[outer(set$rows, set$columns, "!=")])
}

# How many of the direct edges can be scored, and how many of those are known.
regulon_hits <- function(net, set) {
  is_direct <- edge_matrix(regulons(net), set, 1)
  c(edges = sum(is_direct), known = sum(is_direct * edge_matrix(set$edges, set, 1)))
}
