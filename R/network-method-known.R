# Edges that were known beforehand are extended to new targets: the genes most like a target vote
# for their own known regulators. ?regression_method has the formulas.

match_known <- function(known, genes, is_regulator, symbols = NULL) {
  given <- both_ways(read_edges(known, "known"))
  edges <- lapply(list(from = given$regulator, to = given$target), match_symbols, genes, symbols)
  usable <- which(is_regulator[edges$from] & edges$from != edges$to)
  if (length(usable) == 0L) {
    sources <- unique(given$regulator)
    abort(c(
      "No edge of {.arg known} runs from a regulator to another gene of {.arg x}.",
      x = if (length(sources) > 0L) "Its regulators are {quote_some(sources, 4L)}.",
      i = "Those of the network are {quote_some(genes[is_regulator], 4L)}."
    ))
  }
  n_left_out <- length(edges$from) - length(usable)
  edges <- take_pairs(edges, usable)
  list(
    edges = take_pairs(edges, which(!duplicated(edge_key(edges$from, edges$to, length(genes))))),
    notes = if (n_left_out > 0L) {
      paste0(
        "Left out of `known`, as not from a regulator to another gene of `x`: ",
        count_of(n_left_out, "edge"), "."
      )
    }
  )
}

# The `evidence` and `row_weights` that the known edges have earned, if any, and how they did when
# `held_out`. No gene votes for itself, so each target's own edges are held out of its votes.
extend_known <- function(known, fit, genes, run, rules = known_rules) {
  edges <- list(first = match(known$from, genes$columns), second = match(known$to, genes$columns))
  edges <- take_pairs(edges, which(!is.na(edges$first + edges$second)))
  targets <- sort(unique(edges$second))
  held_out <- list(
    n_known = length(edges$first), weight = 0, aupr = NA_real_, aupr_without = NA_real_,
    chance = NA_real_
  )
  if (length(targets) < 2L) {
    return(list(held_out = held_out))
  }
  shape <- c(genes$n_regulators, length(genes$columns))
  is_known <- Matrix::sparseMatrix(edges$first, edges$second, x = 1, dims = shape)
  degree <- tabulate(edges$first, shape[[1L]]) / length(targets)
  voters <- nearest_genes("Extending known edges", fit$profiles, targets, rules$n_voters, 0, run)
  block <- held_out_block(which(degree > 0), targets, is_known, fit, run$threads)
  votes <- lapply(rules$powers, function(power) {
    shares <- vote_shares(voters, power)[, block$columns, drop = FALSE]
    as.matrix(is_known[block$rows, , drop = FALSE] %*% shares)
  })
  chosen <- choose_known_weight(block, votes, degree[block$rows], rules)
  held_out[c("weight", "aupr", "aupr_without")] <- chosen[c("weight", "aupr", "without")]
  held_out$chance <- mean(block$truth[block$open])
  if (chosen$weight == 0) {
    return(list(held_out = held_out))
  }
  # A majority of the votes settles an edge only if it was mostly right when held out.
  majority <- votes[[match(chosen$power, rules$powers)]] >= direct_rules$votes & block$open
  support <- 1 + (sum(block$truth[majority]) > sum(majority) / 2)
  all_votes <- is_known %*% vote_shares(voters, chosen$power)
  list(
    evidence = vote_evidence(all_votes, edges, chosen$weight, support),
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
  value <- product_values(fit$products, first, second, threads)
  list(
    rows = rows, columns = columns, open = first != second,
    score = matrix(pmax(value, -fit$negative * value) * (first != second), length(rows)),
    truth = as.matrix(is_known[rows, columns, drop = FALSE])
  )
}

# The `power` and `weight` with the best held-out `aupr`. A regulator's many edges predict each
# other even in a shuffled list, so the list must first fit the data better than such a one would.
choose_known_weight <- function(block, votes, degree, rules) {
  area <- function(score) average_precision(score[block$open], block$truth[block$open] > 0)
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
  sum(score * (truth - expected)) / sqrt(max(2 * sum(rowSums(truth) * rowMeans(score^2)), 1e-20))
}

average_precision <- function(score, is_true) {
  ranks <- which(is_true[order(score, decreasing = TRUE, method = "radix")])
  mean(seq_along(ranks) / ranks)
}

# A known edge has one whole vote more, and at least enough to stand among the data's best.
vote_evidence <- function(votes, edges, weight, support) {
  n_genes <- ncol(votes)
  votes <- Matrix::mat2triplet(votes)
  kept <- which(weight * votes$x >= 0.25 & votes$i != votes$j)
  voted <- list(
    first = votes$i[kept], second = votes$j[kept], value = weight * votes$x[kept],
    sign = numeric(length(kept)), support = support * (votes$x[kept] >= direct_rules$votes)
  )
  ones <- rep(1, length(edges$first))
  given <- c(edges, list(value = max(weight, 10) * ones, sign = 0 * ones, support = ones))
  join_edge_evidence(voted, given, n_genes)
}
