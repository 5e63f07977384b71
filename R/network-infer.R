#' Infer a signed, directed gene network
#'
#' Ranks the possible edges "this gene regulates that one", tests each pair of genes for
#' association, and picks the direct edges, which [regulons()] returns. It takes bulk data or single
#' cells, and can use known edges, motifs, knock-outs and time courses. Expression data alone cannot
#' prove an edge: read the ranking as a list of hypotheses, and name the `regulators` if you can.
#' [network_methods] states the two main methods, and [rbm_methods] the others.
#'
#' @section What you already know:
#' These combine, and each helps more than any choice of method.
#'
#' * `known` edges, from curation or ChIP, are extended to the genes that are co-expressed with
#'   their targets. How much they count is chosen by holding each target's own edges out, and a list
#'   that fits the data no better than a shuffled one counts for nothing. The network prints that
#'   held-out figure, and its edges have a column `known`.
#' * `allowed` edges, such as motif or ATAC hits, are the only ones that can be found, as in
#'   SCENIC's pruning. A regulator with none is dropped.
#' * `perturbed` genes give real directions and signs: a gene that falls when a regulator is knocked
#'   out is activated by it. The regulator need not be measured.
#' * `time` lets a regulator's level foretell its targets' next step. It also tells the test that
#'   neighbouring samples are not independent. A pseudotime of cells changes little, since they are.
#'
#' @section Directions:
#' * `"asymmetry"` lists both directions of a pair, each with its own score, and marks the
#'   `stronger`. The RBM methods borrow the default's direction, unless the dependence is curved.
#' * `"naive_bayes"` lists the one direction that [naive_bayes_direction()] gives.
#' * `"none"` lists both directions with one score, and the graph is undirected.
#'
#' A gene that is not among `regulators` is only ever a target, whatever the rule.
#'
#' @section Tests of association:
#' `p_value` and `q_value` come from a null in which the two genes are independent. They vouch for
#' association, not for direct regulation: two targets of one regulator pass too. Each pair is
#' tested on the samples in which both genes were measured. `q_value` is Benjamini and Hochberg's,
#' over all pairs tested and not only those kept. For a perturbed regulator they test the target's
#' response instead.
#'
#' @section Size:
#' At least 4 samples are needed, and dozens are wise. A gene that is constant, or is missing in
#' most samples, gets no edges. Time grows with samples times genes times regulators, and no
#' genes-by-genes matrix is held when genes outnumber samples. Either the samples or the genes must
#' number at most 10,000, and a table holds at most 50 million edges.
#'
#' @section Single cells:
#' Cells may be any number, in memory or on disk (see [read_expression()]). With at least 1,000
#' samples of mostly zeros, time follows the values that are not zero, provided that regulators
#' times genes is at most 100 million. The cells are read twice, in blocks, which show progress and
#' use `checkpoint` and `BPPARAM`. Their normalisation is learnt on 5,000 of them.
#'
#' Where a `subject` typically has 20 rows or more, those are cells, and all are used. Each subject
#' then has its own mean and its own slope on depth for every gene, so that differences between
#' donors make no edge, and `bootstrap` draws subjects. An edge's test is of association within
#' these donors. Whether it differs between groups of donors is for [compare_networks()].
#'
#' @inheritParams regulanet-arguments
#' @inheritParams regulanet-preparation
#' @param subject `NULL` to look for replicates, `FALSE` if the samples are independent, a vector
#'   with each sample's subject, or the name of a sample column. Replicates are averaged, and
#'   cells are not. Replicates that no column of ids joins are all ranked; tests allow for them.
#' @param method String: `"modular"`, for transcriptomes; `"sparse"`, for a few direct effects of
#'   either sign; or `"auto"`, which picks one of these and says why. `"regression"` is another name
#'   for `"auto"`. `"rbm"` also finds curved dependence, and `"bridged_rbm"` is a published method
#'   that is kept to be examined.
#' @param direction String: `"asymmetry"`, `"naive_bayes"` or `"none"`. `NULL` means
#'   `"naive_bayes"` for `"bridged_rbm"`, and `"asymmetry"` otherwise.
#' @param regulators `NULL` for all genes, or a character vector that names the genes that may
#'   regulate others, such as transcription factors: by the features' names, or by the genes'
#'   symbols in their annotation.
#' @param max_edges Whole number, or `Inf`: how many of the best edges to keep in the ranked table.
#'   The direct edges and the counts of a summary do not depend on it.
#' @param bootstrap Whole number: how many resamples of the samples to draw for `stability`.
#' @param known,allowed `NULL`, or edges as [regulanet-edges] describes: those known beforehand, and
#'   the only ones that are possible. Their weights count.
#' @param perturbed `NULL`; a character vector with the gene that was perturbed in each sample; or
#'   the name of a sample column. A control is `NA`, or has a usual name such as `"non-targeting"`.
#'   Any other name is a regulator. Without controls, at least three genes must be perturbed.
#' @param time `NULL`; a vector with each sample's time, as numbers or dates, evenly spaced or not,
#'   and `NA` for a sample outside any course; or the name of a sample column.
#' @param series `NULL` for one course, a vector with the course to which each sample belongs, or
#'   the name of a sample column. Samples that share a time and a course are replicates.
#' @param theta For `"bridged_rbm"` only, a number: the most by which the two weights of an edge may
#'   differ. `NULL` means 0.01; the paper uses 0.004 to 0.016. It can be changed afterwards.
#' @return A [gene_network]. [regulons()] gives its direct edges, `as.igraph()` their graph, and
#'   `as.data.frame()` the whole ranking.
#' @seealso [validate_network()], [compare_networks()], [simulate_network()]
#' @examples
#' set.seed(1)
#' simulated <- simulate_network(n_samples = 100, n_genes = 30)
#' net <- infer_network(simulated, bootstrap = 20)
#' net
#' validate_network(net, simulated$edges)
#'
#' infer_network(simulated, known = simulated$edges[1:25, ])
#' @export
infer_network <- function(x, method = "auto", direction = NULL, regulators = NULL,
                          max_edges = 1e5, bootstrap = 0, ..., known = NULL, allowed = NULL,
                          perturbed = NULL, time = NULL, series = NULL, theta = NULL,
                          normalise = "auto", set_aside = TRUE, subject = NULL, adjust = NULL,
                          assay = NULL, threads = getOption("regulanet.threads", 2),
                          BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  settings <- network_settings(method, direction, max_edges, bootstrap, theta)
  run <- run_settings(threads, BPPARAM, checkpoint)
  columns <- Filter(Negate(is.null), list(perturbed = perturbed, time = time, series = series))
  edges <- list(known = known, allowed = allowed)
  check_knowledge_use(c(edges, columns), settings$method, subject)
  method <- network_method(settings$method)
  # Neighbours in time and mild knock-outs are meant to be alike, and a paper's rows stay as given.
  if (length(columns) > 0L || isTRUE(method$published)) subject <- subject %||% FALSE
  study <- as_study(
    x, NULL, subject, adjust, assay,
    normalise = normalise_for(normalise, published = isTRUE(method$published)),
    columns = columns, use = "network",
    averaged = if (isTRUE(method$takes_knowledge)) "named" else TRUE, set_aside = set_aside,
    takes_cells = !isTRUE(method$published), threads = run$threads
  )
  knowledge <- with_notes(read_knowledge(edges, study, regulators))
  report_notes(knowledge$notes)
  is_regulator <- knowledge$value$may_regulate[seq_len(ncol(study$values))]
  # A copy of sparse values could be too large, so their job is weighed first.
  if (isS4(study$values) && (is.null(study$subject) || has_subject_cells(study))) {
    plan_network(study$values, sum(is_regulator), settings, run, announce = FALSE)
  }
  data <- network_data(study, method, knowledge$value, is_regulator, run)
  told <- data[c("notes", "steps")]
  data[names(told)] <- NULL
  data[c("is_regulator", "genes_of")] <- list(is_regulator, study$genes)
  net <- build_network(data, settings, run)
  net[c("notes", "normalise")] <- list(c(told$notes, knowledge$notes), told$steps$normalise$method)
  net
}

