awkward_patients <- function() {
  patients <- simulate_classes(c("case \"1\"" = 15, "t\u00e9moin" = 16), 12)
  colnames(patients$values)[1:3] <- c("=HLA-A", "\u86cb\u767d", "NA")
  patients$values[c(300, 301, 340)] <- NA
  patients$samples$batch <- rep_len(c("x", "y", "z"), 31)
  patients$samples$age <- stats::rnorm(31, 60, 8)
  patients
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
    expect_identical(read_panel(path), fit$networks)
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
  expect_lt(file.size(path), 10000)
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
  refused(sub("\"format_version\": 2", "\"format_version\": 7", lines), "version 7")
  expect_error(write_panel(iris, path), class = "regulanet_error")
})
