cycles <- rbind(a = c(IL6 = 20.5, TNF = 40), b = c(31, 25))

wells <- c(
  "A1|false|a|IL6|UNKNOWN|20|81.5", "A2|false|a|IL6|UNKNOWN|21|81.4", "A3|true|a|IL6|UNKNOWN|9|70",
  "A4|false|a|TNF|UNKNOWN|Undetermined|60", "A5|false|a|TNF|UNKNOWN|Undetermined|61",
  "A6|false|b|IL6|UNKNOWN|31|81", "A7|false|b|IL6|UNKNOWN|Undetermined|60",
  "A8|false|b|TNF|UNKNOWN|25|79", "A9|false|b|TNF|NTC|38|66", "A10|false|||||"
)

test_that("an instrument's export gives each sample's mean cycles, without controls", {
  header <- "Well|Omit|Sample Name|Target Name|Task|C\u0442|Tm1"
  sections <- tabbed(
    "* Block Type = 96", "", "[Amplification Data]", "Well|Cycle|Target Name|Rn",
    sprintf("A1|%d|IL6|0.5", 1:200), "", "[Results]", header, wells[1:3], "", wells[-(1:3)], "",
    "[Melt Curve]", "Well|Reading|Temperature", "A1|1|60"
  )
  saved <- chartr("|.", ";,", c("Block Type|96", "", header, wells, "", "Analysis Type|Singleplex"))
  for (lines in list(sections, saved)) {
    data <- read_text(lines)
    expect_identical(data$values, cycles)
    expect_identical(data$scale, "ct")
  }
  expect_refusal(read_text(sections[1:100]), "no column of Ct")
  expect_refusal(read_text(saved, features_in = "columns"), "does not apply")
  expect_refusal(read_text(c("Include,Pos,Name,Cp", "True,A1,a,20")), "which target")
})

test_that("each maker's non-detect lies after every measured cycle", {
  lines <- c("Well,Sample,Target,Cq", "A1,a,IL6,20.5", "A2,b,IL6,31", "A3,b,TNF,25")
  for (none in c("NaN", "N/A", "", "0", "999", "No Ct", "ND", ">40", "-1")) {
    expect_identical(read_text(c(lines, paste0("A4,a,TNF,", none)))$values, cycles, label = none)
  }
  late <- read_text(c("Sample,Gene,Ct", "a,IL6,Undetermined", "b,IL6,43.2"))
  expect_identical(c(late$values), c(44, 43.2))
  fluidigm <- c(
    "Chamber,Sample,Sample,Sample,FAM,FAM,Ct", "ID,Name,Type,rConc,Name,Type,Value",
    "S1-A1,a,Unknown,1,IL6,Test,20.5", "S1-A2,a,Unknown,1,TNF,Test,999",
    "S2-A1,n,NTC,1,IL6,Test,999"
  )
  expect_identical(read_text(fluidigm)$values, cycles["a", , drop = FALSE])
})

test_that("wide and long tables of the same wells agree, in any order", {
  withr::local_seed(1)
  for (round in 1:10) {
    ct <- array(round(stats::runif(24, 18, 38), 1), c(2, 3, 4))
    ct[sample(24, 6)] <- NA
    wanted <- apply(ct, 2:3, function(x) if (all(is.na(x))) 40 else mean(x, na.rm = TRUE))
    dimnames(wanted) <- list(letters[1:3], paste0("G", 1:4))
    text <- ifelse(is.na(ct), "Undetermined", ct)
    long <- paste(letters[slice.index(ct, 2)], paste0("G", slice.index(ct, 3)), text, sep = ",")
    by_row <- apply(cbind(rep(letters[1:3], each = 2), matrix(text, 6)), 1, paste, collapse = ",")
    by_gene <- apply(cbind(paste0("G", 1:4), t(matrix(text, 6))), 1, paste, collapse = ",")
    forms <- list(
      c("Sample,Target,Ct", sample(long)), c("sample,G1,G2,G3,G4", by_row),
      c("Well,Sample,G1,G2,G3,G4", paste0("A", 1:6, ",", by_row)), c("gene,a,a,b,b,c,c", by_gene)
    )
    for (lines in forms) {
      data <- read_text(lines)
      expect_equal(data$values[letters[1:3], colnames(wanted)], wanted)
      expect_identical(data$scale, "ct")
    }
  }
})

