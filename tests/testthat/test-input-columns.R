# Counts of 40 genes, on whose levels the samples agree.
gene_table <- function(samples = sprintf("S%02d", 1:6)) {
  withr::local_seed(1)
  counts <- replicate(length(samples), stats::rpois(40, exp(seq(3, 8, length.out = 40))))
  data.frame(gene = paste0("G", 1:40), `colnames<-`(counts, samples), check.names = FALSE)
}

read_frame <- function(frame, ...) {
  read_text(utils::capture.output(utils::write.csv(frame, row.names = FALSE)), ...)
}

test_that("a column unlike its fellows is named, and is a sample only on request", {
  table <- gene_table()
  samples <- names(table)[-1]
  odd <- list(
    GC = seq(0.3, 0.6, length.out = 40), Size = rep(c(900, 200, 1500, 400), 10),
    All = rowSums(table[-1]), Typical = round(rowMeans(table[-1]), 2), Remark = NA
  )
  for (title in names(odd)) {
    data <- read_frame(cbind(table, odd[title]))
    expect_identical(rownames(data), samples, label = title)
    expect_match(data$notes, title)
    expect_identical(nrow(read_frame(cbind(table, odd[title]), measurements = title)), 7L)
  }
  table$S06 <- rev(table$S06)
  data <- read_frame(table)
  expect_identical(rownames(data), samples)
  expect_match(data$notes, "Unlike.*S06")
})

test_that("a table of many kinds of number needs its samples named", {
  table <- cbind(
    gene_table(c("S1", "S2", "S3")), Prob = 1:40 / 99, Charge = 2:3, `Area (sum)` = 1e9 + 40:1
  )
  expect_refusal(read_frame(table), "too unlike.*measurements")
  expect_identical(rownames(read_frame(table, measurements = c("S1", "S2"))), c("S1", "S2"))
  expect_identical(nrow(read_frame(table, samples = data.frame(id = c("S1", "S2", "S3")))), 3L)
})

test_that("samples are not lost to their names", {
  for (samples in list(c("Ctrl", "Chemo", "RT", "Start", "Mid", "End"), c("Patient", "Donor"))) {
    data <- read_frame(gene_table(samples), features_in = if (length(samples) == 2) "rows")
    expect_identical(rownames(data), samples)
    expect_length(data$notes, 0)
  }
  data <- read_frame(gene_table(c("Chr", "Start", "End", "a", "b")))
  expect_identical(rownames(data), c("a", "b"))
  expect_match(data$notes, "Chr.*Start.*End")
})

test_that("several kinds of value a sample are a choice", {
  table <- gene_table(c("a_count", "b_count", "a_FPKM", "b_FPKM"))
  expect_refusal(read_frame(table), "intensity.*\"count\", \"fpkm\"")
  expect_equal(
    read_frame(table, intensity = "FPKM")$values["b", ], table$b_FPKM, ignore_attr = TRUE
  )
})

test_that("numbers may name the features, and a table may lack a header", {
  table <- gene_table()
  table$gene <- 7000 + (40:1)^2
  names(table)[[1]] <- "Locus"
  for (features_in in list(NULL, "rows")) {
    data <- read_frame(table, features_in = features_in)
    expect_identical(dimnames(data), list(names(table)[-1], as.character(table$Locus)))
  }
  counts <- c("ENSG01,146,121,163", "ENSG02,157,250,194", "ENSG03,10,9,7")
  expect_identical(read_text(counts)$values[, "ENSG01"], c(`1` = 146, `2` = 121, `3` = 163))
  symbols <- sub("ENSG0", "IL", counts)
  expect_refusal(read_text(symbols), "header = FALSE")
  expect_identical(dim(read_text(symbols, header = FALSE, features_in = "rows")), c(3L, 3L))
  expect_identical(dim(read_text(symbols, header = TRUE, features_in = "rows")), 3:2)
})

