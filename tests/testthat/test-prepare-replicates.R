subjects_of <- function(...) {
  subject <- quiet_study(...)$subject
  match(subject, unique(subject))
}

test_that("a column of repeated ids is found, under any name, and other columns are not", {
  withr::local_seed(1)
  id <- rep(1:20, each = 3)
  data <- data.frame(class = gl(2, 30), noise_matrix(60, 8))
  with_column <- function(title, column) `[[<-`(data, title, value = column)
  ids <- list(
    patient = paste0("P", id), Donor.ID = 7 * id, `individual:ch1` = letters[id],
    who = paste0("K-", id), sample = paste0("S", id), pat_no = 100 + id
  )
  for (title in names(ids)) {
    expect_identical(subjects_of(with_column(title, ids[[title]]), "class"), id)
  }
  others <- list(
    batch = paste0("B", id), patient_sex = c("F", "M"), patient = rep(c("no", "yes"), each = 30),
    town = sample(letters[1:10], 60, TRUE), donor = paste0("D", 1:60)
  )
  for (title in names(others)) {
    expect_length(subjects_of(with_column(title, others[[title]]), "class"), 0)
  }
  expect_length(subjects_of(with_column("patient", id), "class", subject = FALSE), 0)
  expect_identical(max(subjects_of(with_column("patient", replace(id, 1:2, NA)), "class")), 22L)
})

test_that("replicated rows are found, in any order and number", {
  withr::local_seed(2)
  designs <- list(rep(1:30, 2), rep(1:20, 3), rep(1:24, rep(1:4, 6)), c(1:50, 1:8))
  for (id in designs) {
    id <- sample(id)
    values <- noise_matrix(50, 100)[id, ] + 0.2 * rnorm(length(id) * 100)
    rownames(values) <- NULL
    expect_identical(subjects_of(values, id %% 2), match(id, unique(id)))
  }
})

test_that("classes, batches, smooth curves and noise are no replicates", {
  withr::local_seed(3)
  y <- gl(2, 30)
  alike <- list(
    noise_matrix(60, 6), noise_matrix(60, 200) + 5 * outer(y == 1, rnorm(200)),
    noise_matrix(60, 200) + matrix(rnorm(600, 0, 2), 3)[rep(1:3, 20), ],
    matrix(rnorm(180), 60) %*% matrix(rnorm(300), 3), matrix(rbinom(360, 1, 0.2), 60)
  )
  for (values in alike) expect_length(subjects_of(values, y), 0)
  expect_length(subjects_of(iris, "Species"), 0)
})

test_that("the choice is named where grouping would change the question", {
  withr::local_seed(4)
  cells <- data.frame(type = gl(2, 1, 160), donor = paste0("D", gl(8, 20)), noise_matrix(160, 5))
  expect_identical(max(subjects_of(cells, "type", min_class_size = 5)), 8L)
  expect_snapshot(as_study(cells, "type", averaged = TRUE), error = TRUE)
  expect_refusal(as_study(cells[1:60, ], "type", min_class_size = 5), "too few.*subject = FALSE")
  pairs <- data.frame(tissue = gl(2, 1, 20), patient = gl(10, 2), noise_matrix(20, 5))
  expect_refusal(as_study(pairs, averaged = TRUE), "several conditions")
  expect_snapshot(invisible(as_study(pairs, "tissue", averaged = TRUE)))
})

test_that("replicates are found by unnamed numeric ids, by names' stems, and through much noise", {
  withr::local_seed(21)
  y <- gl(2, 30)
  id <- rep(1:24, rep(1:4, 6))
  sets <- function(x, labels = y) as.integer(quiet_study(x, labels, min_class_size = 5L)$subject)
  expect_identical(sets(data.frame(cow = 100 + 7 * id, noise_matrix(60, 20))), id)
  stems <- paste0("P", id, "_rep", sequence(tabulate(id)))
  expect_identical(sets(`rownames<-`(noise_matrix(60, 20), stems)), id)
  expect_length(sets(`rownames<-`(noise_matrix(12, 20), paste0(gl(2, 6), "_", 1:6)), gl(2, 6)), 0)
  rows_of <- function(id) unname(noise_matrix(max(id), 200)[id, ]) + noise_matrix(length(id), 200)
  expect_identical(sets(rows_of(id)), id)
  expect_error(sets(rows_of(rep(1:6, each = 10))), "6 subjects", class = "regulanet_error")
  # Batches that hold both classes are not patients.
  expect_length(sets(rows_of(rep_len(1:3, 60))), 0)
})

test_that("a score that only the cases have is no id", {
  withr::local_seed(22)
  y <- gl(2, 30)
  for (in_controls in c("none", NA)) {
    score <- c(rep(in_controls, 30), paste0("level", rep(1:10, 3)))
    expect_null(quiet_study(data.frame(score, noise_matrix(60, 20)), y)$subject)
  }
})

test_that("a few rows of noise, with no labels, are no replicates", {
  withr::local_seed(1)
  for (shape in list(c(17, 10), c(17, 50), c(24, 12), c(40, 50))) {
    found <- replicate(15, find_replicated_rows(list(values = noise_matrix(shape[1], shape[2]))))
    expect_null(unlist(found))
  }
})