test_that("only technical replicates are averaged, and only cycles are undetermined", {
  visits <- c("Sample,Day,Target,Ct", "a,1,IL6,20", "a,2,IL6,25")
  expect_refusal(read_text(visits), "several values.*sample_column")
  expect_identical(c(read_text(visits, sample_column = c("Sample", "Day"))$values), c(20, 25))
  expect_refusal(read_text(c("Sample,Side,Target,Ct", "a,L,IL6,20", "a,R,IL6,25")), "several")
  coded <- c("sample,IL6", "a,-1", "a,30.5", "b,999", "c,25", "d,26")
  expect_identical(c(read_text(coded, scale = "ct")$values), c(30.5, 40, 25, 26))
  deltas <- c("sample,IL6", "a,-1", "b,0", "c,2.5")
  expect_identical(c(read_text(deltas, scale = "ct")$values), c(-1, 0, 2.5))
  wide <- c("sample,side,IL6", "1,x,20.5", "1,y,25", "2,y,Undetermined")
  expect_warning(expect_identical(c(read_text(wide)$values), c(20.5, 25, 40)), "repeated")
  expect_identical(dim(read_text(c("sample,ER,SNP,IL6", "a,pos,CT,1.5", "b,neg,CC,2"))), 2:1)
  melting <- read_text(c("Sample,Tm,IL6,TNF", "a,80.5,20.5,Undetermined", "b,81,31,25"))
  expect_identical(melting$values, cycles)
  expect_identical(melting$samples$Tm, c(80.5, 81))
  unknown <- paste0("p", 1:3, ",m", rep(1:2, 6), ",", c("Undetermined", 21:31))
  expect_refusal(read_text(c("Patient,miRNA,Ct", unknown)), "seems to be long")
  labels <- read_text(c("sample,call,IL6", "a,Undetermined,20.5", "b,ill,25", "c,ill,22"))
  expect_identical(labels$scale, "unknown")
  expect_refusal(read_text(c("sample,IL6", "a,900.5", "b,Undetermined", "c,700")), "text among")
})

test_that("a non-detect is the least amount, and the same whatever else its file holds", {
  withr::local_seed(1)
  ill <- rep(c("well", "ill"), each = 15)
  frame <- data.frame(round(noise_matrix(30, 3) + 30 - 3 * outer(ill == "ill", 1:3 == 1), 1))
  frame$m1[1] <- "ND"
  data <- suppressMessages(expression_data(frame, scale = "ct"))
  expect_identical(data$values[[1]], 40)
  fit <- suppressMessages(
    regulanet(data, ill, include = "m1", size = 2, folds = 0, positive = "ill")
  )
  expect_gt(marker_table(fit)$fold_change[fit$panel == "m1"], 4)
  energy <- function(x) suppressMessages(predict(fit, x, type = "energy", abstain = FALSE))[1, ]
  alone <- energy(frame[1, ])
  expect_identical(energy(data), alone)
  frame[2, ] <- 44.5
  expect_identical(energy(suppressMessages(expression_data(frame, scale = "ct"))), alone)
})

counts <- rbind(a = c(IL6 = 10, ACTB = 900), b = c(0, 700))

