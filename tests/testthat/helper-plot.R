# Made on first use, and shared by the tests of the plots.
plot_examples <- new.env()

awkward_markers <- c("TNF-\u03b1 {x}", "1", "a`b %s", strrep("LongName", 8L))

# The first two markers are rewired, the third is shifted, and the fourth is noise.
rewired_samples <- function(names = LETTERS[1:4], classes = c("well", "ill")) {
  with_seed(1L, {
    y <- factor(rep(classes, each = 30L), classes)
    x <- matrix(stats::rnorm(length(y) * length(names)), length(y), dimnames = list(NULL, names))
    x[, 2L] <- x[, 2L] + ifelse(y == classes[[1L]], 3, -3) * x[, 1L]
    x[, 3L] <- x[, 3L] + 2 * as.integer(y)
    list(x = x, y = y)
  })
}

delayedAssign("samples", rewired_samples(), assign.env = plot_examples)
delayedAssign("fit", assign.env = plot_examples, with_seed(1L, regulanet(
  plot_examples$samples$x, plot_examples$samples$y,
  size = 3:4, repeats = 1, threads = 1
)))
delayedAssign("simulated", assign.env = plot_examples, {
  with_seed(1L, simulate_network(n_samples = 100, n_genes = 40))
})
delayedAssign("net", assign.env = plot_examples, {
  with_seed(1L, infer_network(plot_examples$simulated, threads = 1))
})
delayedAssign("comparison", assign.env = plot_examples, {
  with_seed(1L, compare_networks(plot_examples$samples$x, plot_examples$samples$y, threads = 1))
})

# What plot() returns, from a device that writes nothing. Drawing must give no warning.
drawn <- function(x, ...) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  withCallingHandlers(plot(x, ...), warning = function(condition) stop(conditionMessage(condition)))
}

# The computed data of the first layer with this geom.
geom_data <- function(plot, geom) {
  is_geom <- vapply(plot$layers, function(layer) inherits(layer$geom, geom), TRUE)
  ggplot2::layer_data(plot, which(is_geom)[[1L]])
}

caption_of <- function(plot) {
  gsub("\n", "", plot$labels$caption, fixed = TRUE)
}

# A one-marker classifier's performance on a new cohort of `n` well and ill samples.
binormal_cohort <- function(n = c(120L, 60L), shift = 1.5) {
  draw <- function() {
    y <- factor(rep(c("well", "ill"), n), c("well", "ill"))
    list(x = cbind(m = stats::rnorm(sum(n)) + shift * (y == "ill")), y = y)
  }
  training <- draw()
  cohort <- draw()
  validate_panel(fit_class_networks(training$x, training$y, threads = 1), cohort$x, cohort$y)
}
