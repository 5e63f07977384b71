subjects_of <- function(...) {
  subject <- quiet_study(...)$subject
  match(subject, unique(subject))
}

# Rows of these subjects, with this share of the variance between subjects.
rows_of <- function(id, p, share = 0.5) {
  shared <- unname(noise_matrix(max(id), p)[id, ])
  sqrt(share) * shared + sqrt(1 - share) * noise_matrix(length(id), p)
}

test_that("a column gives the subjects if the values bear it out, whatever it is called", {
  withr::local_seed(1)
  id <- rep(1:20, each = 3)
  y <- gl(2, 30)
  ids <- list(
    patient = paste0("P", id), Donor.ID = sample(99, 20)[id], `individual:ch1` = letters[id],
    cow = sample(900, 20)[id], who = paste0("K-", id), sample_id = paste0("S", id),
    histology = paste0("type", id)
  )
  for (title in names(ids)) {
    with_column <- function(values) `[[<-`(data.frame(values), title, value = ids[[title]])
    expect_identical(subjects_of(with_column(rows_of(id, 8)), y), id, label = title)
    expect_length(subjects_of(with_column(noise_matrix(60, 8)), y), 0)
  }
  data <- data.frame(rows_of(id, 8), patient = id)
  expect_length(subjects_of(data, y, subject = FALSE), 0)
  expect_identical(subjects_of(data, y, subject = rep(1:30, each = 2)), rep(1:30, each = 2))
})

test_that("rows that may be one patient's stay in one fold, under all such groupings at once", {
  withr::local_seed(2)
  y <- gl(2, 40)
  patient <- rep(1:40, each = 2)
  twins <- replace(1:80, seq(2, 78, 4), seq(3, 79, 4))
  data <- data.frame(noise_matrix(80, 10), patient_id = patient, family_id = paste0("F", twins))
  fit <- quiet_fit(data, y, size = 2)
  expect_equal(sum(fit$performance$n_subjects), 80)
  for (split in outer_splits(fit$study, 5L, 2L)) {
    expect_length(intersect(patient[split$train], patient[split$test]), 0)
    expect_length(intersect(twins[split$train], twins[split$test]), 0)
  }
})

test_that("scores and stages within the classes are no subjects", {
  withr::local_seed(3)
  y <- gl(2, 50)
  x <- noise_matrix(100, 30) + outer(y == 2, 1:30 <= 5)
  columns <- list(
    MMSE = c(sample(10:23, 50, TRUE), sample(24:30, 50, TRUE)), stage = paste0(y, "-", 1:5),
    score = c(rep(NA, 50), paste0("level", rep(1:10, 5))), town = sample(letters[1:10], 100, TRUE)
  )
  expect_length(subjects_of(expression_data(x, list2DF(columns)), y), 0)
})

test_that("samples in another unit make no subjects of a whole-number marker", {
  csf <- suppressMessages(read_expression(
    system.file("extdata", "alzheimer_csf.csv.gz", package = "regulanet")
  ))
  for (n_wrong in c(2, 6, 12)) {
    x <- csf$values * rep(c(1000, 1), c(n_wrong, nrow(csf) - n_wrong))
    study <- quiet_study(x, csf$samples$diagnosis, min_class_size = 5)
    expect_null(study$subject)
    expect_identical(study$values, x)
  }
})

test_that("replicated rows are found, in any order and number, and beside other columns", {
  withr::local_seed(4)
  designs <- list(rep(1:30, 2), rep(1:20, 3), rep(1:24, rep(1:4, 6)), c(1:50, 1:8), rep(1:502, 3))
  for (id in designs) {
    id <- sample(id)
    data <- data.frame(rows_of(id, 100, 0.95), grade = paste0(id %% 2, sample(9, length(id), TRUE)))
    expect_identical(subjects_of(data, id %% 2), match(id, unique(id)))
  }
  id <- rep(1:24, rep(1:4, 6))
  expect_identical(subjects_of(rows_of(id, 200), gl(2, 30)), id)
  stems <- paste0("P", id, "_rep", sequence(tabulate(id)))
  expect_identical(subjects_of(`rownames<-`(rows_of(id, 10), stems), gl(2, 30)), id)
})

test_that("classes, batches, smooth curves and noise are no replicates", {
  withr::local_seed(5)
  y <- gl(2, 30)
  alike <- list(
    noise_matrix(60, 6), noise_matrix(60, 200) + 5 * outer(y == 1, rnorm(200)),
    noise_matrix(60, 200) + matrix(rnorm(600, 0, 2), 3)[rep(1:3, 20), ],
    matrix(rnorm(180), 60) %*% matrix(rnorm(300), 3), matrix(rbinom(360, 1, 0.2), 60)
  )
  for (values in alike) expect_length(subjects_of(values, y), 0)
  expect_length(subjects_of(iris, "Species"), 0)
  for (shape in list(c(17, 10), c(17, 50), c(24, 12), c(40, 50))) {
    expect_length(unlist(replicate(10, subjects_of(noise_matrix(shape[1], shape[2])))), 0)
  }
})

test_that("copies and pairs give no accuracy where there is no effect", {
  withr::local_seed(6)
  copies <- function() {
    rows <- c(1:70, sample(61:70, 50, TRUE))
    nested_accuracy(unname(noise_matrix(70, 200)[rows, ]), gl(2, 60, 70)[rows])
  }
  pairs <- function() {
    names <- paste0("P", 1:30, rep(c("_N", "_T"), each = 30))
    nested_accuracy(`rownames<-`(rows_of(rep(1:30, 2), 100, 0.8), names), gl(2, 30))
  }
  expect_lt(abs(mean(replicate(6, copies())) - 0.5), 0.1)
  expect_lt(abs(mean(replicate(6, pairs())) - 0.5), 0.1)
})

test_that("it asks where counting subjects would change the question", {
  withr::local_seed(7)
  donor <- rep(1:8, each = 20)
  cells <- data.frame(type = gl(2, 1, 160), sample_id = paste0("D", donor), rows_of(donor, 12))
  expect_identical(subjects_of(cells, "type", min_class_size = 5), donor)
  expect_question(compare_networks(cells, "type"), "8 subjects.*cells or visits.*subject = FALSE")
  expect_question(regulanet(cells[1:60, ], "type"), "3 subjects.*too few")
  expect_question(screen_markers(cells[1:80, -1], gl(2, 40)), "4 subjects.*too few")
  pairs <- data.frame(tissue = gl(2, 1, 40), patient = gl(20, 2), rows_of(rep(1:20, each = 2), 12))
  expect_question(infer_network(pairs), "several conditions")
})

test_that("validation counts patients by the same rule", {
  withr::local_seed(8)
  fit <- quiet_fit(noise_matrix(60, 20), gl(2, 30), folds = 0)
  patient <- rep(1:20, each = 6)
  new <- data.frame(rows_of(patient, 20, 0.9), who = letters[patient])
  count <- function(...) sum(suppressMessages(validate_panel(fit, new, gl(2, 60), ...))$n_subjects)
  expect_equal(c(count(), count(subject = FALSE)), c(20, 120))
})

test_that("joined groups are the connected components", {
  withr::local_seed(9)
  for (i in 1:20) {
    one <- sample(25, 30, TRUE)
    other <- sample(25, 30, TRUE)
    linked <- outer(one, one, "==") | outer(other, other, "==")
    for (step in 1:5) linked <- linked %*% linked > 0
    expect_identical(join_groups(one, other), max.col(linked, "first"))
  }
})
