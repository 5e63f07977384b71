# Each file holds these proteins, and others that must be left out.
expected <- rbind(a = c(P1 = 10.5, P2 = NA), b = c(20, 40))

test_that("MaxQuant's labelled experiments give channels and ratios, not their totals", {
  tmt <- read_text(tabbed(
    paste0(
      "Protein IDs|Reporter intensity corrected 1|Reporter intensity corrected 1 x|",
      "Reporter intensity corrected 2 x|Reporter intensity count 1 x|Intensity x|Decoy"
    ),
    "P1|9|10.5|20|3|30|", "P2|9|0|40|3|40|", "P3|9|1|1|1|2|+"
  ))
  expect_identical(tmt$values, `rownames<-`(expected, c("1 x", "2 x")))
  silac <- tabbed(
    paste0(
      "Protein IDs|Ratio H/L normalized|Ratio H/L a|Ratio H/L normalized a|Ratio H/L count a|",
      "Ratio H/L b|Ratio H/L normalized b|Intensity H a"
    ),
    "P1|1|3|10.5|2|4|20|7", "P2|1|5|NaN|0|6|40|7"
  )
  expect_identical(read_text(silac)$values, expected)
  expect_identical(c(read_text(silac, intensity = "plain_ratio")$values), c(3, 4, 5, 6))
  sites <- read_text(tabbed(
    "Positions within proteins|Protein|Amino acid|Intensity a|Intensity a___1|Intensity b",
    "12;14|P1|S|10.5|1|20", "30|P1|T|0|1|40"
  ))
  expect_identical(sites$values, `colnames<-`(expected, c("P1_S12", "P1_T30")))
})

test_that("FragPipe gives one column a sample", {
  lines <- tabbed(
    paste0(
      "Protein|Protein ID|Gene|Protein Probability|Combined Spectral Count|a Spectral Count|",
      "b Spectral Count|a Unique Spectral Count|a Intensity|b Intensity|a Unique Intensity|",
      "a MaxLFQ Intensity|b MaxLFQ Intensity"
    ),
    "contam_x|P0||1|2|1|1|1|1|1|1|1|1", "x|P1|ALB|1|3|1|2|1|5|6|1|10.5|20",
    "y|P2|MYC|1|4|0|4|0|7|8|0|0|40"
  )
  data <- read_text(lines)
  expect_identical(data$values, expected)
  expect_identical(gene_names(data), c(P1 = "ALB", P2 = "MYC"))
  expect_identical(c(read_text(lines, intensity = "counts")$values), c(1, 2, 0, 4))
  expect_identical(colnames(read_text(lines, keep_flagged = TRUE)), c("P0", "P1", "P2"))
  switched_off <- c(lines[1], sub("\t[^\t]*\t[^\t]*$", "\t0\t0", lines[-1]))
  expect_identical(c(read_text(switched_off)$values), c(5, 6, 7, 8))
  expect_snapshot(invisible(read_expression(text_file(lines))))

  tmt <- tabbed(
    "Index|NumberPSM|ReferenceIntensity|a|b|RefInt_1", "P1|3|20|10.5|20|1", "P2|4|21|NA|40|1"
  )
  expect_identical(read_text(tmt)$values, expected)
})

