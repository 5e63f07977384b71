data <- new_expression_data(
  cbind(p1 = c(a = 1, b = 2, c = 3), p2 = c(3, 8, NA), p3 = c(NA, 1, NA), p4 = 0),
  list(class = c("x", "y", "x")), list(gene = c("MYC", "MYC", "TP53", ""))
)

test_that("a subset keeps values and annotation in step", {
  part <- data[c("c", "b"), -1]
  expect_identical(part$values, data$values[3:2, -1])
  expect_identical(part$samples, data$samples[3:2, , drop = FALSE])
  expect_identical(part$features$gene, c("MYC", "TP53", ""))
  expect_identical(data[c(TRUE, NA, FALSE), ], data[1, 1:4])
  expect_identical(dim(data[, "p2"]), c(3L, 1L))
  expect_identical(data[, ], data)
  expect_refusal(data["z", ], "no sample \"z\"")
  expect_refusal(data[, 5], "4 features")
  colnames(data)[[2]] <- "new"
  expect_identical(data[, "new"]$values, cbind(new = c(a = 3, b = 8, c = NA)))
})

test_that("print, summary and the tables describe the data", {
  expect_output(print(data), "3 samples by 4 features.*0 to 8; 3 missing.*x \\(2\\), y \\(1\\)")
  expect_output(print(data[0, 0]), "0 samples by 0 features")
  expect_equal(summary(data), data.frame(
    feature = colnames(data), n_missing = c(0L, 1L, 2L, 0L), mean = c(2, 5.5, 1, 0),
    sd = c(1, sd(c(3, 8)), NA, 0)
  ))
  expect_identical(
    as.list(tidy(data)[5, ]), list(sample = "b", feature = "p2", value = 8, class = "y")
  )
  expect_identical(names(as.data.frame(data)), c("class", colnames(data)))
})

test_that("probes collapse to genes", {
  collapse <- function(...) suppressMessages(collapse_features(...))$values
  expect_message(collapse_features(data, "gene"), "no gene: \"p4\"")
  expect_identical(collapse(data, "gene"), cbind(MYC = c(a = 2, b = 5, c = 3), TP53 = c(NA, 1, NA)))
  expect_identical(collapse(data, "gene", "sum")[, "MYC"], c(a = 4, b = 10, c = 3))
  expect_identical(collapse(data, "gene", "highest")[, "MYC"], data$values[, "p2"])
  genes <- c(p3 = "TP53", p2 = "MYC", p1 = "MYC")
  expect_identical(collapse(data$values, genes), collapse(data, "gene"))
  expect_refusal(collapse(data, "symbol"), "\"gene\"")
  expect_refusal(collapse(data, c("a", "b")), "one gene for each")
})

test_that("annotation is matched by a column that holds the names, and not by position", {
  values <- noise_matrix(4L, 3L)
  sheet <- data.frame(arm = c("d", "c", "b", "a", "e"), tube = factor(paste0("s", c(4:1, 9L))))
  arms <- function(sheet) expression_data(values, sheet)$samples$arm
  expect_message(expect_identical(arms(sheet[1:4, ]), letters[1:4]), "column \"tube\"")
  expect_message(expect_identical(arms(sheet), letters[1:4]))
  expect_warning(suppressMessages(expect_identical(arms(sheet[-1L, ]), c(letters[1:3], NA))), "s4")
  expect_refusal(arms(sheet[c(1:4, 1L), ]), "several rows for \"s4\"")
  probes <- data.frame(probe = c("m3", "m1", "m2"), gene = c("C", "A", "B"))
  expect_identical(
    suppressMessages(expression_data(values, features = probes))$features$gene, LETTERS[1:3]
  )
  # A column in the values' order settles it, whatever another one names.
  paired <- data.frame(partner = paste0("s", 4:1), tube = paste0("s", 1:4), arm = letters[1:4])
  expect_no_message(expect_identical(arms(paired), letters[1:4]))
})

test_that("printing shows the sample columns that vary, with their gaps, and names the rest", {
  constants <- as.data.frame(matrix("same", 10L, 25L))
  samples <- cbind(constants, age = c(NA, 41:49 + 1 / 3), arm = c("x", "y"))
  printed <- capture.output(expression_data(noise_matrix(10L, 2L), samples))
  expect_match(printed, "age +41.3 to 49.3; 1 missing", all = FALSE)
  expect_match(printed, "arm +x \\(5\\), y \\(5\\)", all = FALSE)
  expect_match(printed, "and \"V23\", \"V24\", \"V25\"", all = FALSE)
})

test_that("a condition on a column that was read as x$name says where the columns are", {
  data <- simulate_classes(c(2, 2), n_markers = 4)
  expect_refusal(data[data$class == "A", ], "x\\$samples\\$name")
})
