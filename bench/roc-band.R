# How often the ROC plot's pointwise 95% band holds the true curve, on independent binormal cohorts
# of 20 or 100 a class, in 100 runs a row.

source("bench/common.R")

rates <- c(0.05, 0.1, 0.2, 0.5)
draw <- function(n, shift) {
  y <- factor(rep(c("control", "case"), each = n), c("control", "case"))
  list(x = cbind(marker = rnorm(2 * n) + shift * (y == "case")), y = y)
}

set.seed(1)
settings <- expand.grid(n = c(20, 100), shift = c(1, 2))
coverage <- t(mapply(function(n, shift) {
  training <- draw(2000, shift)
  fit <- fit_class_networks(training$x, training$y, threads = 1)
  large <- draw(1e5, shift)
  score <- split(predict(fit, large$x, "prob")[, "case"], large$y)
  truth <- vapply(quantile(score$control, 1 - rates), function(cut) mean(score$case > cut), 0)
  rowMeans(replicate(100, {
    cohort <- draw(n, shift)
    curve <- plot(validate_panel(fit, cohort$x, cohort$y), "roc")
    band <- Find(function(layer) inherits(layer$geom, "GeomRibbon"), curve$layers)$data
    band <- band[match(rates, round(band$false_positive_rate, 3)), ]
    band$lower <= truth & truth <= band$upper
  }))
}, settings$n, settings$shift))
colnames(coverage) <- paste("specificity", 1 - rates)
save_table(cbind(settings, coverage), "roc-band")
print_summary("estimates")
