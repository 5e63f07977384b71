test_that("columns that give the labels away are set aside and named, and markers are not", {
  withr::local_seed(1)
  y <- gl(2, 30)
  ill <- as.integer(y) - 1
  values <- noise_matrix(60, 20)
  kept <- function(title, column, ...) {
    x <- cbind(values, column)
    colnames(x)[[21]] <- title
    study <- quiet_study(x, y, subject = FALSE, ...)
    is_named <- any(startsWith(c(study$notes, ""), "Left out"))
    expect_identical(is_named, !title %in% colnames(study$values))
    title %in% colnames(study$values)
  }
  leaks <- list(
    n1 = c(1:2, 4:61), n2 = c(sample(30), sample(33:62)),
    n3 = 20230000 + 900 * ill + sample(800, 60),
    accession = sample(1e6, 60), OS.time = rexp(60), days_to_death = rexp(60),
    `Follow-up (months)` = rexp(60), c1 = c(NA, ill[-1]), c2 = replace(ill, 1:2, 1), c3 = ill - 0.5,
    c4 = ill * sample(4, 60, TRUE), `__no_feature` = rpois(60, 1e4),
    Overall.Survival..Months. = rexp(60), t2death = rexp(60), fustat = rbinom(60, 1, 0.5),
    cow = 7 * rep(1:20, each = 3)
  )
  for (title in names(leaks)) expect_false(kept(title, leaks[[title]]), label = title)
  markers <- list(
    MOS = rnorm(60), TTR = rnorm(60), EFS = rnorm(60),
    prothrombin_time = rexp(60), sorted = sort(rnorm(60)),
    platelets = rpois(60, 200 + 100 * ill), mutation = rbinom(60, 1, 0.15 + 0.6 * ill),
    rare = c(1, rep(0, 59)), off = ill * rexp(60)
  )
  for (title in names(markers)) expect_true(kept(title, markers[[title]]), label = title)
  expect_true(kept("c1", ill, keep = "c1"))
  expect_true(kept("c1", ill, set_aside = FALSE))
})

test_that("no gene of a table of counts is taken for a code, but a row number is", {
  withr::local_seed(2)
  counts <- depth_counts(rep(1, 24), 3000, 2, 2)
  study <- quiet_study(cbind(counts, k = 24:1, copy = rep(0:1, 12)), gl(2, 1, 24))
  expect_identical(study$values, counts)
})

test_that("blanks, pools and empty samples go, unless they are what is compared", {
  withr::local_seed(3)
  labels <- c(rep(c("case", "control"), 6), "Blank", "pooled QC", "QC_2", "case", "control")
  values <- noise_matrix(17, 30)
  values[16, -1] <- NA
  values[17, ] <- 0
  expect_snapshot(study <- as_study(values, labels))
  expect_identical(study$values, values[1:12, ])
  expect_identical(levels(study$y), c("case", "control"))
  expect_identical(nrow(quiet_study(data.frame(group = labels, values))$values), 12L)
  rownames(values)[[1]] <- "Blank_01"
  expect_identical(nrow(quiet_study(values[1:12, ])$values), 11L)
  expect_identical(nlevels(quiet_study(values[2:11, ], rep(c("pool", "river"), 5))$y), 2L)
})

test_that("a column's shape and bulk equal their literal definitions", {
  withr::local_seed(4)
  values <- cbind(rnorm(30), rpois(30, 2), 30:1, rep(c(0.5, 2), 15), rcauchy(30)^3)
  values[sample(150, 10)] <- NA
  observed <- apply(values, 2L, function(x) x[!is.na(x)], simplify = FALSE)
  shape <- .Call(ffi_column_shapes, values)
  expect_identical(shape$n_distinct, pmin(lengths(lapply(observed, unique)), 11L))
  expect_identical(shape$whole, c(0L, 1L, 1L, 0L, 0L))
  expect_identical(shape$sorted[2:3], 0:1)
  sorted <- sort(observed[[5]])
  bulk <- utils::head(sorted[-(1:2)], -2)
  expect_equal(
    vapply(.Call(ffi_column_bulks, values, 2), `[[`, 1, 5L),
    c(
      low = min(bulk), high = max(bulk), sd = sd(bulk),
      overshoot = max(abs(range(sorted) - range(bulk)))
    )
  )
})

test_that("a wild value is pulled in and named, and a small class far away is not", {
  withr::local_seed(5)
  y <- factor(rep(c("a", "b"), c(57, 3)))
  values <- noise_matrix(60, 40)
  values[y == "b", 3] <- 500 + rnorm(3)
  wild <- replace(values, cbind(c(4, 9), 1:2), c(1e6, -500))
  tamed <- function(x, normalise = "auto") quiet_study(x, y, normalise = normalise, tame = TRUE)
  study <- tamed(wild)
  expect_identical(which(study$values != wild), c(4L, 69L))
  expect_identical(study$values[c(4, 69)], c(max(values[-4, 1]), min(values[-9, 2])))
  expect_match(study$notes, "\"m1 in s4\", \"m2 in s9\"")
  expect_identical(tamed(wild, "none")$values, wild)
  counts <- depth_counts(exp(rnorm(60, 0, 0.2)), 40)
  expect_lt(tamed(replace(counts, 4, 1e8))$values[[4]], 2 * max(counts[, 1]))
  for (i in 1:10) {
    expect_null(quiet_study(noise_matrix(10, 500), gl(2, 5), normalise = "auto", tame = TRUE)$notes)
  }
})

test_that("codes such as -999 are gaps, unless other values come near them", {
  values <- withr::with_seed(6, noise_matrix(30, 5))
  coded <- replace(values, c(1:8, 40), c(rep(-999, 8), 9999))
  study <- quiet_study(coded, normalise = "auto")
  expect_identical(study$values, replace(values, c(1:8, 40), NA))
  expect_match(study$notes[[1]], "9 values of -999, 9999")
  expect_identical(quiet_study(coded, normalise = "none")$values, coded)
  near <- replace(400 * abs(values), 1, 999)
  expect_identical(quiet_study(pmin(near, 999), normalise = "auto")$values, pmin(near, 999))
})

test_that("short names in a genome are genes", {
  titles <- c("fu", "os", "OS.time", paste0("g", 1:2000))
  expect_identical(find_follow_up(titles, mixed = FALSE), 3L)
  expect_identical(find_follow_up(titles[1:50], mixed = FALSE), 1:3)
})

test_that("every function has the argument that its message names", {
  withr::local_seed(7)
  x <- data.frame(class = gl(2, 15), noise_matrix(30, 6), futime = rexp(30))
  edges <- data.frame(regulator = "m1", target = c("m2", "m3", "futime"), weight = 1)
  calls <- list(
    function(...) regulanet(class ~ ., x, folds = 0, ...),
    function(...) screen_markers(x, "class", ...),
    function(...) fit_class_networks(x, "class", ...),
    function(...) search_panels(x, "class", size = 2, ...),
    function(...) compare_classifiers(x, "class", methods = "fisher", size = 2, repeats = 1, ...),
    function(...) beta_stability(x, "class", ...),
    function(...) infer_network(x[-1], ...),
    function(...) compare_networks(x, "class", ...),
    function(...) regulator_activity(edges, x[-1], min_targets = 2, ...)
  )
  for (call in calls) {
    expect_match(toString(capture_messages(call())), "set_aside = FALSE")
    expect_no_match(toString(capture_messages(call(set_aside = FALSE))), "futime")
  }
})
