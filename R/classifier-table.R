# The classifiers, and all that the rest of the package knows of them. Each is a list of:
#   is_published       whether it must give a paper's numbers, and so takes values as they are
#   has_probabilities  whether exp(-energy) is a likelihood, which can be calibrated
#   selector           function(model): see selector_of()
#   takes_bias         whether the bias is the user's choice
#   has_beta, default_beta, tunes_beta  its slope, and whether a fit takes the best of several
#   smallest_panel     the fewest markers that it works on
#   label, summary     its name on a plot's axis, and a sentence for a methods paragraph
#   describe           function(beta): a few words for print()
#   caption            NULL, or a caution for plots of its networks
#   fit                function(values, y, model, wired): its arrays, as plain data; `wired` flags
#                      the markers that were chosen for their wiring or spread
#   energies           function(fitted, values, model): samples by classes, lowest wins
#   offset             function(fitted, offsets): see offset_panel(); only with probabilities
#   pool               function(fitted): see pool_panels(); only with probabilities
#   coefficients       function(panel, classes): for each class, the matrix `A` and the bias `B`
#   gaussian           function(panel): see gaussian_networks()
#   to_record          function(fitted): what a panel file holds
#   from_record        function(record, markers, classes): the arrays again, checked
#   search             function(job, part, threads): one shard of the exhaustive search
#   search_work        function(job): the share of a shard that one panel of that search takes.
#                      Checkpoints depend on it, so it is never tuned
classifiers <- list(
  shrunk = built_once(function() shrunk_classifier()),
  linear = built_once(function() linear_classifier()),
  nonlinear = built_once(function() nonlinear_classifier())
)

classifier_methods <- names(classifiers)

# `model` is from network_model(), or is a `class_networks`.
classifier_of <- function(model) {
  classifiers[[model$method]]()
}

has_probabilities <- function(model) {
  classifier_of(model)$has_probabilities
}

classifier_normalise <- function(normalise, model) {
  normalise_for(normalise, published = classifier_of(model)$is_published)
}

method_description <- function(networks) {
  classifier_of(networks)$describe(networks$beta)
}

# The validated settings of a classifier. `beta` holds every value to try.
network_model <- function(method, beta = NULL, bias = FALSE, adaptive = FALSE) {
  method <- check_choice(method, classifier_methods)
  classifier <- classifiers[[method]]()
  if (check_flag(bias) && !classifier$takes_bias) {
    abort(c(
      "{.arg bias} is for the published methods, {.val linear} and {.val nonlinear}.",
      i = "The {.val {method}} networks always have a bias."
    ))
  }
  if (!is.null(beta) && !classifier$has_beta) {
    abort(c(
      "The {.val {method}} method has no {.arg beta}.",
      i = "Leave it out, or use {.code method = \"nonlinear\"}."
    ))
  }
  list(
    method = method,
    beta = if (is.null(beta)) {
      classifier$default_beta
    } else {
      unique(check_number(beta, min = 0, max = 100, open = TRUE, several = TRUE))
    },
    bias = bias,
    adaptive = check_flag(adaptive) && !classifier$is_published,
    diagonal_weight = 50, pooled_weight = 50
  )
}

# A fitted panel is plain data: `markers`, `beta`, and `fitted`, the classifier's own arrays.
fit_panel <- function(values, y, model, beta, wired = FALSE) {
  model$beta <- beta
  fitted <- classifier_of(model)$fit(values, y, model, wired)
  list(markers = colnames(values), beta = beta, fitted = fitted)
}

# NULL if panels are chosen as the paper does, by rank and an exhaustive search. Otherwise:
#   moments(values, rows, pool, y, threads)   what it needs to know of a pool of markers
#   forward(moments, n_included, n, threads)  the first `n` markers, each for what it adds
#   overlaps(moments, partners, panels)       how much the classes overlap on each panel
selector_of <- function(model) {
  classifier_of(model)$selector(model)
}

has_selector <- function(model) {
  !is.null(selector_of(model))
}

# The mean over `panels` of each sample's energy under each class.
panel_energies <- function(panels, values, model) {
  energies <- classifier_of(model)$energies
  total <- 0
  for (panel in panels) {
    model$beta <- panel$beta
    total <- total + energies(panel$fitted, values[, panel$markers, drop = FALSE], model)
  }
  unname(total) / length(panels)
}

# NULL, unless the panel's energies are (v - mean)' precision (v - mean) / 2 + constant, with
# v = activate(values). `mean` has a column for each class, and `precision` a matrix. `constant` is
# half the covariance's log determinant, plus an offset for the class.
gaussian_networks <- function(panel, model) {
  classifier_of(model)$gaussian(panel)
}

# Adds `offsets` to the energies of the classes.
offset_panel <- function(panel, offsets, model) {
  panel$fitted <- classifier_of(model)$offset(panel$fitted, unname(offsets))
  panel
}

# The panels with their classes' covariances drawn together, for use at another site.
pool_panels <- function(panels, model) {
  pool <- classifier_of(model)$pool %||% identity
  lapply(panels, function(panel) replace(panel, "fitted", list(pool(panel$fitted))))
}
