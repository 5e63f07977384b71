#' Tables of edges
#'
#' [regulator_activity()], [master_regulators()], [gene_modules()], [validate_network()] and
#' [infer_network()] take edges as a data frame, a character matrix, an igraph graph with named
#' vertices, or the path of a text file. They all read them in the same way. The tables of DoRothEA,
#' CollecTRI, TRRUST, RegulonDB, OmniPath, GENIE3 and GRNBoost work as they are.
#'
#' @section Columns:
#' These are found by name, whatever their case, order and punctuation.
#'
#' | Column | Names |
#' | --- | --- |
#' | Regulator | `regulator`, `tf`, `source_genesymbol`, `source`, `regulatoryGene`, `from` |
#' | Target | `target_genesymbol`, `target`, `targetGene`, `to`, `gene` |
#' | Both, in RegulonDB | `regulatorName`, `regulatedName` |
#' | Weight | `weight`, `edgeWeight`, `likelihood`, `importance` |
#' | Score | `score` |
#'
#' Where neither gene's column has such a name, they are the first column and the next that holds no
#' signs. Of an identifier and a name side by side, the name is used. A file need have no headings,
#' and its lines that start with `#` are skipped.
#'
#' A table of known edges with three columns, of which the third holds only 0 and 1, has an edge for
#' each 1, as in the DREAM challenges.
#'
#' @section Signs:
#' The signs come from the first of these that the table has:
#'
#' 1. A column called `sign`.
#' 2. A column that holds signs, whatever it is called, unless `strand`: `+` and `-`, 1 and -1, or
#'    words such as "Activation" and "Repression". Under `mor`, `tfmode`, `mode`, `effect` or
#'    `regulation`, any number is a sign. OmniPath's flags count as one such column: those of
#'    stimulation vote against those of inhibition, so its consensus settles an edge that has both.
#' 3. Weights of which some are negative.
#' 4. Other numbers from -1 to 1 of which some are negative, such as correlations.
#'
#' Two columns of one rank that disagree are an error. A number's size multiplies the weight, so an
#' edge with a sign of 0 adds nothing to an activity.
#'
#' An edge that is listed with both signs takes the one with more PubMed references, or else with
#' more weight, and a known sign overrules "Unknown". An edge that is still unknown, dual (`+-`) or
#' tied activates. That is how DoRothEA and CollecTRI settle their sources. To leave such edges out,
#' drop their rows.
#'
#' @section Genes' names:
#' Names are matched exactly. Where more of them match in another case than in their own, as with a
#' human table on mouse genes or RegulonDB's proteins on their genes, case is ignored and a message
#' says so. A name that could then be either of two genes is left out. Between species this finds
#' only the genes that share their name, so prefer a table made for the species.
#' @name regulanet-edges
NULL

# In order of preference, as heading_keys() gives them.
edge_headings <- list(
  regulator = c(
    "regulator", "tf", "sourcegenesymbol", "source", "regulatorygene", "from", "regulatorname"
  ),
  target = c("targetgenesymbol", "target", "targetgene", "to", "gene", "regulatedname"),
  weight = c("weight", "edgeweight", "likelihood", "importance"),
  score = "score"
)

# RegulonDB numbers its headings, as in "6)function", which read.delim() makes "X6.function".
heading_keys <- function(titles) {
  as_keys(sub("^X?[0-9]+[.)]", "", titles, useBytes = TRUE))
}

