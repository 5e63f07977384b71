test_that("an unknown type lists the types, and an unknown argument is refused", {
  fit <- plot_examples$fit
  expect_error(drawn(fit, "rock"), "\"network\".*\"roc\"", class = "regulanet_error")
  expect_error(autoplot(fit, 1), "\"markers\"", class = "regulanet_error")
  expect_error(drawn(fit, tpo = 3), "tpo", class = "regulanet_error")
  expect_error(autoplot(fit, "roc", top = 3), "top", class = "regulanet_error")
  expect_error(drawn(fit, main = 1), "main", class = "regulanet_error")
})

test_that("plot() draws autoplot()'s object and returns it invisibly", {
  fit <- plot_examples$fit
  result <- withVisible(drawn(fit, "confusion", main = "Calls"))
  expect_false(result$visible)
  expect_s3_class(result$value, "ggplot")
  expect_identical(result$value$data, autoplot(fit, "confusion")$data)
  expect_identical(result$value$labels$title, "Calls")
  expect_identical(autoplot(fit)$data, autoplot(fit, "markers")$data)
})

test_that("plots leave par() and the random state alone", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  graphics::par(mar = c(3, 3, 1, 1), cex = 1.2)
  plot(1:10, log = "y")
  before <- list(graphics::par(no.readonly = TRUE), random_state())
  plot(plot_examples$fit)
  plot(plot_examples$net)
  plot(plot_examples$fit, "markers")
  print(autoplot(plot_examples$net, "network"))
  expect_equal(list(graphics::par(no.readonly = TRUE), random_state()), before)

  set_random_state(NULL)
  plot(plot_examples$net)
  plot(plot_examples$fit)
  expect_null(random_state())
})

test_that("a network takes one figure of a page of several", {
  withr::local_pdf(NULL)
  graphics::par(mfrow = c(1L, 3L))
  plot(plot_examples$fit)
  plot(plot_examples$fit)
  expect_identical(graphics::par("mfg"), c(1L, 2L, 1L, 3L))
})

test_that("one object draws one picture, whatever the seed", {
  page <- function(seed, x, ...) {
    path <- withr::local_tempfile()
    withr::with_seed(seed, withr::with_pdf(path, plot(x, ...), compress = FALSE))
    grep("Date", readLines(path, warn = FALSE), value = TRUE, invert = TRUE, useBytes = TRUE)
  }
  expect_identical(page(1, plot_examples$net), page(2, plot_examples$net))
  expect_identical(page(1, plot_examples$fit), page(2, plot_examples$fit))
  expect_identical(page(1, plot_examples$fit, "markers"), page(2, plot_examples$fit, "markers"))
  expect_false(identical(page(1, plot_examples$net), page(1, plot_examples$net, top = 5)))
})

test_that("a ggplot is scaled to a large device, and the original is kept", {
  on_page <- function(inches) {
    path <- withr::local_tempfile()
    plot <- withr::with_pdf(
      path, plot(plot_examples$fit, "roc"),
      width = inches, height = inches, compress = FALSE
    )
    page <- readLines(path, warn = FALSE)
    title <- grep("Tm [[(]+1 - ", page, value = TRUE, useBytes = TRUE)
    widths <- grep("^[0-9.]+ w$", page, value = TRUE, useBytes = TRUE)
    list(
      text = as.numeric(strsplit(title, " ")[[1L]][[4L]]),
      line = max(as.numeric(sub(" w", "", widths))), kept = geom_data(plot, "GeomStep")
    )
  }
  usual <- on_page(7)
  large <- on_page(27)
  expect_equal(c(usual$text, large$text), c(11, 33))
  expect_equal(large$line, 3 * usual$line, tolerance = 0.01)
  expect_identical(large$kept, usual$kept)
})

test_that("a device that lacks letters gives one warning", {
  # R CMD check --as-cran turns the warning that users get into an error.
  withr::local_envvar(`_R_CHECK_MBCS_CONVERSION_FAILURE_` = NA)
  expect_warning(with_one_font_warning(warning("other")), "other")
  skip_if_not(l10n_info()[["UTF-8"]])
  samples <- rewired_samples(c("\u86cb\u767d", "14-3-3 \u03b6", "c"))
  withr::local_pdf(withr::local_tempfile())
  warnings <- capture_warnings(plot(fit_class_networks(samples$x, samples$y)))
  expect_length(warnings, 1L)
  expect_match(warnings, "cairo_pdf")
})

test_that("odd names reach the pictures unchanged", {
  skip_if_not(capabilities("cairo") && l10n_info()[["UTF-8"]])
  classes <- c("\u0437\u0434\u043e\u0440\u043e\u0432 {n}", "NA/other")
  samples <- rewired_samples(awkward_markers, classes)
  fit <- with_seed(1L, regulanet(samples$x, samples$y, size = "all", folds = 0, threads = 1))
  withr::local_png(withr::local_tempfile(), type = "cairo")
  expect_no_warning(figure <- plot(fit))
  expect_setequal(figure$nodes$name, awkward_markers)
  expect_identical(figure$panels, paste(classes, "(n = 30)"))
  expect_setequal(levels(plot(fit, "markers")$data$marker), awkward_markers)
  axis <- ggplot2::layer_scales(plot(fit, "coefficients"))$y
  expect_setequal(gsub("\n", "", axis$get_labels()), awkward_markers)
})

test_that("objects saved at format 1 give every plot that they can", {
  saved <- readRDS(test_path("saved", "format-1.rds"))
  saved$file <- read_panel(test_path("saved", "format-1.json"))
  lacking <- c(fit = "pair", changes = "genes")
  for (name in c("fit", "published", "file", "net", "changes")) {
    for (type in setdiff(names(plots_of(saved[[name]])), lacking[name])) {
      expect_gt(nrow(autoplot(saved[[name]], type)$data), 0L)
    }
  }
  expect_error(autoplot(saved$changes, "genes"), class = "regulanet_error")
})

test_that("a gene's name stands beside its accession", {
  samples <- plot_examples$samples
  x <- new_expression_data(
    `dimnames<-`(samples$x, list(1:60, c("P02768", "P01023", "P02647", "Q9Y6R7"))),
    data.frame(class = samples$y), data.frame(gene = c("ALB", "A2M", "APOA1", NA))
  )
  names <- c("P02768 (ALB)", "P01023 (A2M)", "P02647 (APOA1)", "Q9Y6R7")
  fit <- regulanet(x, "class", size = "all", folds = 0, threads = 1)
  expect_setequal(autoplot(fit, "markers")$data$marker, names)
  expect_setequal(autoplot(x, "heatmap")$data$feature, names)
  networks <- list(infer_network(x, threads = 1), compare_networks(x, "class", threads = 1))
  for (result in c(list(fit, fit$networks), networks)) {
    expect_setequal(gsub("\n", "", autoplot(result, "network")$data$label), names)
  }
})
