#' The default method for gene networks
#'
#' The formulas behind [infer_network()]'s `method = "regression"`, for \eqn{n} samples of \eqn{p}
#' genes. The source's `docs/benchmarks.md` has its figures on real and simulated networks.
#'
#' @section Ranking:
#' The values are [prepared][regulanet-preparation], and an isolated outlier counts as the next
#' most extreme value. Each gene is centred and scaled, with zeros in its gaps.
#'
#' 1. **Broad programmes are damped.** Each eigenvalue \eqn{e} of the genes' correlation matrix
#'    becomes \eqn{e / (1 + e / d)}, with \eqn{d = 20 \max(p / n, \min(1, p / 500))}{
#'    d = 20 max(p / n, min(1, p / 500))}. Scaled to a unit diagonal, the matrix is \eqn{W}. A gene
#'    that is nearly always zero is shrunk.
#' 2. **The data show how modular they are**, as \eqn{m} from 0 to 1 (`details$modules`). It is 1
#'    where each gene's best partner is nearly always positive and its tenth is not much weaker, as
#'    in cells and tissues. It is 0 in a sparse system of a few direct effects, as in simulators.
#' 3. **Regulators are told apart, and targets share evidence.** With \eqn{b} the regulators' median
#'    squared correlation with their best partner, less \eqn{2 \log(p) / n}{2 log(p) / n}, the
#'    `details$precision` \eqn{c} is \eqn{m} times a ramp from 0 at \eqn{b = 0.08} to 1 at 0.25. If
#'    it is positive, \eqn{W} becomes the covariance that is left by a ridge regression on the
#'    \eqn{r} regulators, with the penalty \eqn{0.4 \max(r / n, 1)^{1.5} / c}{
#'    0.4 max(r / n, 1)^1.5 / c}, scaled as before. Each column is then averaged with those of the
#'    positive ones among the gene's 16 best partners, with the weight 1 for itself and
#'    \eqn{2 m \max(W^2 - 1.2 \log(p) / n, 0)}{2 m max(W^2 - 1.2 log(p) / n, 0)} for each of them.
#' 4. **Rows and columns are scaled.** A target's column is divided by its root mean square to the
#'    power \eqn{1 - m}. A regulator's row is multiplied by its own to the power \eqn{1 - 1.7m},
#'    which favours hubs only in a sparse system, and by \eqn{(0.5 + a)^{0.3}}{(0.5 + a)^0.3}, where
#'    \eqn{a} is the quantile of its mean. A negative value counts \eqn{1 - 0.75m} times.
#' 5. **Each target is regressed on every subset of its 12 best regulators**, in normal scores. A
#'    set of \eqn{k} that leaves the share \eqn{u} of the variance has the likelihood
#'    \deqn{(1 + g)^{(f - k) / 2} (1 + g u)^{-f / 2}, \quad g = 10,}{
#'      (1 + g)^((f - k) / 2) (1 + g u)^(-f / 2),  g = 10,}
#'    with \eqn{1 / f = 1 / (n - 1) + 1 / 1000}. Three rounds of belief propagation give each edge a
#'    probability \eqn{\pi}{pi}: two genes do not regulate each other, and a regulator's prior odds
#'    of one more target grow with the targets that it has.
#'
#' With \eqn{s}{s} the size of an edge after step 4, whose root mean square is about 1, the `score`
#' is
#' \deqn{s_{ij} + t (1 - m) (2 \max(s_{ij}, s_{ji}) + 5) (\pi_{ij} + 0.2 \pi_{ji}).}{
#'   s[i, j] + t (1 - m) (2 max(s[i, j], s[j, i]) + 5) (pi[i, j] + 0.2 pi[j, i]).}
#' The trust \eqn{t} is 1, unless there are at least 50 genes and their median squared correlation
#' is \eqn{v > 1} times that of independent ones. Then it is \eqn{v^{-0.75}}{v^-0.75}.
#'
#' For single cells, \eqn{m} is 1, \eqn{c} is 0, the 32 leading components are damped, and the
#' values stand in for their normal scores. The components come from one round of subspace iteration
#' on 5,000 cells, and one on all.
#'
#' @section Known edges, perturbations and time:
#' * `known`: the 32 known targets that are most like a gene vote for their regulators, with weights
#'   \eqn{W^3} or \eqn{W^6}. An edge gains its share of the votes times a weight from 0.1 to 100,
#'   and a regulator with many known targets gains a little on all. The power and the weight are
#'   those under which the known edges are best recovered when no gene votes for itself.
#' * `perturbed`: with \eqn{z} the target's z score in the samples in which the regulator was
#'   perturbed, the edge gains \eqn{3 (|z| - 1)} if that is positive.
#' * `time`: replicates are averaged, and each gene's level, less 0.7 of its level one median step
#'   earlier, is regressed on the regulators' earlier levels by a ridge. The scaled coefficients are
#'   added to step 4 with \eqn{5 - 4.7m} times its weight, and step 5 no longer raises the score.
#'
#' @section The test:
#' The test is the t test of a correlation, less a degree of freedom for each term of `adjust` and
#' two for the depth of counts (six for single cells). It uses the smaller of two correlations.
#' That of the normal scores is multiplied by the share of their standard deviation that ties leave
#' to the less tied gene. That of the values, \eqn{r}, is divided by
#' \eqn{\sqrt{1 + |r| s_i s_j / 3}}{
#' sqrt(1 + |r| s[i] s[j] / 3)}, where \eqn{s} is a gene's skewness. The first holds for long tails,
#' and the second where an earlier normalisation has untied the zeros. Both are multiplied by
#' \eqn{1 - 0.3 / (n - 1)}. The degrees of freedom are lowered for gaps, for samples that are noisy
#' in all genes at once, for rows that are nearly alike, and for autocorrelation in `time`. Single
#' cells count 0.9 times, or half under `normalise = "none"`. Where most values are zero and the
#' counts are lost, the number of genes seen in a sample stands for its depth. With cells of several
#' subjects, a gene's degrees of freedom are lowered as far as its variance differs between them.
#' Among single cells, so are those of a gene that makes much of a cell's total count.
#'
#' @section Direct edges:
#' A pair is direct if it is associated at a false discovery rate of 0.05, and its two directions'
#' \eqn{\pi}{pi} add up to 0.8. With `known` edges that have weight, being one of them or having
#' half of the votes takes the place of \eqn{\pi}{pi}; half of the votes is enough by itself if it
#' was mostly right on held-out edges. An edge is also direct if the response to a perturbation
#' passes a t test at a false discovery rate of 0.05. That test takes the noise to be normal, which
#' replicates of each perturbation make safer.
#'
#' @return Nothing: this page describes a method of [infer_network()].
#' @examples
#' set.seed(1)
#' net <- infer_network(simulate_network(n_samples = 100, n_genes = 30))
#' net$details$modules
#' @name regression_method
NULL

