quick_fit <- function(x, y = "class", ..., size = 2:3, candidates = 8, repeats = 1) {
  regulanet(x, y, size = size, candidates = candidates, repeats = repeats, ...)
}

test_that("planted markers are found, and the estimate matches new patients", {
  withr::local_seed(1)
  fit <- regulanet(simulate_classes(c(40, 40), shift = 1.5), "class", repeats = 1)
  expect_gte(sum(paste0("M", 1:4) %in% fit$panel), 3)
  expect_lte(length(fit$panel), 6)
  truth <- validate_panel(fit, simulate_classes(c(500, 500), shift = 1.5), "class")
  expect_gt(truth$balanced_accuracy, 0.85)
  expect_gt(truth$balanced_accuracy, fit$performance$interval[["lower"]])
  expect_lt(truth$balanced_accuracy, fit$performance$interval[["upper"]])
  expect_output(print(fit), percent(fit$performance$balanced_accuracy), fixed = TRUE)
  expect_output(print(summary(fit)), "ranking only")
})

test_that("on noise the nested estimate is chance, while the search flatters", {
  withr::local_seed(2)
  for (method in classifier_methods) {
    accuracy <- replicate(12, {
      noise <- simulate_classes(c(22, 5), 530, 0)
      fit <- suppressMessages(quick_fit(noise, method = method, rewiring = 100))
      c(fit$performance$balanced_accuracy, max(as.data.frame(fit$search)$loocv_accuracy))
    })
    expect_lt(abs(mean(accuracy[1, ]) - 0.5), 0.1)
    expect_gt(mean(accuracy[2, ]), 0.72)
  }
})

test_that("replicates leak only if they are declared independent", {
  withr::local_seed(3)
  accuracy <- replicate(8, {
    patients <- simulate_classes(c(8, 8), 100, 0, replicates = 4)
    c(
      suppressMessages(quick_fit(patients))$performance$balanced_accuracy,
      suppressMessages(quick_fit(patients, subject = FALSE))$performance$balanced_accuracy
    )
  })
  expect_lt(abs(mean(accuracy[1, ]) - 0.5), 0.15)
  expect_gt(mean(accuracy[2, ]), 0.8)
})

test_that("a held-out sample changes nothing that its fold learns", {
  withr::local_seed(4)
  patients <- simulate_classes(c(15, 15), 40, n_rewired = 1)
  patients$values[sample(length(patients$values), 60)] <- NA
  study <- suppressMessages(
    as_study(patients, "class", adjust = data.frame(age = rnorm(30)), min_class_size = 3L)
  )
  recipe <- new_recipe(study, network_model("shrunk", adaptive = TRUE), 2:4, 10, rewiring = 20)
  split <- list(train = c(1:12, 16:27), test = c(13:15, 28:30))
  scores <- function(study) {
    withr::with_seed(1, evaluate_split(split, list(study = study, recipe = recipe), 1L))$scores
  }
  altered <- study
  others <- split$test[-1]
  altered$values[others, ] <- 100 * rnorm(length(others) * 40)
  altered$covariates$age[others] <- 50
  altered$y[split$test] <- rev(altered$y[split$test])
  expect_identical(scores(altered)[1, ], scores(study)[1, ])
})

test_that("the classifier does not depend on folds, threads or instruction set", {
  patients <- withr::with_seed(5, simulate_classes(c(12, 14, 10), 60))
  expect_identical(
    withr::with_seed(1, quick_fit(patients))$networks,
    withr::with_seed(1, quick_fit(patients, folds = 0))$networks
  )
  expect_same_on_every_engine(function(threads) quick_fit(patients, threads = threads))
})

