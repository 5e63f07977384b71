counts <- withr::with_seed(1, matrix(
  rpois(48, 50), 12,
  dimnames = list(sprintf("P%02d", 1:12), c("IL-6", "14-3-3 {z}", "\u03b2 actin", "TP53"))
))
labels <- rep(c("tumour", "normal"), 6)
told_study <- function(...) {
  study <- as_study(...)
  prepare_and_tell(study)
  study
}
core <- function(study) study[c("values", "y", "subject", "covariates")]

test_that("every container gives the same study and the same new samples", {
  for (package in c("Matrix", "tibble", "Biobase", "SummarizedExperiment")) {
    skip_if_not_installed(package)
  }
  expected <- core(as_study(counts + 0, labels))
  expect_identical(expected$values, counts + 0)
  annotation <- data.frame(`the class` = labels, row.names = rownames(counts), check.names = FALSE)
  frame <- data.frame(sample = rownames(counts), annotation, counts, check.names = FALSE)
  annotated <- list(
    frame, tibble::as_tibble(frame), data.table::as.data.table(frame),
    Biobase::ExpressionSet(t(counts), Biobase::AnnotatedDataFrame(annotation)),
    SummarizedExperiment::SummarizedExperiment(list(t(counts)), colData = annotation),
    expression_data(counts, annotation)
  )
  bare <- list(
    counts, Matrix::Matrix(counts), Matrix::Matrix(counts, sparse = TRUE), as.data.frame(counts)
  )
  for (x in annotated) expect_identical(core(quiet_study(x, "the class")), expected)
  for (x in c(annotated, bare)) {
    expect_identical(core(quiet_study(x, labels)), expected)
    expect_identical(as_new_samples(x, c("TP53", "IL-6"))$values, expected$values[, c(4, 1)])
  }
  two <- SummarizedExperiment::SummarizedExperiment(list(raw = t(counts), log = t(log(counts))))
  expect_identical(as_study(two, assay = "log")$values, log(counts))
  expect_refusal(as_study(two, assay = "vst"), "\"raw\", \"log\"")
  expect_refusal(as_study(counts, assay = 1), "applies only")
})

test_that("ids and annotation in a data frame are named, and never markers", {
  frame <- data.frame(
    n = 1:12, patient_id = c(9, 3, 70, 12, 5, 44, 8, 21, 6, 30, 2, 17), sex = c("f", "m", "m"),
    sick = c(1, 0), pairing = rep(c(4, 2, 9, 1, 7, 3), each = 2), counts,
    check.names = FALSE
  )
  expect_message(
    study <- told_study(frame, labels, subject = "pairing"), "(?s)\"n\".*patient_id.*sex.*sick",
    perl = TRUE
  )
  expect_identical(colnames(study$values), colnames(counts))
  expect_identical(levels(study$subject), c("1", "2", "3", "4", "7", "9"))
  expect_message(told_study(cbind(as.data.frame(counts), age = 60 - 1:12), labels), "\"age\"")
})

test_that("labels keep their text, in an order that needs no locale", {
  classes <- function(y) levels(as_study(counts, rep_len(y, 12))$y)
  expect_identical(classes(c(TRUE, FALSE)), c("FALSE", "TRUE"))
  expect_identical(classes(c(1e5, 2, 10)), c("2", "10", "100000"))
  expect_identical(classes(c("beta", "Gamma {x}", "alpha")), c("Gamma {x}", "alpha", "beta"))
  expect_identical(classes(factor(c("z", "a"), c("z", "unused", "a"))), c("z", "a"))
  expect_identical(classes(c("case", " case", "control\u00a0")), c("case", "control"))
  expect_identical(classes(c("b\u00e9nin", "be\u0301nin", "malin")), c("b\u00e9nin", "malin"))
  expect_warning(merged <- classes(c("Case", "case", "case", "control")), "only in case")
  expect_identical(merged, c("case", "control"))
  expect_refusal(classes(c("AA", "Aa")), "only in case.*AA.*Aa")
})

test_that("named values are matched by name", {
  named <- setNames(labels, rownames(counts))
  expected <- as_study(counts, labels)$y
  expect_identical(as_study(counts, c(rev(named), other = "normal"))$y, expected)
  expect_identical(as_study(counts, data.frame(named)[12:1, , drop = FALSE])$y, expected)
  expect_identical(as_study(counts, setNames(labels, labels))$y, expected)
  expect_refusal(as_study(counts, named[-3]), "no value for \"P03\"")
  expect_refusal(as_study(counts, c(named, P01 = "normal")), "more than one value for \"P01\"")
})