regression_method <- function() {
  list(
    label = "Regression", direction = "asymmetry", takes_knowledge = TRUE, takes_sparse = TRUE,
    description = paste(
      "Edges were ranked by the correlation of regulator and target once the broadest expression",
      "programmes were damped, with evidence shared between co-expressed targets, and each target",
      "was regressed on every subset of its 12 best regulators."
    ),
    plan = plan_regression, find_pairs = regression_pairs, test = correlation_test,
    rewiring = correlation_measure
  )
}

# Refuses data that are too large, and returns a rough time on one core.
plan_regression <- function(values, n_regulators) {
  shape <- dim(values)
  if (is_in_blocks(values)) {
    return(cell_regression_seconds(values$per_row * shape[[1L]], shape[[2L]], n_regulators))
  }
  if (isS4(values) && fits_cells(shape, n_regulators)) {
    n_values <- if (is_on_disk(values)) 0 else length(values@x)
    return(cell_regression_seconds(n_values, shape[[2L]], n_regulators))
  }
  too_large <- min(shape) > max_gram_size || (isS4(values) && prod(shape) > max_densified_values)
  if (too_large && !suits_cells(values, n_regulators)) {
    abort(c(
      "{format_count(shape[[1L]])} samples of {format_count(shape[[2L]])} genes, with
       {count_of(n_regulators, 'regulator')}, are too many for one network.",
      i = "For single cells, give at most {format_count(floor(max_cell_pairs / shape[[2L]]))}
           {.arg regulators}, or keep fewer genes.",
      i = "In data that are not mostly zeros, the samples or the genes must number at most
           {format_count(max_gram_size)}."
    ))
  }
  regression_seconds(shape[[1L]], shape[[2L]], n_regulators)
}

regression_pairs <- function(genes, n_pairs, settings, run) {
  # Two edges can be of one pair, which matters if all pairs or one edge of each are wanted. The few
  # others to spare allow for the scan's single precision.
  by_pair <- n_pairs == genes$n_pairs || settings$direction == "naive_bayes"
  n_spare <- min(if (by_pair) n_pairs else 100, choose(genes$n_regulators, 2))
  fit <- fit_regression(genes, n_pairs + n_spare, run)
  n_genes <- length(genes$columns)
  first <- c(fit$best$first, fit$shortlisted$first, fit$evidence$first)
  second <- c(fit$best$second, fit$shortlisted$second, fit$evidence$second)
  pairs <- list(first = pmin(first, second), second = pmax(first, second))
  keys <- quick_key(pairs$first, pairs$second, n_genes)
  # In this order the products read memory in runs.
  distinct <- which(!duplicated(keys))
  pairs <- take_pairs(pairs, distinct[order(keys[distinct], method = "radix")])
  list(
    pairs = c(pairs, regression_scores(fit, pairs, run$threads)),
    details = fit[c("modules", "precision")], knowledge = fit$knowledge, shortlists = fit$shortlists
  )
}

