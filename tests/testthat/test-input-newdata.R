values <- withr::with_seed(1, noise_matrix(6, 4))
markers <- c("m3", "m1")

test_that("markers are matched by name, whatever else is there", {
  frame <- data.frame(junk = Inf, note = "<LOD", values[, 4:1], m2 = 0, check.names = FALSE)
  expect_identical(as_new_samples(frame, markers)$values, values[, markers])
  expect_identical(as_new_samples(cbind(values, m2 = Inf), markers)$values, values[, markers])
  expect_identical(as_new_samples(values[2, ], markers)$values[1, ], values[2, markers])
  expect_identical(as_new_samples(frame[2, ], markers)$values, values[2, markers, drop = FALSE])
  expect_identical(c(as_new_samples(data.frame(m1 = NA, m3 = 2L), markers)$values), c(2, NA))
  expect_identical(dim(as_new_samples(frame[0, ], markers)$values), c(0L, 2L))
})

test_that("data without names fit a study without names", {
  features <- colnames(as_study(unname(values))$values)[c(3, 1)]
  needs <- sample_needs(features, n_features = 4)
  new <- as_new_samples(unname(values), needs)
  expect_identical(unname(new$values), unname(values[, markers]))
  expect_refusal(as_new_samples(unname(values[, 1:3]), needs), "all 4 columns")
  expect_refusal(as_new_samples(unname(values), markers), "no feature names")
})

test_that("unusable markers are named", {
  expect_refusal(as_new_samples(values[, -1], markers), "lack 1 feature.*\"m1\"")
  expect_refusal(as_new_samples(t(values), markers), "transposed")
  expect_refusal(as_new_samples(cbind(values, m1 = 0), markers), "Repeated: \"m1\"")
  expect_refusal(as_new_samples(replace(values, 2, Inf), markers), "m1.*Inf.*s2")
  expect_refusal(as_new_samples(data.frame(m1 = "high", m3 = 1), markers), "m1.*high")
})

test_that("covariates and labels come from the new data or from arguments", {
  frame <- data.frame(values, batch = c(2, 1), state = c(0, 1, 1, NA, 0, 1))
  needs <- sample_needs(markers, "batch")
  expected <- data.frame(batch = factor(frame$batch))
  expect_identical(as_new_samples(frame, needs)$covariates, expected)
  expect_identical(as_new_samples(as.matrix(frame), needs)$covariates, expected)
  expect_identical(as_new_samples(values, needs, adjust = frame[5])$covariates, expected)
  expect_refusal(as_new_samples(values, needs), "takes \"batch\" into account")
  cohort <- as_labelled_samples(frame, "state", needs)
  expect_identical(cohort$values, values[, markers])
  expect_identical(cohort$y, factor(frame$state))
  expect_identical(cohort$covariates, expected)
  expect_refusal(as_new_samples(frame, sample_needs(markers, "state")), "s4")
  lenient <- sample_needs(markers, "state", with_gaps = "state", optional = c("batch", "site"))
  expect_named(as_new_samples(frame, lenient)$covariates, c("state", "batch"))
})

test_that("a marker under another version or spelling is pointed out", {
  new <- c(ENSG00000000101.5 = 1, IL.6 = 2, TP53 = 3)
  expect_snapshot(error = TRUE, {
    as_new_samples(new, c("ENSG00000000101.4", "TP53"))
    as_new_samples(as.data.frame(t(new)), c("IL-6", "CRP"))
  })
  expect_refusal(as_new_samples(new, "ENSG00000000101"), "another version")
})
