# The RBM method that takes samples as its training cases. ?rbm_methods has the algorithm.

rbm_method <- function() {
  list(
    direction = "asymmetry", needs_tied_zeros = TRUE,
    description = paste(
      "Each pair of genes was scored by the free-energy gap of a restricted Boltzmann machine",
      "trained on their normal scores, which detects straight and curved dependence. A pair was",
      "called direct if it was associated at a false discovery rate of 0.05, and was either curved",
      "or direct by regressions on the target's best regulators."
    ),
    plan = function(values, n_regulators) {
      check_method_samples(nrow(values), rbm_max_samples, "rbm")
      plan_linear(values, n_regulators) +
        count_pairs(ncol(values), n_regulators) * rbm_pair_seconds(nrow(values))
    },
    find_pairs = find_rbm_pairs, test = rbm_test, rewiring = rbm_measure
  )
}

rbm_max_samples <- 20000
# The roots of the gaps are counted in these bins.
rbm_bins <- list(per_unit = 4096, number = 16384L)

find_rbm_pairs <- function(genes, n_pairs, settings, run) {
  # Ranks of adjusted values still carry some of the covariates, which the scores are free of.
  values <- genes$scores
  if (ncol(genes$basis) > 1L) values <- untie_scores(genes)
  if (!is.null(genes$measured)) {
    # A draw of its own for each gap can make no two genes alike.
    gaps <- which(genes$measured == 0)
    spread <- 1 / sqrt(colSums(genes$measured))
    values[gaps] <- stats::rnorm(length(gaps), sd = spread[(gaps - 1L) %/% nrow(values) + 1L])
  }
  found <- rbm_pairs(values, genes$n_regulators, max(n_pairs, max_exact_pairs), run)
  found <- borrow_directions(found, genes, run)
  found$pairs$support[-seq_len(max_exact_pairs)] <- 0
  c(found, list(details = list()))
}

# Projecting tied scores would order them by the covariates.
untie_scores <- function(genes) {
  scores <- genes$scores
  values <- genes$values[, genes$columns, drop = FALSE]
  tied <- which(apply(values, 2L, is_heavily_tied))
  untied <- fill_with_means(untied_scores(values[, tied, drop = FALSE]))
  scores[, tied] <- unit_columns(untied - genes$basis %*% crossprod(genes$basis, untied))
  scores
}

# The `limit` best `pairs` by free-energy gap, and the `counts` of all in the `rbm_bins`.
rbm_pairs <- function(values, n_regulators, limit, run) {
  n <- nrow(values)
  scan <- pair_scan(ncol(values), n_regulators, work = 1600 * (n + 30), by = "pair")
  data <- list(values = untied_scores(values), design = rbm_design(n))
  scan_best_pairs("Training RBMs", scan, data, rbm_shard, limit, run, merge_rest = `+`)
}

rbm_shard <- function(shard, data, threads, so_far) {
  pairs <- listed_pairs(data$scan, shard)
  gaps <- rbm_gaps(data$values, pairs$first, pairs$second, threads, data$design)
  pairs$score <- pmax(gaps[, 1L], gaps[, 2L])
  pairs$asymmetry <- (gaps[, 1L] - gaps[, 2L]) / pmax(rowSums(gaps), .Machine$double.xmin)
  bins <- pmin(floor(sqrt(pmax(pairs$score, 0)) * rbm_bins$per_unit) + 1, rbm_bins$number)
  list(
    pairs = take_pairs(pairs, which(pairs$score >= pair_floor(so_far$pairs, data$limit))),
    counts = as.double(tabulate(bins, rbm_bins$number))
  )
}

rbm_test <- function(genes, found, run) {
  p_value_of <- rbm_tail(max(found$pairs$score), genes$df + 1L, genes$n_pairs, run$threads)
  list(
    p_values = function(pairs) p_value_of(pairs$score),
    histogram = function() {
      # The first bin also holds the gaps below zero.
      of_root <- function(root) p_value_of(ifelse(root > 0, root^2, -Inf))
      pair_histogram(found$counts, rbm_bins$per_unit, of_root)
    }
  )
}

# Pairs by 2: the gap with `first` as the source, then with `second`. `scores` is complete, and
# comes from untied_scores().
rbm_gaps <- function(scores, first, second, threads, design = rbm_design(nrow(scores))) {
  .Call(ffi_rbm_gaps, scores, first, second, design, engine(threads))
}

# The machine for `n` samples, in the order that the C code reads. Its two hidden units start on
# the two tails of the source, so that together they can follow a line or a U. The grid is finer
# along the source, where the weights are larger.
rbm_design <- function(n) {
  scores <- normal_score(seq_len(n), n)
  list(
    source = gauss_rule(scores, min(n, 12L)), target = gauss_rule(scores, min(n, 3L)),
    bias = c(-4, -4), weight = c(2, -2), epochs = 40, rate = 0.25
  )
}

# The `size` weighted nodes that give the mean over `x` of every polynomial of degree below
# `2 * size` (Golub and Welsch).
gauss_rule <- function(x, size) {
  basis <- qr.Q(qr(outer(x, seq_len(size) - 1L, `^`), tol = 0))
  jacobi <- eigen(crossprod(basis, x * basis), symmetric = TRUE)
  cbind(node = jacobi$values, mass = jacobi$vectors[1L, ]^2)
}
