#' Tables of edges
#'
#' [regulator_activity()], [gene_modules()], [validate_network()] and the `known` of
#' [infer_network()] take edges as a data frame, a character matrix or an igraph graph with named
#' vertices. Columns are found by name, whatever their case, order and punctuation, so the tables of
#' DoRothEA, CollecTRI, OmniPath, GENIE3 and GRNBoost work as they are.
#'
#' | Column | Names |
#' | --- | --- |
#' | Regulator | `regulator`, `tf`, `source_genesymbol`, `source`, `regulatoryGene`, `from` |
#' | Target | `target_genesymbol`, `target`, `targetGene`, `to`, `gene` |
#' | Sign | `sign`, `mor`, `tfmode`, `mode`, `effect`, `regulation`, `is_inhibition` |
#' | Weight | `weight`, `edgeWeight`, `likelihood`, `importance` |
#' | Score | `score` |
#'
#' Where neither gene's column has such a name, the first two columns are the regulator and the
#' target. A sign is a number, `+` or `-`, or a word such as "Activation" or "Repression"; an edge
#' of unknown sign activates. Without a column of signs, a negative weight represses.
#'
#' A table of known edges with three columns, of which the third holds only 0 and 1, has an edge for
#' each 1, as in the DREAM challenges.
#' @name regulanet-edges
NULL

# In order of preference, in lower case and without punctuation.
edge_headings <- list(
  regulator = c("regulator", "tf", "sourcegenesymbol", "source", "regulatorygene", "from"),
  target = c("targetgenesymbol", "target", "targetgene", "to", "gene"),
  sign = c("sign", "mor", "tfmode", "mode", "effect", "regulation", "isinhibition"),
  weight = c("weight", "edgeweight", "likelihood", "importance"),
  score = "score"
)

# A list of `regulator` and `target` (text), `sign` (1 or -1), `weight` (not negative) and `score`,
# of which the last three may be NULL, and the flag `directed`. In a `ranked` table a third column
# is a score, not a flag of the true edges.
read_edges <- function(x, name = "known", ranked = FALSE) {
  directed <- !igraph::is_igraph(x) || igraph::is_directed(x)
  table <- edge_frame(x, name)
  headings <- tolower(gsub("[^[:alnum:]]", "", names(table), useBytes = TRUE))
  at <- find_edge_columns(headings)
  named <- !all(is.na(at[1:2]))
  at[1:2] <- find_edge_ends(table, at, name)
  other <- setdiff(seq_along(table), at)
  has <- function(role) !is.na(at[[role]])
  if (ranked && !has("score") && !has("weight")) {
    at[["score"]] <- find_edge_score(table, other, named, name)
  } else if (!ranked && ncol(table) == 3L) {
    table <- drop_flagged_edges(table, setdiff(1:3, at[1:2]), name)
  }
  column <- function(role) table[[at[[role]]]]
  numbers <- function(role) if (has(role)) edge_numbers(column(role), names(table)[at[role]], name)
  mode <- if (has("sign")) edge_modes(column("sign"), headings[[at[["sign"]]]])
  weight <- numbers("weight")
  signed <- mode %||% weight
  list(
    regulator = as_text(column("regulator")), target = as_text(column("target")),
    sign = if (!is.null(signed)) 1 - 2 * (signed < 0),
    weight = if (!is.null(signed)) abs((mode %||% 1) * (weight %||% 1)),
    score = numbers("score"), directed = directed
  )
}

find_edge_columns <- function(headings) {
  first_found <- function(names) c(stats::na.omit(match(names, headings)), NA)[[1L]]
  at <- vapply(edge_headings, first_found, 1L)
  # Only beside a regulator is a "gene" surely its target.
  if (is.na(at[["regulator"]]) && headings[at[["target"]]] %in% "gene") at[["target"]] <- NA
  at
}