test_that("NanoString's lanes and tables agree, without their controls", {
  lane <- function(id, n, class = "") {
    c(
      "<Header>", "FileVersion,1.7", "</Header>", "", "<Sample_Attributes>", paste0("ID,", id),
      "</Sample_Attributes>", "<Lane_Attributes>", "ID,4", "</Lane_Attributes>", "<Code_Summary>",
      "CodeClass,Name,Accession,Count", "Positive,POS_A(128),E1,9000", "Negative,NEG_A(0),E2,3",
      sprintf(c("Endogenous%s,IL6,N1,%d", "Housekeeping%s,ACTB,N2,%d"), class, n), "</Code_Summary>"
    )
  }
  folder <- withr::local_tempdir()
  writeLines(lane("P1", c(10, 900)), file.path(folder, "a.RCC"))
  writeLines(lane("P2", c(0, 700)), file.path(folder, "b.RCC"))
  for (id in list(c("P2", "P1"), c("b.RCC", "a.RCC"))) {
    data <- suppressMessages(read_expression(folder, samples = data.frame(id, k = 2:1)))
    expect_identical(unname(data$values), unname(counts))
    expect_identical(data$samples$k, 1:2)
    expect_identical(data$scale, "counts")
  }
  expect_identical(ncol(read_text(lane("P1", 1:2), keep_flagged = TRUE)), 4L)
  expect_refusal(read_text(utils::head(lane("P1", 1:2), -2)), "cut short")
  plexset <- read_text(lane("P", c(10, 900, 0, 700), rep(c("1s", "2s"), each = 2)))
  expect_identical(unname(plexset$values), unname(counts))

  nsolver <- c(
    "Probe Name,Accession #,Class Name,% Samples above Threshold,Avg Count,a,b",
    "IL6,N1,Endogenous,50,5,10,0", "POS_A,E1,Positive,100,9,9,9",
    "ACTB,N2,Housekeeping,100,800,900,700"
  )
  collector <- c(
    "File Attributes,,,,", "Sample ID,,,a,b", "Binding Density,,,0.2,0.3", ",,,,",
    "Code Class,Name,Accession,,", "Positive,POS_A,E1,9,9", "Endogenous,IL6,N1,10,0",
    "Housekeeping,ACTB,N2,900,700"
  )
  for (lines in list(nsolver, collector)) expect_identical(read_text(lines)$values, counts)
  expect_identical(read_text(collector)$samples$`Binding Density`, c(0.2, 0.3))
  expect_identical(read_text(sub("900", "900.5", nsolver))$scale, "linear")
})

amounts <- rbind(S1 = c(Ala = 120.5, Gly = NA), S2 = c(300, 45))

test_that("Metabolon's sheet and its later workbook agree", {
  data <- read_text(c(
    ",,,CLIENT_ID,7,9", ",,,SAMPLE_NAME,S1,S2",
    "PATHWAY_SORTORDER,BIOCHEMICAL,MASS,Group   HMDB,1,2", "17,Ala,89.1,H1,120.5,300",
    ",Gly,75,,,45"
  ))
  expect_identical(data$values, amounts)
  expect_identical(as.list(data$samples[-1]), list(CLIENT_ID = c("7", "9"), Group = c(1, 2)))
  expect_identical(data$features$HMDB, c("H1", NA))
  expect_identical(data$scale, "linear")
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  values <- stats::setNames(data.frame(c("S1", "S2"), amounts), c("PARENT_SAMPLE_NAME", 35, 50))
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::write.xlsx(file = path, list(
    `Chemical Annotation` = data.frame(
      CHEM_ID = c(50, 35), COMP_ID = 1:2, PLATFORM = "x", CHEMICAL_NAME = c("Gly", "Ala")
    ),
    `Sample Meta Data` = data.frame(PARENT_SAMPLE_NAME = c("S2", "S1"), GROUP = c("y", "x")),
    `Peak Area Data` = values, `Log Transformed Data` = values
  ))
  data <- suppressMessages(read_expression(path))
  expect_identical(data$values, amounts)
  expect_identical(data$samples$GROUP, c("x", "y"))
  expect_identical(suppressMessages(read_expression(path, sheet = 4))$scale, "ln")
})

test_that("Biocrates' limits, statuses and standards are no measurements", {
  data <- read_text(c(
    "Sample Bar Code,Sample Type,Sample Volume,Measurement Time,Ala,Ala Status,Gly,Gly Status",
    ",,,Class,amino,,amino,", ",Valid is green,,LOD (calc.),9,,2,", ",,,,,,,",
    "Q1,QC Level 2,10,noon,1,< LOD,1,< LOD", "S1,Sample,10,noon,120.5,Valid,-Infinity,< LOD",
    "S2,Sample,10,noon,300,Valid,45,< LOD", ",,,,,,,", ",#MetIDQ Retention Time,,,,,,",
    "S1,Sample,10,noon,1.2,Valid,2.4,Valid"
  ))
  expect_identical(data$values, amounts)
  expect_identical(data$features$`LOD (calc.)`, c(9, 2))
  expect_identical(data$scale, "linear")
})

