# saved/ holds what each released format wrote, with the answers that it gave then.

expect_resumes <- function(saved) {
  folder <- withr::local_tempdir()
  Map(writeBin, saved$checkpoint, file.path(folder, names(saved$checkpoint)))
  before <- folder_contents(folder)
  found <- search_panels(saved$flowers, "Species", size = 2:3, checkpoint = folder)
  testthat::expect_identical(found$panels, saved$search$panels)
  testthat::expect_identical(folder_contents(folder), before)
}

test_that("fits, panel files and networks of format 1 open whole", {
  saved <- readRDS(test_path("saved", "format-1.rds"))
  new <- iris[c(20, 70, 120), ]
  expect_equal(predict(saved$fit, new, "prob"), saved$prob)
  expect_equal(predict(read_panel(test_path("saved", "format-1.json")), new, "prob"), saved$prob)
  expect_equal(predict(saved$published, new, "energy"), saved$energy)
  expect_output(print(summary(saved$fit)), percent(saved$fit$performance$balanced_accuracy))
  expect_length(permutation_test(saved$fit, times = 2)$null, 2)
  expect_identical(as.data.frame(saved$net), saved$edges)
  expect_identical(as.data.frame(saved$changes), saved$change_table)
})

test_that("a checkpoint of format 1 resumes without computing again", {
  saved <- readRDS(test_path("saved", "format-1.rds"))
  folder <- withr::local_tempdir()
  files <- file.path(folder, names(saved$checkpoint))
  Map(writeBin, saved$checkpoint, files)
  Sys.setFileTime(files, "2020-01-01")
  expect_identical(
    search_panels(saved$flowers, "Species", size = 2:3, checkpoint = folder), saved$search
  )
  expect_true(all(file.mtime(list.files(folder, full.names = TRUE)) < as.POSIXct("2021-01-01")))
})

test_that("an adjusted fit and file of format 1 give the same numbers, and are not normalised", {
  saved <- readRDS(test_path("saved", "format-1-adjusted.rds"))
  path <- withr::local_tempfile()
  writeLines(saved$json, path)
  from_file <- read_panel(path)
  write_panel(saved$fit, path)
  for (fit in list(saved$fit, from_file, read_panel(path))) {
    expect_equal(predict(fit, saved$new, "prob"), saved$prob)
    expect_setequal(required_features(fit), saved$fit$panel)
  }
  expect_length(permutation_test(saved$fit, times = 2)$null, 2)
  expect_s3_class(plot(saved$fit, "markers"), "ggplot")
  expect_refusal(write_panel(saved$by_patient, path), "patients' names")
})

test_that("fits, panel files, networks and checkpoints of format 2 open whole", {
  saved <- readRDS(test_path("saved", "format-2.rds"))
  for (fit in list(saved$fit, read_panel(test_path("saved", "format-2.json")))) {
    expect_equal(predict(fit, saved$new, "prob"), saved$prob)
    expect_identical(predict(fit, saved$new), saved$called)
    expect_identical(required_features(fit), saved$required)
  }
  expect_equal(predict(saved$by_cohort, saved$new_of_cohort, "prob"), saved$cohort_prob)
  expect_output(print(summary(saved$fit)), percent(saved$fit$performance$balanced_accuracy))
  expect_length(permutation_test(saved$by_cohort, times = 2)$null, 2)
  expect_identical(as.data.frame(saved$net), saved$edges)
  expect_identical(regulons(saved$net), saved$regulons)
  expect_identical(as.data.frame(saved$changes, by = "gene"), saved$rewired_genes)
  expect_resumes(saved)
})

test_that("fits, panel files and checkpoints of format 3 open whole", {
  saved <- readRDS(test_path("saved", "format-3.rds"))
  from_file <- read_panel(test_path("saved", "format-3.json"))
  for (fit in list(saved$fit, from_file)) {
    expect_equal(predict(fit, saved$new, "prob"), saved$prob)
    expect_identical(required_features(fit), saved$required)
  }
  expect_identical(from_file$panel, saved$fit$panel)
  expect_equal(from_file$markers, saved$fit$markers)
  expect_equal(predict(saved$by_cycles, saved$new_cycles, "prob"), saved$cycle_prob)
  expect_length(permutation_test(saved$fit, times = 2)$null, 2)
  expect_resumes(saved)
})

file_of <- function(json) {
  read_panel(withr::local_tempfile(lines = json))
}

test_that("a fit and a file of format 3 keep the part of their clinical columns", {
  saved <- readRDS(test_path("saved", "format-3-clinical.rds"))
  for (fit in list(saved$fit, file_of(saved$json))) {
    expect_equal(predict(fit, saved$new, "prob"), saved$prob)
    explained <- explain_prediction(fit, saved$new[1, ])
    expect_equal(explained$contribution, saved$explained$contribution)
  }
  expect_output(print(summary(saved$fit)), "add 0.239 to the AUC")
})

test_that("fits and panel files of format 4 open whole for every outcome, and checkpoints resume", {
  saved <- readRDS(test_path("saved", "format-4.rds"))
  expect_named(saved$outcomes, c("classes", "number", "time"))
  for (outcome in saved$outcomes) {
    for (fit in list(outcome$fit, file_of(outcome$json))) {
      expect_equal(do.call(predict, c(list(fit, outcome$new), outcome$ask)), outcome$answer)
    }
    expect_length(permutation_test(outcome$fit, times = 2)$null, 2)
  }
  expect_resumes(saved)
})

test_that("a network of format 2 keeps its method's description, and has modules", {
  net <- readRDS(test_path("saved", "format-2.rds"))$net
  expect_output(print(net), "Method: regression")
  expect_match(describe_inference(current_network(net))[[1]], "earlier version")
  expect_setequal(gene_modules(net)$gene, unlist(c(net$neighbours[1:2], net$direct[1:2])))
})

test_that("networks of format 3 open whole, and checkpoints of format 5 resume", {
  saved <- readRDS(test_path("saved", "format-5.rds"))
  expect_identical(as.data.frame(saved$net), saved$edges)
  expect_identical(regulons(saved$net), saved$regulons)
  expect_setequal(gene_modules(saved$net)$gene, saved$modules$gene)
  expect_output(print(saved$net), "Method: modular")
  expect_resumes(saved)
})

# Its search was a job of its own, which fits no longer run.
test_that("a panel's checkpoint of format 5 resumes, and its fit keeps its search", {
  saved <- readRDS(test_path("saved", "format-5-panel.rds"))
  folder <- withr::local_tempdir()
  Map(writeBin, saved$checkpoint, file.path(folder, names(saved$checkpoint)))
  local_forbidden("evaluate_split")
  withr::local_seed(1)
  fit <- regulanet(saved$flowers, "Species", repeats = 1, checkpoint = folder)
  expect_equal(fit$performance$predictions, saved$fit$performance$predictions)
  expect_equal(fit$search, saved$fit$search)
  expect_equal(summary(saved$fit)$by_size, summary(fit)$by_size)
})

test_that("fits and panel files of format 5 open whole, and checkpoints of format 6 resume", {
  saved <- readRDS(test_path("saved", "format-6.rds"))
  for (fit in list(saved$fit, file_of(saved$json))) {
    expect_equal(predict(fit, saved$new, "prob"), saved$prob)
  }
  expect_equal(saved$fit$search, saved$fit_search)
  expect_length(permutation_test(saved$fit, times = 2)$null, 2)
  expect_resumes(saved)
})
