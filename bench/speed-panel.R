# The classification pipeline and the screens beside their peers: Rscript bench/speed-panel.R

source("bench/common.R")
source("bench/accuracy-data.R")
set.seed(1)

leukaemia <- read_set("all_bcr_abl")
x <- leukaemia$x
y <- leukaemia$y
rownames(x) <- seq_along(y)
fit_quietly <- function(...) suppressMessages(regulanet(...))
fit <- fit_quietly(x, y)
held_out <- fit$performance$predictions
tests <- split(held_out$sample, list(held_out$fold, held_out$repetition))
lasso_in_the_same_folds <- function() {
  for (test in c(tests, list(character()))) {
    train <- !rownames(x) %in% test
    lasso <- glmnet::cv.glmnet(x[train, ], y[train], family = "binomial")
    if (length(test) > 0) predict(lasso, x[test, ], type = "class")
  }
}
invisible(loadNamespace("glmnet"))
pipeline <- speed_row(
  "regulanet(), the ALL study, 79 x 12,625", best_time(function() fit_quietly(x, y)),
  "cv.glmnet in the same folds", best_time(lasso_in_the_same_folds, times = 1)
)

many_classes <- lapply(c(100, 2000), function(n_markers) {
  seconds <- vapply(c(30, 3), function(n_classes) {
    study <- simulate_classes(rep(10, n_classes), n_markers, n_shifted = 2 * n_classes, shift = 2)
    best_time(function() fit_quietly(study, "class"))
  }, 0)
  speed_row(
    sprintf("regulanet(), 30 classes of 10, %d markers", n_markers), seconds[[1]],
    "its own time on 3 classes of 10", seconds[[2]]
  )
})

genome <- simulate_classes(c(50, 50), 50000)
first <- genome$samples$class == "A"
slice <- 1000
wilcoxon <- 50000 / slice * best_time(function() {
  for (j in seq_len(slice)) stats::wilcox.test(genome$values[first, j], genome$values[!first, j])
})
screens <- lapply(c("rpm", "wilcoxon"), function(method) {
  speed_row(
    sprintf("screen_markers(), %s, 100 x 50,000", method),
    best_time(function() screen_markers(genome$values, genome$samples$class, method)),
    "wilcox.test, scaled from 1,000 markers", wilcoxon
  )
})

patient <- x[1, required_features(fit)]
discriminant <- MASS::lda(x[, names(patient)], y)
one_patient <- speed_row(
  "predict(), one patient", best_time(function() predict(fit, patient, "prob")),
  "predict() of MASS::lda", best_time(function() predict(discriminant, patient))
)

table <- do.call(rbind, c(list(pipeline), many_classes, screens, list(one_patient)))
save_table(table, "speed-panel")
