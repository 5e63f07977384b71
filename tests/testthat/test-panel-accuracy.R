# Guards the defaults against a drop in accuracy. bench/accuracy.R is the full measure.

bundled_estimate <- function(file, y, ...) {
  suppressMessages({
    patients <- read_expression(system.file("extdata", file, package = "regulanet"))
    withr::with_seed(1, regulanet(patients, y, repeats = 4, threads = 1, ...))$performance
  })
}

test_that("accuracy on the bundled studies holds", {
  csf <- bundled_estimate("alzheimer_csf.csv.gz", "diagnosis")
  colon <- bundled_estimate("colon.csv.gz", "tissue")
  expect_gt(csf$balanced_accuracy, 0.8)
  expect_gt(csf$all_candidates, 0.815)
  expect_lt(csf$brier, 0.295)
  expect_gt(colon$balanced_accuracy, 0.85)
  expect_gt(colon$auc, 0.865)
  expect_lt(colon$brier, 0.28)
})
