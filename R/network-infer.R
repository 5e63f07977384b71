#' Infer a signed, directed gene network
#'
#' Ranks the possible edges "this gene regulates that one", gives each a sign, and tests each pair
#' of genes for association. Expression data alone cannot prove that an edge is direct, or which
#' way it runs: read the ranking as a list of hypotheses.
#'
#' @section The regression method:
#' Each of the \eqn{p} genes is replaced by its normal scores over the \eqn{n} samples, so the
#' result is the same on raw and logged values, and outliers have little say. With \eqn{R} their
#' correlation matrix, the method has three steps.
#'
#' 1. A ridge regression of each gene on all others, through
#'    \deqn{P = ((1 - l) R + l I)^{-1}, \quad l = 9p / (9p + n).}{
#'      P = inverse((1 - l) R + l I),  l = 9p / (9p + n).}
#'    The `weight` of the edge from \eqn{i} to \eqn{j} is
#'    \eqn{-P_{ij} / P_{jj}}{-P[i, j] / P[j, j]}.
#'    It shrinks as genes outnumber samples, so compare weights within a network. With
#'    \eqn{\rho}{rho} the partial correlations of \eqn{P}, and \eqn{h_i}{h[i]} the sum of
#'    \eqn{\rho_{ij}^4}{rho[i, j]^4} over \eqn{j} as a share of the largest such sum, the ridge
#'    score \eqn{s_{ij} = |\rho_{ij}| h_i^{1/4}}{s[i, j] = |rho[i, j]| h[i]^(1/4)} shortlists 12
#'    regulators for each target.
#' 2. Each target is regressed on every subset of its shortlist. A set of \eqn{k} that
#'    leaves the share \eqn{u} of the variance has the likelihood
#'    \deqn{(1 + g)^{(m - k) / 2} (1 + g u)^{-m / 2}, \quad g = 5.}{
#'      (1 + g)^((m - k) / 2) (1 + g u)^(-m / 2),  g = 5.}
#'    Here \eqn{1 / m = 1 / (n - 1) + 1 / 500}, since no number of samples makes a linear model
#'    certain.
#' 3. Three rounds of belief propagation turn the likelihoods into a probability
#'    \eqn{\pi_{ij}}{pi[i, j]} for each shortlisted edge. Two genes do not regulate each other, and
#'    a regulator's prior odds of one more target grow with the targets that it has. Directions so
#'    come from hubs, and from regulators that are independent but share a target.
#'
#' The `score` is \eqn{\pi_{ij} + 0.2 \pi_{ji} + s_{ij}}{pi[i, j] + 0.2 pi[j, i] + s[i, j]}. It is
#' a ranking, not a calibrated probability. [rbm_methods] describes the other two methods.
#'
#' @section Directions:
#' * `"asymmetry"` lists both directions of a pair, each with its own score, and marks the
#'   `stronger`. The RBM methods borrow the regression's direction, unless the dependence is curved.
#' * `"naive_bayes"` lists the one direction that [naive_bayes_direction()] gives.
#' * `"none"` lists both directions with one score, and the graph is undirected.
#'
#' A gene that is not among `regulators` is only ever a target, whatever the rule.
#'
#' @section Tests of association:
#' `p_value` and `q_value` come from a null in which the two genes are independent. They vouch for
#' **association, not for direct regulation**: two targets of one regulator pass too. Samples must
#' be independent, so those of one `subject` are averaged first. For `"regression"` the test is the
#' t test of the correlation, less one degree of freedom for each term of `adjust`. The correlation
#' is first multiplied by \eqn{1 - 0.3 / (n - 1)}, and by the share of the normal scores' standard
#' deviation that ties leave to the less tied gene. That keeps the test valid for few samples and
#' for sparse counts. `q_value` is Benjamini and Hochberg's, over all pairs tested and not only
#' those kept.
#'
#' @section What the benchmark found:
#' The source's `bench/network-recovery.R` ranks known directed edges in two DREAM4 networks, the
#' signalling network of Sachs et al., and simulated networks of several shapes.
#'
#' * The default had a larger area under the precision-recall curve than GENIE3's algorithm and
#'   absolute correlation on every set. The lead is wide where there are hubs, and slight on a chain
#'   and on one of the two DREAM4 networks. Its constants were chosen with those real sets in view.
#' * `"asymmetry"` got most directions right on DREAM4 and on most simulated shapes. It was no
#'   better than a coin on the Sachs data, on a chain, and where many regulators converge on a few
#'   targets. Naming `regulators` is the surest way to directions.
#' * For telling linked pairs from unlinked ones, whatever the direction, the default and
#'   correlation were about level on DREAM4, and GENIE3's algorithm was ahead on the Sachs data.
#' * `"rbm"` ranked pairs about as well as correlation. `"bridged_rbm"` ranked them at chance, and
#'   `"naive_bayes"` got about half of the directions right.
#'
#' @section Limits:
#' At least 4 samples are needed, and dozens are wise. Constant genes get no edges. Missing values
#' are filled as [regulanet-preparation] describes, so genes that are missing in the same samples
#' can look associated. `adjust` is fitted by Huber's robust regression, and a gene that has one
#' value in over a tenth of the samples is first replaced by normal scores, with its ties broken at
#' random.
#'
#' No genes-by-genes matrix is held when genes outnumber samples: memory grows with samples times
#' genes, and time with samples times genes times regulators. Either the samples or the genes must
#' number at most 10,000, and a table holds at most 50 million edges.
#'
#' @inheritParams regulanet-arguments
#' @param subject `NULL`, a vector with each sample's subject, or the name of a sample column. The
#'   network is of the subjects' means.
#' @param method String: `"regression"`; `"rbm"`, which also finds curved dependence; or
#'   `"bridged_rbm"`, a published method that is kept to be examined.
#' @param direction String: `"asymmetry"`, `"naive_bayes"` or `"none"`. `NULL` means
#'   `"naive_bayes"` for `"bridged_rbm"`, and `"asymmetry"` otherwise.
#' @param regulators `NULL` for all genes, or a character vector that names the genes that may
#'   regulate others, such as transcription factors.
#' @param max_edges Whole number, or `Inf`: how many of the best edges to keep. Ties go to
#'   regulators in earlier columns.
#' @param bootstrap Whole number: how many resamples of the samples to draw for `stability`.
#' @param theta For `"bridged_rbm"` only, a number: the most by which the two weights of an edge may
#'   differ. `NULL` means 0.01; the paper uses 0.004 to 0.016. It can be changed afterwards.
#' @return A [gene_network]. `as.data.frame()` gives its edges, best first, and `as.igraph()` its
#'   graph.
#' @seealso [validate_network()], [compare_networks()], [simulate_network()]
#' @examples
#' set.seed(1)
#' simulated <- simulate_network(n_samples = 100, n_genes = 30)
#' net <- infer_network(simulated, bootstrap = 20)
#' net
#' validate_network(net, simulated$edges)
#' @export
infer_network <- function(x, method = "regression", direction = NULL, regulators = NULL,
                          max_edges = 1e5, bootstrap = 0, ..., theta = NULL, subject = NULL,
                          adjust = NULL, assay = NULL,
                          threads = getOption("regulanet.threads", 2),
                          BPPARAM = NULL, checkpoint = NULL) { # nolint: object_name_linter.
  check_dots_empty(...)
  settings <- network_settings(method, direction, max_edges, bootstrap, theta)
  run <- run_settings(threads, BPPARAM, checkpoint)
  study <- as_study(x, NULL, subject, adjust, assay)
  prepared <- prepare_genes(study, run$threads)
  if (!is.null(study$subject)) prepared <- lapply(prepared, subject_means, study$subject)
  is_regulator <- match_regulators(regulators, colnames(prepared$values))
  build_network(prepared$values, is_regulator, settings, run, prepared$design)
}

