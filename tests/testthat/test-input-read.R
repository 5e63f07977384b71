clean <- c(
  "sample,class,IL-6,TP53", "001,tumour,1.5,1200.25", "002,b\u00e9nin,-0.25,980",
  "010,tumour,,2100.5", "011,b\u00e9nin,4,7"
)
expected <- matrix(
  c(1.5, -0.25, NA, 4, 1200.25, 980, 2100.5, 7), 4,
  dimnames = list(c("001", "002", "010", "011"), c("IL-6", "TP53"))
)
by_gene <- c("gene\t001\t002\t010\t011", "IL-6\t1.5\t-0.25\tNA\t4", "TP53\t1200.25\t980\t2100.5\t7")

test_that("a clean table is read exactly", {
  data <- expect_silent(read_expression(text_file(clean)))
  expect_identical(data$values, expected)
  expect_identical(data$samples$sample, rownames(expected))
  expect_identical(data$samples$class, rep(c("tumour", "b\u00e9nin"), 2))
  expect_identical(read_text(by_gene)$values, expected)
})

test_that("files as people save them give the same result", {
  european <- chartr(",.", ";,", clean)
  forms <- list(
    semicolons = european, tabs = chartr(",.", "\t,", clean), bars = chartr(",", "|", clean),
    title = c("Serum study, spring", "", clean), details = c("# Exported", "# By: lab", clean),
    padded_title = c("Serum study,,,", ",,,", clean), hint = c("sep=;", european),
    blank_rows = c(clean[1:2], "", clean[3], ",,,", clean[4:5], "", ",,,"),
    spaces_row = append(clean, "   ", 2), late_spaces_row = append(clean, " \t", 4),
    byte_order_mark = c(paste0("\ufeff", clean[1]), clean[-1]),
    spaces = gsub(",", " ,\u00a0", clean), last_comma = paste0(clean, ","),
    quoted = paste0("\"", gsub(",", "\",\"", clean), "\""), footer = c(clean, "Source: our lab"),
    totals = c(clean, "Total,,5.25,4287.75"), groups = c("About,,Markers,", clean),
    minus = sub("-0", "\u22120", clean), words = sub(",,", ",n/a,", clean),
    spreadsheet_error = sub(",,", ",#NUM!,", clean),
    thousands = sub("(\\d)(\\d{3}[.]\\d+)", "\"\\1,\\2\"", clean),
    thousand_points = sub("(\\d)(\\d{3},)", "\\1.\\2", european),
    thousand_spaces = sub("(\\d)(\\d{3},)", "\\1\u00a0\\2", european)
  )
  reference <- read_text(clean)
  for (form in names(forms)) {
    expect_equal(read_text(forms[[form]])[1:3], reference[1:3], label = form)
  }
  expect_match(read_text(forms$footer)$notes, "Source: our lab")
  for (eol in c("\r\n", "\r")) {
    expect_identical(read_text(c("A title", "", clean), eol = eol), reference)
  }
  expect_identical(read_text(append(clean, ",,pg/ml,pg/ml", 1))$values, expected)
})

test_that("compressed files and other encodings are read, and damage is refused", {
  path <- withr::local_tempfile(fileext = ".csv.gz")
  write_to <- function(connection, bytes) {
    writeBin(bytes, connection)
    close(connection)
  }
  text <- paste0(clean, "\n", collapse = "")
  for (open in list(gzfile, bzfile, xzfile)) {
    write_to(open(path, "wb"), charToRaw(text))
    expect_identical(read_expression(path), read_text(clean))
  }
  for (encoding in c("latin1", "UTF-16")) {
    write_to(file(path, "wb"), iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]])
    expect_refusal(read_expression(path), "encoding")
    expect_identical(read_expression(path, encoding = encoding), read_text(clean))
  }
  rows <- sprintf("G%d\t%f\t%f\n", 1:500, sqrt(1:500), log(1:500))
  text <- charToRaw(paste(c("gene\ta\tb\n", rows), collapse = ""))
  for (open in list(gzfile, bzfile, xzfile)) {
    # Two streams, as parallel compressors write, so that a cut may follow whole lines.
    write_to(open(path, "wb"), text)
    write_to(open(path, "ab"), charToRaw(paste(sub("G", "H", rows), collapse = "")))
    expect_identical(dim(read_expression(path)), c(2L, 1000L))
    whole <- readBin(path, "raw", 1e5)
    for (kept in c(20, 1500, length(whole) - c(1, 4, 9, 1000:1003))) {
      writeBin(whole[seq_len(kept)], path)
      expect_refusal(read_expression(path), "cut short")
    }
    for (at in c(1000, length(whole) - 1000)) {
      writeBin(replace(whole, at, !whole[at]), path)
      expect_refusal(read_expression(path), "damaged")
    }
  }
})