test_that("MetaboAnalyst's second row or column is the class, whatever its heading", {
  table <- gene_table(letters[1:6])
  rows <- do.call(paste, c(table, sep = ","))
  for (labels in list(rep(c("no", "yes"), each = 3), rep(c(0, 1), each = 3))) {
    data <- read_text(
      c("Sample,a,b,c,d,e,f", paste(c("Muscle loss", labels), collapse = ","), rows)
    )
    expect_identical(dim(data), c(6L, 40L))
    expect_identical(data$samples$`Muscle loss`, labels)
    by_sample <- data.frame(Name = letters[1:6], Loss = labels, t(table[-1]))
    expect_identical(read_frame(by_sample)$samples$Loss, labels)
  }
})

test_that("flagged values stay in their marker, as low or high", {
  il6 <- c("< LLOQ", "ND", "<4", "10", "12", "14", "> ULOQ", "No Data")
  frame <- data.frame(sample = letters[1:8], IL6 = il6, TNF = 1:8 + 0.5)
  wanted <- setNames(c(8, 8, 2, 10, 12, 14, 16, NA), letters[1:8])
  expect_identical(read_frame(frame)$values[, "IL6"], wanted)
  expect_identical(as_table(frame)$values[, "IL6"], wanted)
  by_gene <- c(paste(c("gene", letters[1:8]), collapse = ","), paste(c("IL6", il6), collapse = ","))
  expect_identical(read_text(c(by_gene, "TNF,1,2,3,4,5,6,7,8"))$values[, "IL6"], wanted)
  long <- data.frame(sample = letters[1:8], marker = "IL6", value = il6)
  expect_identical(read_frame(long)$values[, "IL6"], wanted)
  expect_identical(read_frame(frame, na = "ND")$values[["b", "IL6"]], NA_real_)
  # One new patient does not show where the range ends.
  expect_refusal(as_table(frame[1, ], features = "IL6"), "IL6.*< LLOQ")
})

test_that("a long table is read by its columns' names, and never as a wide one", {
  long <- expand.grid(tube = c("01", "02", "03"), test = c("IL6", "TNF", "CRP"))
  long <- cbind(
    long, arm = c("x", "y", "y"), unit = rep(c("pg", "pg", "mg"), each = 3), ng = 1:9 / 2
  )
  read <- function(frame, sample = "tube") {
    read_frame(frame, sample_column = sample, feature_column = "test", value_column = "ng")
  }
  data <- read(long[-5, ])
  values <- matrix(
    replace(1:9 / 2, 5, NA), 3, dimnames = list(levels(long$tube), levels(long$test))
  )
  expect_identical(data$values, values)
  expect_identical(data$samples$arm, c("x", "y", "y"))
  expect_identical(data$features$unit, c("pg", "pg", "mg"))
  expect_refusal(read_frame(long), "seems to be long")
  visits <- rbind(cbind(long, visit = 1), cbind(transform(long, ng = -ng), visit = 2))
  expect_refusal(read(visits), "\"01\" has several values of feature \"IL6\"")
  expect_identical(read(visits, c("tube", "visit"))$values[, "CRP"][["03_2"]], -4.5)
  expect_refusal(read(long, "vial"), "names no column: \"vial\"")
})

test_that("a sheet is never joined by its row numbers, and its keys must agree", {
  table <- gene_table(as.character(1:6))
  sheet <- data.frame(tube = c(1, 3, 5, 2, 4, 6), arm = rep(c("x", "y"), each = 3))
  path <- withr::local_tempfile()
  utils::write.csv(sheet, path)
  for (samples in list(path, utils::read.csv(path))) {
    expect_identical(read_frame(table, samples = samples)$samples$arm, rep(c("x", "y"), 3))
  }
  sheet$order <- 1:6
  expect_snapshot(read_frame(table, samples = sheet), error = TRUE)
  expect_identical(read_frame(table, samples = sheet, sample_key = "order")$samples$arm, sheet$arm)
})

test_that("names match under other spellings only where that is unambiguous", {
  table <- gene_table(c("X101.T", "X102.T"))
  data <- read_frame(table, samples = data.frame(id = c("102-T", "101-T"), k = 2:1))
  expect_identical(
    as.list(data$samples[c("sample", "k")]), list(sample = c("101-T", "102-T"), k = 1:2)
  )
  expect_refusal(
    read_frame(table, samples = data.frame(id = c("101-T", "101 T", "102-T"))), "several"
  )
  expect_snapshot(read_frame(table, samples = data.frame(id = c("A", "B"))), error = TRUE)
})