test_that("DIA-NN's matrix and report agree, and paths match a sheet", {
  matrix <- tabbed(
    "Protein.Group|Protein.Names|Genes|N.Sequences|D:\\raw\\a.raw|/data/b.d",
    "P1|x|ALB|3|10.5|20", "cRAP-P9|y|KRT1|2|1|1", "P2|z|MYC|2||40"
  )
  data <- read_text(matrix, samples = data.frame(run = c("b", "a"), arm = c("y", "x")))
  expect_identical(data$values, expected)
  expect_identical(data$samples$arm, c("x", "y"))
  expect_identical(data$samples$name_in_file, c("D:\\raw\\a.raw", "/data/b.d"))
  edited <- paste(matrix, tabbed(c("logFC|Verdict", "0.5|up", "1|up", "2|down")), sep = "\t")
  expect_identical(c(read_text(edited)$values), c(expected))
  short <- c(matrix, tabbed("P3|z|MYC|2|5"))
  expect_identical(unname(read_text(short)$values[, "P3"]), c(5, NA))
  expect_refusal(read_text(paste(short, collapse = "\n"), eol = ""), "Line 5")

  report <- data.frame(
    Run = c("a", "a", "b", "b", "a"), Protein.Group = c("P1", "P1", "P1", "P2", "P2"),
    Genes = c("ALB", "ALB", "ALB", "MYC", "MYC"), PG.MaxLFQ = c(10.5, 10.5, 20, 40, 3),
    Q.Value = c(0, 0.001, 0, 0, 0.2), RT = 1:5
  )
  path <- withr::local_tempfile()
  data.table::fwrite(report, path, sep = "\t")
  data <- suppressMessages(read_expression(path))
  expect_identical(data$values, expected)
  expect_identical(gene_names(data), c(P1 = "ALB", P2 = "MYC"))
  skip_if_not_installed("nanoparquet")
  nanoparquet::write_parquet(report, path)
  expect_identical(suppressMessages(read_expression(path)), data)
})

test_that("Spectronaut's pivot and long reports agree", {
  pivot <- tabbed(
    "PG.ProteinGroups|PG.Qvalue|[1] a.PG.IBAQ|[1] a.PG.Quantity|[2] b.PG.Quantity",
    "P1|0|1;2|10,5|20", "P2|0|3|Filtered|40"
  )
  expect_identical(read_text(pivot)$values, expected)
  long <- read_text(tabbed(
    "R.Condition|R.FileName|PG.ProteinGroups|PG.Quantity|EG.IsDecoy", "x|a|P1|10.5|False",
    "y|b|P1|20|False", "y|b|P2|40|False", "y|b|P2|40|False", "x|a|P2|7|True"
  ))
  expect_identical(long$values, expected)
  expect_identical(long$samples$R.Condition, c("x", "y"))
})

test_that("Proteome Discoverer gives normalised abundances of master proteins", {
  data <- read_text(samples = data.frame(file = c("F1 127N", "F1 126"), k = 2:1), tabbed(
    paste0(
      "Master|Accession|Description|Contaminant|Abundance Ratio: (y) / (x)|",
      "Abundance: F1: 126, Sample, x|Abundances (Normalized): F1: 126, Sample, x|",
      "Abundances (Normalized): F1: 127N, Sample, y"
    ),
    "IsMasterProtein|P1|Albumin GN=ALB PE=1|False|2|1|10.5|20", "IsMasterProtein|P2||False|2|1||40",
    "None|P3||False|2|1|1|1", "IsMasterProtein|P4||True|2|1|1|1"
  ))
  expect_identical(c(data$values), c(expected))
  expect_identical(as.list(data$samples[c("group", "k")]), list(group = c("x", "y"), k = 1:2))
  expect_identical(gene_names(data), c(P1 = "ALB", P2 = NA))
})

test_that("Perseus has its types and its rows about the samples", {
  data <- read_text(tabbed(
    "a|b|Reverse|Peptides|Protein IDs", "#!{Type}E|E|C|N|T", "#!{C:Group}x|y|||",
    "#!{N:Age}50|61|||",
    "10.5|20||7|P1;P8", "NaN|40||3|P2", "1|1|+|1|P3"
  ))
  expect_identical(data$values, expected)
  expect_identical(as.list(data$samples[-1]), list(Group = c("x", "y"), Age = c(50, 61)))
  bare <- tabbed("a|b|N: Peptides|T: Name", "10.5|20|7|P1", "NaN|40|3|P2")
  expect_identical(read_text(bare)$values, expected)
})