test_that("what R writes is read back", {
  path <- withr::local_tempfile()
  for (separator in c("\t", " ", ",")) {
    write.table(t(expected), path, sep = separator)
    expect_identical(read_expression(path, features_in = "rows")$values, expected)
  }
  frame <- data.frame(name = c("a \"b\"", "c,\nd"), class = c("+", "-"), x = c(0.5, 2), y = 3:4)
  write.csv(frame, path)
  data <- read_expression(path)
  expect_identical(data$values, cbind(x = setNames(frame$x, frame$name), y = c(3, 4)))
  expect_identical(data$samples$class, c("+", "-"))
})

test_that("the orientation comes from the file, the sheet or the argument", {
  unclear <- c("id,a,b,c", "u,1.5,2,3", "v,4,5.5,6")
  expect_refusal(read_text(unclear), "features_in")
  expect_identical(dim(read_text(unclear, features_in = "rows")), 3:2)
  expect_identical(dim(read_text(unclear, features_in = "columns")), 2:3)
  expect_identical(dim(read_text(unclear, samples = data.frame(k = c("a", "b", "c"), v = 1))), 3:2)
  expect_identical(dim(read_text(c(",GSM1,GSM2,GSM3", unclear[-1]))), 3:2)
  expect_identical(dim(read_text(c("a,b,c", "1.5,2,3", "4,5,6"))), 2:3)
  expect_identical(dim(read_text(c("sample,Protein,tBID", "a,1.5,2.5", "b,3,4"))), c(2L, 2L))
})

test_that("MetaboAnalyst's labels are found, in words or in numbers", {
  layout <- function(labels) c("Sample,a,b,c,d", labels, "101.10,1,2,3,4", "NA,5,6.5,7,8")
  words <- read_text(layout("Label,x,x,y,y"))
  expect_identical(words$samples$Label, c("x", "x", "y", "y"))
  expect_identical(colnames(words), c("101.10", "NA"))
  numbers <- read_text(layout("Label,0,0,1,1"))
  expect_identical(numbers$values, words$values)
  expect_identical(numbers$samples$Label, c(0, 0, 1, 1))
})

test_that("annotation is told from measurements", {
  genes <- read_text(c("Geneid\tChr\tLength\ta\tb", "7157\t17\t2500\t3\t0", "4609\tX\t900\t8\t2"))
  expect_identical(genes$values, rbind(a = c(`7157` = 3, `4609` = 8), b = c(0, 2)))
  lines <- c("id;class;day;arm;x", "7;0;01.02.2024;1;0,5", "8;1;13.02.2024;2;1,234")
  data <- read_text(lines)
  expect_identical(as.list(data$samples), list(
    id = c("7", "8"), class = c(0, 1), day = c("01.02.2024", "13.02.2024")
  ))
  expect_identical(quiet_study(data, "class", "arm")$values, cbind(x = c(`7` = 0.5, `8` = 1.234)))
  expect_identical(colnames(read_text(lines, annotation = "arm")), "x")
})