test_that("rows are counted as a literal reading counts them", {
  withr::local_seed(1)
  cells <- c(
    "1.5", "", "abc def", "\"a,b\"", "\"a\"\"b\"", "\"two\nlines\"", "5' \"end", strrep("7", 40)
  )
  for (i in 1:30) {
    width <- sample(2:30, 1)
    rows <- replicate(20, paste(c("x", sample(cells, width - 1, TRUE)), collapse = ","))
    odd <- sample(21, 1)
    if (odd <= 20) rows[odd] <- paste0(rows[odd], ",1")
    path <- text_file(c("A title", rows, "", ",,", "A note"))
    found <- .Call(
      ffi_count_rows, path, charToRaw(","), charToRaw("\n"), TRUE, FALSE, width, 1, 100
    )
    n_lines <- lengths(strsplit(rows, "\n"))
    expect_identical(found$odd_line, if (odd <= 20) 2 + sum(n_lines[seq_len(odd - 1)]) else 0)
    expect_identical(found$n_full, min(odd, 20) + 0)
  }
})

test_that("a table past the limit is refused before it is parsed", {
  path <- text_file(c("gene,a,b", rep("g,1,2", 200)))
  head <- list(separator = ",", line_end = "\n", has_quotes = TRUE)
  expect_refusal(count_rows(path, head, 3, FALSE, 1, n_columns = 1e7), "too large")
  expect_refusal(read_text(c("#1.2", "100000\t100000", "Name\tDescription\ta")), "too large")
})

test_that("strings are grouped as match() groups them", {
  withr::local_seed(1)
  for (n in c(0, 1, 5, 5000)) {
    text <- sample(c(NA, "", "\u00e9", paste0("s", 1:n)), n, TRUE)
    groups <- .Call(ffi_group_strings, text)
    expect_identical(
      groups, list(code = match(text, unique(text)), first = which(!duplicated(text)))
    )
  }
})

test_that("a first row that could be values is never taken for the header in silence", {
  below <- c("Insulin,157,250,194", "Leptin,10,9,7")
  for (first in c("Albumin,146,121,163", "Albumin,121,146,163")) {
    expect_refusal(read_text(c(first, below), features_in = "rows"), "header = FALSE")
  }
  expect_refusal(read_text(c(",146,121,163", ",157,250,194", ",10,9,7")), "header = FALSE")
  samples_of <- function(...) rownames(read_text(..., features_in = "rows"))
  expect_identical(samples_of(c("Locus,11,12,13", below)), c("11", "12", "13"))
  numbers <- c("146", "121", "163")
  logged <- c("Locus,146,121,163", "Insulin,1.5,2.5,1.9", "Leptin,1.1,0.9,0.7")
  expect_identical(samples_of(logged), numbers)
  expect_identical(samples_of(c(logged[[1]], below), samples = data.frame(id = numbers)), numbers)
})

test_that("an unknown program's report of peptides is neither samples nor features", {
  withr::local_seed(1)
  n <- 60
  report <- data.frame(
    what = replicate(n, paste(sample(c("L", "E", "K", "V", "S"), 9, TRUE), collapse = "")),
    how = c("found", "matched"), z = sample(2:4, n, TRUE), sure = stats::runif(n),
    off = stats::rnorm(n, 0, 4), when = stats::runif(n, 20, 90), hits = stats::rpois(n, 40),
    fit = stats::runif(n)
  )
  expect_refusal(read_frame(report), "too unlike each other")
  # Samples of very different depth, which share no pattern, are still samples.
  depths <- c(a = 8, b2 = 10, c_3 = 60, dd = 90, e.5 = 500, f = 600)
  counts <- sapply(depths, function(depth) stats::rnbinom(n, 0.5, mu = depth))
  expect_identical(dim(read_frame(data.frame(report[1], counts))), c(6L, 60L))
  # But columns whose ranges do not even meet are not.
  apart <- sapply(c(a = 3, b2 = 9, c_3 = 30, dd = 100, e.5 = 400, f = 900), stats::rpois, n = n)
  expect_refusal(read_frame(data.frame(report[1], apart)), "too unlike each other")
})
