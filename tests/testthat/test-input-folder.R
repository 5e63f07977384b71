expected <- rbind(a = c(TP53 = 3, MYC = 0), b = c(5, 8))

# A folder with these files, each given by its lines.
folder_of <- function(..., env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  files <- list(...)
  for (name in names(files)) {
    path <- file.path(folder, name)
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    connection <- if (endsWith(name, ".gz")) gzfile(path) else file(path)
    writeLines(tabbed(files[[name]]), connection)
    close(connection)
  }
  folder
}

read_quietly <- function(...) suppressMessages(read_expression(...))

test_that("HTSeq's files are a sample each, without their counters", {
  folder <- folder_of(
    a.counts.txt = c("TP53|3", "MYC|0", "__no_feature|90"),
    sheet.csv = c("sample,arm", "a,x", "b,y"),
    b.htseq.gz = c("MYC|8", "TP53|5", "__no_feature|70"), notes.txt = "Counted in spring"
  )
  data <- read_quietly(folder, samples = file.path(folder, "sheet.csv"))
  expect_identical(data$values, expected)
  expect_identical(data$samples$arm, c("x", "y"))
  expect_identical(data$scale, "counts")
  expect_identical(read_quietly(folder, collapse = TRUE)$scale, "counts")
  paths <- c(u = file.path(folder, "a.counts.txt"), v = file.path(folder, "b.htseq.gz"))
  expect_identical(rownames(read_quietly(paths)), c("u", "v"))
  writeLines("TP53\t3\nALB\t1", paths[[1]])
  expect_refusal(read_expression(paths), "same features.*MYC")
  expect_refusal(read_expression(folder_of(notes.txt = "Nothing")), "no files of counts")
})

test_that("STAR's files give the strand that is asked for", {
  star <- function(...) c("N_unmapped|9|9|9", "N_noFeature|9|90|9", ...)
  folder <- folder_of(
    a_ReadsPerGene.out.tab = star("TP53|3|0|2", "MYC|0|0|0"),
    b_ReadsPerGene.out.tab = star("TP53|5|0|5", "MYC|8|1|7")
  )
  data <- read_quietly(folder)
  expect_identical(data$values, expected)
  expect_match(data$notes, "looks stranded.*reverse", all = FALSE)
  expect_identical(data$scale, "counts")
  expect_identical(c(read_quietly(folder, intensity = "reverse")$values), c(2, 5, 0, 7))
})

test_that("featureCounts gives the same as one table or several", {
  counts <- function(samples, ...) {
    about <- c("Geneid|Chr|Start|End|Strand|Length", "TP53|17;17|1;9|5;20|-;-|17", "MYC|8|3|9|+|7")
    c(
      "# Program:featureCounts v2.0.1; Command:\"featureCounts\" \"-a\"",
      paste(about, c(samples, ...), sep = "|")
    )
  }
  sheet <- data.frame(sample = c("a", "b"))
  one <- tabbed(counts("bam/a.sorted.bam|bam/b.sorted.bam", "3|5", "0|8"))
  expect_identical(read_text(one, samples = sheet)$values, expected)
  folder <- folder_of(a.txt = counts("x/out.bam", 3, 0), b.txt = counts("y/out.bam", 5, 8))
  expect_identical(read_quietly(folder)$values, expected)
  expect_identical(read_quietly(folder)$scale, "counts")
  logged <- folder_of(a.txt = counts("x/out.bam", 3, 0), b.txt = counts("y/out.bam", 2.6, 3.2))
  expect_identical(read_quietly(logged)$scale, "unknown")
})

test_that("salmon's and kallisto's folders give tximport's counts", {
  skip_if_not_installed("tximport")
  quant <- function(header, form, counts) c(header, sprintf(form, 1:3, counts))
  salmon <- function(n) quant("Name|Length|EffectiveLength|TPM|NumReads", "t%d.2|900|750|1|%g", n)
  kallisto <- function(n) quant("target_id|length|eff_length|est_counts|tpm", "t%d.2|90|75|%g|1", n)
  genes <- data.frame(transcript = c("t1", "t2", "t3"), gene = c("TP53", "TP53", "MYC"))
  folders <- c(
    folder_of(`a/quant.sf` = salmon(c(0.5, 2.5, 0)), `b/quant.sf` = salmon(c(5, 0, 8))),
    folder_of(
      `a/abundance.tsv` = kallisto(c(0.5, 2.5, 0)), `b/abundance.tsv` = kallisto(c(5, 0, 8))
    )
  )
  for (folder in folders) {
    expect_identical(read_quietly(folder)$values["a", ], c(t1.2 = 0.5, t2.2 = 2.5, t3.2 = 0))
    expect_identical(read_quietly(folder, tx2gene = genes)$values, expected[, 2:1])
    expect_identical(as_table(read_quietly(folder)[1, ])$scale, "counts")
    expect_identical(as_table(log1p(read_quietly(folder)))$scale, "ln")
  }
  expect_refusal(read_expression(folder, tx2gene = genes[2:1]), "none of the transcripts")
})

