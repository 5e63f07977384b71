as_csv <- function(cells) {
  apply(cells, 1L, paste, collapse = ",")
}

test_that("a block of numbers is found under any corner, whichever way it lies", {
  withr::local_seed(1)
  for (round in 1:20) {
    n <- sample(3:15, 1)
    p <- sample(3:9, 1)
    values <- matrix(round(stats::rlnorm(n * p, 5) + 1e3 * seq_len(n), 2), n)
    dimnames(values) <- list(paste0("r", seq_len(n)), paste0("c", seq_len(p)))
    numbers <- matrix(sample(1e4, n * sample(3, 1)), n)
    margin <- cbind(numbers, rownames(values), "text")
    blank <- character(ncol(margin) - 1)
    titles <- c(paste0("Code", LETTERS[seq_len(ncol(numbers))]), "Title", "Remark")
    about <- rbind(c(blank, "Kind", rep_len(c("x", "y"), p)), c(blank, "Dose", seq_len(p) / 2))
    header <- c(titles, colnames(values))
    top <- if (round %% 2 == 0) rbind(about, header) else rbind(header, about)
    lines <- as_csv(rbind(top, cbind(margin, values)))
    by_rows <- read_text(lines, features_in = "rows")
    expect_identical(by_rows$values, t(values))
    expect_identical(by_rows$samples$Dose, seq_len(p) / 2)
    by_columns <- read_text(lines, features_in = "columns")
    expect_identical(by_columns$values, values)
    expect_identical(by_columns$features$Kind, rep_len(c("x", "y"), p))
  }
})

test_that("empty cells at the left make no corner", {
  lines <- c("gene,family,note,S1,S2", ",,odd,1,2", "MYC,bHLH,even,3,4")
  expect_identical(c(read_text(lines)$values), c(1, 2, 3, 4))
  grouped <- c(",,Plate A,Plate A", "sample,class,IL6,TNF", "a,x,1.5,2", "b,y,3,4")
  expect_identical(colnames(read_text(grouped)), c("IL6", "TNF"))
})

test_that("numbers among the text are annotation, and markers beside their flags are not", {
  withr::local_seed(1)
  values <- round(noise_matrix(6, 8), 2)
  read <- function(...) {
    frame <- data.frame(..., check.names = FALSE)
    read_text(utils::capture.output(utils::write.csv(frame, row.names = FALSE)))
  }
  data <- read(
    values[, 1:4], sample = rownames(values), Lane = c(3, 1, 5, 2, 9, 7), `RNA (ng)` = 1:6 * 10.5,
    class = c("x", "y"), values[, 5:8]
  )
  expect_identical(data$values, values)
  expect_identical(data$samples$`RNA (ng)`, 1:6 * 10.5)
  flagged <- read(
    sample = rownames(values), ALB = values[, 1], flag = "ok", CRP = values[, 2],
    class = c("x", "y"), TTR = values[, 3]
  )
  expect_identical(colnames(flagged), c("ALB", "CRP", "TTR"))
})

test_that("a header that is one field off is put right, or asked about", {
  rows <- c("1.5,2,3", "4,5.5,6")
  wanted <- rbind(S1 = c(A = 1.5, B = 4), S2 = c(2, 5.5), S3 = c(3, 6))
  named <- paste0(c("A,", "B,"), rows)
  forms <- list(
    c("S1,S2,S3,", named), c("gene,S1,S2,S3,", paste0(1:2, ",", named)),
    c(",gene,S1,S2,S3", paste0(named, ","))
  )
  for (lines in forms) expect_identical(read_text(lines, features_in = "rows")$values, wanted)
  for (header in c("gene,S1,S2,", "gene,S1,S2", "Locus,S1,S2,")) {
    expect_refusal(read_text(c(header, named), features_in = "rows"), "one field off")
    as_it_is <- read_text(c(header, named), features_in = "rows", header = TRUE)
    expect_identical(as_it_is$values[1:2, ], wanted[1:2, ])
  }
  sparse <- read_text(c("S1,S2,S3,", "A,1.5,2,", "B,4,5.5,6", "C,1,1,"), features_in = "rows")
  expect_identical(sparse$values["S3", ], c(A = NA, B = 6, C = NA))
  remarks <- c("gene,S1,S2,S3,", paste0(named, ",checked"))
  expect_identical(read_text(remarks)$values, wanted)
})

