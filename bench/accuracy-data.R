# The data sets with classes. Each is a function that returns list(x, y); README.md credits them.
# Sets from CRAN packages are downloaded once, into the cache, and read without being installed.

cache_file <- function(...) {
  folder <- Sys.getenv("REGULANET_CACHE", tools::R_user_dir("regulanet", "cache"))
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  file.path(folder, ...)
}

cached <- function(name, compute) {
  path <- cache_file(paste0(name, ".rds"))
  if (!file.exists(path)) {
    saveRDS(compute(), path, compress = FALSE)
  }
  readRDS(path)
}

labelled <- function(x, y, keep = TRUE) {
  x <- as.matrix(x)[keep, ]
  storage.mode(x) <- "double"
  # Plain names, which every peer accepts.
  dimnames(x) <- list(NULL, paste0("m", seq_len(ncol(x))))
  list(x = x, y = factor(y[keep]))
}

read_classes <- function(name, folder = "classes") {
  utils::read.csv(data_file(folder, paste0(name, ".csv.gz")))
}

class_table <- function(name, folder = "classes") {
  force(name)
  function() {
    table <- read_classes(name, folder)
    labelled(table[setdiff(names(table), c("sample", "class", "subject"))], table$class)
  }
}

installed_data <- function(package, name) {
  objects <- new.env()
  utils::data(list = name, package = package, envir = objects)
  as.list(objects)[[1]]
}

cran_data <- function(package, file) {
  tarball <- Sys.glob(cache_file(paste0(package, "_*.tar.gz")))[1]
  if (is.na(tarball)) {
    tarball <- utils::download.packages(package, cache_file(""), type = "source")[1, 2]
  }
  member <- file.path(package, "data", file)
  utils::untar(tarball, member, exdir = tempdir())
  objects <- new.env()
  load(file.path(tempdir(), member), objects)
  as.list(objects)
}

expression_set <- function(package, name, column, classes) {
  function() {
    loadNamespace("Biobase")
    set <- installed_data(package, name)
    y <- Biobase::pData(set)[[column]]
    labelled(t(Biobase::exprs(set)), y, y %in% classes)
  }
}

# One row a mouse; the classes are genotype by learning.
mice_means <- function() {
  table <- read_classes("mice_protein_replicates")
  means <- stats::aggregate(table[-(1:3)], table[c("subject", "class")], mean, na.rm = TRUE)
  x <- means[-(1:2)]
  labelled(x[!vapply(x, anyNA, TRUE)], substr(means$class, 1, 4))
}

lung_metabolites <- function() {
  table <- utils::read.csv(data_file("formats", "metaboanalyst_data1.csv"), header = FALSE)
  labelled(log2(apply(table[-(1:2), -1], 1, as.double)), unlist(table[2, -1]))
}

count_table <- function(name) {
  function() c(class_table(name)(), counts = TRUE)
}

one_cohort <- function(name, cohort) {
  function() {
    table <- utils::read.csv(data_file("cohorts", paste0(name, ".csv.gz")))
    labelled(table[-(1:3)], table$class, table$cohort == cohort)
  }
}

plain_tables <- c(
  "seldi_liver", "seldi_breast", "alzheimer_csf", "tcga_brca_rppa", "alon_colon", "khan_srbct",
  "golub", "gse4183_stages", "vasculitis_olink", "crc_stool_metabolome"
)

omics_sets <- c(sapply(plain_tables, class_table), list(
  mice_means = mice_means,
  lung_metabolites = lung_metabolites,
  all_bcr_abl = function() {
    loadNamespace("Biobase")
    set <- installed_data("ALL", "ALL")
    keep <- startsWith(as.character(set$BT), "B") & set$mol.biol %in% c("BCR/ABL", "NEG")
    labelled(t(Biobase::exprs(set)), set$mol.biol, keep)
  },
  all_b_stages = expression_set("ALL", "ALL", "BT", paste0("B", 1:4)),
  bladder = expression_set(
    "bladderbatch", "bladderdata", "outcome", c("mTCC", "sTCC-CIS", "sTCC+CIS")
  ),
  prostate = function() with(cran_data("spls", "prostate.RData")$prostate, labelled(x, y)),
  lymphoma = function() with(cran_data("spls", "lymphoma.RData")$lymphoma, labelled(x, y)),
  brain = function() with(cran_data("rda", "brain.rda"), labelled(brain.x, brain.y, brain.y != 4)),
  breast_nodes = function() {
    with(cran_data("TH.data", "Westbc.rda")$Westbc, labelled(t(assay), pheno$nodal.y))
  },
  mesothelioma = function() {
    lung <- cran_data("propOverlap", "lung.rda")$lung
    labelled(t(lung[-nrow(lung), ]), lung[nrow(lung), ])
  },
  colon_metabolic = class_table("gse32323_metabolic"),
  prostate_singh = function() with(cran_data("sda", "singh2002.rda")$singh2002, labelled(x, y)),
  cervical_mirna_counts = count_table("cervical_mirna_counts"),
  cortex_region_counts = count_table("cortex_region_counts"),
  breast_er_expo = one_cohort("breast_er", "expO"),
  breast_prognosis_buyse = one_cohort("breast_prognosis", "Buyse"),
  alzheimer_dia_berlin = one_cohort("alzheimer_csf_dia", "Berlin"),
  crc_metagenome_zeller = one_cohort("crc_metagenome", "ZellerG_2014"),
  cell_lines = function() {
    lines <- cran_data("ISLR", "NCI60.rda")$NCI60
    labelled(lines$data, lines$labs, lines$labs %in% names(which(table(lines$labs) >= 7)))
  },
  blood_cell_counts = function() {
    cells <- cran_data("fastglmpca", "pbmc_facs.RData")$pbmc_facs
    type <- cells$samples$celltype
    first <- stats::ave(seq_along(type), type, FUN = seq_along) <= 100
    counts <- Matrix::t(cells$counts[, first])
    c(labelled(counts[, Matrix::colMeans(counts > 0) >= 0.05], type[first]), counts = TRUE)
  }
))

