expected <- rbind(a = c(p1 = 1.5, p2 = 4), b = c(2, NA), c = c(3, 6))

test_that("a GCT file takes its classes from a CLS file", {
  gct <- tabbed("#1.2||", "2|3||", "Name|Description|a|b|c", "p1|5' \"end|1.5|2|3", "p2|7|4||6")
  path <- text_file(gct, ".gct")
  expect_identical(read_expression(path)$values, expected)
  for (labels in c("0 1 0", "ALL AML ALL", "1 2 1", "x\ty x")) {
    cls <- text_file(c("3 2 1", "# ALL AML", labels))
    expect_identical(read_expression(path, cls = cls)$samples$class, c("ALL", "AML", "ALL"))
  }
  beside <- withr::local_file(sub("gct$", "cls", path))
  writeLines(c("3 2 1", "#ALL AML", "AML ALL ALL"), beside)
  expect_identical(read_expression(path)$samples$class, c("AML", "ALL", "ALL"))
  writeLines(c("3 2 1", "#ALL AML", "1 0 0"), beside)
  expect_refusal(read_expression(path), "\"ALL\" to GSEA.*\"AML\" to GenePattern")
  expect_null(read_expression(path, cls = FALSE)$samples$class)
  writeLines(c("#numeric", "#dose", "0.5 1 2", "#day", "3 2", "1"), beside)
  expect_identical(
    as.list(read_expression(path)$samples[-1]), list(dose = c(0.5, 1, 2), day = 3:1 + 0)
  )
  writeLines(c("2 2 1", "# ALL AML", "1 0"), beside)
  expect_refusal(read_expression(path), "2 labels.*3 samples")
  expect_refusal(read_text(gct[-5]), "promises 2 features")
})

test_that("GCT 1.3 carries annotation on both sides", {
  data <- read_text(tabbed(
    "#1.3", "2|3|2|2", "id|score|about|a|b|c", "age|na|na|50|61|-666", "arm|na|na|x|y|x",
    "p1|0.3|\"lone|1.5|2|3", "p2|0.9|-666|4|-666|6"
  ))
  expect_identical(data$values, expected)
  expect_identical(as.list(data$samples[-1]), list(age = c(50, 61, NA), arm = c("x", "y", "x")))
  expect_identical(as.list(data$features[-1]), list(score = c(0.3, 0.9), about = c("\"lone", NA)))
})

test_that("MaxQuant's decoys go, and its zeros are missing", {
  lines <- tabbed(
    paste0(
      "Protein IDs|Gene names|Peptides|Intensity|Intensity a|Intensity b|LFQ intensity a|",
      "LFQ intensity b|Only identified by site|Reverse|Potential contaminant|id"
    ),
    "P1;P9|ALB|3|30|10|20|0|30000000000||||0", "REV__P2||1|2|1|1|1|1||+||1",
    "P3|KRT1|1|2|1|1|1|1|||+|2", "P4||1|2|1|1|1|1|+|||3", "P5|APOE|2|5|5|0|7|8||||4"
  )
  data <- read_text(lines)
  expect_identical(data$values, rbind(a = c(P1 = NA, P5 = 7), b = c(3e10, 8)))
  expect_identical(data$features$`Gene names`, c("ALB", "APOE"))
  plain <- rbind(a = c(P1 = 10, P5 = 5), b = c(20, NA))
  expect_identical(read_text(lines, intensity = "plain")$values, plain)
  expect_identical(read_text(gsub("LFQ intensity", "iBAQ", lines))$values, plain)
  expect_identical(read_text(chartr(" ", ".", lines))$values, data$values)
})

series <- tabbed(
  "!Series_title|\"A study\"", "!Series_geo_accession|\"GSE1\"", "",
  "!Sample_title|\"one\"|\"two\"|\"three\"", "!Sample_geo_accession|\"a\"|\"b\"|\"c\"",
  "!Sample_characteristics_ch1|\"state: sick\"|\"state: well\"|\"state: sick\"",
  "!Sample_characteristics_ch1|\"age: 50\"|\"age: 61\"|\"age: 47\"",
  "!Sample_platform_id|\"GPL1\"|\"GPL1\"|\"GPL1\"", "!series_matrix_table_begin",
  "\"ID_REF\"|\"a\"|\"b\"|\"c\"", "\"p1\"|1.5|2|3", "\"p2\"|4|null|6", "!series_matrix_table_end"
)