# `data` has `values`, which may have gaps or be cell_blocks, and `is_regulator`. It may have the
# covariates as `design`; `strata` (see standardise_genes()); the `subject` of each cell;
# `knowledge` from read_knowledge(); and `genes_of` from gene_names().
build_network <- function(data, settings, run) {
  check_network_samples(nrow(data$values), data$design)
  if (!isTRUE(network_method(settings$method)$takes_sparse)) data$values <- as.matrix(data$values)
  n_unmeasured <- sum(utils::tail(data$knowledge$may_regulate, -ncol(data$values)))
  settings$max_edges <- plan_network(
    data$values, sum(data$is_regulator), settings, run, n_unmeasured
  )
  # Checkpoints know a job by its data, in this order.
  fields <- c("values", "is_regulator", "design", "knowledge", "genes_of")
  data <- c(stats::setNames(data[fields], fields), Filter(length, data[c("strata", "subject")]))
  found <- find_pairs(data, settings$max_edges, settings, run, whole_if_small = TRUE)
  settings$method <- found$method %||% settings$method
  net <- new_gene_network(tabulate_edges(found, data, settings, run), found, data, settings)
  if (settings$bootstrap == 0L) net else add_stability(net, data, settings, run)
}

# Refuses a job that is too large, announces a long one, and returns the most edges to keep.
plan_network <- function(values, n_regulators, settings, run, n_unmeasured = 0, announce = TRUE) {
  n_genes <- ncol(values)
  if (n_genes < 2L) abort("A network needs at least 2 genes, but there is {n_genes}.")
  n_edges <- min(
    settings$max_edges, n_regulators * (n_genes - 1) + as.double(n_unmeasured) * n_genes
  )
  if (n_edges > max_network_edges) {
    abort(c(
      "A network holds at most {format_count(max_network_edges)} edges.",
      x = "This one would hold {format_count(n_edges)}.", i = "Lower {.arg max_edges}."
    ))
  }
  if (isS4(values) || is_in_blocks(values)) check_densified(dim(values), n_regulators, settings)
  seconds <- network_method(settings$method)$plan(values, n_regulators)
  plan_job(
    paste("Scoring", format_count(count_pairs(n_genes, n_regulators)), "pairs of genes"),
    seconds * (1 + settings$bootstrap), replace(run, "quiet", run$quiet || !announce),
    "Give fewer genes or {.arg regulators}, a smaller {.arg bootstrap}, or the default method."
  )
  n_edges
}

# Some settings need sparse values whole: the regulators', or all.
check_densified <- function(shape, n_regulators, settings) {
  n_whole <- if (!isTRUE(network_method(settings$method)$takes_sparse)) {
    shape[[2L]]
  } else {
    n_regulators * (settings$direction == "naive_bayes")
  }
  if (as.double(shape[[1L]]) * n_whole > max_densified_values) {
    abort(c(
      "{format_count(shape[[1L]])} samples of {count_of(n_whole, 'gene')} would not fit in memory.",
      i = "Only the default {.arg method} and {.arg direction} work through blocks of cells."
    ))
  }
}
