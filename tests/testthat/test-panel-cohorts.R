# M1 and M2 hold everywhere, and M3 to M5 in the first cohort only. Each cohort has its own share of
# cases, and its own centre and scale for each marker.
cohort_study <- function(n = 60, shares = c(0.5, 0.25, 0.75)) {
  do.call(rbind, lapply(seq_along(shares), function(site) {
    ill <- seq_len(n) <= shares[[site]] * n
    x <- matrix(rnorm(n * 40), n, dimnames = list(NULL, paste0("M", 1:40)))
    x[, 1:2] <- x[, 1:2] + 1.3 * ill
    x[, 3:5] <- x[, 3:5] + 5 * ill * (site == 1)
    x <- site * x + rep(rnorm(40, sd = 3), each = n)
    data.frame(class = ifelse(ill, "ill", "well"), site = LETTERS[[site]], x)
  }))
}

cohort_fit <- function(patients, ...) {
  suppressMessages(regulanet(patients, "class", cohort = "site", size = 2, ...))
}

test_that("markers must hold in each cohort, and each cohort is left out once", {
  withr::local_seed(1)
  patients <- cohort_study()
  fit <- cohort_fit(patients)
  expect_setequal(fit$panel, c("M1", "M2"))
  expect_identical(fit$performance$cohorts$cohort, c("A", "B", "C"))
  expect_identical(fit$performance$predictions$fold, rep(1:3, each = 60))
  expect_gt(fit$performance$balanced_accuracy, 0.72)
  expect_length(permutation_test(fit, times = 2)$null, 2)
  path <- withr::local_tempfile(fileext = ".json")
  write_panel(fit, path)
  expect_identical(read_panel(path)$preparation$cohort, fit$networks$preparation$cohort)
})

moved_cohorts <- function(study) {
  replay_steps(prepare_study(study)$steps["cohort"], study)
}

test_that("cohorts reach one centre and scale within each class, whatever their mix", {
  withr::local_seed(2)
  patients <- cohort_study(2000)
  patients$M1[sample(6000, 300)] <- NA
  study <- suppressMessages(as_study(patients, "class", subject = FALSE, cohort = "site"))
  moved <- moved_cohorts(study)[, "M1"]
  cells <- function(summary) tapply(moved, patients[c("site", "class")], summary, na.rm = TRUE)
  expect_lt(max(apply(cells(mean), 2, sd)) / mean(cells(sd)), 0.12)
  expect_lt(max(cells(sd)) / min(cells(sd)), 1.15)
  expect_identical(unname(is.na(moved)), is.na(patients$M1))
})

test_that("zeros that all cohorts share stay tied", {
  withr::local_seed(3)
  patients <- cohort_study()
  patients$M6 <- rexp(180, rep(1:3, each = 60)) * (runif(180) < 0.5)
  study <- as_study(patients, "class", cohort = "site")
  expect_identical(moved_cohorts(study)[, "M6"], study$values[, "M6"])
})

test_that("a cohort that is left out teaches nothing, and its labels are not read", {
  withr::local_seed(4)
  study <- as_study(cohort_study(), "class", cohort = "site")
  prepared <- function(study) prepare_study(study, 1:120)$values
  relabelled <- replace(study, "y", list(replace(study$y, 121:180, rev(study$y[121:180]))))
  expect_identical(prepared(relabelled), prepared(study))
  altered <- study
  altered$values[121:180, ] <- rnorm(60 * 40)
  expect_identical(prepared(altered)[1:120, ], prepared(study)[1:120, ])
})

test_that("classes that differ only by their cohorts are at chance", {
  withr::local_seed(5)
  patients <- cohort_study(80, c(0.1, 0.9, 0.15, 0.85))[-(3:7)]
  expect_lt(cohort_fit(patients)$performance$interval[["lower"]], 0.5)
})

test_that("a subject in two cohorts is never on both sides", {
  study <- list(
    y = factor(rep(1:2, 9)), cohort = factor(rep(1:3, each = 6)), subject = factor(c(1:17, 1))
  )
  expect_identical(cohort_splits(study)[[1]][c("train", "test")], list(train = 7:17, test = 1:6))
})

test_that("designs that cannot work are refused", {
  withr::local_seed(6)
  expect_snapshot(error = TRUE, {
    cohort_fit(cohort_study(20, 0.5))
    cohort_fit(cohort_study(20, c(0, 1)))
    cohort_fit(cohort_study(20, c(0.5, 0)))
  })
})

test_that("a known site gets its own correction, and a new one is aligned", {
  withr::local_seed(7)
  patients <- cohort_study(150, c(0.5, 0.25, 0.75, 0.5))
  trained <- patients$site != "D" & seq_len(600) %% 2 == 0
  fit <- cohort_fit(patients[trained, ], folds = 0)
  accuracy <- function(fit, rows) {
    mean(predict(fit, patients[rows, ], abstain = FALSE) == patients$class[rows])
  }
  expect_gt(accuracy(fit, !trained & patients$site != "D"), 0.75)
  new_site <- patients$site == "D"
  expect_gt(accuracy(align_panel(fit, patients[new_site, ]), new_site), 0.75)
})
