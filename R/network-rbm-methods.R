#' Gene networks from restricted Boltzmann machines
#'
#' [infer_network()] has two methods that train restricted Boltzmann machines (RBMs) on every pair
#' of genes. `"rbm"` tests each pair for dependence, straight or curved. `"bridged_rbm"` is a
#' published algorithm, kept so that it can be reproduced and examined: **it does not find true
#' edges**. Below, \eqn{\sigma}{s} is the logistic function and \eqn{n} the number of samples.
#'
#' @section The rbm method:
#' Each gene is replaced by its normal scores, with ties broken at random. A machine has two
#' visible units, a source gene \eqn{a} and a target gene \eqn{b}, and the samples are its training
#' cases. Apart from terms in one gene alone, its free energy is
#' \deqn{F(a, b) = -\sum_k \log(1 + \exp(c_k + w_k a + u_k b)).}{
#'   F(a, b) = -sum_k log(1 + exp(c_k + w_k a + u_k b)).}
#' The *gap* is the mean of \eqn{F} over all shuffled pairings of the samples (by Gaussian
#' quadrature), less its mean over the real pairing. Two hidden units start at \eqn{c = -4},
#' \eqn{w = \pm 2}{w = +/-2} and \eqn{u = 0}, one on each tail of the source, and 40 epochs of
#' contrastive learning at rate 0.25 widen the gap. Each pair has a machine for each direction.
#'
#' * `score` is the larger of the two gaps; a pair's weaker direction gets a share of it.
#' * `weight` is the correlation of the normal scores, so a U-shaped edge has a high score and a
#'   weight near 0.
#' * The difference of the two gaps gives a curved edge its direction: a gene that follows the
#'   square of another is its target. For a straight line the two gaps are alike, and the
#'   direction is that of the default method.
#' * `p_value` is the chance that two independent genes reach the gap. It is estimated by
#'   multilevel splitting, a way of sampling rare shuffles that assumes no shape for the tail, and
#'   it holds for skewed and tied genes. It varies with the seed, errs on the large side, and is
#'   resolved down to about 0.0001 divided by the number of pairs. It vouches for association, not
#'   for direct regulation.
#'
#' Zeros that an earlier removal of batches has parted are tied again, and a little noise hides
#' the batches in the other counts. In residuals of sparse counts with at least 10 genes, each gene
#' is ranked among samples of like depth, which costs power; see [comparison_tests].
#'
#' A gap in a gene takes a random rank, so that it cannot make two genes alike. An edge is direct if
#' it is associated, and either curved or direct by [network_methods].
#'
#' On the DREAM4 benchmark the method ranks pairs about as well as absolute correlation. It also
#' finds U-shaped dependence, which correlation and the default method miss. Time grows with pairs
#' times samples, and the limit is 20,000 samples.
#'
#' @section The bridged_rbm method:
#' Each gene \eqn{g} is scaled by [scale_min_max()], and is the one training case of a machine with
#' \eqn{n} visible units, \eqn{n} hidden units and weights \eqn{W}. In each epoch, for both genes
#' of a pair,
#' \deqn{h = \sigma(W^T g), \quad v = \sigma(W h'), \quad
#'   W \leftarrow W + (g h^T - v\,\sigma(W^T v)^T) / n,}{
#'   h = s(t(W) g),  v = s(W h'),  W <- W + (g t(h) - v t(s(t(W) v))) / n,}
#' where \eqn{h'} is the gene's own \eqn{h} in the first epoch and its partner's afterwards: that
#' is the bridge. Training stops when \eqn{\sum (g - v)^2 < 0.01}{sum((g - v)^2) < 0.01} for both
#' genes. A gene's weight is its mean \eqn{h} over the hidden units that pass a random threshold in
#' both machines, and the pair is an edge if the two weights differ by at most `theta`. Both
#' weights are kept, as `regulator_weight` and `target_weight`, so another `theta` needs no new
#' training. `score` is 1 less their difference, and `weight` is the genes' correlation, as for
#' `"rbm"`. [naive_bayes_direction()] gives the direction.
#'
#' Where the paper is unclear, it is read as follows.
#'
#' * Weights start uniform between \eqn{-1 / \sqrt{n}}{-1 / sqrt(n)} and
#'   \eqn{1 / \sqrt{n}}{1 / sqrt(n)}. The lower bound of -1 printed in its Equation 2 saturates the
#'   units. Biases stay zero, and the learning rate is 1.
#' * Activations cross the bridge, as its text says, and not the sums of its Equations 13 and 14.
#' * A threshold is drawn for each hidden unit, and shared by the two genes.
#' * A pair that has not converged after 500 epochs has no edge, and is counted in the network's
#'   `details$n_unconverged`. Nor has a pair with no unit active in both machines, counted in
#'   `details$n_inactive`.
#' * Its Table 3 prints 0.7 where Table 4 has 0.6843. Only the latter gives the edges it states.
#'
#' Read this way, the difference of the weights ranks the true edges of DREAM4 no better than
#' chance, many edges change with the seed (most of them, at a small `theta`), and the direction is
#' right about half the time. Memory, and the time for a pair, grow with \eqn{n^2}; the limit is
#' 1,000 samples.
#'
#' @section Large jobs:
#' Both methods train in single precision, hold only the best pairs, and give one result for a seed
#' on any number of threads. `regulators` leaves out the pairs that have none.
#'
#' @references "Identifying the degree of genetic interactions using Restricted Boltzmann Machine:
#'   a study on colorectal cancer" describes the bridged method.
#' @return Nothing: this page describes two methods of [infer_network()].
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(600), 100, dimnames = list(NULL, paste0("gene", 1:6)))
#' x[, "gene2"] <- x[, "gene1"]^2 + rnorm(100, sd = 0.3)
#' head(as.data.frame(infer_network(x, method = "rbm")), 3)
#'
#' published <- infer_network(x[1:17, ], method = "bridged_rbm")
#' as.data.frame(published, theta = 0.016)
#' @name rbm_methods
NULL
