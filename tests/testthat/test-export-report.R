# The report of `x`, parsed, with its `text` and its `source` less the pictures.
report_of <- function(x, ...) {
  skip_if_not_installed("xml2")
  path <- withr::local_tempfile(fileext = ".html")
  expect_no_warning(expect_invisible(write_report(x, path, ...)))
  page <- xml2::read_html(path)
  list(
    find = function(xpath) xml2::xml_text(xml2::xml_find_all(page, xpath), trim = TRUE),
    text = gsub("\\s+", " ", xml2::xml_text(xml2::xml_find_first(page, "//body"))),
    source = gsub("base64,[^\"]*", "", paste(readLines(path, encoding = "UTF-8"), collapse = " "))
  )
}

test_that("a fit's report is whole in itself, keeps names as text, and names no patient", {
  names <- c("<script>alert(1)</script>", "a & b", "\"quoted\" {x}", "%s <b>")
  samples <- rewired_samples(names, c("<i>well", "ill & tired"))
  x <- replace(samples$x, 5L, NA)
  rownames(x) <- paste0("Patient-", 1:60)
  y <- replace(samples$y, 7L, NA)
  fit <- suppressWarnings(suppressMessages(with_seed(1L, regulanet(
    x, y,
    size = 3:4, repeats = 1, threads = 1
  ))))
  withr::local_seed(1L)
  before <- list(random_state(), grDevices::dev.list())
  report <- report_of(fit, title = "<h1>Mine")
  expect_identical(list(random_state(), grDevices::dev.list()), before)

  expect_identical(report$find("//h1"), "<h1>Mine")
  expect_identical(report$find("//table[caption = 'Markers']//td[1]"), fit$panel)
  expect_length(report$find("//script | //link | //i | //*[@href]"), 0L)
  expect_match(report$find("//@src"), "^data:image/png;base64,iVBOR[A-Za-z0-9+/=]+$")
  expect_length(report$find("//figure"), 9L)
  expect_no_match(report$source, "Patient-")
  expect_match(report$text, describe_accuracy(fit$performance), fixed = TRUE)
  expect_match(report$text, "5 folds x 1 repeat.*Wang")
  expect_match(report$text, paste("regulanet", utils::packageVersion("regulanet")), fixed = TRUE)
})

test_that("a note loses its samples' names, also where it was not marked as having them", {
  notes <- c(
    note_samples("Left out", c("Ann", "Bob")), note_names("Constant", "IL6"),
    note_names("Wild values", c("x", "Cy \"C\""))
  )
  expect_identical(
    shareable_notes(notes, private = "Cy \"C\""),
    c("Left out: 2.", "Constant: \"IL6\".", "Wild values: (names withheld).")
  )
  expect_identical(shareable_notes(character(), "Ann"), character())
  expect_match(format(html_data(list(Samples = 2L), notes, sample_names = TRUE)), "Ann")
})

test_that("a panel from a file claims no accuracy but that of its validation", {
  path <- withr::local_tempfile(fileext = ".json")
  samples <- plot_examples$samples
  write_panel(fit_class_networks(samples$x, samples$y, "linear"), path)
  panel <- read_panel(path)
  report <- report_of(panel)
  expect_match(report$text, "no estimate of its accuracy")
  expect_no_match(report$text, "nested|Gaussian")

  tested <- validate_panel(panel, samples$x, samples$y)
  report <- report_of(panel, validation = list(Oslo = tested))
  expect_true("Validation: Oslo" %in% report$find("//h2"))
  expect_match(report$text, describe_accuracy(tested), fixed = TRUE)
})

test_that("a cohort whose calls were withheld has a curve, and no accuracy or names", {
  samples <- plot_examples$samples
  shifted <- `rownames<-`(samples$x + 50, paste0("Patient-", 1:60))
  networks <- plot_examples$fit$networks
  withheld <- suppressWarnings(validate_panel(networks, shifted, samples$y))
  report <- report_of(networks, validation = withheld)
  expect_match(report$text, "No call was made for 60 of 60")
  expect_no_match(report$source, "Patient-|accuracy is [0-9]|NA")
  expect_match(report$find("//figcaption")[[2L]], "^ROC")
  for (type in c("confusion", "calibration", "decision")) {
    expect_error(autoplot(withheld, type), "align_panel", class = "regulanet_error")
  }
})

test_that("a network's report has its regulators and edges, or says that it has none", {
  net <- plot_examples$net
  report <- report_of(net, validation = validate_network(net, plot_examples$simulated$edges))
  expect_identical(
    report$find("//h2"), c("Data", "Regulators", "Edges", "Modules", "Validation", "Methods")
  )
  targets <- report$find("//section[h2 = 'Edges']//td[2]")
  expect_identical(targets, utils::head(regulons(net)$target, 25L))
  expect_no_match(report$text, "Wang|Saha")

  noise <- with_seed(2L, infer_network(matrix(stats::rnorm(600L), 20L), threads = 1))
  expect_match(report_of(noise)$text, "No pair is")
})

test_that("a comparison's report has its changes, and the published one claims no test", {
  row <- report_of(plot_examples$comparison)$find("//section[h2 = 'Changed pairs']//td")
  expect_setequal(row[1:2], c("A", "B"))
  expect_identical(row[[5L]], "sign flipped")

  samples <- plot_examples$samples
  published <- with_seed(1L, compare_networks(samples$x, samples$y, method = "bridged_rbm"))
  expect_match(report_of(published)$text, "has no test.*Saha")
})

test_that("bad arguments are refused, and leave an old file as it was", {
  path <- withr::local_tempfile(lines = "old")
  fit <- plot_examples$fit
  other <- validate_panel(fit_class_networks(iris, "Species"), iris, "Species")
  expect_snapshot(error = TRUE, {
    write_report(iris, path)
    write_report(fit)
    write_report(fit, path, validation = fit$performance)
    write_report(fit, path, validation = other)
    write_report(plot_examples$comparison, path, validation = other)
  })
  expect_identical(readLines(path), "old")
})

