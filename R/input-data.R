#' The bundled data
#'
#' Three public studies come as gzipped CSV files with a row a sample, for [read_expression()]. Cite
#' the original study when you use one. Values have six significant digits, and sample names are
#' row numbers.
#'
#' @section `alzheimer_csf.csv.gz`:
#' 127 proteins in the cerebrospinal fluid of 333 people, as transformed in the source. The sample
#' columns are `diagnosis` (242 `Control`, 91 `Impaired`), `sex` and `genotype` (of apolipoprotein
#' E). The source's transformed age is left out.
#'
#' From `ad_data` in the CRAN package modeldata (MIT licence), after Kuhn and Johnson (2013),
#' *Applied Predictive Modeling*, Springer. The study is Craig-Schapiro et al. (2011), Multiplexed
#' immunoassay panel identifies novel CSF biomarkers for Alzheimer's disease diagnosis and
#' prognosis, *PLoS ONE* 6(4): e18850.
#'
#' @section `colon.csv.gz`:
#' The log2 expression of 500 genes in 62 colon samples, with the sample column `tissue` (22
#' `normal`, 40 `tumour`). They are the most variable of the source's 2,000, chosen without the
#' labels, with one probe a gene and no controls. The source does not record which samples share a
#' patient.
#'
#' From `Colon` in the CRAN package plsgenomics (GPL, version 2 or later). The study is Alon et al.
#' (1999), Broad patterns of gene expression revealed by clustering analysis of tumor and normal
#' colon tissues probed by oligonucleotide arrays, *PNAS* 96(12): 6745-6750.
#'
#' @section `blood_cells.csv.gz`:
#' UMI counts of 755 genes in 450 blood cells of one donor, with the sample column `type`: 150 each
#' of `B cell`, `NK cell` and `monocyte`, as they were sorted. The genes were chosen without the
#' labels: the 600 most variable, and the 170 transcription factors of `blood_regulators.txt`.
#'
#' From `pbmc_facs` in the CRAN package fastglmpca (GPL, version 2 or later), after 10x Genomics.
#' The study is Zheng et al. (2017), Massively parallel digital transcriptional profiling of single
#' cells, *Nature Communications* 8: 14049. The factors are the genes with the term GO:0003700 of
#' the Gene Ontology Consortium, in the Bioconductor package org.Hs.eg.db (Artistic-2.0).
#' @return Nothing: this page only describes files.
#' @examples
#' read_expression(system.file("extdata", "alzheimer_csf.csv.gz", package = "regulanet"))
#' read_expression(system.file("extdata", "colon.csv.gz", package = "regulanet"))
#' @name regulanet-data
NULL