test_that("mzTab gives abundances by assay, or else counts of spectra", {
  top <- tabbed(
    "MTD|mzTab-version|1.0.0", "MTD|ms_run[1]-location|file://x/a.mzML",
    "MTD|ms_run[2]-location|file://x/b.mzML", "MTD|assay[1]-ms_run_ref|ms_run[1]",
    "MTD|assay[2]-ms_run_ref|ms_run[2]", "MTD|study_variable[1]-assay_refs|assay[2]",
    "MTD|study_variable[1]-description|ill", ""
  )
  data <- read_text(c(top, tabbed(
    paste0(
      "PRH|accession|protein_abundance_assay[1]|protein_abundance_assay[2]|",
      "protein_abundance_study_variable[1]"
    ),
    "PRT|P1|10.5|20|20", "COM|a remark", "PRT|P2|null|40|40", "PRT|DECOY_P3|1|1|1"
  )))
  expect_identical(data$values, expected)
  expect_identical(data$samples$group, c(NA, "ill"))
  proteins <- c(top, tabbed("PRH|accession|taxid", "PRT|P1|1", "PRT|P2|1"))
  expect_refusal(read_text(proteins), "no abundances")
  spectra <- tabbed(
    "PSH|accession|spectra_ref", sprintf("PSM|P%d|ms_run[%d]:scan=1", c(1, 1, 2), c(1, 1, 2))
  )
  expect_identical(c(read_text(c(proteins, spectra))$values), c(2, 0, 0, 1))
})

test_that("Olink's long and wide exports agree, without their controls", {
  npx <- rbind(a = c(IL6_OID1 = 1.5, CTRL = 0, IL6_OID3 = 3), Control_1 = c(4, -0.5, 6))
  wide <- read_text(c(
    "Study,NPX Manager,,,,,,,,", "NPX data,,,,,,", "Panel,x,x,y,x,x,x",
    "Assay,IL6,CTRL,IL6,Inc Ctrl 1,QC Warning,QC Deviation from median",
    "Uniprot ID,P1,P2,P1,,,Inc Ctrl",
    "OlinkID,OID1,OID2,OID3,OID4,,", ",,,,,,", "a,1.5,0,3,1,Pass,0.1",
    "CONTROL_SAMPLE 1,1,1,1,1,Pass,0",
    "Control_1,4,-0.5,6,1,Warning,0.4", ",,,,,,", "LOD,1,1,1,1,,",
    "Missing Data freq.,5%,0%,0%,0%,,"
  ))
  expect_identical(wide$values, npx)
  expect_match(wide$notes, "flagged.*\"Control_1\"", all = FALSE)
  rows <- paste(
    rep(
      c("a;SAMPLE;x", "Control_1;SAMPLE;y", "n;NEGATIVE_CONTROL;", "n;NEGATIVE_CONTROL;"), each = 4
    ),
    c("OID1;IL6;assay", "OID2;CTRL;assay", "OID3;IL6;assay", "OID4;Other;ext_ctrl"),
    c(1.5, 0, 3, 1, 4, -0.5, 6, 1, 1:8), 1:16,
    sep = ";"
  )
  long <- read_text(c("SampleID;SampleType;Arm;OlinkID;Assay;AssayType;NPX;LOD", rows))
  expect_identical(long$values, npx)
  expect_identical(long$samples$Arm, c("x", "y"))
  by_panel <- read_text(c("SampleID,Panel,Assay,NPX", "a,x,IL6,1.5", "a,y,IL6,3", "a,y,TNF,2"))
  expect_identical(by_panel$values["a", ], c(IL6_x = 1.5, IL6_y = 3, TNF = 2))
  edited <- read_text(c("Sample,IL6,QC Deviation", "a,1.5,0.1", "b,3,0.2", "LOD,1,", "ULOQ,9,"))
  expect_identical(edited$values, cbind(IL6 = c(a = 1.5, b = 3)))
})