test_that("a row of dashes is neither a sample, a feature nor a header", {
  lines <- c("gene,S1,S2", "A,1.5,2", "B,3,4")
  for (rule in c("-,-,-", "----,--,---", "===,===,===")) {
    for (at in 0:3) {
      expect_identical(read_text(append(lines, rule, at))$values, read_text(lines)$values)
    }
  }
  for (dash in c("-", "---")) {
    unmeasured <- paste("Z", dash, dash, sep = ",")
    expect_identical(colnames(read_text(append(lines, unmeasured, 1))), c("Z", "A", "B"))
    expect_refusal(read_text(c(unmeasured, lines[-1]), features_in = "rows"), "header = FALSE")
  }
  expect_refusal(read_text(c("Z,-,7", lines[-1]), features_in = "rows"), "header = FALSE")
})

test_that("a few columns under words are samples only if they agree", {
  withr::local_seed(1)
  level <- stats::rlnorm(40, 5)
  read <- function(columns, ...) {
    frame <- data.frame(protein = paste0("P", 1:40), found = "yes", columns)
    read_text(utils::capture.output(utils::write.csv(frame, row.names = FALSE)), ...)
  }
  report <- list(
    Score = level, Coverage = stats::runif(40, 5, 300), Spectra = stats::rpois(40, level),
    Time = stats::runif(40, 10, 90)
  )
  for (some in list(1, 1:2, c(1, 3), 1:3, 1:4)) expect_refusal(read(report[some]), "measurements")
  expect_identical(rownames(read(report, measurements = "Score")), "Score")
  tissues <- replicate(3, level * stats::rlnorm(40, 0, 0.3))
  colnames(tissues) <- c("liver", "lung", "brain")
  for (n in 2:3) expect_identical(rownames(read(tissues[, 1:n])), colnames(tissues)[1:n])
})

test_that("an unusual sample stays, wherever it stands and however it is spelt", {
  withr::local_seed(1)
  for (names in list(sprintf("TCGA-AB-%04d-01", 1:8), c(paste0("T", 1:8)), month.name[1:8])) {
    for (odd in c(1, 4, 8)) {
      values <- round(replicate(8, 1:40 + stats::rnorm(40)), 1)
      values[, odd] <- sample(values[, odd])
      titles <- replace(names, odd, sub("AB-0", "3C-A", sub("T(\\d)", "T\\1b", names[odd])))
      lines <- as_csv(rbind(c("gene", titles), cbind(paste0("G", 1:40), values)))
      expect_identical(rownames(read_text(lines)), titles)
    }
  }
})

test_that("a sheet of patients joins their TCGA samples, and no other sample's row does", {
  aliquots <- paste0("TCGA-AB-000", c("1-01A", "1-11A", "2-01A"), "-11R-A000-07")
  lines <- c(paste(c("gene", aliquots), collapse = ","), "A,1.5,2,3", "B,4,5,6")
  patients <- data.frame(patient = c("tcga.ab.0002", "tcga.ab.0001"), stage = c("II", "I"))
  data <- read_text(lines, samples = patients)
  expect_identical(rownames(data), aliquots)
  expect_identical(data$samples$stage, c("I", "I", "II"))
  tumours <- data.frame(id = c("TCGA-AB-0002-01", "TCGA-AB-0001-01"), stage = c("II", "I"))
  expect_warning(data <- read_text(lines, samples = tumours), "no row for.*11A")
  expect_identical(data$samples$stage, c("I", NA, "II"))
  by_patient <- sub("-0[01]A-11R-A000-07", "", c("gene,TCGA-AB-0001,TCGA-AB-0002", "A,1.5,2"))
  expect_refusal(read_text(by_patient, samples = data.frame(id = aliquots)), "several rows")
})

test_that("a workbook's sheet of results is found, and a wrong one names the others", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  path <- withr::local_tempfile(fileext = ".xlsx")
  curves <- data.frame(Well = 1, Cycle = 1:3, Rn = 1:3 / 7)
  results <- data.frame(Well = 1:2, Sample = c("a", "b"), Target = "IL6", CT = c(20.5, 22))
  openxlsx::write.xlsx(list(Curves = curves, Results = results), path)
  expect_identical(c(suppressMessages(read_expression(path))$values), c(20.5, 22))
  unclear <- data.frame(id = c("u", "v"), a = 1:2 / 3, b = 3:4)
  openxlsx::write.xlsx(list(Plan = unclear, Data = curves), path)
  expect_refusal(read_expression(path), "set `sheet`: \"Data\"")
})