test_that("a GEO series matrix gives its values and characteristics", {
  data <- read_text(series)
  expect_identical(data$values, expected)
  expect_identical(data$samples$state, c("sick", "well", "sick"))
  expect_identical(data$samples$age, c(50, 61, 47))
  expect_identical(
    read_text(series, samples = data.frame(n = c("two", "three", "one"), k = 1:3))$samples$k,
    c(3L, 1L, 2L)
  )

  lines <- append(
    gsub("state:", "status:", series), tabbed("!Sample_status|Public|Public|Public"), 5
  )
  data <- read_text(sub("\"p1\"\t1.5", "007\t3000000000", sub("\"p2\"", "8", lines)))
  expect_identical(data$values["a", ], c(`007` = 3e9, `8` = 4))
  expect_identical(data$samples$status, c("sick", "well", "sick"))
  expect_identical(data$samples$geo_status, rep("Public", 3))
})

test_that("a GEO file with no values, cut short or of another kind says which", {
  expect_refusal(read_text(series[-(11:12)]), "no values")
  expect_refusal(read_text(series[1:11]), "cut short")
  expect_refusal(read_text(series[1:5]), "cut short")
  expect_refusal(read_text(c("^DATABASE = Geo", "^SERIES = GSE1")), "series matrix")
})

test_that("a GEO DataSet gives its subsets, and its probes collapse to genes", {
  subset <- function(n, name, samples) {
    paste(
      c("^SUBSET", "!subset_description", "!subset_sample_id", "!subset_type"), "=",
      c(paste0("GDS1_", n), name, samples, "disease state")
    )
  }
  lines <- tabbed(
    "^DATABASE = Geo", "^DATASET = GDS1", "!dataset_title = A study",
    subset(1, "well", "GSM2"), subset(2, "sick", "GSM3,GSM1"), "^DATASET = GDS1",
    "#ID_REF = probe", "#IDENTIFIER = gene", sprintf("#GSM%d = Value", 1:3), "!dataset_table_begin",
    "ID_REF|IDENTIFIER|GSM1|GSM2|GSM3", "p1|MYC|1.5|2|3", "p2|MYC|4|null|6", "!dataset_table_end"
  )
  data <- read_text(lines)
  expect_identical(data$values, `rownames<-`(expected, paste0("GSM", 1:3)))
  expect_identical(data$samples$disease.state, c("sick", "well", "sick"))
  expect_identical(c(read_text(lines, collapse = "IDENTIFIER")$values), c(2.75, 2, 4.5))
})

test_that("a format that is not supported is called by its name", {
  path <- withr::local_tempfile()
  saveRDS(expected, path)
  expect_refusal(read_expression(path), "saveRDS")
  writeBin(as.raw(c(0x89, 0x48, 0x44, 0x46, 0x0d, 0x0a, 0x1a, 0x0a, 0)), path)
  expect_refusal(read_expression(path), "HDF5")
  expect_refusal(read_text(c("##fileformat=VCFv4.2", "#CHROM\tPOS")), "VCF")
  expect_refusal(read_text(c("^Annotation", "!Annotation_date = 2016")), "platform")
  expect_refusal(read_text(tabbed("Modified sequence|Raw file|Intensity", "_AK_|a|1")), "evidence")
})

test_that("a format refuses arguments, and files, that are not its own", {
  for (format in file_formats()) {
    expect_true(
      is.function(format$detect) && is.function(format$read) && is.character(format$label)
    )
  }
  expect_refusal(read_text(series, intensity = "lfq"), "intensity.*read as a file from GEO")
  for (name in names(file_formats())) {
    result <- tryCatch(
      read_text(c("gene,a,b", "g1,1.5,2", "g2,3,4"), format = name),
      regulanet_error = function(error) NULL
    )
    expect_true(is.null(result) || identical(dim(result), c(2L, 2L)), label = name)
  }
})

test_that("a format that may hold any values states no scale", {
  tables <- list(
    c("gene,a,b", "p1,900,70", "p2,0,3"), c("sample,gene,counts", "a,p1,900", "b,p1,70"),
    tabbed("#1.2", "1|2", "Name|Description|a|b", "p1|x|900|70"), series
  )
  for (lines in tables) expect_identical(read_text(lines)$scale, "unknown")
})