# A list of `regulator` and `target` (text), `sign` (1 or -1), `weight` (not negative) and `score`,
# of which the last three may be NULL, and the flag `directed`. In a `ranked` table a third column
# is a score, not a flag of the true edges. How the signs were read goes to signal_notes().
read_edges <- function(x, name = "known", ranked = FALSE) {
  directed <- !igraph::is_igraph(x) || igraph::is_directed(x)
  table <- edge_frame(x, name)
  headings <- heading_keys(names(table))
  at <- find_edge_columns(headings)
  named <- !all(is.na(at[1:2]))
  ranks <- replace(sign_ranks(table), at[1:2], NA)
  at[1:2] <- find_edge_ends(table, at, which(ranks <= 2L | headings %in% sign_headings), name)
  ranks[at[1:2]] <- NA
  has <- function(role) !is.na(at[[role]])
  if (ranked) ranks[ranks == 4L] <- NA
  if (ranked && !has("score") && !has("weight")) {
    other <- setdiff(which(is.na(ranks)), at)
    at[["score"]] <- find_edge_score(table, other, named, name)
  } else if (!ranked && ncol(table) == 3L) {
    table <- drop_flagged_edges(table, setdiff(1:3, at[1:2]), name)
  }
  column <- function(role) table[[at[[role]]]]
  numbers <- function(role) if (has(role)) edge_numbers(column(role), names(table)[at[role]], name)
  edges <- list(regulator = as_text(column("regulator")), target = as_text(column("target")))
  c(
    edges, edge_signs(table, ranks, at, numbers("weight"), if (!ranked) edges, name),
    list(score = numbers("score"), directed = directed)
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
  x <- if (rlang::is_string(x)) read_edge_file(x, name) else plain_frame(x)
  if (is.data.frame(x) && length(x) > 0L && any(has_pattern(utils::head(x[[1L]]), "^#"))) {
    abort(c(
      "{.arg {name}} starts with a file's comments, not with edges.",
      i = "Give the file's path, or read it with {.code comment.char = \"#\"}."
    ))
  }
  if (!is_edge_table(x)) {
    abort_argument(x, name, paste(
      if (name == "net") "a gene network,",
      "an igraph graph, or a table of regulators and targets or the path of its file"
    ))
  }
  x <- as.data.frame(x)
  lift_headings(stats::setNames(x, complete_names(names(x), length(x), "V")))
}

read_edge_file <- function(path, name) {
  lines <- with_plain_text(check_file(path, name), "UTF-8", read_lines)
  or_abort(data.table::fread(
    text = c(lines[!has_pattern(lines, "^(\\xef\\xbb\\xbf)?(#|\\s*$)")], ""), header = FALSE,
    integer64 = "double", keepLeadingZeros = TRUE, encoding = "UTF-8", data.table = FALSE,
    showProgress = FALSE, nThread = 1L
  ), "The file of edges cannot be read as a table.")
}

# In a table that was read without headings, the first row holds them if one is known, or is a word
# above a column of numbers.
lift_headings <- function(table) {
  if (nrow(table) < 2L || !all(has_pattern(names(table)[-1L], "^[VX][0-9]+$"))) {
    return(table)
  }
  titles <- vapply(table, function(column) as.character(column[[1L]]), "")
  below <- lapply(table, function(column) as.character(column[-1L]))
  is_number <- vapply(below, function(cells) is_numeral(cells[[1L]]), TRUE)
  is_number[is_number] <- vapply(below[is_number], function(cells) {
    all(is_numeral(cells) & !has_pattern(cells, "^0[0-9]"))
  }, TRUE)
  is_word <- has_pattern(titles, "^[A-Za-z]") & !is_numeral(titles)
  if (!any(heading_keys(titles) %in% unlist(edge_headings) | is_number & is_word)) {
    return(table)
  }
  below[is_number] <- lapply(below[is_number], parse_numbers)
  new_frame(stats::setNames(below, titles), nrow(table) - 1L)
}

# A wider matrix of numbers holds measurements, or is an adjacency matrix.
is_edge_table <- function(x) {
  (is.data.frame(x) || is.matrix(x)) && ncol(x) >= 2L && !(is.numeric(x) && ncol(x) > 3L)
}

# The columns of the regulator and the target. Where only one is named, the other must be plain.
find_edge_ends <- function(table, at, signs, name) {
  ends <- at[1:2]
  open <- setdiff(seq_along(table), c(at, signs))
  if (all(is.na(ends))) {
    ends <- first_gene_columns(table, union(setdiff(1L, at), open))
  } else if (anyNA(ends)) {
    if (length(open) > 1L) open <- open[!vapply(table[open], lists_numbers, TRUE)]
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

# Two columns that always go together are one gene's identifier and name, not an edge. The name is
# the one with fewer digits.
first_gene_columns <- function(table, open) {
  first_seen <- function(j) match(table[[j]], table[[j]])
  if (length(open) < 4L || anyDuplicated(table[[open[[1L]]]]) == 0L ||
        !identical(first_seen(open[[1L]]), first_seen(open[[2L]]))) {
    return(open[1:2])
  }
  n_digits <- vapply(table[open[1:4]], function(cells) sum(nchar(gsub("\\D", "", cells))), 0)
  open[c(which.min(n_digits[1:2]), 2L + which.min(n_digits[3:4]))]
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
  if (!all(flags %in% 0:1) || all(flags %in% 1) || flag_signs(table[column]) != 0) {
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

both_ways <- function(edges) {
  directed <- edges$directed
  edges <- Filter(Negate(is.null), edges[names(edges) != "directed"])
  if (directed) {
    return(edges)
  }
  Map(c, edges, replace(edges, c("regulator", "target"), edges[c("target", "regulator")]))
}
