test_that("a write that is cut short is an error, and the old file stands", {
  skip_on_os("windows")
  withr::local_dir(withr::local_tempdir())
  withr::local_seed(1)
  genes <- simulate_network(n_samples = 200, n_genes = 600)
  net <- infer_network(genes)
  fit <- fit_class_networks(genes$values[, 1:20], gl(2, 100))
  saveRDS(list(net = net, fit = fit), "saved.rds")
  files <- paste0("old.", c("json", "csv", "tsv", "sif", "gmt", "graphml", "html"))
  for (file in files) writeLines("good", file)
  # A limit on the size of files fails a write as a full disk does.
  outcomes <- lines_from_new_session(shell = "trap '' XFSZ; ulimit -f 2; exec 2>/dev/null;", {
    saved <- readRDS("saved.rds")
    for (file in list.files(pattern = "^old")) {
      outcome <- try(silent = TRUE, suppressWarnings(switch(tools::file_ext(file),
        json = regulanet::write_panel(saved$fit, file),
        html = regulanet::write_report(saved$net, file),
        regulanet::write_network(saved$net, file)
      )))
      writeLines(format(inherits(attr(outcome, "condition"), "regulanet_error")))
    }
  })
  expect_identical(outcomes, rep("TRUE", length(files)))
  expect_identical(vapply(files, readLines, "", USE.NAMES = FALSE), rep("good", length(files)))
  expect_setequal(list.files(), c(files, "saved.rds"))
})

test_that("overwriting keeps a file's mode and follows links", {
  skip_on_os("windows")
  withr::local_dir(withr::local_tempdir())
  write <- function(path, text) write_whole_file(path, function(file) write_utf8(text, file))
  dir.create("store")
  file.symlink("panel.txt", "store/latest")
  file.symlink("store/latest", "link")
  write("link", "first")
  Sys.chmod("store/panel.txt", "600")
  write("link", "second")
  expect_identical(readLines("store/panel.txt"), "second")
  expect_identical(format(file.mode("store/panel.txt")), "600")
  expect_identical(Sys.readlink(c("link", "store/latest")), c("store/latest", "panel.txt"))
  file.symlink("circle", "circle")
  expect_error(write("circle", "never"), "circle", class = "regulanet_error")
})