edge_frame <- function(x, name) {
  if (igraph::is_igraph(x)) {
    if (!igraph::is_named(x)) abort("The vertices of {.arg {name}} need the genes' names.")
    ends <- igraph::as_edgelist(x)
    columns <- c(list(regulator = ends[, 1L], target = ends[, 2L]), igraph::edge_attr(x))
    return(new_frame(columns, nrow(ends)))
  }
  if (!is_edge_table(x)) {
    abort_argument(x, name, paste(
      if (name == "net") "a gene network,", "an igraph graph, or a table of regulators and targets"
    ))
  }
  as.data.frame(x)
}

# A wider matrix of numbers holds measurements, or is an adjacency matrix.
is_edge_table <- function(x) {
  (is.data.frame(x) || is.matrix(x)) && ncol(x) >= 2L && !(is.numeric(x) && ncol(x) > 3L)
}

# The columns of the regulator and the target. Where only one is named, the other must be plain.
find_edge_ends <- function(table, at, name) {
  ends <- at[1:2]
  if (all(is.na(ends))) {
    ends <- 1:2
  } else if (anyNA(ends)) {
    open <- setdiff(seq_along(table), at)
    if (length(open) > 1L) open <- open[!vapply(table[open], is.numeric, TRUE)]
    if (length(open) == 1L) ends[is.na(ends)] <- open
  }
  if (anyNA(ends) || !all(vapply(table[ends], can_name_genes, TRUE))) {
    abort(c(
      "Cannot tell which columns of {.arg {name}} hold the regulators and the targets.",
      x = "Its columns are {quote_some(names(table))}.",
      i = "Call them {.field regulator} and {.field target}."
    ))
  }
  ends
}

can_name_genes <- function(column) {
  is.atomic(column) && (!is.numeric(column) || all(column %% 1 == 0, na.rm = TRUE))
}

# A number of unknown meaning could be a rank or a p-value, for which lower is better.
find_edge_score <- function(table, other, named, name) {
  other <- other[vapply(table[other], is.numeric, TRUE)]
  if (length(other) > 0L && (named || ncol(table) > 3L)) {
    abort(c(
      "Cannot tell which column of {.arg {name}} ranks its edges.",
      x = "Its numbers are in {quote_some(names(table)[other])}.",
      i = "Call one {.field score}, with higher values for better edges."
    ))
  }
  c(other, NA)[[1L]]
}

drop_flagged_edges <- function(table, column, name) {
  flags <- table[[column]]
  if (!all(flags %in% 0:1) || all(flags %in% 1) || grepl("inhibition", names(table)[[column]])) {
    return(table)
  }
  inform(c(i = "Rows of {.arg {name}} with 0 in {.field {names(table)[column]}} are not edges."))
  table[flags %in% 1, ]
}

edge_numbers <- function(column, title, name) {
  numbers <- if (is.numeric(column)) as.double(column) else parse_numbers(trimws(column))
  if (!all(is.finite(numbers))) {
    row <- which(!is.finite(numbers))[[1L]]
    abort(c(
      "Column {.field {title}} of {.arg {name}} must have a number for every edge.",
      x = "Row {row} has {quote_some(column[[row]])}."
    ))
  }
  numbers
}

# Signed numbers. A mode between -1 and 1 also says how sure the sign is.
edge_modes <- function(column, heading) {
  if (heading == "isinhibition") {
    return(1 - 2 * (tolower(trimws(column)) %in% c("1", "true")))
  }
  if (!is.numeric(column)) {
    text <- tolower(trimws(column))
    column <- replace(parse_numbers(text), grepl("^(-$|repress|inhibit|neg|down)", text), -1)
  }
  replace(as.double(column), !is.finite(column), 1)
}

both_ways <- function(edges) {
  directed <- edges$directed
  edges <- Filter(Negate(is.null), edges[names(edges) != "directed"])
  if (directed) {
    return(edges)
  }
  Map(c, edges, replace(edges, c("regulator", "target"), edges[c("target", "regulator")]))
}

# Where each of `names` is in `genes`, or NA. Spaces at the ends count only to tell two genes apart.
match_genes <- function(names, genes) {
  distinct <- unique(names)
  found <- match(distinct, genes, incomparables = NA)
  absent <- which(is.na(found))
  found[absent] <- match(trim_spaces(distinct[absent]), trim_spaces(genes), incomparables = NA)
  found[match(names, distinct)]
}