test_that("RSEM's files are told apart by their columns, and bring their lengths", {
  skip_if_not_installed("tximport")
  isoforms <- function(n) {
    c(
      "transcript_id|gene_id|length|effective_length|expected_count|TPM",
      sprintf("t%d|TP53|1|%d|%d|%g", 1:2, c(500, 2000), n, n / c(500, 2000))
    )
  }
  folder <- folder_of(
    `genes/a.isoforms.results` = isoforms(c(10, 0)), `genes/b.isoforms.results` = isoforms(c(0, 40))
  )
  expect_identical(read_quietly(folder)$values, rbind(a = c(t1 = 10, t2 = 0), b = c(0, 40)))
  genes <- data.frame(c("t1", "t2"), "TP53")
  data <- read_quietly(folder, tx2gene = genes, samples = data.frame(id = c("b", "a")))
  expect_identical(c(data$values), c(10, 40))
  expect_equal(c(2^data$offsets$by_gene), c(500, 2000))
  by_gene <- c("gene_id|length|effective_length|expected_count|TPM", "TP53|1|500|10|1")
  expect_equal(c(2^read_quietly(folder_of(a.genes.results = by_gene))$offsets$by_gene), 500)
})

test_that("a 10x folder stays sparse", {
  matrix <- c(
    "%%MatrixMarket matrix coordinate integer general", "%", "3 2 4", "1 1 3", "1 2 5", "2 2 8",
    "3 1 99"
  )
  run <- function(matrix) {
    folder_of(
      matrix.mtx.gz = matrix, barcodes.tsv.gz = c("a", "b"), env = parent.frame(),
      features.tsv.gz = c(
        "E1|TP53|Gene Expression", "E2|MYC|Gene Expression", "C|CD3|Antibody Capture"
      )
    )
  }
  first <- run(matrix)
  data <- read_quietly(first)
  expect_s4_class(data$values, "dgCMatrix")
  expect_identical(as.matrix(data), expected)
  both <- read_quietly(c(x = first, y = run(matrix)))
  expect_s4_class(both$values, "dgCMatrix")
  expect_identical(rownames(both), c("a_x", "b_x", "a_y", "b_y"))
  expect_identical(both$scale, "counts")
  normalised <- sub(" 8$", " 80.5", sub("integer", "real", matrix))
  expect_identical(read_quietly(run(normalised))$scale, "unknown")
  expect_refusal(read_expression(run(matrix[-7])), "cut short")
  expect_refusal(read_expression(run(replace(matrix, 3, "3 2 2000000000"))), "too large")
  expect_refusal(read_expression(run(replace(matrix, 3, "4 2 4"))), "4 features.*name 3")
})

test_that("HTSeq's attributes are not samples, even if they are numbers", {
  data <- read_text(tabbed("TP53||1|3|5", "MYC|myc|2|0|8", "__no_feature|||9|9"))
  expect_identical(data$values, rbind(`1` = c(TP53 = 3, MYC = 0), `2` = c(5, 8)))
  expect_identical(c(read_text(tabbed("a|0.5", "b|2", "__no_feature|9"))$values), c(0.5, 2))
  headed <- tabbed("|a|b", "TP53|3|5", "MYC|0|8", "__no_feature|9|9")
  expect_identical(read_text(headed)$values, expected)
})

test_that("the GDC's files give counts or TPM, with the genes' names", {
  gdc <- tabbed(
    "# gene-model: GENCODE v36",
    "gene_id|gene_name|gene_type|unstranded|stranded_first|stranded_second|tpm_unstranded",
    "N_unmapped|||9|9|9|", "E1.1|TP53|coding|7|3|4|1.5", "E2.1|MYC|coding|11|6|5|2.5"
  )
  expect_identical(read_text(gdc)$values[1, ], c(E1.1 = 7, E2.1 = 11))
  expect_identical(c(read_text(gdc, intensity = "tpm")$values), c(1.5, 2.5))
  expect_identical(read_text(gdc, intensity = "tpm")$scale, "linear")
  expect_identical(unname(gene_names(read_text(gdc))), c("TP53", "MYC"))
})