test_that("no report names a sample that was renamed, left out or replicated on the way", {
  samples <- plot_examples$samples
  names <- paste0(1:60, "-Patient")
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(data.frame(sample = make.names(names), samples$x), path, row.names = FALSE)
  sheet <- data.frame(
    sample = names, class = replace(samples$y, 2L, NA), donor = paste0("Patient", c(1:30, 1:30))
  )
  suppressWarnings(suppressMessages({
    data <- read_expression(path, samples = sheet)
    results <- list(
      regulanet(data, "class", size = 1, folds = 0, subject = "donor", threads = 1),
      compare_networks(data, "class", subject = "donor", threads = 1),
      infer_network(data, subject = "donor", threads = 1)
    )
  }))
  for (result in results) {
    report <- report_of(result)
    expect_match(report$text, "Samples have the sheet's names")
    expect_no_match(report$source, "Patient")
  }
  expect_match(report_of(results[[1L]], sample_names = TRUE)$text, "2-Patient")
})

test_that("a report of activities names the regulators that differ, and no patient", {
  withr::local_seed(1L)
  state <- rep(c("well", "ill"), each = 12L)
  x <- matrix(stats::rnorm(24L * 40L), 24L, dimnames = list(paste0("Patient-", 1:24), 1:40))
  x[, 1:10] <- x[, 1:10] - 2 * (state == "ill")
  x[3L, ] <- NA
  samples <- data.frame(state, ward = paste0("Secret-", 1:3))
  edges <- data.frame(tf = rep(c("<A>", "B"), each = 10L), target = 1:20, sign = -1)
  activity <- suppressMessages(regulator_activity(edges, expression_data(x, samples)))
  screen <- suppressMessages(screen_markers(activity, "state"))
  for (y in list("state", screen)) {
    report <- suppressMessages(report_of(activity, y = y))
    row <- report$find("//table[caption = 'Regulators, best first']/tbody/tr[1]/td")
    expect_identical(row[1:3], c("<A>", "10", two_decimals(screen$effect[[1L]])))
    expect_no_match(report$source, "Patient-|Secret-")
  }
  named <- suppressMessages(report_of(activity, y = "state", sample_names = TRUE))
  expect_match(named$text, "Patient-3")

  # What a figure shows is not in the page's text.
  pictures <- lapply(list(activity, suppressMessages(regulator_activity(edges, x))), report_of)
  expect_identical(pictures[[1L]]$find("//img/@src"), pictures[[2L]]$find("//img/@src"))
  expect_match(pictures[[1L]]$text, "No outcome was tested")
  expect_error(report_of(plot_examples$net, y = state), "regulator_activity")
})

test_that("a report of module scores takes a number, or even one sample", {
  withr::local_seed(2L)
  age <- stats::rnorm(30L, 50, 10)
  x <- matrix(stats::rnorm(30L * 8L), 30L, dimnames = list(NULL, LETTERS[1:8]))
  x[, 5:8] <- x[, 5:8] + age / 5
  modules <- data.frame(gene = LETTERS[1:8], module = rep(1:2, each = 4L))
  scores <- regulator_activity(modules, x)
  row <- report_of(scores, y = age)$find("//table[caption = 'Modules, best first']/tbody/tr[1]/td")
  expect_identical(row[1:3], c("module_2", "4", "E, F, G, H"))
  one <- regulator_activity(modules, x[1L, , drop = FALSE], reference = scores)
  expect_match(report_of(one)$text, "2 modules in 1 sample")
})

test_that("classes that are bare codes are called classes", {
  samples <- rewired_samples(classes = c("0", "1"))
  fit <- with_seed(1L, regulanet(samples$x, samples$y, size = 2, repeats = 1, threads = 1))
  report <- report_of(set_threshold(fit, specificity = 0.8))
  expect_identical(report$find("//h1"), "Marker panel: classes 0, 1")
  for (words in c("For class 1:", "class 1 is called", "In class 1", "(class 1: 50.0%)")) {
    expect_match(report$text, words, fixed = TRUE)
  }
})

test_that("a report's summary has what the markers add in a validation", {
  withr::local_seed(1L)
  draw <- function() {
    patients <- simulate_classes(c(30, 30), n_markers = 8)
    patients$samples$age <- stats::rnorm(60L, 60, 8)
    patients
  }
  fit <- suppressMessages(regulanet(draw(), "class", clinical = "age", size = 2, folds = 0))
  validation <- validate_panel(fit, draw(), "class")
  summary <- report_of(fit, validation = validation)$find("//div[@class = 'summary']")
  expect_match(summary, describe_added_value(validation), fixed = TRUE)
})

test_that("a report has no advice on arguments or functions", {
  note <- note_kind("AnnData", "counts", c("counts", "raw.X"), 3L)
  expect_identical(without_code(note), "Read as AnnData: \"counts\" values of 3 samples.")
  expect_no_match(report_of(plot_examples$net)$text, "`|regulons")
})

test_that("comparisons within groups are reported one at a time", {
  several <- structure(list(B = plot_examples$comparison), class = "network_comparisons")
  expect_refusal(write_report(several, tempfile()), "such as `x\\[\\[\"B\"\\]\\]`")
})

test_that("a validation by itself is sent to the argument that takes it", {
  fit <- fit_class_networks(iris[c(TRUE, FALSE), ], "Species")
  validation <- validate_panel(fit, iris[c(FALSE, TRUE), ], "Species")
  expect_refusal(write_report(validation, withr::local_tempfile()), "`validation`")
})
