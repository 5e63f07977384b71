# A panel in another lab. In each family of cohorts, train on one cohort and test on each other.
# A family is a CSV file in the data's `cohorts`, with the columns sample, cohort and class, and
# then the features. The table has balanced accuracy, with every call forced:
#
#   peer        a lasso of at most 6 markers, with each cohort standardised on its own
#   aligned     after align_panel() on the unlabelled cohort
#   *_15        the site is learnt from a draw with 15% cases
#   controls    aligned on up to 10 labelled controls alone; `both` adds the unlabelled samples
#
# `withheld` and `withheld_after` are the percentages of calls withheld before and after alignment.
# The second table trains on several cohorts at once.

source("bench/common.R")
source("bench/accuracy-methods.R")

families <- c(
  "alzheimer_csf_dia", "breast_er", "breast_grade", "breast_prognosis", "colon", "crc_metagenome",
  "lupus", "prostate", "stem_cells"
)
need(sprintf("cohorts/%s.csv.gz", families), c("glmnet", "matrixStats"))
# The genes of this family were chosen on these patients.
never_tested <- "Glas"
case_names <- c("AD", "ER_negative", "bad", "CRC", "SLE", "tumour", "hESC", "grade3", "cancer")
n_draws <- 3

read_family <- function(family) {
  table <- utils::read.csv(data_file("cohorts", paste0(family, ".csv.gz")))
  classes <- sort(unique(table$class))
  lapply(split(table, table$cohort), function(cohort) {
    list(x = as.matrix(cohort[-(1:3)]), y = factor(cohort$class, classes))
  })
}

balanced <- function(called, y) 100 * mean(tapply(called == y, y, mean))

standardised <- function(x, like = x) {
  z <- scale(x, colMeans(like, na.rm = TRUE), matrixStats::colSds(like, na.rm = TRUE))
  replace(z, !is.finite(z), 0)
}

# The rows of a cohort in which the cases are 15%.
thinned <- function(y) {
  cases <- which(y %in% case_names)
  others <- which(!y %in% case_names)
  n <- min(max(round(length(others) * 15 / 85), 1), length(cases))
  c(others, cases[sample.int(length(cases), n)])
}

some_controls <- function(y, n = 10) {
  controls <- which(y == utils::tail(setdiff(levels(y), case_names), 1))
  controls[sample.int(length(controls), min(n, length(controls)))]
}

# Each method learns the site from some rows, and is scored on the whole cohort, which keeps the
# noise of a few cases out of the comparison. Rows whose labels were given are not scored.
test_pair <- function(fit, train, test) {
  x <- test$x
  y <- test$y
  forced <- function(fit, rows = TRUE) {
    balanced(quietly(stats::predict(fit, x, abstain = FALSE))[rows], y[rows])
  }
  aligned <- function(rows, labels = NULL) quietly(align_panel(fit, x[rows, ], labels))
  thin <- replicate(n_draws, thinned(y), simplify = FALSE)
  views <- lapply(c(list(seq_along(y)), thin), function(rows) standardised(x, x[rows, ]))
  peer <- lasso(standardised(train$x), train$y, do.call(rbind, views))$class
  peer <- vapply(split(peer, gl(length(views), length(y))), balanced, 0, y)
  labelled <- replicate(n_draws, {
    known <- some_controls(y, min(10, min(table(y)[!levels(y) %in% case_names]) %/% 2))
    c(
      if (length(known) >= 3) forced(aligned(known, y[known]), -known) else NA,
      forced(aligned(TRUE, replace(y, -known, NA)), -known)
    )
  })
  whole <- aligned(TRUE)
  withheld <- function(fit) 100 * mean(is.na(quietly(stats::predict(fit, x))))
  c(
    peer = peer[[1]], as_given = forced(fit), aligned = forced(whole),
    peer_15 = mean(peer[-1]), aligned_15 = mean(vapply(thin, function(i) forced(aligned(i)), 0)),
    controls = mean(labelled[1, ]), both = mean(labelled[2, ]),
    withheld = withheld(fit), withheld_after = withheld(whole)
  )
}

test_family <- function(family) {
  cohorts <- read_family(family)
  do.call(rbind, lapply(names(cohorts), function(from) {
    targets <- setdiff(names(cohorts), c(from, never_tested))
    if (length(targets) > 0) {
      set.seed(1)
      fit <- quietly(regulanet(cohorts[[from]]$x, cohorts[[from]]$y, folds = 0))
      scores <- lapply(cohorts[targets], test_pair, fit = fit, train = cohorts[[from]])
      # These two families share patients.
      study <- sub("^breast_(er|grade)$", "breast", family)
      data.frame(family, study, from, to = targets, do.call(rbind, scores))
    }
  }))
}

# Each cohort is left out in turn. Each of four seeds trains on a random 80% of the others, pooled
# or with `cohort`.
across_cohorts <- function(family) {
  table <- utils::read.csv(data_file("cohorts", paste0(family, ".csv.gz")))
  x <- as.matrix(table[-(1:3)])
  runs <- expand.grid(left_out = unique(table$cohort), seed = 1:4)
  scores <- mapply(runs$left_out, runs$seed, FUN = function(left_out, seed) {
    set.seed(seed)
    test <- table$cohort == left_out
    train <- !test & stats::runif(nrow(table)) < 0.8
    score <- function(fit) balanced(predict(fit, x[test, ], abstain = FALSE), table$class[test])
    fit <- function(...) regulanet(x[train, ], table$class[train], folds = 0, ...)
    pooled <- fit()
    across <- fit(cohort = table$cohort[train])
    c(
      pooled = score(pooled), pooled_aligned = score(align_panel(pooled, x[test, ])),
      cohort_aligned = score(align_panel(across, x[test, ]))
    )
  })
  data.frame(family, t(rowMeans(scores)))
}

save_table(rows_for(test_family, families), "transfer")
several <- c("breast_er", "alzheimer_csf_dia", "crc_metagenome")
save_table(quietly(rows_for(across_cohorts, several)), "transfer-cohorts")
print_summary("transfer")
