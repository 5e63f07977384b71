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
    expect_identical(as_table(read_quietly(folder)[1, ])$unit, "counts")
    expect_null(as_table(log1p(read_quietly(folder)))$unit)
  }
  expect_refusal(read_expression(folder, tx2gene = genes[2:1]), "none of the transcripts")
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
  expect_refusal(read_expression(run(matrix[-7])), "cut short")
  expect_refusal(read_expression(run(replace(matrix, 3, "3 2 2000000000"))), "too large")
  expect_refusal(read_expression(run(replace(matrix, 3, "4 2 4"))), "4 features.*name 3")
})
