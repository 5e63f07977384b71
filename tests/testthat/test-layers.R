# A file may call its own layer and those before it.
layers <- c(
  "^(check|run|regulanet)-", "^input-", "^study-", "^prepare-", "^pairs-",
  "^(outcome|classifier|network-method)-", "^(network|panel)-", "^(plot|export|compat)-"
)

# The top-level definitions of the sources, which R CMD check keeps beside the tests.
source_definitions <- function() {
  folders <- testthat::test_path(c("../../R", "../../00_pkg_src/regulanet/R"))
  files <- list.files(folders, "[.]R$", full.names = TRUE)
  testthat::skip_if(length(files) == 0L, "The sources are not at hand.")
  is_definition <- function(code) is.call(code) && identical(code[[1L]], quote(`<-`))
  code <- lapply(files, function(file) Filter(is_definition, parse(file, keep.source = FALSE)))
  list(file = rep(basename(files), lengths(code)), code = unlist(lapply(code, as.list)))
}

test_that("no file calls a later layer", {
  defined <- source_definitions()
  names <- vapply(defined$code, function(code) as.character(code[[2L]])[[1L]], "")
  layer <- vapply(defined$file, function(file) match(TRUE, vapply(layers, grepl, TRUE, file)), 1L)
  expect_false(anyNA(layer))
  expect_identical(names[duplicated(names)], character())
  upward <- unlist(lapply(seq_along(names), function(i) {
    called <- codetools::findGlobals(as.function(list(defined$code[[i]][[3L]])))
    sprintf("%s calls %s", names[[i]], intersect(called, names[layer > layer[[i]]]))
  }))
  expect_identical(upward, character())
})

test_that("what is particular to a classifier, or to finding a scale, stays in its files", {
  defined <- source_definitions()
  text <- vapply(defined$code, function(code) paste(deparse(code), collapse = " "), "")
  files_with <- function(pattern) unique(defined$file[grepl(pattern, text)])
  expect_match(files_with("[$]adaptive|fit_shrunk[(]"), "^classifier-")
  expect_match(files_with("(are_counted|are_amounts|find_logged_counts)[(]"), "^study-scale[.]R$")
})