test_that("an ADAT gives its maker's values for samples and human proteins", {
  skip_if_not_installed("SomaDataIO")
  path <- system.file("extdata", "example_data10.adat", package = "SomaDataIO")
  adat <- SomaDataIO::read_adat(path)
  about <- SomaDataIO::getAnalyteInfo(adat)
  data <- suppressMessages(read_expression(path))
  expect_identical(rownames(data), adat$SampleId[adat$SampleType == "Sample"])
  expect_identical(
    colnames(data), about$AptName[about$Type == "Protein" & about$Organism == "Human"]
  )
  expect_identical(
    unname(data$values[, "seq.10001.7"]), adat$seq.10001.7[adat$SampleType == "Sample"]
  )
  expect_identical(gene_names(data)[["seq.10001.7"]], "RAF1")
  expect_identical(data$scale, "linear")
  cut <- withr::local_tempfile(fileext = ".adat")
  writeBin(readBin(path, "raw", file.size(path) - 5000), cut)
  expect_refusal(read_expression(cut), "cut short")
})

test_that("Illumina's detection p-values are not samples", {
  studio <- tabbed(
    "[Header]", "GSGX Version|1.9", "[Sample Probe Profile]",
    "TargetID|ProbeID|a.AVG_Signal|a.BEAD_STDERR|a.Detection Pval|b.AVG_Signal|b.Detection Pval",
    "x|P1|10.5|1|0.01|20|0", "y|P2||1|0.5|40|0"
  )
  expect_identical(read_text(studio)$values, expected)
  geo <- tabbed("ID_REF|a|Detection Pval|b|Detection Pval", "P1|10.5|0.01|20|0", "P2||0.5|40|0")
  expect_identical(read_text(geo)$values, expected)
})

test_that("FragPipe's sites and peptides are not named by their proteins", {
  sites <- c(
    "Index|Peptide|Protein|Protein ID|a MaxLFQ Intensity|b MaxLFQ Intensity",
    "P1_S4|AAAsK|sp_P1|P1|10.5|20", "P1_S9|CCCsK|sp_P1|P1|0|40"
  )
  expect_identical(colnames(read_text(tabbed(sites))), c("P1_S4", "P1_S9"))
  expect_identical(colnames(read_text(tabbed(sub("^.*?[|]", "", sites)))), c("AAAsK", "CCCsK"))
})

test_that("a ratio to zero in mzTab is missing", {
  lines <- tabbed(
    "MTD|mzTab-version|1.0.0", "PRH|accession|protein_abundance_assay[1]", "PRT|P1|INF", "PRT|P2|2"
  )
  expect_identical(c(read_text(lines)$values), c(NA, 2))
})

test_that("a search engine's scale follows the kind of value, and is unknown if it was logged", {
  scale_of <- function(header, values, ...) {
    read_text(tabbed(header, paste0("P1|", values), paste0("P2|", values)), ...)$scale
  }
  amounts <- c(
    maxquant = "Protein IDs|LFQ intensity a|LFQ intensity b",
    diann = "Protein.Group|Protein.Names|a.raw|b.raw",
    fragpipe = "Index|ReferenceIntensity|a|b",
    spectronaut = "PG.ProteinGroups|a.PG.Quantity|b.PG.Quantity",
    discoverer = "Accession|Abundance: F1: Sample|Abundance: F2: Sample",
    illumina = "ProbeID|a.AVG_Signal|b.AVG_Signal"
  )
  for (format in names(amounts)) {
    about <- if (format %in% c("diann", "fragpipe")) "1|" else ""
    header <- amounts[[format]]
    expect_identical(scale_of(header, paste0(about, "900.5|70")), "linear", label = format)
    expect_identical(scale_of(header, paste0(about, "9.8|6.1")), "unknown", label = format)
  }
  expect_identical(scale_of("Protein IDs|MS/MS count a|MS/MS count b", "3|0"), "counts")
  expect_identical(scale_of("Protein IDs|Ratio H/L a|Ratio H/L b", "0.5|70"), "unknown")
  expect_identical(scale_of("TargetID|a.AVG_Beta|b.AVG_Beta", "0|1"), "unknown")
  logs <- "PG.ProteinGroups|a.PG.Log2Quantity|b.PG.Log2Quantity"
  expect_identical(scale_of(logs, "9.8|6.1"), "log2")
  report <- tabbed("Run|Protein.Group|PG.MaxLFQ", "a|P1|900.5", "b|P1|70")
  expect_identical(read_text(report)$scale, "linear")
  perseus <- tabbed("a|b|T: Name", "900.5|70|P1", "800|60|P2")
  expect_identical(read_text(perseus)$scale, "unknown")
})

