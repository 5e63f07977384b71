# A method of infer_network() is a list, made in a file of its own:
#   description                  sentences for a methods paragraph
#   direction                    its own rule for directions
#   plan(values, n_regulators)   refuses data that it cannot take; returns seconds on one core
#   find_pairs(genes, n_pairs,   for standardise_genes(),
#     settings, run)             a list of `pairs` and `details`, and perhaps the `method` that it
#                                chose, the genes' `partners` and `score_edges(first, second)`
#   test(genes, found, run)      see correlation_test(); NULL if edges are cut at `theta`
#   rewiring                     the measure that compare_networks() tests, or NULL
# and, where they apply:
#   takes_knowledge              TRUE if it uses `genes$knowledge`
#   takes_sparse                 TRUE if it can work from standardise_cells()
#   needs_tied_zeros             TRUE if ranks alone make its test
#   published                    TRUE if the values must stay as they are given
#   theta                        the default cut; find_pairs() then counts its own `n_edges`
#   columns(by_direction, pairs) more columns for the table of edges
#   remarks(net, n_drawn)        sentences for print(), given the number of edges as text
#
# The `pairs` are distinct, and hold at least the best `n_pairs` edges and all that may be direct.
# The `first` gene is a regulator. So is the `second` of a pair that runs `two_way`, which is all
# such unless they say. Each has a `score`, and under "asymmetry" a `forward` and a `backward`.
# Its `support` is 2 if it is direct, 1 if it is so provided that it passes the test, or 0. A
# `forward_sign` or `backward_sign` other than 0 overrules the sign of the correlation.
network_methods <- function() {
  list(
    auto = linear_method(),
    modular = modular_method(),
    sparse = sparse_method(),
    rbm = rbm_method(),
    bridged_rbm = bridged_method(),
    regression = linear_method()
  )
}

network_method <- function(name) {
  network_methods()[[name]]
}

direction_rules <- c("asymmetry", "naive_bayes", "none")

network_settings <- function(method = "auto", direction = NULL, max_edges = 1e5,
                             bootstrap = 0, theta = NULL) {
  method <- check_choice(method, names(network_methods()))
  direction <- direction %||% network_method(method)$direction
  list(
    method = method,
    direction = check_choice(direction, direction_rules, name = "direction"),
    max_edges = if (identical(max_edges, Inf)) Inf else check_count(max_edges, min = 1),
    max_exact_pairs = max_exact_pairs, bootstrap = check_count(bootstrap, max = 1e5),
    theta = check_theta(theta, method, default = network_method(method)$theta)
  )
}

# `default` is NULL for a method that has a test.
check_theta <- function(theta, method, default) {
  if (!is.null(default)) {
    return(check_number(theta %||% default, min = 0, name = "theta"))
  }
  if (!is.null(theta)) {
    abort(c(
      "{.arg theta} applies only to {.code method = \"bridged_rbm\"}.",
      i = "Edges of the {.val {method}} method are chosen by {.field q_value} or by count."
    ))
  }
}

check_method_samples <- function(n_samples, limit, method) {
  if (n_samples > limit) {
    abort(c(
      "{.code method = \"{method}\"} takes at most {format_count(limit)} samples.",
      x = "{.arg x} has {format_count(n_samples)}.",
      i = "Use fewer samples, or leave out {.arg method}."
    ))
  }
}
