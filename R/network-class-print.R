#' @rdname gene_network
#' @export
print.gene_network <- function(x, ..., n = 6) {
  n <- check_count(n)
  given <- x
  x <- current_network(x)
  writeLines(describe_network(x))
  arrows <- utils::head(x$direct, n)
  title <- if (NROW(arrows) > 0L && is.null(x$kept_by)) "Best direct edges:" else "Best edges:"
  if (NROW(arrows) == 0L) arrows <- network_arrows(x, top = n)
  shown <- c("regulator", "target", "weight", "score", "stability", "known")
  shown <- c(shown, if (is_tested(x)) "q_value" else "gap")
  print_top_rows(title, arrows[intersect(names(arrows), shown)], n, digits = 3)
  invisible(given)
}

describe_network <- function(net) {
  remarks <- network_method(net$method)$remarks
  restricted <- length(net$regulators) < length(net$genes)
  strwrap(exdent = 2, c(
    sprintf(
      "Gene network of %s%s, from %s", count_of(length(net$genes), "gene"),
      if (restricted) sprintf(" (%s)", count_of(length(net$regulators), "regulator")) else "",
      count_of(net$n_samples, "sample")
    ),
    sprintf("Method: %s. Direction: %s.", net$method, net$direction), explain_method(net),
    if (nrow(net$edges) == 0L && net$n_pairs == 0) {
      "No edges: no regulator and target both vary."
    } else if (is.null(remarks)) {
      describe_tested_network(net)
    } else {
      remarks(net, paste0(at_least(net), format_count(nrow(net$direct))))
    },
    describe_known(net$knowledge), describe_readings(net$details),
    if (net$direction == "naive_bayes") {
      "In benchmarks the naive Bayes direction is right about half the time."
    }
  ))
}

# Why "auto" took this method.
explain_method <- function(net, rules = choice_rules) {
  details <- net$details
  if (!isTRUE(details$chosen)) {
    return(NULL)
  }
  reason <- if (is.null(details$connectivity)) {
    "most values are zeros"
  } else if (net$method == "modular") {
    "genes move with many others, mostly alike"
  } else if (details$connectivity < rules$connectivity) {
    "each gene moves with few others"
  } else {
    "genes often oppose their closest partners"
  }
  sprintf("The %s method was chosen, as %s.", net$method, reason)
}

# What was concluded about the user's experiment from its values.
describe_readings <- function(details) {
  c(
    if (isTRUE(details$raised)) {
      "The perturbed genes rose, so they were taken to be over-expressed."
    },
    if (isTRUE(details$ordered)) "The samples were taken as separate cells, put in order by time."
  )
}

describe_tested_network <- function(net) {
  counts <- threshold_counts(net)
  n_associated <- counts$pairs[counts$fdr == 0.05]
  arrows <- network_arrows(net)
  c(
    # A screen may have no regulator that was measured.
    if (net$n_pairs > 0) {
      sprintf(
        "Of %s tested, %s%s associated at FDR 0.05.", count_of(net$n_pairs, "pair"),
        at_least(net), format_count(n_associated)
      )
    },
    if (nrow(arrows) == 0L) {
      paste0(if (n_associated > 0) "None is clearly direct. ", "Even the best edges may be chance.")
    } else if (!is.null(net$kept_by)) {
      "An association may be indirect, and a direction is only a hint."
    } else {
      sprintf(
        "It has %s, from %s: see `regulons()`.", count_of(nrow(arrows), "direct edge"),
        count_of(length(unique(arrows$regulator)), "regulator")
      )
    }
  )
}

# Without `n_edges`, only the edges that were kept can be counted.
at_least <- function(net) {
  if (is.null(net$n_edges) && is_cut_short(net)) "at least " else ""
}

describe_known <- function(held_out) {
  if (is.null(held_out)) {
    return(NULL)
  }
  edges <- count_of(held_out$n_known, "known edge")
  if (held_out$weight == 0) {
    return(sprintf("The %s got no weight: a shuffled list fits the data as well.", edges))
  }
  sprintf(
    "Held out, the %s have an AUPR of %.2g (%.2g from the data alone, %.2g by chance).",
    edges, held_out$aupr, held_out$aupr_without, held_out$chance
  )
}

# Sentences for a methods paragraph.
describe_inference <- function(net) {
  directions <- c(
    asymmetry = "Each pair was drawn in the direction with the higher score.",
    naive_bayes = "Directions came from the published naive Bayes rule.",
    none = "No directions were inferred."
  )
  sources <- c(
    known = "Known edges were extended to co-expressed targets, weighted by held-out recovery.",
    allowed = "Only the allowed edges were scored and tested.",
    perturbed = paste(
      "Each gene's response to a regulator's perturbation added to that edge's score, and the edge",
      "was called direct if a t test of the response passed at a false discovery rate of 0.05."
    ),
    time = "Changes over time were regressed on the regulators' earlier levels."
  )
  unname(c(
    explain_method(net), net[["description"]] %||% network_method(net$method)$description,
    sources[net$given], describe_known(net$knowledge), describe_readings(net$details),
    directions[[net$direction]],
    if (!is.null(net$kept_by)) "Pairs were kept if associated at a false discovery rate of 0.05.",
    if (net$bootstrap > 0L) {
      sprintf("Stability was measured on %s.", count_of(net$bootstrap, "bootstrap resample"))
    }
  ))
}

#' @rdname gene_network
#' @export
summary.gene_network <- function(object, ...) {
  check_dots_empty(...)
  object <- current_network(object)
  structure(
    list(network = object, n_edges = threshold_counts(object), regulators = count_targets(object)),
    class = "gene_network_summary"
  )
}

threshold_counts <- function(net) {
  if (!is.null(net$n_edges)) {
    return(net$n_edges)
  }
  counts <- data.frame(if (is_tested(net)) list(fdr = fdr_levels) else bridged_thresholds)
  counts$pairs <- count_pairs_within(net, counts[[1L]])
  counts
}

# In a graph without directions, each gene of a pair counts the other.
count_targets <- function(net) {
  arrows <- network_arrows(net)
  source <- match(c(arrows$regulator, if (!net$directed) arrows$target), net$genes)
  weight <- rep_len(arrows$weight, length(source))
  count <- function(kept) tabulate(source[kept], length(net$genes))
  counts <- data.frame(
    regulator = net$genes, targets = tabulate(source, length(net$genes)),
    activated = count(weight > 0), repressed = count(weight < 0)
  )
  frame_rows(counts, order(-counts$targets)[seq_len(sum(counts$targets > 0L))])
}

#' @export
print.gene_network_summary <- function(x, ...) {
  writeLines(c(describe_network(x$network), "", "Pairs by threshold:"))
  print(replace(x$n_edges, "pairs", list(format_count(x$n_edges$pairs))), row.names = FALSE)
  print_top_rows("Regulators with the most targets:", x$regulators)
  invisible(x)
}

print_top_rows <- function(title, table, n = 10L, ...) {
  if (nrow(table) > 0L) {
    writeLines(c("", title))
    print(utils::head(table, n), ..., row.names = FALSE)
  }
}