test_that("mzTab's abundances are linear, and its spectra are counts", {
  top <- tabbed("MTD|mzTab-version|1.0.0", "MTD|ms_run[1]-location|file://x/a.mzML")
  scale_of <- function(...) read_text(c(top, tabbed(...)))$scale
  expect_identical(scale_of("PRH|accession|protein_abundance_assay[1]", "PRT|P1|900.5"), "linear")
  expect_identical(scale_of("PRH|accession|num_psms_ms_run[1]", "PRT|P1|3"), "counts")
  spectra <- c("PSH|accession|spectra_ref", "PSM|P1|ms_run[1]:scan=1")
  expect_identical(scale_of("PRH|accession|taxid", "PRT|P1|1", spectra), "counts")
})

test_that("Olink's scale follows the kind of value, and outlasts new names and gaps", {
  # A plate's control has an NPX of zero, which says nothing of whether values were changed.
  lines <- c(
    "SampleID,OlinkID,Assay,NPX,Quantified_value,PCNormalizedNPX,Ct,Count",
    "a.raw,OID1,IL6,0,90.5,0,20.1,300", "b.raw,OID1,IL6,0,4.5,0,22.3,70"
  )
  kinds <- c(
    npx = "log2", quantified = "linear", plate_control = "log2", ct = "ct", counts = "counts"
  )
  sheet <- data.frame(id = c("b", "a"))
  for (kind in names(kinds)) {
    data <- read_text(lines, intensity = kind, samples = sheet, na = -999, collapse = TRUE)
    expect_identical(data$scale, kinds[[kind]], label = kind)
  }
  panels <- c(text_file(lines), text_file(sub("OID1,IL6", "OID2,TNF", lines)))
  expect_identical(suppressMessages(read_expression(panels))$scale, "log2")
  wide <- c("Assay,IL6,TNF", "OlinkID,OID1,OID2", "a,1.5,2", "b,0.5,3")
  expect_identical(read_text(c("NPX data,,", wide))$scale, "log2")
  expect_identical(read_text(wide)$scale, "unknown")
})

test_that("DIA-NN's sites, filters and contaminants are as its manual has them", {
  sites <- read_text(tabbed(
    "Protein|Protein.Names|Gene.Names|Residue|Site|Sequence|a.raw|b.raw",
    "P1|x|ALB|S|15|AAS|10.5|20", "P1|x|ALB|T|230|AAT|0|40", "cRAP-P9|y|KRT1|S|3|CCS|1|1"
  ))
  expect_identical(unname(sites$values), unname(expected))
  expect_identical(gene_names(sites), c(P1_S15 = "ALB", P1_T230 = "ALB"))
  precursors <- read_text(tabbed(
    "Protein.Group|Protein.Names|Precursor.Id|a.raw", "cRAP-P9|x|VATK2|1.5", "P1|y|CRAPEK2|2.5"
  ))
  expect_identical(colnames(precursors), "CRAPEK2")
  report <- read_text(tabbed(
    "Run|Protein.Group|PG.MaxLFQ|Global.Q.Value|Channel.Q.Value", "a|P1|10.5|0.01|0.05",
    "a|P2|7|0.02|0", "a|P3|7|0|0.2"
  ))
  expect_identical(colnames(report), "P1")
})

test_that("Olink's values are taken in its own order, and its flagged assays are named", {
  lines <- c(
    "SampleID,OlinkID,Assay,AssayQC,Ct,Quantified,IPCNormalizedNPX", "a,OID1,IL6,WARN,20,90.5,1.5",
    "a,OID2,TNF,PASS,21,70,2"
  )
  data <- read_text(lines)
  expect_identical(c(data$values), c(1.5, 2))
  expect_match(data$notes, "Assays kept.*: \"IL6\"[.]", all = FALSE)
  expect_identical(c(read_text(sub(",[^,]*$", "", lines))$values), c(90.5, 70))
})
