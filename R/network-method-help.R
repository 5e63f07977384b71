#' The two methods for gene networks
#'
#' What [infer_network()] computes, for \eqn{n} samples of \eqn{p} genes with \eqn{r} regulators.
#' Its report has the same in words, for a paper's methods, and the source's `docs/benchmarks.md`
#' has the figures on real and simulated networks.
#'
#' Both methods start from the [prepared][regulanet-preparation] values, in which an isolated
#' outlier counts as the next most extreme value, and a gap as the gene's mean. They **damp** the
#' broad components that make everything correlate: each eigenvalue \eqn{e} of the genes'
#' correlations becomes \eqn{e / (1 + e / d)}, and the result is scaled to a unit diagonal. A gene
#' that is nearly always zero is shrunk. Both scale their scores to a mean square of about 1, and
#' multiply a regulator's by \eqn{(0.5 + a)^{0.4}}{(0.5 + a)^0.4}, where \eqn{a} is the share of
#' genes that are less abundant. That factor fades where the genes' means hardly differ, as in
#' ratios.
#'
#' @section Modular:
#' For transcriptomes. Correlations are damped with \eqn{d = 20 \max(p / n, 1)}{d = 20 max(p / n,
#' 1)}. What the regulators share is then taken out by a ridge regression on them, with the penalty
#' \eqn{0.04 \max(r / n, 1) / b^2}{0.04 max(r / n, 1) / b^2}. Here \eqn{b} says how well they are
#' measured: it is their median squared correlation with their closest partner, less the \eqn{2
#' \log(p) / n}{2 log(p) / n} of chance. Each target is averaged with the positive ones among its 16
#' closest partners, weighted by squared correlation, and each regulator goes a fifth of that way.
#' An edge's `score` is the correlation that results, over the regulator's root mean square to the
#' power 0.8. A negative one counts a quarter.
#'
#' Among 1,000 or more cells the 32 leading components are damped, and partners are found in those.
#' There is no ridge regression, and only the targets are averaged.
#'
#' @section Sparse:
#' For systems of a few direct effects of either sign, such as a pathway. Correlations are damped
#' with \eqn{d = 20 p / n}, which tends to partial correlations as samples grow. Their size \eqn{s}
#' is divided by the target's root mean square and multiplied by the regulator's. Each target is
#' then regressed on every subset of its 12 best regulators, which gives each edge a probability
#' \eqn{\pi}{pi}. The `score` is \eqn{s + 4 \pi s' / v}{s + 4 pi s' / v}, where \eqn{s'} is the
#' larger \eqn{s} of the pair's two directions. \eqn{v} is 1, unless the median squared correlation
#' of 50 or more genes is \eqn{v > 1} times that of independent ones.
#'
#' @section The choice:
#' `"auto"` takes the modular method if most values are zeros, or if genes move with many others and
#' mostly the same way. Otherwise it takes the sparse one. Two figures in the network's `details`
#' decide, and neither rises or falls with the number of samples:
#'
#' * `connectivity`, a gene's mean sum of squared correlations with the others, less that of chance,
#'   must be at least 4.
#' * `negative_share` must be at most a third. It is the share of genes whose closest partner moves
#'   against them, among those whose partner passes Bonferroni's bound.
#'
#' Under about 25 samples they are rough, and data near a limit can fall on either side. To compare
#' networks of different data, name the method.
#'
#' @section Direct edges:
#' The regressions are on normal scores, or for cells on the values. A subset of \eqn{k} regulators
#' that leaves the share \eqn{u} of the variance has the likelihood
#' \eqn{11^{(f - k) / 2} (1 + 10 u)^{-f / 2}}{11^((f - k) / 2) (1 + 10 u)^(-f / 2)}, on \eqn{f}
#' degrees of freedom, which in the sparse method level off at 1,000. A target is expected to have
#' one regulator. Three rounds of belief propagation add that two genes do not regulate each other,
#' and that a regulator with many targets is likelier to have one more.
#'
#' A pair is direct if it is associated at a false discovery rate of 0.05, and its two directions'
#' \eqn{\pi}{pi} add up to 0.8. Noisy regulators cannot explain each other away, so in the modular
#' method the edge must also stand out. It needs half of the target's best score, and in size either
#' 2.5 or half of the regulator's best.
#'
#' Only the given regulators compete, so give all of them, and not a chosen few. A module whose own
#' regulator is missing can go to one that moves against it: in blood cells, a monocyte factor then
#' seems to repress the ribosomal genes.
#'
#' @section Known and allowed edges:
#' A table's weights may be in any unit. A weight \eqn{w} becomes \eqn{2 w / (w + m)}, where \eqn{m}
#' is their median. An edge of weight 0 is no edge.
#'
#' * `known`: the 32 known targets that are most like a gene vote for their regulators, by their
#'   weight times the damped correlation to the power 3 or 6. An edge gains its share of the votes
#'   times a factor from 0.1 to 100, and a regulator with many known targets gains a little on all.
#'   The power and the factor are those that best recover the known edges when no gene votes for
#'   itself. An associated pair is also direct if it is known with a weight of at least 0.5, or has
#'   half of the votes. Half of the votes is enough by itself if it was mostly right on held-out
#'   edges. Where the table has repressions, an edge takes its sign from there, or from its voters.
#' * `allowed`: only these edges are ranked, tested and offered to the regressions. A weight
#'   multiplies the edge's score and its prior odds.
#'
#' @section Perturbations:
#' A gene's response is its mean under a perturbation, less its mean in the controls or, if there
#' are none, in the median perturbation. Its \eqn{z} score counts all of the gene's variation as
#' noise, and is divided by the root of how noisy that perturbation is over all genes. The edge
#' gains \eqn{3 (|z| - 1)} if that is positive. For a regulator that was not measured, \eqn{|z|}
#' also stands in for the method's score.
#'
#' A perturbed regulator's edges are direct if, and only if, the response passes a t test at a false
#' discovery rate of 0.05, among that regulator's edges and among all. The noise is that between
#' replicates or, where those are few, the robust spread between perturbations. It is raised for a
#' perturbation whose median t is larger than chance. The test takes the noise to be normal, which
#' replicates make safer. It shows that a gene lies downstream, perhaps by several steps.
#'
#' Perturbations are taken to lower their genes, unless the measured ones clearly rise on the whole.
#'
#' @section Time:
#' Replicates are averaged. Each gene's level, less 0.7 of its level one median step earlier, is
#' regressed on the regulators' earlier levels by a ridge. The modular method adds a quarter of that
#' score to its own. The sparse method adds a quarter of its own to that score, and \eqn{\pi}{pi} no
#' longer raises it.
#'
#' A pseudotime only puts separate cells in order. Samples are taken so if a series has at least 50,
#' and those a twentieth of it apart differ by under a tenth more than neighbours do. They then
#' count as independent, a trend that two genes share counts as association, and the steps between
#' pools of cells add a sixteenth.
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
#' in all genes at once, for rows that are nearly alike, and for autocorrelation in a course. Single
#' cells count 0.9 times, or half under `normalise = "none"`. Where most values are zero and the
#' counts are lost, the number of genes seen in a sample stands for its depth. With cells of several
#' subjects, a gene's degrees of freedom are lowered as far as its variance differs between them.
#' Among single cells, so are those of a gene that makes much of a cell's total count.
#'
#' @return Nothing: this page describes the methods of [infer_network()].
#' @examples
#' set.seed(1)
#' net <- infer_network(simulate_network(n_samples = 100, n_genes = 30))
#' net$method
#' net$details
#' @name network_methods
#' @aliases regression_method
NULL
