# What normalisation gains and costs on real data: nested balanced accuracy, and that of
# `normalise = "ranks"` in another cohort. The cervical figure counts as wrong one library of 1,322
# reads, whose call is often withheld. Ranks need up to 250 reference features, where three
# top-scoring pairs need six genes.

source("bench/common.R")
need(c("classes", "cohorts"), "edgeR")

read_set <- function(folder, name) {
  path <- data_file(folder, paste0(name, ".csv.gz"))
  table <- utils::read.csv(path, check.names = FALSE)
  about <- names(table) %in% c("sample", "class", "subject", "cohort")
  list(
    x = as.matrix(table[!about]), y = table$class, subject = table[["subject"]] %||% FALSE,
    cohort = table[["cohort"]]
  )
}
`%||%` <- rlang::`%||%`

nested_accuracy <- function(x, y, subject = FALSE, ..., seeds = 1:3) {
  100 * mean(vapply(seeds, FUN.VALUE = 1, function(seed) {
    set.seed(seed)
    suppressMessages(regulanet(x, y, subject = subject, ...))$performance$balanced_accuracy
  }))
}

count_sets <- c("cervical_mirna_counts", "cortex_region_counts")

accuracy <- function() {
  sets <- lapply(stats::setNames(nm = c(count_sets, "alon_colon")), read_set, folder = "classes")
  sets$crc_metagenome <- read_set("cohorts", "crc_metagenome")
  sets$dia_unlogged <- within(read_set("cohorts", "alzheimer_csf_dia"), x <- 2^x)
  do.call(rbind, Map(names(sets), sets, f = function(name, set) {
    score <- function(x, ...) nested_accuracy(x, set$y, set$subject, ...)
    tmm <- if (name %in% count_sets) {
      logs <- edgeR::cpm(edgeR::calcNormFactors(edgeR::DGEList(t(set$x))), log = TRUE)
      score(t(logs), normalise = "none")
    }
    none <- score(set$x, normalise = "none")
    data.frame(set = name, none, auto = score(set$x), tmm_log_cpm = tmm %||% NA_real_)
  }))
}

# Random labels, with one class thinned by half. Chance is 50.
depth <- function() {
  do.call(rbind, lapply(count_sets, function(name) {
    x <- read_set("classes", name)$x
    scores <- vapply(1:20, FUN.VALUE = numeric(2), function(seed) {
      set.seed(seed)
      y <- sample(rep_len(1:2, nrow(x)))
      x[] <- stats::rbinom(length(x), x, y / 2)
      vapply(c("none", "auto"), function(how) {
        nested_accuracy(x, y, normalise = how, repeats = 1, seeds = seed)
      }, 1)
    })
    data.frame(set = name, t(rowMeans(scores)), se = stats::sd(scores[2, ]) / sqrt(20))
  }))
}

# The vote of the k disjoint pairs whose order differs most between two classes.
top_scoring_pairs <- function(x, y, k) {
  first <- y == sort(unique(y))[[1]]
  ranks <- t(apply(x, 1, rank)) / ncol(x)
  shift <- colMeans(ranks[first, ]) - colMeans(ranks[!first, ])
  score <- vapply(seq_len(ncol(x)), FUN.VALUE = shift, function(j) {
    above <- x > x[, j]
    colMeans(above[first, ]) - colMeans(above[!first, ]) + 1e-4 * (shift - shift[[j]])
  })
  pairs <- NULL
  for (i in seq_len(k)) {
    pairs <- rbind(pairs, arrayInd(which.max(score), dim(score)))
    score[c(pairs), ] <- score[, c(pairs)] <- -1
  }
  function(new) {
    votes <- new[, pairs[, 1], drop = FALSE] > new[, pairs[, 2], drop = FALSE]
    sort(unique(y))[2 - (rowMeans(votes) > 0.5)]
  }
}

# Trained on one cohort, and tested on each other one with no alignment.
ranks <- function() {
  set <- read_set("cohorts", "breast_er")
  x <- set$x[, colMeans(is.na(set$x)) < 0.1]
  x[is.na(x)] <- stats::ave(x, set$cohort[row(x)], col(x), FUN = function(v) {
    mean(v, na.rm = TRUE)
  })[is.na(x)]
  do.call(rbind, lapply(unique(set$cohort), function(train) {
    rows <- set$cohort == train
    set.seed(1)
    fit <- suppressMessages(regulanet(x[rows, ], set$y[rows], normalise = "ranks", folds = 0))
    methods <- list(
      ranks = function(new) predict(fit, new, abstain = FALSE),
      one_pair = top_scoring_pairs(x[rows, ], set$y[rows], 1),
      three_pairs = top_scoring_pairs(x[rows, ], set$y[rows], 3)
    )
    do.call(rbind, lapply(setdiff(set$cohort, train), function(test) {
      truth <- set$y[set$cohort == test]
      score <- function(method) mean(tapply(method(x[set$cohort == test, ]) == truth, truth, mean))
      data.frame(train, test, t(100 * vapply(methods, score, 1)))
    }))
  }))
}

save_table(accuracy(), "normalise")
save_table(depth(), "normalise-depth")
save_table(ranks(), "normalise-ranks")