test_that("Metabolomics Workbench gives each sample's factors", {
  table <- c(
    "Samples\tS1\tS2", "Factors\tSex:F | Diet:Fat\tSex:M | Diet:Lean", "Ala\t120.5\t300",
    "Gly\t\t45"
  )
  lines <- c(
    "#METABOLOMICS WORKBENCH",
    "SUBJECT_SAMPLE_FACTORS  \tp2\tS2\tSex:M | Diet:Lean\tAge=61; Site=x",
    "SUBJECT_SAMPLE_FACTORS  \tp1\tS1\tSex:F | Diet:Fat\tAge=50", "MS_METABOLITE_DATA:UNITS\tuM",
    "MS_METABOLITE_DATA_START", table, "MS_METABOLITE_DATA_END", "METABOLITES_START", "name\tri"
  )
  for (data in list(read_text(table), read_text(lines))) {
    expect_identical(data$values, amounts)
    expect_identical(data$samples$Diet, c("Fat", "Lean"))
    expect_identical(data$scale, "linear")
  }
  expect_identical(data$samples$subject, c("p1", "p2"))
  expect_identical(data$samples$Age, c(50, 61))
  expect_identical(read_text(sub("uM", "Log2 ratio", lines))$scale, "log2")
  expect_refusal(read_text(lines[1:8]), "cut short")
})

test_that("MZmine's two exports agree, and join a sheet of files", {
  rows <- c("4,90.05,1.2,120.5,300,7,8,", "9,76.04,0.9,0,45,0,9,")
  kinds <- rep(c("area", "height"), each = 2)
  headers <- list(
    c("row ID,row m/z,row retention time", sprintf("S%d.mzML Peak %s", 1:2, kinds), ""),
    c("id,mz,rt", sprintf("datafile:S%d.mzML:%s", 1:2, kinds), "charge")
  )
  for (header in lapply(headers, paste, collapse = ",")) {
    data <- read_text(c(header, rows), samples = data.frame(file = c("S2.raw", "S1.raw"), k = 2:1))
    expect_identical(unname(data$values), unname(amounts))
    expect_identical(data$samples$k, 1:2)
    expect_identical(c(read_text(c(header, rows), intensity = "height")$values), c(7, 8, NA, 9))
  }
})

test_that("MetaPhlAn's profiles are read at one rank, alone or merged", {
  clades <- c("k__B", "k__B|g__X", "k__B|g__X|s__X_a", "k__B|g__X|s__X_b")
  wanted <- matrix(c(60.5, 0, 39.5, 100), 2, dimnames = list(c("a", "b"), clades[3:4]))
  rows <- paste(clades, "2|5", c(100, 100, 60.5, 39.5), c(100, 100, 0, 100), sep = "\t")
  merged <- c("#mpa_v30", "clade_name\tNCBI_tax_id\ta\tb", rows)
  expect_identical(read_text(merged)$values, wanted)
  expect_identical(read_text(merged)$scale, "linear")
  expect_identical(colnames(read_text(merged, intensity = "genus")), clades[[2]])
  turned <- c(
    paste(c("sample,class", clades), collapse = ","), "a,x,100,100,60.5,39.5", "b,y,100,100,0,100"
  )
  expect_identical(read_text(turned)$values, wanted)
  expect_identical(read_text(turned)$samples$class, c("x", "y"))
  folder <- withr::local_tempdir()
  header <- c(
    "#mpa_v30", "#SampleID\tMetaphlan_Analysis",
    "#clade_name\tNCBI_tax_id\trelative_abundance\tadditional_species"
  )
  writeLines(c(header, sub("[0-9]+$", "", rows)), file.path(folder, "a.txt"))
  writeLines(c(header, paste0(clades[-3], "\t2\t100\t")), file.path(folder, "b.txt"))
  expect_identical(suppressMessages(read_expression(folder))$values, wanted)
})

test_that("a data frame's word for a non-detect says whether it holds cycles", {
  withr::local_seed(1)
  values <- round(noise_matrix(20, 6) + 28 - 3 * outer(1:20 > 10, 1:6 == 1), 2)
  frame <- data.frame(class = rep(c("control", "ill"), each = 10), values)
  frame$m2[1:3] <- "Undetermined"
  expect_identical(suppressMessages(expression_data(frame))$scale, "ct")
  best <- marker_table(quiet_fit(frame, "class", size = 1, folds = 0))
  expect_identical(best$direction, "up")
  expect_equal(best$fold_change, 2^(mean(values[1:10, 1]) - mean(values[11:20, 1])))
  frame$m2[1:3] <- "Undetected"
  amounts <- suppressMessages(expression_data(frame))
  expect_identical(amounts$scale, "unknown")
  expect_lt(amounts$values[1, "m2"], min(values[-(1:3), 2]))
})