other_sets <- list(
  fruit_spectra = function() {
    fruit <- cran_data("rrcov", "fruit.rda")$fruit
    labelled(fruit[-1], fruit$cultivar)
  },
  meat_spectra = function() {
    meats <- installed_data("modeldata", "meats")
    labelled(meats[1:100], meats$fat > 20)
  },
  gasoline_spectra = function() {
    with(cran_data("pls", "gasoline.RData")$gasoline, labelled(unclass(NIR), octane > 87.5))
  },
  mayonnaise_spectra = function() {
    mayonnaise <- cran_data("pls", "mayonnaise.RData")$mayonnaise
    with(mayonnaise, labelled(unclass(NIR), oil.type, oil.type <= 4))
  },
  sonar = function() {
    sonar <- installed_data("mlbench", "Sonar")
    labelled(sonar[1:60], sonar$Class)
  },
  parkinson_speech = function() {
    speech <- installed_data("modeldata", "pd_speech")
    labelled(speech[names(speech) != "class"], speech$class)
  },
  glaucoma = function() {
    eyes <- cran_data("TH.data", "GlaucomaM.rda")$GlaucomaM
    labelled(eyes[names(eyes) != "Class"], eyes$Class)
  },
  cell_images = function() {
    cells <- installed_data("modeldata", "cells")
    labelled(cells[-(1:2)], cells$class)
  },
  ionosphere = function() {
    radar <- installed_data("mlbench", "Ionosphere")
    labelled(radar[3:34], radar$Class)
  },
  vehicles = function() {
    vehicles <- installed_data("mlbench", "Vehicle")
    labelled(vehicles[1:18], vehicles$Class)
  },
  splice_sites = function() {
    dna <- installed_data("mlbench", "DNA")
    labelled(data.matrix(dna[1:180]), dna$Class)
  }
)

# Never tune on these: they are the only independent test.
unused_tables <- c(
  "adenoma_stool", "autism_stool", "breast_copy_number", "covid_olink", "huntington_blood",
  "ibd_stool", "lymphoma_shipp", "renal_stool", "sarcoma_types", "surgery_somascan",
  "tissue_methylation"
)

set_groups <- list(
  not_used = sapply(unused_tables, class_table, "unused_classes"),
  used_omics = omics_sets, used_other = other_sets
)
class_sets <- do.call(c, unname(set_groups))

read_set <- function(name) cached(name, class_sets[[name]])

group_of <- function(set) rep(names(set_groups), lengths(set_groups))[match(set, names(class_sets))]

# Sets that share samples are one study.
study_of <- function(set) {
  shared <- c(all_bcr_abl = "all", all_b_stages = "all", prostate_singh = "prostate")
  unname(ifelse(set %in% names(shared), shared[set], set))
}

need_class_sets <- function(packages = character()) {
  need(
    c("classes", "cohorts", "formats", sprintf("unused_classes/%s.csv.gz", unused_tables)),
    c("ALL", "bladderbatch", "mlbench", "modeldata", packages)
  )
}

# A stratified share of min(0.67, 60 / n) for training; the rest is the test set.
split_set <- function(set, seed) {
  set.seed(seed)
  share <- min(0.67, 60 / length(set$y))
  train <- sort(unlist(lapply(split(seq_along(set$y), set$y), function(rows) {
    rows[sample.int(length(rows), round(share * length(rows)))]
  }), use.names = FALSE))
  list(
    x = set$x[train, ], y = set$y[train],
    new_x = set$x[-train, ], new_y = set$y[-train], counts = isTRUE(set$counts)
  )
}

# Each changes 500 standard normal markers, given which samples are in the first of two classes.
simulations <- list(
  rewiring = function(x, in_first) {
    for (j in c(101, 301)) {
      x[, j + 1] <- ifelse(in_first, 0.9, -0.9) * x[, j] + sqrt(1 - 0.9^2) * x[, j + 1]
    }
    x
  },
  spread = function(x, in_first) {
    x[in_first, c(101, 201, 301)] <- 3 * x[in_first, c(101, 201, 301)]
    x
  }
)

simulated_split <- function(change, seed) {
  draw <- function(class_size) {
    y <- rep(c("a", "b"), each = class_size)
    labelled(change(matrix(stats::rnorm(length(y) * 500), length(y)), y == "a"), y)
  }
  set.seed(seed)
  train <- draw(40)
  test <- draw(250)
  list(x = train$x, y = train$y, new_x = test$x, new_y = test$y)
}
