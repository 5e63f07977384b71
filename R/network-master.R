#' The regulators behind a signature
#'
#' Ranks regulators by how far their targets stand out in a comparison that is already made, such as
#' limma's, edgeR's or DESeq2's. A regulator scores high when the genes that it activates are up and
#' those that it represses are down, whether or not its own level moves.
#'
#' @section The score:
#' Only the order of the genes counts, from most down to most up, so infinite values and a few huge
#' ones do no harm. The ranks become normal scores, as in VIPER. The score is the t statistic from
#' their regression on the regulator's weights, as in decoupleR's univariate linear model. The
#' weights are those of [regulator_activity()], which with `reference = FALSE` gives the same
#' regression on the statistics as they are.
#'
#' A table's genes are ordered by their p-value, on the side of their fold change, and by the fold
#' change where p-values tie or are absent. Those of [screen_markers()] are ordered by the effect
#' over the width of its interval. The genes' names are taken from the row names or the column that
#' matches most targets. Rows without a name or a statistic are left out, and the rows of one gene
#' are averaged. Give every gene that was tested, since those that did not move are the background.
#'
#' @section What the p-value means:
#' It is the chance of such a score, of either sign, had the targets been drawn at random from the
#' signature's genes. It allows for the number of targets and their weights.
#'
#' It does not allow for targets being co-expressed, so it is **no test that the regulator differs
#' between the conditions**. With the samples' labels shuffled, a q-value under 0.05 still went to
#' 2% of DoRothEA's regulators in human cell lines, to 29% of curated ones in *E. coli*, and to 34%
#' in networks inferred from the same samples. Use it to rank. Where the samples are at hand,
#' test with `screen_markers(regulator_activity(net, x), y)`, which counts samples and not genes,
#' and held its level on the same data. Neither tells apart regulators that share their targets:
#' compare their `leading` genes.
#'
#' A score is relative to the signature's other genes. In a panel of genes that were chosen for
#' responding to one regulator, that regulator need not stand out.
#'
#' @inheritParams regulator_activity
#' @param signature A named numeric vector of signed statistics, in which higher is more up; or the
#'   table of one contrast from [limma::topTable()], [edgeR::topTags()], [DESeq2::results()],
#'   [DESeq2::lfcShrink()] or [screen_markers()].
#' @param min_targets Whole number: regulators with fewer targets in `signature` are left out.
#' @param x The result of `master_regulators()`.
#' @param digits Whole number: the significant digits to print.
#' @return A data frame of class `master_regulators`, with a row a regulator and the largest score
#'   of either sign first. It has a [plot][plot.master_regulators], and [write_network()] or
#'   [write.csv()] writes it.
#' * `regulator`, and its `score`: positive if it is more active on the side that is up.
#' * `p_value`, and `q_value` (Benjamini and Hochberg).
#' * `n_targets`: its targets in the signature.
#' * `leading`: a list of the targets that drive the score, strongest first. They are those that,
#'   by themselves, would give the largest score. As text they are joined by `/`.
#' @references Alvarez MJ et al. (2016). Functional characterization of somatic mutations in cancer
#'   using network-based inference of protein activity. *Nature Genetics* 48, 838-847.
#'
#'   Badia-i-Mompel P et al. (2022). decoupleR: ensemble of computational methods to infer
#'   biological activities from omics data. *Bioinformatics Advances* 2, vbac016.
#' @examples
#' set.seed(1)
#' signature <- stats::setNames(rnorm(200), paste0("gene", 1:200))
#' signature[1:10] <- signature[1:10] - 2
#' edges <- data.frame(
#'   tf = rep(c("A", "B", "C"), each = 10), target = paste0("gene", 1:30),
#'   mode = rep(c("Repression", "Activation"), c(10, 20))
#' )
#' found <- master_regulators(edges, signature)
#' found
#' found$leading[[1]]
#' @export
master_regulators <- function(net, signature, ..., min_targets = 3) {
  check_dots_empty(...)
  if (missing(net) || missing(signature)) abort("Both {.arg net} and {.arg signature} are needed.")
  min_targets <- check_count(min_targets, min = 1)
  edges <- scored_edges(net)
  read <- with_notes(read_signature(signature, unique(edges$target)))
  scores <- read$value
  genes <- plain_genes(names(scores))
  regulons <- regulon_weights(edges, genes, min_targets, "signature")
  weights <- regulons$weights
  score <- c(block_activity(rbind(scores), c(genes, list(weights = weights)), 1L))
  report_notes(c(read$notes, regulons$notes))
  p_value <- 2 * stats::pt(-abs(score), length(scores) - 2L)
  columns <- list(
    regulator = colnames(weights), score = score, p_value = p_value,
    q_value = stats::p.adjust(p_value, "BH"), n_targets = diff(weights@p),
    leading = gene_lists(leading_targets(weights, scores, score))
  )
  structure(
    new_frame(take_pairs(columns, order(-abs(score))), length(score)),
    class = c("master_regulators", "data.frame"), genes = if (is.list(net)) net[["genes_of"]]
  )
}

leading_targets <- function(weights, scores, score) {
  lapply(seq_along(score), function(j) {
    own <- seq(weights@p[[j]] + 1L, weights@p[[j + 1L]])
    push <- sign(score[[j]]) * weights@x[own] * scores[weights@i[own] + 1L]
    # By each gene's own score: one of great weight must not bring in those that barely move.
    best <- order(-push / abs(weights@x[own]), na.last = NA)
    best <- best[push[best] > 0]
    alone <- cumsum(push[best]) / sqrt(cumsum(weights@x[own][best]^2))
    names(push)[best[seq_len(max(which.max(alone), 0L))]]
  })
}

#' @rdname master_regulators
#' @export
print.master_regulators <- function(x, ..., digits = 3) {
  print(as.data.frame(x), ..., digits = check_count(digits, min = 1, max = 22))
  if (any(c("p_value", "q_value") %in% names(x))) {
    writeLines("The p-values count genes, not samples: they rank regulators, and test none.")
  }
  invisible(x)
}

# A list column that prints briefly, and that write.csv() can write.
gene_lists <- function(lists) {
  structure(lists, class = c("regulanet_gene_lists", "list"))
}

#' @export
`[.regulanet_gene_lists` <- function(x, ...) {
  gene_lists(NextMethod())
}

#' @export
format.regulanet_gene_lists <- function(x, ...) {
  format(vapply(x, list_markers, "", most = 3L))
}

#' @export
print.regulanet_gene_lists <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}

# write.csv() does not quote the text of a list.
#' @export
as.character.regulanet_gene_lists <- function(x, ...) {
  text <- join_genes(x)
  unsafe <- grep("[,;\"\t\r\n]", text)
  replace(text, unsafe, sprintf("\"%s\"", gsub("\"", "\"\"", text[unsafe], fixed = TRUE)))
}

join_genes <- function(lists) {
  vapply(lists, paste, "", collapse = "/")
}
