# For a longer run, set REGULANET_TEST_ROUNDS to 10 or more.
rounds <- as.integer(Sys.getenv("REGULANET_TEST_ROUNDS", "1"))

for (name in names(study_calls)) {
  test_that(paste(name, "gives a valid result or an error of ours on odd studies"), {
    withr::local_preserve_seed()
    tried <- try_studies(name, seq_len(12L * rounds))
    expect_identical(tried$faults, character())
    expect_gt(tried$reached, 0.5)
  })
}

test_that("the search for faults notices each kind", {
  expect_identical(faults_of("f", stop("plain")), "f: plain")
  expect_identical(faults_of("f", warning("stray")), "f: stray")
  expect_identical(faults_of("f", list(list(NaN))), "f: no NaN")
  expect_identical(faults_of("f", 1, function(x) c(big = x > 2)), "f: valid.big")
  expect_identical(faults_of("f", abort("ours")), character())
})

test_that("every function and method takes or refuses odd, absent and unknown arguments", {
  withr::local_preserve_seed()
  withr::local_dir(withr::local_tempdir())
  withr::local_pdf(NULL)
  calls <- valid_calls()
  reexported <- c("as.igraph", "augment", "autoplot", "glance", "tidy")
  expect_setequal(setdiff(getNamespaceExports("regulanet"), names(calls)), reexported)
  faults <- Map(function(name, arguments) {
    c(
      argument_faults(name, arguments, min(rounds, length(odd_arguments))),
      absence_faults(name, arguments), typo_faults(name, arguments)
    )
  }, names(calls), calls)
  expect_identical(unlist(faults, use.names = FALSE), character())
})

test_that("expression data take or refuse odd indices, operands and replacements", {
  withr::local_seed(1)
  data <- simulate_classes(c(2, 2), n_markers = 4)
  whole <- function(x) !is.list(x) || identical(dim(x), c(nrow(x$samples), nrow(x$features)))
  # R has its own arithmetic for a factor, a date and a data frame, and picks it first.
  operands <- Filter(Negate(is.object), odd_arguments)
  faults <- c(
    lapply(odd_arguments, function(odd) faults_of(deparse1(odd), data[odd, odd], whole)),
    lapply(operands, function(odd) faults_of(deparse1(odd), data * odd, whole)),
    lapply(odd_arguments, function(odd) faults_of(deparse1(odd), `$<-`(data, "values", odd))),
    lapply(odd_arguments, function(odd) faults_of(deparse1(odd), `[[<-`(data, "values", odd)))
  )
  expect_identical(unlist(faults), character())
})