test_that("ambiguous or damaged tables are refused with the cause", {
  ambiguous <- c("sample\tx", "a\t1,234", "b\t987")
  expect_refusal(read_text(ambiguous), "1,234.*decimal")
  expect_identical(c(read_text(ambiguous, decimal = ".")$values), c(1234, 987))
  expect_identical(c(read_text(ambiguous, decimal = ",")$values), c(1.234, 987))
  expect_refusal(read_text(sub("-0.25", "\"1,234\"", clean)), "1,234.*decimal")
  counts <- chartr("\t,", ";.", ambiguous)
  expect_refusal(read_text(counts), "1.234.*decimal")
  expect_identical(c(read_text(counts, decimal = ",")$values), c(1234, 987))
  expect_refusal(read_text(sub("980", "980 pg", clean)), "TP53.*980 pg.*002")
  expect_refusal(read_text(sub("980", "980 pg", by_gene)), "TP53.*980 pg.*002")
  for (line in 2:5) {
    short <- replace(clean, line, sub(",[^,]*$", "", clean[line]))
    expect_refusal(read_text(short), paste("Line", line))
    expect_refusal(read_text(replace(clean, line, paste0(clean[line], ",1"))), paste("Line", line))
  }
  expect_refusal(read_text(clean[-1]), "no header")
  expect_identical(colnames(read_text(c("sample,9.5,1.25", "a,1,2", "b,3,4"))), c("9.5", "1.25"))
  expect_refusal(read_text(clean[1]), "no table")
  expect_refusal(read_text(c("a,b", "x,y", "x,z"), features_in = "columns"), "no column of")
  expect_refusal(read_text("", eol = ""), "empty")
  expect_refusal(read_expression(tempfile()), "no file")
  expect_refusal(read_text(clean, orientation = "rows"), "Unknown argument")
  expect_refusal(read_text(clean, sheet = 1), "only to a workbook")
  expect_refusal(check_file_size(2e10, most_text_bytes), "10,000 MB")
})

test_that("the user's words and numbers for a missing value are honoured", {
  data <- read_text(sub("980", "<LOD", clean), na = c("<LOD", "7"))
  expect_identical(data$values, replace(expected, c(6, 8), NA))
})

test_that("text far down a long file is found", {
  lines <- c("gene,a,b", sprintf("G%d,%d.5,2", 1:3000, 1:3000))
  expect_refusal(read_text(replace(lines, 2501, "late,oops,2")), "late.*oops.*\"a\"")
  expect_identical(read_text(replace(lines, 2501, "late,n/a,2"))$values[, "late"], c(a = NA, b = 2))
})

test_that("a sample sheet joins by name", {
  sheet <- c("Our samples", "status;id", "b;011", "a;001", "z;999", "b;002", "a;010")
  data <- read_text(by_gene, samples = text_file(sheet))
  expect_identical(data$samples$status, c("a", "b", "a", "b"))
  expect_warning(data <- read_text(by_gene, samples = text_file(sheet[-3])), "no row for \"011\"")
  expect_identical(data$samples$status, c("a", "b", "a", NA))
  expect_refusal(read_text(by_gene, samples = text_file(c(sheet, "b;001"))), "several rows.*001")
  expect_refusal(read_text(by_gene, samples = data.frame(id = 1:4)), "No column")
})

test_that("repeated and date-mangled names are listed, and none is dropped", {
  lines <- c(by_gene, "TP53\t0\t20\t0\t1")
  expect_warning(data <- read_text(lines), "Repeated: \"TP53\"")
  expect_identical(colnames(data), c("IL-6", "TP53", "TP53"))
  expect_identical(read_text(lines, collapse = TRUE)$values["002", "TP53"], 500)
  expect_warning(read_text(sub("TP53", "2-Sep", by_gene)), "dates.*2-Sep")
})

test_that("a workbook gives what its text would", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  reference <- read_text(clean)
  book <- openxlsx::createWorkbook()
  for (name in c("notes", "data", "genes")) openxlsx::addWorksheet(book, name)
  openxlsx::writeData(book, "notes", "Measured in spring")
  openxlsx::writeData(book, "data", "Serum study", 2, 2)
  openxlsx::writeData(book, "data", as.data.frame(reference), 2, 4)
  openxlsx::writeData(book, "genes", data.frame(gene = as.Date("2024-03-01") + 0:1, a = 1, b = 2))
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::saveWorkbook(book, path)
  expect_message(expect_identical(read_expression(path)[1:3], reference[1:3]), "sheet \"data\"")
  expect_warning(read_expression(path, sheet = "genes"), "dates.*2024-03-01")
  expect_refusal(read_expression(path, sheet = 4), "at most 3")
  expect_identical(read_expression(text_file(clean, ".xlsx")), reference)
  for (extension in c(".xls", ".txt")) {
    renamed <- withr::local_tempfile(fileext = extension)
    file.copy(path, renamed)
    expect_identical(read_expression(renamed, sheet = "data"), reference)
  }
  writeBin(readBin(path, "raw", 2000), renamed)
  expect_refusal(read_expression(renamed), "not an Excel workbook")
})