test_that("rewired pairs get in for their wiring", {
  withr::local_seed(6)
  draw <- function(n) simulate_classes(c(n, n), 200, n_shifted = 0, n_rewired = 2)
  patients <- draw(40)
  fit <- regulanet(patients, "class", folds = 0)
  wired <- fit$markers[fit$markers$reason == "wiring", ]
  expect_setequal(paste(wired$marker, wired$partner), c("M1 M2", "M2 M1", "M3 M4", "M4 M3"))
  expect_gt(validate_panel(fit, draw(300), "class")$balanced_accuracy, 0.85)
  expect_false(
    "wiring" %in% regulanet(patients, "class", folds = 0, rewiring = FALSE)$screen$reason
  )
})

test_that("include, ensemble and all candidates work inside the estimate", {
  withr::local_seed(7)
  patients <- simulate_classes()
  forced <- quick_fit(patients, include = "M77")
  expect_identical(
    unlist(forced$markers[forced$panel == "M77", c("reason", "frequency")], use.names = FALSE),
    c("included", "1")
  )
  averaged <- quick_fit(patients, ensemble = 5)
  members <- lapply(averaged$networks$panels, function(panel) {
    panel_energies(list(panel), patients$values, averaged$recipe$model)
  })
  expect_length(members, 5)
  expect_equal(unname(predict(averaged, patients, "energy")), Reduce(`+`, members) / 5)
  whole <- quick_fit(patients, size = "all", candidates = 15, rewiring = FALSE)
  expect_length(whole$panel, 15)
  expect_null(whole$search)
  expect_identical(whole$performance$all_candidates, whole$performance$balanced_accuracy)
})

test_that("named candidates are flagged, and a function sees only training samples", {
  withr::local_seed(8)
  patients <- simulate_classes()
  named <- quick_fit(patients, candidates = paste0("M", 1:5))
  expect_output(print(named), "valid only if")
  seen <- integer()
  fit <- quick_fit(patients, candidates = function(x, y) {
    seen <<- c(seen, nrow(x))
    screen_markers(x, y, "wilcoxon")$marker[1:5]
  })
  expect_identical(sum(seen == 60L), 1L)
  expect_gte(sum(seen == 48L), 5L)
  expect_false(fit$performance$candidates_given)
  expect_error(quick_fit(patients, candidates = function(x, y) "none"), class = "regulanet_error")
})

test_that("a formula picks the columns", {
  fit <- function(...) withr::with_seed(9, regulanet(..., folds = 0))$networks$panels
  expect_identical(fit(Species ~ ., iris), fit(iris, "Species"))
  expect_identical(
    fit(Species ~ . - (Petal.Width + Sepal.Width), data = iris), fit(iris[-c(2, 4)], "Species")
  )
  expect_error(
    fit(Species ~ log(Petal.Width), iris), "only add and remove", class = "regulanet_error"
  )
  expect_error(fit(Species ~ Stem, iris), "Stem", class = "regulanet_error")
})

test_that("the smallest classes work, and impossible requests fail at once", {
  withr::local_seed(10)
  small <- simulate_classes(c(3, 3), 20)
  for (method in classifier_methods) {
    expect_message(fit <- quick_fit(small, method = method, folds = 3), "too few subjects")
    expect_false(is.na(fit$performance$auc))
  }
  patients <- simulate_classes(n_markers = 3000)
  refused <- function(pattern, ...) {
    expect_error(regulanet(...), pattern, class = "regulanet_error")
  }
  refused("5", small, "class")
  refused("too large", patients, "class", candidates = 3000, ensemble = 2)
  refused("at most 2,000", patients, "class", size = "all", candidates = 3000)
  refused("only 3 candidates", patients, "class", size = 5, candidates = 3)
  refused("count in a panel", patients, "class", size = 2, include = c("M1", "M2", "M3"))
  refused("Not found", patients, "class", include = "X")
  refused("at least 2", patients, "class", folds = 1)
  refused("each class", patients, "class", prior = c(A = 1, C = 1))
})

test_that("the accuracy of a single size is in plain columns, as that of several is", {
  withr::local_seed(1)
  fit <- regulanet(iris, "Species", size = 2, method = "linear", repeats = 1)
  expect_null(unlist(lapply(fit$performance$by_size, names)))
})