network_methods <- c("regression", "rbm", "bridged_rbm")
direction_rules <- c("asymmetry", "naive_bayes", "none")
max_network_edges <- 5e7

network_settings <- function(method = "regression", direction = NULL, max_edges = 1e5,
                             bootstrap = 0, theta = NULL) {
  method <- check_choice(method, network_methods)
  own_direction <- if (method == "bridged_rbm") "naive_bayes" else "asymmetry"
  list(
    method = method,
    direction = check_choice(direction %||% own_direction, direction_rules, name = "direction"),
    max_edges = if (identical(max_edges, Inf)) Inf else check_count(max_edges, min = 1),
    bootstrap = check_count(bootstrap, max = 1e5),
    theta = check_theta(theta, method, default = 0.01)
  )
}

check_theta <- function(theta, method, default) {
  if (method == "bridged_rbm") {
    return(check_number(theta %||% default, min = 0, name = "theta"))
  }
  if (!is.null(theta)) {
    abort(c(
      "{.arg theta} applies only to {.code method = \"bridged_rbm\"}.",
      i = "Edges of the {.val {method}} method are chosen by {.field q_value} or by count."
    ))
  }
}

# `values` is complete. `design` has the covariates that were removed from it, if any.
build_network <- function(values, is_regulator, settings, run, design = NULL) {
  check_network_samples(nrow(values), design)
  settings$max_edges <- plan_network(dim(values), sum(is_regulator), settings, run)
  found <- find_edges(values, is_regulator, design, settings, run)
  names <- colnames(values)[found$genes$columns]
  edges <- c(
    list(regulator = names[found$edges$first], target = names[found$edges$second]),
    describe_edges(found$edges, found$pairs, found$genes, settings, run)
  )
  net <- new_gene_network(
    new_frame(edges, length(edges$score)), colnames(values), is_regulator, settings,
    n_samples = nrow(values), n_pairs = found$genes$n_pairs, details = found$details
  )
  if (settings$bootstrap > 0L) net <- add_stability(net, values, is_regulator, design, settings, run)
  if (settings$method == "regression") {
    net$direct <- frame_rows(net$edges, with(net$edges, stronger & q_value <= 0.05 & score >= 0.5))
  }
  net
}

# Refuses a job that is too large, announces a long one, and returns the most edges to keep.
plan_network <- function(shape, n_regulators, settings, run) {
  n_genes <- shape[[2L]]
  if (n_genes < 2L) abort("A network needs at least 2 genes, but there is {n_genes}.")
  n_edges <- min(settings$max_edges, n_regulators * (n_genes - 1))
  if (n_edges > max_network_edges) {
    abort(c(
      "A network holds at most {format_count(max_network_edges)} edges.",
      x = "This one would hold {format_count(n_edges)}.", i = "Lower {.arg max_edges}."
    ))
  }
  if (settings$method == "regression" || settings$direction == "asymmetry") {
    check_ridge_size(shape[[1L]], n_genes)
    plan_job(
      paste("Regressing", format_count(n_genes), "genes"),
      regression_seconds(shape[[1L]], n_genes, n_regulators) * (1 + settings$bootstrap), run,
      "Give fewer genes or {.arg regulators}, or a smaller {.arg bootstrap}."
    )
  }
  n_edges
}
