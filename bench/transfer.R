# A panel in another lab. In each family of cohorts, train on one cohort and test on each other.
# Balanced accuracy is averaged within a family, then over families.
# Usage: Rscript bench/transfer.R [folder of further families ...]
# A family is a CSV file with the columns sample, cohort and class, and then the features.

source("bench/common.R")
source("bench/accuracy-methods.R")
options(regulanet.threads = 1)

files <- list.files(c(data_file("cohorts"), commandArgs(TRUE)), "[.]csv", full.names = TRUE)
# The genes of this family were chosen on these patients.
never_tested <- "Glas"
case_names <- c("AD", "ER_negative", "bad", "CRC", "SLE", "tumour", "hESC", "grade3", "cancer")
n_draws <- 3

read_family <- function(file) {
  table <- utils::read.csv(file)
  classes <- sort(unique(table$class))
  lapply(split(table, table$cohort), function(cohort) {
    list(x = as.matrix(cohort[-(1:3)]), y = factor(cohort$class, classes))
  })
}

quietly <- function(value) suppressMessages(suppressWarnings(value))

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

test_family <- function(file) {
  cohorts <- read_family(file)
  do.call(rbind, lapply(names(cohorts), function(from) {
    targets <- setdiff(names(cohorts), c(from, never_tested))
    if (length(targets) > 0) {
      set.seed(1)
      fit <- quietly(regulanet(cohorts[[from]]$x, cohorts[[from]]$y, folds = 0))
      scores <- lapply(cohorts[targets], test_pair, fit = fit, train = cohorts[[from]])
      family <- sub("[.].*", "", basename(file))
      data.frame(family, from, to = targets, do.call(rbind, scores))
    }
  }))
}

pairs <- do.call(rbind, lapply(files, test_family))
families <- stats::aggregate(pairs[-(1:3)], pairs["family"], mean, na.rm = TRUE)
families <- cbind(families[1], pairs = c(table(pairs$family)), families[-1])
overall <- c(list(family = "Mean", pairs = nrow(pairs)), colMeans(families[-(1:2)]))
print_table(rbind(families, overall))

far_below <- pairs$as_given < pairs$peer - 15
cat(sprintf(
  "\nAs given, %d of %d pairs are over 15 points below the peer; %d of those get calls.\n\n",
  sum(far_below), nrow(pairs), sum(far_below & pairs$withheld < 50)
))
cat("The worst losses after alignment:\n\n")
print_table(utils::head(pairs[order(pairs$aligned - pairs$peer), 1:6], 6))
