awkward_patients <- function() {
  patients <- simulate_classes(c("case \"1\"" = 15, "t\u00e9moin" = 16), 12)
  colnames(patients$values)[1:3] <- c("=HLA-A", "\u86cb\u767d", "NA")
  patients$values[c(300, 301, 340)] <- NA
  patients$samples$batch <- rep_len(c("x", "y", "z"), 31)
  patients$samples$age <- stats::rnorm(31, 60, 8)
  patients
}

# A file also has the table of its markers, which is a fit's own.
expect_read_back <- function(path, fit) {
  expected <- replace(fit$networks, "markers", list(fit$markers))
  testthat::expect_identical(read_panel(path), expected, list_as_map = TRUE)
}

test_that("every kind of classifier comes back identical", {
  withr::local_seed(1)
  patients <- awkward_patients()
  path <- withr::local_tempfile(fileext = ".json")
  settings <- list(
    list(), list(size = 1), list(ensemble = 3, prior = c(1, 9)), list(adjust = c("batch", "age")),
    list(method = "linear", bias = TRUE), list(method = "nonlinear")
  )
  for (setting in settings) {
    fit <- suppressMessages(do.call(regulanet, c(list(patients, "class", folds = 0), setting)))
    write_panel(fit, path)
    expect_read_back(path, fit)
    expect_identical(
      predict(read_panel(path), patients, "energy"), predict(fit, patients, "energy")
    )
  }
})

test_that("the file is small and holds no patient's name or value", {
  withr::local_seed(2)
  patients <- simulate_classes(c(15, 16))
  path <- withr::local_tempfile()
  write_panel(regulanet(patients, "class", folds = 0), path)
  expect_lt(file.size(path), 12000)
  cells <- unlist(jsonlite::read_json(path))
  expect_false(any(cells %in% c(rownames(patients$values), as.character(patients$values))))
})

test_that("a damaged, foreign or newer file is refused", {
  path <- withr::local_tempfile()
  write_panel(fit_class_networks(iris, "Species"), path)
  lines <- readLines(path)
  refused <- function(lines, pattern) {
    writeLines(lines, path)
    expect_error(read_panel(path), pattern, class = "regulanet_error")
  }
  refused(utils::head(lines, -9), "not a whole panel")
  refused("[1, 2]", "not a whole panel")
  refused(sub("\"log_det\": \\[[^,]*,", "\"log_det\": [", lines), "damaged or edited")
  refused(sub("\"format_version\": 5", "\"format_version\": 7", lines), "version 7")
  expect_error(write_panel(iris, path), class = "regulanet_error")
})

test_that("a change to any number or name is refused, and one of layout is not", {
  path <- withr::local_tempfile()
  networks <- write_panel(fit_class_networks(iris, "Species"), path)
  whole <- read_panel(path)
  lines <- readLines(path)
  for (line in grep("[0-9]\\.[0-9]{6}|setosa", lines)) {
    edited <- sub("setosa", "Setosa", sub("([0-9]\\.[0-9]{5})", "\\17", lines[[line]]))
    writeLines(replace(lines, line, edited), path)
    expect_refusal(read_panel(path), "damaged or edited")
  }
  writeLines(sub("\"format_version\": 5", "\"format_version\": 1", lines), path)
  expect_refusal(read_panel(path), "not a whole panel")
  writeLines(trimws(lines), path, sep = "\r\n")
  expect_identical(read_panel(path), whole)
  expect_identical(whole$panel, names(iris)[1:4])
  expect_identical(whole$markers[names(marker_table(networks))], marker_table(networks))
})

test_that("a normalised panel comes back, and holds no training value at any sample size", {
  withr::local_seed(3)
  path <- withr::local_tempfile()
  for (normalise in c("counts", "median", "ranks")) {
    values <- depth_counts(rep_len(1:2, 31), 60) + stats::runif(31 * 60)
    fit <- suppressMessages(regulanet(values, gl(2, 1, 31), folds = 0, normalise = normalise))
    write_panel(fit, path)
    expect_read_back(path, fit)
    numbers <- rapply(jsonlite::read_json(path), identity, "numeric")
    expect_length(intersect(signif(numbers, 12), signif(c(values, log2(values + 0.5)), 12)), 0)
  }
})

test_that("a fit that would show a patient is not written", {
  withr::local_seed(4)
  path <- withr::local_tempfile()
  data <- data.frame(
    class = gl(2, 30), noise_matrix(60, 4),
    patient = paste0("record", 1:10), who = paste0("name", 1:10),
    site = rep(c("north", "south", "north", "lone"), c(15, 30, 14, 1)), smoker = c(1, rep(0, 59))
  )
  fit <- function(adjust, subject = FALSE) {
    fit_class_networks(data[1:5], "class", adjust = data[adjust], subject = subject)
  }
  expect_refusal(write_panel(fit("patient"), path), "patient")
  expect_refusal(write_panel(fit("who", data$who), path), "who")
  expect_refusal(write_panel(fit("smoker"), path), "smoker")
  expect_snapshot(write_panel(fit("site"), path), error = TRUE)
  expect_false(file.exists(path))
})

test_that("plain data come back from their record identical", {
  plain <- list(
    type = c(a = 0.1, b = NA, c = -Inf), names = c("x", NA), none = character(), flag = TRUE,
    table = matrix(1:4, 2, dimnames = list(c("p", "q"), NULL)), nested = list(1 / 3, NULL)
  )
  json <- record_json(plain_record(plain))
  expect_identical(from_plain_record(jsonlite::parse_json(json)), plain)
})