test_that("RSEM's genes and isoforms give their expected counts", {
  skip_if_not_installed("tximport")
  rest <- "length|effective_length|expected_count|TPM|FPKM"
  genes <- tabbed(paste0("gene_id|transcript_id(s)|", rest), "A|a,b|9|8|3.5|1|2", "B|c|9|8|7|4|5")
  expect_identical(read_text(genes)$values[1, ], c(A = 3.5, B = 7))
  expect_identical(read_text(genes)$scale, "counts")
  expect_identical(read_text(genes, intensity = "tpm")$scale, "linear")
  expect_refusal(read_text(genes, intensity = "length_scaled"), "only .counts., .tpm")
  isoforms <- tabbed(paste0("transcript_id|gene_id|", rest), "a|A|9|8|1.5|1|2", "b|A|9|8|2|4|5")
  expect_identical(read_text(isoforms)$values[1, ], c(a = 1.5, b = 2))
  expect_identical(c(read_text(isoforms, tx2gene = data.frame(c("a", "b"), "A"))$values), 3.5)
})

test_that("a gene in a 10x folder keeps its name beside an antibody of that name", {
  folder <- folder_of(
    matrix.mtx = c("%%MatrixMarket matrix coordinate integer general", "2 2 2", "1 1 4", "2 2 9"),
    features.tsv = c("E1|CD19|Gene Expression", "ab|CD19|Antibody Capture"),
    barcodes.tsv = c("AA", "CC")
  )
  expect_identical(as.matrix(read_quietly(folder)), cbind(CD19 = c(AA = 4, CC = 0)))
  expect_identical(colnames(read_quietly(folder, keep_flagged = TRUE)), c("CD19_E1", "CD19_ab"))
})

test_that("a file a panel is joined side by side, by the samples' names", {
  one <- text_file(c("sample,class,IL6,TNF", "a,x,1.5,2.5", "b,y,3.5,4.5", "c,y,5.5,6.5"))
  two <- text_file(c("sample,class,IL6,NGF,APP", "c,y,7.5,8.5,1.1", "a,x,9.5,0.5,2.2"))
  data <- read_quietly(c(one = one, two = two))
  expect_identical(colnames(data), c("IL6_one", "TNF", "IL6_two", "NGF", "APP"))
  expect_identical(data$values[, "NGF"], c(a = 0.5, b = NA, c = 8.5))
  expect_identical(data$samples$class, c("x", "y", "y"))
  expect_match(data$notes, "Absent from some.*b", all = FALSE)
})

plate_file <- function(samples, targets, cycles, env = parent.frame()) {
  wells <- expand.grid(sample = samples, target = targets)
  rows <- paste(seq_along(cycles), wells$sample, wells$target, cycles, sep = ",")
  text_file(c("Well,Sample,Target,Cq", rows), env = env)
}

test_that("plates that each hold some samples and some targets make one table", {
  plates <- c(
    plate_file(c("a", "b"), "IL6", c(21.5, 22.5)), plate_file(c("d", "c"), "TNF", c(34.5, 33.5)),
    plate_file(c("c", "d"), "IL6", c(23.5, 24.5)), plate_file(c("a", "b"), "TNF", c(31.5, "NaN"))
  )
  data <- read_quietly(plates)
  expect_identical(data$scale, "ct")
  expect_identical(data$values, cbind(
    IL6 = c(a = 21.5, b = 22.5, c = 23.5, d = 24.5), TNF = c(31.5, 40, 33.5, 34.5)
  ))
  expect_match(data$notes, "^In 1 of 4 files: Took 1 non-detect", all = FALSE)
  expect_match(data$notes, "^Read as qPCR", all = FALSE)
  expect_match(data$notes, "^Joined 4 files", all = FALSE)
  expect_refusal(read_expression(plates[1:2]), "do not have the same features")

  third <- plate_file(c("a", "b", "c"), "MYC", c(25.5, 26.5, 27.5))
  expect_match(read_quietly(c(plates, third))$notes, "count as non-detects: \"d\"", all = FALSE)
})

test_that("plates may each repeat the reference gene", {
  data <- read_quietly(c(
    one = plate_file(c("a", "b"), c("ACTB", "IL6"), c(18.5, 19.5, 21.5, 22.5)),
    two = plate_file(c("a", "b"), c("ACTB", "TNF"), c(18.25, 19.25, 31.5, 32.5))
  ))
  expect_identical(data$values["b", ], c(ACTB_one = 19.5, IL6 = 22.5, ACTB_two = 19.25, TNF = 32.5))
})

test_that("subtracting a reference gene gives effects in delta delta Ct", {
  withr::local_seed(1L)
  y <- rep(c("control", "treated"), each = 8L)
  cycles <- 25 + noise_matrix(16L, 3L) / 4 + stats::rnorm(16L) - outer(y == "treated", c(0, 2, 0))
  x <- expression_data(cycles, scale = "ct")
  found <- suppressMessages(screen_markers(x[, 2:3] - x$values[, "m1"], y))
  delta <- cycles[, "m2"] - cycles[, "m1"]
  expect_equal(found$effect[found$marker == "m2"], mean(delta[1:8]) - mean(delta[9:16]))
})
