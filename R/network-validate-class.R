# `groups` is from score_groups(), and `direction` from direction_accuracy().
new_network_validation <- function(groups, k, direction, counts) {
  ranked_before <- cumsum(groups$size) - groups$size
  group <- rep(seq_along(groups$hits), groups$hits)
  rank <- ranked_before[group] + sequence(groups$hits) * (groups$size / groups$hits)[group]
  curve <- data.frame(
    rank,
    score = groups$score[group], recall = seq_along(rank) / length(rank),
    precision = seq_along(rank) / rank
  )
  misses <- groups$size - groups$hits
  outscored <- sum(groups$hits * (sum(misses) - cumsum(misses) + misses / 2))
  hits_at_k <- stats::approx(c(0, cumsum(groups$size)), c(0, cumsum(groups$hits)), k)$y
  prevalence <- counts$n_known / counts$n_possible
  measures <- list(
    auroc = if (sum(misses) > 0) outscored / (counts$n_known * sum(misses)) else NA_real_,
    aupr = mean(curve$precision),
    precision_at_k = stats::setNames(hits_at_k / k, k),
    direction_accuracy = direction$share,
    chance = list(
      auroc = 0.5, aupr = prevalence, precision_at_k = prevalence, direction_accuracy = 0.5
    ),
    curve = curve, n_directed = direction$n
  )
  structure(c(measures, counts, format_version = 1L), class = "network_validation")
}

#' @rdname validate_network
#' @export
tidy.network_validation <- function(x, ...) {
  check_dots_empty(...)
  fields <- c("aupr", "auroc", "precision_at_k", "direction_accuracy")
  at_k <- sprintf("precision_at_%s", names(x$precision_at_k))
  data.frame(
    measure = c("aupr", "auroc", at_k, "direction_accuracy"),
    value = unlist(x[fields], use.names = FALSE),
    chance = rep(unlist(x$chance[fields], use.names = FALSE), lengths(x[fields]))
  )
}

#' @rdname validate_network
#' @export
summary.network_validation <- function(object, ...) {
  tidy(object, ...)
}

#' @export
print.network_validation <- function(x, ...) {
  writeLines(c(
    sprintf(
      "Against %s among %s possible (%s); the network lists %s of them.",
      count_of(x$n_known, "known edge"), format_count(x$n_possible),
      if (x$directed) "directed" else "undirected", format_count(x$n_found)
    ),
    if (x$n_left_out > 0L) {
      sprintf(
        "Left out %s: a gene is absent, is not a regulator, or is its own target.",
        count_of(x$n_left_out, "known edge")
      )
    },
    ""
  ))
  measures <- tidy(x)
  print(measures[!is.na(measures$value), ], digits = 3, row.names = FALSE)
  invisible(x)
}