test_that("a sample with no label is named and left out", {
  y <- replace(labels, c(2, 5), c(NA, " "))
  expect_warning(study <- as_study(counts, y, subject = 1:12), "P02.*P05")
  expect_identical(study$values, counts[-c(2, 5), ] + 0)
  expect_identical(as.character(study$y), labels[-c(2, 5)])
  expect_identical(nlevels(study$subject), 10L)
})

test_that("one message gives the gaps and the constant features", {
  x <- cbind(counts, flat = 3, half = c(1, NA), gone = NA)
  x[labels == "tumour", "TP53"] <- 0
  messages <- capture_messages(told_study(x, labels))
  expect_length(messages, 1)
  expect_match(
    gsub("\\s+", " ", messages),
    "18 missing values.*2 features.*\"gone\".*\"flat\", \"half\".*within a class: \"TP53\""
  )
  expect_silent(told_study(counts, labels))
})

test_that("bad input is refused with its cause", {
  check <- function(x = counts, y = labels, ...) as_study(x, y, ..., min_class_size = 3)
  expect_refusal(check(replace(counts, 15, -Inf)), "14-3-3 \\{z\\}.*-Inf.*P03.*log of zero")
  expect_refusal(check(replace(counts, 2, 1e200)), "IL-6.*P02")
  expect_refusal(check(replace(counts, 2, "<LOD")), "IL-6.*<LOD.*P02")
  frame <- as.data.frame(counts)
  frame$TP53[2] <- "5 pg"
  expect_refusal(check(frame), "TP53.*5 pg.*P02")
  frame$TP53 <- paste0(1:12, ",5")
  expect_refusal(check(frame), "TP53.*1,5.*decimal comma")
  expect_refusal(check(t(counts)), "transposed")
  expect_refusal(check(t(counts[1:4, ]), setNames(labels, rownames(counts))[1:4]), "transposed")
  expect_refusal(check(y = labels[-1]), "12 samples.*11 values")
  expect_refusal(check(y = NULL), "`y` is needed")
  expect_refusal(check(y = "diagnosis"), "no column \"diagnosis\"")
  expect_refusal(check(y = rep("a", 12)), "two or more classes")
  expect_refusal(check(y = replace(labels, 1:2, "rare")), "at least 3 samples.*\"rare\" has 2")
  expect_refusal(check(subject = rep(1:4, 3)), "at least 3 subjects")
  expect_refusal(check(subject = c(NA, 2:12)), "subject.*P01")
  expect_refusal(check(counts[, c(1, 4, 4)]), "Repeated: \"TP53\".*collapse_features")
  expect_refusal(check(counts * NA), "Every feature is missing")
  expect_refusal(check("serum.csv"), "read_expression")
  expect_warning(check(`colnames<-`(counts, c("1-Mar", "Sep-02", "MARCH1", "7"))), "1-Mar.*Sep-02")
})

test_that("a sparse matrix past the limit is refused before it is expanded", {
  skip_if_not_installed("Matrix")
  expect_refusal(as_study(Matrix::sparseMatrix(1, 1, x = 1, dims = c(1e5, 1e5))), "too large")
})

test_that("odd input gives a valid study or an error of ours", {
  withr::local_seed(2)
  cells <- list(0, 1.5, -2, NA, NaN, Inf, 1e300, "a", "", "7", TRUE)
  odd_vector <- function(n) unlist(sample(cells, 3))[sample(3, n, TRUE)]
  shapes <- list(identity, as.data.frame, t, c, as.list, function(x) data.frame(I(x)), as.table)
  arguments <- list(
    function(n) NULL, function(n) rep_len(1:2, n), odd_vector, function(n) "V1",
    function(n) factor(odd_vector(n)), function(n) data.frame(a = odd_vector(n)), as.list
  )
  is_valid <- function(study) {
    all(
      is.double(study$values), !is.infinite(study$values), lengths(dimnames(study$values)) > 0,
      !anyNA(study$y), c(length(study$y), length(study$subject)) %in% c(0, nrow(study$values))
    )
  }
  outcomes <- replicate(80, {
    n <- sample(c(1, 2, 9), 1)
    x <- matrix(rnorm(n * 3), n)
    if (runif(1) < 0.3) x[, 2] <- odd_vector(n)
    given <- lapply(sample(arguments, 3, TRUE, c(9, 3, 1, 1, 1, 1, 1)), function(make) make(n))
    x <- sample(shapes, 1, prob = c(5, 5, 1, 1, 1, 1, 1))[[1]](x)
    tryCatch(
      suppressWarnings(is_valid(quiet_study(x, given[[1]], given[[2]], given[[3]]))),
      regulanet_error = function(error) NA
    )
  })
  expect_setequal(outcomes, c(TRUE, NA))
})
