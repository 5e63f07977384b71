# Edges that were known beforehand are extended to new targets: the genes most like a target vote
# for their own known regulators. ?network_methods has the formulas.

# Column numbers `from` and `to`, a `weight`, and a `sign` that is 0 unless the table has both.
match_known <- function(known, genes, is_regulator, symbols = NULL) {
  given <- weighted_edges(known, "known")
  edges <- lapply(list(from = given$regulator, to = given$target), match_symbols, genes, symbols)
  edges$weight <- given$weight
  edges$sign <- if (any(given$sign < 0)) given$sign else numeric(length(given$weight))
  usable_edges(edges, given, "known", genes, is_regulator)
}

# The `evidence` and `row_weights` that the known edges have earned, if any, and how they did when
# `held_out`. No gene votes for itself, so each target's own edges are held out of its votes.
extend_known <- function(known, fit, genes, run, rules = known_rules) {
  edges <- place_edges(known, genes)
  targets <- sort(unique(edges$second))
  held_out <- list(
    n_known = length(edges$first), weight = 0, aupr = NA_real_, aupr_without = NA_real_,
    chance = NA_real_
  )
  if (length(targets) < 2L) {
    return(list(held_out = held_out))
  }
  shape <- c(genes$n_regulators, length(genes$columns))
  spread <- function(x) Matrix::sparseMatrix(edges$first, edges$second, x = x, dims = shape)
  is_known <- spread(edges$weight)
  degree <- Matrix::rowSums(is_known) / length(targets)
  profiles <- genes$damped$profiles
  voters <- nearest_genes("Extending known edges", profiles, targets, rules$n_voters, 0, run)
  block <- held_out_block(which(degree > 0), targets, is_known, fit, run$threads)
  votes <- lapply(rules$powers, function(power) {
    shares <- vote_shares(voters, power)[, block$columns, drop = FALSE]
    as.matrix(is_known[block$rows, , drop = FALSE] %*% shares)
  })
  chosen <- choose_known_weight(block, votes, degree[block$rows], rules)
  held_out[c("weight", "aupr", "aupr_without")] <- chosen[c("weight", "aupr", "without")]
  held_out$chance <- mean(block$truth[block$open] > 0)
  if (chosen$weight == 0) {
    return(list(held_out = held_out))
  }
  # A majority of the votes settles an edge only if it was mostly right when held out.
  majority <- votes[[match(chosen$power, rules$powers)]] >= direct_rules$share & block$open
  support <- 1 + (sum(block$truth[majority] > 0) > sum(majority) / 2)
  shares <- vote_shares(voters, chosen$power)
  signs <- spread(edges$weight * edges$sign) %*% shares
  list(
    evidence = vote_evidence(is_known %*% shares, signs, edges, chosen$weight, support),
    row_weights = 1 + rules$degree_gain * chosen$weight * degree, held_out = held_out
  )
}

# Voters by genes. A gene whose voters are unusually weak has less than a whole vote.
vote_shares <- function(voters, power) {
  weights <- pmax(voters$values, 0)^power
  totals <- colSums(weights)
  shares <- weights / rep(totals + stats::median(totals) / 4 + 1e-100, each = nrow(weights))
  n_genes <- ncol(weights)
  Matrix::sparseMatrix(c(voters$genes), c(col(weights)), x = c(shares), dims = c(n_genes, n_genes))
}

# The known regulators with an even sample of the known targets: their `score` from the data, and
# the `truth`. A gene with itself is not `open`.
held_out_block <- function(rows, targets, is_known, fit, threads) {
  step <- ceiling(length(rows) / max_held_out_pairs * length(targets))
  columns <- targets[seq(1L, length(targets), by = step)]
  first <- rep(rows, length(columns))
  second <- rep(columns, each = length(rows))
  size <- edge_sizes(fit[c("products", "negative")], first, second, threads)$size
  list(
    rows = rows, columns = columns, open = first != second,
    score = matrix(size * (first != second), length(rows)),
    truth = as.matrix(is_known[rows, columns, drop = FALSE])
  )
}

# The `power` and `weight` with the best held-out `aupr`. A regulator's many edges predict each
# other even in a shuffled list, so the list must first fit the data better than such a one would.
choose_known_weight <- function(block, votes, degree, rules) {
  area <- function(score) average_precision(score[block$open], block$truth[block$open])
  without <- area(block$score)
  if (max(vapply(c(votes, list(block$score)), beats_shuffled, 0, block$truth)) < rules$least_z) {
    return(list(weight = 0, aupr = without, without = without))
  }
  grid <- expand.grid(vote = seq_along(votes), weight = rules$weights)
  areas <- mapply(grid$vote, grid$weight, FUN = function(vote, weight) {
    area(block$score * (1 + rules$degree_gain * weight * degree) + weight * votes[[vote]])
  })
  best <- which.max(areas)
  list(
    power = rules$powers[[grid$vote[[best]]]], weight = grid$weight[[best]], aupr = areas[[best]],
    without = without
  )
}

# The z score of the true places' sum, against a list in which every gene has as many edges. The
# root tames a few large votes, and two targets that vote for each other double the variance.
beats_shuffled <- function(score, truth) {
  score <- sqrt(score)
  score <- score - rowMeans(score)
  expected <- outer(rowSums(truth), colSums(truth)) / max(sum(truth), 1)
  sum(score * (truth - expected)) / sqrt(max(2 * sum(rowSums(truth^2) * rowMeans(score^2)), 1e-20))
}

# An edge is as true as its `weight`, up to 1.
average_precision <- function(score, weight) {
  hits <- pmin(weight, 1)[order(score, decreasing = TRUE, method = "radix")]
  ranks <- which(hits > 0)
  sum(hits[ranks] * cumsum(hits[ranks]) / ranks) / sum(hits)
}

# A known edge has its own vote too, and enough to stand among the data's best. It has its own sign,
# and any other that of its voters.
vote_evidence <- function(votes, signs, edges, weight, support) {
  n_genes <- ncol(votes)
  votes <- stats::setNames(Matrix::mat2triplet(votes), c("first", "second", "share"))
  has_half <- function(share) share >= direct_rules$share
  counts <- weight * votes$share >= 0.25 | has_half(votes$share)
  votes <- take_pairs(votes, which(counts & votes$first != votes$second))
  own <- max(weight, 10) * pmin(edges$weight, 1) + edges$weight
  join_edge_evidence(
    new_evidence(edges, own, edges$sign, has_half(edges$weight)),
    new_evidence(
      votes, weight * votes$share, sign(signs[cbind(votes$first, votes$second)]),
      support * has_half(votes$share)
    ),
    n_genes
  )
}