# What scores every edge, with the `best` edges before the `shortlisted` ones and those with other
# `evidence` are raised. So the best `n_edges` of all are among those three.
fit_regression <- function(genes, n_edges, run, rules = ranking_rules) {
  fit <- coexpression(genes, run)
  fit$negative <- blend(rules$negative, fit$modules)
  fit$direct_gain <- 1 - fit$modules
  if (fit$modules < 1) fit$direct_gain <- fit$direct_gain * sparse_trust(genes, run$threads)
  fit <- add_knowledge(fit, genes, run)
  found <- strongest_products(
    "Shortlisting regulators", fit$products, shortlist_size, fit$negative, run, n_edges
  )
  fit$best <- found$pairs
  fit$shortlists <- found$rows
  fit$shortlisted <- weigh_shortlists(found$rows, genes, run$threads)
  fit
}

# In a sparse system the typical pair is unrelated. Where it is more correlated than chance allows,
# as in a time course that was not declared, the samples are worth fewer and the regressions too
# sure. A few genes cannot show this.
sparse_trust <- function(genes, threads, rules = ranking_rules) {
  n_genes <- length(genes$columns)
  if (n_genes < min_typical_genes) {
    return(1)
  }
  # A spread of genes that does not depend on their order.
  some <- order(genes$skewness)[unique(round(seq(1, n_genes, length.out = 200)))]
  correlations <- gram(genes$levels[, some], of_rows = FALSE, threads)
  typical <- stats::median(correlations[upper.tri(correlations)]^2)
  min(stats::qchisq(0.5, 1) / (genes$df * typical), 1)^rules$trust_power
}

# The edges that the regressions on each target's shortlist leave some `probability`.
weigh_shortlists <- function(shortlists, genes, threads, rules = subset_rules) {
  df <- genes$df * mean(genes$independence %||% 1)^2
  probability <- .Call(
    ffi_regulator_probabilities, genes$correlations$right, is.null(genes$correlations$left),
    shortlists, genes$n_regulators,
    c(df / (1 + df / rules$most_df), rules$g, rules$in_degree, rules$evenness, rules$rounds),
    engine(threads)
  )
  slots <- which(probability >= 0.01)
  list(
    first = shortlists[slots], second = (slots - 1L) %/% shortlist_size + 1L,
    probability = probability[slots]
  )
}

# The fields that a method gives each pair, besides its genes: see network_methods().
regression_scores <- function(fit, pairs, threads, rules = ranking_rules) {
  n_genes <- ncol(fit$products$right)
  n_pairs <- length(pairs$first)
  two_way <- which(pairs$second <= length(fit$products$rows))
  first <- c(pairs$first, pairs$second[two_way])
  second <- c(pairs$second, pairs$first[two_way])
  ahead <- seq_len(n_pairs)
  behind <- n_pairs + seq_along(two_way)
  back <- function(values) `[<-`(numeric(n_pairs), two_way, values[behind])
  keys <- quick_key(first, second, n_genes)
  slots <- function(edges) {
    match(keys, quick_key(edges$first, edges$second, n_genes), length(edges$first) + 1L)
  }
  probability <- c(fit$shortlisted$probability, 0)[slots(fit$shortlisted)]
  opposite <- c(back(probability), probability[two_way])
  value <- product_values(fit$products, first, second, threads)
  size <- pmax(value, -fit$negative * value)
  # The regressions know the direction better than the weight of a hub does.
  larger <- pmax(size, c(back(size), size[two_way]))
  score <- size + fit$direct_gain * (rules$direct_gain * larger + rules$direct_bonus) *
    (probability + rules$opposite_share * opposite)
  evidence <- lapply(fit$evidence[c("value", "sign", "support")], c, 0)
  evidence <- if (!is.null(fit$evidence)) take_pairs(evidence, slots(fit$evidence))
  support <- pmax(probability + opposite >= direct_rules$probability, evidence$support %||% 0)
  sign <- if (fit$is_lagged) sign(value) else numeric(length(value))
  if (!is.null(evidence)) {
    sign <- ifelse(evidence$value > score & evidence$sign != 0, evidence$sign, sign)
    score <- score + evidence$value
  }
  forward <- score[ahead]
  backward <- back(score)
  list(
    forward = forward, backward = backward, score = pmax(forward, backward),
    forward_sign = sign[ahead], backward_sign = back(sign),
    support = pmax(support[ahead], back(support))
  )
}

# For a method without directions of its own. The stronger direction keeps the pair's score, and
# the weaker gets the share that the regression gives it. A curved dependence shows its own
# direction, which the regression cannot see.
borrow_regression <- function(pairs, genes, run) {
  scores <- regression_scores(fit_regression(genes, 0, run), pairs, run$threads)
  lean <- (scores$forward - scores$backward) /
    pmax(scores$forward + scores$backward, .Machine$double.xmin)
  curved <- which(abs(pairs$asymmetry %||% 0) > 0.25)
  lean[curved] <- pairs$asymmetry[curved]
  lean[pairs$second > genes$n_regulators] <- 1
  weaker <- pairs$score - abs(pairs$score) * 2 * abs(lean) / (1 + abs(lean))
  pairs$forward <- ifelse(lean >= 0, pairs$score, weaker)
  pairs$backward <- ifelse(lean >= 0, weaker, pairs$score)
  pairs$support <- replace(scores$support, curved, 1)
  pairs
}
