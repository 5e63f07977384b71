# What becomes of a column beside 20 markers, of which six are true: "kept", "left out" or "asked".
fate <- function(title, column, ...) {
  y <- gl(2, 30)
  x <- cbind(noise_matrix(60, 20) + outer(y == 2, 1:20 <= 6), column)
  colnames(x)[[21]] <- title
  tryCatch(
    {
      study <- quiet_study(x, y, subject = FALSE, ...)
      is_named <- any(grepl(title, study$notes, fixed = TRUE) & grepl("^Left out", c(study$notes)))
      if (title %in% colnames(study$values)) "kept" else if (is_named) "left out"
    },
    regulanet_error_question = function(question) "asked"
  )
}

expect_fates <- function(columns, expected) {
  fates <- unlist(Map(fate, names(columns), columns))
  testthat::expect_identical(fates, vapply(columns, function(column) expected, ""))
}

test_that("a column is left out on the evidence of its values", {
  withr::local_seed(1)
  ill <- rep(0:1, each = 30)
  expect_fates(expected = "left out", list(
    n1 = c(1:2, 4:61), n2 = c(sample(30), sample(33:62)),
    n3 = 20230000 + 900 * ill + sample(800, 60), accession = sample(1e6, 60),
    c1 = c(NA, ill[-1]), c3 = ill - 0.5, c4 = ill * sample(4, 60, TRUE),
    `__no_feature` = rpois(60, 1e4)
  ))
  expect_identical(fate("c1", ill, keep = "c1"), "kept")
  expect_identical(fate("c1", ill, set_aside = FALSE), "kept")
})

test_that("a doubtful column is asked about only if a panel would take it", {
  withr::local_seed(2)
  ill <- rep(0:1, each = 30)
  titles <- c("OS.time", "days_to_death", "Follow-up (months)", "Overall.Survival..Months.")
  columns <- function(make) sapply(titles, function(title) make(), simplify = FALSE)
  expect_fates(columns(function() rexp(60) * (1 + 9 * ill)), "asked")
  expect_fates(columns(function() rep(rexp(30), 2)), "kept")
  expect_fates(list(c2 = replace(ill, 1:2, 1), titre = sort(rlnorm(60, 5))), "asked")
})

test_that("markers stay, whatever they are called and however they are sorted", {
  withr::local_seed(3)
  ill <- rep(0:1, each = 30)
  marker <- function() rnorm(60, 8) + 2.5 * ill
  expect_fates(expected = "kept", list(
    EOS = marker(), MOS = marker(), TTR = marker(), MOSMO = marker(), prothrombin_time = marker(),
    platelets = rpois(60, 200 + 30 * ill), mutation = rbinom(60, 1, 0.15 + 0.6 * ill),
    rare = c(1, rep(0, 59)), off = ill * rexp(60), perfect = rnorm(60) + 12 * ill,
    CA125 = sort(sample(900, 60) + 700 * ill)[c(1:26, 31:34, 27:30, 35:60)]
  ))
})

test_that("no gene of a table of counts is taken for a code, but a row number is", {
  withr::local_seed(2)
  counts <- depth_counts(rep(1, 24), 3000, 2, 2)
  study <- quiet_study(cbind(counts, k = 24:1, copy = rep(0:1, 12)), gl(2, 1, 24))
  expect_identical(study$values, counts)
})

test_that("labels are never overruled, and controls are known by their values too", {
  withr::local_seed(4)
  values <- noise_matrix(60, 30) + 8
  for (label in c("SQC", "NTC", "pool", "Blank")) {
    y <- rep(c("A", "B", label), each = 20)
    expect_identical(levels(quiet_study(values, y)$y), levels(as_labels(y)))
  }
  labels <- c(rep(c("case", "control"), 27), rep(c("pooled QC", "Blank"), each = 3))
  values[55:60, ] <- c(8, 8, 8, 1, 1, 1) + 0.1 * noise_matrix(6, 30)
  expect_question(regulanet(values, labels), "blanks, pools.*s55.*`NA`")
  expect_identical(nlevels(quiet_study(values, labels, set_aside = FALSE)$y), 4L)
  expect_identical(quiet_study(data.frame(group = labels, values))$values, values[1:54, ])
  expect_question(regulanet(values[1:54, ], replace(labels[1:54], 1:6, "Unknown")), "not known")
})

test_that("a failed sample goes, but not a class in which little is seen", {
  withr::local_seed(5)
  values <- 2^(noise_matrix(60, 30) + 3)
  y <- gl(2, 30)
  failed <- values
  failed[59, -1] <- NA
  failed[60, ] <- 0
  expect_identical(quiet_study(failed, y)$values, values[1:58, ])
  values[runif(1800) < c(0.92, 0.2)[y]] <- NA
  expect_identical(quiet_study(values, y)$values, values)
})

test_that("every function has the argument that its message names", {
  withr::local_seed(7)
  x <- data.frame(class = gl(2, 15), noise_matrix(30, 6), injection = sample(30))
  edges <- data.frame(regulator = "m1", target = c("m2", "m3", "injection"), weight = 1)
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
    expect_no_match(toString(capture_messages(call(set_aside = FALSE))), "injection")
  }
})

test_that("the chance that a column keeps an outcome's order is that of all its shuffles", {
  withr::local_seed(1)
  for (case in list(list(c(1, 2, 2, 2, 2, 2), c(0, 0, 0, 0, 1, 1)), list(1:5, c(1, 1, 2, 3, 3)))) {
    column <- case[[1L]]
    outcome <- case[[2L]]
    keeps <- replicate(4000, {
      shuffled <- sample(column)
      !is.unsorted(shuffled[order(outcome, shuffled)])
    })
    expect_lt(abs(exp(-order_surprise(column, outcome)) - mean(keeps)), 0.025)
  }
})

test_that("a gene at its ceiling in every event and most others is no copy of the outcome", {
  event <- rep(0:1, c(34, 11))
  values <- cbind(ceiling = c(seq(0, 1.9, length.out = 10), rep(2, 35)), copy = 3 * event)
  expect_identical(find_copies(values, cbind(event)), 2L)
})

test_that("classes that overlap below zero give no warning", {
  column <- c(seq(0.1, 1, length.out = 10), -1, 2:10)
  expect_identical(expect_silent(describe_border(column, list(1:10, 11:20))), c(NA_real_, NA))
})

test_that("new samples without names need the columns that training set aside, too", {
  withr::local_seed(1)
  y <- gl(2, 15)
  values <- cbind(1:30, matrix(rnorm(30 * 12), 30) + outer(y == 1, rep(3:0, c(2, 0, 0, 10))))
  fit <- suppressMessages(regulanet(values, y, size = 2, folds = 0))
  expect_setequal(fit$panel, c("V2", "V3"))
  named <- `colnames<-`(values, paste0("V", 1:13))
  expect_identical(predict(fit, values), predict(fit, named))
  expect_refusal(predict(fit, values[, -1L]), "all 13 columns")
})