test_that("scrambled files give data or an error of ours", {
  withr::local_seed(1)
  pieces <- c(",", ",", "\n", "\n", "\"", ";", "\t", " ", "NA", "1", "0.5", "x", "{", "\r", "#1.2")
  for (i in 1:60) {
    characters <- strsplit(paste(clean, collapse = "\n"), "")[[1]]
    at <- sample(length(characters), sample(c(1, 3, 40), 1))
    characters[at] <- sample(pieces, length(at), TRUE)
    result <- tryCatch(
      suppressWarnings(read_text(characters, eol = "")),
      regulanet_error = function(error) NULL
    )
    expect_identical(dim(result), c(nrow(result$samples), nrow(result$features)))
  }
})

test_that("the bundled data are as their page says", {
  read <- function(file) read_expression(system.file("extdata", file, package = "regulanet"))
  csf <- read("alzheimer_csf.csv.gz")
  expect_identical(dim(csf), c(333L, 127L))
  expect_identical(c(table(csf$samples$diagnosis)), c(Control = 242L, Impaired = 91L))
  colon <- read("colon.csv.gz")
  expect_identical(dim(colon), c(62L, 500L))
  expect_identical(c(table(colon$samples$tissue)), c(normal = 22L, tumour = 40L))
})

test_that("a chart sheet is passed over", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  book <- openxlsx::createWorkbook()
  openxlsx::addWorksheet(book, "data")
  book$addChartSheet("chart")
  openxlsx::writeData(book, "data", as.data.frame(read_text(clean)))
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::saveWorkbook(book, path)
  expect_refusal(read_expression(path, sheet = "chart"), "chart")
  expect_identical(read_expression(path)$values, expected)
})

test_that("a copy that cannot be written is an error", {
  expect_refusal(append_bytes(raw(10), file.path(tempfile(), "copy")), "could not be written")
})

test_that("a gene whose name is a word for a non-detect does not make the values cycles", {
  for (corner in c("", "gene")) {
    rows <- c("TP53,7.5,8.5,9.5", "NOCT,6.5,7.25,8", "MYC,9.5,8.5,7.75")
    data <- read_text(c(paste0(corner, ",GSM1,GSM2,GSM3"), rows))
    expect_identical(data$scale, "unknown")
    expect_identical(data$values[, "NOCT"], c(GSM1 = 6.5, GSM2 = 7.25, GSM3 = 8))
  }
})

test_that("a sheet is joined by how the names begin only if its column is named", {
  lines <- c("gene,P_1_S3_L001,P_10_S2_L001,P_1_b_S1_L001", "TP53,1.5,2.5,3.5", "MYC,4.5,5.5,6.5")
  sheet <- data.frame(arm = c("x", "y", "z"), tube = c("P_10", "P_1_b", "P_1"))
  expect_refusal(read_text(lines, samples = sheet), "set `sample_key = \"tube\"`")
  expect_identical(
    read_text(lines, samples = sheet, sample_key = "tube")$samples$arm, c("z", "x", "y")
  )
  expect_refusal(
    read_text(lines, samples = sheet[c(1:3, 1L), ], sample_key = "tube"), "several rows"
  )
})

test_that("a row that is both flagged and unnamed is counted once", {
  wells <- c("Well,Content,Sample,Target,Cq", "A1,Unkn,a,IL6,21.5", "A2,NTC,,IL6,")
  expect_length(grep("^Left out", read_text(wells)$notes), 1L)
})
