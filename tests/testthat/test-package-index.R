test_that("the package's help page links to every function that it defines and exports", {
  pages <- tools::Rd_db("regulanet")
  skip_if(length(pages) == 0L, "The help pages are not installed.")
  index <- paste(as.character(pages[["regulanet-package.Rd"]]), collapse = "")
  is_own <- function(name) {
    identical(topenv(environment(getExportedValue("regulanet", name))), asNamespace("regulanet"))
  }
  own <- Filter(is_own, getNamespaceExports("regulanet"))
  is_linked <- vapply(paste0("{", own, "()}"), grepl, TRUE, index, fixed = TRUE)
  expect_identical(own[!is_linked], character())
})
